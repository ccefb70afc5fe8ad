//! Who may do what.

use rustix::fs::{Access, AtFlags, CWD, Mode};
use rustix::io::Errno;
use rustix::process::{Gid, getegid, geteuid, getgroups};

use super::{Answer, Layer, NodeId};
use crate::files::Status;

const ANYONE_EXECUTES: u32 = 0o111;

pub(super) fn is_root() -> bool {
    geteuid().is_root()
}

/// Whether the caller owns the file, or is root.
pub(super) fn controls(status: &Status) -> bool {
    is_root() || geteuid().as_raw() == status.user
}

pub(super) fn is_in_group(group: u32) -> bool {
    getegid().as_raw() == group
        || getgroups().is_ok_and(|groups| groups.into_iter().map(Gid::as_raw).any(|own| own == group))
}

/// `mode` less the process's mask.
pub(super) fn masked(mode: u32) -> u32 {
    // Only setting the mask returns it.
    let mask = rustix::process::umask(Mode::RWXG | Mode::RWXO);
    rustix::process::umask(mask);
    mode & !mask.bits()
}

impl Layer {
    pub(crate) fn permit(&self, id: NodeId, wanted: Access) -> Answer<()> {
        let (node, status) = (&self[id], &self[id].status);
        if wanted.is_empty()
            || (wanted == Access::EXEC_OK && node.is_folder() && status.mode & ANYONE_EXECUTES == ANYONE_EXECUTES)
        {
            return Ok(());
        }
        if let Some(origin) = node.origin.as_ref().filter(|_| !node.has_own_permissions) {
            // The kernel also knows of access lists, capabilities and read-only mounts.
            return rustix::fs::accessat(CWD, origin, wanted, AtFlags::EACCESS);
        }
        let granted = match geteuid() {
            user if user.is_root() && (node.is_folder() || status.mode & ANYONE_EXECUTES != 0) => 0o7,
            user if user.is_root() => 0o6,
            user if user.as_raw() == status.user => status.mode >> 6,
            _ if is_in_group(status.group) => status.mode >> 3,
            _ => status.mode,
        };
        if Access::from_bits_retain((granted & 0o7) as _).contains(wanted) { Ok(()) } else { Err(Errno::ACCESS) }
    }

    pub(super) fn permit_creation(&self, parent: NodeId) -> Answer<()> {
        if self[parent].is_removed() || self[parent].origin.as_ref().is_some_and(|path| path.starts_with("/proc")) {
            return Err(Errno::NOENT);
        }
        self.permit(parent, Access::WRITE_OK | Access::EXEC_OK)
    }

    /// Whether `victim` may lose its name in `parent`, to an operation that is meant for folders or for other files.
    pub(super) fn permit_removal(&self, parent: NodeId, victim: NodeId, as_folder: bool) -> Answer<()> {
        self.permit(parent, Access::WRITE_OK | Access::EXEC_OK)?;
        let (around, status) = (&self[parent].status, &self[victim].status);
        if around.mode & libc::S_ISVTX != 0 && !controls(status) && !controls(around) {
            return Err(Errno::PERM);
        }
        match (as_folder, self[victim].is_folder()) {
            (true, false) => Err(Errno::NOTDIR),
            (false, true) => Err(Errno::ISDIR),
            // Something is mounted there.
            (true, true) if status.device != around.device => Err(Errno::BUSY),
            _ => Ok(()),
        }
    }
}
