//! Bytes as every binding sees them: views of a script's memory, new Buffers, and Node's encodings.

mod allocate;
mod chunk;
mod codec;
mod decoder;
mod encoding;
mod view;

pub(crate) use allocate::{
    Block, allocate, block_of, buffer_from_block, is_buffer, new_array_buffer, new_buffer, new_uint8_array,
    set_buffer_prototype, zeroed_block,
};
pub(crate) use chunk::Chunk;
pub(crate) use codec::{
    MAX_STRING_LENGTH, byte_length, compact_string, decode, encode, string_too_long, whole_characters,
};
pub(crate) use decoder::Decoder;
pub(crate) use encoding::Encoding;
pub(crate) use view::{Bytes, typed_array};
