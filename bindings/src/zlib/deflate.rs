//! Deflate, bare or inside a zlib or gzip wrapper.

use zlib_rs::{
    Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, ReturnCode, Status, Strategy,
};

use super::codec::{Codec, Progress, Settings};
use minode_host::errors;
use minode_host::errors::Failure;

const GZIP_FIRST_BYTE: u8 = 0x1f;
const Z_BLOCK: u32 = 5;

/// What surrounds the compressed blocks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    None,
    Zlib,
    Gzip,
    /// Zlib or gzip, whichever the data turns out to have.
    Either,
}

impl Wrapper {
    /// zlib is told of the wrapper through the size of the window.
    fn mark(self, window_bits: u8) -> u8 {
        match self {
            Self::None | Self::Zlib => window_bits,
            Self::Gzip => window_bits + 16,
            Self::Either => window_bits + 32,
        }
    }
}

pub(super) struct Deflater(Deflate);

impl Deflater {
    pub(super) fn new(wrapper: Wrapper, settings: &Settings) -> Result<Self, Failure> {
        // zlib cannot compress with a 256-byte window, and takes the next size up.
        let window_bits = i32::from(wrapper.mark(settings.window_bits.clamp(9, 15)));
        let mut deflate = Deflate::new_with_config(DeflateConfig {
            level: settings.level.clamp(-1, 9),
            window_bits: if wrapper == Wrapper::None { -window_bits } else { window_bits },
            mem_level: settings.mem_level.clamp(1, 9),
            strategy: Strategy::try_from(settings.strategy).unwrap_or_default(),
            ..DeflateConfig::default()
        });
        if wrapper != Wrapper::Gzip && !settings.dictionary.0.is_empty() {
            deflate
                .set_dictionary(&settings.dictionary.0)
                .map_err(|_| errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Failed to set dictionary"]))?;
        }
        Ok(Self(deflate))
    }
}

impl Codec for Deflater {
    fn run(&mut self, input: &[u8], output: &mut [u8], flush: u32) -> Result<Progress, Failure> {
        let flush = DeflateFlush::try_from(flush as i32).unwrap_or_default();
        let (read, written) = (self.0.total_in(), self.0.total_out());
        let status = self
            .0
            .compress(input, output, flush)
            .map_err(|error| super::codec::zlib_failure(error as i32, error.as_str()))?;
        Ok(Progress {
            read: (self.0.total_in() - read) as usize,
            written: (self.0.total_out() - written) as usize,
            ended: status == Status::StreamEnd,
        })
    }

    fn set_level(&mut self, level: i32) {
        // It fails only for a level out of range, or with data unflushed.
        let _ = self.0.set_level(level);
    }
}

pub(super) struct Inflater {
    inflate: Inflate,
    wrapper: Wrapper,
    window_bits: u8,
    dictionary: Vec<u8>,
    /// Whether a gzip member may be followed by another.
    many_members: bool,
    ended: bool,
}

impl Inflater {
    pub(super) fn new(wrapper: Wrapper, settings: &Settings) -> Result<Self, Failure> {
        // Zero means the size that the header gives, and any such size fits the largest window.
        let window_bits = if settings.window_bits == 0 { 15 } else { settings.window_bits.clamp(8, 15) };
        let mut inflate = Inflate::new(wrapper != Wrapper::None, wrapper.mark(window_bits));
        let dictionary = settings.dictionary.0.clone();
        if wrapper == Wrapper::None && !dictionary.is_empty() {
            inflate
                .set_dictionary(&dictionary)
                .map_err(|_| errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Failed to set dictionary"]))?;
        }
        Ok(Self { inflate, wrapper, window_bits, dictionary, many_members: !settings.reject_junk, ended: false })
    }

    /// Zeroes after a gzip member are padding. Anything else is taken for the next member.
    fn starts_member(&self, input: &[u8]) -> bool {
        self.wrapper == Wrapper::Gzip && self.many_members && input.first().is_some_and(|&byte| byte != 0)
    }

    fn supply_dictionary(&mut self) -> Result<(), Failure> {
        let failure = |message| super::codec::zlib_failure(ReturnCode::NeedDict as i32, message);
        if self.dictionary.is_empty() {
            return Err(failure("Missing dictionary"));
        }
        self.inflate.set_dictionary(&self.dictionary).map(drop).map_err(|_| failure("Bad dictionary"))
    }
}

impl Codec for Inflater {
    fn nanoseconds_a_byte(&self) -> u64 {
        2
    }

    fn run(&mut self, input: &[u8], output: &mut [u8], flush: u32) -> Result<Progress, Failure> {
        if self.wrapper == Wrapper::Either
            && let Some(&first) = input.first()
        {
            // No zlib header starts with that byte.
            self.wrapper = if first == GZIP_FIRST_BYTE { Wrapper::Gzip } else { Wrapper::Zlib };
        }
        let flush = if flush == Z_BLOCK { InflateFlush::Block } else { InflateFlush::NoFlush };
        let mut progress = Progress::default();
        loop {
            let (input, output) = (&input[progress.read..], &mut output[progress.written..]);
            if self.ended && !self.starts_member(input) {
                break;
            }
            if std::mem::take(&mut self.ended) {
                self.inflate = Inflate::new(true, self.wrapper.mark(self.window_bits));
            }
            let (read, written) = (self.inflate.total_in(), self.inflate.total_out());
            let result = self.inflate.decompress(input, output, flush);
            progress.read += (self.inflate.total_in() - read) as usize;
            progress.written += (self.inflate.total_out() - written) as usize;
            match result {
                Ok(Status::StreamEnd) => self.ended = true,
                Ok(_) => break,
                Err(InflateError::NeedDict { .. }) => self.supply_dictionary()?,
                Err(error) => {
                    let message = self.inflate.error_message().unwrap_or(error.as_str());
                    return Err(super::codec::zlib_failure(ReturnCode::from(error) as i32, message));
                }
            }
        }
        Ok(Progress { ended: self.ended, ..progress })
    }
}
