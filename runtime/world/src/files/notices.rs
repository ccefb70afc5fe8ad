//! Notices of changes: inotify's, and in a sealed run the layer's.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use crate::layer::{self, Goal, NodeId};

const EVENTS: WatchFlags = WatchFlags::ATTRIB
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::CREATE)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::MOVE);

/// Names a watched file. Watching the same file again gives the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Watch(Watched);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Watched {
    Kernel(i32),
    Layer(NodeId),
}

impl Watch {
    pub(crate) fn in_layer(id: NodeId) -> Self {
        Self(Watched::Layer(id))
    }
}

/// One change.
#[derive(Debug, PartialEq, Eq)]
pub struct Notice {
    /// The watch that it is for.
    pub watch: Watch,
    /// What happened.
    pub events: ReadFlags,
    /// The entry of the watched folder that it happened to, unless it was to the watched file itself.
    pub name: Option<PathBuf>,
}

/// A source of notices. One serves all of a thread's watchers, since a user may have only 128 of the kernel's.
pub struct Notices {
    /// Absent from a sealed run that no other process takes part in.
    kernel: Option<OwnedFd>,
    /// The layer's queue, and the descriptor that says when it has notices.
    queue: Option<(usize, RawFd)>,
    /// The kernel's watches on the real files behind the layer's.
    behind: RefCell<FxHashMap<i32, NodeId>>,
}

impl Notices {
    /// A source with no watches.
    pub fn new() -> io::Result<Self> {
        let needs_kernel = crate::rules().is_none_or(crate::Seal::is_open);
        let kernel = needs_kernel.then(|| inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)).transpose()?;
        let queue = layer::current().map(|mut layer| layer.add_queue()).transpose()?;
        Ok(Self { kernel, queue, behind: RefCell::default() })
    }

    /// The descriptors of which one is readable whenever there are notices.
    pub fn descriptors(&self) -> impl Iterator<Item = RawFd> {
        self.kernel.iter().map(AsRawFd::as_raw_fd).chain(self.queue.map(|(_, bell)| bell))
    }

    /// Watches the file or folder that `path` leads to.
    pub fn add(&self, path: &Path) -> io::Result<Watch> {
        let add_real = |path: &Path| self.kernel.as_ref().map(|fd| inotify::add_watch(fd, path, EVENTS)).transpose();
        let Some(((queue, _), mut layer)) = self.queue.zip(layer::current()) else {
            return Ok(Watch(Watched::Kernel(add_real(path)?.unwrap_or_default())));
        };
        let id = layer.locate(path, Goal::Target)?.found()?;
        if let Some(real) = layer.watch(queue, id)? {
            self.behind.borrow_mut().extend(add_real(&real)?.map(|number| (number, id)));
        }
        Ok(Watch::in_layer(id))
    }

    /// Ends a watch.
    pub fn remove(&self, watch: Watch) {
        let number = match watch.0 {
            Watched::Kernel(number) => Some(number),
            Watched::Layer(id) => {
                if let Some(((queue, _), mut layer)) = self.queue.zip(layer::current()) {
                    layer.unwatch(queue, id);
                }
                self.behind.borrow_mut().extract_if(|_, node| *node == id).next().map(|(number, _)| number)
            }
        };
        if let Some((fd, number)) = self.kernel.as_ref().zip(number) {
            // The kernel has already dropped the watch of a deleted file.
            let _ = inotify::remove_watch(fd, number);
        }
    }

    /// Takes one batch of the notices that are waiting.
    pub fn take(&self) -> Vec<Notice> {
        let sealed = self.queue.zip(layer::current()).map(|((queue, _), mut layer)| layer.take_notices(queue));
        let mut notices = Vec::from(sealed.unwrap_or_default());
        let Some(fd) = &self.kernel else { return notices };
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut reader = inotify::Reader::new(fd, &mut buffer);
        while let Ok(event) = reader.next() {
            let watched =
                self.behind.borrow().get(&event.wd()).map_or(Watched::Kernel(event.wd()), |&id| Watched::Layer(id));
            let name = event.file_name().map(|name| PathBuf::from(OsStr::from_bytes(name.to_bytes())));
            notices.push(Notice { watch: Watch(watched), events: event.events(), name });
            if reader.is_buffer_empty() {
                break;
            }
        }
        notices
    }
}

impl Drop for Notices {
    fn drop(&mut self) {
        if let Some(((queue, _), mut layer)) = self.queue.zip(layer::current()) {
            layer.remove_queue(queue);
        }
    }
}
