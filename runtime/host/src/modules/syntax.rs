//! What the loader reads from a module's text without running it. The engine's source pass is about to supply it.

#[derive(Default)]
pub(super) struct ModuleOutline {
    pub imports: Vec<ImportedName>,
    pub exports: Vec<String>,
    pub star_exports: Vec<String>,
    pub top_level_await: Option<u32>,
}

pub(super) struct ImportedName {
    pub specifier: String,
    pub name: String,
}

#[derive(Default)]
pub(super) struct CommonJsExports {
    pub names: Vec<String>,
    pub reexports: Vec<String>,
}

pub(super) fn has_module_syntax(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("import ") || line.starts_with("export "))
}

pub(super) fn commonjs_exports(_: &str) -> CommonJsExports {
    CommonJsExports::default()
}

pub(super) fn module_outline(text: &str) -> ModuleOutline {
    let specifiers = text.lines().filter_map(|line| line.split_once(" from ")?.1.split(['\'', '"']).nth(1));
    let imports = specifiers.map(|specifier| ImportedName { specifier: specifier.into(), name: "*".into() }).collect();
    ModuleOutline { imports, ..ModuleOutline::default() }
}

pub(super) fn source_name(path: &std::path::Path) -> &str {
    path.to_str().unwrap_or_default()
}
