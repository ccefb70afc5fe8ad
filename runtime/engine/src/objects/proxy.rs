//! Proxies: a chain of prototypes can come round through one, and one without a trap changes its target unseen.

use std::cell::Cell;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::object::JsPrototype;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};

use super::changes::changing;
use super::dictionary::{prepare_to_delete, uncached};
use super::overrides::{self, Kind, This};
use super::watched::notice_conversion;
use crate::calls::Callable;
use crate::patch::{Itself, Patch, forward_constructor, stack_overflow};
use crate::private_fields;
use crate::private_fields::methods::{Access, Methods};

/// How many operations on proxies can be under way at once, and how many links a chain of prototypes can have.
const MOST_NESTED: u32 = 10_000;

thread_local! {
    static NESTED: Cell<u32> = const { Cell::new(0) };
    /// How often a proxy has been asked for its prototype since a chain was last checked.
    static PROTOTYPE_REQUESTS: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn install(context: &Context) {
    Patch::new(context.intrinsics().constructors().proxy().constructor(), context)
        .wrap(Itself, |new_target, args, original, context| {
            forward_constructor(new_target, args, original, context).inspect(correct)
        })
        .wrap("revocable", |this, args, original, context| {
            let pair = original.run(this, args, context)?;
            correct(&pair.to_object(context)?.get(js_string!("proxy"), context)?);
            Ok(pair)
        });
}

fn correct(proxy: &JsValue) {
    let Some(proxy) = proxy.as_object() else { return };
    overrides::apply(&proxy, Kind::Proxy, |methods: &mut Methods<This>| {
        methods.get_prototype = get_prototype;
        methods.has = |this, key, access| nested(access, |access| (this.boa().has)(this, key, access));
        methods.get = |this, key, receiver, access| {
            notice_conversion(key, &receiver);
            nested(access, |access| (this.boa().get)(this, key, receiver, access))
        };
        methods.try_get =
            |this, key, receiver, access| nested(access, |access| (this.boa().try_get)(this, key, receiver, access));
        methods.set = |this, key, value, receiver, access| {
            nested(access, |access| (this.boa().set)(this, key, value, receiver, access))
        };
        methods.define = |this, key, property, access| {
            changing(&innermost_target(this), key, access.context, |context| {
                (this.boa().define)(this, key, property, &mut Access::new(context))
            })
        };
        methods.delete = |this, key, access| {
            let target = innermost_target(this);
            prepare_to_delete(&target, access.context)?;
            changing(&target, key, access.context, |context| (this.boa().delete)(this, key, &mut Access::new(context)))
        };
    });
}

/// Runs an operation that goes on to the target and its prototypes, among which the proxy itself may be.
fn nested<T>(access: &mut Access<'_>, operation: impl FnOnce(&mut Access<'_>) -> JsResult<T>) -> JsResult<T> {
    let outer = NESTED.get();
    if outer >= MOST_NESTED {
        return Err(stack_overflow());
    }
    NESTED.set(outer + 1);
    let outcome = uncached(access, operation);
    NESTED.set(outer);
    outcome
}

/// `instanceof` and `for`-`in` follow a chain in a loop, so now and then this makes sure that the chain has an end.
fn get_prototype(this: &This, context: &mut Context) -> JsResult<JsPrototype> {
    PROTOTYPE_REQUESTS.set((PROTOTYPE_REQUESTS.get() + 1) % MOST_NESTED);
    let mut chain = std::iter::successors(Some(JsObject::clone(this)), |link| innermost_target(link).prototype());
    if PROTOTYPE_REQUESTS.get() == 0 && chain.nth(MOST_NESTED as usize).is_some() {
        return Err(stack_overflow());
    }
    (this.boa().get_prototype)(this, context)
}

/// The object behind any number of proxies.
pub(super) fn innermost_target(object: &JsObject) -> JsObject {
    let mut target = object.clone();
    while let Some((inner, _)) = private_fields::proxy_parts(&target) {
        target = inner;
    }
    target
}

/// The target and handler of a proxy that a script made, both null once it is revoked. No trap runs.
pub fn proxy_parts(object: &JsObject, _: &mut Context) -> Option<(JsValue, JsValue)> {
    if !object.is::<Proxy>() || overrides::kind_of(object) != Some(Kind::Proxy) {
        return None;
    }
    Some(match private_fields::proxy_parts(object) {
        Some((target, handler)) => (target.into(), handler.into()),
        None => (JsValue::null(), JsValue::null()),
    })
}
