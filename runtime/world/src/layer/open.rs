//! Opening and closing.
//!
//! The program gets a real descriptor, so that its number is what it would have been. For a regular file that is the
//! real file opened for reading, or else `/dev/null`: nothing can be written through it past the layer.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, CWD, FileType, Mode, OFlags, major, minor};
use rustix::io::{DupFlags, Errno};

use super::access::masked;
use super::contents::Contents;
use super::node::{Body, Link};
use super::{Answer, Change, Goal, Layer, NodeId, Place, errno};
use crate::descriptors::{self, memory_file, set_aside};
use crate::files::{Status, borrow};

/// Where a private FIFO may be made. It has a name there for two system calls.
const SCRATCH_FOLDERS: [&str; 2] = ["/dev/shm", "/tmp"];

/// Who moves the bytes of an open file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Channel {
    Layer,
    Kernel,
    /// It is `/dev/urandom` or `/dev/random`.
    Random,
}

pub(crate) struct OpenFile {
    pub(super) node: NodeId,
    /// The name that it was opened by, as watchers are to hear of it.
    pub(super) link: Link,
    pub(super) flags: OFlags,
    pub(super) position: u64,
    pub(super) channel: Channel,
}

/// How far an `open` has got.
pub(crate) enum Opening {
    Done(RawFd),
    /// A pipe or a device, which may block. The caller opens `path` and then has the layer [admit](Layer::admit) it.
    Special {
        path: PathBuf,
        flags: OFlags,
        file: OpenFile,
    },
}

fn access_for(flags: OFlags) -> Access {
    match flags & OFlags::ACCMODE {
        OFlags::RDONLY => Access::READ_OK,
        OFlags::WRONLY => Access::WRITE_OK,
        _ => Access::READ_OK | Access::WRITE_OK,
    }
}

impl OpenFile {
    pub(super) fn allows(&self, wanted: Access) -> bool {
        access_for(self.flags).contains(wanted)
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.channel != Channel::Kernel
    }
}

impl Goal {
    pub(crate) fn of_open(flags: OFlags) -> Self {
        match (flags.contains(OFlags::CREATE), flags.contains(OFlags::NOFOLLOW)) {
            (true, false) if !flags.contains(OFlags::EXCL) => Self::Creation,
            (true, _) => Self::Entry,
            (false, true) => Self::Itself,
            (false, false) => Self::Target,
        }
    }
}

/// Opens a real file without changing its time of access, if the caller is allowed to.
pub(super) fn open_for_reading(path: &Path) -> Answer<OwnedFd> {
    let open = |extra| rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC | extra, Mode::empty());
    open(OFlags::NOATIME).or_else(|errno| if errno == Errno::PERM { open(OFlags::empty()) } else { Err(errno) })
}

/// A FIFO that is in no folder.
fn private_fifo() -> Answer<OwnedFd> {
    let make_in = |folder: &str| {
        let path = format!("{folder}/minode-{:x}", getrandom::u64().map_err(|_| Errno::IO)?);
        rustix::fs::mknodat(CWD, &path, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0)?;
        let fifo = rustix::fs::open(&path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
        rustix::fs::unlink(&path).and(fifo.map(set_aside))
    };
    let [first, second] = SCRATCH_FOLDERS;
    make_in(first).or_else(|_| make_in(second))
}

/// The channel for a device. One that keeps what is written to it, such as a disk, can only be read.
fn device_channel(status: &Status, wanted: Access) -> Answer<Channel> {
    let is_character = status.kind() == FileType::CharacterDevice;
    match (major(status.special_device), minor(status.special_device)) {
        (1, 8 | 9) if is_character => Ok(Channel::Random),
        // `null`, `zero` and `full`, and terminals.
        (1, 3 | 5 | 7) | (4 | 5 | 136..=143, _) if is_character => Ok(Channel::Kernel),
        _ if wanted.contains(Access::WRITE_OK) => Err(Errno::PERM),
        _ => Ok(Channel::Kernel),
    }
}

impl Layer {
    pub(crate) fn open(&mut self, place: &Place, flags: OFlags, mode: u32) -> Answer<Opening> {
        if flags.contains(OFlags::CREATE | OFlags::DIRECTORY) {
            return Err(Errno::INVAL);
        } else if flags.contains(OFlags::TMPFILE) {
            return Err(Errno::OPNOTSUPP);
        } else if flags.contains(OFlags::CREATE) && place.ends_in_slash && place.is_named() {
            return Err(Errno::ISDIR);
        }
        let opened = |node, link, channel| OpenFile { node, link, flags, position: 0, channel };
        let Some(id) = place.node else {
            let fd = open_for_reading(Path::new("/dev/null"))?;
            let id =
                self.create(place, libc::S_IFREG | masked(mode & 0o7777), Body::File(Some(Contents::default())))?;
            return Ok(Opening::Done(self.admit(fd, opened(id, place.link.clone(), Channel::Layer))));
        };
        self.check_open(id, flags)?;
        let link = self.link_of(place);
        if let Some((path, channel)) = self.special_path(id, flags)? {
            let flags = flags - (OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW);
            return Ok(Opening::Special { path, flags, file: opened(id, link, channel) });
        }
        let reads_real = !self[id].is_folder() && access_for(flags).contains(Access::READ_OK);
        let fd = open_for_reading(self[id].origin.as_deref().filter(|_| reads_real).unwrap_or(Path::new("/dev/null")))?;
        if flags.contains(OFlags::TRUNC) {
            self.resize(&link, id, 0)?;
        }
        Ok(Opening::Done(self.admit(fd, opened(id, link, Channel::Layer))))
    }

    fn check_open(&self, id: NodeId, flags: OFlags) -> Answer<()> {
        let node = &self[id];
        let wanted = access_for(flags) | if flags.contains(OFlags::TRUNC) { Access::WRITE_OK } else { Access::EXISTS };
        match node.body {
            _ if flags.contains(OFlags::CREATE | OFlags::EXCL) => Err(Errno::EXIST),
            Body::Folder(_) if flags.contains(OFlags::CREATE) || wanted != Access::READ_OK => Err(Errno::ISDIR),
            _ if flags.contains(OFlags::DIRECTORY) && !node.is_folder() => Err(Errno::NOTDIR),
            Body::Symlink(_) => Err(Errno::LOOP),
            Body::Socket(_) => self.permit(id, wanted).and(Err(Errno::NXIO)),
            _ => self.permit(id, wanted),
        }
    }

    /// What the kernel is to open, for a pipe or a device.
    fn special_path(&mut self, id: NodeId, flags: OFlags) -> Answer<Option<(PathBuf, Channel)>> {
        let node = &mut self[id];
        let real = |channel| node.origin.clone().map(|origin| (origin, channel));
        Ok(match &mut node.body {
            Body::Device => real(device_channel(&node.status, access_for(flags))?),
            // Another process may be at its other end.
            Body::Fifo(_) if node.is_volatile => real(Channel::Kernel),
            Body::Fifo(private) => {
                let fifo = private.take().map_or_else(private_fifo, Ok)?;
                Some((descriptors::path_of(private.insert(fifo)), Channel::Kernel))
            }
            _ => None,
        })
    }

    pub(crate) fn admit(&mut self, fd: OwnedFd, file: OpenFile) -> RawFd {
        // The number may have been closed by something other than `fs`.
        self.forget(fd.as_raw_fd());
        self[file.node].openings += 1;
        self.open_files.insert(fd.as_raw_fd(), file);
        fd.into_raw_fd()
    }

    /// Takes note that `fd` is being closed.
    pub(crate) fn forget(&mut self, fd: RawFd) {
        if let Some(open) = self.open_files.remove(&fd) {
            self[open.node].openings -= 1;
            self.reclaim(open.node);
            self.reclaim_folders(open.link.parent);
        }
    }

    pub(crate) fn has_open(&self, fd: RawFd) -> bool {
        self.open_files.contains_key(&fd)
    }

    pub(crate) fn moves_bytes_of(&self, fd: RawFd) -> bool {
        self.open_files.get(&fd).is_some_and(OpenFile::is_in_memory)
    }

    pub(super) fn opened(&self, fd: RawFd) -> Answer<&OpenFile> {
        self.open_files.get(&fd).ok_or(Errno::BADF)
    }

    /// The node of an open file, brought up to date if another process may have changed it.
    pub(crate) fn node_of(&mut self, fd: RawFd) -> Answer<NodeId> {
        let open = self.opened(fd)?;
        let (id, node) = (open.node, &self[open.node]);
        if node.is_volatile && !node.is_stamped && !node.is_folder() && open.allows(Access::READ_OK) {
            self[id].status = borrow(fd).metadata().map_err(errno)?.into();
        }
        Ok(id)
    }

    pub(crate) fn change_open(&mut self, fd: RawFd, change: Change<'_>) -> Answer<()> {
        let open = self.opened(fd)?;
        self.change(&open.link.clone(), open.node, change)
    }

    /// Opens the real file behind `id`.
    pub(super) fn open_origin(&self, id: NodeId) -> io::Result<File> {
        Ok(open_for_reading(self[id].origin.as_deref().ok_or(Errno::NOENT)?)?.into())
    }

    /// Makes `fd` a descriptor that a child process can use. What the child writes to it is still sealed.
    pub(crate) fn lend(&mut self, fd: RawFd) -> io::Result<()> {
        let OpenFile { node: id, flags, position, .. } = *self.opened(fd)?;
        let is_real = matches!(self[id].body, Body::File(None)) && access_for(flags) == Access::READ_OK;
        if matches!(self[id].body, Body::File(_)) && !is_real {
            let flags = flags & (OFlags::ACCMODE | OFlags::APPEND) | OFlags::CLOEXEC;
            let reopened = rustix::fs::open(self.move_to_kernel(id)?, flags, Mode::empty())?;
            // SAFETY: `fd` is open, and stays the program's.
            let mut slot = ManuallyDrop::new(unsafe { OwnedFd::from_raw_fd(fd) });
            rustix::io::dup3(reopened, &mut slot, DupFlags::CLOEXEC)?;
        }
        borrow(fd).seek(SeekFrom::Start(position))?;
        self.open_files.entry(fd).and_modify(|open| open.channel = Channel::Kernel);
        Ok(())
    }

    /// Gives the path of the file that then holds the contents.
    fn move_to_kernel(&mut self, id: NodeId) -> io::Result<PathBuf> {
        if let Body::File(Some(Contents::Lent(file))) = &self[id].body {
            return Ok(descriptors::path_of(file));
        }
        let file = memory_file()?;
        self.copy_contents(id, &file)?;
        let path = descriptors::path_of(&file);
        self.edit_contents(id, |contents| {
            *contents = Contents::Lent(file);
            Ok(())
        })?;
        Ok(path)
    }
}
