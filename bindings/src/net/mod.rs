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

use boa_engine::{Context, JsString, JsValue};
use minode_host::{Exports, Task, TaskKind, errors::errno_of};
use rustix::io::Errno;

pub(crate) use descriptor::with_scratch;
use kind::Kind;
pub(crate) use stream::{Done, Incoming, Reader, Stream, Transport, Written};

/// How a call that js-lib words the errors of has gone: 0, or a negative error number.
pub(crate) fn status(result: Result<(), impl Into<std::io::Error>>) -> i32 {
    result.map_or_else(errno_of, |()| 0)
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
        .value("ETIMEDOUT", -libc::ETIMEDOUT)
        .raw("socketRead", handle::socket_read)
        .raw("socketWrite", handle::socket_write)
        .function("createStream", create_stream)
        .function("openStream", |fd: i32, context: &mut Context| Stream::inherit(fd, context).object(context))
        .function("descriptorKind", |fd: i32| JsString::from(Kind::of(fd).name()))
        .part(address::exports)
        .part(listener::exports);
}
