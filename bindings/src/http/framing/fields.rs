//! Reads a block of header or trailer lines, up to the empty line that ends it.

use super::decoder::Rules;
use super::fault::Fault;
use super::message::{Declared, Fields};
use super::syntax::{Budget, is_blank, is_field_byte, is_relaxed_field_byte, is_token_byte, take_while};

#[derive(Clone, Copy, Debug, Default)]
enum Step {
    #[default]
    LineStart,
    Name,
    BeforeValue,
    Value,
    ValueLineFeed,
    /// A value's line has ended, but the next line may still continue it.
    AfterValue,
    FinalLineFeed,
    Done,
}

/// How far a block of fields has been read.
#[derive(Debug, Default)]
pub(super) struct FieldReader {
    step: Step,
    name_start: usize,
    name_end: usize,
}

/// Where a [`FieldReader`] puts what it reads.
pub(super) struct FieldSink<'a> {
    pub(super) fields: &'a mut Fields,
    pub(super) declared: &'a mut Declared,
    pub(super) budget: &'a mut Budget,
}

impl FieldReader {
    /// Reads from `input`, and tells whether the block has ended.
    pub(super) fn read(&mut self, input: &mut &[u8], sink: &mut FieldSink<'_>, rules: &Rules) -> Result<bool, Fault> {
        loop {
            let run = self.take_text(input, rules);
            sink.budget.spend(run.len())?;
            sink.fields.text.extend_from_slice(run);
            let Some(&byte) = input.first() else { return Ok(false) };
            let consumed;
            (self.step, consumed) = self.after_text(byte, sink, rules)?;
            *input = &input[usize::from(consumed)..];
            if matches!(self.step, Step::Done) {
                return Ok(true);
            }
        }
    }

    fn take_text<'a>(&self, input: &mut &'a [u8], rules: &Rules) -> &'a [u8] {
        match self.step {
            Step::Name => take_while(input, |byte| is_token_byte(byte) || (rules.lenient && byte == b' ')),
            Step::Value if rules.lenient || rules.relaxed => take_while(input, is_relaxed_field_byte),
            Step::Value => take_while(input, is_field_byte),
            _ => &[],
        }
    }

    /// The step that `byte` leads to, and whether the byte is used up by it.
    fn after_text(&mut self, byte: u8, sink: &mut FieldSink<'_>, rules: &Rules) -> Result<(Step, bool), Fault> {
        let kept = sink.fields.text.len();
        Ok(match (self.step, byte) {
            (Step::LineStart, b'\r') => (Step::FinalLineFeed, true),
            (Step::LineStart, b'\n') if rules.lenient => (Step::Done, true),
            (Step::LineStart, b'\n') => return Err(Fault::header_token("Invalid header field char")),
            (Step::LineStart, b' ') if rules.lenient => (Step::LineStart, true),
            (Step::LineStart, b' ') => {
                return Err(Fault::new("HPE_UNEXPECTED_SPACE", "Unexpected space after start line"));
            }
            (Step::LineStart, _) => {
                self.name_start = kept;
                (Step::Name, false)
            }
            (Step::Name, b':') if kept > self.name_start => {
                self.name_end = kept;
                (Step::BeforeValue, true)
            }
            (Step::Name, _) => return Err(Fault::header_token("Invalid header token")),
            (Step::BeforeValue, _) if is_blank(byte) => (Step::BeforeValue, true),
            (Step::BeforeValue, _) => (Step::Value, false),
            (Step::Value, b'\r') => (Step::ValueLineFeed, true),
            (Step::Value, b'\n') if rules.lenient => (Step::AfterValue, true),
            (Step::Value, b'\n') => return Err(Fault::missing_cr("Missing expected CR after header value")),
            (Step::Value, _) => return Err(Fault::header_token("Invalid header value char")),
            (Step::ValueLineFeed, b'\n') => (Step::AfterValue, true),
            (Step::ValueLineFeed, _) => {
                return Err(Fault::new("HPE_LF_EXPECTED", "Missing expected LF after header value"));
            }
            (Step::AfterValue, _) if !is_blank(byte) => {
                self.finish_field(sink, rules)?;
                (Step::LineStart, false)
            }
            (Step::AfterValue, _) if !rules.lenient => {
                return Err(Fault::header_token("Unexpected whitespace after header value"));
            }
            (Step::AfterValue, _) if kept == self.name_end => (Step::BeforeValue, false),
            (Step::AfterValue, _) => (Step::Value, false),
            (Step::FinalLineFeed | Step::Done, b'\n') => (Step::Done, true),
            (Step::FinalLineFeed | Step::Done, _) => return Err(Fault::strict("Expected LF after headers")),
        })
    }

    fn finish_field(&self, sink: &mut FieldSink<'_>, rules: &Rules) -> Result<(), Fault> {
        let Fields { text, ends } = &mut *sink.fields;
        let padding = text[self.name_end..].iter().rev().take_while(|&&byte| is_blank(byte)).count();
        text.truncate(text.len() - padding);
        ends.push((self.name_end, text.len()));
        sink.declared.note(text[self.name_start..self.name_end].trim_ascii_end(), &text[self.name_end..], rules)
    }
}
