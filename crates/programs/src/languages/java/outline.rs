//! Finds in a Java source the name that its file must have, and the class to start.

use sharkfuzz_engine::regex;

pub(super) struct JavaOutline<'a> {
    /// The name that the file must have, without `.java`.
    pub(super) file: &'a str,
    /// The binary name of the class to start.
    pub(super) main: Option<String>,
}

impl<'a> JavaOutline<'a> {
    /// `code` has no comments and no text in its literals.
    pub(super) fn of(code: &'a str) -> Self {
        let tokens = regex!(concat!(
            r"(?<public>\bpublic\s+(?:\w+\s+)*?)?\b(?:class|interface|enum|record)\s+",
            r"(?<name>[^\s{<(;=,)]+)[^{;]*\{|(?<main>\bvoid\s+main\s*\(\s*(?<bare>\))?)|[{}]",
        ));
        let (mut public, mut has_type_main) = (None, false);
        let mut mains = Vec::new();
        // This holds, for each open brace, the name of the type that it opens, if any.
        let mut scopes = Vec::new();
        for token in tokens.captures_iter(code) {
            let name = token.name("name").map(|name| name.as_str());
            has_type_main |= name == Some("Main");
            if token.name("public").is_some() && scopes.is_empty() {
                public = public.or(name);
            }
            if token.name("main").is_some() {
                let class: Vec<_> = scopes.iter().flatten().copied().collect();
                mains.push((token.name("bare").is_some(), class.join("$")));
            } else if &token[0] == "}" {
                scopes.pop();
            } else {
                scopes.push(name);
            }
        }
        // A compact source, with methods outside any class, is itself a class with the file's name.
        if mains.iter().any(|(_, class)| class.is_empty()) {
            let file = if has_type_main { "CompactMain" } else { "Main" };
            return Self {
                file,
                main: Some(file.to_owned()),
            };
        }
        let rank =
            |(bare, class): &(bool, String)| (*bare, class != "Main", Some(&**class) != public);
        let package = regex!(r"(?m)^\s*package\s+([^;]+);").captures(code);
        let package = package.map(|found| found[1].replace(char::is_whitespace, "") + ".");
        let main = mains.into_iter().min_by_key(rank);
        Self {
            file: public.unwrap_or("Main"),
            main: main.map(|(_, class)| package.unwrap_or_default() + &class),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::JavaOutline;

    #[test]
    fn the_file_and_the_class_to_start_are_found() {
        for (code, file, main) in [
            ("public class A { void main() {} }", "A", "A"),
            (
                "package p; class A { static class B { void main(String[] a) {} } }",
                "Main",
                "p.A$B",
            ),
            ("void main() {}", "Main", "Main"),
            (
                "public record Point(int x) {} void main() {}",
                "Main",
                "Main",
            ),
            (
                "class Main { void main(String[] a) {} } void main() {}",
                "CompactMain",
                "CompactMain",
            ),
        ] {
            let outline = JavaOutline::of(code);
            assert_eq!((outline.file, outline.main.as_deref()), (file, Some(main)));
        }
    }
}
