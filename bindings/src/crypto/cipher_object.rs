//! `Cipheriv` and `Decipheriv`.

use boa_engine::{Context, JsData, JsObject, JsResult, JsString, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::errors::{Failure, OrThrow, Outcome};
use minode_host::{Exports, Hidden, HiddenState, This, Truthy, errors, lossy, validate};
use serde_json::json;
use subtle::ConstantTimeEq;

use super::cipher::{Cipher, Direction, Mode, SPECS, Spec, unusable};
use super::input;
use crate::bytes::{Decoder, Encoding, new_buffer};

const FULL_TAG: usize = 16;

#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Session {
    /// `None` after `final`.
    cipher: Option<Box<Cipher>>,
    direction: Direction,
    mode: Mode,
    tag_length: Option<usize>,
    /// The one to check when decrypting, or the one made when encrypting.
    tag: Option<Vec<u8>>,
    /// Holds back the start of a character that a later piece completes.
    text: Option<(Encoding, Decoder)>,
}

impl HiddenState for Session {
    const CLASS: &'static str = "Cipheriv";
}

fn invalid_state(operation: &str) -> Failure {
    errors::ERR_CRYPTO_INVALID_STATE.with([&format!("Invalid state for operation {operation}")])
}

fn has_tag(mode: Mode) -> bool {
    matches!(mode, Mode::Gcm | Mode::Poly1305)
}

fn check_tag_length(mode: Mode, length: usize, agreed: Option<usize>) -> Outcome<()> {
    if matches!((mode, length), (Mode::Poly1305, 1..=FULL_TAG) | (_, 4 | 8 | 12..=FULL_TAG))
        && agreed.is_none_or(|agreed| agreed == length)
    {
        return Ok(());
    }
    Err(errors::ERR_CRYPTO_INVALID_AUTH_TAG.with([&length]))
}

fn tag_length_option(options: &JsValue, context: &mut Context) -> JsResult<Option<usize>> {
    let value = options.as_object().map(|options| options.read(js_string!("authTagLength"), context)).transpose()?;
    let Some(value) = value.filter(|value| !value.is_null_or_undefined()) else { return Ok(None) };
    match value.as_number().filter(|length| f64::from(*length as u32) == *length) {
        Some(length) => Ok(Some(length as usize)),
        None => Err(errors::invalid_arg_value("options.authTagLength", &value, "is invalid", context)),
    }
}

/// The constructor's work for one direction.
fn starter(
    direction: Direction,
) -> impl Fn(JsObject, JsValue, JsValue, JsValue, JsValue, &mut Context) -> JsResult<JsValue> + Copy {
    move |prototype, name, key, iv, options, context| {
        let name = lossy(&validate::string(&name, "cipher", context)?);
        let key = input::secret(&key, "key", context)?;
        let iv = if iv.is_null() { Vec::new() } else { input::binary(&iv, "iv", context)? };
        let tag_length = tag_length_option(&options, context)?;
        let session = Session::new(&name, &key, &iv, tag_length, direction).or_throw(context)?;
        Ok(Hidden::private(prototype, session, context).value())
    }
}

/// `output` as a Buffer, or as the next piece of text in the encoding that `name` names.
fn present(
    this: &Hidden<Session>,
    output: &[u8],
    name: &JsValue,
    is_last: bool,
    context: &mut Context,
) -> JsResult<JsValue> {
    if !name.to_boolean() || name.as_string().is_some_and(|name| name == "buffer") {
        return new_buffer(output, context);
    }
    let encoding = Encoding::named_by(name, context)?;
    let earlier = this.state().text.take();
    let (used, mut decoder) = earlier.unwrap_or_else(|| (encoding, Decoder::new(encoding)));
    if used != encoding {
        return Err(errors::invalid_arg_value(
            "outputEncoding",
            name,
            &format!("cannot be changed from '{}'", used.name()),
            context,
        ));
    }
    let mut text = decoder.write(output).or_throw(context)?;
    if is_last {
        text = js_string!(&text, &decoder.end().or_throw(context)?);
    }
    this.state().text = Some((used, decoder));
    Ok(text.into())
}

fn update(
    This(this): This<Hidden<Session>>,
    data: JsValue,
    input_encoding: JsValue,
    output_encoding: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    let data = input::chunk(&data, &input_encoding, "data", context)?;
    let output =
        this.state().cipher.as_mut().ok_or_else(unusable).and_then(|cipher| cipher.update(&data.read(context)));
    present(&this, &output.or_throw(context)?, &output_encoding, false, context)
}

impl Session {
    fn new(name: &str, key: &[u8], iv: &[u8], tag_length: Option<usize>, direction: Direction) -> Outcome<Self> {
        let spec = Spec::named(name)?;
        let cipher = Some(Box::new(Cipher::new(spec, key, iv, direction)?));
        let mode = spec.mode;
        let tag_length = tag_length.or((mode == Mode::Poly1305).then_some(FULL_TAG));
        if let Some(length) = tag_length.filter(|_| has_tag(mode)) {
            check_tag_length(mode, length, None)?;
        }
        Ok(Self { cipher, direction, mode, tag_length, tag: None, text: None })
    }

    /// Returns whether the tag is short without that having been asked for.
    fn expect_tag(&mut self, tag: Vec<u8>) -> Outcome<bool> {
        if !has_tag(self.mode) || self.cipher.is_none() || self.tag.is_some() {
            return Err(invalid_state("setAuthTag"));
        }
        check_tag_length(self.mode, tag.len(), self.tag_length)?;
        Ok(self.tag.insert(tag).len() < FULL_TAG && self.tag_length.is_none())
    }

    fn finish(&mut self) -> Outcome<Vec<u8>> {
        let cipher = self.cipher.take().ok_or_else(|| errors::ERR_CRYPTO_INVALID_STATE.with([&"Invalid state"]))?;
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

fn finish(This(this): This<Hidden<Session>>, encoding: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let output = this.state().finish();
    present(&this, &output.or_throw(context)?, &encoding, true, context)
}

fn set_auto_padding(
    This(this): This<Hidden<Session>>,
    Truthy(pads): Truthy,
    context: &mut Context,
) -> JsResult<JsValue> {
    let is_set = this.state().cipher.as_mut().map(|cipher| cipher.pads = pads);
    is_set.map(|()| this.value()).ok_or_else(|| invalid_state("setAutoPadding").into_js(context))
}

fn set_aad(This(this): This<Hidden<Session>>, data: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let data = input::binary(&data, "aadbuf", context)?;
    let is_added = this.state().cipher.as_mut().is_some_and(|cipher| cipher.add_associated(&data));
    is_added.then(|| this.value()).ok_or_else(|| invalid_state("setAAD").into_js(context))
}

fn get_auth_tag(This(this): This<Hidden<Session>>, context: &mut Context) -> JsResult<JsValue> {
    let tag = this.state().tag.clone();
    new_buffer(tag.ok_or_else(|| invalid_state("getAuthTag").into_js(context))?, context)
}

fn set_auth_tag(This(this): This<Hidden<Session>>, tag: JsValue, context: &mut Context) -> JsResult<bool> {
    let tag = input::binary(&tag, "buffer", context)?;
    let is_short = this.state().expect_tag(tag);
    is_short.or_throw(context)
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
    let mut info = json!({ "mode": spec.mode.name(), "name": spec.names[0], "nid": spec.nid });
    if !matches!(spec.mode, Mode::Stream | Mode::Poly1305) {
        info["blockSize"] = spec.block.into();
    }
    if spec.iv_length > 0 {
        info["ivLength"] = iv_length.unwrap_or(spec.iv_length).into();
    }
    info["keyLength"] = spec.key_length.into();
    JsValue::from_json(&info, context)
}

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("newCipher", starter(Direction::Encrypt))
        .function("newDecipher", starter(Direction::Decrypt))
        .nest("cipherMethods", |methods| {
            methods
                .method("update", 3, update)
                .method("final", 1, finish)
                .method("setAutoPadding", 1, set_auto_padding)
                .function("setAAD", set_aad)
                .function("getAuthTag", get_auth_tag)
                .function("setAuthTag", set_auth_tag);
        })
        .function("getCiphers", cipher_names)
        .function("cipherInfo", cipher_info);
}
