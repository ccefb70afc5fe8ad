//! Running one script in a child process.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use minode_world::janitor;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::{Case, about_file};

/// A script that prints more than this is stopped, before it fills the memory.
const MAX_OUTPUT_BYTES: usize = 512 << 20;

/// How often a silent child is checked for its deadline and for an interruption.
const WHILE_PRINTING: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
/// How often a child that has closed its output is checked for its exit, which is usually moments away.
const WHILE_EXITING: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000 };

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C, SIGTERM and SIGHUP end the running scripts and fail their runs with [`io::ErrorKind::Interrupted`].
///
/// Each script has a process group of its own, so the terminal's signal would not reach it.
pub fn stop_on_signals() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED))?;
    }
    Ok(())
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With this exit code, or, when it is negative, killed by that signal.
    Exited(i32),
    /// It was still running at the deadline, and was killed.
    TimedOut,
}

/// What one run of a script gave.
#[derive(Clone, Debug)]
pub struct Run {
    /// What it wrote to standard output.
    pub stdout: String,
    /// What it wrote to standard error. This is shown, but never compared.
    pub stderr: String,
    /// How it ended.
    pub ending: Ending,
}

impl Ending {
    /// The form in which runs are compared and recorded: `stdout`, then a line for any ending but exit code 0.
    pub fn output(self, stdout: &str) -> String {
        match self {
            Self::Exited(0) => stdout.to_owned(),
            Self::Exited(code) => format!("{stdout}exit: {code}\n"),
            Self::TimedOut => format!("{stdout}timed out\n"),
        }
    }
}

impl Run {
    /// The run as it is compared and recorded; see [`Ending::output`].
    pub fn output(&self) -> String {
        self.ending.output(&self.stdout)
    }
}

/// A command that runs the script named after it.
#[derive(Clone, Debug)]
pub struct Runtime {
    program: OsString,
    arguments: Vec<String>,
    timeout: Duration,
}

impl Runtime {
    /// The program at `program`, allowed `timeout` for each run.
    pub fn new(program: impl Into<OsString>, timeout: Duration) -> Self {
        Self { program: program.into(), arguments: Vec::new(), timeout }
    }

    /// A program with arguments, quoted as in a shell: `deno run -A`.
    pub fn parse(command: &str, timeout: Duration) -> io::Result<Self> {
        match shlex::split(command).as_deref() {
            Some([program, arguments @ ..]) => Ok(Self::new(program, timeout).with_arguments(arguments)),
            _ => Err(io::Error::other(format!("'{command}' is not a command"))),
        }
    }

    /// The same command with more arguments before the script.
    pub fn with_arguments(mut self, arguments: &[impl AsRef<str>]) -> Self {
        self.arguments.extend(arguments.iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    /// Runs the case once, with no input.
    pub fn run(&self, case: &Case) -> io::Result<Run> {
        self.run_with(&[path::absolute(&case.script)?], &case.env)
    }

    /// Runs the command once, with no input, and with more arguments and variables.
    pub fn run_with(&self, arguments: &[impl AsRef<OsStr>], variables: &[(String, String)]) -> io::Result<Run> {
        let mut child = self.spawn(arguments, variables)?;
        janitor::watch_process(child.id());
        let mut streams = [Stream::new(child.stdout.take()), Stream::new(child.stderr.take())];
        let ending = collect(&mut child, &mut streams, self.timeout);
        if !matches!(ending, Ok(Ending::Exited(_))) {
            // Fails only when the whole group has already gone.
            let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            child.wait()?;
        }
        janitor::release_process(child.id());
        let [stdout, stderr] = streams.map(|stream| String::from_utf8_lossy(&stream.bytes).into_owned());
        Ok(Run { stdout, stderr, ending: ending? })
    }

    fn spawn(&self, arguments: &[impl AsRef<OsStr>], variables: &[(String, String)]) -> io::Result<Child> {
        Command::new(&self.program)
            .args(&self.arguments)
            .args(arguments)
            // These are meant for our own report; they would change what `console.log` prints.
            .env_remove("FORCE_COLOR")
            .env_remove("NO_COLOR")
            .envs(variables.iter().cloned())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()
            .map_err(about_file(Path::new(&self.program)))
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = Path::new(&self.program).file_name().unwrap_or(&self.program);
        write!(formatter, "{}", name.display())
    }
}

/// One of a child's output pipes, and what has come through it.
struct Stream {
    pipe: Option<File>,
    bytes: Vec<u8>,
}

impl Stream {
    fn new(pipe: Option<impl Into<OwnedFd>>) -> Self {
        Self { pipe: pipe.map(|pipe| File::from(pipe.into())), bytes: Vec::new() }
    }

    fn read_once(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let mut chunk = [0; 1 << 16];
        match pipe.read(&mut chunk)? {
            0 => self.pipe = None,
            count => self.bytes.extend_from_slice(&chunk[..count]),
        }
        if self.bytes.len() > MAX_OUTPUT_BYTES {
            return Err(io::Error::other(format!("the script printed more than {} MiB", MAX_OUTPUT_BYTES >> 20)));
        }
        Ok(())
    }
}

/// Reads until the pipes close, so that output from the script's own children counts, and then waits for the exit.
fn collect(child: &mut Child, streams: &mut [Stream], timeout: Duration) -> io::Result<Ending> {
    let started = Instant::now();
    while started.elapsed() < timeout {
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted"));
        }
        let printing = streams.iter().any(|stream| stream.pipe.is_some());
        if !printing && let Some(status) = child.try_wait()? {
            return Ok(Ending::Exited(status.code().unwrap_or_else(|| -status.signal().unwrap_or_default())));
        }
        read_ready(streams, if printing { &WHILE_PRINTING } else { &WHILE_EXITING })?;
    }
    Ok(Ending::TimedOut)
}

fn read_ready(streams: &mut [Stream], patience: &Timespec) -> io::Result<()> {
    let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
    let mut watched: Vec<_> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
    match poll(&mut watched, Some(patience)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let ready: Vec<bool> = watched.iter().map(|pipe| !pipe.revents().is_empty()).collect();
    let open = streams.iter_mut().filter(|stream| stream.pipe.is_some());
    open.zip(ready).filter(|(_, ready)| *ready).try_for_each(|(stream, _)| stream.read_once())
}
