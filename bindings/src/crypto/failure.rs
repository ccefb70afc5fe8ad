//! Errors that can be raised on any thread and thrown later.

use boa_engine::{Context, JsError, JsString};
use minode_host::{Exports, errors};

/// The result of a step that needs no JavaScript.
pub(super) type Outcome<T> = Result<T, Failure>;

/// Why an operation failed, in Node's terms.
#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// An `Error` without a code.
    Plain(String),
    Error(&'static str, String),
    Type(&'static str, String),
    Range(&'static str, String),
    /// One that Node passes on from OpenSSL. Programs match on these, so they are worded alike.
    Library(&'static Reason),
    /// A part of Node's API that minode does not have.
    NotBuilt(String),
}

/// OpenSSL's number, library and reason for an error, and the code that Node derives from them.
#[derive(Debug)]
pub(super) struct Reason(&'static str, &'static str, &'static str, &'static str);

macro_rules! reasons {
    ($($name:ident: $number:literal, $library:literal, $reason:literal, $code:literal;)+) => {
        $(pub(super) const $name: Failure = Failure::Library(&Reason($number, $library, $reason, $code));)+
    };
}

reasons! {
    BAD_DECRYPT: "1C800064", "Provider", "bad decrypt", "BAD_DECRYPT";
    WRONG_BLOCK_LENGTH: "1C80006B", "Provider", "wrong final block length", "WRONG_FINAL_BLOCK_LENGTH";
    NOT_XOF: "030000B2", "digital envelope", "not XOF or invalid length", "EVP_NOT_XOF_OR_INVALID_LENGTH";
    UNSUITABLE_DIGEST: "1C80007A", "Provider", "invalid digest", "INVALID_DIGEST";
    UNSUITABLE_PADDING: "1C8000A5", "Provider", "illegal or unsupported padding mode", "ILLEGAL_OR_UNSUPPORTED_PADDING_MODE";
    UNSUITABLE_KEY: "03000096", "digital envelope", "operation not supported for this keytype", "EVP_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE";
    UNREADABLE_KEY: "1E08010C", "DECODER", "unsupported", "UNSUPPORTED";
    NO_PASSPHRASE: "07880109", "common libcrypto", "interrupted or cancelled", "CRYPTO_INTERRUPTED_OR_CANCELLED";
    DIGEST_TOO_BIG: "02000070", "rsa", "digest too big for rsa key", "RSA_DIGEST_TOO_BIG_FOR_RSA_KEY";
    DATA_TOO_LARGE: "0200006E", "rsa", "data too large for key size", "RSA_DATA_TOO_LARGE_FOR_KEY_SIZE";
    BAD_OAEP: "02000079", "rsa", "oaep decoding error", "RSA_OAEP_DECODING_ERROR";
    BAD_PADDING: "02000072", "rsa", "padding check failed", "RSA_PADDING_CHECK_FAILED";
    BAD_EXPONENT: "020000B2", "rsa", "pub exponent out of range", "RSA_PUB_EXPONENT_OUT_OF_RANGE";
    KEY_TOO_SMALL: "1C8000AB", "Provider", "key size too small", "KEY_SIZE_TOO_SMALL";
    BITS_TOO_SMALL: "01800076", "bignum", "bits too small", "BN_BITS_TOO_SMALL";
}

impl Failure {
    pub(super) fn plain(message: impl ToString) -> Self {
        Self::Plain(message.to_string())
    }

    pub(super) fn out_of_memory() -> Self {
        Self::Range("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory".to_owned())
    }

    pub(super) fn into_js(self, context: &mut Context) -> JsError {
        let class = context.intrinsics().constructors().error().constructor();
        match self {
            Self::Error(code, message) => errors::error(code, &message, context),
            Self::Type(code, message) => errors::type_error(code, &message, context),
            Self::Range(code, message) => errors::range_error(code, &message, context),
            Self::NotBuilt(what) => errors::not_built(&what, context),
            Self::Plain(message) => JsError::from_opaque(minode_engine::new_error(&class, &message, context).into()),
            Self::Library(&Reason(number, library, reason, code)) => {
                let error =
                    minode_engine::new_error(&class, &format!("error:{number}:{library} routines::{reason}"), context);
                Exports::on(&error, context)
                    .value("library", JsString::from(format!("{library} routines")))
                    .value("reason", JsString::from(reason))
                    .value("code", JsString::from(format!("ERR_OSSL_{code}")));
                JsError::from_opaque(error.into())
            }
        }
    }
}

/// `?` for an [`Outcome`] in a function that JavaScript calls.
pub(super) trait OrThrow<T> {
    fn or_throw(self, context: &mut Context) -> Result<T, JsError>;
}

impl<T> OrThrow<T> for Outcome<T> {
    fn or_throw(self, context: &mut Context) -> Result<T, JsError> {
        self.map_err(|failure| failure.into_js(context))
    }
}

/// `length` zero bytes, unless there is no memory for them.
pub(super) fn zeroes(length: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| Failure::out_of_memory())?;
    bytes.resize(length, 0);
    Ok(bytes)
}
