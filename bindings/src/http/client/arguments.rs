//! From `(url?, options?, callback?)` to one fresh object of options.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::{Callable, Properties};
use minode_host::{Exports, invoke, new_object, validate};

use super::super::members::Members;
use super::{hand_over, handed};

/// Makes a `URL` of a string.
struct UrlMaker(JsObject);

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("defineUrlMaker", |maker: JsObject| hand_over(UrlMaker(maker)))
        .method("urlToHttpOptions", 1, |url: JsValue, context: &mut Context| {
            options_of_url(&validate::object(&url, "url", context)?, context)
        })
        .raw("requestArguments", |_, args, context| {
            let Arguments { options, callback } = Arguments::read(args, context)?;
            let merged = new_object(context);
            merged.define(js_string!("options"), options, context)?;
            merged.define(js_string!("callback"), callback, context)?;
            Ok(merged.into())
        });
}

pub(super) struct Arguments {
    pub(super) options: JsObject,
    pub(super) callback: JsValue,
}

impl Arguments {
    pub(super) fn read(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let [first, second, third] = [0, 1, 2].map(|index| args.get_or_undefined(index));
        let object = if first.is_string() {
            handed::<UrlMaker>()?.0.run(&JsValue::undefined(), std::slice::from_ref(first), context)?.into_object()
        } else {
            first.as_object()
        };
        if let Some(url) = object
            && is_url(&url, context)?
        {
            let options = options_of_url(&url, context)?;
            if second.is_callable() {
                return Ok(Self { options, callback: second.clone() });
            }
            options.spread(second, context)?;
            return Ok(Self { options, callback: third.clone() });
        }
        let options = new_object(context);
        if first.is_callable() {
            return Ok(Self { options, callback: first.clone() });
        }
        options.spread(first, context)?;
        Ok(Self { options, callback: second.clone() })
    }
}

/// Whether `object` is a WHATWG URL, as opposed to options or the result of `url.parse`.
fn is_url(object: &JsObject, context: &mut Context) -> JsResult<bool> {
    Ok(object.is_set(js_string!("href"), context)?
        && object.is_set(js_string!("protocol"), context)?
        && object.read(js_string!("auth"), context)?.is_undefined()
        && object.read(js_string!("path"), context)?.is_undefined())
}

/// The options that `url` stands for, with any properties that a script has added to it.
fn options_of_url(url: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    let options = JsObject::new(context.root_shape(), None, OrdinaryObject).upcast();
    options.spread(&url.clone().into(), context)?;
    options.define(js_string!("protocol"), url.read(js_string!("protocol"), context)?, context)?;
    options.define(js_string!("hostname"), unbracketed(url.read(js_string!("hostname"), context)?), context)?;
    for name in [js_string!("hash"), js_string!("search"), js_string!("pathname")] {
        options.define(&name, url.read(&name, context)?, context)?;
    }
    let pathname = options.read_or(js_string!("pathname"), js_string!(), context)?.to_string(context)?;
    let search = options.read_or(js_string!("search"), js_string!(), context)?.to_string(context)?;
    options.define(js_string!("path"), js_string!(&pathname, &search), context)?;
    options.define(js_string!("href"), url.read(js_string!("href"), context)?, context)?;

    let port = url.read(js_string!("port"), context)?;
    if port.as_string().is_none_or(|port| !port.is_empty()) {
        options.define(js_string!("port"), port.to_number(context)?, context)?;
    }
    let (user, password) = (url.read(js_string!("username"), context)?, url.read(js_string!("password"), context)?);
    if user.to_boolean() || password.to_boolean() {
        let auth = js_string!(&decoded(user, context)?, &js_string!(":"), &decoded(password, context)?);
        options.define(js_string!("auth"), auth, context)?;
    }
    Ok(options)
}

fn unbracketed(hostname: JsValue) -> JsValue {
    match hostname.as_string() {
        Some(text) if text.code_unit_at(0) == Some(b'['.into()) => {
            minode_engine::substring(&text, 1..(text.len() - 1).max(1)).into()
        }
        _ => hostname,
    }
}

fn decoded(component: JsValue, context: &mut Context) -> JsResult<JsString> {
    invoke(&context.global_object(), js_string!("decodeURIComponent"), &[component], context)?.to_string(context)
}
