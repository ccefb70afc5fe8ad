//! Ed25519 keys, which sign, and X25519 keys, which agree on secrets.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use pkcs8::ObjectIdentifier;
use pkcs8::der::Tag;
use serde_json::{Value, json};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

use super::formats::Half;
use super::{Asymmetric, Request, asn1, base64url, jwk_bytes};
use crate::crypto::failure::{UNSUITABLE_DIGEST, UNSUITABLE_KEY};
use crate::crypto::random::random_bytes;
use minode_host::errors;
use minode_host::errors::Outcome;

pub(super) const ED25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.112");
pub(super) const X25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.110");

pub(super) struct Curve25519Key {
    oid: ObjectIdentifier,
    public: [u8; 32],
    secret: Option<[u8; 32]>,
}

impl Curve25519Key {
    pub(super) fn generate(oid: ObjectIdentifier) -> Outcome<Self> {
        Self::from_secret(oid, &random_bytes(32)?).ok_or(UNSUITABLE_KEY)
    }

    pub(super) fn from_secret(oid: ObjectIdentifier, secret: &[u8]) -> Option<Self> {
        let secret = secret.try_into().ok()?;
        let public = match oid {
            ED25519 => SigningKey::from_bytes(&secret).verifying_key().to_bytes(),
            _ => x25519(secret, X25519_BASEPOINT_BYTES),
        };
        Some(Self { oid, public, secret: Some(secret) })
    }

    pub(super) fn decode(oid: ObjectIdentifier, half: Half<'_>) -> Option<Self> {
        match half {
            Half::Public(bytes) => Some(Self { oid, public: bytes.try_into().ok()?, secret: None }),
            Half::Private(der) => Self::from_secret(oid, asn1::body(der, Tag::OctetString)?),
        }
    }

    pub(super) fn oid_of(curve: &str) -> Option<ObjectIdentifier> {
        match curve {
            "Ed25519" => Some(ED25519),
            "X25519" => Some(X25519),
            _ => None,
        }
    }

    pub(super) fn from_jwk(jwk: &Value, needs_private: bool) -> Option<Self> {
        let oid = Self::oid_of(jwk["crv"].as_str()?)?;
        let public = Self::decode(oid, Half::Public(&jwk_bytes(jwk, "x")?))?;
        if !needs_private {
            return Some(public);
        }
        Self::from_secret(oid, &jwk_bytes(jwk, "d")?).filter(|private| private.public == public.public)
    }

    /// Ed25519 hashes the message itself, and needs all of it at once.
    fn message<'a>(&self, request: &'a Request) -> Outcome<&'a [u8]> {
        match (self.oid, request.is_digest, request.algorithm) {
            (X25519, ..) => Err(UNSUITABLE_KEY),
            (_, true, _) => Err(errors::ERR_CRYPTO_UNSUPPORTED_OPERATION.failure()),
            (.., Some(_)) => Err(UNSUITABLE_DIGEST),
            _ => Ok(&request.data),
        }
    }
}

impl Asymmetric for Curve25519Key {
    fn type_name(&self) -> &'static str {
        if self.oid == ED25519 { "ed25519" } else { "x25519" }
    }

    fn details(&self) -> Value {
        json!({})
    }

    fn is_private(&self) -> bool {
        self.secret.is_some()
    }

    fn identifier(&self) -> Vec<u8> {
        asn1::sequence(&[asn1::oid(self.oid)])
    }

    fn public_bytes(&self) -> Vec<u8> {
        self.public.to_vec()
    }

    fn private_bytes(&self) -> Outcome<Vec<u8>> {
        Ok(asn1::octets(&self.secret.ok_or(UNSUITABLE_KEY)?))
    }

    fn jwk(&self) -> Outcome<Value> {
        let curve = if self.oid == ED25519 { "Ed25519" } else { "X25519" };
        let mut jwk = json!({ "kty": "OKP", "crv": curve, "x": base64url(&self.public) });
        if let Some(secret) = &self.secret {
            jwk["d"] = base64url(secret);
        }
        Ok(jwk)
    }

    fn cost(&self) -> u64 {
        50_000
    }

    fn sign(&self, request: &Request) -> Outcome<Vec<u8>> {
        let message = self.message(request)?;
        Ok(SigningKey::from_bytes(&self.secret.ok_or(UNSUITABLE_KEY)?).sign(message).to_bytes().to_vec())
    }

    fn verify(&self, request: &Request, signature: &[u8]) -> Outcome<bool> {
        let message = self.message(request)?;
        // The strict form refuses a key of small order, for which one signature fits every message.
        let verdict = VerifyingKey::from_bytes(&self.public)
            .and_then(|key| key.verify_strict(message, &Signature::from_slice(signature)?));
        Ok(verdict.is_ok())
    }

    fn agree(&self, peer: &dyn Asymmetric) -> Outcome<Vec<u8>> {
        let secret = self.secret.filter(|_| self.oid == X25519).ok_or(UNSUITABLE_KEY)?;
        let shared = x25519(secret, peer.public_bytes().try_into().map_err(|_| UNSUITABLE_KEY)?);
        // A point of small order would give every private key the same result.
        if bool::from(subtle::ConstantTimeEq::ct_eq(&shared[..], &[0; 32])) {
            return Err(errors::ERR_OSSL_FAILED_DURING_DERIVATION.failure());
        }
        Ok(shared.to_vec())
    }
}
