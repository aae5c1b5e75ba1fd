//! Turns HTML or Markdown into lines of text, with formulas between `$`, literals between backticks
//! and preformatted text between fences.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use regex_lite::Captures;

use crate::regex;

/// The line that opens and closes preformatted text.
pub(super) const FENCE: &str = "```";

const BLOCKS: [&str; 20] = [
    "blockquote",
    "body",
    "center",
    "dd",
    "div",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "li",
    "ol",
    "p",
    "section",
    "td",
    "th",
    "title",
    "tr",
    "ul",
];

/// Elements whose text a reader does not take for the statement.
const HIDDEN_TAGS: [&str; 10] = [
    "button", "del", "mjx-math", "nav", "s", "script", "select", "strike", "style", "textarea",
];

/// The same by class: rendered copies of formulas, other languages, and buttons.
const HIDDEN_CLASSES: [&str; 9] = [
    "MathJax",
    "MathJax_CHTML",
    "MathJax_Preview",
    "MathJax_SVG",
    "btn",
    "btn-copy",
    "input-output-copier",
    "katex-html",
    "lang-ja",
];

/// Markdown may hold HTML, so it is made into HTML that keeps its line ends.
pub(super) fn from_markdown(text: &str) -> String {
    let tag_or_less = regex!(
        r#"</?(?:a|b|br|center|code|del|details|div|em|font|h\d|hr|i|img|li|ol|p|pre|s|span|strong|sub|summary|sup|table|tbody|td|th|tr|tt|u|ul|var)(?: +[a-z-]+=[^<>]*)? ?/?>|(<)"#
    );
    // Some converters escape what is escaped already.
    let text = &regex!("&amp;([lg]t;)").replace_all(text, "&$1");
    let mut html = String::new();
    for (place, part) in regex!(r"(?m)^ *```").split(text).enumerate() {
        if place % 2 == 0 {
            let escape = |it: &Captures<'_>| it.get(1).map_or(&it[0], |_| "&lt;").to_owned();
            html += &tag_or_less
                .replace_all(part, escape)
                .replace("-   - ", "\n- ");
            continue;
        }
        let (label, content) = part.split_once('\n').unwrap_or(("", part));
        if let Some(sample) = regex!(r"^(in|out)put(\d*)").captures(label) {
            html += &format!("\nSample {}put {}", &sample[1], &sample[2]);
        }
        html += &format!(
            "<pre>{}</pre>",
            content.replace("<br>", "").replace('<', "&lt;")
        );
    }
    convert(&html, true)
}

pub(super) fn from_page(html: &str) -> String {
    convert(html, false)
}

#[derive(Clone, Copy, Default)]
struct Mode {
    is_hidden: bool,
    is_math: bool,
    is_literal: bool,
    is_preformatted: bool,
}

struct Element {
    name: String,
    mode: Mode,
    closing: String,
    children: usize,
}

fn convert(html: &str, keeps_line_ends: bool) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut text, mut open) = (String::new(), Vec::<Element>::new());
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let mode = open.last().map_or_else(Mode::default, |it| it.mode);
        match token {
            Token::StartTag(tag) => {
                let element = start(&tag, open.last_mut(), &mut text);
                let is_void = matches!(
                    &*element.name,
                    "br" | "hr" | "img" | "input" | "link" | "meta"
                );
                if !is_void && !tag.self_closing {
                    open.push(element);
                }
            }
            Token::EndTag(tag) => {
                // Only the innermost elements are searched, so that stray end tags cost little.
                let mut near = open.iter().rev().take(64);
                let inner = near.position(|it| it.name.as_bytes() == tag.name.as_slice());
                let closed = open.drain(open.len() - inner.map_or(0, |it| it + 1)..);
                closed.rev().for_each(|it| append(&mut text, &it.closing));
            }
            Token::String(_) if mode.is_hidden => {}
            Token::String(piece) => {
                let piece = String::from_utf8_lossy(&piece);
                if mode.is_preformatted || keeps_line_ends {
                    text += &piece;
                } else {
                    text += &piece.replace('\n', " ");
                }
            }
            _ => {}
        }
    }
    text
}

/// Adds a mark. Two blocks that meet share one line end.
fn append(text: &mut String, mark: &str) {
    *text += mark
        .strip_prefix('\n')
        .filter(|_| text.ends_with('\n'))
        .unwrap_or(mark);
}

/// Writes what the start of an element stands for.
fn start(tag: &StartTag<()>, parent: Option<&mut Element>, text: &mut String) -> Element {
    let attribute = |name: &str| {
        let value = tag.attributes.get(name.as_bytes());
        value.map_or_else(String::new, |it| String::from_utf8_lossy(it).into_owned())
    };
    let (name, class) = (String::from_utf8_lossy(&tag.name), attribute("class"));
    let has_class = |wanted: &str| class.split(' ').any(|it| it == wanted);
    let (outer, within, place) = parent.map_or((Mode::default(), "", 0), |parent| {
        parent.children += 1;
        (parent.mode, &parent.name, parent.children)
    });
    let is_source = attribute("type").starts_with("math/tex");
    let mode = Mode {
        is_hidden: outer.is_hidden
            || HIDDEN_TAGS.contains(&&*name) && !is_source
            || HIDDEN_CLASSES.into_iter().any(has_class)
            // MathML of this kind has the formula's LaTeX too, which is read in its place.
            || within == "semantics" && name != "annotation",
        is_math: outer.is_math
            || is_source
            || matches!(&*name, "var" | "math")
            || has_class("tex-span"),
        is_literal: outer.is_literal
            || matches!(&*name, "code" | "pre" | "tt")
            || has_class("tex-font-style-tt"),
        is_preformatted: outer.is_preformatted || name == "pre",
    };
    let (opening, closing) = match (&*name, within, place) {
        _ if mode.is_hidden => ("", ""),
        _ if mode.is_math && !outer.is_math => ("$", "$"),
        ("pre", ..) => ("\n```\n", "\n```\n"),
        _ if mode.is_literal && !outer.is_literal => ("`", "`"),
        ("sub", ..) | (_, "msub" | "msubsup", 2) => ("_{", "}"),
        ("sup", ..) | (_, "msup", 2) | (_, "msubsup", 3) => ("^{", "}"),
        (_, "mfrac", 1) => ("\\frac{", "}"),
        (_, "mfrac", _) => ("{", "}"),
        ("img", ..) => ("[image]", ""),
        ("br", ..) => ("\n", ""),
        _ if has_class("input-specification") => ("\nInput\n", "\n"),
        _ if has_class("output-specification") => ("\nOutput\n", "\n"),
        ("h2" | "h3" | "h4", ..) => ("\n## ", "\n"),
        _ if has_class("section-title") => ("\n## ", "\n"),
        ("div", ..) if mode.is_preformatted => ("\n", "\n"),
        _ if BLOCKS.contains(&&*name) => ("\n\n", "\n\n"),
        _ => ("", ""),
    };
    append(text, opening);
    Element {
        name: name.into_owned(),
        mode,
        closing: closing.to_owned(),
        children: 0,
    }
}
