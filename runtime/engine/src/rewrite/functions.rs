//! The walk through functions and classes, and the edits to them.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::calls::VISIBLE_EVAL;
use super::contents::Contents;
use super::depth::{Checkpoint, Depth, Role};
use super::jumps::{Construct, Enclosing};
use super::nullish::{Presence, Region};
use super::variables::VariableId;
use super::{HELPERS, OBJECT, Rewriter, TEMPORARY};
use crate::source::{Form, FunctionLabel};

/// What is tracked for the function being walked.
#[derive(Default)]
pub(super) struct FunctionState<'a> {
    /// Its place in the source's list of functions. The top level has none.
    pub(super) index: Option<usize>,
    pub(super) can_return: bool,
    pub(super) is_strict: bool,
    pub(super) is_async: bool,
    pub(super) is_generator: bool,
    pub(super) is_derived_constructor: bool,
    pub(super) is_in_arrow_parameters: bool,
    pub(super) uses_temporary: bool,
    pub(super) uses_object: bool,
    /// Whether its parameters use the temporaries of the code around it. Its own would hide those, so it has none.
    pub(super) borrows_temporaries: bool,
    pub(super) this: This,
    pub(super) depth: Depth,
    /// From the outermost.
    pub(super) enclosing: Vec<Enclosing<'a>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct This {
    /// Whether it is always an object, as in a constructor or outside strict code.
    pub(super) is_object: bool,
    pub(super) presence: Presence,
    /// Through how many arrow functions it is reached, at most.
    pub(super) depth: Option<u32>,
}

/// What the code around a function says about it.
pub(super) struct Introduction {
    /// The end of the function.
    end: u32,
    /// The name for its stack frames, if that is more than its own name.
    label: Option<String>,
    role: Role,
}

#[derive(Default)]
pub(super) struct ClassState<'a> {
    name: Option<&'a str>,
    is_derived: bool,
}

fn role_of_key(key: &PropertyKey<'_>, is_accessor: bool) -> Role {
    if is_accessor { Role::Hook } else { Role::of_property(key.name().as_deref()) }
}

impl<'a> Rewriter<'a> {
    fn introduce(&mut self, function: Span, role: Role, label: Option<String>) {
        self.introduction = Some(Introduction { end: function.end, label, role });
    }

    pub(super) fn introduce_variable(&mut self, id: VariableId, value: &Expression<'a>) {
        if value.is_function() {
            self.introduce(value.span(), self.role_of_variable(id), None);
        }
    }

    pub(super) fn introduce_property(&mut self, property: &ObjectProperty<'a>) {
        if property.value.is_function() {
            let is_labelled = property.kind == PropertyKind::Init && !property.computed;
            let label = is_labelled.then(|| format!("Object.{}", self.text_of(property.key.span())));
            self.introduce(property.value.span(), role_of_key(&property.key, property.kind.is_accessor()), label);
        }
    }

    /// Boa leaves a function that is assigned to a property without a name.
    pub(super) fn introduce_assigned(&mut self, target: &MemberExpression<'a>, value: &Expression<'a>) {
        if value.is_function() {
            let label = self.text_of(target.span()).replace(".prototype.", ".");
            self.introduce(value.span(), Role::of_property(target.static_property_name()), Some(label));
        }
    }

    pub(super) fn walk_method(&mut self, method: &MethodDefinition<'a>) {
        self.visit_property_key(&method.key);
        self.edit_method_key(method);
        let (class, name) = (self.class.name.unwrap_or("Object"), self.text_of(method.key.span()));
        let label = match method.kind {
            MethodDefinitionKind::Constructor => format!("new {class}"),
            MethodDefinitionKind::Get => format!("get {name}"),
            MethodDefinitionKind::Set => format!("set {name}"),
            MethodDefinitionKind::Method if method.key.is_private_identifier() => name.to_owned(),
            MethodDefinitionKind::Method => format!("{class}.{name}"),
        };
        self.introduce(method.value.span, role_of_key(&method.key, method.kind.is_accessor()), Some(label));
        self.walk_function(&method.value, method.kind.is_constructor());
    }

    pub(super) fn walk_function(&mut self, function: &Function<'a>, is_constructor: bool) {
        let Some(body) = function.body.as_deref().filter(|_| !self.defer_function(function)) else { return };
        if let Some(name) = &function.id {
            self.edit_binding_name(name);
            if function.is_declaration() {
                self.introduce(function.span, self.role_of_variable(VariableId::declared_by(name)), None);
            } else if let Some(restore) = self.restore_name_text(Some(name)) {
                self.wrap(function.span, restore, ")");
            }
        }
        let outer = self.enter_function(function.span, &function.params, function.has_use_strict_directive());
        let (borrowings, called_at_once) = (self.borrowings, self.called_at_once);
        self.function.is_async = function.r#async;
        self.function.is_generator = function.generator;
        self.function.is_derived_constructor = is_constructor && self.class.is_derived;
        self.function.this.is_object = is_constructor || !self.function.is_strict;
        self.in_region(if function.is_declaration() { Region::Hoisted } else { Region::Later }, |rewriter| {
            rewriter.walk_parameters(&function.params, Some(body));
            rewriter.walk_function_body(body);
        });
        self.finish_body(body.span, self.epilogue(true));
        let form = match &function.id {
            Some(_) if !function.is_declaration() => Form::Named,
            _ if function.span.start == function.params.span.start => Form::Method,
            _ => Form::Function,
        };
        if !is_constructor && called_at_once != body.span.end {
            self.offer_stub((function.span, form), &function.params, body, borrowings);
        }
        self.function = outer;
    }

    pub(super) fn walk_arrow(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.edit_lone_parameter(&arrow.params);
        let outer = self.enter_function(arrow.span, &arrow.params, arrow.has_use_strict_directive());
        let (borrowings, called_at_once) = (self.borrowings, self.called_at_once);
        self.function.is_async = arrow.r#async;
        self.function.this = This { depth: None, ..outer.this };
        self.in_region(Region::Later, |rewriter| {
            rewriter.function.is_in_arrow_parameters = true;
            rewriter.walk_parameters(&arrow.params, arrow.get_function_body());
            rewriter.function.is_in_arrow_parameters = false;
            arrow.get_function_body().inspect(|body| rewriter.walk_function_body(body));
            arrow.get_expression().inspect(|body| rewriter.walk_concise_body(body));
        });
        let epilogue = self.epilogue(false);
        match &arrow.body {
            ArrowFunctionBody::FunctionBody(block) => self.finish_body(block.span, epilogue),
            _ if epilogue.is_empty() => {}
            expression => self.edits.enclose(expression.span(), "{return ", epilogue + "}"),
        }
        if let Some(body) = arrow.get_function_body().filter(|body| called_at_once != body.span.end) {
            self.offer_stub((arrow.span, Form::Arrow), &arrow.params, body, borrowings);
        }
        let inner = std::mem::replace(&mut self.function, outer);
        self.function.this.depth = self.function.this.depth.max(inner.this.depth.map(|depth| depth + 1));
    }

    /// Starts on a function, and returns the state to restore after it.
    fn enter_function(&mut self, span: Span, parameters: &FormalParameters<'a>, is_strict: bool) -> FunctionState<'a> {
        let introduction = self.introduction.take_if(|introduction| introduction.end == span.end);
        let (label, role) =
            introduction.map(|introduction| (introduction.label, introduction.role)).unwrap_or_default();
        self.functions.push(FunctionLabel { span, label: label.map(Into::into) });
        let leading = |index: usize| match &parameters.items.get(index)?.pattern {
            BindingPattern::BindingIdentifier(name) => Some(VariableId::declared_by(name)),
            _ => None,
        };
        let depth = Depth {
            role,
            function_end: span.end,
            leading_parameters: [leading(0), leading(1)],
            has_parameters: parameters.has_parameter(),
            ..Depth::default()
        };
        let state = FunctionState {
            index: Some(self.functions.len() - 1),
            can_return: true,
            is_strict: is_strict || self.function.is_strict,
            depth,
            ..FunctionState::default()
        };
        std::mem::replace(&mut self.function, state)
    }

    /// When a parameter has a default, Boa cannot start a `var` of the same name with the parameter's value. Such
    /// parameters get other names, and the body copies them.
    fn walk_parameters(&mut self, parameters: &FormalParameters<'a>, body: Option<&FunctionBody<'a>>) {
        let outer = self.renamed_parameters.len();
        let is_plain = parameters.iter_bindings().all(BindingPattern::is_binding_identifier)
            && parameters.items.iter().all(|parameter| parameter.initializer.is_none());
        if let Some(first) = body.and_then(|body| body.statements.first()).filter(|_| !is_plain) {
            for id in parameters
                .iter_bindings()
                .flat_map(BindingPattern::get_binding_identifiers)
                .map(VariableId::declared_by)
            {
                if self.facts[id].is_repeated {
                    let variable = &self.facts[id];
                    let in_body = if variable.is_renamed { self.name_text(id) } else { variable.name.to_owned() };
                    self.renamed_parameters.push(id);
                    self.edits.insert(first.span().start, format!(";var {in_body}={};", self.name_text(id)));
                }
            }
        }
        self.visit_formal_parameters(parameters);
        self.renamed_parameters.truncate(outer);
        self.function.borrows_temporaries = self.function.uses_temporary || self.function.uses_object;
        self.borrowings += u32::from(self.function.borrows_temporaries);
    }

    fn walk_function_body(&mut self, body: &FunctionBody<'a>) {
        let start = body.statements.first().map_or(body.span.end - 1, |first| first.span().start);
        self.probe_entry(start);
        if self.options.count_steps {
            self.edits.insert(start, format!(";{HELPERS}.poll();"));
        }
        self.walk_body(&body.statements);
    }

    /// Walks the statements of a function or of a whole text.
    pub(super) fn walk_body(&mut self, statements: &[Statement<'a>]) {
        let outer_layout = self.open_table(statements);
        self.function.depth.tail = statements.last().map(GetSpan::span).unwrap_or_default();
        self.walk_list(statements, |rewriter, statement| {
            if rewriter.function.can_return {
                rewriter.function.depth.checkpoint = Some(Checkpoint::Before(statement.span().start));
            }
            // What a derived constructor returns is checked only after its `catch` and `finally` blocks have had their
            // say.
            let is_checked_after = rewriter.function.is_derived_constructor
                && !statement.is_declaration()
                && !matches!(statement, Statement::ReturnStatement(_) | Statement::ExpressionStatement(_))
                && Contents::of_statement(statement).returns_value;
            if is_checked_after {
                let guard = Construct::Guarded { is_staged: true };
                rewriter.within(guard, statement.span(), |rewriter| rewriter.visit_statement(statement));
            } else {
                rewriter.visit_statement(statement);
            }
        });
        self.layout = outer_layout;
    }

    fn walk_concise_body(&mut self, body: &Expression<'a>) {
        if self.options.count_steps {
            self.wrap(body.span(), format!("({HELPERS}.poll(),"), ")");
        }
        self.probe_concise_body(body);
        self.function.depth.checkpoint = Some(Checkpoint::Expression(body.span()));
        self.function.depth.tail = body.without_parentheses().span();
        self.note_returned_text(body);
        self.visit_bare(body);
    }

    /// What must be added to the body of the function just walked.
    ///
    /// The temporaries are declared there, where they live in registers. And Boa keeps a function's `this` for its
    /// arrow functions only if one that stands directly in it uses it, so that in an arrow within an arrow it is lost.
    pub(super) fn epilogue(&self, has_own_this: bool) -> String {
        let function = &self.function;
        let parts = [
            (function.uses_temporary && !function.borrows_temporaries, format_args!(";var {TEMPORARY}")),
            (function.uses_object && !function.borrows_temporaries, format_args!(";var {OBJECT}")),
            (has_own_this && function.this.depth > Some(1), format_args!(";if(0)()=>this")),
        ];
        parts.iter().filter(|(is_needed, _)| *is_needed).map(|(_, text)| text.to_string()).collect()
    }

    fn finish_body(&mut self, body: Span, epilogue: String) {
        if !epilogue.is_empty() {
            self.edits.insert(body.end - 1, epilogue);
        }
    }

    pub(super) fn note_this(&mut self) {
        self.function.this.depth = self.function.this.depth.max(Some(0));
    }

    pub(super) fn walk_class(&mut self, class: &Class<'a>) {
        self.functions.push(FunctionLabel { span: class.span, label: None });
        if let Some(name) = &class.id {
            self.facts[VariableId::declared_by(name)].is_renamed |=
                class.is_expression() && matches!(name.name.as_str(), "async" | "of");
            self.edit_binding_name(name);
        }
        // Boa keeps no source text for classes, so each one reports its extent when it is defined.
        let mut announcement =
            self.restore_name_text(class.id.as_ref()).map(|call| call + "this);").unwrap_or_default();
        if self.options.is_user_code {
            announcement +=
                &format!("{HELPERS}.define(this,{},{},{})", self.source_id, class.span.start, class.span.end);
        }
        if !announcement.is_empty() {
            self.edits.insert(class.body.span.start + 1, format!("static{{{announcement}}}"));
        }
        let state = ClassState { name: class.name().map(|name| name.as_str()), is_derived: class.heritage.is_some() };
        let outer = std::mem::replace(&mut self.class, state);
        let was_strict = std::mem::replace(&mut self.function.is_strict, true);
        class.heritage_expression().inspect(|parent| self.walk_operand(parent));
        if self.hides_eval(|rewriter| walk::walk_class_body(rewriter, &class.body)) {
            let field = format!(";static[({VISIBLE_EVAL},\"$_e$\")];static{{delete this.$_e$}}");
            self.edits.insert(class.body.span.start + 1, field);
        }
        self.class = outer;
        self.function.is_strict = was_strict;
    }

    pub(super) fn walk_field(&mut self, field: &PropertyDefinition<'a>) {
        self.edit_field_name(field);
        self.visit_property_key(&field.key);
        let Some(value) = &field.value else { return };
        if value.is_function() {
            self.introduce(value.span(), role_of_key(&field.key, false), None);
        }
        let checkpoint =
            Some(Checkpoint::Expression(value.span())).filter(|_| !value.is_anonymous_function_definition());
        let depth = Depth { role: Role::Called, has_parameters: true, checkpoint, ..Depth::default() };
        let outer = std::mem::replace(&mut self.function.depth, depth);
        self.in_class_code(|rewriter| rewriter.visit_bare(value));
        self.function.depth = outer;
        self.move_into_method(field, value);
    }

    /// Walks a field's value or a static block, whose `this` is not that of the function around the class.
    pub(super) fn in_class_code(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.function.this, This { is_object: true, ..This::default() });
        let temporaries = (self.function.uses_temporary, self.function.uses_object);
        (self.function.uses_temporary, self.function.uses_object) = (false, false);
        self.in_region(Region::Later, walk);
        self.borrowings += u32::from(self.function.uses_temporary || self.function.uses_object);
        self.function.this = outer;
        (self.function.uses_temporary, self.function.uses_object) = temporaries;
    }

    /// In a field's initialiser Boa gives `super` the wrong object, so the initialiser moves into a method.
    fn move_into_method(&mut self, field: &PropertyDefinition<'a>, value: &Expression<'a>) {
        if !Contents::of_expression(value).uses_super {
            return;
        }
        let method = format!("#$_f{}", field.span.start);
        let modifier = if field.r#static { "static " } else { "" };
        // A property of the same name gives an anonymous function the name that the field would have.
        let key = if field.computed { "" } else { self.text_of(field.key.span()).trim_matches(['"', '\'']) };
        self.edits.enclose(
            value.span(),
            format!("this.{method}();{modifier}{method}(){{if(0)()=>this;return{{\"{key}\":"),
            format!("}}[\"{key}\"]}}"),
        );
    }
}
