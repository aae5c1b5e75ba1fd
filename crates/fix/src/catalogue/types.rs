//! Edits that compute in a type that holds more.

use sharkfuzz_engine::regex;

use super::context::{Context, fill};
use crate::edit::Edit;
use crate::syntax::dialect::Family;
use crate::syntax::number::value;
use crate::syntax::role::Role;
use crate::syntax::tree::Node;

/// The most declarations that one edit widens.
const MOST_DECLARATIONS: usize = 6;

/// Widens one declaration, or with it all that its values flow into.
pub(super) fn wider_variable<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let is_declared = matches!(node.role(), Role::Declaration | Role::Function)
        || node.kind().contains("parameter");
    let is_main = names(node).any(|it| it.text() == "main");
    let alone = widen(node, context).filter(|_| is_declared && !is_main)?;
    let mut owners = vec![node];
    let mut next = 0;
    while next < owners.len() && owners.len() <= MOST_DECLARATIONS {
        let receivers = uses(owners[next], context)
            .into_iter()
            .filter_map(|it| receiver(it, context));
        for owner in receivers {
            if !owners.contains(&owner) {
                owners.push(owner);
            }
        }
        next += 1;
    }
    let together = Edit::all(owners.iter().filter_map(|&it| widen(it, context)));
    let together = together
        .filter(|_| owners.len() <= MOST_DECLARATIONS)
        .map(|it| it.times(0.7));
    let type_name = node.child("type")?.text();
    let weight = match () {
        () if node.parent().is(Role::For) => 0.2,
        // These seldom lack room, and the wider ones are hard to print.
        () if regex!("long|ll|double|char|64").is_match(type_name) => 0.05,
        () => 1.0,
    };
    Some(
        [alone]
            .into_iter()
            .chain(together)
            .map(|it| it.times(weight))
            .collect(),
    )
}

/// Widens the declaration that this is the value of.
pub(super) fn widen_declared<'a>(value: Node<'a>, context: &Context<'a>) -> Option<Edit> {
    let owner = value.parent().parent().only(Role::Declaration)?;
    widen(owner, context).filter(|_| owner.child("type").is_some_and(|it| it.text() == "int"))
}

/// The names that a declaration, a parameter or a function brings in.
fn names(owner: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let declarators = owner
        .parts()
        .filter(|it| matches!(it.field(), "declarator" | "name" | "pattern"));
    declarators.filter_map(|it| it.inward().find(|it| it.is(Role::Name)))
}

fn uses<'a>(owner: Node<'a>, context: &Context<'a>) -> Vec<Node<'a>> {
    let of_name = |name: Node<'a>| match context.variables.named(name) {
        Some(variable) => context.variables.uses(variable),
        None => context.variables.mentions(name.text()).to_vec(),
    };
    names(owner).flat_map(of_name).collect()
}

/// The declaration of what takes the value at a node: a variable, a parameter or a function's result.
fn receiver<'a>(name: Node<'a>, context: &Context<'a>) -> Option<Node<'a>> {
    for node in name.outward() {
        let parent = node.parent();
        let is_first = parent.parts().next() == Some(node);
        match (parent.role(), node.field()) {
            (Role::Return, _) => return parent.outward().find(|it| it.is(Role::Function)),
            (Role::Assignment, "right") => {
                let target = parent.inward().find(|it| it.is(Role::Name))?;
                return Some(context.variables.named(target)?.owner);
            }
            (_, "value") if parent.kind().ends_with("declarator") => return Some(parent.parent()),
            (Role::For, "value" | "right") => return Some(parent),
            (Role::List, _) if !matches!(parent.parent().callee(), "min" | "max" | "abs") => {
                let mentions = context.variables.mentions(parent.parent().callee()).iter();
                let list = mentions
                    .filter_map(|it| it.parent().child("parameters"))
                    .next()?;
                return list.parts().nth(parent.parts().position(|it| it == node)?);
            }
            (Role::Binary, _) if regex!("^([<>=!]=?|&&|[|][|])$").is_match(parent.operator()) => {
                return None;
            }
            (Role::Index, _) if !is_first => return None,
            (
                Role::Binary
                | Role::Unary
                | Role::Parentheses
                | Role::Index
                | Role::Call
                | Role::List
                | Role::Ternary,
                _,
            ) => {}
            _ => return None,
        }
    }
    None
}

/// With what must change too: how its variables are made, read and printed.
fn widen<'a>(owner: Node<'a>, context: &Context<'a>) -> Option<Edit> {
    let written = owner.child("type").or(owner.child("return_type"))?;
    let edit = wider_types(written, context)?;
    let follow = |name: Node<'a>| {
        let place = name
            .outward()
            .find(|it| !it.parent().is(Role::Index) || it.parent().parts().next() != Some(*it))?;
        match place
            .parent()
            .child("right")
            .or(place.parent().child("value"))
        {
            Some(given) if given != place && !place.parent().is(Role::Binary) => {
                wider_source(given, context)
            }
            _ => wider_format(place),
        }
    };
    Some(
        uses(owner, context)
            .into_iter()
            .filter_map(follow)
            .fold(edit, Edit::and),
    )
}

/// Widens the first type within a node that can be, and each one like it.
fn wider_types<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Edit> {
    let wider = |it: Node<'a>| {
        let is_type = it.kind().contains("type") && it.parent().kind() != "sized_type_specifier";
        let row = context
            .dialect
            .wider
            .iter()
            .find(|row| is_type && row.0 == it.text())?;
        Some((it, row))
    };
    let first = node.inward().find_map(wider)?.1;
    let alike = node.inward().filter_map(wider).filter(|it| it.1 == first);
    Edit::all(alike.map(|(it, row)| Edit::replace(it, row.1)))
}

/// For a value that is given to a widened variable.
fn wider_source<'a>(given: Node<'a>, context: &Context<'a>) -> Option<Edit> {
    if given.kind().contains("creation") || given.is(Role::List) {
        return wider_types(given, context);
    }
    let call = given.only(Role::Call)?;
    let name = call.child("name").filter(|it| it.text().ends_with("Int"))?;
    let edit = Edit::replace(name, name.text().replace("Int", "Long"));
    Some(
        match call.child("object").filter(|it| it.text() == "Integer") {
            Some(class) => edit.and(Edit::replace(class, "Long")),
            None => edit,
        },
    )
}

/// For an argument of `scanf` or `printf`.
fn wider_format(place: Node<'_>) -> Option<Edit> {
    let call = place
        .outward()
        .find(|it| it.is(Role::Call))
        .filter(|it| matches!(it.callee(), "scanf" | "printf"))?;
    let arguments = call.arguments();
    let number = arguments
        .iter()
        .position(|it| it.holds(&place.range()))?
        .checked_sub(1)?;
    let field = regex!(r"%[\d.]*[a-zA-Z]")
        .find_iter(arguments[0].text())
        .nth(number)?;
    let at = arguments[0].range().start + field.end() - 1;
    let is_int = field.as_str().ends_with(['d', 'u']) && place.tree.dialect.is_c_or_cpp();
    is_int.then(|| Edit::new(arguments[0], at..at, "ll"))
}

/// Makes the first operand of a product, a shift, a sum or a division wide, or a literal that sets a type.
pub(super) fn wider_arithmetic<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let dialect = context.dialect;
    if node.is(Role::Number) && !dialect.long.is_empty() && regex!(r"^\d+$").is_match(node.text()) {
        let declared = node.parent().parent().child("type").map_or("", Node::text);
        let sets_type =
            matches!(declared, "auto" | "var") || node.parent().parent().callee() == "accumulate";
        return sets_type.then(|| {
            vec![Edit::replace(node, format!("{}{}", node.text(), dialect.long)).times(2.0)]
        });
    }
    let (left, sign, _) = node
        .only(Role::Binary)
        .filter(|&it| context.variables.is_number(it))?
        .operation()?;
    let weights = match sign.text() {
        _ if left.is(Role::Binary) || value(node).is_some() || dialect.family == Family::Rust => {
            return None;
        }
        "*" | "<<" => [1.0, 0.05, 0.03],
        "+" | "-" => [0.1, 0.0, 0.0],
        "/" => [0.0, 0.3, 0.0],
        _ => return None,
    };
    let edit = |(place, template): (usize, &&str)| {
        match (place, left.role()) {
            (0, Role::Number) => Edit::replace(left, format!("{}{}", left.text(), dialect.long)),
            _ => Edit::replace(left, fill(template, left)),
        }
        .times(weights[place])
    };
    Some(
        dialect
            .widen
            .iter()
            .enumerate()
            .map(edit)
            .filter(|it| it.weight > 0.0)
            .collect(),
    )
}
