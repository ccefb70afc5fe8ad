//! UDP sockets.

mod options;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::os::fd::{IntoRawFd, RawFd};
use std::rc::Rc;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, Handle, Task, TaskKind, Text, This, Truthy, host, new_object};
use minode_loop::{Interest, RequestId};
use minode_world::sockets::{self, Protocol};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{RecvFlags, SendFlags};
use socket2::{Domain, Socket, Type};

use crate::bytes::{Bytes, new_buffer};
use crate::net::endpoint::{self, Endpoint, HasEndpoint};
use crate::net::kind::Kind;
use crate::net::{Syscall, address, errno, failure, is_full, with_scratch};

/// How many datagrams one readiness gets before other descriptors have their turn.
const RECEIVES_PER_TURN: usize = 32;
/// The kernel refuses a larger one at once, so it is never copied.
const LARGEST_DATAGRAM: usize = u16::MAX as usize;

/// A datagram for which the kernel had no room.
struct QueuedSend {
    bytes: Vec<u8>,
    target: Option<SocketAddr>,
    task: Task,
    request: RequestId,
    callback: Option<JsObject>,
}

impl QueuedSend {
    fn finish(self, result: Result<usize, Errno>, context: &mut Context) {
        host().event_loop().finish_request(self.request);
        if let Some(callback) = self.callback {
            self.task.run(context, |context| {
                let args = [result.error_or_null("send", context), result.unwrap_or_default().into()];
                minode_engine::call(&callback, &JsValue::undefined(), &args, context)
            });
        }
    }
}

struct Inner {
    endpoint: Endpoint,
    is_v6: bool,
    receiver: RefCell<Option<JsObject>>,
    queue: RefCell<VecDeque<QueuedSend>>,
}

#[derive(Clone)]
struct Udp(Rc<Inner>);

impl Udp {
    fn open(&self, fd: RawFd) {
        let this = self.clone();
        self.0.endpoint.open(fd, move |ready, context| {
            if ready.readable {
                with_scratch(|buffer| this.receive(buffer, context));
            }
            if ready.writable {
                this.flush(context);
            }
        });
    }

    /// Makes the socket if there is none yet.
    fn with_new_socket<T>(&self, call: impl FnOnce(&Socket) -> io::Result<T>) -> Result<T, Errno> {
        if self.0.endpoint.is_unopened() {
            let domain = if self.0.is_v6 { Domain::IPV6 } else { Domain::IPV4 };
            self.open(Socket::new(domain, Type::DGRAM.nonblocking(), None).map_err(errno)?.into_raw_fd());
        }
        self.0.endpoint.with_socket(call)
    }

    /// Reads an address, which must be of the socket's family.
    fn parse(&self, ip: &str, port: u16) -> Result<SocketAddr, Errno> {
        address::parse(ip, port).ok().filter(|address| address.is_ipv6() == self.0.is_v6).ok_or(Errno::INVAL)
    }

    fn update_interest(&self) -> Result<(), Errno> {
        let interest =
            Interest { readable: self.0.receiver.borrow().is_some(), writable: !self.0.queue.borrow().is_empty() };
        self.0.endpoint.set_interest(interest)
    }

    fn receive(&self, buffer: &mut [u8], context: &mut Context) {
        for _ in 0..RECEIVES_PER_TURN {
            let (Some(receiver), Ok(fd)) = (self.0.receiver.borrow().clone(), self.0.endpoint.fd()) else { return };
            let received = retry_on_intr(|| rustix::net::recvfrom(fd, &mut *buffer, RecvFlags::empty()));
            let (length, _, sender) = match received {
                Ok(datagram) => datagram,
                Err(Errno::AGAIN) => return,
                Err(errno) => {
                    let error = failure(errno, "recvmsg").to_value(context);
                    self.0.endpoint.task.call(&receiver, &JsValue::undefined(), &[error], context);
                    return;
                }
            };
            let sender = sender.and_then(|sender| SocketAddr::try_from(sender).ok());
            let sender = match sender.map(sockets::sender) {
                // It is not from a peer that may take part.
                Some(None) => continue,
                sender => sender.flatten(),
            };
            self.0.endpoint.task.run(context, |context| hand_over(&receiver, &buffer[..length], sender, context));
        }
    }

    fn send_now(&self, bytes: &[u8], target: Option<SocketAddr>) -> Result<usize, Errno> {
        let target = self.0.endpoint.with_socket(|socket| sockets::destination(socket, target))?;
        let fd = self.0.endpoint.fd()?;
        retry_on_intr(|| match target {
            Some(target) => rustix::net::sendto(fd, bytes, SendFlags::empty(), &target),
            None => rustix::net::send(fd, bytes, SendFlags::empty()),
        })
    }

    fn flush(&self, context: &mut Context) {
        while let Some((send, result)) = self.send_first() {
            send.finish(result, context);
        }
        // Losing an interest cannot fail.
        let _ = self.update_interest();
    }

    fn send_first(&self) -> Option<(QueuedSend, Result<usize, Errno>)> {
        let mut queue = self.0.queue.borrow_mut();
        let first = queue.front().filter(|_| !self.0.endpoint.is_closed())?;
        let result = self.send_now(&first.bytes, first.target);
        Some((queue.pop_front_if(|_| !result.is_err_and(is_full))?, result))
    }

    fn close(&self) {
        self.0.receiver.take();
        let cancelled = self.0.queue.take();
        self.0
            .endpoint
            .close(|context| cancelled.into_iter().for_each(|send| send.finish(Err(Errno::CANCELED), context)));
    }
}

fn hand_over(
    receiver: &JsObject,
    bytes: &[u8],
    sender: Option<SocketAddr>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let info = new_object(context);
    if let Some(sender) = sender {
        address::note_peer(sender.ip());
        address::describe(sender, &info, context)?;
    }
    info.define(js_string!("size"), bytes.len(), context)?;
    let args = [JsValue::null(), new_buffer(bytes, context)?, info.into()];
    minode_engine::call(receiver, &JsValue::undefined(), &args, context)
}

/// The options of `createSocket` that bear on binding.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Sharing {
    reuse_addr: Truthy,
    reuse_port: Truthy,
    #[boa(rename = "ipv6Only")]
    only_v6: Truthy,
}

fn bind(This(udp): This<Udp>, ip: Text, port: u16, sharing: Sharing, context: &mut Context) -> JsResult<()> {
    let local = udp.parse(&ip.0, port).thrown("bind", context)?;
    let bound = udp.with_new_socket(|socket| {
        socket.set_reuse_address(sharing.reuse_addr.0)?;
        socket.set_reuse_port(sharing.reuse_port.0)?;
        if sharing.only_v6.0 {
            socket.set_only_v6(true)?;
        }
        address::note_change();
        sockets::bind(socket, &local.into())
    });
    bound.thrown("bind", context)
}

fn adopt(This(udp): This<Udp>, fd: RawFd, context: &mut Context) -> JsResult<()> {
    if !udp.0.endpoint.is_unopened() {
        return Err(Errno::BUSY).thrown("open", context);
    }
    host().event_loop().note_outside("an inherited socket");
    udp.open(fd);
    udp.0.endpoint.with_socket(|socket| socket.set_nonblocking(true)).thrown("open", context)
}

fn connect(This(udp): This<Udp>, ip: Text, port: u16, context: &mut Context) -> JsResult<()> {
    let target = udp.parse(&ip.0, port).thrown("connect", context)?;
    address::permit(Protocol::Udp, target, context)?;
    udp.with_new_socket(|socket| sockets::connect(socket, &target.into())).thrown("connect", context)
}

/// Returns the number of bytes sent; or nothing, when `callback` will hear of the outcome later.
fn send(
    This(udp): This<Udp>,
    payload: Bytes,
    ip: Option<Text>,
    port: u16,
    callback: Option<JsObject>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let target = ip.map(|ip| udp.parse(&ip.0, port)).transpose().thrown("send", context)?;
    target.map_or(Ok(()), |target| address::permit(Protocol::Udp, target, context))?;
    let is_next = udp.0.queue.borrow().is_empty() || payload.len() > LARGEST_DATAGRAM;
    let result = if is_next { udp.send_now(payload.read(context), target) } else { Err(Errno::AGAIN) };
    if !result.is_err_and(is_full) {
        return result.map(JsValue::from).thrown("send", context);
    }
    let task = Task::new(TaskKind::Io, "socket.send", context);
    let request = host().event_loop().start_request(task.tag("SendWrap", None));
    udp.0.queue.borrow_mut().push_back(QueuedSend { bytes: payload.to_vec(), target, task, request, callback });
    // A socket that can send is being watched already, so this only changes its interest.
    let _ = udp.update_interest();
    Ok(JsValue::undefined())
}

impl HasEndpoint for Udp {
    fn endpoint(&self) -> Option<&Endpoint> {
        Some(&self.0.endpoint)
    }
}

impl Handle for Udp {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .part(endpoint::methods::<Self>)
            .part(options::methods)
            .getter("sendQueueSize", |This(udp): This<Self>| {
                udp.0.queue.borrow().iter().map(|send| send.bytes.len()).sum::<usize>()
            })
            .getter("sendQueueCount", |This(udp): This<Self>| udp.0.queue.borrow().len())
            .function("bind", bind)
            .function("open", adopt)
            .function("connect", connect)
            .function("disconnect", |This(udp): This<Self>, context: &mut Context| {
                udp.0.endpoint.fd().and_then(rustix::net::connect_unspec).thrown("connect", context)
            })
            .function("receive", |This(udp): This<Self>, receiver: JsObject, context: &mut Context| {
                udp.0.receiver.replace(Some(receiver));
                udp.update_interest().thrown("recvmsg", context)
            })
            .function("send", send)
            .function("close", |this: This<Self>| this.0.close());
    }
}

fn create_socket(is_v6: bool, owner: JsObject, context: &mut Context) -> JsObject {
    let endpoint =
        Endpoint::new(Kind::Udp, Kind::Udp.resource(), Task::new(TaskKind::Server, "dgram.createSocket", context));
    endpoint.set_owner(owner);
    Udp(Rc::new(Inner { endpoint, is_v6, receiver: RefCell::default(), queue: RefCell::default() }))
        .into_object(context)
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports.function("createSocket", create_socket);
}
