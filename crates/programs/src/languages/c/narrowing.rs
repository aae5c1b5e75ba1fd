//! Makes the sanitizer see a value that does not fit the `int` that it is narrowed to or printed
//! as.
//!
//! GCC has no such check, but it warns of the places. At each, a copy of the source multiplies the
//! value by 2^32 and shifts it back. That gives the same `int`, and overflows exactly when bits are
//! lost.

use std::collections::BTreeSet;
use std::ops::Range;

use sharkfuzz_engine::regex;

/// The flags that make the compiler list the places, and do nothing else.
pub(super) const FLAGS: &[&str] = &["-fsyntax-only", "-Wconversion", "-Wformat"];

/// The text with one column for each byte, so that the compiler's columns are offsets.
pub(super) fn with_plain_columns(text: &str) -> String {
    let plain = |byte| match byte {
        b'\t' => ' ',
        0x80.. => '_',
        _ => char::from(byte),
    };
    text.bytes().map(plain).collect()
}

/// The expressions that are narrowed. `code` has no comments and no text in its literals.
pub(super) fn find(code: &str, warnings: &str, packs_numbers: bool) -> Vec<Range<usize>> {
    let ends = code.match_indices('\n').map(|(at, _)| at + 1);
    let line_starts = Vec::from_iter([0].into_iter().chain(ends));
    let (mut found, mut is_in_template) = (Vec::new(), false);
    for line in warnings.lines() {
        if regex!(r": (In|At) ").is_match(line) {
            // A check in a template would also apply to the types that are wide enough.
            is_in_template = line.contains("In instantiation of");
        }
        let warning = regex!(r"Main\.c(?:pp)?:(\d+):(\d+): warning: (.*)").captures(line);
        let Some(warning) = warning.filter(|_| !is_in_template) else {
            continue;
        };
        let place = |group: usize| warning[group].parse::<usize>().ok()?.checked_sub(1);
        let at =
            (place(1).zip(place(2))).and_then(|(row, column)| Some(line_starts.get(row)? + column));
        let Some(at) = at.filter(|&it| it < code.len() && code.is_char_boundary(it)) else {
            continue;
        };
        let format =
            regex!(r"expects argument of type .int., but argument (\d+) has type [^*]*long[^*]*$");
        if let Some(format) = format.captures(&warning[3]) {
            found.extend(format[1].parse().ok().and_then(|it| argument(code, at, it)));
        } else if !packs_numbers
            && regex!(r"[‘']int[’']\}? may change value \[-Wconversion").is_match(&warning[3])
        {
            found.extend(converted(code, at));
        }
    }
    let is_int_wider = regex!(r"#\s*define\s+int\b").is_match(code);
    found.extend(casts(code).filter(|_| !packs_numbers && !is_int_wider));
    let is_in_directive = |it: &Range<usize>| {
        let start = line_starts[line_starts.partition_point(|&start| start <= it.start) - 1];
        code[start..it.end].contains(['#', '\\']) || code[..start].ends_with("\\\n")
    };
    found.retain(|it| !code[it.clone()].trim().is_empty() && !is_in_directive(it));
    found
}

/// The text with a check around each expression. Its lines keep their numbers.
pub(super) fn with_checks(text: &str, expressions: &[Range<usize>]) -> String {
    let distinct = BTreeSet::from_iter(expressions.iter().map(|it| (it.start, it.end)));
    // The check names neither `int` nor `long`, since programs redefine them.
    let marks = |(start, end)| {
        [
            (start, " ((signed)((__typeof__(0LL))("),
            (end, ") * 4294967296LL >> 32))"),
        ]
    };
    let mut marks = Vec::from_iter(distinct.into_iter().flat_map(marks));
    marks.sort_by_key(|mark| mark.0);
    let (mut checked, mut done) = (String::new(), 0);
    for (at, mark) in marks {
        checked.extend([&text[done..at], mark]);
        done = at;
    }
    checked + &text[done..]
}

/// The whole value that is assigned, returned or passed. The compiler points into it with `at`.
fn converted(code: &str, mut at: usize) -> Option<Range<usize>> {
    let assignment = regex!(r"^(<<|>>|[-+*/%&|^])?=[^=]").find(&code[at..]);
    at += match assignment {
        Some(operator) => operator.len() - 1,
        None => usize::from(code[at..].starts_with([')', ']'])),
    };
    let is_after_assignment = |before: &str, after: &str| {
        before.ends_with('=')
            && !after.starts_with('=')
            && !regex!(r"([=!]|[^<]<|[^>]>)=$").is_match(last(before))
    };
    let start = start_of(code, at, |before, after| {
        before.ends_with([',', ';', '}'])
            || is_after_assignment(before, after)
            || (before.ends_with("return")
                && regex!(r"\Wreturn$").is_match(last(before))
                && !after.starts_with(is_in_word))
    });
    // Only a sum, a difference and a product have the same low bits if an operand is narrowed
    // first.
    (!regex!(r"[/%&|^<>]=$").is_match(last(&code[..start]))).then(|| start..end_of(code, at))
}

/// The argument with this number, from 1, of the call whose format holds `at`.
fn argument(code: &str, at: usize, number: usize) -> Option<Range<usize>> {
    let mut start = start_of(code, at, |_, _| false);
    for _ in 1..number {
        start = Some(end_of(code, start)).filter(|&it| code[it..].starts_with(','))? + 1;
    }
    Some(start..end_of(code, start))
}

/// The operands of `(int)`.
fn casts(code: &str) -> impl Iterator<Item = Range<usize>> {
    let cast = regex!(r"(?:[^\w\s)]|\breturn)\s*\(\s*int\s*\)\s*([A-Za-z_(])");
    cast.captures_iter(code).filter_map(|found| {
        let start = found.get(1)?.start();
        let mut end = start;
        loop {
            if let Some(name) = regex!(r"^(\w|\.|->|::)+").find(&code[end..]) {
                end += name.len();
            } else if code[end..].starts_with(['(', '[']) {
                end = end_of(code, end + 1);
                while code[end..].starts_with(',') {
                    end = end_of(code, end + 1);
                }
                end = code.ceil_char_boundary(end + 1);
            } else {
                // The size of a container always fits, and is the commonest operand by far.
                return (!regex!(r"(size|length)\(\)\)?$").is_match(&code[start..end]))
                    .then_some(start..end);
            }
        }
    })
}

/// Goes left over whole brackets, up to an open one or to a place where `stops` holds of the text
/// before and after it.
fn start_of(code: &str, from: usize, stops: impl Fn(&str, &str) -> bool) -> usize {
    let mut depth = 0;
    for (at, letter) in code[..from].char_indices().rev() {
        let (before, after) = code.split_at(at + letter.len_utf8());
        match letter {
            _ if depth == 0 && ("([{".contains(letter) || stops(before, after)) => {
                return before.len();
            }
            '(' | '[' | '{' => depth -= 1,
            ')' | ']' | '}' => depth += 1,
            _ => {}
        }
    }
    0
}

/// Goes right over whole brackets, up to a closing one, a comma or a semicolon.
fn end_of(code: &str, from: usize) -> usize {
    let mut depth = 0;
    for (at, letter) in code[from..].char_indices() {
        match letter {
            ')' | ']' | '}' | ',' | ';' if depth == 0 => return from + at,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    code.len()
}

/// The last few letters, so that a pattern for the end need not read the whole text.
fn last(text: &str) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(8))..]
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `^` marks where the compiler points.
    fn narrowed(marked: &str, message: &str) -> Vec<String> {
        let (code, column) = (marked.replace('^', ""), marked.find('^').unwrap_or(0) + 1);
        let found = find(
            &code,
            &format!("Main.c:1:{column}: warning: {message}"),
            false,
        );
        found
            .into_iter()
            .map(|it| code[it].trim().to_owned())
            .collect()
    }

    #[test]
    fn the_whole_converted_value_is_found_from_any_place_in_it() {
        let warning =
            "conversion from 'll' {aka 'long long int'} to 'int' may change value [-Wconversion]";
        for (marked, value) in [
            ("{ int x = a ^* f(b, c), y; }", "a * f(b, c)"),
            ("{ x ^+= a * b; }", "a * b"),
            ("{ x = y = v[i^]; }", "v[i]"),
            (
                "{ if (a) return a >= b ^? a : returned; }",
                "a >= b ? a : returned",
            ),
            ("{ f(1, g^(2) + 3); }", "g(2) + 3"),
        ] {
            assert_eq!(narrowed(marked, warning), [value]);
        }
        assert!(narrowed("{ x ^%= m; }", warning).is_empty());
        assert!(narrowed("#define F x = a ^* b", warning).is_empty());
    }

    #[test]
    fn a_format_names_its_argument() {
        let warning = "format '%d' expects argument of type 'int', but argument 3 has type 'long long int' [-Wformat=]";
        assert_eq!(
            narrowed(r#"{ printf("  ^  ", f(1, 2), a * b); }"#, warning),
            ["a * b"]
        );
    }

    #[test]
    fn a_cast_takes_one_operand() {
        let code =
            "void f(int); x = (int)a.b(1, 2)[3] + (int)(c * d) * sizeof(int) + (int)v.size();";
        assert_eq!(narrowed(code, ""), ["a.b(1, 2)[3]", "(c * d)"]);
    }
}
