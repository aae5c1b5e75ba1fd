//! The ways in which an input can be large, and how large one input is in each of them.

use crate::draw::caps::Caps;
use crate::instance::Instance;
use crate::language::expr::Id;
use crate::language::{Column, Description, MOST_VALUES, Role, Size};
use crate::text::grouped;

/// A quantity that every input of a problem has, such as N or the greatest value in a list.
pub struct Measure {
    pub name: String,
    /// Whether the measure says how much an input holds, and not how large a value is.
    pub is_size: bool,
    /// The greatest value that any input may have, if that is known.
    pub limit: Option<u64>,
    /// Whether some input is sure to be at the limit. A rule or another field may stand in the way.
    pub is_tight: bool,
}

impl Measure {
    /// A measure that is not a size, and that has no known limit.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            is_size: false,
            limit: None,
            is_tight: false,
        }
    }

    /// Whether a run that got this far has left larger inputs untried.
    pub fn falls_short(&self, reached: u64) -> bool {
        let wanted = |limit| if self.is_tight { limit } else { limit / 2 };
        self.limit.is_some_and(|limit| reached < wanted(limit))
    }
}

fn name_of(column: &Column) -> String {
    match (column.role, &*column.name) {
        (Role::OpenLength, "") => "repetitions".to_owned(),
        (Role::OpenLength, name) => format!("len({name})"),
        (_, name) => name.to_owned(),
    }
}

impl Description {
    /// The columns of the sizes, and then those of the other whole numbers.
    fn quantity_ids(&self) -> impl Iterator<Item = Id> {
        let is_number = |it: &Column| {
            it.size.is_none() && it.is_field() && it.symbols.is_empty() && it.notation.places == 0
        };
        self.ids(|it| it.size.is_some()).chain(self.ids(is_number))
    }

    /// The name and the bounds of each size and each field of whole numbers. A rule may keep every input
    /// from a bound.
    pub fn quantities(&self) -> Vec<(String, [i128; 2])> {
        let intervals = self.intervals();
        let quantity = |id: Id| (name_of(&self.columns[id]), intervals[id].into());
        self.quantity_ids().map(quantity).collect()
    }
}

impl Instance {
    /// The least and the greatest value of each of the [quantities](Description::quantities), if it has
    /// any. The other fields follow, with letters and words by their numbers.
    pub fn ranges(&self) -> Vec<Option<[i128; 2]>> {
        let range = |id: Id| {
            Some([
                *self.columns[id].iter().min()?,
                *self.columns[id].iter().max()?,
            ])
        };
        let mut ids = Vec::from_iter(self.description.quantity_ids());
        ids.extend(Vec::from_iter(
            self.description
                .ids(Column::is_field)
                .filter(|it| !ids.contains(it)),
        ));
        ids.into_iter().map(range).collect()
    }
}

pub struct Measures {
    pub all: Vec<Measure>,
    /// For each measure, its column, and whether it is the sum of the column's values or their
    /// greatest.
    sources: Vec<(Id, bool)>,
}

impl Measures {
    pub fn new(description: &Description) -> Self {
        let is_summed = |it: &Column| it.size == Some(Size::Count) && it.depth > 0;
        let greatest = description.quantity_ids();
        let sums = description.ids(is_summed).map(|id| (id, true));
        let sources: Vec<_> = greatest.map(|id| (id, false)).chain(sums).collect();

        let intervals = description.intervals();
        let measure = |&(id, is_sum): &(Id, bool)| {
            let (column, (low, high)) = (&description.columns[id], intervals[id]);
            let name = name_of(column);
            if is_sum {
                return Measure::new(&format!("sum({name})"));
            }
            let total = description.total(id).filter(|_| low >= 0);
            let high = total.map_or(high, |total| high.min(total));
            let repetitions = column.size.and_then(|_| description.most_by_totals(id));
            let is_cut = repetitions.is_some_and(|it| it < high);
            let high = repetitions.map_or(high, |it| high.min(it));
            let mut rules = description.rules.iter();
            Measure {
                name,
                is_size: column.size.is_some(),
                limit: low.unsigned_abs().max(high.unsigned_abs()).try_into().ok(),
                is_tight: column.depends_on.is_empty()
                    && !is_cut
                    && !rules.any(|rule| rule.kind.mentions().contains(&id)),
            }
        };
        Self {
            all: sources.iter().map(measure).collect(),
            sources,
        }
    }

    pub fn take(&self, case: &Instance, values: &mut [u64]) {
        let columns = case.columns();
        for (value, &(id, is_sum)) in values.iter_mut().zip(&self.sources) {
            let each = columns[id].iter().map(|it| it.unsigned_abs() as u64);
            *value = each.fold(
                0,
                if is_sum {
                    u64::saturating_add
                } else {
                    u64::max
                },
            );
        }
    }

    /// Why the drawn cases stayed small in this measure, and what the user can do about it.
    pub fn why_small(
        &self,
        measure: usize,
        description: &Description,
        caps: &Caps,
    ) -> Option<String> {
        let id = self.sources[measure].0;
        let depends_on = &description.columns[id].depends_on;
        if (caps.0.iter()).any(|cap| cap.0 == id || depends_on.contains(&cap.0)) {
            return Some("leave out --max, which a slow right program does not need".to_owned());
        }
        if description.is_too_large(id) {
            let most = grouped(MOST_VALUES as u64);
            return Some(format!(
                "a described input has at most {most} values, so replay a larger one of your own"
            ));
        }
        description.rule_against_size()
    }

    /// The name that `--max` knows the measure's field by, if it has one.
    pub fn field<'a>(&self, measure: usize, description: &'a Description) -> Option<&'a str> {
        let name = &description.columns[self.sources[measure].0].name;
        (!name.is_empty()).then_some(name)
    }
}
