//! The walk through lists of statements and the declarations in them, and the edits to those.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::names::declared_by;
use super::nullish::Region;
use super::tables::Home;
use super::variables::VariableId;
use super::{HELPERS, RENAMED, Rewriter};

/// Whether a statement leaves the completion value of a script as it was.
fn has_no_value(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.iter().all(has_no_value),
        other => other.is_declaration() || matches!(other, Statement::EmptyStatement(_)),
    }
}

fn declared_function<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Function<'a>> {
    match statement {
        Statement::FunctionDeclaration(function) => Some(function),
        Statement::ExportDeclaration(export) => match &export.declaration {
            Declaration::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn walk_list(&mut self, statements: &[Statement<'a>], mut walk: impl FnMut(&mut Self, &Statement<'a>)) {
        self.restore_function_names(statements);
        let disposing = self.dispose_after(statements);
        self.guarded(disposing, false, |rewriter| {
            for statement in statements {
                let start = statement.span().start;
                rewriter.statement_start = Some(start);
                // This could not continue the line before it as that was written, but might as it is edited.
                if rewriter.text[start as usize..].starts_with(['(', '[', '`', '+', '-', '/']) {
                    rewriter.protect_statement(start);
                }
                walk(rewriter, statement);
            }
        });
    }

    fn restore_function_names(&mut self, statements: &[Statement<'a>]) {
        for statement in statements {
            if let Some(function) = declared_function(statement)
                && let Some((restore, name)) = self.restore_name_text(function.id.as_ref()).zip(function.name())
            {
                self.edits.insert(statements[0].span().start, format!(";{restore}{RENAMED}{name});"));
            }
        }
    }

    pub(super) fn walk_variables(&mut self, declaration: &VariableDeclaration<'a>) {
        self.edit_using(declaration);
        self.assign_slots(declaration);
        self.edit_leading_commas(declaration);
        for declarator in &declaration.declarations {
            let id = declarator.id.get_binding_identifier().map(VariableId::declared_by);
            if let Some(value) = &declarator.init {
                self.edit_binding(&declarator.id, value);
                self.bare = value.span();
                match id {
                    Some(id) => {
                        self.introduce_variable(id, value);
                        self.visit_expression(value);
                        self.learn_assignment(id, Some(value));
                    }
                    None => self.walk_operand(value),
                }
            }
            if id.is_none_or(|id| self.facts[id].home == Home::Scope) {
                if declarator.init.is_some() {
                    self.initialised = declarator.id.span();
                }
                let outer = std::mem::replace(&mut self.declares_var, declaration.kind.is_var());
                self.visit_binding_pattern(&declarator.id);
                self.declares_var = outer;
            }
        }
    }

    /// In a function that is strict only by inheritance, Boa gives the functions of a block a `var` each, which hides
    /// any outer variable. A `let` of that name around `block` prevents it. `subject` must not be affected by that.
    pub(super) fn confine_functions<'s>(
        &mut self,
        block: Span,
        subject: &str,
        statements: impl IntoIterator<Item = &'s Statement<'a>>,
    ) where
        'a: 's,
    {
        let functions = statements.into_iter().filter_map(|statement| declared_function(statement)?.id.as_ref());
        let confined = functions.filter(|name| self.function.is_strict && !subject.contains(name.name.as_str()));
        let names = Vec::from_iter(confined.map(|name| self.name_text(VariableId::declared_by(name))));
        if !names.is_empty() {
            self.edits.wrap(block, format!("{{let {};", names.join(",")), "}");
        }
    }

    /// Boa checks that a local is initialised only while compiling, and so misses a `case` that jumps over the
    /// declaration. A variable that a closure mentions is checked when it is read, except that Boa keeps a copy of a
    /// `const` in a register unless a pattern declares it.
    pub(super) fn walk_case(&mut self, case: &SwitchCase<'a>) {
        for statement in &case.consequent {
            let mut bindings = Vec::from_iter(match statement {
                Statement::ClassDeclaration(class) => class.id.as_ref(),
                _ => None,
            });
            if let Statement::VariableDeclaration(declaration) = statement
                && !declaration.kind.is_var()
            {
                bindings.extend(declaration.declarations.iter().flat_map(|each| each.id.get_binding_identifiers()));
                if declaration.kind.is_const() {
                    declaration
                        .declarations
                        .iter()
                        .for_each(|declarator| self.declare_by_pattern(declarator, case.span));
                }
            }
            for id in bindings.into_iter().map(VariableId::declared_by) {
                if self.facts[id].last_use >= case.span.end {
                    self.edits.insert(case.span.end, format!(";void(()=>{});", self.name_text(id)));
                }
            }
        }
        self.in_region(Region::Branch, |rewriter| {
            case.test.as_ref().inspect(|test| rewriter.in_region(Region::Branch, |rewriter| rewriter.visit_bare(test)));
            rewriter.visit_statements(&case.consequent);
        });
    }

    fn declare_by_pattern(&mut self, declarator: &VariableDeclarator<'a>, case: Span) {
        if let (BindingPattern::BindingIdentifier(name), Some(value)) = (&declarator.id, &declarator.init)
            && self.facts[VariableId::declared_by(name)].last_use >= case.end
        {
            self.edits.wrap(name.span, format!("{{\"{}\":", name.name), "}");
            self.edits.wrap(value.span(), format!("{{\"{}\":", name.name), "}");
        }
    }

    /// Exports what a declaration declares from a list at the end of the module, if the declaration is put in a `try`
    /// or if Boa may be shown other names in it.
    pub(super) fn edit_export(&mut self, export: &ExportDeclaration<'a>) {
        let names = declared_by(&export.declaration);
        let has_pattern = matches!(&export.declaration, Declaration::VariableDeclaration(variables)
            if variables.declarations.iter().any(|declarator| declarator.id.is_destructuring_pattern()));
        if self.guards_top_level || has_pattern || names.iter().any(|(name, _)| name.text == "using") {
            self.edits.replace(Span::new(export.span.start, export.declaration.span().start), "");
            self.detached_exports.extend(names.iter().map(|(name, _)| export_specifier(name.text)));
        }
    }

    pub(super) fn edit_export_list(&mut self, export: &ExportNamedDeclaration<'a>) {
        for specifier in export.specifiers.iter().filter(|specifier| specifier.local.name() == "using") {
            let local = specifier.local.span();
            let is_shorthand = local == specifier.span;
            self.edits.replace(local, if is_shorthand { export_specifier("using") } else { format!("{RENAMED}using") });
        }
    }

    /// After `export default async` Boa expects `function`, and it names an exported class `default` even over a static
    /// member called `name`.
    pub(super) fn edit_default_export(&mut self, value: &Expression<'a>) {
        if matches!(value, Expression::ArrowFunctionExpression(arrow) if arrow.r#async) {
            self.parenthesize(value.span());
        } else if let Expression::ClassExpression(class) = value.without_parentheses()
            && class
                .body
                .body
                .iter()
                .any(|member| member.r#static() && member.static_name().is_some_and(|key| key == "name"))
        {
            self.wrap(value.span(), "(0,", ")");
        }
    }

    /// Any call wipes the value that a script is to complete with, so one that comes before declarations is put aside.
    /// Returns the text that ends the script.
    pub(super) fn keep_completion_value(&mut self, statements: &[Statement<'a>]) -> String {
        let last_valued = statements.iter().rposition(|statement| !has_no_value(statement));
        let Some(Statement::ExpressionStatement(last)) = last_valued.map(|last| &statements[last]) else {
            return String::new();
        };
        self.completion = Some(last.span);
        if statements.last().map(GetSpan::span) == self.completion {
            return String::new();
        }
        self.wrap(last.expression.span(), format!("{HELPERS}.keep({},(", self.source_id), "))");
        format!("\n;{HELPERS}.kept({})", self.source_id)
    }
}

fn export_specifier(name: &str) -> String {
    if name == "using" { format!("{RENAMED}using as using") } else { name.to_owned() }
}
