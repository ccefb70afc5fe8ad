//! What the doctor found, as text and as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use super::site::{NamedSite, Spot};
use crate::text::{Palette, as_milliseconds, counted, harmless, milliseconds};
use crate::watch::Ending;

const BAR_WIDTH: usize = 32;
const WIDEST_SOURCE: usize = 100;

/// A kind of trouble. A report lists them in this order: causes before what they cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The script died of an error or a signal.
    Crashed,
    /// A job has held its pool thread for long without finishing.
    StuckJob,
    /// A job waited long behind slow work.
    PoolStarved,
    /// Far more threads than cores were computing.
    PoolOversized,
    /// A chain of ticks or microtasks kept the loop from turning.
    LoopStarved,
    /// One callback held the loop.
    LoopBlocked,
    /// A stream's hook never called back, or its data is never read.
    StreamStuck,
    /// Listeners, timers or handles from one line kept growing.
    Leak,
    /// A chain of `await`s cannot go on.
    NeverSettled,
    /// Something still held the process when it was stopped.
    WillNotExit,
    /// Something that did nothing held the process after its work was over.
    LateExit,
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::Crashed => "CRASHED",
            Self::StuckJob => "STUCK JOB",
            Self::PoolStarved => "POOL STARVED",
            Self::PoolOversized => "POOL OVERSIZED",
            Self::LoopStarved => "LOOP STARVED",
            Self::LoopBlocked => "LOOP BLOCKED",
            Self::StreamStuck => "STREAM STUCK",
            Self::Leak => "LEAK",
            Self::NeverSettled => "NEVER SETTLED",
            Self::WillNotExit => "WILL NOT EXIT",
            Self::LateExit => "LATE EXIT",
        }
    }
}

/// One kind of trouble on one line.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The kind.
    pub kind: Kind,
    /// The user's line.
    pub at: Spot,
    /// The line in a package at which it came about.
    pub via: Option<Spot>,
    /// The name of the worker in which it happened.
    pub worker: Option<String>,
    /// Other lines that brought it about.
    pub causes: Vec<Spot>,
    /// How many times it happened there. The figures are those of the worst time.
    pub count: u64,
    /// What happened, in one line.
    pub headline: String,
    /// Further sentences.
    pub details: Vec<String>,
    /// The calls that led to the line, from the innermost, each with its function's name.
    pub stack: Vec<(String, Spot)>,
    /// Where the time went, in named parts.
    pub times: Vec<(&'static str, Duration)>,
    /// How long it would take on V8, if that is not simply what was measured.
    pub estimate: Option<Duration>,
    /// What to do about it.
    pub fix: String,
}

impl Finding {
    pub(super) fn new(kind: Kind, at: Spot, count: u64, headline: String, fix: impl Into<String>) -> Self {
        let (causes, details, stack, times) = Default::default();
        let (via, worker, estimate) = (None, None, None);
        Self { kind, at, via, worker, causes, count, headline, details, stack, times, estimate, fix: fix.into() }
    }

    /// A finding about a call.
    pub(super) fn about(kind: Kind, site: &NamedSite, count: u64, headline: String, fix: impl Into<String>) -> Self {
        Self { via: site.via.clone(), ..Self::new(kind, site.at.clone(), count, headline, fix) }
    }

    fn write(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        let Palette { bad, strong, faint, good, .. } = palette;
        let worker = self.worker.as_ref().map(|name| format!("in worker {name}: ")).unwrap_or_default();
        let headline = harmless(&format!("{worker}{}", self.headline));
        writeln!(out, "{bad}{}{bad:#}  {strong}{headline}{strong:#}", self.kind.title())?;
        if let Some(source) = self.at.excerpt(WIDEST_SOURCE) {
            writeln!(out, "  {faint}> {}{faint:#}", harmless(&source))?;
        }
        if let Some(via) = &self.via {
            writeln!(out, "  {faint}  via {}{faint:#}", harmless(&via.to_string()))?;
        }
        for (name, spot) in self.stack.iter().filter(|_| self.stack.len() > 1) {
            let call = if name.is_empty() { spot.to_string() } else { format!("{name} ({spot})") };
            writeln!(out, "  {faint}  at {}{faint:#}", harmless(&call))?;
        }
        self.details.iter().try_for_each(|detail| writeln!(out, "  {}", harmless(detail)))?;
        let total: Duration = self.times.iter().map(|(_, time)| *time).sum();
        // A blocked loop's time is worth a picture only if the line does not account for nearly all of it.
        let is_lopsided = self.kind == Kind::LoopBlocked && self.times.iter().any(|(_, time)| *time * 10 < total);
        for (name, time) in self.times.iter().filter(|_| !is_lopsided) {
            let bar = "#".repeat((time.div_duration_f64(total) * BAR_WIDTH as f64).round() as usize);
            writeln!(out, "    {name:8} {bar:.<BAR_WIDTH$} {}", milliseconds(*time))?;
        }
        writeln!(out, "  {good}Fix:{good:#} {}\n", harmless(&self.fix))
    }

    fn to_json(&self) -> Value {
        let mut finding = json!({
            "kind": self.kind,
            "at": self.at.to_string(),
            "via": self.via.as_ref().map(Spot::to_string),
            "worker": self.worker,
            "causes": self.causes.iter().map(Spot::to_string).collect::<Vec<_>>(),
            "count": self.count,
            "message": self.headline,
            "details": self.details,
            "fix": self.fix,
        });
        if self.kind == Kind::LoopBlocked {
            finding["stack"] = self.stack.iter().map(|(_, spot)| spot.to_string()).collect();
        }
        for (name, time) in self.times.iter().copied().chain(self.estimate.map(|time| ("estimated", time))) {
            finding[format!("{name}Ms")] = as_milliseconds(time).into();
        }
        finding
    }
}

/// The doctor's report on one run.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// What is wrong; nothing, for a healthy program.
    pub findings: Vec<Finding>,
    /// How the run ended.
    pub ending: Ending,
    /// How many callbacks ran.
    pub callbacks: u64,
    /// How long the run took.
    pub elapsed: Duration,
}

impl Diagnosis {
    /// Writes the findings as text. With none, it writes nothing.
    pub fn write(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        self.findings.iter().try_for_each(|finding| finding.write(out, palette))
    }

    /// What was examined and with what result: `No findings in 12 callbacks and 30 ms (exited with code 0).`
    pub fn summary(&self) -> String {
        let found = match self.findings.len() {
            0 => "No findings".to_owned(),
            count => counted(count as u64, "finding").to_string(),
        };
        format!(
            "{found} in {} and {} ({}).",
            counted(self.callbacks, "callback"),
            milliseconds(self.elapsed),
            self.ending
        )
    }

    /// Writes the report as one line of JSON.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let report = json!({
            "findings": self.findings.iter().map(Finding::to_json).collect::<Vec<_>>(),
            "exitCode": self.ending.exit_code(),
            "ending": self.ending.to_string(),
            "callbacks": self.callbacks,
            "elapsedMs": as_milliseconds(self.elapsed),
        });
        writeln!(out, "{report}")
    }
}

/// The worst of the cases on one line, and their number.
pub(super) struct Worst<T> {
    pub case: T,
    pub count: u64,
    time: Duration,
}

/// Keeps the worst case for each key.
pub(super) struct WorstBy<K, T>(BTreeMap<K, Worst<T>>);

impl<K, T> Default for WorstBy<K, T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Ord + Clone, T> WorstBy<K, T> {
    /// Counts a case, and keeps it if it took longer than the others.
    pub(super) fn add(&mut self, key: K, time: Duration, case: T) {
        let worst = match self.0.remove(&key) {
            Some(worst) if worst.time >= time => Worst { count: worst.count + 1, ..worst },
            other => Worst { case, time, count: other.map_or(0, |worst| worst.count) + 1 },
        };
        self.0.insert(key, worst);
    }

    /// The longest first.
    pub(super) fn sorted(&self) -> Vec<(K, &Worst<T>)> {
        let mut cases: Vec<_> = self.0.iter().map(|(key, worst)| (key.clone(), worst)).collect();
        cases.sort_by_key(|(_, worst)| Reverse(worst.time));
        cases
    }
}

/// The sentence that says a finding stands for several cases, if it does.
pub(super) fn worst_of(count: u64, noun: &str) -> Option<String> {
    (count > 1).then(|| format!("This is the worst of {} like it on that line.", counted(count, noun)))
}
