//! Which of one run's orders Node does not guarantee.
//!
//! Two callbacks can only change places if both were waiting at the same time. So each callback of the loop is held
//! against those that ran while it waited, newest first. Ticks and microtasks move with the callback that they follow.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use minode_loop::trace::Phase;

use crate::controlled::Slack;

/// The marks allow for what `explore` does by default.
const SLACK: Slack = Slack::USUAL;

/// How many earlier callbacks each one is held against.
const WINDOW: usize = 8;

/// Two steps that Node may run the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Race {
    /// The index of the step that came first in this run.
    pub first: usize,
    /// The index of the other.
    pub second: usize,
    /// What decides it.
    pub uncertainty: Uncertainty,
}

/// What decides a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Uncertainty {
    /// Whether a timer is due at a given timers phase.
    Clock,
    /// Which of two close deadlines is the earlier.
    Deadlines,
    /// When a pool job ends.
    Pool,
    /// Which of two pool jobs ends first.
    Threads,
    /// When something outside the process happens.
    Kernel,
}

impl fmt::Display for Uncertainty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Clock => "the timer wins only if it is already due in the timers phase before",
            Self::Deadlines => "the deadlines are so close that a short stall swaps them",
            Self::Pool => "it depends on how fast the pool is",
            Self::Threads => "pool threads can finish in either order",
            Self::Kernel => "it depends on when the event arrives",
        })
    }
}

/// A point in the run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub time: Duration,
    pub turn: u64,
    pub phase: Phase,
}

impl Default for Moment {
    fn default() -> Self {
        Self { time: Duration::ZERO, turn: 0, phase: Phase::Main }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timer {
    pub delay: Duration,
    pub due: Duration,
    /// When the timer in whose callback this one was set was itself set, and its delay.
    pub parent: Option<(Duration, Duration)>,
}

/// What makes a callback ready.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Timer(Timer),
    Immediate,
    Pool {
        trips: u64,
        computed: Duration,
    },
    /// A single answer from the kernel, such as to a connect.
    Request,
    /// One of a handle's many events. The trace does not show what brought it about.
    Handle,
}

/// A callback of the loop, as far as its timing goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub source: Source,
    pub queued: Moment,
    pub ran: Moment,
}

#[derive(Default)]
pub(super) struct Referee {
    /// The latest callbacks, each with the index of the step that shows it.
    recent: VecDeque<(usize, Arrival)>,
    pub first_output: Option<Duration>,
    pub threads: usize,
}

impl Referee {
    /// Takes the callback shown as step `index`, and finds the latest step that it could have overtaken.
    pub(super) fn admit(&mut self, index: usize, arrival: Arrival) -> Option<Race> {
        let mut rivals = self.recent.iter().rev().take_while(|(_, rival)| rival.ran.time > arrival.queued.time);
        let race = rivals.find_map(|(first, rival)| {
            Some(Race { first: *first, second: index, uncertainty: self.could_swap(rival, &arrival)? })
        });
        if self.recent.len() == WINDOW {
            self.recent.pop_front();
        }
        self.recent.push_back((index, arrival));
        race
    }

    fn could_swap(&self, first: &Arrival, second: &Arrival) -> Option<Uncertainty> {
        use Source::{Handle, Immediate, Pool, Request, Timer};

        let io_slack = SLACK.io + (computed(first) + computed(second)) / 2;
        let close_in_time = second.ran.time - first.ran.time <= io_slack;
        // A timer this far past its deadline was due however fast the machine is.
        let overdue = matches!(first.source, Timer(timer) if first.ran.time > timer.due + SLACK.io);
        let pooled = matches!(first.source, Pool { .. }) || matches!(second.source, Pool { .. });
        let io = if pooled { Uncertainty::Pool } else { Uncertainty::Kernel };

        let (possible, uncertainty) = match (first.source, second.source) {
            (Timer(ours), Timer(theirs)) => {
                (self.deadlines_can_swap(first, ours, second, theirs), Uncertainty::Deadlines)
            }
            (Timer(_), Immediate) => (!overdue, Uncertainty::Clock),
            (Timer(_), Pool { .. } | Request) => (!overdue && close_in_time, io),
            (Immediate, Timer(timer)) => (self.could_be_due_before(first, second, timer), Uncertainty::Clock),
            // Each trip ends in a later poll than the one before it.
            (Immediate, Pool { trips, .. }) => (second.queued.turn + trips <= first.ran.turn && close_in_time, io),
            (Immediate, Request) => (second.queued.turn < first.ran.turn && close_in_time, io),
            (Pool { .. } | Request | Handle, Timer(timer)) => (timer.due <= first.ran.time + io_slack, io),
            (Pool { .. } | Request | Handle, Immediate) => (true, io),
            (Pool { .. }, Pool { .. }) => (self.threads > 1 && close_in_time, Uncertainty::Threads),
            (Pool { .. } | Request | Handle, Pool { .. } | Request) => (close_in_time, io),
            // Unless one poll reported both, the earlier callback may be the very cause of the handle's event.
            (Pool { .. } | Request | Handle, Handle) => {
                (first.ran.turn == second.ran.turn && !same_handle(first, second), io)
            }
            (Timer(_) | Immediate, Handle) | (Immediate, Immediate) => return None,
        };
        possible.then_some(uncertainty)
    }

    /// How long the script could have stalled between two times.
    fn stall_between(&self, one: Duration, other: Duration) -> Duration {
        let printed = self.first_output.is_some_and(|time| (one.min(other)..one.max(other)).contains(&time));
        if printed { SLACK.stall + SLACK.slow_step } else { SLACK.stall }
    }

    fn deadlines_can_swap(&self, first: &Arrival, ours: Timer, second: &Arrival, theirs: Timer) -> bool {
        // Timers of one delay share a list, and keep its order.
        if ours.delay == theirs.delay {
            return false;
        }
        if first.queued.time < second.queued.time {
            let head_start = theirs.parent.filter(|(set, _)| *set > first.queued.time).map(|(_, delay)| delay);
            if theirs.delay + head_start.unwrap_or_default() >= ours.delay {
                return false;
            }
        }
        theirs.due <= ours.due + self.stall_between(first.queued.time, second.queued.time)
    }

    /// Whether the timer could have run in the timers phase that came before the immediate.
    fn could_be_due_before(&self, immediate: &Arrival, arrival: &Arrival, timer: Timer) -> bool {
        let turn = immediate.ran.turn.saturating_sub(1);
        let Moment { turn: set_in, phase, time: set_at } = arrival.queued;
        let both_waiting =
            immediate.queued.turn <= turn && (set_in < turn || (set_in == turn && phase != Phase::Timers));
        both_waiting && timer.due <= immediate.ran.time + self.stall_between(set_at, immediate.ran.time)
    }
}

fn computed(arrival: &Arrival) -> Duration {
    if let Source::Pool { computed, .. } = arrival.source { computed } else { Duration::ZERO }
}

/// No two tasks are made at the same time.
fn same_handle(first: &Arrival, second: &Arrival) -> bool {
    first.queued.time == second.queued.time
}
