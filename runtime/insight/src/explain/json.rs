//! An explanation as JSON, for `--json` and for the viewer.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Explanation, Job, Order, Rival, Step, StepError, Wait, Why, phase_name};
use crate::text::as_milliseconds;
use crate::watch::Ending;
use crate::{Line, Places};

/// Writes the explanation as one line of JSON.
pub fn write_json(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    // The serializer writes a few bytes at a time, which is slow through a trait object.
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, &Report(explanation, Audience::User))?;
    writeln!(out)?;
    out.flush()
}

/// Serializes as a string without building one.
struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// Something that holds lines, with the means to name them.
struct Named<'a, T>(&'a T, &'a Places);

struct AllNamed<'a, T>(&'a [T], &'a Places);

impl<'a, T> Serialize for AllNamed<'a, T>
where
    Named<'a, T>: Serialize,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|item| Named(item, self.1)))
    }
}

impl Serialize for Named<'_, Line> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.1.full(*self.0))
    }
}

fn place<'a>(line: &'a Option<Line>, places: &'a Places) -> Option<Named<'a, Line>> {
    line.as_ref().map(|line| Named(line, places))
}

fn if_known(time: Option<Duration>) -> Option<f64> {
    time.map(as_milliseconds)
}

/// Who the JSON is for. The viewer also gets each step's times and lines, and the queues.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    User,
    Viewer,
}

struct Report<'a>(&'a Explanation, Audience);

/// Serializes an explanation with all that the viewer needs.
pub(super) fn for_viewer<S: Serializer>(explanation: &Explanation, serializer: S) -> Result<S::Ok, S::Error> {
    Report(explanation, Audience::Viewer).serialize(serializer)
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Explanation { steps, undecided_because, jobs, waits, threads, folded, ending, places, .. }, audience) =
            *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("steps", &Steps(self))?;
        map.serialize_entry("exitCode", &ending.exit_code())?;
        if let Ending::Killed(signal) = ending {
            map.serialize_entry("signal", signal)?;
        }
        map.serialize_entry("ending", &Text(ending))?;
        map.serialize_entry("folded", folded)?;
        map.serialize_entry("races", &Races(steps))?;
        map.serialize_entry("undecidedBecause", undecided_because)?;
        map.serialize_entry("threads", threads)?;
        map.serialize_entry("jobs", &AllNamed(jobs, places))?;
        if audience == Audience::Viewer {
            map.serialize_entry("waits", &AllNamed(waits, places))?;
            map.serialize_entry("samples", &self.0.samples)?;
        }
        map.end()
    }
}

struct Steps<'a>(&'a Report<'a>);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Report(Explanation { steps, places, .. }, audience) = *self.0;
        serializer.collect_seq(steps.iter().map(|step| StepFields::of(step, places, audience)))
    }
}

/// An id as text, since it has more digits than a number of JavaScript's.
struct Id(u64);

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:016x}", self.0))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StepFields<'a> {
    turn: u64,
    phase: &'a str,
    kind: &'a str,
    label: &'a str,
    scheduled_at: Option<Named<'a, Line>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<Named<'a, Line>>,
    ran_at: Option<Named<'a, Line>>,
    function: Option<&'a str>,
    cause: Option<usize>,
    printed: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    stderr: Option<String>,
    why: Text<&'a Why>,
    order: &'a str,
    race: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    could_run: Option<AllNamed<'a, Rival>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    could_run_complete: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threw: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Named<'a, StepError>>,
    #[serde(flatten)]
    for_viewer: Option<ViewerFields<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ViewerFields<'a> {
    id: Id,
    start_ms: f64,
    end_ms: f64,
    lines: AllNamed<'a, Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    writes: Option<Vec<(i32, &'a str)>>,
}

impl<'a> StepFields<'a> {
    fn of(step: &'a Step, places: &'a Places, audience: Audience) -> Self {
        let race = match &step.order {
            Order::Race { could_run, is_complete } => Some((AllNamed(could_run.as_slice(), places), *is_complete)),
            Order::Guaranteed | Order::Unknown => None,
        };
        let (could_run, could_run_complete) = race.unzip();
        let stderr = step.output.stderr();
        let for_viewer = (audience == Audience::Viewer).then(|| ViewerFields {
            id: Id(step.id),
            start_ms: as_milliseconds(step.start),
            end_ms: as_milliseconds(step.end),
            lines: AllNamed(&step.lines, places),
            writes: stderr.is_some().then(|| step.output.writes()),
        });
        Self {
            turn: step.turn,
            phase: phase_name(step.phase),
            kind: step.kind_name(),
            label: step.label(),
            scheduled_at: place(&step.scheduled_at, places),
            via: place(&step.via, places),
            ran_at: step.function.as_ref().map(|function| Named(&function.at, places)),
            function: step.function_name(),
            cause: step.cause,
            printed: &step.output.printed,
            stderr,
            why: Text(&step.why),
            order: step.order.name(),
            race: could_run.is_some(),
            could_run,
            could_run_complete,
            threw: step.error.as_ref().filter(|error| !error.is_rejection).map(|_| true),
            error: step.error.as_deref().map(|error| Named(error, places)),
            for_viewer,
        }
    }
}

impl Serialize for Named<'_, StepError> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(error, places) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("message", &error.message)?;
        map.serialize_entry("at", &place(&error.at, places))?;
        map.end()
    }
}

impl Serialize for Named<'_, Rival> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rival = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &Id(rival.id))?;
        map.serialize_entry("wait", &Id(rival.wait))?;
        map.serialize_entry("label", &rival.label)?;
        map.serialize_entry("at", &rival.at)?;
        map.serialize_entry("step", &rival.step)?;
        map.end()
    }
}

/// The pairs of steps of which the second could have run in the place of the first.
struct Races<'a>(&'a [Step]);

#[derive(Serialize)]
struct RaceFields {
    first: usize,
    second: usize,
    why: &'static str,
}

impl Serialize for Races<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().enumerate().flat_map(|(first, step)| {
            let pair = move |rival: &Rival| Some(RaceFields { first, second: rival.step?, why: rival.against(step) });
            step.order.rivals().iter().filter_map(pair)
        }))
    }
}

impl Serialize for Named<'_, Job> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(job, places) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("label", job.label)?;
        map.serialize_entry("call", job.call)?;
        map.serialize_entry("at", &place(&job.at, places))?;
        map.serialize_entry("thread", &job.thread)?;
        map.serialize_entry("queuedMs", &as_milliseconds(job.queued))?;
        map.serialize_entry("startedMs", &if_known(job.started))?;
        map.serialize_entry("finishedMs", &if_known(job.finished))?;
        map.serialize_entry("deliveredMs", &if_known(job.delivered))?;
        map.end()
    }
}

impl Serialize for Named<'_, Wait> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(wait, places) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &Id(wait.id))?;
        map.serialize_entry("task", &wait.task.0)?;
        map.serialize_entry("steps", &wait.steps)?;
        map.serialize_entry("queue", &wait.queue)?;
        map.serialize_entry("label", wait.label)?;
        map.serialize_entry("at", &place(&wait.at, places))?;
        map.serialize_entry("fromMs", &as_milliseconds(wait.from))?;
        map.serialize_entry("untilMs", &if_known(wait.until))?;
        map.serialize_entry("holds", &wait.holds)?;
        map.serialize_entry("internal", &wait.internal)?;
        if let Some((delay, due)) = wait.delay.zip(wait.due) {
            map.serialize_entry("delayMs", &delay)?;
            map.serialize_entry("dueMs", &as_milliseconds(due))?;
        }
        map.end()
    }
}
