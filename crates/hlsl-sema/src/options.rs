//! The settings that change what a program means.

/// The settings of the checker. Results are shared only between equal settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// The year of the language: 2016, 2017, 2018 or 2021; any later year is HLSL 202x.
    pub version: u16,
    /// Major and minor version of the shader model.
    pub shader_model: (u8, u8),
    /// Whether `half` and the minimum-precision types are 16 bits wide, and `float16_t` and its kin exist.
    pub native_16bit: bool,
    /// Whose HLSL this is.
    pub dialect: Dialect,
    /// Whether Direct3D 9 habits are allowed: DXC's `-Gec` and glslang's `--hlsl-dx9-compatible`.
    pub backwards_compatible: bool,
    /// Whether to fill [`crate::Program::mentions`].
    pub record_mentions: bool,
}

/// The compiler whose reading of HLSL is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Dialect {
    Dxc,
    Glslang,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            version: 2021,
            shader_model: (6, 8),
            native_16bit: false,
            dialect: Dialect::Dxc,
            backwards_compatible: false,
            record_mentions: false,
        }
    }
}
