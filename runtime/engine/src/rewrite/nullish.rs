//! Guards that tell `null` from `undefined` when a property is read from either.
//!
//! Boa raises one error for both, and names no key. So `a.b` becomes `(a ?? nullish()).b`, where the helper returns an
//! object on which every access throws V8's error. A guard is left out where the object has been seen to be present.
//! If that turns out to be wrong, the message says "null or undefined".

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::types::Types;
use super::variables::{Declared, Global, VariableId, variable_in};
use super::{NULLISH, Rewriter};

/// A guard puts its object in parentheses, and Boa's parser needs a lot of stack for each pair.
const MOST_NESTED_GUARDS: u32 = 48;
/// How far into a condition the variables are looked for that it shows to be present.
const DEEPEST_CONDITION: u32 = 4;

/// What is done with a property.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// Read and then written, as by `+=`.
    Update,
    /// Written by the operator at this offset.
    Write(u32),
}

/// The region in which a variable was last seen to be neither `null` nor `undefined`.
#[derive(Clone, Copy, Default)]
pub(super) struct Presence {
    depth: usize,
    /// Zero if it has not been.
    region: u32,
}

/// How the code in a region relates to the code before it.
#[derive(Clone, Copy)]
pub(super) enum Region {
    /// It runs next, or not at all.
    Branch,
    /// It runs later or again, so variables may have been assigned in between.
    Later,
    /// It may run first, as a function declaration can.
    Hoisted,
}

/// The regions around the point that the walk has reached. What is learnt in one holds until it ends.
pub(super) struct Regions {
    open: Vec<u32>,
    count: u32,
    /// The depth of the outermost region whose facts hold here, for variables that keep their value.
    stable_from: usize,
    /// The same for variables that are assigned.
    assigned_from: usize,
}

impl Default for Regions {
    fn default() -> Self {
        Self { open: vec![1], count: 1, stable_from: 0, assigned_from: 0 }
    }
}

impl Regions {
    fn here(&self) -> Presence {
        Presence { depth: self.open.len() - 1, region: self.open[self.open.len() - 1] }
    }

    fn holds(&self, presence: Presence, is_stable: bool) -> bool {
        let from = if is_stable { self.stable_from } else { self.assigned_from };
        presence.depth >= from && self.open.get(presence.depth) == Some(&presence.region)
    }
}

/// An optional chain that has been written as a condition, so that guards can stand in it.
pub(super) struct LoweredChain {
    start: u32,
    /// The offset of the `?.`, where the links after it now start.
    pivot: u32,
}

/// One call or property access of a chain.
#[derive(Clone, Copy)]
enum Link<'e, 'a> {
    Member(&'e MemberExpression<'a>),
    Call(&'e CallExpression<'a>),
}

impl<'e, 'a> Link<'e, 'a> {
    fn of(expression: &'e Expression<'a>) -> Option<Self> {
        match expression {
            Expression::CallExpression(call) => Some(Self::Call(call)),
            other => other.as_member_expression().map(Self::Member),
        }
    }

    fn subject(self) -> &'e Expression<'a> {
        match self {
            Self::Member(member) => member.object(),
            Self::Call(call) => &call.callee,
        }
    }

    fn is_optional(self) -> bool {
        match self {
            Self::Member(member) => member.optional(),
            Self::Call(call) => call.optional,
        }
    }

    /// This link and those before it, from right to left.
    fn and_earlier(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |link| Self::of(link.subject()))
    }
}

/// The offset of the name in `a.b`, or of the key in `a[b]`.
pub(super) fn key_start(member: &MemberExpression<'_>) -> u32 {
    match member {
        MemberExpression::StaticMemberExpression(member) => member.property.span.start,
        MemberExpression::PrivateFieldExpression(member) => member.field.span.start,
        MemberExpression::ComputedMemberExpression(member) => member.expression.span().start,
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn in_region(&mut self, region: Region, walk: impl FnOnce(&mut Self)) {
        let regions = &mut self.regions;
        let (stable_from, assigned_from, depth) = (regions.stable_from, regions.assigned_from, regions.open.len());
        regions.count += 1;
        regions.open.push(regions.count);
        if matches!(region, Region::Later | Region::Hoisted) {
            regions.assigned_from = depth;
        }
        if matches!(region, Region::Hoisted) {
            regions.stable_from = depth;
        }
        walk(self);
        self.regions.open.pop();
        self.regions.stable_from = stable_from;
        self.regions.assigned_from = assigned_from;
    }

    /// Whether no assignment can make the variable nullish once it is present.
    fn is_stable(&self, id: VariableId) -> bool {
        let variable = &self.facts[id];
        !variable.is_opaque && (!variable.is_reassigned || !variable.types.can_be(Types::NULLISH))
    }

    pub(super) fn is_present(&self, id: VariableId) -> bool {
        let (variable, is_stable) = (&self.facts[id], self.is_stable(id));
        (is_stable || !(variable.is_opaque || variable.is_assigned_elsewhere))
            && self.regions.holds(variable.presence, is_stable)
    }

    pub(super) fn learn_variable(&mut self, id: VariableId) {
        if !self.is_present(id) {
            self.facts[id].presence = self.regions.here();
        }
    }

    /// Notes that the variable has just been given `value`, or a value of which nothing is known.
    pub(super) fn learn_assignment(&mut self, id: VariableId, value: Option<&Expression<'a>>) {
        if value.is_some_and(|value| !self.can_be_nullish(value)) {
            self.learn_variable(id);
        } else if !self.is_stable(id) {
            self.facts[id].presence = Presence::default();
        }
    }

    /// Notes that `object` is present from here on, as it is once a property has been read from it.
    pub(super) fn learn_presence(&mut self, object: &Expression<'a>) {
        if let Some(id) = variable_in(object) {
            self.learn_variable(id);
        } else if matches!(object, Expression::ThisExpression(_)) && self.can_be_nullish(object) {
            self.function.this.presence = self.regions.here();
        }
    }

    /// Notes what follows from `condition` having turned out as `outcome`.
    pub(super) fn learn_outcome(&mut self, condition: &Expression<'a>, outcome: bool) {
        self.learn_outcome_within(condition, outcome, DEEPEST_CONDITION);
    }

    fn learn_outcome_within(&mut self, condition: &Expression<'a>, outcome: bool, depth: u32) {
        let Some(depth) = depth.checked_sub(1) else { return };
        match condition.without_parentheses() {
            Expression::UnaryExpression(not) if not.operator.is_not() => {
                self.learn_outcome_within(&not.argument, !outcome, depth);
            }
            Expression::LogicalExpression(both)
                if both.operator.is_and() == outcome && !both.operator.is_coalesce() =>
            {
                self.learn_outcome_within(&both.left, outcome, depth);
                self.learn_outcome_within(&both.right, outcome, depth);
            }
            other if outcome => self.learn_presence(other),
            _ => {}
        }
    }

    fn can_be_nullish(&self, object: &Expression<'a>) -> bool {
        match object.without_parentheses() {
            Expression::ThisExpression(_) => {
                !self.function.this.is_object && !self.regions.holds(self.function.this.presence, true)
            }
            Expression::Identifier(reference) => {
                let id = VariableId::of(reference);
                self.facts[id].declared != Declared::Globally(Global::Object)
                    && self.facts.type_of(object).can_be(Types::NULLISH)
                    && !self.is_present(id)
            }
            Expression::StaticMemberExpression(member) if member.property.name == "prototype" => {
                let declared = variable_in(&member.object).map(|id| self.facts[id].declared);
                !matches!(declared, Some(Declared::Function | Declared::Class | Declared::Globally(Global::Object)))
            }
            other => self.facts.type_of(other).can_be(Types::NULLISH),
        }
    }

    /// Guards the object of `member` if it needs that, and walks it.
    pub(super) fn walk_object_of(&mut self, member: &MemberExpression<'a>, access: Access) {
        let object = member.object();
        let is_guarded = self.options.is_user_code
            && !member.optional()
            && self.open_guards < MOST_NESTED_GUARDS
            && self.can_be_nullish(object)
            && !self.is_in_open_chain(object);
        if is_guarded {
            self.guard(member, access);
        }
        self.open_guards += u32::from(is_guarded);
        self.walk_operand(object);
        self.open_guards -= u32::from(is_guarded);
    }

    fn guard(&mut self, member: &MemberExpression<'a>, access: Access) {
        let object = member.object();
        // Given the key, the helper throws at once. A private name reaches no trap, and a key must not be converted
        // first.
        let key = match member {
            MemberExpression::PrivateFieldExpression(_) if matches!(access, Access::Write(_)) => return,
            MemberExpression::PrivateFieldExpression(member) => format!("\"#{}\"", member.field.name),
            MemberExpression::ComputedMemberExpression(member)
                if !matches!(access, Access::Write(_))
                    && self.facts.type_of(&member.expression).can_be(Types::OBJECT) =>
            {
                self.repeatable(&member.expression).unwrap_or_default()
            }
            _ => String::new(),
        };
        let shown = match access {
            Access::Write(operator) => operator,
            _ if member.is_computed() => object.span().end,
            _ => key_start(member),
        };
        self.wrap(object.span(), "(", format!("??{NULLISH}({key}))"));
        self.edits.show_last_at(shown);
    }

    /// Whether parentheses around `expression` would end an optional chain early.
    pub(super) fn is_in_open_chain(&self, expression: &Expression<'a>) -> bool {
        Link::of(expression).is_some_and(|link| self.continues_open_chain(link))
    }

    pub(super) fn is_call_in_open_chain(&self, call: &CallExpression<'a>) -> bool {
        self.continues_open_chain(Link::Call(call))
    }

    fn continues_open_chain(&self, last: Link<'_, 'a>) -> bool {
        self.open_chains > 0
            && last.and_earlier().find(|link| link.is_optional()).is_some_and(|link| {
                self.lowered_chains.iter().all(|lowered| lowered.pivot != link.subject().span().end)
            })
    }

    /// Walks a chain, after writing `a?.b.c` as `(t = a) == null ? skipped : t.b.c` so that `t.b` can be guarded.
    pub(super) fn walk_chain(&mut self, chain: &ChainExpression<'a>, skipped: &str, walk: impl FnOnce(&mut Self)) {
        let outer = self.lowered_chains.len();
        // A chain that is called keeps its last object as `this`, which a condition would lose.
        if self.options.is_user_code && self.callee != chain.span {
            self.lower(chain, skipped);
        }
        self.open_chains += 1;
        self.in_region(Region::Branch, walk);
        self.open_chains -= 1;
        self.lowered_chains.truncate(outer);
    }

    fn lower(&mut self, chain: &ChainExpression<'a>, mut skipped: &str) {
        let last = match &chain.expression {
            ChainElement::CallExpression(call) => Some(Link::Call(call)),
            other => other.as_member_expression().map(Link::Member),
        };
        let (mut rest, mut has_plain_access) = (chain.span, false);
        for link in last.into_iter().flat_map(Link::and_earlier).take(MOST_NESTED_GUARDS as usize) {
            match link {
                Link::Call(call) if call.optional => return,
                Link::Call(_) => {}
                Link::Member(member) if !member.optional() => has_plain_access = true,
                Link::Member(member) => {
                    let object = member.object().span();
                    if std::mem::take(&mut has_plain_access) {
                        let temporary = self.temporary();
                        self.wrap(rest, "(", ")");
                        self.wrap(object, format!("({temporary}="), format!(")==null?{skipped}:"));
                        let accessor = if member.is_computed() { '[' } else { '.' };
                        self.edits.replace(Span::new(object.end, key_start(member)), format!("{temporary}{accessor}"));
                        self.lowered_chains.push(LoweredChain { start: object.start, pivot: object.end });
                    }
                    (rest, skipped) = (object, "void 0");
                }
            }
        }
    }

    /// Where the text of `span` stands now that chains have been lowered.
    pub(super) fn after_lowering(&self, span: Span) -> Span {
        let around = self.lowered_chains.iter().filter(|chain| chain.start == span.start && chain.pivot < span.end);
        Span::new(around.map(|chain| chain.pivot).max().unwrap_or(span.start), span.end)
    }
}
