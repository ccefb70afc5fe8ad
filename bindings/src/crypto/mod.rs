//! The native half of `crypto`. Every primitive comes from RustCrypto.

mod cipher;
mod cipher_object;
mod digest;
mod failure;
mod hash;
mod input;
mod kdf;
mod key;
mod prime;
mod random;
mod work;

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use minode_host::{Exports, errors};
use subtle::ConstantTimeEq;

use crate::bytes::Bytes;
pub(crate) use key::object::{hold_same_key, is_key_object};

fn timing_safe_equal(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut view = |index: usize| {
        Bytes::from_value(args.get_or_undefined(index), context).ok_or_else(|| {
            let expected = "must be an instance of ArrayBuffer, Buffer, TypedArray, or DataView.";
            errors::type_error(
                "ERR_INVALID_ARG_TYPE",
                &format!("The \"buf{}\" argument {expected}", index + 1),
                context,
            )
        })
    };
    let (left, right) = (view(0)?, view(1)?);
    if left.len() != right.len() {
        let message = "Input buffers must have the same byte length";
        return Err(errors::range_error("ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", message, context));
    }
    Ok(left.with(|left| right.with(|right| bool::from(left.ct_eq(right)))).into())
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .raw("timingSafeEqual", timing_safe_equal)
        .part(hash::exports)
        .part(kdf::exports)
        .part(random::exports)
        .part(prime::exports)
        .part(cipher_object::exports)
        .part(key::object::exports)
        .part(key::operations::exports);
}
