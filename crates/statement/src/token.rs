//! Splits text into tokens and sentences. Words and formulas share one stream of tokens, since pasted
//! text does not mark where a formula begins.

use crate::regex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Word,
    /// A variable or a function.
    Name,
    Number,
    /// Text in a typewriter font, which the input holds as it is.
    Literal,
    Sign,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) text: String,
    pub(crate) is_math: bool,
    /// Whether a visible space, or the edge of a formula, comes before the token.
    pub(crate) is_apart: bool,
    /// Whether "the" comes before the token.
    pub(crate) is_definite: bool,
    /// The byte offset in the paragraph.
    at: usize,
}

impl Token {
    pub(crate) fn is(&self, sign: &str) -> bool {
        self.kind == Kind::Sign && self.text == sign
    }
}

pub(crate) struct Sentence {
    /// The sentence as the statement has it, for the user to read.
    pub(crate) text: String,
    pub(crate) tokens: Vec<Token>,
}

/// Each sign, and its other spellings.
const SIGNS: [(&str, &str); 22] = [
    ("<=", "<= ≤ ≦ ⩽ \\le \\leq \\leqq \\leqslant"),
    (">=", ">= ≥ ≧ ⩾ \\ge \\geq \\geqq \\geqslant"),
    ("<", "＜ \\lt"),
    (">", "＞ \\gt"),
    ("!=", "!= ≠ \\ne \\neq \\not="),
    ("==", "≡ \\equiv"),
    ("*", "× · ⋅ ∗ \\times \\cdot \\ast"),
    ("-", "−"),
    ("—", "– --- --"),
    (
        "...",
        "… ... ⋯ ⋮ ︙ \\dots \\ldots \\cdots \\vdots \\dotsc \\dotsb \\ddots",
    ),
    ("|", "∣ \\vert \\lvert \\rvert \\mid \\|"),
    ("{", "\\{ \\lbrace"),
    ("}", "\\} \\rbrace"),
    ("∈", "\\in"),
    ("∑", "Σ \\sum \\Sigma"),
    (
        "⇒",
        "⟹ → \\to \\implies \\Rightarrow \\rightarrow \\Longrightarrow",
    ),
    ("⌊", "\\lfloor"),
    ("⌋", "\\rfloor"),
    ("⌈", "\\lceil"),
    ("⌉", "\\rceil"),
    ("frac", "\\frac \\dfrac \\tfrac \\cfrac"),
    ("\"", "“ ” « » ‘"),
];

/// Commands that only change how a formula looks.
const STYLES: &str = "left right big Big bigl bigr Bigl Bigr displaystyle textstyle limits rm bf it tt sf \
    mathrm mathbf mathit mathsf mathcal boldsymbol bm operatorname text textrm textbf textit emph underline mbox";

/// Words that may stand inside a formula, or right beside one of its signs.
const CONNECTIVES: [&str; 11] = [
    "and", "or", "if", "for", "all", "is", "mod", "th", "then", "where", "of",
];

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut lexer = Lexer {
        text,
        ..Lexer::default()
    };
    while lexer.at < text.len() {
        lexer.at += lexer.step(&text[lexer.at..]);
    }
    lexer.tokens
}

#[derive(Default)]
struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    is_math: bool,
    is_apart: bool,
    is_definite: bool,
    /// For each open brace, whether it became a token. Those that only carry a style do not.
    braces: Vec<bool>,
}

impl Lexer<'_> {
    fn push(&mut self, kind: Kind, text: &str) {
        self.tokens.push(Token {
            kind,
            text: text.to_owned(),
            is_math: self.is_math,
            is_apart: std::mem::take(&mut self.is_apart),
            is_definite: std::mem::take(&mut self.is_definite),
            at: self.at,
        });
    }

    fn follows(&self, signs: &[&str]) -> bool {
        self.tokens
            .last()
            .is_some_and(|last| signs.iter().any(|it| last.is(it)))
    }

    /// Reads what comes next, and returns its length.
    fn step(&mut self, rest: &str) -> usize {
        let first = rest.chars().next().unwrap_or(' ');
        match first {
            _ if first.is_ascii_alphabetic() => return self.letters(rest),
            _ if first.is_ascii_digit() => return self.number(rest),
            '`' | '\\' if let Some(length) = self.literal(rest) => return length,
            '$' => (self.is_math, self.is_apart) = (!self.is_math, true),
            '~' => self.is_apart = true,
            '\'' if rest[1..].starts_with("th ") => self.is_apart = true,
            // The plural of a name, as in "the A_i's".
            '\'' | '’' if self.recent().ends_with('$') && regex!(r"^.s\b").is_match(rest) => {
                return first.len_utf8() + 1;
            }
            '\u{200b}' | '\u{feff}' | '\u{2061}'..='\u{2064}' => {}
            _ if first.is_whitespace() => self.is_apart |= !self.is_math,
            '{' => {
                let after_command = regex!(r"\\[a-z]+$").is_match(self.recent());
                let matters = self.follows(&["_", "^", "frac", "}", "\\sqrt", "\\pmod"]);
                self.braces
                    .push(matters || !self.is_math && !after_command && !rest.starts_with("{\\"));
                if self.braces.last() == Some(&true) {
                    self.push(Kind::Sign, "{");
                }
            }
            '}' if self.braces.pop() == Some(false) => {}
            // A hyphen in a word is dropped, so that "non-empty" and "non empty" are one.
            '-' if !self.is_math && self.is_hyphen(rest) => self.is_apart = true,
            _ if script(first).is_some() => return self.scripts(rest),
            _ => return self.sign(rest),
        }
        first.len_utf8()
    }

    /// The last few characters before the present place.
    fn recent(&self) -> &str {
        &self.text[self.text.floor_char_boundary(self.at.saturating_sub(16))..self.at]
    }

    fn is_hyphen(&self, rest: &str) -> bool {
        let after_word = self.tokens.last().is_some_and(|it| it.kind == Kind::Word);
        after_word && !self.is_apart
            || regex!(r"^-[a-z]{2}").is_match(rest) && !rest.starts_with("-min")
    }

    fn letters(&mut self, rest: &str) -> usize {
        let mut length = rest
            .find(|it: char| !it.is_ascii_alphabetic())
            .unwrap_or(rest.len());
        if self.follows(&["_", "^"]) {
            length = 1;
        }
        let (run, after) = rest.split_at(length);
        if let Some(found) = regex!(r"^(?:i\. ?e\.|n't\b)").find(rest) {
            self.push(Kind::Word, "ie");
            return found.end();
        }
        let is_in_formula = self.is_math
            || self.braces.contains(&true)
            || regex!(r"^(?: ?[_^]|[≤≥<>=≠+−×]| [≤≥<>=≠])").is_match(after)
            || self.follows(&["<=", ">=", "<", ">", "*"]) && length <= 3
            || matches!(run, "min" | "max" | "gcd") && after.starts_with(['(', '\\']);
        // "A" is an article before any word but those that follow a name.
        let is_article = run.eq_ignore_ascii_case("a")
            && regex!(r"^\s+[\w$`(]").is_match(after)
            && !regex!(r"^\s+(?:is|are|and|or|of|in|to|has|have|does|do|occurs?|consists?|consisting|contains?|[A-Za-z])\b").is_match(after);
        let is_name =
            is_in_formula || length == 1 && !is_article || length == 2 && run == run.to_uppercase();
        if is_name
            && (!CONNECTIVES.contains(&run)
                || run == "mod" && !self.recent().ends_with(' ') && !after.starts_with(' '))
        {
            self.push(Kind::Name, run);
            return length;
        }
        // Phrasings leave out the words that carry nothing, and have one spelling for the others.
        let ending = regex!(r"^['’][st]\b")
            .find(after)
            .map_or("", |it| it.as_str());
        match &*run.to_lowercase() {
            "the" => self.is_definite = true,
            "also" | "itself" | "respectively" => {}
            "an" => self.push(Kind::Word, "a"),
            "st" | "nd" | "rd" => self.push(Kind::Word, "th"),
            _ if ending.ends_with('t') => [
                if run == "won" {
                    "will"
                } else {
                    &run[..length - 1]
                },
                "not",
            ]
            .iter()
            .for_each(|it| self.push(Kind::Word, it)),
            "it" | "there" if !ending.is_empty() => {
                [run, "is"].iter().for_each(|it| self.push(Kind::Word, it))
            }
            _ => self.push(Kind::Word, run),
        }
        length + ending.len()
    }

    fn number(&mut self, rest: &str) -> usize {
        let pattern = regex!(
            r"^(?:\d{1,3}(?:(?: ?\\[,:; ] ?|\{,\}|[\u{2009}\u{202f}~]|\\thinspace ?)\d{3}\b)+|\d{1,3}(?:[, \u{a0}]\d{3})*[, \u{a0}]000\b|\d{1,3}(?:,\d{3}){2,}\b|\d+(?:\.\d+)?(?:e-?\d+\b)?)"
        );
        let written = pattern.find(rest).map_or(&rest[..1], |it| it.as_str());
        let digits = written
            .replace("\\thinspace", "")
            .replace(|it: char| !it.is_ascii_digit() && !".e-".contains(it), "");
        self.push(Kind::Number, &digits);
        written.len()
    }

    fn literal(&mut self, rest: &str) -> Option<usize> {
        let found = regex!(r"^(?:``?([^`'\\ ]{1,40})''?(?:\W|$)|`([^`]{1,200})`|\\(?:texttt|mathtt|tt|t) ?\{([^{}]{1,200})\})")
            .captures(rest)?;
        let content = found.iter().skip(1).flatten().next()?.as_str();
        let content = regex!(r#"^['"](.+)['"]$"#)
            .replace(content.trim(), "$1")
            .replace(['\\', '$'], "");
        self.is_apart = true;
        self.push(Kind::Literal, &content);
        // What follows quotes in the style of LaTeX was only looked at.
        Some(found.get(1).map_or(found[0].len(), |it| {
            it.end()
                + rest[it.end()..]
                    .bytes()
                    .take_while(|it| *it == b'\'')
                    .count()
        }))
    }

    /// Reads raised or lowered characters, such as those of `10⁵`.
    fn scripts(&mut self, rest: &str) -> usize {
        let level = rest.chars().next().and_then(script).map_or('^', |it| it.0);
        let run = rest
            .chars()
            .map_while(|it| Some((it.len_utf8(), script(it).filter(|it| it.0 == level)?.1)));
        let (lengths, content): (Vec<usize>, String) = run.unzip();
        for token in tokens(&format!("${level}{{{content}}}")) {
            self.push(token.kind, &token.text);
        }
        lengths.iter().sum()
    }

    fn sign(&mut self, rest: &str) -> usize {
        let pattern = regex!(
            r"^(?:\\(?:hspace|color|textcolor|label) ?\{[^}]*\}|\\not ?=|\\[A-Za-z]+|\\.|[<>!]=|\.\.+|---?|(?s:.))"
        );
        let written = pattern.find(rest).map_or(rest, |it| it.as_str());
        // At the end of a sentence, two dots are a letter of the input and a full stop.
        let written = if rest.trim_end() == ".." {
            "."
        } else {
            written
        };
        let spelling = if written.starts_with("..") {
            "...".to_owned()
        } else {
            written.replace(' ', "")
        };
        let command = written.strip_prefix('\\').unwrap_or("");
        let known = SIGNS
            .iter()
            .find(|it| it.1.split(' ').any(|it| it == spelling));
        match (known, command) {
            (Some((sign, _)), _) => self.push(Kind::Sign, sign),
            (_, "(" | ")" | "[" | "]") => {
                (self.is_math, self.is_apart) = (matches!(command, "(" | "["), true)
            }
            (_, "") => self.push(Kind::Sign, &written.replace(['′', '’'], "'")),
            (_, " " | "," | ";" | ":" | "!" | "\\" | "quad" | "qquad" | "space" | "enspace") => {
                self.is_apart = true
            }
            _ if command.contains('{') => self.is_apart = true,
            _ if STYLES.split(' ').any(|it| it == command) => {}
            (_, "mod" | "bmod" | "pmod") => self.push(Kind::Word, "mod"),
            (_, "land" | "wedge") => self.push(Kind::Word, "and"),
            (_, "lor" | "vee") => self.push(Kind::Word, "or"),
            (_, "ell") => self.push(Kind::Name, "l"),
            (_, "min" | "max" | "gcd" | "alpha" | "beta" | "gamma" | "theta" | "pi" | "lambda") => {
                self.push(Kind::Name, command)
            }
            (_, "%") => self.push(Kind::Sign, command),
            (_, "#" | "&" | "_") => self.push(Kind::Literal, command),
            _ => self.push(Kind::Sign, written),
        }
        written.len()
    }
}

/// For a raised or lowered character, `^` or `_` and the plain character.
fn script(character: char) -> Option<(char, char)> {
    let sets = [
        ('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"),
        ('_', "₀₁₂₃₄₅₆₇₈₉₋₊ᵢⱼₖₘₙ", "0123456789-+ijkmn"),
    ];
    sets.iter().find_map(|(level, scripts, plain)| {
        let place = scripts.chars().position(|it| it == character)?;
        Some((*level, plain.chars().nth(place)?))
    })
}

/// The sentences of a section, which has a line for each paragraph.
pub(crate) fn sentences(section: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for paragraph in section.lines() {
        let (all, mut start, mut first) = (tokens(paragraph), 0, 0);
        for (place, token) in all.iter().enumerate() {
            let after = &paragraph[token.at..];
            let is_last = place + 1 == all.len();
            let ends = token.is(".")
                && !regex!(r"\b(?:i\. ?e|e\. ?g)$").is_match(&paragraph[start..token.at])
                && regex!(r"^\.\$?[\s\u{a0}]+(?:[A-Z$\d]|[a-z][_ -]|\([A-Z])").is_match(after);
            if ends || is_last {
                let end = if is_last {
                    paragraph.len()
                } else {
                    token.at + 1
                };
                let text = paragraph[start..end]
                    .replace('$', "")
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                sentences.push(Sentence {
                    text,
                    tokens: all[first..=place].to_vec(),
                });
                (start, first) = (end, place + 1);
            }
        }
    }
    sentences
}
