//! Getting a message's bytes to its socket, in order, and telling the program when they have left.
//!
//! Bytes wait in a backlog until the message has its turn on a socket. Then they go through the socket's `write`,
//! whatever the socket is and whatever a program has made of that method.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsStr, JsString, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::{Callable, Properties};
use minode_host::{Exports, errors, invoke, native_function, new_object, next_tick, next_tick_native};
use smallvec::SmallVec;

use super::Outgoing;
use crate::bytes::{Encoding, decode, new_buffer};
use crate::events;

/// What to send.
#[derive(Clone, Trace, Finalize)]
pub(super) enum Payload {
    /// Bytes made here.
    Framed(#[unsafe_ignore_trace] Vec<u8>),
    /// A large chunk, as the program gave it.
    Given { chunk: JsValue, encoding: JsValue, length: usize },
}

impl Payload {
    /// The chunk and the encoding for a socket's `write`.
    fn to_arguments(&self, context: &mut Context) -> JsResult<(JsValue, JsValue)> {
        Ok(match self {
            // A string is far cheaper to make than a Buffer, and one in ASCII reads the same in any encoding.
            Self::Framed(bytes) if bytes.is_ascii() => {
                (JsString::from(JsStr::latin1(bytes)).into(), js_string!("latin1").into())
            }
            Self::Framed(bytes) => (new_buffer(bytes, context)?, JsValue::undefined()),
            Self::Given { chunk, encoding, .. } => (chunk.clone(), encoding.clone()),
        })
    }
}

/// Who is told that a piece has left.
#[derive(Clone, Trace, Finalize)]
pub(super) enum Receipt {
    Callback(JsObject),
    /// The piece was the last, so the message emits 'finish'.
    Finish,
}

#[derive(Clone, Trace, Finalize)]
pub(super) struct Piece {
    pub(super) payload: Payload,
    pub(super) receipt: Option<Receipt>,
}

impl Piece {
    pub(super) fn of(bytes: Vec<u8>) -> Self {
        Self { payload: Payload::Framed(bytes), receipt: None }
    }

    pub(super) fn len(&self) -> usize {
        match &self.payload {
            Payload::Framed(bytes) => bytes.len(),
            Payload::Given { length, .. } => *length,
        }
    }
}

pub(super) type Pieces = SmallVec<[Piece; 2]>;

/// Adds a piece, joining it to the one before where it can, since each costs a call to the socket's `write`.
pub(super) fn append(pieces: &mut Pieces, mut piece: Piece) {
    match (pieces.last_mut(), &piece.payload) {
        (Some(Piece { payload: Payload::Framed(bytes), receipt: receipt @ None }), Payload::Framed(more)) => {
            bytes.extend_from_slice(more);
            *receipt = piece.receipt.take();
        }
        _ => pieces.push(piece),
    }
}

/// Adds framing, which needs no piece of its own where it can join the one before.
pub(super) fn append_bytes(pieces: &mut Pieces, more: &[u8]) {
    match pieces.last_mut() {
        Some(Piece { payload: Payload::Framed(bytes), receipt: None }) => bytes.extend_from_slice(more),
        _ => pieces.push(Piece::of(more.to_vec())),
    }
}

/// When pieces must reach the kernel.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Urgency {
    /// At the end of the tick, together with whatever else is written before then.
    ThisTick,
    /// At once, unless the program has corked the socket.
    Now,
    /// At once, corked or not.
    Last,
}

/// A message's bytes on their way.
#[derive(Default, Trace, Finalize)]
pub(super) struct Output {
    backlog: Vec<Piece>,
    backlog_bytes: usize,
    /// The head has been taken back out of the backlog, and the next one belongs in its place.
    lacks_head: bool,
}

impl Outgoing {
    pub(in super::super) fn backlog_bytes(&self) -> usize {
        self.state().output.backlog_bytes
    }

    /// Proxy agents clear the head of a request that is waiting for its socket, and have it written anew.
    pub(super) fn replace_head(&self, head: Option<Vec<u8>>) {
        let mut guard = self.state();
        let state = &mut *guard;
        let old = std::mem::replace(&mut state.head, head).unwrap_or_default();
        if let Some(Piece { payload: Payload::Framed(first), .. }) = state.output.backlog.first_mut()
            && state.head_sent
            && state.connection.is_none()
            && first.starts_with(&old)
        {
            first.drain(..old.len());
            state.output.backlog_bytes -= old.len();
            state.head_sent = false;
            state.output.lacks_head = true;
        }
        drop(guard);
        self.restore_recalled_head();
    }

    pub(super) fn restore_recalled_head(&self) {
        if !self.state().output.lacks_head {
            return;
        }
        for head in self.unsent_head() {
            let output = &mut self.state().output;
            output.backlog_bytes += head.len();
            output.backlog.insert(0, head);
            output.lacks_head = false;
        }
    }

    /// The backlog, as `outputData` shows it.
    pub(super) fn backlog_chunks(&self, context: &mut Context) -> JsResult<Vec<JsValue>> {
        let backlog = self.state().output.backlog.clone();
        let show = |piece: &Piece| {
            let (data, encoding) = match &piece.payload {
                Payload::Framed(bytes) => {
                    (decode(bytes, Encoding::Latin1, context)?.into(), js_string!("latin1").into())
                }
                given => given.to_arguments(context)?,
            };
            Ok(Exports::on(&new_object(context), context)
                .value("data", data)
                .value("encoding", encoding)
                .finish()?
                .into())
        };
        backlog.iter().map(show).collect()
    }

    /// How much has been written that the kernel has not taken.
    pub(super) fn unsent_bytes(&self, context: &mut Context) -> JsResult<usize> {
        let state = self.state();
        let own = state.output.backlog_bytes + state.open_chunk.framed_length();
        let Some(socket) = state.socket.clone() else { return Ok(own) };
        drop(state);
        Ok(own + socket.read(js_string!("writableLength"), context)?.as_number().unwrap_or_default() as usize)
    }

    /// Sends `pieces` after any that wait, and tells whether more are welcome.
    pub(super) fn send(&self, mut pieces: Pieces, urgency: Urgency, context: &mut Context) -> JsResult<bool> {
        let socket = self.state().socket.clone();
        let Some(socket) = socket else { return self.add_to_backlog(pieces, context) };
        let has_turn = socket.read(js_string!("_httpMessage"), context)?.as_object().as_ref() == Some(&self.object);
        if has_turn && socket.read(js_string!("writable"), context)?.to_boolean() {
            if !self.state().output.backlog.is_empty() {
                pieces.insert_many(0, self.take_backlog());
            }
            self.write_to(&socket, &pieces, urgency, context)
        } else if socket.read(js_string!("destroyed"), context)?.to_boolean() {
            refuse(&pieces, context);
            Ok(false)
        } else {
            self.add_to_backlog(pieces, context)
        }
    }

    /// Sends what was written before the message had its turn.
    pub(super) fn flush_backlog(&self, context: &mut Context) -> JsResult<()> {
        let is_empty = self.state().output.backlog.is_empty();
        let has_room = is_empty || self.send(Pieces::new(), Urgency::Now, context)?;
        if self.state().finished {
            self.announce_if_handed_over(context)
        } else if has_room {
            self.emit_drain(context)
        } else {
            Ok(())
        }
    }

    /// Emits 'prefinish' for an ended message if its socket has all of it.
    pub(super) fn announce_if_handed_over(&self, context: &mut Context) -> JsResult<()> {
        if self.state().socket.is_some() && self.state().output.backlog.is_empty() {
            self.emit_if_heard(js_string!("prefinish"), &[], context)?;
        }
        Ok(())
    }

    fn add_to_backlog(&self, pieces: Pieces, context: &mut Context) -> JsResult<bool> {
        let added: usize = pieces.iter().map(Piece::len).sum();
        let mut state = self.state();
        state.output.backlog.extend(pieces);
        state.output.backlog_bytes += added;
        let (total, connection) = (state.output.backlog_bytes, state.connection.clone());
        drop(state);
        if let Some(connection) = connection {
            connection.count_backlog(added, 0);
        }
        Ok((total as f64) < self.object.read(js_string!("writableHighWaterMark"), context)?.to_number(context)?)
    }

    fn take_backlog(&self) -> Vec<Piece> {
        let state = &mut *self.state();
        if let Some(connection) = &state.connection {
            connection.count_backlog(0, state.output.backlog_bytes);
        }
        state.output.backlog_bytes = 0;
        std::mem::take(&mut state.output.backlog)
    }

    /// Passes pieces to the socket's `write`, corked if there may be more than one so that they leave together.
    fn write_to(&self, socket: &JsObject, pieces: &[Piece], urgency: Urgency, context: &mut Context) -> JsResult<bool> {
        let mut corks = socket.read(js_string!("writableCorked"), context)?.to_u32(context)?;
        let adds_cork = if urgency == Urgency::ThisTick { corks == 0 } else { pieces.len() > 1 };
        if adds_cork {
            invoke(socket, js_string!("cork"), &[], context)?;
            corks += 1;
        }
        if adds_cork && urgency == Urgency::ThisTick {
            let uncork = |args: &[JsValue], context: &mut Context| {
                invoke(&args.get_or_undefined(0).to_object(context)?, js_string!("uncork"), &[], context).map(drop)
            };
            next_tick_native(uncork, &[socket.clone().into()], context);
        }
        let mut has_room = true;
        for piece in pieces {
            let (chunk, encoding) = piece.payload.to_arguments(context)?;
            let callback = match &piece.receipt {
                Some(Receipt::Callback(callback)) => callback.clone().into(),
                Some(Receipt::Finish) => self.finisher(context).into(),
                None => JsValue::undefined(),
            };
            has_room = invoke(socket, js_string!("write"), &[chunk, encoding, callback], context)?.to_boolean();
        }
        let uncorks = match urgency {
            Urgency::ThisTick => 0,
            Urgency::Now => adds_cork.into(),
            Urgency::Last => corks,
        };
        (0..uncorks).try_for_each(|_| invoke(socket, js_string!("uncork"), &[], context).map(drop))?;
        Ok(has_room)
    }

    /// The callback of the message's last write. The responses on a connection take turns, and so share theirs.
    fn finisher(&self, context: &Context) -> JsObject {
        let connection = self.state().connection.clone();
        connection.and_then(|connection| connection.finisher_for(self, context)).unwrap_or_else(|| {
            let finish = |_: &JsValue, args: &[JsValue], message: &Self, context: &mut Context| {
                message.conclude(args.get_or_undefined(0), context).map(JsValue::from)
            };
            native_function("finish", 0, NativeFunction::from_copy_closure_with_captures(finish, self.clone()), context)
                .into()
        })
    }

    pub(super) fn finish_later(&self, context: &Context) {
        next_tick(self.finisher(context), &[], context);
    }

    /// Reports how the last write went: to the callbacks of `end` and, if it went well, as 'finish'.
    pub(in super::super) fn conclude(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
        let socket = self.state().socket.clone();
        let had_error =
            socket.map_or(Ok(JsValue::undefined()), |socket| socket.read(js_string!("_hadError"), context))?;
        let is_flushed = !error.to_boolean() && !had_error.to_boolean();
        self.state().flushed = is_flushed;
        let outcome = if error.to_boolean() { error.clone() } else { JsValue::null() };
        let callbacks = std::mem::take(&mut self.state().end_callbacks);
        for callback in callbacks {
            callback.run(&JsValue::undefined(), std::slice::from_ref(&outcome), context)?;
        }
        if !is_flushed {
            return Ok(());
        }
        let connection = self.state().connection.take();
        connection.map_or(Ok(()), |connection| connection.retire_response(context))?;
        events::emit(&self.object, js_string!("finish"), &[], context).map(drop)
    }
}

/// Tells the callbacks of pieces that there is no socket left to take them.
fn refuse(pieces: &[Piece], context: &mut Context) {
    for piece in pieces {
        if let Some(Receipt::Callback(callback)) = &piece.receipt {
            next_tick(callback.clone(), &[errors::ERR_STREAM_DESTROYED.with([&"write"]).to_value(context)], context);
        }
    }
}
