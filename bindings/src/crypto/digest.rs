//! The hash functions, and everything that is generic over one.

use hmac::digest::{Digest, ExtendableOutput, FixedOutput, KeyInit, Update};
use hmac::{Hmac, SimpleHmac};
use minode_host::errors;
use minode_host::errors::Outcome;
use pkcs8::{AssociatedOid, ObjectIdentifier};
use rsa::Pkcs1v15Sign;

/// A hash or MAC in progress.
pub(super) trait State: Send {
    fn absorb(&mut self, data: &[u8]);
    /// `out` is as long as the digest, or for an extendable function as long as is wanted.
    fn finish(self: Box<Self>, out: &mut [u8]);
    fn duplicate(&self) -> Box<dyn State>;
}

#[derive(Clone)]
struct Fixed<T>(T);

impl<T: Update + FixedOutput + Clone + Send + 'static> State for Fixed<T> {
    fn absorb(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn finish(self: Box<Self>, out: &mut [u8]) {
        out.copy_from_slice(&self.0.finalize_fixed());
    }

    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

#[derive(Clone)]
struct Extendable<T>(T);

impl<T: ExtendableOutput + Clone + Send + 'static> State for Extendable<T> {
    fn absorb(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn finish(self: Box<Self>, out: &mut [u8]) {
        self.0.finalize_xof_into(out);
    }

    fn duplicate(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

type Hkdf = fn(key: &[u8], salt: &[u8], info: &[u8], out: &mut [u8]) -> bool;

/// What only a function of fixed output length can do.
pub(super) struct Uses {
    pub(super) oid: ObjectIdentifier,
    pub(super) hmac: fn(key: &[u8]) -> Option<Box<dyn State>>,
    pub(super) pbkdf2: fn(password: &[u8], salt: &[u8], rounds: u32, out: &mut [u8]) -> bool,
    pub(super) hkdf: Hkdf,
    /// `None` if RSA cannot sign with it.
    pub(super) pkcs1: Option<fn() -> Pkcs1v15Sign>,
}

/// One hash function.
pub(super) struct Algorithm {
    /// The usual name first.
    pub(super) names: &'static [&'static str],
    /// Of the digest, in bytes.
    pub(super) size: usize,
    pub(super) start: fn() -> Box<dyn State>,
    /// `None` for an extendable function.
    pub(super) uses: Option<Uses>,
}

macro_rules! fixed {
    ([$oid:expr, $pkcs1:expr] $hash:ty, $mac:ident, $size:literal, $($name:literal),+) => {
        Algorithm {
            names: &[$($name),+],
            size: $size,
            start: || Box::new(Fixed(<$hash>::new())),
            uses: Some(Uses {
                oid: $oid,
                hmac: |key| Some(Box::new(Fixed($mac::<$hash>::new_from_slice(key).ok()?))),
                pbkdf2: |password, salt, rounds, out| pbkdf2::pbkdf2::<$mac<$hash>>(password, salt, rounds, out).is_ok(),
                hkdf: |key, salt, info, out| hkdf::GenericHkdf::<$mac<$hash>>::new(Some(salt), key).expand(info, out).is_ok(),
                pkcs1: $pkcs1,
            }),
        }
    };
    ($hash:ty, $mac:ident, $size:literal, $($name:literal),+) => {
        fixed!([<$hash>::OID, Some(Pkcs1v15Sign::new::<$hash>)] $hash, $mac, $size, $($name),+)
    };
}

#[rustfmt::skip]
pub(super) static ALGORITHMS: [Algorithm; 17] = [
    fixed!(sha2::Sha256, Hmac, 32, "sha256", "sha-256", "sha2-256", "RSA-SHA256", "sha256WithRSAEncryption"),
    fixed!(sha1::Sha1, Hmac, 20, "sha1", "sha-1", "RSA-SHA1", "RSA-SHA1-2", "sha1WithRSAEncryption", "ssl3-sha1"),
    fixed!(md5::Md5, Hmac, 16, "md5", "RSA-MD5", "md5WithRSAEncryption", "ssl3-md5"),
    fixed!(sha2::Sha512, Hmac, 64, "sha512", "sha-512", "sha2-512", "RSA-SHA512", "sha512WithRSAEncryption"),
    fixed!(sha2::Sha384, Hmac, 48, "sha384", "sha-384", "sha2-384", "RSA-SHA384", "sha384WithRSAEncryption"),
    fixed!(sha2::Sha224, Hmac, 28, "sha224", "sha-224", "sha2-224", "RSA-SHA224", "sha224WithRSAEncryption"),
    fixed!(sha2::Sha512_224, Hmac, 28, "sha512-224", "sha-512/224", "sha2-512/224", "RSA-SHA512/224"),
    fixed!(sha2::Sha512_256, Hmac, 32, "sha512-256", "sha-512/256", "sha2-512/256", "RSA-SHA512/256"),
    fixed!(sha3::Sha3_224, SimpleHmac, 28, "sha3-224", "RSA-SHA3-224"),
    fixed!(sha3::Sha3_256, SimpleHmac, 32, "sha3-256", "RSA-SHA3-256"),
    fixed!(sha3::Sha3_384, SimpleHmac, 48, "sha3-384", "RSA-SHA3-384"),
    fixed!(sha3::Sha3_512, SimpleHmac, 64, "sha3-512", "RSA-SHA3-512"),
    fixed!(ripemd::Ripemd160, Hmac, 20, "ripemd160", "ripemd-160", "ripemd", "rmd160", "RSA-RIPEMD160"),
    fixed!([ObjectIdentifier::new_unwrap("1.3.6.1.4.1.1722.12.2.1.16"), None] blake2::Blake2b512, SimpleHmac, 64, "blake2b512", "blake2b-512"),
    fixed!([ObjectIdentifier::new_unwrap("1.3.6.1.4.1.1722.12.2.2.8"), None] blake2::Blake2s256, SimpleHmac, 32, "blake2s256", "blake2s-256"),
    Algorithm { names: &["shake128", "shake-128"], size: 16, start: || Box::new(Extendable(shake::Shake128::default())), uses: None },
    Algorithm { names: &["shake256", "shake-256"], size: 32, start: || Box::new(Extendable(shake::Shake256::default())), uses: None },
];

impl Algorithm {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        ALGORITHMS.iter().find(|algorithm| algorithm.names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    /// The function called `name`, which must be of fixed length.
    pub(super) fn fixed(name: &str) -> Outcome<(&'static Self, &'static Uses)> {
        let found = Self::named(name).and_then(|algorithm| Some((algorithm, algorithm.uses.as_ref()?)));
        found.ok_or_else(|| errors::ERR_CRYPTO_INVALID_DIGEST.with([&format!("digest: {name}")]))
    }

    pub(super) fn name(&self) -> &'static str {
        self.names[0]
    }

    pub(super) fn digest(&self, data: &[u8]) -> Vec<u8> {
        let (mut state, mut out) = ((self.start)(), vec![0; self.size]);
        state.absorb(data);
        state.finish(&mut out);
        out
    }
}
