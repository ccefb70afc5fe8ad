//! Built-ins that are written in JavaScript. Each file is the body of a function, compiled when first needed.

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, Trace, js_string};

use crate::compile::compile_function;
use crate::patch::{Patch, accessor, new_object, own_value};

const DISPOSAL: (&str, &str) = ("node:internal/disposal", include_str!("disposal.js"));
const LOOP_ITERATOR: (&str, &str) = ("node:internal/loop-iterator", include_str!("loop-iterator.js"));

/// One file in one realm.
#[derive(Clone, Trace, Finalize)]
struct Script {
    #[unsafe_ignore_trace]
    file: (&'static str, &'static str),
    /// What the file is given as `engine`. The file sets its `exports`.
    engine: JsObject,
}

impl Script {
    fn new(file: (&'static str, &'static str), context: &Context) -> Self {
        Self { file, engine: new_object(None, context) }
    }

    fn load(&self, context: &mut Context) -> JsResult<JsObject> {
        let key = js_string!("exports");
        if let Some(exports) = own_value(&self.engine, &key.clone().into()).and_then(|exports| exports.as_object()) {
            return Ok(exports);
        }
        let (name, text) = self.file;
        let function = compile_function(text, name, &["engine"], context)?;
        function.call(&JsValue::undefined(), &[self.engine.clone().into()], context)?;
        self.engine.get(key, context)?.to_object(context)
    }

    /// Adds a method that returns the exports.
    fn add_loader(self, helpers: &JsObject, name: &str, context: &Context) {
        let load =
            |_: &JsValue, _: &[JsValue], script: &Self, context: &mut Context| script.load(context).map(JsValue::from);
        Patch::new(helpers.clone(), context).add_closure(
            name,
            0,
            NativeFunction::from_copy_closure_with_captures(load, self),
        );
    }

    /// Makes a property of `target` stand for the export of the same name.
    fn provide(&self, target: &JsObject, name: &'static str, context: &mut Context) -> JsResult<()> {
        let get = move |_: &JsValue, _: &[JsValue], script: &Self, context: &mut Context| {
            script.load(context)?.get(JsString::from(name), context)
        };
        let set = move |_: &JsValue, args: &[JsValue], script: &Self, context: &mut Context| {
            script
                .load(context)?
                .set(JsString::from(name), args.get_or_undefined(0).clone(), true, context)
                .map(JsValue::from)
        };
        let get = NativeFunction::from_copy_closure_with_captures(get, self.clone());
        let set = NativeFunction::from_copy_closure_with_captures(set, self.clone());
        target
            .define_property_or_throw(JsString::from(name), accessor(get, Some(set), context.realm()), context)
            .map(drop)
    }
}

pub(crate) fn install(helpers: &JsObject, context: &mut Context) -> JsResult<()> {
    let disposal = Script::new(DISPOSAL, context);
    for name in ["AsyncDisposableStack", "DisposableStack", "SuppressedError"] {
        disposal.provide(&context.global_object(), name, context)?;
    }
    disposal.add_loader(helpers, "disposal", context);
    Script::new(LOOP_ITERATOR, context).add_loader(helpers, "loopIterator", context);
    Ok(())
}
