//! The report for people.

use std::io::{self, Write};

use super::{Gap, Outcome, Report};
use crate::confirm::Confirmation;
use crate::controlled::Slack;
use crate::text::{Palette, counted, grouped, harmless};

/// The report lists this many outcomes, and this much of each.
const MOST_OUTCOMES: usize = 40;
const MOST_LINES: usize = 12;
const MOST_CAUSES: usize = 4;
const MOST_PAIRS: usize = 5;
/// It names this many of the outcomes that fail in one way.
const MOST_ALIKE: usize = 8;
const WIDTH: usize = 110;

struct Page<'a> {
    report: &'a Report,
    out: &'a mut dyn Write,
    command: &'a str,
    palette: &'a Palette,
}

impl Report {
    /// Writes the report for people. `command` is what follows `minode --replay ID` to run the script.
    pub fn write_text(&self, out: &mut dyn Write, command: &str, palette: &Palette) -> io::Result<()> {
        if let Some(gap) = self.load_failure() {
            let Palette { bad, .. } = palette;
            let stderr = self.outcomes.iter().flat_map(|outcome| outcome.stderr.lines());
            writeln!(out, "{bad}Nothing was explored{bad:#}: {}\n", harmless(&gap.to_string()))?;
            return stderr.take(MOST_OUTCOMES).try_for_each(|line| writeln!(out, "{}", plain(line)));
        }
        let mut page = Page { report: self, out, command, palette };
        page.verdict()?;
        page.coverage()?;
        page.outcomes()?;
        page.conclusion()
    }
}

impl Page<'_> {
    fn verdict(&mut self) -> io::Result<()> {
        let (report, Palette { good, doubtful, .. }) = (self.report, self.palette);
        let seconds = report.time.as_secs_f64();
        let effort = format!("{}, {seconds:.1} s", counted(report.schedules, "schedule"));
        let count = report.outcomes.len() as u64;
        let outputs = counted(count, "output");
        let slack = if report.slack == Slack::default() { "the default slack" } else { "the given slack" };
        if let Some(late) = report.most_late.filter(|_| report.keeps_its_promise() && !report.is_complete()) {
            let (bound, tried) = (counted(late as u64, "late operation"), grouped(report.schedules));
            return match report.fails() {
                true => writeln!(self.out, "{outputs} with up to {bound} (all {tried} tried, {seconds:.1} s)."),
                false => writeln!(
                    self.out,
                    "{good}No failure{good:#} with up to {bound} (all {tried} tried, {seconds:.1} s)."
                ),
            };
        }
        if report.is_complete() {
            writeln!(
                self.out,
                "{}. {good}COMPLETE{good:#} within {slack} ({effort}).",
                counted(count, "possible output")
            )
        } else if report.keeps_its_promise() {
            writeln!(
                self.out,
                "{outputs}. {doubtful}SAMPLED{doubtful:#} seeds, each in every order within {slack} ({effort})."
            )
        } else {
            writeln!(self.out, "{outputs} so far. {doubtful}INCOMPLETE{doubtful:#} ({effort}):")?;
            report.gaps.iter().map(Gap::to_string).try_for_each(|gap| writeln!(self.out, "  {}", harmless(&gap)))
        }
    }

    fn coverage(&mut self) -> io::Result<()> {
        let report = self.report;
        if !report.keeps_its_promise() {
            match report.late() {
                Some(0) => writeln!(self.out, "Depth: not every run with one late operation was tried.")?,
                Some(late) => writeln!(
                    self.out,
                    "Depth: every run with up to {} was tried.",
                    counted(late as u64, "late operation")
                )?,
                None => {}
            }
            if let Some(count) = report.stretches() {
                writeln!(
                    self.out,
                    "So was every order of each of {count} stretches, with the others in their default order."
                )?;
            }
        }
        if let Some(sentence) = report.sampling() {
            writeln!(self.out, "{sentence}.")?;
        }
        writeln!(self.out, "{}", report.slack)
    }

    fn outcomes(&mut self) -> io::Result<()> {
        let Palette { strong, faint, bad, .. } = self.palette;
        let all = &self.report.outcomes;
        let (shared, listed) = (SharedLines::of(all), self.report.most_telling(MOST_OUTCOMES));
        for &(index, outcome) in &listed {
            let verdict = if outcome.fails() { format!("  {bad}FAILS{bad:#}") } else { String::new() };
            writeln!(
                self.out,
                "\n{strong}{:<3}{strong:#}{faint}replay {}{faint:#}{verdict}",
                Report::name(index),
                outcome.replay
            )?;
            for line in shared.excerpt(&outcome.stdout) {
                writeln!(self.out, "   {faint}|{faint:#} {line}")?;
            }
            self.causes(outcome, ["   when", "    and"], "   the default order")?;
        }
        if listed.len() < all.len() {
            writeln!(self.out, "\n… and {} more, which --json lists.", all.len() - listed.len())?;
        }
        Ok(())
    }

    fn causes(&mut self, outcome: &Outcome, [first, further]: [&str; 2], without_any: &str) -> io::Result<()> {
        let causes = outcome.departures();
        for (index, cause) in causes.iter().take(MOST_CAUSES).enumerate() {
            writeln!(self.out, "{} {}", if index == 0 { first } else { further }, harmless(cause))?;
        }
        match causes.len() {
            0 => writeln!(self.out, "{without_any}"),
            1..=MOST_CAUSES => Ok(()),
            all => writeln!(self.out, "{further} {} more", all - MOST_CAUSES),
        }
    }

    fn conclusion(&mut self) -> io::Result<()> {
        let (report, command, Palette { faint, .. }) = (self.report, self.command, self.palette);
        let always = report.always();
        if !always.is_empty() || !report.fails() {
            writeln!(self.out)?;
        }
        for (first, second) in always.into_iter().take(MOST_PAIRS) {
            writeln!(self.out, "Always: \"{}\" comes before \"{}\".", plain(first), plain(second))?;
        }
        report.failure_groups().iter().take(MOST_OUTCOMES).try_for_each(|group| self.failure(group))?;
        let Some(last) = report.outcomes.last().filter(|_| !report.fails()) else { return Ok(()) };
        writeln!(
            self.out,
            "Replay: minode --replay {} {command}   {faint}(explain and doctor take it too){faint:#}",
            last.replay
        )
    }

    /// `group` has the indices of the outcomes that fail in one way, the simplest first.
    fn failure(&mut self, group: &[usize]) -> io::Result<()> {
        let (outcome, Palette { bad, .. }) = (&self.report.outcomes[group[0]], self.palette);
        writeln!(self.out, "\n{bad}FAILS{bad:#}  {}", harmless(&outcome.failure()))?;
        for line in outcome.errors.iter().flat_map(|error| &error.details).take(MOST_LINES) {
            writeln!(self.out, "           {}", plain(line))?;
        }
        self.causes(outcome, ["  because ", "  and     "], "  in       the default order")?;
        if let Some(change) = outcome.change.as_ref().filter(|change| change.cures) {
            writeln!(
                self.out,
                "  passes   when {} (output {})",
                harmless(&change.departure),
                Report::name(change.passing)
            )?;
        }
        let mut names: Vec<_> = group.iter().take(MOST_ALIKE).map(|&index| Report::name(index)).collect();
        names.extend((group.len() > MOST_ALIKE).then(|| format!("and {} more", group.len() - MOST_ALIKE)));
        writeln!(self.out, "  {:<9}{}", if group.len() == 1 { "output" } else { "outputs" }, names.join(", "))?;
        writeln!(self.out, "  replay   minode --replay {} {}", outcome.replay, self.command)?;
        let mut lines = outcome.confirmation.iter().flat_map(Confirmation::lines);
        lines.try_for_each(|line| writeln!(self.out, "  {}", harmless(&line)))
    }
}

/// A line of the script's, cut to fit, with nothing left in it that a terminal would act on.
pub(super) fn plain(line: &str) -> String {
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
