//! Certificates: reading them, describing them, and deciding whether a chain is trusted.
//!
//! rustls's own verifier refuses much that OpenSSL accepts and Node programs rely on, such as version 1 certificates
//! and a self-signed CA used as a leaf, and it cannot report a fault without ending the handshake. So the chain is
//! checked here, after the handshake. Parsing comes from x509-parser and signatures from ring.

mod chain;
mod describe;
mod faults;
mod name_constraints;
mod names;
mod pem;
mod signature;
mod trust;

pub(super) use chain::{Chain, Purpose, is_issued_by};
pub(super) use describe::describe;
pub(super) use pem::{PemError, read_certificates, read_private_key, read_revocation_lists};
pub(super) use signature::{HANDSHAKE_SCHEMES, is_signed_by_key, is_weak_key, verify_handshake};
pub(super) use trust::{Authorities, Trust};
use x509_parser::prelude::{FromDer, X509Certificate};

/// Parses one DER certificate.
pub(super) fn parse(der: &[u8]) -> Option<X509Certificate<'_>> {
    X509Certificate::from_der(der).ok().map(|(_, certificate)| certificate)
}
