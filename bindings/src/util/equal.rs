//! Deep comparison, for `assert` and `util.isDeepStrictEqual`.

use std::rc::Rc;

use boa_engine::builtins::proxy::Proxy;
use boa_engine::builtins::typed_array::TypedArrayKind;
use boa_engine::object::builtins::JsTypedArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};
use minode_engine::{Field, Listing, Properties};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bytes::Bytes;
use crate::inspect::kind::{self, Kind};

const DEEPEST_NESTING: usize = 10_000;

/// What counts as equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Primitives by `==`; prototypes and symbol keys are ignored.
    Loose,
    Strict,
    /// Strict, but an object's class does not matter.
    AnyPrototype,
    /// The expected value need only be contained in the actual one.
    Partial,
}

/// Whether `actual` is deeply equal to `expected`.
pub(super) fn deep_equal(actual: &JsValue, expected: &JsValue, mode: Mode, context: &mut Context) -> JsResult<bool> {
    Comparison { mode, context, in_progress: FxHashSet::default() }.values(actual, expected)
}

struct Comparison<'a> {
    mode: Mode,
    context: &'a mut Context,
    /// The objects of both sides that are being compared. A cycle matches only a cycle that closes at the same step.
    in_progress: FxHashSet<JsObject>,
}

/// Leaves the function with `Ok(false)` unless the condition holds.
macro_rules! require {
    ($condition:expr) => {
        if !$condition {
            return Ok(false);
        }
    };
}

impl Comparison<'_> {
    fn values(&mut self, actual: &JsValue, expected: &JsValue) -> JsResult<bool> {
        if JsValue::same_value(actual, expected) {
            return Ok(true);
        }
        let composite = |value: &JsValue| value.as_object().filter(|object| !object.is_callable());
        match (composite(actual), composite(expected)) {
            (Some(actual), Some(expected)) => self.objects(actual, expected),
            (None, None) if self.mode == Mode::Loose => actual.equals(expected, self.context),
            _ => Ok(false),
        }
    }

    fn objects(&mut self, actual: JsObject, expected: JsObject) -> JsResult<bool> {
        let kind = self.kind(&actual);
        require!(kind == self.kind(&expected));
        require!(self.mode != Mode::Strict || self.same_class(&actual, &expected)?);
        require!(self.same_tag(&actual, &expected)?);
        if self.in_progress.len() > 2 * DEEPEST_NESTING {
            return Err(minode_host::errors::stack_overflow());
        }
        let is_cycle = [&actual, &expected].map(|object| self.in_progress.contains(object));
        if is_cycle.contains(&true) {
            return Ok(!is_cycle.contains(&false));
        }
        self.in_progress.extend([actual.clone(), expected.clone()]);
        let equal = self.contents(&actual, &expected, kind)? && self.properties(&actual, &expected, kind)?;
        self.in_progress.remove(&actual);
        self.in_progress.remove(&expected);
        Ok(equal)
    }

    fn kind(&mut self, object: &JsObject) -> Kind {
        match Kind::of(object, self.context) {
            Kind::Plain if kind::proxy_target(object, self.context).is_some_and(|target| target.is_array()) => {
                Kind::Array
            }
            Kind::Namespace => Kind::Plain,
            Kind::Plain if kind::is_error_like(object, self.context) => Kind::Error,
            other => other,
        }
    }

    fn same_class(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        if kind::prototype_of(actual, self.context)? == kind::prototype_of(expected, self.context)? {
            return Ok(true);
        }
        let key = js_string!("constructor");
        let class = actual.get(key.clone(), self.context)?;
        require!(!class.is_undefined() && !actual.has_own_property(key.clone(), self.context)?);
        Ok(class.strict_equals(&expected.get(key, self.context)?))
    }

    fn same_tag(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let tag = actual.read(JsSymbol::to_string_tag(), self.context)?.as_string();
        Ok(tag == expected.read(JsSymbol::to_string_tag(), self.context)?.as_string())
    }

    fn field(&mut self, actual: &JsObject, expected: &JsObject, key: &PropertyKey) -> JsResult<bool> {
        let (actual, expected) = (actual.get(key.clone(), self.context)?, expected.get(key.clone(), self.context)?);
        self.values(&actual, &expected)
    }

    /// Compares what the objects hold apart from their enumerable properties.
    fn contents(&mut self, actual: &JsObject, expected: &JsObject, kind: Kind) -> JsResult<bool> {
        match kind {
            Kind::Array => self.arrays(actual, expected),
            Kind::Error => self.errors(actual, expected),
            Kind::Map | Kind::Set => self.collections(kind::entries(actual), kind::entries(expected), kind),
            Kind::Typed(TypedArrayKind::Float16 | TypedArrayKind::Float32 | TypedArrayKind::Float64)
                if self.mode == Mode::Loose =>
            {
                self.floats(actual, expected)
            }
            Kind::Typed(_) | Kind::DataView | Kind::ArrayBuffer | Kind::SharedArrayBuffer => {
                self.bytes(actual, expected)
            }
            Kind::Date => {
                let time = kind::date_value(actual, self.context)?;
                Ok(JsValue::same_value(&time.into(), &kind::date_value(expected, self.context)?.into()))
            }
            Kind::RegExp => {
                require!(kind::regexp_text(actual, self.context) == kind::regexp_text(expected, self.context));
                self.field(actual, expected, &js_string!("lastIndex").into())
            }
            Kind::Boxed(_) => Ok(JsValue::same_value(&kind::unbox(actual), &kind::unbox(expected))),
            Kind::WeakMap | Kind::WeakSet | Kind::Promise => Ok(false),
            _ if actual.is_ordinary() && expected.is_ordinary() => Ok(true),
            _ => Ok(crate::url::href_of(actual) == crate::url::href_of(expected)
                && crate::crypto::hold_same_key(actual, expected)
                && crate::event_target::have_same_listeners(actual, expected)),
        }
    }

    fn arrays(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let mut length = |array: &JsObject| array.read(js_string!("length"), self.context)?.to_length(self.context);
        require!(self.mode.accepts_size(length(actual)?, length(expected)?));
        let (present, wanted) = (self.indices(actual)?, self.indices(expected)?);
        if self.mode != Mode::Partial {
            require!(present == wanted);
            for index in wanted {
                let pair = (actual.element(index, self.context)?, expected.element(index, self.context)?);
                require!(self.values(&pair.0, &pair.1)?);
            }
            return Ok(true);
        }
        let mut candidates = present.into_iter();
        for index in wanted {
            let element = expected.get(index, self.context)?;
            loop {
                let Some(candidate) = candidates.next() else { return Ok(false) };
                let candidate = actual.get(candidate, self.context)?;
                if self.values(&candidate, &element)? {
                    break;
                }
            }
        }
        Ok(true)
    }

    fn indices(&mut self, array: &JsObject) -> JsResult<Vec<u32>> {
        if !array.is::<Proxy>() {
            return Ok(kind::sorted_indices(array));
        }
        let index = |key| if let PropertyKey::Index(index) = key { Some(index.get()) } else { None };
        Ok(array.own_property_keys(self.context)?.into_iter().filter_map(index).collect())
    }

    fn floats(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let length = JsTypedArray::from_object(actual.clone())?.length(self.context)?;
        require!(length == JsTypedArray::from_object(expected.clone())?.length(self.context)?);
        for index in 0..length {
            require!(actual.get(index, self.context)?.strict_equals(&expected.get(index, self.context)?));
        }
        Ok(true)
    }

    fn bytes(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        let mut view = |object: &JsObject| Bytes::from_value(&object.clone().into(), self.context);
        let (Some(actual), Some(expected)) = (view(actual), view(expected)) else { return Ok(false) };
        let (actual, expected) = (actual.read(self.context), expected.read(self.context));
        let mut rest = actual.iter();
        Ok(if self.mode == Mode::Partial {
            expected.iter().all(|byte| rest.any(|other| other == byte))
        } else {
            actual == expected
        })
    }

    fn errors(&mut self, actual: &JsObject, expected: &JsObject) -> JsResult<bool> {
        for name in ["message", "name", "cause", "errors"] {
            let key = PropertyKey::from(JsString::from(name));
            let wanted = expected.get(key.clone(), self.context)?;
            let is_blank = wanted.is_undefined() || (name == "message" && !wanted.to_boolean());
            require!((self.mode == Mode::Partial && is_blank) || self.field(actual, expected, &key)?);
        }
        let mut has_cause = |error: &JsObject| error.owns(js_string!("cause"), self.context).map(u64::from);
        Ok(self.mode.accepts_size(has_cause(actual)?, has_cause(expected)?))
    }

    /// Pairs each expected entry with an actual one of its own: by identical key if possible, else by search.
    fn collections(
        &mut self,
        actual: Vec<(JsValue, JsValue)>,
        expected: Vec<(JsValue, JsValue)>,
        kind: Kind,
    ) -> JsResult<bool> {
        require!(self.mode.accepts_size(actual.len() as u64, expected.len() as u64));
        let places: FxHashMap<_, _> =
            actual.iter().enumerate().map(|(place, entry)| (entry.0.clone(), place)).collect();
        let mut is_taken = vec![false; actual.len()];
        let mut unmatched = Vec::new();
        for (key, value) in expected {
            match places.get(&key) {
                Some(&place) if self.values(&actual[place].1, &value)? => is_taken[place] = true,
                _ if key.is_object() || self.mode == Mode::Loose => unmatched.push((key, value)),
                _ => return Ok(false),
            }
        }
        let mut free: std::collections::VecDeque<_> = actual.iter().zip(is_taken).filter(|entry| !entry.1).collect();
        'expected: for (key, value) in unmatched {
            for place in 0..free.len() {
                let (other_key, other_value) = free[place].0;
                if self.values(other_key, &key)? && (kind == Kind::Set || self.values(other_value, &value)?) {
                    free.remove(place);
                    continue 'expected;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn properties(&mut self, actual: &JsObject, expected: &JsObject, kind: Kind) -> JsResult<bool> {
        let mut wanted = 0;
        let listing = self.listing(expected, kind)?;
        for field in listing.fields() {
            if self.counts(&listing, field, expected, kind)? {
                let expected = listing.read(field, expected, self.context)?;
                require!(listing.is_enumerable(field, actual, self.context)?);
                let actual = listing.read(field, actual, self.context)?;
                require!(self.values(&actual, &expected)?);
                wanted += 1;
            }
        }
        if self.mode == Mode::Partial {
            return Ok(true);
        }
        let mut present = 0;
        let listing = self.listing(actual, kind)?;
        for field in listing.fields() {
            present += usize::from(self.counts(&listing, field, actual, kind)?);
        }
        Ok(present == wanted)
    }

    fn listing(&mut self, object: &JsObject, kind: Kind) -> JsResult<Rc<Listing>> {
        if is_indexed(kind) && !object.is::<Proxy>() {
            Ok(Listing::named(object))
        } else {
            Listing::of(object, self.context)
        }
    }

    /// Whether a property takes part. Elements have been compared as contents.
    fn counts(&mut self, listing: &Listing, field: &Field, object: &JsObject, kind: Kind) -> JsResult<bool> {
        require!(match field.key {
            PropertyKey::Symbol(_) => self.mode != Mode::Loose,
            PropertyKey::Index(_) => !is_indexed(kind),
            PropertyKey::String(_) => true,
        });
        listing.is_enumerable(field, object, self.context)
    }
}

fn is_indexed(kind: Kind) -> bool {
    matches!(kind, Kind::Array | Kind::Typed(_))
}

impl Mode {
    fn accepts_size(self, actual: u64, expected: u64) -> bool {
        actual == expected || (self == Self::Partial && actual > expected)
    }
}
