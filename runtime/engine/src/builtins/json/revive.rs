//! `JSON.parse` with a reviver.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};

use super::enumerable;
use super::parse::{Sources, parse};
use crate::builtins::array::is_array;
use crate::helpers::MAX_DEPTH;
use crate::objects;
use crate::patch::{length_of, plain_object, stack_overflow, visible};
use crate::properties::Listing;
use crate::text::substring;

pub(super) fn parse_and_revive(text: &JsString, reviver: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let mut sources = Sources::default();
    let root = plain_object(context);
    root.insert_property(js_string!(), visible(parse(text, Some(&mut sources), context)?));
    Revival { text, reviver, sources }.revive(&root, js_string!().into(), 0, context)
}

struct Revival<'a> {
    text: &'a JsString,
    reviver: &'a JsObject,
    sources: Sources,
}

impl Revival<'_> {
    fn revive(&self, holder: &JsObject, key: PropertyKey, depth: usize, context: &mut Context) -> JsResult<JsValue> {
        if depth > MAX_DEPTH {
            return Err(stack_overflow());
        }
        let value = holder.get(key.clone(), context)?;
        let details = plain_object(context);
        if let Some(object) = value.as_object() {
            self.revive_members(&object, depth + 1, context)?;
        } else if let Some((parsed, source)) = self.sources.get(&((depth > 0).then(|| holder.clone()), key.clone()))
            && JsValue::same_value(parsed, &value)
        {
            details.insert_property(js_string!("source"), visible(substring(self.text, source.clone())));
        }
        self.reviver.call(&holder.clone().into(), &[key.into(), value, details.into()], context)
    }

    fn revive_members(&self, object: &JsObject, depth: usize, context: &mut Context) -> JsResult<()> {
        let this = JsValue::from(object.clone());
        let mut listing = None;
        let keys: Box<dyn Iterator<Item = PropertyKey>> = if is_array(&this, context)? {
            Box::new((0..length_of(object, context)?).map(PropertyKey::from))
        } else {
            Box::new(
                enumerable(listing.insert(Listing::of(object, context)?), object, context)?
                    .into_iter()
                    .map(|field| field.key.clone()),
            )
        };
        for key in keys {
            let revived = self.revive(object, key.clone(), depth, context)?;
            if revived.is_undefined() {
                objects::delete(object, &key, context)?;
            } else {
                object.create_data_property(key, revived, context)?;
            }
        }
        Ok(())
    }
}
