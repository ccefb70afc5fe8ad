//! One of the things that a script can do.

use std::fmt;

use super::run::Run;
use super::{Cause, Failure, Options};
use crate::confirm::Confirmation;
use crate::controlled::{Departure, End, Format, ReplayId};

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ending {
    /// With this exit code.
    Exit(i32),
    /// Killed by this signal.
    Signal(i32),
    /// The loop was held open with nothing left that could happen.
    Stuck,
    /// It was still going when its time ran out.
    #[default]
    TimedOut,
    /// It was still going after this many turns, which is far more than any run that ended has needed.
    CutOff(u64),
}

impl Ending {
    pub(super) fn fails(self) -> bool {
        self != Self::Exit(0)
    }

    pub(super) fn was_cut_short(self) -> bool {
        matches!(self, Self::TimedOut | Self::CutOff(_))
    }

    pub(crate) fn hangs(self) -> bool {
        self == Self::Stuck || self.was_cut_short()
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(code) => write!(out, "exit code {code}"),
            Self::Signal(signal) => write!(out, "killed by signal {signal}"),
            Self::Stuck => write!(out, "hangs: something holds the loop open, and nothing more can happen"),
            Self::TimedOut => write!(out, "hangs: still running when its time ran out"),
            Self::CutOff(turns) => write!(out, "hangs: still running after {turns} turns of the loop"),
        }
    }
}

/// Equal for outcomes that fail in the same way, whatever they print.
pub(super) type Way = (Ending, Vec<u64>);

/// The one cause that separates a failing run from a passing one.
#[derive(Clone, Debug)]
pub struct Change {
    /// The index of the passing outcome.
    pub passing: usize,
    /// The cause, in words.
    pub departure: String,
    /// Whether it is the passing run that has it, as when the default order is the one that fails.
    pub cures: bool,
}

/// An output and an ending, with the simplest run found that has them.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What the run wrote to standard output.
    pub stdout: String,
    /// What it wrote to standard error, which does not tell outcomes apart.
    pub stderr: String,
    /// How it ended.
    pub ending: Ending,
    /// Repeats the run.
    pub replay: ReplayId,
    /// Its departures, counted from the top whatever its id counts from.
    pub(super) choices: Vec<Departure>,
    /// What has to happen. Empty for the default order.
    pub causes: Vec<Cause>,
    /// The seed of `Math.random`, if it is not the one that the search was given.
    pub other_seed: Option<u64>,
    /// Uncaught errors and failed tests.
    pub errors: Vec<Failure>,
    /// For a failing outcome, the nearest passing one.
    pub change: Option<Change>,
    /// The number of the schedule that first showed it, from 1.
    pub found_at: u64,
    /// What Node made of its failure, if it was asked.
    pub confirmation: Option<Confirmation>,
}

impl Outcome {
    pub(super) fn new(run: &Run, found_at: u64, options: &Options) -> Self {
        let end = run.points.last().map_or_else(End::default, |last| End { choices: last.at + 1, shape: last.shape });
        let before = run.anchor.map_or(0, |(_, choices)| choices);
        let choices = Departure::all_of(&run.points);
        let departures = choices.iter().map(|&departure| Departure { at: departure.at - before, ..departure });
        let replay = ReplayId {
            format: Format::Second,
            slack: options.slack,
            seed: run.seed,
            epoch: run.epoch,
            anchor: run.anchor.map(|(anchor, _)| anchor),
            departures: departures.collect(),
            end: run.is_whole().then_some(end),
        };
        Self {
            stdout: run.stdout.clone(),
            stderr: run.stderr.clone(),
            ending: run.ending,
            replay,
            choices,
            causes: run.causes.iter().map(|(_, cause)| cause.clone()).collect(),
            other_seed: (run.seed != options.seed).then_some(run.seed),
            errors: run.failures.clone(),
            change: None,
            found_at,
            confirmation: None,
        }
    }

    /// Whether it is anything but a clean exit.
    pub fn fails(&self) -> bool {
        self.ending.fails()
    }

    pub(super) fn way(&self) -> Way {
        (self.ending, self.errors.iter().map(Failure::way).collect())
    }

    /// What has to happen, in words. Empty for the default order.
    pub fn departures(&self) -> Vec<String> {
        let seed = self.other_seed.map(|seed| format!("Math.random has seed {seed}"));
        seed.into_iter().chain(self.causes.iter().map(Cause::to_string)).collect()
    }

    /// Why it fails, in a line.
    pub fn failure(&self) -> String {
        match self.errors.is_empty() {
            true => self.ending.to_string(),
            false => self.errors.iter().map(Failure::to_string).collect::<Vec<_>>().join("; "),
        }
    }
}
