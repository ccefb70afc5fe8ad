//! The binary on a pseudo-terminal, with an emulator that shows what a person would see.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, ioctl_tiocsctty, kill_process, setsid};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

/// Tall enough that nothing scrolls away.
const ROWS: u16 = 600;
const COLUMNS: u16 = 160;

pub struct Terminal {
    child: Child,
    master: File,
    emulator: vt100::Parser,
}

fn set_size(master: impl AsFd, columns: u16, rows: u16) {
    tcsetwinsize(master, Winsize { ws_col: columns, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
}

impl Terminal {
    /// Starts `command` with a new terminal as its controlling one and as its three standard descriptors.
    pub fn start(mut command: Command) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
        set_size(&master, COLUMNS, ROWS);
        let name = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
        let open = || File::options().read(true).write(true).open(&name).unwrap();
        command.env("TERM", "xterm").stdin(open()).stdout(open()).stderr(open());
        // SAFETY: two system calls, which are safe between fork and exec.
        unsafe { command.pre_exec(|| Ok(setsid().and_then(|_| ioctl_tiocsctty(rustix::stdio::stdin()))?)) };
        Self { child: command.spawn().unwrap(), master: master.into(), emulator: vt100::Parser::new(ROWS, COLUMNS, 0) }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    /// The screen's rows, without the blanks at their ends.
    pub fn text(&self) -> String {
        self.screen().contents().lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    pub fn press(&mut self, keys: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
    }

    /// The kernel tells the process, as it does when a window is resized.
    pub fn resize(&self, columns: u16, rows: u16) {
        set_size(&self.master, columns, rows);
    }

    /// Takes more output. Returns false once there can be no more.
    fn read(&mut self) -> bool {
        let patience = Timespec::try_from(super::PATIENCE).unwrap();
        let ready = poll(&mut [PollFd::new(&self.master, PollFlags::IN)], Some(&patience)).unwrap();
        assert!(ready > 0, "nothing more came after:\n{}", self.text());
        let mut bytes = [0; 4096];
        // The kernel passes output on in the background, and may tell of the closed end before the last of it. A read
        // that starts after the process has ended waits for all of it.
        let read = self.master.read(&mut bytes);
        let count = read.or_else(|_| self.child.wait().and_then(|_| self.master.read(&mut bytes))).unwrap_or(0);
        self.emulator.process(&bytes[..count]);
        count > 0
    }

    pub fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            assert!(self.read(), "the process ended ({}) after:\n{}", self.child.wait().unwrap(), self.text());
        }
    }

    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(|terminal| terminal.text().contains(text));
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        while self.read() {}
        self.child.wait().unwrap()
    }

    /// Whether the terminal is as a shell would want it back.
    pub fn is_restored(&self) -> bool {
        let modes = tcgetattr(&self.master).unwrap().local_modes;
        modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG) && !self.screen().bracketed_paste()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
