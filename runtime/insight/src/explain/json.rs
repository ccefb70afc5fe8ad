//! An explanation as JSON, for `--json` and for the viewer.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::{Explanation, Job, Race, Wait, Why, phase_name};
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
        let Self(Explanation { races, jobs, waits, threads, folded, ending, places, .. }, audience) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("steps", &Steps(self))?;
        map.serialize_entry("exitCode", &ending.exit_code())?;
        if let Ending::Killed(signal) = ending {
            map.serialize_entry("signal", signal)?;
        }
        map.serialize_entry("ending", &Text(ending))?;
        map.serialize_entry("folded", folded)?;
        map.serialize_entry("races", races)?;
        map.serialize_entry("threads", threads)?;
        map.serialize_entry("jobs", &AllNamed(jobs, places))?;
        if audience == Audience::Viewer {
            map.serialize_entry("waits", &AllNamed(waits, places))?;
        }
        map.end()
    }
}

struct Steps<'a>(&'a Report<'a>);

impl Serialize for Steps<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Report(Explanation { steps, places, .. }, audience) = *self.0;
        let mut list = serializer.serialize_seq(Some(steps.len()))?;
        // Formatting is most of the cost of a long run, in which a few lines and reasons come up again and again.
        let mut names = FxHashMap::default();
        for step in steps {
            let name =
                step.scheduled_at.map(|line| &*names.entry(line).or_insert_with(|| places.full(line).to_string()));
            let for_viewer = audience == Audience::Viewer;
            list.serialize_element(&StepFields {
                turn: step.turn,
                phase: phase_name(step.phase),
                kind: step.kind_name(),
                label: step.label,
                scheduled_at: name,
                cause: step.cause,
                printed: &step.printed,
                why: if let Why::Rule(rule) = step.why { rule.into() } else { step.why.to_string().into() },
                race: step.races,
                threw: step.threw.then_some(true),
                start_ms: for_viewer.then(|| as_milliseconds(step.start)),
                end_ms: for_viewer.then(|| as_milliseconds(step.end)),
                ran_at: for_viewer.then_some(AllNamed(&step.ran_at, places)),
            })?;
        }
        list.end()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StepFields<'a> {
    turn: u64,
    phase: &'a str,
    kind: &'a str,
    label: &'a str,
    scheduled_at: Option<&'a String>,
    cause: Option<usize>,
    printed: &'a str,
    why: Cow<'a, str>,
    race: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    threw: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ran_at: Option<AllNamed<'a, Line>>,
}

impl Serialize for Race {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("first", &self.first)?;
        map.serialize_entry("second", &self.second)?;
        map.serialize_entry("why", &Text(self.uncertainty))?;
        map.end()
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
        map.serialize_entry("queue", &wait.queue)?;
        map.serialize_entry("label", wait.label)?;
        map.serialize_entry("at", &place(&wait.at, places))?;
        map.serialize_entry("fromMs", &as_milliseconds(wait.from))?;
        map.serialize_entry("untilMs", &if_known(wait.until))?;
        map.serialize_entry("holds", &wait.holds)?;
        map.serialize_entry("internal", &wait.internal)?;
        if let Some(delay) = wait.delay {
            map.serialize_entry("delayMs", &delay)?;
        }
        map.end()
    }
}
