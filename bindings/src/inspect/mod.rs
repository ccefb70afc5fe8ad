//! Not written yet.

pub(crate) fn exports(_: &mut minode_host::Exports<'_>) {}

/// Formats a value.
pub fn inspect(value: &boa_engine::JsValue, _: &mut boa_engine::Context) -> boa_engine::JsResult<String> {
    Ok(value.as_string().map_or_else(|| value.display().to_string(), |text| text.to_std_string_lossy()))
}
