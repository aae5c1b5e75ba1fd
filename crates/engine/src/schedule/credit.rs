//! Keeps dear cases from crowding out cheap ones, in a stream that holds both.
//!
//! Each case that comes up is worth a little time. One that takes more leaves a debt at its scale. Cases
//! of that scale and above are then left out, until their worth has paid the debt.

use std::time::Duration;

use crate::case::Case;

/// What a case is worth, beyond twice the cost of the cheapest.
const WORTH: Duration = Duration::from_millis(5);

/// How large a case is: its count of numbers, and their mean. Both are rounded down, so that there are
/// few scales.
#[derive(Clone, Copy)]
struct Scale([u128; 2]);

impl Scale {
    fn of(case: &Case) -> Self {
        let rounded = |number: u128, bits: u32| {
            let lost = (u128::BITS - number.leading_zeros()).saturating_sub(bits);
            number >> lost << lost
        };
        let weight = case.weight();
        let count = weight.numbers.max(1) as u128;
        // One more item may double the time of a brute force, so the count is kept more exactly.
        Self([rounded(count, 4), rounded(weight.sum / count, 1)])
    }

    fn reaches(self, other: Self) -> bool {
        self.0[0] >= other.0[0] && self.0[1] >= other.0[1]
    }
}

#[derive(Default)]
pub(crate) struct Credit {
    /// The seconds that are owed from each scale on. Less than nothing is owed after a refund.
    debts: Vec<(Scale, f64)>,
    cheapest: Option<Duration>,
}

impl Credit {
    fn worth(&self) -> Duration {
        WORTH + 2 * self.cheapest.unwrap_or_default()
    }

    /// The debts that bear on the case.
    fn debts_of(&mut self, case: &Case) -> impl Iterator<Item = &mut f64> {
        let scale = (!self.debts.is_empty()).then(|| Scale::of(case));
        let bears = move |it: &&mut (Scale, f64)| scale.is_some_and(|scale| scale.reaches(it.0));
        self.debts.iter_mut().filter(bears).map(|it| &mut it.1)
    }

    /// Whether the case may run. If not, its worth goes toward a debt.
    pub(crate) fn admits(&mut self, case: &Case) -> bool {
        let worth = self.worth().as_secs_f64();
        let debt = self.debts_of(case).find(|it| **it > 0.0);
        debt.map(|it| *it -= worth).is_none()
    }

    /// Notes what one case has cost, so that the worth of a case is never less than the least cost.
    pub(crate) fn note(&mut self, cost: Duration) {
        self.cheapest = Some(self.cheapest.map_or(cost, |it| it.min(cost)));
    }

    /// Charges to this case whatever the last `count` cases have cost beyond their worth.
    pub(crate) fn charge(&mut self, case: &Case, count: u32, cost: Duration) {
        let excess = cost.saturating_sub(self.worth() * count).as_secs_f64();
        if excess == 0.0 {
            return;
        }
        let scale = Scale::of(case);
        match self.debts.iter_mut().find(|it| it.0.0 == scale.0) {
            Some(debt) => debt.1 += excess,
            None => self.debts.push((scale, excess)),
        }
    }

    /// Lowers every debt that bears on the case.
    pub(crate) fn refund(&mut self, case: &Case, time: Duration) {
        self.debts_of(case).for_each(|it| *it -= time.as_secs_f64());
    }

    pub(crate) fn forgive_all(&mut self) {
        self.debts.clear();
    }
}
