//! A sealed run's ports, and the real ones behind them.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::Range;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use rustc_hash::{FxHashMap, FxHashSet};
use rustix::io::Errno;
use socket2::{Domain, Socket, Type};

use super::lease::{self, Lease};
use super::machine::{self, hears};
use super::twins::{Connection, Listener};
use super::{Protocol, is_loopback};
use crate::{Seal, rules, set_aside};

/// The ports that are given for 0, in this order.
const GIVEN: Range<u16> = 40_000..61_000;

/// A socket that has been bound, and so can be reached.
struct Bound {
    protocol: Protocol,
    /// As the program sees it.
    address: SocketAddr,
    is_only_v6: bool,
    real_port: u16,
    lease: Option<Lease>,
}

/// What the program sees of a socket's two ends.
#[derive(Default)]
struct Ends {
    local_port: Option<u16>,
    peer: Option<SocketAddr>,
}

#[derive(Default)]
pub(super) struct Ports {
    bound: BTreeMap<RawFd, Bound>,
    ends: FxHashMap<RawFd, Ends>,
    /// Every port that the run has bound. Once it is closed, nobody else is there either.
    used: FxHashSet<(Protocol, u16)>,
    given_count: usize,
    /// The client's port for each connection that has yet to be accepted, by the real ports of client and server.
    dialled: FxHashMap<(u16, u16), u16>,
    /// By real port. A datagram may be read after its sender has closed.
    senders: FxHashMap<u16, u16>,
    /// By whether they are IPv6: sockets that hold a port, and that no datagram can reach.
    dead_ends: FxHashMap<bool, (OwnedFd, u16)>,
}

pub(super) fn at_port(mut address: SocketAddr, port: u16) -> SocketAddr {
    address.set_port(port);
    address
}

fn real_port(socket: &Socket) -> io::Result<u16> {
    Ok(socket.local_addr()?.as_socket().map_or(0, |address| address.port()))
}

fn any_address(is_v6: bool) -> SocketAddr {
    SocketAddr::new(if is_v6 { Ipv6Addr::UNSPECIFIED.into() } else { IpAddr::from(Ipv4Addr::UNSPECIFIED) }, 0)
}

/// Other processes have to find the run's sockets at the ports that it tells them, so those are the real ones.
fn are_real() -> bool {
    rules().is_some_and(Seal::is_open)
}

impl Ports {
    pub(super) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Those of the program's sockets, and those that are kept for their sake.
    pub(super) fn descriptor_count(&self) -> usize {
        self.ends.len() + self.bound.values().filter(|bound| bound.lease.is_some()).count() + self.dead_ends.len()
    }

    /// The state of every socket, unless one is of a kind or in a state that cannot be built again.
    pub(super) fn read_all(&self) -> Option<(Vec<Listener>, Vec<Connection>)> {
        if are_real() && !self.is_empty() {
            return None;
        }
        let (mut listeners, mut connections) = (Vec::new(), Vec::new());
        let ports_of = |ends: &Ends| ends.local_port.zip(ends.peer.map(|peer| peer.port()));
        for (&fd, ends) in &self.ends {
            if self.bound.contains_key(&fd) {
                listeners.push(Listener::read(fd)?);
                continue;
            }
            let (own, peers) = ports_of(ends)?;
            let peer = self.ends.iter().find(|(_, other)| ports_of(other) == Some((peers, own))).map(|(&fd, _)| fd);
            if peer.is_none_or(|peer| fd < peer) {
                connections.push(Connection::read(fd, peer)?);
            }
        }
        Some((listeners, connections))
    }

    pub(super) fn renew_all(&mut self) -> io::Result<()> {
        let (listeners, connections) = self.read_all().ok_or_else(|| io::Error::other("a socket cannot be copied"))?;
        for listener in listeners {
            if let Some(bound) = self.bound.get_mut(&listener.fd) {
                (bound.real_port, bound.lease) = listener.renew(bound.is_only_v6)?;
            }
        }
        connections.iter().try_for_each(Connection::renew)
    }

    pub(super) fn note_unix(&mut self, fd: RawFd) {
        self.ends.insert(fd, Ends::default());
    }

    pub(super) fn forget(&mut self, fd: RawFd) {
        self.bound.remove(&fd);
        self.ends.remove(&fd);
    }

    pub(super) fn local_port(&self, fd: RawFd) -> Option<u16> {
        self.ends.get(&fd)?.local_port
    }

    pub(super) fn peer_port(&self, fd: RawFd) -> Option<u16> {
        Some(self.ends.get(&fd)?.peer?.port())
    }

    fn at(&self, protocol: Protocol, port: u16) -> impl Iterator<Item = &Bound> {
        self.bound.values().filter(move |bound| bound.protocol == protocol && bound.address.port() == port)
    }

    /// The run's own socket at `target`. One that is bound to that very address comes first.
    fn reached_at(&self, protocol: Protocol, target: SocketAddr) -> Option<&Bound> {
        let is_reached = |bound: &&Bound| {
            let ip = bound.address.ip();
            ip == target.ip() || is_loopback(target.ip()) && hears(ip, bound.is_only_v6, target.ip())
        };
        self.at(protocol, target.port()).filter(is_reached).min_by_key(|bound| bound.address.ip().is_unspecified())
    }

    pub(super) fn is_outside(&self, protocol: Protocol, target: SocketAddr) -> bool {
        let is_own = || !are_real() && self.used.contains(&(protocol, target.port()));
        self.reached_at(protocol, target).is_none()
            && (!is_loopback(target.ip()) || !is_own() && machine::is_served(protocol, target))
    }

    fn next_given(&mut self, protocol: Protocol) -> io::Result<u16> {
        for _ in GIVEN {
            let port = GIVEN.start + (self.given_count % GIVEN.len()) as u16;
            self.given_count += 1;
            if self.at(protocol, port).next().is_none() {
                return Ok(port);
            }
        }
        Err(Errno::ADDRINUSE.into())
    }

    pub(super) fn bind(&mut self, socket: &Socket, wanted: SocketAddr) -> io::Result<()> {
        let (protocol, is_only_v6) = (Protocol::of(socket)?, wanted.is_ipv6() && socket.only_v6()?);
        let mut attempts = if wanted.port() == 0 { GIVEN.len() } else { 1 };
        let (address, lease) = loop {
            let address = if wanted.port() == 0 { at_port(wanted, self.next_given(protocol)?) } else { wanted };
            attempts -= 1;
            let bound = match self.real_address(protocol, address, is_only_v6)? {
                real if real.port() == 0 && protocol == Protocol::Tcp => lease::bind_any(socket, real),
                real => socket.bind(&real.into()).map(|()| None),
            };
            match bound {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse && are_real() && attempts > 0 => {}
                bound => break (address, bound?),
            }
        };
        let real_port = real_port(socket)?;
        self.bound.insert(socket.as_raw_fd(), Bound { protocol, address, is_only_v6, real_port, lease });
        self.ends.insert(socket.as_raw_fd(), Ends { local_port: Some(address.port()), peer: None });
        self.used.insert((protocol, address.port()));
        if protocol == Protocol::Udp {
            self.senders.insert(real_port, address.port());
        }
        Ok(())
    }

    /// Sockets that could be in each other's way get the same real port, so that the kernel decides whether they are.
    fn real_address(&self, protocol: Protocol, address: SocketAddr, is_only_v6: bool) -> io::Result<SocketAddr> {
        if are_real() {
            return Ok(address);
        } else if !machine::may_bind(address.port()) {
            return Err(Errno::ACCESS.into());
        }
        let rival = self.at(protocol, address.port()).find(|other| {
            hears(other.address.ip(), other.is_only_v6, address.ip())
                || hears(address.ip(), is_only_v6, other.address.ip())
        });
        Ok(at_port(address, rival.map_or(0, |rival| rival.real_port)))
    }

    /// The real address for `target`. Where the run has nobody, or may reach nobody, it is one that refuses.
    fn route(&mut self, protocol: Protocol, target: SocketAddr) -> io::Result<SocketAddr> {
        if let Some(bound) = self.reached_at(protocol, target) {
            return Ok(at_port(target, bound.real_port));
        } else if rules().is_some_and(|rules| rules.allow_net) {
            return Ok(target);
        } else if !is_loopback(target.ip()) {
            return Err(Errno::NETUNREACH.into());
        }
        // Nothing can listen on port 0, but a datagram cannot even be sent there.
        Ok(at_port(target, if protocol == Protocol::Tcp { 0 } else { self.dead_end(target.is_ipv6())? }))
    }

    fn dead_end(&mut self, is_v6: bool) -> io::Result<u16> {
        if let Some((_, port)) = self.dead_ends.get(&is_v6) {
            return Ok(*port);
        }
        let socket = Socket::new(if is_v6 { Domain::IPV6 } else { Domain::IPV4 }, Type::DGRAM, None)?;
        socket.bind(&any_address(is_v6).into())?;
        socket.connect(&socket.local_addr()?)?;
        let port = real_port(&socket)?;
        self.dead_ends.insert(is_v6, (set_aside(socket.into()), port));
        Ok(port)
    }

    /// Does what the kernel does for a datagram socket that is used before it is bound.
    fn bind_if_unbound(&mut self, socket: &Socket, is_v6: bool) -> io::Result<()> {
        let is_bound = self.bound.contains_key(&socket.as_raw_fd()) || real_port(socket)? != 0;
        if is_bound { Ok(()) } else { self.bind(socket, any_address(is_v6)) }
    }

    pub(super) fn connect(&mut self, socket: &Socket, target: SocketAddr) -> io::Result<()> {
        let (fd, protocol) = (socket.as_raw_fd(), Protocol::of(socket)?);
        if protocol == Protocol::Udp {
            self.bind_if_unbound(socket, target.is_ipv6())?;
        }
        let real = self.route(protocol, target)?;
        let connected = socket.connect(&real.into());
        let local_port = match self.local_port(fd) {
            Some(port) => port,
            None if are_real() => real_port(socket)?,
            None => self.next_given(protocol)?,
        };
        if protocol == Protocol::Tcp {
            self.dialled.insert((real_port(socket)?, real.port()), local_port);
        }
        self.ends.insert(fd, Ends { local_port: Some(local_port), peer: Some(target) });
        connected
    }

    pub(super) fn admit(&mut self, listener: RawFd, connection: RawFd, peer: SocketAddr) -> bool {
        // The listener was inherited.
        let Some(bound) = self.bound.get(&listener) else { return true };
        let client_port = self.dialled.remove(&(peer.port(), bound.real_port));
        let Some(client_port) = client_port.or(are_real().then_some(peer.port())) else { return false };
        let ends = Ends { local_port: Some(bound.address.port()), peer: Some(at_port(peer, client_port)) };
        self.ends.insert(connection, ends);
        true
    }

    pub(super) fn destination(
        &mut self,
        socket: &Socket,
        target: Option<SocketAddr>,
    ) -> io::Result<Option<SocketAddr>> {
        if let Some(target) = target {
            self.bind_if_unbound(socket, target.is_ipv6())?;
            return self.route(Protocol::Udp, target).map(Some);
        }
        // The peer may have been bound or closed since the socket was connected.
        if let Some(peer) = self.ends.get(&socket.as_raw_fd()).and_then(|ends| ends.peer) {
            socket.connect(&self.route(Protocol::Udp, peer)?.into())?;
        }
        Ok(None)
    }

    pub(super) fn sender(&self, real: SocketAddr) -> Option<SocketAddr> {
        if are_real() { Some(real) } else { self.senders.get(&real.port()).map(|&port| at_port(real, port)) }
    }
}
