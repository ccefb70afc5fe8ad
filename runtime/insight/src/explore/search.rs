//! The search: run a schedule, note its outcome, add the choices that it passed over.

use std::io;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashMap;

use super::frontier::Frontier;
use super::outcome::identity;
use super::runs::{Run, Runs};
use super::{Change, Ending, Gap, Options, Outcome, Report};
use crate::controlled::{Departure, Plan, Record};

/// So many outcomes are run a second time, to see whether the script is repeatable and to find the smallest change.
const MOST_REVIEWED: usize = 12;
/// A search that is over sooner shows no progress line.
const QUIET_START: Duration = Duration::from_millis(300);

struct Search<'a> {
    runs: Runs<'a>,
    options: &'a Options,
    began: Instant,
    frontier: Frontier,
    random: fastrand::Rng,
    /// The search has turned to random priorities, so runs no longer add to the frontier.
    sampling: bool,
    known: FxHashMap<(String, Ending), usize>,
    report: Report,
}

pub(super) fn search<'a>(runs: Runs<'a>, options: &'a Options) -> io::Result<Report> {
    let report =
        Report { outcomes: Vec::new(), schedules: 0, time: Duration::ZERO, slack: options.slack, gaps: Vec::new() };
    let (frontier, known, random) = (Frontier::default(), FxHashMap::default(), fastrand::Rng::with_seed(options.seed));
    let mut search = Search { runs, options, began: Instant::now(), frontier, random, sampling: false, known, report };
    search.run_schedules()?;
    search.runs.abandon();
    search.review()?;
    search.report.time = search.began.elapsed();
    Ok(search.report)
}

impl Search<'_> {
    fn run_schedules(&mut self) -> io::Result<()> {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3}  {msg}").map_err(io::Error::other)?;
        let progress = ProgressBar::new_spinner().with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
        self.runs.start(Plan::Departures([].into()))?;
        while self.runs.under_way() > 0 {
            let Some(run) = self.runs.wait()? else {
                self.report.add_gap(Gap::Interrupted);
                break;
            };
            self.absorb(run);
            if self.began.elapsed() > QUIET_START {
                let Report { schedules, outcomes, .. } = &self.report;
                progress.set_message(format!(
                    "{schedules} schedules, {} outputs, {} to go",
                    outcomes.len(),
                    self.frontier.len()
                ));
            }
            while self.runs.under_way() < self.options.jobs
                && let Some(plan) = self.next_plan()
            {
                self.runs.start(plan)?;
            }
        }
        Ok(())
    }

    fn next_plan(&mut self) -> Option<Plan> {
        let started = self.report.schedules + self.runs.under_way() as u64;
        let (most_runs, most_time, time) = (self.options.most_runs, self.options.most_time, self.began.elapsed());
        // With half of the bounds spent and more to go than has been done, the end is out of reach.
        self.sampling |= (started * 2 >= most_runs || time * 2 >= most_time) && self.frontier.len() as u64 > started;
        let plan =
            if self.sampling { Plan::Priorities(self.random.u64(..)) } else { Plan::Departures(self.frontier.pop()?) };
        let gap = match () {
            () if self.options.fail_fast && self.report.outcomes.iter().any(Outcome::fails) => Gap::FirstFailure,
            () if started >= most_runs => Gap::Runs(most_runs),
            () if time >= most_time => Gap::Time(most_time),
            () => return Some(plan),
        };
        self.report.add_gap(gap);
        None
    }

    fn absorb(&mut self, run: Run) {
        self.report.schedules += 1;
        if self.note(&run).is_none() {
            return;
        }
        self.frontier.learn(&run.records);
        if !self.sampling {
            let points = run.records.into_iter().take_while(|record| !matches!(record, Record::TooLong));
            self.frontier
                .extend(points.filter_map(|record| if let Record::Point(point) = record { Some(point) } else { None }));
        }
    }

    /// Files a run under its outcome, unless it did not follow its plan.
    fn note(&mut self, run: &Run) -> Option<usize> {
        for record in &run.records {
            match record {
                Record::Outside(what) => self.report.add_gap(Gap::Outside(what.clone())),
                Record::Violation(rule) => self.report.add_gap(Gap::Fault(rule.clone())),
                Record::TooLong => self.report.add_gap(Gap::LongRun),
                Record::WarmUp(hints) if self.known.is_empty() => self.runs.warm_up(hints),
                Record::Diverged => {
                    self.report.add_gap(Gap::Unrepeatable);
                    return None;
                }
                _ => {}
            }
        }
        let outcomes = &mut self.report.outcomes;
        let index = *self.known.entry(identity(run)).or_insert(outcomes.len());
        if index == outcomes.len() {
            outcomes.push(Outcome::new(run, self.report.schedules, self.options));
        }
        Some(index)
    }

    /// Runs some departures again, and gives the run with its outcome if that is a known one.
    fn rerun(&mut self, departures: &[Departure]) -> io::Result<Option<(usize, Run)>> {
        if self.report.gaps.contains(&Gap::Interrupted) {
            return Ok(None);
        }
        self.runs.start(Plan::Departures(departures.iter().copied().collect()))?;
        let Some(run) = self.runs.wait()? else {
            self.report.add_gap(Gap::Interrupted);
            return Ok(None);
        };
        Ok(self.known.get(&identity(&run)).map(|&index| (index, run)))
    }

    /// Failing outcomes go first. One that hangs until its time runs out is too dear to repeat.
    fn review(&mut self) -> io::Result<()> {
        let outcomes = &self.report.outcomes;
        let mut order: Vec<_> = (0..outcomes.len()).collect();
        order.sort_by_key(|&index| !outcomes[index].fails());
        for index in order.into_iter().take(MOST_REVIEWED) {
            let Outcome { replay, ending, .. } = self.report.outcomes[index].clone();
            if ending != Ending::TimedOut && self.rerun(&replay.departures)?.map(|(found, _)| found) != Some(index) {
                if !self.report.gaps.contains(&Gap::Interrupted) {
                    self.report.add_gap(Gap::Unrepeatable);
                }
            } else if self.report.outcomes[index].fails() {
                self.report.outcomes[index].change = self.smallest_change(index)?;
            }
        }
        Ok(())
    }

    /// Finds two runs that differ by one departure, of which one passes and one fails.
    fn smallest_change(&mut self, failing: usize) -> io::Result<Option<Change>> {
        let outcomes = &self.report.outcomes;
        let cures = outcomes[0].fails();
        let Some(target) =
            (if cures { outcomes.iter().find(|outcome| !outcome.fails()) } else { outcomes.get(failing) })
        else {
            return Ok(None);
        };
        let target = target.clone();
        let departures = &target.replay.departures;
        // The first `alike` departures leave the verdict as the default order has it; the first `unlike` turn it.
        let (mut alike, mut unlike) = (0, departures.len());
        let mut passing =
            if cures { self.known.get(&(target.stdout.clone(), target.ending)).copied().unwrap_or(0) } else { 0 };
        while unlike - alike > 1 {
            let middle = alike.midpoint(unlike);
            let Some((index, _)) = self.rerun(&departures[..middle])? else { return Ok(None) };
            let fails = self.report.outcomes[index].fails();
            passing = if fails { passing } else { index };
            if fails == cures { alike = middle } else { unlike = middle }
        }
        Ok(target.departures.get(alike).map(|departure| Change { passing, departure: departure.clone(), cures }))
    }
}
