//! Following a path through the layer.

use std::ffi::{OsStr, OsString};
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use rustix::io::Errno;

use super::node::{Body, LONGEST_NAME, Link, NodeId};
use super::{Answer, Layer, errno};
use crate::process;

const MOST_LINKS: u32 = 40;
/// A path has to be shorter.
pub(super) const PATH_LIMIT: usize = libc::PATH_MAX as usize;

/// What an operation wants of the last name in its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// What it leads to, which must exist.
    Target,
    /// The same, found as `realpath` does it: `.` and `..` need no permission.
    RealPath,
    /// As `Target`, except that a link stands for itself unless a slash follows it.
    Itself,
    /// The name in its folder, whether or not it is taken.
    Entry,
    /// The name that it leads to, whether or not that is taken.
    Creation,
}

/// What holds for the whole of one walk.
struct Trail {
    /// How many links it has followed.
    links: u32,
    is_by_name: bool,
}

/// Where a path ends.
pub(crate) struct Place {
    /// Its name may also be `.` or `..`, or empty for the root.
    pub(super) link: Link,
    pub(super) node: Option<NodeId>,
    pub(super) ends_in_slash: bool,
    /// Linux finds that out only after some of an operation's other checks.
    is_too_long: bool,
    /// The path of a descriptor that the layer did not open, such as standard output.
    foreign: Option<PathBuf>,
}

impl Place {
    fn new(link: Link, node: Option<NodeId>) -> Self {
        Self { link, node, ends_in_slash: false, is_too_long: false, foreign: None }
    }

    pub(crate) fn found(&self) -> Answer<NodeId> {
        self.occupant()?.ok_or(Errno::NOENT)
    }

    pub(super) fn occupant(&self) -> Answer<Option<NodeId>> {
        if self.is_too_long { Err(Errno::NAMETOOLONG) } else { Ok(self.node) }
    }

    /// Whether it ends in a name that could be made or removed.
    pub(super) fn is_named(&self) -> bool {
        !matches!(self.link.name.as_bytes(), b"" | b"." | b"..")
    }
}

impl Layer {
    pub(crate) fn locate(&mut self, path: &Path, goal: Goal) -> Answer<Place> {
        if path.as_os_str().len() >= PATH_LIMIT {
            return Err(Errno::NAMETOOLONG);
        }
        let place =
            self.walk(self.current_folder, path, goal, &mut Trail { links: 0, is_by_name: goal == Goal::RealPath })?;
        if matches!(goal, Goal::Target | Goal::RealPath | Goal::Itself) {
            let found = place.found()?;
            if place.ends_in_slash {
                self[found].folder()?;
            }
        }
        Ok(place)
    }

    fn walk(&mut self, start: NodeId, path: &Path, goal: Goal, trail: &mut Trail) -> Answer<Place> {
        let text = path.as_os_str().as_bytes();
        if text.is_empty() {
            return Err(Errno::NOENT);
        }
        let ends_in_slash = text.ends_with(b"/");
        let follows_last = match goal {
            Goal::Target | Goal::RealPath => true,
            Goal::Itself => ends_in_slash,
            Goal::Entry => false,
            Goal::Creation => !ends_in_slash,
        };
        let mut parent = if path.has_root() { NodeId::ROOT } else { start };
        let mut names = text.split(|&byte| byte == b'/').filter(|name| !name.is_empty()).peekable();
        while let Some(name) = names.next() {
            let mut place = self.step(parent, OsStr::from_bytes(name), trail)?;
            if names.peek().is_some() {
                parent = self.follow(place, Goal::Target, trail)?.found()?;
                continue;
            }
            if follows_last {
                place = self.follow(place, if goal == Goal::Creation { goal } else { Goal::Target }, trail)?;
            }
            place.ends_in_slash |= ends_in_slash;
            return Ok(place);
        }
        Ok(Place::new(Link { parent, name: OsString::new() }, Some(parent)))
    }

    fn step(&mut self, parent: NodeId, name: &OsStr, trail: &Trail) -> Answer<Place> {
        let above = self[parent].folder()?.link.parent;
        if !trail.is_by_name || !matches!(name.as_bytes(), b"." | b"..") {
            self.permit(parent, Access::EXEC_OK)?;
        }
        let node = match name.as_bytes() {
            b"." => Some(parent),
            b".." => Some(above),
            _ => self.child(parent, name)?,
        };
        let is_too_long = name.len() > LONGEST_NAME && !self[parent].is_removed();
        Ok(Place { is_too_long, ..Place::new(Link { parent, name: name.to_owned() }, node) })
    }

    /// Where the link at `place` leads, or `place` itself if it is no link.
    fn follow(&mut self, place: Place, goal: Goal, trail: &mut Trail) -> Answer<Place> {
        if !place.node.is_some_and(|id| matches!(self[id].body, Body::Symlink(_))) {
            return Ok(place);
        }
        trail.links += 1;
        if trail.links > MOST_LINKS {
            return Err(Errno::LOOP);
        }
        let target = self.read_link(&place)?;
        if let Some(fd) = self.descriptor_at(&place.link) {
            match self.open_files.get(&fd) {
                Some(open) => return Ok(Place::new(open.link.clone(), Some(open.node))),
                None if fd <= libc::STDERR_FILENO || !target.has_root() => {
                    return Ok(Place { foreign: Some(crate::descriptors::path_of(&fd)), ..place });
                }
                None => {}
            }
        }
        self.walk(place.link.parent, &target, goal, trail)
    }

    /// Whether `id` is the real `/proc/self/{within}`.
    fn is_about_this_process(&self, id: NodeId, within: &str) -> bool {
        self[id].is_volatile && self[id].is_at(format!("/proc/{}/{within}", std::process::id()))
    }

    /// The descriptor that a link in `/proc/self/fd` stands for.
    fn descriptor_at(&self, link: &Link) -> Option<RawFd> {
        self.is_about_this_process(link.parent, "fd").then(|| link.name.to_str()?.parse().ok())?
    }

    pub(crate) fn read_link(&self, place: &Place) -> Answer<PathBuf> {
        let id = place.found()?;
        let origin = match (&self[id].body, &self[id].origin) {
            (Body::Symlink(Some(target)), _) => return Ok(target.clone()),
            (Body::Symlink(None), Some(origin)) => origin,
            _ => return Err(Errno::INVAL),
        };
        // The kernel's answers for these would come from outside the layer.
        if let Some(open) = self.descriptor_at(&place.link).and_then(|fd| self.open_files.get(&fd)) {
            return Ok(self.path_of(&open.link));
        } else if self.is_about_this_process(id, "cwd") {
            return self.current_path();
        } else if self[id].is_at("/proc/self") {
            return Ok(process::id().to_string().into());
        }
        origin.read_link().map_err(errno)
    }

    /// The path for the kernel, if `place` is one of those that the layer leaves to it.
    pub(crate) fn unsealed_path(&self, place: &Place) -> Option<PathBuf> {
        let is_shared =
            place.node.is_some_and(|id| self[id].is_shared) || (place.is_named() && self[place.link.parent].is_shared);
        if !is_shared {
            return place.foreign.clone();
        }
        let path = self[place.link.parent].origin.as_ref()?.join(&place.link.name);
        Some(if place.ends_in_slash { path.join("") } else { path })
    }

    /// The name under which a folder is in its parent, or else the name by which the path reached the file.
    pub(super) fn link_of(&self, place: &Place) -> Link {
        place.node.and_then(|id| self[id].folder().ok()).map_or(&place.link, |folder| &folder.link).clone()
    }

    /// `id`, which is a folder, and those above it.
    pub(super) fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let above = |&id: &NodeId| Some(self[id].folder().ok()?.link.parent).filter(|_| id != NodeId::ROOT);
        std::iter::successors(Some(id), above)
    }

    pub(super) fn path_of(&self, link: &Link) -> PathBuf {
        let above = self.ancestors(link.parent).filter_map(|id| self[id].folder().ok());
        let names: Vec<_> = [&link.name].into_iter().chain(above.map(|folder| &folder.link.name)).collect();
        [OsStr::new("/")].into_iter().chain(names.into_iter().rev().flat_map(|name| Path::new(name).iter())).collect()
    }

    pub(crate) fn real_path(&self, place: &Place) -> PathBuf {
        self.path_of(&self.link_of(place))
    }

    pub(crate) fn current_path(&self) -> Answer<PathBuf> {
        let node = &self[self.current_folder];
        if node.is_removed() { Err(Errno::NOENT) } else { Ok(self.path_of(&node.folder()?.link)) }
    }

    pub(crate) fn enter(&mut self, id: NodeId) -> Answer<()> {
        self[id].folder()?;
        self.permit(id, Access::EXEC_OK)?;
        let left = std::mem::replace(&mut self.current_folder, id);
        self.reclaim_folders(left);
        Ok(())
    }

    /// The nearest real folder at or above `place`, or the real file itself.
    pub(crate) fn nearest_origin(&self, place: &Place) -> PathBuf {
        let mut around = place.node.into_iter().chain(self.ancestors(place.link.parent));
        around.find_map(|id| self[id].origin.clone()).unwrap_or_else(|| "/".into())
    }
}
