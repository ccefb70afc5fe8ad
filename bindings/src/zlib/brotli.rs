//! Brotli.

use brotli::enc::StandardAlloc;
use brotli::enc::encode::{BrotliEncoderOperation, BrotliEncoderParameter, BrotliEncoderStateStruct};
use brotli::{BrotliDecompressStream, BrotliResult, BrotliState};

use super::codec::{Codec, Progress, Settings};
use super::constants;
use minode_host::errors;
use minode_host::errors::Failure;

fn refused() -> Failure {
    errors::ERR_ZLIB_INITIALIZATION_FAILED.with([&"Initialization failed"])
}

/// The parameters that were set. Node takes -1 to mean unset.
fn given(settings: &Settings) -> impl Iterator<Item = (u32, u32)> {
    settings.params.iter().filter(|(_, value)| *value != -1).map(|&(key, value)| (key, value as u32))
}

pub(super) struct Encoder(BrotliEncoderStateStruct<StandardAlloc>);

impl Encoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let mut encoder = Self(BrotliEncoderStateStruct::new(StandardAlloc::default()));
        if !given(settings).all(|(key, value)| encoder.set(key, value)) {
            return Err(refused());
        }
        let dictionary = &settings.dictionary.0;
        if !dictionary.is_empty() {
            encoder.0.set_custom_dictionary(dictionary.len(), dictionary);
        }
        Ok(encoder)
    }

    fn set(&mut self, key: u32, value: u32) -> bool {
        use BrotliEncoderParameter::*;
        let distances = &mut self.0.params.dist;
        match key {
            0 => return self.0.set_parameter(BROTLI_PARAM_MODE, if value <= 2 { value } else { 0 }),
            1 => return self.0.set_parameter(BROTLI_PARAM_QUALITY, value),
            2 => return self.0.set_parameter(BROTLI_PARAM_LGWIN, value),
            3 => return self.0.set_parameter(BROTLI_PARAM_LGBLOCK, value),
            4 => return self.0.set_parameter(BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING, value),
            5 => return self.0.set_parameter(BROTLI_PARAM_SIZE_HINT, value),
            6 => return self.0.set_parameter(BROTLI_PARAM_LARGE_WINDOW, value),
            // Anything out of range makes the encoder choose for itself, but it shifts by this first.
            7 => distances.distance_postfix_bits = value.min(4),
            8 => distances.num_direct_distance_codes = value,
            _ => return false,
        }
        true
    }
}

impl Codec for Encoder {
    fn run(&mut self, input: &[u8], output: &mut [u8], flush: u32) -> Result<Progress, Failure> {
        use BrotliEncoderOperation::*;
        let operation = match flush {
            1 => BROTLI_OPERATION_FLUSH,
            2 => BROTLI_OPERATION_FINISH,
            3 => BROTLI_OPERATION_EMIT_METADATA,
            _ => BROTLI_OPERATION_PROCESS,
        };
        let mut progress = Progress::default();
        let worked = self.0.compress_stream(
            operation,
            &mut input.len(),
            input,
            &mut progress.read,
            &mut output.len(),
            output,
            &mut progress.written,
            &mut None,
            &mut |_, _, _, _| (),
        );
        if !worked {
            let code = "ERR_BROTLI_COMPRESSION_FAILED";
            return Err(super::codec::library_failure("Compression failed", -1, code));
        }
        Ok(Progress { ended: self.0.is_finished(), ..progress })
    }
}

pub(super) struct Decoder(BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>);

impl Decoder {
    pub(super) fn new(settings: &Settings) -> Result<Self, Failure> {
        let allocator = StandardAlloc::default();
        let mut state = BrotliState::new_strict(allocator, allocator, allocator);
        for (key, value) in given(settings) {
            match key {
                // How the ring buffer grows changes no result.
                0 => {}
                1 => state.large_window = value != 0,
                _ => return Err(refused()),
            }
        }
        let dictionary = &settings.dictionary.0;
        if !dictionary.is_empty() && !state.attach_dictionary(dictionary.clone().into()) {
            return Err(refused());
        }
        Ok(Self(state))
    }
}

impl Codec for Decoder {
    fn nanoseconds_a_byte(&self) -> u64 {
        2
    }

    fn run(&mut self, input: &[u8], output: &mut [u8], _: u32) -> Result<Progress, Failure> {
        let mut progress = Progress::default();
        let result = BrotliDecompressStream(
            &mut input.len(),
            &mut progress.read,
            input,
            &mut output.len(),
            &mut progress.written,
            output,
            &mut 0,
            &mut self.0,
        );
        if let BrotliResult::ResultFailure = result {
            let errno = self.0.error_code as i32;
            let name = constants::name_of(constants::BROTLI_ERRORS, errno).unwrap_or("_ERROR_UNREACHABLE");
            let code = format!("ERR_{}", name.trim_start_matches("BROTLI_DECODER"));
            return Err(super::codec::library_failure("Decompression failed", errno, &code));
        }
        Ok(Progress { ended: matches!(result, BrotliResult::ResultSuccess), ..progress })
    }
}
