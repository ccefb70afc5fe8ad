//! Keys that are plain strings of octets: Ed25519 and Ed448, which sign, and X25519 and X448, which agree on secrets.

use ed25519_dalek::Signer;
use minode_host::errors::{self, Outcome};
use pkcs8::ObjectIdentifier;
use pkcs8::der::Tag;
use serde_json::{Value, json};
use subtle::ConstantTimeEq;

use super::formats::Half;
use super::{Asymmetric, Request, asn1, base64url, jwk_bytes};
use crate::crypto::failure::{UNSUITABLE_DIGEST, UNSUITABLE_KEY};
use crate::crypto::random::random_bytes;

type Verify = fn(public: &[u8], message: &[u8], signature: &[u8]) -> Option<()>;

/// What a curve's keys do. `None` means that an input is not valid.
enum Purpose {
    Signing { sign: fn(secret: &[u8], message: &[u8]) -> Option<Vec<u8>>, verify: Verify },
    Agreeing(fn(secret: &[u8], public: &[u8]) -> Option<Vec<u8>>),
}

pub(super) struct Curve {
    /// `asymmetricKeyType`.
    type_name: &'static str,
    jwk_name: &'static str,
    oid: ObjectIdentifier,
    /// The bytes of either half of a key.
    width: usize,
    public_of: fn(secret: &[u8]) -> Option<Vec<u8>>,
    purpose: Purpose,
}

fn x25519(secret: &[u8], public: &[u8]) -> Option<Vec<u8>> {
    Some(x25519_dalek::x25519(secret.try_into().ok()?, public.try_into().ok()?).into())
}

fn x448(secret: &[u8], public: &[u8]) -> Option<Vec<u8>> {
    Some(x448::x448(secret.try_into().ok()?, public.try_into().ok()?)?.into())
}

static CURVES: [Curve; 4] = [
    Curve {
        type_name: "ed25519",
        jwk_name: "Ed25519",
        oid: ObjectIdentifier::new_unwrap("1.3.101.112"),
        width: 32,
        public_of: |secret| Some(ed25519_dalek::SigningKey::try_from(secret).ok()?.verifying_key().to_bytes().into()),
        purpose: Purpose::Signing {
            sign: |secret, message| {
                Some(ed25519_dalek::SigningKey::try_from(secret).ok()?.sign(message).to_bytes().into())
            },
            // The strict form refuses a key of small order, for which one signature fits every message.
            verify: |public, message, signature| {
                let signature = ed25519_dalek::Signature::from_slice(signature).ok()?;
                ed25519_dalek::VerifyingKey::try_from(public).ok()?.verify_strict(message, &signature).ok()
            },
        },
    },
    Curve {
        type_name: "ed448",
        jwk_name: "Ed448",
        oid: ObjectIdentifier::new_unwrap("1.3.101.113"),
        width: 57,
        public_of: |secret| {
            Some(ed448_goldilocks::SigningKey::try_from(secret).ok()?.verifying_key().to_bytes().to_vec())
        },
        purpose: Purpose::Signing {
            sign: |secret, message| {
                Some(ed448_goldilocks::SigningKey::try_from(secret).ok()?.sign_raw(message).to_bytes().to_vec())
            },
            verify: |public, message, signature| {
                let signature = ed448_goldilocks::Signature::from_slice(signature).ok()?;
                let key = ed448_goldilocks::VerifyingKey::from_bytes(public.try_into().ok()?).ok()?;
                key.verify_raw(&signature, message).ok()
            },
        },
    },
    Curve {
        type_name: "x25519",
        jwk_name: "X25519",
        oid: ObjectIdentifier::new_unwrap("1.3.101.110"),
        width: 32,
        public_of: |secret| x25519(secret, &x25519_dalek::X25519_BASEPOINT_BYTES),
        purpose: Purpose::Agreeing(x25519),
    },
    Curve {
        type_name: "x448",
        jwk_name: "X448",
        oid: ObjectIdentifier::new_unwrap("1.3.101.111"),
        width: 56,
        public_of: |secret| x448(secret, &x448::X448_BASEPOINT_BYTES),
        purpose: Purpose::Agreeing(x448),
    },
];

impl Curve {
    /// By its name in a JSON Web Key, or by `asymmetricKeyType`.
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        CURVES.iter().find(|curve| curve.jwk_name == name || curve.type_name == name)
    }

    pub(super) fn identified(oid: ObjectIdentifier) -> Option<&'static Self> {
        CURVES.iter().find(|curve| curve.oid == oid)
    }
}

pub(super) struct OctetKey {
    curve: &'static Curve,
    public: Vec<u8>,
    secret: Option<Vec<u8>>,
}

impl OctetKey {
    pub(super) fn generate(curve: &'static Curve) -> Outcome<Self> {
        Self::from_raw(curve, Half::Private(&random_bytes(curve.width)?)).ok_or(UNSUITABLE_KEY)
    }

    pub(super) fn from_raw(curve: &'static Curve, half: Half<'_>) -> Option<Self> {
        match half {
            Half::Public(bytes) | Half::Private(bytes) if bytes.len() != curve.width => None,
            Half::Public(public) => Some(Self { curve, public: public.to_vec(), secret: None }),
            Half::Private(secret) => {
                Some(Self { curve, public: (curve.public_of)(secret)?, secret: Some(secret.to_vec()) })
            }
        }
    }

    pub(super) fn decode(curve: &'static Curve, half: Half<'_>) -> Option<Self> {
        match half {
            Half::Public(_) => Self::from_raw(curve, half),
            Half::Private(der) => Self::from_raw(curve, Half::Private(asn1::body(der, Tag::OctetString)?)),
        }
    }

    pub(super) fn from_jwk(jwk: &Value, needs_private: bool) -> Option<Self> {
        let curve = CURVES.iter().find(|curve| jwk["crv"] == curve.jwk_name)?;
        let public = Self::from_raw(curve, Half::Public(&jwk_bytes(jwk, "x")?))?;
        if !needs_private {
            return Some(public);
        }
        Self::from_raw(curve, Half::Private(&jwk_bytes(jwk, "d")?)).filter(|private| private.public == public.public)
    }

    fn secret(&self) -> Outcome<&[u8]> {
        self.secret.as_deref().ok_or(UNSUITABLE_KEY)
    }
}

/// These curves hash the message themselves, and need all of it at once.
fn message(request: &Request) -> Outcome<&[u8]> {
    match (request.is_digest, request.algorithm) {
        (true, _) => Err(errors::ERR_CRYPTO_UNSUPPORTED_OPERATION.failure()),
        (_, Some(_)) => Err(UNSUITABLE_DIGEST),
        _ => Ok(&request.data),
    }
}

impl Asymmetric for OctetKey {
    fn type_name(&self) -> &'static str {
        self.curve.type_name
    }

    fn details(&self) -> Value {
        json!({})
    }

    fn is_private(&self) -> bool {
        self.secret.is_some()
    }

    fn identifier(&self) -> Vec<u8> {
        asn1::sequence(&[asn1::oid(self.curve.oid)])
    }

    fn public_bytes(&self) -> Vec<u8> {
        self.public.clone()
    }

    fn private_bytes(&self) -> Outcome<Vec<u8>> {
        Ok(asn1::octets(self.secret()?))
    }

    fn jwk(&self) -> Outcome<Value> {
        let mut jwk = json!({ "kty": "OKP", "crv": self.curve.jwk_name, "x": base64url(&self.public) });
        if let Some(secret) = &self.secret {
            jwk["d"] = base64url(secret);
        }
        Ok(jwk)
    }

    fn cost(&self) -> u64 {
        if self.curve.width > 32 { 500_000 } else { 50_000 }
    }

    fn sign(&self, request: &Request) -> Outcome<Vec<u8>> {
        let Purpose::Signing { sign, .. } = self.curve.purpose else { return Err(UNSUITABLE_KEY) };
        let message = message(request)?;
        sign(self.secret()?, message).ok_or(UNSUITABLE_KEY)
    }

    fn verify(&self, request: &Request, signature: &[u8]) -> Outcome<bool> {
        let Purpose::Signing { verify, .. } = self.curve.purpose else { return Err(UNSUITABLE_KEY) };
        Ok(verify(&self.public, message(request)?, signature).is_some())
    }

    fn agree(&self, peer: &dyn Asymmetric) -> Outcome<Vec<u8>> {
        let Purpose::Agreeing(agree) = self.curve.purpose else { return Err(UNSUITABLE_KEY) };
        // A point of small order would give every private key the same result.
        let is_zero = |shared: &[u8]| bool::from(shared.ct_eq(&vec![0; shared.len()][..]));
        let shared = agree(self.secret()?, &peer.public_bytes()).filter(|shared| !is_zero(shared));
        shared.ok_or(errors::ERR_OSSL_FAILED_DURING_DERIVATION.failure())
    }
}
