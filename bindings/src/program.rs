//! Starts a thread's program.

use boa_engine::{Context, JsResult, JsString, js_string};
use minode_host::modules::{self, Entry};
use minode_host::{Exports, host, library, string_array};

use crate::process::{env, startup, title};
use crate::{globals, perf_hooks};

/// Acts on the flags that need JavaScript, and runs the entry.
pub fn run_program(entry: Entry, context: &mut Context) -> JsResult<()> {
    let flags = &startup().flags;
    if flags.is_on("--expose-gc") {
        Exports::on(&context.global_object(), context).function("gc", perf_hooks::collect_garbage);
    }
    globals::apply_flags(flags, context)?;
    if flags.is_on("--disallow-code-generation-from-strings") {
        minode_host::realms::refuse_code_from_strings(context.realm());
    }
    if let Some(limit) = flags.value("--stack-trace-limit") {
        let class = context.intrinsics().constructors().error().constructor();
        class.set(js_string!("stackTraceLimit"), JsString::from(limit).to_number(), true, context)?;
    }
    if flags.is_on("--trace-exit") {
        library::warnings::traceExit(context)?;
    }
    if !host().options().is_worker {
        if flags.is_on("--abort-on-uncaught-exception") {
            minode_host::uncaught::abort_on_uncaught();
        }
        if flags.is_on("--entry-url") {
            modules::notices::experimental("--entry-url", context)?;
        }
        flags.value("--title").into_iter().for_each(title::set);
        if flags.value("--env-file").or(flags.value("--env-file-if-exists")).is_some() {
            library::env_file::loadFromFlags(context)?;
        }
        if env::get("NODE_CHANNEL_FD").is_some() {
            library::child_parent::connect(context)?;
        }
        if flags.is_on("--test") {
            let patterns = string_array(&startup().args, context);
            // The preloads belong to the process that loads the test files, which may be another.
            return library::test_files::runTestFiles(patterns, context).map(drop);
        }
    }
    modules::run_entry(entry, context)
}
