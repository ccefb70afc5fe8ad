//! What the test runner tells the schedule and the trace, so that each test can be explored by itself.

use boa_engine::{JsNativeError, JsResult};
use minode_host::modules::source_maps::map_stack;
use minode_host::{Text, Truthy, host};
use minode_loop::trace::Event;
use minode_loop::{Note, TestNote, TestResult};

fn tell(note: TestNote<'_>) {
    host().event_loop().schedule().note(Note::Test(note));
}

/// A run may be forked here, and a fork has a new poller. So every repeatable run takes one, or the kernel could
/// report ready sockets to a replay in another order than it did to the fork.
fn pass_boundary(note: TestNote<'_>) -> JsResult<()> {
    if host().options().seed.is_some() {
        host().event_loop().renew_poller().map_err(|error| JsNativeError::error().with_message(error.to_string()))?;
        tell(note);
    }
    Ok(())
}

/// Puts a failure in the trace, so that a report on the run can name it.
pub(super) fn failure(Text(message): Text) {
    host().event_loop().emit(|| Event::Fatal { message: map_stack(&message), frame: String::new() });
}

pub(super) fn files(groups: Vec<Vec<Text>>) {
    let paths = |group: Vec<Text>| group.into_iter().map(|Text(path)| path).collect();
    tell(TestNote::Files(&groups.into_iter().map(paths).collect::<Vec<_>>()));
}

pub(super) fn start(
    id: u32,
    parent: u32,
    Text(name): Text,
    Truthy(is_suite): Truthy,
    file: Option<Text>,
    line: Option<u32>,
) -> JsResult<()> {
    let at = file.as_ref().map(|Text(file)| file.as_str()).zip(line);
    pass_boundary(TestNote::Start { id, parent, name: &name, is_suite, at })
}

pub(super) fn end(id: u32, Text(status): Text, Text(shown): Text) -> JsResult<()> {
    let shown = map_stack(&shown);
    let result = match status.as_str() {
        "pass" => TestResult::Passed,
        "skip" => TestResult::Skipped,
        _ => TestResult::Failed(shown.as_str()),
    };
    pass_boundary(TestNote::End(id, result))
}

pub(super) fn deadline() {
    tell(TestNote::Deadline);
}
