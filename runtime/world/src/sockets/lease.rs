//! Real TCP ports for a sealed run's servers.
//!
//! A port that the kernel picks stays taken for a minute after its last connection, and an exploration makes thousands
//! of servers a second, so the machine would run out. A port that is asked for by number can be bound again at once.

use std::io;
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::os::fd::OwnedFd;

use socket2::{Domain, SockAddr, Socket, Type};

use super::ports::at_port;
use crate::set_aside;

/// Above the ports that Linux gives to clients.
const LEASED: RangeInclusive<u16> = 61_000..=u16::MAX;
const ATTEMPTS: usize = 32;

/// Keeps other runs off a port, between `bind` and `listen` too. It is an abstract socket name, so it ends with the run.
pub(super) struct Lease {
    _name: OwnedFd,
}

impl Lease {
    fn take(port: u16) -> io::Result<Self> {
        let name = Socket::new(Domain::UNIX, Type::DGRAM, None)?;
        name.bind(&SockAddr::unix(format!("\0minode-port-{port}"))?)?;
        Ok(Self { _name: set_aside(name.into()) })
    }
}

/// Binds `socket` to a free port at the IP address in `address`.
pub(super) fn bind_any(socket: &Socket, address: SocketAddr) -> io::Result<Option<Lease>> {
    let mut random = fastrand::Rng::with_seed(getrandom::u64().unwrap_or_default());
    for port in (0..ATTEMPTS).map(|_| random.u16(LEASED)) {
        let Ok(lease) = Lease::take(port) else { continue };
        match socket.bind(&at_port(address, port).into()) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
            bound => return bound.map(|()| Some(lease)),
        }
    }
    socket.bind(&at_port(address, 0).into()).map(|()| None)
}
