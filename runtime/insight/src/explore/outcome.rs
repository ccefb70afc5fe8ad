//! One of the things that a script can do.

use super::Options;
use super::frontier::departure;
use super::runs::Run;
use crate::controlled::{Record, ReplayId};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// With this exit code.
    Exit(i32),
    /// Killed by this signal.
    Signal(i32),
    /// The loop was held open with nothing left that could happen.
    Stuck,
    /// It was still going when its time ran out.
    TimedOut,
}

/// The one departure that separates a failing run from a passing one.
#[derive(Clone, Debug)]
pub struct Change {
    /// The index of the passing outcome.
    pub passing: usize,
    /// The departure, in words.
    pub departure: String,
    /// Whether it is the passing run that makes it, as when the default order is the one that fails.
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
    /// What has to happen, in words. Empty for the default order.
    pub departures: Vec<String>,
    /// Uncaught errors and failed tests.
    pub errors: Vec<String>,
    /// For a failing outcome, the nearest passing one.
    pub change: Option<Change>,
    /// The number of the schedule that first showed it, from 1.
    pub found_at: u64,
}

impl Outcome {
    pub(super) fn new(run: &Run, found_at: u64, options: &Options) -> Self {
        let mut replay =
            ReplayId { slack: options.slack, seed: options.seed, departures: Vec::new(), end: Some((0, 0)) };
        let (mut departures, mut errors) = (Vec::new(), Vec::new());
        for record in &run.records {
            match record {
                Record::Point(point) => {
                    replay.end = replay.end.map(|_| (point.at + 1, point.shape));
                    replay.departures.extend((point.chosen != 0).then(|| departure(point, point.chosen)));
                }
                Record::TooLong => replay.end = None,
                Record::Departed(words) => departures.push(words.clone()),
                Record::Failure(words) => errors.push(words.clone()),
                _ => {}
            }
        }
        if !matches!(run.ending, Ending::Exit(_)) {
            replay.end = None;
        }
        let (stdout, stderr) = (run.stdout.clone(), run.stderr.clone());
        Self { stdout, stderr, ending: run.ending, replay, departures, errors, change: None, found_at }
    }

    /// Whether it is anything but a clean exit.
    pub fn fails(&self) -> bool {
        self.ending != Ending::Exit(0)
    }

    /// Why it fails, in a line.
    pub fn failure(&self) -> String {
        match self.ending {
            _ if !self.errors.is_empty() => self.errors.join("; "),
            Ending::Exit(code) => format!("exit code {code}"),
            Ending::Signal(signal) => format!("killed by signal {signal}"),
            Ending::Stuck => "hangs: something holds the loop open, and nothing more can happen".to_owned(),
            Ending::TimedOut => "hangs: still running when its time ran out".to_owned(),
        }
    }
}

/// What tells outcomes apart. How much a run had printed when its time ran out does not.
pub(super) fn identity(run: &Run) -> (String, Ending) {
    (if run.ending == Ending::TimedOut { String::new() } else { run.stdout.clone() }, run.ending)
}
