//! Data that a program gives as text or as bytes, read in place.

use std::borrow::Cow;

use boa_engine::{Context, JsString};

use super::{Bytes, Encoding, encode};

/// A string with its encoding, a view, or bytes that native code has put together.
pub(crate) enum Chunk {
    Text(JsString, Encoding),
    View(Bytes),
    Owned(Vec<u8>),
}

impl Chunk {
    /// The bytes. No JavaScript can run while they are borrowed.
    pub(crate) fn read<'a>(&'a self, context: &'a Context) -> Cow<'a, [u8]> {
        match self {
            Self::Text(text, encoding) => encode(text, *encoding),
            Self::View(view) => view.read(context).into(),
            Self::Owned(bytes) => bytes.into(),
        }
    }
}
