//! What a sample needs to know of a text beyond Boa's positions: where statements start, and which watch the clock.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::Pace;
use crate::source::is_identifier_part;

/// What code has in it that reads a clock.
const CLOCKS: [&str; 6] = ["now(", "new Date", "hrtime", "uptime(", "cpuUsage(", "CpuUsage("];
/// A function that reads a clock stands for one, if it is no longer than this.
const LONGEST_CLOCK_FUNCTION: u32 = 120;

pub(super) struct Start {
    pub(super) offset: u32,
    pub(super) is_loop: bool,
}

/// The statements of one text.
#[derive(Default)]
pub(crate) struct Statements {
    /// In the order of the text.
    starts: Vec<Start>,
    paces: Vec<(Span, Pace)>,
}

impl Statements {
    pub(super) fn of(program: &Program<'_>, text: &str) -> Self {
        let (found, readings, exits) = Default::default();
        let mut survey = Survey { text, found, readings, exits, list: program.span };
        survey.visit_program(program);
        survey.found
    }

    /// Those that start after `first`, and no later than `last`.
    pub(super) fn between(&self, first: u32, last: u32) -> &[Start] {
        let index = |offset| self.starts.partition_point(|start| start.offset <= offset);
        self.starts.get(index(first)..index(last)).unwrap_or_default()
    }

    pub(super) fn pace_at(&self, offset: u32) -> Pace {
        let around = self.paces.iter().filter(|(span, _)| (span.start..span.end).contains(&offset));
        around.map(|(_, pace)| *pace).max().unwrap_or(Pace::Free)
    }
}

/// A name that stands for the time.
struct Reading<'a> {
    name: &'a str,
    /// Where it is given its value. A function has none, since it is fresh at each call.
    assigned: Option<u32>,
}

struct Survey<'a> {
    text: &'a str,
    found: Statements,
    readings: Vec<Reading<'a>>,
    /// The conditions of the `if`s that leave a loop or a function.
    exits: Vec<Span>,
    /// The innermost list of statements.
    list: Span,
}

impl<'a> Survey<'a> {
    fn reads_clock(&self, code: Span) -> bool {
        let code = code.source_text(self.text);
        CLOCKS.iter().any(|clock| code.contains(clock))
    }

    /// Whether `condition` depends on a time that is read inside `scope`.
    fn is_timed(&self, condition: Span, scope: Span) -> bool {
        let is_fresh =
            |reading: &&Reading<'_>| reading.assigned.is_none_or(|at| (scope.start..scope.end).contains(&at));
        let names = || condition.source_text(self.text).split(|character| !is_identifier_part(character));
        self.reads_clock(condition)
            || self.readings.iter().filter(is_fresh).any(|reading| names().any(|name| name == reading.name))
    }

    fn note_value(&mut self, name: Span, value: Span, is_function: bool) {
        if value.size() <= LONGEST_CLOCK_FUNCTION && self.reads_clock(value) {
            let assigned = (!is_function).then_some(value.start);
            self.readings.push(Reading { name: name.source_text(self.text), assigned });
        }
    }

    /// A counted loop that merely looks at the time on its way is not ruled by it.
    fn note_loop(&mut self, span: Span, test: Option<&Expression<'_>>, is_counted: bool) {
        let exits = self.exits.iter().rev().take_while(|exit| !is_counted && exit.start >= span.start).copied();
        if test.map(GetSpan::span).into_iter().chain(exits).any(|condition| self.is_timed(condition, span)) {
            self.found.paces.push((span, Pace::Spinning));
        }
    }
}

impl<'a> Visit<'a> for Survey<'_> {
    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        let whole = statements.first().zip(statements.last()).map(|(first, last)| first.span().merge(last.span()));
        let outer = std::mem::replace(&mut self.list, whole.unwrap_or_default());
        walk::walk_statements(self, statements);
        self.list = outer;
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let span = statement.span();
        if !matches!(statement, Statement::BlockStatement(_) | Statement::FunctionDeclaration(_)) {
            self.found.starts.push(Start { offset: span.start, is_loop: statement.is_iteration_statement() });
        }
        walk::walk_statement(self, statement);
        match statement {
            Statement::WhileStatement(it) => self.note_loop(span, Some(&it.test), false),
            Statement::DoWhileStatement(it) => self.note_loop(span, Some(&it.test), false),
            Statement::ForStatement(it) => self.note_loop(span, it.test.as_ref(), it.test.is_some()),
            Statement::FunctionDeclaration(it) => it.id.iter().for_each(|name| self.note_value(name.span, span, true)),
            Statement::IfStatement(it) => {
                if let Some(Statement::BreakStatement(_) | Statement::ReturnStatement(_)) = last_of(&it.consequent) {
                    self.exits.push(it.test.span());
                }
                if self.reads_clock(it.test.span()) {
                    self.found.paces.push((self.list, Pace::Checked));
                }
            }
            _ => {}
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        if let Some(value) = &declarator.init {
            self.note_value(declarator.id.span(), value.span(), value.is_function());
        }
        walk::walk_variable_declarator(self, declarator);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        self.note_value(assignment.left.span(), assignment.right.span(), assignment.right.is_function());
        walk::walk_assignment_expression(self, assignment);
    }
}

fn last_of<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Statement<'a>> {
    if let Statement::BlockStatement(block) = statement { block.body.last() } else { Some(statement) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pace_of_work(text: &str) -> Pace {
        let allocator = oxc_allocator::Allocator::default();
        let program = crate::source::parse(&allocator, text, crate::source::Goal::Script).ok().unwrap();
        Statements::of(&program, text).pace_at(text.find("work").unwrap() as u32)
    }

    #[test]
    fn loops_that_end_by_the_clock_are_told_from_others() {
        for text in [
            "while (Date.now() < end) work();",
            "let time; do { work(); time = performance.now(); } while (time < end);",
            "for (;;) { work(); if (process.hrtime.bigint() > end) { break; } }",
            "const spent = () => Date.now() - start; while (spent() < 9) work();",
        ] {
            assert_eq!(pace_of_work(text), Pace::Spinning, "{text}");
        }
        for text in [
            "for (let i = 0; i < 9; i++) work(Date.now());",
            "const time = Date.now(); while (list[0] < time) work();",
            "for (const item of list) { if (item.end < Date.now()) break; work(); }",
        ] {
            assert_ne!(pace_of_work(text), Pace::Spinning, "{text}");
        }
    }
}
