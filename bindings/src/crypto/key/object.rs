//! Making, describing and exporting the handles that become `KeyObject`s.

use std::sync::Arc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_host::errors::{OrThrow, Outcome};
use minode_host::{Callback, Exports, Hidden, Text, Truthy, errors};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;

use super::dsa::DsaKey;
use super::ec::{Curve, EcKey};
use super::formats::Half;
use super::okp::{self, OctetKey};
use super::rsa::{PssLimits, Purpose, RsaKey};
use super::{Asymmetric, CryptoKey, Key, KeyObject, SharedKey, formats};
use crate::bytes::new_buffer;
use crate::crypto::cipher::Spec;
use crate::crypto::digest::Algorithm;
use crate::crypto::input;
use crate::crypto::prime::exponentiation_cost;
use crate::crypto::work::Work;

/// Whether `object` is a `KeyObject`.
pub(crate) fn is_key_object(object: &JsObject) -> bool {
    Hidden::<KeyObject>::peek(object, |_| ()).is_some()
}

/// Whether `object` is a `CryptoKey`.
pub(crate) fn is_crypto_key(object: &JsObject) -> bool {
    Hidden::<CryptoKey>::peek(object, |_| ()).is_some()
}

/// Whether the objects hold equal keys, or neither holds any.
pub(crate) fn hold_same_key(left: &JsObject, right: &JsObject) -> bool {
    let identity =
        |object: &JsObject| Key::inside(&object.clone().into()).map(|key| key.identity()).unwrap_or_default();
    let summary = |object: &JsObject| Hidden::<CryptoKey>::peek(object, |held| held.summary.clone());
    bool::from(identity(left).ct_eq(&identity(right))) && summary(left) == summary(right)
}

/// A handle, for js-lib to give a prototype.
fn handle(key: Key, context: &Context) -> JsValue {
    Hidden::private(None, KeyObject(Arc::new(key)), context).value()
}

fn asymmetric_handle(key: Outcome<Box<dyn Asymmetric>>, context: &mut Context) -> JsResult<JsValue> {
    Ok(handle(Key::Asymmetric(key.or_throw(context)?), context))
}

fn crypto_key(
    SharedKey(key): SharedKey,
    prototype: JsObject,
    slots: JsObject,
    summary: String,
    context: &mut Context,
) -> JsValue {
    Hidden::private(prototype, CryptoKey { key, slots, summary }, context).value()
}

fn optional_bytes(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Option<Vec<u8>>> {
    (!value.is_null_or_undefined()).then(|| input::binary(value, name, context)).transpose()
}

/// `kind` is the type of a key in DER. One in PEM has none.
fn parse_key(
    data: JsValue,
    kind: Option<String>,
    passphrase: JsValue,
    Truthy(needs_private): Truthy,
    context: &mut Context,
) -> JsResult<JsValue> {
    let data = input::binary(&data, "key", context)?;
    let passphrase = optional_bytes(&passphrase, "key.passphrase", context)?;
    let key = match kind {
        Some(kind) => formats::from_der(&data, &kind, passphrase.as_deref()),
        None => formats::from_pem(&String::from_utf8_lossy(&data), passphrase.as_deref(), needs_private),
    };
    asymmetric_handle(key, context)
}

fn parse_jwk(jwk: JsValue, needs_private: bool, context: &mut Context) -> JsResult<JsValue> {
    asymmetric_handle(formats::from_jwk(&jwk.to_json(context)?.unwrap_or_default(), needs_private), context)
}

/// A key without a container: a point on `curve`, or a private scalar.
fn parse_raw(curve: String, data: JsValue, is_private: bool, context: &mut Context) -> JsResult<JsValue> {
    let bytes = input::binary(&data, "key", context)?;
    asymmetric_handle(
        formats::from_raw(&curve, if is_private { Half::Private(&bytes) } else { Half::Public(&bytes) }),
        context,
    )
}

fn export_jwk(SharedKey(key): SharedKey, context: &mut Context) -> JsResult<JsValue> {
    let jwk = match &*key {
        Key::Secret(bytes) => json!({ "kty": "oct", "k": super::base64url(bytes) }),
        Key::Asymmetric(key) => key.jwk().or_throw(context)?,
    };
    JsValue::from_json(&jwk, context)
}

fn public_half(SharedKey(key): SharedKey, context: &mut Context) -> JsResult<JsValue> {
    asymmetric_handle(key.asymmetric().and_then(formats::public_half), context)
}

/// A secret key is just its bytes.
fn export_key(
    SharedKey(key): SharedKey,
    Text(kind): Text,
    Truthy(as_pem): Truthy,
    Text(cipher): Text,
    passphrase: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let key = match &*key {
        Key::Secret(bytes) => return new_buffer(bytes, context),
        Key::Asymmetric(key) => key.as_ref(),
    };
    let lock = match optional_bytes(&passphrase, "passphrase", context)? {
        Some(passphrase) => Some((Spec::named(&cipher).or_throw(context)?, passphrase)),
        None => None,
    };
    new_buffer(formats::export(key, &kind, as_pem, lock).or_throw(context)?, context)
}

fn describe(key: &SharedKey, fact: fn(&dyn Asymmetric) -> Outcome<Value>, context: &mut Context) -> JsResult<JsValue> {
    JsValue::from_json(&key.0.asymmetric().and_then(fact).or_throw(context)?, context)
}

type Generator = Box<dyn FnOnce() -> Outcome<Box<dyn Asymmetric>> + Send>;

fn generator<K: Asymmetric>(generate: impl FnOnce() -> Outcome<K> + Send + 'static) -> Generator {
    Box::new(|| Ok(Box::new(generate()?)))
}

fn pss_limits(recipe: &Value) -> Outcome<Option<PssLimits>> {
    let (hash, mask_hash, salt) =
        (recipe["hashAlgorithm"].as_str(), recipe["mgf1HashAlgorithm"].as_str(), recipe["saltLength"].as_f64());
    if hash.is_none() && mask_hash.is_none() && salt.is_none() {
        return Ok(None);
    }
    let (hash, _) = Algorithm::fixed(hash.unwrap_or("sha1"))?;
    let mask_name = mask_hash.unwrap_or(hash.name());
    let unknown = |_| errors::ERR_CRYPTO_INVALID_DIGEST.with([&format!("MGF1 digest: {mask_name}")]);
    let (mask_hash, _) = Algorithm::fixed(mask_name).map_err(unknown)?;
    Ok(Some(PssLimits { hash, mask_hash, least_salt: salt.map_or(hash.size as u32, |salt| salt as u32) }))
}

/// How to make the key that `recipe` describes, and roughly how long that takes.
fn plan(recipe: &Value) -> Outcome<(Generator, u64)> {
    let number = |name: &str| recipe[name].as_f64().map(|number| number as u32);
    let bits = number("modulusLength").unwrap_or(0);
    let prime_search = |bits: u32| (u64::from(bits) / 10).saturating_mul(exponentiation_cost(bits.into()));
    Ok(match recipe["type"].as_str().unwrap_or_default() {
        kind @ ("rsa" | "rsa-pss") => {
            let purpose = if kind == "rsa" { Purpose::Any } else { Purpose::Pss(pss_limits(recipe)?) };
            let exponent = number("publicExponent").unwrap_or(0x10001);
            (generator(move || RsaKey::generate(bits as usize, exponent, purpose)), prime_search(bits / 2))
        }
        "dsa" => {
            let divisor = number("divisorLength");
            (generator(move || DsaKey::generate(bits, divisor)), prime_search(bits))
        }
        "ec" => {
            let curve = Curve::named(recipe["namedCurve"].as_str().unwrap_or_default())?;
            let is_explicit = recipe["paramEncoding"] == "explicit";
            (generator(move || EcKey::generate(curve, is_explicit)), 500_000)
        }
        name if let Some(curve) = okp::Curve::named(name) => (generator(move || OctetKey::generate(curve)), 50_000),
        other => return Err(errors::ERR_NOT_IMPLEMENTED.with([&format!("The key type '{other}'")])),
    })
}

/// Yields the public and the private handle.
pub(super) fn generate_pair(
    recipe: &JsValue,
    work: impl FnOnce(u64) -> Work,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (generate, nanoseconds) = plan(&recipe.to_json(context)?.unwrap_or_default()).or_throw(context)?;
    let compute = || generate().and_then(|private| Ok([formats::public_half(private.as_ref())?, private]));
    let present = |pair: [Box<dyn Asymmetric>; 2], context: &mut Context| {
        let handles = pair.map(|key| handle(Key::Asymmetric(key), context));
        Ok(JsArray::from_iter(handles, context).into())
    };
    work(nanoseconds).run(compute, present, context)
}

pub(in crate::crypto) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("secretKey", |key: JsValue, context: &mut Context| {
            input::binary(&key, "key", context).map(|bytes| handle(Key::Secret(bytes), context))
        })
        .function("parseKey", parse_key)
        .function("parseJwk", parse_jwk)
        .function("parseRaw", parse_raw)
        .function("cryptoKey", crypto_key)
        .function("slotsOf", |value: JsValue| Hidden::<CryptoKey>::peek(&value.as_object()?, |held| held.slots.clone()))
        .function("handleOf", |SharedKey(key): SharedKey, context: &mut Context| {
            Hidden::private(None, KeyObject(key), context).value()
        })
        .function("publicHalf", public_half)
        .function("exportKey", export_key)
        .function("exportJwk", export_jwk)
        .function("keyDetails", |key: SharedKey, context: &mut Context| {
            describe(&key, |key| Ok(key.details()), context)
        })
        .function("keyAlgorithm", |key: SharedKey, context: &mut Context| {
            describe(&key, |key| Ok(key.type_name().into()), context)
        })
        .function("keyType", |SharedKey(key): SharedKey| key.type_name())
        .function("holdSameKey", |left: JsObject, right: JsObject| hold_same_key(&left, &right))
        .function("generatePair", |recipe: JsValue, Callback(callback): Callback, context: &mut Context| {
            let label = if callback.is_some() { "crypto.generateKeyPair" } else { "crypto.generateKeyPairSync" };
            generate_pair(&recipe, |nanoseconds| Work { label, nanoseconds, callback }, context)
        });
}
