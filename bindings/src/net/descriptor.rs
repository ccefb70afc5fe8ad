//! The transport that is a descriptor, with libuv's order of events.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::io::IoSlice;
use std::os::fd::{IntoRawFd, OwnedFd, RawFd};
use std::rc::{Rc, Weak};

use boa_engine::Context;
use minode_host::{Task, host, narration};
use minode_loop::trace::Event;
use minode_loop::{Interest, RequestId};
use rustc_hash::FxBuildHasher;
use rustix::io::Errno;
use smallvec::SmallVec;
use socket2::{SockAddr, Socket, Type};

use super::endpoint::Endpoint;
use super::kind::Kind;
use super::stream::READ_SIZE;
use super::{Done, Incoming, Stream, Transport, Written, errno, syscalls};

/// How many full reads one readiness gets before other descriptors have their turn.
const READS_PER_TURN: usize = 32;

/// Where every stream of a thread reads to, so that an idle one holds no buffer.
#[derive(Default)]
struct Scratch(Cell<Vec<u8>>);

/// Lends the thread's read buffer.
pub(crate) fn with_scratch<T>(work: impl FnOnce(&mut [u8]) -> T) -> T {
    let scratch = host().state::<Scratch>();
    let mut buffer = scratch.0.take();
    if buffer.is_empty() {
        buffer = vec![0; READ_SIZE];
    }
    let result = work(&mut buffer);
    scratch.0.set(buffer);
    result
}

/// A callback that holds the loop open until it has run.
struct Request {
    id: RequestId,
    done: Done,
}

impl Request {
    fn finish(self, result: Result<(), Errno>, context: &mut Context) {
        host().event_loop().finish_request(self.id);
        (self.done)(result, context);
    }
}

struct QueuedWrite {
    bytes: Vec<u8>,
    written: usize,
    passing: Option<OwnedFd>,
    request: Request,
}

/// Descriptors that travel with the bytes of a message channel.
#[derive(Default)]
pub(super) struct Passing {
    /// Goes with the next write.
    pub(super) outgoing: Option<OwnedFd>,
    pub(super) received: VecDeque<OwnedFd>,
}

pub(super) struct Descriptor {
    pub(super) endpoint: Endpoint,
    pub(super) passing: RefCell<Option<Box<Passing>>>,
    this: Weak<Self>,
    /// Set while it is reading.
    reading: RefCell<Option<Stream>>,
    /// The stream whose write waits, and whose timeout that write's progress starts again.
    pub(super) writer: RefCell<Option<Stream>>,
    queue: RefCell<VecDeque<QueuedWrite>>,
    queued_bytes: Cell<usize>,
    connecting: RefCell<Option<Request>>,
    shutting_down: RefCell<Option<Request>>,
    writes_ended: Cell<bool>,
    /// Another process is at the other end.
    inherited: Cell<bool>,
}

impl Descriptor {
    pub(super) fn new(kind: Kind, task: Task) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            endpoint: Endpoint::new(kind, kind.resource(), task),
            passing: RefCell::default(),
            this: Weak::clone(this),
            reading: RefCell::default(),
            writer: RefCell::default(),
            queue: RefCell::default(),
            queued_bytes: Cell::new(0),
            connecting: RefCell::default(),
            shutting_down: RefCell::default(),
            writes_ended: Cell::new(false),
            inherited: Cell::new(false),
        })
    }

    pub(super) fn open(self: &Rc<Self>, fd: RawFd) {
        let this = Rc::clone(self);
        self.endpoint.open(fd, move |ready, context| this.on_ready(ready, context));
        if self.endpoint.kind == Kind::Tcp && host().options().seed.is_some() {
            // Nagle's delay is in real time, which a controlled schedule does not have.
            let _ = self.endpoint.with_socket(|socket| socket.set_tcp_nodelay(true));
        }
    }

    pub(super) fn inherit(self: &Rc<Self>, fd: RawFd) {
        self.inherited.set(true);
        self.open(fd);
    }

    /// Makes the socket, unless there is one.
    pub(super) fn open_for(self: &Rc<Self>, address: &SockAddr) -> Result<(), Errno> {
        if self.endpoint.is_unopened() {
            self.open(Socket::new(address.domain(), Type::STREAM.nonblocking(), None).map_err(errno)?.into_raw_fd());
        }
        Ok(())
    }

    pub(super) fn connect(self: &Rc<Self>, address: &SockAddr, done: Done) -> Result<(), Errno> {
        if self.is_connecting() {
            return Err(Errno::ALREADY);
        }
        self.open_for(address)?;
        let refusal = match self.endpoint.with_socket(|socket| minode_world::sockets::connect(socket, address)) {
            Ok(()) | Err(Errno::INPROGRESS | Errno::INTR) => None,
            Err(errno) if errno == Errno::CONNREFUSED || address.is_unix() => Some(errno),
            Err(errno) => return Err(errno),
        };
        self.connecting.replace(Some(self.request("ConnectWrap", done)));
        let Some(refusal) = refusal.or_else(|| self.update_interest().err()) else { return Ok(()) };
        let this = Rc::clone(self);
        host().event_loop().defer(move |context| this.finish_connect(Err(refusal), context));
        Ok(())
    }

    fn is_connecting(&self) -> bool {
        self.connecting.borrow().is_some()
    }

    fn request(&self, resource: &'static str, done: Done) -> Request {
        Request { id: host().event_loop().start_request(self.endpoint.task.tag(resource, None)), done }
    }

    fn update_interest(&self) -> Result<(), Errno> {
        let interest = match self.is_connecting() {
            true => Interest::WRITABLE,
            false => Interest { readable: self.reading.borrow().is_some(), writable: !self.queue.borrow().is_empty() },
        };
        self.endpoint.set_interest(interest)
    }

    fn on_ready(&self, ready: Interest, context: &mut Context) {
        if self.is_connecting() {
            let failure =
                self.endpoint.with_socket(Socket::take_error).and_then(|error| error.map(errno).map_or(Ok(()), Err));
            return self.finish_connect(failure, context);
        }
        if ready.readable {
            with_scratch(|buffer| self.read(buffer, context));
        }
        if ready.writable && !self.endpoint.is_closed() {
            self.flush(context);
        }
    }

    fn finish_connect(&self, result: Result<(), Errno>, context: &mut Context) {
        // After a close, the request is cancelled in the close phase.
        let Some(request) = self.connecting.borrow_mut().take_if(|_| !self.endpoint.is_closed()) else { return };
        let result = result.and(self.update_interest());
        request.finish(result, context);
        self.shut_down_if_drained(context);
    }

    fn read(&self, buffer: &mut [u8], context: &mut Context) {
        for _ in 0..READS_PER_TURN {
            let Some(stream) = self.reading.borrow().clone() else { return };
            let capacity = stream.reader().map_or(buffer.len(), |reader| reader.capacity().min(buffer.len()));
            let outcome = self.read_once(&mut buffer[..capacity]);
            let last = match outcome {
                Err(Errno::AGAIN | Errno::INTR) => return,
                Ok(0) => Incoming::End,
                Err(errno) => Incoming::Failed(errno),
                Ok(count) => {
                    self.deliver(&stream, Incoming::Data(&buffer[..count]), context);
                    // After a short read there is rarely more, and the end of the stream waits for the next turn.
                    if count < capacity {
                        return;
                    }
                    continue;
                }
            };
            stream.read_stop(context);
            return self.deliver(&stream, last, context);
        }
    }

    fn deliver(&self, stream: &Stream, incoming: Incoming<'_>, context: &mut Context) {
        let bytes = if let Incoming::Data(bytes) = incoming { bytes.len() as u64 } else { 0 };
        narration::tell(|| self.links().map(|[_, link]| Event::Received { link, bytes }));
        stream.deliver(incoming, context);
        narration::tell(|| Some(Event::ReadOver));
    }

    fn note_sent(&self, bytes: usize) {
        narration::tell(|| self.links().map(|[link, _]| Event::Sent { link, bytes: bytes as u64 }));
    }

    /// Numbers for the outgoing and the incoming direction of a TCP connection, which its other end has swapped.
    #[cold]
    fn links(&self) -> Option<[u64; 2]> {
        let (own, peer) = self.endpoint.with_socket(|socket| Ok((socket.local_addr()?, socket.peer_addr()?))).ok()?;
        let plain =
            |address: SockAddr| address.as_socket().map(|address| (address.ip().to_canonical(), address.port()));
        let (own, peer) = (plain(own)?, plain(peer)?);
        Some([(own, peer), (peer, own)].map(|direction| FxBuildHasher.hash_one(direction)))
    }

    fn read_once(&self, buffer: &mut [u8]) -> Result<usize, Errno> {
        if buffer.is_empty() {
            return Err(Errno::NOBUFS);
        }
        let mut passing = self.passing.borrow_mut();
        let received = passing.as_mut().map(|passing| &mut passing.received);
        syscalls::read(self.endpoint.fd()?, self.endpoint.kind, buffer, received)
    }

    /// Writes what waits, and only then calls back those that are over.
    fn flush(&self, context: &mut Context) {
        let mut finished = SmallVec::<[_; 2]>::new();
        while let Some(outcome) = self.advance_first_write() {
            finished.push(outcome);
        }
        // Losing an interest cannot fail.
        let _ = self.update_interest();
        if let Some(stream) = &*self.writer.borrow() {
            stream.touch();
        }
        for (request, result) in finished {
            request.finish(result, context);
        }
        self.shut_down_if_drained(context);
    }

    /// Returns the first write of the queue once it is over.
    fn advance_first_write(&self) -> Option<(Request, Result<(), Errno>)> {
        let mut queue = self.queue.borrow_mut();
        let write = queue.front_mut()?;
        let before = write.bytes.len() - write.written;
        let mut slices = &mut [IoSlice::new(&write.bytes[write.written..])][..];
        let result = syscalls::write(self.endpoint.fd().ok()?, self.endpoint.kind, &mut slices, &mut write.passing);
        let left = slices.first().filter(|_| result.is_ok()).map_or(0, |rest| rest.len());
        write.written += before - left;
        self.queued_bytes.update(|count| count - (before - left));
        queue.pop_front_if(|_| left == 0).map(|write| (write.request, result))
    }

    fn enqueue(&self, rest: &[IoSlice<'_>], passing: Option<OwnedFd>, done: Done) -> Result<Written, Errno> {
        let readable = self.reading.borrow().is_some() && !self.is_connecting();
        self.endpoint.set_interest(Interest { readable, writable: true })?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(rest.iter().map(|slice| slice.len()).sum()).map_err(|_| Errno::NOBUFS)?;
        rest.iter().for_each(|slice| bytes.extend_from_slice(slice));
        self.queued_bytes.update(|count| count + bytes.len());
        let request = self.request("SimpleWriteWrap", done);
        self.queue.borrow_mut().push_back(QueuedWrite { bytes, written: 0, passing, request });
        Ok(Written::Queued)
    }

    fn shut_down_if_drained(&self, context: &mut Context) {
        if self.endpoint.is_closed() || self.is_connecting() || !self.queue.borrow().is_empty() {
            return;
        }
        if let Some(request) = self.shutting_down.take() {
            request.finish(self.endpoint.with_socket(|socket| socket.shutdown(std::net::Shutdown::Write)), context);
        }
    }

    fn cancel_requests(&self, context: &mut Context) {
        let writes = self.queue.take().into_iter().map(|write| write.request);
        self.queued_bytes.set(0);
        for request in self.connecting.take().into_iter().chain(writes).chain(self.shutting_down.take()) {
            request.finish(Err(Errno::CANCELED), context);
        }
    }

    /// [`Transport::write`], which here runs no JavaScript.
    pub(super) fn send(
        &self,
        parts: &[&[u8]],
        done: &mut dyn FnMut() -> Done,
        context: &Context,
    ) -> Result<Written, Errno> {
        let number = self.endpoint.raw_fd()?;
        if self.writes_ended.get() {
            return Err(Errno::PIPE);
        }
        if matches!(number, libc::STDOUT_FILENO | libc::STDERR_FILENO) {
            parts.iter().for_each(|part| host().note_output(number, part, context));
        }
        if narration::is_on() && parts.iter().any(|part| !part.is_empty()) {
            self.note_sent(parts.iter().map(|part| part.len()).sum());
        }
        let mut passing = self.passing.borrow_mut().as_mut().and_then(|passing| passing.outgoing.take());
        let mut slices: SmallVec<[_; 8]> = parts.iter().map(|part| IoSlice::new(part)).collect();
        let mut rest = &mut slices[..];
        if self.queue.borrow().is_empty() && !self.is_connecting() {
            syscalls::write(self.endpoint.fd()?, self.endpoint.kind, &mut rest, &mut passing)?;
            if rest.is_empty() {
                return Ok(Written::All);
            }
        }
        self.enqueue(rest, passing, done())
    }
}

impl Transport for Descriptor {
    fn write(&self, parts: &[&[u8]], done: &mut dyn FnMut() -> Done, context: &mut Context) -> Result<Written, Errno> {
        self.send(parts, done, context)
    }

    fn queued_bytes(&self) -> usize {
        self.queued_bytes.get()
    }

    fn shutdown(&self, done: Done, _: &mut Context) -> Result<(), Errno> {
        let this = self.this.upgrade().filter(|_| self.endpoint.raw_fd().is_ok()).ok_or(Errno::NOTCONN)?;
        if self.writes_ended.replace(true) {
            return Err(Errno::NOTCONN);
        }
        self.note_sent(0);
        self.shutting_down.replace(Some(self.request("SimpleShutdownWrap", done)));
        if self.queue.borrow().is_empty() && !self.is_connecting() {
            host().event_loop().defer(move |context| this.shut_down_if_drained(context));
        }
        Ok(())
    }

    fn set_reading(&self, stream: &Stream, on: bool, _: &mut Context) {
        if on && self.inherited.get() {
            let what = if self.endpoint.kind == Kind::Terminal { "a terminal" } else { "input from another process" };
            host().event_loop().note_outside(what);
        }
        self.reading.replace(Some(stream.clone()).filter(|_| on && !self.endpoint.is_closed()));
        if let Err(errno) = self.update_interest() {
            self.reading.take();
            let stream = stream.clone();
            host().event_loop().defer(move |context| stream.deliver(Incoming::Failed(errno), context));
        }
    }

    fn close(&self, done: Done, _: &mut Context) {
        self.note_sent(0);
        self.reading.take();
        self.writer.take();
        self.passing.take();
        let this = self.this.upgrade();
        self.endpoint.close(move |context| {
            if let Some(this) = this {
                this.cancel_requests(context);
            }
            done(Ok(()), context);
        });
    }

    fn below(&self) -> Option<Stream> {
        None
    }
}
