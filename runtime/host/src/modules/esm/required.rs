//! ES modules as `require` sees them.

use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::{Context, JsError, JsResult, JsValue, js_string};

use super::graph::{Kind, Record};
use super::{checks, fetch};
use crate::errors;
use crate::modules::{failure, paths, settings, typescript};

/// Evaluates an ES module for `require`, and returns its exports. `requirers` led to it, the nearest first.
pub(in crate::modules) fn require(
    filename: &str,
    text: String,
    requirers: Vec<String>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let record = fetch::source_module(paths::to_url(filename), text, context)?;
    record.load(context)?;
    if record.reaches_running_module(context)? {
        let own = || failure::require_cycle(filename, requirers.first().map(String::as_str));
        return Err(import_in_cycle(&record, context)?.unwrap_or_else(own).into_js(context));
    }
    record.link(context)?;
    if record.graph().iter().any(|member| member.top_level_await().is_some()) {
        return Err(awaits(&record, filename, &requirers, context));
    }
    match record.evaluate(context)?.state() {
        PromiseState::Rejected(reason) => Err(checks::evaluation_error(reason, &record, context)),
        _ => exports_for_require(&record, context),
    }
}

/// The import by which a new module leads back to one that is being evaluated.
fn import_in_cycle(record: &Rc<Record>, context: &mut Context) -> JsResult<Option<errors::Failure>> {
    for importer in record.graph().iter().filter(|member| !record.is_linked() && !member.is_linked()) {
        for (request, target) in importer.edges() {
            let is_commonjs = matches!(target.kind, Kind::CommonJs { .. });
            if (is_commonjs || target.is_linked()) && target.reaches_running_module(context)? {
                let kind = if is_commonjs { "CommonJS Module" } else { "Module" };
                let what = format!("import {kind} {}", request.specifier);
                return Ok(Some(
                    errors::ERR_REQUIRE_CYCLE_MODULE.with([&what, &format!(" (from {})", importer.name())]),
                ));
            }
        }
    }
    Ok(None)
}

fn awaits(record: &Rc<Record>, filename: &str, requirers: &[String], context: &mut Context) -> JsError {
    let shows_places = settings().prints_required_awaits;
    let advice = " To see where the top-level await comes from, use --experimental-print-required-tla.";
    let stack: String = requirers.iter().map(|file| format!("\n- {file}")).collect();
    let stack = if stack.is_empty() { stack } else { format!("\nRequire stack:{stack}") };
    let failure = errors::ERR_REQUIRE_ASYNC_MODULE.with([&if shows_places { "" } else { advice }, &filename, &stack]);
    let error = failure.into_js(context);
    if !shows_places {
        return error;
    }
    let frames = record
        .graph()
        .into_iter()
        .filter_map(|member| checks::await_frame(&member, member.top_level_await()?, &member.name()));
    typescript::with_frame(error, &frames.collect::<String>(), context)
}

/// Code compiled to CommonJS finds a default export only where `__esModule` is set, so a second module adds it.
fn exports_for_require(record: &Rc<Record>, context: &mut Context) -> JsResult<JsValue> {
    let namespace = record.module.namespace(context);
    if namespace.has_property(js_string!("module.exports"), context)? {
        return namespace.get(js_string!("module.exports"), context);
    }
    if !namespace.has_property(js_string!("default"), context)?
        || namespace.has_property(js_string!("__esModule"), context)?
    {
        return Ok(namespace.into());
    }
    let text = "export * from 'original'; export { default } from 'original'; export const __esModule = true;";
    let mut url = record.url.clone();
    url.set_fragment(Some("require"));
    let marked = fetch::source_module(url, text.to_owned(), context)?;
    let original = minode_engine::ImportRequest { specifier: "original".to_owned(), ..Default::default() };
    marked.set_edges([(original, record)]);
    marked.link(context)?;
    marked.evaluate(context)?;
    Ok(marked.module.namespace(context).into())
}
