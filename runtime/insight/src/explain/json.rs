//! An explanation as JSON, for `--json` and for the viewer.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Explanation, Job, Race, Step, Wait, phase_name};
use crate::text::as_milliseconds;
use crate::watch::Ending;
use crate::{Line, Places};

/// Writes the explanation as one line of JSON.
pub fn write_json(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    // The serializer writes a few bytes at a time, which is slow through a trait object.
    let mut out = io::BufWriter::new(out);
    serde_json::to_writer(&mut out, explanation)?;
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

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("steps", &AllNamed(&self.steps, &self.places))?;
        map.serialize_entry("exitCode", &self.ending.exit_code())?;
        if let Ending::Killed(signal) = self.ending {
            map.serialize_entry("signal", &signal)?;
        }
        map.serialize_entry("ending", &Text(self.ending))?;
        map.serialize_entry("folded", &self.folded)?;
        map.serialize_entry("races", &self.races)?;
        map.serialize_entry("threads", &self.threads)?;
        map.serialize_entry("jobs", &AllNamed(&self.jobs, &self.places))?;
        if !self.waits.is_empty() {
            map.serialize_entry("waits", &AllNamed(&self.waits, &self.places))?;
        }
        map.end()
    }
}

impl Serialize for Named<'_, Step> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(step, places) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("turn", &step.turn)?;
        map.serialize_entry("phase", phase_name(step.phase))?;
        map.serialize_entry("kind", step.kind_name())?;
        map.serialize_entry("label", step.label)?;
        map.serialize_entry("scheduledAt", &place(&step.scheduled_at, places))?;
        map.serialize_entry("cause", &step.cause)?;
        map.serialize_entry("printed", &step.printed)?;
        map.serialize_entry("why", &Text(&step.why))?;
        map.serialize_entry("race", &step.races)?;
        map.serialize_entry("startMs", &as_milliseconds(step.start))?;
        map.serialize_entry("endMs", &as_milliseconds(step.end))?;
        if step.threw {
            map.serialize_entry("threw", &true)?;
        }
        if !step.ran_at.is_empty() {
            map.serialize_entry("ranAt", &AllNamed(&step.ran_at, places))?;
        }
        map.end()
    }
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
