//! The notices that inotify would give of the layer's changes.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use rustix::event::{EventfdFlags, eventfd};
use rustix::fs::Access;
use rustix::fs::inotify::ReadFlags;

use super::node::Link;
use super::{Answer, Layer, NodeId};
use crate::files::{Notice, Watch};

/// As many as the kernel holds by default.
const MOST_QUEUED: usize = 16_384;

/// What one inotify descriptor is to the kernel.
pub(super) struct Queue {
    /// Readable while there are notices.
    bell: OwnedFd,
    watched: FxHashSet<NodeId>,
    notices: VecDeque<Notice>,
}

impl Layer {
    /// Gives the queue's number, and a descriptor that is readable while it has notices.
    pub(crate) fn add_queue(&mut self) -> Answer<(usize, RawFd)> {
        let bell = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let fd = bell.as_raw_fd();
        self.queues.push(Some(Queue { bell, watched: FxHashSet::default(), notices: VecDeque::new() }));
        Ok((self.queues.len() - 1, fd))
    }

    pub(crate) fn remove_queue(&mut self, queue: usize) {
        self.queues[queue] = None;
    }

    /// Gives the real file too, if another process may change it.
    pub(crate) fn watch(&mut self, queue: usize, id: NodeId) -> Answer<Option<PathBuf>> {
        self.permit(id, Access::READ_OK)?;
        if let Some(queue) = &mut self.queues[queue] {
            queue.watched.insert(id);
        }
        Ok(self[id].origin.clone().filter(|_| self[id].is_volatile))
    }

    pub(crate) fn unwatch(&mut self, queue: usize, id: NodeId) {
        if let Some(queue) = &mut self.queues[queue] {
            queue.watched.remove(&id);
            queue.notices.retain(|notice| notice.watch != Watch::in_layer(id));
        }
    }

    pub(crate) fn take_notices(&mut self, queue: usize) -> VecDeque<Notice> {
        let Some(queue) = &mut self.queues[queue] else { return VecDeque::new() };
        // It fails if the bell has not rung.
        let _ = rustix::io::read(&queue.bell, &mut [0; 8]);
        std::mem::take(&mut queue.notices)
    }

    fn post(&mut self, watched: NodeId, name: Option<&OsStr>, about: NodeId, mut events: ReadFlags) {
        events.set(ReadFlags::ISDIR, self[about].is_folder());
        for queue in self.queues.iter_mut().flatten().filter(|queue| queue.watched.contains(&watched)) {
            let notice = Notice { watch: Watch::in_layer(watched), events, name: name.map(PathBuf::from) };
            // The kernel too leaves out a notice that repeats the last unread one.
            if queue.notices.back() != Some(&notice) && queue.notices.len() < MOST_QUEUED {
                queue.notices.push_back(notice);
                // The only failure is a counter that has reached 2^64.
                let _ = rustix::io::write(&queue.bell, &1u64.to_ne_bytes());
            }
        }
    }

    pub(super) fn tell_parent(&mut self, link: &Link, id: NodeId, events: ReadFlags) {
        self.post(link.parent, Some(&link.name), id, events);
    }

    pub(super) fn tell_itself(&mut self, id: NodeId, events: ReadFlags) {
        self.post(id, None, id, events);
    }

    pub(super) fn tell_both(&mut self, link: &Link, id: NodeId, events: ReadFlags) {
        self.tell_parent(link, id, events);
        self.tell_itself(id, events);
    }

    /// Tells the watchers of a file that it is gone.
    pub(super) fn end_watches(&mut self, id: NodeId) {
        self.tell_itself(id, ReadFlags::DELETE_SELF);
        self.tell_itself(id, ReadFlags::IGNORED);
        for queue in self.queues.iter_mut().flatten() {
            queue.watched.remove(&id);
        }
    }
}
