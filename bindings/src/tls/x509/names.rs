//! Distinguished names: their text, and when two are the same.

use x509_parser::asn1_rs::Tag;
use x509_parser::prelude::{AttributeTypeAndValue, X509Name};

/// A name in a form that ignores string types, case and runs of spaces: the attributes of each component in turn.
pub(super) type NameKey = Vec<Vec<(Vec<u8>, String)>>;

/// An attribute's value, whichever string type encodes it, unless it breaks the rules of that type.
fn decode(attribute: &AttributeTypeAndValue<'_>) -> Option<String> {
    let value = attribute.attr_value();
    let code_points = |width: usize| {
        let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u32::from(byte));
        value.data.chunks(width).map(|bytes| char::from_u32(number(bytes)).filter(|_| bytes.len() == width)).collect()
    };
    match value.tag() {
        _ if value.header.is_constructed() => None,
        Tag::Utf8String => String::from_utf8(value.data.to_vec()).ok(),
        Tag::BmpString => code_points(2),
        Tag::UniversalString => code_points(4),
        Tag::PrintableString | Tag::TeletexString | Tag::Ia5String | Tag::NumericString | Tag::BitString => {
            code_points(1)
        }
        _ => None,
    }
}

pub(super) fn is_readable(name: &X509Name<'_>) -> bool {
    name.iter_attributes().all(|attribute| decode(attribute).is_some())
}

pub(super) fn text_of(attribute: &AttributeTypeAndValue<'_>) -> String {
    decode(attribute).unwrap_or_else(|| String::from_utf8_lossy(attribute.attr_value().data).into_owned())
}

pub(super) fn key_of(name: &X509Name<'_>) -> NameKey {
    let fold = |attribute: &AttributeTypeAndValue<'_>| {
        let text = text_of(attribute).to_ascii_lowercase().replace('\x0b', " ");
        (attribute.attr_type().as_bytes().to_vec(), text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
    };
    let mut components: NameKey = name.iter().map(|component| component.iter().map(fold).collect()).collect();
    components.iter_mut().for_each(|attributes| attributes.sort());
    components
}

pub(super) fn same(first: &X509Name<'_>, second: &X509Name<'_>) -> bool {
    first.as_raw() == second.as_raw() || key_of(first) == key_of(second)
}

/// Each attribute as OpenSSL's short name for it, and its value.
pub(super) fn attributes(name: &X509Name<'_>) -> Vec<(String, String)> {
    let label = |attribute: &AttributeTypeAndValue<'_>| {
        let oid = attribute.attr_type().to_id_string();
        short_name(&oid).map_or(oid, str::to_owned)
    };
    name.iter_attributes().map(|attribute| (label(attribute), text_of(attribute))).collect()
}

fn short_name(oid: &str) -> Option<&'static str> {
    Some(match oid {
        "2.5.4.3" => "CN",
        "2.5.4.4" => "SN",
        "2.5.4.5" => "serialNumber",
        "2.5.4.6" => "C",
        "2.5.4.7" => "L",
        "2.5.4.8" => "ST",
        "2.5.4.9" => "street",
        "2.5.4.10" => "O",
        "2.5.4.11" => "OU",
        "2.5.4.12" => "title",
        "2.5.4.13" => "description",
        "2.5.4.15" => "businessCategory",
        "2.5.4.17" => "postalCode",
        "2.5.4.41" => "name",
        "2.5.4.42" => "GN",
        "2.5.4.46" => "dnQualifier",
        "2.5.4.97" => "organizationIdentifier",
        "1.2.840.113549.1.9.1" => "emailAddress",
        "0.9.2342.19200300.100.1.1" => "UID",
        "0.9.2342.19200300.100.1.25" => "DC",
        "1.3.6.1.4.1.311.60.2.1.1" => "jurisdictionL",
        "1.3.6.1.4.1.311.60.2.1.2" => "jurisdictionST",
        "1.3.6.1.4.1.311.60.2.1.3" => "jurisdictionC",
        _ => return None,
    })
}
