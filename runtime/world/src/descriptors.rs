//! The descriptors that a sealed run starts with.

use std::fs::File;
use std::io::{self, IsTerminal, Seek};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};

/// Half of the usual limit on open files.
const FIRST_ASIDE: i32 = 512;
/// How long a piped standard input has to show any sign of life.
const STDIN_PATIENCE: Duration = Duration::from_millis(250);

/// Moves one of a tool's own descriptors to a high number, so that the program's get the numbers they would without it.
pub fn set_aside(fd: OwnedFd) -> OwnedFd {
    rustix::io::fcntl_dupfd_cloexec(&fd, FIRST_ASIDE).unwrap_or(fd)
}

/// A file that is in no folder, set aside.
pub(crate) fn memory_file() -> io::Result<File> {
    Ok(set_aside(memfd_create("minode", MemfdFlags::CLOEXEC)?).into())
}

/// The path that opens the same file as `fd` anew, with a position of its own.
pub(crate) fn path_of(fd: &impl AsRawFd) -> PathBuf {
    format!("/proc/self/fd/{}", fd.as_raw_fd()).into()
}

/// A copy of standard input. A terminal counts as empty, and so does a pipe that stays silent.
pub fn captured_stdin() -> io::Result<File> {
    let (mut copy, mut stdin) = (memory_file()?, io::stdin());
    let patience = Timespec::try_from(STDIN_PATIENCE).ok();
    if !stdin.is_terminal() && poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.as_ref())? > 0 {
        io::copy(&mut stdin, &mut copy)?;
    }
    copy.rewind()?;
    Ok(copy)
}
