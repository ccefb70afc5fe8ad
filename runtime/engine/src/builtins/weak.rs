//! Symbols as keys of `WeakMap` and `WeakSet`.
//!
//! Boa's symbols are not collected, so each stands in a weak collection through an object that is kept for good.

use std::cell::RefCell;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue};
use rustc_hash::FxHashMap;

use crate::calls::Callable;
use crate::patch::{Patch, new_object, type_error};
use crate::realm::engine;

#[derive(Default)]
pub(crate) struct State {
    stand_ins: RefCell<FxHashMap<JsSymbol, JsObject>>,
}

pub(super) fn install(context: &Context) {
    let constructors = context.intrinsics().constructors();
    Patch::new(constructors.weak_map().prototype(), context)
        .wrap("delete", look_up)
        .wrap("get", look_up)
        .wrap("has", look_up)
        .wrap("set", |this, args, original, context| {
            let key = weak_key(args, context).ok_or_else(|| type_error("Invalid value used as weak map key"))?;
            original.run(this, &[key, args.get_or_undefined(1).clone()], context)
        });
    Patch::new(constructors.weak_set().prototype(), context).wrap("delete", look_up).wrap("has", look_up).wrap(
        "add",
        |this, args, original, context| {
            let key = weak_key(args, context).ok_or_else(|| type_error("Invalid value used in weak set"))?;
            original.run(this, &[key], context)
        },
    );
}

/// The object to use for the first argument, if that can be a key.
fn weak_key(args: &[JsValue], context: &Context) -> Option<JsValue> {
    let key = args.get_or_undefined(0);
    let Some(symbol) = key.as_symbol() else { return key.is_object().then(|| key.clone()) };
    if super::symbol::key_for(&symbol).is_some() {
        return None;
    }
    let engine = engine(context);
    let stand_in =
        engine.weak.stand_ins.borrow_mut().entry(symbol).or_insert_with(|| new_object(None, context)).clone();
    Some(stand_in.into())
}

fn look_up(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    original.run(this, &[weak_key(args, context).unwrap_or_default()], context)
}
