//! `--test` on files that were written for jest, vitest and mocha.

mod support;

use std::fs;
use std::path::Path;

use support::{Folder, Run, root};

/// Copies a fixture, without the files that need the real packages.
fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name == "node_modules" || name.starts_with("installed.") {
            continue;
        }
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(name));
        } else {
            fs::copy(entry.path(), to.join(name)).unwrap();
        }
    }
}

fn with_stand_ins(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    copy(&root().join("runtime/cli/tests/fixtures/suites/stand-ins"), &folder.path().join("node_modules"));
    folder
}

/// Runs a fixture, each of whose titles says what its verdict must be.
fn assert_verdicts(project: &str, count: usize) {
    let folder = with_stand_ins(&[]);
    copy(&root().join("runtime/cli/tests/fixtures/suites/projects").join(project), folder.path());
    let reporter = root().join("conformance/checks/suites/verdicts.mjs");
    let run = folder.run(&["--test", &format!("--test-reporter={}", reporter.display())]);
    let tests: Vec<serde_json::Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for test in &tests {
        let name = test["name"].as_str().unwrap();
        let marks = [("fails:", "failed"), ("skipped:", "skipped")];
        let wanted = marks.iter().find(|(mark, _)| name.contains(mark)).map_or("passed", |(_, verdict)| verdict);
        assert_eq!(test["verdict"], wanted, "{test:#}");
    }
    assert_eq!(tests.len(), count, "{}{}", run.stdout, run.stderr);
    assert_eq!(run.code, i32::from(tests.iter().any(|test| test["verdict"] == "failed")));
}

#[test]
fn jest() {
    assert_verdicts("jest", 35);
}

#[test]
fn jest_with_typescript() {
    assert_verdicts("jest-typescript", 4);
}

#[test]
fn vitest() {
    assert_verdicts("vitest", 27);
}

#[test]
fn mocha() {
    assert_verdicts("mocha", 16);
}

#[test]
fn mocha_with_typescript() {
    assert_verdicts("mocha-typescript", 2);
}

fn assert_fails_with(run: &Run, text: &str) {
    let output = format!("{}{}", run.stdout, run.stderr);
    assert!(run.code == 1 && output.contains(text), "no {text:?} in:\n{output}");
}

#[test]
fn a_setting_that_is_lacking_is_refused_by_name() {
    let jest = ("package.json", r#"{ "devDependencies": { "jest": "*" } }"#);
    let cases: [(&[(&str, &str)], &str); 8] = [
        (&[("package.json", r#"{ "jest": { "testEnvironment": "jsdom" } }"#)], "testEnvironment 'jsdom'"),
        (&[("package.json", r#"{ "scripts": { "test": "jest --env=jsdom" } }"#)], "testEnvironment 'jsdom'"),
        (&[jest, ("a.test.js", "/** @jest-environment jsdom */ test('a', () => {})")], "testEnvironment 'jsdom'"),
        (&[("jest.config.json", r#"{ "transform": { "vue$": "vue-jest" } }"#)], "transform 'vue-jest'"),
        (&[jest, (".babelrc", r#"{ "presets": ["@babel/env", "@babel/preset-flow"] }"#)], "'@babel/preset-flow'"),
        (&[("vitest.config.js", "export default { test: { environment: 'happy-dom' } }")], "environment 'happy-dom'"),
        (
            &[("vitest.config.js", "import vue from '@vitejs/plugin-vue'; export default { plugins: [vue()] }")],
            "plugin '@vitejs/plugin-vue'",
        ),
        (&[(".mocharc.json", r#"{ "ui": "qunit" }"#)], "ui 'qunit'"),
    ];
    for (files, named) in cases {
        assert_fails_with(&with_stand_ins(files).run(&["--test"]), named);
    }
}

#[test]
fn a_runner_that_is_not_installed_is_named() {
    let folder = Folder::with(&[("package.json", "{}"), ("a.test.js", "import { test } from 'vitest';")]);
    assert_fails_with(&folder.run(&["--test", "a.test.js"]), "the package 'vitest', which is not installed");
}

#[test]
fn a_file_for_node_test_keeps_its_own_rules_in_a_project_for_another_runner() {
    let folder = with_stand_ins(&[
        ("package.json", "\u{feff}{ \"devDependencies\": { \"jest\": \"*\" } }\r\n"),
        ("a.test.js", "\u{feff}test('for jest', () => jest.resetModules() && undefined);\r\n"),
        ("b.test.js", "require('node:test')('for node', (t) => t.assert.equal(typeof jest, 'undefined'));"),
    ]);
    let run = folder.run(&["--test", "--test-reporter=tap"]);
    assert!(run.code == 0 && run.stdout.contains("# pass 2"), "{}", run.stdout);
}

#[test]
fn a_script_that_a_test_forks_is_no_part_of_the_run() {
    let test = "it('forks', async () => {
          const child = require('child_process').fork('child.js', { silent: true });
          require('assert').equal((await child.stdout.toArray()).join(''), 'undefined undefined\\n');
        });";
    for runner in ["jest", "mocha"] {
        let folder = with_stand_ins(&[
            ("package.json", &format!(r#"{{ "scripts": {{ "test": "{runner}" }} }}"#)),
            ("child.js", "console.log(typeof it, process.env.NODE_TEST_CONTEXT);"),
            ("test/a.test.js", test),
        ]);
        let run = folder.run(&["--test", "--test-reporter=tap"]);
        assert!(run.code == 0 && run.stdout.contains("# pass 1"), "{}", run.stdout);
    }
}

#[test]
fn under_vitest_an_unhandled_rejection_fails_the_run_and_no_test() {
    let test = "import { test } from 'vitest';
                test('a', () => new Promise((resolve) => { Promise.reject(new Error('stray')); setImmediate(resolve); }));";
    let run = with_stand_ins(&[("package.json", "{}"), ("a.test.js", test)]).run(&[
        "--test",
        "--test-reporter=tap",
        "a.test.js",
    ]);
    assert_fails_with(&run, "Error: stray");
    assert!(run.stdout.contains("\nok 1 - a"), "{}", run.stdout);
}

#[test]
fn projects_have_their_own_settings_and_share_a_global_set_up() {
    let folder = with_stand_ins(&[
        (
            "jest.config.js",
            "const part = (name) => ({ testMatch: [`**/${name}.js`], globals: { PART: name } });
             module.exports = { globalSetup: './up.js', globalTeardown: '<rootDir>/down.js', projects: ['a', 'b'].map(part) };",
        ),
        ("up.js", "module.exports = async () => { process.env.UP = 'up'; };"),
        ("down.js", "export default () => require('fs').writeFileSync('down', 'down');"),
        ("a.js", "test(`${PART} ${process.env.UP}`, () => {});"),
        ("b.js", "test(`${PART} ${process.env.UP}`, () => {});"),
    ]);
    let run = folder.run(&["--test", "--test-reporter=tap"]);
    assert!(run.stdout.contains("ok 1 - a up") && run.stdout.contains("ok 2 - b up"), "{}{}", run.stdout, run.stderr);
    assert_eq!(folder.read("down"), "down");
}

#[test]
fn fake_timers_do_not_reach_the_built_in_modules() {
    let script = "globalThis.setTimeout = globalThis.queueMicrotask = globalThis.setImmediate = () => {};
                  require('events').addAbortListener(AbortSignal.abort(), () => console.log('called'));";
    assert_eq!(Folder::with(&[]).run(&["-e", script]).stdout, "called\n");
}
