//! Writes a tree as text. What fits on a line stays on one.

use super::{KEYWORDS, is_in_name};
use crate::value::node::{Kind, Node};
use crate::value::scalar::Scalar;

const WIDTH: usize = 100;

pub(crate) fn write(node: &Node) -> String {
    let mut text = String::new();
    write_node(&mut text, node, Some(0));
    // The reader of files takes this character for the sign of a wrong encoding.
    text.replace(char::REPLACEMENT_CHARACTER, r"\u{fffd}") + "\n"
}

/// `depth` is that of the indentation. With none, the node goes on one line, and the writing stops once
/// that is too long.
fn write_node(out: &mut String, node: &Node, depth: Option<usize>) {
    let has_names = node.children.first().is_some_and(|it| !it.field.is_empty());
    let (open, close) = match node.kind {
        Kind::Scalar(scalar) => return out.push_str(&show(scalar, node.number)),
        Kind::Text => {
            let letters = node.children.iter().map(|it| letter(it.number));
            return out.push_str(&format!("{:?}", String::from_iter(letters)));
        }
        Kind::Newtype(_) => return write_node(out, &node.children[0], depth),
        Kind::List => ("[", "]"),
        Kind::Map => ("{", "}"),
        Kind::Variant(_) if has_names => (" { ", " }"),
        _ if has_names => ("{ ", " }"),
        _ => ("(", ")"),
    };
    match node.kind {
        Kind::Variant(_) => write_name(out, node.variant),
        _ => out.push_str(node.variant),
    }
    if node.kind.is_choice() && node.children.is_empty() {
        return;
    }
    let mut line = String::new();
    let target = if depth.is_some() {
        &mut line
    } else {
        &mut *out
    };
    target.push_str(open);
    for (place, child) in node.children.iter().enumerate() {
        if target.len() > WIDTH {
            break;
        }
        target.push_str(if place > 0 { ", " } else { "" });
        write_child(target, node.kind, child, None);
    }
    target.push_str(close);
    let Some(depth) = depth else { return };
    if line.len() + indentation(depth).len() <= WIDTH {
        return out.push_str(&line);
    }
    out.push_str(open.trim_end());
    let mut line_start = None;
    // Numbers fill their lines, and anything else gets a line to itself.
    let are_numbers = !has_names && node.children.iter().all(|it| it.scalar().is_some());
    for child in &node.children {
        if line_start.is_some_and(|it| are_numbers && out.len() - it < WIDTH * 3 / 4) {
            out.push(' ');
        } else {
            line_start = Some(out.len());
            out.push_str(&indentation(depth + 1));
        }
        write_child(out, node.kind, child, Some(depth + 1));
        out.push(',');
    }
    out.push_str(&indentation(depth));
    out.push_str(close.trim_start());
}

/// A line break and the spaces after it. They stop growing, or a deep value would take quadratic room.
fn indentation(depth: usize) -> String {
    format!("\n{}", " ".repeat((4 * depth).min(WIDTH / 2)))
}

fn write_child(out: &mut String, parent: Kind, child: &Node, depth: Option<usize>) {
    match (parent, &child.children[..]) {
        (Kind::Map, [key, value]) => {
            write_node(out, key, depth);
            out.push_str(": ");
            return write_node(out, value, depth);
        }
        _ if child.field.is_empty() => {}
        _ => {
            write_name(out, child.field);
            out.push_str(": ");
        }
    }
    write_node(out, child, depth);
}

fn write_name(out: &mut String, name: &str) {
    let is_plain = name.starts_with(|it: char| !it.is_numeric()) && name.chars().all(is_in_name);
    match is_plain && !KEYWORDS.contains(&name) {
        true => out.push_str(name),
        false => out.push_str(&format!("{name:?}")),
    }
}

fn letter(number: u128) -> char {
    char::from_u32(number as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn show(scalar: Scalar, number: u128) -> String {
    match scalar {
        Scalar::Bool => (number == 1).to_string(),
        Scalar::Unsigned(_) => number.to_string(),
        Scalar::Signed(_) => (number as i128).to_string(),
        Scalar::Char => format!("{:?}", letter(number)),
        _ if scalar.float(number).is_nan() && number != scalar.of_float(f64::NAN) => {
            format!("NaN({number:#x})")
        }
        Scalar::F32 => format!("{:?}", f32::from_bits(number as u32)),
        Scalar::F64 => format!("{:?}", scalar.float(number)),
    }
}
