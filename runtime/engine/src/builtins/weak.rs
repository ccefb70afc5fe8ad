//! Symbols as keys of `WeakMap` and `WeakSet`, and as targets of `WeakRef`.
//!
//! Boa's symbols are not collected, so each stands in a weak collection through an object that is kept for good.

use std::cell::RefCell;

use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, Trace};
use rustc_hash::FxHashMap;

use crate::calls::Callable;
use crate::patch::{Itself, Patch, forward_constructor, type_error};
use crate::realm::engine;

/// The object that stands for each symbol, and holds it.
#[derive(Default)]
pub(crate) struct SymbolKeys(RefCell<FxHashMap<JsSymbol, JsObject>>);

#[derive(Trace, Finalize, JsData)]
struct StandIn(JsSymbol);

pub(super) fn install(context: &Context) {
    let constructors = context.intrinsics().constructors();
    Patch::new(constructors.weak_map().prototype(), context)
        .wrap("delete", look_up)
        .wrap("get", look_up)
        .wrap("has", look_up)
        .wrap("set", |this, args, original, context| {
            let key = weak_key(args.get_or_undefined(0), context)
                .ok_or_else(|| type_error("Invalid value used as weak map key"))?;
            original.run(this, &[key.into(), args.get_or_undefined(1).clone()], context)
        });
    Patch::new(constructors.weak_set().prototype(), context).wrap("delete", look_up).wrap("has", look_up).wrap(
        "add",
        |this, args, original, context| {
            let key = weak_key(args.get_or_undefined(0), context)
                .ok_or_else(|| type_error("Invalid value used in weak set"))?;
            original.run(this, &[key.into()], context)
        },
    );
    Patch::new(constructors.weak_ref().constructor(), context).wrap(Itself, |new_target, args, original, context| {
        let given = args.get_or_undefined(0);
        let refusal = || type_error("WeakRef: invalid target");
        forward_constructor(new_target, &[weak_key(given, context).ok_or_else(refusal)?.into()], original, context)
    });
    Patch::new(constructors.weak_ref().prototype(), context).wrap("deref", |this, args, original, context| {
        let target = original.run(this, args, context)?;
        let symbol = target.as_object().and_then(|target| Some(target.downcast_ref::<StandIn>()?.0.clone()));
        Ok(symbol.map_or(target, JsValue::from))
    });
}

/// The object to hold weakly for `key`, if that can be held so.
pub(super) fn weak_key(key: &JsValue, context: &Context) -> Option<JsObject> {
    let Some(symbol) = key.as_symbol() else { return key.as_object() };
    if super::symbol::key_for(&symbol).is_some() {
        return None;
    }
    let stand_in = |symbol: &JsSymbol| JsObject::new(context.root_shape(), None, StandIn(symbol.clone())).upcast();
    Some(engine(context).symbol_keys.0.borrow_mut().entry(symbol).or_insert_with_key(stand_in).clone())
}

fn look_up(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    original.run(this, &[weak_key(args.get_or_undefined(0), context).map(JsValue::from).unwrap_or_default()], context)
}
