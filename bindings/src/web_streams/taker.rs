//! Who waits for one read.

use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use minode_engine::iterator_result;
use minode_host::invoke;

use super::iteration::Iteration;
use super::pump::Pump;
use super::steps::Deferred;

/// Exactly one of `take`, `end` and `fail` is called, perhaps before the read returns.
#[derive(Trace, Finalize)]
pub(super) enum Taker {
    /// A reader's `read()`.
    Promise(Deferred),
    /// An iterator's `next()`.
    Iteration(Iteration, Deferred),
    /// It learns of the end of either stream from their locks.
    Pump(Pump),
    /// An object of js-lib with those three methods.
    Library(JsObject),
}

impl Taker {
    pub fn take(&self, chunk: JsValue, context: &mut Context) -> JsResult<()> {
        match self {
            Self::Promise(read) => read.resolve(read_result(chunk, false, context), context),
            Self::Iteration(iteration, read) => {
                iteration.has_read();
                read.resolve(read_result(chunk, false, context), context)
            }
            Self::Pump(pump) => {
                pump.take(chunk, context);
                Ok(())
            }
            Self::Library(taker) => invoke(taker, js_string!("take"), &[chunk], context).map(drop),
        }
    }

    /// A read into a view gets the view back.
    pub fn end(&self, view: JsValue, context: &mut Context) -> JsResult<()> {
        match self {
            Self::Promise(read) => read.resolve(read_result(view, true, context), context),
            Self::Iteration(iteration, read) => {
                iteration.has_read_last(context)?;
                read.resolve(read_result(JsValue::undefined(), true, context), context)
            }
            Self::Pump(_) => Ok(()),
            Self::Library(taker) => invoke(taker, js_string!("end"), &[view], context).map(drop),
        }
    }

    pub fn fail(&self, error: JsValue, context: &mut Context) -> JsResult<()> {
        match self {
            Self::Promise(read) => read.reject(error, context),
            Self::Iteration(iteration, read) => {
                iteration.has_read_last(context)?;
                read.reject(error, context)
            }
            Self::Pump(_) => Ok(()),
            Self::Library(taker) => invoke(taker, js_string!("fail"), &[error], context).map(drop),
        }
    }
}

/// `{ value, done }`.
pub(super) fn read_result(value: JsValue, done: bool, context: &Context) -> JsValue {
    iterator_result(&js_string!("value,done"), [value, done.into()], context).into()
}
