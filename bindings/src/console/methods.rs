//! The methods of a console.

use std::time::Duration;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{call_method, host, library, lossy, new_object};

use super::state::{Console, Stream};
use crate::inspect::inspect_with;

type Method = fn(&Console, &[JsValue], &mut Context) -> JsResult<()>;

pub(super) const METHODS: [(&str, Method); 19] = [
    ("log", |console, args, context| log(console, "console.log", Stream::Out, args, context)),
    ("info", |console, args, context| log(console, "console.info", Stream::Out, args, context)),
    ("debug", |console, args, context| log(console, "console.debug", Stream::Out, args, context)),
    ("warn", |console, args, context| log(console, "console.warn", Stream::Err, args, context)),
    ("error", |console, args, context| log(console, "console.error", Stream::Err, args, context)),
    ("dir", dir),
    ("time", time),
    ("timeEnd", time_end),
    ("timeLog", |console, args, context| log_time(console, "timeLog", args, context)),
    ("trace", trace),
    ("assert", assert),
    ("clear", clear),
    ("count", count),
    ("countReset", count_reset),
    ("group", group),
    ("groupEnd", group_end),
    ("table", table),
    ("dirxml", |console, args, context| log(console, "console.log", Stream::Out, args, context)),
    ("groupCollapsed", group),
];

fn log(console: &Console, channel: &str, stream: Stream, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let text = match super::channel(channel) {
        Some(channel) => {
            // Subscribers may change the arguments.
            let list = JsValue::from(JsArray::from_iter(args.iter().cloned(), context));
            call_method(&channel, "publish".into(), std::slice::from_ref(&list), context)?;
            console.format(stream, &list.try_js_into::<Vec<JsValue>>(context)?, context)?
        }
        None => console.format(stream, args, context)?,
    };
    console.write_line(stream, text, context)
}

/// Calls another method of the console, as scripts see it.
fn forward(console: &Console, method: &str, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    call_method(&console.object, method.into(), args, context).map(drop)
}

fn dir(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let mut options = console.options(Stream::Out, context)?;
    options.custom_inspect = false;
    if let Some(overrides) = args.get_or_undefined(1).as_object() {
        options.apply(&overrides, context)?;
    }
    console.write_line(Stream::Out, inspect_with(args.get_or_undefined(0), &options, context)?, context)
}

fn label(args: &[JsValue], context: &mut Context) -> JsResult<String> {
    let label = args.get_or_undefined(0);
    Ok(if label.is_undefined() { "default".to_owned() } else { lossy(&label.to_string(context)?) })
}

fn warn(message: &str, context: &mut Context) -> JsResult<()> {
    host().warn(message, "Warning", context)
}

fn time(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(args, context)?;
    if console.tally.timers.borrow().contains_key(&label) {
        return warn(&format!("Label '{label}' already exists for console.time()"), context);
    }
    console.tally.timers.borrow_mut().insert(label, host().event_loop().now());
    Ok(())
}

fn time_end(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(args, context)?;
    log_time(console, "timeEnd", &[JsString::from(label.as_str()).into()], context)?;
    console.tally.timers.borrow_mut().remove(&label);
    Ok(())
}

fn log_time(console: &Console, method: &str, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(args, context)?;
    let Some(start) = console.tally.timers.borrow().get(&label).copied() else {
        return warn(&format!("No such label '{label}' for console.{method}()"), context);
    };
    let elapsed = duration_text(host().event_loop().now().saturating_sub(start));
    let mut line = vec![js_string!("%s: %s").into(), JsString::from(label).into(), JsString::from(elapsed).into()];
    line.extend(args.iter().skip(1).cloned());
    forward(console, "log", &line, context)
}

fn duration_text(elapsed: Duration) -> String {
    let (hours, minutes, seconds) =
        (elapsed.as_secs() / 3600, elapsed.as_secs() / 60 % 60, elapsed.as_secs_f64() % 60.0);
    match elapsed.as_secs() {
        0 => format!("{}ms", elapsed.as_micros() as f64 / 1000.0),
        1..60 => format!("{seconds:.3}s"),
        60..3600 => format!("{minutes}:{seconds:06.3} (m:ss.mmm)"),
        _ => format!("{hours}:{minutes:02}:{seconds:06.3} (h:mm:ss.mmm)"),
    }
}

fn trace(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let holder = new_object(context);
    holder.define(js_string!("name"), js_string!("Trace"), context)?;
    holder.create_data_property(
        js_string!("message"),
        JsString::from(console.format(Stream::Err, args, context)?),
        context,
    )?;
    let error_class = context.intrinsics().constructors().error().constructor();
    call_method(&error_class, "captureStackTrace".into(), &[holder.clone().into()], context)?;
    forward(console, "error", &[holder.read(js_string!("stack"), context)?], context)
}

fn assert(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    if args.get_or_undefined(0).to_boolean() {
        return Ok(());
    }
    let (heading, used) = match args.get_or_undefined(1).as_string() {
        Some(message) => (js_string!(&js_string!("Assertion failed: "), &message), 2),
        None => (js_string!("Assertion failed"), 1),
    };
    let line: Vec<JsValue> = std::iter::once(heading.into()).chain(args.iter().skip(used).cloned()).collect();
    forward(console, "warn", &line, context)
}

fn clear(console: &Console, _: &[JsValue], context: &mut Context) -> JsResult<()> {
    library::console_outlet::clearScreen(console.stream(Stream::Out, context)?, context).map(drop)
}

fn count(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(args, context)?;
    let count = *console.tally.counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    forward(console, "log", &[JsString::from(format!("{label}: {count}")).into()], context)
}

fn count_reset(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let label = label(args, context)?;
    let removed = console.tally.counts.borrow_mut().remove(&label);
    removed.map_or_else(|| warn(&format!("Count for '{label}' does not exist"), context), |_| Ok(()))
}

fn group(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    if !args.is_empty() {
        forward(console, "log", args, context)?;
    }
    console.tally.indent.update(|indent| indent + console.tally.step);
    Ok(())
}

fn group_end(console: &Console, _: &[JsValue], _: &mut Context) -> JsResult<()> {
    console.tally.indent.update(|indent| indent.saturating_sub(console.tally.step));
    Ok(())
}

fn table(console: &Console, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let colors = console.options(Stream::Out, context)?.colors;
    let (data, columns) = (args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone());
    forward(console, "log", &[library::console_table::tabulate(data, columns, colors, context)?], context)
}
