//! Built-ins that are written in JavaScript. Each file is the body of a function, compiled when first needed.

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, Trace, js_string};

use crate::compile::compile_function;
use crate::patch::{Itself, Patch, accessor, callable, forward_constructor, hidden, new_object, own_value};
use crate::zone::zone_name;

const DISPOSAL: (&str, &str) = ("node:internal/disposal", include_str!("disposal.js"));
const LOOP_ITERATOR: (&str, &str) = ("node:internal/loop-iterator", include_str!("loop-iterator.js"));
const PUBLISH: (&str, &str) = ("node:internal/intl/publish", include_str!("publish.js"));
const DATE_FORMAT: (&str, &str) = ("node:internal/intl/date-format", include_str!("date-format.js"));
const NUMBER_FORMAT: (&str, &str) = ("node:internal/intl/number-format", include_str!("number-format.js"));

/// One file in one realm.
#[derive(Clone, Trace, Finalize)]
struct Script {
    #[unsafe_ignore_trace]
    file: (&'static str, &'static str),
    /// What the file is given as `engine`. It also keeps what the file returned.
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
        Patch::new(self.engine.clone(), context)
            .add("locales", 1, |_, args, context| with_default_locale(args.get_or_undefined(0), context))
            .add("publish", 2, |this, args, context| {
                Self::new(PUBLISH, context).load(context)?.call(this, args, context)
            })
            .add("zoneName", 0, |_, _, _| Ok(JsString::from(zone_name()).into()));
        let (name, text) = self.file;
        let function = compile_function(text, name, &["engine"], context)?;
        let exports =
            function.call(&JsValue::undefined(), &[self.engine.clone().into()], context)?.to_object(context)?;
        self.engine.insert_property(key, hidden(exports.clone()));
        Ok(exports)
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

    /// Replaces a constructor of `Intl`, and gives the file Boa's own as `engine.Format`.
    fn replace_format(&self, name: &'static str, context: &mut Context) -> JsResult<()> {
        let intl = context.intrinsics().objects().intl().upcast();
        self.engine.insert_property(js_string!("Format"), hidden(Patch::new(intl.clone(), context).function(name)));
        self.provide(&intl, name, context)
    }

    /// Makes a method call the export of the same name.
    fn replace_method(&self, prototype: JsObject, name: &'static str, context: &Context) {
        let forward = move |this: &JsValue, args: &[JsValue], script: &Self, context: &mut Context| {
            callable(&script.load(context)?.get(JsString::from(name), context)?)?.call(this, args, context)
        };
        Patch::new(prototype, context)
            .replace_closure(name, NativeFunction::from_copy_closure_with_captures(forward, self.clone()));
    }
}

pub(crate) fn install(helpers: &JsObject, context: &mut Context) -> JsResult<()> {
    let disposal = Script::new(DISPOSAL, context);
    for name in ["AsyncDisposableStack", "DisposableStack", "SuppressedError"] {
        disposal.provide(&context.global_object(), name, context)?;
    }
    disposal.add_loader(helpers, "disposal", context);
    Script::new(LOOP_ITERATOR, context).add_loader(helpers, "loopIterator", context);

    let dates = Script::new(DATE_FORMAT, context);
    dates.replace_format("DateTimeFormat", context)?;
    for name in ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"] {
        dates.replace_method(context.intrinsics().constructors().date().prototype(), name, context);
    }
    let numbers = Script::new(NUMBER_FORMAT, context);
    numbers.replace_format("NumberFormat", context)?;
    let constructors = context.intrinsics().constructors();
    numbers.replace_method(constructors.number().prototype(), "toLocaleString", context);

    for intl in
        [constructors.collator(), constructors.list_format(), constructors.plural_rules(), constructors.segmenter()]
    {
        Patch::new(intl.constructor(), context).wrap(Itself, construct_with_default_locale);
    }
    Ok(())
}

/// Boa has no locale of its own to fall back on when the environment names none.
fn with_default_locale(locales: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let is_empty_list = match locales.as_object().filter(JsObject::is_array) {
        Some(list) => crate::patch::length_of(&list, context)? == 0,
        None => false,
    };
    if !locales.is_undefined() && !is_empty_list && *locales != js_string!("default").into() {
        return Ok(locales.clone());
    }
    let setting = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let tag = setting.unwrap_or_default().split(['.', '@']).next().unwrap_or_default().replace('_', "-");
    let is_tag = tag
        .split('-')
        .all(|part| (2..=3).contains(&part.len()) && part.bytes().all(|letter| letter.is_ascii_alphabetic()));
    Ok(JsString::from(if is_tag { tag.as_str() } else { "en-US" }).into())
}

fn construct_with_default_locale(
    new_target: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let args = [with_default_locale(args.get_or_undefined(0), context)?, args.get_or_undefined(1).clone()];
    forward_constructor(new_target, &args, original, context)
}
