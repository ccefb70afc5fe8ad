//! PEM armour: the one reader and writer, for keys, certificates and revocation lists.

const LINE_LENGTH: usize = 64;

/// One `-----BEGIN` section.
pub(crate) struct Block<'a> {
    pub(crate) label: &'a str,
    /// `None` if the section has no end.
    body: Option<&'a str>,
}

/// The sections of `text`. What stands between them is ignored, and so is white space around a line.
pub(crate) fn blocks(text: &str) -> impl Iterator<Item = Block<'_>> {
    text.split("-----BEGIN ").skip(1).filter_map(|section| {
        let (label, rest) = section.split_once("-----")?;
        Some(Block { label, body: rest.split_once("-----END ").map(|(body, _)| body) })
    })
}

impl Block<'_> {
    /// The value of a header, such as `DEK-Info`.
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.body?.lines().find_map(|line| Some(line.trim().strip_prefix(name)?.strip_prefix(':')?.trim()))
    }

    /// The bytes, unless the section is malformed.
    pub(crate) fn contents(&self) -> Option<Vec<u8>> {
        let base64: String = self.body?.lines().filter(|line| !line.contains(':')).collect();
        base64_simd::forgiving_decode_to_vec(base64.as_bytes()).ok()
    }
}

/// A section that holds `der`. `headers` is empty, or ends in a blank line.
pub(crate) fn encode(label: &str, headers: &str, der: &[u8]) -> String {
    let base64 = base64_simd::STANDARD.encode_to_string(der);
    let lines: Vec<_> = base64.as_bytes().chunks(LINE_LENGTH).map(String::from_utf8_lossy).collect();
    format!("-----BEGIN {label}-----\n{headers}{}\n-----END {label}-----\n", lines.join("\n"))
}
