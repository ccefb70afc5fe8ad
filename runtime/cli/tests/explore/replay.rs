//! Replay ids, and the virtual clock by itself.

use crate::*;

#[test]
fn ids_of_format_1_keep_their_meaning() {
    let released: Value = serde_json::from_str(include_str!("../fixtures/format-1-ids.json")).unwrap();
    for (script, ids) in released.as_object().unwrap() {
        for (id, output) in ids.as_object().unwrap() {
            let script = root().join("conformance/races").join(script);
            assert_eq!(&run_race(&script, &["--replay", id]), output, "{script:?} {id}");
        }
    }
}

#[test]
fn an_id_of_format_1_has_none_of_the_later_choices() {
    let source = "setTimeout(() => console.log('timer'), 15);
        setImmediate(() => console.log('immediate', new Date().getUTCFullYear()));
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);";
    let run = Folder::with(&[("wait.js", source)]).run(&["--replay", "1-400", "wait.js"]);
    assert_eq!((run.code, run.stdout.as_str()), (0, "immediate 2025\ntimer\n"));
}

#[test]
fn a_replay_has_the_date_and_the_descriptors_of_its_run() {
    let source = "const fs = require('fs');
        setTimeout(() => console.log(Date.now(), performance.timeOrigin, fs.openSync(__filename)), 0);
        setImmediate(() => console.log(fs.openSync(__filename)));";
    let folder = Folder::with(&[("main.js", source)]);
    assert_each_replays(&folder, &explore(&folder, &["main.js"]).1);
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
