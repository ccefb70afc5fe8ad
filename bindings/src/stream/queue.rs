//! The chunks that a readable stream holds, and cutting reads of any size out of them.

use std::collections::VecDeque;

use boa_engine::{Context, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};

use super::state::Held;
use crate::bytes::{self, Bytes};

/// Which end of the queue a chunk joins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Front,
    Back,
}

/// Each chunk with its size.
#[derive(Default, Trace, Finalize)]
pub(super) struct ReadQueue(Held<VecDeque<(JsValue, usize)>>);

impl ReadQueue {
    pub(super) fn add(&self, chunk: JsValue, size: usize, end: End) {
        self.0.update(|chunks| match end {
            End::Front => chunks.push_front((chunk, size)),
            End::Back => chunks.push_back((chunk, size)),
        });
    }

    pub(super) fn first_size(&self) -> Option<usize> {
        self.0.update(|chunks| chunks.front().map(|(_, size)| *size))
    }

    pub(super) fn pop(&self) -> Option<(JsValue, usize)> {
        self.0.update(VecDeque::pop_front)
    }

    pub(super) fn chunks(&self) -> Vec<JsValue> {
        self.0.update(|chunks| chunks.iter().map(|(chunk, _)| chunk.clone()).collect())
    }

    pub(super) fn clear(&self) {
        self.0.take();
    }

    /// Removes `wanted` bytes or characters. A read within one chunk copies nothing.
    pub(super) fn take(&self, mut wanted: usize, as_text: bool, context: &mut Context) -> JsResult<JsValue> {
        let mut pieces = smallvec::SmallVec::<[JsValue; 1]>::new();
        while wanted > 0
            && let Some((chunk, size)) = self.pop()
        {
            if size > wanted {
                self.add(cut(&chunk, wanted, size, context)?, size - wanted, End::Front);
                pieces.push(cut(&chunk, 0, wanted, context)?);
                break;
            }
            wanted -= size;
            pieces.push(chunk);
        }
        match pieces.as_slice() {
            [] => Ok(JsValue::null()),
            [only] => Ok(only.clone()),
            _ if as_text => join_text(&pieces, context),
            _ => join_bytes(&pieces, context),
        }
    }
}

fn cut(chunk: &JsValue, start: usize, end: usize, context: &mut Context) -> JsResult<JsValue> {
    match Bytes::from_view(chunk, context) {
        Some(bytes) => bytes.slice(start, end).to_buffer(context),
        None => Ok(chunk.to_string(context)?.slice(start, end).into()),
    }
}

pub(super) fn join_text(pieces: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let texts = pieces.iter().map(|piece| piece.to_string(context)).collect::<JsResult<Vec<_>>>()?;
    Ok(JsString::concat_array(&texts.iter().map(JsString::as_str).collect::<Vec<_>>()).into())
}

fn join_bytes(pieces: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut joined = Vec::new();
    for piece in pieces {
        let bytes = Bytes::from_view(piece, context).ok_or_else(|| super::chunk::wrong_type(piece, context))?;
        joined.extend_from_slice(bytes.read(context));
    }
    bytes::new_buffer(joined, context)
}
