//! The REPL's reader of the trace.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use minode_insight::board::Board;
use minode_insight::explain::Explainer;
use minode_insight::watch::Reader;
use minode_loop::trace::{Event, TraceSink};

use super::screen::Screen;

#[derive(Default)]
pub struct Readers {
    pub board: Board,
    /// Only while paused, since it keeps every step.
    pub explainer: Option<Explainer>,
}

#[derive(Default)]
pub struct Watcher {
    pub screen: Screen,
    readers: Mutex<Readers>,
}

impl Watcher {
    pub fn readers(&self) -> MutexGuard<'_, Readers> {
        self.readers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TraceSink for Watcher {
    fn record(&self, time: Duration, event: Event) {
        match &event {
            // This event comes just before the write.
            Event::Output { bytes, .. } => self.screen.make_room(bytes),
            Event::Finished { .. } | Event::Phase { .. } => self.screen.restore_line(),
            _ => {}
        }
        let readers = &mut *self.readers();
        readers.board.event(time, &event);
        if let Some(explainer) = &mut readers.explainer {
            explainer.event(time, &event);
        }
    }
}
