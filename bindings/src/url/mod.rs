//! `URL`, `URLSearchParams`, file URLs and `querystring`.

mod class;
mod file;
mod params;
mod query;

use std::cell::OnceCell;

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction};
use minode_host::{Exports, errors, host, inspect_symbol, library, lossy, native_function};

pub(crate) use class::href_of;

/// The prototypes that native code gives to the objects it makes.
struct Prototypes {
    url: JsObject,
    params: JsObject,
    iterator: JsObject,
}

#[derive(Default)]
struct Classes(OnceCell<Prototypes>);

fn prototype(pick: fn(&Prototypes) -> &JsObject) -> Option<JsObject> {
    host().state::<Classes>().0.get().map(|prototypes| pick(prototypes).clone())
}

/// A value as Web IDL's `USVString`.
fn usv(value: &JsValue, context: &mut Context) -> JsResult<String> {
    value.to_string(context).map(|text| lossy(&text))
}

fn text(value: impl Into<JsString>) -> JsValue {
    value.into().into()
}

/// The first arguments as text, all of which must have been passed.
fn required<const N: usize>(args: &[JsValue], names: [&str; N], context: &mut Context) -> JsResult<[String; N]> {
    if args.len() < N {
        return Err(errors::missing_args(&names.each_ref().map(std::slice::from_ref), context));
    }
    let mut texts = names.map(|_| String::new());
    for (text, value) in texts.iter_mut().zip(args) {
        *text = usv(value, context)?;
    }
    Ok(texts)
}

/// Gives `prototype` its tag, and as its custom inspection `show`.
fn brand(prototype: &JsObject, tag: &str, show: library::Export, context: &mut Context) -> JsResult<()> {
    let tag = PropertyDescriptor::builder().value(text(tag)).writable(false).enumerable(false).configurable(true);
    prototype.insert_property(JsSymbol::to_string_tag(), tag);
    let body = NativeFunction::from_copy_closure(move |this, args, context| {
        let args = [this.clone(), args.get_or_undefined(0).clone(), args.get_or_undefined(1).clone()];
        show.call(&args, context)
    });
    let (key, function) = (inspect_symbol(), native_function("[nodejs.util.inspect.custom]", 2, body, context));
    Exports::on(prototype, context).enumerable(false).keyed(key, function);
    Ok(())
}

fn classes(exports: &mut Exports<'_>) -> JsResult<()> {
    let (url_class, url) = class::define(exports.context())?;
    let (params_class, params) = params::define(exports.context())?;
    let iterator = params::define_iterator(exports.context())?;
    host().state::<Classes>().0.get_or_init(|| Prototypes { url, params, iterator });
    exports.value("URL", url_class).value("URLSearchParams", params_class);
    Ok(())
}

fn domain_to_ascii(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [domain] = required(args, ["domain"], context)?;
    Ok(text(url::quirks::domain_to_ascii(&domain)))
}

fn domain_to_unicode(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let [domain] = required(args, ["domain"], context)?;
    Ok(text(url::quirks::domain_to_unicode(&domain)))
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    if let Err(error) = classes(exports) {
        exports.fail(error);
    }
    exports
        .function("isURL", |value: JsValue, context: &mut Context| {
            file::as_url(&value, context).map(|url| url.is_some())
        })
        .raw_with_length("domainToASCII", 1, domain_to_ascii)
        .raw_with_length("domainToUnicode", 1, domain_to_unicode)
        .function("toPunycode", |host: JsString| idna::domain_to_ascii(&lossy(&host)).unwrap_or_default())
        .function("remainingItems", params::remaining_items)
        .part(file::exports)
        .part(query::exports);
}
