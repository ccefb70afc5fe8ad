//! `process.env`: a live view of the real environment, or in a worker of a copy.

use std::cell::{OnceCell, RefCell};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::object::builtins::JsProxy;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use indexmap::IndexMap;
use minode_host::{Exports, errors, host, inspect_symbol, new_object, string_array};
use minode_loop::environment;

use super::startup;

/// How often any thread has set or removed a variable.
static CHANGES: AtomicU64 = AtomicU64::new(0);

type Variables = IndexMap<String, String>;

/// Where a thread's variables are kept. Clones share them.
#[derive(Clone, Default)]
pub(crate) enum Store {
    #[default]
    Real,
    Private(Arc<Mutex<Variables>>),
}

#[derive(Default)]
struct ThreadEnv {
    store: RefCell<Store>,
    object: OnceCell<JsObject>,
}

fn lock(variables: &Mutex<Variables>) -> MutexGuard<'_, Variables> {
    variables.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub(crate) fn private(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        Self::Private(Arc::new(Mutex::new(variables.into_iter().collect())))
    }

    /// This thread's store.
    pub(crate) fn current() -> Self {
        host().state::<ThreadEnv>().store.borrow().clone()
    }

    /// Makes this the store of this thread.
    pub(crate) fn adopt(self) {
        host().state::<ThreadEnv>().store.replace(self);
    }

    pub(crate) fn get(&self, name: &str) -> Option<String> {
        match self {
            Self::Real => environment::get(name),
            Self::Private(variables) => lock(variables).get(name).cloned(),
        }
    }

    /// Sets a variable, or with `None` removes it.
    fn put(&self, name: &str, value: Option<&str>) {
        if !environment::is_valid_name(name) {
            return;
        }
        match (self, value) {
            (Self::Private(variables), Some(value)) => drop(lock(variables).insert(name.to_owned(), value.to_owned())),
            (Self::Private(variables), None) => drop(lock(variables).shift_remove(name)),
            (Self::Real, _) => environment::put(name, value),
        }
        CHANGES.fetch_add(1, Ordering::Release);
        if name == "TZ" && matches!(self, Self::Real) {
            minode_engine::set_time_zone(value);
        }
    }
}

/// A number that stays the same for as long as the variables do.
pub(crate) fn version() -> u64 {
    CHANGES.load(Ordering::Acquire)
}

/// `process.env[name]`.
pub fn get(name: &str) -> Option<String> {
    Store::current().get(name)
}

/// Every variable of `process.env`.
pub fn snapshot() -> Vec<(String, String)> {
    match Store::current() {
        Store::Real => environment::all(),
        Store::Private(variables) => lock(&variables).clone().into_iter().collect(),
    }
}

/// Whether `object` is the `process.env` that this thread began with.
pub(crate) fn is_env(object: &JsObject) -> bool {
    host().state::<ThreadEnv>().object.get() == Some(object)
}

pub(super) fn create(context: &mut Context) -> JsResult<JsObject> {
    // `util.inspect` looks past a proxy, where it would find no variables.
    let inspectable = new_object(context);
    let custom = inspect_symbol();
    let show = boa_engine::NativeFunction::from_fn_ptr(|_, _, context| Ok(plain_copy(context).into()));
    let show = minode_host::native_function("inspect", 0, show, context);
    Exports::on(&inspectable, context).enumerable(false).keyed(custom, show);

    let proxy: JsObject = JsProxy::builder(inspectable)
        .get(read)
        .set(write)
        .has(has)
        .delete_property(remove)
        .define_property(define)
        .own_keys(|_, _, context| {
            let names: indexmap::IndexSet<_> = snapshot().into_iter().map(|(name, _)| name).collect();
            Ok(string_array(names, context))
        })
        .get_own_property_descriptor(describe)
        .prevent_extensions(|_, _, _| Ok(false.into()))
        .build(context)?
        .into();
    Ok(host().state::<ThreadEnv>().object.get_or_init(|| proxy).clone())
}

fn plain_copy(context: &mut Context) -> JsObject {
    let copy = new_object(context);
    for (name, value) in snapshot() {
        Exports::on(&copy, context).value(&name, JsString::from(value));
    }
    copy
}

/// The variable that a trap is asked about. A symbol names none.
fn variable(args: &[JsValue]) -> Option<JsString> {
    get(&args.get_or_undefined(1).as_string()?.to_std_string_lossy()).map(JsString::from)
}

fn read(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match (variable(args), args.get_or_undefined(1).as_string()) {
        (Some(value), _) => Ok(value.into()),
        (None, Some(name)) => args[0].to_object(context)?.get(name, context),
        (None, None) => Ok(JsValue::undefined()),
    }
}

fn has(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok((!read(&JsValue::undefined(), args, context)?.is_undefined()).into())
}

/// What C would see of a string: everything before its first NUL.
fn c_text(value: &JsValue, context: &mut Context) -> JsResult<String> {
    let mut text = value.to_string(context)?.to_std_string_lossy();
    text.truncate(text.find('\0').unwrap_or(text.len()));
    Ok(text)
}

fn assign(name: &JsValue, value: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if !(value.is_string() || value.is_number() || value.is_boolean()) && startup().flags.is_on("--pending-deprecation")
    {
        let message = "Assigning any value other than a string, number, or boolean to a process.env property is \
            deprecated. Please make sure to convert the value to a string before setting process.env with it.";
        minode_host::deprecate_once("DEP0104", message, context)?;
    }
    let (name, value) = (c_text(name, context)?, c_text(value, context)?);
    Store::current().put(&name, Some(&value));
    Ok(true.into())
}

fn write(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (name, value) = (args.get_or_undefined(1), args.get_or_undefined(2));
    // `Object.create(process.env)` is a common way to build a child's environment.
    if let Some(heir) = args
        .get_or_undefined(3)
        .as_object()
        .filter(|receiver| receiver.prototype().is_some_and(|parent| inherits_env(&parent)))
    {
        return heir.create_data_property(name.to_property_key(context)?, value.clone(), context).map(JsValue::from);
    }
    assign(name, value, context)
}

fn inherits_env(object: &JsObject) -> bool {
    std::iter::successors(Some(object.clone()), JsObject::prototype).any(|link| is_env(&link))
}

fn remove(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    if let Some(name) = args.get_or_undefined(1).as_string() {
        Store::current().put(&name.to_std_string_lossy(), None);
    }
    Ok(true.into())
}

fn define(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let property = args.get_or_undefined(2).to_property_descriptor(context)?;
    let is_plain = [property.writable(), property.enumerable(), property.configurable()] == [Some(true); 3];
    let problem = match property.value() {
        Some(value) if is_plain => return assign(&args[1], value, context),
        _ if property.is_accessor_descriptor() => "does not accept an accessor(getter/setter) descriptor",
        _ => "only accepts a configurable, writable, and enumerable data descriptor",
    };
    Err(errors::ERR_INVALID_OBJECT_DEFINE_PROPERTY.with([&problem]).into_js(context))
}

fn describe(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(value) = variable(args) else { return Ok(JsValue::undefined()) };
    let descriptor = JsObject::with_null_proto();
    Exports::on(&descriptor, context)
        .keyed(js_string!("value"), value)
        .keyed(js_string!("writable"), true)
        .keyed(js_string!("enumerable"), true)
        .keyed(js_string!("configurable"), true);
    Ok(descriptor.into())
}
