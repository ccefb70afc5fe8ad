//! The queue of immediates, and the check phase that runs it.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;

use boa_engine::{Context, JsData, JsObject, JsValue};
use boa_gc::{Finalize, Trace};
use minode_loop::trace::Event;
use minode_loop::{HandleId, Loop};

use crate::{Host, Task, TaskKind, Thrown, drain, host};

/// The state of an `Immediate` object.
#[derive(Trace, Finalize, JsData)]
pub(super) struct Immediate {
    pub(super) task: Task,
    pub(super) callback: Option<JsObject>,
    args: Vec<JsValue>,
    pub(super) referenced: bool,
    /// It has begun to run or was cleared.
    pub(super) destroyed: bool,
}

type Entry = JsObject<Immediate>;
type Native = Box<dyn FnOnce(&mut Context)>;

pub(crate) struct Immediates {
    queue: RefCell<VecDeque<Entry>>,
    /// What this check phase has still to run.
    detached: RefCell<VecDeque<Entry>>,
    native: RefCell<Vec<Native>>,
    referenced: Cell<usize>,
    /// Runs while an immediate is referenced, which holds the loop and keeps the poll phase from sleeping.
    idle: HandleId,
    pub(super) prototype: OnceCell<JsObject>,
}

/// Runs `callback` at the start of the next check phase, before the program's immediates. It holds the loop.
pub fn native_immediate(callback: impl FnOnce(&mut Context) + 'static) {
    let host = host();
    host.immediates.native.borrow_mut().push(Box::new(callback));
    host.immediates.count(&host, true);
}

pub(crate) fn queue_empty_immediate(host: &Host, context: &mut Context) {
    host.immediates.push(host, None, &[], context);
}

impl Immediates {
    pub(crate) fn new(event_loop: &Loop<Context>) -> Self {
        let check = event_loop.check(|context| {
            let host = host();
            host.immediates.run_phase(&host, context);
        });
        event_loop.set_referenced(check, false);
        event_loop.start(check);
        Self {
            queue: RefCell::default(),
            detached: RefCell::default(),
            native: RefCell::default(),
            referenced: Cell::new(0),
            idle: event_loop.idle(|_| {}),
            prototype: OnceCell::new(),
        }
    }

    pub(super) fn referenced(&self) -> usize {
        self.referenced.get() - self.native.borrow().len()
    }

    pub(super) fn push(
        &self,
        host: &Host,
        callback: Option<JsObject>,
        args: &[JsValue],
        context: &mut Context,
    ) -> Entry {
        let task = host.new_task(TaskKind::Immediate, "setImmediate", context);
        let prototype = self.prototype.get_or_init(|| super::immediate_object::make_prototype(context)).clone();
        let immediate = Immediate { task, callback, args: args.to_vec(), referenced: false, destroyed: false };
        let entry = JsObject::new(context.root_shape(), prototype, immediate);
        self.set_referenced(host, &entry, true);
        self.queue.borrow_mut().push_back(entry.clone());
        entry
    }

    pub(super) fn set_referenced(&self, host: &Host, entry: &Entry, holds: bool) {
        let mut object = entry.borrow_mut();
        let immediate = object.data_mut();
        if !immediate.destroyed && immediate.referenced != holds {
            immediate.referenced = holds;
            self.count(host, holds);
            host.event_loop().emit(|| Event::Holding { task: immediate.task.id(), holds });
        }
    }

    fn count(&self, host: &Host, holds: bool) {
        self.referenced.set(if holds { self.referenced.get() + 1 } else { self.referenced.get() - 1 });
        match self.referenced.get() {
            0 => host.event_loop().stop(self.idle),
            1 if holds => host.event_loop().start(self.idle),
            _ => {}
        }
    }

    pub(super) fn clear(&self, host: &Host, entry: &Entry) {
        if !entry.borrow().data().destroyed {
            self.retire(host, entry);
            host.event_loop().emit(|| Event::Cancelled { task: entry.borrow().data().task.id() });
        }
    }

    /// Marks an immediate as over, and returns what it was to call.
    fn retire(&self, host: &Host, entry: &Entry) -> (Option<JsObject>, Vec<JsValue>) {
        self.set_referenced(host, entry, false);
        let mut object = entry.borrow_mut();
        let immediate = object.data_mut();
        immediate.destroyed = true;
        (immediate.callback.take(), std::mem::take(&mut immediate.args))
    }

    fn run_phase(&self, host: &Host, context: &mut Context) {
        for callback in self.native.take() {
            self.count(host, false);
            callback(context);
        }
        // This is where ticks run that were left over by a poll callback that threw.
        let _ = drain::drain_on(host, context);
        if self.queue.borrow().is_empty() {
            return;
        }
        // After an uncaught error the rest goes on with no drain first. If there is no rest, the new queue is taken.
        while self.run_detached(host, context).is_err() && !host.is_stopped() {}
        let _ = drain::drain_on(host, context);
    }

    fn run_detached(&self, host: &Host, context: &mut Context) -> Result<(), Thrown> {
        if self.next_detached().is_none() {
            self.detached.swap(&self.queue);
        }
        let mut first = true;
        while self.next_detached().is_some() {
            if !std::mem::take(&mut first) {
                drain::drain_on(host, context)?;
            }
            let Some(entry) = self.next_detached() else { break };
            let task = entry.borrow().data().task.clone();
            host.enter(&task, context, |context| {
                let (callback, args) = self.retire(host, &entry);
                callback
                    .map(|callback| minode_engine::call(&callback, &entry.clone().upcast().into(), &args, context))
                    .transpose()
            })?;
        }
        Ok(())
    }

    /// The first detached immediate that has neither run nor been cleared.
    fn next_detached(&self) -> Option<Entry> {
        let mut detached = self.detached.borrow_mut();
        while detached.pop_front_if(|entry| entry.borrow().data().destroyed).is_some() {}
        detached.front().cloned()
    }
}
