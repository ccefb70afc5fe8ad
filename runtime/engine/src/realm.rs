//! Builds contexts and realms.

use boa_engine::context::ContextBuilder;
use boa_engine::optimizer::OptimizerOptions;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsResult};

/// Finishes a context whose hooks, executor, clock and module loader are already set.
pub fn build_context(builder: ContextBuilder) -> JsResult<Context> {
    let mut context = builder.build()?;
    context.set_optimizer_options(OptimizerOptions::empty());
    let limits = context.runtime_limits_mut();
    limits.set_recursion_limit(12_000);
    limits.set_stack_size_limit(1 << 26);
    Ok(context)
}

/// A new realm with the same corrections as the first.
pub fn create_realm(context: &mut Context) -> JsResult<Realm> {
    context.create_realm()
}
