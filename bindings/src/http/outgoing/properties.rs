//! The accessors through which programs see and steer a message's state.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_engine::{Callable, Properties};
use minode_host::{Exports, Hidden, host};

use super::{Classes, Outgoing, Sending};
use crate::bytes::{Encoding, decode, encode};

type Flag = fn(&mut Sending) -> &mut bool;
type Get = fn(&Outgoing, &mut Context) -> JsResult<JsValue>;
type Set = fn(&Outgoing, &JsValue, &mut Context) -> JsResult<()>;

const FLAGS: [(&str, Flag); 18] = [
    ("chunkedEncoding", |state| &mut state.policy.chunked),
    ("destroyed", |state| &mut state.destroyed),
    ("finished", |state| &mut state.finished),
    ("maxRequestsOnConnectionReached", |state| &mut state.policy.max_requests_reached),
    ("sendDate", |state| &mut state.policy.send_date),
    ("shouldKeepAlive", |state| &mut state.policy.keep_alive),
    ("strictContentLength", |state| &mut state.checks_length),
    ("useChunkedEncodingByDefault", |state| &mut state.policy.may_chunk),
    ("_closed", |state| &mut state.closed),
    ("_expect_continue", |state| &mut state.expects_continue),
    ("_hasBody", |state| &mut state.policy.has_body),
    ("_headerSent", |state| &mut state.head_sent),
    ("_last", |state| &mut state.policy.is_last),
    ("_pooled", |state| &mut state.policy.pooled),
    ("_removedConnection", |state| &mut state.policy.omit_connection),
    ("_removedContLen", |state| &mut state.policy.omit_content_length),
    ("_removedTE", |state| &mut state.policy.omit_transfer_encoding),
    ("_sent100", |state| &mut state.sent_continue),
];

const SETTABLE: [(&str, Get, Set); 6] = [
    (
        "socket",
        |message, _| Ok(message.state().socket.clone().map_or(JsValue::null(), JsValue::from)),
        |message, socket, context| message.set_socket(socket.as_object(), context),
    ),
    (
        "req",
        |message, _| Ok(message.state().request.clone()),
        |message, request, _| {
            message.state().request = request.clone();
            Ok(())
        },
    ),
    (
        "errored",
        |message, _| Ok(message.state().errored.clone().unwrap_or(JsValue::null())),
        |message, error, _| {
            message.state().errored = Some(error.clone());
            Ok(())
        },
    ),
    (
        "writableCorked",
        |message, _| Ok(message.state().corks.into()),
        |message, corks, context| corks.to_uint16(context).map(|corks| message.state().corks = corks.into()),
    ),
    (
        "_contentLength",
        |message, _| Ok(message.state().policy.content_length.map_or(JsValue::null(), JsValue::from)),
        |message, length, _| {
            message.state().policy.content_length = length.as_number().map(|length| length as u64);
            Ok(())
        },
    ),
    ("_header", head_text, |message, text, context| head_from(text, context).map(|head| message.replace_head(head))),
];

const COMPUTED: [(&str, Get); 6] = [
    ("writableFinished", |message, _| Ok(message.state().flushed.into())),
    ("headersSent", |message, _| Ok(message.state().head.is_some().into())),
    ("outputData", |message, context| {
        let chunks = message.backlog_chunks(context)?;
        Ok(JsArray::from_iter(chunks, context).into())
    }),
    ("outputSize", |message, _| Ok(message.backlog_bytes().into())),
    ("writableLength", |message, context| Ok(message.unsent_bytes(context)?.into())),
    ("writableNeedDrain", |message, _| {
        let state = message.state();
        Ok((state.needs_drain && !state.destroyed && !state.finished).into())
    }),
];

pub(super) fn define(prototype: &JsObject, context: &mut Context) {
    for (name, flag) in FLAGS {
        let get = move |message: &Outgoing, _: &mut Context| Ok((*flag(&mut message.state())).into());
        let set = move |message: &Outgoing, value: &JsValue, _: &mut Context| {
            *flag(&mut message.state()) = value.to_boolean();
            Ok(())
        };
        Hidden::<Sending>::reveal(prototype, name, get, set, context);
    }
    for (name, get, set) in SETTABLE {
        Hidden::<Sending>::reveal(prototype, name, get, set, context);
    }
    for (name, get) in COMPUTED {
        Hidden::<Sending>::reveal(prototype, name, get, |_, _, _| Ok(()), context);
    }
    Exports::on(prototype, context)
        .accessor("closed", |this, _, context| this.to_object(context)?.read(js_string!("_closed"), context), None)
        .accessor("writableHighWaterMark", high_water_mark, None);
}

/// The socket's mark, or else the message's own, or else the usual one.
fn high_water_mark(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let message = this.to_object(context)?;
    let mut mark = match message.read(js_string!("socket"), context)?.into_object() {
        Some(socket) => socket.read(js_string!("writableHighWaterMark"), context)?,
        None => JsValue::undefined(),
    };
    if mark.is_null_or_undefined() {
        mark = message.read(js_string!("_highWaterMark"), context)?;
    }
    match host().state::<Classes>().default_mark.get() {
        Some(default) if mark.is_null_or_undefined() => default.run(&JsValue::undefined(), &[], context),
        _ => Ok(mark),
    }
}

fn head_text(message: &Outgoing, context: &mut Context) -> JsResult<JsValue> {
    let head = message.state().head.clone();
    head.map_or(Ok(JsValue::null()), |head| decode(&head, Encoding::Latin1, context).map(JsValue::from))
}

/// The head that a value of `_header` stands for.
pub(super) fn head_from(text: &JsValue, context: &mut Context) -> JsResult<Option<Vec<u8>>> {
    if !text.to_boolean() {
        return Ok(None);
    }
    Ok(Some(encode(&text.to_string(context)?, Encoding::Latin1).into_owned()))
}
