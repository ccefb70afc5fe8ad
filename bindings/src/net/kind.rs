//! What a descriptor is connected to.

use std::os::fd::{BorrowedFd, RawFd};

use rustix::fs::{FileType, fstat};
use rustix::net::{AddressFamily, SocketType, getsockname, sockopt};

/// The kinds that libuv tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Tcp,
    /// A pipe or a Unix stream socket.
    Pipe,
    Terminal,
    Udp,
    /// A regular file, or a device that is not a terminal.
    File,
    Unknown,
}

/// Lends a descriptor that the program has named by its number.
pub(crate) fn borrow(fd: RawFd) -> BorrowedFd<'static> {
    // SAFETY: it is only handed to system calls, which report a closed one as EBADF. -1 is not representable.
    unsafe { BorrowedFd::borrow_raw(if fd < 0 { RawFd::MAX } else { fd }) }
}

impl Kind {
    pub(crate) fn of(fd: RawFd) -> Self {
        if matches!(fd, 1 | 2) && minode_world::rules().is_some_and(|rules| rules.has_files_for_streams) {
            return Self::File;
        }
        let fd = borrow(fd);
        match fstat(fd).map(|status| FileType::from_raw_mode(status.st_mode)) {
            Ok(FileType::CharacterDevice) if rustix::termios::isatty(fd) => Self::Terminal,
            Ok(FileType::CharacterDevice | FileType::RegularFile) => Self::File,
            Ok(FileType::Fifo) => Self::Pipe,
            Ok(FileType::Socket) => Self::of_socket(fd).unwrap_or(Self::Unknown),
            _ => Self::Unknown,
        }
    }

    fn of_socket(fd: BorrowedFd<'_>) -> Option<Self> {
        match (getsockname(fd).ok()?.address_family(), sockopt::socket_type(fd).ok()?) {
            (AddressFamily::INET | AddressFamily::INET6, SocketType::STREAM) => Some(Self::Tcp),
            (AddressFamily::INET | AddressFamily::INET6, SocketType::DGRAM) => Some(Self::Udp),
            (AddressFamily::UNIX, SocketType::STREAM) => Some(Self::Pipe),
            _ => None,
        }
    }

    /// Node's name for the kind.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tcp => "TCP",
            Self::Pipe => "PIPE",
            Self::Terminal => "TTY",
            Self::Udp => "UDP",
            Self::File => "FILE",
            Self::Unknown => "UNKNOWN",
        }
    }

    /// What `process.getActiveResourcesInfo()` calls a handle of this kind.
    pub(crate) fn resource(self) -> &'static str {
        match self {
            Self::Tcp => "TCPSocketWrap",
            Self::Pipe => "PipeWrap",
            Self::Terminal => "TTYWrap",
            Self::Udp => "UDPWrap",
            Self::File | Self::Unknown => "",
        }
    }

    /// Whether a write that finds no room waits for the loop. Files and terminals block instead.
    pub(crate) fn is_nonblocking(self) -> bool {
        matches!(self, Self::Tcp | Self::Pipe | Self::Udp)
    }
}
