//! One tree for all that the reader handles: formulas, the meanings of phrases, and layouts.

/// The number of a node of the layout. Nodes are numbered in the order of the input.
pub(crate) type Id = usize;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Number(i128),
    Text(String),
    /// A name as the statement has it, with its subscripts.
    Name(String, Vec<Expr>),
    /// A name that is known to be this field. With no subscripts, it is the field's present value.
    Field(Id, Vec<Expr>),
    /// Which repetition of this loop it is, from 1.
    Counter(Id),
    /// An operator, a function, or one of the meanings that `phrasings.txt` lists.
    Call(String, Vec<Expr>),
}

pub(crate) fn call(name: &str, arguments: impl Into<Vec<Expr>>) -> Expr {
    Expr::Call(name.to_owned(), arguments.into())
}

pub(crate) fn name(text: &str) -> Expr {
    Expr::Name(text.to_owned(), Vec::new())
}

impl Expr {
    /// The name and the arguments of a call. Anything else has the empty name.
    pub(crate) fn parts(&self) -> (&str, &[Self]) {
        match self {
            Self::Call(name, arguments) => (name, arguments),
            _ => ("", &[]),
        }
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.parts().0 == name
    }

    pub(crate) fn children(&self) -> &[Self] {
        match self {
            Self::Name(_, children) | Self::Field(_, children) | Self::Call(_, children) => {
                children
            }
            _ => &[],
        }
    }

    pub(crate) fn with_children(&self, children: Vec<Self>) -> Self {
        match self {
            Self::Name(name, _) => Self::Name(name.clone(), children),
            Self::Field(id, _) => Self::Field(*id, children),
            Self::Call(name, _) => Self::Call(name.clone(), children),
            leaf => leaf.clone(),
        }
    }

    /// The expression and all its parts, each before its own parts.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().iter().rev());
            Some(next)
        })
    }

    /// Replaces the outermost parts for which `change` gives something.
    pub(crate) fn rewrite(&self, change: &impl Fn(&Self) -> Option<Self>) -> Self {
        change(self).unwrap_or_else(|| {
            self.with_children(
                self.children()
                    .iter()
                    .map(|it| it.rewrite(change))
                    .collect(),
            )
        })
    }

    pub(crate) fn replace(&self, old: &Self, new: &Self) -> Self {
        self.rewrite(&|it| (it == old).then(|| new.clone()))
    }

    /// The text of a name that has no subscripts.
    pub(crate) fn plain_name(&self) -> Option<&str> {
        match self {
            Self::Name(text, subscripts) if subscripts.is_empty() => Some(text),
            _ => None,
        }
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = Id> {
        self.all().filter_map(|it| {
            if let Self::Field(id, _) = it {
                Some(*id)
            } else {
                None
            }
        })
    }

    pub(crate) fn plus(&self, number: i128) -> Self {
        call("+", [self.clone(), Self::Number(number)]).simplified()
    }

    pub(crate) fn minus(&self, other: &Self) -> Self {
        call("-", [self.clone(), other.clone()]).simplified()
    }

    /// The exact value as a numerator and a positive denominator. `leaf` gives those of the fields.
    pub(crate) fn ratio(&self, leaf: &impl Fn(&Self) -> Option<i128>) -> Option<(i128, i128)> {
        let (op, [left, right]) = self.parts() else {
            return Some((
                if let Self::Number(it) = self {
                    *it
                } else {
                    leaf(self)?
                },
                1,
            ));
        };
        let ((a, b), (c, d)) = (left.ratio(leaf)?, right.ratio(leaf)?);
        let (ad, cb, bd) = (a.checked_mul(d)?, c.checked_mul(b)?, b.checked_mul(d)?);
        let power = |base: i128| base.checked_pow(u32::try_from(c.unsigned_abs()).ok()?);
        Some(match op {
            "+" => (ad.checked_add(cb)?, bd),
            "-" => (ad.checked_sub(cb)?, bd),
            "*" => (a.checked_mul(c)?, bd),
            "/" if c > 0 => (ad, cb),
            "//" if c > 0 => (ad.div_euclid(cb), 1),
            "^" if d == 1 && c >= 0 => (power(a)?, power(b)?),
            "^" if d == 1 && a > 0 => (power(b)?, power(a)?),
            "min" => (ad.min(cb), bd),
            "max" => (ad.max(cb), bd),
            _ => return None,
        })
    }

    /// The value, if that is a whole number and depends on no field.
    pub(crate) fn constant(&self) -> Option<i128> {
        let (top, bottom) = self.ratio(&|_| None)?;
        (top % bottom == 0).then_some(top / bottom)
    }

    /// Works out constants, and gathers like terms.
    pub(crate) fn simplified(&self) -> Self {
        Linear::of(self).map_or_else(|| self.clone(), |it| it.to_expr())
    }
}

/// A constant plus whole multiples of terms that are no sums.
#[derive(Default)]
pub(crate) struct Linear {
    pub(crate) terms: Vec<(Expr, i128)>,
    pub(crate) constant: i128,
}

impl Linear {
    /// This is `None` if a number overflows.
    pub(crate) fn of(expr: &Expr) -> Option<Self> {
        let mut sum = Self::default();
        sum.add(expr, 1)?;
        sum.terms.retain(|it| it.1 != 0);
        Some(sum)
    }

    fn add(&mut self, expr: &Expr, times: i128) -> Option<()> {
        if let Some(value) = expr.constant() {
            self.constant = self.constant.checked_add(value.checked_mul(times)?)?;
            return Some(());
        }
        match expr.parts() {
            (op @ ("+" | "-"), [left, right]) => {
                self.add(left, times)?;
                self.add(
                    right,
                    if op == "+" {
                        times
                    } else {
                        times.checked_neg()?
                    },
                )
            }
            ("*", [factor, other]) if let Some(factor) = factor.constant() => {
                self.add(other, times.checked_mul(factor)?)
            }
            ("*", [other, factor]) if let Some(factor) = factor.constant() => {
                self.add(other, times.checked_mul(factor)?)
            }
            _ => {
                let term =
                    expr.with_children(expr.children().iter().map(Expr::simplified).collect());
                match self.terms.iter_mut().find(|it| it.0 == term) {
                    Some(known) => known.1 = known.1.checked_add(times)?,
                    None => self.terms.push((term, times)),
                }
                Some(())
            }
        }
    }

    /// The sum in the order that a person writes it, with what is added first.
    pub(crate) fn to_expr(&self) -> Expr {
        let constant = (self.constant != 0).then_some((Expr::Number(1), self.constant));
        let mut terms: Vec<_> = self.terms.iter().cloned().chain(constant).collect();
        terms.sort_by_key(|it| it.1 < 0);
        let mut sum = None;
        for (term, times) in terms {
            let size = if sum.is_some() {
                times.saturating_abs()
            } else {
                times
            };
            let term = match (term, size) {
                (Expr::Number(1), _) => Expr::Number(size),
                (term, 1) => term,
                (term, _) => call("*", [Expr::Number(size), term]),
            };
            sum = Some(match sum {
                Some(sum) => call(if times < 0 { "-" } else { "+" }, [sum, term]),
                None => term,
            });
        }
        sum.unwrap_or(Expr::Number(0))
    }
}
