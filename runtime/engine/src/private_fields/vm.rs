//! The VM's stack of values, and where each frame's part of it lies.

use std::mem::offset_of;
use std::ptr::{self, NonNull};

use arrayvec::ArrayVec;
use boa_engine::realm::Realm;
use boa_engine::vm::{ActiveRunnable, CallFrame, CodeBlock, RuntimeLimits};
use boa_engine::{Context, JsError, JsObject, JsValue};
use boa_gc::Gc;
use thin_vec::ThinVec;

use super::code::code;
use super::reactions::promise_of_generator;

/// Boa's `Vm`.
pub(super) struct Vm {
    pub(super) frames: Vec<CallFrame>,
    pub(super) stack: Vec<JsValue>,
    _return_value: JsValue,
    _pending_exception: Option<JsError>,
    limits: RuntimeLimits,
    _native_function: Option<JsObject>,
    pub(super) host_calls: usize,
    pub(super) calls: ThinVec<super::shadow::Call>,
}

/// Boa's `CallFrame`. Its part of the stack holds `this`, the function, the arguments and then the registers.
pub(crate) struct Frame {
    _code: Gc<CodeBlock>,
    pub(crate) next_instruction: u32,
    pub(super) start: u32,
    pub(super) argument_count: u32,
    _environment_count: u32,
    pub(super) registers: u32,
    pub(super) iterators: ThinVec<Iteration>,
    _bindings: ThinVec<u8>,
    _loop_turns: u64,
    _runnable: Option<ActiveRunnable>,
    _environments: Environments,
    _realm: Realm,
    pub(super) flags: u8,
}

/// Boa's `IteratorRecord`: the state of a loop or an array pattern.
pub(crate) struct Iteration {
    _iterator: JsObject,
    pub(crate) next: JsValue,
    pub(crate) is_done: bool,
    _last_result: JsObject,
}

/// Boa's `EnvironmentStack`.
struct Environments {
    _tip: Option<NonNull<u8>>,
    _depth: u32,
    _private: ThinVec<u8>,
}

/// The flag of a frame that has been resumed, and so runs on a stack of its own.
const IS_RESUMED: u8 = 0b100;
const PROMISE_REGISTER: usize = 1;
const GENERATOR_REGISTER: usize = 4;

const _: () = assert!(size_of::<Vm>() == size_of::<boa_engine::vm::Vm>());
const _: () = assert!(size_of::<Frame>() == size_of::<CallFrame>());

#[inline]
pub(super) fn vm(context: &mut Context) -> &mut Vm {
    let start = ptr::from_mut(context.runtime_limits_mut()).addr() - offset_of!(Vm, limits);
    // SAFETY: the limits are a field of the VM, which is a field of the context, and the two VMs have one layout.
    unsafe { &mut *ptr::from_mut(context).with_addr(start).cast() }
}

pub(crate) fn frame(frame: &CallFrame) -> &Frame {
    // SAFETY: the two have one layout.
    unsafe { &*ptr::from_ref(frame).cast() }
}

pub(super) fn frame_mut(frame: &mut CallFrame) -> &mut Frame {
    // SAFETY: the two have one layout.
    unsafe { &mut *ptr::from_mut(frame).cast() }
}

/// The innermost iteration that the running function has under way.
pub(crate) fn innermost_iteration(context: &mut Context) -> Option<&mut Iteration> {
    frame_mut(vm(context).frames.last_mut()?).iterators.last_mut()
}

/// Copies of a frame that stand at each earlier byte of its code, for asking their positions. They must not be run.
pub(crate) fn rewound(running: &CallFrame) -> impl Iterator<Item = CallFrame> {
    (0..frame(running).next_instruction).rev().map(|instruction| {
        let mut copy = running.clone();
        frame_mut(&mut copy).next_instruction = instruction;
        copy
    })
}

/// How many frames of scripts there are, and how many calls from native code among them.
#[inline]
pub(crate) fn depth(context: &mut Context) -> (usize, usize) {
    let vm = vm(context);
    (vm.frames.len(), vm.host_calls)
}

/// How many values are on the VM's stack.
#[inline]
pub(crate) fn stack_height(context: &mut Context) -> usize {
    vm(context).stack.len()
}

/// Drops the values above `height`, but none of the running frame's registers, which Boa reads unchecked.
#[inline]
pub(crate) fn drop_above(height: usize, context: &mut Context) {
    let vm = vm(context);
    if vm.stack.len() > height {
        let end_of = |top: &CallFrame| (frame(top).registers + code(top.code_block()).register_count) as usize;
        vm.stack.truncate(height.max(vm.frames.last().map_or(0, end_of)));
    }
}

/// The arguments of a call that is about to be made.
#[inline]
pub(crate) fn arguments(count: usize, context: &mut Context) -> &[JsValue] {
    let stack = &vm(context).stack;
    &stack[stack.len() - count..]
}

/// Moves the operands of such a call into `operands`, which must be empty and have room for them.
#[inline(always)]
pub(crate) fn take_operands<const N: usize>(count: usize, operands: &mut ArrayVec<JsValue, N>, context: &mut Context) {
    let stack = &mut vm(context).stack;
    let (start, count) = (stack.len() - count - 2, count + 2);
    assert!(count <= N);
    // SAFETY: both ranges are in bounds, and the stack gives up the values that `operands` gains.
    unsafe {
        ptr::copy_nonoverlapping(stack[start..].as_ptr(), operands.as_mut_ptr(), count);
        stack.set_len(start);
        operands.set_len(count);
    }
}

#[inline]
pub(crate) fn push(value: JsValue, context: &mut Context) {
    vm(context).stack.push(value);
}

/// Puts `result` in the place of the operands of such a call.
#[inline]
pub(crate) fn answer_call(count: usize, result: JsValue, context: &mut Context) {
    let stack = &mut vm(context).stack;
    for _ in 0..count + 2 {
        stack.pop();
    }
    stack.push(result);
}

/// For a native function that a script has called: what the register holds that its result will be put in.
pub(crate) fn result_register(context: &mut Context) -> Option<JsValue> {
    let vm = vm(context);
    let caller = vm.frames.last()?;
    // The instruction after a call moves the result. It is a byte, and then the number of the register.
    let operand =
        code(caller.code_block()).bytecode.get(frame(caller).next_instruction as usize + 1..)?.first_chunk()?;
    vm.stack.get(frame(caller).registers as usize + u32::from_le_bytes(*operand) as usize).cloned()
}

/// The promise that an async function, an async generator or a module will settle, given the stack that it runs on.
pub(super) fn promise_of(running: &CallFrame, stack: &[JsValue]) -> Option<JsObject> {
    let register = |index: usize| stack.get(frame(running).registers as usize + index)?.as_object();
    match code(running.code_block()) {
        code if !code.is_async() => None,
        code if code.is_generator() => promise_of_generator(&register(GENERATOR_REGISTER)?),
        _ => register(PROMISE_REGISTER),
    }
}

impl Vm {
    /// The frames whose values are on the current stack, from the innermost.
    fn reachable_frames(&self) -> impl Iterator<Item = &CallFrame> {
        let resumed = self.frames.iter().rposition(|running| frame(running).flags & IS_RESUMED != 0);
        self.frames[resumed.unwrap_or(1)..].iter().rev()
    }
}

/// The promise of the function at the bottom of the stack, if that has been resumed after an `await`.
pub(crate) fn outermost_promise(context: &mut Context) -> Option<JsObject> {
    let vm = vm(context);
    let outermost = vm.frames.get(1).filter(|outermost| frame(outermost).flags & IS_RESUMED != 0)?;
    vm.reachable_frames().last().filter(|last| ptr::eq(*last, outermost)).and_then(|_| promise_of(outermost, &vm.stack))
}

/// The promise that the running function will settle, if it is an async one and has made it.
pub fn running_promise(context: &mut Context) -> Option<JsObject> {
    let vm = vm(context);
    promise_of(vm.frames.last()?, &vm.stack)
}

/// A call that has not returned.
pub(crate) struct Activation {
    pub(crate) arguments: Vec<JsValue>,
    /// `None` if it came from the top level of a script, or from outside the running generator.
    pub(crate) caller: Option<JsObject>,
}

/// The latest call of `function` that has not returned.
pub(crate) fn activation_of(function: &JsObject, context: &mut Context) -> Option<Activation> {
    let vm = vm(context);
    let callee = |running: &CallFrame| vm.stack.get(frame(running).start as usize + 1)?.as_object();
    let mut frames = vm.reachable_frames();
    let own = frame(frames.find(|running| callee(running).as_ref() == Some(function))?);
    let arguments = vm.stack.iter().skip(own.start as usize + 2).take(own.argument_count as usize).cloned().collect();
    Some(Activation { arguments, caller: frames.next().and_then(callee) })
}
