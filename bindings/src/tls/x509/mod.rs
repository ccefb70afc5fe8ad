//! Certificates: reading them, describing them, and deciding whether a chain is trusted.
//!
//! A chain has two judges, and either can refuse it. rustls-webpki ([`second_opinion`]) rules on every path that it can
//! express, and has the last word under a public root. The checks here add what it leaves out, such as key usage and
//! the root's own dates, stand in for it on private chains with features that it lacks, and name each fault as OpenSSL
//! does. They fail closed: whatever they cannot read or do not implement is a refusal.

mod chain;
pub(super) mod der;
mod describe;
mod extensions;
mod faults;
mod name_constraints;
mod names;
mod pem;
mod revocation;
mod second_opinion;
mod signature;
mod strength;
mod trust;

pub(super) use chain::Chain;
pub(super) use describe::describe;
pub(super) use extensions::{Purpose, is_issued_by, may_sign_certificates};
pub(super) use faults::Verdict;
pub(super) use pem::{read_authorities, read_certificates, read_revocation_list};
pub(super) use signature::{
    HANDSHAKE_SCHEMES, has_key_type_of, is_signed_by_key, method_in_handshake, verify_handshake,
};
pub(super) use strength::SecurityLevel;
pub(super) use trust::{Authorities, Authority, Trust};
use x509_parser::prelude::{FromDer, X509Certificate};

/// Parses one DER certificate.
pub(super) fn parse(der: &[u8]) -> Option<X509Certificate<'_>> {
    X509Certificate::from_der(der).ok().map(|(_, certificate)| certificate)
}
