//! A stream of bytes, and who receives what it reads.

use std::cell::{Cell, RefCell};
use std::os::fd::{IntoRawFd, OwnedFd, RawFd};
use std::rc::Rc;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Handle, Task, TaskKind, method_of, timers};
use rustix::io::Errno;
use rustix::net::RecvFlags;

use super::descriptor::Descriptor;
use super::kind::{self, Kind};
use crate::bytes::{Chunk, new_buffer};

/// The most that one read takes.
pub(crate) const READ_SIZE: usize = 64 * 1024;

/// What a read has brought.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Incoming<'a> {
    Data(&'a [u8]),
    End,
    Failed(Errno),
}

/// Takes a stream's reads in place of its `net.Socket`.
pub(crate) trait Reader {
    /// Called outside the door into JavaScript.
    fn read(&self, stream: &Stream, incoming: Incoming<'_>, context: &mut Context);

    /// The stream has been closed, and is letting go of this reader.
    fn closed(&self) {}

    /// The most that it can take at once.
    fn capacity(&self) -> usize {
        READ_SIZE
    }
}

/// Hears how a request ended, outside the door and never before the request has returned. A close cancels it.
pub(crate) type Done = Box<dyn FnOnce(Result<(), Errno>, &mut Context)>;

/// How far a write got at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    /// It is over, and has no callback.
    All,
    /// The rest has been copied and waits its turn.
    Queued,
}

/// What carries a stream's bytes: a descriptor, or a layer such as TLS over another stream.
pub(crate) trait Transport {
    /// Writes the parts in order. `done` is asked for a callback only if the write has to wait.
    fn write(&self, parts: &[&[u8]], done: &mut dyn FnMut() -> Done, context: &mut Context) -> Result<Written, Errno>;

    /// How many bytes wait to be written.
    fn queued_bytes(&self) -> usize;

    /// Ends the writing side, after the writes that wait.
    fn shutdown(&self, done: Done, context: &mut Context) -> Result<(), Errno>;

    /// Starts or stops handing reads to [`Stream::deliver`].
    fn set_reading(&self, stream: &Stream, on: bool, context: &mut Context);

    /// Closes at once. `done` runs in the close phase.
    fn close(&self, done: Done, context: &mut Context);

    /// The stream that this is a layer over.
    fn below(&self) -> Option<Stream>;
}

/// A socket's timeout, which every read and write starts again.
struct IdleTimer {
    timer: JsObject,
    milliseconds: f64,
    running: bool,
}

struct Inner {
    transport: Rc<dyn Transport>,
    /// The one at the bottom of the layers.
    descriptor: Option<Rc<Descriptor>>,
    task: Task,
    owner: RefCell<Option<JsObject>>,
    reader: RefCell<Option<Rc<dyn Reader>>>,
    idle: RefCell<Option<IdleTimer>>,
    reading: Cell<bool>,
    closed: Cell<bool>,
    bytes_read: Cell<u64>,
    bytes_written: Cell<u64>,
}

/// A shared reference to a stream.
#[derive(Clone)]
pub(crate) struct Stream(Rc<Inner>);

impl TryFromJs for Stream {
    fn try_from_js(value: &JsValue, _: &mut Context) -> JsResult<Self> {
        Handle::from_object(value)
    }
}

impl Stream {
    /// A stream on a layer.
    pub(crate) fn new(transport: Rc<dyn Transport>, context: &Context) -> Self {
        let descriptor = transport.below().and_then(|below| below.0.descriptor.clone());
        Self::assemble(transport, descriptor, Task::new(TaskKind::Handle, "net.Socket", context))
    }

    fn assemble(transport: Rc<dyn Transport>, descriptor: Option<Rc<Descriptor>>, task: Task) -> Self {
        Self(Rc::new(Inner {
            transport,
            descriptor,
            task,
            owner: RefCell::default(),
            reader: RefCell::default(),
            idle: RefCell::default(),
            reading: Cell::new(false),
            closed: Cell::new(false),
            bytes_read: Cell::new(0),
            bytes_written: Cell::new(0),
        }))
    }

    /// A socket that is yet to connect.
    pub(super) fn unopened(kind: Kind, task: Task) -> Self {
        Self::with_descriptor(kind, task).0
    }

    fn with_descriptor(kind: Kind, task: Task) -> (Self, Rc<Descriptor>) {
        let descriptor = Descriptor::new(kind, task.clone());
        (Self::assemble(descriptor.clone(), Some(descriptor.clone()), task), descriptor)
    }

    /// A stream on a descriptor of our own making, which must not block.
    pub(crate) fn connected(fd: OwnedFd, kind: Kind, task: Task) -> Self {
        let (stream, descriptor) = Self::with_descriptor(kind, task);
        descriptor.open(fd.into_raw_fd());
        stream
    }

    /// Takes over a descriptor that came from outside.
    pub(crate) fn inherit(fd: RawFd, context: &Context) -> Self {
        let kind = Kind::of(fd);
        if kind.is_nonblocking() {
            restore_mode_at_exit(fd);
            // A descriptor that refuses this fails its first read or write too.
            let _ = rustix::io::ioctl_fionbio(kind::borrow(fd), true);
        }
        let label = ["stdin", "stdout", "stderr"].get(fd as usize).unwrap_or(&"net.Socket");
        let is_output = matches!(fd, libc::STDOUT_FILENO | libc::STDERR_FILENO);
        let task = Task::new(if is_output { TaskKind::Output } else { TaskKind::Handle }, label, context);
        let (stream, descriptor) = Self::with_descriptor(kind, task);
        descriptor.inherit(fd);
        stream
    }

    /// Makes the handle that a `net.Socket` holds.
    pub(crate) fn object(&self, context: &mut Context) -> JsObject {
        self.clone().into_object(context)
    }

    /// The `net.Socket`, until the close.
    pub(crate) fn owner(&self) -> Option<JsObject> {
        self.0.owner.borrow().clone()
    }

    pub(super) fn set_owner(&self, owner: JsObject) {
        if !self.is_closed() {
            if let Some(descriptor) = self.descriptor() {
                descriptor.endpoint.set_owner(owner.clone());
            }
            self.0.owner.replace(Some(owner));
        }
    }

    pub(super) fn descriptor(&self) -> Option<&Rc<Descriptor>> {
        self.0.descriptor.as_ref()
    }

    pub(super) fn task(&self) -> &Task {
        &self.0.task
    }

    /// Diverts the reads to `reader`, or with `None` back to the socket.
    pub(crate) fn set_reader(&self, reader: Option<Rc<dyn Reader>>) {
        self.0.reader.replace(reader.filter(|_| !self.is_closed()));
    }

    pub(super) fn reader(&self) -> Option<Rc<dyn Reader>> {
        self.0.reader.borrow().clone()
    }

    pub(crate) fn read_start(&self, context: &mut Context) {
        self.set_reading(true, context);
    }

    pub(crate) fn read_stop(&self, context: &mut Context) {
        self.set_reading(false, context);
    }

    fn set_reading(&self, on: bool, context: &mut Context) {
        if !self.is_closed() && self.0.reading.replace(on) != on {
            self.0.transport.set_reading(self, on, context);
        }
    }

    pub(crate) fn is_reading(&self) -> bool {
        self.0.reading.get()
    }

    /// Whether an end, an error or data has arrived that the loop has yet to read. Under a layer, data does not count,
    /// since it may be the layer's own, as a TLS session ticket is.
    pub(super) fn has_unread_input(&self) -> bool {
        let Some(Ok(fd)) = self.descriptor().map(|descriptor| descriptor.endpoint.fd()) else { return false };
        match rustix::net::recv(fd, &mut [0; 1], RecvFlags::PEEK | RecvFlags::DONTWAIT) {
            Ok((count, _)) => count == 0 || self.0.transport.below().is_none(),
            Err(errno) => !matches!(errno, Errno::AGAIN | Errno::INTR | Errno::NOTSOCK),
        }
    }

    /// Hands a read to the reader, or else to the socket.
    pub(crate) fn deliver(&self, incoming: Incoming<'_>, context: &mut Context) {
        if let Incoming::Data(bytes) = incoming {
            self.0.bytes_read.update(|count| count + bytes.len() as u64);
            self.touch();
            minode_host::examination::note_transfer();
        }
        match self.reader() {
            Some(reader) => reader.read(self, incoming, context),
            None => self.deliver_to_socket(incoming, context),
        }
    }

    /// Pushes a read into the socket, through the door.
    pub(crate) fn deliver_to_socket(&self, incoming: Incoming<'_>, context: &mut Context) {
        let Some(socket) = self.owner() else { return };
        self.0.task.run(context, |context| match incoming {
            Incoming::Data(bytes) => {
                let wants_more = invoke(&socket, js_string!("push"), new_buffer(bytes, context)?, context)?;
                if !wants_more.to_boolean() {
                    self.read_stop(context);
                }
                Ok(())
            }
            Incoming::End => {
                invoke(&socket, js_string!("push"), JsValue::null(), context)?;
                // An empty socket ends even if nobody reads it.
                invoke(&socket, js_string!("read"), 0.into(), context).map(drop)
            }
            Incoming::Failed(errno) => {
                let error = super::failure(errno, "read").to_object(context);
                invoke(&socket, js_string!("destroy"), error.into(), context).map(drop)
            }
        });
    }

    /// Writes the parts in order. `done` is asked for a callback only if the write has to wait.
    pub(crate) fn write(
        &self,
        parts: &[&[u8]],
        done: impl FnOnce() -> Done,
        context: &mut Context,
    ) -> Result<Written, Errno> {
        self.send(parts, done, |all, done| self.0.transport.write(all, done, context))
    }

    /// Like [`write`](Self::write), for a program's own data. A descriptor takes that in place.
    pub(crate) fn write_chunk(
        &self,
        chunk: &Chunk,
        done: impl FnOnce() -> Done,
        context: &mut Context,
    ) -> Result<Written, Errno> {
        // A layer has the descriptor of the stream below it, to which it must not write directly.
        let own_descriptor = self.descriptor().filter(|_| self.0.transport.below().is_none());
        match (own_descriptor, chunk) {
            (Some(descriptor), _) => {
                self.send(&[&chunk.read(context)], done, |all, done| descriptor.send(all, done, context))
            }
            (None, Chunk::Owned(bytes)) => self.write(&[bytes], done, context),
            // A layer may run JavaScript, which could detach the chunk.
            (None, _) => {
                let copy = chunk.read(context).into_owned();
                self.write(&[&copy], done, context)
            }
        }
    }

    fn send(
        &self,
        parts: &[&[u8]],
        done: impl FnOnce() -> Done,
        carry: impl FnOnce(&[&[u8]], &mut dyn FnMut() -> Done) -> Result<Written, Errno>,
    ) -> Result<Written, Errno> {
        if self.is_closed() {
            return Err(Errno::BADF);
        }
        self.0.bytes_written.update(|count| count + parts.iter().map(|part| part.len() as u64).sum::<u64>());
        minode_host::examination::note_transfer();
        self.touch();
        let mut done = Some(done);
        let mut make_done = || done.take().map_or_else(|| Box::new(|_, _: &mut Context| {}) as Done, |done| done());
        carry(parts, &mut make_done)
    }

    pub(crate) fn queued_bytes(&self) -> usize {
        self.0.transport.queued_bytes()
    }

    /// Ends the writing side, after the writes that wait.
    pub(crate) fn shutdown(&self, done: Done, context: &mut Context) -> Result<(), Errno> {
        self.0.transport.shutdown(done, context)
    }

    /// Closes at once. `done` runs in the close phase, after the writes that this cancels.
    pub(crate) fn close(&self, done: Done, context: &mut Context) {
        self.0.closed.set(true);
        self.0.reading.set(false);
        self.0.owner.take();
        self.0.idle.take();
        if let Some(reader) = self.0.reader.take() {
            reader.closed();
        }
        self.0.transport.close(done, context);
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.0.closed.get()
    }

    pub(crate) fn bytes_read(&self) -> u64 {
        self.0.bytes_read.get()
    }

    /// Includes those that wait to be written.
    pub(crate) fn bytes_written(&self) -> u64 {
        self.0.bytes_written.get()
    }

    /// Does what `socket.setTimeout` does. Going back and forth between 0 and one other value makes no new timer.
    pub(crate) fn set_timeout(&self, milliseconds: u64, context: &mut Context) -> JsResult<()> {
        let Some(socket) = self.owner() else { return Ok(()) };
        let wanted = milliseconds as f64;
        let reused = match &mut *self.0.idle.borrow_mut() {
            Some(idle) => {
                idle.running = idle.milliseconds == wanted;
                idle.running
            }
            None => false,
        };
        if milliseconds != 0 && !reused {
            return invoke(&socket, js_string!("setTimeout"), wanted.into(), context).map(drop);
        }
        self.touch();
        socket.assign(js_string!("timeout"), wanted, context)
    }

    pub(super) fn set_idle_timer(&self, timer: Option<JsObject>, milliseconds: f64) {
        let timer = timer.filter(|_| !self.is_closed());
        self.0.idle.replace(timer.map(|timer| IdleTimer { timer, milliseconds, running: true }));
    }

    /// Starts the socket's timeout again.
    pub(super) fn touch(&self) {
        if let Some(idle) = self.0.idle.borrow().as_ref().filter(|idle| idle.running) {
            timers::refresh(&idle.timer);
        }
    }
}

fn invoke(object: &JsObject, method: JsString, argument: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let method = method_of(object, method, context)?;
    minode_engine::call(&method, &object.clone().into(), &[argument], context)
}

/// A standard descriptor is shared with other programs, which expect it to go on blocking.
fn restore_mode_at_exit(fd: RawFd) {
    let borrowed = super::kind::borrow(fd);
    if fd <= libc::STDERR_FILENO
        && rustix::fs::fcntl_getfl(borrowed).is_ok_and(|flags| !flags.contains(rustix::fs::OFlags::NONBLOCK))
    {
        minode_host::exit::at_exit(move |_| {
            let _ = rustix::io::ioctl_fionbio(borrowed, false);
        });
    }
}
