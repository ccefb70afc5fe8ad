//! Removes what Boa has and Node 24 does not, so that feature tests take the same branch on both.

use boa_engine::{Context, JsObject, JsResult, JsString};

pub(super) fn remove(context: &mut Context) -> JsResult<()> {
    let (constructors, objects) = (context.intrinsics().constructors(), context.intrinsics().objects());
    let extras: [(JsObject, &[&str]); 8] = [
        (context.global_object(), &["Temporal", "TypedArray"]),
        (constructors.date().prototype(), &["toTemporalInstant"]),
        (constructors.iterator().constructor(), &["concat", "zip", "zipKeyed"]),
        (constructors.iterator().prototype(), &["includes"]),
        (constructors.map().prototype(), &["getOrInsert", "getOrInsertComputed"]),
        (constructors.weak_map().prototype(), &["getOrInsert", "getOrInsertComputed"]),
        (constructors.promise().constructor(), &["allKeyed", "allSettledKeyed"]),
        (objects.math(), &["sumPrecise"]),
    ];
    for (object, names) in extras {
        for &name in names {
            object.delete_property_or_throw(JsString::from(name), context)?;
        }
    }
    Ok(())
}
