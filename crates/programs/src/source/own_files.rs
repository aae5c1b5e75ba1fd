//! Finds the files that a program may use in place of stdin and stdout, as it did at its author's
//! desk. These are guesses from its text. Only a run tells whether it does use them.

use std::ops::Range;
use std::path::Path;

use sharkfuzz_engine::regex;

use super::{Lexed, Syntax};

/// The files that a program names. Even an absolute path stands for a place in the scratch folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnFiles(Vec<Mention>);

#[derive(Clone, Debug)]
struct Mention {
    name: String,
    /// Whether the program seems to write the file.
    is_written: bool,
}

impl OwnFiles {
    pub(crate) fn find(text: &str, syntax: Syntax) -> Self {
        let lexed = syntax.lex(text);
        if !regex!(r"open\s*\(|File|fstream|Path|read_to_string|ReadStream").is_match(&lexed.code) {
            return Self::default();
        }
        let mentions = (0..lexed.literals.len()).filter_map(|last| mention(text, &lexed, last));
        Self(mentions.collect())
    }

    pub(crate) fn absolute_names(&self) -> Vec<&str> {
        let names = self.0.iter().map(|file| &*file.name);
        names.filter(|name| name.starts_with('/')).collect()
    }

    /// Keeps only the files that look like a test input or are written. Those at the author's desk
    /// must stay out of reach, but a program that reads stdin may read any other file.
    pub(crate) fn forget_data_files(&mut self) {
        let is_test_input = regex!(r"(?i)(\bin\.|input)[^/]*$|\.inp?$");
        (self.0).retain(|file| file.is_written || is_test_input.is_match(&file.name));
    }

    /// Those of [`Self::names`] that may stand for stdin.
    pub(crate) fn inputs(&self) -> Vec<&str> {
        let is_read = |name: &&str| (self.0.iter()).any(|it| it.name == *name && !it.is_written);
        self.names().into_iter().filter(is_read).collect()
    }

    /// The names, without any that collides with an earlier one.
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        for Mention { name, .. } in &self.0 {
            if !names.iter().any(|other| collide(other, name)) {
                names.push(name);
            }
        }
        names
    }
}

/// Whether the code may send its standard output elsewhere.
pub(crate) fn redirects_stdout(code: &str) -> bool {
    regex!(r"freopen\s*\([^;]*stdout|sys\.stdout\s*=[^=]|redirect_stdout|System\.setOut|cout\.rdbuf|dup2")
        .is_match(code)
}

pub(crate) fn looks_like_output(name: &str) -> bool {
    regex!(r"(?i)(\bout\.|output)[^/]*$|\.(out|ans)$").is_match(name)
}

/// The file whose path ends in the literal with this number, if there is one.
fn mention(text: &str, lexed: &Lexed, last: usize) -> Option<Mention> {
    let before = |literal: &Range<usize>| {
        let start_of_line = text[..literal.start].rfind('\n').map_or(0, |end| end + 1);
        let start = start_of_line.max(literal.start.saturating_sub(200));
        &lexed.code[lexed.code.ceil_char_boundary(start)..literal.start]
    };
    let literal = &lexed.literals[last];
    let after = &text[literal.end..text.ceil_char_boundary(literal.end + 40)];
    let spelling = &text[literal.clone()];
    let is_written = is_written(before(literal), after);
    if !is_written && !is_file(before(literal), spelling, after) {
        return None;
    }
    let is_written = is_written || looks_like_output(spelling);
    // `join(here, "data", "in.txt")` and `here / "data" / "in.txt"` spell a path in pieces.
    let follows_piece = regex!(r#"(join|resolve|Path\S*)\(.*["']\s*,\s*.$|["']\)?\s*/\s*.$"#);
    let is_first = |&number: &usize| !follows_piece.is_match(before(&lexed.literals[number]));
    let pieces = &lexed.literals[(0..=last).rev().find(is_first)?..=last];
    let spelling: Vec<&str> = pieces.iter().map(|piece| &text[piece.clone()]).collect();
    Some(Mention {
        name: path_of(before(&pieces[0]), &spelling.join("/"))?,
        is_written,
    })
}

/// Whether a literal is opened for writing. `before` and `after` include its quotes.
fn is_written(before: &str, after: &str) -> bool {
    regex!(r#"^.(\s*,\s*(mode\s*=\s*)?["'][wax][bt+]*["']|\)\.write_)"#).is_match(after)
        || regex!(r"(Writer|OutputStream|PrintStream|ofstream|writeFile|create\b)[\w\s(]*.$")
            .is_match(before)
}

/// Whether a literal may name the input or the answer.
fn is_file(before: &str, spelling: &str, after: &str) -> bool {
    let opener = regex!(concat!(
        r"(\b(f?open|freopen|File|FileInputStream|FileReader|readFile|readFileSync",
        r"|createReadStream|read_to_string|Path|Path\.of|Paths\.get)|fstream\s+\w+)\s*[({]\s*\w?.$"
    ));
    let is_continued = regex!(r#"^.(\s*\+|\)?\s*/|\s*,\s*["'][^"']{4})"#).is_match(after);
    let has_data_name = regex!(r"(?i)[^.]\.(txt|in|inp|input|dat|out|ans)$|dev/stdin$");
    (opener.is_match(before) && !is_continued) || has_data_name.is_match(spelling)
}

/// The path that a literal spells.
fn path_of(before: &str, spelling: &str) -> Option<String> {
    let is_raw = regex!(r"\b[rR].$").is_match(before);
    let name = if is_raw {
        spelling.to_owned()
    } else {
        spelling.replace(r"\\", r"\")
    };
    // In `__dirname + "/in.txt"` and `${__dirname}/in.txt`, the folder is the scratch folder.
    let (name, follows_folder) = match name.rsplit_once('}') {
        Some((_, rest)) => (rest.strip_prefix('/')?, true),
        None => (&*name, regex!(r"([+]|__dirname\s*,)\s*.$").is_match(before)),
    };
    let is_absolute = name.starts_with('/') && !follows_folder;
    let is_system = regex!(r"^/(dev|proc|sys)/").is_match(name);
    let name = if is_absolute {
        name
    } else {
        name.trim_start_matches('/')
    };
    let is_file = !matches!(name.rsplit('/').next(), Some("" | "." | ".."))
        && name.len() < 256
        && !name.contains(char::is_control);
    (is_file && !is_system).then(|| name.to_owned())
}

/// Where a file that the program names lies, relative to its working directory.
pub(crate) fn place(name: &str) -> &Path {
    Path::new(name.trim_start_matches("./").trim_start_matches('/'))
}

/// Whether two names are one file, or one is a folder of the other.
fn collide(first: &str, second: &str) -> bool {
    place(first).starts_with(place(second)) || place(second).starts_with(place(first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Syntax::{C, JavaScript, Python};

    #[test]
    fn files_are_told_from_other_strings() {
        let cases: &[(_, _, &[&str])] = &[
            (Python, "sys.stdin = open('input', 'r')", &["input"]),
            (Python, "name = '입력 1.txt'\nopen(name)", &["입력 1.txt"]),
            (Python, r"open(r'C:\new\a.txt')", &[r"C:\new\a.txt"]),
            (Python, "open(f'{here}/a.txt')", &["a.txt"]),
            (Python, "open('a.txt'); open('./a.txt')", &["a.txt"]),
            (Python, "open(join(here, 'b', 'a.txt'))", &["b/a.txt"]),
            (Python, "Path('c') / 'b' / 'a.txt'", &["c/b/a.txt"]),
            (Python, "# sys.stdin = open('a.txt')", &[]),
            (Python, "'''\nopen('a.txt')\n'''", &[]),
            (Python, "open('/dev/stdin'); open('log.txt', 'w')", &[]),
            (Python, "Path('/tmp/pid').write_text('1')", &[]),
            (Python, "print('a.txt')", &[]),
            (C, r#"c = '"'; ifstream in("../a");"#, &["../a"]),
            (C, r#"/* fopen("a.txt") */ ofstream out("b.txt");"#, &[]),
            (C, r#"ofstream out("results/b.out");"#, &[]),
            (C, r#"new FileInputStream("src\\a.txt")"#, &[r"src\a.txt"]),
            (C, r#"Paths.get("src", "a.txt")"#, &["src/a.txt"]),
            (JavaScript, "readFileSync(__dirname + '/a.txt')", &["a.txt"]),
            (JavaScript, "readFileSync(`${__dirname}/a.in`)", &["a.in"]),
            (JavaScript, "readFile(join(x, '..', 'a.in'))", &["../a.in"]),
            (JavaScript, "readFile(x ? 'dev/stdin' : 0)", &["dev/stdin"]),
        ];
        for &(syntax, text, expected) in cases {
            let files = OwnFiles::find(text, syntax);
            assert_eq!(files.inputs(), expected, "{text}");
        }
    }
}
