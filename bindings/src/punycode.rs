//! The native half of `punycode`. Each function gives nothing for input that it cannot convert.

use idna::punycode;
use minode_host::{Exports, Text};

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("encode", |Text(label)| punycode::encode_str(&label))
        .function("decode", |Text(label)| punycode::decode_to_string(&label));
}
