//! Tab completion. It never calls the program's code: no getter of the user's, no proxy trap.

use std::collections::BTreeSet;

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsString, JsValue};
use minode_host::builtins;

use super::colours::{KEYWORDS, LITERALS, is_name_part};
use super::commands::COMMANDS;
use super::editor::Completions;

/// Completes the end of `line`. `entered` is the code run so far, in which top-level `let` names are looked for.
pub fn complete(line: &str, entered: &[String], context: &mut Context) -> Completions {
    let (start, candidates) = command(line).or_else(|| module(line)).unwrap_or_else(|| name(line, entered, context));
    let matching: BTreeSet<_> =
        candidates.into_iter().filter(|candidate| candidate.starts_with(&line[start..])).collect();
    (start, matching.into_iter().collect())
}

fn command(line: &str) -> Option<Completions> {
    line.strip_prefix('.').filter(|word| word.chars().all(char::is_alphabetic))?;
    Some((0, COMMANDS.iter().map(|command| format!(".{}", command.name)).collect()))
}

/// Inside `require('…` or `import('…`: built-in modules, installed packages, or files.
fn module(line: &str) -> Option<Completions> {
    let start = line.rfind(['\'', '"', '`'])? + 1;
    let callee = line[..start - 1].trim_end().strip_suffix('(')?.trim_end();
    if !callee.ends_with("require") && !callee.ends_with("import") {
        return None;
    }
    let entries = |folder: &str| {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| !name.starts_with('.'))
    };
    let typed = &line[start..];
    if let Some(slash) = typed.rfind('/').filter(|_| typed.starts_with(['.', '/'])) {
        return Some((start + slash + 1, entries(&typed[..=slash]).collect()));
    }
    let prefix = if typed.starts_with("node:") { "node:" } else { "" };
    let built_in =
        builtins::names().into_iter().filter(|name| !name.starts_with('_')).map(|name| format!("{prefix}{name}"));
    Some((start, built_in.chain(entries("node_modules")).collect()))
}

/// The last name of a chain such as `a.b?.c`.
fn name(line: &str, entered: &[String], context: &mut Context) -> Completions {
    let start = line.trim_end_matches(is_name_part).len();
    let Some(owner) = line[..start].strip_suffix('.').filter(|owner| !owner.ends_with("..")) else {
        let words = entered.iter().flat_map(|code| code.split(|letter| !is_name_part(letter)));
        let words: BTreeSet<_> = words.filter(|word| word.starts_with(&line[start..])).collect();
        let mut names: Vec<_> =
            words.into_iter().filter(|word| variable(word, context).is_some()).map(str::to_owned).collect();
        names.extend(keys(context.global_object(), context));
        names.extend(KEYWORDS.iter().chain(&LITERALS).map(|&word| word.to_owned()));
        return (start, names);
    };
    let owner = value_of(owner.trim_end_matches('?'), context).and_then(|owner| owner.to_object(context).ok());
    (start, owner.map(|owner| keys(owner, context)).unwrap_or_default())
}

/// The value of the chain of names, or of the string literal, that `text` ends with.
fn value_of(text: &str, context: &mut Context) -> Option<JsValue> {
    if text.ends_with(['\'', '"', '`']) {
        return Some(JsString::default().into());
    }
    let (before, name) = text.split_at(text.trim_end_matches(is_name_part).len());
    match before.strip_suffix('.').filter(|owner| !owner.ends_with("..")) {
        Some(owner) => read(value_of(owner.trim_end_matches('?'), context)?.to_object(context).ok()?, name, context),
        None => variable(name, context),
    }
}

fn variable(name: &str, context: &mut Context) -> Option<JsValue> {
    let global = context.global_object();
    let has_getter = find(global.clone(), name, context).is_some_and(|property| property.is_accessor_descriptor());
    let is_variable = name.starts_with(|first: char| !first.is_ascii_digit()) && !KEYWORDS.contains(&name);
    if has_getter {
        return read(global, name, context);
    }
    // Only a script can see a top-level `let`.
    is_variable.then(|| minode_engine::compile_script(name, "node:repl", context).ok()?.evaluate(context).ok())?
}

/// The object and its prototypes, up to the first proxy.
fn chain(object: JsObject, context: &mut Context) -> Vec<JsObject> {
    std::iter::successors(Some(object), JsObject::prototype)
        .take_while(|link| minode_engine::proxy_parts(link, context).is_none())
        .collect()
}

fn find(object: JsObject, name: &str, context: &mut Context) -> Option<PropertyDescriptor> {
    let key = PropertyKey::from(JsString::from(name));
    chain(object, context).iter().find_map(|link| link.borrow().properties().get(&key))
}

/// Native getters are minode's own, and are how its modules load on first use.
fn read(object: JsObject, name: &str, context: &mut Context) -> Option<JsValue> {
    let property = find(object.clone(), name, context)?;
    if let Some(value) = property.value() {
        return Some(value.clone());
    }
    let getter = property.get()?.as_object().filter(JsObject::is::<NativeFunctionObject>)?;
    minode_engine::call(&getter, &object.into(), &[], context).ok()
}

fn keys(object: JsObject, context: &mut Context) -> Vec<String> {
    let keys = chain(object, context).into_iter().flat_map(|link| link.borrow().shape().keys());
    let names =
        keys.filter_map(|key| if let PropertyKey::String(name) = &key { name.to_std_string().ok() } else { None });
    names.filter(|name| !name.starts_with("__") && name.chars().all(is_name_part)).collect()
}
