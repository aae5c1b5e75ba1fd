//! Builds a layout from sentences such as "each of the next n lines contains two integers", as
//! Codeforces and Kattis have them.

use super::fold::{ACROSS, fold};
use super::{Gap, Kind, Layout, ROOT, block, is_index};
use crate::expr::{Expr, Id, call, name};

/// The meanings that say where the next fields stand.
const PLACES: [&str; 5] = ["next", "many", "each", "case", "part"];

/// Whether a meaning speaks of the layout, and not of values.
pub(crate) fn is_layout(meaning: &Expr) -> bool {
    PLACES.into_iter().chain(["put", "option"]).any(|it| meaning.is(it))
}

/// Makes the layout of these meanings, each with the number of its sentence. What a `put` says of
/// its fields is returned too. With `has_cases`, the first field counts tests, though no sentence may say so.
pub(crate) fn layout(meanings: &[(usize, Expr)], queries: &[Expr], has_cases: bool) -> Option<(Layout, Vec<(usize, Expr)>)> {
    let mut builder = Builder { layout: Layout::new(), block: ROOT, repeat: None, count: None, facts: Vec::new() };
    for (place, (sentence, meaning)) in meanings.iter().enumerate() {
        let is_after_first = builder.layout.nodes.len() == 2 && PLACES.contains(&meaning.parts().0);
        if has_cases && is_after_first {
            builder.count = None;
            builder.open_block()?;
            if meaning.is("many") || meaning.is("each") {
                continue;
            }
        }
        match meaning.parts() {
            ("many", [count]) => (builder.repeat, builder.count) = (None, Some(count.clone())),
            ("case", _) if builder.block == ROOT => builder.open_block()?,
            ("part", _) if builder.block == ROOT || builder.count.is_some() => builder.open_block()?,
            ("case", _) if builder.count.is_some() => {}
            ("next" | "case" | "part", _) => (builder.repeat, builder.count) = (None, None),
            ("each", _) if builder.count.is_none() && builder.repeat.is_none() => {
                builder.count = builder.layout.spare_count(builder.block);
            }
            ("put", [count, names, said @ ..]) => {
                let later = meanings[place + 1..].iter().take_while(|it| it.1.is("each") || !PLACES.contains(&it.1.parts().0));
                let later: Vec<_> = later.collect();
                let is_named = |put: &Expr| !put.children()[1].children().is_empty();
                let is_named_later = !is_named(meaning) && later.iter().any(|it| it.1.is("put") && is_named(&it.1) && it.1.children()[0] == *count);
                if !is_named_later && !builder.has_just_put(names.children()) {
                    let names = builder.names(count.children().first(), names.children(), said, &later)?;
                    builder.put(&names, said, *sentence)?;
                }
            }
            ("option", _) => builder.option(&block::query(meaning)?, Some(*sentence))?,
            _ => {}
        }
    }
    if builder.count.is_some() {
        queries.iter().try_for_each(|it| builder.option(it, None))?;
    }
    let is_finished = builder.layout.fields().next().is_some() && builder.count.is_none();
    is_finished.then_some((builder.layout, builder.facts))
}

struct Builder {
    layout: Layout,
    /// The root, or the loop over tests.
    block: Id,
    /// The loop of lines that is being described.
    repeat: Option<Id>,
    /// The count of lines that were announced, and are not described yet.
    count: Option<Expr>,
    facts: Vec<(usize, Expr)>,
}

impl Builder {
    fn open_block(&mut self) -> Option<()> {
        // Of "the next 2t lines", only the t counts tests.
        let count = self.count.take().and_then(|it| it.all().find(|it| matches!(it, Expr::Name(..))).cloned());
        let count = count.or_else(|| self.layout.spare_count(self.block));
        if let Some(count) = count {
            self.block = self.layout.push_loop(self.block, &Expr::Number(1), &count)?;
        }
        self.repeat = None;
        Some(())
    }

    fn parent(&mut self) -> Option<Id> {
        if let Some(count) = self.count.take() {
            self.repeat = Some(self.layout.push_loop(self.block, &Expr::Number(1), &count)?);
        }
        Some(self.repeat.unwrap_or(self.block))
    }

    /// The items for so many things. If the sentence names none, its bounds or a later sentence may.
    fn names(&self, count: Option<&Expr>, given: &[Expr], said: &[Expr], later: &[&(usize, Expr)]) -> Option<Vec<Expr>> {
        let (few, mut names) = (count.and_then(Expr::constant), fold(given, ACROSS)?);
        if names.is_empty() {
            for part in later.iter().filter(|it| !is_layout(&it.1)).flat_map(|it| it.1.all()) {
                let is_known = |it: &Expr| self.layout.resolve(it, ROOT).fields().next().is_some();
                let is_new = |base: &String| !names.iter().any(|it| matches!(it, Expr::Name(other, _) if other == base));
                if matches!(part, Expr::Name(base, _) if is_new(base) && base.len() == 1) && !is_index(part) && !is_known(part) {
                    names.push(part.clone());
                }
            }
            names.truncate(few.filter(|it| *it <= names.len() as i128).map_or(1, |it| it as usize));
        }
        if names.is_empty() {
            let letters = if said.iter().any(|it| it.is("word")) { "stuvw" } else { "abcdxyz" };
            let mut unused = letters.chars().map(|it| name(&it.to_string()));
            names.push(unused.find(|it| self.layout.candidates(it).is_empty())?);
        }
        let is_one = |it: &Expr| matches!(it, Expr::Name(..));
        let is_spelt_out = few == Some(1) || few == Some(names.len() as i128) || !names.iter().all(is_one);
        Some(match count {
            Some(count) if !is_spelt_out && (few.is_none() || names.len() == 1) => {
                vec![call("run", [vec![name(ACROSS), Expr::Number(1), count.clone()], names].concat())]
            }
            _ => names,
        })
    }

    /// Whether the names are those of fields that the present block or loop has already.
    fn has_just_put(&self, names: &[Expr]) -> bool {
        let (layout, parent) = (&self.layout, self.repeat.unwrap_or(self.block));
        let is_here = |id: Id| layout.parent(id) == parent || layout.is_list(layout.parent(id)) && layout.parent(layout.parent(id)) == parent;
        let has = |name: &Expr| layout.candidates(name).iter().any(|it| is_here(it.0) && matches!((name, &layout.nodes[it.0].kind), (Expr::Name(name, at), Kind::Field { base, subscripts }) if name == base && at.len() >= subscripts.len()));
        self.count.is_none() && names.first().is_some_and(has)
    }

    fn put(&mut self, items: &[Expr], said: &[Expr], sentence: usize) -> Option<()> {
        let (parent, first) = (self.parent()?, self.layout.nodes.len());
        if let Some(&last) = self.layout.nodes[parent].children.last() {
            let is_same_line = self.layout.nodes[first - 1].sentence == Some(sentence);
            self.layout.nodes[last].gap = if is_same_line { Gap::Space } else { Gap::Line };
        }
        self.layout.add(parent, &call("line", items), Some(sentence))?;
        let subject = |id| match self.layout.parent(id) == parent {
            true => Expr::Field(id, Vec::new()),
            false => Expr::Field(id, vec![name(ACROSS)]),
        };
        let subjects = call("list", self.layout.fields().filter(|it| *it >= first).map(subject).collect::<Vec<_>>());
        self.facts.extend(said.iter().map(|it| (sentence, call("about", [subjects.clone(), it.clone()]))));
        Some(())
    }

    fn option(&mut self, line: &Expr, sentence: Option<usize>) -> Option<()> {
        if self.repeat.is_none() && self.count.is_none() {
            self.count = self.layout.spare_count(self.block);
        }
        let parent = self.parent()?;
        let last = self.layout.nodes[parent].children.last().copied();
        let either = match last.filter(|it| matches!(self.layout.nodes[*it].kind, Kind::Either)) {
            Some(either) => either,
            None => self.layout.push(parent, Kind::Either, sentence)?,
        };
        self.layout.add(either, &call("branch", [call("line", fold(line.children(), ACROSS)?)]), sentence)
    }
}
