//! How long a run of the subject may take, and what a slow one means.
//!
//! | Module | Decides |
//! | --- | --- |
//! | `timer` | How long a case should take, going by the runs so far. |
//! | `pacer` | How long a search waits for a case, and which cases it sets aside. |
//! | `examine` | Whether a case that did not end is a hang, or just slow. |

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

/// No single wait takes more than one part in this many of a budget.
const WAIT_SHARE: u32 = 4;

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
