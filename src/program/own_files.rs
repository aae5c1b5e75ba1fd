//! Finds the files that a program opens in place of stdin and stdout, as it did at its author's desk.

use std::path::{Component, Path};

use super::regex;
use super::source::Syntax;

/// Paths as the program spells them. Even an absolute one stands for a place in the scratch folder.
#[derive(Debug, Default)]
pub(super) struct OwnFiles {
    pub(super) inputs: Vec<String>,
    /// The file that it sends stdout to.
    pub(super) output: Option<String>,
    /// Whether it seems to open them only away from the judge, so that a remark would mislead.
    guarded: bool,
}

enum Use {
    Input,
    Stdout,
}

impl OwnFiles {
    /// Also returns the text to build, in which the absolute ones among these paths are relative.
    pub(super) fn find(text: &str, syntax: Syntax) -> (Self, String) {
        let lexed = syntax.lex(text);
        let mut files = Self::default();
        let mut edited = text.to_owned();
        if !regex!(r"open\s*\(|File|fstream|Path|read_to_string|ReadStream").is_match(&lexed.code) {
            return (files, edited);
        }
        for literal in lexed.literals.iter().rev() {
            let start_of_line = text[..literal.start].rfind('\n').map_or(0, |end| end + 1);
            let start = start_of_line.max(literal.start.saturating_sub(200));
            let before = &lexed.code[lexed.code.ceil_char_boundary(start)..literal.start];
            let after = &text[literal.end..text.ceil_char_boundary(literal.end + 40)];
            let spelling = &text[literal.clone()];
            let Some(usage) = usage(before, spelling, after) else {
                continue;
            };
            let Some(name) = path_of(before, spelling) else {
                continue;
            };
            if name.starts_with('/') {
                edited.insert(literal.start, '.');
            }
            if files.names().any(|other| collide(other, &name)) {
                continue;
            }
            match usage {
                Use::Input => files.inputs.insert(0, name),
                Use::Stdout => files.output = Some(name),
            }
        }
        files.guarded = regex!(r"ONLINE_JUDGE|process\.platform|#\s*if(def |\s+defined|.*BOJ)")
            .is_match(&lexed.code);
        (files, edited)
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.inputs.iter().chain(&self.output)
    }

    /// How far above the working directory a name may reach.
    pub(super) fn levels_up(&self) -> usize {
        let is_up = |part: &Component<'_>| *part == Component::ParentDir;
        let levels = |name| Path::new(name).components().filter(is_up).count();
        self.names().map(levels).max().unwrap_or(0)
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        let inputs = (self.inputs.iter())
            .map(|name| format!("it opens {name}, so each case is supplied under that name"));
        let output = (self.output.iter())
            .map(|name| format!("it sends its output to {name}, so that is read as its answer"));
        inputs.chain(output).filter(|_| !self.guarded).collect()
    }
}

/// What a literal is for, by the code around it. `before` and `after` include its quotes.
fn usage(before: &str, spelling: &str, after: &str) -> Option<Use> {
    let is_stdout = regex!(r#"^.\s*,\s*"w\w?"\s*,\s*stdout"#).is_match(after)
        || regex!(r"(sys\.stdout\s*=\s*open|System\.setOut[\w\s(]*)\(\s*\w?.$").is_match(before);
    if is_stdout {
        return Some(Use::Stdout);
    }
    let is_written = regex!(r#"^.\s*,\s*(mode\s*=\s*)?["'][wax]"#).is_match(after)
        || regex!(r"(Writer|OutputStream|PrintStream|ofstream|writeFile|create\b)[\w\s(]*.$")
            .is_match(before);
    let opener = regex!(concat!(
        r"(\b(f?open|freopen|File|FileInputStream|FileReader|readFile|readFileSync",
        r"|createReadStream|read_to_string|Path|Path\.of|Paths\.get)|fstream\s+\w+)\s*[({]\s*\w?.$"
    ));
    let is_read =
        opener.is_match(before) || regex!(r"(?i)[^.]\.(txt|in|inp|input|dat)$").is_match(spelling);
    (is_read && !is_written).then_some(Use::Input)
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

/// Whether two names are one file, or one is a folder of the other.
fn collide(first: &str, second: &str) -> bool {
    let [first, second] = [first, second]
        .map(|name| Path::new(name.trim_start_matches("./").trim_start_matches('/')));
    first.starts_with(second) || second.starts_with(first)
}
