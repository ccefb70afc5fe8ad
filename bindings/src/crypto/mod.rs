//! The native half of `crypto`. Every primitive comes from RustCrypto.

mod argon2;
mod authenticator;
mod cipher;
mod cipher_object;
mod digest;
mod failure;
mod hash;
mod input;
mod kdf;
mod key;
mod one_shot;
mod prime;
mod random;
mod work;

use boa_engine::{Context, JsResult, JsValue};
use minode_host::{Exports, errors};
use subtle::ConstantTimeEq;

use crate::bytes::{Bytes, new_buffer};
pub(crate) use key::object::{hold_same_key, is_crypto_key, is_key_object};
pub(crate) use key::signing::{PrivateKey, SignatureMethod, verify_signature};

fn timing_safe_equal(left: JsValue, right: JsValue, context: &mut Context) -> JsResult<bool> {
    let mut view = |value: &JsValue, name: &str| {
        Bytes::from_value(value, context).ok_or_else(|| {
            let expected = "must be an instance of ArrayBuffer, Buffer, TypedArray, or DataView.";
            errors::ERR_INVALID_ARG_TYPE.with([&format!("The \"{name}\" argument {expected}")]).into_js(context)
        })
    };
    let (left, right) = (view(&left, "buf1")?, view(&right, "buf2")?);
    if left.len() != right.len() {
        return Err(errors::ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH.into_js(context));
    }
    Ok(left.read(context).ct_eq(right.read(context)).into())
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("timingSafeEqual", timing_safe_equal)
        .function("copyOf", |data: JsValue, context: &mut Context| {
            new_buffer(input::binary(&data, "data", context)?, context)
        })
        .part(hash::exports)
        .part(kdf::exports)
        .part(argon2::exports)
        .part(random::exports)
        .part(prime::exports)
        .part(cipher_object::exports)
        .part(key::object::exports)
        .part(key::operations::exports)
        .nest("subtle", key::subtle::exports);
}
