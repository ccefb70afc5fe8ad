//! One call of an operation: where its steps run, and how its result gets back to the caller.

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, NativeFunction};
use minode_host::pool::{self, Trips};
use minode_host::{Exports, SystemError, errors, library, native_function, new_object, next_tick, validate};

use super::abort::Abort;
use super::arguments::Options;

/// The ways in which an operation can be called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Sync,
    Callback,
    Promise,
    /// A promise for a method of `FileHandle`, which passes its descriptor.
    Handle,
}

/// A function of `fs`, in all its forms.
pub(super) struct Operation {
    pub(super) name: &'static str,
    /// What the trace calls it in its sync, callback and promise forms.
    pub(super) labels: [&'static str; 3],
    /// How many arguments come before the first that may be the callback.
    pub(super) required: usize,
    /// How many may come before the callback. Whatever follows that is ignored.
    pub(super) most: usize,
    /// Of two functions in places where the callback can be, it takes the later.
    pub(super) prefers_last_function: bool,
    /// A bad callback is reported before a bad path, descriptor or options.
    pub(super) checks_callback_first: bool,
    pub(super) body: fn(Call<'_>) -> JsResult<JsValue>,
}

/// Why an operation's steps ended early.
pub(super) enum Failure {
    System(SystemError),
    Aborted(JsObject),
    TooLarge(u64),
}

/// The result of an operation's steps.
pub(super) type Outcome<T> = Result<T, Failure>;

impl From<SystemError> for Failure {
    fn from(error: SystemError) -> Self {
        Self::System(error)
    }
}

impl Failure {
    fn into_js(self, context: &mut Context) -> JsError {
        match self {
            Self::System(error) => error.into_js(context),
            Self::Aborted(signal) => super::abort::error_for(&signal, context),
            Self::TooLarge(size) => errors::ERR_FS_FILE_TOO_LARGE.with([&size]).into_js(context),
        }
    }
}

/// What a callback or a promise is given besides the result.
pub(super) enum Shape {
    /// `(error, result)`.
    Usual,
    /// `(result)`, for an operation that cannot fail.
    Bare,
    /// `(error, count, subject)`, or an object with the last two under `names`.
    Counted { names: [&'static str; 2], subject: JsValue },
}

/// A call whose arguments are being read. It ends with [`run`](Self::run) or one of its relatives.
pub(super) struct Call<'a> {
    pub(super) form: Form,
    /// The arguments before the callback.
    pub(super) args: &'a [JsValue],
    pub(super) context: &'a mut Context,
    pub(super) shape: Shape,
    abort: Abort,
    /// The callback, or whatever stands where it should be.
    callback: JsValue,
    checks_callback_first: bool,
    label: &'static str,
}

impl Operation {
    pub(super) const fn takes_last_function(self) -> Self {
        Self { prefers_last_function: true, ..self }
    }

    pub(super) const fn checks_callback_last(self) -> Self {
        Self { checks_callback_first: false, ..self }
    }

    /// Parts the arguments of the callback form from the callback, or from whatever stands where it should be.
    fn split<'a>(&self, args: &'a [JsValue]) -> (&'a [JsValue], JsValue) {
        let mut places = (self.required..=self.most).filter(|&place| args.get_or_undefined(place).is_callable());
        let found = if self.prefers_last_function { places.next_back() } else { places.next() };
        let place = found.unwrap_or(self.most);
        (args.get(..place).unwrap_or(args), args.get_or_undefined(place).clone())
    }

    pub(super) fn call(&self, form: Form, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let (args, callback) = if form == Form::Callback { self.split(args) } else { (args, JsValue::undefined()) };
        let call = Call {
            form,
            args,
            context,
            shape: Shape::Usual,
            abort: Abort::default(),
            callback,
            checks_callback_first: self.checks_callback_first && form == Form::Callback,
            label: self.labels[(form as usize).min(Form::Promise as usize)],
        };
        match (self.body)(call) {
            Err(error) if matches!(form, Form::Promise | Form::Handle) => {
                let reason = minode_engine::error_value(error, context)?;
                Ok(JsPromise::reject(JsError::from_opaque(reason), context)?.into())
            }
            result => result,
        }
    }
}

impl<'a> Call<'a> {
    pub(super) fn arg(&self, index: usize) -> &'a JsValue {
        self.args.get_or_undefined(index)
    }

    pub(super) fn returns_promise(&self) -> bool {
        matches!(self.form, Form::Promise | Form::Handle)
    }

    /// Throws for a bad callback, if Node does that before it looks at the argument that is read next.
    pub(super) fn check_callback_early(&mut self) -> JsResult<()> {
        if self.checks_callback_first {
            validate::function(&self.callback, "cb", self.context).map(drop)
        } else {
            Ok(())
        }
    }

    /// Makes the call heed the signal in `options`, and gives what its steps are to check. Sync calls have none.
    pub(super) fn abort_on(&mut self, options: &Options) -> JsResult<Abort> {
        self.abort = Abort::new(options.signal.clone().filter(|_| self.form != Form::Sync), self.context)?;
        Ok(self.abort.clone())
    }

    /// Lets the caller leave the callback out. An error is then uncaught.
    pub(super) fn make_callback_optional(&mut self) {
        if self.form == Form::Callback && self.callback.is_undefined() {
            let rethrow = NativeFunction::from_fn_ptr(|_, args, _| match args.get_or_undefined(0) {
                error if error.is_null() => Ok(JsValue::undefined()),
                error => Err(JsError::from_opaque(error.clone())),
            });
            self.callback = native_function("rethrow", 1, rethrow, self.context).into();
        }
    }

    /// Runs `steps`, and hands the caller what `present` makes of their result.
    pub(super) fn run<T: 'static, F: Future<Output = Outcome<T>> + 'static>(
        mut self,
        steps: impl FnOnce(Trips) -> F,
        present: impl FnOnce(T, &mut Context) -> JsResult<JsValue> + 'static,
    ) -> JsResult<JsValue> {
        let convert = |outcome: Outcome<T>, context: &mut Context| match outcome {
            Ok(result) => present(result, context),
            Err(failure) => Err(failure.into_js(context)),
        };
        if self.form == Form::Sync {
            return convert(pool::call_sync(self.label, self.context, steps), self.context);
        }
        let (reply, returned) = self.reply()?;
        if let Err(failure) = self.abort.check() {
            reply.send(convert(Err(failure), self.context), self.context)?;
            return Ok(returned);
        }
        let subscription = self.abort.subscribe(self.context)?;
        let resource = if self.returns_promise() { "FSReqPromise" } else { "FSReqCallback" };
        pool::call(self.label, resource, self.context, steps, move |outcome, context| {
            subscription.cancel(context)?;
            reply.send(convert(outcome, context), context)
        });
        Ok(returned)
    }

    /// Runs `steps`, which have no result.
    pub(super) fn perform<F: Future<Output = Outcome<()>> + 'static>(
        self,
        steps: impl FnOnce(Trips) -> F,
    ) -> JsResult<JsValue> {
        self.run(steps, |(), _| Ok(JsValue::undefined()))
    }

    /// Gives `result` without a trip: a callback gets it on the next tick.
    pub(super) fn answer(mut self, result: JsValue) -> JsResult<JsValue> {
        if self.form == Form::Sync {
            return Ok(result);
        }
        let (reply, returned) = self.reply()?;
        match &reply.recipient {
            Recipient::Callback(callback) if !matches!(reply.shape, Shape::Bare) => {
                next_tick(callback.clone(), &reply.shape.callback_args(Ok(result)), self.context);
            }
            _ => reply.send(Ok(result), self.context)?,
        }
        Ok(returned)
    }

    /// Passes the call on to js-lib, with the callback last.
    pub(super) fn delegate(self, function: library::Export) -> JsResult<JsValue> {
        let mut args = self.args.to_vec();
        args.extend((self.form == Form::Callback).then_some(self.callback));
        function.call(&args, self.context)
    }

    /// The way back to the caller, and what the call returns meanwhile.
    fn reply(&mut self) -> JsResult<(Reply, JsValue)> {
        let (recipient, returned) = if self.returns_promise() {
            let (promise, resolvers) = JsPromise::new_pending(self.context);
            (Recipient::Promise(resolvers), promise.into())
        } else {
            (Recipient::Callback(validate::function(&self.callback, "cb", self.context)?), JsValue::undefined())
        };
        Ok((Reply { recipient, shape: std::mem::replace(&mut self.shape, Shape::Usual) }, returned))
    }
}

enum Recipient {
    Callback(JsObject),
    Promise(ResolvingFunctions),
}

struct Reply {
    recipient: Recipient,
    shape: Shape,
}

impl Reply {
    fn send(&self, result: JsResult<JsValue>, context: &mut Context) -> JsResult<()> {
        let result = match result {
            Ok(value) => Ok(value),
            Err(error) => Err(minode_engine::error_value(error, context)?),
        };
        let (function, args): (&JsObject, _) = match (&self.recipient, result) {
            (Recipient::Callback(callback), result) => (callback, self.shape.callback_args(result)),
            (Recipient::Promise(resolvers), Ok(value)) => {
                (&resolvers.resolve, vec![self.shape.resolution(value, context)])
            }
            (Recipient::Promise(resolvers), Err(reason)) => {
                minode_engine::add_awaiting_frames(&reason, resolvers, context);
                (&resolvers.reject, vec![reason])
            }
        };
        minode_engine::call(function, &JsValue::undefined(), &args, context).map(drop)
    }
}

impl Shape {
    fn callback_args(&self, result: Result<JsValue, JsValue>) -> Vec<JsValue> {
        match (self, result) {
            (Self::Counted { subject, .. }, Ok(count)) => vec![JsValue::null(), count, subject.clone()],
            (Self::Counted { subject, .. }, Err(error)) => vec![error, 0.into(), subject.clone()],
            (Self::Bare, Ok(value)) | (_, Err(value)) => vec![value],
            (Self::Usual, Ok(value)) if value.is_undefined() => vec![JsValue::null()],
            (Self::Usual, Ok(value)) => vec![JsValue::null(), value],
        }
    }

    fn resolution(&self, value: JsValue, context: &mut Context) -> JsValue {
        let Self::Counted { names: [count_name, subject_name], subject } = self else { return value };
        let object = new_object(context);
        object.set_prototype(None);
        Exports::on(&object, context).value(count_name, value).value(subject_name, subject.clone());
        object.into()
    }
}
