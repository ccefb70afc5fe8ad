//! `JSON.parse` and `JSON.stringify`. Boa's are slow, refuse some valid texts and overflow the native stack.

mod parse;
mod revive;
mod stringify;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use crate::patch::{Patch, length_of, own_property};
use crate::realm::engine;

pub(super) fn install(context: &Context) {
    Patch::new(context.intrinsics().objects().json(), context)
        .replace("parse", |_, args, context| {
            let text = args.get_or_undefined(0).to_string(context)?;
            match args.get_or_undefined(1).as_callable() {
                Some(reviver) => revive::parse_and_revive(&text, &reviver, context),
                None => parse_json(&text, context),
            }
        })
        .replace("stringify", stringify::stringify);
}

/// `JSON.parse`.
///
/// # Errors
/// A `SyntaxError` in V8's words.
pub fn parse_json(text: &JsString, context: &mut Context) -> JsResult<JsValue> {
    parse::parse(text, None, context)
}

/// `Object.keys`.
fn enumerable_keys(object: &JsObject, context: &mut Context) -> JsResult<Vec<boa_engine::property::PropertyKey>> {
    if object.is_ordinary() {
        let mut keys = object.own_property_keys(context)?;
        keys.retain(|key| {
            !matches!(key, boa_engine::property::PropertyKey::Symbol(_))
                && own_property(object, key).is_some_and(|property| property.expect_enumerable())
        });
        return Ok(keys);
    }
    let keys = engine(context)
        .originals
        .keys
        .call(&js_string!().into(), &[object.clone().into()], context)?
        .to_object(context)?;
    (0..length_of(&keys, context)?).map(|index| keys.get(index, context)?.to_property_key(context)).collect()
}
