//! Edits of numbers, and of the ranges of loops.

use sharkfuzz_engine::regex;

use super::context::{Context, MaybeEdits, is_read, likeliest};
use super::types::widen_declared;
use crate::edit::{CodeEdit, combine, insert, replace, splice, substitute};
use crate::syntax::Node;
use crate::syntax::NodeRole::*;
use crate::syntax::number::{needs_64_bits, value, whole_value};

pub(super) fn off_by_one<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let old = value(node.only(Number)?)?;
    let parent = node.parent();
    let (target, sign) = match parent.operator() {
        "+" if node.field() == "right" => (parent, 1),
        "-" if node.field() == "right" => (parent, -1),
        _ if parent.is(Unary) && value(parent).is_some() => (parent, -1),
        _ => (node, 1),
    };
    let edit = |step: i128| {
        // An index or a bound is seldom meant to turn negative.
        let weight = if old + step < 0 { 0.3 } else { 1.0 } / step.pow(4).min(8) as f64;
        Some(context.add(target, sign * step)?.times(weight))
    };
    let steps = [1, -1, 2, -2].into_iter().filter(|&it| old + it >= -1);
    Some(steps.filter_map(edit).collect())
}

/// Starts a loop at 1, moves both of its ends, or reverses it.
pub(super) fn range<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    match node.callee() {
        "range" => Some(python_range(node, context)),
        _ => counting_loop(node.only(For)?, context),
    }
}

fn python_range(call: Node<'_>, context: &Context<'_>) -> Vec<CodeEdit> {
    let shifted = |start, end, step| {
        let both = context.add(start, step)?.and(context.add(end, step)?);
        Some(both.times(0.5))
    };
    let mut edits = Vec::new();
    match call.arguments()[..] {
        [end] => {
            let from_one = insert(end, end.start(), "1, ");
            edits.extend(context.add(end, 1).map(|it| it.and(from_one.clone())));
            edits.push(from_one);
        }
        [start, end] if start.text() == "1" => {
            let from_zero = splice(call, start.start()..end.start(), "");
            edits.extend(context.add(end, -1).map(|it| it.and(from_zero.clone())));
            edits.push(from_zero.times(2.0));
            edits.extend(shifted(start, end, 1));
        }
        [start, end, ..] => edits.extend([1, -1].iter().filter_map(|&it| shifted(start, end, it))),
        [] => {}
    }
    edits.push(replace(call, &format!("reversed({})", call.text())).times(0.3));
    edits
}

/// Edits a loop of the form `for (i = start; i < end; i++)`.
fn counting_loop(node: Node<'_>, context: &Context<'_>) -> MaybeEdits {
    let (_, sign, end) = node.child("condition")?.operation()?;
    let start = node.first_part()?.inward().find(|it| it.is_given_value())?;
    let (other_sign, step, last, opposite, back) = match sign.text() {
        "<" => ("<=", 1, context.join(end.text(), "-", "1"), ">=", "--"),
        "<=" => ("<", -1, end.text().to_owned(), ">=", "--"),
        ">" => (">=", -1, context.join(end.text(), "+", "1"), "<=", "++"),
        ">=" => (">", 1, end.text().to_owned(), "<=", "++"),
        _ => return None,
    };
    let shifted = context.add(start, step);
    let mut edits = Vec::from_iter(shifted.map(|it| it.and(replace(sign, other_sign)).times(0.6)));
    let back_shifted = context.add(start, -step).zip(context.add(end, -step));
    edits.extend(back_shifted.map(|it| it.0.and(it.1).times(0.4)));
    let update = node.parts().find(|it| it.is(Update));
    if let Some(update) = update.and_then(|it| it.signs().next()) {
        let ends = replace(start, &last).and(replace(end, start.text()));
        let reversed = combine([ends, replace(sign, opposite), replace(update, back)]);
        edits.push(reversed?.times(0.3));
    }
    Some(edits)
}

/// Raises an infinity, a size or a bound, or lowers a tolerance such as `1e-6`.
pub(super) fn larger<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let tolerance = |it: Node<'a>| regex!(r"^(\d+e-)(\d\d?)$").captures(it.text());
    if let Some(parts) = node.only(Number).and_then(tolerance) {
        let exponent: u32 = parts[2].parse().ok()?;
        let smaller = |more| replace(node, &format!("{}{}", &parts[1], exponent + more));
        return Some([1, 3, 6].map(smaller).into());
    }
    let old = whole_value(node).filter(|it| it.abs() >= 8)?;
    let (size, sign) = (old.abs(), old.signum());
    let is_size = node.field() == "size" || node.parent().kind().contains("dimensions");
    let is_modulus = node.parent().operator().starts_with('%')
        || machine_prime::is_prime(size as u64) && size > 1 << 29;
    let spare = if size > 100 { size % 100 } else { 0 };
    let mut values = vec![
        ((size - spare) * 10 + spare, 1.0),
        (size * 2, 0.6),
        ((size - spare) * 1000 + spare, 0.2),
        (size + 5, 0.5),
    ];
    for &limit in context.hints.limits.iter().filter(|&&it| it < 50_000_000) {
        values.extend([(limit + 5, 1.2), (2 * limit + 5, 0.5), (4 * limit + 5, 0.2)]);
    }
    // A number this large can only be an infinity, so a far larger one is likelier than a multiple.
    let is_huge = size >= 100_000_000;
    let share = match size {
        _ if is_modulus => 0.01,
        _ if is_huge => 0.3,
        ..100 if !is_size => 0.15,
        _ => 1.0,
    };
    let mut edits = Vec::new();
    let mut raise = |new: i128, edit: Option<CodeEdit>, weight: f64| {
        let wider = widen_declared(node, context).filter(|_| needs_64_bits(new));
        if let Some(edit) = edit.filter(|_| new > size) {
            edits.push(wider.into_iter().fold(edit.times(weight), CodeEdit::and));
        }
    };
    for (new, weight) in values {
        raise(new, context.with_value(node, sign * new), weight * share);
    }
    if !is_size && !is_modulus && size >= 99 {
        for (place, text) in (0..).zip(context.language.infinities) {
            let new = text.trim_end_matches('L').parse().unwrap_or(i128::MAX);
            let text = format!("{}{text}", if sign < 0 { "-" } else { "" });
            let weight = if is_huge { 2.0 } else { 0.5 } - f64::from(place) / 10.0;
            raise(new, Some(substitute(node, &text, "**")), weight);
        }
    }
    Some(edits)
}

/// Takes a constant that the right program has and this one lacks. The nearest in size is
/// likeliest.
pub(super) fn of_right_program<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let old = whole_value(node).filter(|it| it.abs() >= 2)?;
    let right = &context.hints.numbers;
    let weight = if right.contains(&old.abs()) { 0.1 } else { 1.0 };
    let edit = |&new: &i128| {
        let distance = (new as f64 / old.abs() as f64).ln().abs();
        let edit = context.with_value(node, old.signum() * new)?;
        Some(edit.times(weight / (1.0 + distance)))
    };
    let missing = right.iter().filter(|it| !context.numbers.contains(it));
    Some(likeliest(missing.filter_map(edit).collect(), 4))
}

/// Replaces a constant by a common one or by a variable, or a variable by 0 or 1.
pub(super) fn common<'a>(node: Node<'a>, context: &Context<'a>) -> MaybeEdits {
    let numbers = |values: &[i128], weight: f64| {
        let edits = values.iter().filter_map(|&it| context.with_value(node, it));
        Vec::from_iter(edits.map(|it| it.times(weight)))
    };
    let Some(old) = whole_value(node).filter(|_| is_read(node) || node.field() == "value") else {
        let is_variable = node.is(Name) && context.is_number(node);
        return is_variable.then(|| numbers(&[0, 1], 0.7));
    };
    let mut edits = numbers(&[0, 1, -1, 2], 1.5);
    if old != 0 {
        let own = &context.numbers[..context.numbers.len().min(8)];
        edits.extend(numbers(&[-old], 1.5));
        edits.extend(numbers(&[3, 10, old + 3, old / 2, old / 10], 0.5));
        edits.extend(numbers(own, 0.3));
    }
    // The first value of a maximum or a minimum may have to be an infinity.
    let (parent, statement) = (node.parent(), node.grandparent());
    let is_stored = (node.is_given_value() && !parent.is(Binary)) || parent.is(List);
    if is_stored && (!statement.parent().is(For) || statement.is(Simple)) {
        let weight = if parent.is(List) { 0.2 } else { 1.0 };
        for infinity in context.language.infinities.iter().take(2) {
            edits.push(replace(node, &format!("-{infinity}")).times(3.0 * weight));
            edits.push(replace(node, infinity).times(1.5 * weight));
        }
    }
    for (name, weight) in context.numbers_near(node, 8) {
        edits.push(replace(node, name).times(weight));
    }
    Some(edits)
}
