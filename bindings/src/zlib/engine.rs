//! A codec with its input and output, cut into the steps that are each one trip to the pool in Node.

use std::time::Duration;

use minode_host::errors;
use minode_host::errors::Failure;
use minode_host::pool::{Job, Trips};
use zlib_rs::ReturnCode;

use super::codec::{Codec, Settings};
use crate::bytes::{Block, block_of, zeroed_block};

const LARGEST_CHUNK: usize = 1 << 30;

/// How things stand after a step. js-lib knows these numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    /// The input is used up.
    Hungry = 0,
    /// The chunk filled up, so there may be more to come.
    Again = 1,
    /// The compressed data ended before the input did.
    Leftover = 2,
}

/// Moves to a pool thread for each step.
pub(super) struct Engine {
    pub(super) codec: Box<dyn Codec>,
    finish_mode: u32,
    reject_junk: bool,
    input: Vec<u8>,
    input_used: usize,
    /// Each step gets what earlier ones left of this, which decides where Node cuts its output.
    chunk: Block,
    chunk_used: usize,
    /// What the steps have produced since it was last taken.
    pub(super) output: Block,
    pub(super) bytes_read: u64,
}

impl Engine {
    pub(super) fn new(settings: &Settings) -> Result<Box<Self>, Failure> {
        Ok(Box::new(Self {
            codec: settings.codec()?,
            finish_mode: settings.finish_mode(),
            reject_junk: settings.reject_junk,
            input: Vec::new(),
            input_used: 0,
            chunk: zeroed_block((settings.chunk_size as usize).clamp(1, LARGEST_CHUNK))
                .ok_or(errors::ERR_MEMORY_ALLOCATION_FAILED.failure())?,
            chunk_used: 0,
            output: block_of(&[]),
            bytes_read: 0,
        }))
    }

    pub(super) fn load(&mut self, input: Vec<u8>) {
        self.input = input;
        self.input_used = 0;
    }

    pub(super) fn take_output(&mut self) -> Block {
        self.output.shrink_to_fit();
        std::mem::replace(&mut self.output, block_of(&[]))
    }

    fn step(&mut self, flush: u32) -> Result<Next, Failure> {
        let room = &mut self.chunk[self.chunk_used..];
        let progress = self.codec.run(&self.input[self.input_used..], room, flush)?;
        self.output.try_reserve(progress.written).map_err(|_| errors::ERR_MEMORY_ALLOCATION_FAILED.failure())?;
        self.output.extend_from_slice(&room[..progress.written]);
        self.input_used += progress.read;
        self.bytes_read += progress.read as u64;
        self.chunk_used += progress.written;

        if self.chunk_used == self.chunk.len() {
            self.chunk_used = 0;
            return Ok(Next::Again);
        }
        let leftover = self.input_used < self.input.len();
        if leftover && progress.read + progress.written > 0 && !progress.ended {
            return Ok(Next::Again);
        }
        self.load(Vec::new());
        if leftover && self.reject_junk {
            Err(errors::ERR_TRAILING_JUNK_AFTER_STREAM_END.failure())
        } else if flush == self.finish_mode && !progress.ended {
            Err(super::codec::zlib_failure(ReturnCode::BufError as i32, "unexpected end of file"))
        } else {
            Ok(if leftover { Next::Leftover } else { Next::Hungry })
        }
    }

    /// Takes one step on the pool.
    pub(super) async fn trip(mut self: Box<Self>, flush: u32, trips: &Trips) -> (Box<Self>, Result<Next, Failure>) {
        let bytes = (self.input.len() - self.input_used).min(self.chunk.len());
        let nanoseconds = bytes as u64 * self.codec.nanoseconds_a_byte();
        let work = move || {
            let next = self.step(flush);
            (self, next)
        };
        trips.run(Job::new("zlib", work).cost(Duration::from_nanos(nanoseconds))).await
    }

    /// Runs through the input with each of `flushes` in turn, and gathers up to `limit` bytes of output.
    pub(super) async fn drain(
        mut self: Box<Self>,
        flushes: &[u32],
        limit: usize,
        trips: &Trips,
    ) -> (Box<Self>, Result<(), Failure>) {
        for &flush in flushes {
            loop {
                let next;
                (self, next) = self.trip(flush, trips).await;
                match next {
                    Err(failure) => return (self, Err(failure)),
                    Ok(_) if self.output.len() > limit => {
                        return (self, Err(errors::ERR_BUFFER_TOO_LARGE.with([&limit])));
                    }
                    Ok(Next::Leftover) => return (self, Ok(())),
                    Ok(Next::Hungry) => break,
                    Ok(Next::Again) => {}
                }
            }
        }
        (self, Ok(()))
    }
}
