//! The operations that take a descriptor.

use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, IntoRawFd, RawFd};
use std::os::unix::fs::{self as unix, FileExt};
use std::path::Path;

use rustix::fs::{Mode, OFlags, Timestamps};
use rustix::io::{fcntl_dupfd_cloexec, retry_on_intr};

use super::{Status, on_path};
use crate::descriptors::standard_stream_at;
use crate::layer::{self, Answer, Change, Goal, Layer, Opening};

/// The number of an open file. As in the program, it stays open until it is [closed](Self::close).
#[derive(Clone, Copy, Debug)]
pub struct Descriptor(pub RawFd);

pub(crate) fn borrow(fd: RawFd) -> ManuallyDrop<File> {
    // SAFETY: the `File` is never dropped, and a number that is not open only makes a call fail with `EBADF`.
    ManuallyDrop::new(unsafe { File::from_raw_fd(if fd < 0 { RawFd::MAX } else { fd }) })
}

impl Descriptor {
    /// Opens a file. No child process inherits it.
    pub fn open(path: &Path, flags: OFlags, mode: u32) -> io::Result<Self> {
        let open = |path: &Path, flags: OFlags| {
            retry_on_intr(|| rustix::fs::open(path, flags | OFlags::CLOEXEC, Mode::from_raw_mode(mode)))
        };
        let live = |path: &Path| {
            let opened =
                standard_stream_at(path).map_or_else(|| open(path, flags), |stream| fcntl_dupfd_cloexec(stream, 0));
            opened.map(|fd| Opening::Done(fd.into_raw_fd()))
        };
        match on_path(path, Goal::of_open(flags), live, |layer, place| layer.open(place, flags, mode))? {
            Opening::Done(fd) => Ok(Self(fd)),
            Opening::Special { path, flags, file } => {
                let fd = open(&path, flags)?;
                Ok(Self(layer::current().expect("only the layer leaves a file to be opened").admit(fd, file)))
            }
        }
    }

    /// Opens a file for the length of `work`, and gives the first error.
    pub fn with<T>(path: &Path, flags: OFlags, mode: u32, work: impl FnOnce(Self) -> io::Result<T>) -> io::Result<T> {
        let file = Self::open(path, flags, mode)?;
        let (result, closed) = (work(file), file.close());
        result.and_then(|value| closed.map(|()| value))
    }

    /// Closes it.
    pub fn close(self) -> io::Result<()> {
        if let Some(mut layer) = layer::current() {
            layer.forget(self.0);
        }
        // SAFETY: the caller gives the descriptor up. Dropping an `OwnedFd` instead would hide the error.
        let error = (unsafe { libc::close(self.0) } != 0).then(io::Error::last_os_error);
        // The descriptor is gone even when the call was interrupted.
        error.filter(|error| error.kind() != io::ErrorKind::Interrupted).map_or(Ok(()), Err)
    }

    /// Chooses between the two sides of an operation. `is_sealed` says whether the layer has charge of it.
    #[inline]
    fn either<T>(
        self,
        is_sealed: fn(&Layer, RawFd) -> bool,
        live: impl FnOnce(&File) -> io::Result<T>,
        sealed: impl FnOnce(&mut Layer) -> Answer<T>,
    ) -> io::Result<T> {
        match layer::current().filter(|layer| is_sealed(layer, self.0)) {
            Some(mut layer) => Ok(sealed(&mut layer)?),
            None => live(&borrow(self.0)),
        }
    }

    /// Reads once. With no `position`, it uses and moves the descriptor's own.
    pub fn read_at(self, buffer: &mut [u8], position: Option<u64>) -> io::Result<usize> {
        match (layer::current().filter(|layer| layer.moves_bytes_of(self.0)), position) {
            (Some(mut layer), _) => Ok(layer.read(self.0, buffer, position)?),
            (None, Some(position)) => borrow(self.0).read_at(buffer, position),
            (None, None) => borrow(self.0).read(buffer),
        }
    }

    /// Writes once, in the same way.
    pub fn write_at(self, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
        let live = |mut file: &File| match position {
            Some(position) => file.write_at(bytes, position),
            None => file.write(bytes),
        };
        self.either(Layer::moves_bytes_of, live, |layer| layer.write(self.0, bytes, position))
    }

    fn look(self, is_for_program: bool) -> io::Result<Status> {
        self.either(
            Layer::has_open,
            |file| file.metadata().map(Status::from),
            |layer| {
                let id = layer.node_of(self.0)?;
                if is_for_program {
                    layer.note_times_seen(id);
                }
                Ok(layer.status(id))
            },
        )
    }

    /// Its status, for a caller that does not pass its times on to the program.
    pub fn stat(self) -> io::Result<Status> {
        self.look(false)
    }

    /// Its status, for the program.
    pub fn stat_with_times(self) -> io::Result<Status> {
        self.look(true)
    }

    /// Waits until its contents and its attributes are on the disk.
    pub fn sync_all(self) -> io::Result<()> {
        self.either(Layer::moves_bytes_of, File::sync_all, |_| Ok(()))
    }

    /// Waits until its contents are on the disk.
    pub fn sync_data(self) -> io::Result<()> {
        self.either(Layer::moves_bytes_of, File::sync_data, |_| Ok(()))
    }

    /// Cuts it short, or lengthens it with zeroes.
    pub fn set_len(self, len: u64) -> io::Result<()> {
        self.either(Layer::has_open, |file| file.set_len(len), |layer| layer.truncate(self.0, len))
    }

    /// Sets its permissions.
    pub fn set_mode(self, mode: u32) -> io::Result<()> {
        let live = |file: &File| file.set_permissions(unix::PermissionsExt::from_mode(mode));
        self.either(Layer::has_open, live, |layer| layer.change_open(self.0, Change::Mode(mode)))
    }

    /// Sets its owner, its group or both.
    pub fn set_owner(self, user: Option<u32>, group: Option<u32>) -> io::Result<()> {
        let live = |file: &File| unix::fchown(file, user, group);
        self.either(Layer::has_open, live, |layer| layer.change_open(self.0, Change::Owner { user, group }))
    }

    /// Sets when it was last read and written.
    pub fn set_times(self, times: &Timestamps) -> io::Result<()> {
        let live = |file: &File| Ok(rustix::fs::futimens(file, times)?);
        self.either(Layer::has_open, live, |layer| layer.change_open(self.0, Change::Times(times)))
    }

    /// Readies it for a child process, or for anything else that uses it without these methods.
    pub fn lend(self) -> io::Result<()> {
        layer::current().filter(|layer| layer.moves_bytes_of(self.0)).map_or(Ok(()), |mut layer| layer.lend(self.0))
    }
}

impl Read for Descriptor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_at(buffer, None)
    }
}

impl Write for Descriptor {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_at(bytes, None)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
