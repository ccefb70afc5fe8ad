//! What a server's program is told of a client's hello.

use rustls::server::ClientHello;

const SERVER_NAME: u16 = 0;
const STATUS_REQUEST: u16 = 5;
const SESSION_TICKET: u16 = 35;

#[derive(Default)]
pub(super) struct Hello {
    pub(super) servername: Option<String>,
    pub(super) protocols: Option<Vec<Vec<u8>>>,
    /// The session that the client would resume, unless it brings a ticket for that.
    pub(super) session_id: Option<Vec<u8>>,
    pub(super) wants_ocsp: bool,
}

impl Hello {
    /// `records` are the bytes that rustls has accepted as `parsed`. They hold the fields that it does not show.
    pub(super) fn new(parsed: &ClientHello<'_>, records: &[u8]) -> Self {
        let mut hello = Self {
            protocols: parsed.alpn().map(|protocols| protocols.map(<[u8]>::to_vec).collect()),
            ..Self::default()
        };
        let (mut records, mut message) = (records, Vec::new());
        // Each record starts with its type and version.
        while let Some(fragment) = records.split_off(..3).and_then(|_| counted::<2>(&mut records)) {
            message.extend_from_slice(fragment);
        }
        hello.read(&message);
        hello
    }

    fn read(&mut self, mut message: &[u8]) -> Option<()> {
        // The type, length, version and random number.
        message.split_off(..38)?;
        self.session_id = Some(counted::<1>(&mut message)?.to_vec()).filter(|id| !id.is_empty());
        let (_suites, _compressions) = (counted::<2>(&mut message)?, counted::<1>(&mut message)?);
        let mut extensions = counted::<2>(&mut message)?;
        loop {
            let kind = u16::from_be_bytes(extensions.split_off(..2)?.try_into().ok()?);
            let mut body = counted::<2>(&mut extensions)?;
            if kind == SERVER_NAME {
                // rustls has it too, but in lower case and only if it is no address. This skips a length and a type.
                body.split_off(..3)?;
                self.servername = Some(String::from_utf8_lossy(counted::<2>(&mut body)?).into_owned());
            }
            self.wants_ocsp |= kind == STATUS_REQUEST;
            self.session_id.take_if(|_| kind == SESSION_TICKET && !body.is_empty());
        }
    }
}

/// Takes a length of `N` bytes off `bytes`, and then that many.
fn counted<'a, const N: usize>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = bytes.split_off(..N)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
    bytes.split_off(..length)
}
