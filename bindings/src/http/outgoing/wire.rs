//! Getting a message's bytes to its socket, in order, and telling the program when they have left.
//!
//! Bytes wait in a backlog until the message has its turn on a socket. Then they go through the socket's `write`,
//! unless that would only pass them straight down to one of our own streams, in which case they go to that stream.

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::{Callable, Properties};
use minode_host::errors::{errno_error, errno_of};
use minode_host::{Exports, Task, TaskKind, errors, invoke, native_function, new_object, next_tick, next_tick_native};
use rustix::io::Errno;
use smallvec::SmallVec;

use super::super::own_socket::OwnSocket;
use super::Outgoing;
use crate::bytes::{Encoding, decode, new_buffer};
use crate::net::{Done, Written};
use crate::{events, net};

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
    /// The stream that holds bytes of ours, until it is told to send them.
    #[unsafe_ignore_trace]
    holder: Option<net::Stream>,
    held_bytes: usize,
    held_callbacks: Vec<JsObject>,
    holds_finish: bool,
}

/// Where pieces can go now.
enum Route {
    Backlog,
    /// The socket has been destroyed.
    Nowhere,
    Socket(JsObject),
    /// An idle socket of ours, with its stream and its high-water mark.
    Stream(JsObject, net::Stream, usize),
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
            (state.head_sent, state.output.lacks_head) = (false, true);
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
        let (own, socket) = (
            state.output.backlog_bytes + state.output.held_bytes + state.open_chunk.framed_length(),
            state.socket.clone(),
        );
        drop(state);
        let Some(socket) = socket else { return Ok(own) };
        let buffered = socket.read(js_string!("writableLength"), context)?.as_number().unwrap_or_default() as usize;
        let queued = self.own_socket(&socket, context)?.map_or(0, |own| own.stream.queued_bytes());
        // What the socket buffers includes what it has passed to its stream.
        Ok(own + buffered.max(queued))
    }

    /// Sends `pieces` after any that wait, and tells whether more are welcome.
    pub(super) fn send(&self, mut pieces: Pieces, urgency: Urgency, context: &mut Context) -> JsResult<bool> {
        let route = self.route(context)?;
        if matches!(route, Route::Socket(_) | Route::Stream(..)) {
            pieces.insert_many(0, self.take_backlog());
        }
        let is_small = pieces.iter().all(|piece| matches!(piece.payload, Payload::Framed(_)));
        match route {
            Route::Nowhere => refuse(&pieces, context).map(|()| false),
            Route::Backlog => self.add_to_backlog(pieces, context),
            Route::Stream(_, stream, mark) if is_small => {
                let held_bytes = self.hold(stream.clone(), &pieces, urgency, context)?;
                Ok(held_bytes + stream.queued_bytes() < mark)
            }
            Route::Socket(socket) | Route::Stream(socket, ..) => {
                self.release_held(context)?;
                self.write_to(&socket, &pieces, urgency, context)
            }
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

    fn own_socket(&self, socket: &JsObject, context: &mut Context) -> JsResult<Option<OwnSocket>> {
        let connection = self.state().connection.clone().filter(|connection| connection.socket() == *socket);
        connection.map_or_else(|| OwnSocket::of(socket, context), |connection| Ok(connection.own_socket()))
    }

    fn route(&self, context: &mut Context) -> JsResult<Route> {
        let Some(socket) = self.state().socket.clone() else { return Ok(Route::Backlog) };
        let has_turn = socket.read(js_string!("_httpMessage"), context)?.as_object().as_ref() == Some(&self.object);
        if has_turn
            && let Some(own) = self.own_socket(&socket, context)?.filter(OwnSocket::is_idle)
            && !has_replaced_write(&socket, context)?
        {
            return Ok(Route::Stream(socket, own.stream.clone(), own.high_water_mark()));
        }
        Ok(if socket.read(js_string!("destroyed"), context)?.to_boolean() {
            Route::Nowhere
        } else if has_turn && socket.read(js_string!("writable"), context)?.to_boolean() {
            Route::Socket(socket)
        } else {
            Route::Backlog
        })
    }

    fn add_to_backlog(&self, pieces: Pieces, context: &mut Context) -> JsResult<bool> {
        let added: usize = pieces.iter().map(Piece::len).sum();
        let mut state = self.state();
        state.output.backlog.extend(pieces);
        state.output.backlog_bytes += added;
        let (total, connection) = (state.output.backlog_bytes, state.connection.clone());
        drop(state);
        connection.inspect(|connection| connection.count_backlog(added, 0));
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

    /// Puts small pieces on a stream, which keeps them ahead of anything that is written to it later.
    fn hold(&self, stream: net::Stream, pieces: &[Piece], urgency: Urgency, context: &mut Context) -> JsResult<usize> {
        let mut state = self.state();
        let output = &mut state.output;
        for piece in pieces {
            if let Payload::Framed(bytes) = &piece.payload {
                stream.hold(bytes);
                output.held_bytes += bytes.len();
            }
            match &piece.receipt {
                Some(Receipt::Callback(callback)) => output.held_callbacks.push(callback.clone()),
                Some(Receipt::Finish) => output.holds_finish = true,
                None => {}
            }
        }
        let (is_first, held_bytes) = (output.holder.replace(stream).is_none(), output.held_bytes);
        drop(state);
        if urgency != Urgency::ThisTick {
            self.release_held(context)?;
            return Ok(0);
        }
        if is_first {
            let release = |args: &[JsValue], context: &mut Context| {
                Self::of(args.get_or_undefined(0), context)?.release_held(context)
            };
            next_tick_native(release, &[self.value()], context);
        }
        Ok(held_bytes)
    }

    /// Has the stream send what it holds.
    fn release_held(&self, context: &mut Context) -> JsResult<()> {
        let mut state = self.state();
        let Some(stream) = state.output.holder.take() else { return Ok(()) };
        state.output.held_bytes = 0;
        // The arguments of `acknowledge_held`, with room for an error.
        let mut receipts: SmallVec<[JsValue; 4]> = SmallVec::new();
        receipts.extend([self.value(), JsValue::null(), std::mem::take(&mut state.output.holds_finish).into()]);
        receipts.extend(state.output.held_callbacks.drain(..).map(JsValue::from));
        drop(state);

        let task = Task::new(TaskKind::Io, "socket.write", context);
        let when_queued = || -> Done {
            let (stream, mut receipts) = (stream.clone(), receipts.clone());
            Box::new(move |outcome, context| {
                task.run(context, |context| {
                    receipts[1] = fail_stream(&stream, outcome.err(), context)?;
                    acknowledge_held(&receipts, context)
                });
            })
        };
        match stream.write(&[], when_queued, context) {
            Ok(Written::Queued) => return Ok(()),
            Ok(Written::All) => {}
            Err(errno) => receipts[1] = fail_stream(&stream, Some(errno), context)?,
        }
        next_tick_native(acknowledge_held, &receipts, context);
        Ok(())
    }

    /// Passes pieces to the socket's `write`, corked so that they leave together.
    fn write_to(&self, socket: &JsObject, pieces: &[Piece], urgency: Urgency, context: &mut Context) -> JsResult<bool> {
        let corks = socket.read(js_string!("writableCorked"), context)?.to_u32(context)?;
        let adds_cork = urgency != Urgency::ThisTick || corks == 0;
        if adds_cork {
            invoke(socket, js_string!("cork"), &[], context)?;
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
            let callback = piece
                .receipt
                .as_ref()
                .map_or_else(JsValue::undefined, |receipt| self.callback_for(receipt, context).into());
            has_room = invoke(socket, js_string!("write"), &[chunk, encoding, callback], context)?.to_boolean();
        }
        let uncorks = match urgency {
            Urgency::ThisTick => 0,
            Urgency::Now => 1,
            Urgency::Last => corks.saturating_add(1),
        };
        (0..uncorks).try_for_each(|_| invoke(socket, js_string!("uncork"), &[], context).map(drop))?;
        Ok(has_room)
    }

    fn callback_for(&self, receipt: &Receipt, context: &Context) -> JsObject {
        let Receipt::Callback(callback) = receipt else {
            let finish = NativeFunction::from_copy_closure_with_captures(
                |_, args, message: &Self, context| {
                    message.conclude(args.get_or_undefined(0), context).map(JsValue::from)
                },
                self.clone(),
            );
            return native_function("finish", 0, finish, context).into();
        };
        callback.clone()
    }

    pub(super) fn finish_later(&self, context: &Context) {
        next_tick(self.callback_for(&Receipt::Finish, context), &[], context);
    }

    /// Reports how the last write went: to the callbacks of `end` and, if it went well, as 'finish'.
    fn conclude(&self, error: &JsValue, context: &mut Context) -> JsResult<()> {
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
fn refuse(pieces: &[Piece], context: &mut Context) -> JsResult<()> {
    for piece in pieces {
        if let Some(Receipt::Callback(callback)) = &piece.receipt {
            next_tick(callback.clone(), &[errors::ERR_STREAM_DESTROYED.with([&"write"]).to_value(context)], context);
        }
    }
    Ok(())
}

/// A `write` that the program has put on a socket must see the bytes.
fn has_replaced_write(socket: &JsObject, context: &mut Context) -> JsResult<bool> {
    Ok(!socket.read(js_string!("write"), context)?.as_object().is_some_and(|write| write.is::<NativeFunctionObject>()))
}

/// Destroys the socket of a stream whose write failed, and gives the error; or null if there is none.
fn fail_stream(stream: &net::Stream, failure: Option<Errno>, context: &mut Context) -> JsResult<JsValue> {
    let Some(errno) = failure else { return Ok(JsValue::null()) };
    let error = JsValue::from(errno_error(errno_of(errno), "write", None).to_object(context));
    if let Some(socket) = stream.owner() {
        invoke(&socket, js_string!("destroy"), std::slice::from_ref(&error), context)?;
    }
    Ok(error)
}

/// Tells the program that held bytes have left. Takes the message, an error or null, whether the message has ended, and
/// the callbacks.
fn acknowledge_held(args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let [message, error, has_ended, callbacks @ ..] = args else { return Ok(()) };
    let message = Outgoing::of(message, context)?;
    if error.is_null() && message.state().needs_drain && message.unsent_bytes(context)? == 0 {
        message.emit_drain(context)?;
    }
    for callback in callbacks.iter().filter_map(JsValue::as_callable) {
        callback.run(&JsValue::undefined(), std::slice::from_ref(error), context)?;
    }
    if has_ended.to_boolean() { message.conclude(error, context) } else { Ok(()) }
}
