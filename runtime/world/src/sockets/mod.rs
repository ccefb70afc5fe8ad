//! The addresses of sockets.
//!
//! A sealed run has ports and socket files of its own. Its sockets are real, but are bound to whatever the kernel has
//! free, and these functions translate. So parallel runs can all listen on one port, and none can reach another.

mod lease;
mod machine;
mod ports;
mod twins;
mod unix;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::os::fd::{AsRawFd, RawFd};
use std::sync::{LazyLock, Mutex, MutexGuard};

use socket2::{SockAddr, Socket, Type};

use self::ports::Ports;
use crate::{is_sealed, lock};

static PORTS: LazyLock<Mutex<Ports>> = LazyLock::new(Mutex::default);

/// Each has ports of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    /// Streams.
    Tcp,
    /// Datagrams.
    Udp,
}

impl Protocol {
    fn of(socket: &Socket) -> io::Result<Self> {
        Ok(if socket.r#type()? == Type::DGRAM { Self::Udp } else { Self::Tcp })
    }
}

#[inline]
fn ports() -> Option<MutexGuard<'static, Ports>> {
    is_sealed().then(|| lock(&PORTS))
}

/// Whether a sealed run has any socket.
pub fn are_any_open() -> bool {
    ports().is_some_and(|ports| !ports.is_empty())
}

/// How many descriptors a sealed run has for its sockets, if [`renew`] could replace them all.
pub(crate) fn renewable_descriptors() -> Option<usize> {
    ports().map_or(Some(0), |ports| ports.read_all().map(|_| ports.descriptor_count()))
}

/// In a fork of a sealed run, replaces each socket by a twin that the parent does not share.
pub fn renew() -> io::Result<()> {
    ports().map_or(Ok(()), |mut ports| ports.renew_all())
}

/// Whether `address` is this machine's loopback. As a destination, the unspecified address means that too.
pub fn is_loopback(address: IpAddr) -> bool {
    let address = address.to_canonical();
    address.is_loopback() || address.is_unspecified()
}

/// Whether something other than the script would be reached at `address`. Finding out sends nothing.
///
/// Unless the run is sealed, whatever is on this machine counts as the script's.
pub fn is_outside(protocol: Protocol, address: &SockAddr) -> bool {
    match (address.as_socket(), ports()) {
        (Some(address), Some(ports)) => ports.is_outside(protocol, address),
        (Some(address), None) => !is_loopback(address.ip()),
        (None, ports) => ports.is_some() && unix::is_outside(address),
    }
}

/// Binds a socket of any kind.
pub fn bind(socket: &Socket, address: &SockAddr) -> io::Result<()> {
    match (address.as_socket(), ports()) {
        (_, None) => socket.bind(address),
        (Some(address), Some(mut ports)) => ports.bind(socket, address),
        (None, Some(mut ports)) => {
            unix::bind(socket, address)?;
            ports.note_unix(socket.as_raw_fd());
            Ok(())
        }
    }
}

/// Connects a socket of any kind, which must not block. A peer that the run may not reach refuses the connection.
pub fn connect(socket: &Socket, address: &SockAddr) -> io::Result<()> {
    match (address.as_socket(), ports()) {
        (_, None) => socket.connect(address),
        (Some(address), Some(mut ports)) => ports.connect(socket, address),
        (None, Some(mut ports)) => {
            ports.note_unix(socket.as_raw_fd());
            unix::connect(socket, address)
        }
    }
}

/// Takes note of a connection that `listener` has accepted. Returns whether it comes from a peer that may take part.
pub fn admit(listener: RawFd, connection: &Socket, peer: &SockAddr) -> bool {
    peer.as_socket().zip(ports()).is_none_or(|(peer, mut ports)| ports.admit(listener, connection.as_raw_fd(), peer))
}

/// Where a datagram for `target` really has to go. `None` is the peer that the socket is connected to.
pub fn destination(socket: &Socket, target: Option<SocketAddr>) -> io::Result<Option<SocketAddr>> {
    ports().map_or(Ok(target), |mut ports| ports.destination(socket, target))
}

/// The sender of a datagram as the program is to see it, unless it is a peer that may not take part.
pub fn sender(real: SocketAddr) -> Option<SocketAddr> {
    ports().map_or(Some(real), |ports| ports.sender(real))
}

/// The socket's own address.
pub fn local_address(socket: &Socket) -> io::Result<SockAddr> {
    Ok(with_port(socket.local_addr()?, ports().and_then(|ports| ports.local_port(socket.as_raw_fd()))))
}

/// The address that it is connected to.
pub fn peer_address(socket: &Socket) -> io::Result<SockAddr> {
    Ok(with_port(socket.peer_addr()?, ports().and_then(|ports| ports.peer_port(socket.as_raw_fd()))))
}

fn with_port(address: SockAddr, port: Option<u16>) -> SockAddr {
    address.as_socket().zip(port).map_or(address, |(address, port)| ports::at_port(address, port).into())
}

/// Takes note that a socket is being closed.
pub fn forget(fd: RawFd) {
    if let Some(mut ports) = ports() {
        ports.forget(fd);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_counts_as_loopback() {
        let is_local = |text: &str| is_loopback(text.parse().unwrap());
        assert!(["127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1", "0.0.0.0", "::"].into_iter().all(is_local));
        assert!(!["192.0.2.1", "::ffff:192.0.2.1", "2001:db8::1", "fe80::1", "224.0.0.1"].into_iter().any(is_local));
    }
}
