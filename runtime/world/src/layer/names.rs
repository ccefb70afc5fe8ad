//! Making, moving and removing names.

use std::ffi::{OsStr, OsString};
use std::hash::BuildHasher;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;
use rustix::fs::inotify::ReadFlags;
use rustix::fs::{Access, FileType};
use rustix::io::Errno;

use super::access::{controls, masked};
use super::node::{Body, Link};
use super::walk::PATH_LIMIT;
use super::{Answer, Layer, NodeId, Place};

/// The length of the random part of a temporary name.
const RANDOM_LETTERS: usize = 6;

impl Layer {
    /// Checks that `place` is a free name.
    fn vacancy(place: &Place, is_for_folder: bool) -> Answer<()> {
        match place.occupant()? {
            Some(_) => Err(Errno::EXIST),
            None if place.ends_in_slash && !is_for_folder => Err(Errno::NOENT),
            None => Ok(()),
        }
    }

    pub(super) fn create(&mut self, place: &Place, mode: u32, body: Body) -> Answer<NodeId> {
        Self::vacancy(place, matches!(body, Body::Folder(_)))?;
        self.permit_creation(place.link.parent)?;
        let id = self.add_made(place.link.parent, mode, body);
        self.attach(&place.link, id);
        self.tell_parent(&place.link, id, ReadFlags::CREATE);
        Ok(id)
    }

    fn attach(&mut self, link: &Link, id: NodeId) {
        self.set_entry(link, Some(id));
        self[link.parent].stamp_write();
        if let Body::Folder(folder) = &mut self[id].body {
            folder.link = link.clone();
            self.count_subfolder(link.parent, 1);
        }
    }

    fn detach(&mut self, link: &Link, id: NodeId) {
        self.set_entry(link, None);
        self[link.parent].stamp_write();
        self[id].stamp_change();
        if self[id].is_folder() {
            self.count_subfolder(link.parent, -1);
        }
    }

    fn count_subfolder(&mut self, parent: NodeId, change: i64) {
        let links = &mut self[parent].status.links;
        // Some file systems give every folder one link.
        if *links > 1 {
            *links = links.saturating_add_signed(change).max(2);
        }
    }

    /// Takes a name away from a file for good.
    fn discard(&mut self, link: &Link, id: NodeId) {
        self.detach(link, id);
        let node = &mut self[id];
        node.status.links = if node.is_folder() { 0 } else { node.status.links.saturating_sub(1) };
    }

    /// Whether something has it open. A folder is also held by whatever is open below it, and by the working folder.
    fn is_held(&self, id: NodeId) -> bool {
        let mut holders = self.open_files.values().map(|open| open.link.parent).chain([self.current_folder]);
        self[id].openings > 0
            || self[id].is_folder() && holders.any(|held| self.ancestors(held).any(|above| above == id))
    }

    /// Frees `folder` and those above it, if they have been removed and nothing holds them any more.
    pub(super) fn reclaim_folders(&mut self, folder: NodeId) {
        let removed: Vec<_> = self.ancestors(folder).take_while(|&id| self[id].is_removed()).collect();
        removed.into_iter().for_each(|id| self.reclaim(id));
    }

    /// Frees a file that has no name, once nothing holds it.
    pub(super) fn reclaim(&mut self, id: NodeId) {
        if self[id].is_removed() && !self.is_held(id) {
            if let Body::File(Some(contents)) = &mut self.nodes[id.0].body {
                self.stored_bytes -= std::mem::take(contents).stored_bytes();
            }
            self.end_watches(id);
        }
    }

    pub(crate) fn make_folder(&mut self, place: &Place, mode: u32) -> Answer<()> {
        self.create(place, libc::S_IFDIR | masked(mode & 0o1777), Body::folder(place.link.clone())).map(drop)
    }

    pub(crate) fn make_symlink(&mut self, target: &Path, place: &Place) -> Answer<()> {
        self.create(place, libc::S_IFLNK | 0o777, Body::Symlink(Some(target.to_owned()))).map(drop)
    }

    /// The checks that `symlink` makes of its target, before it looks at anything.
    pub(crate) fn check_target(target: &Path) -> Answer<()> {
        match target.as_os_str().len() {
            0 => Err(Errno::NOENT),
            PATH_LIMIT.. => Err(Errno::NAMETOOLONG),
            _ => Ok(()),
        }
    }

    /// Makes the file of a socket that is really bound to the abstract name `address`.
    pub(crate) fn make_socket(&mut self, place: &Place, address: PathBuf) -> Answer<()> {
        match self.create(place, libc::S_IFSOCK | masked(0o777), Body::Socket(Some(address))) {
            Err(Errno::EXIST) => Err(Errno::ADDRINUSE),
            made => made.map(drop),
        }
    }

    /// The abstract name of the socket at `id`, or `None` if it is a real one.
    pub(crate) fn socket_address(&self, id: NodeId) -> Answer<Option<PathBuf>> {
        self.permit(id, Access::WRITE_OK)?;
        if let Body::Socket(address) = &self[id].body { Ok(address.clone()) } else { Err(Errno::CONNREFUSED) }
    }

    /// `prefix` and six letters that depend only on it and on how often it has been used, not on the order of calls.
    pub(crate) fn temporary_name(&mut self, prefix: &OsStr) -> OsString {
        let count = self.temporary_names.entry(prefix.to_owned()).or_default();
        *count += 1;
        let last_part = prefix.as_bytes().rsplit(|&byte| byte == b'/').next();
        let mut random = fastrand::Rng::with_seed(FxBuildHasher.hash_one((last_part, *count)));
        let letters: String = (0..RANDOM_LETTERS).map(|_| random.alphanumeric()).collect();
        [prefix, letters.as_ref()].into_iter().collect()
    }

    pub(crate) fn link(&mut self, existing: &Place, new: &Place) -> Answer<()> {
        let id = existing.found()?;
        Self::vacancy(new, false)?;
        self.check_same_device(&self.link_of(existing), &new.link)?;
        // As with `fs.protected_hardlinks`, which nearly every system has on.
        let status = self[id].status;
        let is_plain = status.kind() == FileType::RegularFile && status.privileges() == 0;
        if !(controls(&status) || is_plain && self.permit(id, Access::READ_OK | Access::WRITE_OK).is_ok()) {
            return Err(Errno::PERM);
        }
        self.permit_creation(new.link.parent)?;
        if self[id].is_folder() {
            return Err(Errno::PERM);
        }
        self.attach(&new.link, id);
        self[id].status.links += 1;
        self[id].stamp_change();
        self.tell_itself(id, ReadFlags::ATTRIB);
        self.tell_parent(&new.link, id, ReadFlags::CREATE);
        Ok(())
    }

    fn check_same_device(&self, first: &Link, second: &Link) -> Answer<()> {
        if self[first.parent].status.device == self[second.parent].status.device { Ok(()) } else { Err(Errno::XDEV) }
    }

    pub(crate) fn unlink(&mut self, place: &Place) -> Answer<()> {
        let id = place.found()?;
        if !place.is_named() || place.ends_in_slash {
            return Err(if self[id].is_folder() { Errno::ISDIR } else { Errno::NOTDIR });
        }
        self.permit_removal(place.link.parent, id, false)?;
        self.discard(&place.link, id);
        self.tell_itself(id, ReadFlags::ATTRIB);
        self.reclaim(id);
        self.tell_parent(&place.link, id, ReadFlags::DELETE);
        Ok(())
    }

    pub(crate) fn remove_folder(&mut self, place: &Place) -> Answer<()> {
        let id = match place.link.name.as_bytes() {
            b"" => Err(Errno::BUSY),
            b"." => Err(Errno::INVAL),
            b".." => Err(Errno::NOTEMPTY),
            _ => place.found(),
        }?;
        self.permit_removal(place.link.parent, id, true)?;
        self.check_empty(id)?;
        self.discard(&place.link, id);
        self.reclaim(id);
        self.tell_parent(&place.link, id, ReadFlags::DELETE);
        Ok(())
    }

    fn check_empty(&self, id: NodeId) -> Answer<()> {
        if self.entries(id)?.is_empty() { Ok(()) } else { Err(Errno::NOTEMPTY) }
    }

    pub(crate) fn rename(&mut self, old: &Place, new: &Place) -> Answer<()> {
        let id = self.check_rename(old, new)?;
        if new.node == Some(id) {
            return Ok(());
        }
        if let Some(replaced) = new.node {
            self.discard(&new.link, replaced);
        }
        self.detach(&old.link, id);
        self.attach(&new.link, id);
        for open in self.open_files.values_mut().filter(|open| open.node == id && open.link == old.link) {
            open.link = new.link.clone();
        }
        self.tell_parent(&old.link, id, ReadFlags::MOVED_FROM);
        self.tell_parent(&new.link, id, ReadFlags::MOVED_TO);
        if let Some(replaced) = new.node {
            self.tell_itself(replaced, ReadFlags::ATTRIB);
        }
        self.tell_itself(id, ReadFlags::MOVE_SELF);
        if let Some(replaced) = new.node {
            self.reclaim(replaced);
        }
        Ok(())
    }

    /// Gives what is to be moved.
    fn check_rename(&self, old: &Place, new: &Place) -> Answer<NodeId> {
        self.check_same_device(&old.link, &new.link)?;
        if !old.is_named() || !new.is_named() {
            return Err(Errno::BUSY);
        }
        let id = old.found()?;
        new.occupant()?;
        let is_folder = self[id].is_folder();
        if self[new.link.parent].is_removed() {
            return Err(Errno::NOENT);
        } else if !is_folder && (old.ends_in_slash || new.ends_in_slash) {
            return Err(Errno::NOTDIR);
        } else if self.ancestors(new.link.parent).any(|above| above == id) {
            return Err(Errno::INVAL);
        } else if self.ancestors(old.link.parent).any(|above| Some(above) == new.node) {
            return Err(Errno::NOTEMPTY);
        } else if new.node == Some(id) {
            return Ok(id);
        }
        self.permit_removal(old.link.parent, id, is_folder)?;
        match new.node {
            Some(replaced) => self.permit_removal(new.link.parent, replaced, is_folder)?,
            None => self.permit_creation(new.link.parent)?,
        }
        if is_folder && old.link.parent != new.link.parent {
            // Its `..` changes.
            self.permit(id, Access::WRITE_OK)?;
        }
        new.node.filter(|_| is_folder).map_or(Ok(()), |replaced| self.check_empty(replaced))?;
        Ok(id)
    }
}
