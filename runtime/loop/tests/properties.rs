//! Drives the loop with seeded random work, and checks phase order, queue order and that nothing is lost.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::rc::Rc;
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use minode_loop::trace::{Event, Phase, Trace, TraceSink};
use minode_loop::{HandleId, Interest, Job, LiveSchedule, Loop};

#[derive(Default)]
struct Recorder(Mutex<Vec<Event>>);

impl TraceSink for Recorder {
    fn record(&self, _: Duration, event: Event) {
        self.0.lock().unwrap().push(event);
    }
}

/// A callback that ran. Tickets count up in the order in which callbacks were asked for.
struct Ran {
    ticket: u32,
    turn: u64,
    phase: Phase,
    deadline: u64,
}

struct World {
    event_loop: Rc<Loop<World>>,
    random: fastrand::Rng,
    tickets: u32,
    owed: BTreeSet<u32>,
    ran: Vec<Ran>,
    timers: Vec<(HandleId, u32)>,
}

const MOST_TICKETS: u32 = 150;

impl World {
    fn arrive(&mut self, ticket: u32, expected: Phase, deadline: u64) {
        let (turn, phase) = self.event_loop.position();
        assert_eq!(phase, expected);
        assert!(self.owed.remove(&ticket), "{ticket} ran twice, or after it was stopped");
        assert!(self.event_loop.time() >= deadline, "a timer fired early");
        self.ran.push(Ran { ticket, turn, phase, deadline });
        for _ in 0..self.random.usize(..3) {
            self.act();
        }
    }

    /// A callback for a handle that is to run once, and the cell for that handle's id.
    fn once(ticket: u32, phase: Phase, deadline: u64) -> (impl Fn(&mut World), Rc<Cell<HandleId>>) {
        let id = Rc::new(Cell::default());
        let own = Rc::clone(&id);
        let callback = move |world: &mut World| {
            world.event_loop.discard(own.get());
            world.arrive(ticket, phase, deadline);
        };
        (callback, id)
    }

    fn act(&mut self) {
        if self.tickets == MOST_TICKETS {
            return;
        }
        self.tickets += 1;
        let (ticket, event_loop) = (self.tickets, Rc::clone(&self.event_loop));
        self.owed.insert(ticket);
        match self.random.u8(..9) {
            0 | 1 => {
                let deadline = event_loop.time() + self.random.u64(..3);
                let (callback, id) = Self::once(ticket, Phase::Timers, deadline);
                id.set(event_loop.timer(callback));
                event_loop.start_timer_at(id.get(), deadline);
                self.timers.push((id.get(), ticket));
            }
            2 => {
                let slow = self.random.bool();
                let job = Job::new("job", move || ticket);
                event_loop
                    .submit(if slow { job.slow() } else { job }, |ticket, world| world.arrive(ticket, Phase::Poll, 0));
            }
            3 => event_loop.defer(move |world| world.arrive(ticket, Phase::Pending, 0)),
            4 => event_loop.close(event_loop.idle(|_| panic!("never started")), move |world| {
                world.arrive(ticket, Phase::Close, 0)
            }),
            5 => self.start_hook(ticket),
            6 => self.watch_socket(ticket),
            7 => {
                let (callback, id) = Self::once(ticket, Phase::Poll, 0);
                let (handle, waker) = event_loop.waker(callback);
                id.set(handle);
                std::thread::spawn(move || waker.wake());
            }
            _ => {
                self.owed.remove(&ticket);
                if let Some((timer, ticket)) = self.timers.pop() {
                    event_loop.stop(timer);
                    self.owed.remove(&ticket);
                }
            }
        }
    }

    fn start_hook(&mut self, ticket: u32) {
        let phase = [Phase::Idle, Phase::Prepare, Phase::Check][self.random.usize(..3)];
        let (callback, id) = Self::once(ticket, phase, 0);
        // Only an idle handle keeps the poll from sleeping, so each hook brings one along.
        let awake = self.event_loop.idle(|_| {});
        let callback = move |world: &mut World| {
            world.event_loop.discard(awake);
            callback(world);
        };
        id.set(match phase {
            Phase::Idle => self.event_loop.idle(callback),
            Phase::Prepare => self.event_loop.prepare(callback),
            _ => self.event_loop.check(callback),
        });
        self.event_loop.start(awake);
        self.event_loop.start(id.get());
    }

    fn watch_socket(&mut self, ticket: u32) {
        let (reader, mut writer) = UnixStream::pair().unwrap();
        let (callback, id) = Self::once(ticket, Phase::Poll, 0);
        id.set(self.event_loop.watch(reader.as_raw_fd(), move |readiness, world| {
            assert_eq!(readiness, Interest::READABLE);
            assert_eq!((&reader).read(&mut [0; 2]).unwrap(), 1);
            callback(world);
        }));
        self.event_loop.set_interest(id.get(), Interest::READABLE).unwrap();
        writer.write_all(b"x").unwrap();
    }
}

fn run(seed: u64) -> (World, Vec<Event>) {
    let recorder = Arc::new(Recorder::default());
    let event_loop = Loop::with(Rc::new(LiveSchedule), Trace::to(recorder.clone())).unwrap();
    let random = fastrand::Rng::with_seed(seed);
    let mut world = World {
        event_loop: Rc::clone(&event_loop),
        random,
        tickets: 0,
        owed: BTreeSet::new(),
        ran: vec![],
        timers: vec![],
    };
    (0..20).for_each(|_| world.act());
    event_loop.run(&mut world);
    let events = std::mem::take(&mut *recorder.0.lock().unwrap());
    (world, events)
}

fn check_phases(events: &[Event]) {
    let letter = |event: &Event| match event {
        Event::Phase { phase: Phase::Pending, .. } => Some('n'),
        Event::Phase { phase: Phase::Idle, .. } => Some('i'),
        Event::Phase { phase: Phase::Prepare, .. } => Some('r'),
        Event::Phase { phase: Phase::Poll, .. } => Some('P'),
        Event::Phase { phase: Phase::Check, .. } => Some('c'),
        Event::Phase { phase: Phase::Close, .. } => Some('x'),
        Event::Phase { phase: Phase::Timers, .. } => Some('T'),
        _ => None,
    };
    let letters: String = events.iter().filter_map(letter).collect();
    let turns = letters.strip_prefix('T').and_then(|rest| rest.strip_suffix('T')).expect("timers come first and last");
    for turn in turns.split('T') {
        let mut model = "nirPnnnnnnnncx".chars();
        assert!(turn.contains('P') && turn.chars().all(|phase| model.any(|allowed| allowed == phase)), "{turn}");
    }
}

#[test]
fn random_work_runs_once_and_in_order() {
    for seed in 0..200 {
        let (world, events) = run(seed);
        assert!(world.owed.is_empty(), "seed {seed} lost {:?}", world.owed);
        check_phases(&events);
        for pair in world.ran.windows(2).filter(|pair| (pair[0].turn, pair[0].phase) == (pair[1].turn, pair[1].phase)) {
            let [first, second] = pair else { unreachable!() };
            match first.phase {
                Phase::Timers => {
                    assert!((first.deadline, first.ticket) < (second.deadline, second.ticket), "seed {seed}")
                }
                Phase::Pending => assert!(first.ticket < second.ticket, "seed {seed}"),
                Phase::Close => assert!(first.ticket > second.ticket, "seed {seed}"),
                _ => {}
            }
        }
    }
}

#[test]
fn with_one_free_thread_jobs_run_first_in_first_out() {
    let event_loop = Loop::<Vec<usize>>::new().unwrap();
    let others = minode_loop::pool_size() - 1;
    let release = Arc::new(Barrier::new(others + 1));
    for _ in 0..others {
        let release = Arc::clone(&release);
        event_loop.submit(Job::new("hold", move || release.wait()), |_, _| {});
    }
    for index in 0..100 {
        event_loop.submit(Job::new("count", move || index), |index, order| order.push(index));
    }
    event_loop.submit(Job::new("release", move || release.wait()), |_, _| {});
    let mut order = Vec::new();
    event_loop.run(&mut order);
    assert_eq!(order, Vec::from_iter(0..100));
}

#[test]
fn an_idle_loop_sleeps_through_one_turn() {
    let event_loop = Loop::<()>::new().unwrap();
    let unreferenced = event_loop.timer(|()| panic!("nothing holds the loop for this long"));
    event_loop.start_timer(unreferenced, 3_600_000);
    event_loop.set_referenced(unreferenced, false);
    event_loop.start_timer(event_loop.timer(|()| {}), 30);
    event_loop.run(&mut ());
    assert_eq!(event_loop.position().0, 1);
}

#[test]
fn a_signal_comes_last_in_its_batch() {
    let event_loop = Loop::<Vec<&str>>::new().unwrap();
    let signal = event_loop.signal(libc::SIGUSR2, |seen| seen.push("signal")).unwrap();
    event_loop.set_referenced(signal, false);
    signal_hook::low_level::raise(libc::SIGUSR2).unwrap();

    let (socket, _peer) = UnixStream::pair().unwrap();
    let (id, weak) = (Rc::new(Cell::default()), Rc::downgrade(&event_loop));
    let own = Rc::clone(&id);
    id.set(event_loop.watch(socket.as_raw_fd(), move |_, seen| {
        seen.push("socket");
        weak.upgrade().unwrap().discard(own.get());
    }));
    event_loop.set_interest(id.get(), Interest::WRITABLE).unwrap();
    let mut seen = Vec::new();
    event_loop.run(&mut seen);
    assert_eq!(seen, ["socket", "signal"]);
    assert!(event_loop.signal(libc::SIGKILL, |_| {}).is_err());
}
