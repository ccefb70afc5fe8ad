//! The report as JUnit XML, which CI services show.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::text::account;
use super::{SuiteReport, TestReport, Verdict};

/// Text for an attribute or an element. What XML cannot hold at all is spelled out.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |out| {
        text.chars().try_for_each(|character| match character {
            '<' | '>' | '&' | '"' | '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(character)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => write!(out, "{}", character.escape_unicode()),
            _ => write!(out, "{character}"),
        })
    })
}

fn is_skipped(test: &TestReport) -> bool {
    !test.verdict.is_bad() && (test.verdict == Verdict::Skipped || test.uncovered.is_some())
}

fn totals(tests: &[TestReport]) -> String {
    let failures = tests.iter().filter(|test| test.verdict.is_bad()).count();
    let skipped = tests.iter().filter(|test| is_skipped(test)).count();
    format!(r#"tests="{}" failures="{failures}" errors="0" skipped="{skipped}""#, tests.len())
}

fn write_case(out: &mut dyn Write, test: &TestReport) -> io::Result<()> {
    let (name, file, time) = (test.name(), escaped(&test.file), test.time.as_secs_f64());
    let line = test.line.map(|line| format!(r#" line="{line}""#)).unwrap_or_default();
    write!(out, r#"    <testcase name="{}" classname="{file}" file="{file}"{line} time="{time:.3}""#, escaped(&name))?;
    let inner = match (&test.finding, &test.uncovered) {
        (Some(finding), _) => {
            let (kind, message) =
                (if test.verdict == Verdict::Flaky { "flaky" } else { "fails" }, finding.failure.to_string());
            let lines: Vec<_> = account(test, finding).iter().map(|line| escaped(line).to_string()).collect();
            format!(r#"<failure type="{kind}" message="{}">{}</failure>"#, escaped(&message), lines.join("\n"))
        }
        (None, Some(why)) => format!(r#"<skipped message="not covered: {}"/>"#, escaped(why)),
        (None, None) if is_skipped(test) => "<skipped/>".to_owned(),
        (None, None) => return writeln!(out, "/>"),
    };
    writeln!(out, ">\n      {inner}\n    </testcase>")
}

impl SuiteReport {
    /// Writes one `testsuite` for each file. A flaky test is a failure, and one that was not covered is skipped.
    pub fn write_junit(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        let time = self.time.as_secs_f64();
        writeln!(out, r#"<testsuites name="minode explore" {} time="{time:.3}">"#, totals(&self.tests))?;
        for tests in self.tests.chunk_by(|one, other| one.file == other.file) {
            let time: f64 = tests.iter().map(|test| test.time.as_secs_f64()).sum();
            writeln!(out, r#"  <testsuite name="{}" {} time="{time:.3}">"#, escaped(&tests[0].file), totals(tests))?;
            tests.iter().try_for_each(|test| write_case(out, test))?;
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")
    }
}
