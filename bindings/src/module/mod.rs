//! The native half of `module`, which is the host's own loader.

mod function;
mod imports;

use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_host::errors::OrThrow;
use minode_host::modules::source_maps::{self, Support};
use minode_host::modules::typescript::{self, Types};
use minode_host::modules::{self, hooks};
use minode_host::{Exports, Handle, Text, This, call_method, new_object};
use minode_transpile::SourceMap;

use crate::bytes::new_buffer;

#[derive(Clone)]
struct ParsedMap(Rc<SourceMap>);

impl Handle for ParsedMap {
    fn methods(prototype: &mut Exports<'_>) {
        prototype.function("find", find_entry);
    }
}

/// What `sourceMap.findEntry` gives.
fn find_entry(This(map): This<ParsedMap>, line: f64, column: f64, context: &mut Context) -> JsResult<JsObject> {
    let entry = new_object(context);
    let Some(found) = map.0.find(line as u32, column as u32).filter(|_| line >= 0.0) else { return Ok(entry) };
    let text =
        |text: &Option<Rc<str>>| text.as_deref().map(|text| JsValue::from(JsString::from(text))).unwrap_or_default();
    Exports::on(&entry, context)
        .value("generatedLine", found.generated.0)
        .value("generatedColumn", found.generated.1)
        .value("originalSource", text(&found.source))
        .value("originalLine", found.original.0)
        .value("originalColumn", found.original.1)
        .value("name", text(&found.name))
        .finish()
}

/// A malformed map has no entries.
fn parse_map(payload: JsValue, context: &mut Context) -> JsResult<JsObject> {
    let map = SourceMap::parse(&payload.to_json(context)?.unwrap_or_default());
    Ok(ParsedMap(Rc::new(map.unwrap_or_default())).into_object(context))
}

fn source_map_exports(exports: &mut Exports<'_>) {
    exports
        .function("parseSourceMap", parse_map)
        .function("findSourceMap", |Text(name), make: JsObject, context: &mut Context| {
            source_maps::find(&name, &make, context)
        })
        .function("mapsSources", || source_maps::support().is_enabled)
        .function("mapsPackages", || source_maps::support().covers_packages)
        .function("setSourceMaps", |is_enabled, covers_packages| {
            source_maps::set_support(Support { is_enabled, covers_packages })
        });
}

fn resolve_filename(
    request: JsValue,
    parent: JsValue,
    is_main: JsValue,
    options: JsValue,
    conditions: Option<Vec<String>>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let class = modules::module_class(context)?;
    hooks::with_conditions(conditions, || {
        call_method(&class, "_resolveFilename".into(), &[request, parent, is_main, options], context)
    })
}

/// The steps that end the chains of hooks.
fn hook_exports(exports: &mut Exports<'_>) {
    exports
        .function("setHooked", hooks::set_registered)
        .function("usualConditions", |Text(kind)| hooks::usual_conditions(&kind))
        .function("resolveFilename", resolve_filename)
        .function("resolveUrl", |Text(specifier), Text(parent), conditions, context: &mut Context| {
            let found = hooks::with_conditions(conditions, || hooks::default_resolve(&specifier, &parent));
            modules::notices::emit(context)?;
            found.or_throw(context)
        })
        .function("declaredFormat", |Text(url), context: &mut Context| {
            hooks::declared_format(&url).map(|format| format.map(|format| format.name())).or_throw(context)
        })
        .function("detectFormat", |Text(text), Text(url), has_types, context: &mut Context| {
            hooks::detect_format(text, &url, has_types, context).map(|format| format.name())
        })
        .function("readSource", |Text(url), context: &mut Context| {
            new_buffer(hooks::default_source(&url).or_throw(context)?, context)
        })
        .function("checkAttributes", |attributes: JsValue, Text(format), Text(url), context: &mut Context| {
            hooks::check_attributes(&attributes, hooks::format_named(&format), &url, context)
        });
}

fn to_javascript(
    Text(text): Text,
    Text(name): Text,
    transforms: bool,
    wants_map: bool,
    context: &mut Context,
) -> JsResult<String> {
    let types = if transforms { Types::Transformed } else { Types::Stripped };
    typescript::to_javascript(&text, &name, types, wants_map, context)
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .try_value("Module", modules::module_class)
        .function("absolutePath", |Text(path)| modules::absolute_path(&path))
        .function("toJavaScript", to_javascript)
        .part(imports::exports)
        .part(function::exports)
        .part(source_map_exports)
        .part(hook_exports);
}
