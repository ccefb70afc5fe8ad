//! `Intl`'s formats for dates, numbers and relative times, and the `toLocale` methods.
//!
//! Boa's lack most options and all parts. These read the options, and leave the writing to `minode_locale`.

pub(super) mod date;
mod format_class;
mod locales;
mod number;
mod options;
mod relative;

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::object::NativeObject;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue};
use minode_locale::{Keyword, Locale, Parts, Unsupported};

use crate::patch::{
    Itself, Patch, describe, forward_constructor, new_array, plain_object, range_error, type_error, visible,
};

pub(super) fn install(context: &mut Context) {
    locales::install(context);
    let constructors = context.intrinsics().constructors();
    date::install(context);
    number::install(context);
    relative::install(context);
    // Boa has no locale of its own to fall back on when the environment names none.
    for class in
        [constructors.collator(), constructors.list_format(), constructors.plural_rules(), constructors.segmenter()]
    {
        Patch::new(class.constructor(), context).wrap(Itself, |new_target, args, original, context| {
            let args = [locales::or_default(args.get_or_undefined(0), context)?, args.get_or_undefined(1).clone()];
            forward_constructor(new_target, &args, original, context)
        });
    }
}

fn refuse(class: &str, what: &Unsupported) -> JsError {
    range_error(format!("minode does not implement {} in Intl.{class}", what.0))
}

/// The formats that were made last, since a `toLocale` method asks for one at each call.
struct Recent<O, F>(RefCell<Vec<(Locale, O, Rc<F>)>>);

impl<O: Clone + PartialEq, F> Recent<O, F> {
    const KEPT: usize = 8;

    const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    fn get(
        &self,
        locale: &Locale,
        options: O,
        make: fn(&Locale, O) -> Result<F, Unsupported>,
    ) -> Result<Rc<F>, Unsupported> {
        let recent = &mut *self.0.borrow_mut();
        if let Some((.., format)) = recent.iter().find(|known| known.0 == *locale && known.1 == options) {
            return Ok(format.clone());
        }
        let format = Rc::new(make(locale, options.clone())?);
        recent.truncate(Self::KEPT - 1);
        recent.insert(0, (locale.clone(), options, format.clone()));
        Ok(format)
    }
}

/// The native part of an instance.
fn receiver<T: NativeObject + Clone>(this: &JsValue, method: &str) -> JsResult<T> {
    let data = this.as_object().and_then(|object| Some(T::clone(&*object.downcast_ref::<T>()?)));
    data.ok_or_else(|| incompatible(this, method))
}

fn incompatible(this: &JsValue, method: &str) -> JsError {
    type_error(format!("Method Intl.{method} called on incompatible receiver {}", describe(this)))
}

fn text(parts: &Parts) -> JsValue {
    JsString::from(parts.text()).into()
}

/// The result of `formatToParts`. With a `unit`, the parts of the number name it.
fn parts_array(parts: &Parts, unit: Option<&str>, context: &mut Context) -> JsValue {
    let objects = parts.0.iter().map(|part| {
        let object = Fields::new(context).text("type", part.kind).text("value", &part.text);
        object.maybe("unit", unit.filter(|_| part.kind != "literal").map(JsString::from)).finish()
    });
    new_array(Vec::from_iter(objects), context).into()
}

/// A plain object under construction.
struct Fields(JsObject);

impl Fields {
    fn new(context: &Context) -> Self {
        Self(plain_object(context))
    }

    fn maybe(self, name: &str, value: Option<impl Into<JsValue>>) -> Self {
        if let Some(value) = value {
            self.0.insert_property(JsString::from(name), visible(value));
        }
        self
    }

    fn text(self, name: &str, text: &str) -> Self {
        self.maybe(name, Some(JsString::from(text)))
    }

    fn keyword(self, name: &str, keyword: Option<impl Keyword>) -> Self {
        self.maybe(name, keyword.map(|keyword| JsString::from(keyword.word())))
    }

    fn finish(self) -> JsValue {
        self.0.into()
    }
}
