//! The memory that a read or a write works on, and the two steps themselves.

use std::io;
use std::ops::Range;

use boa_engine::{Context, JsString};
use minode_host::pool::Trips;
use minode_host::{SystemError, host};
use minode_world::files::Descriptor as File;

use super::call::{Call, Form};
use super::steps::{Access, Descriptor, Step};
use crate::bytes::{self, Block, Bytes, Encoding};

/// Bytes that a job may use on any thread.
pub(super) enum Memory {
    Owned(Block),
    /// A script's own memory. It is lent to synchronous calls only: during others, the script could free it.
    Lent(*mut [u8]),
}

// SAFETY: a synchronous call runs its jobs on its own thread, so lent memory never leaves it.
unsafe impl Send for Memory {}

impl Memory {
    /// What to write out of `source`.
    pub(super) fn holding(source: &Bytes, call: &Call<'_>) -> Self {
        Self::lent(source, call).unwrap_or_else(|| Self::Owned(bytes::block_of(source.read(call.context))))
    }

    pub(super) fn encoding(text: &JsString, encoding: Encoding) -> Self {
        Self::Owned(bytes::block_of(&bytes::encode(text, encoding)))
    }

    /// The memory of `bytes` itself if the call can borrow it. It must be the last thing made before the call runs,
    /// since any JavaScript could detach it.
    pub(super) fn lent(bytes: &Bytes, call: &Call<'_>) -> Option<Self> {
        (call.form == Form::Sync).then(|| Self::Lent(bytes.memory()))
    }

    pub(super) fn zeroed(len: usize) -> Step<Self> {
        zeroed_block(len).map(Self::Owned)
    }

    pub(super) fn bytes(&mut self) -> &mut [u8] {
        match self {
            Self::Owned(block) => block,
            // SAFETY: the call's arguments keep the memory alive, and no JavaScript runs until the call is over.
            Self::Lent(memory) => unsafe { &mut **memory },
        }
    }

    /// Lets the trace show a write to standard output or standard error.
    pub(super) fn note_output(&mut self, file: &Descriptor, context: &mut Context) {
        if matches!(file.fd, 1 | 2) {
            host().note_output(file.fd, self.bytes(), context);
        }
    }
}

pub(super) fn zeroed_block(len: usize) -> Step<Block> {
    bytes::zeroed_block(len).ok_or_else(out_of_memory)
}

pub(super) fn out_of_memory() -> SystemError {
    SystemError::from_errno(-libc::ENOMEM, "read")
}

impl Descriptor {
    /// Reads once into the part of `memory` that `room` picks, and gives it back with the count.
    pub(super) async fn read<M: Send + 'static>(
        &self,
        trips: &Trips,
        mut memory: M,
        position: Option<u64>,
        room: impl FnOnce(&mut M) -> &mut [u8] + Send + 'static,
    ) -> Step<(M, usize)> {
        let read = move |file: File| {
            let room = room(&mut memory);
            let count = uninterrupted(|| file.read_at(room, position))?;
            Ok((memory, count))
        };
        self.step_at(trips, "read", Access::Reads, position, read).await
    }

    /// Writes `range` of `memory`, and gives it back with the count. That is short only if an error came part way.
    pub(super) async fn write(
        &self,
        trips: &Trips,
        mut memory: Memory,
        range: Range<usize>,
        position: Option<u64>,
    ) -> Step<(Memory, usize)> {
        let write = move |file: File| write_all(file, &memory.bytes()[range], position).map(|count| (memory, count));
        self.step_at(trips, "write", Access::Writes, position, write).await
    }
}

fn write_all(file: File, bytes: &[u8], position: Option<u64>) -> io::Result<usize> {
    let mut written = 0;
    loop {
        let result = uninterrupted(|| file.write_at(&bytes[written..], position.map(|start| start + written as u64)));
        match result {
            Ok(count) if count > 0 && written + count < bytes.len() => written += count,
            Ok(count) => return Ok(written + count),
            Err(error) => return if written > 0 { Ok(written) } else { Err(error) },
        }
    }
}

fn uninterrupted(mut attempt: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match attempt() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
