//! Goes from one checked edit to the next.

use std::sync::OnceLock;

use anyhow::Result;
use sharkfuzz_describe::{Rng, counted, grouped};
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::commands::session::Session;
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::judge::comparison::Comparison;
use sharkfuzz_engine::progress::Progress;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::system::{clock, deadline, interrupt};
use sharkfuzz_engine::text::escape;
use sharkfuzz_engine::verdict::Kind;
use sharkfuzz_programs::{Rebuilder, Refusal};

use super::check::{Check, Checked, FEWEST_CASES};
use super::schedule::Schedule;
use super::version::{Search, Version, are_alike};
use super::{Request, copy};
use crate::report::{Fix, Repair};
use crate::{Proposal, Round, Setting, Target, is_mendable, patch};

pub(super) struct Repairer<'a> {
    rebuilder: &'a Rebuilder,
    comparison: Comparison,
    jobs: usize,
    use_corpus: bool,
    cases: Option<u64>,
    seeds: Rng,
    schedule: Schedule,
    progress: &'a Progress,
    /// The program with all fixes so far, until a round takes it.
    current: Option<Version<'a>>,
    text: String,
    /// Its search, once it has a fix.
    last_search: Option<Run>,
    /// The inputs of findings and refutations.
    witnesses: Vec<Case>,
    stored: Vec<Case>,
    has_built_draft: bool,
    repair: Repair,
    pub(super) remarks: Vec<String>,
}

/// An edit, with the program that it gives and that program's search.
struct Step<'a> {
    proposal: Proposal,
    version: Version<'a>,
    search: Run,
    cases: u64,
}

enum Found<'a> {
    Checked(Box<Step<'a>>),
    /// No edit removes a finding, but this one mends some of these cases.
    NearMiss(Proposal, Box<Version<'a>>, Vec<Case>),
    Nothing,
}

impl<'a> Repairer<'a> {
    pub(super) fn new(
        original: Version<'a>,
        rebuilder: &'a Rebuilder,
        session: &Session,
        request: &Request,
        schedule: Schedule,
        progress: &'a Progress,
    ) -> Self {
        Self {
            rebuilder,
            comparison: session.comparison(original.oracle.problem),
            jobs: session.jobs,
            use_corpus: request.use_corpus,
            cases: request.cases,
            seeds: Rng::new(request.seed, u64::MAX - 1),
            schedule,
            progress,
            text: original.text.clone(),
            current: Some(original),
            last_search: None,
            witnesses: Vec::new(),
            stored: Vec::new(),
            has_built_draft: false,
            repair: Repair::default(),
            remarks: Vec::new(),
        }
    }

    /// `first` is the search of the unedited program. After an error, the fixes so far still hold.
    pub(super) fn run(&mut self, first: &Run, stored: Vec<Case>) -> Result<()> {
        self.stored = stored;
        while let Some(version) = self.current.take() {
            let last = self.last_search.take();
            let steps = self.next_steps(&version, last.as_ref().unwrap_or(first));
            self.last_search = last;
            let mut steps = steps?;
            let Some(step) = steps.pop() else { break };
            let mended = self.mended(first, &step)?;
            for partner in steps {
                self.add_fix(&partner.proposal, &mended, step.cases, true);
            }
            self.add_fix(&step.proposal, &mended, step.cases, false);
            (self.current, self.last_search) = (Some(step.version), Some(step.search));
        }
        Ok(())
    }

    /// What was found, and the text with all fixes.
    pub(super) fn finish(mut self) -> (Repair, String) {
        if let Some(run) = self.last_search {
            let is_complete = run.findings.is_empty();
            self.repair
                .fixes
                .iter_mut()
                .for_each(|it| it.complete = is_complete);
            self.repair.caveats = if is_complete { run.caveats } else { Vec::new() };
            self.repair.remaining = run.findings.into_iter().chain(run.notes).collect();
        }
        (self.repair, self.text)
    }

    /// One checked edit, or two that only work together, or none.
    fn next_steps(&mut self, version: &Version<'a>, search: &Run) -> Result<Vec<Step<'a>>> {
        let (proposal, edited, starts) = match self.round(version, search, false)? {
            Found::Checked(step) => return Ok(vec![*step]),
            Found::NearMiss(proposal, edited, failing) if self.schedule.has_time_for_trials() => {
                (proposal, *edited, failing)
            }
            _ => return Ok(Vec::new()),
        };
        // Two bugs that both give wrong answers are one finding, which neither edit removes alone.
        let counts = (self.repair.edits_tried, self.repair.edits_untried);
        let its_search = edited.search(
            self.fresh_search(&starts),
            self.schedule.short_search(),
            false,
        )?;
        let second = self.round(&edited, &its_search, true);
        (self.repair.edits_tried, self.repair.edits_untried) = counts;
        self.repair.is_exhaustive = true;
        let first = Step {
            proposal,
            version: edited,
            search: its_search,
            cases: 0,
        };
        Ok(match second? {
            Found::Checked(second) if second.search.findings.is_empty() => vec![first, *second],
            _ => Vec::new(),
        })
    }

    fn round(
        &mut self,
        version: &Version<'a>,
        search: &Run,
        must_be_whole: bool,
    ) -> Result<Found<'a>> {
        let findings = Vec::from_iter(search.findings_and_notes().filter(|it| is_mendable(it)));
        if findings.is_empty() {
            return Ok(Found::Nothing);
        }
        (self.repair.edits_tried, self.repair.edits_untried) = (0, 0);
        self.repair.is_exhaustive = false;
        if interrupt::requested() || (self.has_built_draft && !self.schedule.has_time_for_trials())
        {
            return Ok(Found::Nothing);
        }
        self.progress
            .doing("finding the lines that failing cases run");
        self.witnesses
            .extend(findings.iter().map(|it| it.case.clone()));
        let (targets, comparison) = (
            Target::all(findings, &version.oracle)?,
            self.comparison.clone(),
        );
        let setting = Setting {
            bars: version.bars.as_ref(),
            rebuilder: self.rebuilder,
            text: &version.text,
            oracle: &version.oracle,
            comparison: &comparison,
            targets: &targets,
            seed: self.seeds.word(),
            jobs: self.jobs,
            most_edits: self.schedule.most_edits(self.has_built_draft),
            preparation: self.schedule.preparation(),
            progress: self.progress,
        };
        let Some(mut round) = Round::start(setting, self.schedule.end_of_sweep())? else {
            self.remarks.extend((!interrupt::requested()).then(|| {
                "the time was up before its edits were listed, so raise --time".to_owned()
            }));
            return Ok(Found::Nothing);
        };
        if !std::mem::replace(&mut self.has_built_draft, true) {
            self.schedule.extend(round.first_build);
        }
        // A proposal that has only met a bar which the unedited program passes gets another check.
        let mut again = None;
        loop {
            let end = self.schedule.end_of_trials();
            let proposal = match again.take() {
                Some(proposal) => Ok(Some(proposal)),
                None => deadline::within(end, || round.propose(must_be_whole)),
            };
            (self.repair.edits_tried, self.repair.edits_untried) = round.counts();
            let Some(proposal) = proposal? else { break };
            self.progress
                .doing(&format!("checking an edit of line {}", proposal.line));
            let Some(edited) = self.build(version, &round, &proposal)? else {
                continue;
            };
            let (starts, known) = (
                self.witnesses.clone(),
                [&self.witnesses[..], &self.stored].concat(),
            );
            let check = Check {
                before: version,
                after: &edited,
                removed: proposal
                    .removed
                    .iter()
                    .map(|&it| (it, &targets[it]))
                    .collect(),
                is_whole: proposal.is_whole,
                known: &known,
                search: self.fresh_search(&starts),
                jobs: self.jobs,
                schedule: self.schedule,
                excused: OnceLock::new(),
            };
            match check.run()? {
                Checked::Passed(search, cases) => {
                    return Ok(Found::Checked(Box::new(Step {
                        proposal,
                        version: edited,
                        search: *search,
                        cases,
                    })));
                }
                Checked::Refuted(cases) if round.lift_bars(cases.iter().map(|it| &it.0))? => {
                    again = Some(proposal)
                }
                Checked::Refuted(cases) => {
                    self.witnesses.extend(cases.iter().map(|it| it.0.clone()));
                    let refute = || round.refute(proposal, &cases);
                    if deadline::attempt(self.schedule.end_of_sweep(), refute)?.is_none()
                        || deadline::has_passed(self.schedule.end())
                    {
                        return Ok(Found::Nothing);
                    }
                }
                Checked::OneAnswer => {
                    self.remarks.push(format!(
                        "an edit of line {} passed, but every right answer was the same, so it is not offered; add a sample with another",
                        proposal.line
                    ));
                    return Ok(Found::Nothing);
                }
                Checked::TooFew(cases) => {
                    let (line, cases) = (proposal.line, counted(cases, "new case"));
                    let fewest = grouped(FEWEST_CASES);
                    self.remarks.push(match interrupt::requested() {
                        true => format!("the check of an edit of line {line} was interrupted after {cases}"),
                        false => format!("an edit of line {line} had passed {cases} when the time was up; it takes {fewest} to offer one, so raise --time"),
                    });
                    return Ok(Found::Nothing);
                }
            }
        }
        self.repair.is_exhaustive = round.has_tried_all();
        // A pair gets its turn only once every single edit has had one.
        if must_be_whole || !self.repair.is_exhaustive || !self.schedule.has_time_for_trials() {
            return Ok(Found::Nothing);
        }
        self.progress
            .doing("looking for two edits that work together");
        let end = Some(clock::now() + 3 * self.schedule.preparation());
        let nearest = deadline::within(end, || round.nearest_miss())?;
        let Some(nearest) = nearest else {
            return Ok(Found::Nothing);
        };
        Ok(match self.build(version, &round, &nearest)? {
            Some(edited) => Found::NearMiss(nearest, Box::new(edited), round.failing_cases()),
            None => Found::Nothing,
        })
    }

    /// `None` if the edit only compiles in a draft.
    fn build(
        &self,
        version: &Version<'a>,
        round: &Round<'_>,
        proposal: &Proposal,
    ) -> Result<Option<Version<'a>>> {
        match version.edited(self.rebuilder, &proposal.text, round.barred(proposal)) {
            Err(error) if error.is::<Refusal>() => Ok(None),
            built => built.map(Some),
        }
    }

    fn fresh_search<'s>(&mut self, starts: &'s [Case]) -> Search<'s> {
        Search {
            seed: self.seeds.word() >> 32,
            use_corpus: self.use_corpus,
            cases: self.cases,
            starts,
        }
    }

    /// The places of the unedited program's findings, and of its notes, that are gone with this step.
    fn mended(&self, first: &Run, step: &Step<'_>) -> Result<[Vec<usize>; 2]> {
        let is_gone = |finding: &Finding| {
            let is_left = step
                .search
                .findings_and_notes()
                .any(|it| are_alike(it, finding));
            let fails = || {
                anyhow::Ok(
                    step.version
                        .oracle
                        .judge(&finding.case, Ask::Briefly)?
                        .is(finding.kind()),
                )
            };
            let is_settled =
                step.search.findings.is_empty() || finding.kind() == Kind::UndefinedBehavior;
            anyhow::Ok(is_mendable(finding) && !is_left && (is_settled || !fails()?))
        };
        let gone = |findings: &[Finding], earlier: fn(&Fix) -> &Vec<usize>| {
            let mut places = Vec::new();
            for (place, finding) in findings.iter().enumerate() {
                if !self
                    .repair
                    .fixes
                    .iter()
                    .any(|it| earlier(it).contains(&place))
                    && is_gone(finding)?
                {
                    places.push(place);
                }
            }
            anyhow::Ok(places)
        };
        Ok([
            gone(&first.findings, |it| &it.mends)?,
            gone(&first.notes, |it| &it.mends_notes)?,
        ])
    }

    fn add_fix(
        &mut self,
        proposal: &Proposal,
        mended: &[Vec<usize>; 2],
        cases: u64,
        needs_next: bool,
    ) {
        let hunks = patch::hunks(&self.text, &proposal.text);
        let line = hunks.first().map_or(proposal.line, |it| it.line);
        let before = Vec::from_iter(hunks.iter().flat_map(|it| it.before.clone())).join("\n");
        let after = Vec::from_iter(hunks.iter().flat_map(|it| it.after.clone())).join("\n");
        let shown = if after.is_empty() {
            format!("delete {}", before.trim())
        } else {
            after.trim().to_owned()
        };
        self.progress
            .say(&format!("found an edit of line {line}: {}", escape(&shown)));
        let [mends, mends_notes] = mended.clone();
        self.repair.fixes.push(Fix {
            line,
            before,
            after,
            hunks,
            patch: copy::patch(self.rebuilder, &self.text, &proposal.text),
            kind: proposal.kind,
            mends,
            mends_notes,
            complete: false,
            needs_next,
            cases,
            other_lines: if needs_next {
                Vec::new()
            } else {
                proposal.other_lines.clone()
            },
        });
        self.text.clone_from(&proposal.text);
    }
}
