//! Builds a layout from sentences such as "each of the next n lines contains two integers", as
//! Codeforces and Kattis have them.

use super::fold::{ACROSS, fold};
use super::{Gap, Kind, Layout, ROOT, block, is_index};
use crate::expr::{Expr, Id, call, name};

/// A meaning, with the number of its sentence.
pub(crate) type Meaning = (usize, Expr);

/// The meanings that say where the next fields stand.
const PLACES: [&str; 5] = ["next", "many", "each", "case", "part"];

/// Whether a meaning speaks of the layout, and not of values.
pub(crate) fn is_layout(meaning: &Expr) -> bool {
    PLACES
        .into_iter()
        .chain(["put", "bounded", "option"])
        .any(|it| meaning.is(it))
}

/// Makes the layout of these meanings, which ends with `queries` if there are any. What a `put` says
/// of its fields is returned too.
pub(crate) fn layout(
    meanings: &[Meaning],
    queries: &[Expr],
    guess: Guess,
) -> Option<(Layout, Vec<Meaning>)> {
    let mut builder = Builder {
        layout: Layout::new(),
        block: ROOT,
        next: Next::Line,
        facts: Vec::new(),
        announced_in: 0,
    };
    for (place, (sentence, meaning)) in meanings.iter().enumerate() {
        if guess == Guess::Cases && builder.layout.nodes.len() == 2 && is_layout(meaning) {
            builder.next = Next::Line;
            builder.open_block()?;
            if meaning.is("many") {
                continue;
            }
        }
        if guess == Guess::Words && (meaning.is("next") || meaning.is("many")) {
            builder.fill_with_word()?;
        }
        let is_announced = matches!(builder.next, Next::Announced(_));
        match meaning.parts() {
            ("many", [Expr::Number(1)]) => builder.next = Next::Line,
            ("many", [count]) => {
                (builder.next, builder.announced_in) = (Next::Announced(count.clone()), *sentence)
            }
            ("case" | "part", _) if builder.block == ROOT => builder.open_block()?,
            ("part", _) if is_announced => builder.open_block()?,
            ("case", _) if is_announced => {}
            ("next" | "case" | "part", _) => builder.next = Next::Line,
            ("each", _) if matches!(builder.next, Next::Line) => {
                builder.next = Next::Each(*sentence)
            }
            ("put", _) => builder.put(
                &meanings[..place],
                *sentence,
                meaning,
                &meanings[place + 1..],
            )?,
            ("bounded", [names])
                if guess == Guess::Bounded
                    && names
                        .children()
                        .iter()
                        .all(|it| builder.is_out_of_sight(it)) =>
            {
                builder.put(
                    &[],
                    *sentence,
                    &call("put", [call("list", []), names.clone()]),
                    &[],
                )?;
            }
            ("option", _) => builder.option(&block::query(meaning)?, Some(*sentence))?,
            _ => {}
        }
    }
    if guess == Guess::Words {
        builder.fill_with_word()?;
    }
    queries.iter().try_for_each(|it| builder.option(it, None))?;
    let has_field = builder.layout.fields().next().is_some();
    has_field.then_some((builder.layout, builder.facts))
}

/// What to take for granted where the sentences alone make no layout that fits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Guess {
    None,
    /// The first field counts tests.
    Cases,
    /// Each new name that has its bounds after it is a field.
    Bounded,
    /// Lines that are announced, and never described, hold a word each.
    Words,
}

/// Where the next fields go.
enum Next {
    /// On a line of the present block.
    Line,
    /// Into a loop of so many lines, which does not exist yet.
    Announced(Expr),
    /// Into a loop whose count is not said, if they come in this sentence.
    Each(usize),
    Repeat(Id),
}

struct Builder {
    layout: Layout,
    /// The root, or the loop over tests.
    block: Id,
    next: Next,
    facts: Vec<Meaning>,
    /// The sentence that last announced lines.
    announced_in: usize,
}

impl Builder {
    fn fill_with_word(&mut self) -> Option<()> {
        if !matches!(self.next, Next::Announced(_)) {
            return Some(());
        }
        let (nothing, word) = (call("list", []), call("word", [name("it")]));
        self.put(
            &[],
            self.announced_in,
            &call("put", [nothing.clone(), nothing, word]),
            &[],
        )
    }

    fn open_block(&mut self) -> Option<()> {
        // Of "the next 2t lines", only the t counts tests.
        let announced = match std::mem::replace(&mut self.next, Next::Line) {
            Next::Announced(count) => count.all().find(|it| matches!(it, Expr::Name(..))).cloned(),
            _ => None,
        };
        if let Some(count) = announced.or_else(|| self.layout.spare_count(self.block)) {
            self.block = self
                .layout
                .push_loop(self.block, &Expr::Number(1), &count)?;
        }
        Some(())
    }

    /// The node for the next fields. This opens a loop that is due.
    fn parent(&mut self, sentence: Option<usize>) -> Option<Id> {
        let count = match &self.next {
            Next::Repeat(id) => return Some(*id),
            Next::Announced(count) => Some(count.clone()),
            Next::Each(said_in) if sentence.is_none_or(|it| it == *said_in) => {
                self.layout.spare_count(self.block)
            }
            _ => None,
        };
        let Some(count) = count else {
            return Some(self.block);
        };
        let repeat = self
            .layout
            .push_loop(self.block, &Expr::Number(1), &count)?;
        self.next = Next::Repeat(repeat);
        Some(repeat)
    }

    /// Adds the fields of `put(count, names, what is said of them)`.
    fn put(
        &mut self,
        before: &[Meaning],
        sentence: usize,
        put: &Expr,
        after: &[Meaning],
    ) -> Option<()> {
        let [count, names, said @ ..] = put.children() else {
            return None;
        };
        let (mut count, names) = (count.children().first(), names.children());
        let near = after
            .iter()
            .take_while(|it| it.1.is("each") || !PLACES.contains(&it.1.parts().0));
        let (puts, near): (Vec<&Meaning>, Vec<_>) = near.partition(|it| it.1.is("put"));
        let count_of = |put: &Meaning| put.1.children()[0].children().first().cloned();
        let is_named_later = puts.iter().any(|it| {
            !it.1.children()[1].children().is_empty()
                && (count_of(it).as_ref() == count
                    || it.0 > sentence && count.is_none_or(|it| it.constant().is_some()))
        });
        // Beside the fields of a sentence, a bare noun only says what they are.
        let is_before_fields = said.iter().all(|it| it.is("nothing"))
            && near.iter().any(|it| it.0 == sentence && it.1.is("bounded"));
        let is_gloss = count.is_none()
            && (is_before_fields || before.iter().any(|it| it.0 == sentence && it.1.is("put")));
        if names.is_empty() && (is_named_later || is_gloss) || self.has_already(names) {
            return Some(());
        }
        // In "two integers n (n > 0) and k", the count is of these names and the next.
        let goes_on = |it: &&Meaning| {
            it.0 == sentence && (it.1.is("bounded") || it.1.is("put") && count_of(it).is_none())
        };
        if !names.is_empty() && puts.first().into_iter().chain(&near).any(goes_on) {
            count = count.filter(|it| it.constant().is_none());
        }
        let mentioned = near
            .iter()
            .filter(|it| !is_layout(&it.1))
            .flat_map(|it| it.1.all());
        let items = self.items(count, names, said, mentioned)?;
        let (parent, first) = (self.parent(Some(sentence))?, self.layout.nodes.len());
        if let Some(&last) = self.layout.nodes[parent].children.last() {
            let is_same_line = self.layout.nodes[first - 1].sentence == Some(sentence);
            self.layout.nodes[last].gap = if is_same_line { Gap::Space } else { Gap::Line };
        }
        self.layout
            .add(parent, &call("line", items), Some(sentence))?;
        let subject = |id| {
            Expr::Field(
                id,
                Vec::from_iter((self.layout.parent(id) != parent).then(|| name(ACROSS))),
            )
        };
        let subjects = call(
            "list",
            self.layout
                .fields()
                .filter(|it| *it >= first)
                .map(subject)
                .collect::<Vec<_>>(),
        );
        self.facts.extend(
            said.iter()
                .map(|it| (sentence, call("about", [subjects.clone(), it.clone()]))),
        );
        Some(())
    }

    /// The items for so many things. Those with no name get one that is `mentioned` later, or any.
    fn items<'a>(
        &self,
        count: Option<&Expr>,
        given: &[Expr],
        said: &[Expr],
        mentioned: impl Iterator<Item = &'a Expr>,
    ) -> Option<Vec<Expr>> {
        let (few, mut names) = (count.and_then(Expr::constant), fold(given, ACROSS)?);
        if names.is_empty() {
            for part in mentioned.filter(|it| self.is_unknown(it)) {
                let is_new = |base: &String| {
                    !names
                        .iter()
                        .any(|it| matches!(it, Expr::Name(other, _) if other == base))
                };
                if matches!(part, Expr::Name(base, _) if is_new(base) && base.len() == 1) {
                    names.push(
                        part.with_children(
                            part.children()
                                .iter()
                                .filter(|it| is_index(it))
                                .cloned()
                                .collect(),
                        ),
                    );
                }
            }
            names.truncate(
                few.filter(|it| *it <= names.len() as i128)
                    .map_or(1, |it| it as usize),
            );
        }
        if names.is_empty() {
            let letters = if said.iter().any(|it| it.is("word")) {
                "stuvw"
            } else {
                "abcdxyz"
            };
            names.push(
                letters
                    .chars()
                    .map(|it| name(&it.to_string()))
                    .find(|it| self.is_unknown(it))?,
            );
        }
        let is_spelt_out = few == Some(1)
            || few.is_some() && names.len() > 1
            || names.iter().any(|it| it.is("run"));
        Some(match count {
            Some(count) if !is_spelt_out => vec![call(
                "run",
                [vec![name(ACROSS), Expr::Number(1), count.clone()], names].concat(),
            )],
            _ => names,
        })
    }

    /// Whether a name is that of no field, or only of fields in loops that have ended.
    fn is_out_of_sight(&self, name: &Expr) -> bool {
        let is_in_sight = |id: Id| {
            self.layout.loops(id).iter().all(|it| {
                self.layout.is_list(*it) || self.layout.encloses(*it, self.layout.nodes.len() - 1)
            })
        };
        !is_index(name)
            && !self
                .layout
                .candidates(name)
                .iter()
                .any(|it| is_in_sight(it.0))
    }

    fn is_unknown(&self, name: &Expr) -> bool {
        !is_index(name) && self.layout.resolve(name, ROOT).fields().next().is_none()
    }

    /// Whether the names are those of fields that the present line has already.
    fn has_already(&self, names: &[Expr]) -> bool {
        let (layout, Some(Expr::Name(wanted, at))) = (&self.layout, names.first()) else {
            return false;
        };
        let parent = match self.next {
            Next::Announced(_) => return false,
            Next::Repeat(id) => id,
            _ => self.block,
        };
        layout.fields().any(|id| {
            let outer = if layout.is_list(layout.parent(id)) && layout.parent(id) != parent { layout.parent(id) } else { id };
            let fits = |subscripts: &[Option<Expr>]| subscripts.len() == at.len() && subscripts.iter().zip(at).all(|(fixed, at)| fixed.as_ref().is_none_or(|it| it == at));
            layout.parent(outer) == parent && matches!(&layout.nodes[id].kind, Kind::Field { base, subscripts } if base == wanted && fits(subscripts))
        })
    }

    /// Adds one kind of query.
    fn option(&mut self, line: &Expr, sentence: Option<usize>) -> Option<()> {
        if !matches!(self.next, Next::Announced(_) | Next::Repeat(_)) {
            self.next = Next::Each(0);
        }
        let parent = self.parent(None)?;
        // A lone field before the kinds of query is the constant that each of them starts with. It
        // leaves the input, but stays a field, so that its bounds are understood.
        if let [only] = self.layout.nodes[parent].children[..]
            && parent != self.block
            && matches!(self.layout.nodes[only].kind, Kind::Field { .. })
        {
            self.layout.nodes[parent].children.clear();
        }
        let last = self.layout.nodes[parent].children.last().copied();
        let either = match last.filter(|it| matches!(self.layout.nodes[*it].kind, Kind::Either)) {
            Some(either) => either,
            None => self.layout.push(parent, Kind::Either, sentence)?,
        };
        self.layout.add(
            either,
            &call("branch", [call("line", fold(line.children(), ACROSS)?)]),
            sentence,
        )
    }
}
