//! An explanation in Chrome's trace event format, which Perfetto and `chrome://tracing` open.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Explanation, Job, Step, phase_name};
use crate::text::as_milliseconds;
use crate::{Line, Places};

const PROCESS: u32 = 1;
const LOOP_TRACK: usize = 1;

fn pool_track(thread: usize) -> usize {
    LOOP_TRACK + 1 + thread
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

/// Writes a trace with one track for the loop, one for each pool thread, and the waits in the pool's queue.
pub fn write_perfetto(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    let Explanation { steps, jobs, blocking_calls, places, .. } = explanation;
    let job_times = jobs.iter().flat_map(|job| [Some(job.queued), job.started, job.finished]).flatten();
    let end = steps.iter().map(|step| step.end).chain(job_times).max().unwrap_or_default();

    let callbacks = steps.iter().enumerate().flat_map(|(index, step)| step_events(index, step, explanation));
    let blocking = blocking_calls.iter().map(|call| {
        let arguments = json!({ "at": place(call.at, places) });
        slice(call.label, "sync", LOOP_TRACK, call.start..call.end.unwrap_or(end), arguments)
    });
    let pool = jobs.iter().enumerate().flat_map(|(index, job)| job_events(index, job, end, places));

    out.write_all(br#"{"displayTimeUnit":"ms","traceEvents":["#)?;
    for (index, event) in track_names(explanation).chain(callbacks).chain(blocking).chain(pool).enumerate() {
        write!(out, "{}\n{event}", if index == 0 { "" } else { "," })?;
    }
    out.write_all(b"\n]}\n")
}

fn place(line: Option<Line>, places: &Places) -> Option<String> {
    line.map(|line| places.full(line).to_string())
}

fn track_names(explanation: &Explanation) -> impl Iterator<Item = Value> {
    let name = |kind: &str, track: usize, name: String| json!({ "ph": "M", "name": kind, "pid": PROCESS, "tid": track, "args": { "name": name } });
    let process = name("process_name", LOOP_TRACK, format!("minode {}", explanation.places.script()));
    let event_loop = name("thread_name", LOOP_TRACK, "event loop".into());
    let pool = (0..explanation.threads)
        .map(move |thread| name("thread_name", pool_track(thread), format!("pool thread {}", thread + 1)));
    [process, event_loop].into_iter().chain(pool)
}

fn slice(name: &str, category: &str, track: usize, span: std::ops::Range<Duration>, arguments: Value) -> Value {
    json!({
        "ph": "X", "name": name, "cat": category, "pid": PROCESS, "tid": track,
        "ts": microseconds(span.start), "dur": microseconds(span.end.saturating_sub(span.start)), "args": arguments,
    })
}

/// The step's slice, and an arrow to it from its cause.
fn step_events(index: usize, step: &Step, explanation: &Explanation) -> Vec<Value> {
    let places = &explanation.places;
    let arguments = json!({
        "step": index + 1, "turn": step.turn, "phase": phase_name(step.phase),
        "scheduledAt": place(step.scheduled_at, places), "printed": step.output.printed,
        "why": step.why.to_string(), "order": step.order.name(),
    });
    let mut events =
        vec![slice(&step.name(places).to_string(), step.kind_name(), LOOP_TRACK, step.start..step.end, arguments)];
    if let Some(cause) = step.cause {
        for (end, time) in [("s", explanation.steps[cause].start), ("f", step.start)] {
            events.push(json!({
                "ph": end, "name": "cause", "cat": "cause", "id": index, "bp": "e",
                "pid": PROCESS, "tid": LOOP_TRACK, "ts": microseconds(time),
            }));
        }
    }
    events
}

/// The job's wait in the queue, which may overlap others, and its slice on the thread that took it.
fn job_events(index: usize, job: &Job, end: Duration, places: &Places) -> Vec<Value> {
    let started = job.started.unwrap_or(end);
    let arguments =
        json!({ "call": job.call, "at": place(job.at, places), "waitedMs": as_milliseconds(started - job.queued) });
    let waiting = [("b", job.queued), ("e", started)].map(|(edge, time)| {
        json!({
            "ph": edge, "name": "waiting for a pool thread", "cat": "queue", "id2": { "local": format!("{index:#x}") },
            "pid": PROCESS, "tid": LOOP_TRACK, "ts": microseconds(time), "args": arguments,
        })
    });
    let span = started..job.finished.unwrap_or(end);
    let working = job.thread.map(|thread| slice(job.label, "pool", pool_track(thread), span, arguments));
    waiting.into_iter().chain(working).collect()
}
