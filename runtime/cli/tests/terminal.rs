//! The runtime on a pseudo-terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

/// A script whose three standard descriptors are a new terminal of 80 by 24.
struct Session {
    child: Child,
    screen: BufReader<File>,
}

impl Session {
    fn start(script: &str) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let open = || File::options().read(true).write(true).open(&name).unwrap();
        resize(&master, 80, 24);
        let mut command = Command::new(env!("CARGO_BIN_EXE_minode"));
        command.args(["-e", script]).env("NO_COLOR", "1").stdin(open()).stdout(open()).stderr(open());
        Self { child: command.spawn().unwrap(), screen: BufReader::new(master.into()) }
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.screen.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    fn type_keys(&mut self, keys: &str) {
        self.screen.get_mut().write_all(keys.as_bytes()).unwrap();
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    fn echoes(&self) -> bool {
        tcgetattr(self.screen.get_ref()).unwrap().local_modes.contains(LocalModes::ECHO)
    }
}

fn resize(terminal: impl std::os::fd::AsFd, columns: u16, rows: u16) {
    tcsetwinsize(terminal, Winsize { ws_col: columns, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
}

#[test]
fn lines_arrive_whole_and_end_with_control_d() {
    let mut session = Session::start(
        "console.log(process.stdin.isTTY, process.stdout.isTTY);
         process.stdin.on('data', (line) => console.log(JSON.stringify(`${line}`))).on('end', () => console.log('end'))",
    );
    assert_eq!(session.line(), "true true");
    session.type_keys("one\r");
    assert_eq!([session.line(), session.line()], ["one", r#""one\n""#]);
    session.type_keys("\x04");
    assert_eq!(session.line(), "end");
    assert!(session.child.wait().unwrap().success());
}

#[test]
fn raw_mode_gives_single_keys_and_is_undone_at_exit() {
    let mut session = Session::start(
        "process.stdin.setRawMode(true).once('data', (key) => { console.log(key[0]); process.exit(); });
         console.log(process.stdin.isRaw)",
    );
    assert_eq!(session.line(), "true");
    assert!(!session.echoes());
    session.type_keys("\x03");
    assert_eq!(session.line(), "3");
    assert!(session.child.wait().unwrap().success());
    assert!(session.echoes());
}

#[test]
fn raw_mode_is_undone_when_the_process_is_terminated() {
    let mut session = Session::start("process.stdin.setRawMode(true).resume(); console.log('raw')");
    assert_eq!(session.line(), "raw");
    session.signal(Signal::TERM);
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&session.child.wait().unwrap()), Some(libc::SIGTERM));
    assert!(session.echoes());
}

#[test]
fn a_resize_is_an_event() {
    let mut session = Session::start(
        "const report = () => console.log(process.stdout.getWindowSize().join());
         process.stdout.on('resize', () => { report(); process.stdin.pause(); });
         process.stdin.resume();
         report()",
    );
    assert_eq!(session.line(), "80,24");
    resize(session.screen.get_ref(), 100, 30);
    session.signal(Signal::WINCH);
    assert_eq!(session.line(), "100,30");
    assert!(session.child.wait().unwrap().success());
}
