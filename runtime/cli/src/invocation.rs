//! A command line that runs a program.

use std::io::Read;

use minode_bindings::process::{Flags, Source, Startup};
use minode_host::modules::{Entry, Format, absolute_path};
use minode_world::Seal;

use crate::commands::options::Options;

/// Switches that exclude each other.
const CONFLICTS: [(&str, &str); 6] = [
    ("--check", "--eval"),
    ("--test", "--eval"),
    ("--test", "--check"),
    ("--watch", "--test-force-exit"),
    ("--tls-min-v1.3", "--tls-max-v1.2"),
    ("--use-openssl-ca", "--use-bundled-ca"),
];

/// A program to run, with its flags and arguments.
pub struct Invocation {
    /// The script's path as it was given, unless the code comes from `--eval` or standard input.
    pub script: Option<String>,
    /// What `process` shows of the command line.
    pub startup: Startup,
    /// The id given with `--replay`.
    pub replay: Option<String>,
    /// Whether `--virtual-time` was given.
    pub virtual_time: bool,
    /// Whether the run is sealed although it is no replay: by `--sealed`, or because it is explored.
    pub sealed: bool,
    /// Whether it repeats a run that has had its effects, and so may have none, whatever the flags allow.
    pub is_repeat: bool,
}

impl Invocation {
    /// Reads `NODE_OPTIONS` and then `args`: flags, a script, and the script's own arguments.
    pub fn parse(args: &[String]) -> Result<Self, String> {
        let mut flags = Flags::default();
        if let Ok(options) = std::env::var("NODE_OPTIONS") {
            flags.read_environment(&options)?;
        }
        let (exec_argv, rest) = args.split_at(flags.read(args, Source::CommandLine)?);
        check(&flags)?;

        let mut args = rest.strip_prefix(&["--".to_owned()]).unwrap_or(rest).to_vec();
        let script = args.first().filter(|first| *first != "-" && flags.value("--eval").is_none()).cloned();
        if let Some(script) = script.as_ref().filter(|_| !flags.is_on("--entry-url") && !flags.is_on("--test")) {
            args[0] = absolute_path(script);
        }
        let (replay, virtual_time) = (flags.value("--replay").map(str::to_owned), flags.is_on("--virtual-time"));
        let sealed = flags.is_on("--sealed");
        // A replay sees the flags that its explored run saw, and does not pass its id on to its children.
        let exec_argv =
            Options::split(exec_argv, &["--sealed", "--allow-child", "--allow-net"], &["--replay", "--keep"])?.rest;
        let startup = Startup { args, exec_argv, flags };
        startup.rejection_mode()?;
        Ok(Self { script, startup, replay, virtual_time, sealed, is_repeat: false })
    }

    /// The same program, to be run again by a search.
    pub fn repeated(&self) -> Self {
        let (script, startup) = (self.script.clone(), self.startup.clone());
        Self { script, startup, replay: None, virtual_time: false, sealed: true, is_repeat: true }
    }

    /// Whether it runs test files, which its arguments then select.
    pub fn is_test(&self) -> bool {
        self.startup.flags.is_on("--test")
    }

    /// The rules of the run, if it is sealed.
    pub fn seal(&self) -> Option<Seal> {
        if self.is_repeat {
            return Some(Seal { allow_child: false, allow_net: false, has_files_for_streams: false, keep: None });
        }
        let flags = &self.startup.flags;
        (self.sealed || self.replay.is_some()).then(|| Seal {
            allow_child: flags.is_on("--allow-child"),
            allow_net: flags.is_on("--allow-net"),
            has_files_for_streams: self.replay.is_some(),
            keep: flags.value("--keep").map(Into::into),
        })
    }

    /// What to run. With no script and no `--eval`, this reads all of standard input.
    pub fn entry(&self) -> std::io::Result<Entry> {
        let flags = &self.startup.flags;
        let (format, print) = (flags.value("--input-type").and_then(Format::from_name), flags.is_on("--print"));
        if self.is_test() {
            return Ok(Entry::Nothing);
        }
        if let Some(code) = flags.value("--eval") {
            return Ok(Entry::Text { name: "[eval]", source: code.into(), format, print });
        }
        let mut input = Vec::new();
        if self.script.is_none() {
            std::io::stdin().read_to_end(&mut input)?;
        }
        Ok(match self.script.clone() {
            path if flags.is_on("--check") => Entry::Check { path, input, format },
            Some(url) if flags.is_on("--entry-url") => Entry::Url(url),
            Some(path) => Entry::File(path),
            None => Entry::Text { name: "[stdin]", source: input, format, print },
        })
    }
}

fn check(flags: &Flags) -> Result<(), String> {
    if let Some((one, other)) = CONFLICTS.iter().find(|(one, other)| flags.is_on(one) && flags.get(other).is_some()) {
        return Err(format!("either {one} or {other} can be used, not both"));
    }
    if flags.is_on("--watch") && !flags.is_on("--test") {
        return Err("--watch works only with --test".to_owned());
    }
    if flags.value("--keep").is_some() && flags.value("--replay").is_none() && !flags.is_on("--sealed") {
        return Err("--keep saves what one sealed run wrote, so it needs --replay or --sealed".to_owned());
    }
    if flags.value("--input-type").is_some_and(|name| Format::from_name(name).is_none()) {
        return Err(
            r#"--input-type must be "module", "commonjs", "module-typescript" or "commonjs-typescript""#.to_owned()
        );
    }
    if flags.value("--trace-require-module").is_some_and(|mode| !matches!(mode, "all" | "no-node-modules")) {
        return Err("invalid value for --trace-require-module".to_owned());
    }
    match flags.values("--env-file").into_iter().find(|file| !std::path::Path::new(file).exists()) {
        Some(missing) => Err(format!("{missing}: not found")),
        None => Ok(()),
    }
}
