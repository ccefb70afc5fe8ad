//! A descriptor with its place in the loop: what streams, listeners and datagram sockets have in common.

use std::cell::{Cell, RefCell};
use std::io;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd, RawFd};

use boa_engine::{Context, JsObject, JsResult};
use minode_host::{Exports, Handle, Task, This, errors::errno_of, host, new_object, try_host};
use minode_loop::{HandleId, Interest};
use minode_world::{files, sockets};
use rustix::io::Errno;
use socket2::{SockAddr, SockRef, Socket};

use super::kind::{self, Kind};
use super::{Syscall, address, errno};

#[derive(Clone, Copy)]
enum Stage {
    /// A socket is made only once its address family is known.
    Unopened,
    Open {
        fd: RawFd,
        watcher: HandleId,
    },
    Closed,
}

/// Owns a descriptor from `open` to `close`.
pub(crate) struct Endpoint {
    pub(crate) kind: Kind,
    pub(crate) task: Task,
    resource: &'static str,
    state: Cell<Stage>,
    referenced: Cell<bool>,
    owner: RefCell<Option<JsObject>>,
}

impl Endpoint {
    /// `resource` is its name in `process.getActiveResourcesInfo()`.
    pub(crate) fn new(kind: Kind, resource: &'static str, task: Task) -> Self {
        let state = Cell::new(Stage::Unopened);
        Self { kind, task, resource, state, referenced: Cell::new(true), owner: RefCell::default() }
    }

    /// Takes over `fd`. The loop keeps `on_ready`, and so whatever that holds, until the close.
    pub(crate) fn open(&self, fd: RawFd, on_ready: impl Fn(Interest, &mut Context) + 'static) {
        let host = host();
        let watcher = host.event_loop().watch(fd, on_ready);
        host.event_loop().set_referenced(watcher, self.referenced.get());
        self.state.set(Stage::Open { fd, watcher });
        self.retag();
    }

    /// Names the object that stands for this in the program.
    pub(crate) fn set_owner(&self, owner: JsObject) {
        if !self.is_closed() {
            self.owner.replace(Some(owner));
            self.retag();
        }
    }

    fn retag(&self) {
        if let Stage::Open { watcher, .. } = self.state.get() {
            host().event_loop().set_tag(watcher, self.task.tag(self.resource, self.owner.borrow().clone()));
        }
    }

    pub(crate) fn is_unopened(&self) -> bool {
        matches!(self.state.get(), Stage::Unopened)
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.state.get(), Stage::Closed)
    }

    pub(crate) fn raw_fd(&self) -> Result<RawFd, Errno> {
        match self.state.get() {
            Stage::Open { fd, watcher } => {
                // Every read, write and shutdown passes here, which tells `explore` whose callbacks share a socket.
                if let Some(host) = try_host() {
                    host.event_loop().note_use(watcher);
                }
                Ok(fd)
            }
            Stage::Unopened | Stage::Closed => Err(Errno::BADF),
        }
    }

    pub(crate) fn fd(&self) -> Result<BorrowedFd<'_>, Errno> {
        self.raw_fd().map(kind::borrow)
    }

    pub(crate) fn with_socket<T>(&self, call: impl FnOnce(&Socket) -> io::Result<T>) -> Result<T, Errno> {
        call(&SockRef::from(&self.fd()?)).map_err(errno)
    }

    pub(crate) fn set_interest(&self, interest: Interest) -> Result<(), Errno> {
        let Stage::Open { watcher, .. } = self.state.get() else { return Ok(()) };
        host().event_loop().set_interest(watcher, interest).map_err(errno)
    }

    fn set_referenced(&self, referenced: bool) {
        self.referenced.set(referenced);
        if let Stage::Open { watcher, .. } = self.state.get() {
            host().event_loop().set_referenced(watcher, referenced);
        }
    }

    /// Gives up the descriptor, still open, to another owner.
    pub(super) fn release(&self) -> Result<OwnedFd, Errno> {
        let Stage::Open { fd, watcher } = self.state.replace(Stage::Closed) else { return Err(Errno::BADF) };
        host().event_loop().close(watcher, |_| {});
        // SAFETY: the endpoint owned the descriptor and has forgotten it.
        Ok(unsafe { OwnedFd::from_raw_fd(fd) })
    }

    /// Closes the descriptor now and runs `closed` in the close phase.
    pub(crate) fn close(&self, closed: impl FnOnce(&mut Context) + 'static) {
        let host = host();
        let event_loop = host.event_loop();
        self.owner.take();
        match self.state.replace(Stage::Closed) {
            Stage::Open { fd, watcher } => {
                event_loop.close(watcher, closed);
                close_unless_standard(fd);
            }
            Stage::Unopened | Stage::Closed => event_loop.close(event_loop.idle(|_| {}), closed),
        }
    }
}

/// A worker that ends leaves no descriptor behind.
impl Drop for Endpoint {
    fn drop(&mut self) {
        if let Ok(fd) = self.raw_fd() {
            close_unless_standard(fd);
        }
    }
}

/// The standard three stay open, or the next file opened would take their place.
fn close_unless_standard(fd: RawFd) {
    if fd > libc::STDERR_FILENO {
        sockets::forget(fd);
        // Nothing is left to do about a failure.
        let _ = files::Descriptor(fd).close();
    }
}

/// A class whose objects have `fd`, `kind`, `ref`, `unref`, `hasRef`, `getsockname` and `getpeername`.
pub(crate) trait HasEndpoint: Handle {
    /// `None` for a stream that has no descriptor beneath it.
    fn endpoint(&self) -> Option<&Endpoint>;
}

/// One end of a socket, as `{ address, family, port }`. A Unix socket has none of these.
fn name_of(
    endpoint: Option<&Endpoint>,
    syscall: &str,
    ask: fn(&Socket) -> io::Result<SockAddr>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let name = endpoint.ok_or(Errno::BADF).and_then(|endpoint| endpoint.with_socket(ask)).thrown(syscall, context)?;
    let object = new_object(context);
    name.as_socket().map_or(Ok(()), |name| address::describe(name, &object, context))?;
    Ok(object)
}

/// Adds the methods of [`HasEndpoint`].
pub(crate) fn methods<T: HasEndpoint>(prototype: &mut Exports<'_>) {
    for (name, referenced) in [("ref", true), ("unref", false)] {
        prototype.function(name, move |this: This<T>| {
            if let Some(endpoint) = this.0.endpoint() {
                endpoint.set_referenced(referenced);
            }
        });
    }
    prototype
        .getter("fd", |this: This<T>| {
            this.0.endpoint().ok_or(Errno::BADF).and_then(Endpoint::raw_fd).unwrap_or_else(errno_of)
        })
        .getter("kind", |this: This<T>| {
            this.0.endpoint().map_or(Kind::Unknown, |endpoint| endpoint.kind).name().to_owned()
        })
        .function("hasRef", |this: This<T>| this.0.endpoint().is_none_or(|endpoint| endpoint.referenced.get()))
        .function("getsockname", |this: This<T>, context: &mut Context| {
            name_of(this.0.endpoint(), "getsockname", sockets::local_address, context)
        })
        .function("getpeername", |this: This<T>, context: &mut Context| {
            name_of(this.0.endpoint(), "getpeername", sockets::peer_address, context)
        });
}
