//! Keys and signatures for other modules, in terms of DER and bytes.

use std::fmt;

use minode_host::errors::Outcome;

use super::{Asymmetric, Request, formats};
use crate::crypto::digest::Algorithm;

/// How a message is signed, beside the type of the key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SignatureMethod {
    /// Absent for a key that does its own hashing.
    pub(crate) digest: Option<&'static str>,
    /// Present if an RSA key is to use PSS.
    pub(crate) pss_salt_length: Option<u32>,
}

impl SignatureMethod {
    fn request(self, message: &[u8]) -> Outcome<Request> {
        const PSS_PADDING: i32 = 6;
        Ok(Request {
            algorithm: self.digest.map(Algorithm::fixed).transpose()?.map(|(algorithm, _)| algorithm),
            data: message.to_vec(),
            is_digest: false,
            original: None,
            padding: self.pss_salt_length.map(|_| PSS_PADDING),
            salt_length: self.pss_salt_length.map(|length| i32::try_from(length).unwrap_or(i32::MAX)),
            is_p1363: false,
        })
    }
}

/// Whether the key in a `SubjectPublicKeyInfo` made `signature`.
pub(crate) fn verify_signature(spki: &[u8], method: SignatureMethod, message: &[u8], signature: &[u8]) -> bool {
    let verify = || formats::from_der(spki, "spki", None)?.verify(&method.request(message)?, signature);
    verify().unwrap_or(false)
}

/// A private key of any type that `crypto` has.
pub(crate) struct PrivateKey(Box<dyn Asymmetric>);

impl fmt::Debug for PrivateKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.type_name())
    }
}

impl PrivateKey {
    /// The first private key in `text`.
    pub(crate) fn from_pem(text: &str, passphrase: &[u8]) -> Outcome<Self> {
        formats::from_pem(text, Some(passphrase), true).map(Self)
    }

    pub(crate) fn from_pkcs8(der: &[u8]) -> Outcome<Self> {
        formats::from_der(der, "pkcs8", None).map(Self)
    }

    pub(crate) fn to_pkcs8(&self) -> Outcome<Vec<u8>> {
        use super::asn1::{integer, octets, sequence};
        Ok(sequence(&[integer(&[0]), self.0.identifier(), octets(&self.0.private_bytes()?)]))
    }

    /// The public half, as a `SubjectPublicKeyInfo`.
    pub(crate) fn spki(&self) -> Vec<u8> {
        formats::spki(&*self.0)
    }

    pub(crate) fn sign(&self, method: SignatureMethod, message: &[u8]) -> Outcome<Vec<u8>> {
        self.0.sign(&method.request(message)?)
    }
}
