//! The ways to judge one case.

use std::io;

use serde::Deserialize;

use crate::{Case, Ending, Mismatch, Outputs, Run, Runtime, Verdict};

/// Holds `repeat` runs against the case's `.expected` file.
pub fn against_recording(case: &Case, runtime: &Runtime, repeat: usize) -> io::Result<Verdict> {
    let expected = Outputs::read(&case.expected_path()).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            io::Error::other("nothing is recorded for it; use --record, or --node to compare live")
        }
        _ => error,
    })?;
    every_run_within(&expected, "the recording", case, runtime, repeat)
}

/// Holds `repeat` runs against a live Node.
///
/// The script may be a race, so an output that Node has not given yet is a mismatch only once Node has run
/// `node_runs` times without giving it.
pub fn against_node(
    case: &Case,
    runtime: &Runtime,
    repeat: usize,
    node: &Runtime,
    node_runs: usize,
) -> io::Result<Verdict> {
    let mut seen = Outputs::default();
    let mut runs_left = node_runs;
    for _ in 0..repeat {
        let run = runtime.run(case)?;
        let output = run.output();
        while !seen.contains(&output) {
            if runs_left == 0 {
                return Ok(differs(&seen, format!("{node_runs} runs of {node}"), runtime, run));
            }
            runs_left -= 1;
            seen.insert(finished_output(case, node)?);
        }
    }
    Ok(Verdict::Passed)
}

/// Holds `node_runs` runs of a live Node against the outcomes that `minode explore` lists.
pub fn node_against_explored(case: &Case, minode: &Runtime, node: &Runtime, node_runs: usize) -> io::Result<Verdict> {
    let run = minode.clone().with_arguments(&["explore", "--json"]).run(case)?;
    let Ok(exploration) = serde_json::from_str::<Exploration>(&run.stdout) else {
        let cause = if run.ending == Ending::TimedOut { "it timed out" } else { run.stderr.trim() };
        return Err(io::Error::other(format!("`{minode} explore` gave no report: {cause}")));
    };
    let explored = exploration.outcomes.iter().map(Outcome::output).collect();
    let source = if exploration.complete { "a complete exploration" } else { "an incomplete exploration" };
    every_run_within(&explored, source, case, node, node_runs)
}

/// Runs Node `node_runs` times and gathers every output that it gave.
pub fn sample(case: &Case, node: &Runtime, node_runs: usize) -> io::Result<Outputs> {
    (0..node_runs).map(|_| finished_output(case, node)).collect()
}

#[derive(Deserialize)]
struct Exploration {
    complete: bool,
    outcomes: Vec<Outcome>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    stdout: String,
    /// Absent for a run that hangs.
    exit_code: Option<i32>,
}

impl Outcome {
    fn output(&self) -> String {
        self.exit_code.map_or(Ending::TimedOut, Ending::Exited).output(&self.stdout)
    }
}

/// A run that was cut short says nothing about what is right, so it cannot be a reference.
fn finished_output(case: &Case, node: &Runtime) -> io::Result<String> {
    let run = node.run(case)?;
    match run.ending {
        Ending::Exited(_) => Ok(run.output()),
        Ending::TimedOut => Err(io::Error::other(format!("it timed out on {node}; --timeout allows longer"))),
    }
}

fn every_run_within(
    expected: &Outputs,
    source: &str,
    case: &Case,
    runtime: &Runtime,
    runs: usize,
) -> io::Result<Verdict> {
    for _ in 0..runs {
        let run = runtime.run(case)?;
        if !expected.contains(&run.output()) {
            return Ok(differs(expected, source.to_owned(), runtime, run));
        }
    }
    Ok(Verdict::Passed)
}

fn differs(expected: &Outputs, expected_from: String, runtime: &Runtime, run: Run) -> Verdict {
    let actual = run.output();
    Verdict::Differs(Mismatch {
        expected: expected.iter().map(str::to_owned).collect(),
        closest: expected.closest_to(&actual),
        expected_from,
        actual,
        actual_from: runtime.to_string(),
        stderr: run.stderr,
    })
}
