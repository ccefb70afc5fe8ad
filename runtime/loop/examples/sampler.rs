//! A sampler on one loop, with no JavaScript: two descriptors stand for a CAN bus and a UART, a 1 ms timer advances a
//! state machine by deadlines, and a worker thread averages each batch and wakes the loop with the result.
//!
//! Run it with `cargo run --example sampler`.

use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::rc::Rc;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use minode_loop::{HandleId, Interest, Loop};

const BATCHES: u32 = 3;
const SETTLE_MS: u64 = 5;
const SAMPLE_MS: u64 = 20;

/// Each timed state holds its own deadline, so a late tick delays nothing but itself.
#[derive(Clone, Copy)]
enum Stage {
    Settling { until: u64 },
    Sampling { until: u64 },
    Averaging,
}

/// All callbacks share this with no lock, because they run one at a time.
struct Sampler {
    event_loop: Rc<Loop<Self>>,
    handles: Vec<HandleId>,
    tick: HandleId,
    state: Stage,
    samples: Vec<u8>,
    batches: u32,
    to_worker: mpsc::Sender<Vec<u8>>,
    from_worker: mpsc::Receiver<f64>,
}

impl Sampler {
    fn on_tick(&mut self) {
        let now = self.event_loop.time();
        match self.state {
            Stage::Settling { until } if now >= until => self.state = Stage::Sampling { until: until + SAMPLE_MS },
            Stage::Sampling { until } if now >= until && !self.samples.is_empty() => {
                println!("timer:  handing {} samples to the worker", self.samples.len());
                self.to_worker.send(std::mem::take(&mut self.samples)).expect("the worker outlives the sampler");
                self.state = Stage::Averaging;
            }
            _ => {}
        }
        self.event_loop.start_timer_at(self.tick, now + 1);
    }

    fn on_frames(&mut self, bus: &UnixDatagram) {
        let mut frame = [0; 8];
        while bus.recv(&mut frame).is_ok() {
            if let Stage::Sampling { .. } = self.state {
                self.samples.push(frame[0]);
            }
        }
    }

    fn on_serial(mut uart: &UnixStream) {
        let mut bytes = [0; 64];
        if let Ok(count @ 1..) = uart.read(&mut bytes) {
            println!("uart:   {}", String::from_utf8_lossy(&bytes[..count]).trim_end());
        }
    }

    fn on_result(&mut self) {
        while let Ok(mean) = self.from_worker.try_recv() {
            self.batches += 1;
            println!("worker: batch {} has a mean of {mean:.1}", self.batches);
            self.state = Stage::Settling { until: self.event_loop.time() + SETTLE_MS };
        }
        if self.batches == BATCHES {
            for handle in self.handles.drain(..) {
                self.event_loop.close(handle, |_| {});
            }
        }
    }
}

/// Plays the hardware, until the sampler's ends are closed.
fn play_devices(bus: &UnixDatagram, mut uart: &UnixStream) -> io::Result<()> {
    io::Write::write_all(&mut uart, b"sensor ready\n")?;
    for reading in (0..100).cycle() {
        bus.send(&[reading; 8])?;
        thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let event_loop = Loop::<Sampler>::new()?;
    let ((bus, bus_device), (uart, uart_device)) = (UnixDatagram::pair()?, UnixStream::pair()?);
    bus.set_nonblocking(true)?;
    uart.set_nonblocking(true)?;
    thread::spawn(move || play_devices(&bus_device, &uart_device));

    let bus = event_loop.watch(bus.as_raw_fd(), move |_, sampler| sampler.on_frames(&bus));
    let uart = event_loop.watch(uart.as_raw_fd(), move |_, _| Sampler::on_serial(&uart));
    event_loop.set_interest(bus, Interest::READABLE)?;
    event_loop.set_interest(uart, Interest::READABLE)?;
    let tick = event_loop.timer(Sampler::on_tick);
    event_loop.start_timer(tick, 1);

    let (results, waker) = event_loop.waker(Sampler::on_result);
    let ((to_worker, batches), (means, from_worker)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    thread::spawn(move || {
        for batch in batches {
            let _ = means.send(batch.iter().map(|&sample| f64::from(sample)).sum::<f64>() / batch.len() as f64);
            waker.wake();
        }
    });

    let mut sampler = Sampler {
        event_loop: Rc::clone(&event_loop),
        handles: vec![bus, uart, tick, results],
        tick,
        state: Stage::Settling { until: event_loop.time() + SETTLE_MS },
        samples: Vec::new(),
        batches: 0,
        to_worker,
        from_worker,
    };
    event_loop.run(&mut sampler);
    println!("loop:   every handle is closed, so it has returned");
    Ok(())
}
