//! The errors that Node passes on from OpenSSL. Programs match on them, so they are worded alike.

use std::borrow::Cow::Borrowed;

use minode_host::errors::{ERR_MEMORY_ALLOCATION_FAILED, Failure, Field, Outcome};

/// Each row has OpenSSL's number, library and reason for an error, and the code that Node derives from them.
macro_rules! reasons {
    ($($name:ident: $number:literal, $library:literal, $reason:literal, $code:literal;)+) => {
        $(pub(super) const $name: Failure = {
            const FIELDS: &[(&str, Field)] = &[
                ("library", Field::Text(Borrowed(concat!($library, " routines")))),
                ("reason", Field::Text(Borrowed($reason))),
                ("code", Field::Text(Borrowed(concat!("ERR_OSSL_", $code)))),
            ];
            Failure::fixed(concat!("error:", $number, ":", $library, " routines::", $reason), FIELDS)
        };)+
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

/// `length` zero bytes, unless there is no memory for them.
pub(super) fn zeroes(length: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| ERR_MEMORY_ALLOCATION_FAILED)?;
    bytes.resize(length, 0);
    Ok(bytes)
}
