//! One run of the REPL: taking input, and answering it.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsResult, JsValue, NativeFunction, js_string};
use minode_bindings::run_program;
use minode_host::modules::{Entry, install_script_globals};
use minode_host::{Exports, Task, TaskKind, call_method, host, native_function, uncaught};
use minode_insight::controlled::Steered;
use minode_loop::trace::Phase;

use super::editor::{self, Input, Post};
use super::evaluate::{self, Evaluated};
use super::stepping::Stepping;
use super::watcher::Watcher;
use super::{commands, complete};
use crate::commands::output::colour_wanted;
use crate::launch::Invocation;

/// Switches bracketed paste off.
const TERMINAL_RESET: &[u8] = b"\x1b[?2004l";

/// `_` or `_error`: follows the last result until the user assigns to it.
#[derive(Default)]
struct Last {
    value: RefCell<JsValue>,
    assigned: Cell<bool>,
}

pub struct Session {
    pub schedule: Rc<Steered>,
    pub watcher: Arc<Watcher>,
    pub stepping: Stepping,
    /// Set by Ctrl-C while JavaScript runs.
    pub interrupt: Arc<AtomicBool>,
    /// The lines of input that is not complete yet.
    pub unfinished: RefCell<String>,
    pub in_editor: Cell<bool>,
    /// The code run so far.
    pub entered: RefCell<Vec<String>>,
    inputs: Receiver<Input>,
    prompts: Sender<String>,
    /// The reading thread is waiting for its next prompt.
    owes_prompt: Cell<bool>,
    /// The top-level `await` whose result is to be shown before the next prompt.
    awaited: RefCell<Option<JsPromise>>,
    /// The last input was a Ctrl-C on an empty line.
    warned: Cell<bool>,
    last: [Last; 2],
    colour: bool,
}

/// Lets native functions and the loop's callbacks find the session.
type Current = RefCell<Option<Rc<Session>>>;

pub fn current() -> Rc<Session> {
    host().state::<Current>().borrow().clone().expect("the REPL is open")
}

impl Session {
    pub fn open(schedule: Rc<Steered>, watcher: Arc<Watcher>) -> io::Result<Rc<Self>> {
        let event_loop = host().event_loop().clone();
        let ((inputs_sender, inputs), (prompts, prompts_receiver)) = (channel(), channel());
        let interrupt = Arc::new(AtomicBool::new(false));
        minode_engine::set_interrupt_flag(Some(Arc::clone(&interrupt)));
        if editor::has_terminal() {
            let mode = rustix::termios::tcgetattr(io::stdin())?;
            minode_bindings::stdio::restore_at_end(
                0,
                &mode,
                &[libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT],
                TERMINAL_RESET,
            );
            // A second Ctrl-C, with the first still unheeded, ends the process.
            signal_hook::flag::register_conditional_shutdown(
                libc::SIGINT,
                editor::INTERRUPTED,
                Arc::clone(&interrupt),
            )?;
            signal_hook::flag::register(libc::SIGINT, Arc::clone(&interrupt))?;
            event_loop.signal(libc::SIGINT, |context| current().abandon_await(context))?;
        }
        let (_, waker) = event_loop.waker(|context| current().serve_posted(context));
        let post =
            Post { inputs: inputs_sender, waker, watcher: Arc::clone(&watcher), interrupt: Arc::clone(&interrupt) };
        editor::spawn(post, prompts_receiver)?;

        let session = Rc::new(Self {
            schedule,
            watcher,
            stepping: Stepping::default(),
            interrupt,
            unfinished: RefCell::default(),
            in_editor: Cell::new(false),
            entered: RefCell::default(),
            inputs,
            prompts,
            owes_prompt: Cell::new(true),
            awaited: RefCell::default(),
            warned: Cell::new(false),
            last: Default::default(),
            colour: colour_wanted(),
        });
        host().state::<Current>().replace(Some(Rc::clone(&session)));
        Ok(session)
    }

    /// Runs the loop, or waits at the prompt while it is paused, for as long as the process lasts.
    pub fn drive(&self, invocation: &Invocation, context: &mut Context) {
        uncaught::set_last_resort(Rc::new(|error, context| current().show_error(error, context)));
        self.install_gate();
        self.say(
            &format!("Welcome to minode v{}.\nType \".help\" for more information.", env!("CARGO_PKG_VERSION")),
            context,
        );
        Task::new(TaskKind::Script, "REPL", context).run(context, |context| {
            install_globals(context)?;
            let has_code = invocation.startup.flags.value("--eval").is_some();
            let entry = has_code.then(|| invocation.entry().ok()).flatten();
            run_program(entry.unwrap_or(Entry::Nothing), context)
        });
        loop {
            host().event_loop().enter(Phase::Main);
            self.stop_here(context);
            self.prompt(context);
            minode_host::run_loop(context);
        }
    }

    /// Prints a line, the way the program's own output goes.
    pub fn say(&self, text: &str, context: &mut Context) {
        self.print(&format!("{}\n", text.trim_end_matches('\n')), context);
    }

    fn print(&self, text: &str, context: &mut Context) {
        // Output that cannot be written has no other way to the user.
        let _ = minode_bindings::stdio::print(1, text.as_bytes(), context);
        self.watcher.screen.restore_line();
    }

    /// Lets the reading thread go on, unless an answer is still to come.
    pub fn prompt(&self, context: &mut Context) {
        let paused = self.schedule.is_paused();
        let answer_to_come = if paused { !self.stepping.is_stopped() } else { self.awaited.borrow().is_some() };
        if answer_to_come || !self.owes_prompt.take() {
            return;
        }
        self.interrupt.store(false, Ordering::Relaxed);
        let prompt = match () {
            () if self.in_editor.get() => String::new(),
            () if !self.unfinished.borrow().is_empty() => "| ".to_owned(),
            () if paused => format!("[{}] > ", self.place()),
            () => "> ".to_owned(),
        };
        if !editor::has_terminal() {
            self.print(&prompt, context);
        }
        let _ = self.prompts.send(prompt);
    }

    fn serve_posted(&self, context: &mut Context) {
        while !self.schedule.is_paused()
            && let Ok(input) = self.inputs.try_recv()
        {
            self.serve(input, context);
            self.prompt(context);
        }
    }

    /// Waits for one input, with the loop standing still.
    pub fn serve_next(&self, context: &mut Context) {
        self.prompt(context);
        self.serve(self.inputs.recv().unwrap_or(Input::End), context);
    }

    fn serve(&self, input: Input, context: &mut Context) {
        if let Input::Complete(line, reply) = input {
            let _ = reply.send(complete::complete(&line, &self.entered.borrow(), context));
            return;
        }
        self.owes_prompt.set(true);
        let warned = self.warned.take();
        match input {
            Input::Line(line) => self.take_line(&line, context),
            Input::End if self.in_editor.take() => self.run_code(&self.unfinished.take(), None, context),
            Input::Cancel { .. } if self.in_editor.take() | !self.unfinished.take().is_empty() => {}
            Input::Cancel { empty: true } if !warned => {
                self.warned.set(true);
                self.say("(To exit, press Ctrl+C again or Ctrl+D or type .exit)", context);
            }
            Input::Cancel { empty: true } | Input::End => self.exit(context),
            Input::Cancel { empty: false } | Input::Complete(..) => {}
        }
    }

    fn take_line(&self, line: &str, context: &mut Context) {
        if !self.in_editor.get() && commands::run(self, line, context) {
            return;
        }
        let code = self.unfinished.take() + line;
        if self.in_editor.get() || evaluate::is_incomplete(&code, context) {
            self.unfinished.replace(code + "\n");
        } else if !code.trim().is_empty() {
            self.run_code(&code, None, context);
        }
    }

    /// Runs code as a script, and shows its result. `file` names it, if it was not typed.
    pub fn run_code(&self, code: &str, file: Option<&str>, context: &mut Context) {
        self.entered.borrow_mut().push(code.to_owned());
        let name = file.map_or_else(|| format!("REPL{}", self.entered.borrow().len()), str::to_owned);
        self.as_script(context, |context| {
            let outcome = evaluate::evaluate(code, &name, context).and_then(|evaluated| match evaluated {
                Evaluated::Value(value) => self.show_result(&value, context),
                Evaluated::Awaiting(promise) => self.await_result(promise, context),
            });
            // Not raised as uncaught: that would queue an immediate, and offer the error to the program's listeners.
            if let Some(Ok(error)) = outcome.err().map(|error| minode_engine::error_value(error, context)) {
                self.show_error(&error, context);
            }
            Ok(())
        });
    }

    fn as_script(&self, context: &mut Context, work: impl FnOnce(&mut Context) -> JsResult<()>) {
        let task = Task::new(TaskKind::Script, "REPL", context);
        if self.schedule.is_paused() {
            task.run_undrained(context, work)
        } else {
            task.run(context, work)
        };
    }

    fn await_result(&self, promise: JsPromise, context: &mut Context) -> JsResult<()> {
        let handler = |fulfilled: bool, context: &mut Context| {
            let settle = move |_: &JsValue, args: &[JsValue], promise: &JsPromise, context: &mut Context| {
                current()
                    .settle_await(promise, fulfilled, args.get_or_undefined(0), context)
                    .map(|()| JsValue::undefined())
            };
            Some(native_function(
                "settle",
                1,
                NativeFunction::from_copy_closure_with_captures(settle, promise.clone()),
                context,
            ))
        };
        promise.then(handler(true, context), handler(false, context), context)?;
        self.awaited.replace(Some(promise));
        Ok(())
    }

    fn settle_await(
        &self,
        promise: &JsPromise,
        fulfilled: bool,
        outcome: &JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        if self.awaited.borrow_mut().take_if(|awaited| **awaited == **promise).is_none() {
            return Ok(());
        }
        let shown = match fulfilled {
            true => outcome
                .to_object(context)?
                .get(js_string!("value"), context)
                .and_then(|value| self.show_result(&value, context)),
            false => Err(boa_engine::JsError::from_opaque(outcome.clone())),
        };
        if let Some(Ok(error)) = shown.err().map(|error| minode_engine::error_value(error, context)) {
            self.show_error(&error, context);
        }
        self.prompt(context);
        Ok(())
    }

    fn abandon_await(&self, context: &mut Context) {
        if !self.schedule.is_paused() && self.awaited.take().is_some() {
            self.say_interrupted(context);
            self.prompt(context);
        }
    }

    /// Answers a Ctrl-C that came while JavaScript ran.
    pub fn say_interrupted(&self, context: &mut Context) {
        if self.interrupt.swap(false, Ordering::Relaxed) {
            self.awaited.take();
            self.say("\nUncaught Error: Script execution was interrupted by `SIGINT`", context);
        }
    }

    fn show_result(&self, value: &JsValue, context: &mut Context) -> JsResult<()> {
        self.remember(0, value);
        self.say(&evaluate::show(value, self.colour, context)?, context);
        Ok(())
    }

    fn show_error(&self, error: &JsValue, context: &mut Context) {
        self.remember(1, error);
        let shown = evaluate::show(error, self.colour && !error.is_object(), context);
        self.say(&evaluate::uncaught(&shown.unwrap_or_else(|_| error.display().to_string())), context);
    }

    fn remember(&self, which: usize, value: &JsValue) {
        if !self.last[which].assigned.get() {
            self.last[which].value.replace(value.clone());
        }
    }

    /// Ends the process as `process.exit()` does.
    pub fn exit(&self, context: &mut Context) {
        self.as_script(context, |context| {
            call_method(&host().process(context)?, js_string!("exit"), &[], context).map(drop)
        });
        // The program has replaced `process.exit`, or an `exit` listener threw.
        minode_host::exit::now(minode_host::exit::code().unwrap_or(0), context);
    }
}

fn assign(which: usize, name: &str, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let session = current();
    session.last[which].value.replace(args.get_or_undefined(0).clone());
    if !session.last[which].assigned.replace(true) {
        session.say(&format!("Expression assignment to {name} now disabled."), context);
    }
    Ok(JsValue::undefined())
}

fn install_globals(context: &mut Context) -> JsResult<()> {
    install_script_globals("<repl>", context)?;
    Exports::on(&context.global_object(), context)
        .enumerable(false)
        .accessor(
            "_",
            |_, _, _| Ok(current().last[0].value.borrow().clone()),
            Some(|_, args, context| assign(0, "_", args, context)),
        )
        .accessor(
            "_error",
            |_, _, _| Ok(current().last[1].value.borrow().clone()),
            Some(|_, args, context| assign(1, "_error", args, context)),
        )
        .finish()
        .map(drop)
}
