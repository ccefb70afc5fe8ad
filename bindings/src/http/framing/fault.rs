//! Why input is not HTTP.

/// A parse error, as the `code` and `reason` that Node reports for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The `HPE_*` name.
    pub code: &'static str,
    /// The text after "Parse Error: ".
    pub reason: &'static str,
}

impl Fault {
    pub const HEADER_OVERFLOW: Self = Self::new("HPE_HEADER_OVERFLOW", "Header overflow");
    pub(super) const EXTENSIONS_OVERFLOW: Self =
        Self::new("HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow");
    pub(super) const AFTER_CLOSE: Self = Self::new("HPE_CLOSED_CONNECTION", "Data after `Connection: close`");
    /// The input ended inside a message.
    pub const TRUNCATED: Self = Self::new("HPE_INVALID_EOF_STATE", "Invalid EOF state");

    pub(super) const fn new(code: &'static str, reason: &'static str) -> Self {
        Self { code, reason }
    }

    pub(super) const fn constant(reason: &'static str) -> Self {
        Self::new("HPE_INVALID_CONSTANT", reason)
    }

    pub(super) const fn url(reason: &'static str) -> Self {
        Self::new("HPE_INVALID_URL", reason)
    }

    pub(super) const fn version(reason: &'static str) -> Self {
        Self::new("HPE_INVALID_VERSION", reason)
    }

    pub(super) const fn header_token(reason: &'static str) -> Self {
        Self::new("HPE_INVALID_HEADER_TOKEN", reason)
    }

    pub(super) const fn content_length(reason: &'static str) -> Self {
        Self::new("HPE_INVALID_CONTENT_LENGTH", reason)
    }

    pub(super) const fn transfer_encoding(reason: &'static str) -> Self {
        Self::new("HPE_INVALID_TRANSFER_ENCODING", reason)
    }

    pub(super) const fn chunk_size(reason: &'static str) -> Self {
        Self::new("HPE_INVALID_CHUNK_SIZE", reason)
    }

    pub(super) const fn missing_cr(reason: &'static str) -> Self {
        Self::new("HPE_CR_EXPECTED", reason)
    }

    pub(super) const fn strict(reason: &'static str) -> Self {
        Self::new("HPE_STRICT", reason)
    }
}
