//! The steps of `minode explain`.

use std::io;

use minode_conformance::{Ending, Outputs, Verdict};
use serde_json::{Value, json};

use crate::support::{Folder, Run, assert_all_pass, root, runtime};

fn steps(report: &Value) -> &[Value] {
    report["steps"].as_array().unwrap()
}

fn column(report: &Value, field: &str) -> Value {
    steps(report).iter().map(|step| step[field].clone()).collect()
}

fn printed(report: &Value) -> String {
    steps(report).iter().map(|step| step["printed"].as_str().unwrap()).collect()
}

fn explain(options: &[&str], source: &str) -> Run {
    Folder::with(&[("a.cjs", source)]).run(&[&["explain"], options, &["a.cjs"]].concat())
}

#[test]
fn every_case_prints_under_explain_what_it_prints_on_node() {
    let explain = runtime().with_arguments(&["explain", "--json", "--once"]);
    assert_all_pass(&["conformance/cases", "conformance/races"], |case| {
        let report: Value = serde_json::from_str(&explain.run(case)?.stdout)?;
        let code = report["exitCode"].as_i64().or(report["signal"].as_i64().map(|signal| -signal));
        let output = code.map_or(Ending::TimedOut, |code| Ending::Exited(code as i32)).output(&printed(&report));
        match Outputs::read(&case.expected_path())?.contains(&output) {
            true => Ok(Verdict::Passed),
            false => Err(io::Error::other(format!("it printed\n{output}"))),
        }
    });
}

#[test]
fn each_step_has_its_phase_line_cause_and_output() {
    let report = Run::of(&root(), &["explain", "--json", "--virtual-time", "examples/quiz-3.cjs"]).json();
    let rows: Vec<_> = steps(&report)
        .iter()
        .map(|step| json!([step["phase"], step["kind"], step["scheduledAt"], step["cause"], step["printed"]]))
        .collect();
    let expected = json!([
        ["main", "script", null, null, "last line\n"],
        ["main", "tick", "quiz-3.cjs:13", 0, "tick\n"],
        ["main", "microtask", "quiz-3.cjs:6", 0, "promise\n"],
        ["timers", "timeout", "quiz-3.cjs:5", 0, "timer\n"],
        ["check", "immediate", "quiz-3.cjs:4", 0, "immediate\n"],
        ["poll", "io", "quiz-3.cjs:7", 0, "file\n"],
        ["poll", "tick", "quiz-3.cjs:9", 5, "inner tick\n"],
        ["check", "immediate", "quiz-3.cjs:10", 5, "inner immediate\n"],
        ["timers", "timeout", "quiz-3.cjs:8", 5, "inner timer\n"],
    ]);
    assert_eq!(Value::from(rows), expected);
    assert_eq!(report["steps"][5]["why"], "4 pool trips: open, fstat, read, close");
    assert_eq!(report["exitCode"], 0);
}

#[test]
fn an_await_is_told_from_a_then_with_a_native_handler() {
    let report =
        explain(&["--json"], "Promise.resolve('x').then(console.log);\n(async () => {\nawait null;\n})();").json();
    assert_eq!(column(&report, "label"), json!(["main script", "promise.then", "await"]));
    assert_eq!(column(&report, "scheduledAt"), json!([null, "a.cjs:1", "a.cjs:3"]));
}

#[test]
fn the_runtimes_own_callbacks_are_folded_unless_all_are_asked_for() {
    let source = "require('fs').createReadStream(__filename)\n.on('close', () => console.log('closed')).resume();";
    let (folded, all) = (explain(&["--json"], source).json(), explain(&["--json", "--all"], source).json());
    assert_eq!(column(&folded, "printed"), json!(["", "closed\n"]));
    assert_eq!(folded["steps"][1]["cause"], 0);
    assert_eq!(steps(&all).len() as u64, 2 + folded["folded"].as_u64().unwrap());
    assert!(steps(&all).iter().filter(|step| step["kind"] == "io").count() >= 4);
}

#[test]
fn output_is_kept_whoever_writes_it() {
    let source = r"
        const { execSync, spawn } = require('child_process');
        execSync('echo sync child', { stdio: 'inherit' });
        spawn('echo', ['child'], { stdio: 'inherit' }).on('exit', () => {
          require('fs').writeSync(1, Buffer.from([0xc3]));
          setImmediate(() => require('fs').writeSync(1, Buffer.from([0xa9, 10])));
        });";
    let report = explain(&["--json"], source).json();
    assert_eq!(printed(&report), "sync child\nchild\né\n");
    assert!(report["steps"][0]["printed"].as_str().unwrap().starts_with("sync child\n"));
}

#[test]
fn a_script_that_is_killed_or_throws_is_still_explained() {
    let killed =
        explain(&["--json"], "setTimeout(() => { console.log('last'); process.kill(process.pid, 'SIGKILL'); });");
    assert_eq!(column(&killed.json(), "printed"), json!(["", "last\n"]));
    assert_eq!((killed.code, &killed.json()["signal"]), (137, &json!(9)));

    let thrown = explain(&[], "setTimeout(() => { throw new Error('boom'); });");
    assert_eq!(thrown.code, 1);
    assert!(thrown.stderr.contains("Error: boom") && thrown.stdout.contains("exited with code 1"));
}

#[test]
fn an_endless_script_is_stopped_and_its_repeats_are_folded() {
    let run = explain(&["--max-steps", "1000"], "(function again() { process.nextTick(again); })();");
    assert!(run.stdout.contains("more × process.nextTick :1") && run.stdout.lines().count() < 12, "{}", run.stdout);
    assert!(run.stderr.contains("--max-steps"));
}

#[test]
fn output_cannot_steer_the_terminal() {
    let run = explain(&[], r"console.log('\x1b[2J')");
    assert!(run.stdout.contains(r"\u{1b}[2J") && !run.stdout.contains('\x1b'));
}

#[test]
fn options_come_before_the_script_and_its_arguments_after() {
    let folder = Folder::with(&[("a.js", "console.log(process.argv.slice(2).join(), global.x)"), ("x.js", "x = 1")]);
    assert_eq!(printed(&folder.run(&["explain", "-r", "./x.js", "--json", "a", "--all", "b"]).json()), "--all,b 1\n");
    for args in [&["explain"][..], &["explain", "absent.js"], &["explain", "--frob", "a.js"], &["explain", "--html"]] {
        assert_eq!(folder.run(args).code, 2, "{args:?}");
    }
}
