//! `Hash`, `Hmac` and `crypto.hash`. `Sign` and `Verify` collect their input the same way.

use boa_engine::{Context, JsData, JsResult, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::errors::{Failure, OrThrow, Outcome};
use minode_host::{Exports, Hidden, HiddenState, Receiver, This, errors, lossy, validate};

use super::digest::{ALGORITHMS, Algorithm, State};
use super::failure::{NOT_XOF, zeroes};
use super::input;
use crate::bytes::Encoding;

const FINALIZED: Failure = errors::ERR_CRYPTO_HASH_FINALIZED.failure();
/// The fastest way to sign takes a message and not its digest, so a `Sign` or `Verify` keeps up to this much.
const LONGEST_KEPT_MESSAGE: usize = 64 * 1024;

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Hasher {
    algorithm: &'static Algorithm,
    length: usize,
    /// `None` once the digest has been taken.
    state: Option<Box<dyn State>>,
    /// Kept when a stream has ended, since `digest` may still be called once after that.
    streamed: Option<Vec<u8>>,
    /// The input of a `Sign` or `Verify`, for as long as it is short.
    message: Option<Vec<u8>>,
    is_mac: bool,
}

impl HiddenState for Hasher {
    const CLASS: &'static str = "Hash";
}

impl Hasher {
    fn new(algorithm: &'static Algorithm, length: Option<usize>, state: Box<dyn State>) -> Outcome<Self> {
        let length = length.unwrap_or(algorithm.size);
        if length != algorithm.size && algorithm.uses.is_some() {
            return Err(NOT_XOF);
        }
        Ok(Self { algorithm, length, state: Some(state), streamed: None, message: None, is_mac: false })
    }

    fn absorb(&mut self, data: &[u8]) -> Outcome<()> {
        self.state.as_mut().ok_or(FINALIZED)?.absorb(data);
        self.message.take_if(|message| message.len() + data.len() > LONGEST_KEPT_MESSAGE);
        if let Some(message) = &mut self.message {
            message.extend_from_slice(data);
        }
        Ok(())
    }

    fn finish(&mut self) -> Outcome<Vec<u8>> {
        let Some(state) = self.state.take() else {
            return self.streamed.take().or(self.is_mac.then(Vec::new)).ok_or(FINALIZED);
        };
        let mut out = zeroes(self.length)?;
        state.finish(&mut out);
        Ok(out)
    }
}

/// What a `Sign` or `Verify` has been given.
pub(super) struct Collected {
    pub(super) algorithm: &'static Algorithm,
    pub(super) digest: Vec<u8>,
    pub(super) message: Option<Vec<u8>>,
}

pub(super) fn take_collected(signer: &JsValue, context: &mut Context) -> JsResult<Collected> {
    let hasher = Hidden::<Hasher>::from_this(signer, context)?;
    let digest = hasher.state().finish().map_err(|_| errors::ERR_CRYPTO_INVALID_STATE.with([&"Not initialised"]));
    let algorithm = hasher.state().algorithm;
    let message = hasher.state().message.take();
    Ok(Collected { algorithm, digest: digest.or_throw(context)?, message })
}

fn output_length(options: &JsValue, context: &mut Context) -> JsResult<Option<usize>> {
    let Some(options) = options.as_object() else { return Ok(None) };
    let length = options.read(js_string!("outputLength"), context)?;
    if length.is_undefined() {
        return Ok(None);
    }
    Ok(Some(validate::integer(&length, "options.outputLength", validate::UINT32, context)? as usize))
}

fn new_hash(prototype: JsValue, algorithm: JsValue, options: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&validate::string(&algorithm, "algorithm", context)?);
    let length = output_length(&options, context)?;
    let algorithm = Algorithm::named(&name).ok_or_else(|| Failure::plain("Digest method not supported"));
    let hasher =
        algorithm.and_then(|algorithm| Hasher::new(algorithm, length, (algorithm.start)())).or_throw(context)?;
    Ok(Hidden::private(prototype.as_object(), hasher, context).value())
}

fn new_collector(prototype: JsValue, algorithm: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let collector = new_hash(prototype, algorithm, JsValue::undefined(), context)?;
    Hidden::<Hasher>::from_this(&collector, context)?.state().message = Some(Vec::new());
    Ok(collector)
}

fn new_hmac(prototype: JsValue, algorithm: JsValue, key: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&validate::string(&algorithm, "hmac", context)?);
    let key = input::secret(&key, "key", context)?;
    let (algorithm, uses) = Algorithm::fixed(&name).or_throw(context)?;
    let hasher = Hasher {
        algorithm,
        length: algorithm.size,
        state: (uses.hmac)(&key),
        streamed: None,
        message: None,
        is_mac: true,
    };
    Ok(Hidden::private(prototype.as_object(), hasher, context).value())
}

fn update(
    This(this): This<Hidden<Hasher>>,
    data: JsValue,
    encoding: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let data = input::chunk(&data, &encoding, "data", context)?;
    let absorbed = this.state().absorb(&data.read(context));
    absorbed.map(|()| this.value()).or_throw(context)
}

fn digest(This(this): This<Hidden<Hasher>>, encoding: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let encoding = input::output_encoding(&encoding, context)?;
    let digest = this.state().finish();
    input::output(&digest.or_throw(context)?, encoding, context)
}

fn end_stream(stream: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let hasher = Hidden::<Hasher>::from_this(&stream, context)?;
    let digest = hasher.state().finish();
    let digest = digest.or_throw(context)?;
    hasher.state().streamed = Some(digest.clone());
    input::output(&digest, None, context)
}

fn copy(This(this): This<Hidden<Hasher>>, options: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let length = output_length(&options, context)?;
    let state = this.state().state.as_ref().map(|state| state.duplicate());
    let twin = state.ok_or(FINALIZED).and_then(|state| Hasher::new(this.state().algorithm, length, state));
    Ok(Hidden::private(this.object.prototype(), twin.or_throw(context)?, context).value())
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

fn hash(algorithm: JsValue, data: JsValue, options: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&validate::string(&algorithm, "algorithm", context)?);
    let data = input::chunk(&data, &JsValue::undefined(), "input", context)?;
    let (encoding, length) = one_shot_options(&options, context)?;
    let compute = || {
        let algorithm =
            Algorithm::named(&name).ok_or_else(|| Failure::plain(format!("Digest method {name} is not supported")))?;
        let mut state = (algorithm.start)();
        state.absorb(&data.read(context));
        let wrong_length = |_| {
            let length = length.unwrap_or_default();
            Failure::plain(format!("Output length {length} is invalid for {name}, which does not support XOF"))
        };
        Hasher::new(algorithm, length, state).map_err(wrong_length)?.finish()
    };
    let digest = compute().or_throw(context)?;
    input::output(&digest, encoding, context)
}

fn hash_names() -> Vec<&'static str> {
    let mut names: Vec<_> = ALGORITHMS.iter().flat_map(|algorithm| algorithm.names).copied().collect();
    names.sort_unstable();
    names
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("newHash", new_hash)
        .function("newCollector", new_collector)
        .function("newHmac", new_hmac)
        .nest("hashMethods", |methods| {
            methods.method("update", 2, update).method("digest", 1, digest).method("copy", 1, copy);
        })
        .function("endHashStream", end_stream)
        .method("hash", 3, hash)
        .function("getHashes", hash_names)
        .function("isDigest", |name: boa_engine::JsString| Algorithm::fixed(&lossy(&name)).is_ok());
}
