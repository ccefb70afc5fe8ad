//! Extending a string, at either end, in amortised constant time.
//!
//! Boa's strings are flat, but one can be a view of part of another. A string that keeps growing becomes a view of a
//! longer buffer, and later pieces are written into the parts that no view covers yet.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue};

use crate::memory::note_allocation;
use crate::objects::Leaf;
use crate::private_fields::vm;
use crate::text::{TextBuilder, check_length};

/// Shorter strings are cheaper to copy.
const SHORTEST_BUFFERED: usize = 512;
/// With no more buffers than this, unused ones are looked for whenever one is made.
const FEW_BUFFERS: usize = 8;

/// The end of a string at which a piece is added.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Front,
    Back,
}

struct Buffer {
    text: JsString,
    /// The units that views may cover.
    used: Range<usize>,
    /// Whether it has ever grown at its front and at its back.
    has_grown: [bool; 2],
}

#[derive(Default)]
struct Buffers {
    by_address: BTreeMap<usize, Buffer>,
    /// How many more units may be put in new buffers before the unused ones are looked for.
    allowance: usize,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

fn address(text: JsStr<'_>) -> usize {
    match text.variant() {
        JsStrVariant::Latin1(units) => units.as_ptr().addr(),
        JsStrVariant::Utf16(units) => units.as_ptr().addr(),
    }
}

impl Buffer {
    /// `left` and `right`, with room for half as much again at each end that has grown.
    fn new(left: JsStr<'_>, right: JsStr<'_>, has_grown: [bool; 2]) -> Self {
        let length = left.len() + right.len();
        let room = vec![0; if has_grown == [false; 2] { 0 } else { length / 2 }];
        let [front, back] = has_grown.map(|has_grown| JsStr::latin1(if has_grown { &room } else { &[] }));
        let text = JsString::concat_array(&[front, left, right, back]);
        note_allocation(text.len());
        Self { text, used: front.len()..front.len() + length, has_grown }
    }

    /// Whether `view` covers all of the used units.
    fn is_shown_by(&self, view: JsStr<'_>) -> bool {
        let unit_size = if self.text.as_str().is_latin1() { 1 } else { 2 };
        view.len() == self.used.len() && address(view) == address(self.text.as_str()) + self.used.start * unit_size
    }

    fn view(&self) -> JsString {
        self.text.slice(self.used.start, self.used.end)
    }

    /// Returns whether `piece` fitted.
    fn extend(&mut self, side: Side, piece: JsStr<'_>) -> bool {
        let is_latin1 = self.text.as_str().is_latin1();
        let index = match side {
            Side::Front => self.used.start.checked_sub(piece.len()),
            Side::Back => Some(self.used.end).filter(|end| end + piece.len() <= self.text.len()),
        };
        let Some(index) = index.filter(|_| !is_latin1 || piece.is_latin1()) else { return false };
        let raw = self.text.clone().into_raw();
        let units = raw.as_ptr().with_addr(address(self.text.as_str()));
        // SAFETY: `raw` is the whole allocation of a string made in `new`, which scripts see only through views of its
        // `used` units. The units written lie outside those and inside the string, so `piece` is not among them.
        // `from_raw` takes back the reference that `into_raw` gave up.
        unsafe {
            match piece.variant() {
                JsStrVariant::Latin1(bytes) if is_latin1 => {
                    units.cast::<u8>().add(index).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
                }
                _ => piece.iter().enumerate().for_each(|(at, unit)| units.cast::<u16>().add(index + at).write(unit)),
            }
            drop(JsString::from_raw(raw));
        }
        self.used = self.used.start.min(index)..self.used.end.max(index + piece.len());
        true
    }
}

impl Buffers {
    /// Joins two strings, of which the one opposite `side` may be the view of a buffer.
    fn join(&mut self, left: JsStr<'_>, right: JsStr<'_>, side: Side) -> JsString {
        let (growing, piece) = if side == Side::Back { (left, right) } else { (right, left) };
        // Only a string that is extended twice is given room.
        let mut has_grown = [false; 2];
        if let Some((&start, buffer)) = self.by_address.range_mut(..=address(growing)).next_back()
            && buffer.is_shown_by(growing)
        {
            if buffer.extend(side, piece) {
                return buffer.view();
            }
            has_grown = buffer.has_grown;
            has_grown[side as usize] = true;
            self.by_address.remove(&start);
        }
        self.keep(Buffer::new(left, right, has_grown))
    }

    fn keep(&mut self, buffer: Buffer) -> JsString {
        self.allowance = self.allowance.saturating_sub(buffer.text.len());
        if self.allowance == 0 || self.by_address.len() <= FEW_BUFFERS {
            self.by_address.retain(|_, buffer| buffer.text.refcount() != Some(1));
            self.allowance = self.by_address.len() * SHORTEST_BUFFERED * FEW_BUFFERS;
        }
        let view = buffer.view();
        self.by_address.insert(address(buffer.text.as_str()), buffer);
        view
    }
}

/// `left + right`, for any two values.
pub(crate) fn append(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (left, right) = (args.get_or_undefined(0), args.get_or_undefined(1));
    if !left.is_string() && !right.is_string() {
        return left.add(right, context);
    }
    let mut to_text = |value: &JsValue| match value.as_string() {
        Some(text) => Ok(text),
        None => value.to_primitive(context, PreferredType::Default)?.to_string(context),
    };
    append_text(&to_text(left)?, &to_text(right)?).map(JsValue::from)
}

/// [`append`] of two numbers or two strings.
pub(crate) struct Sum;

impl Leaf for Sum {
    const NAME: &str = "append";

    #[inline]
    fn answer(count: usize, context: &mut Context) -> Option<JsValue> {
        let [left, right] = vm::arguments(count, context) else { return None };
        if left.is_number() && right.is_number() {
            return left.clone().add(&right.clone(), context).ok();
        }
        append_text(&left.as_string()?, &right.as_string()?).ok().map(JsValue::from)
    }
}

/// `left + right`, for a string that may go on growing.
pub fn append_text(left: &JsString, right: &JsString) -> JsResult<JsString> {
    check_length(left.len() + right.len())?;
    if left.is_empty() || right.is_empty() {
        return Ok(if left.is_empty() { right } else { left }.clone());
    }
    let (side, growing, piece) =
        if left.len() >= right.len() { (Side::Back, left, right) } else { (Side::Front, right, left) };
    if growing.len() < SHORTEST_BUFFERED {
        return Ok(JsString::concat(left.as_str(), right.as_str()));
    }
    // A wide string of narrow characters would otherwise widen the whole buffer.
    let mut narrowed = TextBuilder::new();
    let piece = if growing.as_str().is_latin1() && !piece.as_str().is_latin1() {
        narrowed.push(piece.as_str());
        narrowed.as_str()
    } else {
        piece.as_str()
    };
    let (left, right) = if side == Side::Back { (growing.as_str(), piece) } else { (piece, growing.as_str()) };
    Ok(BUFFERS.with_borrow_mut(|buffers| buffers.join(left, right, side)))
}
