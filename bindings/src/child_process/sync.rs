//! Running a child to its end while the loop stands still.

use std::io;
use std::os::fd::{OwnedFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::errors::{errno_error, errno_of};
use minode_host::{Exports, SyncCall, new_object};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::Shutdown;
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use super::command::{self, Command};
use crate::bytes::{Bytes, new_buffer};
use crate::net::with_scratch;

/// Our end of one of the child's pipes.
struct Pipe {
    fd: OwnedFd,
    /// What is yet to be written; `None` once the writing side is shut.
    input: Option<Bytes>,
    output: Vec<u8>,
    reading: bool,
}

impl Pipe {
    fn interest(&self) -> PollFlags {
        let mut flags = PollFlags::empty();
        flags.set(PollFlags::IN, self.reading);
        flags.set(PollFlags::OUT, self.input.is_some());
        flags
    }

    /// Writes and reads what it can without waiting.
    fn advance(&mut self, context: &Context) -> Result<(), Errno> {
        if let Some(input) = self.input.take() {
            let write = |bytes: &[u8]| if bytes.is_empty() { Ok(0) } else { rustix::io::write(&self.fd, bytes) };
            let written = unless_waiting(write(input.read(context)))?.unwrap_or(0);
            if written < input.len() {
                self.input = Some(input.slice(written, input.len()));
            } else {
                // The child may have closed its end already.
                let _ = rustix::net::shutdown(&self.fd, Shutdown::Write);
            }
        }
        if !self.reading {
            return Ok(());
        }
        with_scratch(|buffer| {
            if let Some(count) = unless_waiting(rustix::io::read(&self.fd, &mut *buffer))? {
                self.output.try_reserve(count).map_err(|_| Errno::NOMEM)?;
                self.output.extend_from_slice(&buffer[..count]);
                self.reading = count > 0;
            }
            Ok(())
        })
    }
}

fn unless_waiting(result: Result<usize, Errno>) -> Result<Option<usize>, Errno> {
    match result {
        Err(Errno::AGAIN | Errno::INTR) => Ok(None),
        result => result.map(Some),
    }
}

struct Run {
    child: Child,
    pipes: Vec<Option<Pipe>>,
    /// The child runs in real time, whatever the loop's schedule says.
    deadline: Option<Instant>,
    max_buffer: f64,
    /// A failure of one pipe, which does not end the run.
    pipe_failure: Option<Errno>,
}

impl Run {
    fn wait_for(&self, waiting: &mut [PollFd<'_>]) -> Result<(), Errno> {
        loop {
            let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) {
                return Err(Errno::TIMEDOUT);
            }
            match poll(waiting, left.and_then(|left| Timespec::try_from(left).ok()).as_ref()) {
                Ok(0) | Err(Errno::INTR) => {}
                result => return result.map(drop),
            }
        }
    }

    /// Feeds and drains the pipes until they have all ended, and then waits for the child within its time.
    fn supervise(&mut self, context: &Context) -> Result<(), Errno> {
        loop {
            for pipe in self.pipes.iter_mut().flatten() {
                if let Err(errno) = pipe.advance(context) {
                    (pipe.input, pipe.reading) = (None, false);
                    self.pipe_failure.get_or_insert(errno);
                }
            }
            if self.pipes.iter().flatten().map(|pipe| pipe.output.len() as f64).sum::<f64>() > self.max_buffer {
                return Err(Errno::NOBUFS);
            }
            let open = self.pipes.iter().flatten().filter(|pipe| !pipe.interest().is_empty());
            let mut waiting: Vec<_> = open.map(|pipe| PollFd::new(&pipe.fd, pipe.interest())).collect();
            if waiting.is_empty() {
                break;
            }
            self.wait_for(&mut waiting)?;
        }
        if self.deadline.is_none() {
            return Ok(());
        }
        let exit = pidfd_open(Pid::from_child(&self.child), PidfdFlags::empty())?;
        self.wait_for(&mut [PollFd::new(&exit, PollFlags::IN)])
    }
}

struct Outcome {
    pid: u32,
    exit: ExitStatus,
    failure: Option<Errno>,
    /// One entry for each slot, with bytes for the pipes that were read.
    output: Vec<Option<Vec<u8>>>,
}

struct Limits {
    timeout: Duration,
    max_buffer: f64,
    kill_signal: i32,
}

fn run(
    command: &Command,
    slots: &[RawFd],
    inputs: Vec<Bytes>,
    limits: &Limits,
    context: &Context,
) -> io::Result<Outcome> {
    let (ours, theirs) = command::open_slots(slots)?;
    let pipes = ours.into_iter().zip(inputs).enumerate();
    let pipes = pipes.map(|(number, (fd, input))| {
        Some(Pipe { fd: fd?, input: Some(input), output: Vec::new(), reading: number > 0 })
    });
    let mut run = Run {
        pipes: pipes.collect(),
        child: command.start(theirs)?,
        deadline: Instant::now().checked_add(limits.timeout).filter(|_| !limits.timeout.is_zero()),
        max_buffer: limits.max_buffer,
        pipe_failure: None,
    };
    let broken_limit = run.supervise(context).err();
    if broken_limit.is_some() {
        command::kill(&run.child, limits.kill_signal)?;
    }
    let pipes = run.pipes.into_iter().enumerate();
    let output = pipes.map(|(number, pipe)| pipe.filter(|_| number > 0).map(|pipe| pipe.output)).collect();
    Ok(Outcome { pid: run.child.id(), exit: run.child.wait()?, failure: broken_limit.or(run.pipe_failure), output })
}

fn describe(outcome: Outcome, result: &mut Exports<'_>) -> JsResult<()> {
    let context = result.context();
    let output =
        outcome.output.into_iter().map(|bytes| bytes.map_or(Ok(JsValue::null()), |bytes| new_buffer(bytes, context)));
    let output = JsArray::from_iter(output.collect::<JsResult<Vec<_>>>()?, context);
    result
        .value("status", outcome.exit.code().map_or_else(JsValue::null, JsValue::from))
        .value("signal", outcome.exit.signal().unwrap_or(0))
        .value("output", output)
        .value("pid", outcome.pid);
    Ok(())
}

/// Gives `{ status, signal, output, pid }` if the child ran, and `{ error }` if anything failed, which may be both.
/// There is one input, perhaps empty, for each slot.
pub(super) fn spawn_sync(
    command: Command,
    slots: Vec<RawFd>,
    inputs: Vec<Bytes>,
    milliseconds: f64,
    max_buffer: f64,
    kill_signal: Option<i32>,
    context: &mut Context,
) -> JsResult<JsObject> {
    command.permit(context)?;
    let _blocking = SyncCall::begin("child_process.spawnSync", context);
    let timeout = Duration::from_millis(milliseconds as u64);
    let outcome = run(
        &command,
        &slots,
        inputs,
        &Limits { timeout, max_buffer, kill_signal: kill_signal.unwrap_or(libc::SIGTERM) },
        context,
    )
    .map_err(errno_of);
    let failure = outcome.as_ref().map_or_else(|&errno| Some(errno), |outcome| outcome.failure.map(errno_of));
    let mut result = Exports::on(&new_object(context), context);
    if let Some(errno) = failure {
        result.try_value("error", |context| Ok(errno_error(errno, "spawnSync", None).to_object(context)));
    }
    if let Ok(outcome) = outcome {
        describe(outcome, &mut result)?;
    }
    result.finish()
}
