//! HTTP/1 on the wire: bytes in, messages out, and the head of an outgoing message.
//!
//! Nothing here knows the engine or any other part of minode, so the fuzz target includes this folder by path.
//! The decoder is incremental and reads each byte once. It accepts what Node accepts, and names each fault with Node's
//! `HPE_*` code.

mod chunks;
mod compose;
mod decoder;
mod fault;
mod fields;
mod message;
mod start_line;
mod syntax;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod transcript;

pub use compose::{HeadWriter, Policy};
pub use decoder::{Decoder, Event, Rules, Side};
pub use fault::Fault;
pub use message::{Fields, Head, METHODS};
pub use syntax::{is_field_byte, is_relaxed_field_byte, is_token_byte, mentions};
