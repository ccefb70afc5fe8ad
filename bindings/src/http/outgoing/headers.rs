//! The headers that are set one at a time, before the head is settled.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, errors, validate};

use super::super::field_values::{check_name, check_value, same_name};
use super::{Header, Outgoing};

pub(super) fn methods(prototype: &mut Exports) {
    prototype
        .raw_with_length("setHeader", 2, set_header)
        .raw_with_length("removeHeader", 1, remove_header)
        .raw_with_length("getHeader", 1, |this, args, context| Ok(lookup(this, args, context)?.unwrap_or_default()))
        .raw_with_length("hasHeader", 1, |this, args, context| Ok(lookup(this, args, context)?.is_some().into()))
        .raw("getHeaderNames", |this, _, context| names(this, lower_case, context))
        .raw("getRawHeaderNames", |this, _, context| names(this, JsString::clone, context))
        .raw("getHeaders", |this, _, context| {
            let headers = JsObject::new(context.root_shape(), None, OrdinaryObject).upcast();
            for header in Outgoing::of(this, context)?.headers() {
                headers.create_data_property(lower_case(&header.name), header.value.clone(), context)?;
            }
            Ok(headers.into())
        });
}

impl Outgoing {
    pub(super) fn headers(&self) -> Vec<Header> {
        self.state().headers.clone().unwrap_or_default()
    }

    /// Requires that the head is not settled. `action` is what was to be done to the headers.
    pub(super) fn check_head_is_open(&self, action: &str, context: &mut Context) -> Result<(), JsError> {
        if self.state().head.is_none() {
            return Ok(());
        }
        Err(errors::ERR_HTTP_HEADERS_SENT.with([&action]).into_js(context))
    }
}

fn lower_case(name: &JsString) -> JsString {
    name.to_std_string_lossy().to_ascii_lowercase().into()
}

fn set_header(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let message = Outgoing::of(this, context)?;
    message.check_head_is_open("set", context)?;
    let name = check_name(args.get_or_undefined(0), "Header name", context)?;
    let value = args.get_or_undefined(1).clone();
    let strictness = message.state().options.strictness;
    check_value(&name, &value, "header", strictness, context)?;
    let mut state = message.state();
    let headers = state.headers.get_or_insert_default();
    match headers.iter_mut().find(|header| same_name(&header.name, &name)) {
        Some(header) => *header = Header { name, value },
        None => headers.push(Header { name, value }),
    }
    Ok(this.clone())
}

/// Removing one of the headers that are added by default also stops it being added.
fn remove_header(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = validate::string(args.get_or_undefined(0), "name", context)?;
    let message = Outgoing::of(this, context)?;
    message.check_head_is_open("remove", context)?;
    let mut state = message.state();
    state.policy.omit_connection |= same_name(&name, &js_string!("connection"));
    state.policy.omit_content_length |= same_name(&name, &js_string!("content-length"));
    state.policy.omit_transfer_encoding |= same_name(&name, &js_string!("transfer-encoding"));
    state.policy.send_date &= !same_name(&name, &js_string!("date"));
    if let Some(headers) = &mut state.headers {
        headers.retain(|header| !same_name(&header.name, &name));
    }
    Ok(JsValue::undefined())
}

fn lookup(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<Option<JsValue>> {
    let name = validate::string(args.get_or_undefined(0), "name", context)?;
    let message = Outgoing::of(this, context)?;
    let state = message.state();
    Ok(state.headers.iter().flatten().find(|header| same_name(&header.name, &name)).map(|header| header.value.clone()))
}

fn names(this: &JsValue, spell: fn(&JsString) -> JsString, context: &mut Context) -> JsResult<JsValue> {
    let headers = Outgoing::of(this, context)?.headers();
    Ok(JsArray::from_iter(headers.iter().map(|header| spell(&header.name).into()), context).into())
}
