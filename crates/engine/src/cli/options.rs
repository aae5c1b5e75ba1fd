//! The options that both command lines have.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::commands::generate::random_seed;
use crate::commands::many::TIME_PER_PROGRAM;
use crate::commands::session::{Choice, ReplayCommand, Session};
use crate::commands::stress::Stress;
use crate::corpus::Corpus;
use crate::judge::timing::OVERTIME;
use crate::search::{Plan, Shard};
use crate::system::parallel::all_cores;
use crate::text::option;

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);

#[derive(Args)]
pub struct SearchOptions {
    /// Seed of the generated cases [default: random]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Stop after this many generated cases
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Search for this long; compiling comes on top, and shrinking may run a little over [default: 10s, unless --cases is given]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Stop at the first finding
    #[arg(long)]
    pub first: bool,
    /// Run only generated cases of this profile
    #[arg(long, value_name = "P")]
    pub profile: Option<String>,
    /// Don't try stored cases first; findings are still saved
    #[arg(long)]
    pub no_corpus: bool,
    /// Run only part I of N of the cases, I from 0; give every part the same --seed
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

#[derive(Args)]
pub struct Common {
    /// How many cases to run at once [default: all cores]
    #[arg(long, short, value_name = "J", value_parser = jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Where findings are saved
    #[arg(
        long,
        value_name = "DIR",
        env = "SHARKFUZZ_CORPUS",
        default_value = "corpus"
    )]
    pub corpus: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Count notes as findings
    #[arg(long)]
    pub strict: bool,
}

impl Common {
    pub fn corpus(&self) -> Corpus {
        let root = self.corpus.clone();
        Corpus { root }
    }

    pub fn plan(&self) -> Plan {
        Plan {
            strict: self.strict,
            jobs: self.jobs.map_or_else(all_cores, usize::from),
            ..Plan::default()
        }
    }

    pub fn session(
        &self,
        choice: Choice,
        label: String,
        mut command: ReplayCommand,
        timeout: Option<Duration>,
    ) -> Session {
        if let Some(time) = timeout.map(humantime::format_duration) {
            command
                .options
                .extend(option("--timeout", time.to_string()));
        }
        if self.strict {
            command.options.push("--strict".to_owned());
        }
        Session {
            command: Some(command),
            shows_progress: true,
            corpus: self.corpus(),
            jobs: self.plan().jobs,
            strict: self.strict,
            timeout,
            ..Session::new(choice, &label)
        }
    }
}

impl SearchOptions {
    /// The request for one problem, when this many `problems` share the time.
    pub fn request(&self, session: &Session, problems: usize) -> Stress {
        let mut request = self.request_with(DEFAULT_BUDGET, session.plan());
        request.plan.time = request.plan.time.map(|it| it / problems as u32);
        request
    }

    /// The request for this many `programs` in one run.
    pub fn request_for_many(&self, common: &Common, programs: usize) -> Stress {
        let time = DEFAULT_BUDGET + TIME_PER_PROGRAM * (programs as u32 - 1);
        self.request_with(time, common.plan())
    }

    fn request_with(&self, default_time: Duration, plan: Plan) -> Stress {
        Stress {
            seed: self.seed.unwrap_or_else(random_seed),
            profile: self.profile.clone(),
            use_corpus: !self.no_corpus,
            starts: Vec::new(),
            plan: Plan {
                cases: self.cases,
                time: self.time.or(self.cases.is_none().then_some(default_time)),
                overtime: Some(if self.time.is_some() {
                    Duration::ZERO
                } else {
                    OVERTIME
                }),
                first: self.first,
                shard: self.shard,
                ..plan
            },
        }
    }
}

/// Parses "30s", "1m30s", "500ms", or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let seconds = text.parse().ok();
    let bare = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = bare.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero() && *time <= YEAR)
        .ok_or_else(|| "give a time such as 500ms, 30s or 2m, up to a year".into())
}

fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    let jobs = text.parse::<NonZeroUsize>().ok();
    jobs.filter(|jobs| jobs.get() <= 1024)
        .ok_or_else(|| "give a number from 1 to 1024".into())
}

pub fn cap(text: &str) -> Result<(String, i128), String> {
    let parsed = text
        .split_once('=')
        .and_then(|(name, most)| Some((name.trim().to_owned(), most.trim().parse().ok()?)));
    parsed.ok_or_else(|| "expected a field's name and an integer, as in N=8".to_owned())
}
