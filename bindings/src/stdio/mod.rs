//! Standard output and standard error, and the terminal behind them.

mod colors;
mod terminal;

use std::cell::{OnceCell, RefCell};
use std::os::fd::RawFd;

use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::{Exports, host, library};

use crate::bytes::{Encoding, decode};
use crate::net::Stream;
use crate::net::kind::Kind;
pub use colors::color_depth;
pub use terminal::restore_at_end;

/// One of the two outputs.
#[derive(Default)]
struct Output {
    /// Shared by the console and `process.stdout`, so that what waits for room stays in order.
    stream: OnceCell<Stream>,
    /// Takes the console's text once there is a JavaScript stream, whose `write` the program may have replaced.
    route: RefCell<Option<JsObject>>,
}

#[derive(Default)]
struct Outputs {
    stdout: Output,
    stderr: Output,
}

impl Outputs {
    fn get(&self, fd: RawFd) -> &Output {
        if fd == libc::STDOUT_FILENO { &self.stdout } else { &self.stderr }
    }

    fn stream(&self, fd: RawFd, context: &Context) -> &Stream {
        self.get(fd).stream.get_or_init(|| Stream::inherit(fd, context))
    }
}

/// Writes to standard output (1) or standard error (2). What a pipe has no room for waits, and holds the loop.
pub fn print(fd: i32, bytes: &[u8], context: &mut Context) -> JsResult<()> {
    let outputs = host().state::<Outputs>();
    if outputs.get(fd).route.borrow().is_none() {
        if outputs.stream(fd, context).write(&[bytes], || Box::new(|_, _| {}), context).is_ok() {
            return Ok(());
        }
        // What a failure leads to depends on the stream's listeners, so the write is made again through it.
        let getter = if fd == libc::STDOUT_FILENO { library::stdio::getStdout } else { library::stdio::getStderr };
        getter.call(&[], context)?;
    }
    let Some(route) = outputs.get(fd).route.borrow().clone() else { return Ok(()) };
    let text = decode(bytes, Encoding::Utf8, context)?;
    minode_engine::call(&route, &JsValue::undefined(), &[text.into()], context).map(drop)
}

/// Whether the descriptor is a terminal.
pub fn is_terminal(fd: i32) -> bool {
    Kind::of(fd) == Kind::Terminal
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("output", |fd: i32, context: &mut Context| {
            host().state::<Outputs>().stream(fd, context).object(context)
        })
        .function("route", |fd: i32, write: JsObject| {
            drop(host().state::<Outputs>().get(fd).route.replace(Some(write)))
        })
        .function("colorDepth", colors::depth_in)
        .part(terminal::exports);
}
