//! The registry behind `Symbol.for`.
//!
//! Boa's is shared by all threads, and asks the system how many processors there are before it takes its first key.

use std::cell::RefCell;

use boa_engine::{Context, JsArgs, JsString, JsSymbol, JsValue};
use rustc_hash::FxHashMap;

use crate::patch::{Patch, describe, type_error};

thread_local! {
    static REGISTRY: RefCell<FxHashMap<JsString, JsSymbol>> = RefCell::default();
}

pub(super) fn install(context: &Context) {
    Patch::new(context.intrinsics().constructors().symbol().constructor(), context)
        .replace("for", |_, args, context| Ok(symbol_for(args.get_or_undefined(0).to_string(context)?).into()))
        .replace("keyFor", |_, args, _| {
            let given = args.get_or_undefined(0);
            let symbol = given.as_symbol().ok_or_else(|| type_error(format!("{} is not a symbol", describe(given))))?;
            Ok(key_for(&symbol).map(JsValue::from).unwrap_or_default())
        });
}

/// `Symbol.for(key)`.
pub fn symbol_for(key: impl Into<JsString>) -> JsSymbol {
    let register = |key: &JsString| JsSymbol::new(Some(key.clone())).expect("fewer than 2^64 symbols exist");
    REGISTRY.with_borrow_mut(|registry| registry.entry(key.into()).or_insert_with_key(register).clone())
}

/// `Symbol.keyFor(symbol)`.
pub(super) fn key_for(symbol: &JsSymbol) -> Option<JsString> {
    symbol.description().filter(|key| REGISTRY.with_borrow(|registry| registry.get(key) == Some(symbol)))
}
