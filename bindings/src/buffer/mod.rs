//! `Buffer`, `StringDecoder` and the text codecs. All are native, so using them compiles no JavaScript.

mod arguments;
mod class;
mod convert;
mod create;
mod deprecation;
mod edit;
mod inspect;
mod numbers;
mod pool;
mod search;
mod string_decoder;
mod strings;
mod text;

use boa_engine::{JsArgs, JsString};
use minode_host::Exports;

pub(crate) use arguments::any_view;
pub(crate) use class::{BufferClass, define_class, instance_for, invalid_this};
pub(crate) use deprecation::deprecate_once;

use crate::bytes::{Encoding, MAX_STRING_LENGTH};

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .part(buffer_class)
        .nest("publicModule", public_module)
        .nest("decoderPrototype", string_decoder::define_methods)
        .raw("initializeDecoder", string_decoder::initialize)
        .part(text::define)
        .raw("normalizeEncoding", |_, args, _| {
            let encoding = Encoding::from_optional(args.get_or_undefined(0));
            Ok(encoding.map(|encoding| JsString::from(encoding.name()).into()).unwrap_or_default())
        });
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
