//! The decoder by itself, for the `HTTPParser` that libraries use when they stand in for a socket.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, Handle, This, call_method};

use crate::bytes::{Bytes, new_buffer};
use crate::http::framing::{Decoder, Event, Fault, Fields, Rules, Side};
use crate::http::incoming::latin1;

#[derive(Clone)]
struct Reader(Rc<RefCell<Decoder>>);

impl Handle for Reader {
    fn methods(prototype: &mut Exports<'_>) {
        prototype
            .function("feed", feed)
            .function("finish", |This(reader): This<Self>, listener: JsObject, context: &mut Context| {
                let event = reader.0.borrow_mut().finish();
                event.transpose().map_or(Ok(true), |event| report(event, &listener, context))
            })
            .function("skipBody", |This(reader): This<Self>| reader.0.borrow_mut().skip_body());
    }
}

pub(in crate::http) fn create(
    reads_requests: bool,
    max_head_bytes: usize,
    lenient: bool,
    context: &mut Context,
) -> JsObject {
    let side = if reads_requests { Side::Requests } else { Side::Responses };
    let rules = Rules { side, max_head_bytes, lenient, relaxed: lenient };
    Reader(Rc::new(RefCell::new(Decoder::new(rules)))).into_object(context)
}

/// Reports what is in `chunk` until the listener returns false, and gives the number of bytes that were read.
fn feed(This(reader): This<Reader>, chunk: Bytes, listener: JsObject, context: &mut Context) -> JsResult<usize> {
    // The listener runs in between, so the script's memory is not borrowed.
    let chunk = chunk.to_vec();
    let mut input = chunk.as_slice();
    loop {
        let event = reader.0.borrow_mut().next(&mut input);
        if !event.transpose().map_or(Ok(false), |event| report(event, &listener, context))? {
            return Ok(chunk.len() - input.len());
        }
    }
}

fn report(event: Result<Event<'_>, Fault>, listener: &JsObject, context: &mut Context) -> JsResult<bool> {
    let (name, args) = match event {
        Ok(Event::Head(head)) => {
            let parts = Exports::on(&JsObject::with_null_proto(), context)
                .value("method", JsString::from(head.method))
                .value("status", head.status)
                .value("text", latin1(&head.text))
                .value("major", head.version.0)
                .value("minor", head.version.1)
                .value("upgrade", head.upgrade)
                .value("keepAlive", head.keep_alive)
                .finish()?;
            (js_string!("onHead"), vec![parts.into(), flat_list(&head.fields, context)])
        }
        Ok(Event::Body(piece)) => (js_string!("onBody"), vec![new_buffer(piece, context)?]),
        Ok(Event::End(trailers)) => (js_string!("onEnd"), vec![flat_list(&trailers, context)]),
        Err(fault) => {
            (js_string!("onFault"), [fault.code, fault.reason].map(|text| JsString::from(text).into()).into())
        }
    };
    Ok(call_method(listener, name, &args, context)?.to_boolean())
}

fn flat_list(fields: &Fields, context: &mut Context) -> JsValue {
    let texts = fields.iter().flat_map(|(name, value)| [name, value]).map(|text| latin1(text).into());
    JsArray::from_iter(texts, context).into()
}
