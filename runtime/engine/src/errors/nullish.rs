//! V8's error for reading or setting a property of `null` or `undefined`. `rewrite::nullish` puts in the calls.

use boa_engine::object::builtins::JsProxy;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsError, JsObject, JsResult, JsString, JsSymbol, JsValue, Trace, js_string,
};

use super::new_error;
use super::sites::symbol_iterator_missing;
use crate::patch::{describe, hidden, type_error};
use crate::private_fields::vm::result_register;

/// An access that is about to fail. Its error is made beforehand, when the script's position is known.
#[derive(Trace, Finalize, JsData)]
struct Failure {
    error: JsObject,
    subject: JsValue,
}

impl Failure {
    fn throw(&self, (verb, doing): (&str, &str), key: &JsValue) -> JsError {
        let message = if (verb, doing) == READ && key.as_symbol() == Some(JsSymbol::iterator()) {
            symbol_iterator_missing(if self.subject.is_null() { "object null" } else { "undefined" })
        } else {
            format!("Cannot {verb} properties of {} ({doing} '{}')", describe(&self.subject), describe(key))
        };
        self.error.insert_property(js_string!("message"), hidden(JsString::from(message)));
        JsError::from_opaque(self.error.clone().into())
    }
}

const READ: (&str, &str) = ("read", "reading");
const SET: (&str, &str) = ("set", "setting");

/// Stands after `??`, and returns an object on which any access throws. Given a key, it throws at once.
///
/// The error has to wait because the key, and a value that is assigned, are evaluated first. The value before the `??`
/// is still in the register that the result will go to. Passing it instead would make Boa a tenth slower to compile.
pub(crate) fn stand_in(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let subject = result_register(context).ok_or_else(|| type_error("Illegal invocation"))?;
    let error = new_error(&context.intrinsics().constructors().type_error().constructor(), "", context);
    let failure = Failure { error, subject };
    if let Some(key) = args.first() {
        return Err(failure.throw(READ, key));
    }
    let target = JsObject::new(context.root_shape(), None, failure).upcast();
    let proxy = JsProxy::builder(target).get(|_, args, _| trap(READ, args)).set(|_, args, _| trap(SET, args));
    let proxy = JsObject::from(proxy.build(context)?);
    // With the shape of `{}` it would get that object's inherited properties from a warm inline cache.
    proxy.set_prototype(None);
    Ok(proxy.into())
}

fn trap(access: (&str, &str), args: &[JsValue]) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0).as_object();
    let failure = target.as_ref().and_then(JsObject::downcast_ref::<Failure>);
    Err(failure.map_or_else(|| type_error("Illegal invocation"), |it| it.throw(access, args.get_or_undefined(1))))
}
