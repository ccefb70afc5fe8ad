//! `minode explain`: runs a script once and says why each callback ran when it did.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use minode_host::Setup;
use minode_insight::explain::{self, Explainer, Explanation, Table};
use minode_insight::explore::Retraced;
use minode_insight::text::{Palette, grouped};
use minode_insight::watch::{Ending, Reader, Stdout, Stop, Watched, watch};

use super::options::{self, Options, Outcome};
use super::{Command, explore, output, viewer};
use crate::launch::{self, Invocation};

pub const COMMAND: Command = Command {
    name: "explain",
    summary: "show why a script's callbacks run in their order",
    flags: &[
        "--all",
        "--json",
        "--html",
        "--perfetto",
        "--timeout",
        "--max-steps",
        "--max-output",
        "--race-time",
        "--once",
        "--replay",
        "--virtual-time",
    ],
    run: |args| options::exit_code("explain", run(args)),
};

const HELP: &str = "\
Runs a script and shows each callback: its turn and phase, what it printed, and why it ran then.
To find out what else could have run, it then repeats the script in sealed runs, which change nothing.

Usage: minode explain [options] script [arguments]

Options:
  --all              also show the callbacks of the runtime and of packages, and fold nothing
  --json             print the steps as JSON
  --html FILE        write a viewer that steps through the run, as one offline file
  --perfetto FILE    write a trace for ui.perfetto.dev
  --timeout TIME     stop the script after 500ms, 2s, ...; Ctrl-C stops it too
  --max-steps N      stop the script after about N callbacks (1000000)
  --max-output N     stop the script once it has written about N MiB (16)
  --race-time TIME   look for other orders for this long at most (3s)
  --once             make no sealed runs, and so mark no races
  --replay ID        run the order that `minode explore` gave this id
  --virtual-time     run on a virtual clock, in the same order every time

The other flags of minode work too. Exits with the script's exit code, or 2 on bad usage.

Examples:
  minode explain examples/quiz-2.cjs
  minode explain --html quiz.html examples/quiz-3.cjs
  minode explain --timeout 2s --perfetto trace.json server.js
";

/// A shell's code for a process that a signal ended is this plus the signal's number.
const SIGNALLED: i32 = 128;

const VALUED: [&str; 6] = ["--html", "--perfetto", "--timeout", "--max-steps", "--max-output", "--race-time"];
/// How long the search for other orders may take, unless the user says.
const RACE_TIME: Duration = Duration::from_secs(3);
const STDIN: &str = "[stdin]";
const MEBIBYTE: usize = 1 << 20;

fn run(args: &[String]) -> Outcome {
    let options = Options::split(args, &["--all", "--json", "--once"], &VALUED)?;
    if options.wants_help() {
        return options::help(HELP);
    }
    let invocation = invocation_of(&options)?;
    let all = options.has("--all");
    let usual = explain::Options::default();
    let max_steps = options.count("--max-steps")?.unwrap_or(usual.max_steps);
    let max_output = options.count("--max-output")?.map_or(usual.max_output, |size| size.saturating_mul(MEBIBYTE));
    let kept = explain::Options { all, queues: options.has("--html"), max_steps, max_output, ..usual };
    let race_time = options.duration("--race-time")?.unwrap_or(RACE_TIME);
    let mut explanation = explain_once(&invocation, kept, options.duration("--timeout")?)?;
    match options.has("--once") {
        true => explanation.leave_undecided("no other order was tried (--once)".to_owned()),
        false => mark_races(&mut explanation, &invocation, race_time)?,
    }

    output::print(|out| match options.has("--json") {
        true => explain::write_json(out, &explanation),
        false => {
            Table::new(Palette::new(output::colour_wanted()), all).write(out, &explanation, &as_typed(&invocation))
        }
    })?;
    if let Some(path) = options.text("--html") {
        viewer::write_run(Path::new(path), &explanation, &invocation, &options.rest)?;
    }
    if let Some(path) = options.text("--perfetto") {
        output::write_whole(Path::new(path), |out| explain::write_perfetto(out, &explanation))?;
    }
    Ok(match explanation.ending {
        Ending::Exited(code) => code,
        Ending::Killed(signal) => SIGNALLED + signal,
        Ending::Stopped(_) => 0,
    })
}

/// Runs the script in a child process, explains that run, and marks its races.
pub fn explain_run(
    invocation: &Invocation,
    options: explain::Options,
    timeout: Option<Duration>,
    race_time: Duration,
) -> io::Result<Explanation> {
    let mut explanation = explain_once(invocation, options, timeout)?;
    mark_races(&mut explanation, invocation, race_time)?;
    Ok(explanation)
}

fn explain_once(
    invocation: &Invocation,
    options: explain::Options,
    timeout: Option<Duration>,
) -> io::Result<Explanation> {
    let mut explainer = Explainer::new(&script_path(invocation), options);
    let Watched { ending, silence, .. } = watch(Stdout::Captured, timeout, &mut explainer, |trace, examiner| {
        launch::launch(invocation, Setup { trace, examiner: Some(examiner), ..launch::narrating() })
    })?;
    if ending == Ending::Stopped(Stop::Enough) {
        let (limit, option) = match explainer.has_too_much_output() {
            true => (format!("{} MiB of output", grouped((options.max_output / MEBIBYTE) as u64)), "--max-output"),
            false => (format!("{} callbacks", grouped(options.max_steps as u64)), "--max-steps"),
        };
        eprintln!("minode explain: stopped after {limit}; {option} allows more");
    }
    Ok(explainer.finish(ending, silence))
}

fn mark_races(explanation: &mut Explanation, invocation: &Invocation, time: Duration) -> io::Result<()> {
    let route = explanation.route();
    if route.is_empty() {
        explanation.decide(Retraced::default());
    } else if explanation.ending == Ending::Stopped(Stop::Interrupted) {
        explanation.leave_undecided("the run was interrupted".to_owned());
    } else if script_path(invocation) == Path::new(STDIN) {
        explanation.leave_undecided("a script on standard input cannot be run again".to_owned());
    } else {
        explanation.decide(explore::retrace(invocation, route, time)?);
    }
    Ok(())
}

/// Runs the script in a child process and feeds its trace to `reader`.
pub fn watch_script(
    invocation: &Invocation,
    stdout: Stdout,
    timeout: Option<Duration>,
    reader: &mut impl Reader,
) -> io::Result<Watched> {
    watch(stdout, timeout, reader, |trace, examiner| {
        launch::launch(invocation, Setup { trace, examiner: Some(examiner), ..launch::setup() })
    })
}

/// The program named by what is left of a subcommand's arguments.
pub fn invocation_of(options: &Options) -> Result<Invocation, String> {
    let invocation = Invocation::parse(&options.rest)?;
    match &invocation.script {
        _ if invocation.is_test() => Ok(invocation),
        Some(script) if !script_path(&invocation).exists() => Err(format!("cannot find {script}")),
        None if invocation.startup.flags.value("--eval").is_none() && invocation.startup.args.is_empty() => {
            Err("name a script; see --help".to_owned())
        }
        _ => Ok(invocation),
    }
}

/// The script's file, whose `.js` may have been left out, or the name under which other code runs.
pub fn script_path(invocation: &Invocation) -> PathBuf {
    match &invocation.script {
        Some(script) if Path::new(script).is_file() => script.into(),
        _ if invocation.is_test() => "[test]".into(),
        Some(script) if Path::new(script).exists() => script.into(),
        Some(script) => format!("{script}.js").into(),
        None if invocation.startup.flags.value("--eval").is_some() => "[eval]".into(),
        None => STDIN.into(),
    }
}

/// The script as it would be named on another command line.
fn as_typed(invocation: &Invocation) -> String {
    let script = invocation.script.as_deref().unwrap_or("SCRIPT");
    shlex::try_quote(script).unwrap_or(script.into()).into_owned()
}
