//! Internal methods for objects that the runtime makes by the thousand, and that Boa would read without a cache.

use boa_engine::property::PropertyKey;
use boa_engine::{JsObject, JsResult, JsValue};

use super::overrides::{self, Kind, Table, This};
use super::watched::notice_conversion;
use crate::calls::Callable;
use crate::private_fields::methods::Access;
use crate::properties::scripts::{Holding, find, find_beyond};

/// For a new typed array. Boa parses each name that is read from one as a number, twice, and then searches three
/// prototypes for a buffer's `length`.
pub(crate) fn route_view(view: &JsObject) {
    static TABLE: Table = Table::new();
    overrides::apply_often(view, &TABLE, Kind::View, |methods| {
        methods.get = |this, key, receiver, access| get(find_beyond(this, 1, key), this, key, receiver, access);
    });
}

/// For a new promise or result of an iterator, which `await` and loops read from native code.
pub(crate) fn route_reads(object: &JsObject) {
    static TABLE: Table = Table::new();
    overrides::apply_often(object, &TABLE, Kind::Routed, |methods| {
        methods.get = |this, key, receiver, access| get(find(this, key), this, key, receiver, access);
    });
}

#[inline]
fn get(
    found: Holding,
    this: &This,
    key: &PropertyKey,
    receiver: JsValue,
    access: &mut Access<'_>,
) -> JsResult<JsValue> {
    notice_conversion(key, &receiver);
    match found {
        Holding::Value(value) => Ok(value),
        Holding::Getter(getter) if let Some(getter) = getter.as_object() => getter.run(&receiver, &[], access.context),
        _ => (this.boa().get)(this, key, receiver, access),
    }
}
