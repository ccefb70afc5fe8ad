//! The engine's own interface, and the faults of bare Boa that it exists to hide.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use boa_engine::{Context, JsResult, JsValue, NativeFunction, Source, js_string};
use minode_engine as engine;

/// Each is the body of a function that returns `true` on V8. When one does so on bare Boa, its workaround can go.
const FAULTS: &[(&str, &str)] = &[
    ("operand order", "let x = 1; return x + (x = 5) === 6"),
    ("postfix conversion", "let x = '1'; const old = x++; return old === 1"),
    ("remainder", "const rem = (a, b) => a % b; return Object.is(rem(1 << 31, ~0), -0)"),
    ("negative zero", "const div = (a, b) => a / b; return Object.is(div(0, ~0), -0)"),
    ("power", "const pow = (a, b) => a ** b; return pow(10, 308) === 1e308"),
    ("template order", "const a = [1]; return `${a}${a.push(2)}` === '12'"),
    ("array length", "const cut = (a) => { a.length = 0; return a[0] }; cut([1]); return cut([1]) === undefined"),
    ("nested this", "return { x: true, m() { return () => () => this.x } }.m()()()"),
    ("super in a field", "class A { m() { return true } } class B extends A { x = super.m() } return new B().x"),
    ("key of a method", "const f = (k) => () => class { static [k]() { return true } }; return f('m')().m()"),
    ("redeclared parameter", "return ((a, b = 1) => { var a; return a })(true)"),
    ("skipped declaration", "try { switch (1) { case 0: let x; case 1: return x } } catch { return true }"),
    ("async as a name", "const async = (of) => of; return [async].map(async => async(true))[0]"),
    ("comma at the start of a line", "let a = 0\n, b = true; return b"),
    ("keyword as a label", "of: for (;;) break of; return true"),
    ("async as the name of a class", "return (class async {}).name === 'async'"),
    ("call as a target", "const f = () => {}; try { f() = 1 } catch (e) { return e instanceof ReferenceError }"),
    ("computed key of an arrow", "return (({ ['a']: v = true }) => v)({})"),
    ("step of super", "return { __proto__: { a: 1 }, m() { return super['a']++ === 1 } }.m()"),
    ("skipped constant", "try { switch (1) { case 0: const x = 1; () => x; case 1: return x } } catch { return true }"),
    ("completion value", "return eval('true; let a = (() => 0)()')"),
    ("null", "try { JSON.parse('null')['a' + 1] } catch (e) { return e.message.endsWith(`of null (reading 'a1')`) }"),
    ("caller", "function f() { return f.caller } function g() { return f() } return g() === g"),
    ("target in parentheses", "let a; [(a)] = [true]; return a"),
    ("using as a name", "const using = true; return using"),
    ("using", "let done = false; { using r = { [Symbol.dispose]() { done = true } }; } return done"),
    (
        "labelled break",
        "let n = 0; for (const a of [1, 2]) { l: { for (const b of [1, 2, 3]) break l } n += a } return n === 3",
    ),
    (
        "throw from for-in",
        "let s = ''; for (const a of 'ab') try { s += a; for (const k in [1, 2]) throw 0 } catch {} return s === 'ab'",
    ),
    (
        "two finally blocks",
        "for (let i = 0; i < 2; i++) try { try { if (i) continue; return true } finally {} } finally {}",
    ),
    (
        "buried return",
        "const f = () => { throw 0 }, g = () => f(); try { return true } finally { try { g() } catch {} }",
    ),
    (
        "lost error",
        "try { try { throw 0 } catch { throw true } finally { try { throw 0 } catch {} } } catch (e) { return e }",
    ),
    (
        "generator return",
        "let done = false; const i = (function* () { try { yield } finally { done = true } })(); const g = (function* () { for (const x of i) yield })(); g.next(); g.return(); return done",
    ),
    (
        "step after the end",
        "let n = 0; const [a, b] = { [Symbol.iterator]: () => ({ next: () => ({ done: ++n }) }) }; return n === 1",
    ),
    (
        "step after the end of a parameter",
        "let n = 0; (([, a, b]) => {})({ [Symbol.iterator]: () => ({ next: () => ({ done: ++n }) }) }); return n === 1",
    ),
    (
        "many keys",
        "const o = Object.create({ m: 0 }), f = () => o.m; for (let i = 0; i < 600; i++) o['a' + i] = o['b' + i] = 0; f(); o.m = true; return f()",
    ),
    ("rest after a pattern", "const { a: {}, ...rest } = { a: 1 }; return !('a' in rest)"),
    ("computed key with a default", "let v; ({ ['a']: v = true } = {}); return v"),
    ("promise executor", "const f = () => { throw 0 }; return ((a) => a)(true, new Promise(() => f()))"),
    ("overflow", "const f = () => f(); try { f() } catch { return true }"),
    (
        "prototype cache",
        "class A { a() {} b() { return true } c() {} } const o = new A(), f = () => o.b(); f(); Reflect.deleteProperty(A.prototype, 'a'); return f()",
    ),
    (
        "lazy getter",
        "const o = { get x() { delete this.x; return (this.x = true) }, y: 1 }, f = () => o.x; f(); return f()",
    ),
    ("built-in shape", "const f = () => Math.toString(); f(); Math.toString = () => true; return f()"),
    (
        "lost attribute",
        "const o = { a: 1, b: 2 }; Object.defineProperty(o, 'a', { enumerable: false }); delete o.b; return !Object.keys(o).length",
    ),
    (
        "sort",
        "let n = 1; for (let i = 0; i < 20; i++) Array.from(Array(200).keys()).sort(() => ((n = (n * 75) % 65537) & 2) - 1); return true",
    ),
    ("JSON", "return JSON.parse('1e400') === Infinity"),
    (
        "map after clear",
        "const m = new Map([[1, 1]]), i = m.keys(); i.next(); m.clear(); m.set(2, 2); return i.next().value === 2",
    ),
    ("weak symbol", "const s = Symbol(); return new WeakSet([s]).has(s)"),
    ("pattern source", r"return /\//.source.length === 2"),
    ("class source", "return String(class {}) === 'class {}'"),
    ("digits", "return (25).toExponential(0) === '3e+1'"),
    ("date spelling", "return Date.parse('5 Jan 1970 GMT') === 345600000"),
    ("stack", "return new Error('m').stack.startsWith('Error: m')"),
    ("percent", "return (0.5).toLocaleString('en', { style: 'percent' }) === '50%'"),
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
        let mut bare = Context::default();
        // Some of the faults make a loop endless.
        bare.runtime_limits_mut().set_loop_iteration_limit(1000);
        let bare = catch_unwind(AssertUnwindSafe(|| bare.eval(Source::from_bytes(&source))));
        if bare.is_ok_and(|result| result == Ok(true.into())) {
            gone.push(name);
        }
    }
    assert_eq!((unfixed, gone), (vec![], vec![]));
}

#[test]
fn a_raised_flag_ends_a_loop_past_every_catch() {
    let flag = Arc::new(AtomicBool::new(false));
    engine::set_interrupt_flag(Some(flag.clone()));
    let mut context = corrected();
    assert_eq!(run("let n = 0; while (n < 3) n++; n", &mut context), Ok(3.into()));
    flag.store(true, Ordering::Relaxed);
    assert!(engine::is_termination(&run("for (;;) try { while (true); } catch {}", &mut context).unwrap_err()));
}

#[test]
fn steps_are_counted_at_calls_and_turns_of_loops() {
    let mut context = corrected();
    run("var uncounted = () => { for (const _ of [1, 2]); }", &mut context).unwrap();
    engine::count_steps();
    run("const id = (x) => x; for (let i = 0; i < 3; i++) id(uncounted())", &mut context).unwrap();
    assert_eq!(engine::steps(), 6);
    run("(async () => { await 0 })()", &mut context).unwrap();
    context.run_jobs().unwrap();
    assert_eq!(engine::steps(), 8);
}

#[test]
fn a_later_script_declares_what_bare_boa_hides_from_earlier_code() {
    let scripts = ["function read() { return late }", "const late = true", "read()"];
    let (mut bare, mut context) = (Context::default(), corrected());
    assert!(scripts.map(|script| bare.eval(Source::from_bytes(script)))[2].is_err());
    assert_eq!(scripts.map(|script| run(script, &mut context))[2], Ok(true.into()));
}

#[test]
fn a_delegated_return_is_not_awaited_as_on_bare_boa() {
    let script = "const inner = { next: () => ({}), return: () => ({ done: true, value: Promise.resolve() }) };
        const outer = (async function* () { yield* { [Symbol.asyncIterator]: () => inner } })();
        outer.next(); outer.return().then(({ value }) => globalThis.isKept = value instanceof Promise)";
    let is_kept = |mut context: Context, run: fn(&str, &mut Context) -> JsResult<JsValue>| {
        run(script, &mut context).unwrap();
        context.run_jobs().unwrap();
        run("isKept", &mut context).unwrap().to_boolean()
    };
    assert!(is_kept(corrected(), run));
    assert!(!is_kept(Context::default(), |source, bare| bare.eval(Source::from_bytes(source))));
}

#[test]
fn a_mapper_changes_the_text_of_stacks() {
    engine::set_stack_mapper(Some(|_, line, column| {
        Some(engine::MappedPosition {
            file: "test.ts".into(),
            line: line + 10,
            column,
            source_line: Some("typed".into()),
        })
    }));
    let mut context = corrected();
    let error = engine::error_value(run("throw new Error('m')", &mut context).unwrap_err(), &mut context).unwrap();
    let stack = error.as_object().unwrap().get(js_string!("stack"), &mut context);
    assert_eq!(stack, Ok(js_string!("Error: m\n    at test.ts:11:7").into()));
    assert_eq!(engine::error_frame(&error, &mut context).as_deref(), Some("test.ts:11\ntyped\n^\n"));
}

#[test]
fn positions_are_those_of_the_original_text() {
    engine::mark_positions();
    let mut context = corrected();
    let here = NativeFunction::from_fn_ptr(|_, _, context| {
        let position = engine::user_position(context).unwrap();
        Ok(js_string!(format!("{}:{}:{}", position.file, position.line, position.column)).into())
    });
    context.register_global_callable(js_string!("here"), 0, here).unwrap();
    let position = run("function f() {\n  /é😀/; return here();\n}\nf()", &mut context);
    assert_eq!(position, Ok(js_string!("test.js:2:17").into()));
}

#[test]
fn a_panic_names_the_script_position() {
    let mut context = corrected();
    let broken = NativeFunction::from_fn_ptr(|_, _, _| panic!("broken"));
    context.register_global_callable(js_string!("broken"), 0, broken).unwrap();
    let message = engine::catch_panic(&mut context, |context| run("\n  broken(); 0", context)).unwrap_err();
    assert!(message.starts_with("internal error at test.js:2:3") && message.contains("broken"), "{message}");
}

#[test]
fn a_failed_call_leaves_nothing_on_the_stack_of_its_caller() {
    let mut context = corrected();
    let swallow = NativeFunction::from_fn_ptr(|this, args, context| {
        Ok(engine::call(&args[0].as_callable().unwrap(), this, &[], context).is_err().into())
    });
    context.register_global_callable(js_string!("swallow"), 1, swallow).unwrap();
    let result = run("const fail = () => { throw 0 }; Array.of(1, swallow(() => fail())).join()", &mut context);
    assert_eq!(result, Ok(js_string!("1,true").into()));
}

#[test]
fn nesting_past_the_limit_is_a_syntax_error() {
    for (open, close) in [("[", "]"), ("f(", ")"), ("()=>", ""), ("{", "}"), ("function f(){", "}")] {
        let nested = |depth| format!("{}0{}", open.repeat(depth), close.repeat(depth));
        let compiles = |depth| {
            engine::on_big_stack(|| engine::compile_script(&nested(depth), "deep.js", &mut corrected()).is_ok())
        };
        assert!(compiles(500) && !compiles(20_000) && !compiles(100_000), "{open}");
    }
}

#[test]
fn input_is_incomplete_only_if_more_could_complete_it() {
    for input in ["function f() {", "f(1,", "f(1", "[1", "1 +", "`a", "`${a} b", "/* a", "await f({", "'a\\"] {
        assert!(engine::is_incomplete(input), "{input}");
    }
    for input in ["1", "a b", "f(1;", "}", "'a", "await 1", "with (a);"] {
        assert!(!engine::is_incomplete(input), "{input}");
    }
}

#[test]
fn declarations_outlast_input_with_a_top_level_await() {
    assert_eq!(engine::wrap_top_level_await("async function f() { await 1 }"), None);
    let mut context = corrected();
    let input = "const { a } = await { a: 1 }; class B {}\nfunction c() { return 3 }\nfor (var d of [4]); a + 1";
    let script = engine::wrap_top_level_await(input).unwrap();
    run(&format!("var result; {script}.then(({{ value }}) => result = value)"), &mut context).unwrap();
    context.run_jobs().unwrap();
    assert_eq!(run("[a, result, B.name, c(), d].join()", &mut context), Ok(js_string!("1,2,B,3,4").into()));
}

#[test]
fn module_syntax_and_commonjs_exports_are_found() {
    for source in ["import 'a'", "export {}", "import.meta", "await 1", "const require = 1"] {
        assert!(engine::has_module_syntax(source), "{source}");
    }
    for source in ["import('a')", "// import 'a'", "a b", "return"] {
        assert!(!engine::has_module_syntax(source), "{source}");
    }
    let exports = engine::commonjs_exports("exports.a = 1; module.exports = { b, ...require('c') }");
    assert_eq!((exports.names, exports.reexports), (vec!["a".to_owned(), "b".to_owned()], vec!["c".to_owned()]));
}
