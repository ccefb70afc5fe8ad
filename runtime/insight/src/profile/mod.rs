//! A thread's samples, kept whole: for `--cpu-prof`, and for the viewer's timeline.

mod cpuprofile;

use std::collections::BTreeMap;
use std::time::Duration;

use indexmap::IndexSet;
use minode_loop::examination::{Frame, Pace, Tick};
use minode_loop::trace::Event;
use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};

use crate::Places;
use crate::text::as_milliseconds;
use crate::watch::{Reader, Wants};

pub(crate) fn is_native(frame: &Frame) -> bool {
    frame.file.is_empty()
}

/// Whether it is in minode's own JavaScript.
pub(crate) fn is_library(frame: &Frame) -> bool {
    frame.file.starts_with("node:")
}

/// Whether the user has written it. Code made from a string is put down to whoever calls it.
pub(crate) fn is_own(frame: &Frame) -> bool {
    !is_native(frame) && !is_library(frame) && !frame.file.contains("/node_modules/") && frame.file != "<anonymous>"
}

struct Sample {
    /// The time that it stands for, on the monotonic clock.
    start: Duration,
    end: Duration,
    stack: usize,
}

/// The samples of one thread.
#[derive(Default)]
pub struct Profile {
    frames: IndexSet<Frame, FxBuildHasher>,
    /// Each lists places in `frames`, from the innermost. One with no script in it has a frame that says why.
    stacks: IndexSet<Vec<usize>, FxBuildHasher>,
    samples: Vec<Sample>,
}

/// What V8 calls the time that no function accounts for.
const IDLE: &str = "(idle)";
const PROGRAM: &str = "(program)";
const COLLECTOR: &str = "(garbage collector)";

impl Profile {
    /// Takes the next sample.
    pub fn add(&mut self, tick: Tick, mut stack: Vec<Frame>) {
        let stand_in = match stack.is_empty() {
            _ if tick.is_collecting => Some(COLLECTOR),
            true if tick.has_slept => Some(IDLE),
            true => Some(PROGRAM),
            false => None,
        };
        if let Some(name) = stand_in {
            let (name, file) = (name.to_owned(), String::new());
            stack.insert(0, Frame { name, file, line: 0, start_line: 0, start_column: 0, pace: Pace::Free });
        }
        let stack = stack.into_iter().map(|frame| self.frames.insert_full(frame).0).collect();
        let (stack, _) = self.stacks.insert_full(stack);
        match self.samples.last_mut() {
            Some(last) if last.stack == stack && stand_in == Some(IDLE) => last.end = tick.time,
            _ => self.samples.push(Sample { start: tick.time.saturating_sub(tick.elapsed), end: tick.time, stack }),
        }
    }

    /// The samples that have found a script running, as the viewer takes them. `on_timeline` gives it a time.
    pub(crate) fn to_timeline(&self, places: &Places, on_timeline: impl Fn(Duration) -> Duration) -> Value {
        let frame = |frame: &Frame| {
            let at = (!is_native(frame)).then(|| format!("{}:{}", places.name_of(&frame.file), frame.line));
            json!({ "name": frame.name, "at": at, "own": is_own(frame) })
        };
        let has_script = |sample: &Sample| self.stacks[sample.stack].iter().any(|&it| !is_native(&self.frames[it]));
        let span = |run: &[Sample]| {
            let (start, end) = (on_timeline(run[0].start), on_timeline(run[run.len() - 1].end));
            json!({ "startMs": as_milliseconds(start), "ms": as_milliseconds(end - start), "stack": run[0].stack })
        };
        let runs = self.samples.chunk_by(|one, next| one.stack == next.stack).filter(|run| has_script(&run[0]));
        json!({
            "frames": Vec::from_iter(self.frames.iter().map(frame)),
            "stacks": Vec::from_iter(&self.stacks),
            "spans": Vec::from_iter(runs.map(span)),
        })
    }
}

/// The samples of every thread. As a reader it leaves the script untraced, and to end as it would by itself.
pub struct Profiles {
    interval: Duration,
    speaker: u32,
    /// By the order in which the threads were started, from 0.
    pub threads: BTreeMap<u32, Profile>,
}

impl Profiles {
    /// Samples are to be taken every `interval`.
    pub fn new(interval: Duration) -> Self {
        Self { interval, speaker: 0, threads: BTreeMap::from([(0, Profile::default())]) }
    }
}

impl Reader for Profiles {
    fn wants(&self) -> Wants {
        Wants { trace: false, samples: Some(self.interval), observations: false, workers: true }
    }

    fn event(&mut self, _: Duration, _: &Event) {}

    fn thread(&mut self, id: u32, _: Option<&str>) {
        self.speaker = id;
    }

    fn sample(&mut self, tick: Tick, stack: Vec<Frame>) {
        self.threads.entry(self.speaker).or_default().add(tick, stack);
    }
}
