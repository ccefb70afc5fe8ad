//! Listening sockets, which accept one connection a turn.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, Handle, Task, TaskKind, Text, This, host};
use minode_loop::Interest;
use minode_world::{files, sockets};
use rustix::io::Errno;
use socket2::{SockAddr, SockRef, Socket, Type};

use super::endpoint::{self, Endpoint, HasEndpoint};
use super::kind::{self, Kind};
use super::{Stream, Syscall, address, errno, failure};

/// A descriptor kept in reserve. With none left a connection cannot even be refused, and would be reported for ever.
#[derive(Default)]
struct Spare(Cell<Option<File>>);

impl Spare {
    fn refill(&self) {
        self.0.set(self.0.take().or_else(|| File::open("/").ok()));
    }
}

struct Inner {
    endpoint: Endpoint,
    /// The handle, whose `onconnection` gets each connection.
    object: RefCell<Option<JsObject>>,
    /// The socket's file, which goes when the listener does.
    path: RefCell<Option<PathBuf>>,
}

#[derive(Clone)]
struct Listener(Rc<Inner>);

impl Listener {
    fn start(fd: RawFd, kind: Kind, path: Option<PathBuf>, context: &mut Context) -> Result<JsObject, Errno> {
        let resource = if kind == Kind::Tcp { "TCPServerWrap" } else { kind.resource() };
        let endpoint = Endpoint::new(kind, resource, Task::new(TaskKind::Server, "net.listen", context));
        let listener = Self(Rc::new(Inner { endpoint, object: RefCell::default(), path: RefCell::new(path) }));
        let this = listener.clone();
        listener.0.endpoint.open(fd, move |_, context| this.on_ready(context));
        listener.0.endpoint.set_interest(Interest::READABLE).inspect_err(|_| listener.close())?;
        host().state::<Spare>().refill();
        let object = listener.clone().into_object(context);
        listener.0.object.replace(Some(object.clone()));
        Ok(object)
    }

    fn accept(&self) -> Result<(Socket, SockAddr), Errno> {
        self.0.endpoint.with_socket(|socket| socket.accept4(libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK))
    }

    fn on_ready(&self, context: &mut Context) {
        let accepted = match self.accept() {
            Err(errno @ (Errno::MFILE | Errno::NFILE)) if !self.shed_connections() => Err(errno),
            // The connection has gone already.
            Err(_) => return,
            Ok((ref socket, ref peer))
                if !self.0.endpoint.raw_fd().is_ok_and(|fd| sockets::admit(fd, socket, peer)) =>
            {
                return;
            }
            accepted => accepted,
        };
        let Some(object) = self.0.object.borrow().clone() else { return };
        self.0.endpoint.task.run(context, |context| {
            let args = match accepted {
                Ok((socket, peer)) => {
                    if let Some(peer) = peer.as_socket() {
                        address::note_peer(peer.ip());
                    }
                    let task = Task::new(TaskKind::Accepted, "connection", context).without_context();
                    [
                        JsValue::null(),
                        Stream::connected(socket.into(), self.0.endpoint.kind, task).object(context).into(),
                    ]
                }
                Err(errno) => [failure(errno, "accept").to_value(context), JsValue::undefined()],
            };
            let callback = object.read(js_string!("onconnection"), context)?.to_object(context)?;
            minode_engine::call(&callback, &object.into(), &args, context)
        });
    }

    /// Closes the connections that wait, by way of the spare descriptor. Returns whether there was one.
    fn shed_connections(&self) -> bool {
        let spare = host().state::<Spare>();
        let had_spare = spare.0.take().is_some();
        while self.accept().is_ok() {}
        spare.refill();
        had_spare
    }

    fn close(&self) {
        address::note_change();
        self.0.object.take();
        if let Some(path) = self.0.path.take() {
            // Someone else may have removed it.
            let _ = files::unlink(&path);
        }
        self.0.endpoint.close(|_| {});
    }
}

impl HasEndpoint for Listener {
    fn endpoint(&self) -> Option<&Endpoint> {
        Some(&self.0.endpoint)
    }
}

impl Handle for Listener {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .part(endpoint::methods::<Self>)
            .function("attach", |this: This<Self>, server: JsObject| this.0.0.endpoint.set_owner(server))
            .function("pause", |this: This<Self>, context: &mut Context| {
                this.0.0.endpoint.set_interest(Interest::NONE).thrown("listen", context)
            })
            .function("close", |this: This<Self>| this.0.close());
    }
}

fn bind_tcp(ip: &str, port: u16, only_v6: bool, reuse_port: bool) -> io::Result<Socket> {
    let local = SockAddr::from(address::parse(ip, port)?);
    let socket = Socket::new(local.domain(), Type::STREAM.nonblocking(), None)?;
    socket.set_reuse_address(true)?;
    if reuse_port {
        socket.set_reuse_port(true)?;
    }
    if local.is_ipv6() {
        socket.set_only_v6(only_v6)?;
    }
    address::note_change();
    sockets::bind(&socket, &local)?;
    Ok(socket)
}

fn listen_on(bound: io::Result<Socket>, backlog: i32, context: &mut Context) -> JsResult<JsObject> {
    let listening = bound
        .and_then(|socket| socket.listen(backlog).inspect_err(|_| sockets::forget(socket.as_raw_fd())).map(|()| socket))
        .map_err(errno);
    listening
        .and_then(|socket| Listener::start(socket.into_raw_fd(), Kind::Tcp, None, context))
        .thrown("listen", context)
}

fn listen_tcp(
    ip: Text,
    port: u16,
    backlog: i32,
    only_v6: bool,
    reuse_port: bool,
    context: &mut Context,
) -> JsResult<JsObject> {
    listen_on(bind_tcp(&ip.0, port, only_v6, reuse_port), backlog, context)
}

/// A socket with an address of its own, which may yet connect or listen.
fn create_bound(ip: Text, port: u16, only_v6: bool, reuse_port: bool, context: &mut Context) -> JsResult<JsObject> {
    let socket = bind_tcp(&ip.0, port, only_v6, reuse_port).map_err(errno).thrown("bind", context)?;
    Ok(Stream::connected(socket.into(), Kind::Tcp, Task::new(TaskKind::Client, "net.connect", context)).object(context))
}

/// Takes the place of such a socket.
fn listen_bound(bound: Stream, backlog: i32, context: &mut Context) -> JsResult<JsObject> {
    let fd = bound.endpoint().ok_or(Errno::BADF).and_then(Endpoint::release).thrown("listen", context)?;
    listen_on(Ok(fd.into()), backlog, context)
}

fn open_path(path: &Path, backlog: i32, access: u32) -> io::Result<Socket> {
    let local = SockAddr::unix(path)?;
    let socket = Socket::new(local.domain(), Type::STREAM.nonblocking(), None)?;
    address::note_change();
    sockets::bind(&socket, &local)?;
    if access != 0 {
        files::set_mode(path, files::stat(path)?.mode | access)?;
    }
    socket.listen(backlog)?;
    Ok(socket)
}

/// `access` is the permission bits to add to the socket's file.
fn listen_path(path: Text, backlog: i32, access: u32, context: &mut Context) -> JsResult<JsObject> {
    let is_abstract = path.0.starts_with('\0');
    let path = PathBuf::from(path.0);
    let listener = match open_path(&path, backlog, access).map_err(errno) {
        Ok(socket) => Listener::start(socket.into_raw_fd(), Kind::Pipe, Some(path).filter(|_| !is_abstract), context),
        // What Node reports for a missing folder, on every platform.
        Err(Errno::NOENT) => Err(Errno::ACCESS),
        Err(errno) => Err(errno),
    };
    listener.thrown("listen", context)
}

fn listen_fd(fd: f64, backlog: i32, context: &mut Context) -> JsResult<JsObject> {
    let fd = fd as RawFd;
    let kind = Kind::of(fd);
    if !matches!(kind, Kind::Tcp | Kind::Pipe) {
        return Err(Errno::INVAL).thrown("listen", context);
    }
    let borrowed = kind::borrow(fd);
    let socket = SockRef::from(&borrowed);
    let listening = socket.listen(backlog).and_then(|()| socket.set_nonblocking(true));
    host().event_loop().note_outside("an inherited socket");
    listening.map_err(errno).and_then(|()| Listener::start(fd, kind, None, context)).thrown("listen", context)
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("createBound", create_bound)
        .function("listenBound", listen_bound)
        .function("listenTcp", listen_tcp)
        .function("listenPath", listen_path)
        .function("listenFd", listen_fd)
        .function("isListener", |value: JsValue| Listener::from_object(&value).is_ok());
}
