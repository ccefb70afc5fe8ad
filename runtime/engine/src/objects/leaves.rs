//! Calls of the helpers that edited code uses most, which work on their arguments where those lie.
//!
//! For each call of a native function Boa copies the arguments and the function, and adds to its list of calls. None of
//! that is needed unless a script runs or an error is thrown.

use boa_engine::{Context, JsObject, JsResult, JsValue};

use super::overrides::{self, Kind, This};
use crate::on_demand;
use crate::private_fields::methods::{Called, Calling, Methods};
use crate::private_fields::vm;
use crate::rewrite::COMPILE;

/// The part of a native function that runs no script and cannot fail.
pub(crate) trait Leaf {
    /// Tells it from the others.
    const NAME: &'static str;

    /// The result for the `count` [arguments](vm::arguments) on the stack, or `None` to have the function called.
    fn answer(count: usize, context: &mut Context) -> Option<JsValue>;
}

/// Makes calls of `function` ask `L` first.
pub(crate) fn give_leaf<L: Leaf>(function: &JsObject) {
    overrides::apply(function, Kind::Leaf(L::NAME), |methods: &mut Methods<This>| methods.call = call::<L>);
}

/// Makes `function` the helper that a stub calls, which leaves another frame running than the one that called it.
pub(crate) fn compile_when_called(function: &JsObject) {
    overrides::apply(function, Kind::Leaf(COMPILE), |methods: &mut Methods<This>| {
        methods.call = |_, count, calling| on_demand::replace_caller(count, calling.context);
    });
}

fn call<L: Leaf>(this: &This, count: usize, calling: &mut Calling<'_>) -> JsResult<Called> {
    let Some(result) = L::answer(count, calling.context) else { return (this.boa().call)(this, count, calling) };
    vm::answer_call(count, result, calling.context);
    Ok(Called::Complete)
}
