//! Distinguished names: their text, and when two are the same.

use x509_parser::asn1_rs::Tag;
use x509_parser::prelude::{AttributeTypeAndValue, X509Name};

/// A name in a form that ignores string types, case and runs of spaces: the attributes of each component in turn.
pub(super) type NameKey = Vec<Vec<(Vec<u8>, String)>>;

/// An attribute's value, whichever string type encodes it.
pub(super) fn text_of(attribute: &AttributeTypeAndValue<'_>) -> String {
    let value = attribute.attr_value();
    match value.tag() {
        Tag::BmpString => {
            let units: Vec<u16> = value.data.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect();
            String::from_utf16_lossy(&units)
        }
        Tag::TeletexString => value.data.iter().map(|&byte| char::from(byte)).collect(),
        _ => String::from_utf8_lossy(value.data).into_owned(),
    }
}

pub(super) fn key_of(name: &X509Name<'_>) -> NameKey {
    let fold = |attribute: &AttributeTypeAndValue<'_>| {
        let text = text_of(attribute).to_ascii_lowercase();
        (attribute.attr_type().as_bytes().to_vec(), text.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
    };
    name.iter().map(|component| component.iter().map(fold).collect()).collect()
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
