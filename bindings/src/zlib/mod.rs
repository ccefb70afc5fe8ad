//! Compression: deflate in its three wrappers, Brotli and Zstandard.

mod brotli;
mod codec;
mod constants;
mod deflate;
mod engine;
mod handle;
mod inflate;
mod wrapper;
mod zstd;

use boa_engine::Context;
use minode_host::Exports;

use crate::bytes::Bytes;

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("open", handle::open)
        .function("crc32", |data: Bytes, start: u32, context: &mut Context| {
            zlib_rs::crc32::crc32(start, data.read(context))
        })
        .nest("constants", constants::all)
        .nest("codes", constants::codes);
}
