//! The header and the trailer that zlib (RFC 1950) and gzip (RFC 1952) put around deflate's blocks.
//!
//! flate2's fastest back end knows no gzip header and no dictionary, and cannot change level midway. With the wrapper
//! kept apart, the blocks inside can come from any codec.

use flate2::Crc;
use minode_host::errors::{Failure, Outcome};
use zlib_rs::ReturnCode;
use zlib_rs::adler32::adler32;

use super::codec::{Settings, zlib_failure};

const DEFLATE_METHOD: u8 = 8;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const GZIP_UNIX: u8 = 3;
const ZLIB_DICTIONARY_FLAG: u16 = 0x20;
/// A zlib header is a multiple of this.
const ZLIB_DIVISOR: u16 = 31;
const GZIP_RESERVED_FLAGS: u8 = 0xe0;
/// The parts that a gzip header may have, in their order, each with its flag.
const GZIP_PARTS: [(u8, Field); 4] =
    [(4, Field::ExtraLength), (8, Field::Text), (16, Field::Text), (2, Field::HeaderSum)];

/// What surrounds the compressed blocks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    None,
    Zlib,
    Gzip,
    /// Zlib or gzip, whichever the data turns out to have.
    Either,
}

pub(super) fn bad_data(message: &'static str) -> Failure {
    zlib_failure(ReturnCode::DataError as i32, message)
}

/// The checksum of the uncompressed data.
pub(super) enum Checksum {
    None,
    Adler(u32),
    Crc(Crc),
}

impl Checksum {
    pub(super) fn of(wrapper: Wrapper) -> Self {
        match wrapper {
            Wrapper::Zlib => Self::Adler(1),
            Wrapper::Gzip => Self::Crc(Crc::new()),
            Wrapper::None | Wrapper::Either => Self::None,
        }
    }

    pub(super) fn update(&mut self, data: &[u8]) {
        match self {
            Self::None => {}
            Self::Adler(sum) => *sum = adler32(*sum, data),
            Self::Crc(crc) => crc.update(data),
        }
    }

    pub(super) fn trailer(&self) -> Vec<u8> {
        match self {
            Self::None => Vec::new(),
            Self::Adler(sum) => sum.to_be_bytes().into(),
            Self::Crc(crc) => [crc.sum().to_le_bytes(), crc.amount().to_le_bytes()].concat(),
        }
    }
}

/// The header that zlib itself would write. `level` is not the -1 that stands for the default.
pub(super) fn header(wrapper: Wrapper, level: u32, window_bits: u8, settings: &Settings) -> Vec<u8> {
    let is_fastest = level < 2 || settings.strategy >= zlib_rs::Strategy::HuffmanOnly as i32;
    match wrapper {
        Wrapper::Gzip => {
            let effort = if level == 9 { 2 } else { 4 * u8::from(is_fastest) };
            [&GZIP_MAGIC[..], &[DEFLATE_METHOD, 0, 0, 0, 0, 0, effort, GZIP_UNIX]].concat()
        }
        Wrapper::Zlib => {
            let effort = if is_fastest { 0 } else { 1 + u8::from(level >= 6) + u8::from(level > 6) };
            let mut word = u16::from_be_bytes([(window_bits - 8) << 4 | DEFLATE_METHOD, effort << 6]);
            let mut dictionary_id = Vec::new();
            if !settings.dictionary.0.is_empty() {
                word |= ZLIB_DICTIONARY_FLAG;
                dictionary_id.extend(adler32(1, &settings.dictionary.0).to_be_bytes());
            }
            [&(word + ZLIB_DIVISOR - word % ZLIB_DIVISOR).to_be_bytes()[..], &dictionary_id].concat()
        }
        Wrapper::None | Wrapper::Either => Vec::new(),
    }
}

/// The part of a header that comes next.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Start,
    DictionaryId,
    MethodAndFlags,
    /// So many bytes that mean nothing here: the time and the system, or the extra data.
    Skipped(u16),
    ExtraLength,
    /// The file's name or a comment, up to a zero.
    Text,
    HeaderSum,
    End,
}

/// Reads a header a byte at a time, and keeps none of its parts of unbounded length.
pub(super) struct HeaderReader {
    /// `Either` turns into the kind that is found.
    pub(super) wrapper: Wrapper,
    /// The checksum of the dictionary that the data needs.
    pub(super) dictionary_id: Option<u32>,
    window_bits: u8,
    field: Field,
    partial: Vec<u8>,
    /// The flags of the gzip parts that are still to come.
    parts: u8,
    sum: Crc,
}

impl HeaderReader {
    pub(super) fn new(wrapper: Wrapper, window_bits: u8) -> Self {
        let field = if wrapper == Wrapper::None { Field::End } else { Field::Start };
        Self { wrapper, dictionary_id: None, window_bits, field, partial: Vec::new(), parts: 0, sum: Crc::new() }
    }

    pub(super) fn is_done(&self) -> bool {
        self.field == Field::End
    }

    pub(super) fn feed(&mut self, byte: u8) -> Outcome<()> {
        if self.field != Field::HeaderSum {
            self.sum.update(&[byte]);
        }
        self.partial.push(byte);
        self.field = match (self.field, &self.partial[..]) {
            (Field::Start, &[first, second]) => self.start([first, second])?,
            (Field::DictionaryId, &[a, b, c, d]) => {
                self.dictionary_id = Some(u32::from_be_bytes([a, b, c, d]));
                Field::End
            }
            (Field::MethodAndFlags, &[method, _]) if method != DEFLATE_METHOD => {
                return Err(bad_data("unknown compression method"));
            }
            (Field::MethodAndFlags, &[_, flags]) if flags & GZIP_RESERVED_FLAGS != 0 => {
                return Err(bad_data("unknown header flags set"));
            }
            (Field::MethodAndFlags, &[_, flags]) => {
                self.parts = flags;
                Field::Skipped(6)
            }
            (Field::Skipped(1), _) | (Field::ExtraLength, [0, 0]) | (Field::Text, [0]) => self.next_part(),
            (Field::Skipped(count), _) => Field::Skipped(count - 1),
            (Field::ExtraLength, &[low, high]) => Field::Skipped(u16::from_le_bytes([low, high])),
            (Field::Text, _) => Field::Text,
            (Field::HeaderSum, &[low, high]) if [low, high] == self.sum.sum().to_le_bytes()[..2] => Field::End,
            (Field::HeaderSum, [_, _]) => return Err(bad_data("header crc mismatch")),
            _ => return Ok(()),
        };
        self.partial.clear();
        Ok(())
    }

    fn start(&mut self, bytes: [u8; 2]) -> Outcome<Field> {
        let word = u16::from_be_bytes(bytes);
        if bytes == GZIP_MAGIC && self.wrapper != Wrapper::Zlib {
            self.wrapper = Wrapper::Gzip;
            Ok(Field::MethodAndFlags)
        } else if self.wrapper == Wrapper::Gzip || !word.is_multiple_of(ZLIB_DIVISOR) {
            Err(bad_data("incorrect header check"))
        } else if bytes[0] & 0x0f != DEFLATE_METHOD {
            Err(bad_data("unknown compression method"))
        } else if (bytes[0] >> 4) + 8 > self.window_bits {
            Err(bad_data("invalid window size"))
        } else {
            self.wrapper = Wrapper::Zlib;
            Ok(if word & ZLIB_DICTIONARY_FLAG == 0 { Field::End } else { Field::DictionaryId })
        }
    }

    fn next_part(&mut self) -> Field {
        let Some((flag, field)) = GZIP_PARTS.into_iter().find(|(flag, _)| self.parts & flag != 0) else {
            return Field::End;
        };
        self.parts &= !flag;
        field
    }
}
