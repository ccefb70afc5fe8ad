//! Built-ins that trust a size: they abort when they cannot reserve it, or panic when it has since shrunk.

use std::hint::black_box;

use boa_engine::builtins::typed_array::{TypedArray, TypedArrayKind as Kind};
use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};

use crate::calls::Callable;
use crate::patch::{Patch, callable, length_of, range_error, stack_overflow, type_error};

const MOST_ARGUMENTS: u64 = 1 << 22;
/// V8's limit on the elements of an array that has no holes.
const MOST_ELEMENTS: u64 = 1 << 27;

const ATOMIC_OPERATIONS: [&str; 9] = ["add", "and", "compareExchange", "exchange", "load", "or", "store", "sub", "xor"];

pub(super) fn install(context: &Context) {
    let constructors = context.intrinsics().constructors();
    Patch::new(constructors.function().prototype(), context).replace("apply", |this, args, context| {
        let (function, list) = (callable(this)?, args.get_or_undefined(1));
        let list = if list.is_null_or_undefined() { Vec::new() } else { argument_list(list, context)? };
        function.call(args.get_or_undefined(0), &list, context)
    });
    Patch::new(context.intrinsics().objects().reflect(), context)
        .replace("apply", |_, args, context| {
            let function = callable(args.get_or_undefined(0))?;
            function.call(args.get_or_undefined(1), &argument_list(args.get_or_undefined(2), context)?, context)
        })
        .wrap("construct", construct);
    Patch::new(constructors.array_buffer().prototype(), context)
        .wrap("transfer", transfer)
        .wrap("transferToFixedLength", transfer);
    Patch::new(constructors.array().prototype(), context).wrap("toReversed", |this, args, original, context| {
        if let Some(array) = this.as_object().filter(JsObject::is_array) {
            check_elements(length_of(&array, context)?)?;
        }
        original.run(this, args, context)
    });
    let atomics = Patch::new(context.intrinsics().objects().atomics(), context);
    for name in ATOMIC_OPERATIONS {
        atomics.wrap(name, with_operands_converted);
    }
}

pub(super) fn check_elements(length: u64) -> JsResult<()> {
    if length > MOST_ELEMENTS { Err(range_error("Invalid array length")) } else { Ok(()) }
}

fn argument_list(list: &JsValue, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let list = list.as_object().ok_or_else(|| type_error("CreateListFromArrayLike called on non-object"))?;
    let length = length_of(&list, context)?;
    check_elements(length)?;
    if length > MOST_ARGUMENTS {
        return Err(stack_overflow());
    }
    (0..length).map(|index| list.get(index, context)).collect()
}

fn construct(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let target = args.get_or_undefined(0).as_constructor();
    let new_target = args.get(2).map_or_else(|| target.clone(), JsValue::as_constructor);
    let (Some(target), Some(new_target)) = (target, new_target) else { return original.run(this, args, context) };
    target.construct(&argument_list(args.get_or_undefined(1), context)?, Some(&new_target), context).map(JsValue::from)
}

fn transfer(this: &JsValue, args: &[JsValue], original: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let Some(length) = args.first().filter(|length| !length.is_undefined()) else {
        return original.run(this, args, context);
    };
    let length = length.to_index(context)?;
    // The optimiser may take an allocation that is never used to have succeeded.
    if length > context.host_hooks().max_buffer_size(context)
        || black_box(&mut Vec::<u8>::new()).try_reserve_exact(length as usize).is_err()
    {
        return Err(range_error("Array buffer allocation failed"));
    }
    original.run(this, &[length.into()], context)
}

/// Boa measures the array before it converts the operands, and panics if converting one shrinks it.
fn with_operands_converted(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let kind = args.get_or_undefined(0).as_object().and_then(|array| Some(array.downcast_ref::<TypedArray>()?.kind()));
    // Boa refuses these before it converts anything.
    if matches!(kind, None | Some(Kind::Uint8Clamped | Kind::Float16 | Kind::Float32 | Kind::Float64)) {
        return original.run(this, args, context);
    }
    let mut args = args.to_vec();
    for operand in args.iter_mut().skip(1).take(3) {
        *operand = operand.to_primitive(context, PreferredType::Number)?;
    }
    original.run(this, &args, context)
}
