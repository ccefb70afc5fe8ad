//! Confirms that each mirror has the layout of what it repeats, by building something known and looking at it.
//!
//! Numbers and addresses are compared before any pointer is followed, so that a mismatch is reported and does not crash.

use std::mem::ManuallyDrop;
use std::ptr::{self, fn_addr_eq};
use std::sync::OnceLock;

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind};
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::{JsArray, JsArrayBuffer, JsInt16Array, JsPromise, JsProxy, JsSharedArrayBuffer};
use boa_engine::property::PropertyKey;
use boa_engine::vm::NativeSourceInfo;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsValue, NativeFunction, Source, js_string};

use super::code::code;
use super::methods::{Access, Called, Calling, methods, place_of_methods};
use super::reactions::Pending;
use super::shadow::{Call, Function, span_of};
use super::shapes::{Inside, has_instances, inside, was_reconfigured, with_keys};
use super::vm::{frame, result_register, vm};
use super::{
    Buffer, Store, address_of_string, header, loop_limit, native, place_of_header, pointer_in, proxy_parts,
    set_detach_key, shared_block, view,
};
use crate::patch::{hidden, new_object, visible};

/// A check gives `None` if the mirror is wrong.
type Check = fn(&mut Context) -> Option<()>;

/// Each may rely on those before it.
const CHECKS: [(&str, Check); 14] = [
    ("limits", limits),
    ("objects", objects),
    ("native functions", native_functions),
    ("typed arrays", typed_arrays),
    ("buffers", buffers),
    ("shared buffers", shared_buffers),
    ("proxies", proxies),
    ("promises", promises),
    ("unique shapes", unique_shapes),
    ("shared shapes", shared_shapes),
    ("internal methods", internal_methods),
    ("compiled functions", compiled_functions),
    ("stack", stack),
    ("calls", calls),
];

/// Refuses to go on if this binary's compiler has laid out a mirror differently. The work is done once in a process.
pub(crate) fn check(context: &mut Context) -> JsResult<()> {
    static MISMATCH: OnceLock<Option<&str>> = OnceLock::new();
    let first_mismatch = || CHECKS.iter().find(|(_, check)| check(context).is_none()).map(|(name, _)| *name);
    MISMATCH.get_or_init(first_mismatch).map_or(Ok(()), |name| Err(refusal(name)))
}

pub(super) fn refusal(name: &str) -> JsError {
    let message = format!(
        "This build of minode cannot run: its compiler laid out the engine's {name} in a way that minode does not \
         expect. Build it with `cargo build --locked` on Rust {}, and without -Z randomize-layout.",
        env!("CARGO_PKG_RUST_VERSION")
    );
    JsNativeError::error().with_message(message).into()
}

fn confirm(holds: bool) -> Option<()> {
    holds.then_some(())
}

fn key(name: &str) -> PropertyKey {
    js_string!(name).into()
}

/// Gives `object` the properties `a: 7` and `b: 8`.
fn filled(object: JsObject) -> JsObject {
    object.insert_property(key("a"), visible(7));
    object.insert_property(key("b"), visible(8));
    object
}

/// Whether two references are to the same object. Neither is followed.
fn is_same(found: Option<&JsObject>, expected: &JsObject) -> bool {
    found.is_some_and(|found| JsObject::equals(found, expected))
}

fn limits(context: &mut Context) -> Option<()> {
    let mut limits = context.runtime_limits();
    limits.set_loop_iteration_limit(7);
    // SAFETY: the place is inside `limits`, all of whose fields are numbers of this size.
    confirm(unsafe { *loop_limit(&mut limits) } == 7)
}

fn objects(context: &mut Context) -> Option<()> {
    let object = filled(new_object(None, context));
    let is_extensible = || header(&object.borrow()).is_extensible;
    confirm(ptr::eq(place_of_header(&object), header(&object.borrow())))?;
    {
        let object = object.borrow();
        let storage = &header(&object).storage;
        confirm(ptr::addr_eq(storage, object.properties()) && ptr::eq(&storage.shape, object.shape()))?;
        confirm(storage.slots.len() == 2 && storage.slots == [7.into(), 8.into()])?;
    }
    confirm(is_extensible())?;
    object.set_integrity_level(boa_engine::object::IntegrityLevel::Sealed, context).ok()?;
    confirm(!is_extensible())
}

fn native_functions(context: &mut Context) -> Option<()> {
    let number = context.intrinsics().constructors().number().constructor();
    let is_nan = JsObject::from(context.intrinsics().objects().is_nan());
    for (function, is_constructor, result) in [(number, true, JsValue::from(3)), (is_nan, false, false.into())] {
        let function = function.downcast_ref()?;
        let native = native(&function);
        confirm(native.constructor.is_some() == is_constructor && native.realm.as_ref() == Some(context.realm()))?;
        confirm(native.body.call(&JsValue::undefined(), &[3.into()], context).ok()? == result)?;
    }
    let nothing: NativeFunctionPointer = |_, _, _| Ok(JsValue::undefined());
    let name = js_string!("nothing");
    let named = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(nothing)).name(name.clone());
    confirm(address_of_string(&native(&*named.build().downcast_ref()?).name) == address_of_string(&name))?;
    confirm(pointer_in(&NativeFunction::from_copy_closure(nothing)).is_none())?;
    confirm(fn_addr_eq(pointer_in(&NativeFunction::from_fn_ptr(nothing))?, nothing))
}

fn typed_arrays(context: &mut Context) -> Option<()> {
    let buffer = JsSharedArrayBuffer::new(32, context).ok()?;
    let constructor = context.intrinsics().constructors().typed_int16_array().constructor();
    let shared = constructor.construct(&[buffer.into(), 4.into(), 3.into()], None, context).ok()?;
    let own = JsObject::from(JsInt16Array::from_iter([1], context).ok()?);
    let (shared, own) = (shared.downcast_ref::<TypedArray>()?, own.downcast_ref::<TypedArray>()?);
    let (shared, own) = (view(&shared), view(&own));
    confirm(matches!(shared.store, Store::Shared(_)) && matches!(own.store, Store::Own(_)))?;
    confirm(shared.kind == TypedArrayKind::Int16 && shared.byte_offset == 4)?;
    confirm(shared.byte_length == Some(6) && shared.array_length == Some(3))
}

fn buffers(context: &mut Context) -> Option<()> {
    let buffer = JsArrayBuffer::new(3, context).ok()?;
    // SAFETY: the two have one size, and looking at the kind of a value follows no pointer.
    confirm(unsafe { &*ptr::from_ref(buffer.borrow().data()).cast::<Buffer>() }.detach_key.is_undefined())?;
    set_detach_key(&buffer, 7.into());
    let bytes = buffer.detach(&7.into()).ok().filter(|bytes| bytes.len() == 3)?;
    confirm(crate::new_store(bytes, context).byte_length() == 3)
}

fn shared_buffers(context: &mut Context) -> Option<()> {
    let buffer = JsSharedArrayBuffer::new(3, context).ok()?;
    let inner = buffer.inner();
    let block = shared_block(&inner);
    confirm(block.current_len.is_none() && block.bytes.len() == 3 && block.bytes.as_ptr().addr().is_multiple_of(64))?;
    block.bytes[1].store(9, std::sync::atomic::Ordering::Relaxed);
    confirm(buffer.to_vec() == [0, 9, 0])
}

fn proxies(context: &mut Context) -> Option<()> {
    let target = new_object(None, context);
    let proxy = JsObject::from(JsProxy::builder(target.clone()).build(context).ok()?);
    confirm(proxy_parts(&proxy)?.0 == target)
}

fn has_filled_keys(object: &JsObject) -> bool {
    with_keys(object.borrow().shape(), |keys| {
        keys.len() == 2 && keys[1].1.index == 1 && keys[1].1.width() == 1 && keys[1].0 == key("b")
    })
}

fn promises(context: &mut Context) -> Option<()> {
    let promise = JsObject::from(JsPromise::resolve(7, context).ok()?);
    let promise = promise.downcast_ref()?;
    let mirror = Pending::of(&promise);
    confirm(!mirror.has_reactions() && mirror.state.as_fulfilled()?.as_i32() == Some(7))
}

fn unique_shapes(context: &mut Context) -> Option<()> {
    let object = filled(JsObject::with_object_proto(context.intrinsics()));
    let shape = object.borrow().shape().clone();
    let Inside::Unique(unique) = inside(&shape) else { return None };
    confirm(is_same(unique.prototype.try_borrow().ok()?.as_ref(), &object.prototype()?))?;
    let table = unique.table.try_borrow().ok()?;
    confirm(table.map.len() == 2 && has_filled_keys(&object))?;
    confirm(table.map.get(&key("b")).is_some_and(|(position, slot)| *position == 1 && slot.index == 1))
}

fn shared_shapes(context: &mut Context) -> Option<()> {
    let prototype = new_object(None, context);
    let object = filled(new_object(Some(prototype.clone()), context));
    let shape = object.borrow().shape().clone();
    let Inside::Shared(shared) = inside(&shape) else { return None };
    confirm(shared.property_count == 2 && shared.transition_count == 3)?;
    confirm(is_same(shared.prototype.as_ref(), &prototype) && has_filled_keys(&object) && !was_reconfigured(&shape))?;
    confirm(has_instances(context.root_shape(), &prototype) && !has_instances(context.root_shape(), &object))?;
    object.insert_property(key("a"), hidden(7));
    let successors = shared.successors();
    confirm(successors.len() == 1 && successors[0].1.to_addr_usize() == object.borrow().shape().to_addr_usize())?;
    confirm(was_reconfigured(object.borrow().shape()))
}

fn internal_methods(context: &mut Context) -> Option<()> {
    let (plain, array) = (filled(new_object(None, context)), JsObject::from(JsArray::new(context).ok()?));
    // SAFETY: the place is inside the object, and is read as a number.
    let address = |object: &JsObject| unsafe { *place_of_methods(object).cast::<usize>() };
    confirm(address(&plain) == address(&new_object(None, context)) && address(&plain) != address(&array))?;

    // Each of these kinds of object has some methods of its own, which pins down their places in the table.
    let constructors = context.intrinsics().constructors();
    let (ordinary, array) = (methods(&plain), methods(&array));
    let (root, string) = (methods(&constructors.object().prototype()), methods(&constructors.string().prototype()));
    confirm(!fn_addr_eq(array.define, ordinary.define) && fn_addr_eq(array.set, ordinary.set))?;
    confirm(!fn_addr_eq(root.set_prototype, ordinary.set_prototype))?;
    confirm(!fn_addr_eq(string.get_own, ordinary.get_own) && !fn_addr_eq(string.own_keys, ordinary.own_keys))?;
    confirm(!fn_addr_eq(methods(&constructors.object().constructor()).call, ordinary.call))?;

    let (b, this, access) = (key("b"), JsValue::from(plain.clone()), &mut Access::new(context));
    confirm((ordinary.has)(&plain, &b, access).ok()? && access.slot.index == 1)?;
    confirm((ordinary.set)(&plain, b.clone(), 9.into(), this.clone(), access).ok()?)?;
    confirm((ordinary.get)(&plain, &b, this.clone(), access).ok()? == 9.into())?;
    confirm((ordinary.delete)(&plain, &b, access).ok()?)?;
    confirm((ordinary.try_get)(&plain, &b, this, access).ok()?.is_none())
}

fn compiled_functions(context: &mut Context) -> Option<()> {
    let function = context.eval(Source::from_bytes("o=>o.b||(()=>{})||g")).ok()?.as_object()?;
    let heir = new_object(Some(filled(new_object(None, context))), context);
    function.call(&JsValue::undefined(), &[heir.into()], context).ok()?;
    let function = function.downcast_ref::<OrdinaryFunction>()?;
    let code = code(function.codeblock());
    confirm(code.length == 1 && code.caches.len() == 2 && code.constants.len() < 8 && code.functions().count() == 1)?;
    confirm(code.bindings.len() < 4 && code.bindings.last()?.is_global())?;
    confirm(span_of(function.codeblock()) == Some(0..19))?;
    let Function { map, name, .. } = &*code.function;
    confirm(ptr::eq(name, function.codeblock().name()) && ptr::eq(&map.path, function.codeblock().path()))?;
    confirm(
        (1..8).contains(&map.stretches.len()) && map.stretches.iter().any(|it| it.position == Some((1, 6).into())),
    )?;
    let cache = &code.caches[0];
    let entries = cache.entries.try_borrow().ok()?;
    confirm(!cache.is_megamorphic.get() && entries.len() == 1)?;
    confirm(entries[0].slot.index == 1 && entries[0].slot.is_in_prototype() && cache.name == js_string!("b"))
}

/// An idle VM has one frame, which stands for no function. Boa pushes a native function's arguments before calling it.
fn stack(context: &mut Context) -> Option<()> {
    let idle = vm(context);
    confirm(idle.frames.len() == 1 && idle.stack.is_empty() && idle.stack.capacity() >= 1024 && idle.host_calls == 0)?;
    let inspect = NativeFunction::from_fn_ptr(|_, _, context| {
        let vm = vm(context);
        let Some(caller) = vm.frames.last().filter(|_| vm.frames.len() == 2 && vm.host_calls == 1) else {
            return Ok(false.into());
        };
        let (frame, code) = (frame(caller), code(caller.code_block()));
        let is_placed = frame.start == 0 && frame.argument_count == 3 && frame.registers == 5 && frame.flags & 1 == 1;
        let is_whole = is_placed && vm.stack.len() == 5 + code.register_count as usize && !code.is_strict();
        let has_ended = matches!(&frame.iterators[..], [only] if only.is_done && only.next.is_object());
        let is_listed = matches!(&vm.calls[..], [Call::Script { instruction, .. }, Call::Native { name: Some(name), .. }]
            if *instruction + 1 == frame.next_instruction && name.is_empty());
        Ok((is_whole && is_listed && has_ended && result_register(context) == Some(JsValue::null())).into())
    });
    let caller = context.eval(Source::from_bytes("(f,n,a)=>([a=n??f()]=a,a)")).ok()?.as_object()?;
    let args = [inspect.to_js_function(context.realm()).into(), JsValue::null(), js_string!().into()];
    confirm(caller.call(&JsValue::undefined(), &args, context).ok()?.to_boolean())
}

fn calls(context: &mut Context) -> Option<()> {
    let is_nan = JsObject::from(context.intrinsics().objects().is_nan());
    vm(context).stack.extend([JsValue::undefined(), is_nan.clone().into(), 3.into()]);
    let called = (methods(&is_nan).call)(&is_nan, 1, &mut Calling { context, _source: NativeSourceInfo::caller() });
    // A misread outcome must not be dropped.
    confirm(matches!(*ManuallyDrop::new(called), Ok(Called::Complete)))?;
    confirm(vm(context).stack.pop() == Some(false.into()) && vm(context).stack.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mirror_matches() {
        let context = &mut Context::default();
        for (name, check) in CHECKS {
            assert!(check(context).is_some(), "{name}");
        }
    }
}
