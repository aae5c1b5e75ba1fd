//! Restores the formulas of text that was copied from a browser.
//!
//! KaTeX, as at AtCoder, puts each subscript and exponent on a line of its own. MathJax, as at
//! Codeforces, puts them on the line, so that `10^5` and `a_i` become `105` and `ai`.

use regex_lite::Captures;

use crate::regex;

#[derive(Clone, Copy)]
pub(super) enum Paste {
    Stacked,
    /// `2k` and `n2` may have been 2·k and n/2, or else the larger 2ᵏ and n².
    Flattened {
        has_powers: bool,
    },
}

/// The text without the spaces that every line ends with, which are padding.
pub(super) fn unpadded(text: &str) -> String {
    let spaces = |line: &str| line.len() - line.trim_end_matches(' ').len();
    let lines = text.rsplit('\n').skip(1).filter(|it| !it.is_empty());
    let padding = " ".repeat(lines.map(spaces).min().unwrap_or(0));
    text.replace(&format!("{padding}\n"), "\n")
}

/// Whether this is stacked text whose line ends an editor has trimmed. Only the spaces there tell
/// a script, or a formula within a line, from a line of its own.
pub(super) fn is_trimmed(text: &str) -> bool {
    let script = regex!(r"\n\u{200b}\n|\n\d+ points\n|[≤≦×]10\n\d+\n");
    let name_after_break = regex!(r"[a-z] [a-z]{2,}\n[A-Z\d]\b");
    !text.contains(" \n")
        && text.contains(['≤', '≦'])
        && (script.is_match(text)
            || text.contains("from Standard Input") && name_after_break.find_iter(text).count() > 2)
}

impl Paste {
    /// How the text's formulas were damaged, if they were.
    pub(super) fn of(text: &str, has_powers: bool) -> Option<Self> {
        if regex!(r"\S \n\S+\n\u{200b}\n |\d \n\d+\n |\n\d+ points\n").is_match(text) {
            Some(Self::Stacked)
        } else if regex!(r"\\le|[\w}]\^[\d{]|\$[^$\n]*≤|[⁰¹²³⁴-⁹]").is_match(text) {
            None
        } else if regex!(r"[a-z]{2} \n\w\b[^\n]*\.\n").is_match(text) {
            Some(Self::Stacked)
        } else {
            text.contains('≤').then_some(Self::Flattened { has_powers })
        }
    }

    pub(super) fn restore(self, text: &str) -> String {
        match self {
            Self::Stacked => unstack(text),
            Self::Flattened { has_powers } => unflatten(text, has_powers),
        }
    }
}

fn unstack(text: &str) -> String {
    let steps = [
        (regex!(r"\n\u{e020}?\n="), "≠"),
        (regex!(r" \n′\n "), "'"),
        (
            regex!(r"([A-Za-z∑]) \n(\S+)\n([^\s\u{200b}]+)\n\u{200b}?\n "),
            "${1}_{$2}^{$3}",
        ),
        (regex!(r" \n(\S+)\n\u{200b}?\n "), "_{$1}"),
        (
            regex!(r"(?m)(?: \n|^)([^\s\u{200b}]+)\n([^\s\u{200b}]+)\n\u{200b}?\n "),
            "\\frac{$2}{$1}",
        ),
        (regex!(r"([^}\s]) \n([^\s\u{200b}]+)\n "), "$1^{$2}"),
    ];
    let mut text = text.to_owned();
    // Each round restores the innermost scripts, and few formulas have them more than three deep.
    for _ in 0..3 {
        for (pattern, replacement) in steps {
            text = pattern.replace_all(&text, replacement).into_owned();
        }
    }
    // A line end comes before each formula too. It is a true one after two spaces, or beside dots that stand for lines.
    regex!(r"((?:[ ⋮]|\n:) \n| ?\n[⋮\n]| \n: *\n)|([ (\[-])\n")
        .replace_all(&text, "$1$2")
        .into_owned()
}

fn unflatten(text: &str, has_powers: bool) -> String {
    // A line end may follow each formula. Without one, a formula is known by its signs or its shape.
    let chunk = regex!(r"([^ \n\u{a0}]+)(\n[ \u{a0})\],.;:'\x22-])?");
    let restore = |found: &Captures<'_>| {
        let (chunk, next) = (&found[1], found.get(2).map(|it| &it.as_str()[1..]));
        let shape = regex!(r"[≤≥≠…⋅∈<>=]|^\(?(?:[a-zA-Z][ij\d]|10\d+)[,.)]*$");
        if next.is_none() && !shape.is_match(chunk) {
            return chunk.to_owned();
        }
        format!(
            "${}${}",
            raise_scripts(chunk, has_powers),
            next.unwrap_or("")
        )
    };
    // The item after dots has a subscript too, whatever that looks like.
    let text = chunk.replace_all(text, restore);
    regex!(r"((?:…|\.\.\.)[$, ]+[a-zA-Z])([a-zA-Z\d+−⋅]+)\$")
        .replace_all(&text, "${1}_{$2}$$")
        .into_owned()
}

fn raise_scripts(formula: &str, has_powers: bool) -> String {
    let steps = [
        (regex!(r"\b10(1[0-8]|[2-9]|[1-9]00+|−\d+)\b"), "10^{$1}"),
        (regex!(r"\b2(1[0-9]|2[0-9]|3[0-2]|6[0-4])\b"), "2^{$1}"),
        (regex!(r"\b([a-z])⋅?\((\w[−+]1)\)2"), "$1($2)/2"),
        (regex!(r"([⌊⌈][a-z])2([⌋⌉])"), "$1/2$2"),
        (
            regex!(r"([<≤][nm])2\b"),
            if has_powers { "$1^2" } else { "$1/2" },
        ),
        (
            regex!(r"([<≤]2)([a-z])\b"),
            if has_powers { "$1^$2" } else { "$1$2" },
        ),
        (regex!(r"∑[a-z]=[01][a-z]"), "∑"),
        // The first item of a list shows what the last one's subscript is.
        (
            regex!(r"\b([a-zA-Z])(\d)(.*(?:…|⋯|\.\.\.)[,<≤>≥+]?)([a-zA-Z])([\w+−⋅]+)"),
            "$1$2$3${4}_{$5}",
        ),
        (regex!(r"\b([a-zA-Z])([ij]),([jk1-9nm])\b"), "${1}_{$2,$3}"),
        (
            regex!(r"\b([a-z])i([+−]1)([<≤≠>≥])([a-z])i\b"),
            "${1}_{i$2}$3${4}_i",
        ),
        (
            regex!(r"\b([a-z])i([<≤≠>≥])([a-z])i([+−]1)"),
            "${1}_i$2${3}_{i$4}",
        ),
        (
            regex!(r"\b([a-zA-Z]{1,2}?)(ij|i[1-9nm]|[ij]|\d)\b"),
            "${1}_{$2}",
        ),
    ];
    let mut formula = formula.replace("min", "\\MIN");
    for (pattern, replacement) in steps {
        formula = pattern.replace_all(&formula, replacement).into_owned();
    }
    formula.replace("\\MIN", "\\min")
}
