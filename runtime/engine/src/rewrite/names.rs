//! The names that declarations bind.

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashSet;

use crate::source::{Goal, Source, parse};

pub(crate) fn bound_names(pattern: &BindingPattern<'_>) -> Vec<Span> {
    pattern.get_binding_identifiers().iter().map(|name| name.span).collect()
}

pub(super) fn declared_names(declaration: &VariableDeclaration<'_>) -> Vec<Span> {
    declaration.declarations.iter().flat_map(|declarator| bound_names(&declarator.id)).collect()
}

pub(super) fn parameter_names(parameters: &FormalParameters<'_>) -> Vec<Span> {
    let rest = parameters.rest.iter().map(|rest| &rest.rest.argument);
    parameters.items.iter().map(|parameter| &parameter.pattern).chain(rest).flat_map(bound_names).collect()
}

/// The names that `let`, `const` and `class` declare directly in `statements`.
pub(crate) fn lexical_names(statements: &[Statement<'_>]) -> Vec<Span> {
    let names_of = |statement: &Statement<'_>| match statement {
        Statement::VariableDeclaration(declaration) if !declaration.kind.is_var() => declared_names(declaration),
        Statement::ClassDeclaration(class) => class.id.iter().map(|name| name.span).collect(),
        _ => Vec::new(),
    };
    statements.iter().flat_map(names_of).collect()
}

/// The names that `var` declares anywhere in `statements`, outside nested functions.
pub(super) fn var_names(statements: &[Statement<'_>]) -> Vec<Span> {
    struct Collector(Vec<Span>);
    impl<'a> Visit<'a> for Collector {
        fn visit_expression(&mut self, _: &Expression<'a>) {}
        fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
        fn visit_class(&mut self, _: &Class<'a>) {}
        fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
            if declaration.kind.is_var() {
                self.0.extend(declared_names(declaration));
            }
        }
    }
    let mut collector = Collector(Vec::new());
    statements.iter().for_each(|statement| collector.visit_statement(statement));
    collector.0
}

pub(super) fn function_names(statements: &[Statement<'_>]) -> Vec<Span> {
    let name_of = |statement: &Statement<'_>| match statement {
        Statement::FunctionDeclaration(function) => function.id.as_ref().map(|name| name.span),
        _ => None,
    };
    statements.iter().filter_map(name_of).collect()
}

/// The declaration that repeats a lexical name, which Boa reports without saying which.
///
/// `is_global` tells whether the realm has a name already.
pub(crate) fn find_redeclaration(source: &Source, is_global: &dyn Fn(&str) -> bool) -> Option<Span> {
    let allocator = Allocator::default();
    let text = source.original();
    let goal = if source.is_module { Goal::Module } else { Goal::FunctionBody(&[]) };
    let program = parse(&allocator, text, goal).ok()?;
    let mut finder = Redeclarations { text, first: None };
    finder.visit_program(&program);
    let is_taken = |name: &str| match &source.wrapper {
        Some(wrapper) => wrapper.split(['(', ',', ' ', ')']).any(|parameter| parameter == name),
        None => is_global(name),
    };
    let top_level = [lexical_names(&program.body), var_names(&program.body), function_names(&program.body)].concat();
    finder.first.or_else(|| top_level.into_iter().find(|name| is_taken(name.source_text(text))))
}

struct Redeclarations<'a> {
    text: &'a str,
    first: Option<Span>,
}

impl Redeclarations<'_> {
    fn check(&mut self, statements: &[Statement<'_>], parameters: Vec<Span>) {
        let lexical = lexical_names(statements);
        let mut all = [lexical.clone(), var_names(statements), function_names(statements), parameters].concat();
        all.sort_by_key(|name| name.start);
        let lexical: FxHashSet<&str> = lexical.iter().map(|name| name.source_text(self.text)).collect();
        let mut seen = FxHashSet::default();
        let repeated = all.into_iter().find(|name| {
            let name = name.source_text(self.text);
            lexical.contains(name) && !seen.insert(name)
        });
        self.first = self.first.or(repeated);
    }
}

impl<'a> Visit<'a> for Redeclarations<'a> {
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
