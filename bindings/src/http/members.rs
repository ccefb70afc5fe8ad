//! Short forms for using objects that a program may have made or changed: options, agents, sockets.

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::{Callable, Listing, Properties};
use minode_host::invoke;

/// Reading an object's properties and calling its methods, with their results converted.
pub(super) trait Members {
    /// `Boolean(object[name])`.
    fn is_set(&self, name: JsString, context: &mut Context) -> JsResult<bool>;

    /// `object[name]`, if that is an object.
    fn child(&self, name: JsString, context: &mut Context) -> JsResult<Option<JsObject>>;

    /// `object[name]`, which must be there.
    fn required(&self, name: JsString, context: &mut Context) -> JsResult<JsObject>;

    /// `Number(object[name])`.
    fn number(&self, name: JsString, context: &mut Context) -> JsResult<f64>;

    /// `object[name] || fallback`.
    fn read_or(&self, name: JsString, fallback: impl Into<JsValue>, context: &mut Context) -> JsResult<JsValue>;

    /// `object[name](...args)`, for its effect.
    fn tell(&self, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<()>;

    /// `object[name]?.(...args)`.
    fn ask(&self, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue>;

    /// `object.on(event, listener)`.
    fn listen(&self, event: JsString, listener: &JsObject, context: &mut Context) -> JsResult<()>;

    /// `object.removeListener(event, listener)`.
    fn unlisten(&self, event: JsString, listener: &JsObject, context: &mut Context) -> JsResult<()>;

    /// Adds what `...source` would add to a literal.
    fn spread(&self, source: &JsValue, context: &mut Context) -> JsResult<()>;
}

impl Members for JsObject {
    fn is_set(&self, name: JsString, context: &mut Context) -> JsResult<bool> {
        Ok(self.read(name, context)?.to_boolean())
    }

    fn child(&self, name: JsString, context: &mut Context) -> JsResult<Option<JsObject>> {
        Ok(self.read(name, context)?.into_object())
    }

    fn required(&self, name: JsString, context: &mut Context) -> JsResult<JsObject> {
        self.read(name, context)?.to_object(context)
    }

    fn number(&self, name: JsString, context: &mut Context) -> JsResult<f64> {
        self.read(name, context)?.to_number(context)
    }

    fn read_or(&self, name: JsString, fallback: impl Into<JsValue>, context: &mut Context) -> JsResult<JsValue> {
        let value = self.read(name, context)?;
        Ok(if value.to_boolean() { value } else { fallback.into() })
    }

    fn tell(&self, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<()> {
        invoke(self, name, args, context).map(drop)
    }

    fn ask(&self, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let method = self.read(name, context)?.as_callable();
        method.map_or(Ok(JsValue::undefined()), |method| method.run(&self.clone().into(), args, context))
    }

    fn listen(&self, event: JsString, listener: &JsObject, context: &mut Context) -> JsResult<()> {
        self.tell(js_string!("on"), &[event.into(), listener.clone().into()], context)
    }

    fn unlisten(&self, event: JsString, listener: &JsObject, context: &mut Context) -> JsResult<()> {
        self.tell(js_string!("removeListener"), &[event.into(), listener.clone().into()], context)
    }

    fn spread(&self, source: &JsValue, context: &mut Context) -> JsResult<()> {
        if source.is_null_or_undefined() {
            return Ok(());
        }
        let source = source.to_object(context)?;
        let listing = Listing::of(&source, context)?;
        for field in listing.fields() {
            if listing.is_enumerable(field, &source, context)? {
                self.define(&field.key, listing.read(field, &source, context)?, context)?;
            }
        }
        Ok(())
    }
}
