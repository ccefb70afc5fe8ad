//! `minode explore`, `--replay` and `--virtual-time`.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::Value;
use support::{Folder, Run, minode, root};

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

#[test]
fn each_race_has_exactly_its_listed_outputs_and_each_replays() {
    for script in scripts("conformance/races") {
        let report: Value = serde_json::from_str(&run_race(&script, &EXPLORE)).unwrap();
        let expected = fs::read_to_string(script.with_extension("expected")).unwrap();
        assert_eq!(report["complete"], true, "{script:?}: {}", report["incompleteBecause"]);
        assert_eq!(outputs(&report), expected.split("--- or ---\n").collect(), "{script:?}");
        for outcome in outcomes(&report) {
            assert_eq!(
                run_race(&script, &["--replay", text(outcome, "replay")]),
                text(outcome, "stdout"),
                "{script:?}"
            );
        }
    }
}

#[test]
fn each_racy_program_fails_and_its_twin_does_not() {
    for script in scripts("conformance/planted-bugs") {
        let script = script.to_str().unwrap();
        let racy = Run::of(&root(), &[&EXPLORE[..], &["--fail-fast", script]].concat());
        assert_eq!(racy.code, 1, "{script}: {}", racy.stdout);
        let twin = Run::of(&root(), &[&EXPLORE[..], &[script, "fixed"]].concat());
        assert_eq!(twin.code, 0, "{script}: {}", twin.stdout);
    }
}

#[test]
fn a_failure_comes_with_the_smallest_change_that_causes_it() {
    let source = "let ready = false;\nsetTimeout(() => { ready = true; }, 0);\nsetImmediate(() => require('assert').ok(ready));\n";
    let folder = Folder::with(&[("racy.js", source)]);
    let run = folder.run(&["explore", "--run-timeout=2m", "racy.js"]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("2 possible outputs. COMPLETE"), "{}", run.stdout);
    assert!(run.stdout.contains("FAILS  AssertionError at racy.js:3"), "{}", run.stdout);
    let cause = "because  setTimeout (racy.js:2) is late: setImmediate (racy.js:3) runs first";
    assert!(run.stdout.contains(cause), "{}", run.stdout);
}

#[test]
fn ids_of_format_1_keep_their_meaning() {
    let folder = Folder::with(&[("race.js", TIMER_AGAINST_IMMEDIATE)]);
    assert_eq!(folder.run(&["--replay", "1-41gm7", "race.js"]).stdout, "timer\nimmediate\n");
    assert_eq!(folder.run(&["--replay", "1-43t401gm7", "race.js"]).stdout, "immediate\ntimer\n");
}

#[test]
fn a_script_that_no_longer_fits_its_id_is_told_the_step() {
    let folder = Folder::with(&[("race.js", TIMER_AGAINST_IMMEDIATE)]);
    let (_, report) = explore(&folder, &["race.js"]);
    let edits = ["console.log('no race');", "require('fs').stat('.', () => {}); setTimeout(() => {}, 5);"];
    for (outcome, edit) in outcomes(&report).iter().flat_map(|outcome| edits.map(|edit| (outcome, edit))) {
        folder.write("race.js", edit);
        let run = folder.run(&["--replay", text(outcome, "replay"), "race.js"]);
        assert_eq!(run.code, 2);
        assert!(run.stderr.contains("does not fit replay") && run.stderr.contains("at step"), "{}", run.stderr);
    }
    assert!(folder.run(&["--replay", "nonsense", "race.js"]).stderr.contains("not a replay id"));
}

#[test]
fn explain_and_the_viewer_follow_a_replay() {
    let folder = Folder::with(&[("race.js", TIMER_AGAINST_IMMEDIATE)]);
    let (_, report) = explore(&folder, &["--html", "orders.html", "race.js"]);
    for outcome in outcomes(&report) {
        let explained = folder.run(&["explain", "--json", "--replay", text(outcome, "replay"), "race.js"]).json();
        let printed: String = explained["steps"].as_array().unwrap().iter().map(|step| text(step, "printed")).collect();
        assert_eq!(printed, text(outcome, "stdout"));
        assert!(folder.read("orders.html").contains(text(outcome, "replay")));
    }
}

#[test]
fn virtual_time_skips_waits_and_fixes_chance() {
    let source = "const began = Date.now(); setTimeout(() => console.log(Date.now() - began, Math.random()), 36e5);";
    let folder = Folder::with(&[("hour.js", source)]);
    let first = folder.run(&["--virtual-time", "hour.js"]).stdout;
    assert!(first.starts_with("3600000 0."), "{first}");
    assert_eq!(folder.run(&["--virtual-time", "hour.js"]).stdout, first);
}

#[test]
fn a_job_that_blocks_holds_its_thread_until_it_is_freed() {
    let source = "const fs = require('fs');
        fs.readFile('pipe', 'utf8', (error, text) => console.log(text));
        setTimeout(() => { console.log('writing'); fs.writeFile('pipe', 'through', () => {}); }, 500);";
    let folder = Folder::with(&[("blocked.js", source), ("stuck.js", "require('fs').readFile('pipe', () => {});")]);
    rustix::fs::mkfifoat(rustix::fs::CWD, folder.path().join("pipe"), rustix::fs::Mode::RWXU).unwrap();
    let (code, report) = explore(&folder, &["blocked.js"]);
    assert_eq!((code, outputs(&report)), (0, ["writing\nthrough\n"].into()), "{report:#}");
    let (code, report) = explore(&folder, &["stuck.js"]);
    assert_eq!((code, &outcomes(&report)[0]["hangs"]), (1, &Value::Bool(true)));
}

#[test]
fn a_client_and_a_server_in_one_script_are_under_control() {
    let source = "const http = require('http');
        const server = http.createServer((request, response) => response.end()).listen(0, '127.0.0.1', () => {
          const first = (what) => () => { console.log(what); process.exit(); };
          http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, first('response'));
          setTimeout(first('timeout'), 30);
        });";
    let (code, report) = explore(&Folder::with(&[("both.js", source)]), &["both.js"]);
    assert_eq!((code, outputs(&report)), (0, ["response\n", "timeout\n"].into()), "{report:#}");
}

#[test]
fn what_cannot_be_complete_says_so() {
    let folder = Folder::with(&[
        ("child.js", "require('child_process').exec('true');"),
        ("pid.js", "console.log(process.pid);"),
        ("many.js", "for (let i = 0; i < 12; i++) require('fs').stat('.', () => console.log(i));"),
    ]);
    for (args, reason) in [
        (["--runs=99", "child.js"], "child process"),
        (["--runs=99", "pid.js"], "different runs"),
        (["--runs=30", "many.js"], "30 runs"),
    ] {
        let (code, report) = explore(&folder, &args);
        assert_eq!((code, &report["complete"]), (3, &Value::Bool(false)));
        assert!(report["incompleteBecause"].to_string().contains(reason), "{report:#}");
        assert_eq!(report["always"], Value::Array(Vec::new()));
    }
}

#[test]
fn every_run_has_the_same_input_and_a_fresh_temporary_folder() {
    let source = "const fs = require('fs');
        const folder = require('os').tmpdir();
        console.log(fs.readdirSync(folder).length, fs.readFileSync(0, 'utf8'));
        fs.writeFileSync(`${folder}/left`, '');
        setTimeout(() => {}, 0);";
    let folder = Folder::with(&[("input.js", source), ("input.txt", "text")]);
    let input = fs::File::open(folder.path().join("input.txt")).unwrap();
    let output = minode(folder.path()).args(EXPLORE).args(["--jobs=2", "input.js"]).stdin(input).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["schedules"].as_u64() > Some(1));
    assert_eq!(outputs(&report), ["0 text\n"].into());
}

#[test]
fn a_run_that_never_ends_is_an_outcome() {
    let folder = Folder::with(&[
        ("spin.js", "for (;;);"),
        ("server.js", "require('net').createServer().listen(0, '127.0.0.1');"),
    ]);
    for args in [["--run-timeout=200ms", "spin.js"], ["--run-timeout=2m", "server.js"]] {
        let (code, report) = explore(&folder, &args);
        assert_eq!((code, &outcomes(&report)[0]["hangs"]), (1, &Value::Bool(true)));
    }
}

#[test]
fn an_interrupted_search_reports_and_leaves_no_process() {
    let folder = Folder::with(&[("spin.js", "require('fs').writeFileSync('pipe', `${process.pid}\\n`); for (;;);")]);
    rustix::fs::mkfifoat(rustix::fs::CWD, folder.path().join("pipe"), rustix::fs::Mode::RWXU).unwrap();
    let search = minode(folder.path()).args(EXPLORE).arg("spin.js").stdout(Stdio::piped()).spawn().unwrap();
    let pid = BufReader::new(fs::File::open(folder.path().join("pipe")).unwrap()).lines().next().unwrap().unwrap();
    rustix::process::kill_process(rustix::process::Pid::from_child(&search), rustix::process::Signal::INT).unwrap();
    let output = search.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stdout).contains("interrupted"));
    assert!(!Path::new("/proc").join(pid).exists());
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::with(&[("ok.js", "")]);
    for args in [
        &["missing.js"][..],
        &[],
        &["--runs=0", "ok.js"],
        &["--time=soon", "ok.js"],
        &["--virtual-time", "ok.js"],
        &["--what", "ok.js"],
    ] {
        assert_eq!(folder.run(&[&["explore"], args].concat()).code, 2, "{args:?}");
    }
}
