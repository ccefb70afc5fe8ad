//! The bounds and the reductions of the search, and what it claims.

use crate::*;

/// A server that calls `handle` and stops after two answers, and `ask(path, callback)`.
const HTTP: &str = "const http = require('http');
    let answers = 0;
    const ask = (path, hear) => http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false }, (response) => {
      hear(response.resume());
      if (++answers === 2) server.close();
    });
    const server = http.createServer((request, response) => { handle(request); response.end(); });";

#[test]
fn late_makes_the_bound_the_claim() {
    let source = "const seen = [];
        for (const name of 'abc') require('fs').stat('.', () => seen.push(name));
        process.on('exit', () => { console.log(seen.join('')); process.exitCode = seen[0] === 'c' ? 1 : 0; });";
    let (code, report) = explore_source(source, &["--late=1"]);
    assert_eq!((code, &report["late"]), (0, &Value::from(1)));
    assert_eq!(outputs(&report), ["abc\n", "acb\n", "bac\n", "bca\n"].into());
    assert_incomplete_because(&report, "--late");
    let (code, report) = explore_source(source, &["--late=2"]);
    assert_eq!((code, outputs(&report).len(), &report["complete"]), (1, 6, &Value::Bool(true)));
}

#[test]
fn a_search_that_is_cut_off_says_how_deep_it_got() {
    let source = "for (let i = 0; i < 4; i++) require('fs').stat('.', () => console.log(i));";
    for (options, late) in [(&["--runs=3"][..], 0), (&["--runs=3", "--late=1"], 0), (&["--runs=25", "--late=3"], 1)] {
        let (code, report) = explore_source(source, options);
        assert_eq!(
            (code, &report["late"], &report["always"]),
            (3, &Value::from(late), &Value::Array(Vec::new())),
            "{report:#}"
        );
        assert_incomplete_because(&report, "--runs");
    }
}

#[test]
fn stretches_are_explored_one_by_one_before_they_are_combined() {
    let source = "const fs = require('fs/promises');
        const test = (name) => Promise.all([...'abc'].map((part) => fs.stat('.').then(() => console.log(name + part))));
        (async () => { for (const name of '123') await test(name); })();";
    let (code, report) = explore_source(source, &["--runs=150"]);
    assert_eq!((code, &report["stretches"]), (3, &Value::from(3)), "{}", report["incompleteBecause"]);
    assert!(outputs(&report).contains("1a\n1b\n1c\n2a\n2b\n2c\n3c\n3b\n3a\n"));
}

#[test]
fn two_requests_need_few_schedules() {
    let source = format!(
        "{HTTP} const handle = (request) => console.log('serve', request.url);
        server.listen(0, '127.0.0.1', () => ['/a', '/b'].forEach((path) => ask(path, () => console.log('hear', path))));"
    );
    let (code, report) = explore_source(&source, &[]);
    assert_eq!((code, outputs(&report).len()), (0, 6), "{report:#}");
    assert!(report["schedules"].as_u64() < Some(100), "{}", report["schedules"]);
}

#[test]
fn a_quiet_event_is_moved_if_the_program_can_tell() {
    let pair = "const net = require('net');
        const server = net.createServer().listen(0, '127.0.0.1', () => start(() => net.connect(server.address().port, '127.0.0.1')));";
    let by_an_immediate = "const start = (connect) => {
          const client = connect();
          setImmediate(() => { console.log(client.connecting); process.exit(); });
        };";
    let by_another_socket = "const start = (connect) => {
          const [first, second, third] = [connect(), connect(), connect()];
          third.on('connect', () => { console.log(first.connecting && second.connecting); process.exit(); });
        };";
    for looker in [by_an_immediate, by_another_socket] {
        assert_outputs(&format!("{looker}\n{pair}"), &["false\n", "true\n"]);
    }
}

#[test]
fn a_call_that_waits_for_a_thread_can_still_finish_first() {
    let script = "for (const name of 'abc') require('fs').readFile(__filename, () => process.stdout.write(name));";
    let folder = Folder::with(&[("main.js", &format!("process.env.UV_THREADPOOL_SIZE = 2; {script}"))]);
    let (_, report) = explore(&folder, &["main.js"]);
    assert_eq!(outputs(&report), ["abc", "acb", "bac", "bca", "cab", "cba"].into());
}

#[test]
fn the_reductions_lose_no_output() {
    let source = "const fs = require('fs');
        fs.writeFile('ready.txt', 'x', () => console.log('written'));
        fs.readFile('ready.txt', 'utf8', (error, text) => console.log(error?.code ?? `[${text}]`));";
    let [(_, reduced), (_, unreduced)] = [&[][..], &["--unreduced"]].map(|options| explore_source(source, options));
    assert_eq!((&reduced["complete"], &unreduced["complete"]), (&Value::Bool(true), &Value::Bool(true)));
    assert_eq!((outputs(&reduced), outputs(&reduced).len()), (outputs(&unreduced), 6));
}

#[test]
fn seeds_are_sampled_if_chance_decides_a_delay_or_the_ending() {
    let delays = "for (const name of 'ab') setTimeout(() => console.log(name), 1 + Math.random() * 1000);";
    let folder = Folder::with(&[("main.js", delays)]);
    let (code, report) = explore(&folder, &["main.js"]);
    assert_eq!((code, outputs(&report)), (0, ["a\nb\n", "b\na\n"].into()));
    assert_incomplete_because(&report, "sampled");
    assert_each_replays(&folder, &report);

    assert_eq!(explore_source("if (Math.random() < 0.1) throw new Error('unlucky');", &[]).0, 1);
    let (code, report) = explore_source("console.log(Math.random());", &[]);
    assert_eq!((code, outputs(&report).len(), &report["seeds"]["explored"]), (0, 1, &Value::from(0)));
}
