//! Pausing the loop, and running it a little at a time.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::Ordering;

use boa_engine::Context;
use minode_host::{Side, Task, TaskKind, host};
use minode_insight::explain::{Table, phase_name};
use minode_insight::text::Palette;
use minode_loop::trace::Phase;
use minode_loop::{Reading, Schedule};

use super::session::{Session, current};
use crate::commands::output::colour_wanted;

/// How far the loop is to run before the next prompt.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// So many of the user's callbacks.
    Steps(usize),
    /// To the end of the next phase in which one of them runs.
    Phase,
    /// To the end of the next turn in which one of them runs.
    Turn,
}

#[derive(Default)]
pub struct Stepping {
    goal: Cell<Option<Goal>>,
    /// Where the first row on the way to the goal ran.
    first_row_at: Cell<Option<(u64, Phase)>>,
    /// The loop's thread is waiting at the prompt.
    stopped: Cell<bool>,
    /// How many of the explainer's steps have been shown.
    shown: Cell<usize>,
}

impl Stepping {
    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    fn has_passed_goal(&self, (turn, phase): (u64, Phase)) -> bool {
        match (self.goal.get(), self.first_row_at.get()) {
            (Some(Goal::Phase), Some(first)) => first != (turn, phase),
            (Some(Goal::Turn), Some((first, _))) => first != turn,
            _ => false,
        }
    }
}

impl Session {
    /// Gives the loop its places to stop: on each side of a callback, and just before a poll, which may skip time.
    pub fn install_gate(&self) {
        let host = host();
        host.set_gate(Some(Rc::new(|side, task, context| current().at_callback(side, task, context))));
        let before_poll = host.event_loop().prepare(|context| current().between_callbacks(true, context));
        let after_poll = host.event_loop().check(|context| current().after_poll(context));
        for handle in [before_poll, after_poll] {
            host.event_loop().set_referenced(handle, false);
            host.event_loop().start(handle);
        }
    }

    /// Lets this turn end, and stops where an entry script runs: before the drain and the first timers pass.
    pub fn pause(&self) {
        if !self.schedule.is_paused() {
            self.schedule.pause();
            host().event_loop().interrupt();
            let now = self.schedule.now(Reading::Passive);
            let mut readers = self.watcher.readers();
            readers.explainer = Some(readers.board.explainer(now));
            self.stepping.shown.set(0);
        }
    }

    pub fn resume(&self) {
        self.schedule.resume();
        self.watcher.readers().explainer = None;
    }

    pub fn run_to(&self, goal: Goal) {
        self.stepping.goal.set(Some(goal));
        self.stepping.first_row_at.set(None);
    }

    /// Where the loop stands, for the prompt.
    pub fn place(&self) -> String {
        match host().event_loop().position() {
            (_, Phase::Main) => "main".to_owned(),
            (0, _) => "first timers".to_owned(),
            (turn, Phase::Prepare) => format!("turn {turn}, before poll"),
            (turn, phase) => format!("turn {turn}, {}", phase_name(phase)),
        }
    }

    /// If paused, takes input until it says to go on.
    pub fn stop_here(&self, context: &mut Context) {
        if !self.schedule.is_paused() || self.stepping.stopped.replace(true) {
            return;
        }
        self.stepping.goal.set(None);
        while self.schedule.is_paused() && self.stepping.goal.get().is_none() {
            self.serve_next(context);
        }
        self.stepping.stopped.set(false);
        self.prompt(context);
    }

    fn at_callback(&self, side: Side, task: &Task, context: &mut Context) {
        if side == Side::Before {
            let kind = self.watcher.readers().board.kind_of(task.id());
            return self.between_callbacks(!matches!(kind, Some(TaskKind::Tick | TaskKind::Microtask)), context);
        }
        let interrupted = self.interrupt.load(Ordering::Relaxed);
        self.say_interrupted(context);
        self.prompt_after(interrupted, context);
        let rows = self.show_new_rows(context);
        match self.stepping.goal.get() {
            Some(Goal::Steps(left)) if left > rows && !interrupted => {
                self.stepping.goal.set(Some(Goal::Steps(left - rows)))
            }
            Some(Goal::Steps(_)) => self.stop_here(context),
            Some(_) if interrupted => self.stop_here(context),
            _ => {}
        }
    }

    /// An interrupt gives up on a pending `await`, which was all that the prompt was waiting for.
    fn prompt_after(&self, interrupted: bool, context: &mut Context) {
        if interrupted && !self.schedule.is_paused() {
            self.prompt(context);
        }
    }

    /// `drained` is whether the queues of ticks and microtasks are empty here, and so have to be emptied again of
    /// whatever is typed.
    fn between_callbacks(&self, drained: bool, context: &mut Context) {
        let interrupted = self.stepping.goal.get().is_some() && self.interrupt.load(Ordering::Relaxed);
        if interrupted || self.stepping.has_passed_goal(host().event_loop().position()) {
            self.stop_here(context);
            if drained {
                minode_host::drain(context);
            }
        }
    }

    fn after_poll(&self, context: &mut Context) {
        if self.schedule.take_stalled() && self.stepping.goal.take().is_some() {
            self.say(
                "Nothing more can run. What is left waits for a held job or for the world outside; see .alive.",
                context,
            );
            host().event_loop().interrupt();
        }
    }

    /// Prints the rows of the callbacks that have run since the last ones, and returns how many there were.
    fn show_new_rows(&self, context: &mut Context) -> usize {
        let (stepping, table) = (&self.stepping, Table::new(Palette::new(colour_wanted()), false));
        let (mut text, before) = (Vec::new(), stepping.shown.get());
        if let Some(explainer) = &self.watcher.readers().explainer {
            for (index, step) in explainer.steps().iter().enumerate().skip(before) {
                stepping.first_row_at.set(stepping.first_row_at.get().or(Some((step.turn, step.phase))));
                let _ = table.write_row(&mut text, index, step, explainer.places());
            }
            stepping.shown.set(explainer.steps().len());
        }
        if !text.is_empty() {
            self.say(&String::from_utf8_lossy(&text), context);
        }
        stepping.shown.get() - before
    }
}
