//! The native half of `fetch` and `WebSocket`: what is done for each header, each request and each byte.

mod frames;
mod headers;
mod request;
mod response;

use boa_engine::JsString;
use boa_engine::string::JsStr;
use minode_host::Exports;

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("newHeaderList", headers::create)
        .function("composeRequest", request::compose)
        .function("newResponseReader", response::create)
        .function("composeFrame", frames::compose)
        .function("newFrameReader", frames::create);
}

/// One character for each byte, as headers are shown.
fn latin1(bytes: &[u8]) -> JsString {
    JsStr::latin1(bytes).into()
}
