//! The names that declarations bind.

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashSet;

use super::variables::Declared;
use crate::source::{Goal, Source, parse};

pub(crate) fn bound_names(pattern: &BindingPattern<'_>) -> Vec<Span> {
    pattern.get_binding_identifiers().iter().map(|name| name.span).collect()
}

fn parameter_names<'a>(parameters: &FormalParameters<'a>) -> Vec<Name<'a>> {
    parameters.iter_bindings().flat_map(BindingPattern::get_binding_identifiers).map(Name::of).collect()
}

/// A name where it is declared.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

impl<'a> Name<'a> {
    fn of(binding: &BindingIdentifier<'a>) -> Self {
        Self { text: binding.name.as_str(), span: binding.span }
    }
}

pub(super) fn variables_of<'a>(declaration: &VariableDeclaration<'a>) -> Vec<(Name<'a>, Declared)> {
    let declared = match declaration.kind {
        VariableDeclarationKind::Var => Declared::Var,
        VariableDeclarationKind::Let => Declared::Let,
        _ => Declared::Const,
    };
    let bindings = declaration.declarations.iter().flat_map(|declarator| declarator.id.get_binding_identifiers());
    bindings.map(|binding| (Name::of(binding), declared)).collect()
}

pub(super) fn declared_by<'a>(declaration: &Declaration<'a>) -> Vec<(Name<'a>, Declared)> {
    match declaration {
        Declaration::VariableDeclaration(declaration) => variables_of(declaration),
        Declaration::FunctionDeclaration(function) => named(function.id.as_ref(), Declared::Function),
        _ => named(declaration.id(), Declared::Class),
    }
}

fn named<'a>(binding: Option<&BindingIdentifier<'a>>, declared: Declared) -> Vec<(Name<'a>, Declared)> {
    binding.into_iter().map(|binding| (Name::of(binding), declared)).collect()
}

fn declared_in<'a>(statement: &Statement<'a>) -> Vec<(Name<'a>, Declared)> {
    match statement {
        Statement::LabeledStatement(labeled) => declared_in(&labeled.body),
        Statement::ExportDeclaration(export) => declared_by(&export.declaration),
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(it) => named(it.id.as_ref(), Declared::Function),
            ExportDefaultDeclarationKind::ClassDeclaration(it) => named(it.id.as_ref(), Declared::Class),
            _ => Vec::new(),
        },
        Statement::ImportDeclaration(import) => {
            let specifiers = import.specifiers.iter().flatten();
            specifiers.map(|specifier| (Name::of(specifier.local()), Declared::Otherwise)).collect()
        }
        other => other.as_declaration().map(declared_by).unwrap_or_default(),
    }
}

/// What `statements` declare directly, other than with `var`.
pub(super) fn block_declarations<'a>(statements: &[Statement<'a>]) -> impl Iterator<Item = (Name<'a>, Declared)> {
    statements.iter().flat_map(declared_in).filter(|(_, declared)| *declared != Declared::Var)
}

/// The names that `let`, `const`, `class` and `import` declare directly in `statements`.
pub(crate) fn lexical_names<'a>(statements: &[Statement<'a>]) -> Vec<Name<'a>> {
    block_declarations(statements)
        .filter(|(_, declared)| *declared != Declared::Function)
        .map(|(name, _)| name)
        .collect()
}

/// What is declared anywhere in a function's body, outside nested functions, and belongs to the whole of it.
#[derive(Default)]
pub(super) struct Hoisted<'a> {
    pub(super) variables: Vec<Name<'a>>,
    /// The functions that are declared inside other statements.
    pub(super) block_functions: Vec<Name<'a>>,
}

pub(super) fn hoisted_names<'a>(statements: &[Statement<'a>]) -> Hoisted<'a> {
    let mut hoisted = Hoisted::default();
    let others = statements.iter().filter(|statement| !matches!(statement, Statement::FunctionDeclaration(_)));
    others.for_each(|statement| hoisted.visit_statement(statement));
    hoisted
}

impl<'a> Visit<'a> for Hoisted<'a> {
    fn visit_expression(&mut self, _: &Expression<'a>) {}

    fn visit_class(&mut self, _: &Class<'a>) {}

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.block_functions.extend(function.id.as_ref().map(Name::of));
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        if declaration.kind.is_var() {
            self.variables.extend(variables_of(declaration).into_iter().map(|(name, _)| name));
        }
    }
}

fn all_names<'a>(statements: &[Statement<'a>]) -> Vec<Name<'a>> {
    block_declarations(statements).map(|(name, _)| name).chain(hoisted_names(statements).variables).collect()
}

/// The declaration that repeats a lexical name, which Boa reports without saying which.
///
/// `is_global` tells whether the realm has a name already.
pub(crate) fn find_redeclaration(source: &Source, is_global: &dyn Fn(&str) -> bool) -> Option<Span> {
    let allocator = Allocator::default();
    let text = source.original();
    let goal = if source.is_module { Goal::Module } else { Goal::FunctionBody(&[]) };
    let program = parse(&allocator, text, goal).ok()?;
    let mut finder = Redeclarations { first: None };
    finder.visit_program(&program);
    let is_taken = |name: &str| match &source.wrapper {
        Some(wrapper) => wrapper.split(['(', ',', ' ', ')']).any(|parameter| parameter == name),
        None => is_global(name),
    };
    finder.first.or_else(|| all_names(&program.body).into_iter().find(|name| is_taken(name.text)).map(|name| name.span))
}

struct Redeclarations {
    first: Option<Span>,
}

impl Redeclarations {
    fn check<'a>(&mut self, statements: &[Statement<'a>], parameters: Vec<Name<'a>>) {
        let mut all = [all_names(statements), parameters].concat();
        all.sort_by_key(|name| name.span.start);
        let lexical: FxHashSet<&str> = lexical_names(statements).iter().map(|name| name.text).collect();
        let mut seen = FxHashSet::default();
        let repeated = all.into_iter().find(|name| lexical.contains(name.text) && !seen.insert(name.text));
        self.first = self.first.or(repeated.map(|name| name.span));
    }
}

impl<'a> Visit<'a> for Redeclarations {
    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        self.check(statements, Vec::new());
        walk::walk_statements(self, statements);
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        if let Some(body) = &function.body {
            self.check(&body.statements, parameter_names(&function.params));
        }
        walk::walk_function(self, function, flags);
    }
}
