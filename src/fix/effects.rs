//! Finds the code that starts processes, or deletes or writes files. An edit of it could do harm.

use std::collections::HashSet;
use std::ops::Range;

use super::edit::{Edit, overlap};
use super::syntax::dialect::Family;
use super::syntax::role::Role;
use super::syntax::tree::{Node, Tree};
use super::syntax::variables::Variables;
use crate::pattern::regex;

pub(super) struct Effects<'a> {
    /// The calls themselves.
    pub(super) calls: Vec<Node<'a>>,
    /// With their statements, their conditions, and all that their arguments come from.
    protected: Vec<Range<usize>>,
    /// The variables that those arguments come from.
    sources: HashSet<&'a str>,
}

impl<'a> Effects<'a> {
    pub(super) fn find(tree: &'a Tree, variables: &Variables<'a>) -> Self {
        let calls = Vec::from_iter(tree.root().inward().filter(|&it| has_effect(it, variables)));
        let (mut protected, mut sources) = (Vec::new(), HashSet::new());
        for &call in &calls {
            let statement = statement_of(call);
            protected.extend(call.outward().flat_map(header).map(Node::range));
            // What writes through a handle that it opens.
            let handles = statement.inward().filter(|&it| is_assigned(it, variables));
            let uses = handles.flat_map(|it| variables.mentions(it.text()));
            protected.extend(uses.map(|&it| statement_of(it).range()));
        }
        let mut pending = calls.clone();
        while let Some(node) = pending.pop() {
            protected.push(statement_of(node).range());
            for variable in node.inward().filter_map(|it| variables.named(it)) {
                if !sources.insert(variable.name.text()) {
                    continue;
                }
                let mentions = variables.mentions(variable.name.text()).iter().copied();
                let changes = mentions.filter(|&it| {
                    is_assigned(it, variables)
                        || it.parent().is(Role::Member)
                        || it.field() == "object"
                });
                for change in changes {
                    let function = change.outward().find(|it| it.is(Role::Function));
                    match function.filter(|_| change.outward().any(|it| it.field() == "parameters"))
                    {
                        Some(function) => pending.extend(calls_of(function, variables)),
                        None => pending.push(header_or_statement(change)),
                    }
                }
            }
        }
        Self {
            calls,
            protected,
            sources,
        }
    }

    pub(super) fn allow(&self, edit: &Edit) -> bool {
        let is_source = |word: regex_lite::Match<'_>| self.sources.contains(word.as_str());
        edit.changes.iter().all(|(range, text)| {
            let brings_in_source = !self.sources.is_empty()
                && regex!(r"[^\s\x21-\x2f:-@\[-^{-~]+")
                    .find_iter(text)
                    .any(is_source);
            !brings_in_source && !self.protected.iter().any(|it| overlap(it, range))
        })
    }
}

/// For a branch or a loop, its keywords and all else that decides how often its body runs.
fn header(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let decides = matches!(
        node.role(),
        Role::If | Role::While | Role::For | Role::Ternary
    ) || node.kind() == "else_clause";
    let is_body = |it: &Node<'_>| {
        it.is_statement() || it.kind().ends_with("if_clause") || it.kind() == "else_clause"
    };
    node.children().filter(move |it| decides && !is_body(it))
}

fn statement_of(node: Node<'_>) -> Node<'_> {
    let is_whole =
        |it: &Node<'_>| it.is_statement() || it.is(Role::Declaration) || it.kind() == "preproc_def";
    node.outward().find(is_whole).unwrap_or(node)
}

/// For the variable of a loop, what it runs over. The body has no say in that.
fn header_or_statement(name: Node<'_>) -> Node<'_> {
    let statement = statement_of(name);
    let source = statement.child("right").or(statement.child("value"));
    source
        .filter(|_| statement.is(Role::For))
        .unwrap_or(statement)
}

fn is_assigned<'a>(name: Node<'a>, variables: &Variables<'a>) -> bool {
    let is_target = name
        .outward()
        .any(|it| it.field() == "left" && it.parent().is(Role::Assignment));
    name.is(Role::Name) && (is_target || variables.named(name).is_some_and(|it| it.name == name))
}

fn calls_of<'a>(function: Node<'a>, variables: &Variables<'a>) -> Vec<Node<'a>> {
    let mentions = variables.mentions(function.name()).iter();
    mentions
        .filter_map(|it| it.outward().take(3).find(|it| it.is(Role::Call)))
        .collect()
}

fn has_effect<'a>(node: Node<'a>, variables: &Variables<'a>) -> bool {
    let text = node.text();
    if node.is(Role::Declaration) || node.kind() == "object_creation_expression" {
        let made = node.child("type").map_or("", Node::text);
        let is_opened = node
            .child("arguments")
            .is_some_and(|it| regex!(r#"^\(\s*("|new File\()"#).is_match(it.text()));
        let writes =
            regex!(r"\b(o?fstream|FileWriter|FileOutputStream|RandomAccessFile|ProcessBuilder)$")
                .is_match(made);
        return (writes || (is_opened && made.contains("Print")))
            && !text.contains("FileDescriptor");
    }
    let name = node.callee();
    let is_own = |it: &Node<'_>| {
        it.outward()
            .take(3)
            .any(|it| it.is(Role::Function) && it.name() == name)
    };
    let is_of_library = regex!(concat!(
        r"^((std::)?(filesystem|fs|process)::|(subprocess|shutil|multiprocessing|tempfile|child_process)\.|",
        r"os\.(remove|replace|open|link)|Files\.(write|move|copy|create|new(Buffered)?(Writer|Out))|",
        r"[\w:]*(File::create|OpenOptions|Command::))"
    ));
    if name.is_empty() || regex!("^(exit|read_to_string|exists)$").is_match(name) {
        return false;
    }
    let is_imported = variables.mentions(name).iter().any(|it| {
        it.outward().any(|it| {
            regex!(r"^from\s+(os|subprocess|shutil)\s").is_match(it.text())
                && it.kind().contains("import")
        })
    });
    let is_bare = text.trim_start_matches("std::").starts_with(name);
    let count = node.arguments().len();
    is_of_library.is_match(text)
        || (is_bare && is_imported && !matches!(name, "read" | "fstat" | "_exit"))
        || match name {
            _ if variables.mentions(name).iter().any(is_own) => false,
            // An edit could turn any mode into one that writes.
            "open" | "fopen" | "freopen" | "openSync" => count > 1 || (!is_bare && count > 0),
            "remove" => is_bare && count == 1,
            "delete" => node.tree.dialect.family == Family::Java && (count == 0 || text.starts_with("Files")),
            _ => regex!(concat!(
                r"^(system|_?[pP]open|v?fork|exec([lv]p?e?|Sync|File\w*)?|(posix_)?spawn\w*|kill(pg)?|unlink\w*|",
                r"rm(dir|tree|Sync)\w*|removedirs|remove_(all|file|dir\w*)|rename\w*|f?truncate(Sync)?|creat|",
                r"mkdir\w*|makedirs|touch|write_(text|bytes)|(write|append|copy)File\w*|createWriteStream|",
                r"createNewFile|delete(IfExists|OnExit)|chmod\w*)$"
            ))
            .is_match(name),
        }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fix::catalogue::{Hints, edits};
    use crate::fix::syntax::dialect::Dialect;

    /// The lines that some allowed edit changes.
    fn edited_lines(extension: &str, text: &str) -> Vec<usize> {
        let tree = Tree::parse(text, Dialect::of(extension).unwrap()).unwrap();
        let (variables, hints) = (Variables::new(&tree), Hints::default());
        let effects = Effects::find(&tree, &variables);
        let all = edits(&tree, &variables, &hints, |_| true).into_iter();
        let edited = all
            .filter(|it| effects.allow(&it.1))
            .map(|it| it.1.apply(text));
        let edited = Vec::from_iter(edited);
        let is_kept = |line: &str| edited.iter().all(|it| it.contains(line.trim()));
        (1..)
            .zip(text.lines())
            .filter(|it| !is_kept(it.1))
            .map(|it| it.0)
            .collect()
    }

    #[test]
    fn a_call_is_kept_with_its_conditions_and_the_sources_of_its_arguments() {
        let text = "import os\nfolder = 'a'\npath = folder + '/b'\nn = 1\nif n > 2:\n    os.remove(path)\nprint(n + 3)\n";
        assert_eq!(edited_lines("py", text), [4, 7]);
        let text = "def wipe(p):\n    shutil.rmtree(p)\nwipe('a' + 'b')\nprint(1)\n";
        assert_eq!(edited_lines("py", text), [4]);
        let text = "for i in range(3):\n    os.system('ls')\nprint(1)\n";
        assert_eq!(edited_lines("py", text), [3]);
    }

    #[test]
    fn each_language_has_its_effects() {
        #[rustfmt::skip]
        let calls = [
            ("py", "os.system('ls' * 2)"), ("py", "subprocess.run(['ls'], 1)"), ("py", "open('a', 'w').write('1')"),
            ("py", "Path('a').unlink(1)"), ("py", "f = open('a', 'r')"),
            ("c", "system(\"ls\" + 1);"), ("c", "remove(\"a\");"), ("c", "FILE *f = fopen(\"a\", \"w\");"),
            ("cpp", "ofstream out(\"a\"); out << 1;"), ("cpp", "std::filesystem::remove_all(\"a\");"),
            ("java", "new ProcessBuilder(\"ls\").start();"), ("java", "new File(\"a\").delete();"),
            ("java", "PrintWriter w = new PrintWriter(\"a\"); w.println(1);"), ("java", "Files.write(Path.of(\"a\"), 1);"),
            ("js", "fs.writeFileSync('a', 1);"), ("js", "require('child_process').execSync('ls');"),
            ("rs", "std::fs::remove_file(\"a\");"), ("rs", "Command::new(\"ls\").arg(\"a\");"),
        ];
        for (extension, call) in calls {
            let text = match extension {
                "py" | "js" => format!("\n{call}\nprint(1)\n"),
                "java" => format!("class A {{ void f() {{\n{call}\nprint(1);\n}} }}"),
                "rs" => format!("fn f() {{\n{call}\nprint(1);\n}}"),
                _ => format!("void f() {{\n{call}\nprint(1);\n}}"),
            };
            assert_eq!(edited_lines(extension, &text), [3], "{call}");
        }
    }

    #[test]
    fn a_list_and_a_function_of_the_program_may_have_such_names() {
        let text = "def kill(a):\n    a.remove(1)\nkill([2])\n";
        assert_eq!(edited_lines("py", text), [2, 3]);
    }
}
