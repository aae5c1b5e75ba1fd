//! Inputs with a structure that holds at any size: ramps, periods, mazes, stars and the like.
//!
//! A pattern cuts each loop into up to three parts. In each part it gives each field a [`wave`], or
//! each pair of vertex fields a family of [`edges`]. Only the [`sizes`] depend on the scale, so a
//! search can improve a pattern on small cases, where runs are cheap, and then make it at the
//! limits.

mod edges;
pub(crate) mod sizes;
mod wave;

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::draw::drawer::Drawer;
use crate::draw::follow::Proposals;
use crate::draw::style::{NO_LIMIT, PlainPattern};
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::{Columns, MOST_VALUES, Role, RuleKind, Size, Violation};
use crate::mutate::editor::Editor;
use crate::rng::Rng;
use crate::walk::domain::Domain;
use crate::walk::state::WalkState;
use edges::{EdgePosition, Edges, Numbering};
use sizes::Share;
use wave::{Repetition, Wave};

pub use sizes::PatternSize;

/// One decision of a pattern: a column, a part of its loop, and which of its aspects.
type Gene = (Id, usize, Aspect);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Aspect {
    Size,
    Split,
    Source,
    // The aspects from here on are decided for each part separately.
    Form,
    Values,
    Detail,
    Edges,
}

/// The structure of an input, held as the seeds from which all its decisions follow.
#[derive(Clone, PartialEq, Eq)]
pub struct Pattern {
    seed: u64,
    /// The seeds of the decisions that were made anew.
    changed: BTreeMap<Gene, u64>,
    /// A plain pattern has no decisions to make, and leaves the sizes to the drawer.
    plain: Option<PlainPattern>,
}

impl Pattern {
    pub fn new(rng: &mut Rng) -> Self {
        Self {
            seed: rng.word(),
            changed: BTreeMap::new(),
            plain: None,
        }
    }

    pub(crate) fn plain(plain: PlainPattern, rng: &mut Rng) -> Self {
        Self {
            plain: Some(plain),
            ..Self::new(rng)
        }
    }
}

impl Editor<'_> {
    /// Whether any field has more than one value.
    pub fn has_patterns(&self) -> bool {
        (0..self.owners.len()).any(|id| self.loops_around(id).next().is_some())
    }

    /// The pattern with one decision or a few made anew.
    pub fn alter(&self, pattern: &Pattern, rng: &mut Rng) -> Pattern {
        let (genes, mut altered) = (Blueprint::new(self, pattern).genes, pattern.clone());
        for _ in 0..rng.pick(&[1, 1, 2]) {
            // Redraw just this decision, or all of its field in its part, or all of that part.
            let (chosen, reach) = (rng.pick(&genes), rng.below(4));
            let is_drawn_anew = |it: &&Gene| match reach {
                _ if **it == chosen => true,
                _ if it.2 < Aspect::Form => false,
                2 => (it.0, it.1) == (chosen.0, chosen.1),
                _ => reach == 3 && it.1 == chosen.1,
            };
            for &gene in genes.iter().filter(is_drawn_anew) {
                altered.changed.insert(gene, rng.word());
            }
        }
        altered
    }

    /// The legal case nearest to the pattern.
    pub fn make(&self, pattern: &Pattern, scale: PatternSize) -> Option<Instance> {
        let mut plan = Blueprint::new(self, pattern);
        plan.sizes = self.sizes(&plan.shares, scale);
        let most_values = match scale {
            PatternSize::Values(most) => 1000 + 2 * most,
            PatternSize::Count(count) => 1000 + 8 * count,
        };
        let mut rng = Rng::new(pattern.seed, 0);
        (self.description).follow(&plan, most_values.min(MOST_VALUES), self.caps, &mut rng)
    }

    /// Makes one attempt at the pattern with the sizes of this drawer. Returns the values and the
    /// steps that it took.
    pub(crate) fn draft(
        &self,
        pattern: &Pattern,
        drawer: &mut Drawer<'_>,
    ) -> (Result<Columns, Violation>, usize) {
        self.description
            .draft_following(&Blueprint::new(self, pattern), drawer, NO_LIMIT, true)
    }

    /// The column that counts the vertices, if this column and the next may be the ends of edges.
    fn vertices_of(&self, id: Id) -> Option<Id> {
        let description = self.description;
        let is_label =
            |size: &Id| description.is_label(id, *size) && description.is_label(id + 1, *size);
        (self.owners[id].is_some() && self.owners.get(id + 1) == Some(&self.owners[id]))
            .then_some(())?;
        description.ids(|it| it.size.is_some()).find(is_label)
    }

    fn is_tree(&self, id: Id) -> bool {
        let mut kinds = self.description.rules.iter().map(|rule| &rule.kind);
        kinds.any(
            |it| matches!(it, RuleKind::Connected { ends, tree: true, .. } if ends[0].column == id),
        )
    }

    fn is_graph(&self, id: Id) -> bool {
        self.description.rules.iter().any(|rule| {
            matches!(rule.kind, RuleKind::Simple(_) | RuleKind::Connected { .. })
                && rule.kind.mentions().contains(&id)
        })
    }
}

/// How a loop is cut into parts.
#[derive(Clone, Copy)]
struct Split {
    parts: usize,
    is_interleaved: bool,
    /// Whether the loop is filled from its last repetition to its first.
    is_backward: bool,
}

impl Split {
    const WHOLE: Self = Self {
        parts: 1,
        is_interleaved: false,
        is_backward: false,
    };

    fn new(mut rng: Rng) -> Self {
        Self {
            parts: rng.pick(&[1, 1, 1, 1, 1, 2, 2, 2, 2, 3]),
            is_interleaved: rng.chance(25),
            is_backward: rng.chance(15),
        }
    }

    /// For a repetition: the number of its part, its position in that part, and the total length of
    /// the earlier parts.
    fn locate(self, (at, length): Repetition) -> (usize, Repetition, usize) {
        let at = if self.is_backward {
            length - 1 - at
        } else {
            at
        };
        let (each, longer) = (length / self.parts, length % self.parts);
        let start = |part: usize| part * each + part.min(longer);
        let (part, within) = match self.is_interleaved {
            true => (at % self.parts, at / self.parts),
            false => {
                let part = (1..self.parts).filter(|&it| start(it) <= at).count();
                (part, at - start(part))
            }
        };
        (part, (within, start(part + 1) - start(part)), start(part))
    }
}

enum FieldSource {
    /// The pattern gives no values of its own, as for a size, a constant or a length.
    None,
    Waves(Vec<Wave>),
    /// The values of an earlier field again.
    Echo(Id),
    /// A word from the programs' sources, repeated. With a cut above 0, each copy is nested in the
    /// one before, at that position.
    Word(Vec<i128>, usize),
    /// For each vertex of a tree, one before it.
    Parent(Vec<Edges>),
    /// One end of each edge. The two columns are that of the first ends, and that of the count of
    /// vertices.
    End(Id, Id, Numbering, Vec<Edges>),
}

/// A pattern's decisions for one description.
struct Blueprint<'a> {
    editor: &'a Editor<'a>,
    pattern: &'a Pattern,
    /// The decisions that were consulted, and that are therefore worth changing.
    genes: Vec<Gene>,
    // The remaining fields have an entry for each column.
    shares: Vec<Share>,
    sizes: Vec<i128>,
    splits: Vec<Split>,
    sources: Vec<FieldSource>,
}

impl<'a> Blueprint<'a> {
    fn new(editor: &'a Editor<'a>, pattern: &'a Pattern) -> Self {
        let mut plan = Self {
            editor,
            pattern,
            genes: Vec::new(),
            shares: Vec::new(),
            sizes: Vec::new(),
            splits: Vec::new(),
            sources: Vec::new(),
        };
        let description = editor.description;
        for (id, column) in description.columns.iter().enumerate() {
            let holds_counts = |of: Id| {
                let mut counts =
                    description.ids(|it| it.role == Role::Token && it.size == Some(Size::Count));
                counts.any(|it| editor.owners[it] == Some(of))
            };
            let share = match column.size {
                Some(_) if description.ids(|it| it.size.is_some()).count() > 1 => {
                    let counts_tests = description.loops_of(id).chain([id]).any(holds_counts);
                    Share::new(plan.gene(id, 0, Aspect::Size), counts_tests)
                }
                _ => Share::Full,
            };
            let split = match column.role {
                Role::Length | Role::OpenLength => plan.gene(id, 0, Aspect::Split),
                _ => Rng::new(0, 0),
            };
            plan.shares.push(share);
            plan.splits
                .push(pattern.plain.map_or(Split::new(split), |_| Split::WHOLE));
            let source = plan.source(id);
            plan.sources.push(source);
        }
        plan
    }

    fn gene(&mut self, column: Id, part: usize, aspect: Aspect) -> Rng {
        let gene = (column, part, aspect);
        self.genes.push(gene);
        let seed = self
            .pattern
            .changed
            .get(&gene)
            .unwrap_or(&self.pattern.seed);
        Rng::new(*seed, FixedState::default().hash_one(gene))
    }

    fn source(&mut self, id: Id) -> FieldSource {
        let (editor, columns) = (self.editor, &self.editor.description.columns);
        if columns[id].size.is_some()
            || !(columns[id].is_field() || columns[id].role == Role::Choice)
        {
            return FieldSource::None;
        }
        if let Some(&FieldSource::End(first, vertices, labels, ref edges)) = self.sources.last()
            && first + 1 == id
        {
            return FieldSource::End(first, vertices, labels, edges.clone());
        }
        if let Some(plain) = self.pattern.plain {
            let is_ramp = matches!(plain, PlainPattern::Rising | PlainPattern::Falling);
            return match editor
                .vertices_of(id)
                .filter(|_| is_ramp || editor.is_tree(id))
            {
                Some(vertices) => FieldSource::End(
                    id,
                    vertices,
                    Numbering::plain(plain),
                    vec![Edges::plain(plain)],
                ),
                // A constant choice would leave out all branches but one, so the drawer chooses.
                None if columns[id].role == Role::Choice && !is_ramp => FieldSource::None,
                None => {
                    FieldSource::Waves(vec![Wave::plain(plain, columns[id].role == Role::Choice)])
                }
            };
        }
        let loops: Vec<Id> = editor.loops_around(id).collect();
        let parts = 0..loops.first().map_or(1, |&it| self.splits[it].parts);
        let mut rng = self.gene(id, 0, Aspect::Source);
        let mut edges = || {
            parts
                .clone()
                .map(|it| Edges::new(self.gene(id, it, Aspect::Edges), it == 0))
                .collect()
        };
        if let Some(vertices) = editor.vertices_of(id)
            && (editor.is_graph(id) || rng.chance(60))
        {
            return FieldSource::End(id, vertices, Numbering::new(&mut rng), edges());
        }
        if loops
            .first()
            .is_some_and(|it| columns[id].depends_on.contains(it))
            && rng.chance(70)
        {
            return FieldSource::Parent(edges());
        }
        if let Some(word) = editor.words[id].get(rng.below(4 * editor.words[id].len())) {
            return FieldSource::Word(word.clone(), rng.below(word.len()));
        }
        let is_alike = |&it: &Id| {
            columns[it].is_field()
                && columns[it].symbols == columns[id].symbols
                && editor.owners[it].is_some()
        };
        if let Some(earlier) = (0..id)
            .rfind(is_alike)
            .filter(|_| !loops.is_empty() && rng.chance(12))
        {
            return FieldSource::Echo(earlier);
        }
        // A grid's rows all have one length, unlike those of several tests or words.
        let is_grid = loops.len() > 1
            && columns[loops[0]].role == Role::Length
            && (columns[loops[0]].depends_on.iter()).all(|&it| editor.owners[it] != Some(loops[1]));
        let (low, high) = editor.limits[id];
        let wave = |part| {
            let genes =
                [Aspect::Form, Aspect::Values, Aspect::Detail].map(|it| self.gene(id, part, it));
            Wave::new(genes, low.abs().max(high.abs()), is_grid)
        };
        FieldSource::Waves(parts.map(wave).collect())
    }
}

impl Proposals for Blueprint<'_> {
    fn propose(&self, column: Id, legal: &Domain, state: &WalkState) -> Option<i128> {
        let columns = &self.editor.description.columns;
        if columns[column].size.is_some() {
            return Some(legal.floor(*self.sizes.get(column)?));
        }
        let mut loops = state.frames.iter().rev().filter(|it| it.length > 0);
        let (inner, outer) = (loops.next(), loops.next());
        let (part, index, before) = inner.map_or((0, (0, 1), 0), |it| {
            self.splits[it.owner].locate((it.index, it.length))
        });
        let noise =
            |column: Id, number: usize| Rng::new(self.pattern.seed ^ column as u64, number as u64);
        let done = state.columns[column].len();
        let (at, length) = inner.map_or((0, 1), |it| (it.index, it.length));
        let position = |vertices| EdgePosition {
            in_part: index,
            before,
            edges: length,
            vertices,
        };
        match &self.sources[column] {
            FieldSource::None => None,
            FieldSource::Word(word, cut) => {
                let (head, tail) = word.split_at(*cut);
                Some(match at.checked_sub(length / word.len() * cut) {
                    Some(at) => tail[at % tail.len()],
                    None => head[at % cut],
                })
            }
            FieldSource::Parent(edges) => {
                let [one, other] = edges[part].ends(position(length + 1), noise(column, done));
                Some(legal.low() + one.min(other) as i128)
            }
            FieldSource::Echo(earlier) => {
                let values = &state.columns[*earlier];
                values.get(done.checked_rem(values.len())?).copied()
            }
            FieldSource::Waves(waves) => {
                let row = outer.map_or((0, 1), |it| (it.index, it.length));
                Some(waves[part].value([row, index], legal, || noise(column, done)))
            }
            &FieldSource::End(first, size, labels, ref edges) => {
                let vertices = usize::try_from(state.last(size))
                    .ok()
                    .filter(|&it| it > 1)?;
                let ends = edges[part].ends(position(vertices), noise(first, done));
                let mut ends = ends.map(|it| labels.of(it, vertices));
                // `v: u+1..N` asks for the lesser end first.
                if columns[first + 1].depends_on.contains(&first) {
                    ends.sort_unstable();
                }
                Some(self.editor.limits[first].0 + ends[column - first] as i128)
            }
        }
    }
}
