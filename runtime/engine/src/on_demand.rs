//! Compiles a function when its [`Stub`] is first called, and runs it in the stub's place.

use std::collections::BTreeSet;
use std::rc::Rc;

use boa_engine::ast::scope::Scope;
use boa_engine::vm::{CodeBlock, SourcePath};
use boa_engine::{Context, JsArgs, JsResult, JsValue, Script};
use boa_gc::Gc;
use oxc_syntax::identifier::is_identifier_start;

use crate::compiled;
use crate::patch::type_error;
use crate::private_fields::code::code;
use crate::private_fields::methods::Called;
use crate::private_fields::shadow::span_of;
use crate::private_fields::stubs::{Shift, fill_stub, restart_call, within_scope};
use crate::private_fields::vm;
use crate::source::{Form, Source, Stub, registry, words_after};

/// The call that a stub makes, with its number and its `new.target`. It does not return to the stub.
pub(crate) fn replace_caller(count: usize, context: &mut Context) -> JsResult<Called> {
    let arguments = vm::arguments(count, context);
    let (number, new_target) = (arguments.get_or_undefined(0).as_i32(), arguments.get_or_undefined(1).clone());
    let block = context.stack_trace().next().map(|frame| frame.code_block().clone());
    let source = block.as_ref().and_then(|block| match block.path() {
        SourcePath::Path(path) => registry::by_path(path.to_str()?),
        _ => None,
    });
    let known = block.zip(source).zip(number.map(|number| number as usize));
    let is_its_own = |((block, source), number): &((Gc<CodeBlock>, Rc<Source>), usize)| {
        let end = source.stubs.get(*number).map(|stub| source.place_of(stub.span.end).unit);
        end.is_some() && end == span_of(block).map(|span| span.end)
    };
    let ((block, source), number) = known.filter(is_its_own).ok_or_else(|| type_error("The code has no such stub"))?;
    let (real, shift) = compile(&source, number, &block, context)?;
    restart_call(new_target, context, |context| {
        fill_stub(&block, &real, shift);
        compiled::adopt(&block, source.is_user_code, context);
    })
}

/// The body of the function that [`replace_caller`] is the call of.
pub(crate) fn unreachable_body(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Err(type_error("The code has no such stub"))
}

fn compile(
    source: &Source,
    number: usize,
    block: &CodeBlock,
    context: &mut Context,
) -> JsResult<(Gc<CodeBlock>, Shift)> {
    let failure = || type_error(format!("minode failed to compile a function of {}", source.name));
    let stub = &source.stubs[number];
    let (mut text, tail) = surroundings(source, stub, block);
    let shift = Shift {
        head_columns: text.chars().count() as u32,
        head_units: text.encode_utf16().count(),
        to: source.place_of(stub.span.start),
    };
    source.add_with_stubs(&mut text, stub.span, number + 1);
    let end = shift.head_units + source.place_of(stub.span.end).unit - shift.to.unit;
    text.push_str(&tail);

    let scope = scope_around(block, stub.form).ok_or_else(failure)?;
    let layout = captured_counts(&scope);
    let script = within_scope(scope.clone(), context, |context| {
        Script::parse(boa_engine::Source::from_bytes(&text), None, context)?.codeblock(context)
    })?;
    let real = code(&script).functions().find(|function| span_of(function).is_some_and(|span| span.end == end));
    // A variable that the stub failed to mention would have no place in its scope.
    Ok((real.filter(|_| captured_counts(&scope) == layout).ok_or_else(failure)?.clone(), shift))
}

/// What makes a script of a stub's function, before its text and after it.
fn surroundings(source: &Source, stub: &Stub, block: &CodeBlock) -> (String, String) {
    let (head, tail) = match stub.form {
        Form::Function => ("function".to_owned(), ""),
        Form::Named => (format!("function {}", block.name().to_std_string_lossy()), ""),
        Form::Method => ("{m".to_owned(), "}"),
        Form::Arrow => (String::new(), ""),
    };
    if !code(block).is_strict() {
        return (format!("({head}"), format!("{tail})"));
    }
    // Boa looks private names up as the code runs, but its parser wants to see them declared.
    let is_private = |word: &&str| word[1..].starts_with(is_identifier_start) && *word != "#constructor";
    let private = BTreeSet::from_iter(words_after("#", stub.span.source_text(source.generated())).filter(is_private));
    let fields = String::from_iter(private.iter().flat_map(|name| [name, ";"]));
    // Boa lays out a function's scopes in one way under a strict script, and in another under a class or a function.
    let directive = if source.is_strict_throughout { "'use strict';" } else { "" };
    (format!("{directive}(class{{{fields}static[{head}"), format!("{tail}]}})"))
}

/// The scope that the stub's function was made in.
fn scope_around(stub: &CodeBlock, form: Form) -> Option<Scope> {
    let own = code(stub).scopes().position(Scope::is_function)?;
    let scope = code(stub).scopes().nth(own)?;
    // Each of the stub's own scopes up to that one is numbered, and so is each outer one that exists at run time.
    let depth = scope.scope_index().checked_sub(own as u32 + 1)?;
    let mut outer = std::iter::successors(scope.outer(), |scope| scope.outer()).skip(usize::from(form == Form::Named));
    outer.find(|scope| scope.scope_index() == depth).cloned()
}

/// How many variables `scope` and those around it keep for inner functions.
fn captured_counts(scope: &Scope) -> u32 {
    std::iter::successors(Some(scope), |scope| scope.outer()).map(Scope::num_bindings_non_local).sum()
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    use super::*;
    use crate::rewrite::{Global, Layout, Options, Rewritten, Slot, Surroundings, rewrite};
    use crate::source::{Goal, Origin};

    fn scripts(folder: &Path) -> Vec<PathBuf> {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let is_script = |path: &PathBuf| path.extension().is_some_and(|it| it == "js" || it == "cjs");
        let is_folder = |path: &PathBuf| path.is_dir() && !path.is_symlink();
        paths.flat_map(|path| if is_folder(&path) { scripts(&path) } else { vec![path] }).filter(is_script).collect()
    }

    fn parse(text: &str, context: &mut Context) -> JsResult<Gc<CodeBlock>> {
        Script::parse(boa_engine::Source::from_bytes(text), None, context)?.codeblock(context)
    }

    /// Returns how many stubs there were.
    fn fill_all(block: &Gc<CodeBlock>, source: &Source, context: &mut Context) -> usize {
        let is_stub = code(block).bindings.iter().any(|binding| binding.name() == crate::rewrite::COMPILE);
        if is_stub {
            let end = source.generated_span(span_of(block).unwrap()).end;
            let number = source.stubs.iter().position(|stub| stub.span.end == end).unwrap();
            let (real, shift) = compile(source, number, block, context).unwrap();
            fill_stub(block, &real, shift);
        }
        usize::from(is_stub) + code(block).functions().map(|inner| fill_all(inner, source, context)).sum::<usize>()
    }

    fn assert_same(whole: &CodeBlock, pieced: &CodeBlock, source: &Source) {
        // The code of a tagged template holds a number that each parse makes anew.
        let text = span_of(whole).map(|span| source.generated_span(span).source_text(source.generated()));
        let has_template = text.unwrap_or(source.generated()).contains('`');
        let describe = |block: &CodeBlock| {
            let code = code(block);
            let bytecode = (code.bytecode.len(), (!has_template).then(|| code.bytecode.clone()));
            let variables = code.bindings.iter().map(|it| (it.name().clone(), it.scope(), it.binding_index()));
            let positions = Vec::from_iter(code.function.map.stretches.iter().map(|it| (it.start, it.position)));
            (block.name().clone(), span_of(block), code.outline(), bytecode, Vec::from_iter(variables), positions)
        };
        assert_eq!(describe(whole), describe(pieced), "{} has {text:?}", source.name);
        code(whole).functions().zip(code(pieced).functions()).for_each(|(one, other)| assert_same(one, other, source));
    }

    /// Compiles a text whole and in pieces, and then each function that was cut out of it. Returns how many stubs it had.
    fn compare(text: &str, name: &str, goal: Goal<'_>, layout: Option<Rc<Layout>>, context: &mut Context) -> usize {
        let options = Options {
            is_user_code: true,
            mark_positions: false,
            probe: false,
            poll_in_loops: false,
            count_steps: false,
            allows_stubs: true,
        };
        let surroundings = Surroundings { globals: &|_| Global::Missing, layout, renamed: "" };
        let Ok(Rewritten { source, .. }) = rewrite(text, Origin::named(name), goal, options, &surroundings) else {
            return 0;
        };
        let Ok(whole) = parse(source.generated(), context) else { return 0 };
        let pieced = parse(&source.with_stubs(), context).expect(name);
        let mut stubs = fill_all(&pieced, &source, context);
        assert_same(&whole, &pieced, &source);
        for (layout, slot) in source.layouts.iter().flat_map(|it| it.slots.iter().map(move |slot| (it, slot))) {
            if let Slot::Function(span) = slot {
                let goal = Goal::Deferred { strict: layout.is_strict };
                stubs += compare(span.source_text(text), name, goal, Some(layout.clone()), context);
            }
        }
        stubs
    }

    /// `STUBS_FOLDER` names another folder to go through, such as a `node_modules`.
    #[test]
    fn functions_that_are_compiled_apart_have_the_code_that_they_would_have_had() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let folders = std::env::var_os("STUBS_FOLDER")
            .map_or_else(|| vec![root.join("js-lib/lib"), root.join("conformance/cases")], |it| vec![it.into()]);
        let read = |path: PathBuf| Some((std::fs::read_to_string(&path).ok()?, path.display().to_string()));
        let body = format!("void '{}';", " ".repeat(200));
        let names = String::from_iter((0..1000).map(|number| format!("var v{number};")));
        let large = format!("{names} function f(n) {{ {body} return n ? f(n - 1) : () => {{ {body} f(v1, n); }}; }}");
        let texts = folders.iter().flat_map(|folder| scripts(folder)).filter_map(read).chain([(large, "large".into())]);
        let stubs: usize = crate::on_big_stack(|| {
            let context = &mut crate::build_context(Context::builder()).unwrap();
            texts.map(|(text, name)| compare(&text, &name, Goal::FunctionBody(&["exports"]), None, context)).sum()
        });
        assert!(stubs > 1000, "{stubs}");
    }
}
