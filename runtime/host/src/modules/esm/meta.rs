//! `import.meta`.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};

use super::graph::{Kind, Record, registry};
use crate::errors::OrThrow;
use crate::modules::{hooks, paths, settings};
use crate::{Exports, text_of, uncaught};

pub(super) fn fill(meta: &JsObject, record: &Record, context: &mut Context) {
    if let Kind::Source { fill_meta: Some(fill), .. } = &record.kind {
        // Boa lets no error out of this step.
        if let Err(error) = minode_engine::call(fill, &JsValue::undefined(), &[meta.clone().into()], context) {
            uncaught::raise(error, context);
        }
        return;
    }
    let mut meta = Exports::on(meta, context);
    if let Some(path) = paths::from_url(&record.url) {
        meta.value("dirname", JsString::from(paths::dirname(&path))).value("filename", JsString::from(path));
    }
    let href = JsString::from(record.url.as_str());
    meta.value("main", registry().is_main(&record.url))
        .native("resolve", 1, NativeFunction::from_copy_closure_with_captures(resolve, href.clone()))
        .value("url", href);
}

fn resolve(_: &JsValue, args: &[JsValue], own: &JsString, context: &mut Context) -> JsResult<JsValue> {
    let specifier = text_of(args.get_or_undefined(0), context)?;
    let given = args.get(1).filter(|parent| settings().resolves_from_any_parent && !parent.is_undefined());
    let parent = text_of(given.unwrap_or(&own.clone().into()), context)?;
    let url = super::fetch::resolve_only(&specifier, &hooks::parse_url(&parent).or_throw(context)?, context)?;
    Ok(JsString::from(url.as_str()).into())
}
