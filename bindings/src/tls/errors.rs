//! Failures in OpenSSL's words, since those give Node's messages and codes.

use minode_host::errors::Failure;
use rustls::{AlertDescription, Error, InvalidMessage, PeerIncompatible, ProtocolVersion};

/// Node derives the code from the library and the reason.
fn openssl(library: &str, prefix: &str, number: u32, reason: &str) -> Failure {
    let summary = reason.split(':').next().unwrap_or_default();
    let code = format!("{prefix}_{}", summary.to_ascii_uppercase().replace(' ', "_"));
    let failure = Failure::plain(format!("error:{number:08X}:{library}::{reason}"));
    failure.field("library", library).field("reason", reason).field("code", code.as_str())
}

pub(super) fn ssl(number: u32, reason: &str) -> Failure {
    openssl("SSL routines", "ERR_SSL", 0x0A00_0000 + number, reason)
}

pub(super) fn key_mismatch() -> Failure {
    openssl("x509 certificate routines", "ERR_OSSL_X509", 0x0580_0074, "key values mismatch")
}

pub(super) fn no_certificate() -> Failure {
    openssl("PEM routines", "ERR_OSSL_PEM", 0x0480_006C, "no start line")
}

pub(super) fn malformed_certificate() -> Failure {
    openssl("PEM routines", "ERR_OSSL_PEM", 0x0488_000D, "ASN1 lib")
}

/// What a server reports of a client that speaks HTTP to it, if `input` is such.
pub(super) fn of_plaintext(input: &[u8]) -> Option<Failure> {
    let is_request = ["GET ", "POST ", "HEAD ", "PUT "].iter().any(|method| input.starts_with(method.as_bytes()));
    let tunnel = || input.starts_with(b"CONNE").then(|| ssl(0x9B, "https proxy request"));
    is_request.then(|| ssl(0x9C, "http request")).or_else(tunnel)
}

/// What a failed connection reports. `version` is the one negotiated, if it got that far.
pub(super) fn of_connection(error: &Error, version: Option<ProtocolVersion>) -> Failure {
    use PeerIncompatible as Peer;
    match error {
        // TLS 1.2 has no such alert, though rustls sends it.
        Error::AlertReceived(AlertDescription::CertificateRequired) if version == Some(ProtocolVersion::TLSv1_2) => {
            of_alert(AlertDescription::HandshakeFailure)
        }
        Error::AlertReceived(alert) => of_alert(*alert),
        Error::InvalidMessage(InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion) => {
            ssl(0x10B, "wrong version number")
        }
        Error::InvalidMessage(InvalidMessage::MessageTooLarge) | Error::PeerSentOversizedRecord => {
            ssl(0xC6, "packet length too long")
        }
        Error::InappropriateMessage { .. } | Error::InappropriateHandshakeMessage { .. } => {
            ssl(0xF4, "unexpected message")
        }
        Error::DecryptError => ssl(0x119, "decryption failed or bad record mac"),
        Error::InvalidCertificate(_) => ssl(0x7B, "bad signature"),
        Error::NoApplicationProtocol => ssl(0xEB, "no application protocol"),
        Error::NoCertificatesPresented => ssl(0xC7, "peer did not return a certificate"),
        Error::PeerIncompatible(Peer::NoCipherSuitesInCommon) => ssl(0xC1, "no shared cipher"),
        Error::PeerIncompatible(Peer::NoKxGroupsInCommon) => ssl(0x65, "no suitable key share"),
        Error::PeerIncompatible(Peer::NoSignatureSchemesInCommon) => ssl(0x178, "no shared signature algorithms"),
        Error::PeerIncompatible(
            Peer::ServerDoesNotSupportTls12Or13
            | Peer::ServerTlsVersionIsDisabledByOurConfig
            | Peer::SignatureAlgorithmsExtensionRequired
            | Peer::SupportedVersionsExtensionRequired
            | Peer::Tls12NotOffered
            | Peer::Tls12NotOfferedOrEnabled,
        ) => ssl(0x102, "unsupported protocol"),
        other => ssl(0xC0103, &format!("protocol error: {other}")),
    }
}

fn of_alert(alert: AlertDescription) -> Failure {
    let number = u8::from(alert);
    let generation = match number {
        10 | 20 | 30 | 40..=47 => "ssl/tls alert",
        109 | 116 => "tlsv13 alert",
        110..=114 => "tlsv1",
        _ => "tlsv1 alert",
    };
    let name = match alert {
        AlertDescription::UnknownCA => " unknown ca".to_owned(),
        AlertDescription::UnrecognisedName => " unrecognized name".to_owned(),
        _ => format!("{alert:?}").chars().map(spell_out).collect(),
    };
    ssl(1000 + u32::from(number), &format!("{generation}{name}"))
}

/// Turns camel case into words.
fn spell_out(letter: char) -> String {
    if letter.is_ascii_uppercase() { format!(" {}", letter.to_ascii_lowercase()) } else { letter.into() }
}
