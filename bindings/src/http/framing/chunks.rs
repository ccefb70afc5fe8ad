//! Reads what stands between the data of two chunks: a line break, a size, and extensions, which are dropped.

use super::fault::Fault;
use super::syntax::{is_field_byte, is_token_byte};

/// The most bytes of extensions that one chunk may carry.
const MAX_EXTENSION_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    AfterData,
    DataLineFeed,
    FirstDigit,
    Size,
    ExtensionStart,
    ExtensionName,
    ExtensionValue,
    Quoted,
    Escaped,
    AfterQuoted,
    LineFeed,
    Done,
}

/// How far a chunk's header has been read.
#[derive(Debug)]
pub(super) struct ChunkHeader {
    step: Step,
    size: u64,
    extension_bytes: usize,
}

impl ChunkHeader {
    pub(super) fn first() -> Self {
        Self { step: Step::FirstDigit, size: 0, extension_bytes: 0 }
    }

    pub(super) fn after_data() -> Self {
        Self { step: Step::AfterData, ..Self::first() }
    }

    /// Reads from `input`, and gives the chunk's size once its header has ended.
    pub(super) fn read(&mut self, input: &mut &[u8], lenient: bool) -> Result<Option<u64>, Fault> {
        while let Some((&byte, rest)) = input.split_first() {
            self.step = match self.step {
                Step::AfterData | Step::DataLineFeed => self.end_data(byte, lenient)?,
                Step::FirstDigit | Step::Size => self.read_size(byte, lenient)?,
                Step::LineFeed | Step::Done if byte == b'\n' => Step::Done,
                Step::LineFeed | Step::Done => return Err(Fault::strict("Expected LF after chunk size")),
                _ => self.skip_extension(byte, lenient)?,
            };
            *input = rest;
            if self.step == Step::Done {
                return Ok(Some(self.size));
            }
        }
        Ok(None)
    }

    fn end_data(&self, byte: u8, lenient: bool) -> Result<Step, Fault> {
        match (self.step, byte) {
            (Step::AfterData, b'\r') => Ok(Step::DataLineFeed),
            (Step::AfterData, b'\n') if !lenient => Err(Fault::missing_cr("Missing expected CR after chunk data")),
            (_, b'\n') => Ok(Step::FirstDigit),
            _ => Err(Fault::strict("Expected LF after chunk data")),
        }
    }

    fn read_size(&mut self, byte: u8, lenient: bool) -> Result<Step, Fault> {
        if let Some(digit) = char::from(byte).to_digit(16) {
            self.size = self.size.checked_mul(16).ok_or(Fault::chunk_size("Chunk size overflow"))? + u64::from(digit);
            return Ok(Step::Size);
        }
        match (self.step, byte) {
            (Step::Size, b';') => Ok(Step::ExtensionStart),
            (Step::Size, b'\r') => Ok(Step::LineFeed),
            (Step::Size, b' ' | b'\t') if lenient => Ok(Step::AfterQuoted),
            (Step::Size, b'\n') if lenient => Ok(Step::Done),
            (Step::Size, b'\n') => Err(Fault::missing_cr("Missing expected CR after chunk size")),
            _ => Err(Fault::chunk_size("Invalid character in chunk size")),
        }
    }

    fn skip_extension(&mut self, byte: u8, lenient: bool) -> Result<Step, Fault> {
        self.extension_bytes += 1;
        if self.extension_bytes > MAX_EXTENSION_BYTES {
            return Err(Fault::EXTENSIONS_OVERFLOW);
        }
        let invalid = match (self.step, byte) {
            (Step::ExtensionStart | Step::ExtensionName, _) if is_token_byte(byte) => return Ok(Step::ExtensionName),
            (Step::ExtensionValue, _) if is_token_byte(byte) => return Ok(Step::ExtensionValue),
            (Step::ExtensionStart, _) => "Invalid character in chunk extensions",
            (Step::ExtensionName, b'=') => return Ok(Step::ExtensionValue),
            (Step::ExtensionValue, b'"') => return Ok(Step::Quoted),
            (Step::Quoted, b'"') => return Ok(Step::AfterQuoted),
            (Step::Quoted, b'\\') => return Ok(Step::Escaped),
            (Step::Quoted | Step::Escaped, _) if is_field_byte(byte) => return Ok(Step::Quoted),
            (Step::Quoted | Step::Escaped, _) => "Invalid character in chunk extensions quoted value",
            (_, b';') => return Ok(Step::ExtensionStart),
            (_, b'\r') => return Ok(Step::LineFeed),
            (_, b'\n') if lenient => return Ok(Step::Done),
            (Step::AfterQuoted, b' ' | b'\t') if lenient => return Ok(Step::AfterQuoted),
            (Step::ExtensionName, b'\n') => {
                return Err(Fault::missing_cr("Missing expected CR after chunk extension name"));
            }
            (_, b'\n') => return Err(Fault::missing_cr("Missing expected CR after chunk extension value")),
            (Step::ExtensionName, _) => "Invalid character in chunk extensions name",
            (Step::ExtensionValue, _) => "Invalid character in chunk extensions value",
            _ => "Invalid character in chunk extensions quote value",
        };
        Err(Fault::strict(invalid))
    }
}
