//! Following each operation that a choice has made late, to see what overtakes it last.

use minode_loop::trace::TaskId;

use super::{Record, Step, World};
use crate::explore::{Cause, Names, Operation, Shift};

/// What ends an operation's lateness.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    Callback(TaskId),
    /// A socket's event or a worker's stint.
    Step(Step),
    /// The loop has stalled, and the next thing that is older than this task and is not a timer is what was late.
    NextAfterTimers(TaskId),
}

struct Latecomer {
    operation: u64,
    arrival: Arrival,
    cause: Cause,
    /// What overtook it last did so at a file.
    lost_a_file: bool,
}

#[derive(Default)]
pub(super) struct Latecomers(Vec<Latecomer>);

impl World {
    fn describe(&self, operation: impl FnOnce(&Names) -> Operation) -> Option<Operation> {
        self.choices.journal.as_ref().map(|journal| operation(&journal.names()))
    }

    fn report_cause(&self, operation: u64, cause: &Cause) {
        self.choices.record(|| Record::Cause(operation, Box::new(cause.clone())));
    }

    /// Reports an operation that has left its place without being overtaken.
    pub(super) fn report_shift(&self, operation: u64, shift: Shift, what: impl FnOnce(&Names) -> Operation) {
        if let Some(what) = self.describe(what) {
            self.report_cause(operation, &Cause { what, shift, overtaken_by: None });
        }
    }

    /// Reports that `first` gets ahead of `late`.
    pub(super) fn report_overtaking(
        &self,
        operation: u64,
        late: impl FnOnce(&Names) -> Operation,
        first: impl FnOnce(&Names) -> Operation,
    ) {
        if let Some(what) = self.describe(late) {
            self.report_cause(operation, &Cause { what, shift: Shift::Late, overtaken_by: self.describe(first) });
        }
    }

    /// Begins to follow an operation, unless that is being done.
    pub(super) fn make_late(&mut self, operation: u64, arrival: Arrival, what: impl FnOnce(&Names) -> Operation) {
        if self.latecomers.0.iter().all(|late| late.operation != operation)
            && let Some(what) = self.describe(what)
        {
            let shift = if matches!(arrival, Arrival::NextAfterTimers(_)) { Shift::Due } else { Shift::Late };
            let cause = Cause { what, shift, overtaken_by: None };
            self.report_cause(operation, &cause);
            self.latecomers.0.push(Latecomer { operation, arrival, cause, lost_a_file: false });
        }
    }

    /// A callback of the task begins. Ticks and microtasks go with the callback before them.
    pub(super) fn see_callback(&mut self, task: TaskId) {
        if self.latecomers.0.is_empty() {
            return;
        }
        let is_own_arrival = |journal: &super::Journal| journal.names().arrives_by_itself(task);
        if !self.connections.is_delivering() && self.choices.journal.as_ref().is_some_and(is_own_arrival) {
            self.see_arrival(Arrival::Callback(task), |names| names.of(task));
        }
    }

    /// Something arrives, and so overtakes whatever else is still late.
    pub(super) fn see_arrival(&mut self, arrival: Arrival, what: impl FnOnce(&Names) -> Operation) {
        self.latecomers.0.retain(|late| late.arrival != arrival);
        if self.latecomers.0.is_empty() {
            return;
        }
        let Some(arrived) = self.describe(what) else { return };
        for mut late in std::mem::take(&mut self.latecomers.0) {
            let Arrival::NextAfterTimers(next_task) = late.arrival else {
                late.cause.overtaken_by = Some(arrived.clone());
                late.lost_a_file = false;
                self.report_cause(late.operation, &late.cause);
                self.latecomers.0.push(late);
                continue;
            };
            if arrived.is_timer() || matches!(arrival, Arrival::Callback(task) if task >= next_task) {
                self.latecomers.0.push(late);
            } else {
                let cause = Cause { what: arrived.clone(), shift: Shift::Late, overtaken_by: Some(late.cause.what) };
                self.report_cause(late.operation, &cause);
            }
        }
    }

    /// Whether something that was made late can still arrive.
    pub(super) fn awaits_latecomer(&self) -> bool {
        self.latecomers.0.iter().any(|late| match late.arrival {
            Arrival::Callback(task) => self.pool.has_call(task) || self.clock.has_timer(task),
            Arrival::Step(step) => self.sources.is_holding(step),
            Arrival::NextAfterTimers(_) => false,
        })
    }

    pub(super) fn is_late(&self, operation: u64) -> bool {
        self.latecomers.0.iter().any(|late| late.operation == operation)
    }

    /// A late call's trip has been overtaken at a file.
    pub(super) fn lose_file(&mut self, operation: u64) {
        let own = self.latecomers.0.iter_mut().filter(|late| late.operation == operation);
        own.for_each(|late| late.lost_a_file = true);
    }

    /// A call's trip has finished. If a file was what it waited for, what runs before its callback is no cause.
    pub(super) fn see_trip_end(&mut self, operation: u64) {
        self.latecomers.0.retain(|late| late.operation != operation || !late.lost_a_file);
    }
}
