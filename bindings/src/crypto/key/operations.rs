//! Signing, verifying, RSA encryption and key agreement, as js-lib calls them.

use std::any::Any;

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};
use minode_host::Exports;

use super::Request;
use super::ec::{CURVES, Curve};
use super::object::key_of;
use super::rsa::RsaKey;
use crate::bytes::new_buffer;
use crate::crypto::digest::Algorithm;
use crate::crypto::failure::{Failure, OrThrow, UNSUITABLE_KEY};
use crate::crypto::work::Work;
use crate::crypto::{hash, input};
use crate::util::text_of;

/// From `(algorithm, data, key, padding, saltLength, isP1363)`. A `Sign` or `Verify` stands for the first two.
fn request(args: &[JsValue], context: &mut Context) -> JsResult<Request> {
    let first = args.get_or_undefined(0);
    let (algorithm, data) = if first.is_object() {
        hash::take_digest(first, context).map(|(algorithm, digest)| (Some(algorithm), digest))?
    } else {
        let name = first.is_string().then(|| text_of(first, context)).transpose()?;
        let algorithm = name.map(|name| Algorithm::fixed(&name)).transpose().or_throw(context)?;
        (algorithm.map(|found| found.0), input::binary(args.get_or_undefined(1), "data", context)?)
    };
    let (padding, salt_length) = (args.get_or_undefined(3).as_i32(), args.get_or_undefined(4).as_i32());
    Ok(Request {
        algorithm,
        data,
        is_digest: first.is_object(),
        padding,
        salt_length,
        is_p1363: args.get_or_undefined(5).to_boolean(),
    })
}

/// The arguments of [`request`], and a callback.
fn sign(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (key, request) = (key_of(args.get_or_undefined(2), context)?, request(args, context)?);
    let nanoseconds = key.asymmetric().or_throw(context)?.cost() + 2 * request.data.len() as u64;
    let work = Work { label: "crypto.sign", nanoseconds, callback: args.get_or_undefined(6).as_callable() };
    work.run(move || key.asymmetric()?.sign(&request), new_buffer, context)
}

/// The arguments of [`request`], a callback and the signature.
fn verify(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let signature = input::binary(args.get_or_undefined(7), "signature", context)?;
    let (key, request) = (key_of(args.get_or_undefined(2), context)?, request(args, context)?);
    let nanoseconds = key.asymmetric().or_throw(context)?.cost() + 2 * request.data.len() as u64;
    let work = Work { label: "crypto.verify", nanoseconds, callback: args.get_or_undefined(6).as_callable() };
    work.run(move || key.asymmetric()?.verify(&request, &signature), |verdict, _| Ok(verdict.into()), context)
}

/// `(operation, key, padding, oaepHash, oaepLabel, data)`
fn rsa_transform(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (operation, key) = (text_of(args.get_or_undefined(0), context)?, key_of(args.get_or_undefined(1), context)?);
    let padding = args.get_or_undefined(2).to_i32(context)?;
    let unknown = |_| Failure::Error("ERR_OSSL_EVP_INVALID_DIGEST", "Invalid digest used".to_owned());
    let (hash, _) =
        Algorithm::fixed(&text_of(args.get_or_undefined(3), context)?).map_err(unknown).or_throw(context)?;
    let label = input::binary(args.get_or_undefined(4), "key.oaepLabel", context)?;
    let data = input::binary(args.get_or_undefined(5), "buffer", context)?;
    let rsa = key.asymmetric().and_then(|key| (key as &dyn Any).downcast_ref::<RsaKey>().ok_or(UNSUITABLE_KEY));
    new_buffer(rsa.and_then(|rsa| rsa.transform(&operation, padding, hash, label, &data)).or_throw(context)?, context)
}

/// `(privateKey, publicKey, callback)`
fn agree(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (own, peer) = (key_of(args.get_or_undefined(0), context)?, key_of(args.get_or_undefined(1), context)?);
    let nanoseconds = own.asymmetric().or_throw(context)?.cost();
    let work = Work { label: "crypto.diffieHellman", nanoseconds, callback: args.get_or_undefined(2).as_callable() };
    work.run(move || own.asymmetric()?.agree(peer.asymmetric()?), new_buffer, context)
}

/// `(curve, step, first, second)`: one step of the `ECDH` class on bare bytes. `undefined` if they are not valid.
fn curve_step(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let curve = Curve::named(&text_of(args.get_or_undefined(0), context)?).or_throw(context)?;
    let step = text_of(args.get_or_undefined(1), context)?;
    let mut bytes = |index| input::binary(args.get_or_undefined(index), "key", context);
    let scalar = |bytes: Vec<u8>| super::asn1::widen(&bytes, curve.width).unwrap_or_default();
    let result = match step.as_str() {
        "generate" => (curve.generate)(),
        "point" => (curve.point_of)(&scalar(bytes(2)?)),
        "agree" => (curve.agree)(&scalar(bytes(2)?), &bytes(3)?),
        format => (curve.convert)(&bytes(2)?, format == "compressed"),
    };
    result.map_or(Ok(JsValue::undefined()), |result| new_buffer(result, context))
}

pub(in crate::crypto) fn exports(exports: &mut Exports<'_>) {
    exports
        .raw("sign", sign)
        .raw("verify", verify)
        .raw("rsaTransform", rsa_transform)
        .raw("agree", agree)
        .raw("curveStep", curve_step)
        .function("getCurves", || CURVES.iter().map(|curve| JsString::from(curve.name)).collect::<Vec<_>>());
}
