//! Running a script in a child process while this one reads its trace.
//!
//! The events cross in shared memory, so none is lost however the script ends. The reader keeps working while the
//! script spins, is stuck in its exit or is killed, and it adds no thread or descriptor to the script's process.

mod ring;
mod sender;
pub(crate) mod sys;
mod wire;

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::{Duration, Instant};

use minode_loop::examination::{Examiner, Frame, Observation, Tick};
use minode_loop::trace::{Event, Trace};
use minode_world::janitor::{self, Janitor};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use self::ring::Ring;
use self::sender::Sender;
use self::sys::BlockedSignals;
use self::wire::{Decoder, Message};

/// How long the reader sleeps when there is nothing to read.
const NAP: Duration = Duration::from_millis(2);
/// How long an interrupted script may take over its own shutdown.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
/// How long output is awaited from children that outlive the script.
const OUTPUT_GRACE: Duration = Duration::from_secs(2);

/// Output is held back for the trace to say whose it is, but no more than this.
const MOST_HELD_OUTPUT: usize = 1 << 20;

/// The number of the thread that runs the script. Workers count on from it.
pub const MAIN_THREAD: u32 = 0;

/// What a [`Reader`] wants of the script.
#[derive(Clone, Copy, Debug)]
pub struct Wants {
    /// Its events. A script that is not traced is left to end as it would by itself, however long it takes over Ctrl-C.
    pub trace: bool,
    /// Samples of its stack, this often.
    pub samples: Option<Duration>,
    /// What the runtime sees of its objects.
    pub observations: bool,
    /// All of these from its workers too.
    pub workers: bool,
}

impl Wants {
    /// The events of the main thread.
    pub const TRACE: Self = Self { trace: true, samples: None, observations: false, workers: false };
    /// The time between two samples, unless the user says.
    pub const USUAL_INTERVAL: Duration = Duration::from_millis(1);
}

/// Takes the events of a watched script.
pub trait Reader {
    /// What it is to be given.
    fn wants(&self) -> Wants {
        Wants::TRACE
    }

    /// Takes the next event. Captured output comes as [`Event::Output`] for descriptor 1, whoever wrote it. Empty phases
    /// are left out, and an event whose time tells little has a time of zero.
    fn event(&mut self, time: Duration, event: &Event);

    /// Hears that what follows comes from this thread. A new worker has its name with it.
    fn thread(&mut self, _id: u32, _new_name: Option<&str>) {}

    /// Takes a sample of the stack, whose frames are from the innermost.
    fn sample(&mut self, _tick: Tick, _stack: Vec<Frame>) {}

    /// Takes an observation.
    fn observation(&mut self, _observation: Observation) {}

    /// Whether the script should be stopped now. It has sent no event for the last `_silence`.
    fn has_seen_enough(&self, _silence: Duration) -> bool {
        false
    }
}

/// Where the script's standard output goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stdout {
    /// To the reader.
    Captured,
    /// Where ours does.
    Shared,
    /// To standard error.
    Diverted,
}

/// Why a script was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The user pressed Ctrl-C, or sent a signal to the same effect.
    Interrupted,
    /// Its time was up.
    TimedOut,
    /// The reader had seen enough.
    Enough,
}

/// How a watched script ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By itself, with this exit code.
    Exited(i32),
    /// By this signal, which we did not send.
    Killed(i32),
    /// We stopped it.
    Stopped(Stop),
}

impl Ending {
    /// The exit code, if the script exited.
    pub fn exit_code(self) -> Option<i32> {
        if let Self::Exited(code) = self { Some(code) } else { None }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(out, "exited with code {code}"),
            Self::Killed(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(out, "killed by {name}"),
                None => write!(out, "killed by signal {signal}"),
            },
            Self::Stopped(Stop::Interrupted) => out.write_str("interrupted"),
            Self::Stopped(Stop::TimedOut) => out.write_str("stopped at the timeout"),
            Self::Stopped(Stop::Enough) => out.write_str("stopped before its end"),
        }
    }
}

/// What is known once a watched script is over.
#[derive(Clone, Copy, Debug)]
pub struct Watched {
    /// How it ended.
    pub ending: Ending,
    /// How long it lived after its last event.
    pub silence: Duration,
    /// The id that its process had.
    pub process: u32,
}

/// Forks, runs `script` in the child with a trace and an examiner to report to, and feeds `reader` until the child is gone.
///
/// If `script` returns, that is the child's exit code. The process must have a single thread. A script that is stopped takes its own children with it.
pub fn watch(
    stdout: Stdout,
    timeout: Option<Duration>,
    reader: &mut impl Reader,
    script: impl FnOnce(Trace, Arc<dyn Examiner>) -> i32,
) -> io::Result<Watched> {
    let _janitor = Janitor::hire()?;
    let ring = Arc::new(Ring::new()?);
    let pipe = (stdout == Stdout::Captured).then(sys::roomy_pipe).transpose()?;
    let signals = BlockedSignals::new();
    let Some(child) = sys::fork_session()? else {
        drop(signals);
        if let Err(error) = redirect(stdout, pipe) {
            eprintln!("minode: cannot redirect the script's output: {error}");
            std::process::exit(1);
        }
        let (trace, examiner) = Sender::new(ring, stdout == Stdout::Captured, reader.wants()).into_ends();
        std::process::exit(script(trace, examiner));
    };

    let child_id = child.as_raw_pid().cast_unsigned();
    janitor::watch_process(child_id);
    let mut feed = Feed::new(&ring, pipe.map(|(read_end, _)| read_end.into()), reader);
    let ending = supervise(child, timeout, &signals, &mut feed);
    if !matches!(ending, Ok(Ending::Exited(_) | Ending::Killed(_))) {
        signal_all(child, Signal::KILL);
    }
    let ending = ending?;
    while feed.pump()? {}
    let silence = feed.last_event.elapsed();
    feed.finish(&signals)?;
    // A script that ended by itself may have meant its children to outlive it.
    janitor::release_process(child_id);
    Ok(Watched { ending, silence, process: child_id })
}

fn redirect(stdout: Stdout, pipe: Option<(OwnedFd, OwnedFd)>) -> rustix::io::Result<()> {
    match pipe {
        Some((_, write_end)) => rustix::stdio::dup2_stdout(write_end),
        None if stdout == Stdout::Diverted => rustix::stdio::dup2_stdout(io::stderr()),
        None => Ok(()),
    }
}

/// Signals the script and its children, as a terminal would.
fn signal_all(child: Pid, signal: Signal) {
    // The group does not exist until the child has started its session, nor after its last member has gone.
    let _ = kill_process_group(child, signal);
}

fn supervise(
    child: Pid,
    timeout: Option<Duration>,
    signals: &BlockedSignals,
    feed: &mut Feed<'_, impl Reader>,
) -> io::Result<Ending> {
    let started = Instant::now();
    let (mut interrupted, is_patient) = (None::<Instant>, !feed.reader.wants().trace);
    let stop = loop {
        let busy = feed.pump()?;
        if let Some((_, status)) = waitpid(Some(child), WaitOptions::NOHANG)? {
            return Ok(match (status.exit_status(), status.terminating_signal()) {
                (Some(code), _) => Ending::Exited(code),
                _ if interrupted.is_some() => Ending::Stopped(Stop::Interrupted),
                (_, signal) => Ending::Killed(signal.unwrap_or_default()),
            });
        }
        if interrupted.is_some_and(|since| since.elapsed() > SHUTDOWN_GRACE) {
            break Stop::Interrupted;
        } else if timeout.is_some_and(|timeout| started.elapsed() > timeout) {
            break Stop::TimedOut;
        } else if feed.reader.has_seen_enough(feed.last_event.elapsed()) {
            break Stop::Enough;
        }
        if let Some(signal) = signals.wait(if busy { Duration::ZERO } else { NAP }) {
            interrupted = interrupted.or((!is_patient).then(Instant::now));
            signal_all(child, signal);
        }
    };
    kill_process(child, Signal::KILL)?;
    waitpid(Some(child), WaitOptions::empty())?;
    Ok(Ending::Stopped(stop))
}

/// Carries events from the ring, and output from the pipe, to the reader.
struct Feed<'a, R> {
    ring: &'a Ring,
    reader: &'a mut R,
    decoder: Decoder,
    pipe: Option<File>,
    /// Output that has been read from the pipe, and that the trace has not reached yet.
    output: Vec<u8>,
    /// How much output the reader has been given.
    delivered: u64,
    last_time: Duration,
    last_event: Instant,
}

impl<'a, R: Reader> Feed<'a, R> {
    fn new(ring: &'a Ring, pipe: Option<File>, reader: &'a mut R) -> Self {
        let (decoder, output, last_event) = (Decoder::default(), Vec::new(), Instant::now());
        Self { ring, reader, decoder, pipe, output, delivered: 0, last_time: Duration::ZERO, last_event }
    }

    /// Passes on one batch of events. Returns whether there were any.
    fn pump(&mut self) -> io::Result<bool> {
        let input = self.decoder.input();
        let (before, arrived) = (input.len(), self.ring.receive(input));
        let is_caught_up = input.len() - before < ring::BATCH;
        let held = self.output.len();
        // Read after the events, so that it holds all the output that they speak of.
        self.read_output()?;
        let (mut passed, mut has_event) = (0, false);
        while let Some(message) = self.decoder.next() {
            match message {
                Message::Event { time, event } => {
                    has_event = true;
                    self.last_time = time.max(self.last_time);
                    self.reader.event(time, &event);
                }
                Message::Thread { id, name } => self.reader.thread(id, name.as_deref()),
                Message::Sample { tick, stack } => self.reader.sample(tick, stack),
                Message::Observation { observation } => self.reader.observation(observation),
                Message::Written { total } => passed = self.pass_output(passed, total.saturating_sub(self.delivered)),
            }
        }
        // With no events left, what was written before this batch belongs to whatever runs now.
        if held > passed + MOST_HELD_OUTPUT && is_caught_up {
            passed = self.pass_output(passed, (held - passed) as u64);
        }
        self.output.drain(..passed);
        if has_event {
            self.last_event = Instant::now();
        }
        Ok(arrived)
    }

    /// Gives the reader `count` bytes of output from `start`, and returns where they end.
    fn pass_output(&mut self, start: usize, count: u64) -> usize {
        let end = self.output.len().min(start.saturating_add(count as usize));
        if end > start {
            self.delivered += (end - start) as u64;
            self.reader
                .event(self.last_time, &Event::Output { fd: 1, bytes: self.output[start..end].into(), at: None });
        }
        end
    }

    fn read_output(&mut self) -> io::Result<()> {
        let Some(pipe) = &self.pipe else { return Ok(()) };
        let waiting = rustix::io::ioctl_fionread(pipe)?;
        if waiting > 0 {
            self.ring.count_output(|| pipe.take(waiting).read_to_end(&mut self.output))?;
        }
        Ok(())
    }

    /// Passes on the rest of the output, once everything that holds the pipe has closed it.
    fn finish(mut self, signals: &BlockedSignals) -> io::Result<()> {
        let started = Instant::now();
        while let Some(pipe) = &self.pipe {
            let closed = sys::has_no_writer(pipe)?;
            self.read_output()?;
            if closed || started.elapsed() > OUTPUT_GRACE || signals.wait(NAP).is_some() {
                break;
            }
        }
        self.pass_output(0, u64::MAX);
        Ok(())
    }
}
