//! Compressing with deflate, bare or inside a zlib or gzip wrapper.

use std::collections::VecDeque;
use std::io::Read;

use flate2::{Compress, Compression, FlushCompress};
use minode_host::errors::{self, Outcome};
use zlib_rs::{DeflateConfig, DeflateFlush, ReturnCode, Strategy};

use super::codec::{Codec, Progress, Settings, zlib_failure};
use super::wrapper::{Checksum, Wrapper, header};

/// What makes the blocks.
enum Blocks {
    Usual(Box<Compress>),
    /// For what flate2 lacks: a smaller window, a memory level, a strategy or a dictionary. Also for level 0,
    /// where flate2 holds data back that zlib passes on at once.
    Tuned(zlib_rs::Deflate),
}

fn level_of(settings: &Settings) -> u32 {
    u32::try_from(settings.level).map_or(Compression::default().level(), |level| level.min(9))
}

/// zlib cannot compress with a 256-byte window, and takes the next size up.
fn window_bits_of(settings: &Settings) -> u8 {
    settings.window_bits.clamp(9, 15)
}

impl Blocks {
    fn new(settings: &Settings, dictionary: &[u8]) -> Outcome<Self> {
        let usual = DeflateConfig { level: level_of(settings) as i32, window_bits: -15, ..DeflateConfig::default() };
        let wanted = DeflateConfig {
            window_bits: -i32::from(window_bits_of(settings)),
            mem_level: settings.mem_level.clamp(1, 9),
            strategy: Strategy::try_from(settings.strategy).unwrap_or_default(),
            ..usual
        };
        if wanted == usual && wanted.level > 0 && dictionary.is_empty() {
            return Ok(Self::Usual(Box::new(Compress::new(Compression::new(level_of(settings)), false))));
        }
        let mut deflate = zlib_rs::Deflate::new_with_config(wanted);
        if !dictionary.is_empty() && deflate.set_dictionary(dictionary).is_err() {
            return Err(errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Failed to set dictionary"]));
        }
        Ok(Self::Tuned(deflate))
    }

    fn totals(&self) -> (u64, u64) {
        match self {
            Self::Usual(codec) => (codec.total_in(), codec.total_out()),
            Self::Tuned(codec) => (codec.total_in(), codec.total_out()),
        }
    }

    fn run(&mut self, input: &[u8], output: &mut [u8], flush: DeflateFlush) -> Outcome<Progress> {
        let before = self.totals();
        let ended = match self {
            Self::Usual(codec) => {
                let flush = match flush {
                    DeflateFlush::NoFlush => FlushCompress::None,
                    // Both end the block. A partial flush also adds an empty one.
                    DeflateFlush::PartialFlush | DeflateFlush::Block => FlushCompress::Partial,
                    DeflateFlush::SyncFlush => FlushCompress::Sync,
                    DeflateFlush::FullFlush => FlushCompress::Full,
                    DeflateFlush::Finish => FlushCompress::Finish,
                };
                codec.compress(input, output, flush).ok().map(|status| status == flate2::Status::StreamEnd)
            }
            Self::Tuned(codec) => {
                codec.compress(input, output, flush).ok().map(|status| status == zlib_rs::Status::StreamEnd)
            }
        };
        let ended = ended.ok_or_else(|| zlib_failure(ReturnCode::StreamError as i32, "stream error"))?;
        Ok(Progress::between(before, self.totals(), ended))
    }
}

pub(super) struct Deflater {
    /// `None` after the last block.
    blocks: Option<Blocks>,
    checksum: Checksum,
    /// What is left of the header or of the trailer.
    unwritten: VecDeque<u8>,
}

impl Deflater {
    pub(super) fn new(wrapper: Wrapper, settings: &Settings) -> Outcome<Self> {
        let dictionary = if wrapper == Wrapper::Gzip { &[][..] } else { &settings.dictionary.0 };
        Ok(Self {
            blocks: Some(Blocks::new(settings, dictionary)?),
            checksum: Checksum::of(wrapper),
            unwritten: header(wrapper, level_of(settings), window_bits_of(settings), settings).into(),
        })
    }

    fn write_wrapper(&mut self, output: &mut [u8]) -> usize {
        self.unwritten.make_contiguous();
        self.unwritten.read(output).unwrap_or(0)
    }
}

impl Codec for Deflater {
    fn nanoseconds_a_byte(&self) -> u64 {
        10
    }

    fn run(&mut self, input: &[u8], output: &mut [u8], flush: u32) -> Outcome<Progress> {
        let (mut read, mut written) = (0, self.write_wrapper(output));
        if let Some(blocks) = self.blocks.as_mut().filter(|_| written < output.len()) {
            let flush = DeflateFlush::try_from(flush as i32).unwrap_or_default();
            let progress = blocks.run(input, &mut output[written..], flush)?;
            read = progress.read;
            written += progress.written;
            self.checksum.update(&input[..read]);
            if progress.ended {
                self.blocks = None;
                self.unwritten = self.checksum.trailer().into();
                written += self.write_wrapper(&mut output[written..]);
            }
        }
        Ok(Progress { read, written, ended: self.blocks.is_none() && self.unwritten.is_empty() })
    }

    /// A flush has left the data at the end of a block and of a byte, where another compressor can go on.
    fn retune(&mut self, settings: &Settings) -> Outcome<()> {
        if let Some(blocks) = &mut self.blocks {
            *blocks = Blocks::new(settings, &[])?;
        }
        Ok(())
    }
}
