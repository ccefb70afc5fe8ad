//! A turn of the loop, phase by phase.

use std::mem::take;
use std::panic::resume_unwind;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use smallvec::SmallVec;

use crate::handle::{Handle, Hook, Kind};
use crate::trace::{Event, Phase};
use crate::{Finished, HandleId, Interest, Loop, Note, Reading, Ready, Wait, sys};

/// How often the pending queue is emptied after a poll before the turn moves on.
const PENDING_ROUNDS: usize = 8;
/// How many full batches one poll phase takes.
const POLL_BATCHES: usize = 48;

impl<C: 'static> Loop<C> {
    /// Runs until nothing holds the loop, or until it is [halted](Self::halt).
    pub fn run(&self, context: &mut C) {
        if !self.is_alive() {
            return;
        }
        self.idle.start(self.schedule.now(Reading::Passive));
        // Timers get one pass first, and a whole turn follows even if that pass leaves nothing to do.
        self.run_timers(context);
        loop {
            self.turn(context);
            if self.interrupted.take() {
                self.turn.set(0);
                break;
            }
            if !self.is_alive() {
                break;
            }
        }
        self.idle.stop(self.schedule.now(Reading::Passive));
    }

    /// Makes [`run`](Self::run) return at the end of this turn, for good.
    pub fn halt(&self) {
        self.halted.set(true);
    }

    /// Makes [`run`](Self::run) return at the end of this turn. The next run counts its turns afresh.
    pub fn interrupt(&self) {
        self.interrupted.set(true);
    }

    /// Whether anything holds the loop open.
    pub fn is_alive(&self) -> bool {
        let state = self.state.borrow();
        !self.halted.get() && (self.has_awaited_work() || !state.pending.is_empty() || !state.closing.is_empty())
    }

    fn has_awaited_work(&self) -> bool {
        let state = self.state.borrow();
        state.holding > 0 || !state.requests.is_empty() || !state.jobs.is_empty()
    }

    fn turn(&self, context: &mut C) {
        self.turn.set(self.turn.get() + 1);
        let was_quiet = self.has_nothing_to_run();
        self.run_pending(context);
        self.run_hooks(Hook::Idle, Phase::Idle, context);
        self.run_hooks(Hook::Prepare, Phase::Prepare, context);
        self.poll(if was_quiet { self.sleep_budget() } else { Some(Duration::ZERO) }, context);
        for _ in 0..PENDING_ROUNDS {
            if !self.run_pending(context) {
                break;
            }
        }
        self.run_hooks(Hook::Check, Phase::Check, context);
        self.finish_closes(context);
        self.run_timers(context);
    }

    fn has_nothing_to_run(&self) -> bool {
        let state = self.state.borrow();
        state.pending.is_empty() && state.hooks[Hook::Idle as usize].is_empty()
    }

    /// How long the poll phase may sleep. `None` is without end.
    fn sleep_budget(&self) -> Option<Duration> {
        let state = self.state.borrow();
        let is_ending = self.halted.get() || self.interrupted.get();
        if is_ending || !self.has_awaited_work() || !self.has_nothing_to_run() || !state.closing.is_empty() {
            return Some(Duration::ZERO);
        }
        let (&(deadline, _), _) = state.timers.first_key_value()?;
        Some(Duration::from_millis(deadline.saturating_sub(self.update_time(Reading::Passive))))
    }

    /// Returns whether there was anything to run.
    fn run_pending(&self, context: &mut C) -> bool {
        let round = take(&mut self.state.borrow_mut().pending);
        if round.is_empty() {
            return false;
        }
        self.enter(Phase::Pending);
        round.into_iter().for_each(|callback| callback(context));
        true
    }

    fn run_hooks(&self, hook: Hook, phase: Phase, context: &mut C) {
        let started = SmallVec::<[HandleId; 4]>::from_slice(&self.state.borrow().hooks[hook as usize]);
        if !started.is_empty() {
            self.enter(phase);
        }
        for id in started {
            if self.state.borrow().handles.get(id).is_some_and(|handle| handle.active) {
                self.call(id, context);
            }
        }
    }

    fn poll(&self, mut timeout: Option<Duration>, context: &mut C) {
        self.enter(Phase::Poll);
        let mut batch = self.batch.take();
        for _ in 0..POLL_BATCHES {
            self.gather(timeout, &mut batch);
            let sources = batch.iter().filter(|ready| matches!(ready, Ready::Source(..))).count();
            if sources > 0 && batch.len() > 1 {
                batch.sort_by_key(|ready| self.goes_last(ready));
            }
            // Completions and wake-ups are one pass, over the handles that were open when it began.
            let mut pass_began = None;
            for ready in batch.drain(..) {
                let mut begin_pass = || *pass_began.get_or_insert_with(|| self.state.borrow_mut().next_serial());
                match ready {
                    Ready::Job(job) => {
                        begin_pass();
                        self.deliver_job(job, context);
                    }
                    Ready::Wakes => self.deliver_wakes(begin_pass(), context),
                    Ready::Source(id, readiness) => self.deliver_readiness(id, readiness, context),
                }
            }
            if sources < sys::BATCH {
                break;
            }
            timeout = Some(Duration::ZERO);
        }
        self.batch.set(batch);
    }

    fn gather(&self, timeout: Option<Duration>, batch: &mut Vec<Ready>) {
        let state = self.state.borrow();
        let for_sources = state.holding > state.holding_timers || state.requests.len() > state.jobs.len();
        let wait = Wait { timeout, for_timers: state.holding_timers > 0, for_sources };
        drop(state);
        if timeout == Some(Duration::ZERO) {
            return self.schedule.poll(&self.machine, wait, batch);
        }
        self.idle.fall_asleep(self.schedule.now(Reading::Passive));
        self.schedule.poll(&self.machine, wait, batch);
        self.idle.wake(self.schedule.now(Reading::Passive));
    }

    fn goes_last(&self, ready: &Ready) -> bool {
        let Ready::Source(id, _) = ready else { return false };
        matches!(self.state.borrow().handles.get(*id), Some(Handle { kind: Kind::Source { last: true, .. }, .. }))
    }

    fn deliver_job(&self, job: Finished, context: &mut C) {
        let Some(done) = self.state.borrow_mut().jobs.remove(job.id) else { return };
        self.emit(|| Event::JobDelivered { job: job.id });
        done(job.output.unwrap_or_else(|panic| resume_unwind(panic)), context);
    }

    fn deliver_wakes(&self, pass_began: u64, context: &mut C) {
        self.machine.inbox.clear_wakes();
        let wakes = self.state.borrow().wakes.clone();
        for id in wakes {
            let woken = match self.state.borrow().handles.get(id) {
                Some(Handle { kind: Kind::Wake { pending, .. }, serial, .. }) if *serial > pass_began => {
                    if pending.load(Ordering::SeqCst) {
                        self.machine.inbox.wake();
                    }
                    false
                }
                Some(Handle { kind: Kind::Wake { pending, .. }, active: true, .. }) => {
                    pending.swap(false, Ordering::SeqCst)
                }
                _ => false,
            };
            if woken {
                self.call(id, context);
            }
        }
    }

    /// An earlier callback of the batch may have closed the handle or changed its interest.
    fn deliver_readiness(&self, id: HandleId, readiness: Interest, context: &mut C) {
        let state = self.state.borrow();
        let Some(Handle { kind: Kind::Source { fd, interest, callback, .. }, .. }) = state.handles.get(id) else {
            return;
        };
        let readable = readiness.readable && interest.readable;
        let writable = readiness.writable && interest.writable;
        let readiness = Interest { readable, writable };
        let delivering = Note::Delivering { handle: id, fd: *fd, readiness };
        let callback = Rc::clone(callback);
        drop(state);
        if !readiness.is_empty() {
            self.note_if_traced(delivering);
            callback(readiness, context);
            self.note_if_traced(Note::Delivered);
        }
    }

    fn finish_closes(&self, context: &mut C) {
        let closing = take(&mut self.state.borrow_mut().closing);
        if !closing.is_empty() {
            self.enter(Phase::Close);
        }
        closing.into_iter().rev().for_each(|closed| closed(context));
    }

    /// Runs the callback of any handle but a watched descriptor.
    pub(crate) fn call(&self, id: HandleId, context: &mut C) {
        let callback = match self.state.borrow().handles.get(id).map(|handle| &handle.kind) {
            Some(
                Kind::Timer { callback, .. }
                | Kind::Hook { callback, .. }
                | Kind::Wake { callback, .. }
                | Kind::Signal { callback, .. },
            ) => Rc::clone(callback),
            Some(Kind::Source { .. }) | None => return,
        };
        callback(context);
    }
}
