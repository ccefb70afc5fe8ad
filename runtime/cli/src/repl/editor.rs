//! The thread that reads lines: with rustyline on a terminal, and plainly from anything else.

use std::borrow::Cow;
use std::io::{self, BufRead, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use minode_loop::Waker;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::DefaultHistory;
use rustyline::{Cmd, CompletionType, ConditionalEventHandler, Config, Event, EventContext, EventHandler, RepeatCount};

use super::watcher::Watcher;
use super::{colours, history};
use crate::commands::output::colour_wanted;

/// If the loop's thread takes longer than this to answer a Ctrl-C or a Tab, JavaScript is taken to be stuck.
const PATIENCE: Duration = Duration::from_secs(1);
/// A shell's code for a process that Ctrl-C ended.
pub const INTERRUPTED: i32 = 130;

/// Where in the line a completion starts, and what could stand there.
pub type Completions = (usize, Vec<String>);

/// What the reading thread posts. Each but `Complete` is answered with the next prompt.
pub enum Input {
    Line(String),
    /// Ctrl-C, and whether the line was empty.
    Cancel {
        empty: bool,
    },
    End,
    /// Tab, with the line up to the cursor.
    Complete(String, Sender<Completions>),
}

/// The reading thread's side of the conversation.
#[derive(Clone)]
pub struct Post {
    pub inputs: Sender<Input>,
    pub waker: Waker,
    pub watcher: Arc<Watcher>,
    /// Makes loops in the user's code give up.
    pub interrupt: Arc<AtomicBool>,
}

impl Post {
    fn send(&self, input: Input) {
        let _ = self.inputs.send(input);
        self.waker.wake();
    }
}

pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn spawn(post: Post, prompts: Receiver<String>) -> io::Result<()> {
    let read = move || {
        let outcome = if has_terminal() {
            edit(&post, &prompts).map_err(io::Error::other)
        } else {
            read_plainly(&post, &prompts)
        };
        if let Err(error) = outcome {
            eprintln!("minode: cannot read input: {error}");
        }
        // Each prompt is answered with the end of input, until the session has taken the hint.
        std::iter::once(String::new()).chain(prompts).for_each(|_| post.send(Input::End));
    };
    std::thread::Builder::new().name("minode-repl".into()).spawn(read).map(drop)
}

fn read_plainly(post: &Post, prompts: &Receiver<String>) -> io::Result<()> {
    for _ in prompts {
        let mut line = Vec::new();
        if io::stdin().lock().read_until(b'\n', &mut line)? == 0 {
            break;
        }
        post.send(Input::Line(String::from_utf8_lossy(&line).trim_end_matches(['\n', '\r']).to_owned()));
    }
    Ok(())
}

fn edit(post: &Post, prompts: &Receiver<String>) -> rustyline::Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(history::MOST_ENTRIES)?;
    // The hooks that colour the line also tell the screen about it, so they are called even with colour off.
    let mut editor = rustyline::Editor::<Helper, DefaultHistory>::with_config(
        config.color_mode(rustyline::ColorMode::Forced).build(),
    )?;
    let was_empty = Arc::new(AtomicBool::new(true));
    editor.set_helper(Some(Helper { post: post.clone(), colour: colour_wanted() }));
    editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(Keys(post.clone(), Arc::clone(&was_empty)))));
    let mut keeps_history = true;
    for entry in history::load().unwrap_or_default() {
        editor.add_history_entry(entry)?;
    }

    let mut next = prompts.recv().ok();
    while let Some(prompt) = next {
        post.watcher.screen.begin_line(&prompt);
        let read = editor.readline(&prompt);
        post.watcher.screen.end_line();
        next = match read {
            Ok(line) => {
                let is_new = !line.trim().is_empty() && editor.add_history_entry(&line)?;
                if let Some(Err(error)) = (is_new && keeps_history).then(|| history::append(&line)) {
                    eprintln!("History will not be saved: {error}");
                    keeps_history = false;
                }
                post.send(Input::Line(line));
                prompts.recv().ok()
            }
            Err(ReadlineError::Interrupted) => cancel(post, prompts, was_empty.load(Ordering::Relaxed)),
            Err(ReadlineError::Eof) => {
                post.send(Input::End);
                prompts.recv().ok()
            }
            Err(error) => return Err(error),
        };
    }
    Ok(())
}

/// A callback that was stuck all along while the prompt was up has to be broken first.
fn cancel(post: &Post, prompts: &Receiver<String>, empty: bool) -> Option<String> {
    post.send(Input::Cancel { empty });
    match prompts.recv_timeout(PATIENCE) {
        Err(RecvTimeoutError::Timeout) => {
            post.interrupt.store(true, Ordering::Relaxed);
            prompts.recv().ok()
        }
        answer => answer.ok(),
    }
}

/// Hears of every key, and keeps whether the line was empty when it came.
struct Keys(Post, Arc<AtomicBool>);

impl ConditionalEventHandler for Keys {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        self.0.watcher.screen.note_key();
        self.1.store(context.line().is_empty(), Ordering::Relaxed);
        None
    }
}

struct Helper {
    post: Post,
    colour: bool,
}

impl rustyline::Helper for Helper {}
impl rustyline::validate::Validator for Helper {}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl Highlighter for Helper {
    fn highlight<'line>(&self, line: &'line str, cursor: usize) -> Cow<'line, str> {
        let painted = if self.colour { Cow::Owned(colours::paint(line)) } else { Cow::Borrowed(line) };
        self.post.watcher.screen.set_line(line, &painted, cursor);
        painted
    }

    /// Asks for a whole repaint each time.
    fn highlight_char(&self, _: &str, _: usize, _: CmdKind) -> bool {
        true
    }
}

impl rustyline::completion::Completer for Helper {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context<'_>) -> rustyline::Result<Completions> {
        let (reply, answer) = channel();
        self.post.send(Input::Complete(line[..cursor].to_owned(), reply));
        let completions = answer.recv_timeout(PATIENCE * 5).unwrap_or_default();
        self.post.watcher.screen.note_key();
        Ok(completions)
    }
}
