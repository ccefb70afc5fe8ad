//! Byte streams on descriptors (TCP, Unix sockets, pipes and terminals) and the listeners that accept them.
//!
//! A [`Stream`] is what `net.Socket` holds as its handle. Native code can take its reads with a [`Reader`], write
//! to it directly, and stack another stream on it with a [`Transport`].

pub(crate) mod address;
mod descriptor;
pub(crate) mod endpoint;
mod handle;
pub(crate) mod kind;
mod listener;
mod stream;
mod syscalls;

use boa_engine::{Context, JsResult, JsString, JsValue};
use minode_host::errors::{Failure, errno_error, errno_of};
use minode_host::{Exports, Task, TaskKind};
use rustix::io::Errno;

pub(crate) use descriptor::with_scratch;
use kind::Kind;
pub(crate) use stream::{Done, Incoming, Reader, Stream, Transport, Written};

/// The error of a call, as in `read ECONNRESET`. js-lib adds the address where Node names one.
pub(crate) fn failure(errno: Errno, syscall: &str) -> Failure {
    errno_error(errno_of(errno), syscall, None)
}

/// How the outcome of a call reaches JavaScript.
pub(crate) trait Syscall<T> {
    fn thrown(self, syscall: &str, context: &mut Context) -> JsResult<T>;

    /// The first argument of a callback.
    fn error_or_null(self, syscall: &str, context: &mut Context) -> JsValue;
}

impl<T> Syscall<T> for Result<T, Errno> {
    fn thrown(self, syscall: &str, context: &mut Context) -> JsResult<T> {
        self.map_err(|errno| failure(errno, syscall).into_js(context))
    }

    fn error_or_null(self, syscall: &str, context: &mut Context) -> JsValue {
        self.err().map_or(JsValue::null(), |errno| failure(errno, syscall).to_value(context))
    }
}

/// Whether a write found no room, and is to be tried again when there is some.
pub(crate) fn is_full(errno: Errno) -> bool {
    matches!(errno, Errno::AGAIN | Errno::NOBUFS)
}

/// The number behind an error of `std` or `socket2`.
pub(crate) fn errno(error: std::io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::INVAL)
}

fn create_stream(is_pipe: bool, context: &mut Context) -> JsValue {
    let task = Task::new(TaskKind::Client, "net.connect", context);
    Stream::unopened(if is_pipe { Kind::Pipe } else { Kind::Tcp }, task).object(context).into()
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .value("ADDRCONFIG", libc::AI_ADDRCONFIG)
        .value("EINVAL", -libc::EINVAL)
        .value("EPROTO", -libc::EPROTO)
        .value("ETIMEDOUT", -libc::ETIMEDOUT)
        .raw_with_length("socketRead", 1, handle::socket_read)
        .raw_with_length("socketWrite", 3, handle::socket_write)
        .function("createStream", create_stream)
        .function("openStream", |fd: i32, context: &mut Context| Stream::inherit(fd, context).object(context))
        .function("descriptorKind", |fd: i32| JsString::from(Kind::of(fd).name()))
        .part(address::exports)
        .part(listener::exports);
}
