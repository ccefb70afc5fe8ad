//! The faults of bare Boa's objects and built-in functions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use boa_engine::object::builtins::JsArrayBuffer;
use boa_engine::{Context, JsResult, JsValue, Source, js_string};
use minode_engine as engine;

/// Each is the body of a function that returns `true` on V8. When one does so on bare Boa, its workaround can go.
const FAULTS: &[(&str, &str)] = &[
    ("nested conversion", "return `${{ valueOf: () => 2, toString() { return this * 2 } }}` === '4'"),
    ("nested date conversion", "const d = new Date(5); d.toString = () => +d; return `${d}` === '5'"),
    (
        "inherited value becomes a getter",
        "const p = { a: 1 }, c = Object.create(p), f = () => c.a; f(); p.__defineGetter__('a', () => true); return f()",
    ),
    (
        "deleted through a proxy",
        "const p = { a: 1, b: true }, c = Object.create(p), f = () => c.b; f(); delete new Proxy(p, {}).a; return f()",
    ),
    (
        "cached __proto__",
        "const p = {}, q = {}, set = (o, p) => { o.__proto__ = p }, o = {}; set(o, p); set(o, q); return o.__proto__ === q",
    ),
    (
        "setter removed",
        "'use strict'; const o = { set a(v) {} }, f = () => { o.a = 1 }; f(); Object.defineProperty(o, 'a', { set: undefined }); try { f() } catch { return true }",
    ),
    ("punctuation in a set", "return new RegExp('[:;]', 'v').test(';')"),
    ("backspace in a set", r"return new RegExp('[\\b]', 'v').test('\b')"),
    ("groups of one name", r"return !new RegExp('(?:(?<x>a)|(?<x>b))\\k<x>').test('ab')"),
    ("astral group name", "return new RegExp('(?<𝑓>a)').test('a')"),
    ("weak reference to a symbol", "const s = Symbol(); return new WeakRef(s).deref() === s"),
    ("registered symbol", "return new FinalizationRegistry(() => {}).register(Symbol()) === undefined"),
    ("typed array as text", "return new Int8Array(2).toLocaleString() === '0,0'"),
];

fn corrected() -> Context {
    engine::build_context(Context::builder()).unwrap()
}

fn run(source: &str, context: &mut Context) -> JsResult<JsValue> {
    engine::compile_script(source, "test.js", context)?.evaluate(context)
}

#[test]
fn each_fault_is_in_bare_boa_and_not_in_the_engine() {
    let (mut unfixed, mut gone) = (Vec::new(), Vec::new());
    for (name, body) in FAULTS {
        let source = format!("(function () {{ {body} }})()");
        if engine::on_big_stack(|| run(&source, &mut corrected())) != Ok(true.into()) {
            unfixed.push(name);
        }
        let bare = catch_unwind(AssertUnwindSafe(|| Context::default().eval(Source::from_bytes(&source))));
        if bare.is_ok_and(|result| result == Ok(true.into())) {
            gone.push(name);
        }
    }
    assert_eq!((unfixed, gone), (vec![], vec![]));
}

/// A search along such a chain would overflow the stack of the test, so this only shows that it is still unguarded.
#[test]
fn bare_boa_follows_a_chain_of_proxies_to_any_length() {
    let source = "let o = {}; for (let i = 0; i < 11000; i++) o = new Proxy(o, {}); try { o.a; false } catch { true }";
    engine::on_big_stack(|| {
        assert_eq!(Context::default().eval(Source::from_bytes(source)), Ok(false.into()));
        assert_eq!(run(source, &mut corrected()), Ok(true.into()));
    });
}

#[test]
fn the_brake_stops_a_loop_that_was_compiled_before() {
    let mut context = corrected();
    run("function count(end) { let n = 0; while (n < end) try { n++ } catch {} return n }", &mut context).unwrap();
    engine::Brake::with(&mut context, |brake, context| {
        std::thread::scope(|threads| {
            threads.spawn(|| brake.pull());
            assert!(engine::is_termination(&run("count(Infinity)", context).unwrap_err()));
        });
        brake.release();
        assert_eq!(run("count(9)", context), Ok(9.into()));
    });
}

#[test]
fn a_buffer_with_a_detach_key_cannot_be_transferred() {
    let mut context = corrected();
    let buffer = JsArrayBuffer::new(4, &mut context).unwrap();
    engine::set_detach_key(&buffer, true.into());
    context.global_object().set(js_string!("buffer"), buffer.clone(), true, &mut context).unwrap();
    assert!(run("buffer.transfer()", &mut context).is_err());
    assert_eq!(buffer.detach(&true.into()).unwrap().len(), 4);
}
