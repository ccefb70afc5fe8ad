//! Making each choice: from a plan, or by random priorities.

use std::collections::VecDeque;

use minode_loop::trace::TaskId;
use serde::{Deserialize, Serialize};

use super::{Journal, Point, Record, ReplayId, digest};
use crate::explore::Names;

/// The exit code of a replay that the script does not fit.
const MISFIT: i32 = 2;

/// What a choice is about. The numbers are part of the replay format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// Whether the loop waits for the entry script's 1 ms timers.
    Start = 1,
    /// How far the clock has moved when a timer is started.
    TimerStart = 2,
    /// How far it has moved at a timers pass.
    Timers = 3,
    /// Which job takes effect before something that it conflicts with.
    Effect = 4,
    /// Which job finishes next in a poll, if any.
    Finish = 5,
    /// Which ready source a poll delivers next, if any.
    Deliver = 6,
}

impl Kind {
    fn subject(self) -> &'static str {
        match self {
            Self::Start => "whether the first timers are due",
            Self::TimerStart => "when a timer starts",
            Self::Timers => "which timers are due",
            Self::Effect => "which file operation goes first",
            Self::Finish => "which pool job finishes next",
            Self::Deliver => "which socket or message comes next",
        }
    }
}

/// What an option moves: one trip of a task's call, or a timer or a source. The default value moves nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Step {
    pub(crate) task: u64,
    pub(crate) trip: u32,
}

impl From<TaskId> for Step {
    fn from(task: TaskId) -> Self {
        Self { task: task.0, trip: 0 }
    }
}

/// A choice that is not made the default way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Departure {
    /// The choice's number, from 0.
    pub(crate) at: u32,
    pub(crate) option: u32,
    /// The [shape](Point::shape) of the run up to and including this choice.
    pub(crate) shape: u16,
}

/// How a run is to choose.
#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Departures(VecDeque<Departure>),
    /// Each task gets a priority from this seed, and the highest goes first.
    Priorities(u64),
}

pub(crate) struct Choices {
    /// `None` if every choice is the default and nobody is counting.
    plan: Option<Plan>,
    made: u32,
    shape: u32,
    /// For a replay: its id, to hold the run to.
    replaying: Option<ReplayId>,
    journal: Option<Journal>,
}

impl Choices {
    pub(super) fn unrecorded() -> Self {
        Self { plan: None, made: 0, shape: 0, replaying: None, journal: None }
    }

    pub(super) fn replaying(id: &ReplayId) -> Self {
        let plan = Plan::Departures(id.departures.iter().copied().collect());
        Self { plan: Some(plan), replaying: Some(id.clone()), ..Self::unrecorded() }
    }

    pub(crate) fn exploring(plan: Plan, journal: Journal) -> Self {
        Self { plan: Some(plan), journal: Some(journal), ..Self::unrecorded() }
    }

    /// Whether options have to be worked out at all.
    pub(super) fn are_counted(&self) -> bool {
        self.plan.is_some()
    }

    pub(super) fn is_exploring(&self) -> bool {
        self.journal.is_some()
    }

    pub(super) fn record(&mut self, record: impl FnOnce() -> Record) {
        if let Some(journal) = &self.journal {
            journal.write(&record());
        }
    }

    /// Puts the departure just made into words.
    pub(super) fn describe(&mut self, words: impl FnOnce(&Names) -> String) {
        if let Some(journal) = &self.journal {
            journal.write(&Record::Departed(words(&journal.names())));
        }
    }

    pub(super) fn choose(&mut self, kind: Kind, options: &[Step], state: impl FnOnce() -> u64) -> usize {
        if options.len() < 2 || self.plan.is_none() {
            return 0;
        }
        let at = self.made;
        self.made = self.made.saturating_add(1);
        self.shape = extend_shape(self.shape, kind, options.len());
        let shape = short_shape(self.shape);
        if self.replaying.as_ref().and_then(|id| id.end).is_some_and(|(count, _)| at >= count) {
            self.misfit(at, &format!("the recorded run had ended, but this one has to choose {}", kind.subject()));
        }
        let chosen = match &mut self.plan {
            Some(Plan::Priorities(seed)) => by_priority(*seed, kind, at, options),
            Some(Plan::Departures(departures)) => match departures.pop_front_if(|departure| departure.at == at) {
                Some(planned) if planned.shape == shape && (planned.option as usize) < options.len() => {
                    planned.option as usize
                }
                Some(_) => {
                    self.misfit(at, &format!("it has to choose {}, which is not what was recorded", kind.subject()))
                }
                None => 0,
            },
            None => 0,
        };
        if at < Journal::MOST_POINTS || chosen != 0 {
            self.record(|| Record::Point(Point { at, kind, state: state(), shape, options: options.to_vec(), chosen }));
        } else if at == Journal::MOST_POINTS {
            self.record(|| Record::TooLong);
        }
        chosen
    }

    /// Checks, as the process ends, that the run was the whole of what its id describes.
    pub(super) fn finish(&mut self) {
        if matches!(&self.plan, Some(Plan::Departures(left)) if !left.is_empty()) {
            self.misfit(self.made, "the script has ended, but the recorded run went on");
        }
        match self.replaying.as_ref().and_then(|id| id.end) {
            Some((count, _)) if count > self.made => {
                self.misfit(self.made, "the script has ended, but the recorded run went on")
            }
            Some((_, shape)) if shape != short_shape(self.shape) => {
                self.misfit(self.made.saturating_sub(1), "the choices up to here were not the recorded ones")
            }
            _ => {}
        }
    }

    fn misfit(&mut self, at: u32, why: &str) -> ! {
        self.record(|| Record::Diverged);
        if let Some(id) = &self.replaying {
            eprintln!("minode: the script does not fit replay {id} at step {}: {why}.", at + 1);
            eprintln!("Explore it again for new ids.");
        }
        std::process::exit(MISFIT)
    }
}

/// FNV-1a over each choice's kind and number of options. It is part of the replay format.
fn extend_shape(shape: u32, kind: Kind, options: usize) -> u32 {
    [kind as u32, options as u32].iter().fold(shape, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193))
}

fn short_shape(shape: u32) -> u16 {
    ((shape ^ (shape >> 12) ^ (shape >> 24)) & 0xfff) as u16
}

/// Priorities are redrawn now and then, so that a task can be early at one point and late at another.
fn by_priority(seed: u64, kind: Kind, at: u32, options: &[Step]) -> usize {
    let era = u64::from(at) / (4 << (seed % 6));
    // Half of the runs leave the clock alone, since most jumps only repeat what a late job does.
    if matches!(kind, Kind::TimerStart | Kind::Timers) && !digest((seed, at)).is_multiple_of(2 + seed % 2 * 1000) {
        return 0;
    }
    (0..options.len()).max_by_key(|&option| digest((seed, era, options[option].task))).unwrap_or(0)
}
