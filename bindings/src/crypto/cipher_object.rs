//! `Cipheriv` and `Decipheriv`.

use boa_engine::{Context, JsArgs, JsData, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::{Exports, errors, validate};
use serde_json::json;
use subtle::ConstantTimeEq;

use super::cipher::{Cipher, Direction, Mode, SPECS, Spec, unusable};
use super::failure::{Failure, OrThrow, Outcome};
use super::input::{self, Data};
use crate::bytes::{Decoder, Encoding, new_buffer};
use crate::inspect::text::lossy;

const FULL_TAG: usize = 16;

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Session {
    /// `None` after `final`.
    cipher: Option<Box<Cipher>>,
    direction: Direction,
    has_tag: bool,
    tag_length: Option<usize>,
    /// The one to check when decrypting, or the one made when encrypting.
    tag: Option<Vec<u8>>,
    /// Holds back the start of a character that a later piece completes.
    text: Option<(Encoding, Decoder)>,
}

fn with_session<T>(
    this: &JsValue,
    context: &mut Context,
    work: impl FnOnce(&mut Session) -> Outcome<T>,
) -> JsResult<T> {
    let outcome =
        this.as_object().and_then(|object| object.downcast_mut::<Session>().map(|mut session| work(&mut session)));
    outcome.ok_or_else(|| crate::buffer::invalid_this("Cipheriv", context))?.or_throw(context)
}

fn invalid_state(operation: &str) -> Failure {
    Failure::Error("ERR_CRYPTO_INVALID_STATE", format!("Invalid state for operation {operation}"))
}

fn check_tag_length(length: usize, agreed: Option<usize>) -> Outcome<()> {
    if matches!(length, 4 | 8 | 12..=FULL_TAG) && agreed.is_none_or(|agreed| agreed == length) {
        return Ok(());
    }
    Err(Failure::Type("ERR_CRYPTO_INVALID_AUTH_TAG", format!("Invalid authentication tag length: {length}")))
}

fn tag_length_option(options: &JsValue, context: &mut Context) -> JsResult<Option<usize>> {
    let value = options.as_object().map(|options| options.read(js_string!("authTagLength"), context)).transpose()?;
    let Some(value) = value.filter(|value| !value.is_null_or_undefined()) else { return Ok(None) };
    match value.as_number().filter(|length| f64::from(*length as u32) == *length) {
        Some(length) => Ok(Some(length as usize)),
        None => Err(errors::invalid_arg_value("options.authTagLength", &value, "is invalid", context)),
    }
}

/// `(prototype, cipher, key, iv, options)`
fn start(direction: Direction, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&validate::string(args.get_or_undefined(1), "cipher", context)?);
    let key = input::secret(args.get_or_undefined(2), "key", context)?;
    let iv = args.get_or_undefined(3);
    let iv = if iv.is_null() { Vec::new() } else { input::binary(iv, "iv", context)? };
    let tag_length = tag_length_option(args.get_or_undefined(4), context)?;
    let spec = Spec::named(&name).or_throw(context)?;
    let cipher = Some(Box::new(Cipher::new(spec, &key, &iv, direction).or_throw(context)?));
    let has_tag = spec.mode == Mode::Gcm;
    if let Some(length) = tag_length.filter(|_| has_tag) {
        check_tag_length(length, None).or_throw(context)?;
    }
    Ok(input::instance(&args[0], Session { cipher, direction, has_tag, tag_length, tag: None, text: None }, context))
}

/// `output` as a Buffer, or as the next piece of text in the encoding that `name` names.
fn present(this: &JsValue, output: &[u8], name: &JsValue, is_last: bool, context: &mut Context) -> JsResult<JsValue> {
    if !name.to_boolean() || name.as_string().is_some_and(|name| name == "buffer") {
        return new_buffer(output, context);
    }
    let encoding = Encoding::named_by(name, context)?;
    let earlier = with_session(this, context, |session| Ok(session.text.take()))?;
    let (used, mut decoder) = earlier.unwrap_or_else(|| (encoding, Decoder::new(encoding)));
    if used != encoding {
        return Err(errors::invalid_arg_value(
            "outputEncoding",
            name,
            &format!("cannot be changed from '{}'", used.name()),
            context,
        ));
    }
    let mut text = decoder.write(output, context)?;
    if is_last {
        text = js_string!(&text, &decoder.end(context)?);
    }
    with_session(this, context, |session| Ok(session.text.replace((used, decoder))))?;
    Ok(text.into())
}

fn update(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let data = Data::from_js(args.get_or_undefined(0), args.get_or_undefined(1), "data", context)?;
    let output = with_session(this, context, |session| {
        let cipher = session.cipher.as_mut().ok_or_else(unusable)?;
        data.with(|bytes| cipher.update(bytes))
    })?;
    present(this, &output, args.get_or_undefined(2), false, context)
}

impl Session {
    fn finish(&mut self) -> Outcome<Vec<u8>> {
        let cipher =
            self.cipher.take().ok_or_else(|| Failure::Error("ERR_CRYPTO_INVALID_STATE", "Invalid state".to_owned()))?;
        let (output, tag) = cipher.finish()?;
        match (tag, self.direction) {
            (None, _) => {}
            (Some(tag), Direction::Encrypt) => self.tag = Some(tag[..self.tag_length.unwrap_or(FULL_TAG)].to_vec()),
            (Some(tag), Direction::Decrypt) => {
                if !self.tag.take().is_some_and(|given| given.ct_eq(&tag[..given.len()]).into()) {
                    return Err(Failure::plain("Unsupported state or unable to authenticate data"));
                }
            }
        }
        Ok(output)
    }
}

fn finish(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let output = with_session(this, context, Session::finish)?;
    present(this, &output, args.get_or_undefined(0), true, context)
}

fn set_auto_padding(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    with_session(this, context, |session| {
        session.cipher.as_mut().ok_or_else(|| invalid_state("setAutoPadding"))?.pads =
            args.get_or_undefined(0).to_boolean();
        Ok(this.clone())
    })
}

fn set_aad(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let data = input::binary(args.get_or_undefined(0), "aadbuf", context)?;
    with_session(this, context, |session| {
        let is_added = session.cipher.as_mut().is_some_and(|cipher| cipher.add_associated(&data));
        is_added.then(|| this.clone()).ok_or_else(|| invalid_state("setAAD"))
    })
}

fn get_auth_tag(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let tag = with_session(this, context, |session| session.tag.clone().ok_or_else(|| invalid_state("getAuthTag")))?;
    new_buffer(tag, context)
}

/// Returns whether the tag is short without that having been asked for.
fn set_auth_tag(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let tag = input::binary(args.get_or_undefined(0), "buffer", context)?;
    with_session(this, context, |session| {
        if !session.has_tag || session.cipher.is_none() || session.tag.is_some() {
            return Err(invalid_state("setAuthTag"));
        }
        check_tag_length(tag.len(), session.tag_length)?;
        Ok((session.tag.insert(tag).len() < FULL_TAG && session.tag_length.is_none()).into())
    })
}

fn cipher_names() -> Vec<&'static str> {
    let mut names: Vec<_> = SPECS.iter().flat_map(|spec| spec.names).copied().collect();
    names.sort_unstable();
    names
}

/// Nothing if there is no such cipher, or if it does not take an IV of `iv_length`.
fn cipher_info(name_or_nid: JsString, iv_length: Option<usize>, context: &mut Context) -> JsResult<JsValue> {
    let name = lossy(&name_or_nid);
    let spec = Spec::named(&name).ok().or_else(|| SPECS.iter().find(|spec| name.parse() == Ok(spec.nid)));
    let Some(spec) = spec.filter(|spec| iv_length.is_none_or(|length| spec.accepts_iv(length))) else {
        return Ok(JsValue::undefined());
    };
    let mode = spec.names[0].rsplit('-').next();
    let mut info = json!({ "mode": mode, "name": spec.names[0], "nid": spec.nid, "blockSize": spec.block });
    if spec.iv_length > 0 {
        info["ivLength"] = iv_length.unwrap_or(spec.iv_length).into();
    }
    info["keyLength"] = spec.key_length.into();
    JsValue::from_json(&info, context)
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .raw("newCipher", |_, args, context| start(Direction::Encrypt, args, context))
        .raw("newDecipher", |_, args, context| start(Direction::Decrypt, args, context))
        .nest("cipherMethods", |methods| {
            methods
                .raw_with_length("update", 3, update)
                .raw_with_length("final", 1, finish)
                .raw_with_length("setAutoPadding", 1, set_auto_padding)
                .raw("setAAD", set_aad)
                .raw("getAuthTag", get_auth_tag)
                .raw("setAuthTag", set_auth_tag);
        })
        .function("getCiphers", cipher_names)
        .function("cipherInfo", cipher_info);
}
