//! The reads and writes of a stream's descriptor.

use std::collections::VecDeque;
use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};

use super::kind::Kind;

/// The most slices that one system call takes.
const MAX_SLICES: usize = 1024;

/// Writes until all is written or there is no room, and leaves in `slices` what remains.
/// `passing` goes with the first byte, and is taken once it has.
pub(super) fn write(
    fd: BorrowedFd<'_>,
    kind: Kind,
    slices: &mut &mut [IoSlice<'_>],
    passing: &mut Option<OwnedFd>,
) -> Result<(), Errno> {
    IoSlice::advance_slices(slices, 0);
    while !slices.is_empty() {
        let batch = &slices[..slices.len().min(MAX_SLICES)];
        let written = retry_on_intr(|| match (&*passing, batch) {
            (Some(passed), _) => send_with_descriptor(fd, batch, passed.as_fd()),
            // `send` skips the file layer, which `write` has to go through.
            (None, [only]) if kind == Kind::Tcp => rustix::net::send(fd, only, SendFlags::NOSIGNAL),
            (None, [only]) => rustix::io::write(fd, only),
            (None, _) => rustix::io::writev(fd, batch),
        });
        match written {
            Ok(count) => IoSlice::advance_slices(slices, count),
            Err(errno) if super::is_full(errno) => break,
            Err(errno) => return Err(errno),
        }
        *passing = None;
    }
    Ok(())
}

fn send_with_descriptor(fd: BorrowedFd<'_>, slices: &[IoSlice<'_>], passed: BorrowedFd<'_>) -> Result<usize, Errno> {
    let passed = [passed];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&passed));
    rustix::net::sendmsg(fd, slices, &mut control, SendFlags::NOSIGNAL)
}

/// Reads once. With `received`, descriptors that came with the bytes are added to it.
pub(super) fn read(
    fd: BorrowedFd<'_>,
    kind: Kind,
    buffer: &mut [u8],
    received: Option<&mut VecDeque<OwnedFd>>,
) -> Result<usize, Errno> {
    let Some(received) = received else {
        return match kind {
            Kind::Tcp => rustix::net::recv(fd, buffer, RecvFlags::empty()).map(|(count, _)| count),
            _ => rustix::io::read(fd, buffer),
        };
    };
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(8))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let message = rustix::net::recvmsg(fd, &mut [IoSliceMut::new(buffer)], &mut control, RecvFlags::CMSG_CLOEXEC)?;
    for item in control.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = item {
            received.extend(descriptors);
        }
    }
    Ok(message.bytes)
}
