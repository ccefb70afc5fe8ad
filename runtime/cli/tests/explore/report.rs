//! What the report says of a failure.

use serde_json::json;

use crate::*;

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

fn failing(report: &Value) -> &Value {
    outcomes(report).iter().find(|outcome| !outcome["failure"].is_null()).unwrap_or_else(|| panic!("{report:#}"))
}

#[test]
fn a_cause_inside_a_package_is_named_by_the_users_lines_and_its_file() {
    let package = "const fs = require('fs/promises');
        exports.save = async (text) => { await null; await fs.writeFile('state.txt', text); };";
    let main = "const { save } = require('store');
        const older = save('older');
        const newer = save('newer');
        Promise.all([older, newer]).then(() => require('assert').strictEqual(require('fs').readFileSync('state.txt', 'utf8'), 'newer'));";
    let folder = Folder::with(&[("main.js", main)]);
    fs::create_dir(folder.path().join("node_modules")).unwrap();
    folder.write("node_modules/store.js", package);
    let (_, report) = explore(&folder, &["--fail-fast", "main.js"]);
    assert_eq!(failing(&report)["failure"], "AssertionError at main.js:4: expected 'newer', got 'older'");
    let cause = json!({
        "at": "main.js:2", "call": "fs.promises.writeFile", "path": "./state.txt", "via": "store.js:2",
        "overtakenBy": "main.js:3", "overtakingCall": "fs.promises.writeFile",
    });
    assert_eq!(failing(&report)["causes"], json!([cause]));
}

#[test]
fn a_long_wait_is_one_cause_and_a_short_id() {
    let source = "let turns = 0;
        require('fs').stat('.', () => { process.exitCode = turns > 11 ? 1 : 0; turns = Infinity; });
        (function turn() { if (++turns < 15) setImmediate(turn); })();";
    let (_, report) = explore_source(source, &[]);
    assert_eq!(
        failing(&report)["departures"],
        json!(["fs.stat of . (main.js:2) is late: setImmediate (main.js:3) runs first"])
    );
    assert!(text(failing(&report), "replay").len() < 24, "{report:#}");
}

#[test]
fn outputs_that_fail_in_one_way_are_grouped() {
    let source = "const seen = [];
        for (const name of 'abc') require('fs').stat('.', () => seen.push(name));
        process.once('beforeExit', () => {
          console.log(seen.join(''));
          if (seen[0] === 'b') throw new RangeError(seen.join(''));
          if (seen[0] === 'c') throw new TypeError(seen.join(''));
        });";
    let (_, report) = explore_source(source, &[]);
    let groups = report["failures"].as_array().unwrap().iter();
    let groups: BTreeSet<_> =
        groups.map(|group| (&text(group, "failure")[..18], group["outcomes"].as_array().unwrap().len())).collect();
    assert_eq!(groups, [("RangeError at main", 2), ("TypeError at main.", 2)].into());
}

#[test]
fn a_failed_test_is_named_with_its_values() {
    let source = "require('node:test')('is ready', async () => {
          let state = 'starting';
          require('fs').stat('.', () => { state = 'ready'; });
          await require('timers/promises').setTimeout(20);
          require('assert').strictEqual(state, 'ready');
        });";
    let (_, report) = explore_source(source, &["--fail-fast"]);
    assert_eq!(failing(&report)["failure"], "test \"is ready\" at main.js:5: expected 'ready', got 'starting'");
}
