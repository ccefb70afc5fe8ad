//! Not written yet.

pub(crate) fn exports(_: &mut minode_host::Exports<'_>) {}

pub(crate) fn install(_: &boa_engine::JsObject, _: &mut boa_engine::Context) -> boa_engine::JsResult<()> {
    Ok(())
}
