//! Which emitter's event a callback serves.

use std::cell::RefCell;

use boa_engine::JsObject;
use boa_engine::js_string;
use boa_engine::property::PropertyKey;
use minode_loop::trace::Event;

use super::{IS_NAMELESS, is_on};
use crate::host;

/// The word for the emitters of each class, and for those of its subclasses.
const SOURCES: [(&str, &str); 9] = [
    ("IncomingMessage", "http"),
    ("OutgoingMessage", "http"),
    ("Socket", "socket"),
    ("Server", "server"),
    ("Worker", "worker"),
    ("ChildProcess", "child"),
    ("Interface", "readline"),
    ("Stream", "stream"),
    ("process", "process"),
];
/// What tells an HTTP server's events from those of the class that it extends, which has the same name.
const HTTP_SERVER_EVENTS: [&str; 6] =
    ["request", "upgrade", "connect", "checkContinue", "checkExpectation", "clientError"];

/// The innermost event whose listeners are being called.
#[derive(Default)]
struct Emission(RefCell<Option<(JsObject, PropertyKey)>>);

/// Runs `call`, which calls the listeners of `event`.
#[inline]
pub fn emitting<T>(emitter: &JsObject, event: &PropertyKey, call: impl FnOnce() -> T) -> T {
    let outer = is_on().then(|| exchange(Some((emitter.clone(), event.clone()))));
    let result = call();
    if let Some(outer) = outer {
        exchange(outer);
    }
    result
}

#[cold]
fn exchange(emission: Option<(JsObject, PropertyKey)>) -> Option<(JsObject, PropertyKey)> {
    host().state::<Emission>().0.replace(emission)
}

/// Reports the event that is being emitted, as something is about to happen that makes the callback worth showing.
#[inline]
pub fn name_event() {
    if IS_NAMELESS.get() {
        report_emission();
    }
}

#[cold]
fn report_emission() {
    let host = host();
    let Some((emitter, event)) = host.state::<Emission>().0.borrow().clone() else { return };
    let name = event.to_string();
    let source = match source_of(emitter) {
        server if server == "server" && HTTP_SERVER_EVENTS.contains(&name.as_str()) => "http".to_owned(),
        other => other,
    };
    host.event_loop().emit(|| Event::Emitting { source: source.into(), name: name.into() });
}

fn source_of(emitter: JsObject) -> String {
    let prototypes = std::iter::successors(Some(emitter), JsObject::prototype);
    let classes: Vec<_> = prototypes.filter_map(|prototype| class_of(&prototype)).collect();
    let word_for = |class: &String| SOURCES.iter().find(|(known, _)| known == class).map(|(_, word)| *word);
    let own_class = classes.first().map(String::as_str).filter(|class| !["", "Object", "EventEmitter"].contains(class));
    classes.iter().find_map(word_for).or(own_class).unwrap_or("emitter").to_owned()
}

/// Runs no getter, so that the program cannot tell.
fn class_of(prototype: &JsObject) -> Option<String> {
    let class = minode_engine::own_value(prototype, &js_string!("constructor").into())?.as_object()?;
    Some(minode_engine::own_value(&class, &js_string!("name").into())?.as_string()?.to_std_string_lossy())
}
