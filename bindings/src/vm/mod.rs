//! The native half of `vm`: realms, and compiling and running text in them.

mod deadline;
mod module;

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::realm::Realm;
use boa_engine::value::TryFromJs;
use boa_engine::{Context, JsData, JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Trace};
use minode_engine::Origin;
use minode_host::modules::delegates;
use minode_host::realms::{self, NextGlobal};
use minode_host::{Exports, Hidden, HiddenState, host};

use deadline::Limits;

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("createRealm", create_realm)
        .function("exposeCollector", |on: bool| host().state::<ExposesCollector>().0.set(Some(on)))
        .function("checkSyntax", |source: SourceText, context: &mut Context| {
            source.read(|code, origin| minode_engine::check_syntax(code, origin, context))
        })
        .function("run", run)
        .function("compileFunction", compile_function)
        .function("compileModule", module::compile)
        .function("lineOfThrow", |error: JsValue, context: &mut Context| minode_engine::error_frame(&error, context));
}

#[derive(Trace, Finalize, JsData)]
struct RealmHandle(Realm);

impl HiddenState for RealmHandle {
    const CLASS: &'static str = "Context";
}

#[derive(TryFromJs)]
#[boa(rename_all = "camelCase")]
struct SourceText {
    code: JsString,
    filename: JsString,
    line_offset: i32,
    column_offset: i32,
}

impl SourceText {
    fn read<T>(&self, work: impl FnOnce(&str, Origin<'_>) -> T) -> T {
        let name = &self.filename.to_std_string_lossy();
        work(
            &self.code.to_std_string_lossy(),
            Origin { name, line_offset: self.line_offset, column_offset: self.column_offset },
        )
    }
}

/// Whether new contexts get a `gc`, if the program has said so and not the command line.
#[derive(Default)]
struct ExposesCollector(std::cell::Cell<Option<bool>>);

/// Makes a realm whose global object is `global`, which is `target` or a proxy of it.
fn create_realm(
    global: JsObject,
    target: JsObject,
    compiles_strings: bool,
    has_own_microtasks: bool,
    context: &mut Context,
) -> JsResult<JsObject> {
    host().state::<NextGlobal>().0.replace(Some(global.clone()));
    let realm = minode_engine::create_realm(context)?;
    if !compiles_strings {
        realms::refuse_code_from_strings(&realm);
    }
    if has_own_microtasks {
        realms::give_own_microtasks(&realm);
    }
    // The engine writes the built-ins that it replaces straight into the global object, where a proxy never looks.
    let keys = global.borrow().shape().keys();
    for key in keys {
        let property = global.borrow().properties().get(&key);
        property.map(|property| target.insert_property(key, property));
    }
    if host().state::<ExposesCollector>().0.get().unwrap_or_else(|| crate::process::flags().is_on("--expose-gc")) {
        Exports::on(&target, context).function("gc", crate::perf_hooks::collect_garbage).finish()?;
    }
    target.set_prototype(Some(realm.intrinsics().constructors().object().prototype()));
    Ok(Hidden::private(None, RealmHandle(realm), context).object.clone())
}

/// Runs `work` in the realm of `handle`, or in this one.
pub(crate) fn within<T>(handle: Option<&JsObject>, context: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    let Some(realm) = handle.and_then(|handle| Hidden::<RealmHandle>::peek(handle, |realm| realm.0.clone())) else {
        return work(context);
    };
    let outer = context.enter_realm(realm);
    let result = work(context);
    context.enter_realm(outer);
    result
}

/// `importer` answers the code's `import()` calls, unless the loader is to.
fn run(
    source: SourceText,
    realm: Option<JsObject>,
    importer: Option<JsObject>,
    limits: Limits,
    context: &mut Context,
) -> JsResult<JsValue> {
    let evaluate = move |context: &mut Context| {
        within(realm.as_ref(), context, |context| {
            let script = source.read(|code, origin| minode_engine::compile_script_at(code, origin, context))?;
            if let Some(importer) = importer {
                delegates::assign_to_script(script.codeblock(context)?.path(), importer);
            }
            let value = script.evaluate(context)?;
            realms::run_own_microtasks(context).map(|()| value)
        })
    };
    deadline::run_within(limits, evaluate, context)
}

fn compile_function(
    source: SourceText,
    parameters: Vec<String>,
    realm: Option<JsObject>,
    importer: Option<JsObject>,
    context: &mut Context,
) -> JsResult<JsObject> {
    let parameters: Vec<_> = parameters.iter().map(String::as_str).collect();
    let function = within(realm.as_ref(), context, |context| {
        source.read(|code, origin| minode_engine::compile_function_at(code, origin, &parameters, context))
    })?;
    if let Some((importer, function)) = importer.zip(function.downcast_ref::<OrdinaryFunction>()) {
        delegates::assign_to_script(function.codeblock().path(), importer);
    }
    Ok(function)
}
