//! The options of `util.inspect`, and the objects through which scripts see and change them.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::{Listing, Properties};

use super::{public, style};

/// How tightly entries are packed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Compact {
    /// `compact: true`: braces share their lines with entries.
    Hanging,
    /// At most this many innermost levels may share a line. `false` is zero.
    Levels(f64),
}

/// Settings for one inspection. A limit of `null` is infinite.
#[derive(Clone)]
pub(crate) struct Options {
    pub(crate) show_hidden: bool,
    /// `None` is `null`, which a custom inspection function is told as such.
    pub(crate) depth: Option<f64>,
    pub(crate) colors: bool,
    pub(crate) custom_inspect: bool,
    pub(crate) show_proxy: bool,
    pub(crate) max_array_length: f64,
    pub(crate) max_string_length: f64,
    pub(crate) break_length: f64,
    pub(crate) compact: Compact,
    /// A boolean or a comparison function.
    pub(crate) sorted: JsValue,
    /// A boolean, `'get'` or `'set'`.
    pub(crate) getters: JsValue,
    pub(crate) numeric_separator: bool,
    pub(crate) stylize: Option<JsObject>,
    /// Options that mean nothing here and are passed on to custom inspection functions.
    foreign: Vec<(PropertyKey, JsValue)>,
}

impl Options {
    /// The options before any script has changed `inspect.defaultOptions`.
    pub(crate) fn factory() -> Self {
        Self {
            show_hidden: false,
            depth: Some(2.0),
            colors: false,
            custom_inspect: true,
            show_proxy: false,
            max_array_length: 100.0,
            max_string_length: 10_000.0,
            break_length: 80.0,
            compact: Compact::Levels(3.0),
            sorted: false.into(),
            getters: false.into(),
            numeric_separator: false,
            stylize: None,
            foreign: Vec::new(),
        }
    }

    /// The current `inspect.defaultOptions`.
    pub(crate) fn current(context: &mut Context) -> JsResult<Self> {
        let mut options = Self::factory();
        if let Some(defaults) = public::exposed_defaults() {
            options.apply(&defaults, context)?;
        }
        Ok(options)
    }

    /// Whether painting can change text.
    pub(super) fn is_styled(&self) -> bool {
        self.colors || self.stylize.is_some()
    }

    /// The defaults, overridden by `overrides` if that is an object.
    pub(crate) fn from_js(overrides: &JsValue, context: &mut Context) -> JsResult<Self> {
        let mut options = Self::current(context)?;
        if let Some(overrides) = overrides.as_object() {
            options.apply(&overrides, context)?;
        }
        Ok(options)
    }

    /// Takes over each own enumerable property of `source`.
    pub(crate) fn apply(&mut self, source: &JsObject, context: &mut Context) -> JsResult<()> {
        let listing = Listing::of(source, context)?;
        for field in listing.fields() {
            let PropertyKey::String(name) = &field.key else { continue };
            if listing.is_enumerable(field, source, context)? {
                let value = listing.read(field, source, context)?;
                self.set(name, value, context)?;
            }
        }
        Ok(())
    }

    fn set(&mut self, name: &JsString, value: JsValue, context: &mut Context) -> JsResult<()> {
        let mut limit = || if value.is_null() { Ok(f64::INFINITY) } else { value.to_number(context) };
        match name.as_str().as_latin1().unwrap_or_default() {
            b"showHidden" => self.show_hidden = value.to_boolean(),
            b"depth" => self.depth = (!value.is_null()).then(limit).transpose()?,
            b"colors" => self.colors = value.to_boolean(),
            b"customInspect" => self.custom_inspect = value.to_boolean(),
            b"showProxy" => self.show_proxy = value.to_boolean(),
            b"maxArrayLength" => self.max_array_length = limit()?,
            b"maxStringLength" => self.max_string_length = limit()?,
            b"breakLength" => self.break_length = value.to_number(context)?,
            b"compact" if value.as_boolean() == Some(true) => self.compact = Compact::Hanging,
            b"compact" => self.compact = Compact::Levels(value.as_number().unwrap_or(0.0)),
            b"sorted" => self.sorted = value,
            b"getters" => self.getters = value,
            b"numericSeparator" => self.numeric_separator = value.to_boolean(),
            b"stylize" => self.stylize = value.as_callable(),
            _ => self.foreign.push((name.clone().into(), value)),
        }
        Ok(())
    }

    /// The documented options as properties of `target`.
    pub(crate) fn write_to(&self, target: &JsObject, context: &mut Context) -> JsResult<()> {
        let compact = match self.compact {
            Compact::Hanging => true.into(),
            Compact::Levels(0.0) => false.into(),
            Compact::Levels(levels) => JsValue::from(levels),
        };
        let properties: [(JsString, JsValue); 12] = [
            (js_string!("showHidden"), self.show_hidden.into()),
            (js_string!("depth"), self.depth.map_or(JsValue::null(), JsValue::from)),
            (js_string!("colors"), self.colors.into()),
            (js_string!("customInspect"), self.custom_inspect.into()),
            (js_string!("showProxy"), self.show_proxy.into()),
            (js_string!("maxArrayLength"), self.max_array_length.into()),
            (js_string!("maxStringLength"), self.max_string_length.into()),
            (js_string!("breakLength"), self.break_length.into()),
            (js_string!("compact"), compact),
            (js_string!("sorted"), self.sorted.clone()),
            (js_string!("getters"), self.getters.clone()),
            (js_string!("numericSeparator"), self.numeric_separator.into()),
        ];
        for (name, value) in properties {
            target.create_data_property(name, value, context)?;
        }
        Ok(())
    }

    /// The second argument of a custom inspection function.
    pub(crate) fn for_custom(&self, context: &mut Context) -> JsResult<JsObject> {
        let object = minode_host::new_object(context);
        let stylize = match &self.stylize {
            Some(own) if !self.colors => own.clone(),
            _ => style::stylize_function(self.colors, context),
        };
        object.define(js_string!("stylize"), stylize, context)?;
        self.write_to(&object, context)?;
        for (key, value) in &self.foreign {
            object.create_data_property(key.clone(), value.clone(), context)?;
        }
        Ok(object)
    }
}
