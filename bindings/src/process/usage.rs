//! Time, memory and processor use.

use std::time::Duration;

use boa_engine::object::builtins::JsArray;
use boa_engine::{
    Context, JsArgs, JsBigInt, JsError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string,
};
use minode_engine::Properties;
use minode_host::{Exports, SystemError, errors, host, native_function, new_object, validate};
use rustix::process::{Resource, getrlimit};

use super::origin;
use crate::os::system_memory;

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(super) fn methods(process: &mut Exports<'_>) {
    process
        .try_value("hrtime", |context| {
            let hrtime = native_function("hrtime", 1, NativeFunction::from_fn_ptr(hrtime), context);
            Exports::on(&hrtime, context).raw("bigint", |_, _, _| Ok(JsBigInt::from(now().as_nanos()).into())).finish()
        })
        .raw("uptime", |_, _, _| Ok(uptime().as_secs_f64().into()))
        .try_value("memoryUsage", |context| {
            let usage = native_function("memoryUsage", 0, NativeFunction::from_fn_ptr(memory_usage), context);
            Exports::on(&usage, context).raw("rss", |_, _, context| Ok(resident_bytes(context)?.0.into())).finish()
        })
        .method("cpuUsage", 1, |earlier: JsValue, context: &mut Context| {
            cpu_usage(libc::RUSAGE_SELF, &earlier, context)
        })
        .method("threadCpuUsage", 1, |earlier: JsValue, context: &mut Context| {
            cpu_usage(libc::RUSAGE_THREAD, &earlier, context)
        })
        .raw("resourceUsage", |_, _, context| Ok(resource_usage(context).into()))
        .raw("constrainedMemory", |_, _, _| Ok(constrained_memory().unwrap_or(0.0).into()))
        .raw("availableMemory", |_, _, _| Ok(available_memory().into()));
}

fn now() -> Duration {
    host().event_loop().now()
}

/// How long the process has run.
pub(crate) fn uptime() -> Duration {
    now().saturating_sub(origin().0)
}

fn hrtime(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let now = now();
    let (mut seconds, mut nanoseconds) = (now.as_secs() as f64, f64::from(now.subsec_nanos()));
    if !args.get_or_undefined(0).is_undefined() {
        let earlier = validate::array(&args[0], "time", context)?;
        let length = earlier.read(js_string!("length"), context)?;
        if length.as_number() != Some(2.0) {
            return Err(errors::out_of_range("time", "2", &length, context));
        }
        seconds -= earlier.get(0, context)?.to_number(context)?;
        nanoseconds -= earlier.get(1, context)?.to_number(context)?;
        if nanoseconds < 0.0 {
            (seconds, nanoseconds) = (seconds - 1.0, nanoseconds + 1e9);
        }
    }
    Ok(JsArray::from_iter([seconds.into(), nanoseconds.into()], context).into())
}

fn numbers(fields: &[(&str, f64)], context: &mut Context) -> JsObject {
    let object = new_object(context);
    for &(name, value) in fields {
        Exports::on(&object, context).value(name, value);
    }
    object
}

/// The resident bytes, and those of them that no file backs.
fn resident_bytes(context: &mut Context) -> JsResult<(f64, f64)> {
    let statm = std::fs::read_to_string("/proc/self/statm")
        .map_err(|error| SystemError::new(error, "uv_resident_set_memory").into_js(context))?;
    let bytes = |field| {
        let pages = statm.split(' ').nth(field).and_then(|pages| pages.parse::<usize>().ok());
        (pages.unwrap_or(0) * rustix::param::page_size()) as f64
    };
    Ok((bytes(1), bytes(1) - bytes(2)))
}

/// Boa has no heap apart from the process's own, and large blocks are the nearest thing to buffers that is counted.
fn memory_usage(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (rss, heap) = resident_bytes(context)?;
    let large = minode_engine::allocated_bytes() as f64;
    let fields = [("rss", rss), ("heapTotal", heap), ("heapUsed", heap), ("external", large), ("arrayBuffers", large)];
    Ok(numbers(&fields, context).into())
}

fn rusage(who: libc::c_int) -> libc::rusage {
    // SAFETY: the struct is plain numbers, and the call fills it in for either value of `who` that is passed.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    }
}

fn microseconds(time: libc::timeval) -> f64 {
    time.tv_sec as f64 * 1e6 + time.tv_usec as f64
}

fn cpu_usage(who: libc::c_int, earlier: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    let usage = rusage(who);
    let mut fields = [("user", microseconds(usage.ru_utime)), ("system", microseconds(usage.ru_stime))];
    if earlier.to_boolean() {
        let earlier = validate::object(earlier, "prevValue", context)?;
        for (name, time) in &mut fields {
            let given = earlier.get(JsString::from(*name), context)?;
            let spent = validate::number(&given, format_args!("prevValue.{name}"), context)?;
            if !(0.0..=MAX_SAFE_INTEGER).contains(&spent) {
                return Err(invalid_time(name, &given, context));
            }
            *time -= spent;
        }
    }
    Ok(numbers(&fields, context).into())
}

fn invalid_time(name: &str, given: &JsValue, context: &mut Context) -> JsError {
    let message = format!("The property 'prevValue.{name}' is invalid. Received {}", given.display());
    errors::ERR_INVALID_ARG_VALUE.with([&message]).of_class(errors::ErrorClass::RangeError).into_js(context)
}

fn resource_usage(context: &mut Context) -> JsObject {
    let usage = rusage(libc::RUSAGE_SELF);
    let counts = [
        ("maxRSS", usage.ru_maxrss),
        ("sharedMemorySize", usage.ru_ixrss),
        ("unsharedDataSize", usage.ru_idrss),
        ("unsharedStackSize", usage.ru_isrss),
        ("minorPageFault", usage.ru_minflt),
        ("majorPageFault", usage.ru_majflt),
        ("swappedOut", usage.ru_nswap),
        ("fsRead", usage.ru_inblock),
        ("fsWrite", usage.ru_oublock),
        ("ipcSent", usage.ru_msgsnd),
        ("ipcReceived", usage.ru_msgrcv),
        ("signalsCount", usage.ru_nsignals),
        ("voluntaryContextSwitches", usage.ru_nvcsw),
        ("involuntaryContextSwitches", usage.ru_nivcsw),
    ];
    let times = [("userCPUTime", microseconds(usage.ru_utime)), ("systemCPUTime", microseconds(usage.ru_stime))];
    numbers(&[&times[..], &counts.map(|(name, count)| (name, count as f64))].concat(), context)
}

/// A number from this process's control group. A limit that is not set reads as "max", and so as `None`.
fn cgroup_bytes(file: &str) -> Option<f64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let group = groups.lines().find_map(|line| line.strip_prefix("0::"))?;
    std::fs::read_to_string(format!("/sys/fs/cgroup{group}/{file}")).ok()?.trim().parse().ok()
}

/// The least of the control group's limit and the process's own.
fn constrained_memory() -> Option<f64> {
    let own = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current);
    own.map(|bytes| bytes as f64).chain(cgroup_bytes("memory.max")).reduce(f64::min)
}

fn available_memory() -> f64 {
    let within_limit = || Some((cgroup_bytes("memory.max")? - cgroup_bytes("memory.current")?).max(0.0));
    within_limit().unwrap_or_else(|| system_memory("MemAvailable".to_owned()))
}
