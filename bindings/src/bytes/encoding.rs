//! The names of Node's encodings.

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsError, JsResult, JsString, JsValue};
use minode_host::errors;

/// One of the ways in which Node turns text into bytes and back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// UTF-8; what is malformed becomes U+FFFD.
    #[default]
    Utf8,
    /// Two bytes for each code unit, low byte first.
    Utf16Le,
    /// The low byte of each code unit.
    Latin1,
    /// Writes like Latin-1, and drops the high bit when reading.
    Ascii,
    /// Base64 with padding.
    Base64,
    /// Base64 for URLs, without padding.
    Base64Url,
    /// Two hexadecimal digits for each byte.
    Hex,
}

impl Encoding {
    /// Finds an encoding by any of its names, in any case.
    pub(crate) fn parse(name: &JsString) -> Option<Self> {
        let mut lowered = [0; "base64url".len()];
        let lowered = lowered.get_mut(..name.len())?;
        for (byte, unit) in lowered.iter_mut().zip(name.iter()) {
            *byte = u8::try_from(unit).ok()?.to_ascii_lowercase();
        }
        Some(match &*lowered {
            b"utf8" | b"utf-8" => Self::Utf8,
            b"utf16le" | b"utf-16le" | b"ucs2" | b"ucs-2" => Self::Utf16Le,
            b"latin1" | b"binary" => Self::Latin1,
            b"ascii" => Self::Ascii,
            b"base64" => Self::Base64,
            b"base64url" => Self::Base64Url,
            b"hex" => Self::Hex,
            _ => return None,
        })
    }

    /// Reads an optional argument: `undefined`, `null` and `''` mean UTF-8, and anything else must be a name.
    pub(crate) fn from_optional(value: &JsValue) -> Option<Self> {
        match value.as_string() {
            Some(name) if !name.is_empty() => Self::parse(&name),
            Some(_) => Some(Self::Utf8),
            None => value.is_null_or_undefined().then_some(Self::Utf8),
        }
    }

    /// Finds the encoding that `value` names once it is converted to a string.
    pub(crate) fn named_by(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        let name = value.to_string(context)?;
        Self::parse(&name).ok_or_else(|| unknown_encoding(&name.into(), context))
    }

    /// The canonical name.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf8",
            Self::Utf16Le => "utf16le",
            Self::Latin1 => "latin1",
            Self::Ascii => "ascii",
            Self::Base64 => "base64",
            Self::Base64Url => "base64url",
            Self::Hex => "hex",
        }
    }
}

impl TryFromJs for Encoding {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Self::from_optional(value).ok_or_else(|| unknown_encoding(value, context))
    }
}

fn unknown_encoding(name: &JsValue, context: &mut Context) -> JsError {
    let name = name.as_string().map_or_else(|| name.display().to_string(), |name| name.to_std_string_lossy());
    errors::ERR_UNKNOWN_ENCODING.with([&name]).into_js(context)
}
