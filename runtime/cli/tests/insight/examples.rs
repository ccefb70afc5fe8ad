//! Each script in `examples/` shows what it says it shows.

use minode_conformance::check;

use crate::support::{Run, assert_all_pass, root, runtime};

#[test]
fn the_quizzes_give_the_same_answer_on_every_run() {
    let quizzes = ["examples/quiz-1.cjs", "examples/quiz-2.cjs", "examples/quiz-3.cjs", "examples/quiz-4.cjs"];
    assert_all_pass(&quizzes, |case| check::against_recording(case, &runtime(), 20));
}

#[test]
fn what_needs_no_pool_thread_gets_past_stuck_reads() {
    let examples = ["examples/stuck-pool-dns.cjs", "examples/keep-alive.cjs"];
    assert_all_pass(&examples, |case| check::against_recording(case, &runtime(), 1));
}

#[test]
fn a_login_burst_delays_a_read_and_a_limiter_does_not() {
    let stdout = Run::of(&root(), &["examples/login-burst.cjs"]).stdout;
    let ahead = |line: &str| line.split_once("after ")?.1.split_once(' ')?.0.parse::<u32>().ok();
    let counts: Vec<_> = stdout.lines().filter_map(ahead).collect();
    assert!(matches!(counts[..], [33..=36, 0..=16]), "{stdout}");
}
