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

use super::Package;
use crate::build::cache::Cache;
use crate::build::key::Key;
use crate::helpers::helper::Helper;
use crate::problem::inputs::UserInputs;

/// A submission is timed for about this long, on the largest tests first. If that is not enough for all,
/// some slow ones have been among them.
const TIMING: Duration = Duration::from_secs(3);

/// The limit in whole seconds, if the package's judge would work one out. A remark says how.
pub(in crate::problem) fn derive(
    package: &Package,
    accepted: &[Arc<Helper>],
    UserInputs { inputs, fixed, .. }: &UserInputs,
    remarks: &mut Vec<String>,
) -> Result<Option<Duration>> {
    let Some(multiplier) = package.time_multiplier.filter(|_| !accepted.is_empty()) else {
        return Ok(None);
    };
    let mut tests = fixed.get(&*inputs.format)?;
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
            if !package.has_secret_tests && inputs.generator.is_some() {
                // Samples are far too small to time.
                tests.extend(Result::<Vec<_>>::from_iter(
                    inputs.block("max", 0, 0).take(3),
                )?);
            }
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
    let seconds = ((slowest * multiplier).ceil() as u64).clamp(1, 3600);
    remarks.push(format!(
        "the package states no time limit, so it is {seconds} s: {multiplier} times that of the slowest accepted submission here, rounded up"
    ));
    Ok(Some(Duration::from_secs(seconds)))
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
