//! Replacing matches in a string, by a function's results or a template with `$` patterns.

use std::ops::Range;

use boa_engine::string::JsStr;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};

use super::program::Captures;
use crate::patch::{new_object, visible};
use crate::text::{TextBuilder, find, part, substring};

pub(crate) enum Replacement {
    Function(JsObject),
    Template(JsString),
}

pub(super) fn captured(input: &JsString, range: &Option<Range<usize>>) -> JsValue {
    range.clone().map_or_else(JsValue::undefined, |range| substring(input, range).into())
}

/// The `groups` of a match: an object with what `describe` makes of each named group, if there are any.
pub(super) fn named_groups(
    found: &Captures,
    context: &mut Context,
    describe: impl Fn(&Option<Range<usize>>, &mut Context) -> JsValue,
) -> JsValue {
    if found.named.is_empty() {
        return JsValue::undefined();
    }
    let groups = new_object(None, context);
    for (name, range) in &found.named {
        groups.insert_property(name.clone(), visible(describe(range, context)));
    }
    groups.into()
}

impl Replacement {
    pub(crate) fn new(value: &JsValue, context: &mut Context) -> JsResult<Self> {
        value
            .as_callable()
            .map_or_else(|| value.to_string(context).map(Self::Template), |function| Ok(Self::Function(function)))
    }

    /// `matches` are in order and do not overlap.
    pub(crate) fn apply(
        &self,
        input: &JsString,
        matches: impl Iterator<Item = Captures>,
        context: &mut Context,
    ) -> JsResult<JsString> {
        let mut matches = matches.peekable();
        if matches.peek().is_none() {
            return Ok(input.clone());
        }
        let (mut out, mut copied) = (TextBuilder::new(), 0);
        for found in matches {
            out.push(part(input.as_str(), copied..found.whole.start));
            match self {
                Self::Template(template) => expand(template.as_str(), input.as_str(), &found, &mut out)?,
                Self::Function(function) => out.try_push(call(function, input, &found, context)?.as_str())?,
            }
            copied = found.whole.end;
        }
        out.try_push(part(input.as_str(), copied..input.len()))?;
        Ok(out.finish())
    }
}

fn call(function: &JsObject, input: &JsString, found: &Captures, context: &mut Context) -> JsResult<JsString> {
    let mut args = vec![substring(input, found.whole.clone()).into()];
    args.extend(found.groups.iter().map(|range| captured(input, range)));
    args.extend([found.whole.start.into(), input.clone().into()]);
    args.extend(Some(named_groups(found, context, |range, _| captured(input, range))).filter(JsValue::is_object));
    function.call(&JsValue::undefined(), &args, context)?.to_string(context)
}

fn expand(template: JsStr<'_>, input: JsStr<'_>, found: &Captures, out: &mut TextBuilder) -> JsResult<()> {
    let mut copied = 0;
    while let Some(dollar) = find(template, JsStr::latin1(b"$"), copied) {
        out.push(part(template, copied..dollar));
        let rest = part(template, dollar + 1..template.len());
        copied = dollar + 1;
        match reference(rest, input.len(), found) {
            Some((length, range)) => {
                out.try_push(part(input, range.unwrap_or_default()))?;
                copied += length;
            }
            None => {
                out.push_ascii("$");
                copied += usize::from(rest.get(0) == Some(b'$'.into()));
            }
        }
    }
    out.try_push(part(template, copied..template.len()))
}

/// The length of the reference that follows a `$`, and the part of the input that it stands for.
fn reference(rest: JsStr<'_>, input_length: usize, found: &Captures) -> Option<(usize, Option<Range<usize>>)> {
    let digit = |index: usize| char::from_u32(rest.get(index)?.into())?.to_digit(10).map(|digit| digit as usize);
    let group = |length, number: usize| Some((length, found.groups.get(number.checked_sub(1)?)?.clone()));
    match u8::try_from(rest.get(0)?).ok()? {
        b'&' => Some((1, Some(found.whole.clone()))),
        b'`' => Some((1, Some(0..found.whole.start))),
        b'\'' => Some((1, Some(found.whole.end..input_length))),
        b'<' if !found.named.is_empty() => {
            let close = find(rest, JsStr::latin1(b">"), 1)?;
            let named = found.named.iter().find(|(name, _)| *name == part(rest, 1..close));
            Some((close + 1, named.and_then(|(_, range)| range.clone())))
        }
        _ => {
            let first = digit(0)?;
            digit(1).and_then(|second| group(2, first * 10 + second)).or_else(|| group(1, first))
        }
    }
}
