//! The order in which an object's properties are stored.
//!
//! Boa lists an object's string keys before its symbols. How the two are interleaved in storage shows only in the debug
//! form of its shape.

use std::fmt::{self, Write};

use boa_engine::JsObject;
use boa_engine::property::PropertyKey;

const KEY_LIST: &str = "}, keys: [";
const STRING_KEY: &str = "(String(JsString(\"";
const SYMBOL_KEY: &str = "(Symbol(JsSymbol { hash";

/// Stops the debug form before it goes on to every earlier shape.
struct OwnPart(String);

impl Write for OwnPart {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if piece == "previous" && self.0.ends_with("} }, ") {
            return Err(fmt::Error);
        }
        self.0.write_str(piece)
    }
}

/// Every key that is not an index.
pub(super) fn keys_by_slot(object: &JsObject) -> Vec<PropertyKey> {
    let shape = object.borrow().shape().clone();
    let keys = shape.keys();
    let (strings, symbols) = keys.split_at(keys.partition_point(|key| matches!(key, PropertyKey::String(_))));
    if strings.is_empty() || symbols.is_empty() {
        return keys;
    }
    let mut text = OwnPart(String::new());
    let _ = write!(text, "{shape:?}");
    let list = text.0.split_once(KEY_LIST).map_or("", |(_, list)| list);
    let mut entries: Vec<_> = list.match_indices(STRING_KEY).chain(list.match_indices(SYMBOL_KEY)).collect();
    entries.sort_unstable();
    let (mut strings, mut symbols) = (strings.iter(), symbols.iter());
    // Shapes share their list with longer ones, so it may go on past this object's keys.
    let listed = entries
        .iter()
        .take(keys.len())
        .filter_map(|&(_, kind)| if kind == STRING_KEY { strings.next() } else { symbols.next() });
    let mut ordered: Vec<_> = listed.cloned().collect();
    ordered.extend(strings.chain(symbols).cloned());
    ordered
}
