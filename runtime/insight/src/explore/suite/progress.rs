//! How far the search of a project has got, on standard error: one line that changes on a terminal, and a few in a log.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::{Deserialize, Serialize};

use super::Verdict;
use super::report::GroupReport;
use crate::text::{counted, harmless};

/// A log gets a line about a file that is still being searched when it has had none for this long.
const LOG_SILENCE: Duration = Duration::from_secs(10);

/// The stage that a group's search has come to.
#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) done: usize,
    pub(super) total: usize,
    pub(super) test: String,
}

pub(super) struct Progress {
    bar: ProgressBar,
    groups: usize,
    finished: usize,
    flaky: usize,
    last_line: Instant,
}

impl Progress {
    pub(super) fn new(groups: usize) -> io::Result<Self> {
        let style = ProgressStyle::with_template("{elapsed:>3}  {wide_msg}").map_err(io::Error::other)?;
        let bar = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
        bar.set_message("running the tests in their default order");
        Ok(Self { bar, groups, finished: 0, flaky: 0, last_line: Instant::now() })
    }

    pub(super) fn show(&mut self, group: &str, Step { done, total, test }: &Step) {
        let is_due = self.last_line.elapsed() > LOG_SILENCE;
        self.say(&format!("{group}, {}%: {test}", 100 * done / total), is_due);
    }

    pub(super) fn finish_group(&mut self, group: &str, report: &GroupReport) {
        self.finished += 1;
        self.flaky += report.tests.iter().filter(|test| test.verdict == Verdict::Flaky).count();
        let (tests, schedules) = (counted(report.tests.len() as u64, "test"), counted(report.schedules, "schedule"));
        self.say(&format!("{group}: {tests}, {schedules}"), true);
    }

    fn say(&mut self, news: &str, is_for_log: bool) {
        let flaky = if self.flaky > 0 { format!(", {} flaky", self.flaky) } else { String::new() };
        let line = format!("[{}/{}{flaky}] {}", self.finished, self.groups, harmless(news));
        if self.bar.is_hidden() && is_for_log {
            self.last_line = Instant::now();
            // The report does not depend on anyone's reading this.
            let _ = writeln!(io::stderr(), "{line}");
        }
        self.bar.set_message(line);
    }
}
