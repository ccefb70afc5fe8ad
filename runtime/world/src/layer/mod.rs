//! The private copy-on-write layer over the whole disk.
//!
//! It is a tree of nodes in this process's memory. A node either stands for a real file, which is looked at when a
//! path first leads to it and is never opened for writing, or was made by the run. Since nothing is on disk, a run
//! that is killed leaves nothing behind, and a fork has a copy of its own. Each operation makes Linux's checks in
//! Linux's order, so that it fails with the same error.

mod access;
mod attributes;
mod contents;
mod keep;
mod names;
mod node;
mod open;
mod transfer;
mod walk;
mod watch;

use std::ffi::OsString;
use std::io;
use std::ops::{Index, IndexMut};
use std::os::fd::RawFd;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;
use rustix::io::Errno;

pub(crate) use self::attributes::Change;
pub(crate) use self::node::NodeId;
use self::node::{Body, Identity, Link, Node};
use self::open::OpenFile;
pub(crate) use self::open::Opening;
pub(crate) use self::walk::{Goal, Place};
use self::watch::Queue;
use crate::files::Status;
use crate::{calendar, lock};

static LAYER: OnceLock<Mutex<Layer>> = OnceLock::new();

/// The result of one operation.
pub(crate) type Answer<T> = Result<T, Errno>;

pub(crate) struct Layer {
    nodes: Vec<Node>,
    /// The real files that have been met, so that hard links lead to one node. Folders are found through their parent.
    real_files: FxHashMap<Identity, NodeId>,
    current_folder: NodeId,
    first_folder: NodeId,
    open_files: FxHashMap<RawFd, OpenFile>,
    /// How many nodes the run has made.
    made_count: u64,
    /// How many bytes all the written contents take.
    stored_bytes: u64,
    /// How many temporary names each prefix has been given.
    temporary_names: FxHashMap<OsString, u64>,
    queues: Vec<Option<Queue>>,
}

pub(crate) fn install(layer: Layer) {
    LAYER.get_or_init(|| Mutex::new(layer));
}

/// The layer, if this run is sealed. Nothing that can block may be done while it is held.
#[inline]
pub(crate) fn current() -> Option<MutexGuard<'static, Layer>> {
    LAYER.get().map(lock)
}

fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::INVAL)
}

/// In nanoseconds since 1970.
fn now() -> i128 {
    calendar::unobserved().as_nanos().cast_signed()
}

impl Layer {
    /// `is_volatile` says that other processes may change real files during the run.
    pub(crate) fn new(is_volatile: bool) -> io::Result<Self> {
        let root = Link { parent: NodeId::ROOT, name: OsString::new() };
        let mut layer = Self {
            nodes: vec![Node::real("/".into(), Path::new("/").metadata()?.into(), root.clone(), is_volatile)],
            real_files: FxHashMap::default(),
            current_folder: NodeId::ROOT,
            first_folder: NodeId::ROOT,
            open_files: FxHashMap::default(),
            made_count: 0,
            stored_bytes: 0,
            temporary_names: FxHashMap::default(),
            queues: Vec::new(),
        };
        let found = std::env::current_dir().map_err(errno).and_then(|path| layer.locate(&path, Goal::Target)?.found());
        layer.current_folder = found.unwrap_or_else(|_| {
            // A folder that no path leads to is as good as removed.
            let removed = layer.add_made(NodeId::ROOT, libc::S_IFDIR | 0o755, Body::folder(root));
            layer[removed].status.links = 0;
            removed
        });
        layer.first_folder = layer.current_folder;
        Ok(layer)
    }

    /// Puts an empty folder at `path`, whatever is there and whoever owns what leads to it.
    pub(crate) fn plant(&mut self, path: &Path) -> io::Result<()> {
        let (mut parent, mut reached) = (NodeId::ROOT, Path::new("/").to_owned());
        for name in path.iter().skip(1) {
            reached.push(name);
            let existing = self.locate(&reached, Goal::Target).and_then(|place| place.found()).ok();
            parent = existing.filter(|&id| reached != path && self[id].is_folder()).unwrap_or_else(|| {
                let link = Link { parent, name: name.to_owned() };
                let made = self.add_made(parent, libc::S_IFDIR | 0o700, Body::folder(link.clone()));
                self.set_entry(&link, Some(made));
                // These are there before the run begins, so they do not take their dates from it.
                self[made].status.set_times(0);
                self[made].is_stamped = false;
                made
            });
        }
        Ok(())
    }

    /// Leaves what is done in the real folder at `path` to the kernel.
    pub(crate) fn share(&mut self, path: &Path) -> io::Result<()> {
        let folder = self.locate(path, Goal::Target)?.found()?;
        self[folder].is_shared = true;
        Ok(())
    }

    /// How many files are open, unless the kernel holds some of the layer's state.
    pub(crate) fn descriptors_in_memory(&self) -> Option<usize> {
        let is_all_in_memory = self.queues.iter().all(Option::is_none)
            && self.open_files.values().all(OpenFile::is_in_memory)
            && !self.nodes.iter().any(|node| matches!(node.body, Body::Fifo(Some(_))));
        is_all_in_memory.then_some(self.open_files.len())
    }

    /// What `stat` gives.
    pub(crate) fn status(&self, id: NodeId) -> Status {
        let node = &self[id];
        let Body::File(Some(contents)) = &node.body else { return node.status };
        Status { size: contents.len(), blocks: contents.blocks(), ..node.status }
    }

    /// Notes that the program is about to see the times in `status`, some of which may come from the run's own date.
    pub(crate) fn note_times_seen(&self, id: NodeId) {
        if self[id].is_stamped {
            calendar::note_reading();
        }
    }
}

impl Index<NodeId> for Layer {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl IndexMut<NodeId> for Layer {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}
