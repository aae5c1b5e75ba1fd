//! The online judges, and the limits that they set.

use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnlineJudge {
    Atcoder,
    Boj,
    Codeforces,
    Kattis,
}

/// How a judge raises a problem's limits for one runtime: a factor, and then a sum on top.
#[derive(Clone, Copy)]
pub struct Extra {
    pub seconds: (u32, u64),
    pub mebibytes: (u64, u64),
}

impl OnlineJudge {
    /// The judge whose site a link leads to.
    pub fn of_link(link: &str) -> Option<Self> {
        let sites = [
            ("atcoder.jp", Self::Atcoder),
            ("acmicpc.net", Self::Boj),
            ("boj.kr", Self::Boj),
            ("codeforces.com", Self::Codeforces),
            ("kattis.com", Self::Kattis),
        ];
        let site = sites.into_iter().find(|(host, _)| link.contains(host));
        site.map(|(_, judge)| judge)
    }

    /// The judge's name, as `--judge` takes it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Extra {
    pub const NONE: Self = Self {
        seconds: (1, 0),
        mebibytes: (1, 0),
    };

    #[cfg(test)]
    pub(crate) fn times(factor: u32) -> Self {
        Self {
            seconds: (factor, 0),
            ..Self::NONE
        }
    }

    pub fn time(self, limit: Duration) -> Duration {
        limit * self.seconds.0 + Duration::from_secs(self.seconds.1)
    }

    /// The raised memory limit. Both limits are in bytes.
    pub fn memory(self, limit: u64) -> u64 {
        limit * self.mebibytes.0 + (self.mebibytes.1 << 20)
    }
}

/// How long the judge lets a program run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    /// The limit is the same for every language.
    Flat(Duration),
    /// Slower languages get the judge's usual extra time.
    Extended(Duration),
    /// The limit is not stated, and follows from the time of the accepted submissions.
    Derived(Duration),
}

impl Default for Extra {
    fn default() -> Self {
        Self::NONE
    }
}
