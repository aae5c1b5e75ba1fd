//! Edits that give a first value to a local variable of C or C++, which otherwise holds anything.

use sharkfuzz_engine::regex;

use super::context::{Context, MaybeEdits, is_read};
use crate::edit::{CodeEdit, insert};
use crate::syntax::NodeRole::*;
use crate::syntax::{NUMBER, Node, Variables};

pub(super) fn first_value<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let (edit, is_read_first) = zeroed(node, context.variables)?;
    Some(vec![edit.times(if is_read_first { 1.0 } else { 0.02 })])
}

/// If the node names a local variable that is declared with no value: the edit that sets it to zero,
/// and whether the first use of the variable reads it.
pub(super) fn zeroed<'a>(name: Node<'a>, variables: &Variables<'a>) -> Option<(CodeEdit, bool)> {
    let variable = variables
        .named(name.only(Name)?)
        .filter(|it| it.name == name)?;
    let owner = variable.owner.only(Declaration)?;
    let declarator = name.outward().find(|it| it.parent() == owner)?;
    let is_local = owner.is_in_block() || owner.parent().is(For);
    let is_plain = regex!(r"^(bool|char)\b").is_match(&variable.type_name)
        || variable.type_name.starts_with(NUMBER);
    let zero = match declarator.kind() {
        _ if !name.tree.language.is_c_or_cpp() || !is_local || !is_plain => return None,
        _ if regex!(r"^(static|extern)\b|<").is_match(owner.text()) => return None,
        "identifier" => " = 0",
        "array_declarator" => " = {0}",
        _ => return None,
    };
    let first = variables
        .uses(variable)
        .into_iter()
        .find(|&it| it != name)?;
    let is_indexed = |it: &Node<'_>| it.parent().is(Index) && it.is_first_part();
    let place = first.outward().find(|it| !is_indexed(it))?;
    let is_changed = place.parent().is(Update)
        || (place.parent().is(Assignment) && place.parent().operator() != "=");
    // A function or a macro that is given the variable may well set it.
    let is_read_first = is_changed || (is_read(place) && !place.parent().is(List));
    Some((insert(declarator, declarator.end(), zero), is_read_first))
}
