//! What every compressor and decompressor offers, and how one is chosen.

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsError, JsResult, JsString, JsValue};
use minode_host::{Exports, errors};

use super::{brotli, constants, deflate, zstd};
use crate::bytes::Bytes;

/// One direction of one format.
pub(super) trait Codec: Send {
    /// Works until the input is used up, the output is full or the data ends. `flush` is in the format's own numbers.
    fn run(&mut self, input: &[u8], output: &mut [u8], flush: u32) -> Result<Progress, Failure>;

    /// Roughly how long a step takes for each byte of input that it is given.
    fn nanoseconds_a_byte(&self) -> u64 {
        20
    }

    /// Changes the compression level of a codec that has just been flushed, if it has one to change.
    fn set_level(&mut self, _level: i32) {}
}

/// What one call to [`Codec::run`] did.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) read: usize,
    pub(super) written: usize,
    /// The compressed data is complete.
    pub(super) ended: bool,
}

/// Why a codec cannot go on.
pub(super) enum Failure {
    /// An error of the format's library.
    Library {
        message: &'static str,
        errno: i32,
        code: String,
    },
    /// The options were refused. Holds the message.
    Setup(&'static str),
    TrailingJunk,
    /// Holds the limit.
    TooLarge(usize),
    OutOfMemory,
}

impl Failure {
    pub(super) fn zlib(errno: i32, message: &'static str) -> Self {
        let code = constants::name_of(constants::ZLIB_STATUSES, errno).unwrap_or("Z_ERRNO");
        Self::Library { message, errno, code: code.to_owned() }
    }

    pub(super) fn into_error(self, context: &mut Context) -> JsError {
        match self {
            Self::Library { message, errno, code } => {
                let class = context.intrinsics().constructors().error().constructor();
                let error = minode_engine::new_error(&class, message, context);
                Exports::on(&error, context).value("errno", errno).value("code", JsString::from(code));
                JsError::from_opaque(error.into())
            }
            Self::Setup(message) => errors::error("ERR_ZLIB_INITIALIZATION_FAILED", message, context),
            Self::TrailingJunk => {
                let message = "Trailing junk found after the end of the compressed stream";
                errors::type_error("ERR_TRAILING_JUNK_AFTER_STREAM_END", message, context)
            }
            Self::TooLarge(limit) => {
                let message = format!("Cannot create a Buffer larger than {limit} bytes");
                errors::range_error("ERR_BUFFER_TOO_LARGE", &message, context)
            }
            Self::OutOfMemory => {
                errors::range_error("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory", context)
            }
        }
    }
}

/// A copy of the dictionary, which is empty if none was given.
#[derive(Clone)]
pub(super) struct Dictionary(pub(super) Vec<u8>);

impl TryFromJs for Dictionary {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Ok(Self(Bytes::from_value(value, context).map(|bytes| bytes.to_vec()).unwrap_or_default()))
    }
}

/// A class's name and its options, which js-lib has checked.
#[derive(Clone, TryFromJs)]
#[boa(rename_all = "camelCase")]
pub(super) struct Settings {
    pub(super) kind: String,
    pub(super) chunk_size: f64,
    pub(super) reject_junk: bool,
    pub(super) dictionary: Dictionary,
    pub(super) level: i32,
    pub(super) window_bits: u8,
    pub(super) mem_level: i32,
    pub(super) strategy: i32,
    /// Brotli's or zstd's parameters, as keys and values.
    pub(super) params: Vec<(u32, i32)>,
    pub(super) pledged_size: Option<f64>,
}

impl Settings {
    /// The flush mode that demands complete data.
    pub(super) fn finish_mode(&self) -> u32 {
        if self.kind.starts_with("Brotli") || self.kind.starts_with("Zstd") { 2 } else { 4 }
    }

    pub(super) fn codec(&self) -> Result<Box<dyn Codec>, Failure> {
        use deflate::{Deflater, Inflater, Wrapper};
        Ok(match self.kind.as_str() {
            "Deflate" => Box::new(Deflater::new(Wrapper::Zlib, self)?),
            "DeflateRaw" => Box::new(Deflater::new(Wrapper::None, self)?),
            "Gzip" => Box::new(Deflater::new(Wrapper::Gzip, self)?),
            "Inflate" => Box::new(Inflater::new(Wrapper::Zlib, self)?),
            "InflateRaw" => Box::new(Inflater::new(Wrapper::None, self)?),
            "Gunzip" => Box::new(Inflater::new(Wrapper::Gzip, self)?),
            "Unzip" => Box::new(Inflater::new(Wrapper::Either, self)?),
            "BrotliCompress" => Box::new(brotli::Encoder::new(self)?),
            "BrotliDecompress" => Box::new(brotli::Decoder::new(self)?),
            "ZstdCompress" => Box::new(zstd::Encoder::new(self)?),
            "ZstdDecompress" => Box::new(zstd::Decoder::new(self)?),
            _ => return Err(Failure::Setup("Unknown format")),
        })
    }
}
