//! Edits that delete, move or add a statement, or change how branches are chained.

use std::iter::successors;

use sharkfuzz_engine::regex;

use super::context::{Context, MaybeEdits, fill, prints};
use crate::edit::{CodeEdit, combine, insert, replace, splice};
use crate::syntax::NodeRole::*;
use crate::syntax::{LanguageId, Node, SourceVariable, is_stream};

/// The nodes around a node, from its parent up to its function, which is left out.
fn within_function(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.outward().skip(1).take_while(|it| !it.is(Function))
}

/// Whether a `break` may stand at a node.
fn is_in_loop(node: Node<'_>) -> bool {
    within_function(node).any(Node::is_loop)
}

/// Whether a node is a statement or a declaration that stands directly in a block.
fn is_item(node: Node<'_>) -> bool {
    node.is_in_block() && (node.is_statement() || node.is(Declaration)) && !node.is(Block)
}

/// Takes a statement out, with its lines if it has them to itself.
fn remove(node: Node<'_>) -> CodeEdit {
    let (lines, text) = (node.lines(), &node.tree.text);
    let is_alone = node.parent().parts().count() == 1;
    match () {
        () if node.is_python() && (is_alone || !node.has_own_lines()) => replace(node, "pass"),
        () if !node.is_in_block() => replace(node, "{}"),
        () if node.has_own_lines() => splice(node, lines.start..text.len().min(lines.end + 1), ""),
        () => replace(node, ""),
    }
}

fn insert_after(node: Node<'_>, text: &str) -> CodeEdit {
    let indent = node.indent();
    match () {
        () if node.has_own_lines() => insert(node, node.lines().end, &format!("\n{indent}{text}")),
        () if node.is_python() => insert(node, node.end(), &format!("; {text}")),
        () if node.is_in_block() => insert(node, node.end(), &format!(" {text}")),
        () => replace(node, &format!("{{ {} {text} }}", node.text())),
    }
}

fn insert_before(node: Node<'_>, text: &str) -> CodeEdit {
    let indent = node.indent();
    let text = match () {
        () if node.lines().start + indent.len() == node.start() => format!("{text}\n{indent}"),
        () if node.is_python() => format!("{text}; "),
        () => format!("{text} "),
    };
    insert(node, node.start(), &text)
}

/// The block with which a loop or a branch ends.
fn last_block(node: Node<'_>) -> Option<Node<'_>> {
    let is_control = |it: &Node<'_>| {
        it.is_statement() || it.kind().ends_with("clause") || it.is_loop() || it.is(If)
    };
    let inward = successors(Some(node), |it| it.last_part());
    inward.take_while(is_control).find(|it| it.is(Block))
}

/// The first statement in the body of a loop.
fn first_in_loop(node: Node<'_>) -> Option<Node<'_>> {
    last_block(node).filter(|_| node.is_loop())?.first_part()
}

pub(super) fn delete<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    if !node.is_statement() || node.is(Block) || node.kind() == "pass_statement" {
        return None;
    }
    // Without its last `return`, a function is refused by one compiler, and undefined for another.
    let is_last_return = node.next().is_none() && node.text().contains("return ");
    if is_last_return && context.language.has_types() && !is_in_loop(node) {
        return None;
    }
    let weight = match node.role() {
        _ if prints(node) => 6.0,
        If | Jump => 1.2,
        For | While => 0.3,
        _ => 0.7,
    };
    let mut edits = vec![remove(node).times(weight)];
    if prints(node) {
        // Debug prints come in twos and threes, so the next few prints are deleted with this one.
        let later = node.tree.nodes().skip_while(|&it| it != node);
        let later = Vec::from_iter(later.filter(|&it| prints(it)).take(4));
        for group in (2..=later.len()).map(|length| &later[..length]) {
            let edit = |&it: &Node<'a>| {
                let empties_block = it.parent().parts().all(|it| group.contains(&it));
                match it.is_python() && empties_block && it.next().is_none() {
                    true => replace(it, "pass"),
                    false => remove(it),
                }
            };
            edits.push(combine(group.iter().map(edit))?.times(2.0 / group.len() as f64));
        }
    }
    Some(edits)
}

/// Writes `while` for `if`, `if` for `else if`, and the like.
pub(super) fn branch<'a>(node: Node<'a>, _: &Context<'a>) -> MaybeEdits {
    let keyword = (node.signs().next()).filter(|_| matches!(node.role(), If | While))?;
    let other_keyword = match keyword.text() {
        "if" if node.child("alternative").is_none() => Some(("while", 0.7)),
        "while" if !node.inward().any(|it| it.is(Jump)) => Some(("if", 0.5)),
        "elif" => Some(("if", 2.0)),
        _ => None,
    };
    let renamed = other_keyword.map(|(word, weight)| replace(keyword, word).times(weight));
    let edits = [renamed, chained(node), unchained(node), as_else(node)];
    Some(edits.into_iter().flatten().collect())
}

/// The keyword `else` of an `if`, if it has one.
fn else_of(branch: Node<'_>) -> Option<Node<'_>> {
    let clause = branch.parts().find(|it| it.kind() == "else_clause");
    (clause.unwrap_or(branch).signs()).find(|it| it.text() == "else")
}

/// Turns the `if` that follows `first` into its `else if`.
fn chained(first: Node<'_>) -> Option<CodeEdit> {
    let second = first.only(If)?.next()?.only(If)?;
    let word = if first.is_python() { "elif" } else { "else if" };
    let mut edit = replace(second.signs().next()?, word);
    edit.span = first.start()..second.end();
    (first.is_in_block() && else_of(first).is_none()).then(|| edit.times(2.0))
}

/// Takes out an `else`, so that what follows it is always run.
fn unchained(branch: Node<'_>) -> Option<CodeEdit> {
    let word = else_of(branch).filter(|_| branch.is_in_block() && !branch.is_python())?;
    let text = &branch.tree.text;
    let end = text.len() - text[word.end()..].trim_start_matches(' ').len();
    Some(splice(branch, word.start()..end, "").times(1.5))
}

/// Turns the last `else if` of a chain into `else`, since its test may miss a case by mistake.
fn as_else(branch: Node<'_>) -> Option<CodeEdit> {
    let is_last = branch.next().is_none() && branch.child("alternative").is_none();
    let body = branch.child("consequence").filter(|_| is_last)?;
    if branch.kind() == "elif_clause" {
        let test = branch.start()..branch.child("condition")?.end();
        return Some(splice(branch, test, "else"));
    }
    let follows_else = branch.field() == "alternative" || branch.parent().kind() == "else_clause";
    follows_else.then(|| replace(branch, body.text()))
}

/// Moves a statement past its neighbours, or into or out of a block.
pub(super) fn shift<'a>(node: Node<'a>, _: &Context<'a>) -> MaybeEdits {
    let is_place = |it: &Node<'a>| is_item(*it) && it.has_own_lines();
    if !is_place(&node) || node.text().lines().count() > 8 {
        return None;
    }
    let mut edits = Vec::new();
    let mut move_to = |insert: fn(Node<'_>, &str) -> CodeEdit, place: Node<'a>, weight: f64| {
        let [old, new] = [node, place].map(|it| format!("\n{}", it.indent()));
        let inserted = insert(place, &node.text().replace(&old, &new));
        edits.push(remove(node).and(inserted).times(weight));
    };
    let items = Vec::from_iter(node.parent().parts());
    let place = items.iter().position(|&it| it == node)?;
    let later = items[place + 1..].iter().copied().take_while(is_place);
    for (distance, other) in (1..=4).map(f64::from).zip(later) {
        if !node.is(Declaration) {
            move_to(insert_after, other, 1.0 / (distance * distance));
        }
        // A variable that is set before a loop may have to be reset in each iteration.
        if let Some(first) = first_in_loop(other).filter(is_place) {
            move_to(insert_before, first, 1.0 / distance);
        }
    }
    let earlier = items[..place].iter().rev().copied().take_while(is_place);
    for (distance, other) in (1..=4).map(f64::from).zip(earlier) {
        if distance > 1.0 {
            move_to(insert_before, other, 1.0 / (distance * distance));
            continue;
        }
        let blocks = successors(last_block(other), |it| last_block(it.last_part()?));
        for last in blocks.filter_map(Node::last_part).filter(is_place).take(2) {
            move_to(insert_after, last, 1.0);
        }
    }
    let outer = within_function(node).find(|&it| is_item(it));
    if let Some(outer) = outer.filter(|it| is_place(it) && items.len() > 1 && !node.is(Jump)) {
        let is_last = node.next().is_none();
        move_to(insert_after, outer, if is_last { 1.5 } else { 0.3 });
        move_to(insert_before, outer, if place == 0 { 1.0 } else { 0.3 });
    }
    Some(edits)
}

/// Adds a jump at the end of a branch, a sort, or a reset at the start of a loop.
pub(super) fn add<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (language, variables) = (context.language, context.variables);
    let mut edits = added_jumps(node).unwrap_or_default();
    if !is_item(node) {
        return Some(edits);
    }
    let is_used = |it: &&SourceVariable<'a>| variables.is_mentioned_in(it.name.text(), node);
    let fills = regex!(r"input|append|push|\.add\(|next|cin|scanf|read");
    // A collection is sorted after the statement that fills it.
    if fills.is_match(node.text()) && node.has_own_lines() {
        let sortable = regex!(r"\[\]$|collection|List|string");
        let used = (variables.visible(node.next().unwrap_or(node))).filter(is_used);
        for variable in used.filter(|it| sortable.is_match(&it.type_name)) {
            for (place, sort) in (1..).zip(language.sort) {
                let edit = insert_after(node, &fill(sort, variable.name));
                edits.push(edit.times(3.0 / f64::from(place * place)));
            }
        }
    }
    let Some(first) = first_in_loop(node) else {
        return Some(edits);
    };
    for variable in variables.visible(node).filter(is_used) {
        let (name, start) = (variable.name.text(), variable.name.parent());
        if let Some(value) = start.given_value().map(Node::text)
            && !(start.is_loop() || fills.is_match(value) || regex!(r"^\{|\n").is_match(value))
        {
            let reset = format!("{name} = {value}{}", language.end);
            edits.push(insert_before(first, &reset));
        }
        let clear = language.sort.iter().find(|it| it.contains("clear"));
        if let Some(clear) = clear.filter(|_| variable.type_name.contains(['<', '['])) {
            edits.push(insert_before(first, &fill(clear, variable.name)).times(0.5));
        }
    }
    Some(edits)
}

/// Ends a branch with `break`, `continue` or `return`, if `node` is its last statement.
fn added_jumps(node: Node<'_>) -> MaybeEdits {
    let language = node.only(Simple)?.tree.language;
    let (branch, is_last) = match node.is_in_block() {
        true => (node.grandparent(), node.next().is_none()),
        false => (node.parent(), true),
    };
    if !is_last || !(branch.is(If) || branch.kind() == "else_clause") {
        return None;
    }
    let function = node.enclosing(Function);
    let leave = match (language.id, function) {
        (LanguageId::Python, None) => "exit()",
        (LanguageId::JavaScript, None) => "process.exit()",
        (LanguageId::C | LanguageId::Cpp, Some(it)) if !it.text().starts_with("void") => "return 0",
        _ => "return",
    };
    let in_loop = ["break", "continue"].iter().filter(|_| is_in_loop(node));
    let jumps = in_loop.chain((prints(node) || function.is_some()).then_some(&leave));
    let weight = if prints(node) { 5.0 } else { 1.0 };
    let edit = |jump| insert_after(node, &format!("{jump}{}", language.end)).times(weight);
    Some(jumps.map(edit).collect())
}

/// Raises Python's limit of 1,000 calls, which is too low for most recursive solutions.
pub(super) fn recursion_limit<'a>(node: Node<'a>, _: &Context<'a>) -> MaybeEdits {
    let name = (node.only(Function)?.child("name")).filter(|it| it.is_python())?;
    let text = &node.tree.text;
    if !node.inward().any(|it| it.callee() == name.text()) || text.contains("setrecursionlimit") {
        return None;
    }
    let top = node.outward().find(|it| it.parent() == node.tree.root())?;
    let has_import = regex!(r"(?m)^import .*\bsys\b").is_match(&text[..top.start()]);
    let import = if has_import { "" } else { "import sys\n" };
    let code = format!("{import}sys.setrecursionlimit(10**6)");
    Some(vec![insert_before(top, &code)])
}

/// Stores the value of a statement that only computes one, such as `x == 1` or `s.strip()`.
pub(super) fn unused_value<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let value = node.only(Simple)?.first_part()?;
    if let Some((_, sign, _)) = value.only(Binary).and_then(Node::operation) {
        let assignment = match sign.text() {
            "==" => "=".to_owned(),
            _ if is_stream(value) => return None,
            other if regex!(r"^([-+*/%&|^]|//|<<|>>)$").is_match(other) => format!("{other}="),
            _ => return None,
        };
        return Some(vec![replace(sign, &assignment)]);
    }
    let makes_copy = regex!(
        "^(replace(All)?|.?strip|trim|zfill|sorted|(to)?([uU]pper|[lL]ower)(Case)?|substring|concat)$"
    );
    let call = Some(value).filter(|it| makes_copy.is_match(it.callee()))?;
    let name = call
        .inward()
        .find(|&it| context.variables.named(it).is_some())?;
    Some(vec![insert(
        node,
        node.start(),
        &format!("{} = ", name.text()),
    )])
}

/// Brings back a line of code that stands as a comment next to a statement.
pub(super) fn restore<'a>(node: Node<'a>, _: &Context<'a>) -> MaybeEdits {
    let (text, lines) = (&node.tree.text, node.lines());
    let comment = regex!(
        r"^\s*(?:#|//)\s*([A-Za-z_][\w.]*(?:[(\[]| ?[-+*]?= ?| <<)[ -~]*[\w)\];]|if [ -~]*: ?\w[ -~]*)\s*$"
    );
    let code = |line: Option<&'a str>| Some(comment.captures(line?)?.get(1)?.as_str());
    let is_place = is_item(node) && node.has_own_lines();
    let before = code(text[..lines.start].lines().next_back()).map(|it| insert_before(node, it));
    let is_last = node.next().is_none();
    let after = code(text[lines.end..].lines().nth(1)).filter(|_| is_last);
    is_place.then(|| {
        before
            .into_iter()
            .chain(after.map(|it| insert_after(node, it)))
            .collect()
    })
}
