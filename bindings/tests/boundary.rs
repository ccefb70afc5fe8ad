//! The rules that keep the bindings apart from each other, and in step with js-lib.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use boa_engine::JsString;
use minode_host::{Runtime, Setup, library};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn leading_word(text: &str) -> &str {
    text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// The first names of the paths that start at the crate's root, in a file that lies `depth` modules below it.
fn roots_named(code: &str, depth: usize) -> Vec<&str> {
    let upwards = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(code.split(upwards.as_str()).skip(1));
    paths
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').map(leading_word).collect(),
            None => vec![leading_word(rest)],
        })
        .collect()
}

/// For each top-level module, the others that it names.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for file in sources(&root) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap().to_owned();
        let depth = path.iter().filter(|part| *part != "mod").count();
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let others =
            roots_named(code, depth).into_iter().filter(|name| *name != module).map(str::to_owned).collect::<Vec<_>>();
        imports.entry(module).or_default().extend(others);
    }
    imports
}

#[test]
fn no_import_cycle_joins_two_modules() {
    let mut left = imports();
    assert!(left["http"].contains("net") && left["process"].contains("events"), "the imports were not found");
    // A module that imports none of those left, or that none of them imports, is on no cycle.
    while let Some(module) = left
        .iter()
        .find(|(module, used)| {
            !used.iter().any(|name| left.contains_key(name)) || !left.values().any(|used| used.contains(*module))
        })
        .map(|(module, _)| module.clone())
    {
        left.remove(&module);
    }
    assert!(left.is_empty(), "these modules import each other: {left:#?}");
}

#[test]
fn js_lib_exports_every_entry_point() {
    let mut runtime = Runtime::new(Setup::new(minode_bindings::SERVICES)).unwrap();
    let context = runtime.context();
    for (file, names) in library::EXPECTED {
        let exports = file.load(context).unwrap_or_else(|error| panic!("{file:?} does not load: {error}"));
        for &name in *names {
            assert!(!exports.get(JsString::from(name), context).unwrap().is_undefined(), "{file:?} lacks {name}");
        }
    }
}

/// Writes, for each binding that js-lib asks for, an object with its real names and the type of its declared ones.
#[test]
#[ignore = "needs tsc, from `npm ci`"]
fn each_binding_has_the_names_that_its_type_declares() {
    let js_lib = Path::new(env!("CARGO_MANIFEST_DIR")).join("../js-lib");
    let library: String = sources(&js_lib.join("lib")).iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let bindings: BTreeSet<_> = library.split("internalBinding('").skip(1).map(leading_word).collect();
    let mut runtime = Runtime::new(Setup::new(minode_bindings::SERVICES)).unwrap();
    let context = runtime.context();
    let mut program = String::new();
    for name in bindings {
        let keys = minode_host::builtins::binding(name, context).unwrap().own_property_keys(context).unwrap();
        let fields: String = keys.iter().map(|key| format!("'{key}': true, ")).collect();
        program += &format!("({{ {fields} }}) satisfies Record<keyof Bindings['{name}'], true>;\n");
    }

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let settings = serde_json::json!({ "extends": js_lib.join("tsconfig.json"), "files": ["bindings.ts"] });
    fs::write(folder.join("bindings.ts"), program).unwrap();
    fs::write(folder.join("tsconfig.json"), settings.to_string()).unwrap();
    let checked =
        std::process::Command::new(js_lib.join("../node_modules/.bin/tsc")).arg("-p").arg(folder).output().unwrap();
    assert!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stdout));
}
