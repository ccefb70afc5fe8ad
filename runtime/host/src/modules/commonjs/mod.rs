//! CommonJS: the `Module` class and the `require` function.
//!
//! Each step calls the next through its property on `Module`, because tools replace those properties.

mod class;
mod compile;
mod cycle;
mod load;
mod lookup;
mod require;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use crate::call_method;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use minode_engine::Properties;
use rustc_hash::FxHashMap;

pub use class::module_class;
pub(super) use class::module_for;
pub(super) use compile::PARAMETERS;
pub use load::builtin;
pub(super) use load::{cached, load_file, preload};
pub(super) use lookup::{resolve_from, resolve_main};
pub(super) use require::make_require;

use crate::host;

#[derive(Default)]
struct State {
    class: OnceCell<JsObject>,
    main: RefCell<JsValue>,
    global_paths: RefCell<Option<Vec<String>>>,
    /// The file that a request from a folder led to, trusted while that file is in the cache.
    resolved: RefCell<FxHashMap<(JsString, JsString), JsString>>,
    /// The ES modules that `require` is evaluating, which have no unfinished exports to give a cycle.
    evaluating: RefCell<Vec<JsObject>>,
    preloading: Cell<bool>,
}

fn state() -> Rc<State> {
    host().state::<State>()
}

/// `require.main`: the entry file's module, if that is CommonJS.
pub fn main_module() -> JsValue {
    state().main.borrow().clone()
}

/// Calls a static method of `Module`.
fn invoke_static(name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    call_method(&module_class(context)?, name, args, context)
}

/// One of the tables on `Module`, such as `_cache`.
fn table(name: JsString, context: &mut Context) -> JsResult<JsObject> {
    module_class(context)?.read(name, context)?.to_object(context)
}

/// A property of a value that may be no object at all, as a module's parent may be.
fn property(value: &JsValue, name: JsString, context: &mut Context) -> JsResult<JsValue> {
    value.as_object().map_or(Ok(JsValue::undefined()), |object| object.read(name, context))
}

/// The same, if it is a string.
fn text_property(value: &JsValue, name: JsString, context: &mut Context) -> JsResult<Option<String>> {
    Ok(property(value, name, context)?.as_string().map(|text| text.to_std_string_lossy()))
}
