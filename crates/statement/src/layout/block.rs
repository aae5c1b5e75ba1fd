//! Reads a format that is drawn as a block of names and dots, as at AtCoder.

use super::fold::{ACROSS, DOWN, fold, part_subscripts};
use super::{Gap, Layout, ROOT};
use crate::expr::{Expr, call, name};
use crate::formula::Parser;
use crate::regex;
use crate::token::{Kind, Sentence, sentences};

/// The items of a line of a format, or `None` if the sentence is no such line.
pub(crate) fn line(sentence: &Sentence) -> Option<Expr> {
    let tokens = &sentence.tokens;
    let (mut parser, mut items) = (Parser::new(tokens, 0), Vec::new());
    if tokens
        .iter()
        .all(|it| it.is(":") || it.is(".") || it.is("..."))
    {
        return Some(call("line", [call("...", [])]));
    }
    while let Some(token) = tokens.get(parser.next) {
        let is_lone_word = token.kind == Kind::Word
            && tokens.iter().filter(|it| it.kind == Kind::Word).count() == 1;
        if is_lone_word || token.kind == Kind::Sign && "?!+".contains(&token.text) {
            items.push(if is_lone_word {
                name(&token.text)
            } else {
                Expr::Text(token.text.clone())
            });
            parser.next += 1;
        } else {
            items.push(parser.power().filter(|it| it.is("") || it.is("..."))?);
        }
    }
    // The samples have the last word on whether letters stand side by side.
    let bare = regex!(r"\{[^}]*\}|(\\[a-z]+|[…⋯]) ?").replace_all(&sentence.text, "");
    if items.len() > 1 && !bare.contains(' ') {
        return Some(call("joined", items));
    }
    Some(call("line", items))
}

/// The line for an `option`: the format of one kind of query, whose literals may hold several items.
pub(crate) fn query(option: &Expr) -> Option<Expr> {
    let mut items = Vec::new();
    for item in option.children() {
        let Expr::Text(text) = item else {
            items.push(item.clone());
            continue;
        };
        let (head, rest) = if items.is_empty() {
            text.split_once(' ').unwrap_or((text, ""))
        } else {
            ("", &**text)
        };
        items.extend((!head.is_empty()).then(|| Expr::Text(head.to_owned())));
        for sentence in sentences(&format!("${rest}$")) {
            let words = sentence
                .text
                .split(' ')
                .flat_map(|it| sentences(&format!("${it}$")));
            items.extend(
                words
                    .map(|it| line(&it))
                    .collect::<Option<Vec<_>>>()?
                    .iter()
                    .flat_map(|it| it.children().to_vec()),
            );
        }
    }
    Some(call("line", items))
}

pub(crate) fn starts_with_constant(line: &Expr) -> bool {
    matches!(
        line.children().first(),
        Some(Expr::Number(_) | Expr::Text(_))
    )
}

/// Makes the layout of the first group of lines. Each later group is the format of a test or a query.
pub(crate) fn layout(groups: &[Vec<Expr>]) -> Option<Layout> {
    let (main, rest) = groups.split_first().filter(|it| !it.0.is_empty())?;
    let (mut items, mut layout) = (folded(main)?, Layout::new());
    let rest = rest.concat();
    let mut tail = None;
    if !rest.is_empty() {
        let inner = match rest.iter().filter(|it| starts_with_constant(it)).count() {
            0 | 1 => folded(&rest)?,
            _ => {
                let branches = rest.chunk_by(|_, next| !starts_with_constant(next));
                let branches = branches.map(|it| Some(call("branch", folded(it)?)));
                vec![call("either", branches.collect::<Option<Vec<_>>>()?)]
            }
        };
        let stands_for_it = |it: &&mut Expr| matches!(it.parts(), ("run", [_, _, _, line]) if line.children().len() == 1);
        match items.iter_mut().rfind(stands_for_it) {
            Some(run) => *run = call("run", [&run.children()[..3], &inner].concat()),
            None => tail = Some(inner),
        }
    }
    items.iter().try_for_each(|it| layout.add(ROOT, it, None))?;
    if let Some(inner) = tail {
        let head = [name(DOWN), Expr::Number(1), layout.spare_count(ROOT)?];
        layout.add(ROOT, &call("run", [&head[..], &inner].concat()), None)?;
    }
    let joined = groups
        .iter()
        .flatten()
        .filter(|it| it.is("joined"))
        .filter_map(|it| it.children().first());
    for (id, _) in joined
        .flat_map(|it| layout.candidates(it))
        .collect::<Vec<_>>()
    {
        if layout.is_list(layout.parent(id)) {
            layout.nodes[id].gap = Gap::None;
        }
    }
    Some(layout)
}

fn folded(lines: &[Expr]) -> Option<Vec<Expr>> {
    let lines: Vec<Expr> = lines.iter().map(|it| call("line", it.children())).collect();
    let across = |line: &Expr| match line.children().iter().all(|it| it.is("...")) {
        true => Some(line.clone()),
        false => Some(call("line", fold(line.children(), ACROSS)?)),
    };
    fold(
        &part_subscripts(&lines)
            .iter()
            .map(across)
            .collect::<Option<Vec<_>>>()?,
        DOWN,
    )
}
