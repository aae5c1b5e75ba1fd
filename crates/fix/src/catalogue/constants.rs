//! Edits of numbers and strings.

use sharkfuzz_engine::regex;
use similar::TextDiff;

use super::context::{Context, is_read};
use super::types::widen_declared;
use crate::edit::Edit;
use crate::syntax::number::{needs_64_bits, spell, value, whole_value};
use crate::syntax::role::Role;
use crate::syntax::tree::Node;

/// So many other strings are tried in the place of one, the most alike first.
const MOST_STRINGS: usize = 12;

fn with_value(node: Node<'_>, number: i128, context: &Context<'_>) -> Option<Edit> {
    let sign = if number < 0 { "-" } else { "" };
    Some(Edit::substitute(
        node,
        &spell(number, context.dialect)?,
        sign,
    ))
}

pub(super) fn off_by_one<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let old = value(node.only(Role::Number)?)?;
    let parent = node.parent();
    let (target, sign) = match parent.operator() {
        "+" if node.field() == "right" => (parent, 1),
        "-" if node.field() == "right" => (parent, -1),
        _ if parent.is(Role::Unary) && value(parent).is_some() => (parent, -1),
        _ => (node, 1),
    };
    // An index or a bound is seldom meant to turn negative.
    let weight = |step: i128| match old + step {
        ..0 => 0.3,
        _ => 1.0,
    } / step.pow(4).min(8) as f64;
    let edit = |step| Some(context.add(target, sign * step)?.times(weight(step)));
    let steps = [1, -1, 2, -2].into_iter().filter(|&it| old + it >= -1);
    Some(steps.filter_map(edit).collect())
}

/// Starts a loop at 1, moves both of its ends, or turns it round.
pub(super) fn range<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let edits = match node.callee() {
        "range" => python_range(node, context),
        _ => counting_loop(node.only(Role::For)?, context)?,
    };
    Some(edits.into_iter().flatten().collect())
}

fn python_range(call: Node<'_>, context: &Context<'_>) -> Vec<Option<Edit>> {
    let shifted = |start, end, step| {
        Some(
            context
                .add(start, step)?
                .and(context.add(end, step)?)
                .times(0.5),
        )
    };
    let mut edits = match call.arguments()[..] {
        [end] => {
            let from_one = Edit::new(end, end.range().start..end.range().start, "1, ");
            vec![
                context.add(end, 1).map(|it| it.and(from_one.clone())),
                Some(from_one),
            ]
        }
        [start, end] if start.text() == "1" => {
            let from_zero = Edit::new(call, start.range().start..end.range().start, "");
            vec![
                context.add(end, -1).map(|it| it.and(from_zero.clone())),
                Some(from_zero.times(2.0)),
                shifted(start, end, 1),
            ]
        }
        [start, end, ..] => vec![shifted(start, end, 1), shifted(start, end, -1)],
        [] => Vec::new(),
    };
    edits.push(Some(
        Edit::replace(call, format!("reversed({})", call.text())).times(0.3),
    ));
    edits
}

/// One of the form `for (i = start; i < end; i++)`.
fn counting_loop(node: Node<'_>, context: &Context<'_>) -> Option<Vec<Option<Edit>>> {
    let (_, sign, end) = node.child("condition")?.operation()?;
    let is_value = |it: &Node<'_>| matches!(it.field(), "value" | "right");
    let start = node.parts().next()?.inward().find(is_value)?;
    let (other_sign, step, last) = match sign.text() {
        "<" => ("<=", 1, context.join(end.text(), "-", "1")),
        "<=" => ("<", -1, end.text().to_owned()),
        ">" => (">=", -1, context.join(end.text(), "+", "1")),
        ">=" => (">", 1, end.text().to_owned()),
        _ => return None,
    };
    let shifted = context
        .add(start, step)
        .map(|it| it.and(Edit::replace(sign, other_sign)));
    let (opposite, back) = if sign.text().starts_with('<') {
        (">=", "--")
    } else {
        ("<=", "++")
    };
    let turned = node
        .parts()
        .find(|it| it.is(Role::Update))
        .and_then(|update| {
            Edit::all([
                Edit::replace(start, last),
                Edit::replace(sign, opposite),
                Edit::replace(end, start.text()),
                Edit::replace(update.signs().next()?, back),
            ])
        });
    Some(vec![
        shifted.map(|it| it.times(0.6)),
        turned.map(|it| it.times(0.3)),
    ])
}

/// For an infinity, a size or a bound. A tolerance gets smaller instead.
pub(super) fn larger<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    if let Some(parts) = regex!(r"^(\d+e-)(\d\d?)$")
        .captures(node.text())
        .filter(|_| node.is(Role::Number))
    {
        let exponent: u32 = parts[2].parse().ok()?;
        return Some(
            [1, 3, 6]
                .map(|more| Edit::replace(node, format!("{}{}", &parts[1], exponent + more)))
                .into(),
        );
    }
    let old = whole_value(node).filter(|it| it.abs() >= 8)?;
    let (size, sign) = (old.abs(), old.signum());
    let is_size =
        matches!(node.field(), "size") || regex!("dimensions").is_match(node.parent().kind());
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
    // It can only be an infinity, which had better be out of all reach.
    let is_huge = size >= 100_000_000;
    let share = if is_modulus {
        0.01
    } else if is_huge {
        0.3
    } else if size < 100 && !is_size {
        0.15
    } else {
        1.0
    };
    let values = values.into_iter().filter(|it| it.0 > size);
    let mut edits = Vec::from_iter(values.filter_map(|(new, weight)| {
        Some((
            with_value(node, sign * new, context)?.times(weight * share),
            new,
        ))
    }));
    for (place, text) in (0..)
        .zip(context.dialect.infinities)
        .filter(|_| !is_size && !is_modulus && size >= 99)
    {
        let new = text.trim_end_matches('L').parse().unwrap_or(i128::MAX);
        let edit = Edit::substitute(
            node,
            &format!("{}{text}", if sign < 0 { "-" } else { "" }),
            "**",
        );
        let weight = if is_huge { 2.0 } else { 0.5 } - f64::from(place) / 10.0;
        edits.extend((new > size).then(|| (edit.times(weight), new)));
    }
    let with_room = |(edit, new): (Edit, i128)| match widen_declared(node, context)
        .filter(|_| needs_64_bits(new))
    {
        Some(wider) => edit.and(wider),
        None => edit,
    };
    Some(edits.into_iter().map(with_room).collect())
}

/// A constant that the right program has and this one lacks, above all for one that looks like it.
pub(super) fn of_right_program<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let old = whole_value(node).filter(|it| it.abs() >= 2)?;
    let missing = context
        .hints
        .numbers
        .iter()
        .filter(|it| !context.numbers.contains(it));
    let mut edits = Vec::from_iter(missing.filter_map(|&new| {
        let distance = (new as f64 / old.abs() as f64).ln().abs();
        let weight = if context.hints.numbers.contains(&old.abs()) {
            0.1
        } else {
            1.0
        };
        Some(with_value(node, old.signum() * new, context)?.times(weight / (1.0 + distance)))
    }));
    edits.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    edits.truncate(4);
    Some(edits)
}

/// A usual constant for another, a variable for a constant, or the reverse.
pub(super) fn stock<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let numbers = |values: &[i128], weight: f64| {
        let edits = values
            .iter()
            .filter_map(|&it| with_value(node, it, context));
        Vec::from_iter(edits.map(|it| it.times(weight)))
    };
    let Some(old) = whole_value(node).filter(|_| is_read(node) || node.field() == "value") else {
        let is_variable = node.is(Role::Name) && context.is_number(node);
        return is_variable.then(|| numbers(&[0, 1], 0.7));
    };
    let mut edits = numbers(&[0, 1, -1, 2], 1.5);
    if old != 0 {
        edits.extend(numbers(&[-old], 1.5));
        edits.extend(numbers(&[3, 10, old + 3, old / 2, old / 10], 0.5));
        edits.extend(numbers(
            &context.numbers[..context.numbers.len().min(8)],
            0.3,
        ));
    }
    // Where a greatest or a least value begins.
    if matches!(node.field(), "right" | "value") && !node.parent().is(Role::Binary)
        || node.parent().is(Role::List)
    {
        let infinities = context.dialect.infinities.iter().take(2);
        let signed = infinities.flat_map(|it| [(format!("-{it}"), 3.0), (it.to_string(), 1.5)]);
        let is_start = !node.parent().parent().parent().is(Role::For)
            || node.parent().parent().is(Role::Simple);
        let weight = if node.parent().is(Role::List) {
            0.2
        } else {
            1.0
        };
        edits.extend(
            signed
                .filter(|_| is_start)
                .map(|(text, factor)| Edit::replace(node, text).times(factor * weight)),
        );
    }
    let variables = context.numbers_near(node, 8).into_iter();
    edits.extend(variables.map(|(name, weight)| Edit::replace(node, name).times(weight)));
    Some(edits)
}

pub(super) fn string<'a>(node: Node<'a>, context: &Context<'a>) -> Option<Vec<Edit>> {
    let quoted = regex!(r#"^\w?["']([^\n]{0,60})["']$"#);
    let inside = |it: Node<'a>| quoted.captures(it.text())?.get(1);
    let old = inside(
        node.only(Role::Text)
            .filter(|it| !it.parent().is(Role::Simple))?,
    )?;
    let (start, old_text) = (node.range().start, old.as_str());
    let is_character = node.kind().starts_with("char");
    let edit = |text: &str| Edit::new(node, start + old.start()..start + old.end(), text);
    let is_right = |text: &str| {
        context
            .hints
            .words
            .iter()
            .any(|it| it == text.trim_end_matches("\\n"))
    };

    let own = context
        .strings
        .iter()
        .filter_map(|&it| Some((inside(it)?.as_str().to_owned(), 0.3)));
    let hinted = context.hints.words.iter().map(|it| (it.clone(), 1.0));
    let line_end = if old_text.len() > 2 && old_text.ends_with("\\n") {
        "\\n"
    } else {
        ""
    };
    let hinted = hinted.map(|(text, weight)| {
        (
            format!("{}{line_end}", text.trim_end_matches(line_end)),
            weight,
        )
    });
    let usual =
        ["", " ", "\\n"].map(|it| (it.to_owned(), if old_text.len() < 3 { 0.5 } else { 0.1 }));
    let cases = [
        old_text.to_lowercase(),
        old_text.to_uppercase(),
        old_text.trim().to_owned(),
    ]
    .map(|it| (it, 0.1));
    let is_fit = |text: &str| {
        !regex!(r#"["'\n]|\\$"#).is_match(text)
            && text != old_text
            && (!is_character || regex!(r"^\\?.$").is_match(text))
    };
    let others = hinted
        .chain(own)
        .chain(usual)
        .chain(cases)
        .filter(|it| is_fit(&it.0));
    let mut edits = Vec::from_iter(others.map(|(text, weight)| {
        let likeness = TextDiff::from_chars(old_text.to_lowercase(), text.to_lowercase()).ratio();
        let doubt = if is_right(old_text) { 0.15 } else { 1.0 };
        edit(&text).times(weight * doubt * (0.2 + 2.0 * f64::from(likeness)))
    }));
    edits.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    edits.truncate(MOST_STRINGS);

    // The places of a decimal, as in `%.3f`.
    if let Some(places) = regex!(r"[%:]\d*\.(\d+)l?f")
        .captures(old_text)
        .and_then(|it| it.get(1))
    {
        let range = start + old.start() + places.start()..start + old.start() + places.end();
        edits.extend(
            ["1", "2", "3", "4", "6", "12"].map(|it| Edit::new(node, range.clone(), it).times(0.5)),
        );
    }
    // Two answers that are both misspelled, or that have changed places.
    let twin = context
        .strings
        .iter()
        .copied()
        .find(|it| it.range().start > start);
    if let Some((twin, other)) = twin
        .and_then(|it| Some((it, inside(it)?)))
        .filter(|it| it.0.kind() == node.kind())
    {
        edits.push(Edit::swap(node, twin).times(0.15));
        let spelled = |text: &str| {
            context
                .hints
                .words
                .iter()
                .find(|it| it.eq_ignore_ascii_case(text) && *it != text)
        };
        if let (Some(first), Some(second)) = (spelled(old_text), spelled(other.as_str())) {
            let range = twin.range().start + other.start()..twin.range().start + other.end();
            edits.push(edit(first).and(Edit::new(twin, range, second)).times(2.0));
        }
    }
    Some(edits)
}
