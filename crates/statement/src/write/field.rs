//! Writes one field with its values. The samples stand in for what the statement does not say.

use std::collections::BTreeSet;

use super::Writer;
use super::formula::quoted;
use crate::expr::{Expr, Id, call};
use crate::facts::Domain;

impl Writer<'_> {
    pub(super) fn field(&mut self, id: Id) -> String {
        let (name, seen, mut domain) = (
            self.names[id].clone(),
            &self.model.layout.nodes[id].seen,
            self.model.domains[id].clone(),
        );
        if let Some(listed) = &domain.listed {
            return format!(
                "{name}: {}",
                if domain.is_word {
                    symbols(listed, " | ")
                } else {
                    listed.join(" | ")
                }
            );
        }
        let value = |text: &String| match domain.is_word {
            true => Some(text.chars().count() as i128),
            false => Some(
                (text.parse::<f64>().ok()? * 10_f64.powi(domain.places as i32)).round() as i128,
            )
            .filter(|_| domain.places > 0)
            .or(text.parse().ok()),
        };
        let values: Vec<i128> = seen.iter().filter_map(value).collect();
        let what = if domain.is_word {
            format!("the length of {name}")
        } else {
            name.clone()
        };
        for (bounds, side, extreme) in [
            (&mut domain.lows, "lower", values.iter().min()),
            (&mut domain.highs, "upper", values.iter().max()),
        ] {
            if bounds.is_empty() {
                bounds.push(Expr::Number(extreme.copied().unwrap_or(1)));
                self.gaps.push(format!(
                    "No {side} bound was found for {what}, so it is that of the samples."
                ));
            }
        }
        if !domain.is_word {
            return format!("{name}: {}", self.range(id, &domain));
        }
        // A length that the input does not hold must start at a number.
        if domain.lows != domain.highs {
            for low in domain.lows.extract_if(.., |it| it.constant().is_none()) {
                self.model.rules.push((
                    self.model.layout.parent(id),
                    call("<=", [low, self.model.measure(id)]),
                ));
            }
            domain.lows.resize(1, Expr::Number(1));
        }
        let letters = domain.letters.take().unwrap_or_else(|| {
            self.gaps.push(format!(
                "The letters of {name} were not found, so they are those of the samples."
            ));
            let letters: BTreeSet<char> = seen.concat().chars().collect();
            if letters.is_empty() {
                ('a'..='z').collect()
            } else {
                letters.into_iter().collect()
            }
        });
        format!(
            "{name}[{}]: {}",
            self.range(id, &domain),
            symbols(
                &letters.into_iter().map(String::from).collect::<Vec<_>>(),
                ""
            )
        )
    }

    fn range(&mut self, id: Id, domain: &Domain) -> String {
        let joined = |op, all: &[Expr]| {
            if let [one] = all {
                one.clone()
            } else {
                call(op, all)
            }
        };
        let (mut low, high) = (joined("max", &domain.lows), joined("min", &domain.highs));
        let (scope, measure) = (self.model.layout.parent(id), self.model.measure(id));
        let mut suffix = if domain.is_prime {
            " prime".to_owned()
        } else {
            String::new()
        };
        match (domain.step, low.constant()) {
            (Some((divisor, remainder)), Some(start)) if low != high => {
                low = low.plus(remainder.wrapping_sub(start).rem_euclid(divisor));
                suffix = format!(" step {divisor}");
            }
            (Some((divisor, remainder)), _) => {
                let rule = call(
                    "=",
                    [
                        call("%", [measure.clone(), Expr::Number(divisor)]),
                        Expr::Number(remainder),
                    ],
                );
                self.model.rules.push((scope, rule));
            }
            (None, _) => {}
        }
        let mut ends = vec![(low, high)];
        let mut excluded = domain.excluded.clone();
        excluded.sort_unstable();
        for value in excluded.into_iter().map(Expr::Number) {
            let Some((low, high)) = ends.pop() else { break };
            let is_at_most = |low: &Expr, high: &Expr| self.model.is_at_most(low, high);
            let below = if is_at_most(&value, &high) {
                value.plus(-1)
            } else {
                call("min", [value.plus(-1), high.clone()])
            };
            let above = if is_at_most(&low, &value) {
                value.plus(1)
            } else {
                call("max", [value.plus(1), low.clone()])
            };
            ends.extend(
                [(low, below), (above, high)]
                    .into_iter()
                    .filter(|it| !is_at_most(&it.1.plus(1), &it.0)),
            );
        }
        let end = |it: &Expr| match it {
            Expr::Number(value) if domain.places > 0 => decimal(*value, domain.places as usize),
            _ => self.expr(it),
        };
        let ranges = ends.iter().map(|(low, high)| {
            if low == high {
                end(low)
            } else {
                format!("{}..{}{suffix}", end(low), end(high))
            }
        });
        domain
            .extras
            .iter()
            .map(|it| self.expr(it))
            .chain(ranges)
            .collect::<Vec<_>>()
            .join(" | ")
    }
}

fn decimal(value: i128, places: usize) -> String {
    let digits = format!("{:01$}", value.unsigned_abs(), places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{}{whole}.{fraction}", if value < 0 { "-" } else { "" })
}

/// Letters or words in quotes, where a long run of letters is a range. With no `separator`, the other
/// letters share their quotes.
fn symbols(all: &[String], separator: &str) -> String {
    let is_next = |one: &String, next: &String| matches!((one.as_bytes(), next.as_bytes()), ([one], [next]) if one.is_ascii_alphanumeric() && one + 1 == *next);
    let (ranges, singles): (Vec<_>, Vec<_>) = all.chunk_by(is_next).partition(|it| it.len() > 4);
    let mut parts: Vec<String> = ranges
        .iter()
        .map(|it| format!("{}..{}", quoted(&it[0]), quoted(&it[it.len() - 1])))
        .collect();
    let mut singles = singles.concat();
    // A hyphen between two letters would look like a range.
    singles.sort_by_key(|it| it == "-");
    if separator.is_empty() && !singles.is_empty() {
        singles = vec![singles.concat()];
    }
    parts.extend(singles.iter().map(|it| quoted(it)));
    parts.join(" | ")
}
