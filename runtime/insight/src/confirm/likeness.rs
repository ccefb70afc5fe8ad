//! Whether an error that Node has shown is the failure that was found here.

use crate::Places;
use crate::explore::{Failure, own_line};

/// A code of the system's, such as `ENOENT`.
fn system_code(text: &str) -> Option<&str> {
    let is_code = |word: &&str| word.len() > 4 && word.starts_with('E') && word.bytes().all(|b| b.is_ascii_uppercase());
    text.split(|character: char| !character.is_alphanumeric() && character != '_').find(is_code)
}

/// The words of a message that stay the same from run to run: no numbers, and no paths.
fn gist(text: &str) -> String {
    let is_steady = |word: &&str| !word.contains(|character: char| character.is_ascii_digit() || character == '/');
    let words = text.split_whitespace().filter(is_steady).map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// It is, if it was thrown at the same line of the user's. Unless it is an assertion, the same words will also do.
pub(super) fn is_same(ours: &Failure, shown: &str, places: &Places) -> bool {
    let heading = shown.split("\n    at ").next().unwrap_or(shown);
    if is_time_limit(&ours.to_string()) && is_time_limit(heading) {
        return true;
    }
    let at = own_line(shown, places);
    if at.is_some() && at == ours.at {
        return system_code(&ours.message) == heading.lines().find_map(system_code) || is_assertion(heading, ours);
    }
    let is_elsewhere = at.is_some() && ours.at.is_some() && asserts(heading);
    // A test's failure begins with the error's class, which runners show in their own ways.
    let message = ours.message.split_once("Error: ").map_or(ours.message.as_str(), |(_, message)| message);
    let words = gist(message);
    !is_elsewhere && !words.is_empty() && gist(heading).contains(&words)
}

/// Whether a test has run into its runner's time limit, which each runner and version says in its own way.
fn is_time_limit(heading: &str) -> bool {
    const WORDINGS: [&str; 6] = [
        "Exceeded timeout of",
        "Async callback was not invoked within",
        "Timeout of exceeded",
        "Test timed out in",
        "Hook timed out in",
        // For a time-out, vitest's JSON report has only the stack that it took when the test was declared.
        "STACK_TRACE_ERROR",
    ];
    let words = gist(heading);
    WORDINGS.iter().any(|wording| words.contains(wording))
}

/// Whether a test has waited for something that could never come. Node's runner then waits too, and for ever.
pub(super) fn is_endless_wait(failure: &Failure) -> bool {
    failure.name == "Hangs" || failure.message.contains("Promise resolution is still pending")
}

fn asserts(heading: &str) -> bool {
    heading.contains("AssertionError") || heading.contains("expect(")
}

/// Whether both are assertions, whose values may spell anything.
fn is_assertion(heading: &str, ours: &Failure) -> bool {
    asserts(heading) && (asserts(&ours.to_string()) || ours.message.contains("expected "))
}

/// The error that ended a process, from all that it wrote to standard error.
pub(super) fn fatal_error(stderr: &str) -> &str {
    stderr.rsplit_once("^\n").map_or(stderr, |(_, error)| error).trim()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn agree(ours: &str, theirs: &str) -> bool {
        let places = Places::new(Path::new("/no-such/main.js"));
        is_same(&Failure::read(ours, &places, None), theirs, &places)
    }

    #[test]
    fn an_assertion_is_known_by_its_line() {
        let at = |line| format!("AssertionError [ERR_ASSERTION]: values differ\n    at f (/no-such/main.js:{line}:3)");
        assert!(agree(&at(4), &at(4)));
        assert!(!agree(&at(4), &at(5)));
    }

    #[test]
    fn another_error_at_that_line_is_not_the_same() {
        let assertion = "AssertionError [ERR_ASSERTION]: values differ\n    at /no-such/main.js:4:3";
        let missing = "Error: ENOENT: no such file or directory, open '/tmp/a'\n    at /no-such/main.js:4:9";
        assert!(!agree(assertion, missing));
        assert!(!agree(missing, assertion));
    }

    #[test]
    fn a_time_limit_is_known_in_each_runners_words() {
        let mocha = "Error: Timeout of 2000ms exceeded. Call `done`, or let the promise that is returned settle.";
        let jest = "Error: Exceeded timeout of 5000 ms for a test.";
        let vitest = "Error: Test timed out in 5000ms.";
        assert!(agree(mocha, "Timeout of 2000ms exceeded. For async tests"));
        assert!(agree(jest, "Timeout - Async callback was not invoked within the 5000ms timeout"));
        assert!(agree(vitest, "Error: STACK_TRACE_ERROR\n    at /no-such/main.js:2:1"));
        assert!(!agree(jest, "Error: connect ETIMEDOUT"));
        assert!(!agree("Error: socket hang up", jest));
    }

    #[test]
    fn paths_and_numbers_may_differ() {
        let exists = "Error: EEXIST: file already exists, mkdir '/tmp/a-1'";
        assert!(agree(exists, "[Error: EEXIST: file already exists, mkdir '/tmp/b-2'] {"));
        assert!(!agree(exists, "Error: socket hang up"));
    }
}
