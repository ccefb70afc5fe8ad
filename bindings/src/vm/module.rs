//! The native half of `vm.SourceTextModule`.

use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue};
use minode_host::modules::{Standalone, delegates};
use minode_host::{Exports, Handle, This, realms};

use super::deadline::{self, Limits};
use super::{SourceText, within};

#[derive(Clone)]
struct Compiled(Standalone);

impl Handle for Compiled {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .function("requests", requests)
            .function("setDependencies", |This(module): This<Self>, given: Vec<JsValue>| -> JsResult<()> {
                let modules = given.iter().map(|value| Self::from_object(value).map(|module| module.0));
                module.0.set_dependencies(&modules.collect::<JsResult<Vec<_>>>()?);
                Ok(())
            })
            .function("link", |This(module): This<Self>, context: &mut Context| module.0.link(context))
            .function("evaluate", evaluate)
            .function("hasEnded", |This(module): This<Self>, context: &mut Context| {
                module.0.outcome(context)?.map_err(JsError::from_opaque)
            })
            .function("namespace", |This(module): This<Self>, context: &mut Context| module.0.namespace(context))
            .function("hasTopLevelAwait", |This(module): This<Self>| module.0.has_top_level_await());
    }
}

pub(super) fn compile(
    source: SourceText,
    realm: Option<JsObject>,
    fill_meta: JsObject,
    importer: JsObject,
    context: &mut Context,
) -> JsResult<JsObject> {
    let module = within(realm.as_ref(), context, |context| {
        source.read(|code, origin| Standalone::compile(code.to_owned(), origin, fill_meta, importer, context))
    })?;
    Ok(Compiled(module).into_object(context))
}

fn requests(This(module): This<Compiled>, context: &mut Context) -> JsResult<Vec<JsObject>> {
    let describe = |request: &minode_engine::ImportRequest| {
        let attributes = delegates::attributes_of(request, context);
        Exports::on(&JsObject::with_null_proto(), context)
            .value("specifier", JsString::from(request.specifier.as_str()))
            .value("attributes", attributes)
            .value("phase", JsString::from(if request.is_source_phase { "source" } else { "evaluation" }))
            .finish()
    };
    module.0.requests().into_iter().map(describe).collect()
}

fn evaluate(
    This(module): This<Compiled>,
    realm: Option<JsObject>,
    limits: Limits,
    context: &mut Context,
) -> JsResult<JsValue> {
    let work = move |context: &mut Context| {
        let promise = module.0.evaluate(context)?;
        within(realm.as_ref(), context, realms::run_own_microtasks)?;
        Ok(promise.into())
    };
    deadline::run_within(limits, work, context)
}
