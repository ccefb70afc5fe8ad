//! A terminal's mode and size.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::os::fd::RawFd;

use boa_engine::{Context, JsObject};
use minode_host::errors::{OrThrow, errno_error, errno_of};
use minode_host::{Exports, exit, host, new_object};
use rustix::io::{Errno, retry_on_intr};
use rustix::termios::{
    ControlModes, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Termios, tcgetattr,
    tcgetwinsize, tcsetattr,
};

use crate::net::kind;

/// How each terminal was set up before it was first made raw.
#[derive(Default)]
struct Originals(RefCell<BTreeMap<RawFd, Termios>>);

/// Keys arrive one by one, unechoed and untranslated. Output still turns a line feed into a new line.
fn make_raw(mode: &mut Termios) {
    mode.input_modes -=
        InputModes::BRKINT | InputModes::ICRNL | InputModes::INPCK | InputModes::ISTRIP | InputModes::IXON;
    mode.output_modes |= OutputModes::ONLCR;
    mode.control_modes |= ControlModes::CS8;
    mode.local_modes -= LocalModes::ECHO | LocalModes::ICANON | LocalModes::IEXTEN | LocalModes::ISIG;
    mode.special_codes[SpecialCodeIndex::VMIN] = 1;
    mode.special_codes[SpecialCodeIndex::VTIME] = 0;
}

/// Puts the terminal's mode back and writes `reset` to it, at exit or when one of `signals` ends the process.
///
/// A shell that gets its terminal back raw shows nothing of what is typed.
pub fn restore_at_end(fd: RawFd, original: &Termios, signals: &[i32], reset: &'static [u8]) {
    let original = original.clone();
    let restore = move || {
        let _ = tcsetattr(kind::borrow(fd), OptionalActions::Now, &original);
        let _ = rustix::io::write(kind::borrow(fd), reset);
    };
    for &signal in signals {
        // SAFETY: `tcsetattr` and `write` are async-signal-safe.
        unsafe { crate::signals::before_dying_of(signal, restore.clone()) };
    }
    exit::at_exit(move |_| restore());
}

fn set_raw_mode(fd: RawFd, raw: bool) -> Result<(), Errno> {
    let originals = host().state::<Originals>();
    let known = originals.0.borrow().get(&fd).cloned();
    let mut mode = match known {
        Some(original) => original,
        None if !raw => return Ok(()),
        None => {
            let original = tcgetattr(kind::borrow(fd))?;
            originals.0.borrow_mut().insert(fd, original.clone());
            restore_at_end(fd, &original, &[libc::SIGINT, libc::SIGTERM], b"");
            original
        }
    };
    if raw {
        make_raw(&mut mode);
    }
    retry_on_intr(|| tcsetattr(kind::borrow(fd), OptionalActions::Drain, &mode))
}

fn window_size(fd: RawFd, context: &mut Context) -> Option<JsObject> {
    let size = tcgetwinsize(kind::borrow(fd)).ok()?;
    Exports::on(&new_object(context), context).value("columns", size.ws_col).value("rows", size.ws_row).finish().ok()
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("setRawMode", |fd: RawFd, raw: bool, context: &mut Context| {
            set_raw_mode(fd, raw).map_err(|errno| errno_error(errno_of(errno), "setRawMode", None)).or_throw(context)
        })
        .function("windowSize", window_size);
}
