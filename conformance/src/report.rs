//! Verdicts, and their text and JSON forms.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::diff;

/// How much of a mismatched run's standard error is shown.
const STDERR_LINES: usize = 12;

/// The styles of a report. Each is empty when colour is off.
#[derive(Clone, Copy, Debug, Default)]
pub struct Palette {
    pub(crate) good: Style,
    pub(crate) bad: Style,
    pub(crate) faint: Style,
    pub(crate) strong: Style,
}

impl Palette {
    /// A palette with or without colour.
    pub fn new(colour: bool) -> Self {
        if !colour {
            return Self::default();
        }
        Self {
            good: AnsiColor::Green.on_default(),
            bad: AnsiColor::Red.on_default(),
            faint: Style::new().dimmed(),
            strong: Style::new().bold(),
        }
    }
}

/// An output outside the expected set.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mismatch {
    /// Every output that would have been right.
    pub expected: Vec<String>,
    /// The one of them that differs least from `actual`.
    pub closest: String,
    /// Where they come from, in words.
    pub expected_from: String,
    /// The output that the run gave.
    pub actual: String,
    /// The runtime that gave it.
    pub actual_from: String,
    /// What that run wrote to standard error.
    pub stderr: String,
}

/// What checking one case found.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum Verdict {
    /// Every run gave an expected output.
    Passed,
    /// Node's outputs were written to the `.expected` file.
    Recorded {
        /// How many different ones it gave.
        outputs: usize,
    },
    /// A run gave something else.
    Differs(Mismatch),
    /// The case could not be judged.
    Error {
        /// Why not.
        message: String,
    },
}

/// The verdict on one case.
#[derive(Clone, Debug, Serialize)]
pub struct CaseResult {
    /// The script's path.
    pub script: String,
    /// What was found.
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl CaseResult {
    /// Whether the case counts as failed.
    pub fn failed(&self) -> bool {
        matches!(self.verdict, Verdict::Differs(_) | Verdict::Error { .. })
    }

    /// What the user is told about this case: nothing when it passed.
    pub fn describe(&self, palette: &Palette) -> String {
        fmt::from_fn(|out| self.write(out, palette)).to_string()
    }

    fn write(&self, out: &mut impl Write, palette: &Palette) -> fmt::Result {
        let Palette { good, bad, strong, .. } = palette;
        let script = &self.script;
        match &self.verdict {
            Verdict::Passed => Ok(()),
            Verdict::Recorded { outputs: 1 } => writeln!(out, "{good}recorded{good:#} {script}"),
            Verdict::Recorded { outputs } => {
                writeln!(out, "{good}recorded{good:#} {script}: a race of {outputs} outputs")
            }
            Verdict::Error { message } => writeln!(out, "{bad}ERROR{bad:#} {strong}{script}{strong:#}: {message}"),
            Verdict::Differs(mismatch) => {
                writeln!(out, "{bad}DIFFERS{bad:#} {strong}{script}{strong:#}")?;
                mismatch.write(out, palette)
            }
        }
    }
}

impl Mismatch {
    fn write(&self, out: &mut impl Write, palette: &Palette) -> fmt::Result {
        let Palette { good, bad, faint, .. } = palette;
        let choice = match self.expected.len() {
            0 | 1 => String::new(),
            count => format!(" (the closest of {count} outputs)"),
        };
        writeln!(out, "  {good}- {}{choice}{good:#}   {bad}+ {}{bad:#}", self.expected_from, self.actual_from)?;
        diff::write(out, &self.closest, &self.actual, palette)?;
        for line in self.stderr.split_inclusive('\n').take(STDERR_LINES) {
            writeln!(out, "  {faint}stderr: {}{faint:#}", diff::visible(line))?;
        }
        writeln!(out)
    }
}

/// The verdicts on a whole suite, in the order of its cases.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How many cases passed or were recorded.
    pub passed: usize,
    /// How many differed or could not be judged.
    pub failed: usize,
    /// Each case's verdict.
    pub cases: Vec<CaseResult>,
}

impl Report {
    pub(crate) fn new(cases: Vec<CaseResult>) -> Self {
        let failed = cases.iter().filter(|case| case.failed()).count();
        Self { passed: cases.len() - failed, failed, cases }
    }

    /// The closing line, such as `12 passed, 1 failed`.
    pub fn summary(&self, palette: &Palette) -> String {
        let recorded = self.cases.iter().any(|case| matches!(case.verdict, Verdict::Recorded { .. }));
        let verb = if recorded { "recorded" } else { "passed" };
        let style = if self.failed == 0 { palette.good } else { palette.bad };
        format!("{style}{} {verb}, {} failed{style:#}", self.passed, self.failed)
    }
}
