//! The descriptors that a sealed run starts with.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, MemfdFlags, memfd_create};
use rustix::stdio::{stderr, stdin, stdout};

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

/// The standard stream that a sealed run is to share when it opens `path`, as through `/dev/stdout`.
///
/// Opened anew, a stream that is a file would start again at its top, which a terminal or a pipe does not.
pub(crate) fn standard_stream_at(path: &Path) -> Option<BorrowedFd<'static>> {
    let rules = crate::rules()?;
    let stream = [stdin(), stdout(), stderr()].into_iter().find(|stream| path == path_of(stream))?;
    let is_file = rustix::fs::fstat(stream).is_ok_and(|status| FileType::from_raw_mode(status.st_mode).is_file());
    (is_file || rules.has_files_for_streams).then_some(stream)
}

/// A copy of standard input, from its start. A terminal counts as empty, and so does a pipe that stays silent.
pub fn captured_stdin() -> io::Result<File> {
    /// The input can be read only once, but an exploration's viewer replays runs afterwards.
    static COPY: OnceLock<File> = OnceLock::new();
    if let Some(copy) = COPY.get() {
        return Ok(set_aside(File::open(path_of(copy))?.into()).into());
    }
    let (mut copy, mut stdin) = (memory_file()?, io::stdin());
    let patience = Timespec::try_from(STDIN_PATIENCE).ok();
    if !stdin.is_terminal() && poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.as_ref())? > 0 {
        io::copy(&mut stdin, &mut copy)?;
    }
    COPY.get_or_init(|| copy);
    captured_stdin()
}
