//! Tests `minode conform` itself. None of this needs Node.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use support::{Folder, minode};

/// Writes a stand-in for Node that prints the given outputs in turn, round and round.
fn fake_node(folder: &Folder, outputs: &[&str]) -> String {
    let cases: String =
        outputs.iter().enumerate().map(|(run, output)| format!("{run}) printf '{output}';; ")).collect();
    let count = outputs.len();
    let script = format!("echo >> runs; case $(( ($(wc -l < runs) - 1) % {count} )) in {cases}esac");
    folder.write("node.sh", &script);
    "sh node.sh".to_owned()
}

#[test]
fn a_mismatch_shows_a_diff_and_fails() {
    let folder = Folder::with(&[
        ("good.cjs", "console.log('a'); process.exitCode = 3;"),
        ("good.expected", "a\nexit: 3\n"),
        ("bad.cjs", "console.log('one'); console.log('two'); console.error('hint');"),
        ("bad.expected", "one\nthree\n"),
        ("unrecorded.cjs", ""),
    ]);
    let run = folder.run(&["conform", "."]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("    one\n  - three\n  + two\n  stderr: hint\n"), "{}", run.stdout);
    assert!(run.stdout.contains("ERROR ./unrecorded.cjs: nothing is recorded"));
    assert!(run.stdout.ends_with("1 passed, 2 failed\n"));

    let report = folder.run(&["conform", "bad.cjs", "good.cjs", "--json"]).json();
    assert_eq!((&report["passed"], &report["failed"]), (&json!(1), &json!(1)));
    assert_eq!(report["cases"][0]["actual"], "one\ntwo\n");
    assert_eq!(report["cases"][1], json!({ "script": "good.cjs", "verdict": "passed" }));
}

#[test]
fn colour_follows_the_environment_and_stays_out_of_the_scripts() {
    let folder = Folder::with(&[("a.cjs", "console.log(1)"), ("a.expected", "1\n")]);
    let stdout = |variables: &[(&str, &str)]| {
        let output = minode(folder.path()).args(["conform", "a.cjs"]).envs(variables.iter().copied()).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(stdout(&[("FORCE_COLOR", "1")]), "\x1b[32m1 passed, 0 failed\x1b[0m\n");
    assert_eq!(stdout(&[("FORCE_COLOR", "0")]), "1 passed, 0 failed\n");
    assert_eq!(stdout(&[("NO_COLOR", "1")]), "1 passed, 0 failed\n");
}

#[test]
fn files_saved_by_a_windows_editor_work() {
    let folder = Folder::with(&[
        ("é b.cjs", "\u{feff}// env: GREETING=hi\r\nconsole.log(process.env.GREETING);\r\n"),
        ("é b.expected", "\u{feff}bye\r\n--- or ---\r\nhi\r\n"),
    ]);
    assert_eq!(folder.run(&["conform", "."]).stdout, "1 passed, 0 failed\n");
}

#[test]
fn a_live_node_is_rerun_before_a_race_is_called_a_mismatch() {
    let folder = Folder::with(&[("race.cjs", "console.log('b')")]);
    let node = fake_node(&folder, &["a\\n", "a\\n", "a\\n", "b\\n"]);
    assert_eq!(folder.run(&["conform", "--node", &node, "race.cjs"]).code, 0);
    assert_eq!(folder.read("runs").len(), 4);
    assert_eq!(folder.run(&["conform", "--node", &node, "--node-runs", "3", "race.cjs"]).code, 1);
}

#[test]
fn a_race_is_recorded_as_a_race() {
    let folder = Folder::with(&[("race.cjs", "console.log('b')"), ("race.expected", "stale\n")]);
    let node = fake_node(&folder, &["b\\n", "a\\n"]);
    let run = folder.run(&["conform", "--record", "--node", &node, "race.cjs"]);
    assert_eq!(run.stdout, "recorded race.cjs: a race of 2 outputs\n1 recorded, 0 failed\n");
    assert_eq!(folder.read("race.expected"), "a\n--- or ---\nb\n");
    let mode = |name| fs::metadata(folder.path().join(name)).unwrap().permissions().mode();
    assert_eq!(mode("race.expected"), mode("race.cjs"));
    assert_eq!(folder.run(&["conform", "--repeat", "3", "race.cjs"]).code, 0);
}

#[test]
fn a_failed_recording_leaves_the_old_one() {
    let folder = Folder::with(&[("slow.cjs", ""), ("slow.expected", "old\n")]);
    let run =
        folder.run(&["conform", "--record", "--node", "sh -c 'echo part; sleep 600'", "--timeout=50ms", "slow.cjs"]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("timed out"), "{}", run.stdout);
    assert_eq!(folder.read("slow.expected"), "old\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn another_runtime_can_be_scored() {
    let folder = Folder::with(&[("a.js", "its own text\n"), ("a.expected", "its own text\n")]);
    assert_eq!(folder.run(&["conform", "--runtime", "cat -u", "a.js"]).code, 0);
    assert!(folder.run(&["conform", "--runtime", "./absent", "a.js"]).stdout.contains("./absent: No such file"));
}

#[test]
fn nodes_outputs_are_held_against_the_explored_set() {
    let race = "setTimeout(() => console.log('t'));\nsetImmediate(() => console.log('i'));";
    let folder = Folder::with(&[("race.cjs", race)]);
    let node = fake_node(&folder, &["t\\ni\\n", "i\\nt\\n"]);
    assert_eq!(folder.run(&["conform", "--explored", "--node", &node, "race.cjs"]).stdout, "1 passed, 0 failed\n");
    let node = fake_node(&folder, &["t\\ni\\n", "t\\nt\\n"]);
    let run = folder.run(&["conform", "--explored", "--node", &node, "race.cjs"]);
    assert!(run.code == 1 && run.stdout.contains("a complete exploration"), "{}", run.stdout);
}

#[test]
fn bad_usage_is_refused() {
    let folder = Folder::with(&[("a.js", "")]);
    let refusals: [(&[&str], &str); 5] = [
        (&[], "name a script"),
        (&["absent.js"], "absent.js: No such file"),
        (&["--repeat", "0", "a.js"], "--repeat takes a whole number"),
        (&["--frob", "a.js"], "bad option: --frob"),
        (&["a.js", "--node"], "--node needs a value"),
    ];
    for (args, message) in refusals {
        let run = folder.run(&[&["conform"], args].concat());
        assert!(run.code == 2 && run.stderr.contains(message), "{args:?}: {}", run.stderr);
    }
}
