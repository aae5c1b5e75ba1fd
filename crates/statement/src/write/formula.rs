//! Writes expressions, with no more brackets than they need.

use super::Writer;
use crate::expr::Expr;

impl Writer<'_> {
    pub(super) fn expr(&self, expr: &Expr) -> String {
        self.at_level(expr, 0)
    }

    /// Writes an expression, in brackets if it binds less tightly than `level`.
    fn at_level(&self, expr: &Expr, level: u8) -> String {
        let each = |all: &[Expr], level| {
            all.iter()
                .map(|it| self.at_level(it, level))
                .collect::<Vec<_>>()
        };
        let (own, text) = match (expr, expr.parts()) {
            _ if let Some(value) = expr.constant() => (
                if number(value).contains(['-', '+']) {
                    4
                } else {
                    7 - u8::from(number(value).contains('^'))
                },
                number(value),
            ),
            (Expr::Text(text), _) => (7, quoted(text)),
            (Expr::Name(text, _), _) => (7, text.clone()),
            (Expr::Counter(id), _) => (7, self.names[*id].clone()),
            (Expr::Field(id, at), _) => (
                7,
                each(at, 0)
                    .iter()
                    .fold(self.names[*id].clone(), |text, it| format!("{text}[{it}]")),
            ),
            (_, ("letter", [word, place])) => {
                (7, format!("{}[{}]", self.expr(word), self.expr(place)))
            }
            (_, ("within", [_, total])) => (7, self.expr(total)),
            (_, ("span", ends)) => (0, each(ends, 0).join("..")),
            (_, ("index", [index, ends @ ..])) => (
                0,
                format!("{}: {}", self.expr(index), each(ends, 0).join("..")),
            ),
            (_, ("tuple", all)) => (0, each(all, 0).join(", ")),
            (_, ("|", all)) => (0, each(all, 0).join(" | ")),
            (_, ("or", all)) => (1, each(all, 2).join(" or ")),
            (_, ("and", all)) => (2, each(all, 2).join(" and ")),
            (_, ("not", [inner])) => (2, format!("not {}", self.at_level(inner, 7))),
            (_, ("=", sides)) => (3, each(sides, 4).join(" == ")),
            (_, (op @ ("<" | "<="), [limit, other])) if limit.constant().is_some() => (
                3,
                format!(
                    "{} {} {}",
                    self.at_level(other, 4),
                    op.replace('<', ">"),
                    self.at_level(limit, 4)
                ),
            ),
            (_, (op @ ("<" | "<=" | "!="), sides)) => (3, each(sides, 4).join(&format!(" {op} "))),
            (_, ("*", [Expr::Number(-1), other]) | ("-", [Expr::Number(0), other])) => {
                (4, format!("-{}", self.at_level(other, 5)))
            }
            (_, (op @ ("+" | "-" | "*" | "/" | "//" | "%" | "^"), [left, right])) => {
                let own = 4 + u8::from(!"+-".contains(op)) + u8::from(op == "^");
                (
                    own,
                    format!(
                        "{}{}{}",
                        self.at_level(left, own + u8::from(op == "^")),
                        &op[..1],
                        self.at_level(right, own + 1)
                    ),
                )
            }
            (_, (function, all)) => (7, format!("{function}({})", each(all, 0).join(", "))),
        };
        if own < level {
            format!("({text})")
        } else {
            text
        }
    }
}

/// A number as statements have it: `2e5`, `2^30-1` or `998244353`.
fn number(value: i128) -> String {
    for (offset, suffix) in [(0, ""), (1, "-1")] {
        let round = value.unsigned_abs() + offset;
        let (sign, text) = (if value < 0 { "-" } else { "" }, round.to_string());
        let digits = text.trim_end_matches('0');
        if offset > 0 && value < 0 {
            break;
        } else if text.len() - digits.len() >= 4 + 2 * offset as usize
            && (digits.len() == 1 || text.len() > 7)
        {
            return format!("{sign}{digits}e{}{suffix}", text.len() - digits.len());
        } else if round.is_power_of_two() && round >= 1 << 16 {
            return format!("{sign}2^{}{suffix}", round.ilog2());
        }
    }
    value.to_string()
}

pub(super) fn quoted(text: &str) -> String {
    if text.contains('"') {
        format!("'{text}'")
    } else {
        format!("\"{text}\"")
    }
}
