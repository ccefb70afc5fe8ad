//! Giving a forked run TCP sockets of its own, in the state of those that it shares with its parent.
//!
//! A run's connections have both ends inside it, so all that the kernel holds for one can be read off and built again:
//! the bytes that wait at each end, and which ends have finished writing.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{DupFlags, dup3, ioctl_fionread};
use rustix::net::{RecvFlags, recv};
use socket2::{Domain, Socket, Type};

use super::lease::{self, Lease};
use super::ports::at_port;

/// More than this may not fit into a new connection without blocking.
const MOST_WAITING_BYTES: u64 = 32 << 10;

/// A socket of the program's, which must stay open.
fn borrow(fd: RawFd) -> ManuallyDrop<Socket> {
    // SAFETY: the table of ports has a descriptor only while it is open, and this value never closes it.
    ManuallyDrop::new(unsafe { Socket::from_raw_fd(fd) })
}

fn readiness(socket: &Socket) -> Option<PollFlags> {
    let mut watched = [PollFd::new(socket, PollFlags::IN | PollFlags::RDHUP)];
    poll(&mut watched, Some(&Timespec::default())).ok()?;
    Some(watched[0].revents())
}

fn has_sent_everything(socket: &Socket) -> bool {
    let mut unsent: libc::c_int = 0;
    // SAFETY: this request writes one `int`.
    unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCOUTQNSD as _, &raw mut unsent) == 0 && unsent == 0 }
}

fn new_socket(address: SocketAddr) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(true)?;
    Ok(socket)
}

fn listen(address: SocketAddr, is_only_v6: bool) -> io::Result<(Socket, Option<Lease>)> {
    let socket = new_socket(address)?;
    if address.is_ipv6() {
        socket.set_only_v6(is_only_v6)?;
    }
    let lease = lease::bind_any(&socket, at_port(address, 0))?;
    socket.listen(libc::SOMAXCONN)?;
    Ok((socket, lease))
}

fn address_of(socket: &Socket) -> io::Result<SocketAddr> {
    socket.local_addr()?.as_socket().ok_or_else(|| io::ErrorKind::Unsupported.into())
}

fn replace(fd: RawFd, twin: Socket) -> io::Result<()> {
    twin.set_nonblocking(true)?;
    // SAFETY: as in `borrow`.
    let mut old = ManuallyDrop::new(unsafe { OwnedFd::from_raw_fd(fd) });
    Ok(dup3(twin, &mut old, DupFlags::CLOEXEC)?)
}

/// A listener that nobody is waiting at.
pub(super) struct Listener {
    pub(super) fd: RawFd,
    address: SocketAddr,
}

impl Listener {
    pub(super) fn read(fd: RawFd) -> Option<Self> {
        let socket = borrow(fd);
        let is_idle = socket.is_listener().ok()? && readiness(&socket)?.is_empty();
        is_idle.then_some(Self { fd, address: address_of(&socket).ok()? })
    }

    /// Gives the real port of the twin.
    pub(super) fn renew(&self, is_only_v6: bool) -> io::Result<(u16, Option<Lease>)> {
        let (twin, lease) = listen(self.address, is_only_v6)?;
        let port = address_of(&twin)?.port();
        replace(self.fd, twin)?;
        Ok((port, lease))
    }
}

/// One end of a connection.
struct End {
    fd: RawFd,
    address: SocketAddr,
    waiting: Vec<u8>,
    /// The other end has finished writing.
    has_heard_end: bool,
    /// Both have.
    is_hung_up: bool,
}

impl End {
    fn read(fd: RawFd) -> Option<Self> {
        let socket = borrow(fd);
        let (address, flags) = (address_of(&socket).ok()?, readiness(&socket)?);
        let size = ioctl_fionread(&*socket).ok().filter(|&size| size <= MOST_WAITING_BYTES)?;
        let mut waiting = vec![0; size as usize];
        let has_all = waiting.is_empty() || recv(&*socket, &mut waiting[..], RecvFlags::PEEK).ok()?.0 as u64 == size;
        let is_usual =
            [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()].contains(&address.ip().to_canonical());
        let (has_heard_end, is_hung_up) = (flags.contains(PollFlags::RDHUP), flags.contains(PollFlags::HUP));
        (has_all && is_usual && !flags.contains(PollFlags::ERR) && has_sent_everything(&socket)).then_some(Self {
            fd,
            address,
            waiting,
            has_heard_end,
            is_hung_up,
        })
    }

    /// Makes `twin` as this end is, by what `peer` does.
    fn copy_to(&self, twin: &Socket, mut peer: &Socket) -> io::Result<()> {
        twin.set_tcp_nodelay(borrow(self.fd).tcp_nodelay()?)?;
        peer.write_all(&self.waiting)?;
        if self.has_heard_end { peer.shutdown(Shutdown::Write) } else { Ok(()) }
    }
}

/// An established connection, of which one end may have been closed.
pub(super) struct Connection(End, Option<End>);

impl Connection {
    pub(super) fn read(fd: RawFd, peer: Option<RawFd>) -> Option<Self> {
        let end = End::read(fd)?;
        match peer {
            Some(peer) => Some(Self(end, Some(End::read(peer)?))),
            // Without an end of input, the other end has yet to be accepted.
            None => end.has_heard_end.then_some(Self(end, None)),
        }
    }

    pub(super) fn renew(&self) -> io::Result<()> {
        let Self(end, other) = self;
        let (listener, _lease) = listen(end.address, false)?;
        let target = at_port(other.as_ref().unwrap_or(end).address, address_of(&listener)?.port());
        let other_twin = new_socket(target)?;
        other_twin.connect(&target.into())?;
        let twin = listener.accept()?.0;
        end.copy_to(&twin, &other_twin)?;
        match other {
            Some(other) => other.copy_to(&other_twin, &twin).and_then(|()| replace(other.fd, other_twin))?,
            None if end.is_hung_up => twin.shutdown(Shutdown::Write)?,
            None => {}
        }
        replace(end.fd, twin)
    }
}
