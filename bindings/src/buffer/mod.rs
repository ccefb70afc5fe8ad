//! `Buffer`, `StringDecoder` and the text codecs. All are native, so using them compiles no JavaScript.

mod arguments;
mod class;
mod convert;
mod create;
mod edit;
mod inspect;
mod numbers;
mod pool;
mod search;
mod string_decoder;
mod strings;
mod text;

use boa_engine::JsValue;
use minode_host::Exports;

use class::BufferClass;

use crate::bytes::{Encoding, MAX_STRING_LENGTH};

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .part(buffer_class)
        .nest("publicModule", public_module)
        .nest("decoderPrototype", string_decoder::define_methods)
        .function("initializeDecoder", string_decoder::initialize)
        .part(text::define)
        .function("normalizeEncoding", |name: JsValue| Encoding::from_optional(&name).map(|encoding| encoding.name()));
}

fn buffer_class(exports: &mut Exports<'_>) {
    exports.try_value("Buffer", |context| Ok(BufferClass::get(context)?.constructor.clone()));
}

fn public_module(module: &mut Exports<'_>) {
    module
        .part(buffer_class)
        .try_value("SlowBuffer", |context| class::alias("SlowBuffer", class::slow_buffer, context))
        .part(convert::define)
        .value("kMaxLength", arguments::MAX_LENGTH)
        .value("kStringMaxLength", MAX_STRING_LENGTH)
        .nest("constants", |constants| {
            constants.value("MAX_LENGTH", arguments::MAX_LENGTH).value("MAX_STRING_LENGTH", MAX_STRING_LENGTH);
        })
        .part(inspect::define_limit);
}
