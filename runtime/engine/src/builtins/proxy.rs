//! Remembers the target and handler of each proxy, which Boa does not reveal.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::builtins::JsWeakMap;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use crate::calls::Callable;
use crate::patch::{Itself, Patch, forward_constructor, new_array};
use crate::realm::engine;

pub(crate) struct State {
    parts: JsWeakMap,
}

impl State {
    pub(crate) fn new(context: &mut Context) -> Self {
        Self { parts: JsWeakMap::new(context) }
    }
}

pub(super) fn install(context: &Context) {
    let constructor = Patch::new(context.intrinsics().constructors().proxy().constructor(), context);
    constructor.wrap(Itself, |new_target, args, original, context| {
        let proxy = forward_constructor(new_target, args, original, context)?;
        remember(&proxy, args, context).map(|()| proxy)
    });

    constructor.wrap("revocable", |this, args, original, context| {
        let pair = original.run(this, args, context)?;
        remember(&pair.to_object(context)?.get(js_string!("proxy"), context)?, args, context).map(|()| pair)
    });
}

fn remember(proxy: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let parts = new_array([args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone()], context);
    engine(context).proxies.parts.set(&proxy.to_object(context)?, parts.into(), context).map(drop)
}

/// The target and handler of a proxy that a script made, both null once it is revoked. No trap runs.
pub fn proxy_parts(object: &JsObject, context: &mut Context) -> Option<(JsValue, JsValue)> {
    if !object.is::<Proxy>() {
        return None;
    }
    let engine = engine(context);
    let parts = engine.proxies.parts.get(object, context).ok()?.as_object()?;
    // `Array.isArray` is the one operation that refuses a revoked proxy without calling a live one's handler.
    if engine.originals.is_array.call(&JsValue::undefined(), &[object.clone().into()], context).is_err() {
        return Some((JsValue::null(), JsValue::null()));
    }
    parts.get(0, context).ok().zip(parts.get(1, context).ok())
}
