//! What an ES module imports, found without compiling it.

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, SourceType, Span};
use oxc_syntax::scope::ScopeFlags;

use super::parse::run_parser;

/// Boa has no `import source`, so it is shown a plain import whose specifier starts with this.
pub(crate) const SOURCE_PHASE: &str = "\0source:";

/// What an import asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ImportRequest {
    /// As written after `from`.
    pub specifier: String,
    /// What follows `with`, sorted.
    pub attributes: Vec<(String, String)>,
    /// Whether it is an `import source`.
    pub is_source_phase: bool,
}

impl From<&boa_engine::module::ModuleRequest> for ImportRequest {
    fn from(request: &boa_engine::module::ModuleRequest) -> Self {
        let written = request.specifier().to_std_string_lossy();
        let pairs = request.attributes().iter();
        let mut attributes: Vec<_> =
            pairs.map(|pair| (pair.key().to_std_string_lossy(), pair.value().to_std_string_lossy())).collect();
        attributes.sort();
        let source = written.strip_prefix(SOURCE_PHASE);
        Self { specifier: source.unwrap_or(&written).to_owned(), attributes, is_source_phase: source.is_some() }
    }
}

/// One name that a module takes from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedName {
    /// The exported name, or `*` for all of them.
    pub name: String,
    /// The bytes of the text that ask for it.
    pub place: Range<usize>,
}

/// A statement that imports, or exports what another module has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportStatement {
    /// The module that it names.
    pub request: ImportRequest,
    /// The bytes of its specifier, with the quotes.
    pub place: Range<usize>,
    /// What it takes.
    pub names: Vec<ImportedName>,
}

/// The links of an ES module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModuleOutline {
    /// In the order of the text.
    pub imports: Vec<ImportStatement>,
    /// The byte at which its first top-level `await` stands.
    pub top_level_await: Option<usize>,
}

/// The outline of a module's source. One that does not parse has an empty outline.
pub fn module_outline(source: &str) -> ModuleOutline {
    let allocator = Allocator::default();
    let Ok(parsed) = run_parser(&allocator, source, SourceType::mjs()) else { return ModuleOutline::default() };
    ModuleOutline {
        imports: parsed.program.body.iter().filter_map(import_statement).collect(),
        top_level_await: first_top_level_await(&parsed.program).map(|offset| offset as usize),
    }
}

fn bytes_of(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

fn import_statement(statement: &Statement<'_>) -> Option<ImportStatement> {
    let named = |name: &str, span| ImportedName { name: name.to_owned(), place: bytes_of(span) };
    let (source, with_clause, names) = match statement {
        Statement::ImportDeclaration(import) => {
            let names = import.specifiers.iter().flatten().map(|specifier| match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(one) => named(&one.imported.name(), one.imported.span()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(default) => named("default", default.span),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(all) => named("*", all.span),
            });
            (&import.source, &import.with_clause, names.collect())
        }
        Statement::ExportFromDeclaration(export) => {
            let names = export.specifiers.iter().map(|one| named(&one.local.name(), one.local.span()));
            (&export.source, &export.with_clause, names.collect())
        }
        Statement::ExportAllDeclaration(export) => (&export.source, &export.with_clause, vec![named("*", export.span)]),
        _ => return None,
    };
    let entries = with_clause.iter().flat_map(|clause| &clause.with_entries);
    let mut attributes: Vec<_> =
        entries.map(|entry| (entry.key.as_arena_str().to_string(), entry.value.value.to_string())).collect();
    attributes.sort();
    let is_source_phase =
        matches!(statement, Statement::ImportDeclaration(import) if import.phase == Some(ImportPhase::Source));
    let request = ImportRequest { specifier: source.value.to_string(), attributes, is_source_phase };
    Some(ImportStatement { request, place: bytes_of(source.span), names })
}

pub(crate) fn first_top_level_await(program: &Program<'_>) -> Option<u32> {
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
