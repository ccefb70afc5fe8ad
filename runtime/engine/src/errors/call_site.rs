//! Stack frames as data: for the host, and for `Error.prepareStackTrace`.

use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Context, Finalize, JsData, JsObject, JsString, JsValue, NativeFunction, Trace};

use super::frames::{Backtrace, Frame, Place};
use crate::patch::{Patch, hidden, new_array, plain_object, type_error};
use crate::realm::engine;

/// One frame of a script on the stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The function's own name, or nothing.
    pub function: String,
    /// The name the source was compiled under.
    pub file: Rc<str>,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1.
    pub column: u32,
}

/// Up to `limit` frames of scripts, minode's library included, from the innermost.
pub fn call_sites(limit: usize, context: &mut Context) -> Vec<CallSite> {
    let to_site = |frame: &Frame| {
        let (line, column) = frame.line_and_column()?;
        Some(CallSite {
            function: function_name(frame).unwrap_or_default().to_owned(),
            file: frame.file()?,
            line,
            column,
        })
    };
    Backtrace::capture_at_least(limit, None, context).frames(context).iter().filter_map(to_site).take(limit).collect()
}

/// The line of source at which the innermost user frame stands, and the column in it, counted from 1.
pub fn source_line(context: &mut Context) -> Option<(String, u32)> {
    Backtrace::capture_at_least(super::THROW_BACKTRACE_LIMIT, None, context)
        .frames(context)
        .iter()
        .find_map(Frame::source_line)
}

#[derive(Trace, Finalize, JsData)]
struct Site(#[unsafe_ignore_trace] Frame);

fn function_name(frame: &Frame) -> Option<&str> {
    let label = frame.label();
    let name = label.strip_prefix("new ").unwrap_or(label).rsplit('.').next();
    name.filter(|name| !name.is_empty() && *name != "<anonymous>")
}

fn type_name(frame: &Frame) -> Option<&str> {
    frame.label().rsplit_once('.').map(|(owner, _)| owner)
}

fn is_constructor(frame: &Frame) -> bool {
    frame.label().starts_with("new ")
}

fn text(text: Option<&str>) -> JsValue {
    text.map_or_else(JsValue::null, |text| JsString::from(text).into())
}

fn file(frame: &Frame) -> JsValue {
    text(frame.file().as_deref())
}

type Reader = fn(&Frame) -> JsValue;

/// Receivers and functions are withheld, as V8 withholds them for strict code.
const METHODS: &[(&str, Reader)] = &[
    ("getColumnNumber", |frame| frame.line_and_column().map_or_else(JsValue::null, |(_, column)| column.into())),
    ("getEvalOrigin", |_| JsValue::undefined()),
    ("getFileName", file),
    ("getFunction", |_| JsValue::undefined()),
    ("getFunctionName", |frame| text(function_name(frame))),
    ("getLineNumber", |frame| frame.line_and_column().map_or_else(JsValue::null, |(line, _)| line.into())),
    ("getMethodName", |frame| text(type_name(frame).and(function_name(frame)))),
    (
        "getPromiseIndex",
        |frame| if let Place::PromiseAll(index) = frame.place { index.into() } else { JsValue::null() },
    ),
    ("getScriptNameOrSourceURL", file),
    ("getThis", |_| JsValue::undefined()),
    ("getTypeName", |frame| text(type_name(frame))),
    ("isAsync", |frame| frame.is_async.into()),
    ("isConstructor", |frame| is_constructor(frame).into()),
    ("isEval", |frame| matches!(frame.place, Place::Eval(..)).into()),
    ("isNative", |_| false.into()),
    ("isPromiseAll", |frame| matches!(frame.place, Place::PromiseAll(_)).into()),
    ("isToplevel", |frame| (type_name(frame).is_none() && !is_constructor(frame)).into()),
    ("toString", |frame| JsString::from(frame.to_string()).into()),
];

fn build_prototype(context: &Context) -> JsObject {
    let prototype = plain_object(context);
    let patch = Patch::new(prototype.clone(), context);
    let refuse = NativeFunction::from_fn_ptr(|_, _, _| Err(type_error("Constructor Unsupported")));
    let constructor = FunctionObjectBuilder::new(context.realm(), refuse).name("CallSite").build();
    constructor.insert_property(JsString::from("prototype"), hidden(prototype.clone()));
    prototype.insert_property(JsString::from("constructor"), hidden(constructor));
    for &(name, read) in METHODS {
        let method = NativeFunction::from_copy_closure(move |this, _, _| {
            let value = this.as_object().and_then(|site| site.downcast_ref::<Site>().map(|site| read(&site.0)));
            value.ok_or_else(|| type_error(format!("CallSite method {name} expects CallSite as receiver")))
        });
        patch.add_closure(name, 0, method);
    }
    prototype
}

pub(super) fn to_array(frames: &[Frame], context: &mut Context) -> JsObject {
    let prototype = engine(context).errors.call_site_prototype.get_or_init(|| build_prototype(context)).clone();
    let to_object =
        |frame: &Frame| JsObject::new(context.root_shape(), prototype.clone(), Site(frame.clone())).upcast().into();
    let sites: Vec<JsValue> = frames.iter().map(to_object).collect();
    new_array(sites, context)
}
