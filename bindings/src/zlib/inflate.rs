//! Decompressing deflate, bare or inside a zlib or gzip wrapper.

use flate2::{Decompress, FlushDecompress};
use minode_host::errors::{self, Failure, Outcome};
use zlib_rs::adler32::adler32;
use zlib_rs::{Inflate, InflateFlush, ReturnCode};

use super::codec::{Codec, Progress, Settings, zlib_failure};
use super::wrapper::{Checksum, HeaderReader, Wrapper, bad_data};

const LARGEST_WINDOW_BITS: u8 = 15;
/// A fault within so many bytes of compressed data is named as zlib names it.
const REMEMBERED: usize = 64 << 10;
const UNNAMED_FAULT: &str = "invalid compressed data";

/// What reads the blocks.
enum Blocks {
    /// With the input so far, for as long as that is short.
    Usual(Box<Decompress>, Option<Vec<u8>>),
    /// For what flate2 lacks: a smaller window or a dictionary.
    Tuned(Inflate),
}

/// flate2 has one message for all damage. Programs show and match zlib's, so zlib-rs reads the data again for that.
fn name_fault(mut input: &[u8]) -> &'static str {
    let (mut inflate, mut output) = (Inflate::new(false, LARGEST_WINDOW_BITS), vec![0; REMEMBERED]);
    loop {
        let read = inflate.total_in();
        match inflate.decompress(input, &mut output, InflateFlush::NoFlush) {
            Ok(zlib_rs::Status::Ok) => input = &input[(inflate.total_in() - read) as usize..],
            _ => return inflate.error_message().unwrap_or(UNNAMED_FAULT),
        }
    }
}

impl Blocks {
    fn new(window_bits: u8, dictionary: &[u8]) -> Outcome<Self> {
        if window_bits == LARGEST_WINDOW_BITS && dictionary.is_empty() {
            return Ok(Self::Usual(Box::new(Decompress::new(false)), Some(Vec::new())));
        }
        let mut inflate = Inflate::new(false, window_bits);
        if !dictionary.is_empty() && inflate.set_dictionary(dictionary).is_err() {
            return Err(errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Failed to set dictionary"]));
        }
        Ok(Self::Tuned(inflate))
    }

    fn run(&mut self, input: &[u8], output: &mut [u8]) -> Outcome<Progress> {
        match self {
            Self::Usual(codec, earlier) => {
                let before = (codec.total_in(), codec.total_out());
                let status = codec.decompress(input, output, FlushDecompress::None).map_err(|_| {
                    bad_data(
                        earlier.as_ref().map_or(UNNAMED_FAULT, |earlier| name_fault(&[&earlier[..], input].concat())),
                    )
                })?;
                let after = (codec.total_in(), codec.total_out());
                let progress = Progress::between(before, after, status == flate2::Status::StreamEnd);
                match earlier {
                    Some(bytes) if !progress.ended && bytes.len() + progress.read <= REMEMBERED => {
                        bytes.extend(&input[..progress.read]);
                    }
                    _ => *earlier = None,
                }
                Ok(progress)
            }
            Self::Tuned(codec) => {
                let before = (codec.total_in(), codec.total_out());
                let status = codec.decompress(input, output, InflateFlush::NoFlush);
                let status = status.map_err(|_| bad_data(codec.error_message().unwrap_or(UNNAMED_FAULT)))?;
                let after = (codec.total_in(), codec.total_out());
                Ok(Progress::between(before, after, status == zlib_rs::Status::StreamEnd))
            }
        }
    }
}

enum Phase {
    Header(HeaderReader),
    Blocks(Blocks, Checksum),
    /// What the trailer has to be, and what has come of it.
    Trailer {
        expected: Vec<u8>,
        found: Vec<u8>,
    },
    Ended,
}

pub(super) struct Inflater {
    phase: Phase,
    wrapper: Wrapper,
    window_bits: u8,
    dictionary: Vec<u8>,
    /// Whether a gzip member may be followed by another.
    many_members: bool,
}

fn needs_dictionary(message: &'static str) -> Failure {
    zlib_failure(ReturnCode::NeedDict as i32, message)
}

impl Inflater {
    pub(super) fn new(wrapper: Wrapper, settings: &Settings) -> Self {
        // Zero means the size that the header gives, and any such size fits the largest window.
        let window_bits = if settings.window_bits == 0 { 15 } else { settings.window_bits.clamp(8, 15) };
        let phase = Phase::Header(HeaderReader::new(wrapper, window_bits));
        Self {
            phase,
            wrapper,
            window_bits,
            dictionary: settings.dictionary.0.clone(),
            many_members: !settings.reject_junk,
        }
    }

    /// The phase after a header that names the dictionary `wanted`.
    fn begin_blocks(&self, wanted: Option<u32>) -> Outcome<Phase> {
        let dictionary = match wanted {
            Some(_) if self.dictionary.is_empty() => return Err(needs_dictionary("Missing dictionary")),
            Some(id) if id != adler32(1, &self.dictionary) => return Err(needs_dictionary("Bad dictionary")),
            None if self.wrapper != Wrapper::None => &[][..],
            _ => &self.dictionary,
        };
        Ok(Phase::Blocks(Blocks::new(self.window_bits, dictionary)?, Checksum::of(self.wrapper)))
    }
}

impl Codec for Inflater {
    fn nanoseconds_a_byte(&self) -> u64 {
        2
    }

    fn run(&mut self, input: &[u8], output: &mut [u8], _: u32) -> Outcome<Progress> {
        let (mut read, mut written) = (0, 0);
        loop {
            match (&mut self.phase, input.get(read).copied()) {
                (Phase::Header(header), _) if header.is_done() => {
                    let wanted = header.dictionary_id;
                    self.wrapper = header.wrapper;
                    self.phase = self.begin_blocks(wanted)?;
                }
                (Phase::Header(header), Some(byte)) => {
                    header.feed(byte)?;
                    read += 1;
                }
                (Phase::Blocks(blocks, checksum), _) => {
                    let progress = blocks.run(&input[read..], &mut output[written..])?;
                    checksum.update(&output[written..][..progress.written]);
                    read += progress.read;
                    written += progress.written;
                    if !progress.ended {
                        break;
                    }
                    self.phase = Phase::Trailer { expected: checksum.trailer(), found: Vec::new() };
                }
                (Phase::Trailer { expected, found }, _) if expected == found => self.phase = Phase::Ended,
                (Phase::Trailer { expected, found }, Some(byte)) => {
                    found.push(byte);
                    read += 1;
                    if found.len() % 4 == 0 && !expected.starts_with(found) {
                        return Err(bad_data(if found.len() == 4 {
                            "incorrect data check"
                        } else {
                            "incorrect length check"
                        }));
                    }
                }
                // Zeroes after a gzip member are padding. Anything else is taken for the next member.
                (Phase::Ended, Some(1..)) if self.wrapper == Wrapper::Gzip && self.many_members => {
                    self.phase = Phase::Header(HeaderReader::new(Wrapper::Gzip, self.window_bits));
                }
                _ => break,
            }
        }
        Ok(Progress { read, written, ended: matches!(self.phase, Phase::Ended) })
    }
}
