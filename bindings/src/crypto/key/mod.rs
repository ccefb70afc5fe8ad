//! Keys, and what can be done with each type of them.

mod asn1;
mod assembly;
mod dsa;
mod ec;
mod explicit_curves;
mod formats;
pub(crate) mod object;
mod okp;
pub(super) mod operations;
mod rsa;
pub(super) mod signing;
pub(super) mod subtle;
mod traditional;

use std::any::Any;
use std::sync::Arc;

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use minode_host::errors::{Failure, Outcome};
use minode_host::{Hidden, HiddenState, errors};
use serde_json::Value;

use super::digest::Algorithm;
use super::failure::UNSUITABLE_KEY;

/// What a `KeyObject` holds.
pub(super) enum Key {
    Secret(Vec<u8>),
    Asymmetric(Box<dyn Asymmetric>),
}

/// The native data of a `KeyObject`. Jobs on the pool share the key with it.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct KeyObject(Arc<Key>);

impl HiddenState for KeyObject {
    const CLASS: &'static str = "KeyObject";
}

/// The native data of a `CryptoKey`.
#[derive(Trace, Finalize, JsData)]
struct CryptoKey {
    #[unsafe_ignore_trace]
    key: Arc<Key>,
    /// What js-lib keeps with it: its algorithm, its usages and whether it is extractable.
    slots: JsObject,
    /// Those as text, for deep comparison.
    summary: String,
}

impl HiddenState for CryptoKey {
    const CLASS: &'static str = "CryptoKey";
}

/// A parameter that is a `KeyObject` or a `CryptoKey`.
struct SharedKey(Arc<Key>);

impl TryFromJs for SharedKey {
    fn try_from_js(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        Key::inside(value).map(Self).ok_or_else(|| KeyObject::wrong_receiver(context))
    }
}

/// A public key, perhaps with its private half.
pub(super) trait Asymmetric: Any + Send + Sync {
    /// `asymmetricKeyType`.
    fn type_name(&self) -> &'static str;
    /// `asymmetricKeyDetails`.
    fn details(&self) -> Value;
    fn is_private(&self) -> bool;
    /// The DER of the `AlgorithmIdentifier`.
    fn identifier(&self) -> Vec<u8>;
    /// What goes in the bit string of a `SubjectPublicKeyInfo`.
    fn public_bytes(&self) -> Vec<u8>;
    /// What goes in the octet string of a PKCS #8 `PrivateKeyInfo`.
    fn private_bytes(&self) -> Outcome<Vec<u8>>;
    fn jwk(&self) -> Outcome<Value>;
    /// Roughly how many nanoseconds a private operation takes.
    fn cost(&self) -> u64;
    fn sign(&self, request: &Request) -> Outcome<Vec<u8>>;
    fn verify(&self, request: &Request, signature: &[u8]) -> Outcome<bool>;

    /// The secret shared with the holder of `peer`, a key of the same type.
    fn agree(&self, _peer: &dyn Asymmetric) -> Outcome<Vec<u8>> {
        Err(UNSUITABLE_KEY)
    }
}

/// What is to be signed or verified, and how.
pub(super) struct Request {
    algorithm: Option<&'static Algorithm>,
    data: Vec<u8>,
    /// `data` has been hashed with `algorithm` already.
    is_digest: bool,
    /// What such a digest was made of, if that was short enough to keep.
    original: Option<Vec<u8>>,
    padding: Option<i32>,
    salt_length: Option<i32>,
    /// A DSA or ECDSA signature is two numbers of fixed width rather than DER.
    is_p1363: bool,
}

impl Request {
    /// The hash function. `fallback` names the one to use if the caller chose none.
    fn hash(&self, fallback: &'static str) -> Outcome<&'static Algorithm> {
        Ok(Algorithm::fixed(self.algorithm.map_or(fallback, Algorithm::name))?.0)
    }

    /// That function, and the digest to sign.
    fn digest(&self, fallback: &'static str) -> Outcome<(&'static Algorithm, Vec<u8>)> {
        let algorithm = self.hash(fallback)?;
        Ok((algorithm, if self.is_digest { self.data.clone() } else { algorithm.digest(&self.data) }))
    }

    /// The whole message, if it is at hand.
    fn message(&self) -> Option<&[u8]> {
        if self.is_digest { self.original.as_deref() } else { Some(&self.data) }
    }

    /// A signature of two numbers, each `width` bytes long, in the form that was asked for.
    fn encode_pair(&self, r: &[u8], s: &[u8], width: usize) -> Outcome<Vec<u8>> {
        if !self.is_p1363 {
            return Ok(asn1::sequence(&[asn1::integer(r), asn1::integer(s)]));
        }
        [r, s]
            .map(|number| asn1::widen(number, width))
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .map(|pair| pair.concat())
            .ok_or(UNSUITABLE_KEY)
    }

    /// The two numbers of such a signature, side by side at that width. `None` if it is malformed.
    fn decode_pair(&self, signature: &[u8], width: usize) -> Option<Vec<u8>> {
        if self.is_p1363 {
            return (signature.len() == 2 * width).then(|| signature.to_vec());
        }
        let [r, s] = asn1::integers(signature)?[..] else { return None };
        Some([asn1::widen(r, width)?, asn1::widen(s, width)?].concat())
    }
}

impl Key {
    /// The key in `value`, if that is a `KeyObject` or a `CryptoKey`.
    pub(super) fn inside(value: &JsValue) -> Option<Arc<Self>> {
        let object = value.as_object()?;
        Hidden::<KeyObject>::peek(&object, |held| Arc::clone(&held.0))
            .or_else(|| Hidden::<CryptoKey>::peek(&object, |held| Arc::clone(&held.key)))
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Secret(_) => "secret",
            Self::Asymmetric(key) if key.is_private() => "private",
            Self::Asymmetric(_) => "public",
        }
    }

    fn wrong_type(&self, expected: &str) -> Failure {
        errors::ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE.with([&self.type_name(), &expected])
    }

    fn asymmetric(&self) -> Outcome<&dyn Asymmetric> {
        match self {
            Self::Asymmetric(key) => Ok(key.as_ref()),
            Self::Secret(_) => Err(self.wrong_type("private or public")),
        }
    }

    fn rsa(&self) -> Outcome<&rsa::RsaKey> {
        (self.asymmetric()? as &dyn Any).downcast_ref().ok_or(UNSUITABLE_KEY)
    }

    pub(super) fn secret(&self) -> Outcome<&[u8]> {
        match self {
            Self::Secret(bytes) => Ok(bytes),
            Self::Asymmetric(_) => Err(self.wrong_type("secret")),
        }
    }

    /// Bytes that are the same for equal keys only.
    pub(super) fn identity(&self) -> Vec<u8> {
        let material = match self {
            Self::Secret(bytes) => bytes.clone(),
            Self::Asymmetric(key) => formats::spki(key.as_ref()),
        };
        [self.type_name().as_bytes(), &material].concat()
    }
}

fn base64url(bytes: &[u8]) -> Value {
    base64_simd::URL_SAFE_NO_PAD.encode_to_string(bytes).into()
}

/// A member of a JSON Web Key that holds bytes.
fn jwk_bytes(jwk: &Value, name: &str) -> Option<Vec<u8>> {
    let text = jwk.get(name)?.as_str()?.trim_end_matches('=').replace('+', "-").replace('/', "_");
    base64_simd::URL_SAFE_NO_PAD.decode_to_vec(text).ok()
}

fn no_jwk() -> Failure {
    errors::ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE.failure()
}
