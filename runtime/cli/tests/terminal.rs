//! The runtime on a pseudo-terminal.

mod support;

use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use support::pty::Terminal;
use support::{minode, root};

/// Starts `script`, and waits for the line that it prints when it is ready.
fn start(script: &str, ready: &str) -> Terminal {
    let mut command = minode(&root());
    command.args(["-e", script]);
    let mut terminal = Terminal::start(command);
    terminal.wait_until(|terminal| terminal.screen().cursor_position() == (1, 0));
    assert_eq!(terminal.text(), ready);
    terminal
}

#[test]
fn lines_arrive_whole_and_end_with_control_d() {
    let mut terminal = start(
        "console.log(process.stdin.isTTY, process.stdout.isTTY);
         process.stdin.on('data', (line) => console.log(JSON.stringify(`${line}`))).on('end', () => console.log('end'))",
        "true true",
    );
    terminal.press("one\r");
    terminal.wait_for(r#"\n""#);
    terminal.press("\x04");
    assert!(terminal.wait_for_exit().success());
    assert_eq!(terminal.text(), "true true\none\n\"one\\n\"\nend");
}

#[test]
fn raw_mode_gives_single_keys_and_is_undone_at_exit() {
    let mut terminal = start(
        "process.stdin.setRawMode(true).once('data', (key) => { console.log(key[0]); process.exit(); });
         console.log(process.stdin.isRaw)",
        "true",
    );
    assert!(!terminal.is_restored());
    terminal.press("\x03");
    assert!(terminal.wait_for_exit().success());
    assert_eq!(terminal.text(), "true\n3");
    assert!(terminal.is_restored());
}

#[test]
fn raw_mode_is_undone_when_the_process_is_terminated() {
    let mut terminal = start("process.stdin.setRawMode(true).resume(); console.log('raw')", "raw");
    terminal.signal(Signal::TERM);
    assert_eq!(terminal.wait_for_exit().signal(), Some(libc::SIGTERM));
    assert!(terminal.is_restored());
}

#[test]
fn a_resize_is_an_event() {
    let mut terminal = start(
        "const report = () => console.log(process.stdout.getWindowSize().join());
         process.stdout.on('resize', () => { report(); process.stdin.pause(); });
         process.stdin.resume();
         report()",
        "160,600",
    );
    terminal.resize(100, 30);
    let status = terminal.wait_for_exit();
    assert!(status.success(), "{status}");
    assert_eq!(terminal.text(), "160,600\n100,30");
}
