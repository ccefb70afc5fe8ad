//! The errors of `crypto`.

catalogue! {
    ERR_CRYPTO_ECDH_INVALID_FORMAT: TypeError "Invalid ECDH format: {format}";
    ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY: Error "Public key is not valid for specified curve";
    ERR_CRYPTO_HASH_FINALIZED: Error "Digest already called";
    ERR_CRYPTO_INCOMPATIBLE_KEY: Error "Incompatible key types for Diffie-Hellman: {own} and {peer}";
    ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS: Error "The selected key encoding {fault}";
    ERR_CRYPTO_INVALID_AUTH_TAG: TypeError "Invalid authentication tag length: {length}";
    ERR_CRYPTO_INVALID_CURVE: TypeError "Invalid EC curve name";
    ERR_CRYPTO_INVALID_DIGEST: TypeError "Invalid {digest}";
    ERR_CRYPTO_INVALID_IV: TypeError "Invalid initialization vector";
    ERR_CRYPTO_INVALID_JWK: TypeError "{message}";
    ERR_CRYPTO_INVALID_KEYLEN: RangeError "Invalid key length";
    ERR_CRYPTO_INVALID_KEYPAIR: RangeError "Invalid key pair";
    ERR_CRYPTO_INVALID_KEYTYPE: RangeError "Private key is not valid for specified curve.";
    ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE: TypeError "Invalid key object type {type}, expected {expected}.";
    ERR_CRYPTO_INVALID_SCRYPT_PARAMS: RangeError "Invalid scrypt params{detail}";
    ERR_CRYPTO_INVALID_STATE: Error "{message}";
    ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE: Error "Unsupported JWK Key Type.";
    ERR_CRYPTO_OPERATION_FAILED: Error "{message}";
    ERR_CRYPTO_SIGN_KEY_REQUIRED: Error "No key provided to sign";
    ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH: RangeError "Input buffers must have the same byte length";
    ERR_CRYPTO_UNKNOWN_CIPHER: Error "Unknown cipher";
    ERR_CRYPTO_UNKNOWN_DH_GROUP: Error "Unknown DH group";
    ERR_CRYPTO_UNSUPPORTED_OPERATION: Error "Unsupported crypto operation";
    ERR_MISSING_OPTION: TypeError "{message}";
    ERR_MISSING_PASSPHRASE: TypeError "Passphrase required for encrypted key";
    ERR_OSSL_EVP_INVALID_DIGEST: Error "Invalid digest used";
    ERR_OSSL_FAILED_DURING_DERIVATION: Error "failed during derivation";
    ERR_OSSL_MISMATCHING_DOMAIN_PARAMETERS: Error "The keys are on different curves";
}
