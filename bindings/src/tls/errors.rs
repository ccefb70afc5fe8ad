//! Failures in OpenSSL's words, since those give Node's messages and codes.

use boa_engine::{Context, JsError, JsObject, JsString};
use minode_host::{Exports, errors};
use rustls::{AlertDescription, Error, InvalidMessage, PeerIncompatible, ProtocolVersion};

use super::x509::PemError;

/// One of OpenSSL's errors.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    library: Library,
    number: u32,
    reason: String,
}

#[derive(Clone, Copy, Debug)]
enum Library {
    Ssl,
    Pem,
    X509,
    Decoder,
    Provider,
}

impl Failure {
    fn new(library: Library, number: u32, reason: &str) -> Self {
        Self { library, number, reason: reason.to_owned() }
    }

    pub(super) fn ssl(number: u32, reason: &str) -> Self {
        Self::new(Library::Ssl, 0x0A00_0000 + number, reason)
    }

    pub(super) fn key_mismatch() -> Self {
        Self::new(Library::X509, 0x0580_0074, "key values mismatch")
    }

    pub(super) fn of_certificate(error: PemError) -> Self {
        match error {
            PemError::Absent => Self::new(Library::Pem, 0x0480_006C, "no start line"),
            _ => Self::new(Library::Pem, 0x0488_000D, "ASN1 lib"),
        }
    }

    /// What a failed connection reports. `version` is the one negotiated, if it got that far.
    pub(super) fn of_connection(error: &Error, version: Option<ProtocolVersion>) -> Self {
        use PeerIncompatible as Peer;
        match error {
            // TLS 1.2 has no such alert, though rustls sends it.
            Error::AlertReceived(AlertDescription::CertificateRequired)
                if version == Some(ProtocolVersion::TLSv1_2) =>
            {
                Self::of_alert(AlertDescription::HandshakeFailure)
            }
            Error::AlertReceived(alert) => Self::of_alert(*alert),
            Error::InvalidMessage(InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion) => {
                Self::ssl(0x10B, "wrong version number")
            }
            Error::InvalidMessage(InvalidMessage::MessageTooLarge) | Error::PeerSentOversizedRecord => {
                Self::ssl(0xC6, "packet length too long")
            }
            Error::InappropriateMessage { .. } | Error::InappropriateHandshakeMessage { .. } => {
                Self::ssl(0xF4, "unexpected message")
            }
            Error::DecryptError => Self::ssl(0x119, "decryption failed or bad record mac"),
            Error::InvalidCertificate(_) => Self::ssl(0x7B, "bad signature"),
            Error::NoApplicationProtocol => Self::ssl(0xEB, "no application protocol"),
            Error::NoCertificatesPresented => Self::ssl(0xC7, "peer did not return a certificate"),
            Error::PeerIncompatible(Peer::NoCipherSuitesInCommon) => Self::ssl(0xC1, "no shared cipher"),
            Error::PeerIncompatible(Peer::NoKxGroupsInCommon) => Self::ssl(0x65, "no suitable key share"),
            Error::PeerIncompatible(Peer::NoSignatureSchemesInCommon) => {
                Self::ssl(0x178, "no shared signature algorithms")
            }
            Error::PeerIncompatible(
                Peer::ServerDoesNotSupportTls12Or13
                | Peer::ServerTlsVersionIsDisabledByOurConfig
                | Peer::SignatureAlgorithmsExtensionRequired
                | Peer::SupportedVersionsExtensionRequired
                | Peer::Tls12NotOffered
                | Peer::Tls12NotOfferedOrEnabled,
            ) => Self::ssl(0x102, "unsupported protocol"),
            other => Self::ssl(0xC0103, &format!("protocol error: {other}")),
        }
    }

    fn of_alert(alert: AlertDescription) -> Self {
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
        Self::ssl(1000 + u32::from(number), &format!("{generation}{name}"))
    }

    pub(super) fn to_object(&self, context: &mut Context) -> JsObject {
        let (library, prefix) = match self.library {
            Library::Ssl => ("SSL routines", "ERR_SSL"),
            Library::Pem => ("PEM routines", "ERR_OSSL_PEM"),
            Library::X509 => ("x509 certificate routines", "ERR_OSSL_X509"),
            Library::Decoder => ("DECODER routines", "ERR_OSSL"),
            Library::Provider => ("Provider routines", "ERR_OSSL"),
        };
        let summary = self.reason.split(':').next().unwrap_or_default();
        let code = format!("{prefix}_{}", summary.to_ascii_uppercase().replace(' ', "_"));
        let class = context.intrinsics().constructors().error().constructor();
        let message = format!("error:{:08X}:{library}::{}", self.number, self.reason);
        let error = minode_engine::new_error(&class, &message, context);
        let mut properties = Exports::on(&error, context);
        properties.value("library", JsString::from(library)).value("reason", JsString::from(self.reason.as_str()));
        properties.value("code", JsString::from(code));
        error
    }

    pub(super) fn into_js(self, context: &mut Context) -> JsError {
        JsError::from_opaque(self.to_object(context).into())
    }
}

/// Turns camel case into words.
fn spell_out(letter: char) -> String {
    if letter.is_ascii_uppercase() { format!(" {}", letter.to_ascii_lowercase()) } else { letter.into() }
}

/// The error for a private key that could not be read.
pub(super) fn unreadable_key(error: PemError, context: &mut Context) -> JsError {
    match error {
        PemError::WrongPassphrase => Failure::new(Library::Provider, 0x1C80_0064, "bad decrypt").into_js(context),
        PemError::LegacyEncryption => {
            errors::ERR_NOT_IMPLEMENTED.with([&"An encrypted TLS key that is not in PKCS #8 format"]).into_js(context)
        }
        _ => Failure::new(Library::Decoder, 0x1E08_010C, "unsupported").into_js(context),
    }
}
