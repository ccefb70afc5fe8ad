//! Compiling the TypeScript that needs new code: enums, namespaces and parameter properties.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_codegen::{Codegen, CodegenOptions, CodegenReturn};
use oxc_semantic::SemanticBuilder;
use oxc_transformer::{TransformOptions, Transformer, TypeScriptOptions};

use crate::Problem;

/// Which imports go when a file is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Imports {
    /// Those marked `type`, as in Node.
    DropMarked,
    /// Also those that are never used as values, as `tsc` does by default.
    DropUnused,
}

/// JavaScript, and the way back to its TypeScript.
pub struct Transformed {
    /// The code.
    pub code: String,
    /// Its source map, as a `data:` URL.
    pub map_url: String,
}

/// Compiles `text`, which the source map calls `name`.
pub fn transform(text: &str, name: &str, imports: Imports) -> Result<Transformed, Problem> {
    let allocator = Allocator::default();
    let typescript =
        TypeScriptOptions { only_remove_type_imports: imports == Imports::DropMarked, ..TypeScriptOptions::default() };
    let options = TransformOptions { typescript, ..TransformOptions::default() };
    let printed = compile(crate::parse(text, &allocator)?, name, &options, &allocator)?;
    Ok(Transformed { map_url: printed.map.map(|map| map.to_data_url()).unwrap_or_default(), code: printed.code })
}

pub(crate) fn compile<'a>(
    mut program: Program<'a>,
    name: &str,
    options: &TransformOptions,
    allocator: &'a Allocator,
) -> Result<CodegenReturn<'a>, Problem> {
    let scoping = SemanticBuilder::new().with_enum_eval(true).build(&program).semantic.into_scoping();
    let done = Transformer::new(allocator, Path::new(name), options).build_with_scoping(scoping, &mut program);
    if let Some(diagnostic) = done.diagnostics.errors().next() {
        return Err(Problem { is_unsupported: true, ..Problem::invalid(diagnostic) });
    }
    let options = CodegenOptions { source_map_path: Some(name.into()), ..CodegenOptions::default() };
    Ok(Codegen::new().with_options(options).build(&program))
}
