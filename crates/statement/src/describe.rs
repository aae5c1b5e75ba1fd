//! Makes the description of a page's input, and lists what it had to leave unread.

use sharkfuzz_describe::{Description, InputError, Text};

use crate::Sample;
use crate::expr::{Expr, call};
use crate::facts::expand::expand;
use crate::facts::{Fact, Model};
use crate::guesses::{guesses, of_all_words};
use crate::layout::prose::{Guess, Meaning};
use crate::layout::{Layout, ROOT, block, is_index, prose};
use crate::page::Page;
use crate::said::Said;
use crate::write::write;

/// More facts than this are not applied, which bounds the time that a statement takes.
const MOST_FACTS: usize = 300;

/// For the same reason, only so many phrases are tried as the one that spoils a layout.
const MOST_MENDS: usize = 40;

pub(crate) struct Described {
    /// The description, unless no layout fits the samples.
    pub(crate) input: Option<String>,
    pub(crate) unread: Vec<String>,
    /// The samples, where each answer that followed its input in one text is parted from it.
    pub(crate) samples: Vec<Sample>,
}

impl Said {
    /// The layouts that the statement may mean, the likeliest first, each with what it says in passing.
    fn layouts(&self) -> impl Iterator<Item = (Layout, Vec<Meaning>)> {
        let endings = [&[][..], &self.queries]
            .into_iter()
            .take(1 + usize::from(!self.queries.is_empty()));
        endings.flat_map(|queries| {
            let drawn = block::layout(&[&self.formats[..], &[queries.to_vec()]].concat())
                .map(|it| (it, Vec::new()));
            let told = [Guess::None, Guess::Cases, Guess::Bounded, Guess::Words]
                .into_iter()
                .filter_map(|it| prose::layout(&self.meanings, queries, it));
            drawn.into_iter().chain(told)
        })
    }

    /// The layouts that result if one phrase only seemed to speak of the layout, as "two integers"
    /// may in an explanation.
    fn mended_layouts(&self) -> impl Iterator<Item = (Layout, Vec<Meaning>)> {
        let places = (0..self.meanings.len())
            .rev()
            .filter(|it| prose::is_layout(&self.meanings[*it].1));
        places.take(MOST_MENDS).flat_map(|place| {
            let rest = [&self.meanings[..place], &self.meanings[place + 1..]].concat();
            [Guess::None, Guess::Cases]
                .map(|it| prose::layout(&rest, &[], it))
                .into_iter()
                .flatten()
        })
    }

    /// Describes the input by one layout, unless the samples refute that.
    fn describe(
        &self,
        mut layout: Layout,
        in_passing: &[Meaning],
        mut samples: Vec<Sample>,
        are_joined: bool,
    ) -> Option<Described> {
        let ends = layout.observe(samples.iter().map(|it| &*it.input))?;
        for (sample, end) in samples.iter_mut().zip(ends) {
            let rest = sample.input[end..].trim_start().to_owned();
            if are_joined && sample.answer.is_none() {
                *sample = Sample {
                    input: format!("{}\n", &sample.input[..end]),
                    answer: Some(rest),
                };
            } else if !rest.is_empty() {
                return None;
            }
        }
        let guesses = guesses(&layout, &self.letters);
        let meanings = in_passing
            .iter()
            .chain(&self.meanings)
            .chain(&guesses)
            .filter(|it| !prose::is_layout(&it.1));
        let facts = meanings.flat_map(|(sentence, it)| {
            expand(it).into_iter().map(|says| Fact {
                says,
                sentence: *sentence,
            })
        });
        let mut facts: Vec<Fact> = facts.collect();
        facts.splice(0..0, of_all_words(&layout, &facts));
        define(&mut facts, &layout);
        facts.sort_by_key(Fact::stage);
        let model = Model::new(&layout, self.direction());
        // Checking each fact against the samples takes longer, and is needed only if one of them is wrong.
        let mut tries = [false, true]
            .into_iter()
            .map(|is_wary| apply(model.clone(), &facts, is_wary.then_some(&samples)));
        let (model, mut unread) = tries.find(|it| fits(&it.0, &samples))?;
        unread.extend(&self.unread);
        let written = write(&model);
        Some(Described {
            input: Some(written.input),
            unread: [self.texts_of(unread), written.gaps].concat(),
            samples,
        })
    }

    /// The sentences with these numbers, each once.
    fn texts_of(&self, mut numbers: Vec<usize>) -> Vec<String> {
        let mut texts = Vec::new();
        numbers.sort_unstable();
        for text in numbers.into_iter().filter_map(|it| self.texts.get(it)) {
            if !texts.contains(text) {
                texts.push(text.clone());
            }
        }
        texts
    }
}

pub(crate) fn describe(page: &Page) -> Described {
    let said = Said::new(page);
    let describe = |(layout, in_passing): (Layout, Vec<Meaning>)| {
        said.describe(
            layout,
            &in_passing,
            page.samples.clone(),
            page.has_joined_samples,
        )
    };
    // Only samples can show that a mended layout is right.
    let best = best_of(said.layouts().filter_map(describe));
    let best = best.or_else(|| {
        best_of(
            said.mended_layouts()
                .filter(|_| !page.samples.is_empty())
                .filter_map(describe)
                .take(2),
        )
    });
    best.unwrap_or_else(|| Described {
        input: None,
        unread: said.texts_of(said.unread.clone()),
        samples: page.samples.clone(),
    })
}

/// The first with nothing unread, or else the one with the least.
fn best_of(all: impl Iterator<Item = Described>) -> Option<Described> {
    let mut best = None::<Described>;
    for next in all {
        best = best
            .into_iter()
            .chain([next])
            .min_by_key(|it| it.unread.len());
        if best.as_ref()?.unread.is_empty() {
            break;
        }
    }
    best
}

/// Where a fact such as `N = |s|` defines a name that is no field, puts the definition in its place.
fn define(facts: &mut [Fact], layout: &Layout) {
    for place in 0..facts.len().min(MOST_FACTS) {
        let says = &facts[place].says;
        let ("=", [one, other]) = says
            .children()
            .first()
            .filter(|_| says.is("otherwise"))
            .unwrap_or(says)
            .parts()
        else {
            continue;
        };
        let is_unknown = |it: &Expr| {
            it.plain_name().is_some() && !is_index(it) && layout.resolve(it, ROOT) == *it
        };
        let is_simple = |it: &Expr| {
            it.all().count() <= 3 && !it.all().any(is_unknown) && it.constant().is_none()
        };
        let pairs = [(one.clone(), other.clone()), (other.clone(), one.clone())];
        if let Some((name, value)) = pairs
            .into_iter()
            .find(|it| is_unknown(&it.0) && is_simple(&it.1))
        {
            facts
                .iter_mut()
                .for_each(|it| it.says = it.says.replace(&name, &value));
            facts[place].says = call("nothing", []);
        }
    }
}

/// Applies the facts that can be applied, and that the samples do not refute, if those are given.
/// The sentences of the others are returned too.
fn apply<'a>(
    mut model: Model<'a>,
    facts: &[Fact],
    samples: Option<&[Sample]>,
) -> (Model<'a>, Vec<usize>) {
    let mut unread = Vec::new();
    for (place, fact) in facts.iter().enumerate() {
        if place >= MOST_FACTS {
            unread.push(fact.sentence);
            continue;
        }
        let others: Vec<&Expr> = facts
            .iter()
            .filter(|it| it.sentence == fact.sentence)
            .map(|it| &it.says)
            .collect();
        let mut next = model.clone();
        if next.apply(fact, &others).is_none() {
            unread.push(fact.sentence);
        } else if samples.is_none_or(|it| fits(&next, it)) {
            model = next;
        } else if !fact.says.is("perhaps") && !fact.says.is("otherwise") {
            unread.push(fact.sentence);
        }
    }
    (model, unread)
}

/// Whether the model makes a description by which every sample is legal.
fn fits(model: &Model<'_>, samples: &[Sample]) -> bool {
    accepts(&write(model).input, samples)
}

pub(crate) fn accepts(input: &str, samples: &[Sample]) -> bool {
    Description::new("input", input)
        .is_ok_and(|it| samples.iter().all(|sample| check(&it, sample).is_ok()))
}

pub(crate) fn check(description: &Description, sample: &Sample) -> Result<(), InputError> {
    description.read(&Text::new("", &sample.input)?).map(drop)
}
