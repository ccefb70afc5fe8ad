//! Loading the user's modules.

use boa_engine::job::NativeAsyncJob;
use boa_engine::{Context, JsError, JsResult};

use crate::{Exports, builtins, new_object};

/// Boa's module loader.
#[derive(Default)]
pub(crate) struct Loader {}

impl boa_engine::module::ModuleLoader for Loader {
    async fn load_imported_module(
        self: std::rc::Rc<Self>,
        _: boa_engine::module::Referrer,
        _: boa_engine::module::ModuleRequest,
        context: &std::cell::RefCell<&mut Context>,
    ) -> JsResult<boa_engine::Module> {
        Err(crate::errors::not_built("import", &mut context.borrow_mut()))
    }
}

pub(crate) fn enqueue_load(job: NativeAsyncJob, context: &mut Context) {
    crate::run_engine_job(job, context);
}

/// Runs a CommonJS file that needs only built-in modules.
pub fn run_file(path: &str, context: &mut Context) -> JsResult<()> {
    let source = std::fs::read_to_string(path).map_err(JsError::from_rust)?;
    let names = ["require", "internalBinding", "__filename"];
    let function = minode_engine::compile_function(&source, path, &names, context)?;
    let given = Exports::on(&new_object(context), context)
        .function("require", |id: String, context: &mut Context| {
            builtins::require(id.trim_start_matches("node:"), context)
        })
        .function("internalBinding", |name: String, context: &mut Context| builtins::binding(&name, context))
        .value("__filename", boa_engine::JsString::from(path))
        .finish()?;
    let args =
        names.iter().map(|&name| given.get(boa_engine::JsString::from(name), context)).collect::<JsResult<Vec<_>>>()?;
    minode_engine::call(&function, &boa_engine::JsValue::undefined(), &args, context).map(drop)
}
