//! The layer's files and folders, and how real ones become part of it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use rustix::fs::FileType;
use rustix::io::Errno;
use rustix::process::{getegid, geteuid};

use super::contents::Contents;
use super::{Answer, Layer, errno, now};
use crate::files::{Entry, Status};
use crate::process;

/// Inode numbers of made files count from here: above those of real files, and exact as JavaScript numbers.
const FIRST_MADE_INODE: u64 = 1 << 48;
pub(super) const BLOCK_SIZE: u64 = 4096;
pub(super) const LONGEST_NAME: usize = 255;
/// What is in these changes by itself.
const KERNEL_FOLDERS: [&str; 3] = ["/proc", "/sys", "/dev"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub(super) usize);

impl NodeId {
    pub(super) const ROOT: Self = Self(0);
}

/// What tells one real file from another. An inode number alone is used again once its file is gone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    device: u64,
    inode: u64,
    born: i128,
}

impl Identity {
    fn of(status: &Status) -> Self {
        Self { device: status.device, inode: status.inode, born: status.born }
    }
}

/// One name in one folder.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Link {
    pub(super) parent: NodeId,
    pub(super) name: OsString,
}

pub(crate) struct Node {
    pub(super) status: Status,
    pub(super) body: Body,
    /// Where the real file is, if this stands for one.
    pub(super) origin: Option<PathBuf>,
    /// The run has made or changed it, so its status is the layer's and has times from the run's date.
    pub(super) is_stamped: bool,
    /// The run has set its mode or its owner, so the real file cannot say who may use it.
    pub(super) has_own_permissions: bool,
    /// The real file may change during the run, so it is looked at each time.
    pub(super) is_volatile: bool,
    /// It is a real folder that the run shares with its children, and in which the layer plays no part.
    pub(super) is_shared: bool,
    /// How many descriptors have it open.
    pub(super) openings: u32,
}

/// What a node holds. `None` stands for whatever the real file holds.
pub(super) enum Body {
    Folder(Box<Folder>),
    File(Option<Contents>),
    Symlink(Option<PathBuf>),
    /// The abstract name to which the socket is really bound.
    Socket(Option<PathBuf>),
    /// The private pipe that is opened in place of the real one.
    Fifo(Option<OwnedFd>),
    Device,
}

pub(super) struct Folder {
    pub(super) link: Link,
    /// The names that the run has added, and with `None` those that it has removed.
    pub(super) changes: BTreeMap<OsString, Option<NodeId>>,
    /// The names that have been looked for in the real folder.
    pub(super) seen: FxHashMap<OsString, Option<NodeId>>,
}

impl Body {
    pub(super) fn folder(link: Link) -> Self {
        Self::Folder(Box::new(Folder { link, changes: BTreeMap::new(), seen: FxHashMap::default() }))
    }
}

impl Node {
    pub(super) fn real(origin: PathBuf, status: Status, link: Link, is_volatile: bool) -> Self {
        let body = match status.kind() {
            FileType::Directory => Body::folder(link),
            FileType::RegularFile => Body::File(None),
            FileType::Symlink => Body::Symlink(None),
            FileType::Socket => Body::Socket(None),
            FileType::Fifo => Body::Fifo(None),
            _ => Body::Device,
        };
        let is_volatile = is_volatile || KERNEL_FOLDERS.iter().any(|folder| origin == Path::new(folder));
        Self { origin: Some(origin), is_volatile, ..Self::new(status, body) }
    }

    fn new(status: Status, body: Body) -> Self {
        Self {
            status,
            body,
            origin: None,
            is_stamped: false,
            has_own_permissions: false,
            is_volatile: false,
            is_shared: false,
            openings: 0,
        }
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.body, Body::Folder(_))
    }

    pub(super) fn is_removed(&self) -> bool {
        self.status.links == 0
    }

    pub(super) fn is_at(&self, path: impl AsRef<Path>) -> bool {
        self.origin.as_deref() == Some(path.as_ref())
    }

    pub(super) fn folder(&self) -> Answer<&Folder> {
        if let Body::Folder(folder) = &self.body { Ok(folder) } else { Err(Errno::NOTDIR) }
    }

    /// Records a change of its attributes or its links.
    pub(super) fn stamp_change(&mut self) {
        self.is_stamped = true;
        self.status.changed = now();
    }

    /// Records a change of its contents.
    pub(super) fn stamp_write(&mut self) {
        self.stamp_change();
        self.status.modified = self.status.changed;
    }
}

impl Layer {
    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// Adds a node that is to go into `parent`.
    pub(super) fn add_made(&mut self, parent: NodeId, mode: u32, body: Body) -> NodeId {
        let around = self[parent].status;
        let (is_folder, inherits_group) = (matches!(body, Body::Folder(_)), around.mode & libc::S_ISGID != 0);
        self.made_count += 1;
        let mut status = Status {
            device: around.device,
            inode: FIRST_MADE_INODE + self.made_count,
            mode: if is_folder && inherits_group { mode | libc::S_ISGID } else { mode },
            links: if is_folder { 2 } else { 1 },
            user: geteuid().as_raw(),
            group: if inherits_group { around.group } else { getegid().as_raw() },
            size: match &body {
                Body::Folder(_) => BLOCK_SIZE,
                Body::Symlink(Some(target)) => target.as_os_str().len() as u64,
                _ => 0,
            },
            block_size: BLOCK_SIZE,
            blocks: if is_folder { BLOCK_SIZE / Status::BYTES_A_BLOCK } else { 0 },
            ..Status::default()
        };
        status.set_times(now());
        self.add(Node { is_stamped: true, ..Node::new(status, body) })
    }

    pub(super) fn set_entry(&mut self, link: &Link, node: Option<NodeId>) {
        let is_real = self[link.parent].origin.is_some();
        if let Body::Folder(folder) = &mut self[link.parent].body {
            match node {
                None if !is_real => folder.changes.remove(&link.name),
                _ => folder.changes.insert(link.name.clone(), node),
            };
        }
    }

    /// What `name` is in the folder `parent`.
    pub(super) fn child(&mut self, parent: NodeId, name: &OsStr) -> Answer<Option<NodeId>> {
        let (node, folder) = (&self[parent], self[parent].folder()?);
        if node.is_removed() || name.len() > LONGEST_NAME {
            return Ok(None);
        }
        let seen = folder.seen.get(name).copied();
        if let Some(known) = folder.changes.get(name).copied().or(seen.filter(|_| !node.is_volatile)) {
            return Ok(known);
        }
        let Some(origin) = &node.origin else { return Ok(None) };
        let path = match node.is_volatile && node.is_at("/proc") && *name == *process::id().to_string() {
            true => origin.join(std::process::id().to_string()),
            false => origin.join(name),
        };
        let found = match path.symlink_metadata().map_err(errno) {
            Ok(real) => Some(self.adopt(path, real.into(), Link { parent, name: name.to_owned() }, seen.flatten())),
            Err(Errno::NOENT) => None,
            Err(other) => return Err(other),
        };
        if let Body::Folder(folder) = &mut self[parent].body {
            folder.seen.insert(name.to_owned(), found);
        }
        Ok(found)
    }

    /// The node for a real file. `earlier` is the one that its name led to last time.
    fn adopt(&mut self, path: PathBuf, status: Status, link: Link, earlier: Option<NodeId>) -> NodeId {
        let identity = Identity::of(&status);
        let known = earlier.filter(|&id| Identity::of(&self[id].status) == identity);
        if let Some(id) = known.or_else(|| self.real_files.get(&identity).copied()) {
            let node = &mut self[id];
            node.origin = Some(path);
            if !node.is_stamped {
                node.status = status;
            }
            return id;
        }
        let (is_volatile, is_shared) = (self[link.parent].is_volatile, self[link.parent].is_shared);
        let id = self.add(Node::real(path, status, link, is_volatile));
        match self[id].is_folder() {
            true => self[id].is_shared = is_shared,
            false => drop(self.real_files.insert(identity, id)),
        }
        id
    }

    /// The names in a folder: the real ones in the kernel's order, and then the run's own.
    pub(crate) fn entries(&self, id: NodeId) -> Answer<Vec<Entry>> {
        let (node, changes) = (&self[id], &self[id].folder()?.changes);
        let mut entries = Vec::new();
        if let Some(origin) = node.origin.as_ref().filter(|_| !node.is_removed()) {
            entries = origin.read_dir().and_then(|real| real.map(Entry::read).collect()).map_err(errno)?;
            entries.retain(|entry| !changes.contains_key(&entry.name));
        }
        let made = changes.iter().filter_map(|(name, &child)| Some((name.clone(), self[child?].status.kind())));
        entries.extend(made.map(|(name, kind)| Entry { name, kind }));
        Ok(entries)
    }
}
