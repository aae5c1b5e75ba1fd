//! Folds what a statement spells out with dots into a loop. `a_1 b_1 ... a_N b_N` becomes
//! `run(#, 1, N, a_#, b_#)`: a mark for the subscript, its first value, the count, and one repetition.
//! Lines fold in the same way as the items of a line.

use crate::expr::{Expr, call, name};

/// The marks of a run within a line, and of a run of lines.
pub(crate) const ACROSS: &str = "#j";
pub(crate) const DOWN: &str = "#i";

/// The names in an item or a line.
fn leaves(unit: &Expr) -> Vec<&Expr> {
    match unit.parts() {
        ("run", [_, _, _, inner @ ..]) | ("line" | "tuple", inner) => {
            inner.iter().flat_map(leaves).collect()
        }
        _ => vec![unit],
    }
}

/// What two repetitions have in common.
fn bases(group: &[Expr]) -> Vec<Vec<&str>> {
    fn base(leaf: &Expr) -> &str {
        if let Expr::Name(base, _) = leaf {
            base
        } else {
            ""
        }
    }
    let mut bases: Vec<Vec<&str>> = group
        .iter()
        .map(|it| leaves(it).into_iter().map(base).collect())
        .collect();
    bases.iter_mut().for_each(Vec::dedup);
    bases
}

/// The place of the subscript that tells two repetitions apart, and its value in each.
fn difference<'a>(one: &'a [Expr], other: &'a [Expr]) -> Option<(usize, &'a Expr, &'a Expr)> {
    let [mine, theirs] = [one, other].map(|it| {
        leaves(&it[0])
            .into_iter()
            .find(|it| matches!(it, Expr::Name(..)))
    });
    let pairs = mine?.children().iter().zip(theirs?.children());
    let (place, pair) = pairs.enumerate().find(|it| it.1.0 != it.1.1)?;
    (bases(one) == bases(other)).then_some((place, pair.0, pair.1))
}

/// Whether `next` is the repetition right after `one`.
fn follows(one: &[Expr], next: &[Expr]) -> bool {
    difference(one, next).is_some_and(|(_, one, next)| next.minus(one) == Expr::Number(1))
}

/// This is `None` if some dots stand between things that are not alike.
pub(crate) fn fold(units: &[Expr], mark: &str) -> Option<Vec<Expr>> {
    let is_dots = |it: &Expr| leaves(it).iter().all(|it| it.is("..."));
    let mut units = part_subscripts(units);
    units.dedup_by(|one, other| is_dots(one) && is_dots(other));
    while let Some(dots) = units.iter().position(is_dots) {
        units.remove(dots);
        let around = |period: usize| {
            Some((
                units.get(dots.checked_sub(period)?..dots)?,
                units.get(dots..dots + period)?,
            ))
        };
        let periods = (1..=dots)
            .filter(|it| around(*it).is_some_and(|(one, other)| difference(one, other).is_some()));
        // In `a_{1,1} a_{1,2} ... a_{N,1} a_{N,2}`, only the longer period reaches back to the start.
        let starts_at = |period: &usize| {
            let mut start = dots - period;
            while start >= *period
                && follows(&units[start - period..start], &units[start..start + period])
            {
                start -= period;
            }
            start
        };
        let period = periods.min_by_key(starts_at)?;
        let (start, mut end) = (starts_at(&period), dots + period);
        while units
            .get(end..end + period)
            .is_some_and(|it| follows(&units[end - period..end], it))
        {
            end += period;
        }
        let run = run(
            &units[start..start + period],
            &units[end - period..end],
            mark,
        )?;
        units.splice(start..end, [run]);
    }
    // Three or more repetitions are a run even with no dots.
    let mut start = 0;
    while start < units.len() {
        let more = units[start..]
            .windows(2)
            .take_while(|it| follows(&it[..1], &it[1..]))
            .count();
        if more >= 2
            && let Some(run) = run(
                &units[start..=start],
                &units[start + more..=start + more],
                mark,
            )
        {
            units.splice(start..=start + more, [run]);
        }
        start += 1;
    }
    Some(units)
}

fn run(first: &[Expr], last: &[Expr], mark: &str) -> Option<Expr> {
    let (place, from, to) = difference(first, last)?;
    let (mark, count) = (name(mark), to.minus(from).plus(1));
    let marked = |unit: &Expr| unit.rewrite(&|it| mark_subscript(it, place, [from, to], &mark));
    let mut body = Vec::new();
    for (first, last) in first.iter().zip(last) {
        let template = if first.all().any(|it| it.is("run")) {
            first
        } else {
            last
        };
        let (Some((_, early)), Some((inner, late))) = (row(first), row(last)) else {
            body.push(marked(template));
            continue;
        };
        // The rows differ in length: by a field of their own, or by one item from each to the next.
        let growth = late.minus(&early);
        let length = match () {
            () if growth == Expr::Number(0) => early.clone(),
            () if growth == count.plus(-1) => call("+", [early.minus(from), mark.clone()]),
            () if growth == Expr::Number(1).minus(&count) => call(
                "-",
                [call("+", [early.clone(), from.clone()]), mark.clone()],
            ),
            () if marked(&early) == marked(&late) => marked(&early),
            () => return None,
        };
        let inner = template.all().find(|it| it.is("run")).or(inner);
        body.push(template.rewrite(&|it| match it.parts() {
            ("run", [across, start, _, items @ ..]) if Some(it) == inner => {
                let head = [across.clone(), start.clone(), length.simplified()];
                Some(call(
                    "run",
                    head.into_iter()
                        .chain(items.iter().map(marked))
                        .collect::<Vec<_>>(),
                ))
            }
            _ => mark_subscript(it, place, [from, to], &mark),
        }));
    }
    Some(call(
        "run",
        [vec![mark, from.clone(), count], body].concat(),
    ))
}

/// For a line, its first run if it has one, and how many items that run or the line holds.
fn row(unit: &Expr) -> Option<(Option<&Expr>, Expr)> {
    let ("line", items) = unit.parts() else {
        return None;
    };
    let run = items.iter().find(|it| it.is("run"));
    Some((
        run,
        run.map_or(Expr::Number(items.len() as i128), |it| {
            it.children()[2].clone()
        }),
    ))
}

fn mark_subscript(expr: &Expr, place: usize, ends: [&Expr; 2], mark: &Expr) -> Option<Expr> {
    let Expr::Name(base, subscripts) = expr else {
        return None;
    };
    // A slip in one name's subscript, as in `a_N b_M`, should not leave that name out of the loop.
    let place = subscripts
        .iter()
        .skip(place)
        .position(|it| ends.contains(&it))
        .map_or(place, |it| it + place);
    let mut subscripts = subscripts.clone();
    *subscripts.get_mut(place.min(expr.children().len().checked_sub(1)?))? = mark.clone();
    Some(Expr::Name(base.clone(), subscripts))
}

/// Where the first item is `a_{11}` or `a_{i1}`, parts the two subscripts of each item.
pub(super) fn part_subscripts(units: &[Expr]) -> Vec<Expr> {
    let all = call("line", units);
    let starts_grid = |it: &&Expr| matches!(it, Expr::Name(_, subscripts) if subscripts[..] == [Expr::Number(11)]);
    let has_base = |leaf: &Expr, other: &Expr| {
        bases(std::slice::from_ref(leaf)) == bases(std::slice::from_ref(other))
    };
    let leaves = leaves(&all);
    let is_grid = |leaf: &Expr| {
        leaves
            .iter()
            .find(|it| has_base(leaf, it))
            .is_some_and(|it| starts_grid(it) || it.children().len() == 2)
    };
    let parted = all.rewrite(&|it| match it {
        Expr::Name(_, subscripts) if subscripts.len() == 1 && is_grid(it) => {
            Some(it.with_children(two_subscripts(&subscripts[0])?))
        }
        _ => None,
    });
    parted.children().to_vec()
}

/// The two subscripts in `a_{12}`, `a_{1W}` or `a_{ij}`.
pub(crate) fn two_subscripts(subscript: &Expr) -> Option<Vec<Expr>> {
    match subscript {
        Expr::Number(number @ 11..100) => {
            Some(vec![Expr::Number(number / 10), Expr::Number(number % 10)])
        }
        Expr::Name(text, inner) if text.len() == 2 => Some(vec![
            name(&text[..1]),
            Expr::Name(text[1..].to_owned(), inner.clone()),
        ]),
        _ => subscript.is("*").then(|| subscript.children().to_vec()),
    }
}
