//! Breaks the meaning of a sentence into facts that each say one thing.

use crate::expr::{Expr, call, name};
use crate::layout::fold::{ACROSS, fold};

pub(crate) fn expand(meaning: &Expr) -> Vec<Expr> {
    match meaning.parts() {
        ("and", all) => all.iter().flat_map(expand).collect(),
        ("about", [subjects, said @ ..]) => said
            .iter()
            .flat_map(|it| about(subjects, it))
            .flat_map(|it| expand(&it))
            .collect(),
        (wrapper @ ("branch" | "implies"), [condition, all @ ..]) => {
            let condition = if wrapper == "implies" {
                conjunction(condition)
            } else {
                condition.clone()
            };
            all.iter()
                .flat_map(expand)
                .flat_map(|it| spread(&call(wrapper, [condition.clone(), it])))
                .collect()
        }
        (wrapper @ ("perhaps" | "otherwise"), all) => all
            .iter()
            .flat_map(expand)
            .map(|it| call(wrapper, [it]))
            .collect(),
        (_, [first, items]) if let ("items", [items]) = items.parts() => {
            let all = if items.is("tuple") || items.is("set") {
                items.children()
            } else {
                std::slice::from_ref(items)
            };
            spread(&meaning.with_children([std::slice::from_ref(first), all].concat()))
        }
        ("some", [condition]) => vec![call("some", [conjunction(condition)])],
        ("or", [one]) => expand(one),
        ("or", all) => vec![call("or", all.iter().map(conjunction).collect::<Vec<_>>())],
        ("chain", links) => match chain(links) {
            Some(pairs) => pairs.iter().flat_map(expand).collect(),
            None => vec![call("doubt", [])],
        },
        _ => spread(meaning),
    }
}

fn conjunction(meaning: &Expr) -> Expr {
    let mut all = expand(meaning);
    if all.len() == 1 {
        all.remove(0)
    } else {
        call("and", all)
    }
}

/// The things in a list, where `a_1, ..., a_N` is one thing.
fn things(items: &[Expr]) -> Vec<Expr> {
    let Some(folded) = fold(items, ACROSS) else {
        return vec![call("doubt", [])];
    };
    let thing = |item: &Expr| match item.parts() {
        ("run", [_, _, _, inner @ ..]) => inner.to_vec(),
        ("tuple" | "set", inner) if inner.iter().any(|it| it.is("...")) => things(inner),
        _ => vec![item.clone()],
    };
    folded.iter().flat_map(thing).collect()
}

/// Says something of `them` together, or of each as `it`.
fn about(subjects: &Expr, said: &Expr) -> Vec<Expr> {
    let (subjects, them) = (things(subjects.children()), name("them"));
    if said.children().contains(&them) {
        let spliced = said.children().iter().flat_map(|it| {
            if *it == them {
                subjects.clone()
            } else {
                vec![it.clone()]
            }
        });
        return vec![said.with_children(spliced.collect())];
    }
    let each: Vec<Expr> = subjects.iter().map(|it| substitute(said, it)).collect();
    match said.is("some") && each.len() > 1 {
        true => vec![call(
            "or",
            each.iter()
                .flat_map(Expr::children)
                .cloned()
                .collect::<Vec<_>>(),
        )],
        false => each,
    }
}

/// Puts the subject in place of `it`. Within an inner `about`, `it` is that one's own subject.
fn substitute(said: &Expr, subject: &Expr) -> Expr {
    said.rewrite(&|part| match part.parts() {
        ("about", [inner, rest @ ..]) => Some(call(
            "about",
            [&[substitute(inner, subject)], rest].concat(),
        )),
        _ => (*part == name("it")).then(|| subject.clone()),
    })
}

/// One fact for each thing in the fact's lists.
fn spread(fact: &Expr) -> Vec<Expr> {
    match fact.all().find(|it| it.is("list")) {
        Some(list) => things(list.children())
            .iter()
            .take(16)
            .flat_map(|it| spread(&fact.replace(list, it)))
            .take(256)
            .collect(),
        None => vec![fact.clone()],
    }
}

/// The relations between the neighbours in a chain.
fn chain(links: &[Expr]) -> Option<Vec<Expr>> {
    let operands: Vec<&Expr> = links.iter().step_by(2).collect();
    let signs = links.iter().skip(1).step_by(2).map(|it| {
        if let Expr::Text(sign) = it {
            Some(&**sign)
        } else {
            None
        }
    });
    let signs: Vec<&str> = signs
        .collect::<Option<_>>()
        .filter(|it: &Vec<_>| it.len() + 1 == operands.len())?;
    let is_lowercase = |it: &Expr| {
        it.plain_name()
            .is_some_and(|it| it.starts_with(char::is_lowercase))
    };
    let pair = |place: usize| match (signs[place], operands[place + 1].parts()) {
        ("=" | "∈", ("list" | "set", [low, .., dots, high]))
            if dots.is("...") && is_lowercase(operands[place]) =>
        {
            call(
                "and",
                [
                    call("<=", [low.clone(), operands[place].clone()]),
                    call("<=", [operands[place].clone(), high.clone()]),
                ],
            )
        }
        ("∈" | "=", ("list", values)) | ("∈", ("set", values)) => {
            call("among", [&[operands[place].clone()], values].concat())
        }
        ("∈", _) => call(
            "among",
            [operands[place].clone(), operands[place + 1].clone()],
        ),
        (sign, _) => call(sign, [operands[place].clone(), operands[place + 1].clone()]),
    };
    let Some(dots) = operands.iter().position(|it| it.is("...")) else {
        return Some((0..signs.len()).map(pair).collect());
    };
    // In `0 ≤ a_1 < ... < a_N ≤ X`, the bounds at the ends hold for every item.
    let is_item = |it: &&Expr| matches!((it, operands.get(dots + 1)), (Expr::Name(_, at), Some(Expr::Name(..))) if !at.is_empty());
    let start = dots
        - operands[..dots]
            .iter()
            .rev()
            .take_while(|it| is_item(it))
            .count();
    let end = dots
        + operands[dots + 1..]
            .iter()
            .take_while(|it| is_item(it))
            .count();
    let items: Vec<Expr> = operands[start..=end].iter().map(|&it| it.clone()).collect();
    let [run] = &fold(&items, ACROSS)?[..] else {
        return None;
    };
    let (body, mut pairs) = (run.children().get(3..)?, Vec::new());
    let next = body[0].replace(&name(ACROSS), &name(ACROSS).plus(1));
    for (place, item) in body.iter().enumerate() {
        pairs.push(call(
            signs[start + place],
            [item.clone(), body.get(place + 1).unwrap_or(&next).clone()],
        ));
    }
    let weak = if signs[start].starts_with('<') {
        "<="
    } else {
        ">="
    };
    for place in (0..start).chain(end..signs.len()) {
        let sign = if signs[place] == "=" {
            weak
        } else {
            signs[place]
        };
        let ends = match () {
            () if place + 1 == start => [operands[place].clone(), body[0].clone()],
            () if place == end => [body[body.len() - 1].clone(), operands[place + 1].clone()],
            () => [operands[place].clone(), operands[place + 1].clone()],
        };
        pairs.push(call(sign, ends));
        pairs.extend((signs[place] == "=").then(|| pair(place)));
    }
    Some(pairs)
}
