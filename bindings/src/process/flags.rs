//! Node's command-line flags: which exist, and how a list of arguments is read. Workers parse them too.

/// Where a flag may be given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// A worker's `execArgv`.
    Worker,
    /// `NODE_OPTIONS`.
    Environment,
    /// The command line, which takes every flag.
    CommandLine,
}

/// One flag.
pub struct Flag {
    /// The long name.
    pub name: &'static str,
    /// The one-letter name, or an empty string.
    pub short: &'static str,
    /// What its value is called, or an empty string for a switch. `--no-` turns a switch off.
    pub value: &'static str,
    /// The narrowest source that takes it.
    pub source: Source,
    /// Its line in the help. One without is accepted because tools pass it: it tunes V8, or asks for what holds anyway.
    pub help: &'static str,
}

const fn flag(
    source: Source,
    short: &'static str,
    name: &'static str,
    value: &'static str,
    help: &'static str,
) -> Flag {
    Flag { name, short, value, source, help }
}

use Source::{CommandLine, Environment, Worker};

/// Every flag, in the order of the help.
#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    flag(CommandLine, "-e", "--eval", "code", "run the code"),
    flag(CommandLine, "-p", "--print", "", "run the code that follows, and print its value"),
    flag(CommandLine, "-c", "--check", "", "check the syntax and run nothing"),
    flag(CommandLine, "-i", "--interactive", "", "start the REPL even if standard input is no terminal"),
    flag(CommandLine, "", "--test", "", "run the test files that follow, or those found under this folder"),
    flag(Environment, "", "--test-reporter", "name", "spec, tap, dot, junit, or a module (repeatable)"),
    flag(Environment, "", "--test-reporter-destination", "file", "stdout, stderr or a file, for each reporter"),
    flag(Environment, "", "--test-only", "", "run only the tests marked `only`"),
    flag(Environment, "", "--test-name-pattern", "regex", "run only the tests whose name matches (repeatable)"),
    flag(Environment, "", "--test-skip-pattern", "regex", "leave out the tests whose name matches (repeatable)"),
    flag(CommandLine, "", "--experimental-test-tag-filter", "tags", "run only the tests whose tags fit, as in 'db and not slow'"),
    flag(CommandLine, "", "--test-timeout", "ms", "fail a test that takes longer"),
    flag(CommandLine, "", "--test-concurrency", "files", "how many test files run at once"),
    flag(Environment, "", "--test-isolation", "mode", "`process` for a process for each test file, or `none`"),
    flag(Environment, "", "--test-shard", "index/total", "run one part of the test files"),
    flag(CommandLine, "", "--test-force-exit", "", "exit after the last test, whatever is still open"),
    flag(Environment, "", "--test-global-setup", "module", "run its globalSetup and globalTeardown around all tests"),
    flag(CommandLine, "", "--test-update-snapshots", "", "write snapshots instead of comparing with them"),
    flag(Environment, "", "--test-randomize", "", "run files and tests in a random order"),
    flag(Environment, "", "--test-random-seed", "number", "the same, in the order of an earlier run"),
    flag(Environment, "", "--test-rerun-failures", "file", "keep results there, and run only what has not passed"),
    flag(CommandLine, "", "--test-print-runner", "", "print, as JSON, how Node would start these tests' own runner"),
    flag(Worker, "", "--experimental-test-module-mocks", "", "give node:test `mock.module`"),
    flag(CommandLine, "", "--watch", "", "with --test, run the tests again when a source file changes"),
    flag(CommandLine, "", "--replay", "id", "run in an order that `minode explore` listed"),
    flag(CommandLine, "", "--virtual-time", "", "skip the waits between timers"),
    flag(CommandLine, "", "--sealed", "", "leave files as they are, as `minode explore` and --replay do"),
    flag(CommandLine, "", "--keep", "folder", "save the files that a sealed run wrote"),
    flag(CommandLine, "", "--allow-child", "", "let a sealed run start programs, which are not sealed"),
    flag(CommandLine, "", "--allow-net", "", "let a sealed run reach peers outside the script"),
    flag(Worker, "-r", "--require", "module", "require a module first (repeatable)"),
    flag(Worker, "", "--import", "module", "import a module first (repeatable)"),
    flag(Worker, "", "--input-type", "type", "`module` or `commonjs`, or either with `-typescript`, for code that is not in a file"),
    flag(Worker, "", "--experimental-loader", "module", "register a module of loader hooks (repeatable)"),
    flag(Environment, "", "--entry-url", "", "read the script's name as a URL"),
    flag(Worker, "", "--no-require-module", "", "make require() refuse ES modules"),
    flag(Worker, "", "--trace-require-module", "mode", "warn when require() loads an ES module: `all` or `no-node-modules`"),
    flag(Worker, "", "--experimental-print-required-tla", "", "show the top-level await that makes require() fail"),
    flag(Worker, "", "--no-experimental-detect-module", "", "take code of no declared kind for CommonJS"),
    flag(Worker, "", "--experimental-import-meta-resolve", "", "let import.meta.resolve() take a parent URL"),
    flag(Worker, "", "--no-addons", "", "leave out the condition `node-addons`"),
    flag(Worker, "", "--experimental-vm-modules", "", "define the module classes of `vm`"),
    flag(Worker, "", "--experimental-eventsource", "", "define the global EventSource"),
    flag(Worker, "", "--no-experimental-websocket", "", "leave out the global WebSocket"),
    flag(Worker, "", "--no-experimental-global-navigator", "", "leave out the global navigator"),
    flag(Environment, "", "--disallow-code-generation-from-strings", "", "make eval() and new Function() throw"),
    flag(Environment, "", "--abort-on-uncaught-exception", "", "end with SIGABRT on an uncaught error"),
    flag(Worker, "", "--no-strip-types", "", "do not run TypeScript"),
    flag(Worker, "", "--experimental-transform-types", "", "compile TypeScript's enums, namespaces and parameter properties"),
    flag(Worker, "", "--enable-source-maps", "", "show the original source in stacks"),
    flag(Worker, "-C", "--conditions", "name", "one more condition for `exports` and `imports` (repeatable)"),
    flag(Worker, "", "--preserve-symlinks", "", "do not resolve links in the paths of modules"),
    flag(Worker, "", "--preserve-symlinks-main", "", "do not resolve links in the path of the script"),
    flag(CommandLine, "", "--env-file", "file", "read environment variables from a file (repeatable)"),
    flag(CommandLine, "", "--env-file-if-exists", "file", "the same, if the file exists"),
    flag(Worker, "", "--unhandled-rejections", "mode", "throw, strict, warn, warn-with-error-code or none"),
    flag(Worker, "", "--no-warnings", "", "print no warnings"),
    flag(Worker, "", "--disable-warning", "code", "do not print warnings with this code or type (repeatable)"),
    flag(Worker, "", "--redirect-warnings", "file", "append warnings to a file"),
    flag(Worker, "", "--trace-warnings", "", "print the stack of each warning"),
    flag(Worker, "", "--no-deprecation", "", "emit no deprecation warnings"),
    flag(Worker, "", "--pending-deprecation", "", "emit pending deprecation warnings too"),
    flag(Worker, "", "--throw-deprecation", "", "throw deprecation warnings"),
    flag(Worker, "", "--trace-deprecation", "", "print the stack of each deprecation warning"),
    flag(Worker, "", "--trace-exit", "", "print the stack of a call to process.exit()"),
    flag(Environment, "", "--cpu-prof", "", "write where the time went to a .cpuprofile file"),
    flag(Environment, "", "--cpu-prof-dir", "folder", "where to put that file"),
    flag(Environment, "", "--cpu-prof-name", "file", "its name"),
    flag(Environment, "", "--cpu-prof-interval", "microseconds", "the time between its samples (1000)"),
    flag(Environment, "", "--stack-trace-limit", "frames", "set Error.stackTraceLimit"),
    flag(Environment, "", "--expose-gc", "", "define the global function gc()"),
    flag(Environment, "", "--title", "text", "set process.title"),
    flag(Worker, "", "--dns-result-order", "order", "verbatim, ipv4first or ipv6first"),
    flag(Worker, "", "--no-network-family-autoselection", "", "connect to a name's first address only"),
    flag(Worker, "", "--network-family-autoselection-attempt-timeout", "ms", "how long to try each address"),
    flag(Worker, "", "--max-http-header-size", "bytes", "the limit for HTTP headers (16384)"),
    flag(Worker, "", "--insecure-http-parser", "", "accept malformed HTTP headers"),
    flag(Environment, "", "--use-env-proxy", "", "send requests through the proxies that the environment names"),
    flag(Environment, "", "--tls-cipher-list", "ciphers", "the default TLS ciphers"),
    flag(Worker, "", "--tls-keylog", "file", "append TLS session keys to a file"),
    flag(Worker, "", "--tls-min-v1.0", "", "set tls.DEFAULT_MIN_VERSION (TLS 1.2 stays the oldest spoken)"),
    flag(Worker, "", "--tls-min-v1.1", "", "the same, to TLSv1.1"),
    flag(Worker, "", "--tls-min-v1.2", "", "the same, to TLSv1.2"),
    flag(Worker, "", "--tls-min-v1.3", "", "the same, to TLSv1.3"),
    flag(Worker, "", "--tls-max-v1.2", "", "set tls.DEFAULT_MAX_VERSION to TLSv1.2"),
    flag(Worker, "", "--tls-max-v1.3", "", "the same, to TLSv1.3"),
    flag(Environment, "", "--use-system-ca", "", "trust the system's certificates as well"),
    flag(Environment, "", "--use-openssl-ca", "", "trust the system's certificates instead"),
    flag(Environment, "", "--use-bundled-ca", "", "trust the bundled certificates (the default)"),
    flag(CommandLine, "", "--completion", "shell", "print completions for bash, zsh or fish"),
    flag(CommandLine, "-v", "--version", "", "print the version"),
    flag(CommandLine, "-h", "--help", "", "print this help"),
    flag(Environment, "", "--max-old-space-size", "megabytes", ""),
    flag(Environment, "", "--max-semi-space-size", "megabytes", ""),
    flag(Environment, "", "--stack-size", "kilobytes", ""),
    flag(Environment, "", "--zero-fill-buffers", "", ""),
    flag(Environment, "", "--jitless", "", ""),
    flag(Environment, "", "--no-opt", "", ""),
    flag(Environment, "", "--no-flush-bytecode", "", ""),
    flag(Environment, "", "--harmony", "", ""),
    flag(Environment, "", "--js-float16array", "", ""),
    flag(Environment, "", "--interpreted-frames-native-stack", "", ""),
    flag(Environment, "", "--disable-sigusr1", "", ""),
    flag(Environment, "", "--disable-wasm-trap-handler", "", ""),
    flag(Environment, "", "--openssl-legacy-provider", "", ""),
    flag(Environment, "", "--v8-pool-size", "threads", ""),
    flag(Environment, "", "--gc-interval", "allocations", ""),
    flag(Worker, "", "--no-force-async-hooks-checks", "", ""),
    flag(Worker, "", "--experimental-worker", "", ""),
    flag(Worker, "", "--experimental-abortcontroller", "", ""),
    flag(Worker, "", "--napi-modules", "", ""),
    flag(Worker, "", "--http-parser", "name", ""),
    flag(Worker, "", "--experimental-require-module", "", ""),
    flag(Worker, "", "--experimental-json-modules", "", ""),
    flag(Worker, "", "--no-experimental-strip-types", "", ""),
    flag(Worker, "", "--loader", "module", ""),
    flag(Worker, "", "--experimental-modules", "", ""),
    flag(Worker, "", "--experimental-top-level-await", "", ""),
    flag(Worker, "", "--experimental-wasm-modules", "", ""),
    flag(Environment, "", "--experimental-test-isolation", "mode", ""),
    flag(Worker, "", "--experimental-test-snapshots", "", ""),
];

/// What was given for a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// A switch, on or off.
    Switch(bool),
    /// A value.
    Text(String),
}

/// Flags in the order given, under their long names without `no-`.
#[derive(Clone, Debug, Default)]
pub struct Flags(Vec<(String, Setting)>);

impl Flags {
    /// Reads flags from the front of `args`, and returns how many arguments they took.
    pub fn read(&mut self, args: &[String], source: Source) -> Result<usize, String> {
        let mut rest = args;
        while let [arg, after @ ..] = rest
            && arg.starts_with('-')
            && !matches!(arg.as_str(), "-" | "--")
        {
            rest = &after[self.read_one(arg, after.first(), source)?..];
        }
        Ok(args.len() - rest.len())
    }

    /// Reads a value of `NODE_OPTIONS`, in which double quotes keep spaces.
    pub fn read_environment(&mut self, text: &str) -> Result<(), String> {
        let words = split_options(text).ok_or("invalid value for NODE_OPTIONS (unterminated string)")?;
        self.read(&words, Environment).map(drop)
    }

    /// Returns how many arguments it took besides `arg`.
    fn read_one(&mut self, arg: &str, next: Option<&String>, source: Source) -> Result<usize, String> {
        let (written, inline) = arg.split_once('=').map_or((arg, None), |(name, value)| (name, Some(value)));
        let spelled = if written == "-pe" { "--print".to_owned() } else { written.replace('_', "-") };
        let name = positive(&spelled);
        let found = FLAGS.iter().find(|flag| flag.short == spelled || positive(flag.name) == name);
        let Some(flag) = found.filter(|flag| flag.source <= source && (flag.value.is_empty() || name == spelled))
        else {
            return Err(match source {
                Environment => format!("{written} is not allowed in NODE_OPTIONS"),
                _ => format!("bad option: {arg}"),
            });
        };
        let following = next.map(String::as_str).filter(|next| !next.starts_with('-') && inline.is_none());
        let value = inline.filter(|value| !value.is_empty()).or(following);
        let mut holder = flag.name;
        if flag.value.is_empty() {
            self.0.push((positive(flag.name), Setting::Switch(name == spelled)));
            if flag.name != "--print" || value.is_none() {
                return Ok(0);
            }
            holder = "--eval";
        }
        let value = value.ok_or_else(|| format!("{arg} requires an argument"))?;
        // A value can start with a dash only behind a backslash.
        let value = value.strip_prefix('\\').filter(|rest| rest.starts_with('-')).unwrap_or(value);
        self.0.push((holder.to_owned(), Setting::Text(value.to_owned())));
        Ok(usize::from(inline.is_none()))
    }

    /// What was last given for the flag, whose name is without `no-`.
    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.0.iter().rev().find(|(given, _)| given == name).map(|(_, setting)| setting)
    }

    /// Whether the switch was turned on.
    pub fn is_on(&self, name: &str) -> bool {
        self.get(name) == Some(&Setting::Switch(true))
    }

    /// Whether the switch was turned off with `--no-`.
    pub fn is_off(&self, name: &str) -> bool {
        self.get(name) == Some(&Setting::Switch(false))
    }

    /// The last value of the flag.
    pub fn value(&self, name: &str) -> Option<&str> {
        if let Some(Setting::Text(text)) = self.get(name) { Some(text) } else { None }
    }

    /// Every value of a repeatable flag.
    pub fn values(&self, name: &str) -> Vec<String> {
        let settings = self.0.iter().filter(|(given, _)| given == name).map(|(_, setting)| setting);
        settings
            .filter_map(|setting| if let Setting::Text(text) = setting { Some(text.clone()) } else { None })
            .collect()
    }
}

fn positive(name: &str) -> String {
    name.strip_prefix("--no-").map_or_else(|| name.to_owned(), |rest| format!("--{rest}"))
}

/// Node's rules, not a shell's: single quotes are plain characters, and a backslash escapes only inside quotes.
fn split_options(text: &str) -> Option<Vec<String>> {
    let (mut words, mut quoted) = (vec![String::new()], false);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => quoted = !quoted,
            ' ' if !quoted => words.push(String::new()),
            '\\' if quoted => words.last_mut()?.push(characters.next()?),
            other => words.last_mut()?.push(other),
        }
    }
    words.retain(|word| !word.is_empty());
    (!quoted).then_some(words)
}
