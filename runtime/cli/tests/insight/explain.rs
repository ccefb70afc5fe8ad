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
    Folder::with(&[("a.cjs", source)]).run(&[&["explain", "--once"], options, &["a.cjs"]].concat())
}

/// Each step after the script, as its label, its line and what it printed.
fn rows(report: &Value) -> Vec<String> {
    let row = |step: &Value| {
        let [label, at, printed] =
            ["label", "scheduledAt", "printed"].map(|field| step[field].as_str().unwrap_or_default());
        format!("{label} :{} {printed}", at.rsplit(':').next().unwrap()).trim_end().to_owned()
    };
    steps(report)[1..].iter().map(row).collect()
}

fn step<'a>(report: &'a Value, label: &str) -> &'a Value {
    steps(report).iter().find(|step| step["label"] == label).unwrap_or_else(|| panic!("no {label} in {report}"))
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
fn a_returned_promise_shows_both_of_its_extra_jobs_on_the_line_of_the_return() {
    let source = "async function wrapped() {
          return Promise.resolve('async');
        }
        function handler() {
          return Promise.resolve('handler');
        }
        wrapped().then(console.log);
        Promise.resolve().then(handler).then(console.log);
        new Promise((resolve) => resolve(Promise.resolve('resolve'))).then(console.log);";
    let report = explain(&["--json"], source).json();
    let expected = [
        "return of a promise :2",
        "promise.then :8",
        "resolve with a promise :9",
        "return of a promise :2",
        "return of a promise :5",
        "resolve with a promise :9",
        "promise.then :7 async",
        "return of a promise :5",
        "promise.then :9 resolve",
        "promise.then :8 handler",
    ];
    assert_eq!(rows(&report), expected);
    assert_eq!(report["steps"][7]["why"], "step 5 fulfilled its promise; behind step 7");
}

#[test]
fn every_other_promise_job_is_named_as_it_is_written() {
    let source = "Promise.resolve({ then: (resolve) => resolve() });
        Promise.reject(1)
          .then(() => {})
          .catch(() => console.log('caught'))
          .finally(() => console.log('last'));
        for (const name of ['all', 'allSettled', 'any', 'race']) Promise[name]([1]);";
    let report = explain(&["--json"], source).json();
    let (first, rest) = (["thenable :1", "promise.then :3"], ["promise.catch :4 caught", "promise.finally :5 last"]);
    let combinators = ["Promise.all :6", "Promise.allSettled :6", "Promise.any :6", "Promise.race :6"];
    assert_eq!(rows(&report), [&first[..], &combinators, &rest, &["promise.finally :5"; 3]].concat());
    assert!(report["steps"][2]["why"].as_str().unwrap().starts_with("it has no handler for the error"));
}

#[test]
fn generators_loops_and_modules_have_their_own_lines() {
    let main = "async function* pages() {
          yield 1;
          return 2;
        }
        async function twice() {
          for await (const page of pages()) console.log(page);
          for await (const page of pages()) break;
        }
        await twice();
        for await (const page of pages()) {
          console.log(page);
        }
        await import('./b.mjs');";
    let folder = Folder::with(&[("a.mjs", main), ("b.mjs", "console.log('b')")]);
    let report = folder.run(&["explain", "--json", "a.mjs"]).json();
    let whole = |line| {
        [
            "yield :2".to_owned(),
            format!("for await :{line} 1"),
            "return in a generator :3".to_owned(),
            format!("for await :{line}"),
        ]
    };
    let broken = ["yield :2", "for await :7", "yield :2", "for await :7", "await :9"].map(String::from);
    let imported = ["module body :13 b", "await :13"].map(String::from);
    assert_eq!(rows(&report), [&whole(6)[..], &broken, &whole(10), &imported].concat());
    assert_eq!(step(&report, "module body")["ranAt"], "b.mjs:1");
}

#[test]
fn a_request_names_its_handler_and_links_to_its_sender() {
    let source = "const http = require('http');
        function handle(request, response) {
          setImmediate(() => response.end());
        }
        const server = http.createServer(handle).listen(0, '127.0.0.1', () => {
          http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, () => process.exit());
        });";
    let report = explain(&["--json"], source).json();
    let labels = ["main script", "server 'listening'", "http 'request'", "setImmediate", "http 'response'"];
    assert_eq!(column(&report, "label"), json!(labels));
    assert_eq!(column(&report, "cause"), json!([null, 0, 1, 2, 3]));
    assert_eq!(column(&report, "ranAt"), json!([null, "a.cjs:5", "a.cjs:2", "a.cjs:3", "a.cjs:6"]));
    assert_eq!(report["steps"][2]["function"], "handle");
}

#[test]
fn a_package_is_folded_and_its_steps_have_the_users_line() {
    let package = "exports.later = async (callback) => {\nawait null;\nawait null;\nsetImmediate(callback);\n};";
    let source = "const { later } = require('slow');\nlater(\nfunction done() {});";
    let folder = Folder::with(&[("a.cjs", source), ("node_modules/slow/index.js", package)]);
    let report = folder.run(&["explain", "--json", "a.cjs"]).json();
    assert_eq!(rows(&report), ["setImmediate :2"]);
    let step = &report["steps"][1];
    assert_eq!(json!([step["via"], step["ranAt"]]), json!(["node_modules/slow/index.js:4", "a.cjs:3"]));
}

#[test]
fn lines_are_those_of_the_source_that_a_map_names() {
    // Each line of the output comes from ten lines further down.
    let map = r#"{"version":3,"sources":["a.src.js"],"mappings":"AAUA;AACA;AACA;AACA"}"#;
    let source = "require('slow')(\nfunction fail() {\nthrow new Error('boom');\n});\n//# sourceMappingURL=a.map";
    let package = "module.exports = (callback) => setImmediate(callback);";
    let folder = Folder::with(&[("a.cjs", source), ("a.map", map), ("node_modules/slow/index.js", package)]);
    let step = &folder.run(&["explain", "--json", "a.cjs"]).json()["steps"][1];
    let lines = json!([step["scheduledAt"], step["ranAt"], step["error"]["at"]]);
    assert_eq!(lines, json!(["a.src.js:11", "a.src.js:12", "a.src.js:13"]));
}

#[test]
fn a_full_buffer_and_its_drain_are_shown_even_inside_a_pipe() {
    let source = "const { Readable, Writable } = require('stream');
        const slow = new Writable({ highWaterMark: 2, write: (chunk, _, done) => setImmediate(done) });
        Readable.from(['abc', 'def', 'ghi']).pipe(slow);";
    let report = explain(&["--json"], source).json();
    let why = |label| step(&report, label)["why"].as_str().unwrap();
    assert!(why("stream 'data'").ends_with("write() returned false: 3 buffered, limit 2"), "{report}");
    assert!(why("stream 'drain'").ends_with("the buffer that step 2 filled is empty again"), "{report}");
}

#[test]
fn errors_rejections_and_stderr_are_on_the_step_that_caused_them() {
    let source = "process.on('uncaughtException', () => {});
        (async () => {
          await null;
          throw new RangeError('late');
        })();
        setImmediate(() => { console.error('careful'); throw 'plain'; });";
    let report = explain(&["--json"], source).json();
    assert_eq!(step(&report, "await")["error"], json!({ "message": "RangeError: late", "at": "a.cjs:4" }));
    let immediate = step(&report, "setImmediate");
    assert_eq!(immediate["error"], json!({ "message": "plain", "at": "a.cjs:6" }));
    assert_eq!(json!([immediate["stderr"], immediate["threw"]]), json!(["careful\n", true]));

    let module = Folder::with(&[("a.mjs", "await null;\nnull.x;")]).run(&["explain", "--json", "a.mjs"]).json();
    assert_eq!(rows(&module), ["await :1"]);
    assert_eq!(module["steps"][1]["error"]["at"], "a.mjs:2");
}

#[test]
fn an_endless_log_is_stopped() {
    for fd in [1, 2] {
        let source = format!("for (;;) require('fs').writeSync({fd}, 'x'.repeat(9999) + '\\n');");
        let run = explain(&["--max-output", "1"], &source);
        assert!(run.stderr.contains("stopped after 1 MiB of output") && run.stdout.lines().count() < 20, "{fd}");
    }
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
