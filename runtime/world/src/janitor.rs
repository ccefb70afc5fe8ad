//! Clearing up after a tool however it ends, SIGKILL included.
//!
//! A janitor is a small process in a session of its own. It is told of processes and folders over a socket, and ends
//! and removes them when that socket closes.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use rustix::io::retry_on_intr;
use rustix::net::{AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use crate::{lock, set_aside};

/// The first byte of each message.
const WATCH_PROCESS: u8 = b'+';
const RELEASE_PROCESS: u8 = b'-';
const WATCH_FOLDER: u8 = b'/';

/// A process that has just been killed may still be adding files.
const REMOVAL_ATTEMPTS: usize = 100;

/// Our end of the socket.
static LINE: Mutex<Option<OwnedFd>> = Mutex::new(None);

/// This process's janitor. Dropping it has the clearing up done now, and waits for that.
pub struct Janitor(Pid);

impl Janitor {
    /// Starts the janitor. The process must have one thread.
    pub fn hire() -> io::Result<Self> {
        let (ours, theirs) =
            rustix::net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        // SAFETY: the process has one thread, so the child inherits no lock that another thread holds.
        let child = unsafe { libc::fork() };
        if child < 0 {
            return Err(io::Error::last_os_error());
        }
        let Some(child) = Pid::from_raw(child) else {
            drop(ours);
            serve(&theirs);
            // SAFETY: `_exit` has no requirements, and runs none of the parent's handlers.
            unsafe { libc::_exit(0) }
        };
        *lock(&LINE) = Some(set_aside(ours));
        Ok(Self(child))
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        disown();
        let _ = retry_on_intr(|| waitpid(Some(self.0), WaitOptions::empty()));
    }
}

/// Lets go of the janitor. A forked child does this, or the janitor would wait for it too.
pub fn disown() {
    lock(&LINE).take();
}

/// Has the janitor, if there is one, end this process and the group that it leads.
pub fn watch_process(id: u32) {
    tell(WATCH_PROCESS, &id.to_ne_bytes());
}

/// Takes back [`watch_process`].
pub fn release_process(id: u32) {
    tell(RELEASE_PROCESS, &id.to_ne_bytes());
}

pub(crate) fn watch_folder(folder: &Path) {
    tell(WATCH_FOLDER, folder.as_os_str().as_bytes());
}

fn tell(kind: u8, subject: &[u8]) {
    if let Some(line) = &*lock(&LINE) {
        // It fails only if someone has killed the janitor.
        let _ = retry_on_intr(|| rustix::net::send(line, &[&[kind], subject].concat(), SendFlags::NOSIGNAL));
    }
}

fn serve(line: &OwnedFd) {
    let _ = rustix::process::setsid();
    close_all_but(line);
    let (mut processes, mut folders) = (BTreeMap::new(), Vec::new());
    let mut buffer = [0; 1 + libc::PATH_MAX as usize];
    while let Ok((length @ 1.., _)) = retry_on_intr(|| rustix::net::recv(line, &mut buffer, RecvFlags::empty())) {
        let subject = &buffer[1..length];
        let id = subject.try_into().map_or(0, i32::from_ne_bytes);
        match buffer[0] {
            WATCH_PROCESS => drop(processes.insert(id, start_time(id))),
            RELEASE_PROCESS => drop(processes.remove(&id)),
            _ => folders.push(PathBuf::from(OsStr::from_bytes(subject))),
        }
    }
    // An id that now names a younger process has been given out again, which means that its group is empty too.
    processes.retain(|&id, started| start_time(id).is_none_or(|time| Some(time) == *started));
    for id in processes.into_keys().filter_map(Pid::from_raw) {
        let _ = kill_process(id, Signal::KILL);
        let _ = kill_process_group(id, Signal::KILL);
    }
    for folder in folders {
        let _ = (0..REMOVAL_ATTEMPTS).find(|_| remove_folder(&folder).is_ok() || !folder.exists());
    }
}

/// Whoever reads the tool's output must not have to wait for the janitor.
fn close_all_but(line: &OwnedFd) {
    let listed = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for fd in open.into_iter().filter(|&fd| fd != line.as_raw_fd()) {
        // SAFETY: the janitor never returns to the code that owns these.
        unsafe { libc::close(fd) };
    }
}

/// When the process started, in the kernel's ticks.
fn start_time(id: i32) -> Option<u64> {
    /// Among the fields that follow the program's name.
    const FIELD: usize = 19;
    let fields = fs::read(format!("/proc/{id}/stat")).ok()?;
    String::from_utf8_lossy(&fields).rsplit_once(") ")?.1.split(' ').nth(FIELD)?.parse().ok()
}

/// Unlike `remove_dir_all`, it copes with folders that the script has made read-only.
fn remove_folder(folder: &Path) -> io::Result<()> {
    if !folder.symlink_metadata()?.is_dir() {
        return fs::remove_file(folder);
    }
    fs::set_permissions(folder, PermissionsExt::from_mode(0o700))?;
    folder.read_dir()?.try_for_each(|entry| remove_folder(&entry?.path()))?;
    fs::remove_dir(folder)
}
