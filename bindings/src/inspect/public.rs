//! The `util.inspect` function object and what hangs on it.

use std::cell::OnceCell;

use boa_engine::object::IntegrityLevel;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{host, inspect_symbol, new_object, raw_function, validate};

use super::options::Options;
use super::{inspect_with, style};

/// Each is made when a script first needs it, so that plain logging builds none.
#[derive(Default)]
struct Exposed {
    function: OnceCell<JsObject>,
    defaults: OnceCell<JsObject>,
}

/// `inspect.defaultOptions`, once a script has had the chance to change it.
pub(super) fn exposed_defaults() -> Option<JsObject> {
    host().state::<Exposed>().defaults.get().cloned()
}

/// `util.inspect` itself.
pub(super) fn inspect_function(context: &mut Context) -> JsResult<JsObject> {
    let exposed = host().state::<Exposed>();
    if let Some(function) = exposed.function.get() {
        return Ok(function.clone());
    }
    let function = raw_function("inspect", 2, call, context);
    function.define(js_string!("custom"), inspect_symbol(), context)?;
    let accessor = PropertyDescriptor::builder()
        .get(raw_function("get", 0, |_, _, context| Ok(defaults(context)?.into()), context))
        .set(raw_function("set", 1, assign_defaults, context));
    function.insert_property(js_string!("defaultOptions"), accessor.enumerable(false).configurable(false));
    function.define(js_string!("colors"), style::colors_table(context)?, context)?;
    function.define(js_string!("styles"), style::styles_table(context)?, context)?;
    Ok(exposed.function.get_or_init(|| function).clone())
}

/// `inspect(value, options)` and `inspect(value, showHidden, depth, colors)`.
fn call(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut options = Options::current(context)?;
    if let Some(depth) = args.get(2).filter(|depth| !depth.is_undefined()) {
        options.depth = if depth.is_null() { None } else { Some(depth.to_number(context)?) };
    }
    if let Some(colors) = args.get(3).filter(|colors| !colors.is_undefined()) {
        options.colors = colors.to_boolean();
    }
    let second = args.get_or_undefined(1);
    if let Some(show_hidden) = second.as_boolean() {
        options.show_hidden = show_hidden;
    } else if let Some(overrides) = second.as_object() {
        options.apply(&overrides, context)?;
    }
    Ok(JsString::from(inspect_with(args.get_or_undefined(0), &options, context)?).into())
}

fn defaults(context: &mut Context) -> JsResult<JsObject> {
    if let Some(defaults) = exposed_defaults() {
        return Ok(defaults);
    }
    let defaults = new_object(context);
    Options::factory().write_to(&defaults, context)?;
    defaults.set_integrity_level(IntegrityLevel::Sealed, context)?;
    Ok(host().state::<Exposed>().defaults.get_or_init(|| defaults).clone())
}

fn assign_defaults(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let changes = args.get_or_undefined(0);
    validate::object(changes, "options", context)?;
    let target = defaults(context)?.into();
    boa_engine::builtins::object::OrdinaryObject::assign(this, &[target, changes.clone()], context)
}
