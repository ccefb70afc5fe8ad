//! A shorter call for the runtime's own native functions.
//!
//! Boa allocates a list for the arguments of each call, copies the function, and changes realm twice.

use arrayvec::ArrayVec;
use boa_engine::{JsObject, JsResult, JsValue};

use super::overrides::{self, Kind, Table, This};
use crate::calls::with_direct;
use crate::private_fields::methods::{Called, Calling};
use crate::private_fields::{shadow, vm};

/// `this`, the function and six arguments.
type Operands = ArrayVec<JsValue, 8>;

/// For a new native function that is no constructor.
pub fn shorten_calls(function: &JsObject) {
    static TABLE: Table = Table::new();
    overrides::apply_often(function, &TABLE, Kind::Native, |methods| methods.call = call);
}

fn call(function: &This, count: usize, calling: &mut Calling<'_>) -> JsResult<Called> {
    let context = &mut *calling.context;
    let mut operands = Operands::new();
    let parts = with_direct(function, context, |native| (native.body.clone(), native.name.clone()));
    let Some((body, name)) = parts.filter(|_| count + 2 <= operands.capacity()) else {
        return (function.boa().call)(function, count, calling);
    };
    vm::take_operands(count, &mut operands, context);
    shadow::enter_native(name, context);
    let result = body.call(&operands[0], &operands[2..], context);
    shadow::leave_native(context);
    vm::push(result?, context);
    Ok(Called::Complete)
}
