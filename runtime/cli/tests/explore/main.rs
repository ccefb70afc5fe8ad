//! `minode explore`, `--replay` and `--virtual-time`.

#[path = "../support/mod.rs"]
mod support;

mod confirm;
mod orders;
mod replay;
mod report;
mod runs;
mod search;
mod suites;
mod workers;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use support::{Folder, minode, root};

/// Bounds that a debug build on a loaded machine stays within.
const EXPLORE: [&str; 4] = ["explore", "--json", "--time=10m", "--run-timeout=2m"];

const TIMER_AGAINST_IMMEDIATE: &str = "\
setTimeout(() => console.log('timer'), 0);
setImmediate(() => console.log('immediate'));
";

fn scripts(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = files.filter(|file| file.extension().is_some_and(|end| end == "cjs")).collect();
    assert!(scripts.len() >= 12);
    scripts
}

/// Runs the binary with the variables that the script's `// env:` lines set.
fn run_race(script: &Path, args: &[&str]) -> String {
    let source = fs::read_to_string(script).unwrap();
    let variables = source.lines().filter_map(|line| line.strip_prefix("// env: ")?.split_once('='));
    String::from_utf8(minode(&root()).envs(variables).args(args).arg(script).output().unwrap().stdout).unwrap()
}

fn explore(folder: &Folder, args: &[&str]) -> (i32, Value) {
    let run = folder.run(&[&EXPLORE[..], args].concat());
    (run.code, run.json())
}

fn outcomes(report: &Value) -> &[Value] {
    report["outcomes"].as_array().unwrap()
}

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_else(|| panic!("no {field} in {value:#}"))
}

fn outputs(report: &Value) -> BTreeSet<&str> {
    outcomes(report).iter().map(|outcome| text(outcome, "stdout")).collect()
}

/// Explores a script of its own.
fn explore_source(source: &str, options: &[&str]) -> (i32, Value) {
    explore(&Folder::with(&[("main.js", source)]), &[options, &["main.js"]].concat())
}

/// Checks that the search is complete, that it gives just these outputs, and that each of them replays.
fn assert_outputs(source: &str, expected: &[&str]) -> Value {
    let folder = Folder::with(&[("main.js", source)]);
    let (_, report) = explore(&folder, &["main.js"]);
    assert_eq!(report["complete"], true, "{report:#}");
    assert_eq!(outputs(&report), expected.iter().copied().collect(), "{report:#}");
    assert_each_replays(&folder, &report);
    report
}

fn assert_each_replays(folder: &Folder, report: &Value) {
    for outcome in outcomes(report) {
        let run = folder.run(&["--replay", text(outcome, "replay"), "main.js"]);
        assert_eq!((run.stdout.as_str(), &Value::from(run.code)), (text(outcome, "stdout"), &outcome["exitCode"]));
    }
}

fn assert_incomplete_because(report: &Value, reason: &str) {
    assert_eq!(report["complete"], false, "{report:#}");
    assert!(report["incompleteBecause"].to_string().contains(reason), "{report:#}");
}
