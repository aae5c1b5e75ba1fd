//! Every decision that depends on time: how long a run may take, what a slow one means, and how a
//! search spends its budget.
//!
//! | Module | Decides |
//! | --- | --- |
//! | `timer` | How long a case should take, going by the runs so far. |
//! | `pacer` | How long a search waits for a case, and which cases it sets aside or skips. |
//! | `examine` | Whether a case that did not end is a hang, or just slow. |
//! | `budget` | When each kind of work must end, and what share of the time goes to checks. |
//!
//! What a slow right program is spared is learned in `judge::cost`.

pub(crate) mod budget;
pub(crate) mod examine;
pub(crate) mod pacer;
#[cfg(test)]
mod tests;
pub(crate) mod timer;

use std::time::Duration;

use crate::case::Case;
use crate::system::clock;

/// The limit for one run, unless the user sets another or the judge allows more.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// More than any sound subject needs for a small case.
pub const SMALL_CASE: Duration = Duration::from_secs(1);

/// How long a case may run before it is examined, where the judge's limit is not known.
const DEFAULT_PATIENCE: Duration = Duration::from_secs(2);

/// A case hangs if it outlasts the timeout, and that is this many times the estimate for its size.
const CLIFF: u32 = 8;

/// A large case that runs this long is heavy.
const HEAVY: Duration = Duration::from_millis(50);

/// Heavy cases get one part in this many of a budget, and no single wait takes more than that part.
const HEAVY_SHARE: u32 = 4;

/// The heavy cases of the first block, which reach the limits, get one part in this many of a budget.
const FIRST_HEAVY_SHARE: u32 = 2;

/// Fresh runs that check warm ones, and sanitized runs, each get one part in this many of the time.
const CHECK_SHARE: u32 = 10;

/// On a case that the user did not ask for, a right program gets one part in this many of the timeout.
const BRUTE_FORCE_SHARE: u32 = 10;

/// Once a right program's slow runs have had one part in this many of a budget, it gets only quick
/// cases.
const SLOW_ANSWERS_SHARE: u32 = 3;

/// Machines differ, so a run is too slow only if it takes this many times the judge's limit.
const TOO_SLOW: u32 = 2;

/// A search with no `--time` goes on for up to this long, if it has run too few cases.
pub(crate) const OVERTIME: Duration = Duration::from_secs(60);

/// The subject's timeout. It is a little over what is too slow, so that such a run can be told from a
/// hang.
fn default_timeout(judge_limit: Option<Duration>) -> Duration {
    DEFAULT_TIMEOUT.max(judge_limit.unwrap_or_default() * TOO_SLOW * 9 / 8)
}

/// The timeout for a helper program: the default, or a little over the judge's limit if that is more.
pub fn helper_timeout(judge_limit: Option<Duration>) -> Duration {
    DEFAULT_TIMEOUT.max(judge_limit.unwrap_or_default() * 5 / 4)
}

/// How long a right program gets for a case of a search, given its quickest run.
pub(super) fn brute_force_limit(
    timeout: Duration,
    quickest: Option<Duration>,
    case: &Case,
) -> Duration {
    let share = timeout / BRUTE_FORCE_SHARE;
    let limit = match (quickest, case.file()) {
        (Some(quickest), None) => share + 3 * quickest,
        // A stored case gets longer, since someone chose it. So does any case until one has been
        // answered, since the program may just be slow to start.
        _ => 3 * (share + quickest.unwrap_or_default()),
    };
    limit.min(timeout)
}

/// Whether the case is too small for any sound method to be slow on it.
pub fn is_small(case: &Case) -> bool {
    case.weight().numbers <= 100 && case.work() <= 2000
}

/// Yields once for each rerun that confirms a failure, after a first run that starts now. There is at
/// least one rerun, and there are up to seven if they are quick.
pub(crate) fn reruns() -> impl Iterator<Item = usize> {
    let started = clock::now();
    (0..7).take_while(move |&done| done == 0 || clock::since(started) <= Duration::from_millis(60))
}
