//! What a parser accepts, as the options of a server or a request say.

use std::cell::Cell;

use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{Exports, emit_warning, errors, host, validate};

use super::super::framing::{Rules, Side};
use super::super::incoming::Merging;
use super::super::members::Members;

const DEFAULT_HEADER_COUNT: f64 = 1000.0;

/// What the command line asks for.
#[derive(Default)]
struct Defaults {
    max_head_bytes: Cell<usize>,
    is_lenient: Cell<bool>,
    has_warned: Cell<bool>,
}

pub(super) fn exports(exports: &mut Exports) {
    exports
        .function("setParserDefaults", |max_head_bytes: f64, is_lenient: bool| {
            let defaults = host().state::<Defaults>();
            defaults.max_head_bytes.set(max_head_bytes as usize);
            defaults.is_lenient.set(is_lenient);
        })
        .function("adoptParserOptions", |owner: JsObject, options: JsObject, context: &mut Context| {
            adopt(&owner, &options, context)
        });
}

/// Checks the parser's options and copies them to a server or a request.
pub(in super::super) fn adopt(owner: &JsObject, options: &JsObject, context: &mut Context) -> JsResult<()> {
    let max_size = options.read(js_string!("maxHeaderSize"), context)?;
    let insecure = options.read(js_string!("insecureHTTPParser"), context)?;
    let validation = options.read(js_string!("httpValidation"), context)?;
    let joins = options.read(js_string!("joinDuplicateHeaders"), context)?;
    if !validation.is_undefined() {
        let levels = [js_string!("strict"), js_string!("relaxed"), js_string!("insecure")].map(JsValue::from);
        validate::one_of(&validation, "options.httpValidation", &levels, context)?;
        if !insecure.is_undefined() {
            let conflict = "cannot be used together with options.insecureHTTPParser";
            return Err(errors::invalid_arg_value("options.httpValidation", &validation, conflict, context));
        }
    }
    if !max_size.is_undefined() {
        validate::integer(&max_size, "maxHeaderSize", 0..=*validate::SAFE_INTEGERS.end(), context)?;
    }
    for (value, name) in [(&insecure, "options.insecureHTTPParser"), (&joins, "options.joinDuplicateHeaders")] {
        if !value.is_undefined() {
            validate::boolean(value, name, context)?;
        }
    }
    owner.assign(js_string!("maxHeaderSize"), max_size, context)?;
    owner.assign(js_string!("insecureHTTPParser"), insecure, context)?;
    owner.assign(js_string!("httpValidation"), validation, context)?;
    owner.assign(js_string!("joinDuplicateHeaders"), joins, context)
}

/// The rules for a parser of `owner`, which is a server or a request.
pub(super) fn rules(owner: &JsObject, side: Side, context: &mut Context) -> JsResult<Rules> {
    let defaults = host().state::<Defaults>();
    let insecure = owner.read(js_string!("insecureHTTPParser"), context)?;
    let validation = owner.read(js_string!("httpValidation"), context)?;
    let is_lenient_by_flag = insecure.is_undefined() && validation.is_undefined() && defaults.is_lenient.get();
    if is_lenient_by_flag && !defaults.has_warned.replace(true) {
        emit_warning("Using insecure HTTP parsing", "Warning", None, context)?;
    }
    let validation = validation.as_string().unwrap_or_default();
    let max_size = owner.read_or(js_string!("maxHeaderSize"), defaults.max_head_bytes.get(), context)?;
    Ok(Rules {
        side,
        max_head_bytes: max_size.to_number(context)? as usize,
        lenient: is_lenient_by_flag || insecure.as_boolean() == Some(true) || validation == "insecure",
        relaxed: validation == "relaxed",
    })
}

/// How the messages of such a parser show their fields.
pub(super) fn merging(owner: &JsObject, context: &mut Context) -> JsResult<Merging> {
    let limit = owner.read(js_string!("maxHeadersCount"), context)?.as_number().unwrap_or(DEFAULT_HEADER_COUNT);
    Ok(Merging { limit: limit as usize, joins_all: owner.is_set(js_string!("joinDuplicateHeaders"), context)? })
}
