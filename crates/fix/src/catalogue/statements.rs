//! Edits that delete, move or add a statement.

use sharkfuzz_engine::regex;

use super::context::{Context, fill, prints};
use crate::edit::Edit;
use crate::syntax::dialect::Family;
use crate::syntax::role::Role;
use crate::syntax::tree::Node;
use crate::syntax::variables::NUMBER;

fn is_loop(node: Node<'_>) -> bool {
    matches!(node.role(), Role::For | Role::While)
}

/// The loop that a `break` at this node would leave.
fn loop_around(node: Node<'_>) -> Option<Node<'_>> {
    node.outward()
        .skip(1)
        .take_while(|it| !it.is(Role::Function))
        .find(|&it| is_loop(it))
}

/// Whether it is a statement in a block, or a declaration there.
fn is_item(node: Node<'_>) -> bool {
    node.is_in_block()
        && (node.is_statement() || node.is(Role::Declaration))
        && !node.is(Role::Block)
}

/// Takes a statement out, with its lines if it has them to itself.
fn removed(node: Node<'_>) -> Edit {
    let is_python = node.tree.dialect.is_python();
    match () {
        () if is_python && (node.parent().parts().count() == 1 || !node.has_own_lines()) => {
            Edit::replace(node, "pass")
        }
        () if !node.is_in_block() => Edit::replace(node, "{}"),
        () if node.has_own_lines() => {
            let lines = node.lines();
            Edit::new(
                node,
                lines.start..node.tree.text.len().min(lines.end + 1),
                "",
            )
        }
        () => Edit::replace(node, ""),
    }
}

/// A statement's text, for a place with this indent.
fn reindented(node: Node<'_>, indent: &str) -> String {
    node.text()
        .replace(&format!("\n{}", node.indent()), &format!("\n{indent}"))
}

fn after(node: Node<'_>, text: &str) -> Edit {
    let (end, line_end) = (node.range().end, node.lines().end);
    match () {
        () if node.has_own_lines() => Edit::new(
            node,
            line_end..line_end,
            format!("\n{}{text}", node.indent()),
        ),
        () if node.tree.dialect.is_python() => Edit::new(node, end..end, format!("; {text}")),
        () if node.is_in_block() => Edit::new(node, end..end, format!(" {text}")),
        () => Edit::replace(node, format!("{{ {} {text} }}", node.text())),
    }
}

fn before(node: Node<'_>, text: &str) -> Edit {
    let start = node.range().start;
    let gap = match () {
        () if node.lines().start + node.indent().len() == start => format!("\n{}", node.indent()),
        () if node.tree.dialect.is_python() => "; ".to_owned(),
        () => " ".to_owned(),
    };
    Edit::new(node, start..start, format!("{text}{gap}"))
}

/// The block with which a loop or a branch ends.
fn last_block(node: Node<'_>) -> Option<Node<'_>> {
    let inward = std::iter::successors(Some(node), |it| it.parts().next_back());
    let is_control = |it: &Node<'_>| {
        it.is_statement() || it.kind().ends_with("clause") || is_loop(*it) || it.is(Role::If)
    };
    inward.take_while(is_control).find(|it| it.is(Role::Block))
}

pub(super) fn delete<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    if !node.is_statement() || node.is(Role::Block) || node.kind() == "pass_statement" {
        return None;
    }
    // Without its last `return`, a function is refused by one compiler, and undefined for another.
    let is_needed =
        node.next().is_none() && node.text().contains("return ") && context.dialect.has_types();
    if is_needed && loop_around(node).is_none() {
        return None;
    }
    let weight = match node.role() {
        _ if prints(node) => 6.0,
        Role::If | Role::Jump => 1.2,
        Role::For | Role::While => 0.3,
        _ => 0.7,
    };
    let mut edits = vec![removed(node).times(weight)];
    // Debug prints come in twos and threes, and the answer is printed last.
    let all = Vec::from_iter(
        node.tree
            .root()
            .inward()
            .filter(|&it| prints(node) && prints(it)),
    );
    let later = all.iter().copied().skip_while(|&it| it != node);
    let run = Vec::from_iter(later.take(4));
    for length in 2..=run.len() {
        let is_whole_block =
            |it: &Node<'a>| it.parent().parts().all(|it| run[..length].contains(&it));
        let edit = |it: &Node<'a>| match context.dialect.is_python()
            && is_whole_block(it)
            && it.next().is_none()
        {
            true => Edit::replace(*it, "pass"),
            false => removed(*it),
        };
        edits.extend(
            Edit::all(run[..length].iter().map(edit)).map(|it| it.times(2.0 / length as f64)),
        );
    }
    Some(edits)
}

/// `while` for `if`, `if` for `else if`, and the like.
pub(super) fn branch<'a>(node: Node<'a>, _: &Context<'a>) -> Option<Vec<Edit>> {
    let keyword = node.signs().next()?;
    if !matches!(node.role(), Role::If | Role::While) {
        return None;
    }
    let has_jump = node.inward().any(|it| it.is(Role::Jump));
    let other_keyword = match keyword.text() {
        "if" if node.child("alternative").is_none() => Some(("while", 0.7)),
        "while" if !has_jump => Some(("if", 0.5)),
        "elif" => Some(("if", 2.0)),
        _ => None,
    };
    let renamed = other_keyword.map(|(word, weight)| Edit::replace(keyword, word).times(weight));
    let edits = [renamed, chained(node), unchained(node), as_else(node)];
    Some(edits.into_iter().flatten().collect())
}

/// The keyword `else` of an `if`, if it has one.
fn else_of(branch: Node<'_>) -> Option<Node<'_>> {
    let clause = branch.parts().find(|it| it.kind() == "else_clause");
    clause
        .unwrap_or(branch)
        .signs()
        .find(|it| it.text() == "else")
}

/// Makes the `if` after this one its `else if`.
fn chained(first: Node<'_>) -> Option<Edit> {
    let second = first.next().filter(|it| it.is(Role::If))?;
    if !first.is(Role::If) || !first.is_in_block() || else_of(first).is_some() {
        return None;
    }
    let word = if first.tree.dialect.is_python() {
        "elif"
    } else {
        "else if"
    };
    let mut edit = Edit::replace(second.signs().next()?, word);
    edit.span = first.range().start..second.range().end;
    Some(edit.times(2.0))
}

/// Takes out an `else`, so that what follows it is always run.
fn unchained(branch: Node<'_>) -> Option<Edit> {
    let word =
        else_of(branch).filter(|_| branch.is_in_block() && !branch.tree.dialect.is_python())?;
    let rest = &branch.tree.text[word.range().end..];
    let end = word.range().end + rest.len() - rest.trim_start_matches(' ').len();
    Some(Edit::new(branch, word.range().start..end, "").times(1.5))
}

/// Drops the last test of a chain, which may not have been meant to leave a gap.
fn as_else(branch: Node<'_>) -> Option<Edit> {
    let is_last = branch.next().is_none() && branch.child("alternative").is_none();
    let body = branch.child("consequence").filter(|_| is_last)?;
    if branch.kind() == "elif_clause" {
        let test = branch.range().start..branch.child("condition")?.range().end;
        return Some(Edit::new(branch, test, "else"));
    }
    let follows_else = branch.field() == "alternative" || branch.parent().kind() == "else_clause";
    follows_else.then(|| Edit::replace(branch, body.text()))
}

/// Past its neighbours, or into or out of a block.
pub(super) fn shift<'a>(node: Node<'a>, _: &Context<'a>) -> Option<Vec<Edit>> {
    if !is_item(node) || !node.has_own_lines() || node.text().lines().count() > 8 {
        return None;
    }
    let to = |edit: fn(Node<'_>, &str) -> Edit, place: Node<'a>| {
        removed(node).and(edit(place, &reindented(node, place.indent())))
    };
    let items = Vec::from_iter(node.parent().parts());
    let place = items.iter().position(|&it| it == node)?;
    let is_place = |it: &Node<'a>| is_item(*it) && it.has_own_lines();
    let mut edits = Vec::new();
    for (distance, other) in (1..).zip(
        items[place + 1..]
            .iter()
            .copied()
            .take(4)
            .take_while(is_place),
    ) {
        if !node.is(Role::Declaration) {
            edits.push(to(after, other).times(1.0 / f64::from(distance * distance)));
        }
        // What should begin anew in each turn of a loop.
        let first = last_block(other)
            .filter(|_| is_loop(other))
            .and_then(|it| it.parts().next());
        edits.extend(
            first
                .filter(is_place)
                .map(|it| to(before, it).times(1.0 / f64::from(distance))),
        );
    }
    let earlier = (1..).zip(
        items[..place]
            .iter()
            .rev()
            .copied()
            .take(4)
            .take_while(is_place),
    );
    for (distance, other) in earlier {
        edits.extend(
            (distance > 1).then(|| to(before, other).times(1.0 / f64::from(distance * distance))),
        );
        let inner =
            std::iter::successors(last_block(other), |it| last_block(it.parts().next_back()?));
        let ends = inner
            .filter_map(|it| it.parts().next_back())
            .filter(is_place)
            .filter(|_| distance == 1);
        edits.extend(ends.take(2).map(|it| to(after, it)));
    }
    let outer = node
        .outward()
        .skip(2)
        .take_while(|it| !it.is(Role::Function))
        .find(|&it| is_item(it));
    if let Some(outer) = outer.filter(|it| is_place(it) && items.len() > 1 && !node.is(Role::Jump))
    {
        edits.push(to(after, outer).times(if node.next().is_none() { 1.5 } else { 0.3 }));
        edits.push(to(before, outer).times(if place == 0 { 1.0 } else { 0.3 }));
    }
    Some(edits)
}

/// A jump at the end of a branch, a sort, or a reset at the start of a loop.
pub(super) fn add<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let dialect = context.dialect;
    let mut edits = Vec::new();
    let branch = if node.is_in_block() {
        node.parent().parent()
    } else {
        node.parent()
    };
    if node.is(Role::Simple)
        && (node.next().is_none() || !node.is_in_block())
        && (branch.is(Role::If) || branch.kind() == "else_clause")
    {
        let function = node.outward().find(|it| it.is(Role::Function));
        let leave = match (dialect.family, function) {
            (Family::Python, None) => "exit()",
            (Family::JavaScript, None) => "process.exit()",
            (Family::C | Family::Cpp, Some(it)) if !it.text().starts_with("void") => "return 0",
            _ => "return",
        };
        let jumps = ["break", "continue"]
            .into_iter()
            .filter(|_| loop_around(node).is_some());
        let jumps = jumps.chain((prints(node) || function.is_some()).then_some(leave));
        let weight = if prints(node) { 5.0 } else { 1.0 };
        edits.extend(jumps.map(|it| after(node, &format!("{it}{}", dialect.end)).times(weight)));
    }
    if !is_item(node) {
        return Some(edits);
    }
    let is_within = |name: &str| {
        context
            .variables
            .mentions(name)
            .iter()
            .any(|it| node.holds(&it.range()))
    };
    // A collection is sorted after the statement that fills it.
    let collections = context
        .variables
        .visible(node.next().unwrap_or(node))
        .filter(|it| it.type_name != NUMBER && is_within(it.name.text()));
    let fills = regex!(r"input|append|push|\.add\(|next|cin|scanf|read");
    for variable in collections.filter(|it| {
        fills.is_match(node.text())
            && regex!(r"\[\]$|collection|List|string").is_match(&it.type_name)
    }) {
        let sorts = (1..).zip(dialect.sort).map(|(place, it)| {
            after(node, &fill(it, variable.name)).times(3.0 / f64::from(place * place))
        });
        edits.extend(sorts.filter(|_| node.has_own_lines()));
    }
    if let Some(first) = last_block(node)
        .filter(|_| is_loop(node))
        .and_then(|it| it.parts().next())
    {
        let outside = context
            .variables
            .visible(node)
            .filter(|it| is_within(it.name.text()));
        for variable in outside {
            let start = variable.name.parent();
            let given = start
                .child("right")
                .or(start.child("value"))
                .filter(|_| !is_loop(start));
            let given = given.filter(|it| {
                !fills.is_match(it.text())
                    && !it.text().starts_with('{')
                    && !it.text().contains('\n')
            });
            let name = variable.name.text();
            edits.extend(
                given.map(|it| before(first, &format!("{name} = {}{}", it.text(), dialect.end))),
            );
            let clear = dialect
                .sort
                .iter()
                .filter(|it| it.contains("clear") && variable.type_name.contains(['<', '[']));
            edits.extend(clear.map(|it| before(first, &fill(it, variable.name)).times(0.5)));
        }
    }
    Some(edits)
}

/// Python's own limit of 1,000 calls is too low for most recursive solutions.
pub(super) fn recursion_limit<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let name = node
        .only(Role::Function)
        .filter(|_| context.dialect.is_python())?
        .child("name")?;
    let is_recursive = node.inward().any(|it| it.callee() == name.text());
    let top = node.outward().find(|it| it.parent() == node.tree.root())?;
    let import = if regex!(r"(?m)^import .*\bsys\b").is_match(&node.tree.text[..top.range().start])
    {
        ""
    } else {
        "import sys\n"
    };
    let is_wanted = is_recursive && !node.tree.text.contains("setrecursionlimit");
    is_wanted.then(|| {
        vec![before(
            top,
            &format!("{import}sys.setrecursionlimit(10**6)"),
        )]
    })
}
