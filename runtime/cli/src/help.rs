//! `--help` and shell completions, both made from the tables of flags and subcommands.

use minode_bindings::process::{FLAGS, Flag};

use crate::commands::COMMANDS;

const COLUMN: usize = 34;

const INTRODUCTION: &str = "\
minode runs Node programs in Node's order, and shows why they ran in that order.

Usage: minode [flags] [script | -e code | -] [arguments]
       minode <command> [--help] ...
";

const EXAMPLES: &str = "
Environment:
  NODE_OPTIONS                    flags to read before those of the command line
  NODE_PATH                       more folders in which require looks, split by ':'
  UV_THREADPOOL_SIZE              the number of pool threads (4)
  NO_COLOR, FORCE_COLOR           turn colours off or on

Examples:
  minode server.js --port 8080    run a file; what follows it is the file's
  minode -p 'os.cpus().length'    print a value; built-in modules are globals here
  minode --import ./setup.mjs app.mjs
  echo 'console.log(1)' | minode
  source <(minode --completion bash)
";

fn documented() -> impl Iterator<Item = &'static Flag> {
    FLAGS.iter().filter(|flag| !flag.help.is_empty())
}

fn row(label: &str, text: &str) -> String {
    let label = format!("  {label}");
    if label.len() < COLUMN { format!("{label:COLUMN$}{text}\n") } else { format!("{label}\n{:COLUMN$}{text}\n", "") }
}

/// The text of `minode --help`.
pub fn usage() -> String {
    let commands: String = COMMANDS.iter().map(|command| row(command.name, command.summary)).collect();
    let label = |flag: &Flag| {
        let short = if flag.short.is_empty() { String::new() } else { format!("{}, ", flag.short) };
        let value = if flag.value.is_empty() { String::new() } else { format!(" <{}>", flag.value) };
        format!("{short}{}{value}", flag.name)
    };
    let flags: String = documented().map(|flag| row(&label(flag), flag.help)).collect();
    format!("{INTRODUCTION}\nCommands:\n{commands}\nFlags:\n{flags}{EXAMPLES}")
}

/// A script that teaches `shell` to complete minode's command line.
pub fn completions(shell: &str) -> Option<String> {
    match shell {
        "bash" => Some(bash()),
        "zsh" => Some(format!("autoload -U +X bashcompinit && bashcompinit\n{}", bash())),
        "fish" => Some(fish()),
        _ => None,
    }
}

fn bash() -> String {
    let flags = documented().map(|flag| flag.name).collect::<Vec<_>>().join(" ");
    let names = COMMANDS.iter().map(|command| command.name).collect::<Vec<_>>().join(" ");
    let cases: String = COMMANDS
        .iter()
        .map(|command| format!("    {}) flags='{}' ;;\n", command.name, command.flags.join(" ")))
        .collect();
    format!(
        r#"_minode() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} flags='{flags}'
  case ${{COMP_WORDS[1]}} in
{cases}  esac
  COMPREPLY=()
  if [[ $word == -* ]]; then
    COMPREPLY=($(compgen -W "$flags" -- "$word"))
  elif [[ $COMP_CWORD == 1 ]]; then
    COMPREPLY=($(compgen -W '{names}' -- "$word") $(compgen -f -- "$word"))
  fi
}}
complete -o filenames -o default -F _minode minode
"#
    )
}

fn fish() -> String {
    let quote = |text: &str| format!("'{}'", text.replace('\'', "\\'"));
    let mut lines = Vec::new();
    for flag in documented() {
        let value = if flag.value.is_empty() { "" } else { " -r" };
        lines.push(format!("-n __fish_use_subcommand -l {}{value} -d {}", &flag.name[2..], quote(flag.help)));
    }
    for command in COMMANDS {
        lines.push(format!("-n __fish_use_subcommand -a {} -d {}", command.name, quote(command.summary)));
        let seen = format!("-n '__fish_seen_subcommand_from {}'", command.name);
        lines.extend(command.flags.iter().map(|flag| format!("{seen} -l {}", flag.trim_start_matches('-'))));
    }
    lines.iter().map(|line| format!("complete -c minode {line}\n")).collect()
}
