//! The search: run the schedules that the strategy asks for, within the bounds, and file each under its outcome.

use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::Way;
use super::run::{Identity, Run};
use super::runs::{Runs, Stop};
use super::shrink::{Shrunk, shrink};
use super::strategy::Strategy;
use super::{Budget, Change, Difference, Ending, Gap, Options, Outcome, Report};
use crate::controlled::Plan;

/// So many outcomes are run again at the end, to see whether they are repeatable and to shrink their causes.
const MOST_REVIEWED: usize = 40;
/// How far that may go beyond the bound on time.
const REVIEW_TIME: Duration = Duration::from_millis(600);
/// A search that is over sooner shows no progress line.
const QUIET_START: Duration = Duration::from_millis(300);
/// Each further job has to load the script, which only so many runs make up for.
const RUNS_BEFORE_OVERLAP: u64 = 200;
/// Once a run has not ended, later ones get this many turns of the loop, or several times those of the longest that did.
const FEWEST_TURNS: u64 = 128;

struct Search<'a, 'runs> {
    runs: &'a mut Runs<'runs>,
    options: &'a Options,
    strategy: Strategy<'a>,
    began: Instant,
    /// The plans of the runs under way, oldest first.
    under_way: VecDeque<(Plan, Instant)>,
    known: FxHashMap<Identity, usize>,
    /// The ways of failing that have been seen, and the outcomes that show a new one and have yet to be shrunk.
    ways: FxHashSet<Way>,
    to_review: Vec<usize>,
    reviewed: FxHashSet<usize>,
    longest_run: u64,
    most_turns: Option<u64>,
    /// When every run with one late operation had been tried, and how many runs had been begun by then.
    deepened: Option<(Instant, u64)>,
    report: Report,
}

pub(super) fn search(runs: &mut Runs<'_>, options: &Options) -> io::Result<Report> {
    let mut search = Search {
        runs,
        options,
        strategy: Strategy::new(options),
        began: Instant::now(),
        under_way: VecDeque::new(),
        known: FxHashMap::default(),
        ways: FxHashSet::default(),
        to_review: Vec::new(),
        reviewed: FxHashSet::default(),
        longest_run: 0,
        most_turns: None,
        deepened: None,
        report: Report::new(options),
    };
    search.run_schedules()?;
    search.runs.abandon();
    search.report.coverage = search.strategy.coverage();
    // A deeper run can reopen options with one late operation. `--late 1` would not have needed them, so nor does this.
    if search.deepened.is_some() {
        search.report.coverage.late = search.report.coverage.late.max(Some(1));
    }
    search.review_all()?;
    search.report.time = search.began.elapsed();
    Ok(search.report)
}

impl Search<'_, '_> {
    /// Whether the search is of one part of a file of tests, which has been surveyed and shows its own progress.
    fn is_of_a_stage(&self) -> bool {
        self.runs.stage.is_some()
    }

    /// The time for the search and `extra`. `None` if that lies beyond what the clock can say.
    fn deadline(&self, extra: Duration) -> Option<Instant> {
        self.began.checked_add(self.options.most_time.saturating_add(extra))
    }

    /// Runs come back in the order in which they were begun, so that a search is the same every time.
    fn run_schedules(&mut self) -> io::Result<()> {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3}  {msg}").map_err(io::Error::other)?;
        let progress = ProgressBar::new_spinner().with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
        loop {
            while self.under_way.is_empty()
                && let Some(index) = self.to_review.pop()
            {
                self.review(index)?;
            }
            while self.under_way.len() < self.jobs()
                && self.to_review.is_empty()
                && let Some(plan) = self.next_plan()
            {
                self.start(plan)?;
            }
            let Some((plan, since)) = self.under_way.pop_front() else { return Ok(()) };
            let run = self.runs.wait(self.deadline(Duration::ZERO))?;
            self.began += std::mem::take(&mut self.runs.lead_time);
            match run {
                Ok(run) => self.absorb(run, plan, since.elapsed())?,
                Err(stop) => {
                    self.note_stop(stop);
                    return Ok(());
                }
            }
            if self.began.elapsed() > QUIET_START && !self.is_of_a_stage() {
                let (schedules, outputs) = (self.report.schedules, self.report.outcomes.len());
                progress
                    .set_message(format!("{schedules} schedules, {outputs} outputs, {} to go", self.strategy.to_go()));
            }
        }
    }

    fn jobs(&self) -> usize {
        self.options.jobs << u8::from(self.options.overlaps && self.report.schedules >= RUNS_BEFORE_OVERLAP)
    }

    fn note_stop(&mut self, stop: Stop) {
        self.report.add_gap(match stop {
            Stop::Interrupted => Gap::Interrupted,
            Stop::OutOfTime => Gap::Time(self.options.most_time),
        });
    }

    fn start(&mut self, plan: Plan) -> io::Result<()> {
        let surveys = self.report.schedules == 0 && !self.is_of_a_stage();
        let plan = Plan { most_turns: self.most_turns, surveys, ..plan };
        self.runs.start(&plan)?;
        self.under_way.push_back((plan, Instant::now()));
        Ok(())
    }

    fn next_plan(&mut self) -> Option<Plan> {
        if self.report.gaps.iter().any(Gap::stops_the_search) {
            return None;
        }
        let begun = self.report.schedules + self.under_way.len() as u64;
        if self.is_deep_enough(begun) {
            return None;
        }
        let Options { most_runs, most_time, fail_fast, .. } = *self.options;
        let plan = self.strategy.next(begun >= most_runs / 2 || self.began.elapsed() >= most_time / 2)?;
        let gap = if fail_fast && !self.ways.is_empty() {
            Gap::FirstFailure
        } else if begun >= most_runs {
            Gap::Runs(most_runs)
        } else {
            return Some(plan);
        };
        self.report.add_gap(gap);
        None
    }

    /// Whether the budget for runs with several late operations is spent, or not needed since a failure is known.
    fn is_deep_enough(&mut self, begun: u64) -> bool {
        let Some(Budget { runs, time }) = self.options.deeper else { return false };
        if self.deepened.is_none() && self.strategy.has_tried_one_late_operation() {
            self.deepened = Some((Instant::now(), begun));
        }
        let is_spent = |(since, before): (Instant, u64)| begun - before >= runs || since.elapsed() >= time;
        self.deepened.is_some_and(|start| is_spent(start) || !self.ways.is_empty())
    }

    fn absorb(&mut self, run: Run, plan: Plan, took: Duration) -> io::Result<()> {
        let turn_limit = FEWEST_TURNS.max(self.longest_run * 4);
        if run.ending == Ending::TimedOut && plan.most_turns.is_none() && run.turns > turn_limit {
            self.most_turns.get_or_insert(turn_limit);
            self.strategy.repeat_oldest();
            return self.start(plan);
        }
        if !run.ending.was_cut_short() {
            self.longest_run = self.longest_run.max(run.turns);
        }
        self.report.schedules += 1;
        let run = Rc::new(run);
        if self.strategy.absorb(&run, took) {
            self.file(&run);
        }
        if run.has_diverged {
            self.report.add_gap(Gap::Unrepeatable(None));
        }
        if plan.surveys && run.cannot_load {
            self.report.add_gap(Gap::CannotLoad(self.report.outcomes[0].failure()));
        } else if plan.surveys {
            self.runs.prepare(&run);
            // Found now, a script that is not repeatable is blamed for that and not for its orders.
            self.to_review = vec![0];
        }
        Ok(())
    }

    /// Files a run under its outcome, and gives that outcome's index.
    fn file(&mut self, run: &Run) -> usize {
        run.gaps.iter().for_each(|gap| self.report.add_gap(gap.clone()));
        let outcomes = &mut self.report.outcomes;
        let index = *self.known.entry(run.identity()).or_insert(outcomes.len());
        if index == outcomes.len() {
            outcomes.push(Outcome::new(run, self.report.schedules, self.options));
            if run.ending.fails() && self.ways.insert(outcomes[index].way()) {
                self.to_review.push(index);
            }
        } else if run.causes.len() < outcomes[index].causes.len() {
            outcomes[index] = Outcome::new(run, outcomes[index].found_at, self.options);
            self.reviewed.remove(&index);
        }
        index
    }

    /// Makes one run while no other is under way. Gives `None` if the time is up or the user has interrupted.
    fn attempt(&mut self, plan: Plan) -> io::Result<Option<Run>> {
        let deadline = self.deadline(REVIEW_TIME);
        if self.report.gaps.contains(&Gap::Interrupted) || deadline.is_some_and(|deadline| deadline < Instant::now()) {
            return Ok(None);
        }
        let run = self.runs.run(&Plan { most_turns: self.most_turns, ..plan }, deadline)?;
        if matches!(run, Err(Stop::Interrupted)) {
            self.note_stop(Stop::Interrupted);
        }
        Ok(run.ok())
    }

    /// Failing outcomes go first.
    fn review_all(&mut self) -> io::Result<()> {
        let mut order: Vec<_> = self.report.most_telling(MOST_REVIEWED).into_iter().map(|(index, _)| index).collect();
        order.retain(|&index| !self.is_of_a_stage() || self.report.outcomes[index].fails());
        order.sort_by_key(|&index| !self.report.outcomes[index].fails());
        order.into_iter().try_for_each(|index| self.review(index))?;
        self.report.find_cure();
        Ok(())
    }

    /// Runs an outcome again and shrinks it. One that hangs until its time runs out is too dear to repeat.
    fn review(&mut self, index: usize) -> io::Result<()> {
        let outcome = self.report.outcomes[index].clone();
        if !self.reviewed.insert(index) || outcome.ending == Ending::TimedOut {
            return Ok(());
        }
        let plan = Plan { departures: outcome.choices.iter().copied().collect(), ..Plan::usual(outcome.replay.seed) };
        let Some(run) = self.attempt(plan)? else { return Ok(()) };
        if self.known.get(&run.identity()) != Some(&index) {
            self.report.add_gap(Gap::Unrepeatable(Difference::between(&outcome, &run)));
            return Ok(());
        }
        let Shrunk { run, nearest_pass } = shrink(run, &mut |plan| {
            let run = self.attempt(plan)?;
            if let Some(run) = &run {
                self.file(run);
            }
            Ok(run)
        })?;
        let change = nearest_pass.filter(|_| outcome.fails()).map(|(cause, pass)| Change {
            passing: self.file(&pass),
            departure: run.causes[cause].1.to_string(),
            cures: false,
        });
        self.report.outcomes[index] = Outcome { change, ..Outcome::new(&run, outcome.found_at, self.options) };
        Ok(())
    }
}
