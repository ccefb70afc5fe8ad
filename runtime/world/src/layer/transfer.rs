//! Reading, writing and truncating.

use std::fs::File;
use std::io;
use std::os::fd::RawFd;
use std::os::unix::fs::FileExt;

use rustix::fs::inotify::ReadFlags;
use rustix::fs::{Access, OFlags};
use rustix::io::Errno;

use super::access::is_root;
use super::contents::Contents;
use super::node::{Body, Link};
use super::open::Channel;
use super::{Answer, Layer, NodeId, errno, now};
use crate::files::borrow;
use crate::random;

/// The most that one run may have written and not removed. Beyond it, the disk is full.
const MOST_STORED_BYTES: u64 = 2 << 30;
const LARGEST_FILE: u64 = i64::MAX as u64;

impl Layer {
    /// With no `position`, it reads at the descriptor's own, and moves that.
    pub(crate) fn read(&mut self, fd: RawFd, buffer: &mut [u8], position: Option<u64>) -> Answer<usize> {
        let open = self.opened(fd)?;
        let (id, offset) = (open.node, position.unwrap_or(open.position));
        let read_real = |buffer: &mut [u8], offset| borrow(fd).read_at(buffer, offset);
        let count = match &self[id].body {
            _ if !open.allows(Access::READ_OK) => return Err(Errno::BADF),
            _ if open.channel == Channel::Random => {
                return random::fill(buffer).map(|()| buffer.len()).or(Err(Errno::IO));
            }
            Body::Folder(_) => return Err(Errno::ISDIR),
            Body::File(Some(contents)) => contents.read(buffer, offset, read_real),
            _ => read_real(buffer, offset),
        };
        let (count, node) = (count.map_err(errno)?, &mut self[id]);
        // As on a disk mounted with `relatime`.
        if node.is_stamped && node.status.accessed <= node.status.modified.max(node.status.changed) {
            node.status.accessed = now();
        }
        self.advance(fd, position, offset + count as u64);
        Ok(count)
    }

    pub(crate) fn write(&mut self, fd: RawFd, bytes: &[u8], position: Option<u64>) -> Answer<usize> {
        let open = self.opened(fd)?;
        if !open.allows(Access::WRITE_OK) {
            return Err(Errno::BADF);
        } else if bytes.is_empty() || open.channel == Channel::Random {
            return Ok(bytes.len());
        }
        let (id, link) = (open.node, open.link.clone());
        let is_appending = open.flags.contains(OFlags::APPEND);
        let offset = if is_appending { self.status(id).size } else { position.unwrap_or(open.position) };
        let end = offset.checked_add(bytes.len() as u64).filter(|&end| end <= LARGEST_FILE).ok_or(Errno::FBIG)?;
        if self.stored_bytes + bytes.len() as u64 > MOST_STORED_BYTES {
            return Err(Errno::NOSPC);
        }
        if self.drop_privileges(id) {
            self.tell_both(&link, id, ReadFlags::ATTRIB);
        }
        self.modify(&link, id, ReadFlags::MODIFY, |contents| contents.write(bytes, offset))?;
        self.advance(fd, position, end);
        Ok(bytes.len())
    }

    fn advance(&mut self, fd: RawFd, given: Option<u64>, reached: u64) {
        if let Some(open) = self.open_files.get_mut(&fd).filter(|_| given.is_none()) {
            open.position = reached;
        }
    }

    pub(crate) fn truncate(&mut self, fd: RawFd, len: u64) -> Answer<()> {
        let open = self.opened(fd)?;
        if !open.allows(Access::WRITE_OK) {
            return Err(Errno::INVAL);
        }
        self.resize(&open.link.clone(), open.node, len)
    }

    pub(super) fn resize(&mut self, link: &Link, id: NodeId, len: u64) -> Answer<()> {
        let mut events = ReadFlags::MODIFY;
        events.set(ReadFlags::ATTRIB, self.drop_privileges(id));
        self.modify(link, id, events, |contents| contents.set_len(len))
    }

    /// A program that anyone but root changes no longer runs as its owner. Returns whether it did.
    fn drop_privileges(&mut self, id: NodeId) -> bool {
        let status = &mut self[id].status;
        let lost = Some(status.privileges()).filter(|&bits| bits != 0 && !is_root());
        status.mode &= !lost.unwrap_or(0);
        lost.is_some()
    }

    fn modify(
        &mut self,
        link: &Link,
        id: NodeId,
        events: ReadFlags,
        edit: impl FnOnce(&mut Contents) -> io::Result<()>,
    ) -> Answer<()> {
        self.edit_contents(id, edit)?;
        self[id].stamp_write();
        self.tell_both(link, id, events);
        Ok(())
    }

    pub(super) fn edit_contents(
        &mut self,
        id: NodeId,
        edit: impl FnOnce(&mut Contents) -> io::Result<()>,
    ) -> Answer<()> {
        let node = &mut self.nodes[id.0];
        let Body::File(contents) = &mut node.body else { return Err(Errno::INVAL) };
        let contents = contents.get_or_insert_with(|| Contents::over_real(node.status.size));
        self.stored_bytes -= contents.stored_bytes();
        let edited = edit(contents);
        self.stored_bytes += contents.stored_bytes();
        edited.map_err(errno)
    }

    /// Writes the contents of a regular file to the empty file `target`.
    pub(super) fn copy_contents(&self, id: NodeId, mut target: &File) -> io::Result<()> {
        match &self[id].body {
            Body::File(Some(contents)) => contents.copy_to(target, || self.open_origin(id)),
            _ => io::copy(&mut self.open_origin(id)?, &mut target).map(drop),
        }
    }
}
