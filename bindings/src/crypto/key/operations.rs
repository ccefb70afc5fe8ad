//! Signing, verifying, RSA encryption and key agreement, as js-lib calls them.

use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsResult, JsString, JsValue};
use minode_host::errors::OrThrow;
use minode_host::{Callback, Exports, Text, errors, lossy};

use super::ec::{CURVES, Curve};
use super::{Request, SharedKey};
use crate::bytes::new_buffer;
use crate::crypto::digest::Algorithm;
use crate::crypto::work::Work;
use crate::crypto::{hash, input};

/// A key, and how its signatures are laid out.
#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct Layout {
    key: SharedKey,
    padding: Option<i32>,
    salt_length: Option<i32>,
    is_ieee: bool,
}

/// `source` is the name of a digest, or a `Sign` or `Verify`, which also stands for the data.
fn request(source: &JsValue, data: &JsValue, layout: &Layout, context: &mut Context) -> JsResult<Request> {
    let (algorithm, data, original) = if source.is_object() {
        let hash::Collected { algorithm, digest, message } = hash::take_collected(source, context)?;
        (Some(algorithm), digest, message)
    } else {
        let algorithm = source.as_string().map(|name| Algorithm::fixed(&lossy(&name))).transpose().or_throw(context)?;
        (algorithm.map(|found| found.0), input::binary(data, "data", context)?, None)
    };
    let &Layout { padding, salt_length, is_ieee: is_p1363, .. } = layout;
    Ok(Request { algorithm, data, is_digest: source.is_object(), original, padding, salt_length, is_p1363 })
}

fn sign(
    source: JsValue,
    data: JsValue,
    layout: Layout,
    Callback(callback): Callback,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (request, SharedKey(key)) = (request(&source, &data, &layout, context)?, layout.key);
    let nanoseconds = key.asymmetric().or_throw(context)?.cost() + 2 * request.data.len() as u64;
    let work = Work { label: "crypto.sign", nanoseconds, callback };
    work.run(move || key.asymmetric()?.sign(&request), new_buffer, context)
}

fn verify(
    source: JsValue,
    data: JsValue,
    layout: Layout,
    Callback(callback): Callback,
    signature: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let signature = input::binary(&signature, "signature", context)?;
    let (request, SharedKey(key)) = (request(&source, &data, &layout, context)?, layout.key);
    let nanoseconds = key.asymmetric().or_throw(context)?.cost() + 2 * request.data.len() as u64;
    let work = Work { label: "crypto.verify", nanoseconds, callback };
    work.run(move || key.asymmetric()?.verify(&request, &signature), |verdict, _| Ok(verdict.into()), context)
}

fn rsa_transform(
    Text(operation): Text,
    SharedKey(key): SharedKey,
    padding: i32,
    Text(oaep_hash): Text,
    oaep_label: JsValue,
    data: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let unknown = |_| errors::ERR_OSSL_EVP_INVALID_DIGEST.failure();
    let (hash, _) = Algorithm::fixed(&oaep_hash).map_err(unknown).or_throw(context)?;
    let label = input::binary(&oaep_label, "key.oaepLabel", context)?;
    let data = input::binary(&data, "buffer", context)?;
    new_buffer(
        key.rsa().and_then(|rsa| rsa.transform(&operation, padding, hash, label, &data)).or_throw(context)?,
        context,
    )
}

fn agree(
    SharedKey(own): SharedKey,
    SharedKey(peer): SharedKey,
    Callback(callback): Callback,
    context: &mut Context,
) -> JsResult<JsValue> {
    let nanoseconds = own.asymmetric().or_throw(context)?.cost();
    let work = Work { label: "crypto.diffieHellman", nanoseconds, callback };
    work.run(move || own.asymmetric()?.agree(peer.asymmetric()?), new_buffer, context)
}

/// One step of the `ECDH` class on bare bytes. `undefined` if they are not valid.
fn curve_step(
    Text(curve): Text,
    Text(step): Text,
    first: JsValue,
    second: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let curve = Curve::named(&curve).or_throw(context)?;
    let mut bytes = |value| input::binary(value, "key", context);
    let scalar = |bytes: Vec<u8>| super::asn1::widen(&bytes, curve.width).unwrap_or_default();
    let result = match step.as_str() {
        "generate" => (curve.generate)(),
        "point" => (curve.point_of)(&scalar(bytes(&first)?)),
        "agree" => (curve.agree)(&scalar(bytes(&first)?), &bytes(&second)?),
        format => (curve.convert)(&bytes(&first)?, format == "compressed"),
    };
    result.map_or(Ok(JsValue::undefined()), |result| new_buffer(result, context))
}

pub(in crate::crypto) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("sign", sign)
        .function("verify", verify)
        .function("rsaTransform", rsa_transform)
        .function("agree", agree)
        .function("curveStep", curve_step)
        .function("getCurves", || CURVES.iter().map(|curve| JsString::from(curve.name)).collect::<Vec<_>>());
}
