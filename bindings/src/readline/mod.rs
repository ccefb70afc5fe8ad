//! What `readline` does for each line.

use std::ops::Range;

use boa_engine::object::builtins::JsArray;
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction, js_string};
use minode_engine::{Callable, Properties, substring};
use minode_host::{Exports, invoke, native_function};

use crate::events;

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("splitLines", |text: JsString, context: &mut Context| {
            let lines = line_ranges(text.as_str()).into_iter().map(|range| substring(&text, range).into());
            JsValue::from(JsArray::from_iter(lines, context))
        })
        .function("feedLines", feed_lines)
        .function("lineHandler", line_handler);
}

/// Where the lines of `text` are. The last is what follows the last break, and may be empty.
fn line_ranges(text: JsStr<'_>) -> Vec<Range<usize>> {
    let next_break = |from: usize| match text.variant() {
        JsStrVariant::Latin1(units) => memchr::memchr2(b'\n', b'\r', &units[from..]),
        JsStrVariant::Utf16(units) => {
            units[from..].iter().position(|unit| matches!(unit, 0x0a | 0x0d | 0x2028 | 0x2029))
        }
    };
    let (mut ranges, mut start) = (Vec::new(), 0);
    while let Some(end) = next_break(start).map(|length| start + length) {
        ranges.push(start..end);
        let is_pair = text.get(end) == Some(0x0d) && text.get(end + 1) == Some(0x0a);
        start = end + 1 + usize::from(is_pair);
    }
    ranges.push(start..text.len());
    ranges
}

/// Gives `_onLine` the lines that `text` completes. The property `partial` holds the text since the last break.
fn feed_lines(interface: JsObject, partial: JsValue, text: JsString, context: &mut Context) -> JsResult<()> {
    let partial = partial.to_property_key(context)?;
    let mut lines = line_ranges(text.as_str()).into_iter().map(|range| substring(&text, range));
    let (earlier, first) = (interface.read(&partial, context)?.to_string(context)?, lines.next().unwrap_or_default());
    let first = minode_engine::append_text(&earlier, &first)?;
    let Some(rest) = lines.next_back() else { return interface.assign(partial, first, context) };
    interface.assign(partial, rest, context)?;
    for line in std::iter::once(first).chain(lines) {
        invoke(&interface, js_string!("_onLine"), &[line.into()], context)?;
    }
    Ok(())
}

/// Makes `_onLine`. A line is an event, unless the property `question` is set, when `answer` takes it.
fn line_handler(question: JsValue, answer: JsObject, context: &mut Context) -> JsObject {
    let body = NativeFunction::from_copy_closure_with_captures(
        |this, args, (question, answer), context| {
            let interface = this.to_object(context)?;
            if interface.read(question.to_property_key(context)?, context)?.to_boolean() {
                return answer.run(this, args, context);
            }
            events::emit(&interface, js_string!("line"), args, context).map(|_| JsValue::undefined())
        },
        (question, answer),
    );
    native_function("_onLine", 1, body, context).into()
}
