//! Where each module stands whose top level is waiting, for the warning about one that never ends.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, JsObject, js_str};
use rustc_hash::FxHashMap;

use crate::errors::source_of;
use crate::private_fields::code::code;
use crate::private_fields::reactions::{Waiter, waiter_behind};
use crate::probes::suspension_of;
use crate::realm::engine;

/// The handler that each module's top level has last given to a promise, by the address of its code.
#[derive(Default)]
pub(crate) struct Handlers(RefCell<FxHashMap<usize, JsObject>>);

/// Tells of a handler that is being attached to a promise.
#[inline]
pub fn note_handler(handler: &JsObject, context: &Context) {
    let Some(block) = context.stack_trace().next().map(|frame| frame.code_block()) else { return };
    if code(block).is_async() && *block.name() == js_str!("<main>") {
        engine(context).module_handlers.0.borrow_mut().insert(std::ptr::from_ref(&**block).addr(), handler.clone());
    }
}

/// The name of each module that stands at a top-level `await`, with the offset of that in its text.
pub fn stalled_modules(context: &Context) -> Vec<(Rc<str>, usize)> {
    let stall = |handler: &JsObject| {
        let Waiter::Function { frame, .. } = waiter_behind(handler)? else { return None };
        let source = source_of(&frame)?;
        Some((source.name.clone(), suspension_of(&frame, &source)?.1 as usize))
    };
    engine(context).module_handlers.0.borrow().values().filter_map(stall).collect()
}
