//! `import()` as a function of js-lib's, and the way to stand in for it.

use std::collections::BTreeMap;

use boa_engine::{Context, JsObject, JsResult, JsValue};
use minode_engine::ImportRequest;
use minode_host::errors::OrThrow;
use minode_host::modules::{self, Settings, delegates, hooks, notices};
use minode_host::{Exports, Text};

pub(super) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("importModule", import_module)
        .function("delegateImports", delegates::set_for_all)
        .function("warnOfExperiment", |Text(feature), context: &mut Context| notices::experimental(&feature, context))
        .function("skipImportFlags", || {
            modules::configure(Settings { imports: Vec::new(), loaders: Vec::new(), ..(*modules::settings()).clone() });
        });
}

fn import_module(
    Text(specifier): Text,
    attributes: JsValue,
    is_source_phase: bool,
    Text(parent): Text,
    context: &mut Context,
) -> JsResult<JsObject> {
    let attributes: BTreeMap<String, String> =
        attributes.to_json(context)?.and_then(|json| serde_json::from_value(json).ok()).unwrap_or_default();
    let request = ImportRequest { specifier, attributes: attributes.into_iter().collect(), is_source_phase };
    modules::import(&request, &hooks::parse_url(&parent).or_throw(context)?, context).map(Into::into)
}
