//! Certificates, keys and revocation lists out of PEM text.

use pkcs8::EncryptedPrivateKeyInfoRef;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use x509_parser::prelude::{CertificateRevocationList, FromDer, Pem};

/// Why PEM text gave nothing usable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PemError {
    /// No block of the wanted kind.
    Absent,
    /// A block that does not decode.
    Malformed,
    /// An encrypted key that the passphrase does not open.
    WrongPassphrase,
    /// A key encrypted in OpenSSL's format from before PKCS #8.
    LegacyEncryption,
}

fn blocks(text: &[u8]) -> impl Iterator<Item = Result<Pem, PemError>> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    Pem::iter_from_buffer(text).map(|block| block.map_err(|_| PemError::Malformed))
}

/// Every certificate in `text`, in order. Other blocks are passed over.
pub(crate) fn read_certificates(text: &[u8]) -> impl Iterator<Item = Result<CertificateDer<'static>, PemError>> {
    let is_certificate = |label: &str| matches!(label, "CERTIFICATE" | "X509 CERTIFICATE" | "TRUSTED CERTIFICATE");
    blocks(text).filter(move |block| block.as_ref().map_or(true, |block| is_certificate(&block.label))).map(|block| {
        // A trusted certificate is followed by OpenSSL's own settings, which are left behind.
        let contents = block?.contents;
        let certificate = super::parse(&contents).ok_or(PemError::Malformed)?;
        Ok(certificate.as_raw().to_vec().into())
    })
}

/// Every revocation list in `text`, as DER.
pub(crate) fn read_revocation_lists(text: &[u8]) -> Vec<Vec<u8>> {
    blocks(text)
        .map_while(Result::ok)
        .filter(|block| block.label == "X509 CRL" && CertificateRevocationList::from_der(&block.contents).is_ok())
        .map(|block| block.contents)
        .collect()
}

/// The first private key in `text`.
pub(crate) fn read_private_key(text: &[u8], passphrase: &[u8]) -> Result<PrivateKeyDer<'static>, PemError> {
    if memchr::memmem::find(text, b"DEK-Info:").is_some() {
        return Err(PemError::LegacyEncryption);
    }
    for block in blocks(text) {
        let Pem { label, contents } = block?;
        return Ok(match label.as_str() {
            "RSA PRIVATE KEY" => PrivateKeyDer::Pkcs1(contents.into()),
            "EC PRIVATE KEY" => PrivateKeyDer::Sec1(contents.into()),
            "PRIVATE KEY" => PrivateKeyDer::Pkcs8(contents.into()),
            "ENCRYPTED PRIVATE KEY" => {
                let sealed = EncryptedPrivateKeyInfoRef::try_from(&contents[..]).map_err(|_| PemError::Malformed)?;
                let opened = sealed.decrypt(passphrase).map_err(|_| PemError::WrongPassphrase)?;
                PrivateKeyDer::Pkcs8(opened.as_bytes().to_vec().into())
            }
            _ => continue,
        });
    }
    Err(PemError::Absent)
}
