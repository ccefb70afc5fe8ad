//! Just enough DER to take keys apart and put them together, over the `der` crate's untyped values.

use pkcs8::ObjectIdentifier;
use pkcs8::der::asn1::{AnyRef, UintRef};
use pkcs8::der::{Decode, Encode, Reader, SliceReader, Tag, TagNumber, Tagged};

pub(super) const NULL: [u8; 2] = [5, 0];

fn encode(tag: Tag, body: &[u8]) -> Vec<u8> {
    // Only a body of gigabytes fails, and nothing reads an empty result as a key.
    AnyRef::new(tag, body).and_then(|value| value.to_der()).unwrap_or_default()
}

pub(super) fn sequence(items: &[Vec<u8>]) -> Vec<u8> {
    encode(Tag::Sequence, &items.concat())
}

/// An unsigned integer from big-endian bytes.
pub(super) fn integer(magnitude: &[u8]) -> Vec<u8> {
    UintRef::new(magnitude).and_then(|number| number.to_der()).unwrap_or_default()
}

pub(super) fn oid(oid: ObjectIdentifier) -> Vec<u8> {
    encode(Tag::ObjectIdentifier, oid.as_bytes())
}

pub(super) fn octets(bytes: &[u8]) -> Vec<u8> {
    encode(Tag::OctetString, bytes)
}

pub(super) fn bits(bytes: &[u8]) -> Vec<u8> {
    encode(Tag::BitString, &[&[0], bytes].concat())
}

fn context_tag(number: u32) -> Tag {
    Tag::ContextSpecific { constructed: true, number: TagNumber(number) }
}

/// An optional field, marked with its number.
pub(super) fn field(number: u32, value: &[u8]) -> Vec<u8> {
    encode(context_tag(number), value)
}

/// The members of a sequence, each still in DER.
pub(super) fn items(der: &[u8]) -> Option<Vec<&[u8]>> {
    let mut reader = SliceReader::new(body(der, Tag::Sequence)?).ok()?;
    std::iter::from_fn(|| (!reader.is_finished()).then(|| reader.tlv_bytes().ok())).collect()
}

/// The contents of a value that has `tag`.
pub(super) fn body(der: &[u8], tag: Tag) -> Option<&[u8]> {
    AnyRef::from_der(der).ok().filter(|value| value.tag() == tag).map(AnyRef::value)
}

pub(super) fn find_field<'a>(items: &[&'a [u8]], number: u32) -> Option<&'a [u8]> {
    items.iter().find_map(|item| body(item, context_tag(number)))
}

pub(super) fn magnitude(der: &[u8]) -> Option<&[u8]> {
    UintRef::from_der(der).ok().map(|number| number.as_bytes())
}

/// A sequence of unsigned integers.
pub(super) fn integers(der: &[u8]) -> Option<Vec<&[u8]>> {
    items(der)?.into_iter().map(magnitude).collect()
}

/// A big-endian number at exactly `width` bytes, if it fits.
pub(super) fn widen(number: &[u8], width: usize) -> Option<Vec<u8>> {
    let significant = &number[number.iter().take_while(|byte| **byte == 0).count()..];
    Some([&vec![0; width.checked_sub(significant.len())?], significant].concat())
}
