//! Lowers `using` declarations, which Boa parses but never disposes.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::control::{Around, CAUGHT};
use super::variables::VariableId;
use super::{HELPERS, Rewriter};

const SCOPE: &str = "$_u$";
/// Carries values out of a `try` at the top level of a module.
const CARRIED: &str = "$_x$";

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
        let span = Span::new(statements[0].span().start, statements.last()?.span().end);
        if !statements.iter().any(Statement::is_module_declaration) {
            self.surround(span, disposing(Around::statements(), is_async));
            return Some(span);
        }
        // Imports and exports cannot stand in a `try`, so each statement that can throw gets one of its own.
        let around = Around::statements().then(&dispose(is_async)).after(&open_scope());
        self.surround(Span::new(statements[first].span().start, span.end), around.after(&format!(";let {CARRIED}")));
        self.guards_top_level = true;
        let failing = format!("{SCOPE}.fail({CAUGHT});{}", dispose(is_async));
        statements[first..].iter().for_each(|statement| self.guard_statement(statement, &failing));
        None
    }

    /// Runs `failing` if a statement at the top level of a module throws.
    fn guard_statement(&mut self, statement: &Statement<'a>, failing: &str) {
        let span = statement.span();
        let declaration = match statement {
            Statement::ExportDeclaration(export) => Some(&export.declaration),
            Statement::ExportDefaultDeclaration(export) => return self.guard_default_export(export, failing),
            other if other.is_module_declaration() => return,
            other => other.as_declaration(),
        };
        match declaration {
            Some(Declaration::FunctionDeclaration(_)) => {}
            Some(Declaration::VariableDeclaration(variables)) if !variables.kind.is_var() => {
                self.guard_variables(span.start, variables, failing);
            }
            Some(Declaration::ClassDeclaration(class)) => {
                self.surround(span, self.carrying_out("let", class.id.iter(), failing));
            }
            _ => self.surround(span, Around::statements().catching(failing)),
        }
    }

    /// Makes each declarator a statement, which may then use the ones before it through any function.
    fn guard_variables(&mut self, start: u32, variables: &VariableDeclaration<'a>, failing: &str) {
        let keyword = if variables.kind == VariableDeclarationKind::Let { "let" } else { "const" };
        let mut previous_end = None;
        for declarator in &variables.declarations {
            let mut around = match &declarator.id {
                // A closure in the value may assign it, so there must be only the one variable.
                BindingPattern::BindingIdentifier(name) if keyword == "let" => {
                    if let Some(value) = &declarator.init {
                        let Around { open, close } = Around::statements().catching(failing);
                        let target = self.name_text(VariableId::declared_by(name));
                        self.edits.wrap(Span::new(name.span.end, value.span().end), format!(";{open}{target}"), close);
                    }
                    Around::statements()
                }
                pattern => self.carrying_out(keyword, pattern.get_binding_identifiers().into_iter(), failing),
            };
            if let Some(end) = previous_end {
                self.edits.replace(Span::new(end, declarator.span.start), ";");
                around.open += &format!("{keyword} ");
            }
            let start = previous_end.map_or(start, |_| declarator.span.start);
            self.surround(Span::new(start, declarator.span.end), around);
            previous_end = Some(declarator.span.end);
        }
    }

    fn guard_default_export(&mut self, export: &ExportDefaultDeclaration<'a>, failing: &str) {
        let value = export.declaration.span();
        let (around, head) = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(_) => return,
            ExportDefaultDeclarationKind::ClassDeclaration(class) if class.id.is_some() => {
                let name = class.id.as_ref().map(|name| self.name_text(VariableId::declared_by(name)));
                self.detached_exports.extend(name.map(|name| format!("{name} as default")));
                (self.carrying_out("let", class.id.iter(), failing), String::new())
            }
            _ => {
                let around = Around { open: String::new(), close: "}".to_owned() };
                let around = around.catching(failing).then(&format!("export default {CARRIED}.default"));
                (around, format!("{CARRIED}={{default:"))
            }
        };
        self.surround(Span::new(export.span.start, value.end), around);
        self.edits.replace(Span::new(export.span.start, value.start), head);
    }

    /// Puts a declaration in a `try`, and declares its `names` once more after that.
    fn carrying_out<'n>(
        &self,
        keyword: &str,
        names: impl Iterator<Item = &'n BindingIdentifier<'a>>,
        failing: &str,
    ) -> Around
    where
        'a: 'n,
    {
        let names = Vec::from_iter(names.map(|name| self.name_text(VariableId::declared_by(name)))).join(",");
        let carried = Around::statements().then(&format!("{CARRIED}={{{names}}}"));
        carried.catching(failing).then(&format!("{keyword}{{{names}}}={CARRIED}"))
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
