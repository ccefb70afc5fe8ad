//! Edits to functions, classes and the names in them.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::names::{function_names, lexical_names, parameter_names, var_names};
use super::{FunctionState, HELPERS, Rewriter, TEMPORARY};
use crate::source::FunctionLabel;

const RENAMED: &str = "$_n$";

#[derive(Default)]
pub(super) struct ClassState<'a> {
    pub(super) name: Option<&'a str>,
    pub(super) is_derived: bool,
}

impl<'a> Rewriter<'a> {
    /// Boa reserves `using`, which JavaScript does not.
    pub(super) fn is_renamed(&self, name: Span) -> bool {
        let name = self.text_of(name);
        name == "using" || self.renamed_parameters.contains(&name)
    }

    pub(super) fn edit_name(&mut self, name: Span) {
        if self.is_renamed(name) {
            self.edits.replace(name, format!("{RENAMED}{}", self.text_of(name)));
        }
    }

    /// Spells out the key of `{ name }` before the variable is renamed.
    pub(super) fn expand_shorthand(&mut self, name: Span, separator: &str) {
        if self.is_renamed(name) || super::grammar::is_false_keyword(self.text_of(name)) {
            self.edits.insert(name.start, format!("{}{separator}", self.text_of(name)));
        }
    }

    pub(super) fn label_function(&mut self, function: Span, label: impl FnOnce() -> String) {
        self.next_label = Some((function.end, label()));
    }

    pub(super) fn label_method(&mut self, method: &MethodDefinition<'a>) {
        let (class, name) = (self.class.name.unwrap_or("Object"), self.text_of(method.key.span()));
        self.label_function(method.value.span, || match method.kind {
            MethodDefinitionKind::Constructor => format!("new {class}"),
            MethodDefinitionKind::Get => format!("get {name}"),
            MethodDefinitionKind::Set => format!("set {name}"),
            MethodDefinitionKind::Method if name.starts_with('#') => name.to_owned(),
            MethodDefinitionKind::Method => format!("{class}.{name}"),
        });
    }

    /// Boa leaves a function that is assigned to a property without a name.
    pub(super) fn label_assigned_function(&mut self, assignment: &AssignmentExpression<'a>) {
        if assignment.right.is_function() && assignment.left.is_member_expression() {
            let target = self.text_of(assignment.left.span());
            self.label_function(assignment.right.span(), || target.replace(".prototype.", "."));
        }
    }

    /// Starts on a function, and returns the state to restore after it.
    pub(super) fn enter_function(&mut self, span: Span, body: Option<&FunctionBody<'a>>) -> FunctionState<'a> {
        let label = self.next_label.take_if(|(end, _)| *end == span.end).map(|(_, label)| label.into());
        self.functions.push(FunctionLabel { span, label });
        let is_strict = self.function.is_strict || body.is_some_and(FunctionBody::has_use_strict_directive);
        std::mem::replace(&mut self.function, FunctionState { is_strict, ..FunctionState::default() })
    }

    /// What must be added to the body of the function just walked.
    ///
    /// The temporary is declared there, where it lives in a register. And Boa keeps a function's `this` for its arrow
    /// functions only if one that stands directly in it uses it, so that in an arrow within an arrow it is lost.
    pub(super) fn epilogue(&self, has_own_this: bool) -> String {
        let declaration = if self.function.uses_temporary { format!(";var {TEMPORARY}") } else { String::new() };
        let keeps_this = has_own_this && self.function.this_depth > Some(1);
        declaration + if keeps_this { ";if(0)()=>this" } else { "" }
    }

    pub(super) fn leave_function(&mut self, body: Span, outer: FunctionState<'a>) {
        self.finish_body(body, self.epilogue(true));
        self.function = outer;
    }

    pub(super) fn leave_arrow(&mut self, body: &ArrowFunctionBody<'a>, outer: FunctionState<'a>) {
        let epilogue = self.epilogue(false);
        match body {
            ArrowFunctionBody::FunctionBody(block) => self.finish_body(block.span, epilogue),
            _ if epilogue.is_empty() => {}
            expression => self.edits.enclose(expression.span(), "{return ", epilogue + "}"),
        }
        let inner = std::mem::replace(&mut self.function, outer);
        self.function.this_depth = self.function.this_depth.max(inner.this_depth.map(|depth| depth + 1));
    }

    fn finish_body(&mut self, body: Span, epilogue: String) {
        if !epilogue.is_empty() {
            self.edits.insert(body.end - 1, epilogue);
        }
    }

    /// When a parameter has a default, Boa cannot start a `var` of the same name with the parameter's value. Such
    /// parameters get other names, and the body copies them.
    pub(super) fn separate_parameters(
        &mut self,
        parameters: &FormalParameters<'a>,
        body: &FunctionBody<'a>,
    ) -> Vec<&'a str> {
        let Some(first) = body.statements.first() else { return Vec::new() };
        if !self.text_of(parameters.span).contains(['=', '[']) {
            return Vec::new();
        }
        let texts = |names: Vec<Span>| names.into_iter().map(|name| self.text_of(name)).collect::<Vec<_>>();
        let (variables, functions) = (texts(var_names(&body.statements)), texts(function_names(&body.statements)));
        let mut repeated = texts(parameter_names(parameters));
        repeated.retain(|name| {
            variables.contains(name) && !functions.contains(name) && !self.renamed_parameters.contains(name)
        });
        for name in &repeated {
            self.edits.insert(first.span().start, format!("var {name}={RENAMED}{name};"));
        }
        repeated
    }

    /// Boa keeps no source text for classes, so each one reports its extent when it is defined.
    pub(super) fn record_class(&mut self, class: &Class<'a>) {
        self.functions.push(FunctionLabel { span: class.span, label: None });
        if self.options.is_user_code {
            let (source, Span { start, end, .. }) = (self.source_id, class.span);
            self.edits
                .insert(class.body.span.start + 1, format!("static{{{HELPERS}.define(this,{source},{start},{end})}}"));
        }
    }

    /// In a field's initialiser Boa gives `super` the wrong object, so the initialiser moves into a method.
    pub(super) fn move_into_method(&mut self, field: &PropertyDefinition<'a>, value: &Expression<'a>) {
        if !mentions(self.text_of(value.span()), "super") {
            return;
        }
        let method = format!("#$_f{}", field.span.start);
        let modifier = if field.r#static { "static " } else { "" };
        // A property of the same name gives an anonymous function the name that the field would have.
        let key = if field.computed { "" } else { self.text_of(field.key.span()).trim_matches(['"', '\'']) };
        self.edits.wrap(
            value.span(),
            format!("this.{method}();{modifier}{method}(){{return{{\"{key}\":"),
            format!("}}[\"{key}\"]}}"),
        );
    }

    /// Boa checks that a local is initialised only while compiling, and so misses a `case` that jumps over the
    /// declaration. A variable that a closure mentions is checked when it is read.
    pub(super) fn check_skipped_declarations(&mut self, switch: &SwitchStatement<'a>) {
        for case in &switch.cases {
            let later = self.text_of(Span::new(case.span.end, switch.span.end));
            for name in lexical_names(&case.consequent) {
                let text = self.text_of(name);
                if mentions(later, text) && !self.is_renamed(name) {
                    self.edits.insert(case.span.end, format!(";void(()=>{text});"));
                }
            }
        }
    }
}

fn mentions(text: &str, name: &str) -> bool {
    let is_part = crate::source::is_identifier_part;
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part))
}
