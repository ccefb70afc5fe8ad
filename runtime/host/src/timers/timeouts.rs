//! Starting, clearing and running timers, behind one timer of the loop.

use std::cell::{Cell, OnceCell, RefCell};
use std::time::Duration;

use boa_engine::{Context, JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use minode_loop::trace::Event;
use minode_loop::{HandleId, Loop, Note, Reading};
use rustc_hash::FxHashMap;
use thin_vec::ThinVec;

use super::lists::{EntryKey, ListKey, Lists, prefetch};
use crate::{Host, Task, Thrown, drain, host};

/// The state of a `Timeout` object.
#[derive(Trace, Finalize, JsData)]
pub(super) struct Timeout {
    pub(super) task: Task,
    /// `None` once cleared.
    pub(super) callback: Option<JsObject>,
    pub(super) args: ThinVec<JsValue>,
    /// Negative once cleared.
    pub(super) delay: f64,
    pub(super) repeat: Option<f64>,
    pub(super) start: u64,
    pub(super) referenced: bool,
    /// It has fired for the last time or was cleared.
    pub(super) destroyed: bool,
    #[unsafe_ignore_trace]
    pub(super) entry: Option<EntryKey>,
}

pub(super) type Timer = JsObject<Timeout>;

pub(crate) struct Timeouts {
    lists: RefCell<Lists<Timer>>,
    handle: HandleId,
    /// What the loop's timer is set for.
    next_expiry: Cell<u64>,
    referenced: Cell<usize>,
    /// The live timers whose number the program has asked for.
    pub(super) by_number: RefCell<FxHashMap<u64, Timer>>,
    pub(super) prototype: OnceCell<JsObject>,
}

/// Restarts a `Timeout` object from now, as its `refresh` method does. Anything else is left alone.
pub fn refresh(timeout: &JsObject) {
    if let Ok(timer) = timeout.clone().downcast::<Timeout>() {
        let host = host();
        host.timeouts.start(&host, &timer);
    }
}

impl Timeouts {
    pub(crate) fn new(event_loop: &Loop<Context>) -> Self {
        let handle = event_loop.timer(|context| {
            let host = host();
            host.timeouts.run_pass(&host, context);
        });
        event_loop.set_referenced(handle, false);
        Self {
            lists: RefCell::default(),
            handle,
            next_expiry: Cell::new(u64::MAX),
            referenced: Cell::new(0),
            by_number: RefCell::default(),
            prototype: OnceCell::new(),
        }
    }

    pub(super) fn referenced(&self) -> usize {
        self.referenced.get()
    }

    /// The default order: a 1 ms timer armed before the loop starts is due at the first timers pass.
    pub(crate) fn make_shortest_due(&self, host: &Host) {
        if let Some(due) = self.lists.borrow().last_due(1).filter(|_| host.event_loop().is_alive()) {
            host.event_loop().schedule().delay_start(Duration::from_millis(due));
        }
    }

    /// Changes a timer, and keeps the loop's timer referenced while any live timer is.
    pub(super) fn update(&self, host: &Host, timer: &Timer, change: impl FnOnce(&mut Timeout)) {
        let mut object = timer.borrow_mut();
        let timeout = object.data_mut();
        let held = timeout.referenced && !timeout.destroyed;
        change(timeout);
        let holds = timeout.referenced && !timeout.destroyed;
        if holds != held {
            let count = self.referenced.get() + usize::from(holds) - usize::from(held);
            self.referenced.set(count);
            if count == usize::from(holds) {
                host.event_loop().set_referenced(self.handle, holds);
            }
            host.event_loop().emit(|| Event::Holding { task: timeout.task.id(), holds });
        }
    }

    /// Starts a timer from now, reviving it if it has fired.
    pub(super) fn start(&self, host: &Host, timer: &Timer) {
        let delay = timer.borrow().data().delay;
        if delay >= 0.0 {
            self.insert(host, timer, read_start(host, timer, delay));
        }
    }

    fn insert(&self, host: &Host, timer: &Timer, start: u64) {
        self.update(host, timer, |timeout| {
            let delay = whole(timeout.delay);
            let mut lists = self.lists.borrow_mut();
            if let Some(entry) = timeout.entry {
                lists.unlink(entry);
            }
            let (entry, list_is_new) = lists.push(timer.clone(), start, delay);
            (timeout.entry, timeout.start, timeout.destroyed) = (Some(entry), start, false);
            host.event_loop().emit(|| Event::TimerSet { task: timeout.task.id(), delay, due: start + delay });
            if list_is_new && start + delay < self.next_expiry.get() {
                self.next_expiry.set(start + delay);
                host.event_loop().start_timer_at(self.handle, start + delay);
            }
        });
    }

    pub(super) fn clear(&self, host: &Host, timer: &Timer) {
        let mut object = timer.borrow_mut();
        let timeout = object.data_mut();
        let (task, delay, referenced, was_live) =
            (timeout.task.id(), timeout.delay, timeout.referenced, !timeout.destroyed);
        timeout.callback = None;
        if !was_live {
            return;
        }
        timeout.delay = -1.0;
        drop(object);
        self.unlink(host, timer);
        self.destroy(host, timer);
        // An unreferenced timer leaves its list behind, with the old expiry.
        if referenced {
            self.lists.borrow_mut().drop_if_empty(whole(delay));
        }
        host.event_loop().emit(|| Event::Cancelled { task });
    }

    fn unlink(&self, host: &Host, timer: &Timer) {
        let mut object = timer.borrow_mut();
        if let Some(entry) = object.data_mut().entry.take() {
            self.lists.borrow_mut().unlink(entry);
            host.event_loop().schedule().note(Note::TimerEnded(object.data().task.id()));
        }
    }

    fn destroy(&self, host: &Host, timer: &Timer) {
        self.update(host, timer, |timeout| {
            timeout.destroyed = true;
            self.by_number.borrow_mut().remove(&timeout.task.id().0);
        });
    }

    fn run_pass(&self, host: &Host, context: &mut Context) {
        let now = host.event_loop().update_time(Reading::Passive);
        // After an uncaught error the pass starts over with the same `now`, and with no drain before its next timer.
        while self.run_due_lists(host, now, context).is_err() && !host.is_stopped() {}

        let first = self.lists.borrow().first();
        self.next_expiry.set(first.map_or(u64::MAX, |(_, expiry)| expiry));
        if let Some((_, expiry)) = first {
            let soonest = host.event_loop().update_time(Reading::Passive) + 1;
            host.event_loop().start_timer_at(self.handle, expiry.max(soonest));
        }
        let _ = drain::drain_on(host, context);
    }

    fn run_due_lists(&self, host: &Host, now: u64, context: &mut Context) -> Result<(), Thrown> {
        self.next_expiry.set(u64::MAX);
        let mut first = true;
        loop {
            let Some((list, _)) = self.lists.borrow().first().filter(|&(_, expiry)| expiry <= now) else {
                return Ok(());
            };
            if !std::mem::take(&mut first) {
                drain::drain_on(host, context)?;
            }
            self.run_list(host, list, now, context)?;
        }
    }

    fn run_list(&self, host: &Host, list: ListKey, now: u64, context: &mut Context) -> Result<(), Thrown> {
        let mut first = true;
        loop {
            let Some(timer) = self.lists.borrow_mut().due_head(list, now) else { return Ok(()) };
            if let Some(next) = self.lists.borrow().second(list) {
                prefetch(next.as_ref());
            }
            // The timer is chosen before the drain, so a tick can still clear it but cannot put it off.
            if !std::mem::take(&mut first) {
                drain::drain_on(host, context)?;
            }
            let task = timer.borrow().data().task.clone();
            if timer.borrow().data().callback.is_some() {
                host.enter(&task, context, |context| self.fire(host, &timer, context))?;
            } else {
                self.unlink(host, &timer);
                self.destroy(host, &timer);
            }
        }
    }

    fn fire(&self, host: &Host, timer: &Timer, context: &mut Context) -> JsResult<()> {
        self.unlink(host, timer);
        let (callback, args, repeat) = {
            let object = timer.borrow();
            (object.data().callback.clone(), object.data().args.clone(), object.data().repeat)
        };
        // An interval counts from just before its callback, but rejoins its list after it.
        let next_start = repeat.map(|delay| read_start(host, timer, delay));
        let this = timer.clone().upcast().into();
        let result = callback.map(|callback| minode_engine::call(&callback, &this, &args, context)).transpose();

        let (repeat, cleared, refreshed) = {
            let object = timer.borrow();
            (object.data().repeat, object.data().delay < 0.0, object.data().entry.is_some())
        };
        match repeat.filter(|_| !cleared) {
            Some(delay) => {
                timer.borrow_mut().data_mut().delay = delay;
                self.insert(host, timer, next_start.unwrap_or_else(|| read_start(host, timer, delay)));
            }
            None if refreshed => {}
            None => {
                host.event_loop().schedule().note(Note::TimerEnded(timer.borrow().data().task.id()));
                self.destroy(host, timer);
            }
        }
        result.map(drop)
    }
}

fn read_start(host: &Host, timer: &Timer, delay: f64) -> u64 {
    let task = timer.borrow().data().task.id();
    host.event_loop().update_time(Reading::TimerStart { task, delay: whole(delay) })
}

/// A delay in whole milliseconds. Programs can write any number to `_repeat` and `_idleTimeout`.
fn whole(delay: f64) -> u64 {
    (delay as u64).clamp(1, i32::MAX as u64)
}
