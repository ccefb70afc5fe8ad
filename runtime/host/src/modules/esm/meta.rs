//! `import.meta`.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};
use url::Url;

use super::graph::registry;
use crate::Exports;
use crate::modules::paths;

pub(super) fn fill(meta: &JsObject, url: &Url, context: &mut Context) {
    let mut meta = Exports::on(meta, context);
    if let Some(path) = paths::from_url(url) {
        meta.value("dirname", JsString::from(paths::dirname(&path))).value("filename", JsString::from(path));
    }
    let href = JsString::from(url.as_str());
    meta.value("main", registry().is_main(url))
        .native("resolve", 1, NativeFunction::from_copy_closure_with_captures(resolve, href.clone()))
        .value("url", href);
}

fn resolve(_: &JsValue, args: &[JsValue], parent: &JsString, context: &mut Context) -> JsResult<JsValue> {
    let specifier = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let parent = Url::parse(&parent.to_std_string_lossy()).map_err(boa_engine::JsError::from_rust)?;
    let url = super::fetch::resolve_only(&specifier, &parent, context)?;
    Ok(JsString::from(url.as_str()).into())
}
