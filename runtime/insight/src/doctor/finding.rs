//! What the doctor found, as text and as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};

use crate::text::{Palette, as_milliseconds, counted, harmless, milliseconds};
use crate::watch::Ending;
use crate::{Line, Places};

const BAR_WIDTH: usize = 32;
const WIDEST_SOURCE: usize = 100;

/// A kind of trouble. A report lists them in this order: causes before what they cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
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
    /// Something still held the process when it was stopped.
    WillNotExit,
    /// The process ended with an `await` still waiting.
    NeverSettled,
}

impl Kind {
    fn title(self) -> &'static str {
        match self {
            Self::StuckJob => "STUCK JOB",
            Self::PoolStarved => "POOL STARVED",
            Self::PoolOversized => "POOL OVERSIZED",
            Self::LoopStarved => "LOOP STARVED",
            Self::LoopBlocked => "LOOP BLOCKED",
            Self::WillNotExit => "WILL NOT EXIT",
            Self::NeverSettled => "NEVER SETTLED",
        }
    }
}

/// One kind of trouble on one line.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The kind.
    pub kind: Kind,
    /// The line.
    pub at: Line,
    /// Other lines that brought it about.
    pub causes: Vec<Line>,
    /// How many times it happened there. The figures are those of the worst time.
    pub count: u64,
    /// What happened, in one line.
    pub headline: String,
    /// Further sentences.
    pub details: Vec<String>,
    /// Where the time went, in named parts.
    pub times: Vec<(&'static str, Duration)>,
    /// What to do about it.
    pub fix: String,
}

impl Finding {
    pub(super) fn new(kind: Kind, at: Line, count: u64, headline: String, fix: impl Into<String>) -> Self {
        Self { kind, at, causes: Vec::new(), count, headline, details: Vec::new(), times: Vec::new(), fix: fix.into() }
    }

    fn write(&self, out: &mut dyn Write, places: &Places, palette: Palette) -> io::Result<()> {
        let Palette { bad, strong, faint, good, .. } = palette;
        writeln!(out, "{bad}{}{bad:#}  {strong}{}{strong:#}", self.kind.title(), harmless(&self.headline))?;
        if let Some(source) =
            places.source(self.at).filter(|text| self.at != Line::SCRIPT && text.len() <= WIDEST_SOURCE)
        {
            writeln!(out, "  {faint}> {}{faint:#}", harmless(&source))?;
        }
        self.details.iter().try_for_each(|detail| writeln!(out, "  {}", harmless(detail)))?;
        let total: Duration = self.times.iter().map(|(_, time)| *time).sum();
        for (name, time) in &self.times {
            let bar = "#".repeat((time.div_duration_f64(total) * BAR_WIDTH as f64).round() as usize);
            writeln!(out, "    {name:8} {bar:.<BAR_WIDTH$} {}", milliseconds(*time))?;
        }
        writeln!(out, "  {good}Fix:{good:#} {}\n", self.fix)
    }

    fn to_json(&self, places: &Places) -> Value {
        let place = |line: &Line| places.full(*line).to_string();
        let mut finding = json!({
            "kind": self.kind,
            "at": place(&self.at),
            "causes": self.causes.iter().map(place).collect::<Vec<_>>(),
            "count": self.count,
            "message": self.headline,
            "details": self.details,
            "fix": self.fix,
        });
        for (name, time) in &self.times {
            finding[format!("{name}Ms")] = as_milliseconds(*time).into();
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
    /// Names for the lines above.
    pub places: Places,
}

impl Diagnosis {
    /// Writes the findings as text. With none, it writes nothing.
    pub fn write(&self, out: &mut dyn Write, palette: Palette) -> io::Result<()> {
        self.findings.iter().try_for_each(|finding| finding.write(out, &self.places, palette))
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
            "findings": self.findings.iter().map(|finding| finding.to_json(&self.places)).collect::<Vec<_>>(),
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

impl<K: Ord + Copy, T> WorstBy<K, T> {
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
        let mut cases: Vec<_> = self.0.iter().map(|(key, worst)| (*key, worst)).collect();
        cases.sort_by_key(|(_, worst)| Reverse(worst.time));
        cases
    }
}

/// The sentence that says a finding stands for several cases, if it does.
pub(super) fn worst_of(count: u64, noun: &str) -> Option<String> {
    (count > 1).then(|| format!("This is the worst of {} like it on that line.", counted(count, noun)))
}
