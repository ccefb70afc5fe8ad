//! `write` and `end`: from a program's chunks to framed pieces.

use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Callable;
use minode_host::{Exports, errors, invoke, next_tick, next_tick_native};

use super::Outgoing;
use super::wire::{Payload, Piece, Pieces, Receipt, Urgency, append};
use crate::bytes::{Bytes, Encoding, byte_length, encode};
use crate::events;

/// From this size a chunk is handed to the socket as it is, and not copied in between its framing.
const LARGE_CHUNK_BYTES: usize = 16 * 1024;
/// Lets a short body join its head without a second allocation.
const ROOM_AFTER_HEAD: usize = 128;

pub(super) fn methods(prototype: &mut Exports) {
    prototype
        .raw_with_length("write", 3, write)
        .raw_with_length("end", 3, end)
        .raw_with_length("_send", 4, |this, args, context| send_unframed(this, args, true, context))
        .raw_with_length("_writeRaw", 4, |this, args, context| send_unframed(this, args, false, context));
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
        match Bytes::from_uint8_array(value) {
            Some(bytes) => Ok(Self { value: value.clone(), length: bytes.len(), content: Content::Bytes(bytes) }),
            None if value.is_null() => Err(errors::ERR_STREAM_NULL_VALUES.into_js(context)),
            None => Err(errors::invalid_arg_type("chunk", &["string", "Buffer", "Uint8Array"], value, context)),
        }
    }

    fn into_piece(self, callback: Option<JsObject>) -> Piece {
        let payload = match self.content {
            Content::Text(text, encoding) if self.length < LARGE_CHUNK_BYTES => {
                Payload::Framed(encode(&text, encoding).into_owned())
            }
            Content::Bytes(bytes) if self.length < LARGE_CHUNK_BYTES => Payload::Framed(bytes.to_vec()),
            Content::Text(_, encoding) => Payload::Given {
                chunk: self.value,
                encoding: JsString::from(encoding.name()).into(),
                length: self.length,
            },
            Content::Bytes(_) => {
                Payload::Given { chunk: self.value, encoding: JsValue::undefined(), length: self.length }
            }
        };
        Piece { payload, receipt: callback.map(Receipt::Callback) }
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
        message.write_piece(chunk.into_piece(callback), context)?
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
            Some(_) => message.refuse_if_over(callback, context).map(drop)?,
            None => callback.map_or(Ok(()), |callback| message.notify_of_earlier_end(callback, context))?,
        }
        return Ok(this.clone());
    }

    let mut last = None;
    if let Some(data) = data {
        let chunk = Chunk::read(data, &encoding, context)?;
        if !message.refuse_if_over(None, context)? && message.admit(&chunk, true, context)? {
            last = Some(chunk.into_piece(None));
        }
    } else {
        message.require_head(Some(0), context)?;
    }
    message.check_length(0, true, context)?;
    message.state().end_callbacks.extend(callback);
    message.send_ending(last, context)?;
    Ok(this.clone())
}

/// Sends bytes that the caller has framed: after the head, or without regard to it.
fn send_unframed(this: &JsValue, args: &[JsValue], after_head: bool, context: &mut Context) -> JsResult<JsValue> {
    let (encoding, callback) = encoding_and_callback(args);
    let message = Outgoing::of(this, context)?;
    let piece = Chunk::read(args.get_or_undefined(0), &encoding, context)?.into_piece(callback);
    let mut pieces = if after_head { message.unsent_head() } else { Pieces::new() };
    append(&mut pieces, piece);
    Ok(message.send(pieces, Urgency::Now, context)?.into())
}

impl Outgoing {
    /// The head, if it is settled and has not been given out before.
    pub(super) fn unsent_head(&self) -> Pieces {
        let state = &mut *self.state();
        let Some(head) = state.head.as_ref().filter(|_| !state.head_sent) else { return Pieces::new() };
        state.head_sent = true;
        let mut bytes = Vec::with_capacity(head.len() + ROOM_AFTER_HEAD);
        bytes.extend_from_slice(head);
        Pieces::from_iter([Piece::of(bytes)])
    }

    /// Reports a write that comes after the end or after `destroy`, and tells whether this is one.
    fn refuse_if_over(&self, callback: Option<JsObject>, context: &mut Context) -> JsResult<bool> {
        let super::Sending { finished, destroyed, .. } = *self.state();
        let error = match (finished, destroyed) {
            (true, _) => errors::ERR_STREAM_WRITE_AFTER_END.into_js(context),
            (_, true) => errors::ERR_STREAM_DESTROYED.with([&"write"]).into_js(context),
            _ => return Ok(false),
        };
        let callback = callback.map_or_else(JsValue::undefined, JsValue::from);
        let args = [self.value(), error.into_opaque(context)?, callback, destroyed.into()];
        next_tick_native(report_late_write, &args, context);
        Ok(true)
    }

    fn notify_of_earlier_end(&self, callback: JsObject, context: &mut Context) -> JsResult<()> {
        if !self.state().flushed {
            self.state().end_callbacks.push(callback);
            return Ok(());
        }
        let error = errors::ERR_STREAM_ALREADY_FINISHED.with([&"end"]).into_js(context);
        callback.run(&JsValue::undefined(), &[error.into_opaque(context)?], context).map(drop)
    }

    /// Settles the head if need be. `body_length` is given when the whole body is at hand.
    fn require_head(&self, body_length: Option<usize>, context: &mut Context) -> JsResult<()> {
        if self.state().head.is_some() {
            return Ok(());
        }
        if let Some(length) = body_length {
            self.state().policy.content_length = Some(length as u64);
        }
        invoke(&self.object, js_string!("_implicitHeader"), &[], context).map(drop)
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
            return Err(errors::ERR_HTTP_BODY_NOT_ALLOWED.into_js(context));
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
        Err(errors::ERR_HTTP_CONTENT_LENGTH_MISMATCH.with([&actual, &declared]).into_js(context))
    }

    /// Sends the last chunk, if any, and what ends the body, and arranges for 'finish'.
    fn send_ending(&self, last: Option<Piece>, context: &mut Context) -> JsResult<()> {
        let is_whole = self.state().head.is_some() && !self.state().head_sent;
        let mut pieces = self.frame_last(last);
        let state = self.state();
        let is_chunked = state.policy.chunked && state.policy.has_body;
        let ending = if is_chunked { [b"0\r\n", &state.trailers[..], b"\r\n"].concat() } else { Vec::new() };
        drop(state);
        if ending.is_empty() && pieces.is_empty() && self.state().head_sent && self.unsent_bytes(context)? == 0 {
            self.finish_later(context);
        } else {
            // In Node the ending is a write of its own, unless the message is all here and has no chunks.
            // A server's responses always save that call.
            let joins = (is_whole && !is_chunked) || self.state().connection.is_some();
            let add = if joins { append } else { Pieces::push };
            add(&mut pieces, Piece { payload: Payload::Framed(ending), receipt: Some(Receipt::Finish) });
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
        callback.run(&JsValue::undefined(), std::slice::from_ref(error), context)?;
    }
    let message = Outgoing::of(message, context)?;
    if !was_destroyed.to_boolean() && !message.state().closed {
        events::emit(&message.object, js_string!("error"), std::slice::from_ref(error), context)?;
    }
    Ok(())
}
