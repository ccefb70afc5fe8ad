//! What the search has to say of each test, also as JSON.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::baseline::PASSES;
use crate::confirm::Confirmation;
use crate::controlled::Slack;
use crate::explore::report::cause_json;
use crate::explore::{Cause, Failure, Options, Outcome};
use crate::text::shell_word;

/// What a test does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It passed in every run that was tried.
    Passes,
    /// It passed in one run and failed in another.
    Flaky,
    /// It fails in the default order, and passed in no other.
    Fails,
    /// The runner skips it, or it could not be run.
    Skipped,
}

impl Verdict {
    pub(super) fn is_bad(self) -> bool {
        matches!(self, Self::Flaky | Self::Fails)
    }
}

/// How a test fails, and a run that shows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// The error.
    pub failure: Failure,
    /// What has to happen. Empty for the default order.
    pub causes: Vec<Cause>,
    /// The seed of `Math.random`, if it takes another than the search was given.
    pub other_seed: Option<u64>,
    /// The id of the run.
    pub replay: String,
    /// What follows `minode --replay ID` to repeat it.
    pub arguments: Vec<String>,
    /// How the run differs from the default order.
    pub(super) difference: Failure,
}

impl Finding {
    pub(super) fn new(mut failure: Failure, difference: Failure, outcome: &Outcome, arguments: &[String]) -> Self {
        if failure.name == "Uncaught" {
            "Failed".clone_into(&mut failure.name);
        }
        let (causes, replay) = (outcome.causes.clone(), outcome.replay.to_string());
        Self { failure, causes, other_seed: outcome.other_seed, replay, arguments: arguments.to_vec(), difference }
    }

    /// Whether it is the default order that fails, and the causes make the test pass.
    pub fn cures(&self) -> bool {
        self.difference.name == PASSES
    }

    /// What has to happen, in words.
    pub fn departures(&self) -> Vec<String> {
        let seed = self.other_seed.map(|seed| format!("Math.random has seed {seed}"));
        seed.into_iter().chain(self.causes.iter().map(Cause::to_string)).collect()
    }

    /// The command line that repeats the run.
    pub fn command(&self) -> String {
        let arguments: Vec<_> = self.arguments.iter().map(|argument| shell_word(argument)).collect();
        format!("minode --replay {} {}", self.replay, arguments.join(" "))
    }
}

/// One test. A suite or a file is listed too if something went wrong there that is no test's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestReport {
    /// The names of its suites, and its own. Empty for a file.
    pub path: Vec<String>,
    /// From the working folder.
    pub file: String,
    /// Where it is declared.
    pub line: Option<u32>,
    /// What it does.
    pub verdict: Verdict,
    /// The most late operations for which every run was tried.
    pub late: Option<usize>,
    /// Whether every order within the slack was.
    pub is_complete: bool,
    /// Why the runs with one late operation, or with as many as were asked for, were not all tried.
    pub uncovered: Option<String>,
    /// How many runs were made for its own sake.
    pub schedules: u64,
    /// How long they took.
    pub time: Duration,
    /// For a test that is flaky or fails.
    pub finding: Option<Finding>,
    /// What Node made of the finding, if it was asked.
    pub confirmation: Option<Confirmation>,
    /// Whether other tests run in its process.
    pub(super) has_company: bool,
}

impl TestReport {
    /// A test that passes and has no choices.
    pub(super) fn new(path: Vec<String>, file: String, options: &Options) -> Self {
        let (late, time) = (Some(options.most_late.unwrap_or(1)), Duration::ZERO);
        let (line, uncovered, finding, confirmation, has_company) = Default::default();
        let (verdict, is_complete, schedules) = (Verdict::Passes, true, 1);
        Self {
            path,
            file,
            line,
            verdict,
            late,
            is_complete,
            uncovered,
            schedules,
            time,
            finding,
            confirmation,
            has_company,
        }
    }

    /// Takes note of a part of it that was searched only this deep.
    pub(super) fn bound(&mut self, late: Option<usize>) {
        self.late = if std::mem::take(&mut self.is_complete) { late } else { self.late.min(late) };
    }

    pub(super) fn leave_uncovered(&mut self, why: String, late: Option<usize>) {
        self.bound(late);
        self.uncovered.get_or_insert(why);
    }

    /// Its names in a line, or its file's.
    pub fn name(&self) -> String {
        if self.path.is_empty() { self.file.clone() } else { self.path.join(" › ") }
    }

    fn to_json(&self) -> Value {
        let finding = self.finding.as_ref();
        let was_searched = self.verdict != Verdict::Skipped;
        json!({
            "name": self.name(),
            "path": self.path,
            "file": self.file,
            "line": self.line,
            "verdict": self.verdict,
            "late": self.late.filter(|_| was_searched),
            "complete": self.is_complete && was_searched,
            "uncovered": self.uncovered,
            "schedules": self.schedules,
            "seconds": self.time.as_secs_f64(),
            "failure": finding.map(|finding| finding.failure.to_string()),
            "causes": finding.iter().flat_map(|finding| &finding.causes).map(cause_json).collect::<Vec<_>>(),
            "departures": finding.map(Finding::departures).unwrap_or_default(),
            "cures": finding.is_some_and(Finding::cures),
            "replay": finding.map(|finding| &finding.replay),
            "command": finding.map(Finding::command),
            "confirmed": self.confirmation.as_ref().map(|confirmation| confirmation.is_same),
            "onNode": self.confirmation,
        })
    }
}

/// The tests of one process.
#[derive(Serialize, Deserialize)]
pub(super) struct GroupReport {
    pub(super) tests: Vec<TestReport>,
    pub(super) schedules: u64,
}

impl GroupReport {
    pub(super) fn unexplored(name: &str, why: String) -> Self {
        let mut file = TestReport::new(Vec::new(), name.to_owned(), &Options::default());
        (file.verdict, file.schedules) = (Verdict::Skipped, 0);
        file.leave_uncovered(why, None);
        Self { tests: vec![file], schedules: 0 }
    }
}

/// The result of exploring a project's tests.
#[derive(Clone, Debug)]
pub struct SuiteReport {
    /// By file, in the order in which they started.
    pub tests: Vec<TestReport>,
    pub(super) files: usize,
    pub(super) schedules: u64,
    pub(super) time: Duration,
    pub(super) slack: Slack,
    /// The bound on late operations that the user gave.
    pub(super) most_late: Option<usize>,
    pub(super) was_interrupted: bool,
}

impl SuiteReport {
    pub(super) fn new(options: &Options, files: usize) -> Self {
        let (tests, schedules, time, was_interrupted) = Default::default();
        Self { tests, files, schedules, time, slack: options.slack, most_late: options.most_late, was_interrupted }
    }

    /// The tests that passed in all the runs that were to be tried.
    pub(super) fn cleared(&self) -> impl Iterator<Item = &TestReport> {
        self.tests.iter().filter(|test| test.verdict == Verdict::Passes && test.uncovered.is_none())
    }

    /// Those of which nothing bad is known, but that could not be cleared.
    pub(super) fn uncovered(&self) -> impl Iterator<Item = &TestReport> {
        self.tests.iter().filter(|test| !test.verdict.is_bad() && test.uncovered.is_some())
    }

    pub(super) fn count(&self, verdict: Verdict) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict == verdict && (verdict.is_bad() || test.uncovered.is_none()))
            .count()
    }

    /// 1 if a test is flaky or fails. Otherwise 3 if the search was interrupted, cleared no test, or did not keep to
    /// `--late` for all of them; and else 0.
    pub fn exit_code(&self) -> u8 {
        let is_short =
            self.uncovered().next().is_some() && (self.most_late.is_some() || self.cleared().next().is_none());
        if self.tests.iter().any(|test| test.verdict.is_bad()) {
            1
        } else if self.was_interrupted || is_short {
            3
        } else {
            0
        }
    }

    /// The report that `--json` prints.
    pub fn to_json(&self) -> Value {
        let searched = || self.tests.iter().filter(|test| test.verdict != Verdict::Skipped || test.uncovered.is_some());
        let bounded = searched().filter(|test| !test.is_complete).map(|test| test.late).min();
        json!({
            "complete": bounded.is_none() && !self.was_interrupted,
            "late": bounded.unwrap_or(Some(self.most_late.unwrap_or(1))),
            "schedules": self.schedules,
            "seconds": self.time.as_secs_f64(),
            "slackMs": self.slack.to_json(),
            "counts": {
                "passes": self.count(Verdict::Passes),
                "flaky": self.count(Verdict::Flaky),
                "fails": self.count(Verdict::Fails),
                "skipped": self.count(Verdict::Skipped),
                "uncovered": self.uncovered().count(),
            },
            "tests": self.tests.iter().map(TestReport::to_json).collect::<Vec<_>>(),
        })
    }
}
