//! How many colours a terminal shows, judged from the environment.

use boa_engine::{Context, JsObject, JsString};

const MONOCHROME: u32 = 1;
const BASIC: u32 = 4;
const PALETTE: u32 = 8;
const TRUE_COLOR: u32 = 24;

const BASIC_NAMES: [&str; 11] =
    ["cons25", "console", "cygwin", "dtterm", "eterm", "gnome", "hurd", "jfbterm", "konsole", "kterm", "mlterm"];
const BASIC_PREFIXES: [&str; 6] = ["putty", "rxvt", "screen", "vt100", "vt220", "xterm"];
const BASIC_WORDS: [&str; 4] = ["ansi", "color", "direct", "linux"];

type Environment<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// Bits per colour on this process's terminal: 1, 4, 8 or 24.
pub fn color_depth() -> u32 {
    depth(&mut |name| std::env::var(name).ok())
}

/// The same for an object like `process.env`.
pub(super) fn depth_in(env: JsObject, context: &mut Context) -> u32 {
    depth(&mut |name| {
        let value = env.get(JsString::from(name), context).ok().filter(|value| !value.is_undefined())?;
        Some(value.to_string(context).ok()?.to_std_string_lossy())
    })
}

fn depth(env: Environment<'_>) -> u32 {
    if let Some(forced) = env("FORCE_COLOR") {
        return match &*forced {
            "" | "1" | "true" => BASIC,
            "2" => PALETTE,
            "3" => TRUE_COLOR,
            _ => MONOCHROME,
        };
    }
    let refused =
        ["NO_COLOR", "NODE_DISABLE_COLORS"].iter().any(|name| env(name).is_some_and(|value| !value.is_empty()));
    if refused || env("TERM").as_deref() == Some("dumb") {
        return MONOCHROME;
    }
    depth_of_service(env).or_else(|| depth_of_program(env)).unwrap_or_else(|| depth_of_terminal(env))
}

/// Multiplexers and build services.
fn depth_of_service(env: Environment<'_>) -> Option<u32> {
    let mut has = |name: &str| env(name).is_some();
    if has("TMUX") {
        Some(TRUE_COLOR)
    } else if has("TF_BUILD") && has("AGENT_NAME") {
        Some(BASIC)
    } else if !has("CI") {
        has("TEAMCITY_VERSION").then_some(BASIC)
    } else if ["CIRCLECI", "GITEA_ACTIONS", "GITHUB_ACTIONS"].into_iter().any(&mut has) {
        Some(TRUE_COLOR)
    } else if ["APPVEYOR", "BUILDKITE", "DRONE", "GITLAB_CI", "TRAVIS"].into_iter().any(&mut has) {
        Some(PALETTE)
    } else {
        Some(if env("CI_NAME").as_deref() == Some("codeship") { PALETTE } else { MONOCHROME })
    }
}

fn depth_of_program(env: Environment<'_>) -> Option<u32> {
    match &*env("TERM_PROGRAM")? {
        "iTerm.app" => {
            let major = env("TERM_PROGRAM_VERSION").and_then(|version| version.split('.').next()?.parse::<u32>().ok());
            Some(if major >= Some(3) { TRUE_COLOR } else { PALETTE })
        }
        "HyperTerm" | "MacTerm" => Some(TRUE_COLOR),
        "Apple_Terminal" => Some(PALETTE),
        _ => None,
    }
}

fn depth_of_terminal(env: Environment<'_>) -> u32 {
    let declared = env("COLORTERM").unwrap_or_default();
    let name = env("TERM").unwrap_or_default().to_lowercase();
    let is_true_color = |text: &str| text.contains("truecolor") || text.contains("24bit");
    let is_basic = name == "st"
        || BASIC_NAMES.contains(&&*name)
        || BASIC_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || BASIC_WORDS.iter().any(|word| name.contains(word));
    if is_true_color(&declared) || is_true_color(&name) || matches!(&*name, "mosh" | "terminator" | "xterm-kitty") {
        TRUE_COLOR
    } else if name.starts_with("xterm-256") {
        PALETTE
    } else if is_basic || !declared.is_empty() {
        BASIC
    } else {
        MONOCHROME
    }
}
