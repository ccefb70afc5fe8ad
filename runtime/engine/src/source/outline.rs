//! What an ES module imports, found without compiling it.

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::SourceType;
use oxc_syntax::module_record::{ExportImportName, ImportImportName, ModuleRecord};
use oxc_syntax::scope::ScopeFlags;

use super::parse::run_parser;

/// One name that a module takes from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedName {
    /// As written after `from`.
    pub specifier: String,
    /// The exported name, or `*` for all of them.
    pub name: String,
}

/// The links of an ES module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModuleOutline {
    /// What it imports or exports again.
    pub imports: Vec<ImportedName>,
    /// The line of its first top-level `await`.
    pub top_level_await: Option<u32>,
}

/// The outline of a module's source. One that does not parse has an empty outline.
pub fn module_outline(source: &str) -> ModuleOutline {
    let allocator = Allocator::default();
    let Ok(parsed) = run_parser(&allocator, source, SourceType::mjs()) else { return ModuleOutline::default() };
    let line_of = |offset: u32| source[..offset as usize].matches('\n').count() as u32 + 1;
    ModuleOutline {
        top_level_await: first_top_level_await(&parsed.program).map(line_of),
        ..links(&parsed.module_record)
    }
}

fn links(record: &ModuleRecord<'_>) -> ModuleOutline {
    let mut outline = ModuleOutline::default();
    for import in &record.import_entries {
        let name = match &import.import_name {
            ImportImportName::Name(name) => name.name.as_str(),
            ImportImportName::Default(_) => "default",
            ImportImportName::NamespaceObject => "*",
        };
        outline.imports.push(ImportedName { specifier: import.module_request.name.to_string(), name: name.to_owned() });
    }
    for export in record.indirect_export_entries.iter().chain(&record.star_export_entries) {
        let specifier = export.module_request.as_ref().map(|request| request.name.to_string());
        // An import that is exported again is listed already, and here it would go by its local name.
        let is_listed = record.import_entries.iter().any(|import| {
            export.module_request.as_ref().is_some_and(|request| request.span == import.module_request.span)
        });
        let name = if let ExportImportName::Name(name) = &export.import_name { name.name.as_str() } else { "*" };
        let import = specifier.map(|specifier| ImportedName { specifier, name: name.to_owned() });
        outline.imports.extend(import.filter(|_| !is_listed));
    }
    outline
}

pub(super) fn first_top_level_await(program: &Program<'_>) -> Option<u32> {
    let mut finder = AwaitFinder(None);
    finder.visit_program(program);
    finder.0
}

struct AwaitFinder(Option<u32>);

impl<'a> Visit<'a> for AwaitFinder {
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_await_expression(&mut self, expression: &AwaitExpression<'a>) {
        self.0.get_or_insert(expression.span.start);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.0 = self.0.or(statement.r#await.then_some(statement.span.start));
        walk::walk_for_of_statement(self, statement);
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        self.0 = self.0.or(declaration.kind.is_await().then_some(declaration.span.start));
        walk::walk_variable_declaration(self, declaration);
    }
}
