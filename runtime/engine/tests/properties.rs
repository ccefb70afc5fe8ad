//! The cached operations on properties against Boa's own, on two copies of a family of objects that keeps changing.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsString, JsSymbol, JsValue, Source, js_string};
use minode_engine::{Listing, Properties};

/// Gives a function that makes a family. A family's `change` is a script's doing, and its `show` tells all about it.
const FAMILY: &str = r"() => {
  const root = Object.create(null), middle = Object.create(root), ns = Object.assign(() => {}, { a: 1 });
  const objects = [
    root, middle, Object.create(middle), Object.create(middle), {}, [1, 2], ns, Object.create(ns), new Uint8Array(2),
    new Proxy(Object.create(middle), {}), Object.create(new Proxy(middle, {})), new String('ab'), {},
  ];
  const changes = [
    (o, k) => Reflect.deleteProperty(o, k),
    (o, k, n) => Reflect.set(o, k, n),
    (o, k, n) => Reflect.defineProperty(o, k, { value: n, writable: n % 2 > 0, enumerable: n % 3 > 0, configurable: true }),
    (o, k, n) => Reflect.defineProperty(o, k, { get: () => -n, set(v) { ns.last = v }, enumerable: true, configurable: true }),
    (o, k, n) => Reflect.defineProperty(o, k, { set(v) {}, configurable: true }),
    (o, k, n) => objects.indexOf(o) > 1 && Reflect.setPrototypeOf(o, [root, middle, null][n % 3]),
    (o, k, n) => n % 8 === 0 && Reflect.preventExtensions(o),
  ];
  const describe = (o) => Reflect.ownKeys(o).map((k) => [String(k), Reflect.getOwnPropertyDescriptor(o, k)]);
  return {
    objects,
    remove: Reflect.deleteProperty,
    change(o, k, n) { try { changes[n % changes.length](o, k, n) } catch {} },
    show: (o) => JSON.stringify([describe(o), ns.last]),
  };
}";

struct Family(JsObject);

impl Family {
    fn object(&self, index: u32, context: &mut Context) -> JsObject {
        let objects = self.0.get(js_string!("objects"), context).unwrap().as_object().unwrap();
        objects.get(index, context).unwrap().as_object().unwrap()
    }

    fn call(&self, name: &str, args: &[JsValue], context: &mut Context) -> JsValue {
        let method = self.0.get(JsString::from(name), context).unwrap().as_callable().unwrap();
        method.call(&JsValue::undefined(), args, context).unwrap()
    }
}

#[test]
fn cached_operations_agree_with_boa() {
    let context = &mut minode_engine::build_context(Context::builder()).unwrap();
    let make = context.eval(Source::from_bytes(FAMILY)).unwrap().as_callable().unwrap();
    let names = ["a", "b", "c", "length", "NaN", "1"].map(|name| PropertyKey::from(JsString::from(name)));
    let keys = [&names[..], &[JsSymbol::new(None).unwrap().into()]].concat();
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [cached, plain] =
            [(); 2].map(|()| Family(make.call(&JsValue::undefined(), &[], context).unwrap().as_object().unwrap()));
        for step in 0..300 {
            let (index, key, number) = (random.u32(..13), random.choice(&keys).unwrap(), random.i32(0..1000));
            let (ours, theirs) = (cached.object(index, context), plain.object(index, context));
            let place = format!("seed {seed}, step {step}, object {index}, key {key}");
            match random.u8(..6) {
                0 => {
                    cached.call("change", &[ours.clone().into(), key.into(), number.into()], context);
                    plain.call("change", &[theirs.clone().into(), key.into(), number.into()], context);
                }
                1 => {
                    ours.assign(key, number % 4, context).unwrap();
                    theirs.set(key.clone(), number % 4, false, context).unwrap();
                }
                2 => {
                    ours.define(key, number % 4, context).unwrap();
                    theirs.create_data_property(key.clone(), number % 4, context).unwrap();
                }
                3 => {
                    // Boa's own deletion loses the attributes of other properties.
                    let expected = plain.call("remove", &[theirs.clone().into(), key.into()], context).to_boolean();
                    assert_eq!(ours.remove(key, context).is_ok(), expected, "{place}");
                }
                _ => {}
            }
            assert_eq!(ours.read(key, context).ok(), theirs.get(key.clone(), context).ok(), "{place}");
            assert_eq!(ours.has(key, context), theirs.has_property(key.clone(), context), "{place}");
            assert_eq!(ours.owns(key, context), theirs.has_own_property(key.clone(), context), "{place}");
            let listing = Listing::of(&ours, context).unwrap();
            for field in listing.fields() {
                assert_eq!(listing.read(field, &ours, context), theirs.get(field.key.clone(), context), "{place}");
            }
            let shown = cached.call("show", &[ours.into()], context);
            assert_eq!(shown, plain.call("show", &[theirs.into()], context), "{place}");
        }
    }
}
