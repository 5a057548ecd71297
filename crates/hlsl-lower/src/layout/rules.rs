//! The families of layout rules, as arithmetic on sizes and alignments.

use std::sync::Arc;

use hlsl_sema::types::{Major, Type};

use super::{Layout, MemberLayout, Parts};
use crate::options::{BufferLayout, Options};

/// The size of one of Direct3D's constant registers, and of std140's unit of padding.
pub(super) const REGISTER: u32 = 16;

/// The rules for one kind of buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub(super) packing: Packing,
    /// A vector needs only its scalar's alignment, if it does not straddle a register.
    pub(super) is_relaxed: bool,
    pub(super) is_glslang: bool,
    pub(super) default_major: Major,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    Std140,
    Std430,
    /// Direct3D's constant buffers: as std140, but nothing is padded at its end.
    Registers,
    /// Everything has the alignment of its scalars.
    Scalar,
}

impl Rules {
    /// The rules for constant buffers.
    pub fn uniform(options: &Options) -> Rules {
        Rules::new(options, Packing::Std140, Packing::Registers)
    }

    /// The rules for texture buffers.
    pub fn texture_buffer(options: &Options) -> Rules {
        Rules::new(options, Packing::Std430, Packing::Registers)
    }

    /// The rules for structured buffers, push constants, shader records and what buffer pointers point to.
    pub fn storage(options: &Options) -> Rules {
        Rules::new(options, Packing::Std430, Packing::Scalar)
    }

    pub(crate) fn is_glslang(self) -> bool {
        self.is_glslang
    }

    /// The rules for what lies inside a block or a struct that states `major`, which only glslang hands down.
    pub(crate) fn inheriting(self, major: Option<Major>) -> Rules {
        Rules { default_major: major.filter(|_| self.is_glslang).unwrap_or(self.default_major), ..self }
    }

    /// Whether what follows a struct may start inside its last register.
    pub(super) fn has_open_structs(self) -> bool {
        self.packing == Packing::Registers
    }

    fn new(options: &Options, vulkan: Packing, direct3d: Packing) -> Rules {
        let (packing, is_relaxed) = match options.layout {
            BufferLayout::Relaxed => (vulkan, true),
            BufferLayout::Gl => (vulkan, false),
            BufferLayout::Dx => (direct3d, direct3d == Packing::Registers),
            BufferLayout::Scalar => (Packing::Scalar, false),
        };
        let default_major = if options.row_major { Major::Row } else { Major::Column };
        Rules { packing, is_relaxed, is_glslang: options.is_glslang(), default_major }
    }

    /// The alignment of an array or struct whose parts need `alignment`.
    fn aggregate_alignment(self, alignment: u32) -> u32 {
        if matches!(self.packing, Packing::Std140 | Packing::Registers) { alignment.max(REGISTER) } else { alignment }
    }

    pub(super) fn vector(self, width: u32, length: u32) -> Layout {
        let is_aligned_whole = matches!(self.packing, Packing::Std140 | Packing::Std430);
        let alignment = if is_aligned_whole { width * length.next_power_of_two() } else { width };
        Layout { size: width * length, alignment, parts: Parts::Packed }
    }

    /// A matrix is an array of vectors, unless it has one row or one column: only Direct3D spreads that out.
    pub(super) fn matrix(self, width: u32, rows: u32, columns: u32, major: Option<Major>) -> Layout {
        let major = major.unwrap_or(self.default_major);
        let (count, length) = if major == Major::Row { (rows, columns) } else { (columns, rows) };
        if count == 1 || (length == 1 && self.packing != Packing::Registers) {
            return self.vector(width, rows * columns);
        }
        let vector = self.vector(width, length);
        let (alignment, stride, size) = self.repeat(&vector, count);
        Layout { size: size as u32, alignment, parts: Parts::Matrix { stride: stride as u32, major } }
    }

    pub(super) fn array(self, element: Layout, length: u32) -> Option<Layout> {
        let (alignment, stride, size) = self.repeat(&element, length);
        let parts = Parts::Array { stride: stride.try_into().ok()?, element: Arc::new(element) };
        Some(Layout { size: size.try_into().ok()?, alignment, parts })
    }

    /// The alignment, stride and size of `count` elements.
    fn repeat(self, element: &Layout, count: u32) -> (u32, u64, u64) {
        let alignment = self.aggregate_alignment(element.alignment);
        let size = u64::from(element.size.max(1));
        let stride = size.next_multiple_of(alignment.into());
        let last = if self.packing == Packing::Registers { size } else { stride };
        (alignment, stride, stride * u64::from(count.saturating_sub(1)) + last)
    }

    /// The layout of a struct whose members have been placed and reach to `end`.
    pub(super) fn structure(self, members: Vec<MemberLayout>, mut end: u64) -> Option<Layout> {
        let alignment = self.aggregate_alignment(members.iter().map(|m| m.layout.alignment).max().unwrap_or(1));
        if self.is_glslang {
            // glslang relaxes the members' offsets, but sizes the whole as if it had not.
            let strict =
                |end: u64, m: &MemberLayout| end.next_multiple_of(m.layout.alignment.into()) + u64::from(m.layout.size);
            end = end.max(members.iter().fold(0, strict));
        }
        if self.packing != Packing::Registers {
            end = end.next_multiple_of(alignment.into());
        }
        Some(Layout { size: end.try_into().ok()?, alignment, parts: Parts::Struct(members.into()) })
    }

    /// The first offset from `free` on at which `member` may lie.
    pub(super) fn next_offset(self, free: u64, member: &MemberLayout) -> u64 {
        let Layout { size, alignment, ref parts } = member.layout;
        let width =
            member.ty.scalar().filter(|_| self.is_relaxed && matches!(parts, Parts::Packed)).map(|s| s.bits() / 8);
        let Some(width) = width else { return free.next_multiple_of(alignment.into()) };
        let offset = free.next_multiple_of(if width <= 4 { width } else { alignment }.into());
        let straddles = offset % u64::from(REGISTER) + u64::from(size) > u64::from(REGISTER);
        if straddles { offset.next_multiple_of(REGISTER.into()) } else { offset }
    }

    /// The bytes that the next member must leave free. glslang lets it into the last register of an array or matrix.
    pub(super) fn occupied_size(self, member: &MemberLayout) -> u32 {
        let is_trimmed = self.is_glslang && self.is_relaxed && self.packing == Packing::Std140;
        match member.ty.innermost() {
            Type::Struct(_) => member.layout.size,
            _ if is_trimmed => member.layout.extent(&member.ty),
            _ => member.layout.size,
        }
    }
}
