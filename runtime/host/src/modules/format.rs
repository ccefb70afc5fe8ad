//! The kinds of source that a module can be.

/// A kind of source, under the name that Node's flags and hooks give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `require` and `module.exports`.
    CommonJs,
    /// `import` and `export`.
    Module,
    /// CommonJS with types.
    CommonJsTypeScript,
    /// An ES module with types.
    ModuleTypeScript,
    /// Either kind with types; its syntax decides which.
    TypeScript,
    /// A JSON value.
    Json,
    /// A WebAssembly binary.
    Wasm,
    /// One of Node's own modules, which has no source.
    Builtin,
}

const NAMES: [(Format, &str); 8] = [
    (Format::CommonJs, "commonjs"),
    (Format::Module, "module"),
    (Format::CommonJsTypeScript, "commonjs-typescript"),
    (Format::ModuleTypeScript, "module-typescript"),
    (Format::TypeScript, "typescript"),
    (Format::Json, "json"),
    (Format::Wasm, "wasm"),
    (Format::Builtin, "builtin"),
];

impl Format {
    /// Reads `--input-type`, which names a kind of code.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::named(name).filter(|format| !matches!(format, Self::Json | Self::Wasm | Self::Builtin))
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| *known == name).map(|(format, _)| *format)
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(format, _)| *format == self).map_or("", |(_, name)| name)
    }

    /// Whether JavaScript that is declared as `format` is an ES module.
    pub(super) fn is_module(format: Option<Self>, code: &str) -> bool {
        let detect = || !super::settings().never_detects_modules && minode_engine::has_module_syntax(code);
        format.map_or_else(detect, |format| format == Self::Module)
    }

    pub(super) fn has_types(self) -> bool {
        matches!(self, Self::CommonJsTypeScript | Self::ModuleTypeScript | Self::TypeScript)
    }

    /// The same kind with types added. `None` stands for code whose syntax decides.
    pub(super) fn with_types(format: Option<Self>) -> Self {
        match format {
            Some(Self::CommonJs) => Self::CommonJsTypeScript,
            Some(Self::Module) => Self::ModuleTypeScript,
            _ => Self::TypeScript,
        }
    }

    /// What it is once its types are gone.
    pub(super) fn without_types(self) -> Option<Self> {
        match self {
            Self::CommonJsTypeScript => Some(Self::CommonJs),
            Self::ModuleTypeScript => Some(Self::Module),
            Self::TypeScript => None,
            other => Some(other),
        }
    }
}
