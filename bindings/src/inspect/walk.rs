//! The walk over a value: primitives, proxies, custom functions, cycles and depth.

use boa_engine::object::builtins::{JsArray, JsFunction};
use boa_engine::property::PropertyDescriptor;
use boa_engine::value::JsVariant;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_engine::Properties;
use minode_host::{errors, inspect_symbol, lossy, text_of};
use smallvec::SmallVec;

use super::kind::Kind;
use super::label::own_constructor;
use super::layout::{Block, Columns, SHORT_LIST};
use super::options::{Compact, Options};
use super::outline::{Contents, Outline};
use super::text::{indent_following, more, quote, separate_digits};
use super::{public, style};

/// Nesting beyond this is cut off whatever `depth` says, as Node does when its stack runs out.
const DEEPEST_NESTING: usize = 3000;
/// Shared references can make the text grow exponentially with depth. Once this much has been written, counted again at
/// each level that copies it, everything still to come is shown as a placeholder.
const MOST_TEXT: usize = 1 << 29;
/// A shorter string is never split at its newlines.
const SHORT_STRING: usize = 16;

/// The state of one inspection.
pub(super) struct Inspector<'a> {
    pub(super) options: &'a Options,
    pub(super) context: &'a mut Context,
    /// The column at which continuation lines start.
    pub(super) indent: usize,
    /// The objects being shown, outermost first.
    ancestors: SmallVec<[JsObject; 4]>,
    /// Objects that contain themselves, in the order of their reference numbers.
    cyclic: Vec<JsObject>,
    /// The level of the object opened last.
    latest_level: usize,
    written: usize,
    redirections: usize,
}

impl<'a> Inspector<'a> {
    pub(super) fn new(options: &'a Options, context: &'a mut Context) -> Self {
        Self {
            options,
            context,
            indent: 0,
            ancestors: SmallVec::new(),
            cyclic: Vec::new(),
            latest_level: 0,
            written: 0,
            redirections: 0,
        }
    }

    pub(super) fn value(&mut self, value: &JsValue, level: usize) -> JsResult<String> {
        let (text, style) = match value.variant() {
            JsVariant::Object(object) => return self.object(&object, level),
            JsVariant::String(text) => return self.string(&text),
            JsVariant::Undefined => ("undefined".to_owned(), "undefined"),
            JsVariant::Null => ("null".to_owned(), "null"),
            JsVariant::Boolean(flag) => (flag.to_string(), "boolean"),
            JsVariant::Symbol(symbol) => (lossy(&symbol.descriptive_string()), "symbol"),
            JsVariant::Integer32(_) | JsVariant::Float64(_) => (numeral(value, self.options, self.context)?, "number"),
            JsVariant::BigInt(_) => (numeral(value, self.options, self.context)?, "bigint"),
        };
        self.paint(text, style)
    }

    /// A value inside braces.
    pub(super) fn nested(&mut self, value: &JsValue, level: usize) -> JsResult<String> {
        self.indented(2, |this| this.value(value, level))
    }

    pub(super) fn indented<R>(&mut self, columns: usize, work: impl FnOnce(&mut Self) -> R) -> R {
        self.indent += columns;
        let result = work(self);
        self.indent -= columns;
        result
    }

    /// Runs `work` so that meeting `object` again counts as a cycle.
    pub(super) fn inside<R>(&mut self, object: &JsObject, work: impl FnOnce(&mut Self) -> R) -> R {
        self.ancestors.push(object.clone());
        let result = work(self);
        self.ancestors.pop();
        result
    }

    #[inline]
    pub(super) fn paint(&mut self, text: String, style: &str) -> JsResult<String> {
        if self.options.colors {
            return style::colorize(text, style, self.context);
        }
        let Some(stylize) = &self.options.stylize else { return Ok(text) };
        let args = [JsString::from(text).into(), JsString::from(style).into()];
        text_of(&stylize.call(&JsValue::undefined(), &args, self.context)?, self.context)
    }

    pub(super) fn shows(&self, property: &PropertyDescriptor) -> bool {
        self.options.show_hidden || property.enumerable() == Some(true)
    }

    pub(super) fn is_too_deep(&self, level: usize) -> bool {
        self.written > MOST_TEXT || self.options.depth.is_some_and(|depth| level as f64 > depth)
    }

    fn string(&mut self, text: &JsString) -> JsResult<String> {
        let is_cut = text.len() as f64 > self.options.max_string_length;
        let shown = if is_cut { text.slice(0, self.options.max_string_length as usize) } else { text.clone() };
        let is_long = shown.len() > SHORT_STRING && (shown.len() + self.indent + 4) as f64 > self.options.break_length;
        let mut literal = if is_long && self.options.compact != Compact::Hanging {
            let units = shown.to_vec();
            let lines = units.split_inclusive(|&unit| unit == u16::from(b'\n'));
            let lines = lines.map(|line| self.paint(quote(boa_engine::JsStr::utf16(line)), "string"));
            lines.collect::<JsResult<Vec<_>>>()?.join(&format!(" +\n{}", " ".repeat(self.indent + 2)))
        } else {
            self.paint(quote(shown.as_str()), "string")?
        };
        if is_cut {
            literal += &more((text.len() - shown.len()) as u64, "character");
        }
        Ok(literal)
    }

    fn object(&mut self, receiver: &JsObject, level: usize) -> JsResult<String> {
        // Looking at the target triggers no trap.
        let mut object = receiver.clone();
        while let Some((target, handler)) = minode_engine::proxy_parts(&object, self.context) {
            let Some(inner) = target.as_object() else { return self.paint("<Revoked Proxy>".to_owned(), "special") };
            if self.options.show_proxy {
                return self.proxy(&target, &handler, level);
            }
            object = inner;
        }
        if self.options.custom_inspect
            && let Some(text) = self.custom(&object, receiver, level)?
        {
            return Ok(text);
        }
        if !self.ancestors.contains(&object) {
            return self.structure(&object, level);
        }
        if !self.cyclic.contains(&object) {
            self.cyclic.push(object.clone());
        }
        self.paint(format!("[Circular *{}]", self.reference_number(&object).unwrap_or(0)), "special")
    }

    fn reference_number(&self, object: &JsObject) -> Option<usize> {
        self.cyclic.iter().position(|other| other == object).map(|index| index + 1)
    }

    fn proxy(&mut self, target: &JsValue, handler: &JsValue, level: usize) -> JsResult<String> {
        if self.is_too_deep(level) || level > DEEPEST_NESTING {
            return self.paint("Proxy [Array]".to_owned(), "special");
        }
        let entries = vec![self.nested(target, level + 1)?, self.nested(handler, level + 1)?];
        let block = Block { heading: String::new(), open: "Proxy [".into(), close: ']', entries };
        Ok(block.render(self.indent, self.latest_level.saturating_sub(level + 1), None, self.options))
    }

    /// What the object's `util.inspect.custom` function makes of it, unless it has none or returns the object.
    fn custom(&mut self, object: &JsObject, receiver: &JsObject, level: usize) -> JsResult<Option<String>> {
        let symbol = inspect_symbol();
        let Some(function) = object.read(symbol, self.context)?.as_callable() else { return Ok(None) };
        let inspect = public::inspect_function(self.context)?;
        if function == inspect || self.is_class_prototype(object)? {
            return Ok(None);
        }
        let depth = self.options.depth.map_or(JsValue::null(), |depth| (depth - level as f64).into());
        let args = [depth, self.options.for_custom(self.context)?.into(), inspect.into()];
        let result = function.call(&receiver.clone().into(), &args, self.context)?;
        if let Some(text) = result.as_string() {
            return Ok(Some(indent_following(lossy(&text), self.indent)));
        }
        if result.as_object().as_ref() == Some(receiver) {
            return Ok(None);
        }
        if self.redirections > DEEPEST_NESTING {
            return Err(errors::stack_overflow());
        }
        self.redirections += 1;
        let text = self.value(&result, level);
        self.redirections -= 1;
        text.map(Some)
    }

    /// A custom function is written for instances, and would trip over the prototype that holds it.
    fn is_class_prototype(&mut self, object: &JsObject) -> JsResult<bool> {
        let Some(constructor) = own_constructor(object, self.context)? else { return Ok(false) };
        Ok(constructor.read(js_string!("prototype"), self.context)?.as_object().as_ref() == Some(object))
    }

    fn structure(&mut self, object: &JsObject, level: usize) -> JsResult<String> {
        let kind = Kind::of(object, self.context);
        let label = self.label(object, kind, level)?;
        let outline = self.outline(object, kind, &label)?;
        let is_too_deep = self.is_too_deep(level);
        let inherited = if self.options.show_hidden && !is_too_deep {
            self.inside(object, |this| this.inherited(object, level + 1))?
        } else {
            Vec::new()
        };
        let is_empty = outline.is_empty(self.options.show_hidden) && inherited.is_empty();
        if is_empty || (is_too_deep && kind == Kind::RegExp) {
            return self.bare(outline);
        }
        if is_too_deep {
            return self.paint(label.placeholder(kind), "special");
        }
        if self.ancestors.len() >= DEEPEST_NESTING {
            let name = label.title(kind.name(), None);
            let note = format!("[{name}: Inspection interrupted prematurely. Maximum call stack size exceeded.]");
            return self.paint(note, "special");
        }
        self.latest_level = level;
        let entries = self.inside(object, |this| this.entries(object, kind, &outline, inherited, level + 1))?;
        let text = self.enclose(object, outline, entries, level)?;
        self.written += text.len();
        Ok(text)
    }

    /// An object with nothing inside.
    fn bare(&mut self, outline: Outline) -> JsResult<String> {
        let braces = if outline.is_list() { "[]" } else { "{}" };
        match outline.style {
            Some(style) => self.paint(outline.heading, style),
            None if !outline.heading.is_empty() => Ok(outline.heading),
            None if outline.title.is_empty() => Ok(braces.to_owned()),
            None => Ok(format!("{} {braces}", outline.title)),
        }
    }

    fn entries(
        &mut self,
        object: &JsObject,
        kind: Kind,
        outline: &Outline,
        inherited: Vec<String>,
        level: usize,
    ) -> JsResult<Vec<String>> {
        let mut entries = self.contents(object, &outline.contents, level)?;
        let first_sortable = if outline.is_list() { entries.len() } else { 0 };
        entries.reserve(outline.keys.len());
        for (key, value) in &outline.keys {
            entries.push(match value {
                Some(value) => self.data_property(key, value, true, level)?,
                None => self.keyed(object, kind, key, level)?,
            });
        }
        entries.extend(inherited);
        if self.options.sorted.to_boolean() {
            self.sort(&mut entries[first_sortable..])?;
        }
        Ok(entries)
    }

    fn sort(&mut self, entries: &mut [String]) -> JsResult<()> {
        let Some(compare) = self.options.sorted.as_callable().and_then(JsFunction::from_object) else {
            entries.sort_by(|left, right| left.encode_utf16().cmp(right.encode_utf16()));
            return Ok(());
        };
        // Sorted by the script's own method, which tolerates an inconsistent comparison.
        let list = JsArray::from_iter(entries.iter().map(|entry| JsString::from(entry.as_str()).into()), self.context);
        let sort = list.read(js_string!("sort"), self.context)?.to_object(self.context)?;
        sort.call(&list.clone().into(), &[compare.into()], self.context)?;
        for (index, entry) in entries.iter_mut().enumerate() {
            *entry = text_of(&list.get(index, self.context)?, self.context)?;
        }
        Ok(())
    }

    fn enclose(&mut self, object: &JsObject, outline: Outline, entries: Vec<String>, level: usize) -> JsResult<String> {
        let columns = self.columns(object, &outline.contents, entries.len())?;
        let (open, close) = if outline.is_list() { ("[", ']') } else { ("{", '}') };
        let open = if outline.title.is_empty() { open.into() } else { [&outline.title, " ", open].concat().into() };
        let mut block = Block { heading: outline.heading, open, close, entries };
        if let Some(number) = self.reference_number(object) {
            let mark = self.paint(format!("<ref *{number}>"), "special")?;
            let first = if self.options.compact == Compact::Hanging { block.open.to_mut() } else { &mut block.heading };
            *first = if first.is_empty() { mark } else { format!("{mark} {first}") };
        }
        Ok(block.render(self.indent, self.latest_level.saturating_sub(level), columns, self.options))
    }

    fn columns(&mut self, list: &JsObject, contents: &Contents, entries: usize) -> JsResult<Option<Columns>> {
        if entries <= SHORT_LIST || !matches!(contents, Contents::Elements(_) | Contents::TypedElements(_)) {
            return Ok(None);
        }
        let mut numeric = true;
        for index in 0..entries {
            let element = super::kind::own_property(list, &index.into(), self.context)?;
            numeric = element
                .as_ref()
                .and_then(PropertyDescriptor::value)
                .is_some_and(|value| value.is_number() || value.is_bigint());
            if !numeric {
                break;
            }
        }
        Ok(Some(Columns { numeric, has_trailer: entries as f64 > self.options.max_array_length }))
    }
}

/// A number or bigint as a literal.
pub(super) fn numeral(value: &JsValue, options: &Options, context: &mut Context) -> JsResult<String> {
    let mut digits = match value.variant() {
        JsVariant::Integer32(integer) => itoa::Buffer::new().format(integer).to_owned(),
        JsVariant::Float64(zero) if zero == 0.0 && zero.is_sign_negative() => "-0".to_owned(),
        _ => text_of(value, context)?,
    };
    if options.numeric_separator {
        digits = separate_digits(&digits);
    }
    if value.is_bigint() {
        digits.push('n');
    }
    Ok(digits)
}
