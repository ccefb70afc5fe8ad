//! The `URLSearchParams` class and its iterators.

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::{Listing, Properties};
use minode_host::{
    Class, Exports, Hidden, HiddenState, Receiver, This, call_method, errors, library, prototype_for, validate,
};
use url::form_urlencoded;

use super::{required, text, usv};

type Pairs = Vec<(String, String)>;

#[derive(Trace, Finalize, JsData)]
struct Params {
    pairs: Pairs,
    /// The `URL` whose query these are.
    owner: Option<JsObject>,
}

#[derive(Clone, Copy)]
enum Yields {
    Keys,
    Values,
    Entries,
}

#[derive(Clone, Trace, Finalize, JsData)]
struct Cursor {
    params: JsValue,
    #[unsafe_ignore_trace]
    yields: Yields,
    index: usize,
}

impl HiddenState for Params {
    const CLASS: &'static str = "URLSearchParams";
}

impl HiddenState for Cursor {
    const CLASS: &'static str = "URLSearchParamsIterator";
}

fn parse(query: &str) -> Pairs {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

fn join(pairs: &Pairs) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

pub(super) fn serialize(params: &JsObject) -> String {
    Hidden::<Params>::peek(params, |params| join(&params.pairs)).unwrap_or_default()
}

pub(super) fn replace(params: &JsObject, query: &str) {
    if let Some(params) = Hidden::<Params>::own(&params.clone().into()) {
        params.state().pairs = parse(query);
    }
}

pub(super) fn owned_by(owner: JsObject, query: &str, context: &Context) -> JsObject {
    let prototype = super::prototype(|prototypes| &prototypes.params);
    Hidden::private(prototype, Params { pairs: parse(query), owner: Some(owner) }, context).object.clone()
}

fn read<T>(this: &JsValue, context: &mut Context, look: impl FnOnce(&Pairs) -> T) -> JsResult<T> {
    let found = this.as_object().and_then(|object| Hidden::<Params>::peek(&object, |params| look(&params.pairs)));
    found.ok_or_else(|| Params::wrong_receiver(context))
}

/// Checks the receiver, then the arguments.
fn arguments<const N: usize>(
    this: &JsValue,
    args: &[JsValue],
    names: [&str; N],
    context: &mut Context,
) -> JsResult<[String; N]> {
    read(this, context, |_| ())?;
    required(args, names, context)
}

fn change(this: &JsValue, edit: impl FnOnce(&mut Pairs)) -> JsValue {
    if let Some(params) = Hidden::<Params>::own(this) {
        let mut params = params.state();
        edit(&mut params.pairs);
        params.owner.iter().for_each(super::class::mark_stale);
    }
    JsValue::undefined()
}

fn construct(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let prototype = prototype_for(new_target, "URLSearchParams", context)?;
    let init = args.get_or_undefined(0);
    let pairs = match init.as_object() {
        Some(object) if object.read(JsSymbol::iterator(), context)?.is_null_or_undefined() => {
            from_record(&object, context)?
        }
        Some(_) => from_sequence(init, context)?,
        None if init.is_undefined() => Vec::new(),
        None => usv(init, context).map(|query| parse(query.strip_prefix('?').unwrap_or(&query)))?,
    };
    Ok(Hidden::private(prototype, Params { pairs, owner: None }, context).value())
}

fn from_record(record: &JsObject, context: &mut Context) -> JsResult<Pairs> {
    let mut pairs = indexmap::IndexMap::new();
    let listing = Listing::of(record, context)?;
    for field in listing.fields() {
        if listing.is_enumerable(field, record, context)? {
            pairs.insert(
                usv(&JsValue::from(&field.key), context)?,
                usv(&listing.read(field, record, context)?, context)?,
            );
        }
    }
    Ok(pairs.into_iter().collect())
}

/// The items of an iterable object.
fn items(value: &JsValue, context: &mut Context) -> JsResult<Option<Vec<JsValue>>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    if !object.read(JsSymbol::iterator(), context)?.is_callable() {
        return Ok(None);
    }
    let array_class = context.intrinsics().constructors().array().constructor();
    call_method(&array_class, "from".into(), std::slice::from_ref(value), context)?.try_js_into(context)
}

fn from_sequence(sequence: &JsValue, context: &mut Context) -> JsResult<Pairs> {
    let Some(entries) = items(sequence, context)? else {
        return Err(errors::ERR_ARG_NOT_ITERABLE.with([&"Query pairs"]).into_js(context));
    };
    let pair = |entry: &JsValue| match items(entry, context)?.as_deref() {
        Some([name, value]) => Ok((usv(name, context)?, usv(value, context)?)),
        _ => Err(errors::ERR_INVALID_TUPLE.into_js(context)),
    };
    entries.iter().map(pair).collect()
}

fn append(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let pair = arguments(this, args, ["name", "value"], context)?;
    Ok(change(this, |pairs| pairs.push(pair.into())))
}

/// The test that `has` and `delete` apply: a name, and perhaps a value.
fn selector(
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<impl Fn(&(String, String)) -> bool + use<>> {
    let [name] = arguments(this, args, ["name"], context)?;
    let value = args.get(1).filter(|value| !value.is_undefined()).map(|value| usv(value, context)).transpose()?;
    Ok(move |pair: &(String, String)| pair.0 == name && value.as_ref().is_none_or(|value| pair.1 == *value))
}

fn delete(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let matches = selector(this, args, context)?;
    Ok(change(this, |pairs| pairs.retain(|pair| !matches(pair))))
}

fn has(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let matches = selector(this, args, context)?;
    read(this, context, |pairs| pairs.iter().any(matches).into())
}

fn get(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [name] = arguments(this, args, ["name"], context)?;
    read(this, context, |pairs| pairs.iter().find(|pair| pair.0 == name).map_or(JsValue::null(), |pair| text(&*pair.1)))
}

fn get_all(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [name] = arguments(this, args, ["name"], context)?;
    let values: Vec<JsValue> =
        read(this, context, |pairs| pairs.iter().filter(|pair| pair.0 == name).map(|pair| text(&*pair.1)).collect())?;
    Ok(JsArray::from_iter(values, context).into())
}

fn set(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [name, value] = arguments(this, args, ["name", "value"], context)?;
    Ok(change(this, |pairs| {
        let first = pairs.iter().position(|pair| pair.0 == name).unwrap_or(pairs.len());
        pairs.retain(|pair| pair.0 != name);
        pairs.insert(first, (name, value));
    }))
}

fn sort(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    arguments(this, args, [], context)?;
    Ok(change(this, |pairs| pairs.sort_by(|left, right| left.0.encode_utf16().cmp(right.0.encode_utf16()))))
}

fn pair_at(params: &JsValue, index: usize, context: &mut Context) -> JsResult<Option<[JsValue; 2]>> {
    read(params, context, |pairs| pairs.get(index).map(|(name, value)| [text(&**name), text(&**value)]))
}

fn for_each(
    This(this): This<JsValue>,
    callback: JsValue,
    receiver: JsValue,
    context: &mut Context,
) -> JsResult<JsValue> {
    read(&this, context, |_| ())?;
    let callback = validate::function(&callback, "callback", context)?;
    let mut index = 0;
    while let Some([name, value]) = pair_at(&this, index, context)? {
        callback.call(&receiver, &[value, name, this.clone()], context)?;
        index += 1;
    }
    Ok(JsValue::undefined())
}

fn iterate(this: &JsValue, yields: Yields, context: &mut Context) -> JsResult<JsValue> {
    read(this, context, |_| ())?;
    let prototype = super::prototype(|prototypes| &prototypes.iterator);
    Ok(Hidden::private(prototype, Cursor { params: this.clone(), yields, index: 0 }, context).value())
}

impl Cursor {
    fn advance(&mut self, context: &mut Context) -> JsResult<Option<JsValue>> {
        let Some([name, value]) = pair_at(&self.params, self.index, context)? else { return Ok(None) };
        self.index += 1;
        Ok(Some(match self.yields {
            Yields::Keys => name,
            Yields::Values => value,
            Yields::Entries => JsArray::from_iter([name, value], context).into(),
        }))
    }
}

fn next(This(this): This<Hidden<Cursor>>, context: &mut Context) -> JsResult<JsValue> {
    let mut cursor = this.state().clone();
    let item = cursor.advance(context)?;
    this.state().index = cursor.index;
    Ok(create_iter_result_object(item.clone().unwrap_or_default(), item.is_none(), context))
}

/// What an iterator has yet to yield, without advancing it.
pub(super) fn remaining_items(iterator: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let mut cursor = Hidden::<Cursor>::from_this(&iterator, context)?.state().clone();
    let items = std::iter::from_fn(|| cursor.advance(context).transpose()).collect::<JsResult<Vec<_>>>()?;
    Ok(JsArray::from_iter(items, context).into())
}

/// The constructor and its prototype.
pub(super) fn define(context: &mut Context) -> JsResult<(JsObject, JsObject)> {
    let Class { constructor: class, prototype } = Class::new("URLSearchParams", 0, construct, context);
    super::brand(&prototype, "URLSearchParams", library::url_inspect::showParams, context)?;
    Exports::on(&prototype, context)
        .accessor("size", |this, _, context| read(this, context, |pairs| pairs.len().into()), None)
        .raw_with_length("append", 2, append)
        .raw_with_length("delete", 1, delete)
        .raw_with_length("get", 1, get)
        .raw_with_length("getAll", 1, get_all)
        .raw_with_length("has", 1, has)
        .raw_with_length("set", 2, set)
        .raw("sort", sort)
        .raw("entries", |this, _, context| iterate(this, Yields::Entries, context))
        .method("forEach", 1, for_each)
        .raw("keys", |this, _, context| iterate(this, Yields::Keys, context))
        .raw("values", |this, _, context| iterate(this, Yields::Values, context))
        .raw("toString", |this, _, context| read(this, context, |pairs| JsString::from(join(pairs)).into()));
    let entries = prototype.read(js_string!("entries"), context)?;
    Exports::on(&prototype, context).enumerable(false).keyed(PropertyKey::from(JsSymbol::iterator()), entries);
    Ok((class, prototype))
}

/// The prototype of the iterators.
pub(super) fn define_iterator(context: &mut Context) -> JsResult<JsObject> {
    let prototype = minode_host::new_object(context);
    prototype.set_prototype(Some(context.intrinsics().constructors().iterator().prototype()));
    super::brand(&prototype, "URLSearchParams Iterator", library::url_inspect::showIterator, context)?;
    Exports::on(&prototype, context).function("next", next).finish()
}
