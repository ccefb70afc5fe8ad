//! The REPL, through a pseudo-terminal.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use support::pty::Terminal;
use support::{Folder, minode, root};

const CONTROL_C: &str = "\x03";
const CONTROL_D: &str = "\x04";
const UP: &str = "\x1b[A";

struct Repl {
    terminal: Terminal,
    folder: Folder,
}

impl Repl {
    fn start(files: &[(&str, &str)]) -> Self {
        Self::start_in(Folder::with(files))
    }

    fn start_in(folder: Folder) -> Self {
        let mut command = minode(folder.path());
        command.env("HOME", folder.path()).env_remove("MINODE_REPL_HISTORY");
        let mut repl = Self { terminal: Terminal::start(command), folder };
        repl.wait_for_prompt(0);
        repl
    }

    fn row(&self) -> u16 {
        self.terminal.screen().cursor_position().0
    }

    /// The editor switches bracketed paste on for as long as it reads.
    fn wait_for_prompt(&mut self, below: u16) {
        self.terminal.wait_until(|terminal| {
            let (screen, row) = (terminal.screen(), terminal.screen().cursor_position().0);
            let line = screen.contents_between(row, 0, row, 80);
            row > below && screen.bracketed_paste() && (line.trim_end().ends_with('>') || line.trim_end() == "|")
        });
    }

    /// Presses keys that lead to a new prompt, and returns the rows between the two.
    fn answer(&mut self, keys: &str) -> String {
        let row = self.row();
        self.terminal.press(keys);
        self.wait_for_prompt(row);
        self.terminal.screen().contents_between(row + 1, 0, self.row(), 0).trim_end().to_owned()
    }

    fn enter(&mut self, line: &str) -> String {
        self.answer(&format!("{line}\r"))
    }

    fn wait_for_line(&mut self, line: &str) {
        self.terminal.wait_until(|terminal| terminal.text().lines().last() == Some(line));
    }

    fn completes(&mut self, typed: &str, completed: &str) {
        self.terminal.press(&format!("{typed}\t"));
        self.wait_for_line(&format!("> {completed}"));
        self.answer(CONTROL_C);
    }
}

/// What the program printed, from among the rows that stepping adds.
fn printed(output: &str) -> Vec<&str> {
    output.lines().filter(|line| !line.starts_with(' ') && !line.starts_with("Nothing more")).collect()
}

#[test]
fn results_and_declarations_are_as_in_node() {
    let mut repl = Repl::start(&[("local.mjs", "export const answer = 42;")]);
    let exchanges = [
        ("let a = 1; const b = 2; class C {}", "undefined"),
        ("[a + b, new C()]", "[ 3, C {} ]"),
        ("_.length", "2"),
        ("{ x: 'y' }", "{ x: 'y' }"),
        ("const later = await new Promise((resolve) => setTimeout(resolve, 1, 'done'))", "undefined"),
        ("later", "'done'"),
        ("path.basename('/a/b') + require('node:path').sep", "'b/'"),
        ("(await import('./local.mjs')).answer", "42"),
        ("throw new TypeError('no')", "Uncaught TypeError: no"),
        ("_error.message", "'no'"),
        ("await Promise.reject(5)", "Uncaught 5"),
        ("_ = 7", "Expression assignment to _ now disabled.\n7"),
        ("1, _", "7"),
        (".nonsense", "Invalid REPL keyword"),
    ];
    for (line, answer) in exchanges {
        assert_eq!(repl.enter(line), answer, "{line}");
    }
    assert!(repl.enter("a +* 2").contains("Uncaught SyntaxError"));
    assert!(repl.enter(".help").contains(".advance TIME"));
}

#[test]
fn code_and_results_are_coloured() {
    let mut repl = Repl::start(&[]);
    let row = repl.row();
    repl.enter("typeof 1");
    let colour = |row, column| repl.terminal.screen().cell(row, column).unwrap().fgcolor();
    assert_eq!([colour(row, 2), colour(row, 9), colour(row + 1, 0)], [5, 3, 2].map(vt100::Color::Idx));
}

#[test]
fn input_can_span_lines() {
    let mut repl = Repl::start(&[]);
    repl.enter("function double(n) {");
    repl.wait_for_line("|");
    repl.enter("return n * 2 }");
    assert!(repl.enter("\x1b[200~[1, 2]\r  .map(double)\x1b[201~").ends_with("[ 2, 4 ]"));
    for give_up in [".break\r", ".clear\r", CONTROL_C] {
        repl.enter("[");
        repl.answer(give_up);
        assert_eq!(repl.enter("1"), "1");
    }

    repl.terminal.press(".editor\r");
    repl.terminal.wait_until(|terminal| terminal.text().ends_with("cancel)") && terminal.screen().bracketed_paste());
    let row = repl.row();
    repl.terminal.press("double(21)\r");
    repl.terminal
        .wait_until(|terminal| terminal.screen().cursor_position().0 > row && terminal.screen().bracketed_paste());
    assert_eq!(repl.answer(CONTROL_D), "42");
}

#[test]
fn sessions_are_saved_and_loaded() {
    let mut repl = Repl::start(&[]);
    repl.enter("const kept = 6 * 7");
    assert_eq!(repl.enter(".save session.js"), "Session saved to: session.js");
    let mut repl = Repl::start_in(repl.folder);
    assert!(repl.enter(".load missing.js").starts_with("Failed to load"));
    repl.enter(".load session.js");
    assert_eq!(repl.enter("kept"), "42");
}

#[test]
fn history_lasts_and_is_private() {
    let mut repl = Repl::start(&[(".minode_repl_history", "minode repl history 1\n\"'from\\\\nformat 1'\"\n")]);
    assert_eq!(repl.enter(UP), r"'from\nformat 1'");
    repl.enter("'typed'");
    let mode = fs::metadata(repl.folder.path().join(".minode_repl_history")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    assert_eq!(Repl::start_in(repl.folder).enter(UP), "'typed'");

    let mut repl = Repl::start(&[(".minode_repl_history", "minode repl history 2\nunknown\n")]);
    assert!(repl.enter("1").starts_with("History will not be saved"));
    assert_eq!(repl.folder.read(".minode_repl_history"), "minode repl history 2\nunknown\n");
}

#[test]
fn completion_runs_no_getter() {
    let mut repl = Repl::start(&[("neighbour.js", "")]);
    repl.enter("let calls = 0, basket = { apples: { count: 1 }, get trap() { calls++; return this; } }");
    repl.enter("const proxy = new Proxy({}, new Proxy({}, { get() { calls++; } }))");
    repl.completes("setImm", "setImmediate");
    repl.completes("bask", "basket");
    repl.completes("basket.apples?.cou", "basket.apples?.count");
    repl.completes("fs.promises.readF", "fs.promises.readFile");
    repl.completes("'text'.toUpp", "'text'.toUpperCase");
    repl.completes("require('node:child_", "require('node:child_process");
    repl.completes("import('./neigh", "import('./neighbour.js");
    repl.completes(".adv", ".advance");
    repl.completes("basket.trap.app\t + proxy.x.\t + bask", "basket.trap.app + proxy.x. + basket");
    assert_eq!(repl.enter("calls"), "0");
}

#[test]
fn the_loop_runs_while_a_line_is_typed_and_errors_do_not_end_it() {
    let mut repl = Repl::start(&[]);
    repl.enter("void process.on('SIGUSR2', () => { process.stdout.write('half a row'); Promise.reject(new Error('late')); fs.stat('.', () => missing); })");
    repl.terminal.press("'unfinished");
    repl.wait_for_line("> 'unfinished");
    repl.terminal.signal(Signal::USR2);
    repl.terminal.wait_for("Uncaught ReferenceError: missing is not defined");
    repl.wait_for_line("> 'unfinished");
    assert!(repl.terminal.text().contains("\nhalf a row\nUncaught Error: late\n"), "{}", repl.terminal.text());
    assert_eq!(repl.enter(" line'"), "'unfinished line'");
}

#[test]
fn a_busy_timer_during_completion_loses_no_line() {
    let mut repl = Repl::start(&[]);
    repl.enter("let n = 0; void setInterval(function () { console.log(`beat ${++n}.`); if (n === 300) clearInterval(this); }, 1)");
    repl.terminal.press("Math.\t\tfroun\t");
    repl.terminal.wait_for("beat 300.");
    repl.wait_for_line("> Math.fround");
    let text = repl.terminal.text();
    assert!(text.contains("trunc"), "{text}");
    assert_eq!((1..=300).filter(|n| !text.contains(&format!("beat {n}."))).count(), 0, "{text}");
}

#[test]
fn control_c_breaks_off_and_keeps_the_variables() {
    let mut repl = Repl::start(&[]);
    repl.enter("let kept = 'here'");
    assert_eq!(repl.answer(&format!("half a line{CONTROL_C}")), "");
    for (mark, endless) in [("one", "for (;;);"), ("two", "await new Promise(() => {})")] {
        repl.terminal.press(&format!("console.log('{mark}'.toUpperCase()); {endless}\r"));
        repl.terminal.wait_for(&mark.to_uppercase());
        assert!(repl.answer(CONTROL_C).contains("interrupted"), "{}", repl.terminal.text());
        assert_eq!(repl.enter("kept"), "'here'");
    }
    repl.enter("void process.on('SIGUSR2', () => { console.log('stuck'.toUpperCase()); while (true); })");
    repl.terminal.signal(Signal::USR2);
    repl.terminal.wait_for("STUCK");
    assert!(repl.answer(CONTROL_C).contains("interrupted"), "{}", repl.terminal.text());
    assert_eq!(repl.enter("kept"), "'here'");
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let ways: [(fn(&mut Repl), _); 5] = [
        (|repl| repl.terminal.press(".exit\r"), Some(0)),
        (|repl| repl.terminal.press(CONTROL_D), Some(0)),
        (
            |repl| {
                assert!(repl.answer(CONTROL_C).contains("To exit"));
                repl.terminal.press(CONTROL_C);
            },
            Some(0),
        ),
        (
            |repl| {
                repl.enter("void process.on('SIGUSR2', () => process.exit(3))");
                repl.terminal.signal(Signal::USR2);
            },
            Some(3),
        ),
        (|repl| repl.terminal.signal(Signal::TERM), None),
    ];
    for (leave, code) in ways {
        let mut repl = Repl::start(&[]);
        assert!(!repl.terminal.is_restored());
        leave(&mut repl);
        let status = repl.terminal.wait_for_exit();
        assert_eq!((status.code(), status.signal()), (code, code.is_none().then_some(libc::SIGTERM)));
        assert!(repl.terminal.is_restored());
    }
}

#[test]
fn piped_input_is_answered_line_by_line() {
    let folder = Folder::with(&[("input", "const o = {\r\n  a: 1 }\r\nawait o\r\nnope\r\nprocess.exitCode = 4")]);
    let output =
        minode(folder.path()).arg("-i").stdin(fs::File::open(folder.path().join("input")).unwrap()).output().unwrap();
    let expected = "> | undefined\n> { a: 1 }\n> Uncaught ReferenceError: nope is not defined\n> 4\n> ";
    assert!(String::from_utf8_lossy(&output.stdout).ends_with(expected), "{output:?}");
    assert_eq!(output.status.code(), Some(4));
}

#[test]
fn a_quiz_typed_while_paused_steps_in_the_scripts_order() {
    let mut repl = Repl::start(&[]);
    repl.enter(".pause");
    repl.wait_for_line("[main] >");
    let quiz = [
        "setImmediate(() => console.log('immediate'))",
        "fs.readFile(process.execPath + '.missing', () => console.log('read'))",
        "Promise.resolve().then(() => console.log('promise'))",
        "setTimeout(() => console.log('timer'), 0)",
        "process.nextTick(() => console.log('tick'))",
    ];
    for line in quiz {
        assert_eq!(repl.enter(&format!("void {line}")), "undefined");
    }
    let queues = repl.enter(".queues");
    for entry in
        ["process.nextTick REPL5:1", "setTimeout REPL4:1, in 1 ms", "setImmediate REPL1:1", "fs.readFile REPL2:1"]
    {
        assert!(queues.contains(entry), "{queues}");
    }
    assert!(repl.enter(".alive").contains("fs.readFile"));
    let steps = [
        ("tick", "after main"),
        ("promise", "after main"),
        ("timer", "first timers"),
        ("read", "turn 1, poll"),
        ("immediate", "turn 1, check"),
    ];
    for (output, when) in steps {
        let step = repl.enter(".step");
        assert!(printed(&step) == [output] && step.contains(when), "{step}");
        assert!(output != "promise" || step.contains("its promise was already fulfilled"), "{step}");
    }
    repl.wait_for_line("[turn 1, check] >");
    assert!(repl.enter(".step").starts_with("Nothing more can run"));
    assert!(repl.enter(".alive").starts_with("Nothing holds"));
}

#[test]
fn each_loaded_quiz_steps_as_it_runs() {
    for quiz in (1..=4).map(|number| root().join(format!("examples/quiz-{number}.cjs"))) {
        let mut repl = Repl::start(&[]);
        let plain = repl.folder.run(&[quiz.to_str().unwrap()]).stdout;
        repl.enter(".pause");
        let main = repl.enter(&format!(".load {}", quiz.display()));
        let stepped = format!("{}\n{}", main.rsplit_once('\n').unwrap().0, repl.enter(".step 99"));
        assert_eq!(printed(&stepped), plain.lines().collect::<Vec<_>>());
    }
}

#[test]
fn phases_turns_and_time_move_on_command() {
    let mut repl = Repl::start(&[]);
    assert!(repl.enter(".step").contains(".pause it first"));
    repl.enter(".pause");
    repl.enter("const say = (text) => () => console.log(text); void setTimeout(say('hour'), 36e5)");
    repl.enter(
        "setImmediate(say('a')); void setImmediate(() => { setImmediate(say('b')); setTimeout(say('late'), 50); })",
    );
    assert_eq!(printed(&repl.enter(".phase")), ["a"]);
    repl.enter(".advance 60ms");
    assert!(repl.enter(".queues").contains(", due"));
    assert_eq!(printed(&repl.enter(".turn")), ["b", "late"]);
    repl.enter(".advance 1h");
    repl.enter(".resume");
    repl.terminal.wait_for("\nhour\n");
    repl.wait_for_line(">");
}

#[test]
fn a_lookup_waits_behind_four_held_jobs() {
    for go_on in [".step 2", ".resume"] {
        let mut repl = Repl::start(&[]);
        repl.enter(".pause");
        repl.enter("for (let i = 0; i < 4; i++) fs.stat('.', () => {})");
        assert_eq!(repl.enter(".hold all").lines().count(), 4);
        repl.enter("void dns.lookup('localhost', () => console.log('looked' + ' up'))");
        assert!(repl.enter(".step").starts_with("Nothing more can run"));
        let pool = repl.enter(".pool");
        assert!(pool.contains("waiting     #5 dns.lookup") && pool.matches(", held").count() == 4, "{pool}");
        assert!(repl.enter(".finish 9").contains("no unfinished job 9"));
        repl.enter(".finish 2");
        repl.enter(go_on);
        repl.terminal.wait_for("looked up");
        repl.wait_for_prompt(0);
        assert_eq!(repl.enter(".pool").matches(", held").count(), 3);
    }
}
