//! Reads what GCC and Clang print: the errors of a build that failed, and the warnings that matter.

use std::cmp::Reverse;

use sharkfuzz_engine::regex;

use crate::crash::fault::line_in_main;

const MOST_WARNINGS: usize = 3;

/// The first line of each error.
pub(super) fn errors(complaint: &str) -> Vec<&str> {
    let is_error = |line: &&str| regex!(r"^\S.*: (fatal )?error: ").is_match(line);
    complaint.lines().filter(is_error).collect()
}

/// The complaint under the standard that the program was most likely written for.
pub(super) fn most_helpful(complaints: &[String]) -> &str {
    let rank = |complaint: &&String| {
        let errors = errors(complaint);
        let lacks_standard = errors.iter().any(|error| error.contains("-std="));
        // An error with no line is the linker's, which comes last of all.
        let reached =
            line_in_main(complaint).filter(|_| !complaint.contains("undefined reference"));
        (
            lacks_standard,
            errors.len(),
            Reverse(reached.unwrap_or(u32::MAX)),
        )
    };
    complaints.iter().min_by_key(rank).map_or("", |it| it)
}

/// Drops each warning, with the lines that lead up to it and those that explain it.
pub(super) fn without_warnings(complaint: &str) -> String {
    let (mut kept, mut lead, mut is_kept) = (String::new(), String::new(), true);
    for line in complaint.split_inclusive('\n') {
        let kind = regex!(r"^\S.*?: (?:fatal )?(error|warning|note): ").captures(line);
        let is_quote = line.starts_with(' ') && lead.is_empty();
        lead += line;
        match kind.as_ref().map(|kind| &kind[1]) {
            Some("error") => is_kept = true,
            Some("warning") => is_kept = false,
            // This note is about flags of ours that only a newer compiler knows.
            Some(_) if line.contains("-Wno-") => is_kept = false,
            None if !is_quote => continue,
            _ => {}
        }
        kept.extend(lead.drain(..).filter(|_| is_kept));
    }
    kept + &lead
}

/// The first warning that is an error from GCC 14 on.
pub(super) fn old_style(printed: &str) -> Option<String> {
    let warning = regex!(
        r"Main\.c:(\d+):\d+: warning: (.+) \[-W(implicit-int|implicit-function-declaration|int-conversion|incompatible-pointer-types)\]"
    );
    let found = warning.captures(printed)?;
    let message = found[2].replace(['‘', '’'], "'");
    Some(format!("line {}: {message}", &found[1]))
}

/// A remark for each of the first few uninitialised variables and missing returns.
pub(super) fn warnings(printed: &str) -> Vec<String> {
    let lines: Vec<_> = printed.lines().collect();
    let (mut found, mut is_in_main) = (Vec::new(), false);
    for (index, line) in lines.iter().enumerate() {
        if line.contains("In function ") {
            is_in_main = regex!(r"In function .(int )?main\b").is_match(line);
        }
        let warning =
            regex!(r": warning: (.+) \[-W(\S*uninitialized|return-type)\]").captures(line);
        let Some(warning) = warning else { continue };
        let message = warning[1].replace(['‘', '’'], "'");
        let is_missing_return =
            regex!("^(no return|control reaches|non-void function does not)").is_match(&message);
        if &warning[2] == "return-type" && (is_in_main || !is_missing_return) {
            continue;
        }
        // A use inside a library function is known by the variable's declaration.
        let mut notes = lines[index + 1..]
            .iter()
            .take_while(|it| !it.contains(": warning: "));
        let declared = || line_in_main(notes.find(|it| it.contains("declared here"))?);
        found.extend(line_in_main(line).or_else(declared).map(|at| (at, message)));
    }
    found.sort();
    let mut remarks: Vec<String> = Vec::new();
    for (line, message) in found {
        // Each later use of a variable is the same mistake.
        let is_known =
            message.contains("uninit") && remarks.iter().any(|it| it.ends_with(&message));
        let remark = format!("the compiler warns at line {line}: {message}");
        if !is_known && !remarks.contains(&remark) && remarks.len() < MOST_WARNINGS {
            remarks.push(remark);
        }
    }
    remarks
}

#[cfg(test)]
mod tests {
    use super::*;

    const WARNINGS: &str = "\
Main.cpp: In function ‘int f(int)’:
Main.cpp:3:33: warning: no return statement in function returning non-void [-Wreturn-type]
    3 | int f(int x) { g(x); }
Main.cpp: In function ‘int main()’:
Main.cpp:12:1: warning: control reaches end of non-void function [-Wreturn-type]
Main.cpp:8:1: warning: ISO C++ forbids converting a string constant to ‘char*’ [-Wwrite-strings]
Main.cpp:9:87: warning: ‘sum’ is used uninitialized [-Wuninitialized]
Main.cpp:7:16: note: ‘sum’ was declared here
Main.cpp:10:3: warning: ‘sum’ is used uninitialized [-Wuninitialized]
In function 'constexpr const _Tp& std::max(const _Tp&, const _Tp&) [with _Tp = int]',
    inlined from 'int main()' at Main.cpp:9:72:
/include/stl_algobase.h:263:7: warning: 'best' may be used uninitialized [-Wmaybe-uninitialized]
Main.cpp: In function 'int main()':
Main.cpp:7:10: note: 'best' was declared here
";

    #[test]
    fn each_mistake_is_passed_on_once_with_its_line() {
        let expected = [
            "the compiler warns at line 3: no return statement in function returning non-void",
            "the compiler warns at line 7: 'best' may be used uninitialized",
            "the compiler warns at line 9: 'sum' is used uninitialized",
        ];
        assert_eq!(warnings(WARNINGS), expected);
    }

    #[test]
    fn a_complaint_holds_only_errors() {
        let error = "Main.cpp: In function 'g':\nMain.cpp:20:1: error: no\n   20 | x\nMain.cpp:2:1: note: see\n";
        let about_us = "At top level:\ncc1: note: unrecognized command-line option '-Wno-x'\n";
        assert_eq!(
            without_warnings(&[WARNINGS, error, about_us].concat()),
            error
        );
    }

    #[test]
    fn the_complaint_that_got_furthest_is_shown() {
        let too_old = "Main.cpp:2:1: error: no member named 'contains'\n";
        let typo = "Main.cpp:9:1: error: expected ';'\n";
        let unknown = "g++: error: unrecognized command-line option '-std=gnu++2b'\n";
        let linker =
            "Main.cpp:(.text): undefined reference to `f()'\ncollect2: error: ld returned 1\n";
        let both = &*[too_old, typo].concat();
        for (complaints, best) in [
            ([both, typo], 1),
            ([too_old, linker], 1),
            ([both, unknown], 0),
        ] {
            assert_eq!(
                most_helpful(&complaints.map(String::from)),
                complaints[best]
            );
        }
    }
}
