//! Runs that do not end, do not begin or do not repeat, and the processes behind them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::*;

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
fn bad_usage_exits_with_2() {
    let folder = Folder::with(&[("ok.js", "")]);
    for args in [
        &["missing.js"][..],
        &[],
        &["--runs=0", "ok.js"],
        &["--time=soon", "ok.js"],
        &["--late=0", "ok.js"],
        &["--virtual-time", "ok.js"],
        &["--what", "ok.js"],
    ] {
        assert_eq!(folder.run(&[&["explore"], args].concat()).code, 2, "{args:?}");
    }
}

#[test]
fn a_script_that_never_ends_still_has_its_other_orders() {
    let source = format!("setInterval(() => {{}}, 1000);\n{TIMER_AGAINST_IMMEDIATE}");
    let (code, report) = explore_source(&source, &["--run-timeout=3s"]);
    assert_eq!((code, outputs(&report)), (1, ["immediate\ntimer\n", "timer\nimmediate\n"].into()), "{report:#}");
    assert_incomplete_because(&report, "did not end");
}

#[test]
fn the_bound_on_time_cuts_a_run_short() {
    let (code, report) = explore_source("for (;;);", &["--time=200ms", "--run-timeout=1h"]);
    assert_eq!((code, outcomes(&report).len(), &report["late"]), (3, 0, &Value::Null));
    assert_incomplete_because(&report, "--time");
}

#[test]
fn a_script_that_cannot_load_is_reported_as_that() {
    for (source, error) in
        [("let = = 1;", "SyntaxError"), ("require('./gone');", "./gone"), ("import './gone.mjs';", "gone.mjs")]
    {
        let (code, report) = explore_source(source, &[]);
        assert_eq!(code, 2, "{report:#}");
        assert_incomplete_because(&report, "cannot be loaded");
        assert_incomplete_because(&report, error);
    }
    assert_eq!(explore_source("JSON.parse('{');", &[]).0, 1);
}

#[test]
fn a_difference_that_no_choice_explains_is_shown() {
    let source =
        "console.log('same'); console.log(require('fs').readFileSync('/proc/sys/kernel/random/uuid', 'utf8'));";
    let (code, report) = explore_source(source, &[]);
    assert_eq!((code, &report["late"]), (3, &Value::Null));
    assert_incomplete_because(&report, "different runs, so something else varies too: line 2 was");
}

#[test]
fn what_is_not_under_control_is_never_complete() {
    let source = "try { require('child_process').execSync('true'); } catch {}";
    for (options, reason) in [(&[][..], "--allow-child"), (&["--allow-child"], "a child process took part")] {
        let (code, report) = explore_source(source, &[options, &["--late=1"]].concat());
        assert_eq!(code, 3);
        assert_incomplete_because(&report, reason);
    }
}

#[test]
fn choices_and_output_from_before_a_module_loads_are_kept() {
    let main = "setTimeout(() => console.log('long'), 2); setTimeout(() => console.log('short'), 1);
        console.log('loading'); require('./other.js');";
    let other = "const fs = require('fs'); for (const name of 'ab') fs.stat('.', () => { process.exitCode ??= name === 'a' ? 0 : 4; });";
    let folder = Folder::with(&[("main.js", main), ("other.js", other)]);
    let (_, report) = explore(&folder, &["main.js"]);
    assert_eq!(outputs(&report), ["loading\nlong\nshort\n", "loading\nshort\nlong\n"].into());
    assert_eq!((outcomes(&report).len(), &report["complete"]), (4, &Value::Bool(true)));
    assert_each_replays(&folder, &report);
}

#[test]
fn an_interrupted_search_reports() {
    let folder = Folder::with(&[("spin.js", "require('child_process').execSync('echo begun > pipe'); for (;;);")]);
    rustix::fs::mkfifoat(rustix::fs::CWD, folder.path().join("pipe"), rustix::fs::Mode::RWXU).unwrap();
    let search =
        minode(folder.path()).args(EXPLORE).args(["--allow-child", "spin.js"]).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(fs::File::open(folder.path().join("pipe")).unwrap()).lines().next().unwrap().unwrap();
    rustix::process::kill_process(rustix::process::Pid::from_child(&search), rustix::process::Signal::INT).unwrap();
    let output = search.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stdout).contains("interrupted"));
}
