//! Reads what a C or C++ program prints as it dies, with and without the sanitizer.

use sharkfuzz_engine::regex;

use super::fault::{Fault, OUT_OF_MEMORY, line_in_main};

/// How many of the user's own frames an excerpt shows.
const FRAMES: usize = 2;

/// What the sanitizer says of a check from `languages/c/narrowing.rs`.
const NARROWING: &str = " * 4294967296 cannot be represented";

/// How a fatal report of AddressSanitizer begins.
const FATAL: &str = "ERROR: AddressSanitizer: ";

/// The text of each report after which the program went on.
pub(crate) fn nonfatal_reports(stderr: &str) -> impl Iterator<Item = &str> {
    let stderr = stderr.split_once(FATAL).map_or(stderr, |it| it.0);
    let reports = stderr.match_indices(": runtime error: ");
    let starts = reports.map(|(at, _)| stderr[..at].rfind('\n').map_or(0, |end| end + 1));
    let starts = Vec::from_iter(starts.chain([stderr.len()]));
    (1..starts.len()).map(move |next| &stderr[starts[next - 1]..starts[next]])
}

pub(crate) fn traced_line(stderr: &str) -> Option<u32> {
    let (_, report) = stderr.split_once("ERROR: AddressSanitizer: ABRT")?;
    line_in_main(report.split_once("SUMMARY: ")?.0)
}

pub(crate) fn fault(stderr: &str) -> Option<Fault> {
    stderr.lines().rev().take(8).find_map(|line| {
        let uncaught = regex!(r"throwing an instance of '(.+)'|uncaught exception of type (\S*\w)");
        if let Some(found) = uncaught.captures(line) {
            return Some(match found.get(1).or(found.get(2))?.as_str() {
                "std::bad_alloc" => Fault::new(OUT_OF_MEMORY, None),
                exception => Fault::new(exception, None),
            });
        }
        (line.contains("Assertion ") && line.contains("failed"))
            .then(|| Fault::new("assertion failure", line_in_main(line)))
    })
}

/// The error that stopped AddressSanitizer, or else the first that UBSan let pass.
pub(crate) fn sanitizer_fault(stderr: &str) -> Option<Fault> {
    if let Some((before, report)) = stderr.split_once(FATAL) {
        let summary = report.split_once("SUMMARY: AddressSanitizer: ");
        let kind = summary.map_or(report, |(_, summary)| summary);
        let error = match kind.split_whitespace().next()?.trim_end_matches(':') {
            "ABRT" => fault(before).map_or_else(|| "SIGABRT".to_owned(), |fault| fault.error),
            signal @ ("SEGV" | "FPE" | "BUS" | "ILL") => format!("SIG{signal}"),
            "out-of-memory" | "allocation-size-too-big" => OUT_OF_MEMORY.to_owned(),
            kind => kind.to_owned(),
        };
        let first_stack = report.split("\n\n").next()?;
        return Some(Fault::new(&error, line_in_main(first_stack)));
    }
    let found = stderr.find(": runtime error: ")?;
    let report = &stderr[stderr[..found].rfind('\n').map_or(0, |end| end + 1)..];
    let message = stderr[found..].lines().next()?;
    // The messages hold the values at fault, which would make each input's error a new one.
    let kinds = [
        (NARROWING, "narrowing"),
        ("narrowing", "narrowing"),
        ("int overflow", "int overflow"),
        ("long overflow", "long overflow"),
        ("outside the range", "narrowing"),
        ("shift of negative", "shift of a negative value"),
        ("signed integer overflow", "signed integer overflow"),
        ("negation of", "signed integer overflow"),
        ("out of bounds", "index out of bounds"),
        ("division by zero", "division by zero"),
        ("shift", "invalid shift"),
        ("null pointer", "null pointer"),
        ("misaligned", "misaligned address"),
        ("not a valid value", "invalid value"),
        ("without returning a value", "missing return"),
        ("variable length array", "invalid array length"),
        ("pointer", "pointer overflow"),
    ];
    let kind = kinds.iter().find(|(words, _)| message.contains(words));
    let error = kind.map_or("undefined behavior", |(_, error)| error);
    Some(Fault::new(error, line_in_main(report)))
}

/// The cause, if it is the sanitizer itself that has failed.
pub(crate) fn sanitizer_failure(stderr: &str) -> Option<String> {
    if stderr.contains("ulimit -v") {
        return Some("its address space is limited (ulimit -v)".to_owned());
    }
    let cause = regex!(concat!(
        r"ERROR: \w+Sanitizer:? (out of memory: )?[Ff]ailed to.*|\w+Sanitizer:? CHECK failed.*",
        r"|Shadow memory range interleaves|ASan runtime does not come first.*",
        r"|error while loading shared libraries.*",
    ));
    Some(cause.find(stderr)?.as_str().to_owned())
}

/// A few lines of the report that [`sanitizer_fault`] reads: what happened, and where.
pub(crate) fn excerpt(stderr: &str) -> Option<String> {
    let fatal = regex!(r"(?m)^.*ERROR: (AddressSanitizer: \S+).*").captures(stderr);
    let (start, lines) = match &fatal {
        Some(found) => (found.get(0)?.start(), [found[1].trim_end_matches(':')]),
        None => {
            let found = regex!(r"(?m)^.*: runtime error: .*").find(stderr)?;
            (found.start(), [found.as_str()])
        }
    };
    let (before, report) = stderr.split_at(start);
    let mut lines = Vec::from(lines.map(String::from));
    if let Some((start, _)) = lines[0].split_once(NARROWING) {
        // The column is dropped, since it is that of our copy with its checks.
        lines[0] = regex!(r":\d+: runtime error: signed integer overflow")
            .replace(start, ": runtime error: narrowing")
            .into_owned()
            + " does not fit in an int";
    }
    if lines[0].ends_with("ABRT") {
        // Add why the program aborted. A failed assertion in the library comes after a long
        // signature.
        let said = regex!(r"(?m)Assertion .*failed.*|^terminate called.*(\n +what.*)?");
        let last = said.find_iter(before).last();
        lines.splice(..0, last.map(|it| it.as_str().to_owned()));
    }
    let rest = report.lines().skip(1);
    let first_stack = rest.take_while(|it| !it.is_empty() && !it.contains(": runtime error: "));
    let own_frames = first_stack.filter(|it| it.contains(" #") && line_in_main(it).is_some());
    if fatal.is_some() {
        let facts = regex!(concat!(
            r"(READ|WRITE) of size \d+|is located \d+ bytes .*?(region|variable '[^']*')",
            r"|address points to the zero page|'[^']*' \(line \d+\) <== .*",
        ));
        let facts = facts.find_iter(report).take(2);
        lines.extend(facts.map(|it| it.as_str().replace("is located", "the address is")));
    }
    lines.extend(own_frames.take(FRAMES).map(String::from));
    Some(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_names_the_access_and_the_users_frames() {
        let report = "\
=================================================================
==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x7b at pc 0x40 bp 0x7f sp 0x7f
WRITE of size 4 at 0x7b thread T0
    #0 0x401 in main /cache/Main.cpp:6
    #1 0x7f2  (/lib/libc.so.6+0x27249) (BuildId: 61)

0x7b is located 0 bytes after 12-byte region [0x70,0x7b)
allocated by thread T0 here:
    #0 0x7f3 in operator new[](unsigned long) asan_new_delete.cpp:89
    #1 0x402 in main /cache/Main.cpp:5

SUMMARY: AddressSanitizer: heap-buffer-overflow /cache/Main.cpp:6 in main
";
        let expected = "\
AddressSanitizer: heap-buffer-overflow
WRITE of size 4
the address is 0 bytes after 12-byte region
    #0 0x401 in main /cache/Main.cpp:6
";
        assert_eq!(excerpt(report).unwrap(), expected);
        assert_eq!(sanitizer_failure(report), None);
    }

    #[test]
    fn the_sanitizers_own_want_of_memory_is_told_from_the_programs() {
        let own = "ERROR: AddressSanitizer failed to allocate 0x2000 bytes of InternalMmapVector";
        assert_eq!(sanitizer_failure(&format!("==7=={own}\n")).unwrap(), own);
        assert_eq!(
            sanitizer_failure("==7==WARNING: AddressSanitizer failed to allocate 0xff bytes"),
            None
        );
    }

    #[test]
    fn an_excerpt_keeps_the_assertion_of_a_newer_library() {
        let report = "\
/include/bits/stl_vector.h:1263: reference std::vector<_Tp>::operator[](size_type) \
[with _Tp = int]: Assertion '__n < this->size()' failed.
AddressSanitizer:DEADLYSIGNAL
==7==ERROR: AddressSanitizer: ABRT on unknown address 0x07 (pc 0x7f bp 0x7f sp 0x7f T0)
    #0 0x7f1 in abort (/lib/libc.so.6+0x26471)
    #1 0x402 in std::vector<int>::operator[](unsigned long) /include/bits/stl_vector.h:1263
    #2 0x401 in main /cache/Main.cpp:4

==7==Register values:
rax = 0x00  rbx = 0x07  rcx = 0x7f  rdx = 0x06
SUMMARY: AddressSanitizer: ABRT (/lib/libc.so.6+0x8aeeb)
";
        let expected = "\
Assertion '__n < this->size()' failed.
AddressSanitizer: ABRT
    #2 0x401 in main /cache/Main.cpp:4
";
        assert_eq!(excerpt(report).unwrap(), expected);
    }
}
