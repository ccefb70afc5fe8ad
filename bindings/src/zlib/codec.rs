//! What every compressor and decompressor offers, and how one is chosen.

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsResult, JsValue};
use minode_host::errors;
use minode_host::errors::Failure;

use super::deflate::Deflater;
use super::inflate::Inflater;
use super::wrapper::Wrapper;
use super::{brotli, constants, zstd};
use crate::bytes::Bytes;

/// One direction of one format.
pub(super) trait Codec: Send {
    /// Works until the input is used up, the output is full or the data ends. `flush` is in the format's own numbers.
    fn run(&mut self, input: &[u8], output: &mut [u8], flush: u32) -> Result<Progress, Failure>;

    /// Roughly how long a step takes for each byte of input that it is given.
    fn nanoseconds_a_byte(&self) -> u64 {
        20
    }

    /// Takes up the level and the strategy of `settings`, if it has such things. It has just been flushed.
    fn retune(&mut self, _settings: &Settings) -> Result<(), Failure> {
        Ok(())
    }
}

/// What one call to [`Codec::run`] did.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) read: usize,
    pub(super) written: usize,
    /// The compressed data is complete.
    pub(super) ended: bool,
}

impl Progress {
    /// From a library's totals of bytes read and written, before and after the call.
    pub(super) fn between(before: (u64, u64), after: (u64, u64), ended: bool) -> Self {
        Self { read: (after.0 - before.0) as usize, written: (after.1 - before.1) as usize, ended }
    }
}

/// An error of the format's library, which Node passes on with the library's own number and name for it.
pub(super) fn library_failure(message: &'static str, errno: i32, code: &str) -> Failure {
    Failure::fixed(message, &[]).field("errno", errno).field("code", code)
}

pub(super) fn zlib_failure(errno: i32, message: &'static str) -> Failure {
    library_failure(message, errno, constants::name_of(constants::ZLIB_STATUSES, errno).unwrap_or("Z_ERRNO"))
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
        Ok(match self.kind.as_str() {
            "Deflate" => Box::new(Deflater::new(Wrapper::Zlib, self)?),
            "DeflateRaw" => Box::new(Deflater::new(Wrapper::None, self)?),
            "Gzip" => Box::new(Deflater::new(Wrapper::Gzip, self)?),
            "Inflate" => Box::new(Inflater::new(Wrapper::Zlib, self)),
            "InflateRaw" => Box::new(Inflater::new(Wrapper::None, self)),
            "Gunzip" => Box::new(Inflater::new(Wrapper::Gzip, self)),
            "Unzip" => Box::new(Inflater::new(Wrapper::Either, self)),
            "BrotliCompress" => Box::new(brotli::Encoder::new(self)?),
            "BrotliDecompress" => Box::new(brotli::Decoder::new(self)?),
            "ZstdCompress" => Box::new(zstd::Encoder::new(self)?),
            "ZstdDecompress" => Box::new(zstd::Decoder::new(self)?),
            _ => return Err(errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Unknown format"])),
        })
    }
}
