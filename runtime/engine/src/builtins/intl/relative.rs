//! `Intl.RelativeTimeFormat`, which Boa lacks.

use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, Trace, js_string,
};
use minode_locale::relative::{Numeric, RelativeFormat, Unit};
use minode_locale::{Keyword, Locale, Parts, Width};

use super::locales::{self, Chosen};
use super::options::{Options, keyword};
use super::{Fields, parts_array, receiver, refuse, text};
use crate::patch::{Patch, hidden, prototype_for, range_error, type_error};

#[derive(Clone, Trace, Finalize, JsData)]
#[boa_gc(unsafe_empty_trace)]
struct Instance {
    locale: Locale,
    format: Rc<RelativeFormat>,
}

pub(super) fn install(context: &Context) {
    let name = js_string!("RelativeTimeFormat");
    let prototype = JsObject::with_object_proto(context.intrinsics());
    let body = NativeFunction::from_copy_closure_with_captures(construct, prototype.clone());
    let class =
        JsObject::from(FunctionObjectBuilder::new(context.realm(), body).name(name.clone()).constructor(true).build());
    let fixed = || PropertyDescriptor::builder().writable(false).enumerable(false);
    class.insert_property(js_string!("prototype"), fixed().value(prototype.clone()).configurable(false));
    Patch::new(class.clone(), context).add("supportedLocalesOf", 1, locales::supported);
    prototype.insert_property(js_string!("constructor"), hidden(class.clone()));
    prototype.insert_property(
        JsSymbol::to_string_tag(),
        fixed().value(js_string!("Intl.RelativeTimeFormat")).configurable(true),
    );
    Patch::new(prototype, context)
        .add("resolvedOptions", 0, resolved_options)
        .add("format", 2, |this, args, context| Ok(text(&format(this, args, "format", context)?.0)))
        .add("formatToParts", 2, |this, args, context| {
            let (parts, unit) = format(this, args, "formatToParts", context)?;
            Ok(parts_array(&parts, Some(unit.word()), context))
        });
    context.intrinsics().objects().intl().upcast().insert_property(name, hidden(class));
}

fn construct(new_target: &JsValue, args: &[JsValue], prototype: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    if new_target.is_undefined() {
        return Err(type_error("Constructor Intl.RelativeTimeFormat requires 'new'"));
    }
    let prototype = prototype_for(new_target, prototype.clone(), context)?;
    let mut locale = Chosen::new(locales::choose(args.get_or_undefined(0), &["nu"], context)?);
    let options = &mut Options::new(args.get_or_undefined(1), "Intl.RelativeTimeFormat", context)?;
    locale.read_numbering_system(options)?;
    let width = options.keyword("style")?.unwrap_or(Width::Long);
    let format = RelativeFormat::new(&locale.used, width, options.keyword("numeric")?.unwrap_or(Numeric::Always));
    let instance =
        Instance { locale: locale.shown, format: Rc::new(format.map_err(|what| refuse("RelativeTimeFormat", &what))?) };
    Ok(JsObject::new(context.root_shape(), prototype, instance).upcast().into())
}

fn format(this: &JsValue, args: &[JsValue], method: &str, context: &mut Context) -> JsResult<(Parts, Unit)> {
    let method = format!("RelativeTimeFormat.prototype.{method}");
    let instance = receiver::<Instance>(this, &method)?;
    let count = args.get_or_undefined(0).to_number(context)?;
    let word = args.get_or_undefined(1).to_string(context)?.to_std_string_lossy();
    if !count.is_finite() {
        return Err(range_error(format!("Value need to be finite number for Intl.{method}()")));
    }
    let unit = keyword(word.strip_suffix('s').unwrap_or(&word));
    let unit = unit.ok_or_else(|| range_error(format!("Invalid unit argument for Intl.{method}() '{word}'")))?;
    Ok((instance.format.format(count, unit).map_err(|what| refuse("RelativeTimeFormat", &what))?, unit))
}

fn resolved_options(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let instance = receiver::<Instance>(this, "RelativeTimeFormat.prototype.resolvedOptions")?;
    Ok(Fields::new(context)
        .text("locale", &instance.locale.to_string())
        .text("style", instance.format.width.word())
        .text("numeric", instance.format.numeric.word())
        .text("numberingSystem", &instance.format.numbers.numbering_system)
        .finish())
}
