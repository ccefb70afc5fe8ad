//! Compiling a function apart from its script, and putting it in the place of a stub that is running.

use std::ptr;
use std::rc::Rc;

use boa_engine::ast::scope::Scope;
use boa_engine::ast::{LinearPosition, LinearSpan, Position};
use boa_engine::vm::{CodeBlock, NativeSourceInfo};
use boa_engine::{Context, JsResult, JsValue, SpannedSourceText};
use boa_gc::Gc;

use super::code::{change_code, code};
use super::methods::{Called, Calling, methods};
use super::shadow::Function;
use super::vm::{frame, frame_mut, vm};
use crate::patch::type_error;
use crate::source::Place;

/// The flag of a frame that native code has called.
const RETURNS_TO_NATIVE: u8 = 0b1;

/// Makes the scripts that `compile` compiles see `scope` in the place of the global one. It must run no script.
pub(crate) fn within_scope<T>(scope: Scope, context: &mut Context, compile: impl FnOnce(&mut Context) -> T) -> T {
    struct Lent(*mut Scope, Scope);

    impl Lent {
        fn exchange(&mut self) {
            // SAFETY: the realm outlives this, and Boa keeps no reference to its scope between two operations.
            unsafe { ptr::swap(self.0, &raw mut self.1) }
        }
    }

    impl Drop for Lent {
        fn drop(&mut self) {
            self.exchange();
        }
    }

    let realm = context.realm().clone();
    // SAFETY: a realm is one pointer, to the whole of the allocation that its scope lies in.
    let whole: *mut u8 = unsafe { std::mem::transmute_copy(&realm) };
    let mut lent = Lent(whole.with_addr(ptr::from_ref(realm.scope()).addr()).cast(), scope);
    lent.exchange();
    compile(context)
}

/// How positions in the script that a function was compiled from become positions in its file.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    /// The size of what the script has before the function's parameters, all of it on the first line.
    pub(crate) head_columns: u32,
    pub(crate) head_units: usize,
    /// Where the parameters are in the file.
    pub(crate) to: Place,
}

impl Shift {
    fn position(self, position: Position) -> Position {
        let (line, column) = (position.line_number(), position.column_number());
        let column = if line == 1 { self.to.column + (column - 1).saturating_sub(self.head_columns) } else { column };
        Position::new(self.to.line + line - 1, column)
    }

    fn span(self, span: LinearSpan) -> LinearSpan {
        let moved = |at: LinearPosition| LinearPosition::new(self.to.unit + at.pos().saturating_sub(self.head_units));
        LinearSpan::new(moved(span.start()), moved(span.end()))
    }
}

/// Gives `stub`, and so every function that has been or will be made from it, the code of `real`. Neither may be running.
pub(crate) fn fill_stub(stub: &Gc<CodeBlock>, real: &Gc<CodeBlock>, shift: Shift) {
    let known = code(stub).function.clone();
    let mut unmoved = vec![real.clone()];
    while let Some(block) = unmoved.pop() {
        unmoved.extend(code(&block).functions().cloned());
        change_code(&block, |code| {
            let function = Rc::get_mut(&mut code.function).expect("code that has not run has its positions to itself");
            let span = function.text.span.map(|span| shift.span(span));
            take_over_file(function, &known);
            for stretch in &mut function.map.stretches {
                stretch.position = stretch.position.map(|position| shift.position(position));
            }
            if Gc::ptr_eq(&block, real) {
                function.name = known.name.clone();
            } else {
                function.text.span = span;
            }
        });
    }
    change_code(stub, |stub| change_code(real, |real| std::mem::swap(stub, real)));
}

fn take_over_file(function: &mut Function, other: &Function) {
    function.map.path = other.map.path.clone();
    // SAFETY: the two have one layout.
    let (own, other) = unsafe {
        (
            &mut *(&raw mut function.text).cast::<SpannedSourceText>(),
            &*(&raw const other.text).cast::<SpannedSourceText>(),
        )
    };
    own.clone_from(other);
}

/// Abandons the running call, which has done nothing yet, and after `between` begins it again with the same operands.
pub(crate) fn restart_call(
    new_target: JsValue,
    context: &mut Context,
    between: impl FnOnce(&mut Context),
) -> JsResult<Called> {
    let machine = vm(context);
    let running = machine.frames.last().map(frame).filter(|_| machine.frames.len() > 1);
    let function = running.and_then(|running| machine.stack.get(running.start as usize + 1)?.as_object());
    let (running, function) = running.zip(function).ok_or_else(|| type_error("No function is running"))?;
    let (count, flags, height) = (running.argument_count as usize, running.flags, machine.stack.len());
    machine.stack.truncate(running.start as usize + 2 + count);
    let abandoned = (machine.calls.pop(), machine.frames.pop());

    between(context);
    let begin = if new_target.is_object() {
        vm(context).stack.push(new_target);
        methods(&function).construct
    } else {
        methods(&function).call
    };
    let outcome = begin(&function, count, &mut Calling { context, _source: NativeSourceInfo::caller() });
    let machine = vm(context);
    match (&outcome, machine.frames.last_mut()) {
        (Ok(_), Some(begun)) => frame_mut(begun).flags |= flags & RETURNS_TO_NATIVE,
        _ => {
            // The error is thrown from the old frame, which is put where its new code has no handler.
            machine.stack.resize(height, JsValue::undefined());
            machine.frames.extend(abandoned.1);
            machine.calls.extend(abandoned.0);
            machine.frames.last_mut().iter_mut().for_each(|old| frame_mut(old).next_instruction = u32::MAX);
        }
    }
    outcome
}
