//! Putting native functions and values on an object.

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsFunction;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{
    Context, IntoJsFunctionCopied, JsError, JsObject, JsResult, JsString, JsValue, NativeFunction, js_str,
};
use boa_gc::{Gc, Trace};

/// Fills in what `internalBinding(name)` returns. It runs once a runtime, on first use.
pub type Binding = fn(&mut Exports<'_>);

/// A native function that takes `this` and its arguments as they come.
pub type RawFunction = fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue>;

/// A row of a table of raw methods: its names, of which the first is its own, its `length` and its body.
pub type Method = (&'static [&'static str], usize, RawFunction);

/// An empty object whose shape is shared with others like it, as an object literal's is.
pub fn new_object(context: &Context) -> JsObject {
    let prototype = context.intrinsics().constructors().object().prototype();
    JsObject::new(context.root_shape(), prototype, OrdinaryObject).upcast()
}

/// Makes a function object that cannot be called with `new`.
pub fn native_function(
    name: impl Into<JsString>,
    length: usize,
    body: NativeFunction,
    context: &Context,
) -> JsFunction {
    let function = FunctionObjectBuilder::new(context.realm(), body).name(name).length(length).build();
    minode_engine::shorten_calls(&function);
    function
}

/// The body of a function that shares a `T` with others.
pub type Closure<T> = fn(&Gc<T>, &[JsValue], &mut Context) -> JsResult<JsValue>;

/// A function that runs `body` with `state` and its own arguments.
pub fn closure<T: Trace + 'static>(name: &str, state: &Gc<T>, body: Closure<T>, context: &Context) -> JsFunction {
    let function = NativeFunction::from_copy_closure_with_captures(
        move |_, args, state, context| body(state, args, context),
        state.clone(),
    );
    native_function(name, 0, function, context)
}

/// A free-standing function object.
pub fn raw_function(name: &str, length: usize, body: RawFunction, context: &Context) -> JsObject {
    native_function(name, length, NativeFunction::from_fn_ptr(body), context).into()
}

/// Adds writable, configurable properties to an object: a binding's exports, a prototype, `process`.
pub struct Exports<'a> {
    object: JsObject,
    context: &'a mut Context,
    enumerable: bool,
    constructible: bool,
    error: Option<JsError>,
}

impl<'a> Exports<'a> {
    /// Starts adding enumerable properties to `object`.
    pub fn on(object: &JsObject, context: &'a mut Context) -> Self {
        Self { object: object.clone(), context, enumerable: true, constructible: false, error: None }
    }

    /// The object being filled in.
    pub fn object(&self) -> &JsObject {
        &self.object
    }

    /// The context.
    pub fn context(&mut self) -> &mut Context {
        self.context
    }

    /// Sets whether the properties that follow are enumerable. A class's methods are not.
    pub fn enumerable(&mut self, enumerable: bool) -> &mut Self {
        self.enumerable = enumerable;
        self
    }

    /// Sets whether the functions that follow accept `new`, like those that Node writes with `function`. They get no `this`.
    pub fn constructible(&mut self, constructible: bool) -> &mut Self {
        self.constructible = constructible;
        self
    }

    /// Adds an ordinary Rust function, whose arguments and result are converted by their types.
    pub fn function<Args, Ret>(&mut self, name: &str, body: impl IntoJsFunctionCopied<Args, Ret>) -> &mut Self {
        self.method(name, 0, body)
    }

    /// Like [`function`](Self::function), for one that programs see, and so with Node's `length`.
    pub fn method<Args, Ret>(
        &mut self,
        name: &str,
        length: usize,
        body: impl IntoJsFunctionCopied<Args, Ret>,
    ) -> &mut Self {
        let body = body.into_js_function_copied(self.context);
        self.native(name, length, body)
    }

    /// Adds a property whose getter is such a function, and which has no setter.
    pub fn getter<Args, Ret>(&mut self, name: &str, get: impl IntoJsFunctionCopied<Args, Ret>) -> &mut Self {
        let get = get.into_js_function_copied(self.context);
        self.native_accessor(name, get, None)
    }

    /// Adds a table of raw methods. An alias is the same function under another name.
    pub fn table(&mut self, methods: &[Method]) -> &mut Self {
        for &(names, length, body) in methods {
            let function = raw_function(names[0], length, body, self.context);
            for name in names {
                self.value(name, function.clone());
            }
        }
        self
    }

    /// Adds a function that takes `this` and its arguments as they come: one with overloads, or with any number of them.
    pub fn raw(&mut self, name: &str, body: RawFunction) -> &mut Self {
        self.raw_with_length(name, 0, body)
    }

    /// Like [`raw`](Self::raw), with the function's `length`.
    pub fn raw_with_length(&mut self, name: &str, length: usize, body: RawFunction) -> &mut Self {
        self.native(name, length, NativeFunction::from_fn_ptr(body))
    }

    /// Adds any native function.
    pub fn native(&mut self, name: &str, length: usize, body: NativeFunction) -> &mut Self {
        let name = JsString::from(name);
        let function = if self.constructible {
            let builder = FunctionObjectBuilder::new(self.context.realm(), body);
            builder.name(name.clone()).length(length).constructor(true).build()
        } else {
            native_function(name.clone(), length, body, self.context)
        };
        self.keyed(name, function)
    }

    /// Adds a value.
    pub fn value(&mut self, name: &str, value: impl Into<JsValue>) -> &mut Self {
        self.keyed(JsString::from(name), value)
    }

    /// Adds a value under any key, such as a symbol.
    pub fn keyed(&mut self, key: impl Into<PropertyKey>, value: impl Into<JsValue>) -> &mut Self {
        let property = PropertyDescriptor::builder().value(value).writable(true);
        self.object.insert_property(key.into(), property.enumerable(self.enumerable).configurable(true).build());
        self
    }

    /// Adds a value whose making can fail. The failure is reported by [`finish`](Self::finish).
    pub fn try_value<V: Into<JsValue>>(
        &mut self,
        name: &str,
        make: impl FnOnce(&mut Context) -> JsResult<V>,
    ) -> &mut Self {
        match make(self.context) {
            Ok(value) => self.value(name, value),
            Err(error) => self.fail(error),
        }
    }

    /// Adds a getter, and perhaps a setter.
    pub fn accessor(&mut self, name: &str, get: RawFunction, set: Option<RawFunction>) -> &mut Self {
        self.native_accessor(name, NativeFunction::from_fn_ptr(get), set.map(NativeFunction::from_fn_ptr))
    }

    fn native_accessor(&mut self, name: &str, get: NativeFunction, set: Option<NativeFunction>) -> &mut Self {
        let name = JsString::from(name);
        let make = |prefix, length, body| {
            JsValue::from(native_function(JsString::concat(prefix, name.as_str()), length, body, self.context))
        };
        let (get, set) = (make(js_str!("get "), 0, get), set.map(|set| make(js_str!("set "), 1, set)));
        let property = PropertyDescriptor::builder().get(get).set(set.unwrap_or_default());
        self.object.insert_property(name, property.enumerable(self.enumerable).configurable(true).build());
        self
    }

    /// Lets another function add to the same object.
    pub fn part(&mut self, part: Binding) -> &mut Self {
        part(self);
        self
    }

    /// Adds an object that `part` fills in.
    pub fn nest(&mut self, name: &str, part: Binding) -> &mut Self {
        self.try_value(name, |context| Exports::on(&new_object(context), context).part(part).finish())
    }

    /// Records a failure, for [`finish`](Self::finish) to report.
    pub fn fail(&mut self, error: JsError) -> &mut Self {
        self.error.get_or_insert(error);
        self
    }

    /// Returns the object, or the first failure.
    pub fn finish(&mut self) -> JsResult<JsObject> {
        self.error.take().map_or_else(|| Ok(self.object.clone()), Err)
    }
}
