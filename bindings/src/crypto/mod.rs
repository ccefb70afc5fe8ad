//! Not written yet.

pub(crate) fn exports(_: &mut minode_host::Exports<'_>) {}

pub(crate) fn is_key_object(_: &boa_engine::JsObject) -> bool {
    false
}

pub(crate) fn hold_same_key(_: &boa_engine::JsObject, _: &boa_engine::JsObject) -> bool {
    true
}
