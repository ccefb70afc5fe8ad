//! The message and the user's line of an error that nothing caught.

use boa_engine::{Context, JsObject, JsString, JsValue, js_string};
use minode_engine::UserPosition;
use minode_loop::trace::Event;

use crate::{Host, lossy};

/// In characters.
const LONGEST_MESSAGE: usize = 1000;

/// `rejection` is the number of the promise that it has rejected, if it was not thrown just now.
pub(crate) fn report_error(host: &Host, error: &JsValue, rejection: Option<u32>, context: &mut Context) {
    if !host.event_loop().tracer().is_on() {
        return;
    }
    let message = message_of(error, context).chars().take(LONGEST_MESSAGE).collect();
    let stack = error.as_object().and_then(|error| text(&error, js_string!("stack"), context)).unwrap_or_default();
    let thrown = minode_engine::error_frame(error, context).as_deref().and_then(place_of_code_frame);
    let places = thrown.into_iter().chain(place_of_code_frame(&stack)).chain(stack.lines().filter_map(place_of_frame));
    let at = places.filter(|place| !place.file.starts_with("node:")).find_map(|place| host.own_line(place));
    host.event_loop().emit(|| Event::Threw { message, at, rejection });
}

fn text(object: &JsObject, key: JsString, context: &mut Context) -> Option<String> {
    object.get(key, context).ok()?.as_string().as_ref().map(lossy)
}

fn message_of(error: &JsValue, context: &mut Context) -> String {
    let Some(object) = error.as_object() else {
        return error.as_string().map_or_else(|| error.display().to_string(), |text| lossy(&text));
    };
    let parts = [js_string!("name"), js_string!("message")].map(|key| text(&object, key, context));
    let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "an object that is no Error".to_owned() } else { parts.join(": ") }
}

/// Reads `file:line`, the line's text, and a caret under the column.
fn place_of_code_frame(frame: &str) -> Option<UserPosition> {
    let mut lines = frame.lines();
    let (file, line) = lines.next()?.rsplit_once(':')?;
    let carets = lines.nth(1).filter(|carets| carets.trim().bytes().all(|mark| mark == b'^'))?;
    Some(UserPosition { file: file.into(), line: line.parse().ok()?, column: carets.find('^')? as u32 + 1 })
}

/// Reads `at name (file:line:column)`.
fn place_of_frame(frame: &str) -> Option<UserPosition> {
    let frame = frame.strip_prefix("    at ")?;
    let place = match frame.strip_suffix(')') {
        Some(named) => named.split_once(" (")?.1,
        None => frame.trim_start_matches("async "),
    };
    let mut parts = place.rsplitn(3, ':');
    let (column, line, file) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
    (!file.starts_with('<')).then(|| UserPosition { file: file.into(), line, column })
}
