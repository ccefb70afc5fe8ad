//! Running the script: one forked child a schedule, with its output and its journal caught in memory.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid, waitpid,
};
use tempfile::TempDir;

use super::{Ending, Explorer, Names, Options, Runner};
use crate::controlled::{Choices, Journal, Plan, Record};
use crate::watch::sys::{BlockedSignals, fork_session};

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
    /// Dropped in each child, which gets its signals as usual.
    signals: Option<BlockedSignals>,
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
        let signals = Some(BlockedSignals::new());
        let scratch = tempfile::Builder::new().prefix("minode-").tempdir()?;
        Ok(Self { explorer, runner, options, stdin, scratch, signals, children: Vec::new() })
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
        let Some(pid) = fork_session()? else { self.become_run(plan, slot, files) };
        self.children.push(Child { pid, deadline: Instant::now() + self.options.run_timeout, slot, files });
        Ok(())
    }

    fn become_run(&mut self, plan: Plan, slot: usize, [stdout, stderr, journal]: [File; 3]) -> ! {
        let isolate = || -> io::Result<()> {
            // Opened anew, so that each run has a position of its own in it.
            rustix::stdio::dup2_stdin(File::open(format!("/proc/self/fd/{}", self.stdin.as_raw_fd()))?)?;
            rustix::stdio::dup2_stdout(stdout)?;
            Ok(rustix::stdio::dup2_stderr(stderr)?)
        };
        if let Err(error) = isolate() {
            eprintln!("minode: cannot start a run: {error}");
            std::process::exit(1);
        }
        self.signals = None;
        // SAFETY: the child has one thread.
        unsafe { std::env::set_var("TMPDIR", self.temporary_folder(slot)) };
        let observer = &self.explorer.observer;
        let journal = observer.journal.get_or_init(|| Journal::new(journal, Names::new(&observer.script))).clone();
        self.explorer.schedule.begin(self.options.slack, Choices::exploring(plan, journal));
        self.runner.run()
    }

    /// Waits for one of the runs under way. Gives `None` if the user has interrupted the search.
    pub(super) fn wait(&mut self) -> io::Result<Option<Run>> {
        loop {
            let deadline = self.children.iter().map(|child| child.deadline).min().ok_or(io::ErrorKind::NotFound)?;
            let ended = self.children.iter().position(|child| has_ended(child.pid));
            let patience = deadline.saturating_duration_since(Instant::now());
            // Also with a run at hand, so that a flood of quick runs cannot hide a Ctrl-C.
            let patience = if ended.is_some() { Duration::ZERO } else { patience };
            if self.signals.as_ref().and_then(|signals| signals.wait(patience)).is_some() {
                return Ok(None);
            }
            let overdue =
                || self.children.iter().position(|child| child.deadline <= Instant::now() && !has_ended(child.pid));
            if let Some(at) = ended.or_else(overdue) {
                let child = self.children.remove(at);
                return self.collect(child, ended.is_none()).map(Some);
            }
        }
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

/// Leaves the child unreaped, so that its id still names its group.
fn has_ended(child: Pid) -> bool {
    !matches!(
        waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT),
        Ok(None)
    )
}

/// Kills a run with whatever it started, and reaps it.
fn end_group(leader: Pid) -> io::Result<ExitStatus> {
    // It may not lead a group yet.
    let _ = kill_process(leader, Signal::KILL);
    let _ = kill_process_group(leader, Signal::KILL);
    let status = rustix::io::retry_on_intr(|| waitpid(Some(leader), WaitOptions::empty()))?;
    Ok(ExitStatus::from_raw(status.map_or(0, |(_, status)| status.as_raw())))
}
