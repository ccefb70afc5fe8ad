//! Certificates and revocation lists out of PEM text.

use rustls::pki_types::CertificateDer;
use x509_parser::prelude::{CertificateRevocationList, FromDer};

use super::Authority;
use crate::pem;

/// The blocks with one of `labels`, in order. One that cannot be read is `None`, and other blocks are passed over.
fn read(text: &[u8], labels: &[&str]) -> Vec<Option<Vec<u8>>> {
    let text = String::from_utf8_lossy(text);
    pem::blocks(&text).filter(|block| labels.contains(&block.label)).map(|block| block.contents()).collect()
}

/// The certificates in `text`, with any settings that say what they are trusted for.
pub(crate) fn read_authorities(text: &[u8]) -> impl Iterator<Item = Option<Authority>> + use<> {
    let blocks = read(text, &["CERTIFICATE", "X509 CERTIFICATE", "TRUSTED CERTIFICATE"]);
    blocks.into_iter().map(|contents| Authority::read(&contents?))
}

/// The plain certificates in `text`. Those with settings are left out, since they would lose them.
pub(crate) fn read_certificates(text: &[u8]) -> impl Iterator<Item = Option<CertificateDer<'static>>> + use<> {
    let blocks = read(text, &["CERTIFICATE", "X509 CERTIFICATE"]);
    blocks.into_iter().map(|contents| Some(Authority::read(&contents?)?.der))
}

/// The first revocation list in `text`, as DER. Node reads no further.
pub(crate) fn read_revocation_list(text: &[u8]) -> Option<Vec<u8>> {
    read(text, &["X509 CRL"]).into_iter().next()?.filter(|der| CertificateRevocationList::from_der(der).is_ok())
}
