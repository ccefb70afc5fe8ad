//! A process that stands at one checkpoint of the script, and forks a run from there for each plan that it is sent.
//!
//! Its runs write to its own standard streams and journal, which are files in memory. Before each run it cuts them back
//! to what they held at the checkpoint, so every run seems to have begun at the top of the script.
//!
//! A server begins at the top. Asked for a run from a later checkpoint, it first goes on to that, in the default order.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use minode_world::set_aside;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid, waitpid,
};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout, stderr, stdin, stdout};
use serde::{Deserialize, Serialize};

use super::Ending;
use crate::controlled::{Checkpoint, Gauge, Plan};
use crate::watch::sys::{exit_at_once, fork_group, fork_session, has_one_thread};

/// Output beyond this is not compared.
const MOST_OUTPUT: u64 = 16 << 20;

fn memory_file() -> io::Result<File> {
    Ok(set_aside(memfd_create("minode-explore", MemfdFlags::CLOEXEC)?).into())
}

/// Reads without moving the position, which the server shares.
fn read_from(file: &File, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().saturating_sub(start).min(most) as usize];
    file.read_exact_at(&mut bytes, start)?;
    Ok(bytes)
}

/// Kills a process with whatever it started.
fn kill_all(leader: Pid) {
    // It may not lead a group yet, or may have ended.
    let _ = kill_process(leader, Signal::KILL);
    let _ = kill_process_group(leader, Signal::KILL);
}

fn reap(child: Pid) -> io::Result<()> {
    Ok(rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty())).map(drop)?)
}

/// A server, as the explorer holds it.
pub(super) struct Server {
    pub(super) checkpoint: Checkpoint,
    /// `None` in a process whose child it is not.
    pid: Option<Pid>,
    socket: UnixStream,
    output: [File; 2],
    journal: File,
}

/// The other end, in the server's process.
pub(super) struct Post {
    socket: UnixStream,
    pub(super) journal: Arc<File>,
    /// The request for whose sake the server is on its way to a checkpoint.
    pending: Option<Request>,
}

#[derive(Serialize, Deserialize)]
struct Request {
    checkpoint: Checkpoint,
    plan: Plan,
}

/// Why [`Post::serve`] has returned.
pub(super) enum Served {
    /// This process is a run.
    Run(Plan),
    /// It is the server, which is to follow the plan up to the checkpoint and serve again there.
    Onward(Post, Checkpoint, Plan),
}

pub(super) enum Forked {
    Explorer(Server),
    /// Its standard streams have been replaced.
    Server(Post),
}

impl Server {
    pub(super) fn fork(input: &File) -> io::Result<Forked> {
        let (socket, other_end) = UnixStream::pair()?;
        let (output, mut journal) = ([memory_file()?, memory_file()?], memory_file()?);
        journal.write_all(&[0; Gauge::END as usize])?;
        // Opened anew, so that each server has a position of its own in it.
        let input = File::open(format!("/proc/self/fd/{}", input.as_raw_fd()))?;
        if let Some(pid) = fork_session()? {
            return Ok(Forked::Explorer(Self {
                checkpoint: Checkpoint::default(),
                pid: Some(pid),
                socket,
                output,
                journal,
            }));
        }
        dup2_stdin(input)?;
        dup2_stdout(&output[0])?;
        dup2_stderr(&output[1])?;
        Ok(Forked::Server(Post {
            socket: set_aside(other_end.into()).into(),
            journal: Arc::new(journal),
            pending: None,
        }))
    }

    /// Closes the descriptors and leaves the process alone, as another server must.
    pub(super) fn disown(mut self) {
        self.pid = None;
    }

    /// The checkpoint may not lie before the server's own.
    pub(super) fn send(&mut self, checkpoint: Checkpoint, plan: &Plan) -> io::Result<()> {
        self.checkpoint = checkpoint;
        Gauge::Process.set(&self.journal, 0)?;
        let mut line = serde_json::to_vec(&Request { checkpoint, plan: plan.clone() })?;
        line.push(b'\n');
        // A server that has gone shows when its answer is read.
        let _ = self.socket.write_all(&line);
        Ok(())
    }

    /// Readable once the run has ended.
    pub(super) fn answer(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    /// Waits for the run to end. Gives `None` if the server itself has.
    pub(super) fn receive(&mut self) -> Option<Ending> {
        let mut answer = [0; 2];
        self.socket.read_exact(&mut answer).ok()?;
        let [code, signal] = answer.map(i32::from);
        Some(if signal == 0 { Ending::Exit(code) } else { Ending::Signal(signal) })
    }

    pub(super) fn gauge(&self, gauge: Gauge) -> io::Result<u64> {
        gauge.get(&self.journal)
    }

    /// Kills the last run. Returns whether there was one. Its id is still its own, as it is reaped only before the next.
    pub(super) fn kill_run(&self) -> bool {
        self.gauge(Gauge::Process).ok().and_then(|pid| Pid::from_raw(pid as i32)).map(kill_all).is_some()
    }

    pub(super) fn output(&self) -> io::Result<[String; 2]> {
        let text = |file| read_from(file, 0, MOST_OUTPUT).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok([text(&self.output[0])?, text(&self.output[1])?])
    }

    pub(super) fn records(&self) -> io::Result<Vec<u8>> {
        read_from(&self.journal, Gauge::END, u64::MAX)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(pid) = self.pid {
            self.kill_run();
            kill_all(pid);
            let _ = reap(pid);
        }
    }
}

/// Where a file stood at the checkpoint.
struct Mark<'a> {
    file: BorrowedFd<'a>,
    position: u64,
    is_written: bool,
}

impl<'a> Mark<'a> {
    fn new(file: BorrowedFd<'a>, is_written: bool) -> io::Result<Self> {
        Ok(Self { file, position: rustix::fs::tell(file)?, is_written })
    }

    fn restore(&self) -> io::Result<()> {
        if self.is_written {
            rustix::fs::ftruncate(self.file, self.position)?;
        }
        Ok(rustix::fs::seek(self.file, rustix::fs::SeekFrom::Start(self.position)).map(drop)?)
    }
}

impl Post {
    /// Serves at `here` until the explorer has gone. `before_forks` is called ahead of the first run.
    pub(super) fn serve(mut self, here: Checkpoint, before_forks: fn()) -> Served {
        let first = self.pending.take();
        match self.fork_runs(first, here, before_forks) {
            Ok(Some(Request { checkpoint, plan })) if checkpoint == here => Served::Run(plan),
            Ok(Some(request)) => {
                let Request { checkpoint, ref plan } = request;
                let plan = Plan { scope: plan.scope.clone(), ..Plan::usual(plan.seed) };
                Served::Onward(Self { pending: Some(request), ..self }, checkpoint, plan)
            }
            // The explorer sees the socket close.
            Ok(None) | Err(_) => exit_at_once(1),
        }
    }

    /// Returns in each run with its request, and in the server with one for another checkpoint.
    fn fork_runs(
        &self,
        mut first: Option<Request>,
        here: Checkpoint,
        before_forks: fn(),
    ) -> io::Result<Option<Request>> {
        let marks = [
            Mark::new(stdin(), false)?,
            Mark::new(stdout(), true)?,
            Mark::new(stderr(), true)?,
            Mark::new(self.journal.as_fd(), true)?,
        ];
        let turns = Gauge::Turns.get(&self.journal)?;
        let (mut requests, mut line, mut last_run) = (BufReader::new(&self.socket), Vec::new(), None);
        loop {
            line.clear();
            let request = match first.take() {
                Some(request) => request,
                None if requests.read_until(b'\n', &mut line)? == 0 => return Ok(None),
                None => serde_json::from_slice(&line)?,
            };
            Gauge::LastLoad.set(&self.journal, Gauge::now())?;
            Gauge::Turns.set(&self.journal, turns)?;
            last_run.map(reap).transpose()?;
            marks.iter().try_for_each(Mark::restore)?;
            if request.checkpoint != here {
                if request.plan.scope.is_some() {
                    Mark { file: self.journal.as_fd(), position: Gauge::END, is_written: true }.restore()?;
                }
                return Ok(Some(request));
            }
            if last_run.is_none() {
                if !has_one_thread() {
                    return Ok(None);
                }
                before_forks();
            }
            let Some(run) = fork_group()? else { return Ok(Some(request)) };
            last_run = Some(run);
            Gauge::Process.set(&self.journal, run.as_raw_pid() as u64)?;
            let wait = || waitid(WaitId::Pid(run), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
            let status = rustix::io::retry_on_intr(wait)?.ok_or(io::ErrorKind::NotFound)?;
            kill_all(run);
            let answer = [status.exit_status(), status.terminating_signal()].map(|number| number.unwrap_or(0) as u8);
            (&self.socket).write_all(&answer)?;
        }
    }
}
