//! Why a chain is not trusted.

/// A verification error, as the `code` and `message` that Node reports for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub(crate) code: &'static str,
    pub(crate) message: &'static str,
}

const fn fault(code: &'static str, message: &'static str) -> Fault {
    Fault { code, message }
}

/// Node has no code of its own for these.
const fn unnamed(message: &'static str) -> Fault {
    fault("UNSPECIFIED", message)
}

pub(super) const NO_ISSUER: Fault = fault("UNABLE_TO_GET_ISSUER_CERT", "unable to get issuer certificate");
pub(super) const NO_LOCAL_ISSUER: Fault =
    fault("UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate");
pub(super) const LONE_LEAF: Fault = fault("UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate");
pub(super) const SELF_SIGNED_LEAF: Fault = fault("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate");
pub(super) const SELF_SIGNED_ROOT: Fault =
    fault("SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain");
pub(super) const BAD_SIGNATURE: Fault = fault("CERT_SIGNATURE_FAILURE", "certificate signature failure");
pub(super) const NOT_YET_VALID: Fault = fault("CERT_NOT_YET_VALID", "certificate is not yet valid");
pub(super) const EXPIRED: Fault = fault("CERT_HAS_EXPIRED", "certificate has expired");
pub(super) const WRONG_PURPOSE: Fault = fault("INVALID_PURPOSE", "unsuitable certificate purpose");
pub(super) const PATH_TOO_LONG: Fault = fault("PATH_LENGTH_EXCEEDED", "path length constraint exceeded");
pub(super) const REVOKED: Fault = fault("CERT_REVOKED", "certificate revoked");
pub(super) const NO_LIST: Fault = fault("UNABLE_TO_GET_CRL", "unable to get certificate CRL");
pub(super) const BAD_LIST_SIGNATURE: Fault = fault("CRL_SIGNATURE_FAILURE", "CRL signature failure");
pub(super) const LIST_NOT_YET_VALID: Fault = fault("CRL_NOT_YET_VALID", "CRL is not yet valid");
pub(super) const LIST_EXPIRED: Fault = fault("CRL_HAS_EXPIRED", "CRL has expired");
pub(super) const MAY_NOT_SIGN: Fault = unnamed("key usage does not include certificate signing");
pub(super) const MALFORMED: Fault = unnamed("invalid or inconsistent certificate extension");
pub(super) const UNKNOWN_CRITICAL: Fault = unnamed("unhandled critical extension");
pub(super) const WEAK_LEAF_KEY: Fault = unnamed("EE certificate key too weak");
pub(super) const WEAK_ISSUER_KEY: Fault = unnamed("CA certificate key too weak");
pub(super) const WEAK_DIGEST: Fault = unnamed("CA signature digest algorithm too weak");
pub(super) const NAME_NOT_PERMITTED: Fault = unnamed("permitted subtree violation");
pub(super) const NAME_EXCLUDED: Fault = unnamed("excluded subtree violation");
pub(super) const UNKNOWN_CONSTRAINT: Fault = unnamed("unsupported name constraint type");
