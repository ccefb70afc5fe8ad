//! UDP sockets.

mod options;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::os::fd::{IntoRawFd, RawFd};
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::errors::errno_of;
use minode_host::{Exports, Handle, Task, TaskKind, Text, This, host, new_object};
use minode_loop::{Interest, RequestId};
use minode_world::sockets::{self, Protocol};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{RecvFlags, SendFlags};
use socket2::{Domain, Socket, Type};

use crate::bytes::{Bytes, new_buffer};
use crate::net::endpoint::{self, Endpoint, HasEndpoint};
use crate::net::kind::Kind;
use crate::net::{address, errno, status, with_scratch};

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
            self.task.call(&callback, &JsValue::undefined(), &[count_or_errno(result)], context);
        }
    }
}

fn count_or_errno(result: Result<usize, Errno>) -> JsValue {
    result.map_or_else(|errno| errno_of(errno).into(), JsValue::from)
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
                    self.0.endpoint.task.call(&receiver, &JsValue::undefined(), &[errno_of(errno).into()], context);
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
        Some((queue.pop_front_if(|_| result != Err(Errno::AGAIN))?, result))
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
    let args = [new_buffer(bytes, context)?, info.into()];
    minode_engine::call(receiver, &JsValue::undefined(), &args, context)
}

fn bind(this: This<Udp>, ip: Text, port: u16, reuse_address: bool, reuse_port: bool, only_v6: bool) -> i32 {
    status(this.0.parse(&ip.0, port).and_then(|local| {
        this.0.with_new_socket(|socket| {
            socket.set_reuse_address(reuse_address)?;
            socket.set_reuse_port(reuse_port)?;
            if only_v6 {
                socket.set_only_v6(true)?;
            }
            sockets::bind(socket, &local.into())
        })
    }))
}

fn adopt(this: This<Udp>, fd: RawFd) -> i32 {
    if !this.0.0.endpoint.is_unopened() {
        return errno_of(Errno::BUSY);
    }
    host().event_loop().note_outside("an inherited socket");
    this.0.open(fd);
    status(this.0.0.endpoint.with_socket(|socket| socket.set_nonblocking(true)))
}

/// Returns a status, or the error of an address that this run may not reach.
fn connect(this: This<Udp>, ip: Text, port: u16, context: &mut Context) -> JsResult<JsValue> {
    let target = this.0.parse(&ip.0, port);
    if let Ok(Err(refusal)) = target.map(|target| address::permit(Protocol::Udp, target, context)) {
        return refusal.into_opaque(context);
    }
    Ok(status(target.and_then(|target| this.0.with_new_socket(|socket| sockets::connect(socket, &target.into()))))
        .into())
}

/// Returns the number of bytes sent, an error or its number; or nothing, when `callback` will get the number later.
fn send(
    this: This<Udp>,
    payload: Bytes,
    ip: Option<Text>,
    port: u16,
    callback: Option<JsObject>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let udp = this.0;
    let target = match ip.map(|ip| udp.parse(&ip.0, port)).transpose() {
        Ok(target) => target,
        Err(errno) => return Ok(errno_of(errno).into()),
    };
    if let Some(Err(refusal)) = target.map(|target| address::permit(Protocol::Udp, target, context)) {
        return refusal.into_opaque(context);
    }
    let is_next = udp.0.queue.borrow().is_empty() || payload.len() > LARGEST_DATAGRAM;
    let result = if is_next { udp.send_now(payload.read(context), target) } else { Err(Errno::AGAIN) };
    if result != Err(Errno::AGAIN) {
        return Ok(count_or_errno(result));
    }
    let task = Task::new(TaskKind::Io, "socket.send", context);
    let request = host().event_loop().start_request(task.tag("SendWrap", None));
    udp.0.queue.borrow_mut().push_back(QueuedSend { bytes: payload.to_vec(), target, task, request, callback });
    // A socket that can send is being watched already, so this only changes its interest.
    let _ = udp.update_interest();
    Ok(JsValue::undefined())
}

fn queued_bytes(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Ok(Udp::from_object(this)?.0.queue.borrow().iter().map(|send| send.bytes.len()).sum::<usize>().into())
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
            .accessor("sendQueueSize", queued_bytes, None)
            .accessor("sendQueueCount", |this, _, _| Ok(Self::from_object(this)?.0.queue.borrow().len().into()), None)
            .function("bind", bind)
            .function("open", adopt)
            .function("connect", connect)
            .function("disconnect", |this: This<Self>| {
                status(this.0.0.endpoint.fd().and_then(rustix::net::connect_unspec))
            })
            .function("receive", |this: This<Self>, receiver: JsObject| {
                this.0.0.receiver.replace(Some(receiver));
                status(this.0.update_interest())
            })
            .function("send", send)
            .function("close", |this: This<Self>| this.0.close());
    }
}

fn create_socket(is_v6: bool, owner: JsObject, context: &mut Context) -> JsObject {
    let endpoint =
        Endpoint::new(Kind::Udp, Kind::Udp.resource(), Task::new(TaskKind::Handle, "dgram.createSocket", context));
    endpoint.set_owner(owner);
    Udp(Rc::new(Inner { endpoint, is_v6, receiver: RefCell::default(), queue: RefCell::default() }))
        .into_object(context)
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports.function("createSocket", create_socket);
}
