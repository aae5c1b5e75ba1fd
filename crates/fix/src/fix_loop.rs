//! Goes from one checked edit to the next.

use std::sync::OnceLock;

use anyhow::Result;
use sharkfuzz_describe::Rng;
use sharkfuzz_engine::case::Case;
use sharkfuzz_engine::commands::stored::Stored;
use sharkfuzz_engine::finding::Finding;
use sharkfuzz_engine::judge::Ask;
use sharkfuzz_engine::report::Run;
use sharkfuzz_engine::system::{clock, deadline, interrupt};
use sharkfuzz_engine::text::escape;
use sharkfuzz_engine::verdict::Kind;

use crate::check::{CheckResult, EditCheck};
use crate::job::FixJob;
use crate::report::{Fix, Repair, copy, patch};
use crate::revision::{Revision, SearchAim};
use crate::schedule::FixSchedule;
use crate::search::{EditSearch, ProposedEdit};
use crate::targets::{Targets, are_alike, is_flaky, is_mendable};

pub(crate) struct FixLoop<'a> {
    job: &'a FixJob<'a>,
    seeds: Rng,
    schedule: FixSchedule,
    /// The inputs of all findings and refutations so far.
    witnesses: Vec<Case>,
    /// The problem's fixed cases, and those of the corpus.
    stored: Vec<Case>,
    has_built_draft: bool,
    /// The program with all fixes so far.
    pub(crate) text: String,
    pub(crate) repair: Repair,
    pub(crate) remarks: Vec<String>,
}

/// An edit that has passed its check.
struct CheckedEdit<'a> {
    proposal: ProposedEdit,
    /// An earlier edit that was checked only together with this one.
    partner: Option<ProposedEdit>,
    revision: Revision<'a>,
    /// The search of that revision for failures.
    run: Run,
    /// How many new cases the check ran.
    cases: u64,
}

impl<'a> CheckedEdit<'a> {
    fn new(proposal: ProposedEdit, revision: Revision<'a>, run: Run, cases: u64) -> Self {
        Self {
            proposal,
            partner: None,
            revision,
            run,
            cases,
        }
    }
}

enum FoundEdit<'a> {
    Checked(Box<CheckedEdit<'a>>),
    /// No edit removes a finding, but this one mends some of these failing cases.
    NearMiss(ProposedEdit, Vec<Case>),
}

impl<'a> FixLoop<'a> {
    pub(crate) fn new(job: &'a FixJob<'a>, schedule: FixSchedule) -> Self {
        Self {
            job,
            seeds: Rng::new(job.request.seed, u64::MAX - 1),
            schedule,
            witnesses: Vec::new(),
            stored: Vec::new(),
            has_built_draft: false,
            text: job.rebuilder.text().to_owned(),
            repair: Repair::default(),
            remarks: Vec::new(),
        }
    }

    pub(crate) fn load_stored_cases(&mut self) -> Result<()> {
        if self.job.request.use_corpus {
            self.stored = Stored::load(self.job.problem, &self.job.session.corpus)?.cases();
        }
        Ok(())
    }

    /// Adds fixes until no more are found. `first` is the search of the unedited program. After an
    /// error, the fixes so far still hold.
    pub(crate) fn run(&mut self, unedited: &Revision<'a>, first: &Run) -> Result<()> {
        let mut next = self.next_edit(unedited, first)?;
        while let Some(edit) = next {
            self.record(first, &edit)?;
            next = self.next_edit(&edit.revision, &edit.run)?;
        }
        Ok(())
    }

    /// Finds an edit for the findings of `run`, or else two edits that only work together.
    fn next_edit(&mut self, revision: &Revision<'a>, run: &Run) -> Result<Option<CheckedEdit<'a>>> {
        if let Some(edit) = self.give_first_values(revision, run)? {
            return Ok(Some(edit));
        }
        let (first, failing) = match self.find_edit(revision, run, false)? {
            Some(FoundEdit::Checked(edit)) => return Ok(Some(*edit)),
            Some(FoundEdit::NearMiss(proposal, failing)) => (proposal, failing),
            None => return Ok(None),
        };
        // Two bugs that both give wrong answers are one finding, which neither edit removes alone.
        let edited = revision.edited(&first.text, &first.traps)?;
        let Some(edited) = edited.filter(|_| self.schedule.has_time_for_trials()) else {
            return Ok(None);
        };
        let run = edited.stress(SearchAim::Survey, self.new_seed(), failing, self.schedule)?;
        // The report counts only the single edits.
        let counts = self.repair.counts;
        let second = self.find_edit(&edited, &run, true);
        self.repair.counts = counts;
        Ok(match second? {
            Some(FoundEdit::Checked(mut second)) if second.run.findings.is_empty() => {
                second.partner = Some(first);
                Some(*second)
            }
            _ => None,
        })
    }

    /// Checks [the edit that gives first values](ProposedEdit::of_first_values), if there is one.
    fn give_first_values(
        &mut self,
        revision: &Revision<'a>,
        run: &Run,
    ) -> Result<Option<CheckedEdit<'a>>> {
        let targets = Targets::of(run);
        let is_due = !run.findings.is_empty() && self.schedule.has_time_for_trials();
        let proposal = is_due.then(|| ProposedEdit::of_first_values(revision, &targets));
        let Some(proposal) = proposal.flatten() else {
            return Ok(None);
        };
        let Some(edited) = revision.edited(&proposal.text, &proposal.traps)? else {
            return Ok(None);
        };
        (self.witnesses).extend(run.findings.iter().map(|it| it.case.clone()));
        Ok(match self.check(revision, &edited, &targets, &proposal)? {
            CheckResult::Passed(run, cases) if run.findings.is_empty() => {
                Some(CheckedEdit::new(proposal, edited, *run, cases))
            }
            _ => None,
        })
    }

    fn check(
        &mut self,
        before: &Revision<'_>,
        after: &Revision<'_>,
        targets: &Targets<'_>,
        proposal: &ProposedEdit,
    ) -> Result<CheckResult> {
        (self.job.progress).doing(&format!("checking an edit of line {}", proposal.line));
        let check = EditCheck {
            before,
            after,
            targets,
            proposal,
            seed: self.new_seed(),
            witnesses: &self.witnesses,
            stored: &self.stored,
            schedule: self.schedule,
            excused: OnceLock::new(),
        };
        check.run()
    }

    /// Checks one proposed edit after another, until one passes. With `must_be_whole`, an edit must
    /// leave no failure.
    fn find_edit(
        &mut self,
        revision: &Revision<'a>,
        run: &Run,
        must_be_whole: bool,
    ) -> Result<Option<FoundEdit<'a>>> {
        let (targets, progress) = (Targets::of(run), self.job.progress);
        let Some(mut search) = self.start_search(revision, &targets)? else {
            return Ok(None);
        };
        loop {
            let end = self.schedule.end_of_trials();
            let proposal = deadline::within(end, || search.propose(must_be_whole));
            self.repair.counts = search.counts();
            let Some(mut proposal) = proposal? else { break };
            while let Some(edited) = revision.edited(&proposal.text, &proposal.traps)? {
                let cases = match self.check(revision, &edited, &targets, &proposal)? {
                    CheckResult::Refuted(cases) => cases,
                    CheckResult::Passed(run, cases) => {
                        let edit = CheckedEdit::new(proposal, edited, *run, cases);
                        return Ok(Some(FoundEdit::Checked(Box::new(edit))));
                    }
                    CheckResult::Undecided(remark) => {
                        self.remarks.push(remark);
                        return Ok(None);
                    }
                };
                // An edit is not to blame for a trap that the unedited program would reach too.
                if search.remove_reached_traps(&cases, &mut proposal)? {
                    continue;
                }
                self.witnesses.extend(cases.iter().map(|it| it.0.clone()));
                let refute = || search.refute(proposal, &cases);
                let refuted = deadline::attempt(self.schedule.end_of_comparing(), refute)?;
                if refuted.is_none() || deadline::has_passed(self.schedule.end()) {
                    return Ok(None);
                }
                break;
            }
        }
        self.repair.counts.is_exhaustive = search.has_tried_all();
        // Pairs are looked for only once every single edit has been tried.
        if must_be_whole || !search.has_tried_all() || !self.schedule.has_time_for_trials() {
            return Ok(None);
        }
        progress.doing("looking for two edits that work together");
        let end = Some(clock::now() + 3 * self.schedule.preparation());
        let nearest = deadline::within(end, || search.nearest_miss())?;
        Ok(nearest.map(|it| FoundEdit::NearMiss(it, search.failing_cases())))
    }

    /// Returns `None` if there is nothing to mend, or no time for that.
    fn start_search<'s>(
        &mut self,
        revision: &'s Revision<'s>,
        targets: &'s Targets<'s>,
    ) -> Result<Option<EditSearch<'s>>> {
        if targets.findings.is_empty() {
            return Ok(None);
        }
        self.repair.counts = Default::default();
        let is_late = self.has_built_draft && !self.schedule.has_time_for_trials();
        if interrupt::requested() || is_late {
            return Ok(None);
        }
        (self.job.progress).doing("finding the lines that failing cases run");
        (self.witnesses).extend(targets.findings.iter().map(|it| it.case.clone()));
        let (seed, most) = (
            self.seeds.word(),
            self.schedule.most_edits(self.has_built_draft),
        );
        let search = EditSearch::start(revision, targets, seed, self.schedule, most)?;
        match &search {
            Some(search) if !self.has_built_draft => self.schedule.extend(search.build_time),
            None if !interrupt::requested() => {
                let remark = "the time was up before its edits were listed, so raise --time";
                self.remarks.push(remark.to_owned());
            }
            _ => {}
        }
        self.has_built_draft |= search.is_some();
        Ok(search)
    }

    fn new_seed(&mut self) -> u64 {
        self.seeds.word() >> 32
    }

    /// Adds a checked edit to the report. `first` is the search of the unedited program.
    fn record(&mut self, first: &Run, edit: &CheckedEdit<'_>) -> Result<()> {
        let fixes = &mut self.repair.fixes;
        let mends = newly_gone(&first.findings, edit, &|it| {
            fixes.iter().any(|fix| fix.mends.contains(it))
        })?;
        let mends_notes = newly_gone(&first.notes, edit, &|it| {
            fixes.iter().any(|fix| fix.mends_notes.contains(it))
        })?;
        let partner = edit.partner.iter().map(|it| (it, true));
        for (proposal, needs_next) in partner.chain([(&edit.proposal, false)]) {
            let hunks = patch::hunks(&self.text, &proposal.text);
            let line = hunks.first().map_or(proposal.line, |it| it.line);
            let before = Vec::from_iter(hunks.iter().flat_map(|it| it.before.clone())).join("\n");
            let after = Vec::from_iter(hunks.iter().flat_map(|it| it.after.clone())).join("\n");
            let shown = match after.is_empty() {
                true => format!("delete {}", escape(before.trim())),
                false => escape(after.trim()),
            };
            (self.job.progress).say(&format!("found an edit of line {line}: {shown}"));
            let other_lines = proposal.other_lines.iter().filter(|_| !needs_next);
            fixes.push(Fix {
                line,
                before,
                after,
                hunks,
                patch: copy::patch(self.job.rebuilder, &self.text, &proposal.text),
                kind: proposal.kind(),
                mends: mends.clone(),
                mends_notes: mends_notes.clone(),
                complete: false,
                needs_next,
                cases: edit.cases,
                other_lines: other_lines.copied().collect(),
            });
            self.text.clone_from(&proposal.text);
        }
        (fixes.iter_mut()).for_each(|it| it.complete = edit.run.findings.is_empty());
        self.repair.caveats.clone_from(&edit.run.caveats);
        self.repair.remaining = edit.run.findings_and_notes().cloned().collect();
        Ok(())
    }
}

/// The indices of those findings of the unedited program that this edit is the first to remove.
fn newly_gone(
    findings: &[Finding],
    edit: &CheckedEdit<'_>,
    was_gone: &dyn Fn(&usize) -> bool,
) -> Result<Vec<usize>> {
    let (oracle, mut gone) = (&edit.revision.oracle, Vec::new());
    for (index, finding) in findings.iter().enumerate() {
        let is_left = (edit.run.findings_and_notes()).any(|it| are_alike(it, finding));
        let may_be_gone =
            is_mendable(finding) || (is_flaky(finding) && edit.run.findings.is_empty());
        if was_gone(&index) || !may_be_gone || is_left {
            continue;
        }
        // A search that has other findings may just have missed this one, so its input is run
        // again.
        let is_sure = edit.run.findings.is_empty() || finding.kind() == Kind::UndefinedBehavior;
        if is_sure || !(oracle.judge(&finding.case, Ask::Limited)?).is(finding.kind()) {
            gone.push(index);
        }
    }
    Ok(gone)
}
