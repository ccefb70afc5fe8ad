//! Choosing the reason for a step.

use std::time::Duration;

use minode_loop::trace::{Phase, TaskId, TaskKind};

use super::{Current, Explainer, Moment, Notes};
use crate::explain::ancestry::Descent;
use crate::explain::order::Source;
use crate::explain::why::{Cause, Reason, Why, rule};
use crate::tracker::{Origin, Part, Task};

/// A line in which callbacks keep their order.
#[derive(Clone, Copy, PartialEq)]
enum Queue {
    Ticks,
    Microtasks,
    Immediates,
    /// Those of one delay.
    Timers(u64),
}

/// A step that has left a line.
struct Served {
    line: Queue,
    index: usize,
    callback: u32,
    queued: Duration,
}

/// How the queues stand.
#[derive(Default)]
pub(super) struct Queues {
    /// Counts the callbacks of the loop.
    pub drain: u64,
    /// How many of the user's ticks are queued.
    pub ticks: usize,
    pub microtasks: usize,
    pub has_thrown: bool,
    /// The latest step of each kind of line.
    served: [Option<Served>; 4],
}

impl Queues {
    fn count_of(&mut self, task: &Task<Notes>) -> Option<&mut usize> {
        match task.kind {
            TaskKind::Tick if task.origin == Origin::User => Some(&mut self.ticks),
            TaskKind::Microtask => Some(&mut self.microtasks),
            _ => None,
        }
    }

    pub fn join(&mut self, task: &Task<Notes>) {
        self.count_of(task).into_iter().for_each(|count| *count += 1);
    }

    pub fn leave(&mut self, task: &Task<Notes>) {
        self.count_of(task).into_iter().for_each(|count| *count = count.saturating_sub(1));
    }

    /// Notes that a step has left its line. Gives the step before it, if that was still waiting when this one joined.
    fn serve(&mut self, current: &Current, index: usize, callback: u32) -> Option<u32> {
        let Notes { birth, queued, timer, .. } = current.notes;
        let (slot, line) = match (current.kind, timer) {
            (TaskKind::Tick, _) => (0, Queue::Ticks),
            (TaskKind::Microtask, _) => (1, Queue::Microtasks),
            (TaskKind::Immediate, _) => (2, Queue::Immediates),
            (TaskKind::Timeout, Some(timer)) => (3, Queue::Timers(timer.delay)),
            _ => return None,
        };
        let ahead = self.served[slot].replace(Served { line, index, callback, queued: queued.time })?;
        (ahead.line == line && ahead.queued < queued.time && birth.is_before(ahead.callback))
            .then_some(ahead.index as u32)
    }
}

impl Explainer {
    /// What a callback of the loop has waited for, and why that is over.
    pub(super) fn arrival(&mut self, task: TaskId, kind: TaskKind, notes: Notes) -> (Source, Reason) {
        let (Moment { time, turn, phase }, queued) = (self.moment(), notes.queued);
        if let Some(timer) = notes.timer {
            return (Source::Timer, Reason::Timer { delay: timer.delay, late: time.saturating_sub(timer.due) });
        }
        if let Some((sender, is_end)) = self.reading {
            // Whatever library code has carried the write out, it is that step's.
            let by = self.cause_of(self.ancestry.of(sender.write).past_folded());
            return (Source::Event, Reason::Sent { by, is_end });
        }
        if let Some(trips) = self.pool.take_trips(task) {
            return (if kind.is_handle() { Source::Event } else { Source::Pool }, trips);
        }
        let (source, rule) = match (kind, phase) {
            (TaskKind::Script, _) => (Source::Nothing, rule::SCRIPT),
            (TaskKind::BeforeExit, _) => (Source::Nothing, rule::BEFORE_EXIT),
            (TaskKind::Exit, _) => (Source::Nothing, rule::EXIT),
            (TaskKind::Immediate, _) => match queued.phase {
                Phase::Check if queued.turn < turn => (Source::Immediate, rule::NEXT_CHECK),
                Phase::Poll => (Source::Immediate, rule::CHECK_BEFORE_TIMERS),
                _ => (Source::Immediate, rule::CHECK),
            },
            (_, Phase::Close) => (Source::Event, rule::CLOSE),
            (_, Phase::Pending) => (Source::Event, rule::DEFERRED),
            _ => (Source::Event, rule::READY),
        };
        (source, Reason::Rule(rule))
    }

    fn cause_of(&self, descent: Descent) -> Cause {
        let is_script = |index: u32| self.steps[index as usize].kind == Some(TaskKind::Script);
        match (descent.step, descent.folded) {
            (Some(index), 0) if !is_script(index) => Cause::Step(index),
            (_, 0) => Cause::Script,
            (step, jobs) => Cause::Library(step.filter(|_| !descent.has_waited).map(|step| (step, jobs))),
        }
    }

    /// The reason for the callback that has just finished, and is to be the step at `index`.
    pub(super) fn why(&mut self, current: &Current, index: usize) -> Why {
        let behind = self.queues.serve(current, index, self.ancestry.count().saturating_sub(1));
        let is_left_over = self.queues.has_thrown && current.notes.drain != self.queues.drain;
        let why = match (&self.opener, current.kind) {
            (_, TaskKind::Rejection) => Reason::Rule(rule::REJECTION).into(),
            (Some(opener), _) if opener.task == current.task => Why { behind, ..opener.reason.clone().into() },
            _ if is_left_over => Why { behind, ..Reason::Rule(rule::LEFT_OVER).into() },
            (Some(opener), _) if !opener.has_row => Why { after: Some(opener.label), ..opener.reason.clone().into() },
            (_, TaskKind::Tick) => Why { behind, ..Reason::Rule(self.tick_rule(current)).into() },
            _ => self.why_microtask(current, behind),
        };
        let emptied = current.emptied.map(|write| self.cause_of(self.ancestry.of(write).past_folded()));
        // A callback that is named by its event says here what it was scheduled by.
        let is_renamed = emptied.is_some() && current.event.is_some() && !self.running(current).is_drained();
        let after = why.after.or(is_renamed.then_some(self.running(current).label));
        Why { after, emptied, filled: current.filled, ..why }
    }

    fn tick_rule(&self, current: &Current) -> &'static str {
        match current.notes.queued_by {
            Some(TaskKind::Microtask) => rule::TICK_FROM_MICROTASK,
            _ if self.running(current).origin != Origin::User => rule::LIBRARY,
            Some(TaskKind::Tick) => rule::TICK_FROM_TICK,
            _ if current.microtasks_waiting => rule::TICK_BEFORE_MICROTASKS,
            _ => rule::TICK,
        }
    }

    fn why_microtask(&self, current: &Current, behind: Option<u32>) -> Why {
        let by = self.cause_of(current.descent);
        let reason = match self.running(current).job {
            _ if self.is_module_body(current) => Reason::Rule(rule::LATER_MODULE),
            Some(job) => {
                let was_settled = current.handler.is_some_and(|handler| handler.was_settled);
                Reason::Promise { job, by: (!was_settled).then_some(by), leads_on: current.has_queued_microtask }
            }
            None => Reason::Queued { by },
        };
        let is_first_of_drain = behind.is_none() && current.notes.queued_by != Some(TaskKind::Microtask);
        let is_plain = !matches!(reason, Reason::Promise { job, .. } if job.part != Part::Whole);
        let rule = match current.ran.phase {
            _ if current.ticks_waiting && behind.is_none() => Some(rule::MICROTASK_BEFORE_TICKS),
            _ if !is_first_of_drain || !is_plain => None,
            Phase::Main => Some(rule::MICROTASK_AFTER_MAIN),
            _ => Some(rule::MICROTASK),
        };
        Why { behind, rule, ..reason.into() }
    }
}
