//! `write` and `end`: from a program's chunks to framed pieces.

use std::io::Write;

use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, errors, next_tick, next_tick_native};

use super::Outgoing;
use super::wire::{Payload, Piece, Pieces, Receipt, Urgency};
use crate::bytes::{Bytes, Encoding, byte_length, encode};
use crate::events;

/// From this size a chunk is handed to the socket as it is, and not copied in between its framing.
const LARGE_CHUNK_BYTES: usize = 16 * 1024;

pub(super) fn methods(prototype: &mut Exports) {
    prototype
        .raw_with_length("write", 3, write)
        .raw_with_length("end", 3, end)
        .raw("_send", |this, args, context| send_unframed(this, args, true, context))
        .raw("_writeRaw", |this, args, context| send_unframed(this, args, false, context))
        .raw("_finish", |this, _, context| {
            Outgoing::of(this, context)?.emit_if_heard(js_string!("prefinish"), &[], context)?;
            Ok(JsValue::undefined())
        });
}

enum Content {
    Text(JsString, Encoding),
    Bytes(Bytes),
}

/// What was given to `write` or `end`.
struct Chunk {
    value: JsValue,
    content: Content,
    length: usize,
}

impl Chunk {
    fn read(value: &JsValue, encoding: &JsValue, context: &mut Context) -> JsResult<Self> {
        if let Some(text) = value.as_string() {
            let encoding =
                Encoding::from_optional(encoding).map_or_else(|| Encoding::named_by(encoding, context), Ok)?;
            let length = match encoding {
                // These skip what they cannot decode, which only decoding reveals.
                Encoding::Base64 | Encoding::Base64Url | Encoding::Hex => encode(&text, encoding).len(),
                _ => byte_length(&text, encoding),
            };
            return Ok(Self { value: value.clone(), content: Content::Text(text, encoding), length });
        }
        match Bytes::from_uint8_array(value, context) {
            Some(bytes) => Ok(Self { value: value.clone(), length: bytes.len(), content: Content::Bytes(bytes) }),
            None if value.is_null() => {
                Err(errors::type_error("ERR_STREAM_NULL_VALUES", "May not write null values to stream", context))
            }
            None => Err(errors::invalid_arg_type("chunk", &["string", "Buffer", "Uint8Array"], value, context)),
        }
    }

    fn append_to(&self, output: &mut Vec<u8>) {
        match &self.content {
            Content::Text(text, encoding) => output.extend_from_slice(&encode(text, *encoding)),
            Content::Bytes(bytes) => bytes.with(|bytes| output.extend_from_slice(bytes)),
        }
    }

    fn into_payload(self) -> Payload {
        let encoding = match self.content {
            Content::Text(_, encoding) => JsString::from(encoding.name()).into(),
            Content::Bytes(_) => JsValue::undefined(),
        };
        Payload::Given { chunk: self.value, encoding, length: self.length }
    }
}

/// Splits `(encoding?, callback?)`.
fn encoding_and_callback(args: &[JsValue]) -> (JsValue, Option<JsObject>) {
    match args.get_or_undefined(1).as_callable() {
        Some(callback) => (JsValue::undefined(), Some(callback)),
        None => (args.get_or_undefined(1).clone(), args.get_or_undefined(2).as_callable()),
    }
}

fn write(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (encoding, callback) = encoding_and_callback(args);
    let chunk = Chunk::read(args.get_or_undefined(0), &encoding, context)?;
    let message = Outgoing::of(this, context)?;
    let has_room = if message.refuse_if_over(callback.clone(), context)? {
        false
    } else if message.admit(&chunk, false, context)? {
        let pieces = message.frame(chunk, callback.map(Receipt::Callback));
        message.send(pieces, Urgency::ThisTick, context)?
    } else {
        callback.into_iter().for_each(|callback| next_tick(callback, &[], context));
        true
    };
    message.state().needs_drain |= !has_room;
    Ok(has_room.into())
}

fn end(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let message = Outgoing::of(this, context)?;
    let (data, (encoding, callback)) = match args.get_or_undefined(0).as_callable() {
        Some(callback) => (None, (JsValue::undefined(), Some(callback))),
        None => (args.first().filter(|data| data.to_boolean()), encoding_and_callback(args)),
    };
    if message.state().finished {
        match data {
            Some(_) => drop(message.refuse_if_over(callback, context)?),
            None => callback.map_or(Ok(()), |callback| message.notify_of_earlier_end(callback, context))?,
        }
        return Ok(this.clone());
    }

    let mut pieces = Pieces::new();
    if let Some(data) = data {
        let chunk = Chunk::read(data, &encoding, context)?;
        if !message.refuse_if_over(None, context)? && message.admit(&chunk, true, context)? {
            pieces = message.frame(chunk, None);
        }
    } else {
        message.require_head(Some(0), context)?;
    }
    if let Some(callback) = callback {
        events::invoke(&message.object, js_string!("once"), &[js_string!("finish").into(), callback.into()], context)?;
    }
    message.check_length(0, true, context)?;
    message.send_ending(pieces, context)?;
    Ok(this.clone())
}

/// Sends bytes that the caller has framed: after the head, or without regard to it.
fn send_unframed(this: &JsValue, args: &[JsValue], after_head: bool, context: &mut Context) -> JsResult<JsValue> {
    let (encoding, callback) = encoding_and_callback(args);
    let message = Outgoing::of(this, context)?;
    let mut bytes = if after_head { message.take_unsent_head(0) } else { Vec::new() };
    Chunk::read(args.get_or_undefined(0), &encoding, context)?.append_to(&mut bytes);
    let piece = Piece { payload: Payload::Framed(bytes), receipt: callback.map(Receipt::Callback) };
    Ok(message.send(Pieces::from_iter([piece]), Urgency::Now, context)?.into())
}

impl Outgoing {
    /// Sends the head without waiting for any of the body.
    pub(super) fn send_head(&self, context: &mut Context) -> JsResult<()> {
        let piece = Piece { payload: Payload::Framed(self.take_unsent_head(0)), receipt: None };
        self.send(Pieces::from_iter([piece]), Urgency::Now, context).map(drop)
    }

    fn take_unsent_head(&self, more: usize) -> Vec<u8> {
        let state = &mut *self.state();
        let head = state.head.as_deref().filter(|_| !state.head_sent).unwrap_or_default();
        state.head_sent |= !head.is_empty();
        let mut bytes = Vec::with_capacity(head.len() + more);
        bytes.extend_from_slice(head);
        bytes
    }

    /// Reports a write that comes after the end or after `destroy`, and tells whether this is one.
    fn refuse_if_over(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<bool> {
        let super::State { finished, destroyed, .. } = *self.state();
        let error = match (finished, destroyed) {
            (true, _) => errors::error("ERR_STREAM_WRITE_AFTER_END", "write after end", context),
            (_, true) => {
                errors::error("ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed", context)
            }
            _ => return Ok(false),
        };
        let callback = callback.map_or_else(JsValue::undefined, JsValue::from);
        let args = [self.value(), error.into_opaque(context)?, callback, destroyed.into()];
        next_tick_native(report_late_write, &args, context);
        Ok(true)
    }

    fn notify_of_earlier_end(&self, callback: JsObject, context: &mut Context) -> JsResult<()> {
        if self.unsent_bytes(context)? > 0 {
            let args = [js_string!("finish").into(), callback.into()];
            return events::invoke(&self.object, js_string!("on"), &args, context).map(drop);
        }
        let error =
            errors::error("ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished", context);
        callback.call(&JsValue::undefined(), &[error.into_opaque(context)?], context).map(drop)
    }

    /// Settles the head if need be. `body_length` is given when the whole body is at hand.
    fn require_head(&self, body_length: Option<usize>, context: &mut Context) -> JsResult<()> {
        if self.state().head.is_some() {
            return Ok(());
        }
        if let Some(length) = body_length {
            self.state().policy.content_length = Some(length as u64);
        }
        events::invoke(&self.object, js_string!("_implicitHeader"), &[], context).map(drop)
    }

    /// Counts a chunk towards the body, and tells whether it is to be sent.
    fn admit(&self, chunk: &Chunk, is_last: bool, context: &mut Context) -> JsResult<bool> {
        self.require_head(is_last.then_some(chunk.length), context)?;
        self.check_length(chunk.length, is_last, context)?;
        let mut state = self.state();
        state.body_bytes += chunk.length as u64;
        let (has_body, refuses) = (state.policy.has_body, state.options.refuses_forbidden_body);
        drop(state);
        if refuses && !has_body {
            let message = "Adding content for this request method or response status is not allowed.";
            return Err(errors::error("ERR_HTTP_BODY_NOT_ALLOWED", message, context));
        }
        Ok(has_body)
    }

    /// Enforces `strictContentLength`.
    fn check_length(&self, more: usize, is_last: bool, context: &mut Context) -> Result<(), JsError> {
        let state = self.state();
        let applies = state.checks_length && state.policy.has_body && !state.policy.chunked;
        let (declared, actual) = (state.policy.content_length.filter(|_| applies), state.body_bytes + more as u64);
        drop(state);
        let Some(declared) = declared.filter(|&declared| actual > declared || (is_last && actual < declared)) else {
            return Ok(());
        };
        let message = format!(
            "Response body's content-length of {actual} byte(s) does not match the content-length of {declared} byte(s) \
             set in header"
        );
        Err(errors::error("ERR_HTTP_CONTENT_LENGTH_MISMATCH", &message, context))
    }

    fn frame(&self, chunk: Chunk, receipt: Option<Receipt>) -> Pieces {
        const FRAMING_BYTES: usize = 24;
        let is_large = chunk.length >= LARGE_CHUNK_BYTES;
        // An empty chunk would end the body.
        let is_chunked = self.state().policy.chunked && chunk.length > 0;
        let mut pieces = Pieces::new();
        let mut bytes = self.take_unsent_head(FRAMING_BYTES + if is_large { 0 } else { chunk.length });
        if is_chunked {
            // Writing to a vector cannot fail.
            let _ = write!(bytes, "{:x}\r\n", chunk.length);
        }
        if is_large {
            if !bytes.is_empty() {
                pieces.push(Piece { payload: Payload::Framed(std::mem::take(&mut bytes)), receipt: None });
            }
            pieces.push(Piece { payload: chunk.into_payload(), receipt: None });
        } else {
            chunk.append_to(&mut bytes);
        }
        if is_chunked {
            bytes.extend_from_slice(b"\r\n");
        }
        match pieces.last_mut() {
            Some(last) if bytes.is_empty() => last.receipt = receipt,
            _ => pieces.push(Piece { payload: Payload::Framed(bytes), receipt }),
        }
        pieces
    }

    /// Sends the last chunk, if any, and what ends the body, and arranges for 'finish'.
    fn send_ending(&self, mut pieces: Pieces, context: &mut Context) -> JsResult<()> {
        let mut ending = self.take_unsent_head(0);
        let state = self.state();
        if state.policy.chunked && state.policy.has_body {
            [b"0\r\n", &state.trailers[..], b"\r\n"].iter().for_each(|part| ending.extend_from_slice(part));
        }
        drop(state);
        if ending.is_empty() && pieces.is_empty() && self.unsent_bytes(context)? == 0 {
            self.finish_later(context);
        } else {
            pieces.push(Piece { payload: Payload::Framed(ending), receipt: Some(Receipt::Finish) });
        }
        self.state().corks = 0;
        self.send(pieces, Urgency::Last, context)?;
        self.state().finished = true;
        self.announce_if_handed_over(context)
    }
}

/// A tick with the message, the error, the callback if any, and whether the message had been destroyed.
fn report_late_write(args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let [message, error, callback, was_destroyed] = args else { return Ok(()) };
    if let Some(callback) = callback.as_callable() {
        callback.call(&JsValue::undefined(), std::slice::from_ref(error), context)?;
    }
    let message = Outgoing::of(message, context)?;
    if !was_destroyed.to_boolean() && !message.state().closed {
        events::emit(&message.object, js_string!("error"), std::slice::from_ref(error), context)?;
    }
    Ok(())
}
