//! The bytes in which events cross from the script's process. Both ends are the same program, so the form is private.

use std::sync::Arc;
use std::time::Duration;

use minode_loop::examination::{Ailment, Frame, Observation, Pace, StackWalk, Tick, Trouble, Wait, WaitKind};
use minode_loop::trace::{Construct, Event, OwnLine, Phase, Position, Route, TaskId, TaskKind};
use minode_loop::{JobClass, JobId};
use rustc_hash::FxHashMap;
use slotmap::{Key, KeyData};

/// What the script's process sends.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Message {
    Event {
        time: Duration,
        event: Event,
    },
    /// How many bytes have gone into the output pipe, from anyone.
    Written {
        total: u64,
    },
    /// What follows comes from this thread. A worker is named the first time.
    Thread {
        id: u32,
        name: Option<String>,
    },
    Sample {
        tick: Tick,
        stack: Vec<Frame>,
    },
    Observation {
        observation: Observation,
    },
}

/// Encodes a [`Message::Sample`] without allocating: frames for which `out` has no room are left out.
pub(super) fn encode_sample(tick: Tick, stack: StackWalk<'_>, out: &mut Vec<u8>) {
    /// More than a frame takes beside its texts.
    const FIXED_SIZE: usize = 64;
    Message::Sample { tick, stack: Vec::new() }.put(out);
    let end_of_list = out.pop();
    stack(&mut |Frame { name, file, line, start_line, start_column, pace }| {
        if out.capacity() - out.len() >= name.len() + file.len() + FIXED_SIZE {
            true.put(out);
            [name, file].into_iter().for_each(|text| put_slice(text.as_bytes(), out));
            [line, start_line, start_column].into_iter().for_each(|number| number.put(out));
            pace.put(out);
        }
    });
    out.extend(end_of_list);
}

impl Message {
    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        self.put(out);
    }
}

/// Turns bytes, which may stop in the middle of a message, back into messages.
#[derive(Default)]
pub(super) struct Decoder {
    bytes: Vec<u8>,
    position: usize,
    /// Labels are literals in the runtime's source, so there are few, and each is leaked once.
    labels: FxHashMap<Box<[u8]>, &'static str>,
}

impl Decoder {
    /// The buffer to which new bytes are appended.
    pub(super) fn input(&mut self) -> &mut Vec<u8> {
        self.bytes.drain(..std::mem::take(&mut self.position));
        &mut self.bytes
    }

    /// The next message, if all of it is here.
    pub(super) fn next(&mut self) -> Option<Message> {
        let mut input = Input { rest: &self.bytes[self.position..], labels: &mut self.labels };
        let message = Message::take(&mut input)?;
        self.position = self.bytes.len() - input.rest.len();
        Some(message)
    }
}

struct Input<'a> {
    rest: &'a [u8],
    labels: &'a mut FxHashMap<Box<[u8]>, &'static str>,
}

impl<'a> Input<'a> {
    fn slice(&mut self) -> Option<&'a [u8]> {
        let length = usize::take(self)?;
        self.rest.split_off(..length)
    }
}

fn put_slice(bytes: &[u8], out: &mut Vec<u8>) {
    bytes.len().put(out);
    out.extend_from_slice(bytes);
}

trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut Input<'_>) -> Option<Self>;
}

macro_rules! wire_numbers {
    ($($number:ty),*) => {$(
        impl Wire for $number {
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_ne_bytes());
            }

            fn take(input: &mut Input<'_>) -> Option<Self> {
                let (bytes, rest) = input.rest.split_first_chunk()?;
                input.rest = rest;
                Some(Self::from_ne_bytes(*bytes))
            }
        }
    )*};
}

/// Sends a type as another one, by a conversion each way.
macro_rules! wire_as {
    ($type:ty => $sent:ty, $to:expr, $from:expr) => {
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let convert: fn(&Self) -> $sent = $to;
                convert(self).put(out);
            }

            fn take(input: &mut Input<'_>) -> Option<Self> {
                <$sent>::take(input).map($from)
            }
        }
    };
}

/// Sends an enum as its variant's number and then its fields. A variant or field left out does not compile.
macro_rules! wire_enum {
    ($type:ty: $($variant:ident $({ $($field:ident),* })?),* $(,)?) => {
        const _: () = {
            enum Tag { $($variant),* }

            impl Wire for $type {
                fn put(&self, out: &mut Vec<u8>) {
                    match self {$(
                        Self::$variant $({ $($field),* })? => {
                            out.push(Tag::$variant as u8);
                            $($($field.put(out);)*)?
                        }
                    )*}
                }

                fn take(input: &mut Input<'_>) -> Option<Self> {
                    match u8::take(input)? {
                        $(tag if tag == Tag::$variant as u8 => {
                            Some(Self::$variant $({ $($field: Wire::take(input)?),* })?)
                        })*
                        _ => None,
                    }
                }
            }
        };
    };
}

/// Sends a struct as its fields. One left out does not compile.
macro_rules! wire_struct {
    ($type:ty: $($field:ident),*) => {
        impl Wire for $type {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn take(input: &mut Input<'_>) -> Option<Self> {
                Some(Self { $($field: Wire::take(input)?),* })
            }
        }
    };
}

wire_numbers!(u8, u32, u64, usize, i32);
wire_as!(bool => u8, |flag| u8::from(*flag), |byte| byte != 0);
wire_as!(Duration => u64, |time| u64::try_from(time.as_nanos()).unwrap_or(u64::MAX), Duration::from_nanos);
wire_as!(TaskId => u64, |task| task.0, TaskId);
wire_as!(JobId => u64, |job| job.data().as_ffi(), |id| KeyData::from_ffi(id).into());
wire_as!(String => Box<[u8]>, |text| text.as_bytes().into(), |bytes| String::from_utf8_lossy(&bytes).into_owned());
wire_as!(Arc<str> => String, |text| text.to_string(), Arc::from);

wire_enum!(JobClass: Fast, Slow);
wire_enum!(Phase: Main, Timers, Pending, Idle, Prepare, Poll, Check, Close, Exit);
wire_enum!(TaskKind:
    Script, Tick, Microtask, Timeout, Interval, Immediate, Io, Server, Accepted, Client, Output, Handle, BeforeExit, Exit, Rejection,
);
wire_enum!(Construct:
    Then, Catch, Finally, All, AllSettled, Any, Race, Await, Yield, ForAwait,
    GeneratorReturn, AsyncReturn, HandlerReturn, Resolve, Other,
);
wire_enum!(Route: Value, Error, PastValue, PastError, Thenable);
wire_enum!(Message:
    Event { time, event }, Written { total },
    Thread { id, name }, Sample { tick, stack }, Observation { observation },
);
wire_struct!(Position: file, line, column, direct, own);
wire_struct!(OwnLine: file, line);
wire_struct!(Tick: time, elapsed, computed, has_slept, is_collecting);
wire_struct!(Frame: name, file, line, start_line, start_column, pace);
wire_struct!(Ailment: subject, trouble, name, at, count, code, age);
wire_struct!(Wait: kind, at, function, start, end, age, on);
wire_enum!(Pace: Free, Checked, Spinning);
wire_enum!(Trouble:
    HookOwes, ReadOwes, OutputUnread, ResponseUnread, BodyUnread, PipeUnread, SocketUnread, RequestUnended, Unanswered,
    InputOpen, LinesOver, ManyListeners,
);
wire_enum!(WaitKind: Await, Parked, Call { label }, Event { event }, Library);
wire_enum!(Observation:
    Watching { subject, at }, Listening { subject, count, code, at }, Adopted { task, at },
    FileOpened { fd, at }, FileClosed { fd }, Census { ailments, forgotten, waits },
);
wire_enum!(Event:
    File { file, name },
    Phase { turn, phase },
    Queued { task, kind, label, at },
    TimerSet { task, delay, due },
    Cancelled { task },
    Started { task },
    Finished { task, threw },
    Subscribed { reaction, construct, at },
    AlreadySettled { reaction },
    Reacted { reaction, route, waiter },
    Entered { at, name },
    Emitting { source, name },
    Rejected { rejection },
    Filled { stream, waiting, limit },
    Emptied { stream },
    Sent { link, bytes },
    Received { link, bytes },
    ReadOver,
    Threw { message, at, rejection },
    Holding { task, holds },
    Closed { task },
    PoolStarted { threads },
    JobQueued { job, task, label, class, cost },
    JobStarted { job, thread },
    JobFinished { job },
    JobDelivered { job },
    SyncStarted { label, at },
    SyncFinished,
    Output { fd, bytes, at },
    Transferred,
    Fatal { message, frame },
    Exiting { code, at },
);

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        if let Some(value) = self {
            value.put(out);
        }
    }

    fn take(input: &mut Input<'_>) -> Option<Self> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

/// Each item is sent as `Some`, and the end as `None`.
impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        for item in self {
            true.put(out);
            item.put(out);
        }
        false.put(out);
    }

    fn take(input: &mut Input<'_>) -> Option<Self> {
        let mut items = Vec::new();
        while let Some(item) = <Option<T> as Wire>::take(input)? {
            items.push(item);
        }
        Some(items)
    }
}

impl Wire for Box<[u8]> {
    fn put(&self, out: &mut Vec<u8>) {
        put_slice(self, out);
    }

    fn take(input: &mut Input<'_>) -> Option<Self> {
        input.slice().map(Self::from)
    }
}

impl Wire for &'static str {
    fn put(&self, out: &mut Vec<u8>) {
        put_slice(self.as_bytes(), out);
    }

    fn take(input: &mut Input<'_>) -> Option<Self> {
        let bytes = input.slice()?;
        if let Some(label) = input.labels.get(bytes) {
            return Some(label);
        }
        let label = &*String::from_utf8_lossy(bytes).into_owned().leak();
        input.labels.insert(bytes.into(), label);
        Some(label)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_survive_being_split_at_any_byte() {
        let at = Some(Position { file: 1, line: 2, column: 3, direct: true, own: Some(OwnLine { file: 0, line: 9 }) });
        let events = [
            Event::File { file: 1, name: "é.js".into() },
            Event::Queued { task: TaskId(7), kind: TaskKind::Tick, label: "process.nextTick", at },
            Event::SyncFinished,
            Event::Exiting { code: -1, at: None },
        ];
        let mut sent: Vec<_> = events.map(|event| Message::Event { time: Duration::from_nanos(9), event }).into();
        sent.push(Message::Written { total: 12 });
        let mut bytes = Vec::new();
        sent.iter().for_each(|message| message.encode(&mut bytes));

        let (tick, pace) = (Tick { has_slept: true, ..Tick::default() }, Pace::Spinning);
        let frame = Frame { name: "spin", file: "/a.js", line: 4, start_line: 2, start_column: 7, pace };
        bytes.reserve(200);
        encode_sample(tick, &|visit| visit(frame.clone()), &mut bytes);
        let frame = Frame { name: "spin".into(), file: "/a.js".into(), line: 4, start_line: 2, start_column: 7, pace };
        sent.push(Message::Sample { tick, stack: vec![frame] });

        let (mut decoder, mut received) = (Decoder::default(), Vec::new());
        for byte in bytes {
            decoder.input().push(byte);
            received.extend(decoder.next());
        }
        assert_eq!(received, sent);
    }
}
