//! A compiled pattern, and matching it against engine strings.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use boa_engine::string::JsStrVariant;
use boa_engine::{JsNativeError, JsResult, JsString};
use regress::{Flags, Regex};

/// Shorter inputs are widened afresh for each match.
const SHORTEST_REMEMBERED: usize = 128;
const REMEMBERED_INPUTS: usize = 4;

thread_local! {
    /// Long Latin-1 inputs with their UTF-16 forms, which the matcher needs, from the least recently widened.
    static WIDENED: RefCell<Vec<(JsString, Vec<u16>)>> = const { RefCell::new(Vec::new()) };
}

/// One match.
#[derive(Clone)]
pub(crate) struct Captures {
    pub(super) whole: Range<usize>,
    pub(super) groups: Vec<Option<Range<usize>>>,
    pub(super) named: Vec<(JsString, Option<Range<usize>>)>,
}

impl Captures {
    pub(crate) fn whole(whole: Range<usize>) -> Self {
        Self { whole, groups: Vec::new(), named: Vec::new() }
    }
}

pub(super) struct Program {
    pub(super) source: JsString,
    pub(super) flags: JsString,
    scanning: Regex,
    /// The matcher cannot be told to try one position only. With an empty last alternative it never goes further.
    anchored: OnceCell<Option<Regex>>,
    is_anchored: bool,
}

fn compile(head: &str, source: &JsString, tail: &str, flags: &JsString) -> Result<Regex, regress::Error> {
    let mut options = Flags::new(flags.iter().map(u32::from));
    options.unicode_sets = flags.contains(b'v');
    let pattern = super::spelling::spell(source, flags);
    Regex::from_unicode(head.bytes().map(u32::from).chain(pattern).chain(tail.bytes().map(u32::from)), options)
}

/// Whether every alternative of a pattern starts with `^`, in the simple case that it has only one.
fn starts_at_beginning(source: &JsString) -> bool {
    let mut units = source.iter().map(|unit| u8::try_from(unit).unwrap_or(0));
    let (mut depth, mut in_class) = (0_u32, false);
    if units.next() != Some(b'^') {
        return false;
    }
    while let Some(unit) = units.next() {
        match unit {
            b'\\' => drop(units.next()),
            b'[' | b']' => in_class = unit == b'[',
            _ if in_class => {}
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'|' if depth == 0 => return false,
            _ => {}
        }
    }
    true
}

impl Program {
    pub(super) fn new(source: JsString, flags: JsString) -> JsResult<Rc<Self>> {
        let scanning = compile("", &source, "", &flags).map_err(|error| {
            let (source, flags) = (source.to_std_string_lossy(), flags.to_std_string_lossy());
            JsNativeError::syntax().with_message(format!("Invalid regular expression: /{source}/{flags}: {error}"))
        })?;
        let is_anchored = flags.contains(b'y') || (!flags.contains(b'm') && starts_at_beginning(&source));
        Ok(Rc::new(Self { source, flags, scanning, anchored: OnceCell::new(), is_anchored }))
    }

    pub(super) fn has(&self, flag: u8) -> bool {
        self.flags.contains(flag)
    }

    fn is_unicode(&self) -> bool {
        self.has(b'u') || self.has(b'v')
    }

    /// The first match at or after `start`, or exactly there if the pattern is sticky.
    pub(super) fn find(&self, input: &JsString, start: usize) -> Option<Captures> {
        if !self.is_anchored {
            return self.scan(input, start);
        }
        let Some(anchored) = self.anchored.get_or_init(|| compile("(?:", &self.source, ")|()", &self.flags).ok())
        else {
            return self.scan(input, start).filter(|found| found.whole.start == start);
        };
        let mut found = self.run(anchored, input, start)?;
        found.groups.pop().flatten().is_none().then_some(found)
    }

    /// The first match at or after `start`, sticky or not.
    pub(super) fn scan(&self, input: &JsString, start: usize) -> Option<Captures> {
        self.run(&self.scanning, input, start)
    }

    fn run(&self, regex: &Regex, input: &JsString, start: usize) -> Option<Captures> {
        if start > input.len() {
            return None;
        }
        let found = match input.variant() {
            JsStrVariant::Utf16(units) if self.is_unicode() => regex.find_from_utf16(units, start).next(),
            JsStrVariant::Utf16(units) => regex.find_from_ucs2(units, start).next(),
            JsStrVariant::Latin1(bytes) => {
                with_widened(input, bytes, |units| regex.find_from_ucs2(units, start).next())
            }
        }?;
        let named = found.named_groups().map(|(name, range)| (name.into(), range)).collect();
        Some(Captures { whole: found.range, groups: found.captures, named })
    }

    /// Where to go on from after an empty match at `index`.
    pub(super) fn advance(&self, input: &JsString, index: usize) -> usize {
        let is_pair = self.is_unicode() && index < input.len() && input.code_point_at(index).as_u32() > 0xffff;
        index + 1 + usize::from(is_pair)
    }
}

/// A tokeniser matches against ever shorter slices of one text, so a slice is looked for inside the remembered inputs.
fn with_widened<R>(input: &JsString, bytes: &[u8], read: impl FnOnce(&[u16]) -> R) -> R {
    if bytes.len() < SHORTEST_REMEMBERED {
        let mut units = [0; SHORTEST_REMEMBERED];
        units.iter_mut().zip(bytes).for_each(|(unit, &byte)| *unit = byte.into());
        return read(&units[..bytes.len()]);
    }
    WIDENED.with_borrow_mut(|widened| {
        for (text, units) in widened.iter().rev() {
            let JsStrVariant::Latin1(known) = text.variant() else { continue };
            let start = bytes.as_ptr().addr().wrapping_sub(known.as_ptr().addr());
            if let Some(units) = units.get(start..).and_then(|rest| rest.get(..bytes.len())) {
                return read(units);
            }
        }
        let units: Vec<u16> = bytes.iter().map(|&byte| byte.into()).collect();
        let result = read(&units);
        widened.retain(|(text, _)| text.refcount() != Some(1));
        widened.drain(..(widened.len() + 1).saturating_sub(REMEMBERED_INPUTS));
        widened.push((input.clone(), units));
        result
    })
}
