//! `minode explore --test`.

use std::process::Command;

use crate::support::Run;
use crate::*;

const PRELUDE: &str = "\
const { test, describe, before, after } = require('node:test'), assert = require('assert'), fs = require('fs');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
";

/// Lines 3 to 8 of a file.
const WARM_ENTRY: &str = "\
describe('cache', () => test(`it's <warm> (soon)`, async () => {
  let warm = false;
  fs.stat('.', () => (warm = true));
  await sleep(20);
  assert.equal(warm, true);
}));
";

fn project(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    files.iter().for_each(|(name, source)| folder.write(name, &format!("{PRELUDE}{source}")));
    folder
}

fn explore_tests(folder: &Folder, options: &[&str]) -> (i32, Value) {
    explore(folder, &[&["--test"], options].concat())
}

fn named<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut tests = report["tests"].as_array().unwrap().iter();
    tests.find(|test| test["name"] == name).unwrap_or_else(|| panic!("no {name} in {report:#}"))
}

fn assert_verdicts(report: &Value, expected: &[(&str, &str)]) {
    let tests = report["tests"].as_array().unwrap().iter();
    let verdicts: Vec<_> = tests.map(|test| (text(test, "name"), text(test, "verdict"))).collect();
    assert_eq!(verdicts, expected, "{report:#}");
}

/// Gives a command to a shell, as someone who pastes it would.
fn paste(folder: &Folder, command: &str) -> Run {
    let script = format!("minode() {{ \"$MINODE\" \"$@\"; }}; {command}");
    let mut shell = Command::new("sh");
    Run::from(shell.args(["-c", &script]).env("MINODE", minode(folder.path()).get_program()).current_dir(folder.path()))
}

#[test]
fn a_healthy_suite_is_cleared() {
    let reads = "for (const n of [1, 2]) test('reads', () => Promise.all([1, 2].map(() => fs.promises.stat('.'))));";
    let folder = project(&[("a.test.js", reads), ("b.test.js", "test('adds', () => {}); test.skip('later');")]);
    let (code, report) = explore_tests(&folder, &[]);
    assert_verdicts(&report, &[("reads", "passes"), ("reads", "passes"), ("adds", "passes"), ("later", "skipped")]);
    let (reads, adds) = (named(&report, "reads"), named(&report, "adds"));
    assert!(reads["late"].as_u64() >= Some(1) && reads["schedules"].as_u64() > Some(1), "{report:#}");
    assert_eq!((code, &adds["schedules"], &adds["complete"]), (0, &1.into(), &true.into()));
    assert_eq!((text(adds, "file"), &adds["line"]), ("b.test.js", &3.into()));
}

#[test]
fn a_flaky_test_has_a_cause_and_a_replay() {
    let folder = project(&[("a.test.js", &format!("{WARM_ENTRY}test('other', () => fs.promises.stat('.'));"))]);
    let (code, report) = explore_tests(&folder, &["--junit=report.xml"]);
    assert_verdicts(&report, &[("cache › it's <warm> (soon)", "flaky"), ("other", "passes")]);
    let flaky = &report["tests"][0];
    assert_eq!(
        (code, text(&flaky["causes"][0], "call"), text(&flaky["causes"][0], "at")),
        (1, "fs.stat", "a.test.js:5")
    );
    assert!(text(flaky, "failure").starts_with("AssertionError at a.test.js:7"), "{flaky:#}");

    let command = text(flaky, "command");
    let alone = paste(&folder, command);
    assert!(alone.code == 1 && alone.stdout.contains("<warm>") && !alone.stdout.contains("other"), "{}", alone.stdout);
    let with_others = folder.run(&["--replay", text(flaky, "replay"), "--test", "a.test.js"]);
    assert!(with_others.code == 1 && with_others.stdout.contains("other"), "{}", with_others.stdout);
    assert_eq!(paste(&folder, &command.replacen("minode", "minode explain --html page.html", 1)).code, 1);
    assert!(folder.read("page.html").contains("fs.stat"));

    let xml = folder.read("report.xml");
    assert!(xml.contains(r#"tests="2" failures="1""#) && xml.contains(r#"<failure type="flaky""#), "{xml}");
    assert!(xml.contains("&#60;warm&#62;") && !xml.contains("<warm>"), "{xml}");
    let table = folder.run(&["explore", "--test", "--time=10m", "--run-timeout=2m"]);
    assert!(table.stdout.contains("FLAKY    cache › it's <warm> (soon)   a.test.js:3"), "{}", table.stdout);
    assert!(table.stdout.contains("--test-name-pattern") && table.stderr.contains("[1/1, 1 flaky]"));

    folder.write("a.test.js", &format!("{PRELUDE}test('renamed', () => {{}});"));
    assert!(folder.run(&["--replay", text(flaky, "replay"), "--test", "a.test.js"]).stderr.contains("has not run"));
}

#[test]
fn what_one_part_leaves_behind_can_fail_a_later_test() {
    let leak = "test('writes', async () => { fs.writeFile('out', 'x', () => {}); await sleep(5); });
        test('reads', () => assert.equal(fs.readFileSync('out', 'utf8'), 'x'));";
    let hook = "describe('suite', () => {
          const order = [];
          before(() => Promise.all([1, 2].map((n) => fs.promises.stat('.').then(() => order.push(n)))));
          test('counts', () => assert.equal(order.length, 2));
          test('orders', () => assert.deepEqual(order, [1, 2]));
        });";
    let folder = project(&[("a.test.js", leak), ("b.test.js", hook)]);
    let (_, report) = explore_tests(&folder, &["--late=1"]);
    let suite = [("suite › counts", "passes"), ("suite › orders", "flaky")];
    assert_verdicts(&report, &[[("writes", "passes"), ("reads", "flaky")], suite].concat());
    assert_eq!(named(&report, "reads")["causes"][0]["call"], "fs.writeFile");
    for name in ["reads", "suite › orders"] {
        assert_eq!(paste(&folder, text(named(&report, name), "command")).code, 1);
    }
}

#[test]
fn a_runners_timeout_is_no_race_but_a_hang_is() {
    let source =
        "test('just in time', { timeout: 2000 }, async () => { await sleep(1995); await fs.promises.stat('.'); });
        test('many turns', { timeout: 1000 }, async () => {
          const idle = setTimeout(() => {}, 1100);
          for (let n = 0; n < 600; n++) await new Promise(setImmediate);
          clearTimeout(idle);
        });
        test('tight', { timeout: 20 }, () => fs.promises.stat('.'));
        test('listens late', { timeout: 5000 }, async () => {
          const events = new (require('events'))();
          setTimeout(() => events.emit('go'), 5);
          await fs.promises.stat('.');
          await new Promise((resolve) => events.on('go', resolve));
        });";
    let (_, report) = explore_tests(&project(&[("a.test.js", source)]), &["--late=1"]);
    let expected =
        [("just in time", "passes"), ("many turns", "passes"), ("tight", "flaky"), ("listens late", "flaky")];
    assert_verdicts(&report, &expected);
}

#[test]
fn failures_and_what_could_not_be_covered_are_told_apart() {
    let child = "for (const n of [1, 2]) test('child', () => require('child_process').execSync('true'));
        test('fine', () => {});";
    let folder = project(&[("a.test.js", child)]);
    let (code, report) = explore_tests(&folder, &[]);
    assert_verdicts(&report, &[("child", "skipped"), ("child", "skipped"), ("fine", "passes")]);
    assert!(code == 0 && text(named(&report, "child"), "uncovered").contains("--allow-child"), "{report:#}");
    assert_eq!(explore_tests(&folder, &["--late=1"]).0, 3);

    let folder = project(&[
        ("a.test.js", "test('wrong', () => assert.equal(1, 2)); test('dice', () => assert.ok(Math.random() > 0.5));"),
        ("b.test.js", "require('./gone');"),
    ]);
    let (code, report) = explore_tests(&folder, &[]);
    assert_verdicts(&report, &[("wrong", "fails"), ("dice", "flaky"), ("b.test.js", "fails")]);
    assert!(code == 1 && text(named(&report, "b.test.js"), "failure").contains("./gone"), "{report:#}");
    for args in [&["explore", "--test"][..], &["explore", "--test", "gone.js"], &["explore", "--junit=x", "-e", "1"]] {
        assert_eq!(Folder::with(&[]).run(args).code, 2, "{args:?}");
    }
}

#[test]
fn deeper_runs_keep_to_their_budget_and_leave_a_test_covered() {
    let source = "const http = require('http');
        for (const name of 'abc') test(name, (_, done) => {
          const server = http.createServer((request, response) => {
            request.resume().on('end', () => setImmediate(done));
            setTimeout(() => response.end(), 0);
          });
          const read = (response) => response.resume().on('end', () => server.close());
          server.listen(0, '127.0.0.1', () => http.get(`http://127.0.0.1:${server.address().port}`, read));
        });";
    let folder = project(&[("a.test.js", source)]);
    let schedules = |options: &[&str]| {
        let (_, report) = explore_tests(&folder, &[&["--jobs=1", "--runs=300", "--time=120s"], options].concat());
        assert_eq!(report["counts"]["passes"], 3, "{report:#}");
        named(&report, "b")["schedules"].as_u64().unwrap()
    };
    assert!(schedules(&[]) <= schedules(&["--late=1"]) + 101);
}

#[test]
fn a_deeper_race_needs_a_deeper_bound() {
    let source = "test('reversed', async () => {
          const order = [];
          await Promise.all([1, 2, 3].map((n) => fs.promises.stat('.').then(() => order.push(n))));
          assert.notDeepEqual(order, [3, 2, 1]);
        });";
    let folder = project(&[("a.test.js", source)]);
    let (code, report) = explore_tests(&folder, &["--late=1"]);
    assert_eq!((code, &report["tests"][0]["late"], &report["complete"]), (0, &1.into(), &false.into()));
    let (code, report) = explore_tests(&folder, &["--late=2"]);
    assert_eq!((code, report["tests"][0]["causes"].as_array().unwrap().len()), (1, 2));
}

/// Each test ends with its connection in another state, and each run of the next one needs that for itself.
#[test]
fn sockets_that_outlast_a_test_are_copied_for_each_run() {
    let source = "const net = require('net'), { once } = require('events');
        process.on('SIGTERM', () => {});
        describe('echo', () => {
          const server = net.createServer({ allowHalfOpen: true }), ends = [];
          let client, peer;
          const read = async (socket) => String((await once(socket.resume(), 'data'))[0]);
          before(() => once(server.listen(0), 'listening'));
          after(() => server.close());
          test('connects', async () => {
            client = net.connect({ port: server.address().port, host: '127.0.0.1', allowHalfOpen: true });
            [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
          });
          test('leaves bytes', () => { client.write('left'); fs.writeSync(3, 'x'); });
          test('finds them', async () => { assert.equal(await read(peer), 'left'); client.end('last'); });
          test('finds the end', async () => {
            const ended = once(peer, 'end');
            assert.equal(await read(peer), 'last');
            await ended;
            peer.end('reply');
          });
          test('finds the reply', async () => {
            const closed = Promise.all([once(client, 'close'), sleep(5)]);
            assert.equal(await read(client), 'reply');
            await closed;
          });
        });";
    let folder = project(&[("a.test.js", source)]);
    let report = paste(&folder, &format!("minode {} --test --late=2 --jobs=1 3>>count", EXPLORE.join(" "))).json();
    assert_eq!(report["counts"]["passes"], 5, "{report:#}");
    assert!(named(&report, "echo › finds the reply")["schedules"].as_u64() > Some(1), "{report:#}");
    assert_eq!(folder.read("count"), "xx", "the survey and the server each run a test without choices once");
}
