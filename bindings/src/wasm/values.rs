//! Values on their way into and out of WebAssembly.

use boa_engine::{Context, JsBigInt, JsResult, JsValue, js_error};
use wasmi::{ExternRef, Nullable, Ref, RefType, Val, ValType};

use super::calls;
use super::store::Store;

fn no_vectors() -> boa_engine::JsError {
    js_error!(TypeError: "type incompatibility when transforming from/to JS")
}

impl Store {
    pub(super) fn to_wasm(&self, value: &JsValue, kind: ValType, context: &mut Context) -> JsResult<Val> {
        Ok(match kind {
            ValType::I32 => value.to_i32(context)?.into(),
            ValType::I64 => value.to_big_int64(context)?.into(),
            ValType::F32 => (value.to_number(context)? as f32).into(),
            ValType::F64 => value.to_number(context)?.into(),
            ValType::V128 => return Err(no_vectors()),
            ValType::FuncRef if value.is_null() => Val::FuncRef(Nullable::Null),
            ValType::FuncRef => Val::FuncRef(Nullable::Val(calls::reference(self, value, context)?)),
            ValType::ExternRef if value.is_null() => Val::ExternRef(Nullable::Null),
            ValType::ExternRef => {
                let place = self.keep(value.clone());
                Val::ExternRef(Nullable::Val(self.with(|inner| ExternRef::new(inner, place))))
            }
        })
    }

    pub(super) fn to_reference(&self, value: &JsValue, kind: RefType, context: &mut Context) -> JsResult<Ref> {
        Ok(
            match self.to_wasm(
                value,
                if kind == RefType::Func { ValType::FuncRef } else { ValType::ExternRef },
                context,
            )? {
                Val::FuncRef(function) => function.into(),
                Val::ExternRef(external) => external.into(),
                _ => Ref::null(kind),
            },
        )
    }

    pub(super) fn to_js(&self, value: &Val, context: &mut Context) -> JsResult<JsValue> {
        Ok(match value {
            Val::I32(number) => (*number).into(),
            Val::I64(number) => JsBigInt::from(*number).into(),
            Val::F32(number) => f64::from(number.to_float()).into(),
            Val::F64(number) => number.to_float().into(),
            Val::V128(_) => return Err(no_vectors()),
            Val::FuncRef(Nullable::Null) | Val::ExternRef(Nullable::Null) => JsValue::null(),
            Val::FuncRef(Nullable::Val(function)) => calls::export(self, *function, context)?.into(),
            Val::ExternRef(Nullable::Val(external)) => {
                let place = self.with(|inner| external.data(&inner).downcast_ref::<usize>().copied());
                place.map(|place| self.state().values[place].clone()).unwrap_or_default()
            }
        })
    }

    /// Keeps `value` for as long as the store lives, and returns its place.
    pub(super) fn keep(&self, value: JsValue) -> usize {
        let mut contents = self.state();
        contents.values.push(value);
        contents.values.len() - 1
    }
}
