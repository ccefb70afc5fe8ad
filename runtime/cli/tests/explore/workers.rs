//! Workers under the schedule.

use crate::*;

/// A script whose main thread has `worker`, and whose worker has `post`.
fn with_worker(main: &str, worker: &str) -> String {
    format!(
        "const {{ Worker, isMainThread, parentPort }} = require('worker_threads'), fs = require('fs');
        const post = (text) => parentPort.postMessage(text);
        if (isMainThread) {{ const worker = new Worker(__filename); {main} }} else {{ {worker} }}"
    )
}

const PRINT: &str = "worker.on('message', console.log);";

#[test]
fn a_worker_races_with_a_timer() {
    let main = "worker.on('message', (text) => { console.log(text); process.exit(); });
        setTimeout(() => { console.log('timer'); process.exit(); }, 60);";
    assert_outputs(&with_worker(main, "post('worker');"), &["timer\n", "worker\n"]);
}

#[test]
fn a_workers_timers_cost_no_waiting_and_keep_their_order() {
    let worker = "setTimeout(post, 3_600_000, 'hour'); setTimeout(post, 1000, 'second');";
    let main = format!("{PRINT} setTimeout(console.log, 60_000, 'minute');");
    assert_outputs(&with_worker(&main, worker), &["second\nminute\nhour\n"]);
}

#[test]
fn a_workers_own_races_are_explored() {
    let worker = "let text = ''; const add = (word) => (text += word).length === 2 && post(text);
        fs.stat('.', () => add('a')); fs.stat('.', () => add('b'));";
    assert_outputs(&with_worker(PRINT, worker), &["ab\n", "ba\n"]);
}

#[test]
fn a_workers_timer_can_get_ahead_of_one_that_is_a_moment_shorter() {
    let main = "worker.once('message', () => {
          worker.postMessage('go');
          const end = (text) => { console.log(text); process.exit(); };
          worker.on('message', end);
          setTimeout(end, 500, 'main');
        });";
    for (delay, outputs) in [(501, &["main\n", "worker\n"][..]), (520, &["main\n"])] {
        let worker = format!("parentPort.once('message', () => setTimeout(post, {delay}, 'worker')); post('ready');");
        assert_outputs(&with_worker(main, &worker), outputs);
    }
}

#[test]
fn a_worker_can_write_between_two_synchronous_calls() {
    let add = "fs.writeFileSync('count', String(Number(fs.readFileSync('count', 'utf8')) + 1));";
    let main = format!(
        "fs.writeFileSync('count', '0');
        worker.on('online', () => {{ {add} }}).on('exit', () => console.log(fs.readFileSync('count', 'utf8')));"
    );
    let (_, report) = explore_source(&with_worker(&main, add), &["--late=1"]);
    assert_eq!((outputs(&report), &report["late"]), (["1\n", "2\n"].into(), &1.into()), "{report:#}");
}

#[test]
fn a_worker_can_serve_the_main_thread() {
    let worker = "const server = require('net').createServer((socket) => { socket.end('served'); server.close(); });
        server.listen(3000, '127.0.0.1');";
    let main = "worker.on('online', () => require('net').connect(3000, '127.0.0.1')
        .on('data', (data) => console.log(String(data))).on('error', (error) => { console.log(error.code); process.exit(); }));";
    assert_outputs(&with_worker(main, worker), &["ECONNREFUSED\n", "served\n"]);
}

#[test]
fn memory_that_threads_share_is_not_claimed() {
    let source = "new (require('worker_threads').Worker)(`setTimeout(() => console.log('done'), 1)`,
        { eval: true, workerData: new SharedArrayBuffer(4) });";
    let (_, report) = explore_source(source, &["--runs=1"]);
    assert_eq!(outputs(&report), ["done\n"].into());
    assert_incomplete_because(&report, "memory shared between threads");
}
