//! Edits that make a program compute in a wider type.

use sharkfuzz_engine::regex;

use super::context::{Context, MaybeEdits, fill};
use crate::edit::{CodeEdit, combine, insert, replace};
use crate::syntax::Node;
use crate::syntax::NodeRole::*;
use crate::syntax::number::value;

/// The most declarations that one edit widens.
const MOST_DECLARATIONS: usize = 6;

/// Widens one declaration, alone or together with all that its values flow into.
pub(super) fn wider_variable<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let declares =
        matches!(node.role(), Declaration | Function) || node.kind().contains("parameter");
    if !declares || names(node).any(|it| it.text() == "main") {
        return None;
    }
    let weight = match node.child("type")?.text() {
        _ if node.parent().is(For) => 0.2,
        // These types are seldom too narrow, and the wider ones are hard to print.
        name if regex!("long|ll|double|char|64").is_match(name) => 0.05,
        _ => 1.0,
    };
    let mut edits = vec![widen(node, None, context)?.times(weight)];
    let (mut owners, mut next) = (vec![node], 0);
    while next < owners.len() && owners.len() <= MOST_DECLARATIONS {
        for name in uses(owners[next], context) {
            owners.extend(receiver(name, context).filter(|it| !owners.contains(it)));
        }
        next += 1;
    }
    if owners.len() <= MOST_DECLARATIONS {
        // The values may flow into only the keys of a map, or only its values.
        for (part, share) in [(None, 0.7), (Some(0), 0.4), (Some(1), 0.4)] {
            let together = combine(owners.iter().filter_map(|&it| widen(it, part, context)))?;
            edits.push(together.times(share * weight));
        }
    }
    Some(edits)
}

/// Widens the declaration of an `int` whose first value is `value`.
pub(super) fn widen_declared<'a>(value: Node<'a>, context: &Context<'a>) -> Option<CodeEdit> {
    let owner = value.grandparent().only(Declaration)?;
    (owner.child("type")?.text() == "int").then(|| widen(owner, None, context))?
}

/// The names that a declaration, a parameter or a function brings in.
fn names(owner: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let declares = |it: &Node<'_>| matches!(it.field(), "declarator" | "name" | "pattern");
    owner.parts().filter(declares).filter_map(Node::first_name)
}

fn uses<'a>(owner: Node<'a>, context: &Context<'a>) -> Vec<Node<'a>> {
    let of_name = |name: Node<'a>| match context.variables.named(name) {
        Some(variable) => context.variables.uses(variable),
        None => context.variables.mentions(name.text()).to_vec(),
    };
    names(owner).flat_map(of_name).collect()
}

/// The declaration of the variable, parameter or function that receives the value of a name.
fn receiver<'a>(name: Node<'a>, context: &Context<'a>) -> Option<Node<'a>> {
    let variables = context.variables;
    for node in name.outward() {
        let parent = node.parent();
        match (parent.role(), node.field()) {
            (Return, _) => return parent.enclosing(Function),
            (Assignment, "right") => return Some(variables.named(parent.first_name()?)?.owner),
            (_, "value") if parent.kind().ends_with("declarator") => return Some(parent.parent()),
            (For, "value" | "right") => return Some(parent),
            (List, _) if !matches!(parent.parent().callee(), "min" | "max" | "abs") => {
                if let Some(container) = container(parent.parent(), context) {
                    return Some(container);
                }
                let mut mentions = variables.mentions(parent.parent().callee()).iter();
                let list = mentions.find_map(|it| it.parent().child("parameters"))?;
                return list.parts().nth(parent.parts().position(|it| it == node)?);
            }
            (Binary, _) if !regex!("^([<>=!]=?|&&|[|][|])$").is_match(parent.operator()) => {}
            (Index, _) if node.is_first_part() => {}
            (Unary | Parentheses | Call | List | Ternary, _) => {}
            _ => return None,
        }
    }
    None
}

/// The declaration of the collection whose method is called, as `seen` is in `seen.add(sum)`.
fn container<'a>(call: Node<'a>, context: &Context<'a>) -> Option<Node<'a>> {
    let object =
        (call.child("object")).or_else(|| call.child("function")?.only(Member)?.first_part());
    let owner = context.variables.named(object?.first_name()?)?.owner;
    owner.child("type")?.text().contains('<').then_some(owner)
}

/// Widens a declaration, and with it the code that creates, reads and prints its variables. `part` is
/// as in [`wider_types`].
fn widen<'a>(owner: Node<'a>, part: Option<usize>, context: &Context<'a>) -> Option<CodeEdit> {
    let edit = wider_types(owner.child("type").or(owner.child("return_type"))?, part)?;
    let follow = |name: Node<'a>| {
        let is_indexed = |it: &Node<'_>| it.parent().is(Index) && it.is_first_part();
        let place = name.outward().find(|it| !is_indexed(it))?;
        match place.parent().given_value() {
            Some(given) if given != place && !place.parent().is(Binary) => {
                wider_source(given, part)
            }
            _ => wider_format(place),
        }
    };
    let uses = uses(owner, context).into_iter();
    Some(uses.filter_map(follow).fold(edit, CodeEdit::and))
}

/// Widens the first type within a node that has a wider one, wherever that type stands in the node.
/// If it stands there twice, `part` may choose one of the two places.
fn wider_types(node: Node<'_>, part: Option<usize>) -> Option<CodeEdit> {
    let is_type =
        |it: &Node<'_>| it.kind().contains("type") && it.parent().kind() != "sized_type_specifier";
    let (types, wider) = (|| node.inward().filter(is_type), node.tree.language.wider);
    let &(old, new) = types().find_map(|it| wider.iter().find(|row| row.0 == it.text()))?;
    let mut alike = Vec::from_iter(types().filter(|it| it.text() == old));
    alike.dedup_by_key(|it| it.start());
    if let (Some(part), 2) = (part, alike.len()) {
        alike = vec![alike[part]];
    }
    combine(alike.into_iter().map(|it| replace(it, new)))
}

/// Widens the array or the call of `nextInt` or `parseInt` that gives a widened variable its value.
fn wider_source(given: Node<'_>, part: Option<usize>) -> Option<CodeEdit> {
    if given.kind().contains("creation") || given.is(List) {
        return wider_types(given, part);
    }
    let name = given.only(Call)?.child("name")?;
    let edit = replace(name, &name.text().replace("Int", "Long"));
    let class = given.child("object").filter(|it| it.text() == "Integer");
    let edits = [edit]
        .into_iter()
        .chain(class.map(|it| replace(it, "Long")));
    combine(edits).filter(|_| name.text().ends_with("Int"))
}

/// Widens the conversion with which `scanf` reads, or `printf` prints, the argument at `place`.
fn wider_format(place: Node<'_>) -> Option<CodeEdit> {
    let call = place.enclosing(Call)?;
    if !matches!(call.callee(), "scanf" | "printf") || !place.tree.language.is_c_or_cpp() {
        return None;
    }
    let arguments = call.arguments();
    let (format, values) = arguments.split_first()?;
    let number = values.iter().position(|it| it.holds(place))?;
    let mut conversions = regex!(r"%[\d.]*[a-zA-Z]").find_iter(format.text());
    let conversion = conversions.nth(number)?;
    let is_int = conversion.as_str().ends_with(['d', 'u']);
    is_int.then(|| insert(*format, format.start() + conversion.end() - 1, "ll"))
}

/// Widens the first operand of a product, a shift, a sum or a division, or a literal that sets a
/// type.
pub(super) fn wider_arithmetic<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let language = context.language;
    let with_suffix = |it: Node<'_>| replace(it, &[it.text(), language.long].concat());
    if node.is(Number) && !language.long.is_empty() && regex!(r"^\d+$").is_match(node.text()) {
        let owner = node.grandparent();
        let declared = owner.child("type").map_or("", Node::text);
        let sets_type = matches!(declared, "auto" | "var") || owner.callee() == "accumulate";
        return sets_type.then(|| vec![with_suffix(node).times(2.0)]);
    }
    let (left, sign, _) = node.only(Binary)?.operation()?;
    let is_fit = context.variables.is_number(node) && !left.is(Binary) && value(node).is_none();
    let weights = match sign.text() {
        _ if !is_fit => return None,
        "*" | "<<" => [1.0, 0.05, 0.03],
        "+" | "-" => [0.1, 0.0, 0.0],
        "/" => [0.0, 0.3, 0.0],
        _ => return None,
    };
    let edit = |(place, template): (usize, &&str)| match (place, left.role()) {
        (0, Number) => with_suffix(left).times(weights[place]),
        _ => replace(left, &fill(template, left)).times(weights[place]),
    };
    let edits = language.widen.iter().enumerate().map(edit);
    Some(edits.filter(|it| it.weight > 0.0).collect())
}
