//! What one certificate says of itself: who issued it, and what it may be used for.

use x509_parser::asn1_rs::Tag;
use x509_parser::prelude::{
    AuthorityKeyIdentifier, CRLDistributionPoint, DistributionPointName, GeneralName, KeyUsage, ParsedExtension,
    X509Certificate, X509Extension, X509Version,
};

use super::faults::{self, Verdict, require};
use super::{der, names, signature};

/// The value of the first extension of this kind, in a certificate or a revocation list.
macro_rules! extension {
    ($holder:expr, $kind:ident) => {
        $holder.extensions().iter().find_map(|extension| match extension.parsed_extension() {
            x509_parser::prelude::ParsedExtension::$kind(value) => Some(value),
            _ => None,
        })
    };
}
pub(super) use extension;

/// What the peer's certificate is being used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Server,
    Client,
}

/// What an extension means to a chain.
#[derive(Clone, Copy, PartialEq)]
enum Bearing {
    /// It limits the certificate, and is enforced.
    Limit,
    /// It helps to find the issuer.
    Identifier,
    /// It is about policies or OCSP, which Node never asks OpenSSL to check.
    Unused,
    Proxy,
    /// It delegates addresses or network numbers (RFC 3779).
    Resources,
    Unknown,
}

fn bearing(extension: &X509Extension<'_>) -> Bearing {
    match extension.oid.to_id_string().as_str() {
        "2.5.29.15" | "2.5.29.17" | "2.5.29.19" | "2.5.29.30" | "2.5.29.31" | "2.5.29.37" => Bearing::Limit,
        "2.16.840.1.113730.1.1" => Bearing::Limit,
        "2.5.29.14" | "2.5.29.35" => Bearing::Identifier,
        "2.5.29.32" | "2.5.29.33" | "2.5.29.36" | "2.5.29.54" | "1.3.6.1.5.5.7.48.1.5" => Bearing::Unused,
        "1.3.6.1.5.5.7.1.14" => Bearing::Proxy,
        "1.3.6.1.5.5.7.1.7" | "1.3.6.1.5.5.7.1.8" => Bearing::Resources,
        _ => Bearing::Unknown,
    }
}

/// Whether everything that a chain relies on could be read whole. Any other certificate has no issuer and issues none.
fn is_well_formed(certificate: &X509Certificate<'_>) -> bool {
    let matters = |extension: &&X509Extension<'_>| matches!(bearing(extension), Bearing::Limit | Bearing::Identifier);
    certificate.version().0 <= X509Version::V3.0
        && names::is_readable(certificate.subject())
        && names::is_readable(certificate.issuer())
        && certificate.extensions_map().is_ok()
        && certificate.iter_extensions().filter(matters).all(is_read_whole)
}

pub(super) fn is_read_whole(extension: &X509Extension<'_>) -> bool {
    let fields = || der::fields(extension.value);
    match extension.parsed_extension() {
        ParsedExtension::KeyUsage(usage) => usage.flags != 0,
        ParsedExtension::SubjectAlternativeName(names) => names.general_names.iter().all(is_sound_name),
        ParsedExtension::AuthorityKeyIdentifier(key) => {
            let issuer = &key.authority_cert_issuer;
            let is_present = [key.key_identifier.is_some(), issuer.is_some(), key.authority_cert_serial.is_some()];
            der::are_all_read(fields(), &is_present) && issuer.iter().flatten().all(is_sound_name)
        }
        ParsedExtension::NameConstraints(limits) => {
            let lists = [&limits.permitted_subtrees, &limits.excluded_subtrees];
            der::are_all_read(fields(), &lists.map(Option::is_some))
                && lists.into_iter().flatten().flatten().all(|subtree| is_sound_name(&subtree.base))
        }
        ParsedExtension::CRLDistributionPoints(points) => fields().is_some_and(|raw| {
            raw.len() == points.len()
                && raw.iter().zip(points.iter()).all(|(raw, point)| is_sound_point(raw.data, point))
        }),
        ParsedExtension::ParseError { .. } | ParsedExtension::Unparsed => false,
        _ => true,
    }
}

fn is_sound_point(contents: &[u8], point: &CRLDistributionPoint<'_>) -> bool {
    let (has_name, has_issuer) = (point.distribution_point.is_some(), point.crl_issuer.is_some());
    let names = match &point.distribution_point {
        Some(DistributionPointName::FullName(names)) => &names[..],
        _ => &[],
    };
    (has_name || has_issuer)
        && der::are_all_read(der::values(contents), &[has_name, point.reasons.is_some(), has_issuer])
        && names.iter().chain(point.crl_issuer.iter().flatten()).all(is_sound_name)
}

fn is_sound_name(name: &GeneralName<'_>) -> bool {
    match name {
        // A mail address, host or URI that is not UTF-8 is still a name, if of nothing.
        GeneralName::Invalid(Tag(number), _) => matches!(number, 1 | 2 | 6),
        GeneralName::DirectoryName(name) => names::is_readable(name),
        GeneralName::OtherName(_, wrapped) => match der::values(wrapped).as_deref() {
            Some([value]) => value.tag() == Tag(0) && der::are_all_read(der::values(value.data), &[true]),
            _ => false,
        },
        GeneralName::X400Address(_) | GeneralName::EDIPartyName(_) => false,
        _ => true,
    }
}

/// Whether `subject` names `issuer` as its issuer, and both can be read. The signature is not verified.
pub(crate) fn is_issued_by(subject: &X509Certificate<'_>, issuer: &X509Certificate<'_>) -> bool {
    names::same(subject.issuer(), issuer.subject())
        && is_identified_by(issuer, extension!(subject, AuthorityKeyIdentifier))
        && signature::suits_key(&subject.signature_algorithm, issuer.public_key())
        && is_well_formed(subject)
        && is_well_formed(issuer)
}

/// Whether nothing in `wanted` speaks against `issuer`.
pub(super) fn is_identified_by(issuer: &X509Certificate<'_>, wanted: Option<&AuthorityKeyIdentifier<'_>>) -> bool {
    let Some(wanted) = wanted else { return true };
    let keys = wanted.key_identifier.as_ref().zip(extension!(issuer, SubjectKeyIdentifier));
    let issuers_issuer = wanted.authority_cert_issuer.iter().flatten().find_map(|name| match name {
        GeneralName::DirectoryName(name) => Some(name),
        _ => None,
    });
    keys.is_none_or(|(wanted, actual)| wanted.0 == actual.0)
        && wanted.authority_cert_serial.is_none_or(|serial| serial == issuer.raw_serial())
        && issuers_issuer.is_none_or(|name| names::same(name, issuer.issuer()))
}

/// Whether the key usage has what `has` looks for, or there is none to limit the key.
pub(super) fn key_may(certificate: &X509Certificate<'_>, has: impl Fn(&KeyUsage) -> bool) -> bool {
    extension!(certificate, KeyUsage).is_none_or(has)
}

pub(crate) fn may_sign_certificates(certificate: &X509Certificate<'_>) -> bool {
    key_may(certificate, KeyUsage::key_cert_sign)
}

/// Whether the certificate says that it is an authority, and its key may act as one.
pub(super) fn is_authority(certificate: &X509Certificate<'_>) -> bool {
    certificate.is_ca() && may_sign_certificates(certificate)
}

/// Roots from before basic constraints existed are authorities without saying so.
pub(super) fn is_implied_authority(certificate: &X509Certificate<'_>) -> bool {
    extension!(certificate, BasicConstraints).is_none()
        && may_sign_certificates(certificate)
        && (extension!(certificate, KeyUsage).is_some()
            || extension!(certificate, NSCertType).is_some_and(|kind| kind.ssl_ca())
            || (certificate.version() == X509Version::V1 && is_issued_by(certificate, certificate)))
}

/// Whether the certificate may stand in a chain for `purpose`, as its leaf or above it.
pub(super) fn serves(certificate: &X509Certificate<'_>, purpose: Purpose, is_leaf: bool) -> bool {
    let is_server = purpose == Purpose::Server;
    let fits_role = if is_leaf {
        key_may(certificate, |key| {
            key.digital_signature() || key.key_agreement() || (is_server && key.key_encipherment())
        }) && extension!(certificate, NSCertType)
            .is_none_or(|kind| if is_server { kind.ssl_server() } else { kind.ssl_client() })
    } else {
        is_authority(certificate) || is_implied_authority(certificate)
    };
    fits_role
        && extension!(certificate, ExtendedKeyUsage)
            .is_none_or(|uses| if is_server { uses.server_auth } else { uses.client_auth })
}

/// Refuses the extensions that would have to be enforced and are not.
pub(super) fn check_understood(certificate: &X509Certificate<'_>) -> Verdict {
    certificate.iter_extensions().try_for_each(|extension| match bearing(extension) {
        Bearing::Limit | Bearing::Unused => Ok(()),
        Bearing::Identifier | Bearing::Unknown => require(!extension.critical, faults::UNKNOWN_CRITICAL),
        Bearing::Proxy => Err(faults::PROXY),
        Bearing::Resources => Err(faults::unsupported("it delegates addresses or network numbers")),
    })
}
