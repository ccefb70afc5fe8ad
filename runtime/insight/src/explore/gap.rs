//! The reasons why there may be outputs that a search did not see.

use std::fmt;
use std::time::Duration;

use super::Outcome;
use super::run::Run;

/// Where two runs with the same choices first part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The line of the output, from 1.
    line: usize,
    /// `None` stands for the end of the output.
    texts: [Option<String>; 2],
}

impl Difference {
    /// Standard error is compared only if standard output is the same.
    pub(super) fn between(first: &Outcome, second: &Run) -> Option<Self> {
        Self::in_text(&first.stdout, &second.stdout).or_else(|| Self::in_text(&first.stderr, &second.stderr))
    }

    fn in_text(first: &str, second: &str) -> Option<Self> {
        let same = first.lines().zip(second.lines()).take_while(|(one, other)| one == other).count();
        let texts = [first, second].map(|text| text.lines().nth(same).map(str::to_owned));
        (texts[0] != texts[1]).then_some(Self { line: same + 1, texts })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show =
            |text: &Option<String>| text.as_ref().map_or_else(|| "missing".to_owned(), |text| format!("{text:?}"));
        write!(out, "line {} was {} and then {}", self.line, show(&self.texts[0]), show(&self.texts[1]))
    }
}

/// A reason why there may be outputs that the search did not see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// It reached its bound on runs.
    Runs(u64),
    /// It reached its bound on time.
    Time(Duration),
    /// It was asked to stop at a failure.
    FirstFailure,
    /// The user stopped it.
    Interrupted,
    /// The script failed with this before it could begin.
    CannotLoad(String),
    /// A run made more choices than are recorded.
    LongRun,
    /// A run did not end.
    Endless,
    /// This took part.
    Outside(String),
    /// The script tried this, and was refused.
    Refused(String),
    /// The same choices gave different runs.
    Unrepeatable(Option<Difference>),
    /// A run broke this guarantee.
    Fault(String),
}

impl Gap {
    /// Whether it ends the search. Any other gap casts doubt on the runs that were made.
    pub(super) fn stops_the_search(&self) -> bool {
        matches!(self, Self::Runs(_) | Self::Time(_) | Self::FirstFailure | Self::Interrupted | Self::CannotLoad(_))
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNREPEATABLE: &str = "the same choices gave different runs, so something else varies too";
        match self {
            Self::Runs(runs) => write!(out, "the search stopped after {runs} runs (--runs)"),
            Self::Time(time) => write!(out, "the search stopped after {time:?} (--time)"),
            Self::FirstFailure => write!(out, "the search stopped at the first failure (--fail-fast)"),
            Self::Interrupted => write!(out, "the search was interrupted"),
            Self::CannotLoad(why) => write!(out, "the script cannot be loaded: {why}"),
            Self::LongRun => write!(out, "a run made too many choices to try them all"),
            Self::Endless => write!(out, "a run did not end, so only its beginning was explored"),
            Self::Outside(what) => write!(out, "{what} took part, and its timing is not under control"),
            Self::Refused(what) => write!(out, "the script tried {what}"),
            Self::Unrepeatable(None) => out.write_str(UNREPEATABLE),
            Self::Unrepeatable(Some(difference)) => write!(out, "{UNREPEATABLE}: {difference}"),
            Self::Fault(rule) => write!(out, "in one run {rule}, which Node rules out; this is a fault in minode"),
        }
    }
}
