//! A stream as js-lib sees it: the methods of `socket._handle`.

use std::cell::{Cell, OnceCell};
use std::os::fd::IntoRawFd;
use std::rc::Rc;
use std::time::Duration;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};
use minode_engine::{Callable, Properties};
use minode_host::errors::invalid_arg_type;
use minode_host::{Exports, Handle, SystemError, Task, TaskKind, Text, This, Truthy, host, invoke};
use minode_world::sockets::{self, Protocol};
use rustix::io::Errno;
use socket2::{SockAddr, Socket, TcpKeepalive};

use super::descriptor::Descriptor;
use super::endpoint::{self, Endpoint, HasEndpoint};
use super::kind::{self, Kind};
use super::{Done, Incoming, Reader, Stream, Syscall, Written, address, errno, failure};
use crate::bytes::{Bytes, Chunk, Encoding, new_buffer};

/// Hands reads to functions, for `onread` and for message channels.
struct Diversion {
    /// Returns how much the next read may take.
    receive: JsObject,
    capacity: Cell<usize>,
    /// Without it, the socket hears of the end.
    end: Option<JsObject>,
}

impl Reader for Diversion {
    fn read(&self, stream: &Stream, incoming: Incoming<'_>, context: &mut Context) {
        match (incoming, &self.end) {
            (Incoming::Data(mut bytes), _) => {
                // A layer such as TLS may bring more than was asked for.
                while let Some(piece) = bytes.split_off(..self.capacity.get().clamp(1, bytes.len().max(1))) {
                    stream.task().run(context, |context| self.hand_over(piece, context));
                }
            }
            (_, Some(end)) => drop(stream.task().call(end, &JsValue::undefined(), &[], context)),
            (_, None) => stream.deliver_to_socket(incoming, context),
        }
    }

    fn capacity(&self) -> usize {
        self.capacity.get()
    }
}

impl Diversion {
    fn hand_over(&self, bytes: &[u8], context: &mut Context) -> JsResult<()> {
        let chunk = new_buffer(bytes, context)?;
        let next = minode_engine::call(&self.receive, &JsValue::undefined(), &[chunk], context)?;
        self.capacity.set(next.to_u32(context)? as usize);
        Ok(())
    }
}

/// For a socket that waits in an agent's pool: a peer that speaks unasked is out of step, and is dropped.
struct Silence;

impl Reader for Silence {
    fn read(&self, stream: &Stream, incoming: Incoming<'_>, context: &mut Context) {
        match (incoming, stream.owner()) {
            (Incoming::Data(_), Some(socket)) => {
                stream.task().run(context, |context| invoke(&socket, js_string!("destroy"), &[], context));
            }
            _ => stream.deliver_to_socket(incoming, context),
        }
    }
}

fn chunk_of(data: &JsValue, encoding: &JsValue, context: &mut Context) -> JsResult<Chunk> {
    if let Some(text) = data.as_string() {
        return Ok(Chunk::Text(text, Encoding::try_from_js(encoding, context)?));
    }
    let view = Bytes::from_view(data, context).map(Chunk::View);
    view.ok_or_else(|| invalid_arg_type("chunk", &["string", "Buffer"], data, context))
}

fn start_write(stream: &Stream, chunk: &Chunk, callback: &JsObject, context: &mut Context) -> Result<Written, Errno> {
    // The task is made once the write has turned out to wait, when the context is free again.
    let mut waiting = None;
    let later = || -> Done {
        let task = Rc::clone(waiting.insert(Rc::new(OnceCell::<Task>::new())));
        let (stream, callback) = (stream.clone(), callback.clone());
        Box::new(move |result, context| {
            if let Some(task) = task.get() {
                task.run(context, |context| call_back(&stream, &callback, result, context));
            }
        })
    };
    let written = stream.write_chunk(chunk, later, context)?;
    if let Some(task) = waiting {
        task.get_or_init(|| Task::new(TaskKind::Io, "socket.write", context));
        if let Some(descriptor) = stream.descriptor() {
            descriptor.writer.replace(Some(stream.clone()));
        }
    }
    Ok(written)
}

fn call_back(
    stream: &Stream,
    callback: &JsObject,
    result: Result<(), Errno>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Err(errno) = result else { return callback.run(&JsValue::undefined(), &[], context) };
    let error = match stream.endpoint().map(|endpoint| endpoint.kind) {
        Some(Kind::File) => SystemError::new(errno, "write").to_object(context),
        _ => failure(errno, "write").to_object(context),
    };
    callback.run(&JsValue::undefined(), &[error.into()], context)
}

/// A write that is over at once calls back before it returns.
fn settle(
    stream: &Stream,
    outcome: Result<Written, Errno>,
    callback: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    match outcome {
        Ok(Written::Queued) => Ok(JsValue::undefined()),
        outcome => call_back(stream, callback, outcome.map(drop), context),
    }
}

/// `write(chunk, encoding, callback)`
fn write(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let stream = Stream::from_object(this)?;
    let callback = args.get_or_undefined(2).to_object(context)?;
    let chunk = chunk_of(args.get_or_undefined(0), args.get_or_undefined(1), context)?;
    let outcome = start_write(&stream, &chunk, &callback, context);
    settle(&stream, outcome, &callback, context)
}

/// `net.Socket.prototype._write`. It and `_read` run for every chunk, and leave all else to the socket's own methods.
pub(super) fn socket_write(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let socket = this.to_object(context)?;
    let handle = socket.read(js_string!("_handle"), context)?;
    if handle.is_object() && !socket.read(js_string!("connecting"), context)?.to_boolean() {
        return write(&handle, args, context);
    }
    invoke(&socket, js_string!("_holdWrite"), args, context)
}

/// `net.Socket.prototype._read`.
pub(super) fn socket_read(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let socket = this.to_object(context)?;
    let handle = socket.read(js_string!("_handle"), context)?;
    if Stream::from_object(&handle).is_ok_and(|stream| stream.is_reading()) {
        return Ok(JsValue::undefined());
    }
    invoke(&socket, js_string!("_startReading"), &[], context)
}

fn writev(this: This<Stream>, chunks: Vec<JsObject>, callback: JsObject, context: &mut Context) -> JsResult<JsValue> {
    let mut joined = Vec::new();
    for entry in chunks {
        let (chunk, encoding) =
            (entry.read(js_string!("chunk"), context)?, entry.read(js_string!("encoding"), context)?);
        let chunk = chunk_of(&chunk, &encoding, context)?;
        let bytes = chunk.read(context);
        if joined.try_reserve(bytes.len()).map(|()| joined.extend_from_slice(&bytes)).is_err() {
            return settle(&this.0, Err(Errno::NOBUFS), &callback, context);
        }
    }
    let outcome = start_write(&this.0, &Chunk::Owned(joined), &callback, context);
    settle(&this.0, outcome, &callback, context)
}

/// Calls `callback` in `task` with no arguments, however the request went.
fn notify(task: Task, callback: Option<JsObject>) -> Done {
    Box::new(move |_, context| {
        if let Some(callback) = callback {
            task.call(&callback, &JsValue::undefined(), &[], context);
        }
    })
}

/// A socket that is no longer connected has nothing to shut down.
fn shutdown(this: This<Stream>, callback: JsObject, context: &mut Context) -> JsResult<JsValue> {
    let done = notify(Task::new(TaskKind::Io, "socket.end", context), Some(callback.clone()));
    let error = match this.0.shutdown(done, context) {
        Ok(()) => return Ok(JsValue::undefined()),
        Err(Errno::NOTCONN) => JsValue::undefined(),
        Err(errno) => failure(errno, "shutdown").to_value(context),
    };
    callback.run(&JsValue::undefined(), &[error], context)
}

fn close(this: This<Stream>, callback: Option<JsObject>, context: &mut Context) {
    this.0.close(notify(this.0.task().clone(), callback), context);
}

fn descriptor(stream: &Stream) -> Result<&Rc<Descriptor>, Errno> {
    stream.descriptor().ok_or(Errno::BADF)
}

fn start_connect(
    stream: &Stream,
    address: Result<SockAddr, Errno>,
    callback: JsObject,
    context: &mut Context,
) -> JsResult<()> {
    let address = address.thrown("connect", context)?;
    address::permit(Protocol::Tcp, address.clone(), context)?;
    let task = Task::new(TaskKind::Io, "socket.connect", context);
    let done: Done = Box::new(move |result, context| {
        task.run(context, |context| {
            callback.run(&JsValue::undefined(), &[result.error_or_null("connect", context)], context)
        });
    });
    descriptor(stream).and_then(|descriptor| descriptor.connect(&address, done)).thrown("connect", context)
}

fn connect(this: This<Stream>, ip: Text, port: u16, callback: JsObject, context: &mut Context) -> JsResult<()> {
    start_connect(&this.0, address::parse(&ip.0, port).map(SockAddr::from), callback, context)
}

fn connect_path(this: This<Stream>, path: Text, callback: JsObject, context: &mut Context) -> JsResult<()> {
    start_connect(&this.0, SockAddr::unix(path.0).map_err(errno), callback, context)
}

fn bind(stream: &Stream, ip: &str, port: f64) -> Result<(), Errno> {
    let local = SockAddr::from(address::parse(ip, u16::try_from(port as i64).map_err(|_| Errno::INVAL)?)?);
    let descriptor = descriptor(stream)?;
    descriptor.open_for(&local)?;
    descriptor
        .endpoint
        .with_socket(|socket| socket.set_reuse_address(true).and_then(|()| sockets::bind(socket, &local)))
}

fn with_socket<T>(stream: &Stream, call: impl FnOnce(&Socket) -> std::io::Result<T>) -> Result<T, Errno> {
    descriptor(stream)?.endpoint.with_socket(call)
}

/// For the options that Node sets without looking at the outcome, as it does on sockets that cannot have them.
fn configure(stream: &Stream, change: impl FnOnce(&Socket) -> std::io::Result<()>) {
    let _ = with_socket(stream, change);
}

/// After `delay` seconds of silence, the peer is probed `count` times, `interval` seconds apart.
fn set_keep_alive(this: This<Stream>, enable: bool, delay: i32, interval: Option<i32>, count: Option<i32>) {
    let seconds = |count: i32| Duration::from_secs(count.unsigned_abs().into());
    let probing = TcpKeepalive::new()
        .with_time(seconds(delay))
        .with_interval(seconds(interval.unwrap_or(1)))
        .with_retries(count.map_or(10, i32::unsigned_abs));
    configure(&this.0, |socket| {
        if enable && delay >= 1 { socket.set_tcp_keepalive(&probing) } else { socket.set_keepalive(enable) }
    });
}

/// Sets the type of service if one is given, and returns the one in force.
fn type_of_service(this: This<Stream>, wanted: Option<u32>, context: &mut Context) -> JsResult<u32> {
    let outcome = with_socket(&this.0, |socket| {
        if socket.local_addr()?.is_ipv6() {
            wanted.map_or(Ok(()), |class| socket.set_tclass_v6(class)).and_then(|()| socket.tclass_v6())
        } else {
            wanted.map_or(Ok(()), |class| socket.set_tos_v4(class)).and_then(|()| socket.tos_v4())
        }
    });
    outcome.thrown(if wanted.is_some() { "setTypeOfService" } else { "getTypeOfService" }, context)
}

fn divert(this: This<Stream>, receive: JsObject, capacity: usize, end: Option<JsObject>) {
    this.0.set_reader(Some(Rc::new(Diversion { receive, capacity: Cell::new(capacity), end })));
}

fn accept_descriptors(this: This<Stream>) {
    if let Some(descriptor) = this.0.descriptor() {
        descriptor.passing.replace(Some(Box::default()));
    }
}

/// Has a copy of `fd` go with the next write.
fn attach_descriptor(this: This<Stream>, fd: i32) {
    if let Some(passing) = this.0.descriptor().map(|descriptor| &descriptor.passing)
        && let Some(passing) = &mut *passing.borrow_mut()
    {
        passing.outgoing = kind::borrow(fd).try_clone_to_owned().ok();
    }
}

fn take_descriptor(this: This<Stream>) -> Option<i32> {
    Some(this.0.descriptor()?.passing.borrow_mut().as_mut()?.received.pop_front()?.into_raw_fd())
}

impl HasEndpoint for Stream {
    fn endpoint(&self) -> Option<&Endpoint> {
        self.descriptor().map(|descriptor| &descriptor.endpoint)
    }
}

impl Handle for Stream {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .part(endpoint::methods::<Self>)
            .getter("bytesRead", |this: This<Self>| this.0.bytes_read())
            .getter("bytesWritten", |this: This<Self>| this.0.bytes_written())
            .getter("writeQueueSize", |this: This<Self>| this.0.queued_bytes())
            .getter("reading", |this: This<Self>| this.0.is_reading())
            .getter("diverted", |this: This<Self>| this.0.reader().is_some())
            .function("attach", |this: This<Self>, socket: JsObject| this.0.set_owner(socket))
            .function("setIdleTimer", |this: This<Self>, timer: JsValue, milliseconds: f64| {
                this.0.set_idle_timer(timer.as_object(), milliseconds);
            })
            .function("divert", divert)
            .function("expectSilence", |this: This<Self>, on: bool| {
                this.0.set_reader(on.then(|| Rc::new(Silence) as _))
            })
            .function("hasUnreadInput", |this: This<Self>| this.0.has_unread_input())
            .function("readStart", |this: This<Self>, context: &mut Context| {
                this.0.read_start(context);
                if this.0.is_closed() { -libc::EINVAL } else { 0 }
            })
            .function("readStop", |this: This<Self>, context: &mut Context| this.0.read_stop(context))
            .raw("write", write)
            .function("writev", writev)
            .function("shutdown", shutdown)
            .function("close", close)
            .function("bind", |this: This<Self>, ip: Text, port: f64, context: &mut Context| {
                bind(&this.0, &ip.0, port).thrown("bind", context)
            })
            .function("connect", connect)
            .function("connectPath", connect_path)
            .function("setNoDelay", |this: This<Self>, on: bool| {
                configure(&this.0, |socket| socket.set_tcp_nodelay(on || host().options().seed.is_some()))
            })
            .function("setKeepAlive", set_keep_alive)
            .function("typeOfService", type_of_service)
            .function("setBlocking", |this: This<Self>, Truthy(on): Truthy| {
                configure(&this.0, |socket| socket.set_nonblocking(!on))
            })
            .function("discardOnClose", |this: This<Self>| {
                configure(&this.0, |socket| socket.set_linger(Some(Duration::ZERO)))
            })
            .function("acceptDescriptors", accept_descriptors)
            .function("attachDescriptor", attach_descriptor)
            .function("takeDescriptor", take_descriptor);
    }
}
