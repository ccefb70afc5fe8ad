//! WebSocket frames (RFC 6455), as a client writes and reads them.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, Handle, This, call_method};

use crate::bytes::{self, Bytes};

/// The largest message that is put together.
const MAX_MESSAGE: usize = 128 << 20;
const MAX_CONTROL_PAYLOAD: usize = 125;

const FINAL: u8 = 0x80;
const RESERVED: u8 = 0x70;
const MASKED: u8 = 0x80;

const CONTINUATION: u8 = 0;
const TEXT: u8 = 1;
const BINARY: u8 = 2;
const CLOSE: u8 = 8;
const PONG: u8 = 10;

/// One whole message as a frame, masked with `key`.
pub(super) fn compose(opcode: u8, payload: Bytes, key: u32, context: &mut Context) -> JsResult<JsValue> {
    let payload = payload.read(context);
    let mut frame = Vec::with_capacity(payload.len() + 14);
    frame.push(FINAL | opcode);
    match u16::try_from(payload.len()) {
        Ok(length @ ..126) => frame.push(MASKED | length as u8),
        Ok(length) => frame.extend([MASKED | 126].into_iter().chain(length.to_be_bytes())),
        Err(_) => frame.extend([MASKED | 127].into_iter().chain((payload.len() as u64).to_be_bytes())),
    }
    let key = key.to_be_bytes();
    frame.extend(key);
    frame.extend(payload.iter().enumerate().map(|(index, byte)| byte ^ key[index % 4]));
    bytes::new_buffer(frame, context)
}

/// Why the connection must fail: the code to close it with, and the reason.
struct Violation(u16, &'static str);

struct Message {
    opcode: u8,
    payload: Vec<u8>,
}

/// Puts messages together from bytes, however those are split.
#[derive(Default)]
struct Assembler {
    input: Vec<u8>,
    /// How much of `input` has been dealt with.
    used: usize,
    /// The message whose last fragment has not come.
    partial: Option<Message>,
}

impl Assembler {
    fn next(&mut self) -> Result<Option<Message>, Violation> {
        loop {
            let [first, second, rest @ ..] = &self.input[self.used..] else { return Ok(None) };
            let (is_final, opcode) = (first & FINAL != 0, first & 0x0f);
            if first & RESERVED != 0 {
                return Err(Violation(1002, "Expected the reserved bits to be clear."));
            }
            if second & MASKED != 0 {
                return Err(Violation(1002, "Frame cannot be masked"));
            }
            let extension = match second {
                126 => 2,
                127 => 8,
                _ => 0,
            };
            let Some((digits, rest)) = rest.split_at_checked(extension) else { return Ok(None) };
            let length = match digits {
                [] => usize::from(*second),
                _ => digits.iter().fold(0, |length, &digit| length << 8 | usize::from(digit)),
            };
            self.check(opcode, is_final, length)?;
            let Some(payload) = rest.get(..length) else { return Ok(None) };
            self.used += 2 + extension + length;
            if opcode >= CLOSE {
                return Ok(Some(Message { opcode, payload: payload.to_vec() }));
            }
            self.partial.get_or_insert(Message { opcode, payload: Vec::new() }).payload.extend_from_slice(payload);
            if is_final {
                return Ok(self.partial.take());
            }
        }
    }

    /// Judges a frame by its header, before its payload is waited for.
    fn check(&self, opcode: u8, is_final: bool, length: usize) -> Result<(), Violation> {
        let so_far = self.partial.as_ref().map(|message| message.payload.len());
        match opcode {
            CLOSE..=PONG if is_final && length <= MAX_CONTROL_PAYLOAD => Ok(()),
            CLOSE..=PONG => Err(Violation(1002, "Control frame either too large or fragmented")),
            CONTINUATION if so_far.is_none() => Err(Violation(1002, "Unexpected continuation frame")),
            TEXT | BINARY if so_far.is_some() => Err(Violation(1002, "Expected continuation frame")),
            CONTINUATION..=BINARY if length <= MAX_MESSAGE - so_far.unwrap_or(0) => Ok(()),
            CONTINUATION..=BINARY => Err(Violation(1009, "Payload size exceeds maximum allowed size")),
            _ => Err(Violation(1002, "Invalid opcode received")),
        }
    }
}

#[derive(Clone, Default)]
struct FrameReader(Rc<RefCell<Assembler>>);

impl Handle for FrameReader {
    fn methods(prototype: &mut Exports<'_>) {
        prototype.function("feed", feed);
    }
}

pub(super) fn create(context: &mut Context) -> JsObject {
    FrameReader::default().into_object(context)
}

/// Calls `onMessage(opcode, payload)` for each message that `chunk` completes, or `onViolation(code, reason)`.
fn feed(This(reader): This<FrameReader>, chunk: Bytes, listener: JsObject, context: &mut Context) -> JsResult<()> {
    {
        let assembler = &mut *reader.0.borrow_mut();
        assembler.input.drain(..std::mem::take(&mut assembler.used));
        assembler.input.extend_from_slice(chunk.read(context));
    }
    loop {
        let next = reader.0.borrow_mut().next();
        let Violation(code, reason) = match next {
            Ok(None) => return Ok(()),
            Ok(Some(Message { opcode, payload })) => match (opcode, str::from_utf8(&payload)) {
                (TEXT, Err(_)) => Violation(1007, "Received invalid UTF-8 in text frame."),
                (_, text) => {
                    let payload = match text {
                        Ok(text) if opcode == TEXT => JsString::from(text).into(),
                        _ => bytes::new_uint8_array(&payload, context)?,
                    };
                    call_method(&listener, js_string!("onMessage"), &[opcode.into(), payload], context)?;
                    continue;
                }
            },
            Err(violation) => violation,
        };
        let args = [code.into(), JsString::from(reason).into()];
        return call_method(&listener, js_string!("onViolation"), &args, context).map(drop);
    }
}
