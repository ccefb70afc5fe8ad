//! What rustls-webpki says of a path.

use std::time::Duration;

use rustls::pki_types::{CertificateDer, UnixTime};
use webpki::{
    ALL_VERIFICATION_ALGS, BorrowedCertRevocationList, CertRevocationList, EndEntityCert, Error, KeyUsage,
    RevocationOptionsBuilder, UnknownStatusPolicy, anchor_from_trusted_cert,
};
use webpki_root_certs::TLS_SERVER_ROOT_CERTS;
use x509_parser::prelude::{GeneralName, X509Certificate};

use super::chain::is_reissued;
use super::extensions::{Purpose, extension};
use super::faults::{self, Verdict};
use super::revocation::Coverage;

#[derive(PartialEq)]
pub(super) enum Opinion {
    Valid,
    Invalid(Error),
    /// The path is a private one, with something in it that webpki does not implement.
    Abstains,
}

impl Opinion {
    pub(super) fn into_verdict(self) -> Verdict {
        match self {
            Self::Valid | Self::Abstains => Ok(()),
            Self::Invalid(Error::CertRevoked) => Err(faults::REVOKED),
            Self::Invalid(error) => Err(faults::unsupported(format_args!("rustls-webpki reports {error}"))),
        }
    }
}

/// Takes the last of `path` as the root, whether or not it is trusted.
pub(super) fn ask(path: &[&X509Certificate<'_>], purpose: Purpose, coverage: &[Coverage<'_>], now: i64) -> Opinion {
    let certificates: Vec<_> = path.iter().map(|certificate| CertificateDer::from(certificate.as_raw())).collect();
    // A certificate that is trusted by itself has no path.
    let [leaf, intermediates @ .., root] = &certificates[..] else { return Opinion::Abstains };
    // webpki reads only lists of version 2. That every link has a list is checked with the lists that it cannot read.
    let lists =
        coverage.iter().flat_map(Coverage::lists).filter_map(|der| BorrowedCertRevocationList::from_der(der).ok());
    let lists: Vec<CertRevocationList<'_>> = lists.map(Into::into).collect();
    let lists: Vec<_> = lists.iter().collect();
    let verify = || {
        let revocation = RevocationOptionsBuilder::new(&lists).ok();
        let revocation = revocation.map(|options| options.with_status_policy(UnknownStatusPolicy::Allow).build());
        let usage = if purpose == Purpose::Server { KeyUsage::server_auth() } else { KeyUsage::client_auth() };
        let time = UnixTime::since_unix_epoch(Duration::from_secs(now.unsigned_abs()));
        let (leaf, anchors) = (EndEntityCert::try_from(leaf)?, [anchor_from_trusted_cert(root)?]);
        let found =
            leaf.verify_for_usage(ALL_VERIFICATION_ALGS, &anchors, intermediates, time, usage, revocation, None)?;
        // A shorter path would leave some of our signatures unverified.
        let is_ours = found.intermediate_certificates().map(|link| link.der()).eq(intermediates.iter().cloned());
        Ok(if is_ours { Opinion::Valid } else { Opinion::Abstains })
    };
    verify().unwrap_or_else(|error| {
        let abstains = is_beyond_webpki(&error, path) && !TLS_SERVER_ROOT_CERTS.contains(root);
        if abstains { Opinion::Abstains } else { Opinion::Invalid(error) }
    })
}

/// Whether `error` only shows that `path` has a feature which webpki lacks and our own checks have.
fn is_beyond_webpki(error: &Error, path: &[&X509Certificate<'_>]) -> bool {
    let limits_other_names = |certificate: &&X509Certificate<'_>| {
        let limits = extension!(certificate, NameConstraints).into_iter();
        let mut subtrees =
            limits.flat_map(|limits| [&limits.permitted_subtrees, &limits.excluded_subtrees]).flatten().flatten();
        subtrees.any(|subtree| !matches!(subtree.base, GeneralName::DNSName(_) | GeneralName::IPAddress(_)))
    };
    match error {
        Error::UnsupportedCertVersion
        | Error::CaUsedAsEndEntity
        | Error::UnsupportedCriticalExtension
        | Error::MaximumPathDepthExceeded
        | Error::UnsupportedSignatureAlgorithmContext(_)
        | Error::UnsupportedSignatureAlgorithmForPublicKeyContext(_)
        | Error::UnsupportedCrlSignatureAlgorithmContext(_)
        | Error::UnsupportedCrlSignatureAlgorithmForPublicKeyContext(_) => true,
        // It takes RSA keys of 2,048 to 8,192 bits, and reports any other as a bad signature.
        Error::InvalidSignatureForPublicKey | Error::InvalidCrlSignatureForPublicKey => path
            .iter()
            .filter_map(|link| super::signature::rsa_bits(link.public_key()))
            .any(|bits| !(2048..=8192).contains(&bits)),
        Error::UnknownIssuer => path.windows(2).any(|pair| pair[0].issuer().as_raw() != pair[1].subject().as_raw()),
        Error::NameConstraintViolation => path.iter().any(limits_other_names),
        Error::PathLenConstraintViolated => path[1..path.len() - 1].iter().any(|link| is_reissued(link)),
        _ => false,
    }
}
