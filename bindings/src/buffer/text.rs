//! The work of `TextEncoder` and `TextDecoder`.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, JsResult, JsString, JsValue};
use encoding_rs::{Decoder, DecoderResult};
use minode_host::{Exports, Handle, Text, Truthy, errors, new_object, validate};

use crate::bytes::{self, Bytes, Encoding};

/// One `TextDecoder`'s settings, and its place in a stream.
struct Session {
    encoding: &'static encoding_rs::Encoding,
    fatal: bool,
    keep_bom: bool,
    decoder: Option<Decoder>,
}

#[derive(Clone)]
struct Shared(Rc<RefCell<Session>>);

impl Handle for Shared {
    fn methods(_: &mut Exports<'_>) {}
}

pub(super) fn define(binding: &mut Exports<'_>) {
    binding
        .method("encodeUtf8", 1, encode)
        .method("encodeUtf8Into", 2, encode_into)
        .method("createDecoder", 3, create_decoder)
        .method("decodeWith", 3, decode_with);
}

fn encode(text: JsString, context: &mut Context) -> JsResult<JsValue> {
    bytes::new_uint8_array(bytes::encode(&text, Encoding::Utf8), context)
}

fn encode_into(text: JsValue, target: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let text = validate::string(&text, "src", context)?;
    let Some(target) = Bytes::from_uint8_array(&target) else {
        return Err(errors::invalid_arg_type("dest", &["Uint8Array"], &target, context));
    };
    // A code unit takes at least a byte. With one to spare, a pair that this cuts in half is too far along to fit.
    let text = text.slice(0, text.len().min(target.len() + 1));
    let encoded = bytes::encode(&text, Encoding::Utf8);
    let fitting = bytes::whole_characters(&encoded, Encoding::Utf8, target.len());
    let read = String::from_utf8_lossy(fitting).encode_utf16().count();
    let written = target.write(fitting, context);
    Ok(Exports::on(&new_object(context), context).value("read", read).value("written", written).finish()?.into())
}

/// Gives an object whose `encoding` is the label's canonical name.
fn create_decoder(
    Text(label): Text,
    Truthy(fatal): Truthy,
    Truthy(keep_bom): Truthy,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(encoding) = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) else {
        return Err(errors::ERR_ENCODING_NOT_SUPPORTED.with([&label]).into_js(context));
    };

    let session = Shared(Rc::new(RefCell::new(Session { encoding, fatal, keep_bom, decoder: None })));
    let name = JsString::from(encoding.name().to_ascii_lowercase());
    Ok(Exports::on(&session.into_object(context), context).value("encoding", name).finish()?.into())
}

fn decode_with(
    decoder: JsValue,
    input: JsValue,
    Truthy(is_streaming): Truthy,
    context: &mut Context,
) -> JsResult<JsValue> {
    let session = Shared::from_object(&decoder)?.0;
    let Some(input) = Bytes::from_value(&input, context) else {
        let message =
            "The \"input\" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.";
        return Err(errors::ERR_INVALID_ARG_TYPE.with([&message]).into_js(context));
    };
    if input.len() > bytes::MAX_STRING_LENGTH {
        return Err(bytes::string_too_long().into_js(context));
    }
    let units = session.borrow_mut().decode(input.read(context), !is_streaming);
    let Some(units) = units else {
        let name = session.borrow().encoding.name().to_ascii_lowercase();
        return Err(errors::ERR_ENCODING_INVALID_ENCODED_DATA.with([&name]).into_js(context));
    };
    Ok(bytes::compact_string(&units).into())
}

impl Session {
    /// `None` if the input is malformed and that is fatal.
    fn decode(&mut self, input: &[u8], last: bool) -> Option<Vec<u16>> {
        let mut decoder = self.decoder.take().unwrap_or_else(|| match self.keep_bom {
            true => self.encoding.new_decoder_without_bom_handling(),
            false => self.encoding.new_decoder_with_bom_removal(),
        });
        let mut units = vec![0; decoder.max_utf16_buffer_length(input.len())?];
        let written = if self.fatal {
            let (result, _, written) = decoder.decode_to_utf16_without_replacement(input, &mut units, last);
            (result == DecoderResult::InputEmpty).then_some(written)?
        } else {
            decoder.decode_to_utf16(input, &mut units, last).2
        };
        units.truncate(written);
        self.decoder = (!last).then_some(decoder);
        Some(units)
    }
}
