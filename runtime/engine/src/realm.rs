//! Builds contexts and realms, and holds what the corrections share.

use std::rc::Rc;

use boa_engine::context::ContextBuilder;
use boa_engine::optimizer::OptimizerOptions;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsResult};

use crate::builtins::{self, Originals};
use crate::memory::RealmCensus;
use crate::properties::Caches;
use crate::{compiled, errors, helpers, objects, private_fields, tables};

/// Boa's own limit cannot be caught, so it lies well beyond the depth at which rewritten code throws.
const RECURSION_LIMIT: usize = 3 * helpers::MAX_DEPTH;
const STACK_SLOTS: usize = 1 << 26;

/// State of one context. It lives there, not in a thread-local, so that it is dropped before the heap is.
pub(crate) struct Engine {
    pub(crate) kept: helpers::Kept,
    pub(crate) deferred: tables::Compiled,
    pub(crate) originals: Originals,
    pub(crate) errors: errors::State,
    pub(crate) regexps: builtins::regexp::Programs,
    pub(crate) compiled: compiled::Compiled,
    pub(crate) module_handlers: crate::stalls::Handlers,
    realms: RealmCensus,
    pub(crate) prototypes: objects::Prototypes,
    pub(crate) registries: builtins::finalization::Registries,
    pub(crate) symbol_keys: builtins::weak::SymbolKeys,
    _caches: Caches,
}

pub(crate) fn engine(context: &Context) -> Rc<Engine> {
    context.get_data::<Rc<Engine>>().expect("contexts come from build_context").clone()
}

/// Finishes a context whose hooks, executor, clock and module loader are already set.
pub fn build_context(builder: ContextBuilder) -> JsResult<Context> {
    let mut context = builder.build()?;
    private_fields::check(&mut context)?;
    // The optimiser changes results: it turns `x ** 2` into `x * x`, and keeps `this` in `(true && o.m)()`.
    context.set_optimizer_options(OptimizerOptions::empty());
    let limits = context.runtime_limits_mut();
    limits.set_recursion_limit(RECURSION_LIMIT);
    limits.set_stack_size_limit(STACK_SLOTS);
    limits.set_backtrace_limit(errors::THROW_BACKTRACE_LIMIT);

    let originals = builtins::install(&mut context)?;
    helpers::install(&mut context)?;
    let engine = Engine {
        kept: helpers::Kept::default(),
        deferred: tables::Compiled::default(),
        originals,
        _caches: Caches,
        errors: errors::State::default(),
        symbol_keys: builtins::weak::SymbolKeys::default(),
        regexps: builtins::regexp::Programs::new(&mut context),
        compiled: compiled::Compiled::default(),
        module_handlers: crate::stalls::Handlers::default(),
        realms: RealmCensus::default(),
        prototypes: objects::Prototypes::new(&mut context),
        registries: builtins::finalization::Registries::new(&mut context),
    };
    context.insert_data(Rc::new(engine));
    Ok(context)
}

/// A new realm with the same corrections as the first. Compiled code needs them: it cannot run in any other realm.
pub fn create_realm(context: &mut Context) -> JsResult<Realm> {
    let realm = context.create_realm()?;
    engine(context).realms.admit(&realm, context);
    let outer = context.enter_realm(realm);
    let installed = builtins::install(context).and_then(|_| helpers::install(context));
    let realm = context.enter_realm(outer);
    installed.map(|()| realm)
}
