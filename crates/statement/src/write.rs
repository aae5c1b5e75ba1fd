//! Writes a model in the description language, as a person would.

use std::collections::BTreeSet;

use crate::expr::{Expr, Id, call};
use crate::facts::{Domain, Model};
use crate::layout::{Gap, Kind, ROOT};

pub(crate) struct Written {
    pub(crate) input: String,
    /// What the statement does not say of its fields, so that the samples had to stand in.
    pub(crate) gaps: Vec<String>,
}

pub(crate) fn write(model: &Model<'_>) -> Written {
    let mut model = model.clone();
    model.settle();
    let mut writer = Writer { names: names(&model), model, gaps: Vec::new() };
    let input = writer.block(ROOT).join("\n") + "\n";
    Written { input, gaps: writer.gaps }
}

/// The name of each field, and of each loop's index. Other nodes have none.
fn names(model: &Model<'_>) -> Vec<String> {
    let (layout, mut names) = (model.layout, vec![String::new(); model.layout.nodes.len()]);
    for id in layout.fields() {
        let Kind::Field { base, subscripts } = &layout.nodes[id].kind else {
            continue;
        };
        let fixed = subscripts.iter().flatten().flat_map(Expr::all).filter_map(|it| model.text_of(it));
        let mut name: String = std::iter::once(base.replace('\'', "2")).chain(fixed).collect();
        name.retain(|it| it.is_ascii_alphanumeric());
        let is_taken = |name: &String| (0..id).any(|it| names[it] == *name && !model.are_alternatives(it, id));
        names[id] = (1..).map(|it| if it == 1 { name.clone() } else { format!("{name}{it}") }).find(|it| !is_taken(it)).unwrap_or(name);
    }
    let bounds = model.domains.iter().flat_map(|it| it.lows.iter().chain(&it.highs));
    let counts = (0..names.len()).filter_map(|it| layout.range(it)).map(|it| it.1);
    let used: Vec<&Expr> = bounds.chain(counts).chain(model.rules.iter().map(|it| &it.1)).flat_map(Expr::all).collect();
    for id in (0..names.len()).filter(|it| used.contains(&&Expr::Counter(*it)) && layout.range(*it).is_some()) {
        let letter = free_letters(model, &names, id).next();
        names[id] = letter.unwrap_or_default();
    }
    names
}

/// The letters that an index within this node may be called.
fn free_letters<'a>(model: &'a Model<'_>, names: &'a [String], scope: Id) -> impl Iterator<Item = String> + 'a {
    let is_visible = move |id: Id| model.layout.range(id).is_none() || model.layout.encloses(id, scope);
    let letters = ["i", "j", "k", "ii", "jj", "kk"].into_iter().map(String::from);
    letters.filter(move |letter| !(0..names.len()).any(|id| is_visible(id) && names[id] == *letter))
}

struct Writer<'a> {
    model: Model<'a>,
    names: Vec<String>,
    gaps: Vec<String>,
}

impl Writer<'_> {
    /// The lines of the root, a loop or a branch.
    fn block(&mut self, id: Id) -> Vec<String> {
        let layout = self.model.layout;
        let (mut lines, mut line) = (Vec::new(), Vec::new());
        let counted = self.model.taken.iter().filter(|it| layout.loops(**it).last().map(|it| layout.parent(*it)) == Some(id));
        let counters: Vec<String> = counted.map(|it| self.counter(*it)).collect();
        for &child in &layout.nodes[id].children {
            let is_inline = layout.is_list(child) || layout.nodes[child].children.is_empty();
            line.extend(is_inline.then(|| self.item(child)));
            let is_last = layout.nodes[id].children.last() == Some(&child);
            if !line.is_empty() && (!is_inline || is_last || layout.nodes[child].gap == Gap::Line) {
                lines.push(std::mem::take(&mut line).join(", "));
            }
            if is_inline {
                continue;
            }
            if layout.range(child).is_some() {
                let inside = self.model.taken.iter().filter(|it| layout.loops(**it).last() == Some(&child));
                lines.extend(inside.map(|it| format!("let {} = 0", self.counter(*it))));
                lines.extend(braced(&format!("repeat {}", self.count(child)), &self.block(child)));
                continue;
            }
            for (place, &branch) in layout.nodes[child].children.iter().enumerate() {
                lines.push(format!("{} {{ {} }}", if place == 0 { "either" } else { "or" }, self.block(branch).join("; ")));
            }
        }
        lines.extend(self.model.taken.contains(&id).then(|| format!("{} += 1", self.counter(id))));
        let mut rules: Vec<String> = self.model.rules.iter().filter(|it| it.0 == id && !self.is_needless(&it.1)).map(|it| self.rule(id, &it.1)).collect();
        rules.extend(counters.iter().map(|it| format!("{it} >= 1")));
        lines.extend(rules.iter().map(|it| format!("require {it}")));
        lines
    }

    /// Whether a rule follows from an alphabet, or from a stronger rule on edges.
    fn is_needless(&self, rule: &Expr) -> bool {
        if let ("!=", [letter, Expr::Text(text)]) = rule.parts()
            && let Some(letters) = letter.fields().next().and_then(|it| self.model.domains[it].letters.as_ref())
        {
            return !letters.iter().any(|it| text.starts_with(*it));
        }
        let stronger: &[&str] = match rule.parts().0 {
            "!=" | "distinct" => &["tree", "simple"],
            "simple" | "connected" => &["tree"],
            _ => &[],
        };
        let ends = |it: &Expr| it.children().iter().take(2).cloned().collect::<Vec<_>>();
        self.model.rules.iter().any(|it| stronger.contains(&it.1.parts().0) && ends(&it.1) == ends(rule))
    }

    /// The name of the variable that counts how often a branch is taken.
    fn counter(&self, branch: Id) -> String {
        let branches = &self.model.layout.nodes[self.model.layout.parent(branch)].children;
        format!("type{}", branches.iter().take_while(|it| **it != branch).count() + 1)
    }

    fn count(&self, id: Id) -> String {
        let count = self.model.layout.range(id).map_or(String::new(), |it| self.expr(it.1));
        if self.names[id].is_empty() { count } else { format!("{count} as {}", self.names[id]) }
    }

    /// A constant, a field or a list.
    fn item(&mut self, id: Id) -> String {
        let node = &self.model.layout.nodes[id];
        match (&node.kind, &node.children[..]) {
            (Kind::Constant(text), _) => if text.parse::<u32>().is_ok() { text.clone() } else { quoted(text) },
            (_, []) => self.field(id),
            (_, [only]) if !self.model.domains[*only].is_word && self.model.layout.range(*only).is_none() => {
                self.field(*only).replacen(':', &format!("[{}]:", self.count(id)), 1)
            }
            (_, all) => {
                let group: String = all.iter().map(|it| &*self.names[*it]).collect();
                let fields: Vec<String> = all.iter().map(|it| self.item(*it)).collect();
                format!("{group}s[{}]: ({})", self.count(id), fields.join(", "))
            }
        }
    }

    fn field(&mut self, id: Id) -> String {
        let (name, seen, mut domain) = (self.names[id].clone(), &self.model.layout.nodes[id].seen, self.model.domains[id].clone());
        if let Some(listed) = &domain.listed {
            return format!("{name}: {}", if domain.is_word { symbols(listed, " | ") } else { listed.join(" | ") });
        }
        let value = |text: &String| match domain.is_word {
            true => Some(text.chars().count() as i128),
            false => Some((text.parse::<f64>().ok()? * 10_f64.powi(domain.places as i32)).round() as i128).filter(|_| domain.places > 0).or(text.parse().ok()),
        };
        let values: Vec<i128> = seen.iter().filter_map(value).collect();
        let what = if domain.is_word { format!("the length of {name}") } else { name.clone() };
        for (bounds, side, extreme) in [(&mut domain.lows, "lower", values.iter().min()), (&mut domain.highs, "upper", values.iter().max())] {
            if bounds.is_empty() {
                bounds.push(Expr::Number(extreme.copied().unwrap_or(1)));
                self.gaps.push(format!("No {side} bound was found for {what}, so it is that of the samples."));
            }
        }
        if !domain.is_word {
            return format!("{name}: {}", self.range(id, &domain));
        }
        // A length that the input does not hold must start at a number.
        if domain.lows != domain.highs {
            for low in domain.lows.extract_if(.., |it| it.constant().is_none()) {
                self.model.rules.push((self.model.layout.parent(id), call("<=", [low, self.model.measure(id)])));
            }
            domain.lows.resize(1, Expr::Number(1));
        }
        let letters = domain.letters.take().unwrap_or_else(|| {
            self.gaps.push(format!("The letters of {name} were not found, so they are those of the samples."));
            let letters: BTreeSet<char> = seen.concat().chars().collect();
            if letters.is_empty() { ('a'..='z').collect() } else { letters.into_iter().collect() }
        });
        format!("{name}[{}]: {}", self.range(id, &domain), symbols(&letters.into_iter().map(String::from).collect::<Vec<_>>(), ""))
    }

    fn range(&mut self, id: Id, domain: &Domain) -> String {
        let joined = |op, all: &[Expr]| if let [one] = all { one.clone() } else { call(op, all) };
        let (mut low, high) = (joined("max", &domain.lows), joined("min", &domain.highs));
        let (scope, measure) = (self.model.layout.parent(id), self.model.measure(id));
        let mut suffix = if domain.is_prime { " prime".to_owned() } else { String::new() };
        match (domain.step, low.constant()) {
            (Some((divisor, remainder)), Some(start)) if low != high => {
                low = low.plus(remainder.wrapping_sub(start).rem_euclid(divisor));
                suffix = format!(" step {divisor}");
            }
            (Some((divisor, remainder)), _) => {
                let rule = call("=", [call("%", [measure.clone(), Expr::Number(divisor)]), Expr::Number(remainder)]);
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
            let below = if is_at_most(&value, &high) { value.plus(-1) } else { call("min", [value.plus(-1), high.clone()]) };
            let above = if is_at_most(&low, &value) { value.plus(1) } else { call("max", [value.plus(1), low.clone()]) };
            ends.extend([(low, below), (above, high)].into_iter().filter(|it| !is_at_most(&it.1.plus(1), &it.0)));
        }
        let end = |it: &Expr| match it {
            Expr::Number(value) if domain.places > 0 => decimal(*value, domain.places as usize),
            _ => self.expr(it),
        };
        let ranges = ends.iter().map(|(low, high)| if low == high { end(low) } else { format!("{}..{}{suffix}", end(low), end(high)) });
        domain.extras.iter().map(|it| self.expr(it)).chain(ranges).collect::<Vec<_>>().join(" | ")
    }

    fn rule(&self, scope: Id, rule: &Expr) -> String {
        let indices = rule.children().iter().filter(|it| it.is("index")).map(|it| &it.children()[0]);
        let renamed: Vec<(&Expr, String)> = indices.zip(free_letters(&self.model, &self.names, scope)).collect();
        self.expr(&rule.rewrite(&|part| renamed.iter().find(|it| it.0 == part).map(|it| crate::expr::name(&it.1))))
    }

    fn expr(&self, expr: &Expr) -> String {
        self.at_level(expr, 0)
    }

    /// Writes an expression, in brackets if it binds less tightly than `level`.
    fn at_level(&self, expr: &Expr, level: u8) -> String {
        let each = |all: &[Expr], level| all.iter().map(|it| self.at_level(it, level)).collect::<Vec<_>>();
        let (own, text) = match (expr, expr.parts()) {
            _ if let Some(value) = expr.constant() => (if number(value).contains(['-', '+']) { 4 } else { 6 }, number(value)),
            (Expr::Text(text), _) => (7, quoted(text)),
            (Expr::Name(text, _), _) => (7, text.clone()),
            (Expr::Counter(id), _) => (7, self.names[*id].clone()),
            (Expr::Field(id, at), _) => (7, each(at, 0).iter().fold(self.names[*id].clone(), |text, it| format!("{text}[{it}]"))),
            (_, ("letter", [word, place])) => (7, format!("{}[{}]", self.expr(word), self.expr(place))),
            (_, ("within", [_, total])) => (7, self.expr(total)),
            (_, ("span", ends)) => (0, each(ends, 0).join("..")),
            (_, ("index", [index, ends @ ..])) => (0, format!("{}: {}", self.expr(index), each(ends, 0).join(".."))),
            (_, ("tuple", all)) => (0, each(all, 0).join(", ")),
            (_, ("|", all)) => (0, each(all, 0).join(" | ")),
            (_, ("or", all)) => (1, each(all, 2).join(" or ")),
            (_, ("and", all)) => (2, each(all, 2).join(" and ")),
            (_, ("not", [inner])) => (2, format!("not {}", self.at_level(inner, 7))),
            (_, ("=", sides)) => (3, each(sides, 4).join(" == ")),
            (_, (op @ ("<" | "<="), [limit, other])) if limit.constant().is_some() => {
                (3, format!("{} {} {}", self.at_level(other, 4), op.replace('<', ">"), self.at_level(limit, 4)))
            }
            (_, (op @ ("<" | "<=" | "!="), sides)) => (3, each(sides, 4).join(&format!(" {op} "))),
            (_, ("*", [Expr::Number(-1), other]) | ("-", [Expr::Number(0), other])) => (4, format!("-{}", self.at_level(other, 5))),
            (_, (op @ ("+" | "-" | "*" | "/" | "//" | "%" | "^"), [left, right])) => {
                let own = 4 + u8::from(!"+-".contains(op)) + u8::from(op == "^");
                (own, format!("{}{}{}", self.at_level(left, own + u8::from(op == "^")), &op[..1], self.at_level(right, own + 1)))
            }
            (_, (function, all)) => (7, format!("{function}({})", each(all, 0).join(", "))),
        };
        if own < level { format!("({text})") } else { text }
    }
}

fn braced(head: &str, lines: &[String]) -> Vec<String> {
    let short = format!("{head} {{ {} }}", lines.join("; "));
    if lines.len() == 1 && short.len() <= 100 {
        return vec![short];
    }
    let inside = lines.iter().map(|it| format!("  {it}"));
    [format!("{head} {{")].into_iter().chain(inside).chain(["}".to_owned()]).collect()
}

/// A number as statements have it: `2e5`, `2^30-1` or `998244353`.
fn number(value: i128) -> String {
    for (offset, suffix) in [(0, ""), (1, "-1")] {
        let round = value.unsigned_abs() + offset;
        let (sign, text) = (if value < 0 { "-" } else { "" }, round.to_string());
        let digits = text.trim_end_matches('0');
        if offset > 0 && value < 0 {
            break;
        } else if text.len() - digits.len() >= 4 + 2 * offset as usize && (digits.len() == 1 || text.len() > 7) {
            return format!("{sign}{digits}e{}{suffix}", text.len() - digits.len());
        } else if round.is_power_of_two() && round >= 1 << 16 {
            return format!("{sign}2^{}{suffix}", round.ilog2());
        }
    }
    value.to_string()
}

fn decimal(value: i128, places: usize) -> String {
    let digits = format!("{:01$}", value.unsigned_abs(), places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{}{whole}.{fraction}", if value < 0 { "-" } else { "" })
}

fn quoted(text: &str) -> String {
    if text.contains('"') { format!("'{text}'") } else { format!("\"{text}\"") }
}

/// Letters or words in quotes, where a long run of letters is a range. With no `separator`, the other
/// letters share their quotes.
fn symbols(all: &[String], separator: &str) -> String {
    let is_next = |one: &String, next: &String| matches!((one.as_bytes(), next.as_bytes()), ([one], [next]) if one.is_ascii_alphanumeric() && one + 1 == *next);
    let (ranges, singles): (Vec<_>, Vec<_>) = all.chunk_by(is_next).partition(|it| it.len() > 4);
    let mut parts: Vec<String> = ranges.iter().map(|it| format!("{}..{}", quoted(&it[0]), quoted(&it[it.len() - 1]))).collect();
    let mut singles = singles.concat();
    // A hyphen between two letters would look like a range.
    singles.sort_by_key(|it| it == "-");
    if separator.is_empty() && !singles.is_empty() {
        singles = vec![singles.concat()];
    }
    parts.extend(singles.iter().map(|it| quoted(it)));
    parts.join(" | ")
}
