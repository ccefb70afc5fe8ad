//! Settling a message's head, and its trailers.

use std::cell::RefCell;
use std::time::{Duration, UNIX_EPOCH};

use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, errors, host, invoke};

use super::super::field_values::{Pairs, Strictness, check_name, check_value, elements, pairs, same_name};
use super::super::framing::HeadWriter;
use super::wire::Urgency;
use super::{Outgoing, response_class};
use crate::bytes::{Encoding, encode};

/// Room for a usual head, so that writing one allocates once.
const USUAL_HEAD_BYTES: usize = 256;

thread_local! {
    /// The second that was last formatted, and its text.
    static DATE: RefCell<(u64, String)> = RefCell::default();
}

pub(super) fn methods(prototype: &mut Exports) {
    prototype.raw_with_length("addTrailers", 1, add_trailers).raw_with_length(
        "_storeHeader",
        2,
        |this, args, context| {
            let message = Outgoing::of(this, context)?;
            message.check_head_is_open("render", context)?;
            let start_line = encode(&args.get_or_undefined(0).to_string(context)?, Encoding::Latin1).into_owned();
            message.settle_head(start_line, 0, args.get_or_undefined(1), context)?;
            Ok(JsValue::undefined())
        },
    );
}

pub(super) fn response_methods(prototype: &mut Exports) {
    prototype.raw_with_length("writeHead", 3, write_head).raw("_implicitHeader", |this, _, context| {
        let response = this.to_object(context)?;
        let status = response.read(js_string!("statusCode"), context)?;
        invoke(&response, js_string!("writeHead"), &[status], context).map(|_| JsValue::undefined())
    });
}

fn write_head(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let response = Outgoing::of(this, context)?;
    response.check_head_is_open("write", context)?;
    let status = status_code(args.get_or_undefined(0), context)?;
    let (reason, mut headers) = match (args.get_or_undefined(1), args.get_or_undefined(2)) {
        (reason, headers) if reason.is_string() => (reason.clone(), headers.clone()),
        (first, second) => {
            let headers = if second.is_null_or_undefined() { first } else { second };
            (default_reason(&response, status, context)?, headers.clone())
        }
    };
    response.object.assign(js_string!("statusMessage"), reason.clone(), context)?;
    if response.object.read(js_string!("statusCode"), context)?.as_number() != Some(status.into()) {
        response.object.assign(js_string!("statusCode"), status, context)?;
    }
    if headers.to_boolean() && response.state().headers.is_some() {
        add_to_set_headers(&response, &std::mem::take(&mut headers), context)?;
    }

    let start_line = status_line(status, &reason.to_string(context)?, context)?;
    {
        let mut state = response.state();
        state.policy.has_body &= !matches!(status, 100..200 | 204 | 304);
        // The client may send the body that it announced, or may not, and there is no telling which.
        state.policy.keep_alive &= !state.expects_continue || state.sent_continue;
    }
    response.settle_head(start_line, status, &headers, context)?;
    Ok(this.clone())
}

fn status_code(given: &JsValue, context: &mut Context) -> JsResult<u16> {
    if let code @ 100..=999 = given.to_i32(context)? {
        return Ok(code as u16);
    }
    let shown = if given.is_object() {
        crate::inspect::inspect(given, context)?
    } else {
        given.to_string(context)?.to_std_string_lossy()
    };
    Err(errors::ERR_HTTP_INVALID_STATUS_CODE.with([&shown]).into_js(context))
}

fn default_reason(response: &Outgoing, status: u16, context: &mut Context) -> JsResult<JsValue> {
    let chosen = response.object.read(js_string!("statusMessage"), context)?;
    if chosen.to_boolean() {
        return Ok(chosen);
    }
    let registered = response_class(context)?.status_codes.get(status, context)?;
    Ok(if registered.to_boolean() { registered } else { js_string!("unknown").into() })
}

fn status_line(status: u16, reason: &JsString, context: &mut Context) -> JsResult<Vec<u8>> {
    if !Strictness::Strict.allows(reason) {
        return Err(errors::ERR_INVALID_CHAR.with([&"statusMessage"]).into_js(context));
    }
    let mut line = Vec::with_capacity(USUAL_HEAD_BYTES);
    let (mut digits, reason) = (itoa::Buffer::new(), encode(reason, Encoding::Latin1));
    for part in [b"HTTP/1.1 ", digits.format(status).as_bytes(), b" ", &reason, b"\r\n"] {
        line.extend_from_slice(part);
    }
    Ok(line)
}

/// Headers given to `writeHead` replace those set before. In an array, a name may occur more than once.
fn add_to_set_headers(response: &Outgoing, headers: &JsValue, context: &mut Context) -> JsResult<()> {
    let mut given = pairs(headers, context)?;
    given.retain(|(name, _)| name.to_boolean());
    let mut add = js_string!("setHeader");
    if headers.as_object().is_some_and(|headers| headers.is_array()) {
        add = js_string!("appendHeader");
        for (name, _) in &given {
            invoke(&response.object, js_string!("removeHeader"), std::slice::from_ref(name), context)?;
        }
    }
    for (name, value) in given {
        invoke(&response.object, add.clone(), &[name, value], context)?;
    }
    Ok(())
}

fn add_trailers(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let message = Outgoing::of(this, context)?;
    let mut trailers = Vec::new();
    for (name, value) in pairs(args.get_or_undefined(0), context)? {
        let name = check_name(&name, "Trailer name", context)?;
        let mut add = |name: &[u8], value: &[u8]| trailers.extend([name, b": ", value, b"\r\n"].concat());
        message.write_lines(&name, &value, "trailer", &mut add, context)?;
    }
    message.state().trailers = trailers;
    Ok(JsValue::undefined())
}

impl Outgoing {
    /// Writes the head, from `given` headers or else from those that were set. `status` is 0 for a request.
    fn settle_head(&self, start_line: Vec<u8>, status: u16, given: &JsValue, context: &mut Context) -> JsResult<()> {
        let fields: Pairs = if given.to_boolean() {
            pairs(given, context)?
        } else {
            self.state()
                .headers
                .iter()
                .flatten()
                .map(|header| (header.name.clone().into(), header.value.clone()))
                .collect()
        };
        let mut writer = HeadWriter::new(start_line, self.state().policy);
        for (name, value) in fields {
            let name = check_name(&name, "Header name", context)?;
            self.write_lines(&name, &value, "header", &mut |name, value| writer.field(name, value), context)?;
        }
        let expects_answer = writer.expects_answer();
        let Ok((head, policy)) = with_date(|date| writer.finish(status, date)) else {
            return Err(errors::ERR_HTTP_TRAILER_INVALID.into_js(context));
        };
        let mut state = self.state();
        state.head = Some(head);
        state.head_sent = false;
        state.policy = policy;
        drop(state);
        self.restore_recalled_head();
        if expects_answer {
            self.send(self.unsent_head(), Urgency::Now, context)?;
        }
        Ok(())
    }

    /// Checks a field and gives `write` each of its lines: an array takes one an element, unless it has to share one.
    fn write_lines(
        &self,
        name: &JsString,
        value: &JsValue,
        kind: &str,
        write: &mut dyn FnMut(&[u8], &[u8]),
        context: &mut Context,
    ) -> JsResult<()> {
        let strictness = self.state().options.strictness;
        let name_bytes = encode(name, Encoding::Latin1);
        let Some(values) = elements(value, context)? else {
            write(&name_bytes, &encode(&check_value(name, value, kind, strictness, context)?, Encoding::Latin1));
            return Ok(());
        };
        let mut lines = Vec::new();
        for value in values {
            lines.push(encode(&check_value(name, &value, kind, strictness, context)?, Encoding::Latin1).into_owned());
        }
        let is_unique = self.state().options.unique_headers.iter().any(|unique| same_name(unique, name));
        if lines.len() > 1 && (is_unique || same_name(name, &js_string!("cookie"))) {
            lines = vec![lines.join(&b"; "[..])];
        }
        lines.iter().for_each(|line| write(&name_bytes, line));
        Ok(())
    }
}

fn with_date<T>(read: impl FnOnce(&[u8]) -> T) -> T {
    let second = host().event_loop().schedule().wall_clock().as_secs();
    DATE.with_borrow_mut(|date| {
        if date.0 != second || date.1.is_empty() {
            *date = (second, httpdate::fmt_http_date(UNIX_EPOCH + Duration::from_secs(second)));
        }
        read(date.1.as_bytes())
    })
}
