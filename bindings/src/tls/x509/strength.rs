//! OpenSSL's security levels: how hard the keys and digests of a chain must be to break.

use std::f64::consts::LN_2;

use x509_parser::prelude::X509Certificate;

use super::signature::{self, KeyType};

/// The `@SECLEVEL` of a cipher list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SecurityLevel(pub(crate) u8);

impl Default for SecurityLevel {
    fn default() -> Self {
        Self(2)
    }
}

impl SecurityLevel {
    /// The logarithm of the work that an attack must take.
    fn bits(self) -> u32 {
        [0, 80, 112, 128, 192, 256][usize::from(self.0.min(5))]
    }

    pub(crate) fn allows_key(self, certificate: &X509Certificate<'_>) -> bool {
        let key = certificate.public_key();
        let bits = match signature::key_type(key) {
            Some(KeyType::Rsa | KeyType::RsaPss) => signature::rsa_bits(key).map_or(0, strength_of_modulus),
            Some(KeyType::Ec(curve)) => curve.bits / 2,
            Some(KeyType::Ed25519) => 128,
            // Its signatures do not verify, which is the clearer fault.
            None => return true,
        };
        bits >= self.bits()
    }

    pub(super) fn allows_signature(self, certificate: &X509Certificate<'_>) -> bool {
        signature::digest_strength(&certificate.signature_algorithm).is_none_or(|bits| bits >= self.bits())
    }
}

/// The estimate of NIST SP 800-56B, appendix D, to the nearest multiple of eight.
fn strength_of_modulus(bits: usize) -> u32 {
    let size = bits as f64 * LN_2;
    let estimate = (1.923 * size.cbrt() * size.ln().cbrt().powi(2) - 4.69) / LN_2;
    (estimate as u32 + 4) / 8 * 8
}
