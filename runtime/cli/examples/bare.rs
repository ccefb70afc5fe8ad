//! Runs a script on Boa with nothing of minode's, as the yardstick for the `engine-*` benchmarks.
//!
//! The script gets `console.log`, `process.nextTick` and an empty `process.env`.

use std::cell::RefCell;
use std::collections::VecDeque;

use boa_engine::object::ObjectInitializer;
use boa_engine::property::Attribute;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, Source, js_string};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

thread_local! {
    static TICKS: RefCell<VecDeque<JsObject>> = const { RefCell::new(VecDeque::new()) };
}

fn log(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let words = args.iter().map(|arg| Ok(arg.to_string(context)?.to_std_string_lossy()));
    println!("{}", words.collect::<JsResult<Vec<_>>>()?.join(" "));
    Ok(JsValue::undefined())
}

fn next_tick(_: &JsValue, args: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    TICKS.with_borrow_mut(|ticks| ticks.extend(args.get_or_undefined(0).as_callable()));
    Ok(JsValue::undefined())
}

fn run(script: &str, context: &mut Context) -> JsResult<()> {
    let console =
        ObjectInitializer::new(context).function(NativeFunction::from_fn_ptr(log), js_string!("log"), 0).build();
    let process = ObjectInitializer::new(context)
        .function(NativeFunction::from_fn_ptr(next_tick), js_string!("nextTick"), 1)
        .property(js_string!("env"), JsObject::with_null_proto(), Attribute::all())
        .build();
    context.register_global_property(js_string!("console"), console, Attribute::all())?;
    context.register_global_property(js_string!("process"), process, Attribute::all())?;
    context.eval(Source::from_bytes(&format!("(function () {{{script}\n}})()")))?;
    while let Some(tick) = TICKS.with_borrow_mut(VecDeque::pop_front) {
        tick.call(&JsValue::undefined(), &[], context)?;
    }
    context.run_jobs()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let script = std::fs::read_to_string(std::env::args().nth(1).ok_or("usage: bare SCRIPT")?)?;
    run(&script, &mut Context::default()).map_err(|error| error.to_string().into())
}
