//! `exec`, and the methods built on it. While a script has not replaced `exec`, they skip its result arrays.

use std::ops::Range;
use std::rc::Rc;

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, js_string};

use super::program::{Captures, Program};
use super::replacement::{Replacement, captured, named_groups};
use super::{program_of, receiver};
use crate::builtins::string::split_limit;
use crate::calls::Callable;
use crate::patch::{Patch, new_array, visible};
use crate::private_fields::header;
use crate::properties::Properties;
use crate::realm::engine;
use crate::text::substring;

pub(super) fn install(context: &Context) {
    let regexp = context.intrinsics().constructors().regexp();
    Patch::new(regexp.prototype(), context)
        .replace("exec", exec)
        .wrap("test", test)
        .wrap(JsSymbol::r#match(), match_all_or_first)
        .wrap(JsSymbol::replace(), replace)
        .wrap(JsSymbol::split(), split);

    let constructor = Patch::new(regexp.constructor(), context);
    for (group, name) in ["$1", "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9"].into_iter().enumerate() {
        let get = move |_: &JsValue, _: &[JsValue], context: &mut Context| {
            last(context, |found, _| found.groups.get(group)?.clone())
        };
        constructor.add_getter(name, NativeFunction::from_copy_closure(get));
    }
    for name in ["input", "$_"] {
        let get =
            NativeFunction::from_fn_ptr(|_, _, context| Ok(engine(context).regexps.last_input.borrow().clone().into()));
        let set = NativeFunction::from_fn_ptr(|_, args, context| {
            let input = args.get_or_undefined(0).to_string(context)?;
            engine(context).regexps.last_input.replace(input);
            Ok(JsValue::undefined())
        });
        constructor.add_accessor(name, get, Some(set));
    }
    let parts: [([&str; 2], NativeFunctionPointer); 4] = [
        (["lastMatch", "$&"], |_, _, context| last(context, |found, _| Some(found.whole.clone()))),
        (["lastParen", "$+"], |_, _, context| last(context, |found, _| found.groups.last()?.clone())),
        (["leftContext", "$`"], |_, _, context| last(context, |found, _| Some(0..found.whole.start))),
        (["rightContext", "$'"], |_, _, context| last(context, |found, length| Some(found.whole.end..length))),
    ];
    for (names, get) in parts {
        constructor
            .add_getter(names[0], NativeFunction::from_fn_ptr(get))
            .add_getter(names[1], NativeFunction::from_fn_ptr(get));
    }
}

/// A part of the latest match, for `RegExp.$1` and its like.
fn last(context: &Context, pick: impl Fn(&Captures, usize) -> Option<Range<usize>>) -> JsResult<JsValue> {
    let engine = engine(context);
    let last = engine.regexps.last_match.borrow();
    let text = last.as_ref().and_then(|(input, found)| Some(substring(input, pick(found, input.len())?)));
    Ok(text.unwrap_or_default().into())
}

fn remember(input: &JsString, found: Captures, context: &Context) {
    engine(context).regexps.remember(input, found);
}

/// The next match, as `lastIndex` and the flags direct.
fn step(regexp: &JsObject, program: &Program, input: &JsString, context: &mut Context) -> JsResult<Option<Captures>> {
    let last_index = regexp.read(js_string!("lastIndex"), context)?.to_length(context)?;
    if !program.has(b'g') && !program.has(b'y') {
        return Ok(program.find(input, 0));
    }
    let found = program.find(input, last_index as usize);
    regexp.set(js_string!("lastIndex"), found.as_ref().map_or(0, |found| found.whole.end), true, context)?;
    Ok(found)
}

/// Every match of a global pattern.
fn all(regexp: &JsObject, program: &Program, input: &JsString, context: &mut Context) -> JsResult<Vec<Captures>> {
    regexp.set(js_string!("lastIndex"), 0, true, context)?;
    let mut matches = Vec::new();
    let mut start = 0;
    while let Some(found) = program.find(input, start) {
        start = if found.whole.is_empty() { program.advance(input, found.whole.end) } else { found.whole.end };
        matches.push(found);
    }
    if let Some(found) = matches.last() {
        remember(input, found.clone(), context);
    }
    Ok(matches)
}

fn exec(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (regexp, program) = receiver(this, "exec", context)?;
    let input = args.get_or_undefined(0).to_string(context)?;
    let Some(found) = step(&regexp, &program, &input, context)? else { return Ok(JsValue::null()) };
    let result = describe_groups(&found, context, |range, _| captured(&input, range));
    result.insert_property(js_string!("index"), visible(found.whole.start));
    result.insert_property(js_string!("input"), visible(input.clone()));
    result.insert_property(
        js_string!("groups"),
        visible(named_groups(&found, context, |range, _| captured(&input, range))),
    );
    if program.has(b'd') {
        let indices = describe_groups(&found, context, bounds);
        indices.insert_property(js_string!("groups"), visible(named_groups(&found, context, bounds)));
        result.insert_property(js_string!("indices"), visible(indices));
    }
    remember(&input, found, context);
    Ok(result.into())
}

fn bounds(range: &Option<Range<usize>>, context: &mut Context) -> JsValue {
    range
        .as_ref()
        .map_or_else(JsValue::undefined, |range| new_array([range.start.into(), range.end.into()], context).into())
}

fn describe_groups(
    found: &Captures,
    context: &mut Context,
    describe: impl Fn(&Option<Range<usize>>, &mut Context) -> JsValue,
) -> JsObject {
    let whole = Some(found.whole.clone());
    let items: Vec<_> = std::iter::once(&whole).chain(&found.groups).map(|range| describe(range, context)).collect();
    new_array(items, context)
}

/// A regular expression that has no property of its own but `lastIndex`, and is of no subclass.
fn plain(this: &JsValue, context: &mut Context) -> JsResult<Option<(JsObject, Rc<Program>)>> {
    let prototype = context.intrinsics().constructors().regexp().prototype();
    let regexp = this
        .as_object()
        .filter(|regexp| regexp.prototype() == Some(prototype) && header(&regexp.borrow()).storage.slots.len() == 1);
    let Some(regexp) = regexp else { return Ok(None) };
    Ok(program_of(&regexp, context)?.map(|program| (regexp, program)))
}

/// A [`plain`] one, while no script has changed what it inherits.
fn unmodified(this: &JsValue, context: &mut Context) -> JsResult<Option<(JsObject, Rc<Program>)>> {
    let prototype = context.intrinsics().constructors().regexp().prototype();
    let is_intact =
        header(&prototype.borrow()).storage.slots.starts_with(&engine(context).originals.regexp.prototype_slots);
    if is_intact { plain(this, context) } else { Ok(None) }
}

fn test(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some((regexp, program)) = plain(this, context)? else { return original.run(this, args, context) };
    let exec = regexp.read(js_string!("exec"), context)?.as_callable();
    if exec.is_some_and(|exec| exec != engine(context).originals.regexp.exec) {
        return original.run(this, args, context);
    }
    let input = args.get_or_undefined(0).to_string(context)?;
    let found = step(&regexp, &program, &input, context)?;
    Ok(found.map(|found| remember(&input, found, context)).is_some().into())
}

fn match_all_or_first(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some((regexp, program)) = unmodified(this, context)? else { return original.run(this, args, context) };
    if !program.has(b'g') {
        return exec(this, args, context);
    }
    let input = args.get_or_undefined(0).to_string(context)?;
    let matches = all(&regexp, &program, &input, context)?;
    if matches.is_empty() {
        return Ok(JsValue::null());
    }
    Ok(new_array(matches.into_iter().map(|found| substring(&input, found.whole).into()), context).into())
}

fn replace(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some((regexp, program)) = unmodified(this, context)? else { return original.run(this, args, context) };
    let input = args.get_or_undefined(0).to_string(context)?;
    let replacement = Replacement::new(args.get_or_undefined(1), context)?;
    let matches = if program.has(b'g') {
        all(&regexp, &program, &input, context)?
    } else {
        step(&regexp, &program, &input, context)?.into_iter().collect()
    };
    // A replacing function may read `RegExp.$1` for its own match.
    let engine = engine(context);
    let remembered = matches.into_iter().inspect(|found| engine.regexps.remember(&input, found.clone()));
    Ok(replacement.apply(&input, remembered, context)?.into())
}

fn split(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some((_, program)) = unmodified(this, context)? else { return original.run(this, args, context) };
    let input = args.get_or_undefined(0).to_string(context)?;
    let limit = split_limit(args.get_or_undefined(1), context)?;
    let mut pieces = Vec::new();
    let (mut piece_start, mut from) = (0, 0);
    while pieces.len() < limit
        && let Some(found) = program.scan(&input, from).filter(|found| found.whole.start < input.len())
    {
        if found.whole.end == piece_start {
            from = program.advance(&input, from);
            continue;
        }
        pieces.push(substring(&input, piece_start..found.whole.start).into());
        pieces.extend(found.groups.iter().map(|range| captured(&input, range)));
        (piece_start, from) = (found.whole.end, found.whole.end);
    }
    if !input.is_empty() || program.scan(&input, 0).is_none() {
        pieces.push(substring(&input, piece_start..input.len()).into());
    }
    pieces.truncate(limit);
    Ok(new_array(pieces, context).into())
}
