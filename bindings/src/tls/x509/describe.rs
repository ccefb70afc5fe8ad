//! A certificate's contents, spelled as OpenSSL spells them.

use std::net::IpAddr;

use ring::digest;
use serde_json::{Value, json};
use x509_parser::asn1_rs::Tag;
use x509_parser::prelude::{ASN1Time, GeneralName, X509Certificate};

use super::extensions::{extension, is_authority};
use super::signature::{KeyType, key_type, rsa_bits, rsa_numbers};
use super::{der, names};

/// What `getPeerCertificate` and `X509Certificate` are built from. Bytes are given as hex.
pub(crate) fn describe(certificate: &X509Certificate<'_>) -> Value {
    let alternatives = extension!(certificate, SubjectAlternativeName);
    let fingerprint = |algorithm| {
        let bytes: Vec<String> = digest::digest(algorithm, certificate.as_raw()).as_ref().chunks(1).map(hex).collect();
        bytes.join(":")
    };
    json!({
        "subject": names::attributes(certificate.subject()),
        "issuer": names::attributes(certificate.issuer()),
        "altNames": alternatives.map(|found| found.general_names.iter().map(general_name).collect::<Vec<_>>()),
        "infoAccess": info_access(certificate),
        "ca": is_authority(certificate),
        "key": public_key(certificate),
        "spki": hex(certificate.public_key().raw),
        "validFrom": date(certificate.validity().not_before),
        "validTo": date(certificate.validity().not_after),
        "fingerprint": fingerprint(&digest::SHA1_FOR_LEGACY_USE_ONLY),
        "fingerprint256": fingerprint(&digest::SHA256),
        "fingerprint512": fingerprint(&digest::SHA512),
        "extendedKeyUsage": extended_key_usage(certificate),
        "signatureAlgorithmOid": certificate.signature_algorithm.algorithm.to_id_string(),
        "serialNumber": hex(&certificate.serial.to_bytes_be()),
    })
}

fn hex(bytes: &[u8]) -> String {
    hex_simd::encode_to_string(bytes, hex_simd::AsciiCase::Upper)
}

fn date(time: ASN1Time) -> String {
    let moment = time.to_datetime();
    let (hour, minute, second) = moment.to_hms();
    let month = moment.month().to_string();
    format!("{month:.3} {:2} {hour:02}:{minute:02}:{second:02} {} GMT", moment.day(), moment.year())
}

fn public_key(certificate: &X509Certificate<'_>) -> Value {
    let key = certificate.public_key();
    let number = |bytes: &[u8]| hex(bytes).trim_start_matches('0').to_owned();
    if let Some((modulus, exponent)) = rsa_numbers(key) {
        return json!({
            "modulus": number(modulus),
            "exponent": format!("0x{}", number(exponent)),
            "bits": rsa_bits(key),
            "bytes": hex(key.raw),
        });
    }
    let Some(KeyType::Ec(curve)) = key_type(key) else { return json!({}) };
    let point = hex(&key.subject_public_key.data);
    json!({ "bits": curve.bits, "asn1Curve": curve.name, "nistCurve": curve.nist_name, "bytes": point })
}

/// A name's type and its text.
fn general_name(name: &GeneralName<'_>) -> (&'static str, String) {
    let latin1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect();
    match name {
        GeneralName::RFC822Name(text) => ("email", latin1(text.as_bytes())),
        GeneralName::DNSName(text) => ("DNS", latin1(text.as_bytes())),
        GeneralName::URI(text) => ("URI", latin1(text.as_bytes())),
        GeneralName::Invalid(Tag(1), bytes) => ("email", latin1(bytes)),
        GeneralName::Invalid(Tag(2), bytes) => ("DNS", latin1(bytes)),
        GeneralName::Invalid(Tag(6), bytes) => ("URI", latin1(bytes)),
        GeneralName::IPAddress(bytes) => ("IP Address", address(bytes)),
        GeneralName::RegisteredID(oid) => ("Registered ID", oid.to_id_string()),
        GeneralName::DirectoryName(name) => {
            let parts: Vec<_> =
                names::attributes(name).iter().rev().map(|(key, text)| format!("{key}={text}")).collect();
            ("DirName", parts.join(","))
        }
        _ => ("othername", "<unsupported>".to_owned()),
    }
}

fn address(bytes: &[u8]) -> String {
    if let Ok(octets) = <[u8; 4]>::try_from(bytes) {
        return IpAddr::from(octets).to_string();
    }
    if bytes.len() != 16 {
        return format!("<invalid length={}>", bytes.len());
    }
    let groups: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| format!("{:X}", u16::from_be_bytes(pair))).collect();
    groups.join(":")
}

fn info_access(certificate: &X509Certificate<'_>) -> Option<Vec<(String, String)>> {
    let access = extension!(certificate, AuthorityInfoAccess)?;
    let entries = access.iter().map(|entry| {
        let oid = entry.access_method.to_id_string();
        let method = match oid.as_str() {
            "1.3.6.1.5.5.7.48.1" => "OCSP",
            "1.3.6.1.5.5.7.48.2" => "CA Issuers",
            other => other,
        };
        let (kind, location) = general_name(&entry.access_location);
        (format!("{method} - {kind}"), location)
    });
    Some(entries.collect())
}

fn extended_key_usage(certificate: &X509Certificate<'_>) -> Option<Vec<String>> {
    let extension = certificate.iter_extensions().find(|extension| extension.oid.to_id_string() == "2.5.29.37")?;
    der::fields(extension.value)?.iter().map(|oid| Some(oid.as_oid().ok()?.to_id_string())).collect()
}
