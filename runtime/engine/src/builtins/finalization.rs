//! `FinalizationRegistry`, for symbols too, and with an `unregister` that does not search every registration.
//!
//! Boa keeps a registry's cells in one list. Once a registry has taken many tokens, the further ones are spread by
//! their hashes over hidden registries with the same callback, so that only two short lists are searched.

use std::hash::BuildHasher;

use boa_engine::object::builtins::JsWeakMap;
use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, Trace};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::weak::weak_key;
use crate::calls::Callable;
use crate::patch::{Itself, Patch, describe, forward_constructor, type_error};
use crate::realm::engine;

/// How many registrations with a token a registry takes itself.
const OWN_TOKENS: usize = 64;
const SHARDS: u64 = 256;

/// From each registry to its [`Shards`].
pub(crate) struct Registries(JsWeakMap);

impl Registries {
    pub(crate) fn new(context: &mut Context) -> Self {
        Self(JsWeakMap::new(context))
    }
}

#[derive(Trace, Finalize, JsData)]
struct Shards {
    /// Boa's.
    constructor: JsObject,
    callback: JsValue,
    tokens_taken: usize,
    by_number: FxHashMap<u64, JsObject>,
}

pub(super) fn install(context: &Context) {
    let class = context.intrinsics().constructors().finalization_registry();
    Patch::new(class.constructor(), context).wrap(Itself, construct);
    Patch::new(class.prototype(), context).wrap("register", register).wrap("unregister", unregister);
}

fn construct(new_target: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let registry = forward_constructor(new_target, args, original, context)?;
    let (constructor, callback) = (original.clone(), args.get_or_undefined(0).clone());
    let shards = Shards { constructor, callback, tokens_taken: 0, by_number: FxHashMap::default() };
    let shards = JsObject::new(context.root_shape(), None, shards).upcast();
    engine(context).registries.0.set(&registry.to_object(context)?, shards.into(), context)?;
    Ok(registry)
}

fn shards_of(registry: &JsValue, context: &mut Context) -> JsResult<Option<JsObject<Shards>>> {
    let Some(registry) = registry.as_object() else { return Ok(None) };
    Ok(engine(context).registries.0.get(&registry, context)?.as_object().and_then(|shards| shards.downcast().ok()))
}

fn shard_number(token: &JsObject) -> u64 {
    FxBuildHasher.hash_one(token) % SHARDS
}

fn token_of(token: &JsValue, context: &Context) -> JsResult<JsObject> {
    weak_key(token, context).ok_or_else(|| type_error(format!("Invalid unregisterToken ('{}')", describe(token))))
}

/// The registry that is to take one more registration under `token`.
fn registry_for(registry: &JsValue, token: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(shards) = shards_of(registry, context)? else { return Ok(registry.clone()) };
    let (constructor, callback) = {
        let mut shards = shards.borrow_mut();
        let shards = shards.data_mut();
        shards.tokens_taken += 1;
        if shards.tokens_taken <= OWN_TOKENS {
            return Ok(registry.clone());
        } else if let Some(shard) = shards.by_number.get(&shard_number(token)) {
            return Ok(shard.clone().into());
        }
        (shards.constructor.clone(), shards.callback.clone())
    };
    let shard = constructor.construct(&[callback], None, context)?;
    shards.borrow_mut().data_mut().by_number.insert(shard_number(token), shard.clone());
    Ok(shard.into())
}

fn register(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let [given, held, token] = [0, 1, 2].map(|index| args.get_or_undefined(index));
    let refusal = |reason| type_error(format!("FinalizationRegistry.prototype.register: {reason}"));
    let target = weak_key(given, context).ok_or_else(|| refusal("invalid target"))?;
    if given == held {
        return Err(refusal("target and holdings must not be same"));
    } else if token.is_undefined() {
        return original.run(this, &[target.into(), held.clone()], context);
    }
    let token = token_of(token, context)?;
    original.run(&registry_for(this, &token, context)?, &[target.into(), held.clone(), token.into()], context)
}

fn unregister(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let token = token_of(args.get_or_undefined(0), context)?;
    let shards = shards_of(this, context)?;
    let shard = shards.and_then(|shards| shards.borrow().data().by_number.get(&shard_number(&token)).cloned());
    let mut has_removed = false;
    for registry in [this.clone()].into_iter().chain(shard.map(JsValue::from)) {
        has_removed |= original.run(&registry, &[token.clone().into()], context)?.to_boolean();
    }
    Ok(has_removed.into())
}
