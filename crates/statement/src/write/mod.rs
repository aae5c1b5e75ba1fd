//! Writes a model in the description language, as a person would.

mod field;
mod formula;

use crate::expr::{Expr, Id};
use crate::facts::Model;
use crate::layout::{Gap, Kind, ROOT};
use formula::quoted;

pub(crate) struct Written {
    pub(crate) input: String,
    /// What the statement does not say of its fields, so that the samples had to stand in.
    pub(crate) gaps: Vec<String>,
}

pub(crate) fn write(model: &Model<'_>) -> Written {
    let mut model = model.clone();
    model.settle();
    let mut writer = Writer {
        names: names(&model),
        model,
        gaps: Vec::new(),
    };
    let input = writer.block(ROOT).join("\n") + "\n";
    Written {
        input,
        gaps: writer.gaps,
    }
}

/// The name of each field, and of each loop's index. Other nodes have none.
fn names(model: &Model<'_>) -> Vec<String> {
    let (layout, mut names) = (model.layout, vec![String::new(); model.layout.nodes.len()]);
    for id in layout.fields() {
        let Kind::Field { base, subscripts } = &layout.nodes[id].kind else {
            continue;
        };
        let fixed = subscripts
            .iter()
            .flatten()
            .flat_map(Expr::all)
            .filter_map(|it| model.text_of(it));
        let mut name: String = std::iter::once(base.replace('\'', "2"))
            .chain(fixed)
            .collect();
        name.retain(|it| it.is_ascii_alphanumeric());
        let is_taken =
            |name: &String| (0..id).any(|it| names[it] == *name && !model.are_alternatives(it, id));
        names[id] = (1..)
            .map(|it| {
                if it == 1 {
                    name.clone()
                } else {
                    format!("{name}{it}")
                }
            })
            .find(|it| !is_taken(it))
            .unwrap_or(name);
    }
    let bounds = model
        .domains
        .iter()
        .flat_map(|it| it.lows.iter().chain(&it.highs));
    let counts = (0..names.len())
        .filter_map(|it| layout.range(it))
        .map(|it| it.1);
    let used: Vec<&Expr> = bounds
        .chain(counts)
        .chain(model.rules.iter().map(|it| &it.1))
        .flat_map(Expr::all)
        .collect();
    for id in (0..names.len())
        .filter(|it| used.contains(&&Expr::Counter(*it)) && layout.range(*it).is_some())
    {
        let letter = free_letters(model, &names, id).next();
        names[id] = letter.unwrap_or_default();
    }
    names
}

/// The letters that an index within this node may be called.
fn free_letters<'a>(
    model: &'a Model<'_>,
    names: &'a [String],
    scope: Id,
) -> impl Iterator<Item = String> + 'a {
    let is_visible =
        move |id: Id| model.layout.range(id).is_none() || model.layout.encloses(id, scope);
    let letters = ["i", "j", "k", "ii", "jj", "kk"]
        .into_iter()
        .map(String::from);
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
        let counted = self
            .model
            .taken
            .iter()
            .filter(|it| layout.loops(**it).last().map(|it| layout.parent(*it)) == Some(id));
        let counters: Vec<String> = counted.map(|it| self.counter(*it)).collect();
        for &child in &layout.nodes[id].children {
            let is_inline = layout.is_list(child) || layout.nodes[child].children.is_empty();
            line.extend(is_inline.then(|| self.item(child)));
            let is_last = layout.nodes[id].children.last() == Some(&child);
            if !line.is_empty() && (!is_inline || is_last || layout.nodes[child].gap >= Gap::Line) {
                lines.push(std::mem::take(&mut line).join(", "));
            }
            // A program that reads line by line counts on a blank line that all samples have.
            let blank = (layout.nodes[child].gap == Gap::BlankLine).then(|| "\"\"".to_owned());
            if is_inline {
                lines.extend(blank);
                continue;
            }
            if layout.range(child).is_some() {
                let inside = self
                    .model
                    .taken
                    .iter()
                    .filter(|it| layout.loops(**it).last() == Some(&child));
                lines.extend(inside.map(|it| format!("let {} = 0", self.counter(*it))));
                lines.extend(braced(
                    &format!("repeat {}", self.count(child)),
                    &self.block(child),
                ));
                lines.extend(blank);
                continue;
            }
            for (place, &branch) in layout.nodes[child].children.iter().enumerate() {
                lines.push(format!(
                    "{} {{ {} }}",
                    if place == 0 { "either" } else { "or" },
                    self.block(branch).join("; ")
                ));
            }
        }
        lines.extend(
            self.model
                .taken
                .contains(&id)
                .then(|| format!("{} += 1", self.counter(id))),
        );
        let mut rules: Vec<String> = self
            .model
            .rules
            .iter()
            .filter(|it| it.0 == id && !self.is_needless(&it.1))
            .map(|it| self.rule(id, &it.1))
            .collect();
        rules.extend(counters.iter().map(|it| format!("{it} >= 1")));
        lines.extend(rules.iter().map(|it| format!("require {it}")));
        lines
    }

    /// Whether a rule follows from an alphabet, or from a stronger rule on edges.
    fn is_needless(&self, rule: &Expr) -> bool {
        if let ("!=", [letter, Expr::Text(text)]) = rule.parts()
            && let Some(letters) = letter
                .fields()
                .next()
                .and_then(|it| self.model.domains[it].letters.as_ref())
        {
            return !letters.iter().any(|it| text.starts_with(*it));
        }
        let stronger: &[&str] = match rule.parts().0 {
            "!=" | "distinct" => &["tree", "simple"],
            "simple" | "connected" => &["tree"],
            _ => &[],
        };
        let ends = |it: &Expr| it.children().iter().take(2).cloned().collect::<Vec<_>>();
        self.model
            .rules
            .iter()
            .any(|it| stronger.contains(&it.1.parts().0) && ends(&it.1) == ends(rule))
    }

    /// The name of the variable that counts how often a branch is taken.
    fn counter(&self, branch: Id) -> String {
        let branches = &self.model.layout.nodes[self.model.layout.parent(branch)].children;
        format!(
            "type{}",
            branches.iter().take_while(|it| **it != branch).count() + 1
        )
    }

    fn count(&self, id: Id) -> String {
        let count = self
            .model
            .layout
            .range(id)
            .map_or(String::new(), |it| self.expr(it.1));
        if self.names[id].is_empty() {
            count
        } else {
            format!("{count} as {}", self.names[id])
        }
    }

    /// A constant, a field or a list.
    fn item(&mut self, id: Id) -> String {
        let node = &self.model.layout.nodes[id];
        match (&node.kind, &node.children[..]) {
            (Kind::Constant(text), _) => {
                if text.parse::<u32>().is_ok() {
                    text.clone()
                } else {
                    quoted(text)
                }
            }
            (_, []) => self.field(id),
            (_, [only])
                if !self.model.domains[*only].is_word
                    && self.model.layout.range(*only).is_none() =>
            {
                self.field(*only)
                    .replacen(':', &format!("[{}]:", self.count(id)), 1)
            }
            (_, all) => {
                let group: String = all.iter().map(|it| &*self.names[*it]).collect();
                let fields: Vec<String> = all.iter().map(|it| self.item(*it)).collect();
                format!("{group}s[{}]: ({})", self.count(id), fields.join(", "))
            }
        }
    }

    fn rule(&self, scope: Id, rule: &Expr) -> String {
        let indices = rule
            .children()
            .iter()
            .filter(|it| it.is("index"))
            .map(|it| &it.children()[0]);
        let renamed: Vec<(&Expr, String)> = indices
            .zip(free_letters(&self.model, &self.names, scope))
            .collect();
        self.expr(&rule.rewrite(&|part| {
            renamed
                .iter()
                .find(|it| it.0 == part)
                .map(|it| crate::expr::name(&it.1))
        }))
    }
}

fn braced(head: &str, lines: &[String]) -> Vec<String> {
    let short = format!("{head} {{ {} }}", lines.join("; "));
    if lines.len() == 1 && short.len() <= 100 {
        return vec![short];
    }
    let inside = lines.iter().map(|it| format!("  {it}"));
    [format!("{head} {{")]
        .into_iter()
        .chain(inside)
        .chain(["}".to_owned()])
        .collect()
}
