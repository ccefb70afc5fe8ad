//! Why a chain is not trusted.

use std::borrow::Cow;
use std::fmt::Display;

use minode_host::errors::Failure;

/// A verification error, as the `code` and `message` that Node reports for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    code: &'static str,
    message: Cow<'static, str>,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::plain(fault.message).field("code", fault.code)
    }
}

pub(crate) type Verdict = Result<(), Fault>;

pub(super) fn require(holds: bool, fault: Fault) -> Verdict {
    if holds { Ok(()) } else { Err(fault) }
}

/// A refusal of our own, of a chain that Node may accept.
pub(super) fn unsupported(what: impl Display) -> Fault {
    Fault { code: "UNSPECIFIED", message: format!("minode cannot verify this certificate chain: {what}").into() }
}

const fn fault(code: &'static str, message: &'static str) -> Fault {
    Fault { code, message: Cow::Borrowed(message) }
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
pub(super) const BAD_START: Fault =
    fault("ERROR_IN_CERT_NOT_BEFORE_FIELD", "format error in certificate's notBefore field");
pub(super) const BAD_END: Fault =
    fault("ERROR_IN_CERT_NOT_AFTER_FIELD", "format error in certificate's notAfter field");
pub(super) const WRONG_PURPOSE: Fault = fault("INVALID_PURPOSE", "unsuitable certificate purpose");
pub(super) const NOT_AN_AUTHORITY: Fault = fault("INVALID_CA", "invalid CA certificate");
pub(super) const PATH_TOO_LONG: Fault = fault("PATH_LENGTH_EXCEEDED", "path length constraint exceeded");
pub(super) const REVOKED: Fault = fault("CERT_REVOKED", "certificate revoked");
pub(super) const NO_LIST: Fault = fault("UNABLE_TO_GET_CRL", "unable to get certificate CRL");
pub(super) const BAD_LIST_SIGNATURE: Fault = fault("CRL_SIGNATURE_FAILURE", "CRL signature failure");
pub(super) const LIST_NOT_YET_VALID: Fault = fault("CRL_NOT_YET_VALID", "CRL is not yet valid");
pub(super) const LIST_EXPIRED: Fault = fault("CRL_HAS_EXPIRED", "CRL has expired");
pub(super) const UNKNOWN_CRITICAL_IN_LIST: Fault = unnamed("unhandled critical CRL extension");
pub(super) const MAY_NOT_SIGN_LISTS: Fault = unnamed("key usage does not include CRL signing");
pub(super) const MAY_NOT_SIGN: Fault = unnamed("key usage does not include certificate signing");
pub(super) const UNKNOWN_CRITICAL: Fault = unnamed("unhandled critical extension");
pub(super) const PROXY: Fault = unnamed("proxy certificates not allowed, please set the appropriate flag");
pub(super) const EXPLICIT_CURVE: Fault = unnamed("Certificate public key has explicit ECC parameters");
pub(super) const WEAK_LEAF_KEY: Fault = unnamed("EE certificate key too weak");
pub(super) const WEAK_ISSUER_KEY: Fault = unnamed("CA certificate key too weak");
pub(super) const WEAK_DIGEST: Fault = unnamed("CA signature digest algorithm too weak");
pub(super) const NAME_NOT_PERMITTED: Fault = unnamed("permitted subtree violation");
pub(super) const NAME_EXCLUDED: Fault = unnamed("excluded subtree violation");
pub(super) const BAD_NAME: Fault = unnamed("unsupported or invalid name syntax");
pub(super) const UNKNOWN_CONSTRAINT: Fault = unnamed("unsupported name constraint type");
pub(super) const BOUNDED_CONSTRAINT: Fault = unnamed("name constraints minimum and maximum not supported");
