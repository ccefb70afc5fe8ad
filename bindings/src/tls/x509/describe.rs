//! A certificate's contents, spelled as OpenSSL spells them.

use std::net::IpAddr;

use ring::digest;
use serde_json::{Value, json};
use x509_parser::prelude::{ASN1Time, GeneralName, ParsedExtension, X509Certificate};
use x509_parser::public_key::PublicKey;

use super::names;
use super::signature::{KeyType, key_type, rsa_bits};

/// What `getPeerCertificate` and `X509Certificate` are built from. Bytes are given as hex.
pub(crate) fn describe(certificate: &X509Certificate<'_>) -> Value {
    let alternatives = certificate.subject_alternative_name().ok().flatten();
    let fingerprint = |algorithm| {
        let bytes: Vec<String> = digest::digest(algorithm, certificate.as_raw()).as_ref().chunks(1).map(hex).collect();
        bytes.join(":")
    };
    json!({
        "subject": names::attributes(certificate.subject()),
        "issuer": names::attributes(certificate.issuer()),
        "altNames": alternatives.map(|found| found.value.general_names.iter().map(general_name).collect::<Vec<_>>()),
        "infoAccess": info_access(certificate),
        "ca": certificate.is_ca(),
        "key": public_key(certificate),
        "spki": hex(certificate.public_key().raw),
        "validFrom": date(certificate.validity().not_before),
        "validTo": date(certificate.validity().not_after),
        "fingerprint": fingerprint(&digest::SHA1_FOR_LEGACY_USE_ONLY),
        "fingerprint256": fingerprint(&digest::SHA256),
        "fingerprint512": fingerprint(&digest::SHA512),
        "extendedKeyUsage": extended_key_usage(certificate),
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
    if let Ok(PublicKey::RSA(rsa)) = key.parsed() {
        return json!({
            "modulus": number(rsa.modulus),
            "exponent": format!("0x{}", number(rsa.exponent)),
            "bits": rsa_bits(rsa.modulus),
            "bytes": hex(key.raw),
        });
    }
    let (bits, asn1_curve, nist_curve) = match key_type(key) {
        Some(KeyType::P256) => (256, "prime256v1", "P-256"),
        Some(KeyType::P384) => (384, "secp384r1", "P-384"),
        Some(KeyType::P521) => (521, "secp521r1", "P-521"),
        _ => return json!({}),
    };
    let point = hex(&key.subject_public_key.data);
    json!({ "bits": bits, "asn1Curve": asn1_curve, "nistCurve": nist_curve, "bytes": point })
}

/// A name's type and its text.
fn general_name(name: &GeneralName<'_>) -> (&'static str, String) {
    match name {
        GeneralName::DNSName(text) => ("DNS", (*text).to_owned()),
        GeneralName::URI(text) => ("URI", (*text).to_owned()),
        GeneralName::RFC822Name(text) => ("email", (*text).to_owned()),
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
    let access = certificate.iter_extensions().find_map(|extension| match extension.parsed_extension() {
        ParsedExtension::AuthorityInfoAccess(access) => Some(access),
        _ => None,
    })?;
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
    let uses = certificate.extended_key_usage().ok()??.value;
    let well_known = [
        (uses.server_auth, "1.3.6.1.5.5.7.3.1"),
        (uses.client_auth, "1.3.6.1.5.5.7.3.2"),
        (uses.code_signing, "1.3.6.1.5.5.7.3.3"),
        (uses.email_protection, "1.3.6.1.5.5.7.3.4"),
        (uses.time_stamping, "1.3.6.1.5.5.7.3.8"),
        (uses.ocsp_signing, "1.3.6.1.5.5.7.3.9"),
        (uses.any, "2.5.29.37.0"),
    ];
    let present = well_known.into_iter().filter(|entry| entry.0).map(|entry| entry.1.to_owned());
    Some(present.chain(uses.other.iter().map(|oid| oid.to_id_string())).collect())
}
