//! Exploring the tests of one process.

use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::baseline::{Baseline, PASSES, ROOT, unfinished_failure};
use super::crew::{Answer, Line};
use super::progress::Step;
use super::report::GroupReport;
use super::{Finding, Stage, TestReport, Verdict};
use crate::controlled::{Plan, ReplayId, Scope, TestEvent};
use crate::explore::run::Run;
use crate::explore::runs::Runs;
use crate::explore::search::search;
use crate::explore::{Cause, Ending, Failure, Gap, Options, Outcome, Report};

/// If the tests call `Math.random`, so many other seeds are tried, unless that takes too long.
const MOST_SEEDS: u64 = 32;
const FEWEST_SEEDS: u64 = 3;
/// The seeds get this long, and this part of the time that the orders took.
const SEEDS_TIME: Duration = Duration::from_secs(1);
const SEEDS_SHARE: u32 = 4;

/// Finds the files of tests.
pub(super) fn list(runs: &mut Runs<'_>, options: &Options) -> io::Result<Answer> {
    let run = runs.run(&Plan { lists_files: true, ..Plan::usual(options.seed) }, None)?;
    let run = run.map_err(|_| io::Error::other(Gap::Interrupted.to_string()))?;
    Ok(match (run.test_files, format!("{}{}", run.stdout, run.stderr).trim()) {
        (Some(groups), _) => Answer::Groups(groups),
        (None, "") => Answer::Groups(Vec::new()),
        (None, said) => Answer::Failed(said.trim_start_matches("minode: ").to_owned()),
    })
}

/// Runs the default order. Also gives the outcome of that, and fails if it is interrupted.
fn survey(runs: &mut Runs<'_>, options: &Options) -> io::Result<(Rc<Baseline>, Outcome)> {
    let run = runs.run(&Plan { surveys: true, scope: Some(Scope::NEVER), ..Plan::usual(options.seed) }, None)?;
    let mut run = run.map_err(|_| io::Error::other(Gap::Interrupted.to_string()))?;
    run.is_partial = true;
    runs.prepare(&run);
    Ok((Rc::new(Baseline::new(&run)), Outcome::new(&run, 1, options)))
}

/// Runs the replay with this id from the top, to see whether it differs from the default order in this way.
fn replay(runs: &mut Runs<'_>, baseline: &Rc<Baseline>, id: &ReplayId, way: &Failure) -> io::Result<Option<Run>> {
    runs.stage = Some(Rc::new(Stage::for_replay(baseline, baseline.node_of(way.test))));
    let run = runs.run(&Plan::repeating(id), None)?.ok();
    runs.drop_servers_at_the_top();
    Ok(run)
}

fn shows(run: &Run, difference: &Failure) -> bool {
    !run.has_diverged && run.failures.iter().any(|failure| failure.way() == difference.way())
}

/// If a finding holds for these files and tests too, its causes there, where calls are counted afresh.
pub(super) fn repeats(runs: &mut Runs<'_>, options: &Options, finding: &Finding) -> io::Result<Option<Vec<Cause>>> {
    let (baseline, _) = survey(runs, options)?;
    let id = finding.replay.parse().map_err(io::Error::other)?;
    let run = replay(runs, &baseline, &id, &finding.difference)?.filter(|run| shows(run, &finding.difference));
    Ok(run.map(|run| run.causes.into_iter().map(|(_, cause)| cause).collect()))
}

/// The search of a group, and what it has to say of each node so far.
struct Group<'a, 'runs> {
    runs: &'a mut Runs<'runs>,
    options: &'a Options,
    arguments: &'a [String],
    baseline: Rc<Baseline>,
    nodes: Vec<TestReport>,
    schedules: u64,
    /// Why nothing more is searched.
    stop: Option<Gap>,
}

/// Explores every test. `name` is how the group is called, and `arguments` run it.
pub(super) fn explore(
    runs: &mut Runs<'_>,
    options: &Options,
    name: &str,
    arguments: &[String],
    line: &mut Line,
) -> io::Result<GroupReport> {
    let began = Instant::now();
    let (baseline, usual) = survey(runs, options)?;
    let stages = Stage::all_of(&baseline);
    let mut group = Group { runs, options, arguments, baseline, nodes: Vec::new(), schedules: 1, stop: None };
    group.nodes = (0..group.baseline.nodes.len()).map(|node| group.usual_report(node, name, &usual)).collect();
    let total = stages.len();
    for (done, stage) in stages.into_iter().enumerate() {
        line.send(&Answer::Progress(Step { done, total, test: group.nodes[stage.subjects[0]].name() }))?;
        group.search(stage, line.jobs())?;
    }
    if group.baseline.has_drawn {
        group.try_seeds(SEEDS_TIME + began.elapsed() / SEEDS_SHARE)?;
    }
    Ok(group.into_report())
}

impl Group<'_, '_> {
    /// The error with which a node fails in the default order.
    fn usual_failure(&self, node: usize, stderr: &str) -> Option<Failure> {
        let baseline = &*self.baseline;
        let was_cut_off = |node| baseline.running.last().is_some_and(|last| last.contains(&node));
        let has_failed_test = || (0..baseline.nodes.len()).any(|node| baseline.failure(node).is_some());
        let is_explained = matches!(baseline.ending, Ending::Exit(code) if code == 0 || has_failed_test());
        let ended = || {
            let last_words = stderr.lines().rev().take(3).map(str::to_owned).collect::<Vec<_>>().into_iter().rev();
            Failure { details: last_words.collect(), ..unfinished_failure(baseline.ending, None) }
        };
        match node {
            ROOT if !baseline.strays.is_empty() => baseline.strays.first().cloned(),
            _ if !was_cut_off(node) || baseline.ending == Ending::TimedOut => baseline.failure(node).cloned(),
            ROOT if is_explained => None,
            _ => Some(ended()),
        }
    }

    /// What the default order says of a node.
    fn usual_report(&self, node: usize, group: &str, usual: &Outcome) -> TestReport {
        let baseline = &*self.baseline;
        let at = baseline.lineage(node).find_map(|node| baseline.nodes[node].declared.as_ref()?.at.clone());
        let (file, line) = at.map_or((group.to_owned(), None), |(file, line)| (file, Some(line)));
        let mut report = TestReport::new(baseline.path(node), file, self.options);
        report.line = line;
        report.has_company = (0..baseline.nodes.len()).filter(|&other| baseline.is_test(other)).nth(1).is_some();
        let failure = self.usual_failure(node, &usual.stderr);
        // A refusal in a suite's hook is why its tests fail.
        let blamed = baseline.lineage(node).take(if failure.is_some() { usize::MAX } else { 1 });
        let outsider = blamed.filter_map(|node| baseline.nodes[node].outsider.as_ref()).next();
        if let Some(gap) = outsider {
            report.leave_uncovered(gap.to_string(), None);
        }
        if baseline.ending == Ending::TimedOut && baseline.running.last().is_some_and(|last| last.contains(&node)) {
            let why = format!("it was still running after {:?} (--run-timeout)", self.options.run_timeout);
            report.leave_uncovered(why, None);
        } else if node == ROOT && baseline.running.last().is_some_and(|last| *last != [ROOT]) {
            report.leave_uncovered("the process ended inside a test, so any later ones have not run".to_owned(), None);
        }
        report.verdict = match (failure, baseline.result(node)) {
            (Some(_), _) if matches!(outsider, Some(Gap::Refused(_))) => Verdict::Skipped,
            (Some(failure), _) => {
                report.finding = Some(Finding::new(failure.clone(), failure, usual, self.arguments));
                Verdict::Fails
            }
            (None, Some(TestEvent::Skipped(_)) | None) => Verdict::Skipped,
            (None, Some(_)) => Verdict::Passes,
        };
        report
    }

    fn search(&mut self, stage: Stage, jobs: usize) -> io::Result<()> {
        let (subject, mut concerns) = (stage.subjects[0], stage.concerns());
        concerns.retain(|&node| self.nodes[node].verdict != Verdict::Skipped || !self.baseline.is_test(node));
        if let Some(gap) = &self.stop {
            concerns.iter().for_each(|&node| self.nodes[node].leave_uncovered(gap.to_string(), Some(0)));
            return Ok(());
        }
        // What a test that was refused something does instead is of no interest.
        if self.nodes[subject].verdict == Verdict::Skipped && self.nodes[subject].uncovered.is_some() && subject != ROOT
        {
            return Ok(());
        }
        let most_time = self.options.most_time.saturating_mul(concerns.len().max(1) as u32);
        self.runs.stage = Some(Rc::new(stage));
        let mut report = search(self.runs, &Options { jobs, most_time, ..self.options.clone() })?;
        self.schedules += report.schedules;
        if report.gaps.contains(&Gap::Interrupted) {
            self.stop = Some(Gap::Interrupted);
        }
        if report.outcomes.first().is_some_and(Outcome::fails) {
            report.add_gap(Gap::Unrepeatable(None));
        } else {
            for simplest in report.failure_groups().into_iter().map(|group| group[0]) {
                if !self.adopt(&report.outcomes[simplest], subject)? {
                    report.add_gap(Gap::Unrepeatable(None));
                }
            }
        }
        concerns.into_iter().for_each(|node| self.credit(node, &report, node == subject));
        Ok(())
    }

    /// Adds a stage's search to what has been covered of a node.
    fn credit(&mut self, node: usize, report: &Report, is_own: bool) {
        let test = &mut self.nodes[node];
        if is_own {
            (test.schedules, test.time) =
                (test.schedules + report.schedules - report.schedules.min(1), test.time + report.time);
        }
        let late = report.late();
        if late < Some(self.options.most_late.unwrap_or(1)) {
            let doubts = report.gaps.iter().filter(|gap| !gap.stops_the_search());
            let why = doubts.chain(&report.gaps).next().unwrap_or(&Gap::LongRun);
            test.leave_uncovered(if is_own { why.to_string() } else { format!("in what runs around it, {why}") }, late);
        } else if !report.coverage.every_order {
            test.bound(late);
        }
    }

    /// Makes flaky the tests that an outcome differs in. Returns whether its replay shows what it should.
    fn adopt(&mut self, outcome: &Outcome, subject: usize) -> io::Result<bool> {
        let node_of = |difference: &Failure| difference.test.map_or(subject, |key| self.baseline.node_of(Some(key)));
        let is_news = |(node, _): &(usize, &Failure)| {
            let test = &self.nodes[*node];
            let is_known = test.verdict == Verdict::Flaky
                && test.finding.as_ref().is_some_and(|known| known.causes.len() <= outcome.causes.len());
            !is_known && (test.verdict != Verdict::Skipped || test.uncovered.is_none())
        };
        let news: Vec<_> =
            outcome.errors.iter().map(|difference| (node_of(difference), difference)).filter(is_news).collect();
        let Some(&(_, last)) = news.last().filter(|_| self.stop != Some(Gap::Interrupted)) else { return Ok(true) };
        let Some(run) = replay(self.runs, &self.baseline, &outcome.replay, last)? else {
            self.stop = Some(Gap::Interrupted);
            return Ok(false);
        };
        let mut shown = news.iter().filter(|(_, difference)| shows(&run, difference)).peekable();
        let is_shown = shown.peek().is_some();
        for &(node, difference) in shown {
            let usual = self.baseline.failure(node).filter(|_| difference.name == PASSES);
            let finding =
                Finding::new(usual.unwrap_or(difference).clone(), difference.clone(), outcome, self.arguments);
            (self.nodes[node].verdict, self.nodes[node].finding) = (Verdict::Flaky, Some(finding));
        }
        if is_shown && self.options.fail_fast {
            self.stop.get_or_insert(Gap::FirstFailure);
        }
        Ok(is_shown)
    }

    /// Runs all the tests in the default order with other seeds of `Math.random`.
    fn try_seeds(&mut self, time: Duration) -> io::Result<()> {
        let (began, stage) = (Instant::now(), Rc::new(Stage::for_seeds(&self.baseline)));
        for tried in 0..MOST_SEEDS {
            if self.stop.is_some() || (tried >= FEWEST_SEEDS && began.elapsed() > time) {
                break;
            }
            self.runs.stage = Some(Rc::clone(&stage));
            let Ok(run) = self.runs.run(&Plan::usual(self.options.seed.wrapping_add(tried + 1)), None)? else { break };
            self.schedules += 1;
            self.adopt(&Outcome::new(&run, 0, self.options), ROOT)?;
        }
        Ok(())
    }

    /// A suite, or the process, is listed only with something to say that none of its tests does.
    fn into_report(self) -> GroupReport {
        let mut spoken_for = vec![false; self.nodes.len()];
        for (node, test) in self.nodes.iter().enumerate() {
            let is_alike = |outer: &TestReport| outer.verdict == test.verdict && outer.uncovered == test.uncovered;
            for outer in self.baseline.lineage(node).skip(1).filter(|&outer| is_alike(&self.nodes[outer])) {
                spoken_for[outer] |= outer != ROOT || !test.verdict.is_bad();
            }
        }
        let is_listed = |(node, test): &(usize, TestReport)| {
            self.baseline.is_test(*node) || (!spoken_for[*node] && (test.verdict.is_bad() || test.uncovered.is_some()))
        };
        let tests = self.nodes.into_iter().enumerate().filter(is_listed).map(|(_, test)| test).collect();
        GroupReport { tests, schedules: self.schedules }
    }
}
