//! Zstandard.

use zstd::zstd_safe::zstd_sys::{ZSTD_EndDirective, ZSTD_ErrorCode};
use zstd::zstd_safe::{CCtx, CParameter, DCtx, DParameter, InBuffer, OutBuffer, Strategy, get_error_name};

use super::codec::{Codec, Progress, Settings};
use super::constants;
use minode_host::errors;
use minode_host::errors::Failure;

fn refused() -> Failure {
    errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Setting parameter failed"])
}

fn bad_dictionary() -> Failure {
    errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Failed to load dictionary"])
}

const WINDOW_LOG_MAX: u32 = 100;

/// These share out the work among threads of zstd's own. Here one pool thread does it all, with the same result.
const THREADING: std::ops::RangeInclusive<u32> = 400..=402;

const STRATEGIES: [Strategy; 9] = {
    use Strategy::*;
    [ZSTD_fast, ZSTD_dfast, ZSTD_greedy, ZSTD_lazy, ZSTD_lazy2, ZSTD_btlazy2, ZSTD_btopt, ZSTD_btultra, ZSTD_btultra2]
};

fn failure(result: usize) -> Failure {
    let errno = result.wrapping_neg() as i32;
    let code = constants::name_of(constants::ZSTD_ERRORS, errno).unwrap_or("ZSTD_error_GENERIC");
    super::codec::library_failure(get_error_name(result), errno, code)
}

fn parameter(key: u32, value: i32) -> Option<CParameter> {
    use CParameter::*;
    let (number, on) = (value as u32, value != 0);
    Some(match key {
        100 => CompressionLevel(value),
        101 => WindowLog(number),
        102 => HashLog(number),
        103 => ChainLog(number),
        104 => SearchLog(number),
        105 => MinMatch(number),
        106 => TargetLength(number),
        107 => Strategy(*STRATEGIES.get((number as usize).checked_sub(1)?)?),
        130 => TargetCBlockSize(number),
        160 => EnableLongDistanceMatching(value == 1),
        161 => LdmHashLog(number),
        162 => LdmMinMatch(number),
        163 => LdmBucketSizeLog(number),
        164 => LdmHashRateLog(number),
        200 => ContentSizeFlag(on),
        201 => ChecksumFlag(on),
        202 => DictIdFlag(on),
        _ => return None,
    })
}

pub(super) struct Encoder {
    context: CCtx<'static>,
    /// A pledge that zstd has not checked yet. It overrides one if the first call also ends the frame.
    fresh_pledge: Option<u64>,
}

impl Encoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let mut encoder = CCtx::try_create().ok_or(errors::ERR_MEMORY_ALLOCATION_FAILED.failure())?;
        // Strategy 0 asks for the default.
        for &(key, value) in settings.params.iter().filter(|&&pair| !THREADING.contains(&pair.0) && pair != (107, 0)) {
            encoder.set_parameter(parameter(key, value).ok_or_else(refused)?).map_err(|_| refused())?;
        }
        encoder.load_dictionary(&settings.dictionary.0).map_err(|_| bad_dictionary())?;
        let pledge = settings.pledged_size.map(|size| size as u64);
        encoder.set_pledged_src_size(pledge).map_err(failure)?;
        Ok(Self { context: encoder, fresh_pledge: pledge })
    }
}

impl Codec for Encoder {
    fn run(&mut self, input: &[u8], output: &mut [u8], flush: u32) -> Result<Progress, Failure> {
        let directive = match flush {
            1 => ZSTD_EndDirective::ZSTD_e_flush,
            2 => ZSTD_EndDirective::ZSTD_e_end,
            _ => ZSTD_EndDirective::ZSTD_e_continue,
        };
        if self.fresh_pledge.take().is_some_and(|size| flush == 2 && size != input.len() as u64) {
            return Err(failure((ZSTD_ErrorCode::ZSTD_error_srcSize_wrong as usize).wrapping_neg()));
        }
        let (mut input, mut output) = (InBuffer::around(input), OutBuffer::around(output));
        let unwritten = self.context.compress_stream2(&mut output, &mut input, directive).map_err(failure)?;
        Ok(Progress { read: input.pos(), written: output.pos(), ended: flush == 2 && unwritten == 0 })
    }
}

pub(super) struct Decoder {
    context: DCtx<'static>,
    between_frames: bool,
}

impl Decoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let mut context = DCtx::try_create().ok_or(errors::ERR_MEMORY_ALLOCATION_FAILED.failure())?;
        for &(key, value) in &settings.params {
            if key != WINDOW_LOG_MAX || context.set_parameter(DParameter::WindowLogMax(value as u32)).is_err() {
                return Err(refused());
            }
        }
        context.load_dictionary(&settings.dictionary.0).map_err(|_| bad_dictionary())?;
        Ok(Self { context, between_frames: false })
    }
}

/// Whether `input` begins, as far as it goes, with the magic number of a data frame or a skippable one.
fn starts_frame(input: &[u8]) -> bool {
    let continues = |rest: &[u8], magic: [u8; 3]| rest.iter().zip(magic).all(|(&byte, expected)| byte == expected);
    match input {
        [0x28, rest @ ..] => continues(rest, [0xb5, 0x2f, 0xfd]),
        [0x50..=0x5f, rest @ ..] => continues(rest, [0x2a, 0x4d, 0x18]),
        _ => false,
    }
}

impl Codec for Decoder {
    fn nanoseconds_a_byte(&self) -> u64 {
        2
    }

    fn run(&mut self, data: &[u8], output: &mut [u8], _: u32) -> Result<Progress, Failure> {
        let (mut input, mut output) = (InBuffer::around(data), OutBuffer::around(output));
        while !self.between_frames || starts_frame(&data[input.pos()..]) {
            self.between_frames = self.context.decompress_stream(&mut output, &mut input).map_err(failure)? == 0;
            if !self.between_frames {
                break;
            }
        }
        Ok(Progress { read: input.pos(), written: output.pos(), ended: self.between_frames })
    }
}
