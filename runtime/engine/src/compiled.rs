//! The list of all compiled functions, which corrections that come after compiling go through.

use std::cell::{Cell, RefCell};
use std::ptr;

use boa_engine::ast::scope::BindingLocator;
use boa_engine::vm::CodeBlock;
use boa_engine::{Context, JsResult, JsValue};
use boa_gc::{Gc, GcRefCell, WeakGc};

use crate::private_fields::code::code;
use crate::realm::engine;

/// The compiled functions that have inline caches or use globals.
#[derive(Default)]
pub(crate) struct Compiled {
    functions: RefCell<Vec<Listed>>,
    /// How many were left when the collected ones were last taken out.
    survivors: Cell<usize>,
}

struct Listed {
    block: WeakGc<CodeBlock>,
    /// For user code, the address of its realm's global object.
    realm: Option<usize>,
}

fn current_realm(context: &Context) -> usize {
    let global = context.global_object();
    let cell: &GcRefCell<_> = global.as_ref();
    ptr::from_ref(cell).addr()
}

/// Corrects and lists code that has just been compiled in the current realm, and every function inside it.
pub(crate) fn adopt(block: &Gc<CodeBlock>, is_user_code: bool, context: &Context) {
    let compiled = &engine(context).compiled;
    let functions = &mut *compiled.functions.borrow_mut();
    if functions.len() > 2 * compiled.survivors.get() {
        functions.retain(|listed| listed.block.is_upgradable());
        compiled.survivors.set(functions.len());
    }
    let realm = is_user_code.then(|| current_realm(context));
    let mut unlisted = vec![block];
    while let Some(block) = unlisted.pop() {
        crate::delegation::correct(block);
        if !code(block).caches.is_empty() || code(block).bindings.iter().any(BindingLocator::is_global) {
            functions.push(Listed { block: WeakGc::new(block), realm });
        }
        unlisted.extend(code(block).functions());
    }
}

/// The helper by which a module or the text of an `eval` lists itself, since Boa hands out the code of neither.
pub(crate) fn adopt_caller(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(frame) = context.stack_trace().next() {
        adopt(frame.code_block(), true, context);
    }
    Ok(true.into())
}

/// Gives every listed function to `visit`.
pub(crate) fn for_each(context: &Context, visit: impl FnMut(Gc<CodeBlock>)) {
    engine(context).compiled.functions.borrow().iter().filter_map(|listed| listed.block.upgrade()).for_each(visit);
}

/// The same for the user code of the current realm.
pub(crate) fn for_each_of_user(context: &Context, visit: impl FnMut(Gc<CodeBlock>)) {
    let (engine, realm) = (engine(context), Some(current_realm(context)));
    let functions = engine.compiled.functions.borrow();
    functions.iter().filter(|listed| listed.realm == realm).filter_map(|listed| listed.block.upgrade()).for_each(visit);
}
