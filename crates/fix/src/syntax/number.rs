//! The values of constants, and how a language spells one.

use sharkfuzz_engine::regex;

use super::language::LanguageSpec;
use super::role::NodeRole::*;
use super::tree::Node;

/// The longest constant, in bytes. People write no longer ones, and the limit bounds the recursion.
const LONGEST: usize = 80;

/// The value of an expression that is made of whole numbers alone, such as `2 * 10**5 + 1` or
/// `1e9`.
pub(crate) fn value(node: Node<'_>) -> Option<i128> {
    if node.text().len() > LONGEST {
        return None;
    }
    let last = || value(node.last_part()?);
    match node.role() {
        Number => literal(node.text()),
        Parentheses => last(),
        Cast => value(node.child("value")?),
        Unary if node.text().starts_with('-') => Some(-last()?),
        Call => match (node.callee(), &node.arguments()[..]) {
            ("int", &[only]) => value(only),
            ("pow", &[base, power]) => value(base)?.checked_pow(value(power)?.try_into().ok()?),
            _ => None,
        },
        Binary => {
            let (left, sign, right) = node.operation()?;
            let (left, right) = (value(left)?, value(right)?);
            match sign.text() {
                "+" => left.checked_add(right),
                "-" => left.checked_sub(right),
                "*" => left.checked_mul(right),
                "**" => left.checked_pow(right.try_into().ok()?),
                "<<" => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
                _ => None,
            }
        }
        _ => None,
    }
    // The limit leaves room for the edits that multiply a constant.
    .filter(|it| it.unsigned_abs() < 1 << 110)
}

/// The [`value`] of a node, unless the node is a part of a larger constant.
pub(crate) fn whole_value(node: Node<'_>) -> Option<i128> {
    let is_part = |it: Node<'_>| it.is(List) && value(it.parent()).is_some();
    value(node).filter(|_| value(node.parent()).is_none() && !is_part(node.parent()))
}

fn literal(text: &str) -> Option<i128> {
    let text = text.replace(['_', '\''], "").to_lowercase();
    let text = regex!(r"([iu](\d+|size)|[uln]+)$").replace(&text, "");
    if let Some(digits) = text.strip_prefix("0x") {
        return i128::from_str_radix(digits, 16).ok();
    }
    let real = || Some(text.parse::<f64>().ok()?).filter(|it| it.fract() == 0.0);
    text.parse().ok().or_else(|| Some(real()? as i128))
}

pub(crate) fn needs_64_bits(number: i128) -> bool {
    i32::try_from(number).is_err()
}

/// Writes a number, or returns `None` if the language has no literal for it.
pub(crate) fn spell(number: i128, language: &LanguageSpec) -> Option<String> {
    let is_long = needs_64_bits(number);
    let suffix = if is_long { language.long } else { "" };
    (!language.has_types() || i64::try_from(number).is_ok()).then(|| format!("{number}{suffix}"))
}
