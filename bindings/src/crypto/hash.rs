//! `Hash`, `Hmac`, `crypto.hash` and `subtle.digest`. `Sign` and `Verify` collect their input the same way.

use boa_engine::{Context, JsArgs, JsData, JsResult, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::{Exports, errors, validate};

use super::digest::{ALGORITHMS, Algorithm, State};
use super::failure::{Failure, NOT_XOF, OrThrow, Outcome, zeroes};
use super::input::{self, Data};
use super::work::Work;
use crate::bytes::{Encoding, new_array_buffer};
use crate::inspect::text::lossy;

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Hasher {
    algorithm: &'static Algorithm,
    length: usize,
    /// `None` once the digest has been taken.
    state: Option<Box<dyn State>>,
    /// Kept when a stream has ended, since `digest` may still be called once after that.
    streamed: Option<Vec<u8>>,
    is_mac: bool,
}

fn finalized() -> Failure {
    Failure::Error("ERR_CRYPTO_HASH_FINALIZED", "Digest already called".to_owned())
}

impl Hasher {
    fn new(algorithm: &'static Algorithm, length: Option<usize>, state: Box<dyn State>) -> Outcome<Self> {
        let length = length.unwrap_or(algorithm.size);
        if length != algorithm.size && algorithm.uses.is_some() {
            return Err(NOT_XOF);
        }
        Ok(Self { algorithm, length, state: Some(state), streamed: None, is_mac: false })
    }

    fn finish(&mut self) -> Outcome<Vec<u8>> {
        let Some(state) = self.state.take() else {
            return self.streamed.take().or(self.is_mac.then(Vec::new)).ok_or_else(finalized);
        };
        let mut out = zeroes(self.length)?;
        state.finish(&mut out);
        Ok(out)
    }
}

fn with_hasher<T>(this: &JsValue, context: &mut Context, work: impl FnOnce(&mut Hasher) -> Outcome<T>) -> JsResult<T> {
    let outcome =
        this.as_object().and_then(|object| object.downcast_mut::<Hasher>().map(|mut hasher| work(&mut hasher)));
    outcome.ok_or_else(|| crate::buffer::invalid_this("Hash", context))?.or_throw(context)
}

/// The function and digest of a `Sign` or `Verify`.
pub(super) fn take_digest(this: &JsValue, context: &mut Context) -> JsResult<(&'static Algorithm, Vec<u8>)> {
    with_hasher(this, context, |hasher| {
        let digest =
            hasher.finish().map_err(|_| Failure::Error("ERR_CRYPTO_INVALID_STATE", "Not initialised".to_owned()));
        Ok((hasher.algorithm, digest?))
    })
}

fn output_length(options: &JsValue, context: &mut Context) -> JsResult<Option<usize>> {
    let Some(options) = options.as_object() else { return Ok(None) };
    let length = options.read(js_string!("outputLength"), context)?;
    if length.is_undefined() {
        return Ok(None);
    }
    Ok(Some(validate::integer(&length, "options.outputLength", validate::UINT32, context)? as usize))
}

/// `(prototype, algorithm, options)`
fn new_hash(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&validate::string(args.get_or_undefined(1), "algorithm", context)?);
    let length = output_length(args.get_or_undefined(2), context)?;
    let algorithm = Algorithm::named(&name).ok_or_else(|| Failure::plain("Digest method not supported"));
    let hasher =
        algorithm.and_then(|algorithm| Hasher::new(algorithm, length, (algorithm.start)())).or_throw(context)?;
    Ok(input::instance(&args[0], hasher, context))
}

/// `(prototype, algorithm, key)`
fn new_hmac(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&validate::string(args.get_or_undefined(1), "hmac", context)?);
    let key = input::secret(args.get_or_undefined(2), "key", context)?;
    let (algorithm, uses) = Algorithm::fixed(&name).or_throw(context)?;
    let hasher = Hasher { algorithm, length: algorithm.size, state: (uses.hmac)(&key), streamed: None, is_mac: true };
    Ok(input::instance(&args[0], hasher, context))
}

fn update(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let data = Data::from_js(args.get_or_undefined(0), args.get_or_undefined(1), "data", context)?;
    with_hasher(this, context, |hasher| {
        let state = hasher.state.as_mut().ok_or_else(finalized)?;
        data.with(|bytes| state.absorb(bytes));
        Ok(this.clone())
    })
}

fn digest(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let encoding = input::output_encoding(args.get_or_undefined(0), context)?;
    input::output(&with_hasher(this, context, Hasher::finish)?, encoding, context)
}

fn end_stream(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let digest = with_hasher(args.get_or_undefined(0), context, |hasher| {
        let digest = hasher.finish()?;
        Ok(hasher.streamed.insert(digest).clone())
    })?;
    input::output(&digest, None, context)
}

fn copy(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let length = output_length(args.get_or_undefined(0), context)?;
    let twin = with_hasher(this, context, |hasher| {
        Hasher::new(hasher.algorithm, length, hasher.state.as_ref().ok_or_else(finalized)?.duplicate())
    })?;
    Ok(input::instance(&this.to_object(context)?.prototype().map(JsValue::from).unwrap_or_default(), twin, context))
}

/// The third argument of `crypto.hash`: the encoding, which is hex unless named, and the length.
fn one_shot_options(options: &JsValue, context: &mut Context) -> JsResult<(Option<Encoding>, Option<usize>)> {
    let name = if options.is_undefined() || options.is_string() {
        options.clone()
    } else {
        validate::object(options, "options", context)?.read(js_string!("outputEncoding"), context)?
    };
    let encoding = if name.is_null_or_undefined() {
        Some(Encoding::Hex)
    } else {
        let text = validate::string(&name, "outputEncoding", context)?;
        let encoding = Encoding::parse(&text);
        if encoding.is_none() && !lossy(&text).eq_ignore_ascii_case("buffer") {
            return Err(errors::invalid_arg_value("outputEncoding", &name, "is invalid", context));
        }
        encoding
    };
    Ok((encoding, output_length(options, context)?))
}

fn hash(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&validate::string(args.get_or_undefined(0), "algorithm", context)?);
    let data = Data::from_js(args.get_or_undefined(1), &JsValue::undefined(), "input", context)?;
    let (encoding, length) = one_shot_options(args.get_or_undefined(2), context)?;
    let compute = || {
        let algorithm =
            Algorithm::named(&name).ok_or_else(|| Failure::Plain(format!("Digest method {name} is not supported")))?;
        let mut state = (algorithm.start)();
        data.with(|bytes| state.absorb(bytes));
        let wrong_length = |_| {
            let length = length.unwrap_or_default();
            Failure::Plain(format!("Output length {length} is invalid for {name}, which does not support XOF"))
        };
        Hasher::new(algorithm, length, state).map_err(wrong_length)?.finish()
    };
    let digest = compute().or_throw(context)?;
    input::output(&digest, encoding, context)
}

/// `(algorithm, data, callback)`
fn digest_on_pool(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&args.get_or_undefined(0).to_string(context)?);
    let (algorithm, _) = Algorithm::fixed(&name).or_throw(context)?;
    let data = input::binary(args.get_or_undefined(1), "data", context)?;
    let work = Work {
        label: "crypto.subtle.digest",
        nanoseconds: 2 * data.len() as u64,
        callback: args.get_or_undefined(2).as_callable(),
    };
    work.run(move || Ok(algorithm.digest(&data)), new_array_buffer, context)
}

fn hash_names() -> Vec<&'static str> {
    let mut names: Vec<_> = ALGORITHMS.iter().flat_map(|algorithm| algorithm.names).copied().collect();
    names.sort_unstable();
    names
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .raw("newHash", new_hash)
        .raw("newHmac", new_hmac)
        .nest("hashMethods", |methods| {
            methods
                .raw_with_length("update", 2, update)
                .raw_with_length("digest", 1, digest)
                .raw_with_length("copy", 1, copy);
        })
        .raw("endHashStream", end_stream)
        .raw_with_length("hash", 3, hash)
        .raw("digestOnPool", digest_on_pool)
        .function("getHashes", hash_names)
        .function("isDigest", |name: boa_engine::JsString| Algorithm::fixed(&lossy(&name)).is_ok());
}
