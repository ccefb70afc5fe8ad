//! Turns one direction of a connection into messages.

use super::chunks::ChunkHeader;
use super::fault::Fault;
use super::fields::{FieldReader, FieldSink};
use super::message::{Coding, Declared, Fields, Head};
use super::start_line::StartLine;
use super::syntax::{Budget, take_while};

/// Room for the fields of a usual head, so that reading one allocates once.
const USUAL_HEAD_BYTES: usize = 256;

/// Which kind of message a decoder reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// What a server reads.
    Requests,
    /// What a client reads.
    Responses,
}

/// What a decoder accepts.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The kind of message.
    pub side: Side,
    /// The target, names and values of a head, or of the trailers, must add up to less than this.
    pub max_head_bytes: usize,
    /// `insecureHTTPParser`: accept bare line feeds, folded lines, control bytes in values and conflicting lengths.
    pub lenient: bool,
    /// Accept control bytes in values, and nothing else out of the ordinary.
    pub relaxed: bool,
}

/// One step of a message.
#[derive(Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// The start line and headers.
    Head(Head),
    /// Some of the body, never empty, with any chunking removed.
    Body(&'a [u8]),
    /// The end of the message, with its trailers.
    End(Fields),
}

#[derive(Debug)]
enum Phase {
    Between,
    StartLine(StartLine),
    Headers(FieldReader),
    /// A body of known length, with this much still to come.
    Sized(u64),
    UntilClose,
    ChunkHeader(ChunkHeader),
    ChunkData(u64),
    Trailers(FieldReader),
    /// The last message announced that it was the last.
    Closed,
    Failed(Fault),
}

/// An incremental HTTP/1 reader. How the input is split never changes what it reports.
#[derive(Debug)]
pub struct Decoder {
    rules: Rules,
    phase: Phase,
    /// The head being read; later its `fields` collect the trailers.
    head: Head,
    declared: Declared,
    budget: Budget,
    is_last_message: bool,
}

impl Decoder {
    /// A decoder at the start of a connection.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            phase: Phase::Between,
            head: Head::default(),
            declared: Declared::default(),
            budget: Budget::new(rules.max_head_bytes),
            is_last_message: false,
        }
    }

    /// Takes bytes off the front of `input` up to the next event; `None` means that it needs more.
    ///
    /// After a fault `input` starts where it was noticed, and any further input gives the same fault.
    pub fn next<'a>(&mut self, input: &mut &'a [u8]) -> Result<Option<Event<'a>>, Fault> {
        loop {
            if matches!(self.phase, Phase::Sized(0)) {
                return Ok(Some(self.end_message()));
            }
            if input.is_empty() && !matches!(self.phase, Phase::Failed(_)) {
                return Ok(None);
            }
            match self.advance(input) {
                Ok(None) => {}
                Ok(event) => return Ok(event),
                Err(fault) => {
                    self.phase = Phase::Failed(fault);
                    return Err(fault);
                }
            }
        }
    }

    /// Reports the end of the input, which completes a body that has no other delimiter.
    pub fn finish(&mut self) -> Result<Option<Event<'static>>, Fault> {
        match self.phase {
            Phase::Between | Phase::Closed | Phase::Failed(_) => Ok(None),
            Phase::UntilClose | Phase::Sized(0) => Ok(Some(self.end_message())),
            _ => {
                self.phase = Phase::Failed(Fault::TRUNCATED);
                Err(Fault::TRUNCATED)
            }
        }
    }

    /// Declares that the head just reported has no body whatever it says, as in the answer to a `HEAD` request.
    pub fn skip_body(&mut self) {
        self.phase = Phase::Sized(0);
    }

    /// Whether part of a message has been read, but not its end.
    pub fn in_message(&self) -> bool {
        !matches!(self.phase, Phase::Between | Phase::Closed | Phase::Failed(_))
    }

    fn advance<'a>(&mut self, input: &mut &'a [u8]) -> Result<Option<Event<'a>>, Fault> {
        let Self { rules, head, declared, budget, .. } = self;
        match &mut self.phase {
            Phase::Between | Phase::Closed => self.begin_message(input)?,
            Phase::StartLine(line) => {
                if line.read(input, head, budget, rules)? {
                    head.fields.text.reserve(USUAL_HEAD_BYTES);
                    self.phase = Phase::Headers(FieldReader::default());
                }
            }
            Phase::Headers(reader) => {
                if reader.read(input, &mut FieldSink { fields: &mut head.fields, declared, budget }, rules)? {
                    return Ok(Some(self.end_head()));
                }
            }
            Phase::Sized(left) => return Ok(Some(take_body(input, left))),
            Phase::UntilClose => return Ok(Some(Event::Body(std::mem::take(input)))),
            Phase::ChunkHeader(header) => match header.read(input, rules.lenient)? {
                Some(0) => self.phase = Phase::Trailers(FieldReader::default()),
                Some(size) => self.phase = Phase::ChunkData(size),
                None => {}
            },
            Phase::ChunkData(0) => self.phase = Phase::ChunkHeader(ChunkHeader::after_data()),
            Phase::ChunkData(left) => return Ok(Some(take_body(input, left))),
            Phase::Trailers(reader) => {
                if reader.read(input, &mut FieldSink { fields: &mut head.fields, declared, budget }, rules)? {
                    return Ok(Some(self.end_message()));
                }
            }
            Phase::Failed(fault) => return Err(*fault),
        }
        Ok(None)
    }

    fn begin_message(&mut self, input: &mut &[u8]) -> Result<(), Fault> {
        take_while(input, |byte| byte == b'\r' || byte == b'\n');
        if input.is_empty() {
            return Ok(());
        }
        if matches!(self.phase, Phase::Closed) {
            return Err(Fault::AFTER_CLOSE);
        }
        self.declared = Declared::default();
        self.budget = Budget::new(self.rules.max_head_bytes);
        self.phase = Phase::StartLine(StartLine::new(self.rules.side));
        Ok(())
    }

    fn end_head(&mut self) -> Event<'static> {
        let mut head = std::mem::take(&mut self.head);
        self.phase = self.body_phase(head.status);
        self.budget = Budget::new(self.rules.max_head_bytes);
        head.keep_alive = self.declared.persists(head.version) && !matches!(self.phase, Phase::UntilClose);
        head.upgrade = match self.rules.side {
            Side::Requests => self.declared.asks_upgrade() || head.method == "CONNECT",
            Side::Responses => self.declared.asks_upgrade() && head.status == 101,
        };
        let is_interim = (100..200).contains(&head.status);
        self.is_last_message = !head.keep_alive && !is_interim && !self.rules.lenient;
        Event::Head(head)
    }

    fn body_phase(&self, status: u16) -> Phase {
        let is_request = self.rules.side == Side::Requests;
        match (self.declared.coding, self.declared.length) {
            _ if matches!(status, 100..200 | 204 | 304) => Phase::Sized(0),
            (Coding::Chunked, _) => Phase::ChunkHeader(ChunkHeader::first()),
            (Coding::Other, _) if is_request && !self.rules.lenient => {
                Phase::Failed(Fault::transfer_encoding("Request has invalid `Transfer-Encoding`"))
            }
            (Coding::None, Some(length)) => Phase::Sized(length),
            (Coding::None, None) if is_request => Phase::Sized(0),
            _ => Phase::UntilClose,
        }
    }

    fn end_message(&mut self) -> Event<'static> {
        self.phase = if self.is_last_message { Phase::Closed } else { Phase::Between };
        Event::End(std::mem::take(&mut self.head.fields))
    }
}

fn take_body<'a>(input: &mut &'a [u8], left: &mut u64) -> Event<'a> {
    let (body, rest) = input.split_at(input.len().min(usize::try_from(*left).unwrap_or(usize::MAX)));
    *left -= body.len() as u64;
    *input = rest;
    Event::Body(body)
}
