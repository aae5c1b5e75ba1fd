//! Reads the samples by a layout. That checks the layout, and shows what the statement leaves open:
//! where lines end, whether letters stand side by side, and which fields are words.

use super::{Gap, Kind, Layout, ROOT};
use crate::expr::{Expr, Id};

impl Layout {
    /// Fits the layout to the samples, and returns where each of them ends.
    pub(crate) fn observe<'a>(
        &mut self,
        samples: impl Iterator<Item = &'a str>,
    ) -> Option<Vec<usize>> {
        let count = self.nodes.len();
        let mut walk = Walk {
            layout: self,
            rest: "",
            gaps: vec![None; count],
            seen: vec![Vec::new(); count],
            repetitions: vec![0; count],
        };
        let mut ends = Vec::new();
        for sample in samples {
            walk.rest = sample;
            walk.children(ROOT, true)?;
            ends.push(sample.len() - walk.rest.len());
        }
        let (gaps, seen) = (walk.gaps, walk.seen);
        for ((node, gap), seen) in self.nodes.iter_mut().zip(gaps).zip(seen) {
            (node.gap, node.seen) = (
                gap.unwrap_or(node.gap),
                seen.into_iter().map(str::to_owned).collect(),
            );
        }
        self.join_letters();
        Some(ends)
    }

    /// Makes one word of each list whose items have nothing between them.
    fn join_letters(&mut self) {
        for id in self
            .fields()
            .filter(|it| self.nodes[*it].gap == Gap::None)
            .collect::<Vec<_>>()
        {
            let list = self.parent(id);
            let mut letter = self.nodes[id].clone();
            if let Kind::Field { subscripts, .. } = &mut letter.kind {
                subscripts.pop_if(|it| it.is_none());
            }
            letter.length = self.range(list).map(|it| it.1.clone());
            letter.scope.pop();
            letter.gap = self.nodes[list].gap;
            let parent = self.parent(list);
            self.nodes[parent]
                .children
                .iter_mut()
                .filter(|it| **it == list)
                .for_each(|it| *it = id);
            (self.nodes[id], self.nodes[list].kind) = (letter, Kind::Block);
        }
    }
}

struct Walk<'a, 'b> {
    layout: &'b Layout,
    rest: &'a str,
    /// For each node, the narrowest gap that was seen after it.
    gaps: Vec<Option<Gap>>,
    seen: Vec<Vec<&'a str>>,
    repetitions: Vec<i128>,
}

impl<'a> Walk<'a, '_> {
    fn peek(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next()
    }

    fn take(&mut self) -> Option<&'a str> {
        let word = self.peek()?;
        self.rest = &self.rest.trim_start()[word.len()..];
        Some(word)
    }

    fn note(&mut self, id: Id, gap: Gap) {
        self.gaps[id] = Some(self.gaps[id].map_or(gap, |it| it.min(gap)));
    }

    /// Reads the children of a node. After its last repetition, the gap belongs to the node itself.
    fn children(&mut self, id: Id, is_last: bool) -> Option<()> {
        let children = &self.layout.nodes[id].children;
        for &child in children {
            let before = self.rest.len();
            self.node(child)?;
            if self.rest.len() < before && !(is_last && children.last() == Some(&child)) {
                let space = self.rest.chars().take_while(|it| it.is_whitespace());
                let gap = match (self.peek(), space.filter(|it| *it == '\n').count()) {
                    (Some(_), 0) => Gap::Space,
                    (None, _) | (_, 1) => Gap::Line,
                    _ => Gap::BlankLine,
                };
                self.note(child, gap);
            }
        }
        Some(())
    }

    fn node(&mut self, id: Id) -> Option<()> {
        let (nodes, layout) = (&self.layout.nodes, self.layout);
        match &nodes[id].kind {
            Kind::Constant(text) => (self.take()? == text).then_some(()),
            Kind::Field { .. } => self.take().map(|word| self.seen[id].push(word)),
            Kind::Block => self.children(id, true),
            Kind::Either => {
                let head = |branch: &Id| nodes[*branch].children.first().map(|it| &nodes[*it].kind);
                let is_next = |it: &&Id| matches!(head(it), Some(Kind::Constant(text)) if Some(&**text) == self.peek());
                self.node(*nodes[id].children.iter().find(is_next)?)
            }
            Kind::Loop { count, .. } => {
                let (top, bottom) = count.ratio(&|it| self.value(it))?;
                let count = Some(top / bottom).filter(|it| *it <= self.rest.len() as i128)?;
                if let [only] = nodes[id].children[..]
                    && layout.is_list(id)
                    && self.is_word_of(count, only)
                {
                    self.note(only, Gap::None);
                    return self.node(only);
                }
                for repetition in 1..=count {
                    let before = self.rest.len();
                    self.repetitions[id] = repetition;
                    self.children(id, repetition == count)
                        .filter(|()| self.rest.len() < before)?;
                }
                Some(())
            }
        }
    }

    /// Whether a list's items come next as one word, which ends its line.
    fn is_word_of(&self, count: i128, item: Id) -> bool {
        let line = self
            .rest
            .trim_start()
            .lines()
            .next()
            .unwrap_or("")
            .trim_end();
        let is_field = matches!(self.layout.nodes[item].kind, Kind::Field { .. });
        is_field && count > 1 && line.chars().count() as i128 == count && !line.contains(' ')
    }

    fn value(&self, leaf: &Expr) -> Option<i128> {
        match (leaf, leaf.parts()) {
            (Expr::Counter(id), _) => Some(self.repetitions[*id]),
            (Expr::Field(id, subscripts), _) => {
                // An item of an earlier list is counted from that list's end.
                let back = match subscripts.first() {
                    Some(place) => self.repetitions[self.layout.parent(*id)] - self.value(place)?,
                    None => 0,
                };
                self.seen[*id]
                    .iter()
                    .nth_back(usize::try_from(back).ok()?)?
                    .parse()
                    .ok()
            }
            (_, ("len", [Expr::Field(id, _)])) => Some(self.seen[*id].last()?.len() as i128),
            _ => None,
        }
    }
}
