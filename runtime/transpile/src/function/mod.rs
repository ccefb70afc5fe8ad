//! A module as a function, which is how jest and vitest run a project's files: imports go through the runner, which may
//! answer with a mock, and exports can be replaced by spies.
//!
//! The text that comes out is `return (PARAMETERS) => function (__link) { ... }`. What `__link` has to offer is the
//! class `Link` in js-lib.

mod edits;
mod hoist;
mod link;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Argument, CallExpression, ImportDeclaration, Program};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{HelperLoaderMode, TransformOptions};

use crate::Problem;

/// The ways in which the compilers that test runners use differ.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// The names that the module is given.
    pub parameters: Vec<String>,
    /// Whether imports are awaited, so that the module may await too.
    pub is_async: bool,
    /// Whether it is as under `tsc`: an import runs where it stands, and an exported constant is read from the exports.
    pub is_tsc: bool,
    /// Whether an import that is used only as a type still runs.
    pub keeps_imports: bool,
    /// Whether class fields are assigned rather than defined, so that one without a value is nothing.
    pub assigns_fields: bool,
    /// Whether decorators are TypeScript's older kind. They call `babelHelpers`, which should be a parameter.
    pub has_decorators: bool,
    /// Whether decorators record the types of what they decorate.
    pub has_metadata: bool,
}

/// What [`to_function`] gives.
pub struct ModuleFunction {
    /// The body of a function, which ends in a source map if anything has moved.
    pub code: String,
    /// Whether the file has `import` or `export`.
    pub is_module: bool,
}

fn language_of(name: &str) -> SourceType {
    match name.rsplit('.').next() {
        Some("ts" | "mts" | "cts") => SourceType::ts(),
        Some("tsx") => SourceType::tsx(),
        _ => SourceType::jsx(),
    }
}

fn options_for(dialect: &Dialect) -> TransformOptions {
    let mut options = TransformOptions::default();
    options.typescript.only_remove_type_imports = dialect.keeps_imports;
    options.typescript.remove_class_fields_without_initializer = dialect.assigns_fields;
    options.assumptions.set_public_class_fields = dialect.assigns_fields;
    options.decorator.legacy = dialect.has_decorators;
    options.decorator.emit_decorator_metadata = dialect.has_metadata;
    options.helper_loader.mode = HelperLoaderMode::External;
    options
}

fn link<'a>(program: &Program<'a>, dialect: &Dialect) -> link::Linked<'a> {
    link::link(program, &SemanticBuilder::new().build(program).semantic.into_scoping(), dialect)
}

/// Rewrites the JavaScript or TypeScript in the file `name`.
pub fn to_function(text: &str, name: &str, dialect: &Dialect) -> Result<ModuleFunction, Problem> {
    let allocator = Allocator::default();
    let language = language_of(name);
    let program = crate::parse_as(language, text, &allocator)?;
    if !language.is_typescript() && !name.ends_with(".jsx") {
        let linked = link(&program, dialect);
        if linked.is_plain {
            return Ok(ModuleFunction { code: linked.edits.apply(), is_module: false });
        }
    }
    let printed = crate::transform::compile(program, name, &options_for(dialect), &allocator)?;
    // A fault here has no place in the original.
    let compiled = crate::parse_as(SourceType::mjs(), &printed.code, &allocator)
        .map_err(|problem| Problem { range: 0..0, ..problem })?;
    let linked = link(&compiled, dialect);
    let map_url = printed.map.map(|map| linked.edits.shift(map).to_data_url()).unwrap_or_default();
    let code = format!("{}\n//# sourceMappingURL={map_url}", linked.edits.apply());
    Ok(ModuleFunction { code, is_module: linked.is_module })
}

/// What a file imports or requires by a literal name. One that does not parse has none.
pub fn requested_modules(text: &str, name: &str) -> Vec<String> {
    struct Requests(Vec<String>);

    impl<'a> Visit<'a> for Requests {
        fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
            if !import.import_kind.is_type() {
                self.0.push(import.source.value.to_string());
            }
        }

        fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
            match call.arguments.first() {
                Some(Argument::StringLiteral(id)) if call.is_require_call() => self.0.push(id.value.to_string()),
                _ => walk::walk_call_expression(self, call),
            }
        }
    }

    let allocator = Allocator::default();
    let mut requests = Requests(Vec::new());
    if let Ok(program) = crate::parse_as(language_of(name), text, &allocator) {
        requests.visit_program(&program);
    }
    requests.0
}
