//! The `Buffer` constructor and its prototype, built on first use.

use std::cell::OnceCell;
use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsSymbol, JsValue, NativeFunction};
use minode_host::{Class, Exports, RawFunction, This, deprecate_once, errors, host};

use super::{create, edit, inspect, numbers, pool, search, strings};
use crate::bytes::{self, Bytes};

/// This thread's `Buffer`.
pub(super) struct BufferClass {
    /// `Buffer`.
    pub(super) constructor: JsObject,
    /// `Buffer.prototype`.
    pub(super) prototype: JsObject,
    uint8_array: JsObject,
}

#[derive(Default)]
struct Built(OnceCell<Rc<BufferClass>>);

impl BufferClass {
    /// The class.
    pub(super) fn get(context: &mut Context) -> JsResult<Rc<Self>> {
        if let Some(class) = host().state::<Built>().0.get().cloned() {
            return Ok(class);
        }
        let class = Rc::new(Self::build(context)?);
        Ok(host().state::<Built>().0.get_or_init(|| class).clone())
    }

    /// Makes a Buffer from the arguments that `new Uint8Array` takes.
    pub(super) fn construct(&self, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        Ok(self.uint8_array.construct(args, Some(&self.constructor), context)?.into())
    }

    fn build(context: &mut Context) -> JsResult<Self> {
        let Class { constructor, prototype } = Class::new("Buffer", 3, legacy_constructor, context);
        let parent = context.intrinsics().constructors().typed_uint8_array();
        let uint8_array = parent.constructor();
        constructor.set_prototype(Some(uint8_array.clone()));
        prototype.set_prototype(Some(parent.prototype()));
        Exports::on(&prototype, context)
            .part(numbers::define)
            .part(strings::define)
            .part(search::define)
            .part(edit::define)
            .part(inspect::define)
            .getter("parent", |This(this), context: &mut Context| {
                describe(&this, context, |bytes| bytes.store().clone().into())
            })
            .getter("offset", |This(this), context: &mut Context| {
                describe(&this, context, |bytes| bytes.offset().into())
            })
            .finish()?;

        // Inherited methods such as `map` make their result through the species, which must not warn.
        let species = constructor_for(&prototype, "FastBuffer", construct_quietly, context);
        Exports::on(&constructor, context)
            .value("poolSize", pool::DEFAULT_SIZE)
            .part(create::define)
            .method("compare", 2, edit::compare_two)
            .enumerable(false)
            .keyed(JsSymbol::species(), species);
        bytes::set_buffer_prototype(&prototype);
        Ok(Self { constructor, prototype, uint8_array })
    }
}

/// Another constructor of Buffers.
pub(super) fn alias(name: &str, body: RawFunction, context: &mut Context) -> JsResult<JsObject> {
    Ok(constructor_for(&BufferClass::get(context)?.prototype, name, body, context))
}

fn constructor_for(prototype: &JsObject, name: &str, body: RawFunction, context: &mut Context) -> JsObject {
    let builder = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(body));
    let constructor = builder.name(name).length(1).constructor(true).build().into();
    Exports::on(&constructor, context).enumerable(false).value("prototype", prototype.clone());
    constructor
}

fn construct_quietly(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    BufferClass::get(context)?.construct(args, context)
}

/// A fact about `this`, or `undefined` if it is not a Buffer.
fn describe(this: &JsValue, context: &mut Context, fact: fn(Bytes) -> JsValue) -> JsValue {
    Bytes::from_view(this, context).filter(|_| bytes::is_buffer(this)).map(fact).unwrap_or_default()
}

/// `Buffer(…)` and `new Buffer(…)`.
fn legacy_constructor(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    if !called_by_dependency(context) || crate::process::flags().is_on("--pending-deprecation") {
        let message = "Buffer() is deprecated due to security and usability issues. \
                       Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.";
        deprecate_once("DEP0005", message, context)?;
    }
    let first = args.get_or_undefined(0);
    if !first.is_number() {
        return create::from(
            first.clone(),
            args.get_or_undefined(1).clone(),
            args.get_or_undefined(2).clone(),
            context,
        );
    }
    if args.get_or_undefined(1).is_string() {
        return Err(errors::invalid_arg_type("string", &["string"], first, context));
    }
    create::alloc_unpooled(args.get_or_undefined(0).clone(), context)
}

/// Users cannot change their dependencies, so they are not warned about those unless they ask.
fn called_by_dependency(context: &Context) -> bool {
    let caller = minode_engine::user_position(context);
    caller.is_some_and(|caller| caller.file.split(['/', '\\']).any(|segment| segment == "node_modules"))
}

/// `SlowBuffer(size)`.
pub(super) fn slow_buffer(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    deprecate_once("DEP0030", "SlowBuffer() is deprecated. Please use Buffer.allocUnsafeSlow()", context)?;
    create::alloc_unpooled(args.get_or_undefined(0).clone(), context)
}
