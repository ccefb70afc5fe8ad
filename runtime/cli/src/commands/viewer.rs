//! The pages that `explain --html` and `explore --html` write. `args` is always the program's own command line.

use std::env;
use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use minode_insight::explain::{self, Explanation, Outcome, Page, Search};
use minode_insight::explore::{self, Report};

use super::explain::explain_run;
use super::output;
use crate::launch::Invocation;

/// A page holds this many outcomes, the failing ones first.
const MOST_OUTCOMES: usize = 26;
/// The variables by which the runtime itself changes a run. No others go into a page, since they may be secret.
const RUN_VARIABLES: [&str; 2] = ["NODE_OPTIONS", "UV_THREADPOOL_SIZE"];

/// Writes the page of a single run.
pub fn write_run(path: &Path, explanation: &Explanation, invocation: &Invocation, args: &[String]) -> io::Result<()> {
    let is_repeatable = invocation.replay.is_some() || invocation.virtual_time;
    let replay = is_repeatable.then(|| command(&[], args)).transpose()?;
    let outcome = Outcome { name: Report::name(0), note: String::new(), replay, failure: None, explanation };
    write(path, vec![outcome], None, invocation)
}

/// Replays the outcomes of a search under `explain`, and writes them as one page. Together, the searches for their
/// races may take as long as that search was allowed.
pub fn write_search(
    path: &Path,
    report: &Report,
    mut invocation: Invocation,
    args: &[String],
    bounds: &explore::Options,
) -> io::Result<()> {
    let shown = report.most_telling(MOST_OUTCOMES);
    let race_time = bounds.most_time / shown.len().max(1) as u32;
    let explain = |&(_, outcome): &(usize, &explore::Outcome)| {
        invocation.replay = Some(outcome.replay.to_string());
        explain_run(
            &invocation,
            explain::Options { queues: true, ..Default::default() },
            Some(bounds.run_timeout),
            race_time,
        )
    };
    let explanations: Vec<Explanation> = quietly(|| shown.iter().map(explain).collect())?;
    let outcomes = shown.iter().zip(&explanations).map(|(&(index, outcome), explanation)| {
        Ok(Outcome {
            name: Report::name(index),
            note: if index == 0 { "the default order".to_owned() } else { outcome.departures().join("; ") },
            replay: Some(command(&["--replay", &outcome.replay.to_string()], args)?),
            failure: outcome.fails().then(|| failure_in_full(outcome)),
            explanation,
        })
    });
    let search = Search {
        complete: report.is_complete(),
        incomplete_because: report.incomplete_because(),
        schedules: report.schedules,
        found: report.outcomes.len(),
    };
    write(path, outcomes.collect::<io::Result<_>>()?, Some(search), &invocation)
}

fn write(path: &Path, outcomes: Vec<Outcome<'_>>, search: Option<Search>, invocation: &Invocation) -> io::Result<()> {
    let page = Page { outcomes, search, eval: invocation.startup.flags.value("--eval") };
    output::write_whole(path, |out| explain::write_page(out, &page))
}

/// Runs `work` with no standard error. What the replays write there is in the page, and would bury the report.
fn quietly<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let stderr = io::stderr().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stderr(File::create("/dev/null")?)?;
    let result = work();
    rustix::stdio::dup2_stderr(stderr)?;
    result
}

fn failure_in_full(outcome: &explore::Outcome) -> String {
    let details = outcome.errors.iter().flat_map(|error| &error.details);
    details.fold(outcome.failure(), |text, line| text + "\n" + line)
}

/// A command that does the same from any folder. It names minode as this process was named.
fn command(flags: &[&str], args: &[String]) -> io::Result<String> {
    let mut words = vec!["cd".to_owned(), quoted(&env::current_dir()?.to_string_lossy())?, "&&".to_owned()];
    for name in RUN_VARIABLES {
        if let Ok(value) = env::var(name) {
            words.push(format!("{name}={}", quoted(&value)?));
        }
    }
    let program = env::args_os().next().unwrap_or_else(|| "minode".into());
    words.push(quoted(&program.to_string_lossy())?);
    for word in flags.iter().copied().chain(args.iter().map(String::as_str)) {
        words.push(quoted(word)?);
    }
    Ok(words.join(" "))
}

fn quoted(word: &str) -> io::Result<String> {
    Ok(shlex::try_quote(word).map_err(io::Error::other)?.into_owned())
}
