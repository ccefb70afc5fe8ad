//! What a connection trusts.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rustls::pki_types::CertificateDer;
use x509_parser::asn1_rs::{Any, Class, Tag};
use x509_parser::prelude::{X509Certificate, X509Name};

use super::names::{self, NameKey};
use super::{Purpose, SecurityLevel, der};

/// What the settings of a trusted certificate say about one purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Trusted,
    Rejected,
    Unmarked,
}

/// A certificate that was given to be trusted.
#[derive(Clone, Debug)]
pub(crate) struct Authority {
    pub(crate) der: CertificateDer<'static>,
    for_servers: Standing,
    for_clients: Standing,
}

impl From<CertificateDer<'static>> for Authority {
    fn from(der: CertificateDer<'static>) -> Self {
        Self { der, for_servers: Standing::Unmarked, for_clients: Standing::Unmarked }
    }
}

impl Authority {
    /// Reads a certificate and the settings that OpenSSL may have put after it: the uses that it is trusted for, to the
    /// exclusion of all others, and those that it is rejected for.
    pub(super) fn read(bytes: &[u8]) -> Option<Self> {
        let (certificate, settings) = bytes.split_at(super::parse(bytes)?.as_raw().len());
        let settings = if settings.is_empty() { Vec::new() } else { der::fields(settings)? };
        let (mut trusted, mut rejected) = (None, Vec::new());
        let uses = |list: &Any<'_>| -> Option<Vec<String>> {
            der::values(list.data)?.iter().map(|oid| Some(oid.as_oid().ok()?.to_id_string())).collect()
        };
        for field in &settings {
            match (field.class(), field.tag()) {
                (Class::Universal, Tag::Sequence) => trusted = Some(uses(field)?),
                (Class::ContextSpecific, Tag(0)) => rejected = uses(field)?,
                // A nickname, a key identifier, and a list that nothing reads.
                (Class::Universal, Tag::Utf8String | Tag::OctetString) | (Class::ContextSpecific, Tag(1)) => {}
                _ => return None,
            }
        }
        let standing = |oid: &str| {
            const ANY_USE: &str = "2.5.29.37.0";
            let is_in = |uses: &[String]| uses.iter().any(|listed| listed == oid || listed == ANY_USE);
            match &trusted {
                _ if is_in(&rejected) => Standing::Rejected,
                Some(uses) if is_in(uses) => Standing::Trusted,
                Some(_) => Standing::Rejected,
                None => Standing::Unmarked,
            }
        };
        Some(Self {
            der: certificate.to_vec().into(),
            for_servers: standing("1.3.6.1.5.5.7.3.1"),
            for_clients: standing("1.3.6.1.5.5.7.3.2"),
        })
    }

    pub(super) fn standing(&self, purpose: Purpose) -> Standing {
        if purpose == Purpose::Server { self.for_servers } else { self.for_clients }
    }
}

/// Trusted certificates, found by their subject.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authorities(FxHashMap<NameKey, Vec<Authority>>);

impl Authorities {
    pub(super) fn named(&self, subject: &X509Name<'_>) -> &[Authority] {
        self.0.get(&names::key_of(subject)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn find(&self, certificate: &X509Certificate<'_>) -> Option<&Authority> {
        self.named(certificate.subject()).iter().find(|authority| *authority.der == *certificate.as_raw())
    }

    /// Every certificate, in no particular order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &CertificateDer<'static>> {
        self.0.values().flatten().map(|authority| &authority.der)
    }
}

/// Adds each certificate, unless it is there already or does not parse.
impl Extend<Authority> for Authorities {
    fn extend<T: IntoIterator<Item = Authority>>(&mut self, authorities: T) {
        for authority in authorities {
            let Some(certificate) = super::parse(&authority.der) else { continue };
            if self.find(&certificate).is_none() {
                let subject = names::key_of(certificate.subject());
                self.0.entry(subject).or_default().push(authority);
            }
        }
    }
}

impl FromIterator<Authority> for Authorities {
    fn from_iter<T: IntoIterator<Item = Authority>>(given: T) -> Self {
        let mut authorities = Self::default();
        authorities.extend(given);
        authorities
    }
}

/// The settings of a chain check.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trust {
    /// The certificates that a chain may end in: the default roots if they count, and those that the program named.
    pub(crate) authorities: [Arc<Authorities>; 2],
    /// Revocation lists, as DER. If there are any, every certificate of a chain must be covered by one.
    pub(crate) revocation_lists: Vec<Vec<u8>>,
    /// Whether a trusted certificate that is not self-signed may end a chain.
    pub(crate) allows_partial_chain: bool,
    pub(crate) level: SecurityLevel,
}
