//! Changing a file's mode, owner and times.

use rustix::fs::inotify::ReadFlags;
use rustix::fs::{Timespec, Timestamps, UTIME_OMIT};
use rustix::io::Errno;

use super::access::{controls, is_in_group, is_root};
use super::node::Link;
use super::{Answer, Layer, NodeId, Place};
use crate::files::Status;

const PERMISSION_BITS: u32 = 0o7777;

/// A change to a file's attributes.
pub(crate) enum Change<'a> {
    Mode(u32),
    Owner { user: Option<u32>, group: Option<u32> },
    Times(&'a Timestamps),
}

fn nanoseconds(time: Timespec) -> Option<i128> {
    (time.tv_nsec != UTIME_OMIT).then(|| Status::nanoseconds(time.tv_sec, time.tv_nsec))
}

fn require(is_allowed: bool) -> Answer<()> {
    if is_allowed { Ok(()) } else { Err(Errno::PERM) }
}

impl Layer {
    pub(crate) fn change_at(&mut self, place: &Place, change: Change<'_>) -> Answer<()> {
        self.change(&self.link_of(place), place.found()?, change)
    }

    pub(super) fn change(&mut self, link: &Link, id: NodeId, change: Change<'_>) -> Answer<()> {
        let node = &mut self[id];
        let (is_folder, status) = (node.is_folder(), &mut node.status);
        let mut event = ReadFlags::ATTRIB;
        match change {
            Change::Mode(mode) => {
                require(controls(status))?;
                let lost = if is_root() || is_in_group(status.group) { 0 } else { libc::S_ISGID };
                status.mode = status.mode & !PERMISSION_BITS | mode & PERMISSION_BITS & !lost;
                node.has_own_permissions = true;
            }
            Change::Owner { user, group } => {
                let [user, group] = [user, group].map(|id| id.filter(|&id| id != u32::MAX));
                let lost = if is_folder { 0 } else { status.privileges() };
                let keeps_user = user.is_none_or(|user| user == status.user);
                let is_own_group = group.is_none_or(|group| group == status.group || is_in_group(group));
                let changes_nothing = user.is_none() && group.is_none() && lost == 0;
                require(is_root() || changes_nothing || controls(status) && keeps_user && is_own_group)?;
                status.user = user.unwrap_or(status.user);
                status.group = group.unwrap_or(status.group);
                status.mode &= !lost;
                node.has_own_permissions |= !changes_nothing;
                event.set(ReadFlags::ATTRIB, !changes_nothing);
            }
            Change::Times(times) => {
                let (accessed, modified) = (nanoseconds(times.last_access), nanoseconds(times.last_modification));
                event = match (accessed, modified) {
                    (None, None) => return Ok(()),
                    (Some(_), None) => ReadFlags::empty(),
                    (None, Some(_)) => ReadFlags::MODIFY,
                    (Some(_), Some(_)) => ReadFlags::ATTRIB,
                };
                require(controls(status))?;
                status.accessed = accessed.unwrap_or(status.accessed);
                status.modified = modified.unwrap_or(status.modified);
            }
        }
        node.stamp_change();
        if !event.is_empty() {
            self.tell_both(link, id, event);
        }
        Ok(())
    }
}
