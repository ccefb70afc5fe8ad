//! `inspect.colors` and `inspect.styles`, and painting text by them.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_engine::Properties;
use minode_host::{raw_function, text_of};

use super::public;

const MODIFIERS: [(&str, u8, u8); 10] = [
    ("reset", 0, 0),
    ("bold", 1, 22),
    ("dim", 2, 22),
    ("italic", 3, 23),
    ("underline", 4, 24),
    ("blink", 5, 25),
    ("inverse", 7, 27),
    ("hidden", 8, 28),
    ("strikethrough", 9, 29),
    ("doubleunderline", 21, 24),
];

const HUES: [&str; 8] = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

const ALIASES: [(&str, &str); 12] = [
    ("grey", "gray"),
    ("blackBright", "gray"),
    ("bgGrey", "bgGray"),
    ("bgBlackBright", "bgGray"),
    ("faint", "dim"),
    ("crossedout", "strikethrough"),
    ("strikeThrough", "strikethrough"),
    ("crossedOut", "strikethrough"),
    ("conceal", "hidden"),
    ("swapColors", "inverse"),
    ("swapcolors", "inverse"),
    ("doubleUnderline", "doubleunderline"),
];

const STYLES: [(&str, &str); 11] = [
    ("special", "cyan"),
    ("number", "yellow"),
    ("bigint", "yellow"),
    ("boolean", "yellow"),
    ("undefined", "grey"),
    ("null", "bold"),
    ("string", "green"),
    ("symbol", "green"),
    ("date", "magenta"),
    ("regexp", "red"),
    ("module", "underline"),
];

/// Each name with the codes that switch it on and off.
fn codes() -> Vec<(String, u8, u8)> {
    let bright = |hue: &str| if hue == "Black" { "Gray".to_owned() } else { format!("{hue}Bright") };
    let foreground = |name: &str| name[..1].to_lowercase() + &name[1..];
    let hues = || HUES.into_iter().zip(0..);
    let mut codes = Vec::from(MODIFIERS.map(|(name, on, off)| (name.to_owned(), on, off)));
    codes.extend(hues().map(|(hue, offset)| (foreground(hue), 30 + offset, 39)));
    codes.extend(hues().map(|(hue, offset)| (format!("bg{hue}"), 40 + offset, 49)));
    codes.extend([("framed".to_owned(), 51, 54), ("overlined".to_owned(), 53, 55)]);
    codes.extend(hues().map(|(hue, offset)| (foreground(&bright(hue)), 90 + offset, 39)));
    codes.extend(hues().map(|(hue, offset)| (format!("bg{}", bright(hue)), 100 + offset, 49)));
    codes
}

/// Builds `inspect.colors`.
pub(super) fn colors_table(context: &mut Context) -> JsResult<JsObject> {
    let table = JsObject::with_null_proto();
    for (name, on, off) in codes() {
        let pair = JsArray::from_iter([on.into(), off.into()], context);
        table.create_data_property(JsString::from(name), pair, context)?;
    }
    for (alias, name) in ALIASES {
        let get = NativeFunction::from_copy_closure(move |this, _, context| {
            this.to_object(context)?.get(JsString::from(name), context)
        });
        let set = NativeFunction::from_copy_closure(move |this, args, context| {
            let codes = args.get_or_undefined(0).clone();
            this.to_object(context)?.set(JsString::from(name), codes, true, context).map(JsValue::from)
        });
        let accessor = PropertyDescriptor::builder()
            .get(get.to_js_function(context.realm()))
            .set(set.to_js_function(context.realm()));
        table.insert_property(JsString::from(alias), accessor.enumerable(false).configurable(true));
    }
    Ok(table)
}

/// Builds `inspect.styles`.
pub(super) fn styles_table(context: &mut Context) -> JsResult<JsObject> {
    let table = JsObject::with_null_proto();
    for (style, color) in STYLES {
        table.create_data_property(JsString::from(style), JsString::from(color), context)?;
    }
    Ok(table)
}

/// Wraps `text` in the colour that `inspect.styles` gives to `style`, if any.
pub(super) fn colorize(text: String, style: &str, context: &mut Context) -> JsResult<String> {
    let inspect = public::inspect_function(context)?;
    let styles = inspect.read(js_string!("styles"), context)?.to_object(context)?;
    let color = styles.get(JsString::from(style), context)?.to_property_key(context)?;
    let colors = inspect.read(js_string!("colors"), context)?.to_object(context)?;
    let Some(pair) = colors.get(color, context)?.as_object() else { return Ok(text) };
    let on = text_of(&pair.get(0, context)?, context)?;
    let off = text_of(&pair.get(1, context)?, context)?;
    Ok(format!("\x1b[{on}m{text}\x1b[{off}m"))
}

/// The `options.stylize` of a custom inspection function.
pub(super) fn stylize_function(colors: bool, context: &Context) -> JsObject {
    if !colors {
        return raw_function("stylizeNoColor", 1, |_, args, _| Ok(args.get_or_undefined(0).clone()), context);
    }
    let stylize = |_: &JsValue, args: &[JsValue], context: &mut Context| {
        let text = text_of(args.get_or_undefined(0), context)?;
        let style = text_of(args.get_or_undefined(1), context)?;
        Ok(JsString::from(colorize(text, &style, context)?).into())
    };
    raw_function("stylizeWithColor", 2, stylize, context)
}
