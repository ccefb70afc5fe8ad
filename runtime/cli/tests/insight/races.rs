//! The `order` that `minode explain` gives each step. The virtual clock makes each run the same.

use serde_json::{Value, json};

use crate::support::Folder;

fn explain(options: &[&str], lines: &[&str]) -> Value {
    let folder = Folder::with(&[("a.cjs", &format!("const fs = require('fs'), f = () => {{}}; {}", lines.join("\n")))]);
    folder.run(&[&["explain", "--json", "--race-time=10m"], options, &["a.cjs"]].concat()).json()
}

fn orders(report: &Value) -> Value {
    report["steps"].as_array().unwrap().iter().map(|step| step["order"].clone()).collect()
}

/// For each race, the line that scheduled its step and the line of what else could have run. Every step is decided.
fn races(lines: &[&str]) -> Vec<(u32, u32)> {
    let report = explain(&["--virtual-time"], lines);
    assert_eq!(report["undecidedBecause"], Value::Null);
    let line = |at: &Value| at.as_str().map_or(0, |at| at.trim_start_matches("a.cjs:").parse().unwrap());
    let steps = report["steps"].as_array().unwrap().iter().filter(|step| step["order"] == "race");
    let pairs = |step: &Value| -> Vec<_> {
        step["couldRun"]
            .as_array()
            .unwrap()
            .iter()
            .map(|other| (line(&step["scheduledAt"]), line(&other["at"])))
            .collect()
    };
    steps.flat_map(pairs).collect()
}

#[test]
fn a_timer_races_an_immediate_from_the_main_script_only() {
    assert_eq!(races(&["setTimeout(f, 0);", "setImmediate(f);"]), [(1, 2)]);
    assert_eq!(races(&["setTimeout(f, 0);", "setTimeout(f, 0);", "setImmediate(f);"]), [(1, 3), (2, 3)]);
    assert_eq!(races(&["setTimeout(f, 500);", "setImmediate(f);"]), []);
    assert_eq!(races(&["fs.stat('.', () => {", "setTimeout(f, 0);", "setImmediate(f); });"]), []);
    assert_eq!(races(&["setTimeout(() => {", "setTimeout(f, 0);", "setImmediate(f); });"]), []);
}

#[test]
fn nothing_comes_between_two_immediates_of_one_check_phase() {
    assert_eq!(races(&["fs.stat('.', () => { setTimeout(f, 0);", "setImmediate(f);", "setImmediate(f); });"]), []);
}

#[test]
fn only_a_call_of_one_trip_can_beat_the_first_immediate() {
    assert_eq!(races(&["setImmediate(f);", "fs.stat('.', f);"]).len(), 1);
    assert_eq!(races(&["setImmediate(f);", "fs.readFile(__filename, f);"]), []);
}

#[test]
fn timers_race_only_when_a_short_stall_could_swap_them() {
    assert_eq!(races(&["setTimeout(f, 2);", "setTimeout(f, 1);"]), [(2, 1)]);
    assert_eq!(races(&["setTimeout(f, 1);", "setTimeout(f, 2);"]), []);
    assert_eq!(races(&["setTimeout(f, 5);", "setTimeout(f, 5);"]), []);
    assert_eq!(races(&["setTimeout(f, 6);", "setTimeout(f, 1);"]), []);
    assert_eq!(races(&["setTimeout(f, 6);", "console.log(); setTimeout(f, 1);"]), [(2, 1)]);
}

#[test]
fn pool_calls_race_unless_there_is_one_thread() {
    assert_eq!(races(&["fs.stat('.', f);", "fs.stat('.', f);"]), [(1, 2)]);
    assert_eq!(races(&["process.env.UV_THREADPOOL_SIZE = 1; fs.stat('.', f);", "fs.stat('.', f);"]), []);
    assert_eq!(races(&["fs.stat('.', () =>", "fs.stat('.', f));"]), []);
}

#[test]
fn calls_from_one_line_are_told_apart() {
    let three = ["for (let i = 0; i < 3; i++) (async () => { await fs.promises.stat('.'); })();"];
    assert_eq!(races(&three), [(1, 1); 3]);
}

#[test]
fn a_pool_call_races_only_a_timer_that_is_due_soon() {
    assert_eq!(races(&["fs.stat('.', f);", "setTimeout(f, 20);"]), [(1, 2)]);
    assert_eq!(races(&["fs.stat('.', f);", "setTimeout(f, 1000);"]), []);
}

#[test]
fn a_timeout_that_was_cleared_in_time_could_still_have_run() {
    let lines = ["const late = setTimeout(f, 20);", "fs.stat('.', () => clearTimeout(late));"];
    let other = &explain(&["--virtual-time"], &lines)["steps"][1]["couldRun"][0];
    assert_eq!(json!([other["label"], other["at"], other["step"]]), json!(["setTimeout", "a.cjs:1", null]));
}

#[test]
fn what_cannot_be_searched_is_unknown_and_is_not_done_twice() {
    let source = "require('child_process').execSync('echo child >> log');
        require('fs').appendFileSync('log', 'script\\n');
        setTimeout(() => process.nextTick(() => {}));
        setImmediate(() => {});";
    let folder =
        Folder::with(&[("a.cjs", source), ("show.cjs", "console.log(require('fs').readFileSync('log', 'utf8'))")]);
    let report =
        folder.run(&["explain", "--json", "--virtual-time", "--allow-child", "--race-time=10m", "a.cjs"]).json();
    assert_eq!(orders(&report), json!(["guaranteed", "unknown", "guaranteed", "guaranteed"]));
    assert!(report["undecidedBecause"].as_str().unwrap().contains("may not start"), "{report}");
    assert_eq!(folder.run(&["show.cjs"]).stdout, "child\nscript\n\n");
}

#[test]
fn without_a_search_only_what_had_no_rival_is_guaranteed() {
    let report = explain(&["--once", "--virtual-time"], &["setTimeout(f, 0); setImmediate(f);"]);
    assert_eq!(orders(&report), json!(["guaranteed", "unknown", "guaranteed"]));
}
