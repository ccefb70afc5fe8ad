//! The JSON parser. It keeps its own stack, so nesting is limited only by memory.

use std::ops::Range;

use boa_engine::property::PropertyKey;
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue};
use rustc_hash::FxHashMap;

use crate::patch::{new_array, number, plain_object};
use crate::properties::{Properties, intern};
use crate::text::{TextBuilder, part};

/// How much of the text V8 quotes on each side of an unexpected character.
const QUOTED: usize = 10;

/// For a reviver: each primitive and where it was written, by its container and key. The root has no container.
pub(super) type Sources = FxHashMap<(Option<JsObject>, PropertyKey), (JsValue, Range<usize>)>;

pub(super) fn parse(text: &JsString, sources: Option<&mut Sources>, context: &mut Context) -> JsResult<JsValue> {
    let text = text.as_str();
    match text.variant() {
        JsStrVariant::Latin1(units) => Parser { text, units, at: 0, sources }.document(context),
        JsStrVariant::Utf16(units) => Parser { text, units, at: 0, sources }.document(context),
    }
}

/// A container whose end has not been read yet.
enum Open {
    /// With the sources of its elements, if they are wanted.
    Array(Vec<JsValue>, Vec<Range<usize>>),
    Object(JsObject, PropertyKey),
}

struct Parser<'a, Unit> {
    text: JsStr<'a>,
    units: &'a [Unit],
    at: usize,
    sources: Option<&'a mut Sources>,
}

impl<Unit: Copy + Into<u16>> Parser<'_, Unit> {
    /// The next unit, with everything beyond Latin-1 as 0xff.
    fn peek(&self) -> Option<u8> {
        self.units.get(self.at).map(|&unit| u8::try_from(unit.into()).unwrap_or(u8::MAX))
    }

    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> usize {
        let start = self.at;
        while self.peek().is_some_and(&skips) {
            self.at += 1;
        }
        self.at - start
    }

    fn eat(&mut self, expected: u8) -> bool {
        let is_next = self.peek() == Some(expected);
        self.at += usize::from(is_next);
        is_next
    }

    fn skip_space(&mut self) {
        self.skip_while(|unit| matches!(unit, b' ' | b'\t' | b'\n' | b'\r'));
    }

    fn eat_token(&mut self, expected: u8) -> bool {
        self.skip_space();
        self.eat(expected)
    }

    fn document(&mut self, context: &mut Context) -> JsResult<JsValue> {
        let mut open = Vec::new();
        loop {
            self.skip_space();
            let start = self.at;
            let Some(mut value) = self.start_value(&mut open, context)? else { continue };
            let source = start..self.at;
            loop {
                let Some(container) = open.last_mut() else { return self.end(value, source) };
                if self.add(container, value, source.clone(), context)? {
                    break;
                }
                value = open.pop().map(|container| self.close(container, context)).unwrap_or_default();
            }
        }
    }

    fn end(&mut self, value: JsValue, source: Range<usize>) -> JsResult<JsValue> {
        self.record(None, JsString::default().into(), &value, source);
        self.skip_space();
        if self.peek().is_some() { Err(self.problem("Unexpected non-whitespace character after")) } else { Ok(value) }
    }

    fn record(&mut self, container: Option<&JsObject>, key: PropertyKey, value: &JsValue, source: Range<usize>) {
        if let Some(sources) = self.sources.as_deref_mut().filter(|_| !value.is_object()) {
            sources.insert((container.cloned(), key), (value.clone(), source));
        }
    }

    /// Reads a whole value, or opens a container and returns `None`.
    fn start_value(&mut self, open: &mut Vec<Open>, context: &mut Context) -> JsResult<Option<JsValue>> {
        if self.eat(b'[') {
            if self.eat_token(b']') {
                return Ok(Some(new_array([], context).into()));
            }
            open.push(Open::Array(Vec::new(), Vec::new()));
            return Ok(None);
        }
        if self.eat(b'{') {
            if self.eat_token(b'}') {
                return Ok(Some(plain_object(context).into()));
            }
            open.push(Open::Object(plain_object(context), self.key("Expected property name or '}' in")?));
            return Ok(None);
        }
        Ok(Some(match self.peek() {
            Some(b'"') => self.string(|text| text.into())?.into(),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            Some(b't') => self.word("true", true.into())?,
            Some(b'f') => self.word("false", false.into())?,
            Some(b'n') => self.word("null", JsValue::null())?,
            _ => return Err(self.unexpected()),
        }))
    }

    /// Adds a value to its container, and returns whether another follows.
    fn add(
        &mut self,
        container: &mut Open,
        value: JsValue,
        source: Range<usize>,
        context: &mut Context,
    ) -> JsResult<bool> {
        let continues = self.eat_token(b',');
        match container {
            Open::Array(elements, sources) => {
                elements.push(value);
                sources.extend(self.sources.is_some().then_some(source));
                if !continues && !self.eat(b']') {
                    return Err(self.problem("Expected ',' or ']' after array element in"));
                }
            }
            Open::Object(object, key) => {
                self.record(Some(object), key.clone(), &value, source);
                object.define(&*key, value, context)?;
                if continues {
                    *key = self.key("Expected double-quoted property name in")?;
                } else if !self.eat(b'}') {
                    return Err(self.problem("Expected ',' or '}' after property value in"));
                }
            }
        }
        Ok(continues)
    }

    fn close(&mut self, container: Open, context: &mut Context) -> JsValue {
        match container {
            Open::Object(object, _) => object.into(),
            Open::Array(elements, sources) if sources.is_empty() => new_array(elements, context).into(),
            Open::Array(elements, sources) => {
                let array = new_array(elements.clone(), context);
                for (index, (value, source)) in elements.iter().zip(sources).enumerate() {
                    self.record(Some(&array), index.into(), value, source);
                }
                array.into()
            }
        }
    }

    fn key(&mut self, expected: &str) -> JsResult<PropertyKey> {
        self.skip_space();
        if self.peek() != Some(b'"') {
            return Err(self.problem(expected));
        }
        let key = self.string(intern)?;
        if self.eat_token(b':') { Ok(key.into()) } else { Err(self.problem("Expected ':' after property name in")) }
    }

    fn word(&mut self, word: &str, value: JsValue) -> JsResult<JsValue> {
        if word.bytes().all(|letter| self.eat(letter)) { Ok(value) } else { Err(self.unexpected()) }
    }

    fn digits(&mut self, missing: &str) -> JsResult<()> {
        if self.skip_while(|unit| unit.is_ascii_digit()) == 0 { Err(self.problem(missing)) } else { Ok(()) }
    }

    fn number(&mut self) -> JsResult<JsValue> {
        let start = self.at;
        self.eat(b'-');
        if !self.eat(b'0') {
            self.digits("No number after minus sign in")?;
        } else if self.peek().is_some_and(|unit| unit.is_ascii_digit()) {
            return Err(self.unexpected());
        }
        if self.eat(b'.') {
            self.digits("Unterminated fractional number in")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            let _ = self.eat(b'+') || self.eat(b'-');
            self.digits("Exponent part is missing a number in")?;
        }
        let written: smallvec::SmallVec<[u8; 32]> =
            self.units[start..self.at].iter().map(|&unit| unit.into() as u8).collect();
        Ok(number(fast_float2::parse(written).unwrap_or(f64::NAN)))
    }

    fn string(&mut self, keep: impl Fn(JsStr<'_>) -> JsString) -> JsResult<JsString> {
        self.at += 1;
        let mut unescaped = TextBuilder::new();
        loop {
            let start = self.at;
            self.skip_while(|unit| unit >= b' ' && unit != b'"' && unit != b'\\');
            let plain = part(self.text, start..self.at);
            let is_closed = self.eat(b'"');
            if is_closed && unescaped.len() == 0 && plain.is_latin1() {
                return Ok(keep(plain));
            }
            unescaped.push(plain);
            if is_closed {
                return Ok(unescaped.finish());
            } else if self.eat(b'\\') {
                unescaped.push(JsStr::utf16(&[self.escape()?]));
            } else if self.peek().is_some() {
                return Err(self.problem("Bad control character in string literal in"));
            } else {
                return Err(self.problem("Unterminated string in"));
            }
        }
    }

    fn escape(&mut self) -> JsResult<u16> {
        let unit = match self.peek() {
            Some(unit @ (b'"' | b'\\' | b'/')) => unit,
            Some(b'b') => 0x08,
            Some(b'f') => 0x0c,
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'u') => return self.unicode_escape(),
            Some(_) => return Err(self.problem("Bad escaped character in")),
            None => return Err(self.unexpected()),
        };
        self.at += 1;
        Ok(unit.into())
    }

    fn unicode_escape(&mut self) -> JsResult<u16> {
        let mut unit = 0;
        for _ in 0..4 {
            self.at += 1;
            let digit = self.peek().and_then(|digit| char::from(digit).to_digit(16));
            unit = unit * 16 + digit.ok_or_else(|| self.problem("Bad Unicode escape in"))? as u16;
        }
        self.at += 1;
        Ok(unit)
    }

    fn problem(&self, what: &str) -> JsError {
        let before = &self.units[..self.at];
        let is_break = |&unit: &Unit| unit.into() == u16::from(b'\n');
        let line = before.iter().filter(|unit| is_break(unit)).count() + 1;
        let column = before.iter().rev().take_while(|unit| !is_break(unit)).count() + 1;
        syntax_error(format!("{what} JSON at position {} (line {line} column {column})", self.at))
    }

    fn unexpected(&self) -> JsError {
        let quote = |range: Range<usize>| part(self.text, range).to_std_string_lossy();
        let length = self.units.len();
        let excerpt = match self.peek() {
            None => return syntax_error("Unexpected end of JSON input".to_owned()),
            Some(b'"') => return self.problem("Unexpected string in"),
            Some(b'-' | b'0'..=b'9') => return self.problem("Unexpected number in"),
            _ if length > 4 * QUOTED => {
                let (start, end) = (self.at.saturating_sub(QUOTED), length.min(self.at + QUOTED));
                let dots = |is_cut| if is_cut { "..." } else { "" };
                format!("{}\"{}\"{}", dots(self.at >= QUOTED), quote(start..end), dots(end < length))
            }
            _ => format!("\"{}\"", quote(0..length)),
        };
        if ["\"undefined\"", "\"NaN\"", "\"Infinity\"", "\"[object Object]\""].contains(&excerpt.as_str()) {
            return syntax_error(format!("{excerpt} is not valid JSON"));
        }
        syntax_error(format!("Unexpected token '{}', {excerpt} is not valid JSON", quote(self.at..self.at + 1)))
    }
}

fn syntax_error(message: String) -> JsError {
    JsNativeError::syntax().with_message(message).into()
}
