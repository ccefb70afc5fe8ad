//! Lowers `using` declarations, which Boa parses but never disposes.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::control::{Around, CAUGHT};
use super::variables::VariableId;
use super::{HELPERS, Rewriter};

const SCOPE: &str = "$_u$";

pub(super) fn as_using<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s VariableDeclaration<'a>> {
    match statement {
        Statement::VariableDeclaration(declaration) if declaration.kind.is_using() => Some(declaration),
        _ => None,
    }
}

fn open_scope() -> String {
    format!("const {SCOPE}={HELPERS}.disposal().open()")
}

fn dispose(is_async: bool) -> String {
    let awaited = format!("while({SCOPE}.next())try{{await {SCOPE}.result}}catch({CAUGHT}){{{SCOPE}.fail({CAUGHT})}}");
    format!("{}{SCOPE}.finish()", if is_async { &awaited } else { "" })
}

/// Opens a scope for resources before some statements, and disposes them however the statements end.
fn disposing(statements: Around, is_async: bool) -> Around {
    statements.catching(&format!("{SCOPE}.fail({CAUGHT})")).finally(&dispose(is_async)).after(&open_scope())
}

fn register(kind: VariableDeclarationKind) -> String {
    format!("{SCOPE}.{}(", if kind.is_await() { "useAsync" } else { "use" })
}

impl<'a> Rewriter<'a> {
    /// Disposes the resources that `statements` declare when they end. Like the other methods here, it returns the
    /// span that it has put under a `finally`.
    pub(super) fn dispose_after(&mut self, statements: &[Statement<'a>]) -> Option<Span> {
        let first = statements.iter().position(|statement| as_using(statement).is_some())?;
        let is_async = statements.iter().filter_map(as_using).any(|declaration| declaration.kind.is_await());
        let end = statements.last()?.span().end;
        match statements.iter().rposition(Statement::is_module_declaration) {
            // Imports and exports cannot stand in a `try`. A module that has them later disposes only if it completes.
            Some(last) if last > first => {
                let around = Around::statements().then(&dispose(is_async)).after(&open_scope());
                self.surround(Span::new(statements[first].span().start, end), around);
                None
            }
            last => {
                let span = Span::new(statements[last.map_or(0, |last| last + 1)].span().start, end);
                self.surround(span, disposing(Around::statements(), is_async));
                Some(span)
            }
        }
    }

    pub(super) fn edit_using(&mut self, declaration: &VariableDeclaration<'a>) {
        let Some(first) = declaration.declarations.first().filter(|_| declaration.kind.is_using()) else { return };
        self.edits.replace(Span::new(declaration.span.start, first.span.start), "const ");
        for declarator in &declaration.declarations {
            if let Some((name, value)) = declarator.id.get_binding_identifier().zip(declarator.init.as_ref()) {
                self.wrap(value.span(), register(declaration.kind), ")");
                self.name_after(VariableId::declared_by(name), value);
            }
        }
    }

    pub(super) fn dispose_after_loop(&mut self, statement: &ForStatement<'a>) -> Option<Span> {
        let ForStatementInit::VariableDeclaration(declaration) = statement.init.as_ref()? else { return None };
        let span = declaration.kind.is_using().then(|| self.with_own_labels(statement.span))?;
        self.surround(span, disposing(Around::statements(), declaration.kind.is_await()).in_block());
        Some(span)
    }

    pub(super) fn dispose_after_iteration(&mut self, statement: &ForOfStatement<'a>) -> Option<Span> {
        let ForStatementLeft::VariableDeclaration(declaration) = &statement.left else { return None };
        let declarator = declaration.declarations.first().filter(|_| declaration.kind.is_using())?;
        let resource = self.name_text(VariableId::declared_by(declarator.id.get_binding_identifier()?));
        let registered = Around::statements().after(&format!("{}{resource})", register(declaration.kind)));
        self.surround(statement.body.span(), disposing(registered, declaration.kind.is_await()).in_block());
        Some(statement.body.span())
    }
}
