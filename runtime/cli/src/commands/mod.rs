//! The subcommands. A script with the same name as one is run as `minode ./name`.

mod confirm;
mod conform;
mod doctor;
pub mod explain;
pub mod explore;
mod explore_tests;
pub mod options;
pub mod output;
mod viewer;

/// One subcommand.
pub struct Command {
    /// The word that selects it.
    pub name: &'static str,
    /// Its line in `minode --help`.
    pub summary: &'static str,
    /// Its flags, for shell completions.
    pub flags: &'static [&'static str],
    /// Takes the arguments after the name, and returns the exit code.
    pub run: fn(&[String]) -> i32,
}

/// Every subcommand, in the order of the help.
pub const COMMANDS: &[Command] = &[explain::COMMAND, doctor::COMMAND, explore::COMMAND, conform::COMMAND];

/// The subcommand called `name`.
pub fn find(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.name == name)
}
