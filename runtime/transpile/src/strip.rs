//! Erasing types. Every character that stays keeps its place, so stacks need no source map.

use oxc_allocator::{Allocator, Vec as ArenaVec};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use crate::Problem;
use crate::blanks::Blanks;

const MODIFIERS: [&str; 5] = ["public", "protected", "private", "readonly", "override"];
/// Tokens that would carry on the statement before them, if nothing stood between.
const CONTINUATIONS: [&str; 7] = ["(", "[", "`", "+", "-", "/", "<"];

/// `text` with spaces in place of its types. Syntax that would need new code is refused.
pub fn strip(text: &str) -> Result<String, Problem> {
    let allocator = Allocator::default();
    let mut eraser = Eraser { text: Blanks::new(text), problem: None };
    eraser.visit_program(&crate::parse(text, &allocator)?);
    eraser.problem.map_or_else(|| Ok(eraser.text.finish()), Err)
}

fn is_only_type(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::ImportDeclaration(import) => import.import_kind.is_type(),
        Statement::ExportAllDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportNamedDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportFromDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportDeclaration(export) => declares_only_type(&export.declaration),
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(_) => true,
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.body.is_none(),
            _ => false,
        },
        Statement::TSNamespaceExportDeclaration(_) => true,
        other => other.as_declaration().is_some_and(declares_only_type),
    }
}

fn declares_only_type(declaration: &Declaration<'_>) -> bool {
    match declaration {
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        Declaration::TSImportEqualsDeclaration(import) => import.import_kind.is_type(),
        Declaration::TSNamespaceDeclaration(namespace) => holds_only_types(namespace),
        other => other.declare(),
    }
}

fn holds_only_types(namespace: &TSNamespaceDeclaration<'_>) -> bool {
    namespace.kind == TSNamespaceDeclarationKind::Namespace
        && (namespace.declare
            || match &namespace.body {
                TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => holds_only_types(inner),
                TSNamespaceDeclarationBody::TSModuleBlock(block) => block.body.iter().all(is_only_type),
            })
}

fn is_only_type_member(member: &ClassElement<'_>) -> bool {
    match member {
        ClassElement::MethodDefinition(method) => method.value.body.is_none(),
        ClassElement::PropertyDefinition(field) => field.declare || field.r#type.is_abstract(),
        ClassElement::AccessorProperty(accessor) => accessor.r#type.is_abstract(),
        ClassElement::TSIndexSignature(_) => true,
        ClassElement::StaticBlock(_) => false,
    }
}

struct Eraser<'a> {
    text: Blanks<'a>,
    problem: Option<Problem>,
}

impl Eraser<'_> {
    fn refuse(&mut self, message: &str, span: Span) {
        self.problem.get_or_insert_with(|| Problem::unsupported(message, span));
    }

    fn needs_code(&mut self, construct: &str, span: Span) {
        self.refuse(&format!("TypeScript {construct} is not supported in strip-only mode"), span);
    }

    /// Blanks the first of `wanted` between two offsets, and returns where it was.
    fn blank_token(&mut self, start: u32, end: u32, wanted: &[&str]) -> Option<Span> {
        let mut tokens = self.text.tokens(start).take_while(|(span, _)| span.start < end);
        let (span, _) = tokens.find(|(_, token)| wanted.contains(token))?;
        self.text.blank(span);
        Some(span)
    }

    /// Blanks an item of a list, with the comma after it.
    fn blank_item(&mut self, item: Span) {
        self.text.blank(item);
        if let (comma, ",") = self.text.token_at(item.end) {
            self.text.blank(comma);
        }
    }

    /// Blanks `as T` or `satisfies T`. A type cannot be called or indexed from the next line, but an expression can.
    fn blank_assertion(&mut self, whole: Span, expression: &Expression<'_>) {
        let start = expression.span().end;
        self.text.blank(Span::new(start, whole.end));
        if matches!(self.text.token_at(whole.end).1, "(" | "[" | "`") {
            self.text.put(self.text.token_at(start).0.start, b';');
        }
    }

    /// Blanks a member's modifiers before its key, and its `?` or `!` after it.
    fn blank_marks(&mut self, member: Span, decorators: &[Decorator<'_>], key: &PropertyKey<'_>, is_marked: bool) {
        let mut start = decorators.last().map_or(member.start, |decorator| decorator.span.end);
        while let Some(modifier) = self.blank_token(start, key.span().start, &MODIFIERS) {
            start = modifier.end;
        }
        if is_marked {
            self.blank_token(key.span().end, member.end, &["?", "!"]);
        }
    }

    fn is_open_ended(&self, span: Span) -> bool {
        !self.text.text_of(span).ends_with(';')
    }
}

impl<'a> Visit<'a> for Eraser<'a> {
    fn visit_statements(&mut self, statements: &ArenaVec<'a, Statement<'a>>) {
        let mut follows_open_end = false;
        for statement in statements {
            let span = statement.span();
            if !is_only_type(statement) {
                walk::walk_statement(self, statement);
                follows_open_end = self.is_open_ended(span);
                continue;
            }
            self.text.blank(span);
            if follows_open_end && CONTINUATIONS.contains(&self.text.token_at(span.end).1) {
                self.text.put(span.start, b';');
            }
        }
    }

    /// One that is not in a list, such as the body of an `if`, has to leave a statement behind.
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if !is_only_type(statement) {
            return walk::walk_statement(self, statement);
        }
        self.text.blank(statement.span());
        self.text.put(statement.span().start, b';');
    }

    fn visit_ts_type_annotation(&mut self, annotation: &TSTypeAnnotation<'a>) {
        self.text.blank(annotation.span);
    }

    fn visit_ts_type_parameter_declaration(&mut self, parameters: &TSTypeParameterDeclaration<'a>) {
        self.text.blank(parameters.span);
    }

    fn visit_ts_type_parameter_instantiation(&mut self, arguments: &TSTypeParameterInstantiation<'a>) {
        self.text.blank(arguments.span);
    }

    fn visit_ts_as_expression(&mut self, assertion: &TSAsExpression<'a>) {
        self.visit_expression(&assertion.expression);
        self.blank_assertion(assertion.span, &assertion.expression);
    }

    fn visit_ts_satisfies_expression(&mut self, assertion: &TSSatisfiesExpression<'a>) {
        self.visit_expression(&assertion.expression);
        self.blank_assertion(assertion.span, &assertion.expression);
    }

    fn visit_ts_non_null_expression(&mut self, assertion: &TSNonNullExpression<'a>) {
        self.visit_expression(&assertion.expression);
        self.text.blank(Span::sized(assertion.span.end - 1, 1));
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        if declarator.definite {
            self.blank_token(declarator.span.start, declarator.span.end, &["!"]);
        }
        walk::walk_variable_declarator(self, declarator);
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        if let Some(this) = &function.this_param {
            self.blank_item(this.span);
        }
        walk::walk_function(self, function, flags);
    }

    /// No line may break after `async` or `return`, nor before `=>`, so a parenthesis moves over types that have one.
    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        walk::walk_arrow_function_expression(self, arrow);
        let list = arrow.params.span;
        if let Some(types) = &arrow.type_parameters
            && self.text.has_line_break(Span::new(types.span.start, list.start))
        {
            self.text.put(list.start, b' ');
            self.text.put(types.span.start, b'(');
        }
        if let Some(returns) = &arrow.return_type
            && self.text.has_line_break(Span::new(list.end, returns.span.end))
        {
            self.text.put(list.end - 1, b' ');
            self.text.put(returns.span.end - 1, b')');
        }
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        if parameter.accessibility.is_some() || parameter.readonly || parameter.r#override {
            self.needs_code("parameter property", parameter.span);
        }
        if parameter.optional {
            self.blank_token(parameter.pattern.span().end, parameter.span.end, &["?"]);
        }
        walk::walk_formal_parameter(self, parameter);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        walk::walk_class(self, class);
        let start = class.decorators.iter().fold(class.span.start, |start, decorator| start.max(decorator.span.end));
        if class.r#abstract {
            self.blank_token(start, class.body.span.start, &["abstract"]);
        }
        let Some(last) = class.implements.last() else { return };
        let heritage = class
            .heritage
            .as_ref()
            .map(|parent| parent.type_arguments.as_ref().map_or(parent.expression.span(), |arguments| arguments.span));
        let types = class.type_parameters.as_ref().map(|types| types.span);
        let start = heritage.or(types).or(class.id.as_ref().map(|id| id.span)).map_or(start, |before| before.end);
        if let Some(keyword) = self.blank_token(start, last.span.end, &["implements"]) {
            self.text.blank(keyword.merge(last.span));
        }
    }

    fn visit_class_body(&mut self, body: &ClassBody<'a>) {
        let mut follows_open_end = false;
        for member in &body.body {
            let span = member.span();
            if is_only_type_member(member) {
                self.text.blank(span)
            } else {
                self.visit_class_element(member)
            }
            if follows_open_end && self.text.is_blank(span.start) {
                self.text.put(span.start, b';');
            }
            follows_open_end = member.is_property() && !is_only_type_member(member) && self.is_open_ended(span);
        }
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        self.blank_marks(method.span, &method.decorators, &method.key, method.optional);
        walk::walk_method_definition(self, method);
    }

    fn visit_property_definition(&mut self, field: &PropertyDefinition<'a>) {
        self.blank_marks(field.span, &field.decorators, &field.key, field.optional || field.definite);
        walk::walk_property_definition(self, field);
        // Without its type, such a name would be a modifier of the next member.
        let is_modifier = matches!(self.text.text_of(field.key.span()), "get" | "set" | "static");
        if is_modifier && field.value.is_none() && self.text.is_blank(field.span.end - 1) {
            self.text.put(field.span.end - 1, b';');
        }
    }

    fn visit_accessor_property(&mut self, accessor: &AccessorProperty<'a>) {
        self.blank_marks(accessor.span, &accessor.decorators, &accessor.key, accessor.definite);
        walk::walk_accessor_property(self, accessor);
    }

    fn visit_import_specifier(&mut self, specifier: &ImportSpecifier<'a>) {
        if specifier.import_kind.is_type() {
            self.blank_item(specifier.span);
        }
    }

    fn visit_export_specifier(&mut self, specifier: &ExportSpecifier<'a>) {
        if specifier.export_kind.is_type() {
            self.blank_item(specifier.span);
        }
    }

    fn visit_ts_enum_declaration(&mut self, declaration: &TSEnumDeclaration<'a>) {
        self.needs_code("enum", declaration.span);
    }

    fn visit_ts_namespace_declaration(&mut self, namespace: &TSNamespaceDeclaration<'a>) {
        match namespace.kind {
            TSNamespaceDeclarationKind::Namespace => self.needs_code("namespace declaration", namespace.span),
            TSNamespaceDeclarationKind::Module => {
                let keyword = self.text.tokens(namespace.span.start).find(|(_, token)| *token == "module");
                let head = Span::new(keyword.map_or(namespace.span, |(span, _)| span).start, namespace.id.span.end);
                self.refuse("`module` keyword is not supported. Use `namespace` instead.", head);
            }
        }
    }

    fn visit_ts_import_equals_declaration(&mut self, import: &TSImportEqualsDeclaration<'a>) {
        self.needs_code("import equals declaration", import.span);
    }

    fn visit_ts_export_assignment(&mut self, export: &TSExportAssignment<'a>) {
        self.needs_code("export assignment", export.span);
    }

    fn visit_ts_type_assertion(&mut self, assertion: &TSTypeAssertion<'a>) {
        let message = "The angle-bracket syntax for type assertions, `<T>expr`, is not supported in type strip mode. \
                       Instead, use the 'as' syntax: `expr as T`.";
        self.refuse(message, assertion.span);
    }
}
