//! Framing a body. In a chunked one, everything that is written in one tick, or while corked, becomes one chunk.

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::Properties;
use minode_host::next_tick_native;
use smallvec::SmallVec;

use super::Outgoing;
use super::wire::{Piece, Pieces, Urgency, append, append_bytes};

/// The data of a chunk whose size is not known yet.
#[derive(Default, Trace, Finalize)]
pub(super) struct OpenChunk {
    pieces: Vec<Piece>,
    length: usize,
}

impl OpenChunk {
    fn add(&mut self, piece: Piece) {
        self.length += piece.len();
        self.pieces.push(piece);
    }

    /// How many bytes it would take if it were closed now.
    pub(super) fn framed_length(&self) -> usize {
        if self.length == 0 { 0 } else { self.size_line().len() + self.length + "\r\n".len() }
    }

    fn size_line(&self) -> SmallVec<[u8; 24]> {
        let digit = |place| b"0123456789abcdef"[self.length >> (4 * place) & 0xf];
        (0..=self.length.checked_ilog(16).unwrap_or(0)).rev().map(digit).chain(*b"\r\n").collect()
    }
}

impl Outgoing {
    /// Sends a piece of the body, and tells whether more is welcome.
    pub(super) fn write_piece(&self, piece: Piece, context: &mut Context) -> JsResult<bool> {
        let is_empty = piece.len() == 0 && self.state().open_chunk.length == 0;
        if is_empty || !self.state().policy.chunked {
            let mut pieces = self.unsent_head();
            append(&mut pieces, piece);
            return self.send(pieces, Urgency::ThisTick, context);
        }
        let is_first = self.state().open_chunk.length == 0;
        self.state().open_chunk.add(piece);
        if self.state().socket.is_none() {
            return self.send(self.frame_last(None), Urgency::Now, context);
        }
        if is_first {
            let close = |args: &[JsValue], context: &mut Context| {
                Self::of(args.get_or_undefined(0), context)?.send_open_chunk(context)
            };
            next_tick_native(close, &[self.value()], context);
        }
        Ok((self.unsent_bytes(context)? as f64)
            < self.object.read(js_string!("writableHighWaterMark"), context)?.to_number(context)?)
    }

    pub(super) fn send_open_chunk(&self, context: &mut Context) -> JsResult<()> {
        if self.state().open_chunk.length == 0 || self.state().corks > 0 {
            return Ok(());
        }
        let has_room = self.send(self.frame_last(None), Urgency::Now, context)?;
        // A socket that has taken the chunk without complaint will emit no 'drain' of its own.
        if self.state().needs_drain && !self.state().destroyed && (has_room || self.unsent_bytes(context)? == 0) {
            self.emit_drain(context)?;
        }
        Ok(())
    }

    /// Gives the open chunk to a socket that is about to be destroyed, which then fails its callbacks in their turn.
    pub(super) fn hand_over_open_chunk(&self, context: &mut Context) -> JsResult<()> {
        if self.state().open_chunk.length == 0 || self.state().corks > 0 {
            return Ok(());
        }
        self.send(self.frame_last(None), Urgency::ThisTick, context).map(drop)
    }

    /// All that has not been sent: the head, then the open chunk or plain body with `last` at its end.
    pub(super) fn frame_last(&self, last: Option<Piece>) -> Pieces {
        let mut pieces = self.unsent_head();
        let mut state = self.state();
        match last {
            Some(last) if state.policy.chunked => state.open_chunk.add(last),
            Some(last) => append(&mut pieces, last),
            None => {}
        }
        let mut chunk = std::mem::take(&mut state.open_chunk);
        // An empty chunk would end the body.
        if chunk.length > 0 {
            append_bytes(&mut pieces, &chunk.size_line());
            chunk.pieces.drain(..).for_each(|piece| append(&mut pieces, piece));
            append_bytes(&mut pieces, b"\r\n");
        }
        pieces
    }
}
