//! Timer handles, on a clock of whole milliseconds.

use std::rc::Rc;

use crate::handle::{Handle, Kind};
use crate::trace::Phase;
use crate::{HandleId, Loop, Reading};

impl<C: 'static> Loop<C> {
    /// Makes a timer, which does nothing until it is started.
    pub fn timer(&self, callback: impl Fn(&mut C) + 'static) -> HandleId {
        self.open(Kind::Timer { slot: None, callback: Rc::new(callback) })
    }

    /// Starts or restarts a timer, to fire once when the [loop's time](Self::time) has reached `deadline`.
    /// Equal deadlines fire in the order in which they were started.
    pub fn start_timer_at(&self, id: HandleId, deadline: u64) {
        let state = &mut *self.state.borrow_mut();
        let new_slot = (deadline, state.next_serial());
        let Some(Handle { kind: Kind::Timer { slot, .. }, .. }) = state.handles.get_mut(id) else { return };
        if let Some(old_slot) = slot.replace(new_slot) {
            state.timers.remove(&old_slot);
        }
        state.timers.insert(new_slot, id);
        self.update(state, id, |handle| handle.active = true);
    }

    /// Starts or restarts a timer, to fire once `delay` milliseconds from now.
    pub fn start_timer(&self, id: HandleId, delay: u64) {
        let task = self.state.borrow().handles.get(id).and_then(|handle| Some(handle.tag.as_ref()?.task));
        let now = self.update_time(Reading::TimerStart { task: task.unwrap_or_default(), delay });
        self.start_timer_at(id, now.saturating_add(delay));
    }

    /// The due timers are set aside before any runs, so one that restarts itself waits for the next pass.
    pub(crate) fn run_timers(&self, context: &mut C) {
        self.enter(Phase::Timers);
        let Some(&(next, _)) = self.state.borrow().timers.keys().next() else { return };
        let now = self.update_time(Reading::Timers { next });
        let due: Vec<_> = self.state.borrow().timers.range(..=(now, u64::MAX)).map(|(&slot, _)| slot).collect();
        for slot in due {
            let Some(id) = self.state.borrow().timers.get(&slot).copied() else { continue };
            self.stop(id);
            self.call(id, context);
        }
    }
}
