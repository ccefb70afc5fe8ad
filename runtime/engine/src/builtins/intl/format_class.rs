//! What `Intl.DateTimeFormat` and `Intl.NumberFormat` have in common: all but the options and the writing.

use std::any::Any;
use std::rc::Rc;

use boa_engine::context::intrinsics::StandardConstructor;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsValue, NativeFunction, Trace};
use minode_locale::Parts;

use super::{Fields, incompatible, parts_array, text};
use crate::patch::{Itself, Patch, prototype_for};

/// The native part of an instance.
pub(super) trait Format: Any + Sized {
    const NAME: &str;

    fn class(context: &Context) -> &StandardConstructor;
    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self>;
    fn format(&self, value: &JsValue, context: &mut Context) -> JsResult<Parts>;
    fn resolved_options(&self, fields: Fields) -> Fields;
}

#[derive(Trace, Finalize, JsData)]
struct Instance {
    #[unsafe_ignore_trace]
    format: Rc<dyn Any>,
    /// What the getter `format` gives.
    bound: Option<JsObject>,
}

pub(super) fn install<F: Format>(context: &Context) {
    Patch::new(F::class(context).constructor(), context).replace(Itself, construct::<F>);
    Patch::new(F::class(context).prototype(), context)
        .replace("format", bound_format::<F>)
        .add("formatToParts", 1, |this, args, context| {
            let parts = format_of::<F>(this, "formatToParts")?.format(args.get_or_undefined(0), context)?;
            Ok(parts_array(&parts, None, context))
        })
        .replace("resolvedOptions", |this, _, context| {
            Ok(format_of::<F>(this, "resolvedOptions")?.resolved_options(Fields::new(context)).finish())
        });
}

fn construct<F: Format>(new_target: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let prototype = prototype_for(new_target, F::class(context).prototype(), context)?;
    let instance = Instance { format: Rc::new(F::construct(args, context)?), bound: None };
    Ok(JsObject::new(context.root_shape(), prototype, instance).upcast().into())
}

fn format_of<F: Format>(this: &JsValue, method: &str) -> JsResult<Rc<F>> {
    let format = this.as_object().and_then(|object| object.downcast_ref::<Instance>()?.format.clone().downcast().ok());
    format.ok_or_else(|| incompatible(this, &format!("{}.prototype.{method}", F::NAME)))
}

fn bound_format<F: Format>(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    format_of::<F>(this, "format")?;
    let body = |_: &JsValue, args: &[JsValue], this: &JsValue, context: &mut Context| {
        format_of::<F>(this, "format")?.format(args.get_or_undefined(0), context).map(|parts| text(&parts))
    };
    let object = this.to_object(context)?;
    let known = object.downcast_ref::<Instance>().and_then(|instance| instance.bound.clone());
    let bound = known.unwrap_or_else(|| {
        let body = NativeFunction::from_copy_closure_with_captures(body, this.clone());
        FunctionObjectBuilder::new(context.realm(), body).length(1).build().into()
    });
    if let Some(mut instance) = object.downcast_mut::<Instance>() {
        instance.bound = Some(bound.clone());
    }
    Ok(bound.into())
}
