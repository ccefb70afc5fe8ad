//! Whether anything else could have run in a step's place.
//!
//! There are no rules about timing here. A step needs no search if it is in the drain of the one before, or if nothing
//! else was waiting. For every other, the answer is what [a search](crate::explore::Explorer::retrace) of the controlled
//! schedule has found.

use minode_loop::trace::{Event, TaskId, TaskKind};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Explanation, Step};
use crate::Places;
use crate::explore::Retraced;

/// A search follows a run for this many steps at most.
const LONGEST_ROUTE: usize = 2000;

/// Whether something else could have run at a point, given the steps before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    /// Nothing could.
    Guaranteed,
    /// These could.
    Race {
        /// Never empty.
        could_run: Vec<Rival>,
        /// Whether there can be no others.
        is_complete: bool,
    },
    /// It has not been decided.
    Unknown,
}

impl Order {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Guaranteed => "guaranteed",
            Self::Race { .. } => "race",
            Self::Unknown => "unknown",
        }
    }

    /// What else could have run.
    pub fn rivals(&self) -> &[Rival] {
        if let Self::Race { could_run, .. } = self { could_run } else { &[] }
    }
}

/// What a step's drain has waited for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The script, or the end of the process.
    #[default]
    Nothing,
    /// A deadline.
    Timer,
    /// The check phase.
    Immediate,
    /// A thread of the pool.
    Pool,
    /// A socket, a worker, a child or a signal.
    Event,
}

/// A callback that came in a step's place in another run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rival {
    /// As a [`Step`]'s.
    pub id: u64,
    /// The id of the [`Wait`](super::Wait) that it comes of.
    pub wait: u64,
    /// As a [`Step`]'s.
    pub label: String,
    /// The user's line that scheduled it, in full.
    pub at: Option<String>,
    /// As the table names it.
    pub name: String,
    /// What it waited for.
    pub source: Source,
    /// Its index in the run that is explained, if it came later.
    pub step: Option<usize>,
}

impl Rival {
    pub(crate) fn of(step: &Step, places: &Places) -> Self {
        let (label, name) = (step.label().to_owned(), step.name(places).to_string());
        let at = step.scheduled_at.map(|line| places.full(line).to_string());
        Self { id: step.id, wait: step.wait, label, at, name, source: step.source, step: None }
    }

    /// The process has ended without another step.
    pub(crate) fn end() -> Self {
        let (label, name) = ("the end of the process".to_owned(), "the end of the process".to_owned());
        Self { id: 0, wait: 0, label, at: None, name, source: Source::Nothing, step: None }
    }

    /// What decides between it and `step`.
    pub fn against(&self, step: &Step) -> &'static str {
        let has = |source| [self.source, step.source].contains(&source);
        match (step.source, self.source) {
            (Source::Timer, Source::Timer) => "the deadlines are so close that a short stall swaps them",
            (Source::Pool, Source::Pool) => "pool threads can finish in either order",
            _ if has(Source::Event) => "it depends on when the event arrives",
            _ if has(Source::Pool) => "it depends on how fast the pool is",
            _ if has(Source::Timer) => "it depends on whether the timer is already due in the timers phase before",
            _ => "it depends on the timing of what came before",
        }
    }
}

/// The tasks that may still be called from the loop. The trace does not say of all when they are over, so it errs on
/// the side of more.
#[derive(Default)]
pub(super) struct Waiting {
    tasks: FxHashSet<TaskId>,
    turn: u64,
    /// A handle that has been closed may call back once more, in a turn before this one.
    closing_until: u64,
    /// Whether the loop has had more than one to call since the last step.
    pub had_choice: bool,
}

impl Waiting {
    pub fn event(&mut self, event: &Event) {
        match *event {
            Event::Queued {
                kind: TaskKind::Script | TaskKind::Tick | TaskKind::Microtask | TaskKind::Output, ..
            } => {}
            Event::Queued { kind, .. } if kind.is_process_event() => {}
            Event::Queued { task, .. } | Event::TimerSet { task, .. } => drop(self.tasks.insert(task)),
            Event::Cancelled { task } => drop(self.tasks.remove(&task)),
            Event::Closed { task } => {
                self.tasks.remove(&task);
                self.closing_until = self.turn + 2;
            }
            Event::Phase { turn, .. } => self.turn = turn,
            _ => {}
        }
    }

    /// The loop calls `task`. One that waits for events may have several kinds of them to choose from.
    pub fn serve(&mut self, task: TaskId, source: Source) {
        if source != Source::Event {
            self.tasks.remove(&task);
        }
        self.had_choice |= source == Source::Event || !self.tasks.is_empty() || self.turn < self.closing_until;
    }
}

impl Explanation {
    /// The steps that a search has to follow: the script's own, to the end of the drain of the last undecided one.
    fn route_steps(&self) -> Vec<usize> {
        let own = (0..self.steps.len()).filter(|&index| self.steps[index].is_own);
        let mut route: Vec<_> = own.take(LONGEST_ROUTE).collect();
        let last = route.iter().rposition(|&index| self.steps[index].order == Order::Unknown);
        let is_in_its_drain = |&&index: &&usize| self.steps[index].is_drained();
        route.truncate(last.map_or(0, |last| last + 1 + route[last + 1..].iter().take_while(is_in_its_drain).count()));
        route
    }

    /// The ids of the steps that a search has to follow. It is empty if there is nothing to decide.
    pub fn route(&self) -> Vec<u64> {
        self.route_steps().into_iter().map(|index| self.steps[index].id).collect()
    }

    /// Takes what a search along the [route](Self::route) has found.
    pub fn decide(&mut self, retraced: Retraced) {
        let indices: FxHashMap<_, _> = self
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.is_own)
            .map(|(index, step)| (step.id, index))
            .collect();
        let Retraced { rivals, mut covered, mut doubt } = retraced;
        for (place, (index, mut rivals)) in self.route_steps().into_iter().zip(rivals).enumerate() {
            rivals.iter_mut().for_each(|rival| rival.step = indices.get(&rival.id).copied().filter(|&at| at > index));
            rivals.sort_by_key(|rival| rival.step.unwrap_or(usize::MAX));
            // What looks like the step and is nowhere else in this run may be that very callback, with another cause.
            let own = Rival::of(&self.steps[index], &self.places);
            let is_double = |rival: &mut Rival| rival.step.is_none() && rival.name == own.name && rival.at == own.at;
            if rivals.extract_if(.., is_double).count() > 0 && place < covered {
                covered = place;
                doubt = Some(format!("step {} cannot be told from a callback that another run has there", index + 1));
            }
            let is_complete = place < covered;
            if !rivals.is_empty() {
                self.steps[index].order = Order::Race { could_run: rivals, is_complete };
            } else if is_complete {
                self.steps[index].order = Order::Guaranteed;
            }
        }
        let too_long = || format!("only the first {} steps are searched", crate::text::grouped(LONGEST_ROUTE as u64));
        self.leave_undecided(doubt.unwrap_or_else(too_long));
    }

    /// Gives the reason for the steps that are still unknown, if there are any.
    pub fn leave_undecided(&mut self, reason: String) {
        let is_undecided = |step: &Step| step.is_own && step.order == Order::Unknown;
        self.undecided_because = self.steps.iter().any(is_undecided).then_some(reason);
    }
}
