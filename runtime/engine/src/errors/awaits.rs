//! The `at async` frames of a stack: the functions that are waiting, each for the one before it.
//!
//! As in V8, nothing is recorded while they wait. When an error is made, the reactions of promises are followed from
//! the running function's own promise, for as long as each promise has exactly one.

use boa_engine::vm::CallFrame;
use boa_engine::{Context, JsObject};

use super::frames::{self, Frame};
use crate::private_fields::reactions::{Waiter, waiter_behind, waiter_for};
use crate::private_fields::vm::outermost_promise;

/// How many promises are followed, frames or not, in case they wait for each other.
const LONGEST_CHAIN: usize = 200;

/// The frames that wait for the code that is running.
pub(super) fn of_running_code(context: &mut Context) -> Vec<Frame> {
    follow(outermost_promise(context).and_then(|promise| waiter_for(&promise)), context)
}

/// The frames that wait for `handler` to be called, if it resumes an `await` or resolves a promise.
pub(super) fn of_handler(handler: &JsObject, context: &Context) -> Vec<Frame> {
    follow(waiter_behind(handler), context)
}

/// The same, as Boa's own frames.
pub(super) fn suspended_frames(handler: &JsObject) -> impl Iterator<Item = CallFrame> + use<> {
    let waiters = chain(waiter_behind(handler));
    waiters.filter_map(|waiter| if let Waiter::Function { frame, .. } = waiter { Some(frame) } else { None })
}

fn chain(first: Option<Waiter>) -> impl Iterator<Item = Waiter> {
    std::iter::successors(first, |waiter| waiter_for(waiter.promise()?)).take(LONGEST_CHAIN)
}

fn follow(first: Option<Waiter>, context: &Context) -> Vec<Frame> {
    if first.is_none() {
        return Vec::new();
    }
    let frames = chain(first).filter_map(|waiter| match waiter {
        Waiter::Function { frame, .. } => Frame::awaiting(&frame),
        Waiter::All { index, .. } => Some(Frame::promise_all(index)),
        Waiter::Promise(_) => None,
    });
    frames.take(frames::limit(context).unwrap_or(0)).collect()
}
