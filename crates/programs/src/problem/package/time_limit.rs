//! Works out the time limit of a package that states none, as its judge would: from the time that its
//! accepted submissions take on this machine.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::subject::Subject;
use sharkfuzz_engine::subject::execution::{End, Mode};
use sharkfuzz_engine::system::interrupt::Interrupted;
use sharkfuzz_engine::system::parallel;

use crate::build::cache::Cache;
use crate::build::key::Key;
use crate::helpers::helper::Helper;

/// A submission is timed for about this long, on the largest tests first. If that is not enough for all,
/// some slow ones have been among them.
const TIMING: Duration = Duration::from_secs(3);

/// The limit, in whole seconds. `largest` gives more inputs to time, for a package that has too few.
pub(crate) fn derive(
    accepted: &[Arc<Helper>],
    multiplier: f64,
    mut tests: Vec<Case>,
    largest: impl FnOnce() -> Result<Vec<Case>>,
) -> Result<Duration> {
    let (cache, mut key) = (Cache::open()?, Key::new("slowest accepted"));
    key = accepted.iter().fold(key, |key, it| it.add_to(key));
    key = tests
        .iter()
        .fold(key, |key, it| key.with(it.fingerprint().to_le_bytes()));
    let slowest = match cache.recall(&key).and_then(|it| it.parse().ok()) {
        Some(known) => known,
        None => {
            let progress = Progress::new("the package");
            progress.doing("timing the accepted submissions");
            tests.extend(largest()?);
            tests.sort_by_key(|it| Reverse(it.work()));
            let times = parallel::map(accepted, parallel::all_cores(), |it| {
                longest_run(it, &tests)
            });
            let slowest = Result::<Vec<_>>::from_iter(times)?.into_iter().max();
            let slowest = slowest.unwrap_or_default().as_secs_f64();
            cache.remember(&key, &slowest.to_string())?;
            slowest
        }
    };
    Ok(Duration::from_secs((slowest * multiplier).ceil() as u64)
        .clamp(Duration::from_secs(1), Duration::from_secs(3600)))
}

fn longest_run(program: &Helper, tests: &[Case]) -> Result<Duration> {
    let (mut longest, mut spent) = (Duration::ZERO, Duration::ZERO);
    for case in tests {
        match program.run(case, Mode::Fastest, program.timeout, 0) {
            Ok(run) => {
                spent += run.elapsed;
                // A submission that fails is at fault, and sets no limit.
                if run.end == End::Finished {
                    longest = longest.max(run.cpu);
                }
            }
            Err(error) if error.is::<Interrupted>() => return Err(error),
            Err(_) => break,
        }
        if spent > TIMING {
            break;
        }
    }
    Ok(longest)
}
