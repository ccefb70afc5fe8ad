//! Links that only the text shows: a promise that a stuck function would settle further down, if it ever got there.

use minode_loop::examination::{Wait, WaitKind};

use super::site::Spot;
use super::waits::is_own_await;
use crate::Places;

/// With more waits than this, the text is not searched.
const MOST_WAITS: usize = 200;
/// How many lines after `new Promise` its `resolve` may be put away.
const EXECUTOR_LINES: u32 = 2;

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '.' | '#')
}

fn name_before(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.trim_end_matches(is_name_part).len()..]
}

fn name_after(text: &str) -> &str {
    let text = text.trim_start();
    &text[..text.len() - text.trim_start_matches(is_name_part).len()]
}

/// The name under which the code that makes a promise keeps its `resolve`.
fn kept_resolver(making: &str) -> Option<&str> {
    let Some((_, executor)) = making.split_once("new Promise") else {
        return making.split_once("resolve:").map(|(_, rest)| name_after(rest));
    };
    let parameter =
        name_after(executor.split_once('(')?.1.trim_start_matches("function").trim_start_matches([' ', '(']));
    let mut assignments = executor.match_indices('=').map(|(at, _)| executor.split_at(at));
    assignments.find(|(_, value)| name_after(&value[1..]) == parameter).map(|(target, _)| name_before(target))
}

/// The texts of the calls that would settle `promise`, which is awaited on the line `awaiting`.
fn settling_calls(promise: &Wait, awaiting: &str, places: &Places) -> Vec<String> {
    if let WaitKind::Event { event } = &promise.kind {
        return ["'", "\""].map(|quote| format!("emit({quote}{event}{quote}")).into();
    }
    let awaited = awaiting.split_once("await ").map(|(_, rest)| name_after(rest));
    let deferred = awaited.and_then(|name| name.strip_suffix(".promise")).map(|name| format!("{name}.resolve("));
    let making = promise.at.map(|at| Spot::of(places, at.into()).text_to(at.line + EXECUTOR_LINES)).unwrap_or_default();
    // Several promises may be made on one line.
    let own = awaited.and_then(|name| making.find(&format!("{name} =")).or(making.find(&format!("{name}="))));
    let kept =
        kept_resolver(&making[own.unwrap_or(0)..]).filter(|name| !name.is_empty()).map(|name| format!("{name}("));
    deferred.or(kept).into_iter().collect()
}

/// Makes each promise at the end of a chain wait for the `await` after which it would be settled, if the text shows one.
/// Gives those promises.
pub(super) fn link(waits: &mut [Wait], places: &Places) -> Vec<usize> {
    let awaits = (0..waits.len()).filter(|&wait| waits.len() <= MOST_WAITS && is_own_await(&waits[wait]));
    let rest_of_function = |wait: usize| {
        let text = Spot::of(places, waits[wait].at?.into()).text_to(waits[wait].end?.line);
        Some((wait, text))
    };
    let texts = Vec::from_iter(awaits.filter_map(rest_of_function));
    let mut links = Vec::new();
    for (waiter, text) in &texts {
        let &[promise] = &waits[*waiter].on[..] else { continue };
        let end = &waits[promise as usize];
        if end.on.is_empty() && matches!(end.kind, WaitKind::Parked | WaitKind::Event { .. }) {
            let calls = settling_calls(end, text.lines().next().unwrap_or_default(), places);
            let has_call = |text: &str, call: &str| {
                text.match_indices(call).any(|(at, _)| call.starts_with("emit(") || !text[..at].ends_with(is_name_part))
            };
            let settles = |(other, text): &&(usize, String)| {
                waits[*other].at != waits[*waiter].at && calls.iter().any(|call| has_call(text, call))
            };
            links.extend(texts.iter().find(settles).map(|(settler, _)| (promise as usize, *settler as u32)));
        }
    }
    links.iter().for_each(|&(promise, settler)| waits[promise].on = vec![settler]);
    links.into_iter().map(|(promise, _)| promise).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_resolver_is_followed_to_where_it_is_kept() {
        for (making, name) in [
            ("const ready = new Promise((resolve) => (open = resolve));", Some("open")),
            ("this.ready = new Promise<void>(function (done) {\nthis.open = done;", Some("this.open")),
            ("const { promise: ready, resolve: open } = Promise.withResolvers();", Some("open")),
            ("await new Promise((wake) => waiting.push(wake));", None),
        ] {
            assert_eq!(super::kept_resolver(making), name, "{making}");
        }
    }
}
