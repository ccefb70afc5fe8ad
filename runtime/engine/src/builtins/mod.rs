//! Built-ins that are replaced because Boa's are wrong, panic or take more than linear time.

pub(crate) mod append;
mod array;
pub(crate) mod array_storage;
pub(crate) mod collections;
mod date;
mod extras;
pub(crate) mod finalization;
pub(crate) mod function;
mod intl;
pub(crate) mod iterate;
pub(crate) mod json;
mod math;
mod number;
mod own_properties;
pub(crate) mod regexp;
pub(crate) mod scripts;
mod sizes;
mod sort;
mod string;
pub(crate) mod symbol;
mod timsort;
mod typed_array;
pub(crate) mod weak;

use boa_engine::{Context, JsObject, JsResult};

use crate::patch::Patch;
use crate::{compiled, objects};

/// Boa's own functions, which scripts can neither reach nor change.
pub(crate) struct Originals {
    pub(crate) error: JsObject,
    pub(crate) error_to_string: JsObject,
    /// The getter of an error's backtrace.
    pub(crate) backtrace: JsObject,
    pub(crate) function_to_string: JsObject,
    pub(crate) is_array: JsObject,
    pub(crate) array: array_storage::Originals,
    pub(crate) regexp: regexp::Originals,
}

/// Adds the helpers by which edited code changes arrays and objects.
pub(crate) fn add_helpers(helpers: &Patch) {
    helpers
        .add("extend", 2, array_storage::extend)
        .add("inherits", 1, objects::inherits)
        .add("remove", 3, objects::delete_operator)
        .add("resizable", 1, array_storage::resizable)
        .add("spread", 2, array_storage::spread)
        .add("track", 0, compiled::adopt_caller)
        .add("watched", 1, objects::watched);
}

/// Corrects the current realm.
pub(crate) fn install(context: &mut Context) -> JsResult<Originals> {
    extras::remove(context)?;
    array::install(context);
    collections::install(context);
    date::install(context);
    finalization::install(context);
    intl::install(context);
    iterate::install(context);
    json::install(context);
    math::install(context);
    number::install(context);
    objects::install(context);
    own_properties::install(context);
    sizes::install(context);
    sort::install(context);
    string::install(context);
    symbol::install(context);
    typed_array::install(context);
    weak::install(context);

    let (error, backtrace) = crate::errors::install(context);
    let constructors = context.intrinsics().constructors();
    let function_of = |object, name| Patch::new(object, context).function(name);
    Ok(Originals {
        error,
        backtrace,
        error_to_string: function_of(constructors.error().prototype(), "toString"),
        function_to_string: function::install(context),
        is_array: function_of(constructors.array().constructor(), "isArray"),
        array: array_storage::install(context),
        regexp: regexp::install(context),
    })
}
