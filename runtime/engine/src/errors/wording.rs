//! V8's wording for the errors that Boa raises.

use super::frames::{Frame, Place};
use super::sites::{Fault, explain};
use crate::objects::refusal_of;
use crate::rewrite::RENAMED;

const NOT_ITERABLE: &str = "{} is not iterable (cannot read property Symbol(Symbol.iterator))";

/// Boa's message and V8's. `{}` stands for the same text in both.
const WORDING: &[(&str, &str)] = &[
    ("cannot convert 'null' or 'undefined' to object", "Cannot convert undefined or null to object"),
    ("cannot convert null or undefined to Object", "Cannot convert undefined or null to object"),
    ("cannot mutate an immutable binding '{}'", "Assignment to constant variable."),
    ("cannot set non-writable property: {}", "Cannot assign to read only property '{}' of object '#<Object>'"),
    ("cannot redefine property: {}", "Cannot redefine property: {}"),
    ("value with type `{}` is not iterable", NOT_ITERABLE),
    ("value with type `{}` is not callable", "{} is not a function"),
    ("Cannot destructure '{}' value", "Cannot destructure '{}' as it is {}."),
    ("class constructor cannot be invoked without 'new'", "Class constructor cannot be invoked without 'new'"),
    (
        "cannot mix BigInt and other types, use explicit conversions",
        "Cannot mix BigInt and other types, use explicit conversions",
    ),
    ("BigInt division by zero", "Division by zero"),
    ("argument must not be a bigint", "Cannot convert a BigInt value to a number"),
    ("argument must not be a symbol", "Cannot convert a Symbol value to a number"),
    ("can't convert symbol to string", "Cannot convert a Symbol value to a string"),
    ("cannot convert object to primitive value", "Cannot convert object to primitive value"),
    ("cannot convert string '{}' to bigint primitive", "Cannot convert {} to a BigInt"),
    ("cannot convert undefined to a BigInt", "Cannot convert undefined to a BigInt"),
    ("cannot convert null to a BigInt", "Cannot convert null to a BigInt"),
    ("cannot convert Symbol to a BigInt", "Cannot convert a Symbol value to a BigInt"),
    ("cannot convert {} to a BigInt", "The number {} cannot be converted to a BigInt because it is not an integer"),
    ("bad length for array", "Invalid array length"),
    ("invalid array length", "Invalid array length"),
    ("array exceeded max size", "Invalid array length"),
    (
        "right-hand side of 'instanceof' should be an object, got `{}`",
        "Right-hand side of 'instanceof' is not an object",
    ),
    ("right-hand side of 'instanceof' is not callable", "Right-hand side of 'instanceof' is not callable"),
    ("right-hand side of 'in' should be an object, got `{}`", "Cannot use 'in' operator to search for a key in {}"),
    ("superclass must be a constructor", "Class extends value is not a constructor or null"),
    ("cannot reinitialize `this` binding", "Super constructor may only be called once"),
    (
        "derived constructor can only return an Object or undefined",
        "Derived constructors may only return object or undefined",
    ),
    ("Generator should not be executing", "Generator is already running"),
    ("SameValue(resolution, promise) is true", "Chaining cycle detected for promise #<Promise>"),
    ("Promise NewTarget cannot be undefined", "Promise constructor cannot be invoked without 'new'"),
    ("Promise executor is not callable", "Promise resolver is not a function"),
    ("no promise in Promise.any was fulfilled.", "All promises were rejected"),
    (
        "Array.prototype.reduce: called on an empty array and with no initial value",
        "Reduce of empty array with no initial value",
    ),
    (
        "Array.prototype.reduceRight: called on an empty array and with no initial value",
        "Reduce of empty array with no initial value",
    ),
    (
        "radix must be an integer at least 2 and no greater than 36",
        "toString() radix argument must be between 2 and 36",
    ),
    ("codepoint `{}` outside of Unicode range", "Invalid code point {}"),
    ("codepoint `{}` is not an integer", "Invalid code point {}"),
    ("cannot allocate a buffer that exceeds the maximum buffer size", "Array buffer allocation failed"),
    ("trying to encode an invalid string", "URI malformed"),
    ("escape characters must be preceded with a % sign", "URI malformed"),
    ("non-terminated escape character found", "URI malformed"),
    ("invalid {} found", "URI malformed"),
    ("cannot assign to uninitialized global property `{}`", "{} is not defined"),
    ("cannot assign to uninitialized binding `{}`", "Cannot access '{}' before initialization"),
    (
        "Private element does not exist on object",
        "Cannot read private member from an object whose class did not declare it",
    ),
    ("Source object and target offset longer than target typed array", "offset is out of bounds"),
    ("Index must be between 0 and  2^53 - 1", "Invalid length or offset"),
    ("Proxy constructor called with non-object {}", "Cannot create proxy with a non-object as target or handler"),
    ("Proxy object has empty handler and target", "Cannot perform an operation on a proxy that has been revoked"),
    (
        "precision must be an integer at least 1 and no greater than 100",
        "toPrecision() argument must be between 1 and 100",
    ),
    (
        "Object.create: expected 'proto' to be an Object or null, got `{}`",
        "Object prototype may only be an Object or null: {}",
    ),
    ("cannot get key and value from primitive item of `iterable`", "Iterator value is not an entry object"),
    ("buffer must be an ArrayBuffer", "First argument to DataView constructor must be an ArrayBuffer"),
    ("`this` is not a typed array object", "this is not a typed array."),
    ("cannot construct typed array from detached buffer", "Cannot perform Construct on a detached ArrayBuffer"),
    ("TypedArray.set called with negative offset", "offset is out of bounds"),
    ("'this' is not a Date", "this is not a Date object."),
    ("cannot bind `this` without a `[[Call]]` internal method", "Bind must be called on a function"),
    ("cannot create list from a primitive", "CreateListFromArrayLike called on non-object"),
    ("returned iterator is not an object", "Result of the Symbol.iterator method is not an object"),
    ("cannot freeze object", "Cannot freeze"),
];

/// What stands for `{}` if `message` fits `pattern`.
fn fit<'a>(pattern: &str, message: &'a str) -> Option<&'a str> {
    match pattern.split_once("{}") {
        Some((start, end)) => message.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == message).then_some(""),
    }
}

fn fault(message: &str) -> Option<Fault<'_>> {
    match message {
        "cannot convert 'null' or 'undefined' to object" => Some(Fault::Nullish),
        "not a callable function" => Some(Fault::NotCallable),
        "not a constructor" => Some(Fault::NotConstructor),
        "class constructor cannot be invoked without 'new'" => Some(Fault::ClassCalled),
        "Private element does not exist on object" => Some(Fault::Unbranded),
        "access of uninitialized binding" => Some(Fault::Uninitialized),
        _ => (fit("{} is not defined", message).map(Fault::Undeclared))
            .or_else(|| fit("value with type `{}` is not iterable", message).map(Fault::NotIterable))
            .or_else(|| fit(NOT_ITERABLE, message).map(|_| Fault::NotSpread))
            .or_else(|| fit("Cannot destructure '{}' value", message).map(Fault::Destructure)),
    }
}

/// V8's message for one of Boa's. `frame` is where it was raised, and is moved to the exact operation if that is found.
pub(super) fn reword(message: &str, frame: Option<&mut Frame>) -> Option<String> {
    let reworded = look_up(message, frame);
    let shown = reworded.as_deref().unwrap_or(message);
    if shown.contains(RENAMED) { Some(shown.replace(RENAMED, "")) } else { reworded }
}

fn look_up(message: &str, frame: Option<&mut Frame>) -> Option<String> {
    if let Some(fault) = fault(message)
        && let Some(Frame { place: Place::Source { source, at, exact }, .. }) = frame
    {
        let offset = at.map(|(line, column)| source.generated_offset(line, column));
        let mut known = source.explanations.borrow_mut();
        let explanation = known.entry((offset, message.to_owned())).or_insert_with(|| explain(fault, source, offset));
        *exact = explanation.offset;
        if let Some(message) = &explanation.message {
            return Some(message.clone());
        }
    }
    if let Some(reason) = fit("cannot set non-writable property: {}", message).and_then(refusal_of) {
        return Some(reason);
    }
    WORDING.iter().find_map(|(pattern, wording)| Some(wording.replace("{}", fit(pattern, message)?)))
}
