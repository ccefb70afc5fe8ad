//! `Object.keys`, `values`, `entries` and `assign`, for which Boa lists a shape's keys anew and looks each up by name.

use std::rc::Rc;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use crate::calls::Callable;
use crate::patch::{Patch, new_array};
use crate::private_fields::header;
use crate::properties::{Field, Listing, assign_strictly};

/// Two objects of this size together still have a shared shape.
const MOST_SLOTS: usize = 256;

pub(super) fn install(context: &Context) {
    Patch::new(context.intrinsics().constructors().object().constructor(), context)
        .wrap("assign", assign)
        .wrap("entries", |this, args, original, context| list(Part::Entry, this, args, original, context))
        .wrap("keys", |this, args, original, context| list(Part::Key, this, args, original, context))
        .wrap("values", |this, args, original, context| list(Part::Value, this, args, original, context));
}

#[derive(Clone, Copy)]
enum Part {
    Key,
    Value,
    Entry,
}

/// Whether the caches can know the object by its shape.
fn is_record(object: &JsObject) -> bool {
    let inner = object.borrow();
    object.is_ordinary() && inner.shape().is_shared() && header(&inner).storage.slots.len() <= MOST_SLOTS
}

fn listed(value: &JsValue, context: &mut Context) -> JsResult<Option<(JsObject, Rc<Listing>)>> {
    let Some(object) = value.as_object().filter(is_record) else { return Ok(None) };
    Listing::of(&object, context).map(|listing| Some((object, listing)))
}

fn list(part: Part, this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some((object, listing)) = listed(args.get_or_undefined(0), context)? else {
        return original.run(this, args, context);
    };
    let mut items = Vec::with_capacity(listing.fields().len());
    for field in listing.fields().iter().filter(|field| !matches!(field.key, PropertyKey::Symbol(_))) {
        if !listing.is_enumerable(field, &object, context)? {
            continue;
        }
        items.push(match part {
            Part::Key => name_of(field, context)?,
            Part::Value => listing.read(field, &object, context)?,
            Part::Entry => {
                new_array([name_of(field, context)?, listing.read(field, &object, context)?], context).into()
            }
        });
    }
    Ok(new_array(items, context).into())
}

fn name_of(field: &Field, context: &mut Context) -> JsResult<JsValue> {
    JsValue::from(&field.key).to_string(context).map(JsValue::from)
}

fn assign(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(target) = args.first().and_then(JsValue::as_object) else { return original.run(this, args, context) };
    for source in &args[1..] {
        let Some((object, listing)) = listed(source, context)?.filter(|_| is_record(&target)) else {
            original.run(this, &[args[0].clone(), source.clone()], context)?;
            continue;
        };
        for field in listing.fields() {
            if listing.is_enumerable(field, &object, context)? {
                assign_strictly(&target, &field.key, listing.read(field, &object, context)?, context)?;
            }
        }
    }
    Ok(target.into())
}
