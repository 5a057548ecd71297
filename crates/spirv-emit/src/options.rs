//! What a caller chooses, and what it supplies for debug information.

/// How a module is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// The environment that will consume the module.
    pub target: Target,
    /// The only extensions that the module may use, where `KHR` stands for all of Khronos's. `None` allows any.
    pub extensions: Option<Vec<String>>,
    /// Use the Vulkan memory model instead of GLSL450's.
    pub vulkan_memory_model: bool,
    /// The bound on ids, in place of the one that all drivers take.
    pub max_id: Option<u32>,
    /// The debug information to include.
    pub debug: DebugOptions,
    /// The version that `OpSource` gives for the language, such as 600 for Shader Model 6.0.
    pub source_version: u32,
    /// Leave out `OpName` and `OpMemberName`.
    pub strip_names: bool,
    /// The compiler's arguments, recorded under [`DebugOptions::tool`] and [`DebugOptions::non_semantic`].
    pub command_line: String,
}

/// Kinds of debug information.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugOptions {
    /// The names of the source files.
    pub files: bool,
    /// Their text.
    pub source: bool,
    /// The line and column of each instruction.
    pub lines: bool,
    /// The compiler's version and arguments.
    pub tool: bool,
    /// Functions, types and variables, as `NonSemantic.Shader.DebugInfo.100`.
    pub non_semantic: bool,
}

/// What will consume a module. The default is Vulkan 1.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    /// The SPIR-V version, as major and minor.
    pub spirv: (u8, u8),
    /// Whether the module may export functions for a linker, which Vulkan does not allow.
    pub allows_linkage: bool,
}

impl Default for Target {
    fn default() -> Target {
        Target { spirv: (1, 0), allows_linkage: false }
    }
}

/// A place in a source file. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The file's number; the main file is 0.
    pub file: u32,
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// Gives meaning to the IR's opaque locations. It is consulted only for debug information.
pub trait Sources {
    /// Where the location `loc` is, if anywhere.
    fn position(&self, loc: u32) -> Option<Position>;
    /// The path of a file, as the user knows it.
    fn name(&self, file: u32) -> &str;
    /// The contents of a file.
    fn text(&self, file: u32) -> &str;
}

/// The [`Sources`] of a module that has none.
pub struct NoSources;

impl Sources for NoSources {
    fn position(&self, _: u32) -> Option<Position> {
        None
    }

    fn name(&self, _: u32) -> &str {
        ""
    }

    fn text(&self, _: u32) -> &str {
        ""
    }
}
