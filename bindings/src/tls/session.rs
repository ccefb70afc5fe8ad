//! Joins an [`Engine`] to the stream below it and the stream above it.
//!
//! What the engine reports goes to methods of the `TLSSocket` that owns the upper stream.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, js_string};
use minode_host::{Exports, Task, TaskKind, invoke, new_object, timers};
use rustix::io::Errno;

use super::certificates::buffers;
use super::engine::{Engine, Progress};
use super::lower::{Lower, call_later, callback};
use crate::bytes::new_buffer;
use crate::net::{Done, Incoming, Reader, Stream, Transport, Written};

/// What the program asked for before the peer was accepted.
enum Postponed {
    Write(Vec<u8>, Done),
    Shutdown(Done),
}

pub(super) struct Session {
    this: Weak<Self>,
    pub(super) engine: RefCell<Engine>,
    lower: Lower,
    /// The lower stream is not some other socket's, so closing it is up to us.
    owns_lower: bool,
    /// The stream above and its `TLSSocket`, until the close.
    upper: RefCell<Option<(Stream, JsObject)>>,
    task: Task,
    postponed: RefCell<Vec<Postponed>>,
    /// Plaintext whose write has not been acknowledged.
    unacknowledged_bytes: Cell<usize>,
    wants_input: Cell<bool>,
    is_pumping: Cell<bool>,
}

impl Session {
    /// Puts `engine` on `lower`, and gives the session with the stream that `socket` is to use.
    pub(super) fn new(
        engine: Engine,
        lower: Lower,
        owns_lower: bool,
        socket: JsObject,
        context: &mut Context,
    ) -> (Rc<Self>, Stream) {
        let session = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            engine: RefCell::new(engine),
            lower,
            owns_lower,
            upper: RefCell::default(),
            task: Task::new(TaskKind::Handle, "tls.TLSSocket", context),
            postponed: RefCell::default(),
            unacknowledged_bytes: Cell::new(0),
            wants_input: Cell::new(false),
            is_pumping: Cell::new(false),
        });
        if let Lower::Stream(stream) = &session.lower {
            stream.set_reader(Some(session.clone()));
        }
        let upper = Stream::new(session.clone(), context);
        session.upper.replace(Some((upper.clone(), socket)));
        (session, upper)
    }

    fn upper(&self) -> Option<(Stream, JsObject)> {
        self.upper.borrow().clone()
    }

    fn update_reading(&self, context: &mut Context) {
        let reads = self.wants_input.get() && !self.engine.borrow().is_stalled();
        self.lower.set_reading(reads, context);
    }

    /// Gives the engine something new, and passes on whatever comes of it.
    pub(super) fn drive(&self, change: impl FnOnce(&mut Engine), context: &mut Context) {
        let was_stalled = self.engine.borrow().is_stalled();
        change(&mut self.engine.borrow_mut());
        if !self.is_pumping.replace(true) {
            self.pump(context);
            self.is_pumping.set(false);
        }
        if was_stalled != self.engine.borrow().is_stalled() {
            self.update_reading(context);
        }
    }

    fn pump(&self, context: &mut Context) {
        while let Some((upper, socket)) = self.upper() {
            let progress = self.engine.borrow_mut().advance();
            // The end of our handshake waits until the peer has been accepted.
            if !matches!(progress, Some(Progress::Secret(_) | Progress::Established)) {
                // A broken connection is reported by the next read.
                let _ = self.flush(|| Box::new(|_, _| {}), context);
            }
            match progress {
                None => return,
                Some(Progress::Data(data)) => upper.deliver(Incoming::Data(&data), context),
                Some(Progress::End) => {
                    upper.deliver(Incoming::End, context);
                    self.give_up_postponed(context);
                }
                Some(news) => self.announce(&socket, news, context),
            }
        }
    }

    fn announce(&self, socket: &JsObject, news: Progress, context: &mut Context) {
        self.task.run(context, |context| {
            let (method, args) = describe(news, context)?;
            invoke(socket, method, &args, context)
        });
    }

    /// Lets the program's data flow if the engine admits the peer, starting with what has already been written.
    pub(super) fn open(&self, context: &mut Context) {
        self.engine.borrow_mut().admit();
        if self.engine.borrow().is_admitted() {
            self.send_postponed(context);
        }
        self.drive(|_| {}, context);
        self.update_reading(context);
    }

    fn send_postponed(&self, context: &mut Context) {
        for request in self.postponed.take() {
            let (outcome, done) = match request {
                Postponed::Write(data, done) => {
                    self.unacknowledged_bytes.update(|total| total - data.len());
                    let done = Rc::new(Cell::new(Some(done)));
                    (self.write(&[&data], &mut || forward(&done), context).map(drop), done)
                }
                Postponed::Shutdown(done) => {
                    let done = Rc::new(Cell::new(Some(done)));
                    (self.shutdown(forward(&done), context), done)
                }
            };
            if outcome.is_err() {
                complete_soon(forward(&done), outcome);
            }
        }
    }

    fn postpone(&self, request: Postponed, context: &mut Context) {
        self.postponed.borrow_mut().push(request);
        if self.engine.borrow().is_over() {
            self.give_up_postponed(context);
        } else if let Some((_, socket)) = self.upper() {
            call_later(&socket, js_string!("_start"), &[], context);
        }
    }

    /// The peer has left during the handshake, so nothing more can be sent, but our side can still be shut down.
    fn give_up_postponed(&self, context: &mut Context) {
        for request in self.postponed.take() {
            match request {
                Postponed::Write(_, done) => complete_soon(done, Err(Errno::CANCELED)),
                Postponed::Shutdown(done) => {
                    let _ = self.lower.shutdown(Box::new(|_, _| {}), context);
                    complete_soon(done, Ok(()));
                }
            }
        }
    }

    fn flush(&self, done: impl FnOnce() -> Done, context: &mut Context) -> Result<Written, Errno> {
        let records = self.engine.borrow_mut().take_output();
        if records.is_empty() { Ok(Written::All) } else { self.lower.write(&records, done, context) }
    }

    /// Wraps `done` so that it also takes its write off the count.
    fn acknowledging(&self, length: usize, done: Done) -> Done {
        self.unacknowledged_bytes.update(|total| total + length);
        let session = self.this.clone();
        Box::new(move |outcome, context| {
            if let Some(session) = session.upgrade() {
                session.unacknowledged_bytes.update(|total| total - length);
            }
            done(outcome, context);
        })
    }
}

/// The method of the socket that hears of `news`, and its arguments.
fn describe(news: Progress, context: &mut Context) -> JsResult<(JsString, Vec<JsValue>)> {
    Ok(match news {
        Progress::Hello(hello) => {
            let object = Exports::on(&new_object(context), context)
                .value("servername", hello.servername.map_or(JsValue::from(false), |name| JsString::from(name).into()))
                .value("wantsOcsp", hello.wants_ocsp)
                .try_value("sessionId", |context| {
                    hello.session_id.map_or(Ok(JsValue::undefined()), |id| new_buffer(id, context))
                })
                .try_value("protocols", |context| match hello.protocols {
                    Some(protocols) => buffers(protocols.iter().map(Vec::as_slice), context),
                    None => Ok(JsValue::undefined()),
                })
                .finish()?;
            (js_string!("_onHello"), vec![object.into()])
        }
        Progress::NewSession { id, session } => {
            (js_string!("_onNewSession"), vec![new_buffer(id, context)?, new_buffer(session, context)?])
        }
        Progress::Secret(line) => (js_string!("_onSecret"), vec![new_buffer(line, context)?]),
        Progress::Failed(failure) => (js_string!("_onFailure"), vec![failure.to_object(context).into()]),
        Progress::Ticket => (js_string!("_onTicket"), Vec::new()),
        _ => (js_string!("_onEstablished"), Vec::new()),
    })
}

/// A `Done` that uses up the shared one, if that is still there.
fn forward(shared: &Rc<Cell<Option<Done>>>) -> Done {
    let shared = shared.clone();
    Box::new(move |outcome, context| shared.take().map_or((), |done| done(outcome, context)))
}

/// Node acknowledges no TLS write before the next check phase.
fn complete_soon(done: Done, outcome: Result<(), Errno>) {
    timers::native_immediate(move |context| done(outcome, context));
}

impl Reader for Session {
    fn read(&self, _: &Stream, incoming: Incoming<'_>, context: &mut Context) {
        match incoming {
            Incoming::Data(records) => self.drive(|engine| engine.receive(Some(records)), context),
            Incoming::End => self.drive(|engine| engine.receive(None), context),
            Incoming::Failed(_) => self.upper().map_or((), |(upper, _)| upper.deliver(incoming, context)),
        }
    }
}

impl Transport for Session {
    fn write(&self, parts: &[&[u8]], done: &mut dyn FnMut() -> Done, context: &mut Context) -> Result<Written, Errno> {
        let length = parts.iter().map(|part| part.len()).sum();
        if !self.engine.borrow().is_admitted() {
            self.unacknowledged_bytes.update(|total| total + length);
            self.postpone(Postponed::Write(parts.concat(), done()), context);
            return Ok(Written::Queued);
        }
        self.engine.borrow_mut().send(parts);
        if let Written::All = self.flush(|| self.acknowledging(length, done()), context)? {
            complete_soon(self.acknowledging(length, done()), Ok(()));
        }
        Ok(Written::Queued)
    }

    fn queued_bytes(&self) -> usize {
        self.unacknowledged_bytes.get()
    }

    fn shutdown(&self, done: Done, context: &mut Context) -> Result<(), Errno> {
        if !self.engine.borrow().is_admitted() {
            self.postpone(Postponed::Shutdown(done), context);
            return Ok(());
        }
        self.engine.borrow_mut().send_close();
        // A peer that has already gone needs no goodbye.
        let _ = self.flush(|| Box::new(|_, _| {}), context);
        self.lower.shutdown(done, context)
    }

    fn set_reading(&self, _: &Stream, on: bool, context: &mut Context) {
        self.wants_input.set(on);
        self.update_reading(context);
    }

    fn close(&self, done: Done, context: &mut Context) {
        for Postponed::Write(_, done) | Postponed::Shutdown(done) in self.postponed.take() {
            complete_soon(done, Err(Errno::CANCELED));
        }
        match (&self.lower, self.upper.take()) {
            (Lower::Stream(stream), _) if self.owns_lower => stream.close(done, context),
            (_, Some((_, socket))) => {
                call_later(&socket, js_string!("_closeLower"), &[callback(done, context)], context)
            }
            (_, None) => complete_soon(done, Ok(())),
        }
    }

    fn below(&self) -> Option<Stream> {
        match &self.lower {
            Lower::Stream(stream) => Some(stream.clone()),
            Lower::Script(_) => None,
        }
    }
}
