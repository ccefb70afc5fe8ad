//! Handles: long-lived things that call back, and that hold the loop while they are active and referenced.

use std::any::Any;
use std::io;
use std::os::fd::RawFd;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::event_loop::Tables;
use crate::machine::Inbox;
use crate::signal::Subscription;
use crate::trace::{Event, TaskId};
use crate::{Loop, Note};

slotmap::new_key_type! {
    /// Names a handle. Once the handle is closed, every operation on its id does nothing.
    pub struct HandleId;
}

/// The directions in which a descriptor is watched, or is ready. An error or a hang-up counts as ready.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interest {
    /// A read or an accept would not block.
    pub readable: bool,
    /// A write would not block, or a connect has ended.
    pub writable: bool,
}

impl Interest {
    /// Neither direction.
    pub const NONE: Self = Self { readable: false, writable: false };
    /// Reading only.
    pub const READABLE: Self = Self { readable: true, writable: false };
    /// Writing only.
    pub const WRITABLE: Self = Self { readable: false, writable: true };

    /// Whether neither direction is set.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

/// Says whose a handle or a request is, for the trace and for lists of what holds the loop.
#[derive(Clone)]
pub struct Tag {
    /// The task that it calls back for.
    pub task: TaskId,
    /// Its name in such lists. An empty name is for the trace alone.
    pub name: &'static str,
    /// Whatever stands for it in the program.
    pub owner: Option<Rc<dyn Any>>,
}

/// Wakes a loop from any thread. Several wake-ups before a poll phase give one callback.
#[derive(Clone)]
pub struct Waker {
    pending: Arc<AtomicBool>,
    inbox: Arc<Inbox>,
}

impl Waker {
    /// Asks for the handle's callback to run in a coming poll phase.
    pub fn wake(&self) {
        self.pending.store(true, Ordering::SeqCst);
        self.inbox.wake();
    }
}

pub(crate) type Callback<C> = Rc<dyn Fn(&mut C)>;
pub(crate) type ReadyCallback<C> = Rc<dyn Fn(Interest, &mut C)>;

/// The phases whose handles run on every turn.
#[derive(Clone, Copy)]
pub(crate) enum Hook {
    Idle,
    Prepare,
    Check,
}

pub(crate) enum Kind<C> {
    /// `slot` is the timer's key in the loop's ordered map: its deadline and its place among equals.
    Timer {
        slot: Option<(u64, u64)>,
        callback: Callback<C>,
    },
    Hook {
        hook: Hook,
        callback: Callback<C>,
    },
    Source {
        fd: RawFd,
        interest: Interest,
        last: bool,
        callback: ReadyCallback<C>,
    },
    Wake {
        pending: Arc<AtomicBool>,
        callback: Callback<C>,
    },
    Signal {
        subscription: Subscription,
        callback: Callback<C>,
    },
}

pub(crate) struct Handle<C> {
    pub(crate) kind: Kind<C>,
    pub(crate) active: bool,
    pub(crate) referenced: bool,
    pub(crate) tag: Option<Tag>,
    /// Orders handles by age.
    pub(crate) serial: u64,
}

impl<C> Handle<C> {
    fn holds_loop(&self) -> bool {
        self.active && self.referenced
    }
}

impl<C: 'static> Loop<C> {
    pub(crate) fn open(&self, kind: Kind<C>) -> HandleId {
        let mut state = self.state.borrow_mut();
        let serial = state.next_serial();
        state.handles.insert(Handle { kind, active: false, referenced: true, tag: None, serial })
    }

    /// Changes a handle and keeps the count of those that hold the loop true.
    pub(crate) fn update(&self, state: &mut Tables<C>, id: HandleId, change: impl FnOnce(&mut Handle<C>)) {
        let Some(handle) = state.handles.get_mut(id) else { return };
        let held = handle.holds_loop();
        change(handle);
        let holds = handle.holds_loop();
        if holds != held {
            state.holding = state.holding + usize::from(holds) - usize::from(held);
            if matches!(handle.kind, Kind::Timer { .. }) {
                state.holding_timers = state.holding_timers + usize::from(holds) - usize::from(held);
            }
            if let Some(tag) = &handle.tag {
                self.emit(|| Event::Holding { task: tag.task, holds });
            }
        }
    }

    /// Makes a handle that, while started, runs on every turn and keeps the poll phase from sleeping.
    pub fn idle(&self, callback: impl Fn(&mut C) + 'static) -> HandleId {
        self.open(Kind::Hook { hook: Hook::Idle, callback: Rc::new(callback) })
    }

    /// Makes a handle that, while started, runs just before each poll phase.
    pub fn prepare(&self, callback: impl Fn(&mut C) + 'static) -> HandleId {
        self.open(Kind::Hook { hook: Hook::Prepare, callback: Rc::new(callback) })
    }

    /// Makes a handle that, while started, runs just after each poll phase.
    pub fn check(&self, callback: impl Fn(&mut C) + 'static) -> HandleId {
        self.open(Kind::Hook { hook: Hook::Check, callback: Rc::new(callback) })
    }

    /// Starts an idle, prepare or check handle. Within a phase, the handle started last runs first.
    pub fn start(&self, id: HandleId) {
        let state = &mut *self.state.borrow_mut();
        if let Some(&Handle { kind: Kind::Hook { hook, .. }, active: false, .. }) = state.handles.get(id) {
            state.hooks[hook as usize].insert(0, id);
            self.update(state, id, |handle| handle.active = true);
        }
    }

    /// Makes a handle for a descriptor, which the caller keeps open until it has closed the handle.
    ///
    /// The handle is active while its [interest](Self::set_interest) is not empty. Its callback runs in every poll
    /// phase in which the descriptor is ready, so it need not read until `WouldBlock`; readiness can be stale by
    /// then, so it must bear `WouldBlock`.
    pub fn watch(&self, fd: RawFd, callback: impl Fn(Interest, &mut C) + 'static) -> HandleId {
        self.open(Kind::Source { fd, interest: Interest::NONE, last: false, callback: Rc::new(callback) })
    }

    /// Like [`watch`](Self::watch), but delivered at the end of the batch, where signals and child exits go.
    pub fn watch_last(&self, fd: RawFd, callback: impl Fn(Interest, &mut C) + 'static) -> HandleId {
        self.open(Kind::Source { fd, interest: Interest::NONE, last: true, callback: Rc::new(callback) })
    }

    /// Says what a watched descriptor waits for. Regular files cannot be watched, and give `EPERM`.
    pub fn set_interest(&self, id: HandleId, wanted: Interest) -> io::Result<()> {
        let state = &mut *self.state.borrow_mut();
        if let Some(Handle { kind: Kind::Source { fd, interest, .. }, .. }) = state.handles.get_mut(id)
            && *interest != wanted
        {
            self.note_use(id);
            self.machine.change(*fd, id, *interest, wanted)?;
            *interest = wanted;
            self.update(state, id, |handle| handle.active = !wanted.is_empty());
        }
        Ok(())
    }

    /// Makes an active handle that other threads can wake. Woken handles run oldest first, after pool completions.
    pub fn waker(&self, callback: impl Fn(&mut C) + 'static) -> (HandleId, Waker) {
        let pending = Arc::new(AtomicBool::new(false));
        let id = self.open(Kind::Wake { pending: Arc::clone(&pending), callback: Rc::new(callback) });
        let state = &mut *self.state.borrow_mut();
        state.wakes.push(id);
        self.update(state, id, |handle| handle.active = true);
        (id, Waker { pending, inbox: Arc::clone(&self.machine.inbox) })
    }

    /// Makes a handle inactive: its callback does not run again until it is started anew.
    pub fn stop(&self, id: HandleId) {
        let state = &mut *self.state.borrow_mut();
        let Some(handle) = state.handles.get_mut(id) else { return };
        match &mut handle.kind {
            Kind::Timer { slot, .. } => {
                if let Some(slot) = slot.take() {
                    state.timers.remove(&slot);
                }
            }
            Kind::Hook { hook, .. } => state.hooks[*hook as usize].retain(|&other| other != id),
            Kind::Source { fd, interest, .. } => {
                self.note_use(id);
                // Removing a descriptor cannot fail.
                let _ = self.machine.change(*fd, id, std::mem::take(interest), Interest::NONE);
            }
            Kind::Wake { .. } => state.wakes.retain(|&other| other != id),
            Kind::Signal { .. } => state.signals.retain(|&other| other != id),
        }
        self.update(state, id, |handle| handle.active = false);
    }

    /// Sets whether the handle holds the loop while it is active. New handles do.
    pub fn set_referenced(&self, id: HandleId, referenced: bool) {
        self.update(&mut self.state.borrow_mut(), id, |handle| handle.referenced = referenced);
    }

    /// Whether the handle is open and referenced.
    pub fn is_referenced(&self, id: HandleId) -> bool {
        self.state.borrow().handles.get(id).is_some_and(|handle| handle.referenced)
    }

    /// Says whose the handle is.
    pub fn set_tag(&self, id: HandleId, tag: Tag) {
        let mut state = self.state.borrow_mut();
        let Some(handle) = state.handles.get_mut(id) else { return };
        let (task, holds) = (tag.task, handle.holds_loop());
        let previous = handle.tag.replace(tag);
        drop(state);
        self.schedule.note(Note::Tagged(id, task));
        if holds {
            if let Some(previous) = previous {
                self.emit(|| Event::Holding { task: previous.task, holds: false });
            }
            self.emit(|| Event::Holding { task, holds });
        }
    }

    /// The tags of the open, referenced handles, oldest first.
    pub fn referenced_handles(&self) -> Vec<Tag> {
        let state = self.state.borrow();
        let mut handles: Vec<_> = state.handles.values().filter(|handle| handle.referenced).collect();
        handles.sort_by_key(|handle| handle.serial);
        handles.into_iter().filter_map(|handle| handle.tag.clone()).collect()
    }

    /// Stops the handle at once and runs `closed` in the close phase, where the newest request comes first.
    pub fn close(&self, id: HandleId, closed: impl FnOnce(&mut C) + 'static) {
        if self.discard(id) {
            self.state.borrow_mut().closing.push(Box::new(closed));
        }
    }

    /// Stops and forgets the handle, with no close callback. Returns whether it was open.
    pub fn discard(&self, id: HandleId) -> bool {
        self.stop(id);
        // Dropped outside the borrow: what the callback owns may use the loop as it goes.
        let Some(handle) = self.state.borrow_mut().handles.remove(id) else { return false };
        if let Some(tag) = &handle.tag {
            self.emit(|| Event::Closed { task: tag.task });
        }
        true
    }
}
