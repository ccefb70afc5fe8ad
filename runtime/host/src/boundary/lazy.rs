//! Properties whose value is loaded on first use, so that start-up compiles nothing.
//!
//! None of them ever redefines itself: Boa's inline caches go wrong when a getter does. It becomes a plain
//! value only when a program asks for its descriptor, as libraries do before they stub it.

use std::cell::RefCell;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_str, js_string};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::Callable;

use crate::{Exports, builtins, host, native_function, new_object};

/// Makes a lazy value from the arguments that were stored with it.
type Load = fn(&[JsValue], &mut Context) -> JsResult<JsValue>;

#[derive(Trace, Finalize)]
struct Lazy {
    #[unsafe_ignore_trace]
    load: Load,
    args: Vec<JsValue>,
    value: GcRefCell<Option<JsValue>>,
}

impl Lazy {
    fn new(load: Load, args: &[JsValue]) -> Gc<Self> {
        Gc::new(Self { load, args: args.to_vec(), value: GcRefCell::new(None) })
    }

    fn get(&self, context: &mut Context) -> JsResult<JsValue> {
        if let Some(value) = &*self.value.borrow() {
            return Ok(value.clone());
        }
        let value = (self.load)(&self.args, context)?;
        // A file that is still loading, in a cycle, may not have the export yet.
        if !value.is_undefined() {
            *self.value.borrow_mut() = Some(value.clone());
        }
        Ok(value)
    }
}

/// The getter of each lazy value.
#[derive(Default)]
struct Getters(RefCell<Vec<(JsValue, Gc<Lazy>)>>);

/// Defines an accessor that calls `load(args)` when it is first read, and that can be assigned to.
pub fn define_lazy(
    target: &JsObject,
    name: JsString,
    enumerable: bool,
    load: Load,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<()> {
    let lazy = Lazy::new(load, args);
    let get = NativeFunction::from_copy_closure_with_captures(|_, _, lazy, context| lazy.get(context), lazy.clone());
    let get = native_function(name.clone(), 0, get, context);
    host().state::<Getters>().0.borrow_mut().push((get.clone().into(), lazy.clone()));
    let set = NativeFunction::from_copy_closure_with_captures(assign, (lazy, target.clone(), name.clone()));
    let property = PropertyDescriptor::builder().get(get).set(native_function(name.clone(), 1, set, context));
    target.define_property_or_throw(name, property.enumerable(enumerable).configurable(true), context).map(drop)
}

/// Makes `Object.getOwnPropertyDescriptor` turn a lazy global into a plain value, and any other once it is loaded.
///
/// Compiled `import *` asks for the descriptor of every export, which must not load them all.
pub(crate) fn settle_when_described(context: &mut Context) -> JsResult<()> {
    let (objects, reflect) =
        (context.intrinsics().constructors().object().constructor(), context.intrinsics().objects().reflect());
    let define = reflect.get(js_string!("defineProperty"), context)?.to_object(context)?;
    let function = objects.get(js_string!("getOwnPropertyDescriptor"), context)?.to_object(context)?;
    minode_engine::wrap_body(&function, |own| NativeFunction::from_copy_closure_with_captures(describe, (own, define)));
    Ok(())
}

fn describe(
    this: &JsValue,
    args: &[JsValue],
    (own, define): &(NativeFunction, JsObject),
    context: &mut Context,
) -> JsResult<JsValue> {
    let descriptor = own.call(this, args, context)?;
    let getter = descriptor.as_object().and_then(|it| it.borrow().properties().get(&js_string!("get").into()));
    let Some(getter) = getter.as_ref().and_then(PropertyDescriptor::value) else { return Ok(descriptor) };
    let lazy = host().state::<Getters>().0.borrow().iter().find(|(get, _)| get == getter).map(|(_, lazy)| lazy.clone());
    let is_global = args.get_or_undefined(0).as_object() == Some(context.global_object());
    let Some(lazy) = lazy.filter(|lazy| is_global || lazy.value.borrow().is_some()) else { return Ok(descriptor) };
    let value = lazy.get(context)?;
    let plain = Exports::on(&new_object(context), context).value("value", value).value("writable", true).finish()?;
    // The engine's own `defineProperty` takes care of the inline caches.
    define.call(this, &[args[0].clone(), args.get_or_undefined(1).clone(), plain.into()], context)?;
    own.call(this, args, context)
}

/// An heir or a copy of the target gets a property of its own, as it would from a plain value.
fn assign(
    this: &JsValue,
    args: &[JsValue],
    (lazy, target, name): &(Gc<Lazy>, JsObject, JsString),
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0).clone();
    match this.as_object().filter(|this| this != target) {
        Some(other) => minode_engine::hide_accessor(&other, name.clone(), value, context)?,
        None => *lazy.value.borrow_mut() = Some(value),
    }
    Ok(JsValue::undefined())
}

/// Reads the export `args[1]` of the js-lib file `args[0]`.
fn load_export(args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let id = args.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let name: PropertyKey = args.get_or_undefined(1).to_property_key(context)?;
    builtins::require(&id, context)?.to_object(context)?.get(name, context)
}

/// Gives `target` values that are exports of the js-lib file `id`.
pub(super) fn lazy_values(
    target: JsObject,
    id: JsString,
    names: Vec<JsString>,
    context: &mut Context,
) -> JsResult<JsObject> {
    for name in names {
        define_lazy(&target, name.clone(), true, load_export, &[id.clone().into(), name.into()], context)?;
    }
    Ok(target)
}

/// Gives `target` functions that forward to exports of the js-lib file `id`. Reading a `length` loads it too.
pub(super) fn lazy_functions(
    target: JsObject,
    id: JsString,
    names: Vec<JsString>,
    context: &mut Context,
) -> JsResult<JsObject> {
    for name in names {
        let lazy = Lazy::new(load_export, &[id.clone().into(), name.clone().into()]);
        let forward = NativeFunction::from_copy_closure_with_captures(
            |this, args, lazy, context| lazy.get(context)?.to_object(context)?.run(this, args, context),
            lazy.clone(),
        );
        let length = NativeFunction::from_copy_closure_with_captures(
            |_, _, lazy, context| lazy.get(context)?.to_object(context)?.get(js_string!("length"), context),
            lazy,
        );
        // Old programs put `new` before factories such as `createServer`. Boa gives no `this` to a function that allows it.
        let is_factory = name.starts_with(js_str!("create")) || name == js_str!("parse");
        let function =
            FunctionObjectBuilder::new(context.realm(), forward).name(name.clone()).constructor(is_factory).build();
        let length = PropertyDescriptor::builder().get(native_function("length", 0, length, context));
        function.define_property_or_throw(js_string!("length"), length, context)?;
        target.create_data_property_or_throw(name, function, context)?;
    }
    Ok(target)
}

/// The `lazy` object that js-lib files are given.
pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports.function("values", lazy_values).function("functions", lazy_functions);
}
