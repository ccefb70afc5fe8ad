//! Promises that were rejected with no handler, and handlers that came late.

use std::collections::BTreeMap;
use std::mem::take;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::builtins::{JsPromise, JsWeakMap};
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_loop::trace::Event;
use rustc_hash::FxHashMap;

use crate::uncaught::{self, Origin};
use crate::{Host, TaskKind, Thrown, errors, narration};

const EXPLANATION: &str = "This error originated either by throwing inside of an async function without a catch \
                           block, or by rejecting a promise which was not handled with .catch().";

/// The value of `--unhandled-rejections`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RejectionMode {
    /// Emit `unhandledRejection`; with no listener, raise an uncaught exception.
    #[default]
    Throw,
    /// Raise an uncaught exception first.
    Strict,
    /// Always warn.
    Warn,
    /// With no listener, warn and set the exit code to 1.
    WarnWithErrorCode,
    /// Only emit the event.
    None,
}

impl RejectionMode {
    /// Reads the flag's value.
    pub fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "throw" => Self::Throw,
            "strict" => Self::Strict,
            "warn" => Self::Warn,
            "warn-with-error-code" => Self::WarnWithErrorCode,
            "none" => Self::None,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(crate) struct Rejections {
    last_id: u32,
    /// Not reported yet, in order of rejection, each with the async context in which it was rejected.
    unhandled: BTreeMap<u32, (JsObject, JsValue)>,
    ids: FxHashMap<JsObject, u32>,
    /// The ids of those that were reported, for as long as they live.
    reported: Option<JsWeakMap>,
    handled_late: Vec<JsObject>,
}

impl Rejections {
    pub(crate) fn rejected(&mut self, promise: JsObject, frame: JsValue) {
        self.last_id = self.last_id.wrapping_add(1);
        narration::tell(|| Some(Event::Rejected { rejection: self.last_id }));
        self.ids.insert(promise.clone(), self.last_id);
        self.unhandled.insert(self.last_id, (promise, frame));
    }

    pub(crate) fn handled(&mut self, promise: JsObject) {
        match self.ids.remove(&promise) {
            Some(id) => drop(self.unhandled.remove(&id)),
            None => self.handled_late.push(promise),
        }
    }

    fn take_next(&mut self, up_to: u32) -> Option<(u32, JsObject, JsValue)> {
        let entry = self.unhandled.first_entry().filter(|entry| *entry.key() <= up_to)?;
        let (id, (promise, frame)) = entry.remove_entry();
        self.ids.remove(&promise);
        Some((id, promise, frame))
    }

    fn reported(&mut self, context: &mut Context) -> JsWeakMap {
        self.reported.get_or_insert_with(|| JsWeakMap::new(context)).clone()
    }
}

/// Emits the events that are due. Returns whether there were any, in which case the drain starts over.
pub(crate) fn report(host: &Host, context: &mut Context) -> Result<bool, Thrown> {
    let mut rejections = host.rejections.borrow_mut();
    if rejections.unhandled.is_empty() && rejections.handled_late.is_empty() {
        return Ok(false);
    }
    let (late, reported) = (take(&mut rejections.handled_late), rejections.reported(context));
    drop(rejections);

    for promise in late {
        let task = host.new_task(TaskKind::Rejection, "rejectionHandled", context);
        host.enter(&task, context, |context| report_late(host, &promise, &reported, context))?;
    }
    let up_to = host.rejections.borrow().last_id;
    loop {
        let Some((id, promise, frame)) = host.rejections.borrow_mut().take_next(up_to) else { return Ok(true) };
        let task = host.new_task(TaskKind::Rejection, "unhandledRejection", context);
        host.enter(&task, context, |context| {
            host.frame.replace(frame);
            reported.set(&promise, id.into(), context)?;
            report_unhandled(host, promise, id, context)
        })?;
    }
}

fn report_late(host: &Host, promise: &JsObject, reported: &JsWeakMap, context: &mut Context) -> JsResult<()> {
    let Some(id) = reported.get(promise, context)?.as_number() else { return Ok(()) };
    if host.emit("rejectionHandled", &[promise.clone().into()], context)? {
        return Ok(());
    }
    let message = format!("Promise rejection was handled asynchronously (rejection id: {id})");
    host.warn(&message, "PromiseRejectionHandledWarning", context)
}

fn report_unhandled(host: &Host, promise: JsObject, id: u32, context: &mut Context) -> JsResult<()> {
    let PromiseState::Rejected(reason) = JsPromise::from_object(promise.clone())?.state() else { return Ok(()) };
    minode_engine::polish_error(&reason, context);
    narration::report_error(host, &reason, Some(id), context);
    let mode = host.options().rejections;
    if mode == RejectionMode::Strict {
        uncaught::raise_reported(as_error(&reason, context)?, Origin::Rejection, context);
    }
    let listened = host.emit("unhandledRejection", &[reason.clone(), promise.into()], context)?;
    match mode {
        RejectionMode::Throw if !listened => {
            uncaught::raise_reported(as_error(&reason, context)?, Origin::Rejection, context);
        }
        RejectionMode::Strict if !listened => warn(host, &reason, id, context)?,
        RejectionMode::WarnWithErrorCode if !listened => {
            warn(host, &reason, id, context)?;
            crate::exit::set_code(Some(1));
        }
        RejectionMode::Warn => warn(host, &reason, id, context)?,
        _ => {}
    }
    Ok(())
}

fn stack_of(reason: &JsValue, context: &mut Context) -> JsResult<Option<JsValue>> {
    match reason.as_object() {
        Some(object) if object.has_own_property(js_string!("stack"), context)? => {
            object.get(js_string!("stack"), context).map(Some)
        }
        _ => Ok(None),
    }
}

/// Names a reason without calling its own conversions.
fn describe(reason: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(match (reason.as_object(), reason.as_symbol()) {
        (Some(object), _) => format!("#<{}>", errors::class_name(&object, context)?.as_deref().unwrap_or("Object")),
        (_, Some(symbol)) => symbol.descriptive_string().to_std_string_lossy(),
        _ => reason.to_string(context)?.to_std_string_lossy(),
    })
}

fn as_error(reason: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    if stack_of(reason, context)?.is_some() {
        return Ok(reason.clone());
    }
    let message = format!("{EXPLANATION} The promise rejected with the reason \"{}\".", describe(reason, context)?);
    let error = minode_engine::new_error(&context.intrinsics().constructors().error().constructor(), &message, context);
    let name = "UnhandledPromiseRejection";
    let property = PropertyDescriptor::builder().value(JsString::from(name)).writable(true).configurable(true);
    error.define_property_or_throw(js_string!("name"), property, context)?;
    error.create_data_property(js_string!("code"), js_string!("ERR_UNHANDLED_REJECTION"), context)?;
    minode_engine::set_stack_name(&error, name, context);
    Ok(error.into())
}

fn warn(host: &Host, reason: &JsValue, id: u32, context: &mut Context) -> JsResult<()> {
    const KIND: &str = "UnhandledPromiseRejectionWarning";
    let shown = stack_of(reason, context)?.unwrap_or_else(|| reason.clone());
    host.warn(&describe(&shown, context)?, KIND, context)?;
    let advice = "To terminate the node process on unhandled promise rejection, use the CLI flag \
                  `--unhandled-rejections=strict` (see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode).";
    host.warn(&format!("Unhandled promise rejection. {EXPLANATION} {advice} (rejection id: {id})"), KIND, context)
}
