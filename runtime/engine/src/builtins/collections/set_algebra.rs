//! Unions, intersections and comparisons of a set with anything that is like one.

use std::ops::ControlFlow;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use super::table::{Cursor, Table};
use super::{Handle, SET, create, receiver, step};
use crate::builtins::iterate::drive;
use crate::patch::{Patch, callable, range_error, type_error};

pub(super) fn install(prototype: &Patch) {
    prototype
        .replace("difference", |this, args, context| {
            Operands::new(this, args, "difference", context)?.difference(context)
        })
        .replace("intersection", |this, args, context| {
            Operands::new(this, args, "intersection", context)?.intersection(context)
        })
        .replace("isDisjointFrom", |this, args, context| {
            Ok(Operands::new(this, args, "isDisjointFrom", context)?
                .for_shared(context, |_| ControlFlow::Break(()))?
                .is_continue()
                .into())
        })
        .replace("isSubsetOf", |this, args, context| {
            Operands::new(this, args, "isSubsetOf", context)?.is_subset(context)
        })
        .replace("isSupersetOf", |this, args, context| {
            Operands::new(this, args, "isSupersetOf", context)?.is_superset(context)
        })
        .replace("symmetricDifference", |this, args, context| {
            Operands::new(this, args, "symmetricDifference", context)?.combine(false, context)
        })
        .replace("union", |this, args, context| Operands::new(this, args, "union", context)?.combine(true, context));
}

struct Operands {
    set: Handle<SET>,
    other: JsValue,
    other_size: f64,
    has: JsObject,
    keys: JsObject,
}

fn stop_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

impl Operands {
    fn new(this: &JsValue, args: &[JsValue], method: &str, context: &mut Context) -> JsResult<Self> {
        let set = receiver::<SET>(this, method)?;
        let other = args.get_or_undefined(0).as_object();
        let other = other.ok_or_else(|| type_error(format!("Set.prototype.{method} argument must be an object")))?;
        let other_size = other.get(js_string!("size"), context)?.to_number(context)?.trunc();
        if other_size.is_nan() {
            return Err(type_error("The .size property is NaN"));
        } else if other_size < 0.0 {
            return Err(range_error(format!("{other_size} is an invalid size")));
        }
        let has = callable(&other.get(js_string!("has"), context)?)?;
        let keys = callable(&other.get(js_string!("keys"), context)?)?;
        Ok(Self { set, other: other.into(), other_size, has, keys })
    }

    fn size(&self) -> f64 {
        self.set.borrow().data().0.len() as f64
    }

    fn contains(&self, member: &JsValue) -> bool {
        self.set.borrow().data().0.contains(member)
    }

    fn copy(&self) -> Table {
        self.set.borrow().data().0.clone()
    }

    /// Visits each member of the set, with whether the other has it.
    fn for_members(
        &self,
        context: &mut Context,
        mut visit: impl FnMut(JsValue, bool) -> ControlFlow<()>,
    ) -> JsResult<ControlFlow<()>> {
        let mut cursor = Cursor::default();
        while let Some((member, _)) = step(&self.set, &mut cursor) {
            let is_shared = self.has.call(&self.other, std::slice::from_ref(&member), context)?.to_boolean();
            if visit(member, is_shared).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Visits each member of the other, with whether the set has it.
    fn for_others(
        &self,
        context: &mut Context,
        mut visit: impl FnMut(JsValue, bool) -> ControlFlow<()>,
    ) -> JsResult<ControlFlow<()>> {
        let keys = self.keys.call(&self.other, &[], context)?;
        drive(&keys, context, |member, _| {
            let is_shared = self.contains(&member);
            Ok(visit(member, is_shared))
        })
    }

    /// Visits the members of both, going through the smaller.
    fn for_shared(
        &self,
        context: &mut Context,
        mut visit: impl FnMut(JsValue) -> ControlFlow<()>,
    ) -> JsResult<ControlFlow<()>> {
        let visit_if = |member, is_shared| if is_shared { visit(member) } else { ControlFlow::Continue(()) };
        if self.size() <= self.other_size {
            self.for_members(context, visit_if)
        } else {
            self.for_others(context, visit_if)
        }
    }

    fn difference(&self, context: &mut Context) -> JsResult<JsValue> {
        let mut result = self.copy();
        let _ = self.for_shared(context, |member| {
            result.remove(&member);
            ControlFlow::Continue(())
        })?;
        Ok(create::<SET>(result, context).into())
    }

    fn intersection(&self, context: &mut Context) -> JsResult<JsValue> {
        let mut result = Table::default();
        let _ = self.for_shared(context, |member| {
            result.add(&member);
            ControlFlow::Continue(())
        })?;
        Ok(create::<SET>(result, context).into())
    }

    fn combine(&self, keeps_shared: bool, context: &mut Context) -> JsResult<JsValue> {
        let mut result = self.copy();
        let _ = self.for_others(context, |member, is_shared| {
            if is_shared && !keeps_shared {
                result.remove(&member);
            } else {
                result.add(&member);
            }
            ControlFlow::Continue(())
        })?;
        Ok(create::<SET>(result, context).into())
    }

    fn is_subset(&self, context: &mut Context) -> JsResult<JsValue> {
        let fits = self.size() <= self.other_size;
        Ok((fits && self.for_members(context, |_, is_shared| stop_if(!is_shared))?.is_continue()).into())
    }

    fn is_superset(&self, context: &mut Context) -> JsResult<JsValue> {
        let fits = self.size() >= self.other_size;
        Ok((fits && self.for_others(context, |_, is_shared| stop_if(!is_shared))?.is_continue()).into())
    }
}
