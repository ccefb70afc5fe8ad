//! The orders that a script can have.

use crate::support::Run;
use crate::*;

#[test]
fn each_race_has_exactly_its_listed_outputs_and_each_replays() {
    for script in scripts("conformance/races") {
        let report: Value = serde_json::from_str(&run_race(&script, &EXPLORE)).unwrap();
        let expected = fs::read_to_string(script.with_extension("expected")).unwrap();
        assert_eq!(report["complete"], true, "{script:?}: {}", report["incompleteBecause"]);
        assert_eq!(outputs(&report), expected.split("--- or ---\n").collect(), "{script:?}");
        for outcome in outcomes(&report) {
            assert_eq!(
                run_race(&script, &["--replay", text(outcome, "replay")]),
                text(outcome, "stdout"),
                "{script:?}"
            );
        }
    }
}

#[test]
fn each_racy_program_fails_and_its_twin_does_not() {
    for script in scripts("conformance/planted-bugs") {
        let script = script.to_str().unwrap();
        let racy = Run::of(&root(), &[&EXPLORE[..], &["--fail-fast", script]].concat());
        assert_eq!(racy.code, 1, "{script}: {}", racy.stdout);
        let twin = Run::of(&root(), &[&EXPLORE[..], &[script, "fixed"]].concat());
        assert_eq!(twin.code, 0, "{script}: {}", twin.stdout);
    }
}

#[test]
fn a_client_and_a_server_in_one_script_are_under_control() {
    let source = "const http = require('http');
        const server = http.createServer((request, response) => response.end()).listen(0, '127.0.0.1', () => {
          const first = (what) => () => { console.log(what); process.exit(); };
          http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, first('response'));
          setTimeout(first('timeout'), 30);
        });";
    let (code, report) = explore(&Folder::with(&[("both.js", source)]), &["both.js"]);
    assert_eq!((code, outputs(&report)), (0, ["response\n", "timeout\n"].into()), "{report:#}");
}

#[test]
fn a_timer_is_due_after_a_long_computation() {
    let race = "setTimeout(() => console.log('timer'), 30); setImmediate(() => console.log('immediate'));";
    let (timer_first, immediate_first) = ("timer\nimmediate\n", "immediate\ntimer\n");
    assert_outputs(race, &[immediate_first]);
    assert_outputs(
        &format!("{race} Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 36e5);"),
        &[timer_first],
    );
    assert_outputs(&format!("{race} for (let i = 0; i < 4e5; i++);"), &[timer_first, immediate_first]);
    let (_, report) = explore_source(&format!("{race} require('crypto').scryptSync('a', 'b', 32);"), &[]);
    assert_eq!(outcomes(&report)[0]["stdout"], timer_first);
}

#[test]
fn a_chain_of_immediates_runs_between_two_timers_unless_they_are_close() {
    let outputs_with_limit = |limit: u32| {
        let source = format!(
            "let isReady = false;
            setTimeout(() => (isReady = true), 40);
            const limit = setTimeout(() => {{ console.log('gave up'); process.exit(); }}, {limit});
            const check = () => (isReady ? (clearTimeout(limit), console.log('ready')) : setImmediate(check));
            setImmediate(check);"
        );
        let (_, report) = explore_source(&source, &["--late=1", "--runs=150"]);
        outputs(&report).into_iter().collect::<String>()
    };
    assert_eq!(outputs_with_limit(100), "ready\n");
    assert_eq!(outputs_with_limit(42), "gave up\nready\n");
}

#[test]
fn a_timer_can_seem_early_by_the_date_but_only_by_a_millisecond() {
    let source = "const began = Date.now(); setTimeout(() => console.log(Date.now() - began), 100);";
    assert_outputs(source, &["100\n", "99\n"]);
}

#[test]
fn a_message_within_one_thread_is_never_late() {
    let source = "setImmediate(() => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => { console.log('message'); port1.close(); };
          setImmediate(() => console.log('immediate'));
          port2.postMessage(0);
        });";
    assert_outputs(source, &["message\nimmediate\n"]);
}
