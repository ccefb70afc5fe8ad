//! `+=` on strings in amortised constant time.
//!
//! Boa's strings are flat, but one can be a view of the start of another. A string that keeps growing becomes a view of
//! a longer buffer, and later pieces are written into the part that no view covers yet.

use std::cell::RefCell;

use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};

use crate::memory::note_allocation;
use crate::text::{TextBuilder, check_length};

/// Shorter strings are cheaper to copy.
const SHORTEST_BUFFERED: usize = 512;
/// How many strings can be growing at once.
const BUFFERS: usize = 8;

struct Buffer {
    text: JsString,
    used: usize,
}

thread_local! {
    /// From the least recently used.
    static GROWING: RefCell<Vec<Buffer>> = const { RefCell::new(Vec::new()) };
}

fn address(text: JsStr<'_>) -> usize {
    match text.variant() {
        JsStrVariant::Latin1(units) => units.as_ptr().addr(),
        JsStrVariant::Utf16(units) => units.as_ptr().addr(),
    }
}

impl Buffer {
    /// `left` and `right`, with `spare` units of room after them.
    fn new(left: JsStr<'_>, right: JsStr<'_>, spare: usize) -> Self {
        let room = vec![0; spare];
        Self { text: JsString::concat_array(&[left, right, JsStr::latin1(&room)]), used: left.len() + right.len() }
    }

    fn ends_with(&self, view: &JsString) -> bool {
        view.len() == self.used && address(view.as_str()) == address(self.text.as_str())
    }

    /// Returns whether `piece` fitted.
    fn extend(&mut self, piece: JsStr<'_>) -> bool {
        let is_latin1 = self.text.as_str().is_latin1();
        if piece.len() > self.text.len() - self.used || (is_latin1 && !piece.is_latin1()) {
            return false;
        }
        let start = address(self.text.as_str());
        let raw = self.text.clone().into_raw();
        let units = raw.as_ptr().with_addr(start);
        // SAFETY: `raw` is the whole allocation of a string made in `new`, which scripts see only through views of its
        // first `used` units. The units written lie after those and inside the string, and `piece` is not among them.
        // `from_raw` takes back the reference that `into_raw` gave up.
        unsafe {
            match piece.variant() {
                JsStrVariant::Latin1(bytes) if is_latin1 => {
                    units.cast::<u8>().add(self.used).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
                }
                _ => piece
                    .iter()
                    .enumerate()
                    .for_each(|(index, unit)| units.cast::<u16>().add(self.used + index).write(unit)),
            }
            drop(JsString::from_raw(raw));
        }
        self.used += piece.len();
        true
    }
}

fn concatenate(left: &JsString, right: &JsString) -> JsString {
    // A wide string of narrow characters would otherwise widen the whole buffer.
    let mut narrowed = TextBuilder::new();
    let right = if left.as_str().is_latin1() && !right.as_str().is_latin1() {
        narrowed.push(right.as_str());
        narrowed.as_str()
    } else {
        right.as_str()
    };
    GROWING.with_borrow_mut(|growing| {
        let buffer = match growing.iter().position(|buffer| buffer.ends_with(left)).map(|index| growing.remove(index)) {
            Some(mut buffer) => {
                if !buffer.extend(right) {
                    buffer = Buffer::new(left.as_str(), right, left.len() / 2);
                }
                buffer
            }
            // Only a string that is extended twice is given room.
            None => {
                growing.retain(|buffer| buffer.text.refcount() != Some(1));
                growing.drain(..(growing.len() + 1).saturating_sub(BUFFERS));
                Buffer::new(left.as_str(), right, 0)
            }
        };
        let view = buffer.text.slice(0, buffer.used);
        growing.push(buffer);
        view
    })
}

/// `left + right`.
pub(crate) fn append(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (left, right) = (args.get_or_undefined(0), args.get_or_undefined(1));
    let Some(left) = left.as_string().filter(|text| text.len() >= SHORTEST_BUFFERED) else {
        return left.add(right, context);
    };
    let right = right.to_primitive(context, PreferredType::Default)?.to_string(context)?;
    append_text(&left, &right).map(JsValue::from)
}

/// `left + right`, for a string that may go on growing.
pub fn append_text(left: &JsString, right: &JsString) -> JsResult<JsString> {
    check_length(left.len() + right.len())?;
    if left.len() < SHORTEST_BUFFERED {
        return Ok(JsString::concat(left.as_str(), right.as_str()));
    }
    note_allocation(left.len());
    Ok(concatenate(left, right))
}
