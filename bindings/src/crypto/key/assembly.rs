//! The commonest signatures, by `ring`, whose arithmetic is in assembly and several times as fast as the other crates'.
//!
//! It takes only whole messages, and few keys, hashes and paddings. Each function gives `None` for what it does not take.

use std::sync::OnceLock;

use ring::rand::SystemRandom;
use ring::signature::{self, EcdsaKeyPair, RsaKeyPair, RsaPublicKeyComponents, UnparsedPublicKey};

use crate::crypto::digest::Algorithm;

/// The paddings of RSA that it has. PSS has a salt as long as the digest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scheme {
    Pkcs1,
    Pss,
}

/// `ring` draws from the kernel and takes no other source, so a sealed run cannot let it draw.
fn kernel_entropy() -> Option<SystemRandom> {
    (!minode_world::is_sealed()).then(SystemRandom::new)
}

/// An RSA private key, read on first use.
#[derive(Default)]
pub(super) struct RsaSigner(OnceLock<Option<Box<RsaKeyPair>>>);

impl RsaSigner {
    /// `encode` gives the key in PKCS #1.
    pub(super) fn sign(
        &self,
        encode: impl FnOnce() -> Option<Vec<u8>>,
        scheme: Scheme,
        hash: &Algorithm,
        message: &[u8],
    ) -> Option<Vec<u8>> {
        let encoding: &dyn signature::RsaEncoding = match (scheme, hash.name()) {
            (Scheme::Pkcs1, "sha256") => &signature::RSA_PKCS1_SHA256,
            (Scheme::Pkcs1, "sha384") => &signature::RSA_PKCS1_SHA384,
            (Scheme::Pkcs1, "sha512") => &signature::RSA_PKCS1_SHA512,
            (Scheme::Pss, "sha256") => &signature::RSA_PSS_SHA256,
            (Scheme::Pss, "sha384") => &signature::RSA_PSS_SHA384,
            (Scheme::Pss, "sha512") => &signature::RSA_PSS_SHA512,
            _ => return None,
        };
        // Only a salt is drawn.
        let entropy = if scheme == Scheme::Pss { kernel_entropy()? } else { SystemRandom::new() };
        let pair = self.0.get_or_init(|| RsaKeyPair::from_der(&encode()?).ok().map(Box::new)).as_ref()?;
        let mut signature = vec![0; pair.public().modulus_len()];
        pair.sign(encoding, &entropy, message, &mut signature).ok().map(|()| signature)
    }
}

/// `n` and `e` are big-endian, with no leading zeroes.
pub(super) fn verify_rsa(
    [n, e]: [&[u8]; 2],
    scheme: Scheme,
    hash: &Algorithm,
    message: &[u8],
    signature: &[u8],
) -> Option<bool> {
    let parameters = match (scheme, hash.name()) {
        (Scheme::Pkcs1, "sha256") => &signature::RSA_PKCS1_2048_8192_SHA256,
        (Scheme::Pkcs1, "sha384") => &signature::RSA_PKCS1_2048_8192_SHA384,
        (Scheme::Pkcs1, "sha512") => &signature::RSA_PKCS1_2048_8192_SHA512,
        (Scheme::Pss, "sha256") => &signature::RSA_PSS_2048_8192_SHA256,
        (Scheme::Pss, "sha384") => &signature::RSA_PSS_2048_8192_SHA384,
        (Scheme::Pss, "sha512") => &signature::RSA_PSS_2048_8192_SHA512,
        _ => return None,
    };
    // Its answer for a key that it does not take is the same as for a forgery.
    let has_whole_bytes = n.first().is_some_and(|first| *first >= 0x80);
    let is_taken = has_whole_bytes && (256..=1024).contains(&n.len()) && e.len() <= 4;
    is_taken.then(|| RsaPublicKeyComponents { n, e }.verify(parameters, message, signature).is_ok())
}

/// A private key on P-256, read on first use.
#[derive(Default)]
pub(super) struct P256Signer(OnceLock<Option<Box<EcdsaKeyPair>>>);

impl P256Signer {
    /// Signs with SHA-256, and gives the two numbers side by side.
    pub(super) fn sign(&self, scalar: &[u8], point: &[u8], message: &[u8]) -> Option<Vec<u8>> {
        let (algorithm, entropy) = (&signature::ECDSA_P256_SHA256_FIXED_SIGNING, kernel_entropy()?);
        let read = || EcdsaKeyPair::from_private_key_and_public_key(algorithm, scalar, point, &entropy).ok();
        let pair = self.0.get_or_init(|| read().map(Box::new)).as_ref()?;
        Some(pair.sign(&entropy, message).ok()?.as_ref().to_vec())
    }
}

/// Checks two numbers side by side, as a signature with SHA-256. `point` is uncompressed.
pub(super) fn verify_p256(point: &[u8], message: &[u8], pair: &[u8]) -> bool {
    UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, point).verify(message, pair).is_ok()
}
