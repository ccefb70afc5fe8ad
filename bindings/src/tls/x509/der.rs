//! DER as a tree. x509-parser passes over whatever follows the fields that it could read, so the parts of a
//! certificate that limit it are also counted here.

use x509_parser::asn1_rs::{Any, FromDer, Tag};

/// The values that make up all of `contents`.
pub(crate) fn values(mut contents: &[u8]) -> Option<Vec<Any<'_>>> {
    let mut found = Vec::new();
    while !contents.is_empty() {
        let (rest, value) = Any::from_der(contents).ok()?;
        found.push(value);
        contents = rest;
    }
    Some(found)
}

/// The fields of the `SEQUENCE` that `der` starts with.
pub(crate) fn fields(der: &[u8]) -> Option<Vec<Any<'_>>> {
    let (_, sequence) = Any::from_der(der).ok()?;
    values(Some(sequence.data).filter(|_| sequence.tag() == Tag::Sequence)?)
}

/// Whether `values` are as many as the optional fields that were read from them.
pub(super) fn are_all_read(values: Option<Vec<Any<'_>>>, is_present: &[bool]) -> bool {
    values.is_some_and(|values| values.len() == is_present.iter().filter(|&&present| present).count())
}
