//! What a REPL needs to know about a line of input.

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::outline::first_top_level_await;
use super::parse::{MISSING_PARENTHESIS, UNEXPECTED_END};
use super::{Edits, Goal, parse};
use crate::rewrite::bound_names;

/// Whether `source` is wrong only because it stops too early, so that another line could complete it.
pub fn is_incomplete(source: &str) -> bool {
    let allocator = Allocator::default();
    let stops_early = |goal| {
        parse(&allocator, source, goal).err().map(|problem| {
            let rest = source.get(problem.span.start as usize..).unwrap_or_default();
            let is_open_token = rest.starts_with("/*") || is_continued_string(rest);
            let is_at_end = rest.trim().is_empty();
            problem.message == UNEXPECTED_END || (problem.message == MISSING_PARENTHESIS && is_at_end) || is_open_token
        })
    };
    // The input may use `await` or sloppy syntax, and no one goal allows both.
    match (stops_early(Goal::Script), stops_early(Goal::Module)) {
        (Some(as_script), Some(as_module)) => as_script || as_module,
        _ => false,
    }
}

fn is_continued_string(rest: &str) -> bool {
    rest.starts_with(['"', '\'']) && rest.trim_end_matches(['\n', '\r']).ends_with('\\')
}

/// Turns input with a top-level `await` into a script whose value is a promise of `{ value }`, the value of its last
/// expression. Its declarations outlast it, though a `const` becomes a `let`.
///
/// `None` means that the input has no such `await`, or does not parse, and should be run as it is.
pub fn wrap_top_level_await(source: &str) -> Option<String> {
    let allocator = Allocator::default();
    let program = parse(&allocator, source, Goal::Module).ok()?;
    let mut hoister = Hoister { source, edits: Edits::default(), head: String::new() };
    for statement in &program.body {
        hoister.hoist_top_level(statement);
    }
    if first_top_level_await(&program).is_none() || program.body.iter().any(Statement::is_module_declaration) {
        return None;
    }
    let Hoister { mut edits, head, .. } = hoister;
    if let Some(Statement::ExpressionStatement(last)) = program.body.last() {
        edits.enclose(last.expression.span(), "return{__proto__:null,value:(", ")}");
    }
    Some(edits.apply(source, &format!("{head}(async()=>{{"), "\n;return{__proto__:null}})()").0)
}

/// Moves declarations out of the function that will wrap the input, leaving assignments.
struct Hoister<'a> {
    source: &'a str,
    edits: Edits,
    head: String,
}

impl<'a> Hoister<'a> {
    fn declare(&mut self, keyword: &str, name: Span) {
        self.head.push_str(&format!("{keyword} {};", name.source_text(self.source)));
    }

    fn hoist_top_level(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::VariableDeclaration(declaration)
                if declaration.kind.is_lexical() && !declaration.kind.is_using() =>
            {
                self.hoist(declaration, "let");
                walk::walk_variable_declaration(self, declaration);
            }
            Statement::ClassDeclaration(class) => {
                if let Some(name) = &class.id {
                    self.declare("let", name.span);
                    self.edits.wrap(class.span, format!("{}=", name.name), ";");
                }
                self.visit_class(class);
            }
            Statement::FunctionDeclaration(function) => {
                if let Some(name) = &function.id {
                    self.declare("var", name.span);
                    self.edits.insert(0, format!("globalThis.{0}={0};", name.name));
                }
            }
            _ => self.visit_statement(statement),
        }
    }

    fn declare_all(&mut self, declaration: &VariableDeclaration<'a>, keyword: &str) -> Option<Span> {
        for name in declaration.declarations.iter().flat_map(|declarator| bound_names(&declarator.id)) {
            self.declare(keyword, name);
        }
        Some(Span::new(declaration.declarations.first()?.span.start, declaration.declarations.last()?.span.end))
    }

    fn hoist(&mut self, declaration: &VariableDeclaration<'a>, keyword: &str) {
        if let Some(declarators) = self.declare_all(declaration, keyword) {
            self.edits.replace(Span::new(declaration.span.start, declarators.start), "void");
            self.edits.wrap(declarators, "(", ")");
        }
    }
}

impl<'a> Visit<'a> for Hoister<'a> {
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_static_block(&mut self, _: &StaticBlock<'a>) {}

    fn visit_for_statement_left(&mut self, left: &ForStatementLeft<'a>) {
        match left {
            ForStatementLeft::VariableDeclaration(declaration) if declaration.kind.is_var() => {
                if let Some(declarators) = self.declare_all(declaration, "var") {
                    self.edits.replace(Span::new(declaration.span.start, declarators.start), "");
                }
            }
            _ => walk::walk_for_statement_left(self, left),
        }
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        if declaration.kind.is_var() {
            self.hoist(declaration, "var");
        }
        walk::walk_variable_declaration(self, declaration);
    }
}
