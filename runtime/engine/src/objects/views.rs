//! Internal methods for buffers. Boa parses each name that is read from one as a number, twice, and then searches three
//! prototypes for its `length`.

use std::sync::OnceLock;

use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsValue};

use super::overrides::{self, Kind, This};
use super::watched::notice_conversion;
use crate::calls::Callable;
use crate::private_fields::methods::{Access, Methods, methods, set_methods};
use crate::properties::scripts::{Holding, find_beyond};

/// Makes reads from a new typed array go by routes.
pub(crate) fn route_reads(view: &JsObject) {
    static TABLE: OnceLock<&'static Methods> = OnceLock::new();
    let table = TABLE.get_or_init(|| {
        overrides::apply(view, Kind::View, |methods: &mut Methods<This>| methods.get = get);
        methods(view)
    });
    set_methods(view, table);
}

fn get(this: &This, key: &PropertyKey, receiver: JsValue, access: &mut Access<'_>) -> JsResult<JsValue> {
    notice_conversion(key, &receiver);
    match find_beyond(this, 1, key) {
        Holding::Value(value) => Ok(value),
        Holding::Getter(getter) if let Some(getter) = getter.as_object() => getter.run(&receiver, &[], access.context),
        _ => (this.boa().get)(this, key, receiver, access),
    }
}
