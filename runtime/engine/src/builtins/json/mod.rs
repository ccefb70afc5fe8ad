//! `JSON.parse` and `JSON.stringify`. Boa's are slow, refuse some valid texts and overflow the native stack.

mod parse;
mod revive;
mod stringify;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue};
use smallvec::SmallVec;

use crate::patch::Patch;
use crate::properties::{Field, Listing};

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

/// The fields that `Object.keys` would name.
fn enumerable<'a>(
    listing: &'a Listing,
    object: &JsObject,
    context: &mut Context,
) -> JsResult<SmallVec<[&'a Field; 8]>> {
    let mut fields = SmallVec::new();
    for field in listing.fields() {
        if !matches!(field.key, PropertyKey::Symbol(_)) && listing.is_enumerable(field, object, context)? {
            fields.push(field);
        }
    }
    Ok(fields)
}
