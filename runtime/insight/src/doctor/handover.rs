//! Links that only the text shows: a promise that a stuck function would settle further down, if it ever got there.

use minode_loop::examination::{Wait, WaitKind};

use super::site::Spot;
use super::waits::is_own_await;
use crate::{Line, Places};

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

/// What an executor calls its `resolve`, and the text after `new Promise`.
fn executor_in(making: &str) -> Option<(&str, &str)> {
    let (_, executor) = making.split_once("new Promise")?;
    let parameters = executor.split_once('(')?.1.trim_start_matches("function").trim_start_matches([' ', '(']);
    Some((name_after(parameters), executor))
}

fn has_call(text: &str, call: &str) -> bool {
    text.match_indices(call).any(|(at, _)| call.starts_with("emit(") || !text[..at].ends_with(is_name_part))
}

/// The text from an `await` to the end of its function.
fn text_after(wait: &Wait, places: &Places) -> Option<String> {
    Some(Spot::of(places, wait.at?.into()).text_to(wait.end?.line))
}

/// The name under which the code that makes a promise keeps its `resolve`.
fn kept_resolver(making: &str) -> Option<&str> {
    let Some((parameter, executor)) = executor_in(making) else {
        return making.split_once("resolve:").map(|(_, rest)| name_after(rest));
    };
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

/// Whether `runner` is an `await` in a function that the executor of `promise` has made, and that goes on to resolve it.
fn runs_for(runner: &Wait, promise: &Wait, places: &Places) -> Option<bool> {
    let (made, start) = (promise.at?, runner.start?);
    (made.file == start.file && (made.line..=promise.end?.line).contains(&start.line)).then_some(())?;
    let making = Spot::of(places, made.into()).source()?;
    let (resolve, _) = executor_in(&making).filter(|(name, _)| !name.is_empty())?;
    Some(has_call(&text_after(runner, places)?, &format!("{resolve}(")))
}

/// Whether `runner` is an `await` in a function that the user has passed to the package that made `promise`.
fn was_passed_for(runner: &Wait, promise: &Wait) -> Option<bool> {
    let call = Line::from(promise.at?.own?);
    let is_argument = runner.function.is_empty() && call == Line::from(runner.start?) && call != Line::from(runner.at?);
    Some(is_argument && call != Line::from(promise.at?))
}

/// Links the promises that a queue has given out to its tasks that are running, which are taken to be the oldest.
fn queued_links(waits: &[Wait], places: &Places) -> Vec<(usize, u32)> {
    let mut parked = Vec::from_iter((0..waits.len()).filter(|&it| waits[it].kind == WaitKind::Parked));
    parked.retain(|&promise| waits[promise].on.is_empty());
    let link = |(place, runner): (usize, &Wait)| {
        let is_awaited = waits.iter().any(|waiter| waiter.on.contains(&(place as u32)));
        let is_for = |promise: &Wait| {
            runs_for(runner, promise, places) == Some(true)
                || (!is_awaited && was_passed_for(runner, promise) == Some(true))
        };
        let found = parked.iter().position(|&promise| is_for(&waits[promise]))?;
        Some((parked.remove(found), place as u32))
    };
    waits.iter().enumerate().filter(|(_, wait)| wait.kind == WaitKind::Await).filter_map(link).collect()
}

/// Makes each promise at the end of a chain wait for the `await` after which it would be settled, if the text shows one.
/// Gives those promises.
pub(super) fn link(waits: &mut [Wait], places: &Places) -> Vec<usize> {
    if waits.len() > MOST_WAITS {
        return Vec::new();
    }
    let awaits = (0..waits.len()).filter(|&wait| is_own_await(&waits[wait]));
    let texts = Vec::from_iter(awaits.filter_map(|wait| Some((wait, text_after(&waits[wait], places)?))));
    let mut links = queued_links(waits, places);
    for (waiter, text) in &texts {
        let &[promise] = &waits[*waiter].on[..] else { continue };
        let end = &waits[promise as usize];
        if end.on.is_empty() && matches!(end.kind, WaitKind::Parked | WaitKind::Event { .. }) {
            let calls = settling_calls(end, text.lines().next().unwrap_or_default(), places);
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
