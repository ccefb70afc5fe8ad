//! Reads the responses of one connection, and reports their parts to a js-lib object.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, Handle, This, call_method};

use super::headers::{HeaderList, Table};
use crate::bytes::{self, Bytes};
use crate::http::framing::{Decoder, Event, Fault, Head, Rules, Side};

#[derive(Clone)]
struct ResponseReader(Rc<RefCell<Decoder>>);

impl Handle for ResponseReader {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .function("feed", feed)
            .function("finish", finish)
            .function("skipBody", |This(reader): This<Self>| reader.0.borrow_mut().skip_body());
    }
}

pub(super) fn create(max_head_bytes: usize, context: &mut Context) -> JsObject {
    let rules = Rules { side: Side::Responses, max_head_bytes, lenient: false, relaxed: false };
    ResponseReader(Rc::new(RefCell::new(Decoder::new(rules)))).into_object(context)
}

/// Reports what is in `chunk`. If `onHead` returns true it stops there, and gives the number of bytes that are left.
fn feed(This(reader): This<ResponseReader>, chunk: Bytes, listener: JsObject, context: &mut Context) -> JsResult<f64> {
    // The listener runs in between, so the script's memory is not borrowed.
    let chunk = chunk.to_vec();
    let mut input = chunk.as_slice();
    let mut body = Vec::new();
    loop {
        let event = reader.0.borrow_mut().next(&mut input);
        // The pieces of a chunked body that arrive together are reported together.
        if let Ok(Some(Event::Body(piece))) = event {
            body.push(piece);
            continue;
        }
        if !body.is_empty() {
            let joined = match body[..] {
                [only] => bytes::new_uint8_array(only, context)?,
                _ => bytes::new_uint8_array(body.concat(), context)?,
            };
            body.clear();
            call_method(&listener, js_string!("onBody"), &[joined], context)?;
        }
        match event {
            Ok(Some(Event::Head(head))) => {
                if report_head(&head, &listener, context)? {
                    return Ok(input.len() as f64);
                }
            }
            Ok(Some(_)) => drop(call_method(&listener, js_string!("onEnd"), &[], context)?),
            Ok(None) => return Ok(0.0),
            Err(fault) => return report_fault(fault, &listener, context).map(|()| 0.0),
        }
    }
}

/// Tells whether the end of the input is the end of a body.
fn finish(This(reader): This<ResponseReader>) -> bool {
    matches!(reader.0.borrow_mut().finish(), Ok(Some(_)))
}

fn report_head(head: &Head, listener: &JsObject, context: &mut Context) -> JsResult<bool> {
    let mut table = Table::default();
    head.fields.iter().for_each(|(name, value)| table.append(&name.to_ascii_lowercase(), value.to_vec()));
    let args = [
        head.status.into(),
        JsString::from(&*String::from_utf8_lossy(&head.text)).into(),
        HeaderList::from(table).into_object(context).into(),
        head.keep_alive.into(),
    ];
    Ok(call_method(listener, js_string!("onHead"), &args, context)?.to_boolean())
}

fn report_fault(fault: Fault, listener: &JsObject, context: &mut Context) -> JsResult<()> {
    let args = [fault.code, fault.reason].map(|text| JsValue::from(JsString::from(text)));
    call_method(listener, js_string!("onFault"), &args, context).map(drop)
}
