//! `minode explore --confirm`. A live run of minode itself stands in for Node.

use crate::*;

const NODE: &str = env!("CARGO_BIN_EXE_minode");

/// It fails only if the first call is overtaken by a chain of five.
const RACE: &str = "\
const fs = require('fs/promises');
let warm = false;
fs.stat('.').then(() => (warm = true));
(async () => {
  for (let step = 0; step < 5; step++) await fs.access('.');
  require('assert').equal(warm, true);
})();
";

fn failing(report: &Value) -> &Value {
    outcomes(report).iter().find(|outcome| outcome["exitCode"] != 0).unwrap_or_else(|| panic!("{report:#}"))
}

#[test]
fn the_kept_file_brings_the_failure_about_even_after_lines_have_moved() {
    let folder = Folder::with(&[("main.js", RACE)]);
    let (code, report) = explore(&folder, &["--late=1", "--confirm", NODE, "--confirm-dir", "my delays", "main.js"]);
    let outcome = failing(&report);
    assert_eq!((code, &outcome["confirmed"]), (1, &Value::Bool(true)), "{report:#}");
    assert!(outcomes(&report)[0]["confirmed"].is_null());

    folder.write("main.js", &format!("// A new line.\n{RACE}"));
    let mut shell = std::process::Command::new("sh");
    let run = shell.current_dir(folder.path()).args(["-c", text(&outcome["onNode"], "command")]).output().unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("false == true"), "{run:?}");
}

#[test]
fn another_failure_confirms_nothing() {
    let folder = Folder::with(&[("main.js", RACE), ("other.js", "throw new Error('unrelated');")]);
    let node = format!("sh -c 'test \"$0\" = --version || exec {NODE} other.js'");
    let (_, report) = explore(&folder, &["--late=1", "--confirm", &node, "--confirm-dir=.", "main.js"]);
    let outcome = failing(&report);
    assert_eq!(outcome["confirmed"], false, "{report:#}");
    assert!(text(&outcome["onNode"], "account").ends_with("another way: Error: unrelated"), "{report:#}");
}

#[test]
fn a_flaky_test_is_confirmed_through_its_runner() {
    let source = "\
        const { test } = require('node:test'), fs = require('fs/promises');
        const warmUp = (state) => fs.stat('.').then(() => (state.warm = true));
        test('waits', () => warmUp({}));
        test('hurries', async (t) => {
          const state = { warm: false };
          warmUp(state);
          for (let step = 0; step < 5; step++) await fs.access('.');
          t.assert.equal(state.warm, true);
        });";
    let folder = Folder::with(&[("a.test.js", source)]);
    let (_, report) = explore(&folder, &["--test", "--late=1", "--confirm", NODE, "--confirm-dir=."]);
    let confirmed: Vec<_> =
        report["tests"].as_array().unwrap().iter().map(|test| test["confirmed"].as_bool()).collect();
    assert_eq!(confirmed, [None, Some(true)], "{report:#}");
    assert!(folder.read("delay-hurries.preload.cjs").contains("at: \"a.test.js:2\",\n    nth: 1,"));
}

#[test]
fn a_file_that_one_run_leaves_does_not_hide_the_race_from_the_next() {
    for place in ["require('os').tmpdir()", "__dirname"] {
        let source = format!(
            "const fs = require('fs/promises'), file = {place} + '/note.txt';
            fs.writeFile(file, '');
            setTimeout(() => fs.access(file), 30);"
        );
        let folder = Folder::with(&[("main.js", &source)]);
        let (_, report) = explore(&folder, &["--late=1", "--confirm", NODE, "--confirm-dir=.", "main.js"]);
        assert_eq!(failing(&report)["confirmed"], true, "{report:#}");
    }
}

#[test]
fn a_servers_second_connection_can_be_the_late_one() {
    let source = "const net = require('net');
        const server = net.createServer((peer) => peer.end()).listen(0, '127.0.0.1');
        const connect = () => net.connect(server.address().port, '127.0.0.1').resume();
        server.on('listening', () => { connect().on('close', () => server.close()); connect(); });";
    let folder = Folder::with(&[("main.js", source)]);
    let (_, report) = explore(&folder, &["--late=1", "--confirm", NODE, "--confirm-dir=.", "main.js"]);
    assert_eq!(failing(&report)["confirmed"], true, "{report:#}");
    assert!(folder.read("delay-main.preload.cjs").contains("skip: 1,"));
}

#[test]
fn a_test_that_waits_for_ever_is_confirmed_by_a_runner_that_does_not_end() {
    let source = "const fs = require('fs/promises');
        require('node:test')('waits', async () => {
          let warm = false;
          fs.stat('.').then(() => (warm = true));
          for (let step = 0; step < 5; step++) await fs.access('.');
          if (!warm) await new Promise(() => require('net').createServer().listen(0, '127.0.0.1'));
        });";
    let folder = Folder::with(&[("a.test.js", source)]);
    let (_, report) = explore(&folder, &["--test", "--late=1", "--confirm", NODE, "--confirm-dir=."]);
    assert_eq!(report["tests"][0]["confirmed"], true, "{report:#}");
}

#[test]
fn a_test_file_that_cannot_load_is_confirmed_by_its_error() {
    let folder = Folder::with(&[("a.test.js", "require('node:test'); throw new TypeError('no database');")]);
    let (_, report) = explore(&folder, &["--test", "--confirm", NODE]);
    assert_eq!(report["tests"][0]["confirmed"], true, "{report:#}");
}

#[test]
fn a_file_that_jest_cannot_load_is_confirmed_by_the_message_in_its_report() {
    let jest = "const report = process.argv.at(-1).replace('--outputFile=', '');
        try {
          require('../../a.test.js');
        } catch ({ message }) {
          require('fs').writeFileSync(report, JSON.stringify({ testResults: [{ assertionResults: [], message }] }));
          process.exitCode = 1;
        }";
    let folder = Folder::with(&[
        ("package.json", r#"{ "scripts": { "test": "jest" } }"#),
        ("node_modules/jest/package.json", r#"{ "version": "30.0.0", "bin": "jest.js" }"#),
        ("node_modules/jest/jest.js", jest),
        ("node_modules/expect/index.js", include_str!("../fixtures/suites/stand-ins/expect/index.js")),
        ("a.test.js", "throw new TypeError('no database');"),
    ]);
    let (_, report) = explore(&folder, &["--test", "--confirm", NODE]);
    assert_eq!(report["tests"][0]["confirmed"], true, "{report:#}");
}

#[test]
fn a_node_that_cannot_start_is_refused_before_the_search() {
    let run = Folder::with(&[("main.js", RACE)]).run(&["explore", "--confirm", "./no-such-node", "main.js"]);
    assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("cannot start ./no-such-node"), "{}", run.stderr);
}
