//! The report on a project's tests, for people.

use std::io::{self, Write};

use super::{Finding, SuiteReport, TestReport, Verdict};
use crate::confirm::Confirmation;
use crate::explore::text::plain;
use crate::text::{Palette, counted, harmless};

/// Of the tests that fail in one run, or are not covered for one reason, so many are named.
const MOST_ALIKE: usize = 8;
const MOST_DETAILS: usize = 8;
const INDENT: &str = "         ";

/// Puts together the tests for which `key` is the same, in the order of the first of each.
fn grouped_by<'a, Key: PartialEq>(
    tests: impl Iterator<Item = &'a TestReport>,
    key: impl Fn(&'a TestReport) -> Key,
) -> Vec<Vec<&'a TestReport>> {
    let mut groups: Vec<Vec<&TestReport>> = Vec::new();
    for test in tests {
        match groups.iter_mut().find(|group| key(group[0]) == key(test)) {
            Some(group) => group.push(test),
            None => groups.push(vec![test]),
        }
    }
    groups
}

/// What went wrong, why, and how to see it again, a line each.
pub(super) fn account(test: &TestReport, finding: &Finding) -> Vec<String> {
    let mut lines = vec![finding.failure.to_string()];
    lines.extend(finding.failure.details.iter().take(MOST_DETAILS).map(|line| format!("  {}", plain(line))));
    let causes = finding.departures();
    if causes.is_empty() || finding.cures() {
        lines.push("in       the default order".to_owned());
    }
    let first = if finding.cures() { "passes   when" } else { "because " };
    let labels = std::iter::once(first).chain(std::iter::repeat("and     "));
    lines.extend(labels.zip(causes).map(|(label, cause)| format!("{label} {cause}")));
    lines.push(format!("replay   {}", finding.command()));
    lines.extend(test.confirmation.iter().flat_map(Confirmation::lines));
    lines
}

impl SuiteReport {
    /// Writes the report for people.
    pub fn write_text(&self, out: &mut dyn Write, palette: &Palette) -> io::Result<()> {
        let Palette { bad, doubtful, .. } = palette;
        for alike in grouped_by(self.uncovered(), |test| &test.uncovered) {
            writeln!(
                out,
                "{doubtful}NOT COVERED{doubtful:#}  {}",
                harmless(alike[0].uncovered.as_deref().unwrap_or_default())
            )?;
            write_names(out, &alike, INDENT, palette)?;
            writeln!(out)?;
        }
        for (verdict, label) in [(Verdict::Fails, "FAILS"), (Verdict::Flaky, "FLAKY")] {
            let tests = self.tests.iter().filter(|test| test.verdict == verdict);
            let way = |test: &TestReport| {
                let finding = test.finding.as_ref()?;
                Some((test.file.clone(), finding.replay.clone(), finding.failure.to_string()))
            };
            for alike in grouped_by(tests, way) {
                write_names(out, &alike, &format!("{bad}{label}{bad:#}    "), palette)?;
                let lines = alike[0].finding.iter().flat_map(|finding| account(alike[0], finding));
                lines.into_iter().try_for_each(|line| writeln!(out, "{INDENT}{}", harmless(&line)))?;
                writeln!(out)?;
            }
        }
        self.write_summary(out, palette)
    }

    fn write_summary(&self, out: &mut dyn Write, palette: &Palette) -> io::Result<()> {
        let Palette { good, bad, doubtful, faint, .. } = palette;
        let depth = self.cleared().filter(|test| !test.is_complete).filter_map(|test| test.late).min();
        let claim = match (depth, self.cleared().filter(|test| test.is_complete).count()) {
            (None, _) => "no failure in any order".to_owned(),
            (Some(late), complete) => {
                let rest = if complete > 0 { format!("; {complete} of them in any order") } else { String::new() };
                let bound = if late > 1 { "up to " } else { "" };
                format!("no failure with {bound}{}{rest}", counted(late as u64, "late operation"))
            }
        };
        let rows = [
            ("passes", good, self.count(Verdict::Passes), claim.as_str()),
            ("flaky", bad, self.count(Verdict::Flaky), "the result depends on the order"),
            ("fails", bad, self.count(Verdict::Fails), "in the default order too"),
            ("not covered", doubtful, self.uncovered().count(), "listed above"),
            ("skipped", faint, self.count(Verdict::Skipped), ""),
        ];
        for (label, style, count, note) in rows.into_iter().filter(|&(_, _, count, _)| count > 0) {
            let row = format!("{style}{label:<11}{style:#} {:>11}   {note}", counted(count as u64, "test").to_string());
            writeln!(out, "  {}", row.trim_end())?;
        }
        let (files, schedules) = (counted(self.files as u64, "file"), counted(self.schedules, "schedule"));
        let opening = if self.tests.is_empty() {
            "No tests in "
        } else if self.was_interrupted {
            "Interrupted: "
        } else {
            ""
        };
        writeln!(out, "{opening}{files}, {schedules}, {:.1} s. {}", self.time.as_secs_f64(), self.slack)
    }
}

/// `label` goes before the first.
fn write_names(out: &mut dyn Write, tests: &[&TestReport], label: &str, palette: &Palette) -> io::Result<()> {
    let Palette { strong, faint, .. } = palette;
    for (index, test) in tests.iter().take(MOST_ALIKE).enumerate() {
        let place = match (test.line, &test.path[..]) {
            (_, []) => "(outside any test)".to_owned(),
            (Some(line), _) => format!("{}:{line}", test.file),
            (None, _) => test.file.clone(),
        };
        let (label, name) = (if index == 0 { label } else { INDENT }, harmless(&test.name()));
        writeln!(out, "{label}{strong}{name}{strong:#}   {faint}{}{faint:#}", harmless(&place))?;
    }
    match tests.len().saturating_sub(MOST_ALIKE) {
        0 => Ok(()),
        more => writeln!(out, "{INDENT}and {more} more, which --json lists"),
    }
}
