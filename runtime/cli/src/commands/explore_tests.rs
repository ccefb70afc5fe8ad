//! `minode explore --test`.

use std::io;
use std::path::Path;

use minode_insight::explore::suite::{self, Project};
use minode_insight::explore::{self, Explorer, Runner};
use minode_insight::text::Palette;

use super::confirm::RealNode;
use super::explore::with_runner;
use super::options::{Options, Outcome};
use super::output;
use crate::launch::Invocation;

const NAME_PATTERN: &str = "--test-name-pattern";

/// The user's command line, without the options of `explore` itself.
struct Selection<'a> {
    flags: &'a [String],
    patterns: &'a [String],
    seed: u64,
}

impl Project for Selection<'_> {
    fn arguments(&self, files: Option<&[String]>, pattern: Option<&str>) -> Vec<String> {
        let mut arguments = self.flags.to_vec();
        if let Some(pattern) = pattern {
            // Several patterns would add up.
            arguments = Options::split(self.flags, &[], &[NAME_PATTERN]).map_or(arguments, |others| others.rest);
            arguments.extend([NAME_PATTERN.to_owned(), pattern.to_owned()]);
        }
        let as_operand = |file: &String| if file.starts_with('-') { format!("./{file}") } else { file.clone() };
        arguments.extend(files.unwrap_or(self.patterns).iter().map(as_operand));
        arguments
    }

    fn open(
        &self,
        arguments: &[String],
        work: &mut dyn FnMut(&Explorer, &mut dyn Runner) -> io::Result<()>,
    ) -> io::Result<()> {
        let invocation = Invocation { sealed: true, ..Invocation::parse(arguments).map_err(io::Error::other)? };
        // Places are named from the working folder, as the files of tests are.
        with_runner(&invocation, Path::new("[test]"), self.seed, work)
    }
}

/// Explores the tests that `invocation` selects, each within `bounds`.
pub fn run(options: &Options, invocation: &Invocation, bounds: &explore::Options, node: Option<&RealNode>) -> Outcome {
    if options.has("--html") {
        return Err("--html shows one script; give a flaky test's replay to `minode explain --html`".into());
    }
    let (flags, patterns) = options.rest.split_at(options.rest.len() - invocation.startup.args.len());
    if let Some(flag) = patterns.iter().find(|pattern| pattern.starts_with("--") && !Path::new(pattern).exists()) {
        return Err(format!("{flag} has to come before the files").into());
    }
    let flags = flags.strip_suffix(&["--".to_owned()]).unwrap_or(flags);
    let mut report = suite::explore(&Selection { flags, patterns, seed: bounds.seed }, bounds)?;
    if let Some(node) = node {
        node.confirm_tests(&mut report)?;
    }

    output::print(|out| match options.has("--json") {
        true => writeln!(out, "{:#}", report.to_json()),
        false => report.write_text(out, &Palette::new(output::colour_wanted())),
    })?;
    if let Some(path) = options.text("--junit") {
        output::write_whole(Path::new(path), |out| report.write_junit(out))?;
    }
    Ok(report.exit_code().into())
}
