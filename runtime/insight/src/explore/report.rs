//! What a search found, as text and as JSON.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::Style;
use serde_json::{Value, json};

use super::always::fixed_pairs;
use super::{Ending, Outcome};
use crate::controlled::Slack;
use crate::text::{Palette, counted, harmless};

/// The text report lists this many outcomes, and this much of each.
const MOST_OUTCOMES: usize = 40;
const MOST_LINES: usize = 12;
const MOST_DEPARTURES: usize = 4;
const MOST_PAIRS: usize = 5;
const WIDTH: usize = 110;

/// A reason why there may be outputs that the search did not see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// It reached its bound on runs.
    Runs(u64),
    /// It reached its bound on time.
    Time(Duration),
    /// It was asked to stop at a failure.
    FirstFailure,
    /// The user stopped it.
    Interrupted,
    /// A run made more choices than are recorded.
    LongRun,
    /// This took part.
    Outside(String),
    /// The same choices gave different runs.
    Unrepeatable,
    /// A run broke this guarantee.
    Fault(String),
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Runs(runs) => write!(out, "the search stopped after {runs} runs (--runs)"),
            Self::Time(time) => write!(out, "the search stopped after {time:?} (--time)"),
            Self::FirstFailure => write!(out, "the search stopped at the first failure (--fail-fast)"),
            Self::Interrupted => write!(out, "the search was interrupted"),
            Self::LongRun => write!(out, "a run made too many choices to try them all"),
            Self::Outside(what) => write!(out, "{what} took part, and its timing is not under control"),
            Self::Unrepeatable => write!(out, "the same choices gave different runs, so something else varies too"),
            Self::Fault(rule) => write!(out, "in one run {rule}, which Node rules out; this is a fault in minode"),
        }
    }
}

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Report {
    /// In order of discovery, so the default order's comes first.
    pub outcomes: Vec<Outcome>,
    /// How many schedules were run.
    pub schedules: u64,
    /// How long that took.
    pub time: Duration,
    /// How late things were allowed to be.
    pub slack: Slack,
    /// Empty if the search is complete.
    pub gaps: Vec<Gap>,
}

impl Report {
    pub(super) fn add_gap(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    /// Whether every output within the slack has been seen.
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }

    /// 1 if a run fails; otherwise 0 if the search is complete, and 3 if not.
    pub fn exit_code(&self) -> u8 {
        match (self.outcomes.iter().any(Outcome::fails), self.is_complete()) {
            (true, _) => 1,
            (false, true) => 0,
            (false, false) => 3,
        }
    }

    /// The name of the outcome at this index: A to Z, then AA.
    pub fn name(index: usize) -> String {
        let last = char::from(b'A' + (index % 26) as u8);
        if index < 26 { last.to_string() } else { format!("{}{last}", Self::name(index / 26 - 1)) }
    }

    fn always(&self) -> Vec<(&str, &str)> {
        if self.is_complete() { fixed_pairs(&self.outcomes) } else { Vec::new() }
    }

    /// The report that `--json` prints.
    pub fn to_json(&self) -> Value {
        let Slack { stall, slow_step, io } = self.slack;
        json!({
            "complete": self.is_complete(),
            "schedules": self.schedules,
            "seconds": self.time.as_secs_f64(),
            "slackMs": { "stall": stall.as_millis(), "slowStep": slow_step.as_millis(), "io": io.as_millis() },
            "incompleteBecause": self.gaps.iter().map(Gap::to_string).collect::<Vec<_>>(),
            "always": self.always(),
            "outcomes": self.outcomes.iter().enumerate().map(|(index, outcome)| outcome_json(index, outcome)).collect::<Vec<_>>(),
        })
    }

    /// At most `most` outcomes with their indices, in order: the default one, then failing ones by preference.
    pub fn most_telling(&self, most: usize) -> Vec<(usize, &Outcome)> {
        let mut outcomes: Vec<_> = self.outcomes.iter().enumerate().collect();
        outcomes.sort_by_key(|(index, outcome)| *index > 0 && !outcome.fails());
        outcomes.truncate(most);
        outcomes.sort_by_key(|&(index, _)| index);
        outcomes
    }

    /// Writes the report for people. `command` is what follows `minode --replay ID` to run the script.
    pub fn write_text(&self, out: &mut dyn Write, command: &str, palette: &Palette) -> io::Result<()> {
        let Palette { strong: bold, faint: dim, bad: red, .. } = palette;
        self.write_headline(out, if self.is_complete() { palette.good } else { palette.doubtful })?;

        let (shared, listed) = (SharedLines::of(&self.outcomes), self.most_telling(MOST_OUTCOMES));
        for &(index, outcome) in &listed {
            let verdict = if outcome.fails() { format!("  {red}FAILS{red:#}") } else { String::new() };
            writeln!(out, "\n{bold}{:<3}{bold:#}{dim}replay {}{dim:#}{verdict}", Self::name(index), outcome.replay)?;
            for line in shared.excerpt(&outcome.stdout) {
                writeln!(out, "   {dim}|{dim:#} {line}")?;
            }
            write_departures(out, outcome)?;
        }
        if listed.len() < self.outcomes.len() {
            writeln!(out, "\n… and {} more, which --json lists.", self.outcomes.len() - listed.len())?;
        }

        writeln!(out)?;
        for (first, second) in self.always().into_iter().take(MOST_PAIRS) {
            writeln!(out, "Always: \"{}\" comes before \"{}\".", plain(first), plain(second))?;
        }
        for &(index, outcome) in listed.iter().filter(|(_, outcome)| outcome.fails()) {
            writeln!(out, "{red}{}:{red:#} {}", Self::name(index), plain(&outcome.failure()))?;
            if let Some(change) = &outcome.change {
                let direction = if change.cures { "to" } else { "from" };
                writeln!(
                    out,
                    "   Smallest change {direction} passing run {}: {}.",
                    Self::name(change.passing),
                    change.departure
                )?;
            }
        }
        if let Some(outcome) = self.outcomes.iter().find(|outcome| outcome.fails()).or(self.outcomes.last()) {
            writeln!(
                out,
                "Replay: minode --replay {} {command}   {dim}(explain and doctor take it too){dim:#}",
                outcome.replay
            )?;
        }
        Ok(())
    }

    fn write_headline(&self, out: &mut dyn Write, style: Style) -> io::Result<()> {
        let effort = format!("{}, {:.1} s", counted(self.schedules, "schedule"), self.time.as_secs_f64());
        let outputs = self.outcomes.len() as u64;
        if self.is_complete() {
            let slack = if self.slack == Slack::default() { "the default slack" } else { "the given slack" };
            writeln!(
                out,
                "{}. {style}COMPLETE{style:#} within {slack} ({effort}).",
                counted(outputs, "possible output")
            )?;
        } else {
            writeln!(out, "{} so far. {style}INCOMPLETE{style:#} ({effort}):", counted(outputs, "output"))?;
            self.gaps.iter().try_for_each(|gap| writeln!(out, "  {gap}"))?;
        }
        let Slack { stall, slow_step, io } = self.slack;
        writeln!(
            out,
            "Slack: stalls of {stall:?}, or {slow_step:?} at the first output and at a module load; I/O {io:?} late."
        )
    }
}

fn outcome_json(index: usize, outcome: &Outcome) -> Value {
    let (code, signal) = match outcome.ending {
        Ending::Exit(code) => (Some(code), None),
        Ending::Signal(signal) => (None, Some(signal)),
        Ending::Stuck | Ending::TimedOut => (None, None),
    };
    let change = outcome.change.as_ref();
    json!({
        "name": Report::name(index),
        "stdout": outcome.stdout,
        "stderr": outcome.stderr,
        "exitCode": code,
        "signal": signal,
        "hangs": matches!(outcome.ending, Ending::Stuck | Ending::TimedOut),
        "replay": outcome.replay.to_string(),
        "foundAt": outcome.found_at,
        "departures": outcome.departures,
        "failure": outcome.fails().then(|| outcome.failure()),
        "smallestChange": change.map(|change| {
            json!({ "passing": Report::name(change.passing), "departure": change.departure, "cures": change.cures })
        }),
    })
}

fn write_departures(out: &mut dyn Write, outcome: &Outcome) -> io::Result<()> {
    if outcome.departures.is_empty() {
        return writeln!(out, "   the default order");
    }
    for (index, departure) in outcome.departures.iter().take(MOST_DEPARTURES).enumerate() {
        writeln!(out, "   {} {departure}", if index == 0 { "when" } else { " and" })?;
    }
    match outcome.departures.len().saturating_sub(MOST_DEPARTURES) {
        0 => Ok(()),
        more => writeln!(out, "    and {more} more"),
    }
}

/// A line of the script's, cut to fit, with nothing left in it that a terminal would act on.
fn plain(line: &str) -> String {
    harmless(&line.chars().take(WIDTH).chain(line.chars().nth(WIDTH).map(|_| '…')).collect::<String>())
}

/// How many lines at the start all outputs share. Long outputs are shown from just before they part.
struct SharedLines(usize);

impl SharedLines {
    fn of(outcomes: &[Outcome]) -> Self {
        let shared =
            |pair: &[Outcome]| pair[0].stdout.lines().zip(pair[1].stdout.lines()).take_while(|(a, b)| a == b).count();
        Self(outcomes.windows(2).map(shared).min().unwrap_or(0))
    }

    fn excerpt(&self, output: &str) -> Vec<String> {
        let total = output.lines().count();
        let skipped = self.0.saturating_sub(1).min(total.saturating_sub(MOST_LINES));
        let rest = total.saturating_sub(skipped + MOST_LINES);
        let before = (skipped > 0).then(|| format!("({skipped} lines, the same in every output)"));
        let after =
            (rest > 0).then(|| format!("({rest} more lines)")).or((total == 0).then(|| "(no output)".to_owned()));
        before.into_iter().chain(output.lines().skip(skipped).take(MOST_LINES).map(plain)).chain(after).collect()
    }
}
