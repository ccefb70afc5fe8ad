//! What a connection trusts.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rustls::pki_types::CertificateDer;
use x509_parser::prelude::X509Name;

use super::names::{self, NameKey};

/// Trusted certificates, found by their subject.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authorities(FxHashMap<NameKey, Vec<CertificateDer<'static>>>);

impl Authorities {
    /// Adds a certificate, unless it is there already or does not parse.
    pub(crate) fn add(&mut self, der: CertificateDer<'static>) {
        let Some(subject) = super::parse(&der).map(|certificate| names::key_of(certificate.subject())) else { return };
        let namesakes = self.0.entry(subject).or_default();
        if !namesakes.contains(&der) {
            namesakes.push(der);
        }
    }

    pub(super) fn named(&self, subject: &X509Name<'_>) -> &[CertificateDer<'static>] {
        self.0.get(&names::key_of(subject)).map_or(&[], Vec::as_slice)
    }

    /// Every certificate, in no particular order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &CertificateDer<'static>> {
        self.0.values().flatten()
    }
}

impl FromIterator<CertificateDer<'static>> for Authorities {
    fn from_iter<T: IntoIterator<Item = CertificateDer<'static>>>(certificates: T) -> Self {
        let mut authorities = Self::default();
        certificates.into_iter().for_each(|der| authorities.add(der));
        authorities
    }
}

/// The settings of a chain check.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trust {
    /// The certificates that a chain may end in.
    pub(crate) authorities: Arc<Authorities>,
    /// Revocation lists, as DER. If there are any, every certificate of a chain must be covered by one.
    pub(crate) revocation_lists: Vec<Vec<u8>>,
    /// Whether a trusted certificate that is not self-signed may end a chain.
    pub(crate) allows_partial_chain: bool,
    /// Whether small RSA keys and SHA-1 signatures pass, as they do when `ciphers` lowers the security level.
    pub(crate) allows_weak: bool,
}
