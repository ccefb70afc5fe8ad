//! Running the script: one forked child a schedule, with its output and its journal caught in memory.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, PidfdFlags, Signal, WaitOptions, kill_process_group, pidfd_open, waitpid};
use tempfile::TempDir;

use super::{Ending, Explorer, Options, Runner};
use crate::controlled::{Choices, Journal, Plan, Record};

/// Output beyond this is not compared.
const MOST_OUTPUT: u64 = 16 << 20;
/// How long a piped standard input has to show any sign of life.
const STDIN_PATIENCE: Duration = Duration::from_millis(250);

/// What one run did.
pub(super) struct Run {
    pub(super) stdout: String,
    pub(super) stderr: String,
    pub(super) ending: Ending,
    pub(super) records: Vec<Record>,
}

struct Child {
    pid: Pid,
    exited: OwnedFd,
    deadline: Instant,
    slot: usize,
    /// Standard output, standard error and the journal.
    files: [File; 3],
}

pub(super) struct Runs<'a> {
    explorer: &'a Explorer,
    runner: &'a mut dyn Runner,
    options: &'a Options,
    stdin: File,
    scratch: TempDir,
    interrupts: Interrupts,
    children: Vec<Child>,
}

fn memory_file() -> io::Result<File> {
    Ok(memfd_create("minode-explore", MemfdFlags::CLOEXEC)?.into())
}

fn read_back(mut file: File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A copy of standard input, for every run to read from its start.
fn capture_stdin() -> io::Result<File> {
    let (mut copy, mut stdin) = (memory_file()?, io::stdin());
    let patience = Timespec::try_from(STDIN_PATIENCE).ok();
    if !stdin.is_terminal() && poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.as_ref())? > 0 {
        io::copy(&mut stdin, &mut copy)?;
    }
    Ok(copy)
}

impl<'a> Runs<'a> {
    pub(super) fn new(explorer: &'a Explorer, runner: &'a mut dyn Runner, options: &'a Options) -> io::Result<Self> {
        let stdin = capture_stdin()?;
        let interrupts = Interrupts::catch()?;
        let scratch = tempfile::Builder::new().prefix("minode-").tempdir()?;
        Ok(Self { explorer, runner, options, stdin, scratch, interrupts, children: Vec::new() })
    }

    pub(super) fn warm_up(&mut self, hints: &[String]) {
        self.runner.warm_up(hints);
    }

    pub(super) fn under_way(&self) -> usize {
        self.children.len()
    }

    fn temporary_folder(&self, slot: usize) -> PathBuf {
        self.scratch.path().join(format!("{slot:03}"))
    }

    pub(super) fn start(&mut self, plan: Plan) -> io::Result<()> {
        let slot = (0..).find(|&slot| self.children.iter().all(|child| child.slot != slot)).unwrap_or_default();
        fs::create_dir_all(self.temporary_folder(slot))?;
        let files = [memory_file()?, memory_file()?, memory_file()?];
        // SAFETY: this process has one thread, as `Explorer::explore` requires, so the child's copy of it is whole.
        let pid = match unsafe { libc::fork() } {
            -1 => return Err(io::Error::last_os_error()),
            0 => self.become_run(plan, slot, files),
            pid => Pid::from_raw(pid).ok_or_else(io::Error::last_os_error)?,
        };
        // The child does this too; whichever is first, the group exists before anything could kill it.
        let _ = rustix::process::setpgid(Some(pid), Some(pid));
        let exited = pidfd_open(pid, PidfdFlags::empty())?;
        self.children.push(Child { pid, exited, deadline: Instant::now() + self.options.run_timeout, slot, files });
        Ok(())
    }

    fn become_run(&mut self, plan: Plan, slot: usize, [stdout, stderr, journal]: [File; 3]) -> ! {
        let isolate = || -> io::Result<()> {
            rustix::process::setpgid(None, None)?;
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
            // Opened anew, so that each run has a position of its own in it.
            rustix::stdio::dup2_stdin(File::open(format!("/proc/self/fd/{}", self.stdin.as_raw_fd()))?)?;
            rustix::stdio::dup2_stdout(stdout)?;
            Ok(rustix::stdio::dup2_stderr(stderr)?)
        };
        if let Err(error) = isolate() {
            eprintln!("minode: cannot start a run: {error}");
            std::process::exit(1);
        }
        self.interrupts.release();
        // SAFETY: the child has one thread.
        unsafe { std::env::set_var("TMPDIR", self.temporary_folder(slot)) };
        let journal = self.explorer.observer.journal.get_or_init(|| Journal::new(journal)).clone();
        self.explorer.schedule.begin(self.options.slack, Choices::exploring(plan, journal));
        self.runner.run()
    }

    /// Waits for one of the runs under way. Gives `None` if the user has interrupted the search.
    pub(super) fn wait(&mut self) -> io::Result<Option<Run>> {
        let soonest =
            (0..self.children.len()).min_by_key(|&at| self.children[at].deadline).ok_or(io::ErrorKind::NotFound)?;
        let timeout =
            Timespec::try_from(self.children[soonest].deadline.saturating_duration_since(Instant::now())).ok();
        let watched = self.children.iter().map(|child| &child.exited).chain([&self.interrupts.signals]);
        let mut watched: Vec<_> = watched.map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        rustix::io::retry_on_intr(|| poll(&mut watched, timeout.as_ref()))?;
        if watched.pop().is_some_and(|signals| !signals.revents().is_empty()) {
            return Ok(None);
        }
        let exited = watched.iter().position(|fd| !fd.revents().is_empty());
        let child = self.children.remove(exited.unwrap_or(soonest));
        self.collect(child, exited.is_none()).map(Some)
    }

    fn collect(&self, child: Child, timed_out: bool) -> io::Result<Run> {
        let status = end_group(child.pid)?;
        let folder = self.temporary_folder(child.slot);
        // The script may have removed it itself.
        fs::remove_dir_all(&folder).or_else(|error| if folder.exists() { Err(error) } else { Ok(()) })?;

        let [stdout, stderr, journal] = child.files;
        let records: Vec<_> = Journal::read(&read_back(journal, u64::MAX)?).collect();
        let ending = match status.code() {
            _ if timed_out => Ending::TimedOut,
            _ if matches!(records.last(), Some(Record::Stuck)) => Ending::Stuck,
            Some(code) => Ending::Exit(code),
            None => Ending::Signal(status.signal().unwrap_or_default()),
        };
        let (own, first) = (folder.to_string_lossy(), self.temporary_folder(0));
        let text = |file| {
            io::Result::Ok(
                String::from_utf8_lossy(&read_back(file, MOST_OUTPUT)?).replace(&*own, &first.to_string_lossy()),
            )
        };
        Ok(Run { stdout: text(stdout)?, stderr: text(stderr)?, ending, records })
    }

    /// Ends the runs under way.
    pub(super) fn abandon(&mut self) {
        for child in self.children.drain(..) {
            let _ = end_group(child.pid);
        }
    }
}

impl Drop for Runs<'_> {
    fn drop(&mut self) {
        self.abandon();
    }
}

/// Kills a run with whatever it started, and reaps it.
fn end_group(leader: Pid) -> io::Result<ExitStatus> {
    let _ = kill_process_group(leader, Signal::KILL);
    let status = rustix::io::retry_on_intr(|| waitpid(Some(leader), WaitOptions::empty()))?;
    Ok(ExitStatus::from_raw(status.map_or(0, |(_, status)| status.as_raw())))
}

/// Ctrl-C and its kin, blocked and read from a descriptor. A handler would be inherited by the runs.
struct Interrupts {
    signals: OwnedFd,
    previous: libc::sigset_t,
}

impl Interrupts {
    fn catch() -> io::Result<Self> {
        let (mut set, mut previous) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        // SAFETY: `sigemptyset` and `sigprocmask` initialise the two sets, and a descriptor from `signalfd` is ours alone.
        unsafe {
            libc::sigemptyset(set.as_mut_ptr());
            for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
                libc::sigaddset(set.as_mut_ptr(), signal);
            }
            libc::sigprocmask(libc::SIG_BLOCK, set.as_ptr(), previous.as_mut_ptr());
            match libc::signalfd(-1, set.as_ptr(), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
                -1 => Err(io::Error::last_os_error()),
                fd => Ok(Self { signals: OwnedFd::from_raw_fd(fd), previous: previous.assume_init() }),
            }
        }
    }

    fn release(&self) {
        // SAFETY: the set is initialised, and no old set is asked for.
        unsafe { libc::sigprocmask(libc::SIG_SETMASK, &self.previous, std::ptr::null_mut()) };
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        // A signal that has been acted on must not strike again once it is unblocked.
        while rustix::io::read(&self.signals, &mut [0; size_of::<libc::signalfd_siginfo>()]).is_ok() {}
        self.release();
    }
}
