//! A pair whose inputs and outputs are Rust values.

use std::any::{Any, TypeId, type_name};
use std::fmt::Debug;
use std::sync::Arc;

use anyhow::{Result, ensure};
use arbitrary::Arbitrary;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::differential::Differential;
use super::pair::{Opening, PairKind};
use crate::case::Case;
use crate::commands::session::Choice;
use crate::corpus::{Home, Source};
use crate::input::typed::{Assumption, Typed, value_of};
use crate::judge::comparison::Comparison;
use crate::judge::values::{ByValue, disagreement};
use crate::problem::Problem;
use crate::subject::panic::misuse;
use crate::text::{clip, indented};
use crate::value::ValueType;

/// An output whose type is hidden.
trait Output: Any + Debug {
    fn equals(&self, other: &dyn Output) -> bool;
}

impl<O: PartialEq + Debug + 'static> Output for O {
    fn equals(&self, other: &dyn Output) -> bool {
        *self == *cast::<O>(other)
    }
}

/// A function of the user's, and the type of the outputs that it gives or takes.
struct Given<F: ?Sized> {
    function: Arc<F>,
    output: (TypeId, &'static str),
}

impl<F: ?Sized> Given<F> {
    fn new<O: 'static>(function: Arc<F>) -> Self {
        let output = (TypeId::of::<O>(), type_name::<O>());
        Self { function, output }
    }
}

impl<F: ?Sized> Clone for Given<F> {
    fn clone(&self) -> Self {
        let (function, output) = (Arc::clone(&self.function), self.output);
        Self { function, output }
    }
}

type Solve = dyn Fn(&dyn Any) -> Box<dyn Output> + Send + Sync;
type Agree = dyn Fn(&dyn Any, &dyn Any) -> bool + Send + Sync;

#[derive(Clone)]
pub(super) struct Values {
    value_type: ValueType,
    reference: Option<Given<Solve>>,
    subject: Option<Given<Solve>>,
    agree: Option<Given<Agree>>,
    assumptions: Vec<Assumption>,
}

fn cast<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("the types were checked")
}

impl Differential {
    /// A pair on the values of a type. `name` is that of its folder in the corpus: letters, digits, `-`
    /// and `_`.
    ///
    /// The type's [`Arbitrary`] says which values there are, and serde saves them as text. Both
    /// functions return one type, which needs only [`PartialEq`] and [`Debug`].
    ///
    /// ```
    /// # use sharkfuzz_engine::library as sharkfuzz;
    /// use arbitrary::Arbitrary;
    /// use serde::{Deserialize, Serialize};
    /// use sharkfuzz::Differential;
    ///
    /// #[derive(Arbitrary, Serialize, Deserialize, Debug)]
    /// struct Search {
    ///     text: String,
    ///     letter: char,
    /// }
    ///
    /// Differential::of::<Search>("count")
    ///     .reference(|it| it.text.chars().filter(|&letter| letter == it.letter).count())
    ///     .subject(|it| it.text.split(it.letter).count() - 1)
    ///     .test();
    /// ```
    pub fn of<T>(name: &str) -> Differential<T>
    where
        T: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned + Debug + 'static,
    {
        let values = Values {
            value_type: ValueType::of::<T>(),
            reference: None,
            subject: None,
            agree: None,
            assumptions: Vec::new(),
        };
        Differential::of_kind(name, PairKind::Values(values))
    }
}

impl<T: Serialize + 'static> Differential<T> {
    fn with_values(self, change: impl FnOnce(&mut Values)) -> Self {
        self.with_kind(|kind| {
            if let PairKind::Values(values) = kind {
                change(values);
            }
        })
    }

    /// Sets the function that gives the right outputs. If it fails, the run ends with an error that
    /// names it. Where it is too slow, the subject is only checked for crashes and hangs.
    pub fn reference<O: PartialEq + Debug + 'static>(
        self,
        function: impl Fn(&T) -> O + Send + Sync + 'static,
    ) -> Self {
        self.with_values(|it| it.reference = Some(solve_with(function)))
    }

    /// Sets the function to test. Another output, a panic, a crash and a hang are each a finding.
    pub fn subject<O: PartialEq + Debug + 'static>(
        self,
        function: impl Fn(&T) -> O + Send + Sync + 'static,
    ) -> Self {
        self.with_values(|it| it.subject = Some(solve_with(function)))
    }

    /// Adds a rule that legal values keep. Any other value is never run, saved or shrunk to.
    ///
    /// ```
    /// # use sharkfuzz_engine::library as sharkfuzz;
    /// sharkfuzz::Differential::of::<(u64, u64)>("ceiling")
    ///     .assume(|&(_, divisor)| divisor > 0)
    ///     .reference(|&(a, b)| a.div_ceil(b))
    ///     .subject(|&(a, b)| a / b + u64::from(a % b > 0))
    ///     .test();
    /// ```
    pub fn assume(self, is_legal: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        let assumption = Arc::new(move |value: &dyn Any| is_legal(cast(value)));
        self.with_values(|it| it.assumptions.push(assumption))
    }

    /// Compares the reference's output and the subject's with this function, in place of `==`. The
    /// closure must name the type of the outputs.
    ///
    /// ```
    /// # use sharkfuzz_engine::library as sharkfuzz;
    /// sharkfuzz::Differential::of::<(i16, i16)>("hypotenuse")
    ///     .reference(|&(a, b)| f64::from(a).hypot(b.into()))
    ///     .subject(|&(a, b)| (f64::from(a).powi(2) + f64::from(b).powi(2)).sqrt())
    ///     .agree_if(|expected: &f64, actual| (expected - actual).abs() < 1e-9)
    ///     .test();
    /// ```
    pub fn agree_if<O: 'static>(
        self,
        agree: impl Fn(&O, &O) -> bool + Send + Sync + 'static,
    ) -> Self {
        let agree = move |expected: &dyn Any, actual: &dyn Any| agree(cast(expected), cast(actual));
        self.with_values(|it| it.agree = Some(Given::new::<O>(Arc::new(agree))))
    }
}

fn solve_with<T: 'static, O: Output>(
    function: impl Fn(&T) -> O + Send + Sync + 'static,
) -> Given<Solve> {
    Given::new::<O>(Arc::new(move |value: &dyn Any| {
        Box::new(function(cast(value))) as Box<dyn Output>
    }))
}

impl Values {
    pub(super) fn open(&self, opening: &Opening<'_>) -> Result<(Problem, Choice)> {
        let name = opening.name;
        ensure!(
            opening.limits.caps.is_empty(),
            "--max names a field of a description, and {name} has none; use --profile tiny, or `assume`"
        );
        let reference = opening.given("reference", &self.reference)?;
        let subject = opening.given("subject", &self.subject)?;
        let agree = self.agree.iter().map(|it| ("`agree_if` takes", it.output));
        for (who, output) in agree.chain([("its subject returns", subject.output)]) {
            let (wanted, found) = (reference.output.1, output.1);
            ensure!(
                output.0 == reference.output.0,
                "the reference of {name} returns {wanted}, but {who} {found}"
            );
        }
        let functions = Arc::new(Functions {
            reference: reference.function,
            subject: subject.function,
            agree: self.agree.clone().map(|it| it.function),
        });
        let call = |call: fn(&Functions, &Case) -> String| {
            let functions = Arc::clone(&functions);
            move |case: &Case| call(&functions, case)
        };
        let source = Source {
            // The entries stay with the pair whatever becomes of its type.
            home: Home::of_description(""),
            ..Source::default()
        };
        // The text of an output is only for show. That of a hash table differs from call to call.
        let (mut problem, reference) = opening.problem(
            Typed::inputs(self.value_type, self.assumptions.clone()),
            source,
            Comparison::by(|_, _| true),
            call(|it, case| format!("{:?}\n", (it.reference)(&*value_of(case)))),
        );
        problem.stores_answers = false;
        let subject = call(|it, case| {
            (it.subject)(&*value_of(case));
            String::new()
        });
        let judge = ByValue {
            both: opening.function("both", call(Functions::compare)),
            alone: opening.function("the subject", subject),
            reference,
        };
        Ok((problem, Choice::Judged(Arc::new(judge))))
    }
}

struct Functions {
    reference: Arc<Solve>,
    subject: Arc<Solve>,
    agree: Option<Arc<Agree>>,
}

impl Functions {
    /// Nothing if the two outputs agree, and otherwise their [`disagreement`].
    fn compare(&self, case: &Case) -> String {
        let value = value_of(case);
        let (expected, actual) = ((self.reference)(&*value), (self.subject)(&*value));
        if self.agree(&*expected, &*actual) {
            return String::new();
        }
        // A subject is not blamed on the word of a reference that disagrees with itself.
        let again = (self.reference)(&*value_of(case));
        if !is_same(&*expected, &*again) && !self.agree(&*expected, &*again) {
            let [first, second] = [expected, again].map(|it| clip(&format!("{it:?}"), 200));
            misuse(&format!(
                "the reference gave {first} in one call and {second} in another; if both are right, say so with `agree_if`. The input was:\n{}",
                indented(&case.shown())
            ));
        }
        disagreement(&format!("{expected:?}"), &format!("{actual:?}"))
    }

    fn agree(&self, expected: &dyn Output, actual: &dyn Output) -> bool {
        let Some(agree) = &self.agree else {
            return is_same(expected, actual);
        };
        let agrees = crate::subject::panic::catch(|| agree(expected, actual));
        agrees.unwrap_or_else(|panic| misuse(&panic.into_error("`agree_if`").to_string()))
    }
}

/// An output that holds a NaN is not even equal to itself, so it must only look the same.
fn is_same(expected: &dyn Output, actual: &dyn Output) -> bool {
    expected.equals(actual)
        || (!expected.equals(expected) && format!("{expected:?}") == format!("{actual:?}"))
}
