//! What hickory asks of an async runtime, made from the loop's watchers and timers.

use std::future::{poll_fn, ready};
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::os::fd::AsRawFd;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use async_trait::async_trait;
use futures_io::{AsyncRead, AsyncWrite};
use futures_util::future::{BoxFuture, Either, select};
use hickory_resolver::net::runtime::{DnsTcpStream, DnsUdpSocket, RuntimeProvider, Spawn, Time};
use hickory_resolver::proto::op::Message;
use minode_loop::Interest;
use minode_world::sockets;
use socket2::{Domain, Socket, Type};

use super::executor::{self, Trigger};

/// The loop of the calling thread.
#[derive(Clone, Copy)]
pub(super) struct OnLoop;

/// A socket connected to one server, so that a closed port is reported and strangers are not heard.
pub(super) struct Connection {
    trigger: Trigger,
    socket: Socket,
    server: SocketAddr,
}

impl Connection {
    fn open(kind: Type, local: Option<SocketAddr>, server: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(server), kind.nonblocking(), None)?;
        if let Some(local) = local {
            sockets::bind(&socket, &local.into())?;
        }
        let connection = Self { trigger: Trigger::for_descriptor(socket.as_raw_fd()), socket, server };
        match sockets::connect(&connection.socket, &server.into()) {
            Err(error) if error.raw_os_error() != Some(libc::EINPROGRESS) => Err(error),
            _ => Ok(connection),
        }
    }

    fn poll_io<T>(&self, interest: Interest, context: &Context<'_>, result: io::Result<T>) -> Poll<io::Result<T>> {
        let must_wait = result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        self.trigger.wait_for(if must_wait { interest } else { Interest::NONE }, context)?;
        if must_wait { Poll::Pending } else { Poll::Ready(result) }
    }

    async fn established(self) -> io::Result<Self> {
        // Writing nothing waits for the connect, and gives its error.
        poll_fn(|context| self.poll_io(Interest::WRITABLE, context, self.socket.send(&[]))).await?;
        Ok(self)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        sockets::forget(self.socket.as_raw_fd());
    }
}

impl DnsUdpSocket for Connection {
    type Time = OnLoop;

    fn poll_recv_from(&self, context: &mut Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<(usize, SocketAddr)>> {
        // hickory would wait on after a packet that it cannot parse, where c-ares reports it unless it is empty.
        let received = (&self.socket).read(buffer).and_then(|length| match length {
            0 => Err(io::ErrorKind::WouldBlock.into()),
            _ if Message::from_vec(&buffer[..length]).is_ok() => Ok((length, self.server)),
            _ => Err(io::ErrorKind::InvalidData.into()),
        });
        self.poll_io(Interest::READABLE, context, received)
    }

    fn poll_send_to(&self, context: &mut Context<'_>, packet: &[u8], _: SocketAddr) -> Poll<io::Result<usize>> {
        // Node's queries have no EDNS record, but hickory sizes its buffer by it, and some servers answer at length.
        let mut query = Message::from_vec(packet).map_err(io::Error::other)?;
        query.edns = None;
        let sent = self.socket.send(&query.to_vec().map_err(io::Error::other)?);
        self.poll_io(Interest::WRITABLE, context, sent.map(|_| packet.len()))
    }
}

impl AsyncRead for Connection {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context<'_>, buffer: &mut [u8]) -> Poll<io::Result<usize>> {
        self.poll_io(Interest::READABLE, context, (&self.socket).read(buffer))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_io(Interest::WRITABLE, context, (&self.socket).write(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_close(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(self.socket.shutdown(std::net::Shutdown::Write))
    }
}

impl DnsTcpStream for Connection {
    type Time = OnLoop;
}

impl Spawn for OnLoop {
    fn spawn_bg(&mut self, future: impl Future<Output = ()> + Send + 'static) {
        executor::spawn(future);
    }
}

#[async_trait]
impl Time for OnLoop {
    async fn delay_for(duration: Duration) {
        executor::sleep(duration).await;
    }

    async fn timeout<F: 'static + Future + Send>(duration: Duration, future: F) -> io::Result<F::Output> {
        match select(pin!(future), pin!(executor::sleep(duration))).await {
            Either::Left((output, _)) => Ok(output),
            Either::Right(_) => Err(io::ErrorKind::TimedOut.into()),
        }
    }
}

impl RuntimeProvider for OnLoop {
    type Handle = Self;
    type Timer = Self;
    type Udp = Connection;
    type Tcp = Connection;

    fn create_handle(&self) -> Self {
        Self
    }

    fn connect_tcp(
        &self,
        server: SocketAddr,
        local: Option<SocketAddr>,
        timeout: Option<Duration>,
    ) -> BoxFuture<'static, io::Result<Connection>> {
        Box::pin(async move {
            let connecting = Connection::open(Type::STREAM, local, server)?.established();
            match timeout {
                Some(timeout) => Self::timeout(timeout, connecting).await?,
                None => connecting.await,
            }
        })
    }

    fn bind_udp(&self, local: SocketAddr, server: SocketAddr) -> BoxFuture<'static, io::Result<Connection>> {
        Box::pin(ready(Connection::open(Type::DGRAM, Some(local), server)))
    }
}
