//! Classes whose constructor is native.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::ConstructorBuilder;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsValue, NativeFunction, js_string};
use minode_engine::Properties;

use super::RawFunction;

/// A constructor and its prototype.
#[derive(Clone)]
pub struct Class {
    /// The function.
    pub constructor: JsObject,
    /// Its `prototype`.
    pub prototype: JsObject,
}

impl Class {
    /// A class with an empty prototype. Under `new`, Boa passes `new.target` to `body` as `this`.
    pub fn new(name: &str, length: usize, body: RawFunction, context: &mut Context) -> Self {
        let mut builder = ConstructorBuilder::new(context, NativeFunction::from_fn_ptr(body));
        builder.name(name).length(length);
        let class = builder.build();
        Self { constructor: class.constructor(), prototype: class.prototype() }
    }
}

/// The prototype for an object under construction. It fails if the constructor was called without `new`.
pub fn prototype_for(new_target: &JsValue, class: &str, context: &mut Context) -> JsResult<Option<JsObject>> {
    let Some(new_target) = new_target.as_constructor() else {
        let message = format!("Class constructor {class} cannot be invoked without 'new'");
        return Err(JsNativeError::typ().with_message(message).into());
    };
    Ok(new_target.read(js_string!("prototype"), context)?.as_object())
}

/// An ordinary object for a constructor to fill in.
pub fn instance_for(new_target: &JsValue, class: &str, context: &mut Context) -> JsResult<JsObject> {
    let prototype = prototype_for(new_target, class, context)?;
    Ok(JsObject::new(context.root_shape(), prototype, OrdinaryObject).upcast())
}
