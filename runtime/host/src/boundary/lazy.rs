//! Properties whose value is loaded on first use, so that start-up compiles nothing.
//!
//! None of them ever redefines itself: Boa's inline caches go wrong when a getter does.

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_str, js_string};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use minode_engine::Callable;

use crate::{Exports, builtins, native_function};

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
    let set = NativeFunction::from_copy_closure_with_captures(assign, (lazy, target.clone(), name.clone()));
    let property = PropertyDescriptor::builder()
        .get(native_function(name.clone(), 0, get, context))
        .set(native_function(name.clone(), 1, set, context));
    target.define_property_or_throw(name, property.enumerable(enumerable).configurable(true), context).map(drop)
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
        Some(other) => drop(other.create_data_property(name.clone(), value, context)?),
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
        // Old programs put `new` before factories such as `createServer`.
        let is_factory = name.starts_with(js_str!("create"));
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
