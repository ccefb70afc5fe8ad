//! `minode conform`: compares a runtime's output with Node's.

use std::env;
use std::io;
use std::time::Duration;

use minode_conformance::{Case, Palette, Progress, Runtime, Verdict, check, find_cases, run_suite, stop_on_signals};

use super::options::{self, Options, Outcome};
use super::{Command, output};

pub const COMMAND: Command = Command {
    name: "conform",
    summary: "compare scripts' output with Node's",
    flags: &[
        "--node",
        "--record",
        "--explored",
        "--runtime",
        "--repeat",
        "--node-runs",
        "--jobs",
        "--timeout",
        "--json",
    ],
    run: |args| options::exit_code("conform", run(args)),
};

const SWITCHES: [&str; 3] = ["--record", "--explored", "--json"];
const VALUED: [&str; 6] = ["--node", "--runtime", "--repeat", "--node-runs", "--jobs", "--timeout"];

const NODE_RUNS: usize = 30;
const TIMEOUT: Duration = Duration::from_secs(30);
const INTERRUPTED: i32 = 130;

const HELP: &str = "\
Runs scripts and compares their output and exit code with Node's.

Usage: minode conform [options] PATH...

A PATH is a script or a folder of them. NAME.js is compared with the outputs recorded in NAME.expected.

Options:
  --node CMD       compare with a live Node instead
  --record         run Node many times and write the outputs it gave to NAME.expected
  --explored       check that every output of a live Node is one that `minode explore` lists
  --runtime CMD    score this command instead of minode
  --repeat N       run each script N times; every run must match (1)
  --node-runs N    how often Node is run to find a race's other outputs (30)
  --jobs N         scripts to run at once (1)
  --timeout TIME   how long one run may take (30s)
  --json           print the report as JSON

Exits with 0 if every script passes, 1 if any does not, and 2 on bad usage.

Examples:
  minode conform conformance/cases
  minode conform --node node my-script.js
  minode conform --record my-script.js
  minode conform --runtime 'deno run -A' conformance/cases
  minode conform --explored conformance/races
";

/// What a script's output is held against.
#[derive(Clone, Copy)]
enum Mode {
    Recording,
    LiveNode,
    Record,
    Explored,
}

struct Plan {
    mode: Mode,
    runtime: Runtime,
    node: Runtime,
    repeat: usize,
    node_runs: usize,
}

impl Plan {
    fn new(options: &Options) -> Result<Self, Box<dyn std::error::Error>> {
        let mode = match (options.has("--record"), options.has("--explored"), options.has("--node")) {
            (true, true, _) => return Err("--record and --explored cannot be used together".into()),
            (true, ..) if options.has("--runtime") => return Err("--record runs only Node; name it with --node".into()),
            (true, ..) => Mode::Record,
            (_, true, _) => Mode::Explored,
            (.., true) => Mode::LiveNode,
            _ => Mode::Recording,
        };
        let timeout = options.duration("--timeout")?.unwrap_or(TIMEOUT);
        let runtime = match options.text("--runtime") {
            Some(command) => Runtime::parse(command, timeout)?,
            None => Runtime::new(env::current_exe()?, timeout),
        };
        let node = Runtime::parse(options.text("--node").unwrap_or("node"), timeout)?;
        let repeat = options.count("--repeat")?.unwrap_or(1);
        // Where only Node is run, repeating a script means running Node.
        let only_node = matches!(mode, Mode::Record | Mode::Explored) && options.has("--repeat");
        let node_runs = options.count("--node-runs")?.unwrap_or(if only_node { repeat } else { NODE_RUNS });
        Ok(Self { mode, runtime, node, repeat, node_runs })
    }

    fn check(&self, case: &Case) -> io::Result<Verdict> {
        let Self { mode, runtime, node, repeat, node_runs } = self;
        match mode {
            Mode::Recording => check::against_recording(case, runtime, *repeat),
            Mode::LiveNode => check::against_node(case, runtime, *repeat, node, *node_runs),
            Mode::Explored => check::node_against_explored(case, runtime, node, *node_runs),
            Mode::Record => {
                let outputs = check::sample(case, node, *node_runs)?;
                let text = outputs.to_text()?;
                output::write_whole(&case.expected_path(), |out| out.write_all(text.as_bytes()))?;
                Ok(Verdict::Recorded { outputs: outputs.iter().len() })
            }
        }
    }
}

/// Options may follow the paths too, since no script's arguments do.
fn options_first(args: &[String]) -> (Vec<String>, Vec<&String>) {
    let (mut options, mut paths) = (Vec::new(), Vec::new());
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--" => paths.extend(&mut args),
            name if VALUED.contains(&name) => options.extend([arg].into_iter().chain(args.next()).cloned()),
            name if name.starts_with('-') => options.push(arg.clone()),
            _ => paths.push(arg),
        }
    }
    (options, paths)
}

fn run(args: &[String]) -> Outcome {
    let (options, paths) = options_first(args);
    let options = Options::split(&options, &SWITCHES, &VALUED)?;
    if options.wants_help() {
        return options::help(HELP);
    }
    if let Some(unknown) = options.rest.first() {
        return Err(format!("bad option: {unknown}").into());
    }
    let plan = Plan::new(&options)?;
    let cases = find_cases(&paths)?;
    if cases.is_empty() {
        return Err(if paths.is_empty() { "name a script or a folder; see --help" } else { "found no scripts" }.into());
    }

    let _janitor = minode_world::janitor::Janitor::hire()?;
    stop_on_signals()?;
    let (json, palette) = (options.has("--json"), Palette::new(output::colour_wanted()));
    let jobs = options.count("--jobs")?.unwrap_or(1);
    let outcome = run_suite(
        &cases,
        jobs,
        Progress::Shown,
        |case| plan.check(case),
        |result| {
            if json { Ok(()) } else { output::print(|out| out.write_all(result.describe(&palette).as_bytes())) }
        },
    );
    let report = match outcome {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(INTERRUPTED),
        outcome => outcome?,
    };
    let last_line = if json { serde_json::to_string(&report)? } else { report.summary(&palette) };
    output::print(|out| writeln!(out, "{last_line}"))?;
    Ok(i32::from(report.failed > 0))
}
