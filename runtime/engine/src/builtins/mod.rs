//! Built-ins that are replaced because Boa's are wrong, panic or take more than linear time.

pub(crate) mod append;
mod array;
pub(crate) mod collections;
mod date;
mod extras;
pub(crate) mod function;
pub(crate) mod iterate;
pub(crate) mod json;
mod math;
mod number;
pub(crate) mod proxy;
pub(crate) mod regexp;
pub(crate) mod scripts;
pub(crate) mod shapes;
mod sizes;
mod sort;
mod string;
pub(crate) mod symbol;
mod typed_array;
pub(crate) mod weak;

use boa_engine::{Context, JsObject, JsResult};

use crate::patch::Patch;

/// Boa's own functions, which scripts can neither reach nor change.
pub(crate) struct Originals {
    pub(crate) error: JsObject,
    pub(crate) error_to_string: JsObject,
    /// The getter of an error's backtrace.
    pub(crate) backtrace: JsObject,
    pub(crate) function_to_string: JsObject,
    pub(crate) is_array: JsObject,
    pub(crate) delete_property: JsObject,
    pub(crate) regexp: regexp::Originals,
}

/// Corrects the current realm.
pub(crate) fn install(context: &mut Context) -> JsResult<Originals> {
    extras::remove(context)?;
    array::install(context);
    collections::install(context);
    date::install(context);
    iterate::install(context);
    json::install(context);
    math::install(context);
    number::install(context);
    proxy::install(context);
    shapes::install(context);
    sizes::install(context);
    sort::install(context);
    string::install(context);
    symbol::install(context);
    typed_array::install(context);
    weak::install(context);

    let (error, backtrace) = crate::errors::install(context);
    let (constructors, objects) = (context.intrinsics().constructors(), context.intrinsics().objects());
    let function_of = |object, name| Patch::new(object, context).function(name);
    Ok(Originals {
        error,
        backtrace,
        error_to_string: function_of(constructors.error().prototype(), "toString"),
        function_to_string: function::install(context),
        is_array: function_of(constructors.array().constructor(), "isArray"),
        delete_property: function_of(objects.reflect(), "deleteProperty"),
        regexp: regexp::install(context),
    })
}
