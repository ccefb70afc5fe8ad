//! Boa's shadow stack, which lists the calls in progress, native ones too, and the positions of compiled code.
//!
//! Start-up confirms the calls and a function's span. Only the tools read the rest, which [`mirrors_match`] confirms at its
//! first use.

use std::ops::Range;
use std::ptr;
use std::rc::Rc;
use std::sync::OnceLock;

use boa_engine::ast::{LinearSpan, Position};
use boa_engine::vm::{CodeBlock, NativeSourceInfo, SourcePath};
use boa_engine::{Context, JsString, NativeFunction, Source, SpannedSourceText};
use boa_gc::Gc;

use super::code::code;
use super::vm::{Vm, frame, vm};

/// Boa's `ShadowEntry`.
#[expect(dead_code, reason = "only Boa makes these")]
pub(crate) enum Call {
    Native {
        name: Option<JsString>,
        source: NativeSourceInfo,
    },
    /// `instruction` is set when the function calls another, so that of the innermost call is out of date.
    Script {
        instruction: u32,
        function: Rc<Function>,
    },
}

/// What Boa's `SourceInfo` has an `Rc` of.
pub(crate) struct Function {
    pub(crate) map: Map,
    pub(crate) name: JsString,
    pub(super) text: Text,
}

/// Boa's `SpannedSourceText`.
pub(super) struct Text {
    _whole: Option<Rc<()>>,
    pub(super) span: Option<LinearSpan>,
}

const _: () = assert!(size_of::<Text>() == size_of::<SpannedSourceText>());

/// Boa's `SourceMap`.
pub(crate) struct Map {
    pub(crate) stretches: Box<[Stretch]>,
    pub(crate) path: SourcePath,
}

/// Boa's `Entry`: the instructions from `start` up to the next stretch.
pub(crate) struct Stretch {
    pub(crate) start: u32,
    pub(crate) position: Option<Position>,
}

/// Lists a call of the native function `name`, for stacks to show, and notes where its caller stands.
#[inline]
pub(crate) fn enter_native(name: JsString, context: &mut Context) {
    let vm = vm(context);
    if let (Some(Call::Script { instruction, .. }), Some(caller)) = (vm.calls.last_mut(), vm.frames.last()) {
        *instruction = frame(caller).next_instruction.saturating_sub(1);
    }
    vm.calls.push(Call::Native { name: Some(name), source: NativeSourceInfo::caller() });
}

#[inline]
pub(crate) fn leave_native(context: &mut Context) {
    vm(context).calls.pop();
}

/// A view of one context's calls for a signal handler on that context's thread.
pub(crate) struct Calls(*const Vm);

impl Calls {
    /// Makes room for the deepest stack, so that neither list ever moves under a handler that is reading it.
    pub(crate) fn of(context: &mut Context) -> Self {
        let deepest = context.runtime_limits().recursion_limit();
        let vm = vm(context);
        vm.frames.reserve(2 * deepest);
        vm.calls.reserve(4 * deepest);
        Self(ptr::from_mut(vm))
    }

    /// The calls from the outermost, and the instruction that the innermost script is at.
    ///
    /// # Safety
    /// The context must be where it was, and its thread must stand still for as long as the result is used. Boa writes
    /// an entry before it counts it, and drops one while the frame still holds its code, so any moment will do.
    pub(crate) unsafe fn read(&self) -> (&[Call], u32) {
        // SAFETY: the caller's promise.
        let vm = unsafe { &*self.0 };
        (&vm.calls, vm.frames.last().map_or(0, |running| frame(running).next_instruction.saturating_sub(1)))
    }
}

/// Tells whether this thread's collector is at work, by what it does to one of the oldest objects.
pub(crate) struct Collector {
    held: Gc<Gc<u8>>,
}

impl Collector {
    pub(crate) fn new() -> Self {
        Self { held: Gc::new(Gc::new(0)) }
    }

    /// From its start until its sweep, a collection keeps a count in the header of each object that another one holds.
    pub(crate) fn is_at_work(&self) -> bool {
        // SAFETY: a `Gc` is the address of a `repr(C)` box that begins with the header's two counts, in either order.
        let counts = unsafe { ptr::from_ref::<Gc<u8>>(&self.held).cast::<*const [u32; 2]>().read().read_volatile() };
        !counts.contains(&0) || !boa_gc::finalizer_safe()
    }
}

/// Where a function lies in the text that Boa was given, in UTF-16 units.
pub(crate) fn span_of(block: &CodeBlock) -> Option<Range<usize>> {
    code(block).function.text.span.map(|span| span.start().pos()..span.end().pos())
}

pub(crate) fn mirrors_match() -> bool {
    static MATCH: OnceLock<bool> = OnceLock::new();
    *MATCH.get_or_init(probe)
}

fn probe() -> bool {
    let inspect = NativeFunction::from_fn_ptr(|_, _, context| {
        let expected =
            context.stack_trace().next().map(|caller| caller.position()).map(|it| (it.path, it.function_name));
        let [.., Call::Script { instruction, function }, Call::Native { name: Some(name), .. }] =
            &vm(context).calls[..]
        else {
            return Ok(false.into());
        };
        let is_plausible = *instruction < 100
            && (1..10).contains(&function.map.stretches.len())
            && function.text.span.is_some_and(|span| span.start().pos() == 1);
        let is_placed = |stretch: &Stretch| stretch.start <= *instruction && stretch.position == Some((2, 2).into());
        let is_named =
            |(path, own): (SourcePath, JsString)| path == function.map.path && own == function.name && name == "f";
        Ok((is_plausible && function.map.stretches.iter().any(is_placed) && expected.is_some_and(is_named)).into())
    });
    let context = &mut Context::default();
    context.register_global_callable("f".into(), 0, inspect).is_ok()
        && context.eval(Source::from_bytes("(function g() { return (\nf()) })()")).is_ok_and(|it| it.to_boolean())
        && !Collector::new().is_at_work()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_mirrors_match() {
        assert!(super::mirrors_match());
    }
}
