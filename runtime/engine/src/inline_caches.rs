//! Makes Boa's inline caches forget.
//!
//! A cache remembers a slot number for the shape of the receiver alone, so it goes on using a slot of a prototype after
//! that has moved. Boa has no way to flush its caches. This keeps a list of all compiled functions in order to.

use std::cell::{Cell, RefCell};

use boa_engine::property::PropertyKey;
use boa_engine::vm::CodeBlock;
use boa_engine::{Context, JsResult, JsString, JsValue};
use boa_gc::{Gc, WeakGc};

use crate::private_fields::code::{InlineCache, code};
use crate::realm::engine;

/// The compiled functions that have caches.
#[derive(Default)]
pub(crate) struct Tracked {
    functions: RefCell<Vec<WeakGc<CodeBlock>>>,
    /// How many were left when the collected ones were last taken out.
    survivors: Cell<usize>,
}

/// Lists newly compiled code, and every function inside it.
pub(crate) fn track(block: &Gc<CodeBlock>, context: &Context) {
    let tracked = &engine(context).inline_caches;
    let functions = &mut *tracked.functions.borrow_mut();
    if functions.len() > 2 * tracked.survivors.get() {
        functions.retain(WeakGc::is_upgradable);
        tracked.survivors.set(functions.len());
    }
    let mut unlisted = vec![block];
    while let Some(block) = unlisted.pop() {
        if !code(block).caches.is_empty() {
            functions.push(WeakGc::new(block));
        }
        unlisted.extend(code(block).functions());
    }
}

/// The helper by which a module or the text of an `eval` lists itself, since Boa hands out the code of neither.
pub(crate) fn track_caller(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if let Some(frame) = context.stack_trace().next() {
        track(frame.code_block(), context);
    }
    Ok(true.into())
}

/// Forgets every slot in a prototype that is remembered for a name that `is_affected` accepts.
pub(crate) fn forget_inherited(is_affected: impl Fn(&PropertyKey) -> bool, context: &Context) {
    let engine = engine(context);
    let tracked = engine.inline_caches.functions.borrow();
    let running = context.stack_trace().map(|frame| frame.code_block().clone());
    let is_stale = |cache: &&InlineCache| {
        cache.entries.borrow().iter().any(|entry| entry.slot.is_in_prototype())
            && is_affected(&PropertyKey::String(cache.name.clone()))
    };
    for block in tracked.iter().filter_map(WeakGc::upgrade).chain(running) {
        for cache in code(&block).caches.iter().filter(is_stale) {
            cache.entries.borrow_mut().retain(|entry| !entry.slot.is_in_prototype());
        }
    }
}

/// Switches off the caches for `name` in a function that waits for an accessor of that name.
///
/// When the accessor returns, Boa would pair the slot that it had before with the shape that the receiver has by then.
pub(crate) fn switch_off(block: &CodeBlock, name: &JsString) {
    for cache in code(block).caches.iter().filter(|cache| cache.name == *name) {
        cache.is_megamorphic.set(true);
    }
}
