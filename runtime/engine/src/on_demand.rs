//! Compiles a function when its [`Stub`] is first called, and runs it in the stub's place.

use boa_engine::ast::scope::Scope;
use boa_engine::vm::{CodeBlock, SourcePath};
use boa_engine::{Context, JsArgs, JsResult, JsValue, Script};
use boa_gc::Gc;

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
    let is_its_own = |((block, source), number): &((Gc<CodeBlock>, std::rc::Rc<Source>), usize)| {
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
    let (mut text, tail) = surroundings(stub, stub.span.source_text(source.generated()), block);
    let shift = Shift {
        head_columns: text.chars().count() as u32,
        head_units: text.encode_utf16().count(),
        to: source.place_of(stub.span.start),
    };
    source.add_with_stubs(&mut text, stub.span, number + 1);
    let end = shift.head_units + source.place_of(stub.span.end).unit - shift.to.unit;
    text.push_str(tail);

    let scope = scope_around(block, stub.form).ok_or_else(failure)?;
    let layout = captured_counts(&scope);
    let script = within_scope(scope.clone(), context, |context| {
        Script::parse(boa_engine::Source::from_bytes(&text), None, context)?.codeblock(context)
    })?;
    let real = code(&script).functions().find(|function| span_of(function).is_some_and(|span| span.end == end));
    // A variable that the stub failed to mention would have no place in its scope.
    Ok((real.filter(|_| captured_counts(&scope) == layout).ok_or_else(failure)?.clone(), shift))
}

/// What makes a script of a function's `text`, before it and after it.
fn surroundings(stub: &Stub, text: &str, block: &CodeBlock) -> (String, &'static str) {
    let is_strict = code(block).is_strict();
    // Boa looks private names up as the code runs, but its parser wants to see them declared.
    let is_private = |word: &&str| word[1..].starts_with(oxc_syntax::identifier::is_identifier_start);
    let mut private = Vec::from_iter(words_after("#", text).filter(|word| is_strict && is_private(word)));
    private.retain(|word| *word != "#constructor");
    private.sort_unstable();
    private.dedup();

    let directive = if is_strict { "'use strict';" } else { "" };
    let class = if private.is_empty() { String::new() } else { format!("class{{{};static[", private.join(";")) };
    let head = match stub.form {
        Form::Function => "function".to_owned(),
        Form::Named => format!("function {}", block.name().to_std_string_lossy()),
        Form::Method => "{m".to_owned(),
        Form::Arrow => String::new(),
    };
    let tail = match (stub.form, private.is_empty()) {
        (Form::Method, true) => "})",
        (Form::Method, false) => "}]})",
        (_, true) => ")",
        (_, false) => "]})",
    };
    (format!("{directive}({class}{head}"), tail)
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
