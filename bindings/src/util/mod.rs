//! The native half of `util` and `assert`.

mod diff;
mod dotenv;
mod equal;
mod test_notes;
pub(crate) mod types;

use std::collections::BTreeMap;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsResult, JsString, JsValue};
use minode_host::{Exports, Truthy, host, lossy, new_object, validate};

pub(crate) use dotenv::parse_env;
use equal::Mode;

fn comparison(mode: Mode) -> impl Fn(JsValue, JsValue, &mut Context) -> JsResult<bool> + Copy {
    move |actual, expected, context| equal::deep_equal(&actual, &expected, mode, context)
}

fn is_deep_strict_equal(
    actual: JsValue,
    expected: JsValue,
    Truthy(skips_prototype): Truthy,
    context: &mut Context,
) -> JsResult<bool> {
    equal::deep_equal(&actual, &expected, if skips_prototype { Mode::AnyPrototype } else { Mode::Strict }, context)
}

/// Pairs of an edit and its line. With `ignore_commas`, lines that differ by a trailing comma are the same.
fn diff_lines(actual: Vec<JsString>, expected: Vec<JsString>, ignore_commas: bool, context: &mut Context) -> JsValue {
    let bare = |line: &JsString| {
        let has_comma = ignore_commas && line.ends_with(boa_engine::JsStr::latin1(b","));
        line.slice(0, line.len() - usize::from(has_comma))
    };
    let (left, right): (Vec<_>, Vec<_>) = (actual.iter().map(bare).collect(), expected.iter().map(bare).collect());
    let (mut actual, mut expected) = (actual.into_iter(), expected.into_iter());
    let mut pairs = Vec::new();
    for edit in diff::edits(left.len(), right.len(), |x, y| left[x] == right[y]) {
        let from_actual = (edit != diff::Edit::Missing).then(|| actual.next()).flatten();
        let from_expected = (edit != diff::Edit::Extra).then(|| expected.next()).flatten();
        let line = from_actual.into_iter().chain(from_expected).max_by_key(JsString::len).unwrap_or_default();
        pairs.push(JsArray::from_iter([(edit as i32).into(), line.into()], context).into());
    }
    JsArray::from_iter(pairs, context).into()
}

fn parse_env_text(content: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let text = validate::string(&content, "content", context)?;
    let object = new_object(context);
    for (name, value) in parse_env(&lossy(&text)).into_iter().collect::<BTreeMap<_, _>>() {
        object.create_data_property(JsString::from(name), JsString::from(value), context)?;
    }
    Ok(object.into())
}

/// The file, line and column at which the innermost user frame stands.
fn caller_position(context: &mut Context) -> Option<(String, u32, u32)> {
    minode_engine::user_position(context).map(|position| (position.file.to_string(), position.line, position.column))
}

pub(crate) fn exports(exports: &mut Exports<'_>) {
    exports
        .function("isDeepStrictEqual", is_deep_strict_equal)
        .function("isDeepEqual", comparison(Mode::Loose))
        .function("isPartialDeepStrictEqual", comparison(Mode::Partial))
        .function("parseEnv", parse_env_text)
        .function("diffLines", diff_lines)
        .function("callerSource", |context: &mut Context| minode_engine::source_line(context))
        .function("callerPosition", caller_position)
        .function("noteFailure", test_notes::failure)
        .function("noteTestFiles", test_notes::files)
        .function("noteTestStart", test_notes::start)
        .function("noteTestEnd", test_notes::end)
        .function("noteDeadline", test_notes::deadline)
        .value("isRepeatable", host().options().seed.is_some());
}
