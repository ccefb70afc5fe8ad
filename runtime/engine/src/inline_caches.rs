//! Makes Boa's inline caches forget.
//!
//! A cache remembers a slot number for the shape of the receiver alone, so it goes on using a slot of a prototype after
//! that has moved. Boa has no way to flush its caches. This walks all compiled functions in order to.

use boa_engine::property::PropertyKey;
use boa_engine::vm::CodeBlock;
use boa_engine::{Context, JsString};

use crate::compiled;
use crate::private_fields::code::{InlineCache, code};

/// Forgets every slot in a prototype that is remembered for a name that `is_affected` accepts.
pub(crate) fn forget_inherited(is_affected: impl Fn(&PropertyKey) -> bool, context: &Context) {
    let is_stale = |cache: &&InlineCache| {
        cache.entries.borrow().iter().any(|entry| entry.slot.is_in_prototype())
            && is_affected(&PropertyKey::String(cache.name.clone()))
    };
    let forget = |block: &CodeBlock| {
        for cache in code(block).caches.iter().filter(is_stale) {
            cache.entries.borrow_mut().retain(|entry| !entry.slot.is_in_prototype());
        }
    };
    compiled::for_each(context, |block| forget(&block));
    context.stack_trace().for_each(|frame| forget(frame.code_block()));
}

/// Switches off the caches for `name` in a function that waits for an accessor of that name.
///
/// When the accessor returns, Boa would pair the slot that it had before with the shape that the receiver has by then.
pub(crate) fn switch_off(block: &CodeBlock, name: &JsString) {
    for cache in code(block).caches.iter().filter(|cache| cache.name == *name) {
        cache.is_megamorphic.set(true);
    }
}

/// The same for the function that is waiting for native code, which may be an accessor that hides itself under `key`.
pub(crate) fn switch_off_in_caller(key: &PropertyKey, context: &Context) {
    if let (PropertyKey::String(name), Some(frame)) = (key, context.stack_trace().next()) {
        switch_off(frame.code_block(), name);
    }
}
