//! The part of `process` that is scheduling: ticks, exiting and uncaught errors. A binding adds the rest.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use crate::uncaught::Handlers;
use crate::{Exports, Host, drain, errors, exit, host, new_object, validate};

impl Host {
    /// The `process` object, which is made on first use.
    pub fn process(&self, context: &mut Context) -> JsResult<JsObject> {
        if let Some(process) = self.process.get() {
            return Ok(process.clone());
        }
        let process = self.process.get_or_init(|| new_object(context)).clone();
        Exports::on(&process, context)
            .raw_with_length("nextTick", 1, drain::js_next_tick)
            .raw_with_length("exit", 1, js_exit)
            .raw("reallyExit", really_exit)
            .value("_exiting", self.ending.is_exiting())
            .raw_with_length("setUncaughtExceptionCaptureCallback", 1, set_capture)
            .function("hasUncaughtExceptionCaptureCallback", || host().state::<Handlers>().capture.borrow().is_some())
            .accessor(
                "exitCode",
                |_, _, _| Ok(exit::code().map(JsValue::from).unwrap_or_default()),
                Some(set_exit_code),
            )
            .finish()?;
        let fixed = boa_engine::property::PropertyDescriptor::builder().configurable(false);
        process.define_property_or_throw(js_string!("exitCode"), fixed, context)?;
        (self.services.install_process)(&process, context)?;
        Ok(process)
    }

    /// Calls `process.emit`, and returns whether it had a listener. Until `process` has been used it has none.
    pub fn emit(&self, event: &str, args: &[JsValue], context: &mut Context) -> JsResult<bool> {
        let Some(process) = self.process.get() else { return Ok(false) };
        let args = [&[JsString::from(event).into()], args].concat();
        Ok(call_method(process, js_string!("emit"), &args, context)?.to_boolean())
    }

    /// Calls `process.emitWarning`.
    pub fn warn(&self, message: &str, kind: &str, context: &mut Context) -> JsResult<()> {
        let args = [JsString::from(message).into(), JsString::from(kind).into()];
        call_method(&self.process(context)?, js_string!("emitWarning"), &args, context).map(drop)
    }
}

/// Programs replace these methods, so they are looked up each time.
fn call_method(process: &JsObject, name: JsString, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match process.get(name, context)?.as_callable() {
        Some(method) => minode_engine::call(&method, &process.clone().into(), args, context),
        None => Ok(JsValue::undefined()),
    }
}

fn js_exit(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !args.is_empty() {
        set_exit_code(this, args, context)?;
    }
    let host = host();
    exit::announce(&host, context)?;
    call_method(&host.process(context)?, js_string!("reallyExit"), &[exit::code().unwrap_or(0).into()], context)
}

fn really_exit(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let code = args.get_or_undefined(0).to_i32(context)?;
    Err(exit::now(code, context))
}

fn set_exit_code(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let given = args.get_or_undefined(0);
    let code = if given.is_null_or_undefined() {
        None
    } else {
        let numeral = given.as_string().filter(|text| !text.is_empty()).map(|text| text.to_number());
        let code = numeral.filter(|number| !number.is_nan()).map_or_else(|| given.clone(), JsValue::from);
        Some(validate::integer(&code, "code", validate::SAFE_INTEGERS, context)? as i32)
    };
    exit::set_code(code);
    Ok(JsValue::undefined())
}

fn set_capture(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let handlers = host().state::<Handlers>();
    let given = args.get_or_undefined(0);
    let capture = given.as_callable();
    if capture.is_none() && !given.is_null() {
        return Err(errors::invalid_arg_type("fn", &["Function", "null"], given, context));
    }
    if capture.is_some() && handlers.capture.borrow().is_some() {
        return Err(errors::ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET.into_js(context));
    }
    handlers.capture.replace(capture);
    Ok(JsValue::undefined())
}
