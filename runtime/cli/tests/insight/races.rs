//! Which orders `minode explain` marks as races. The virtual clock makes each run the same.

use crate::support::Folder;

/// The races in a script, each as the lines that scheduled its two callbacks.
fn races(lines: &[&str]) -> Vec<(u32, u32)> {
    let folder = Folder::with(&[("a.cjs", &format!("const fs = require('fs'), f = () => {{}}; {}", lines.join("\n")))]);
    let report = folder.run(&["explain", "--json", "--virtual-time", "a.cjs"]).json();
    let line_of = |index: &serde_json::Value| {
        let step = &report["steps"][index.as_u64().unwrap() as usize];
        assert_eq!(step["race"], true);
        step["scheduledAt"].as_str().unwrap().trim_start_matches("a.cjs:").parse().unwrap()
    };
    report["races"].as_array().unwrap().iter().map(|race| (line_of(&race["first"]), line_of(&race["second"]))).collect()
}

#[test]
fn a_timer_races_an_immediate_from_the_main_script_only() {
    assert_eq!(races(&["setTimeout(f, 0);", "setImmediate(f);"]), [(1, 2)]);
    assert_eq!(races(&["setTimeout(f, 500);", "setImmediate(f);"]), []);
    assert_eq!(races(&["fs.stat('.', () => {", "setTimeout(f, 0);", "setImmediate(f); });"]), []);
    assert_eq!(races(&["setTimeout(() => {", "setTimeout(f, 0);", "setImmediate(f); });"]), []);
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
    assert_eq!(races(&["setTimeout(f, 10);", "setTimeout(() => setTimeout(f, 6), 5);"]), []);
}

#[test]
fn pool_calls_race_unless_there_is_one_thread() {
    assert_eq!(races(&["fs.stat('.', f);", "fs.stat('.', f);"]), [(1, 2)]);
    assert_eq!(races(&["process.env.UV_THREADPOOL_SIZE = 1; fs.stat('.', f);", "fs.stat('.', f);"]), []);
    assert_eq!(races(&["fs.stat('.', () =>", "fs.stat('.', f));"]), []);
}

#[test]
fn a_pool_call_races_only_a_timer_that_is_due_soon() {
    assert_eq!(races(&["fs.stat('.', f);", "setTimeout(f, 20);"]), [(1, 2)]);
    assert_eq!(races(&["fs.stat('.', f);", "setTimeout(f, 1000);"]), []);
}
