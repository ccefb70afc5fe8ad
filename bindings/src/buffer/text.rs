//! The work of `TextEncoder` and `TextDecoder`.

use boa_engine::{Context, JsArgs, JsData, JsNativeError, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};
use encoding_rs::{Decoder, DecoderResult};
use minode_host::{Exports, errors, new_object, validate};

use crate::bytes::{self, Bytes, Encoding};

/// One `TextDecoder`'s settings, and its place in a stream.
#[derive(Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Session {
    encoding: &'static encoding_rs::Encoding,
    fatal: bool,
    keep_bom: bool,
    decoder: Option<Decoder>,
}

pub(super) fn define(binding: &mut Exports<'_>) {
    binding
        .raw_with_length("encodeUtf8", 1, encode)
        .raw_with_length("encodeUtf8Into", 2, encode_into)
        .raw_with_length("createDecoder", 3, create_decoder)
        .raw_with_length("decodeWith", 3, decode_with);
}

fn encode(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    bytes::new_uint8_array(bytes::encode(&text, Encoding::Utf8), context)
}

fn encode_into(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = validate::string(args.get_or_undefined(0), "src", context)?;
    let target = args.get_or_undefined(1);
    let Some(target) = Bytes::from_uint8_array(target) else {
        return Err(errors::invalid_arg_type("dest", &["Uint8Array"], target, context));
    };
    // A code unit takes at least a byte. With one to spare, a pair that this cuts in half is too far along to fit.
    let text = text.slice(0, text.len().min(target.len() + 1));
    let encoded = bytes::encode(&text, Encoding::Utf8);
    let fitting = bytes::whole_characters(&encoded, Encoding::Utf8, target.len());
    let read = String::from_utf8_lossy(fitting).encode_utf16().count();
    Ok(Exports::on(&new_object(context), context)
        .value("read", read)
        .value("written", target.write(fitting))
        .finish()?
        .into())
}

/// `createDecoder(label, fatal, ignoreBOM)` gives an object whose `encoding` is the label's canonical name.
fn create_decoder(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let label = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let Some(encoding) = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) else {
        let message = format!("The \"{label}\" encoding is not supported");
        return Err(errors::range_error("ERR_ENCODING_NOT_SUPPORTED", &message, context));
    };
    let [fatal, keep_bom] = [1, 2].map(|index| args.get_or_undefined(index).to_boolean());
    let session = JsObject::new(context.root_shape(), None, Session { encoding, fatal, keep_bom, decoder: None });
    let name = JsString::from(encoding.name().to_ascii_lowercase());
    Ok(Exports::on(&session.upcast(), context).value("encoding", name).finish()?.into())
}

/// `decodeWith(decoder, input, stream)`.
fn decode_with(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let session = args.get_or_undefined(0).as_object().and_then(|session| session.downcast::<Session>().ok());
    let session = session.ok_or_else(|| JsNativeError::typ().with_message("not a decoder"))?;
    let Some(input) = Bytes::from_value(args.get_or_undefined(1), context) else {
        let message =
            "The \"input\" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.";
        return Err(errors::type_error("ERR_INVALID_ARG_TYPE", message, context));
    };
    if input.len() > bytes::MAX_STRING_LENGTH {
        return Err(bytes::string_too_long(context));
    }
    let last = !args.get_or_undefined(2).to_boolean();
    let units = input.with(|input| session.borrow_mut().data_mut().decode(input, last));
    let Some(units) = units else {
        let name = session.borrow().data().encoding.name().to_ascii_lowercase();
        let message = format!("The encoded data was not valid for encoding {name}");
        return Err(errors::type_error("ERR_ENCODING_INVALID_ENCODED_DATA", &message, context));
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
