//! Numbers the stage inputs and outputs that are not built-ins.

use hlsl_sema::{Diagnostic, attribute::AttributeKind, types::Type};
use spirv::Decoration;

use super::{
    number_set::NumberSet,
    signature::{Element, Meaning},
    system_values::Point,
};
use crate::options::Options;

const COMPONENTS: u32 = 4;
/// How many locations are searched for room. No device has as many.
const SHARED_ROWS: usize = 128;

/// How much of the interface a type takes.
pub(super) struct Footprint {
    pub locations: u32,
    /// In each location.
    components: u32,
    /// Of its first component.
    alignment: u32,
}

pub(super) fn footprint(ty: &Type) -> Footprint {
    let alignment = if ty.innermost().scalar().is_some_and(|scalar| scalar.bits() == 64) { 2 } else { 1 };
    let row_length = match *ty.innermost() {
        Type::Matrix(_, 2.., columns @ 2..) => u32::from(columns),
        ref vector => vector.flat_len() as u32,
    };
    let (rows, components) = (ty.flat_len() as u32 / row_length, row_length * alignment);
    Footprint { locations: rows * components.div_ceil(COMPONENTS), components: components.min(COMPONENTS), alignment }
}

/// Gives a location to each ordinary element among one entry point's inputs, or among its outputs.
pub(super) fn assign(elements: Vec<&mut Element>, options: &Options) -> Result<(), Diagnostic> {
    // Dual-source blending has a second set of locations.
    let mut taken = [NumberSet::default(), NumberSet::default()];
    let mut unnumbered = Vec::new();
    let mut first_free = 0;
    for element in elements.into_iter().filter(|element| needs_location(element)) {
        if let Meaning::Target(index) = element.meaning {
            element.location.get_or_insert(index);
            first_free = first_free.max(if element.point.is_output() { index.saturating_add(1) } else { 0 });
        }
        let Some(location) = element.location else {
            unnumbered.push(element);
            continue;
        };
        let index = element.attributes.get(AttributeKind::VkIndex).and_then(|index| index.uint(0)).unwrap_or(0);
        if !taken[usize::from(index != 0)].take(location, footprint(&element.ty).locations) {
            let loc = element.attributes.get(AttributeKind::VkLocation).map_or(element.loc, |stated| stated.loc);
            return Err(Diagnostic::error(loc, format!("location {location} overlaps one that is already in use")));
        }
    }
    let [mut taken, _] = taken;
    match Order::of(&unnumbered, options) {
        Order::Packed => pack(unnumbered, &mut taken),
        order => {
            if order == Order::Alphabetical {
                unnumbered
                    .sort_by_cached_key(|element| element.semantic.as_ref().map(|semantic| semantic.text.clone()));
            }
            let lowest = if options.is_glslang() { first_free } else { 0 };
            for element in unnumbered {
                element.location = Some(taken.take_first_free(lowest, footprint(&element.ty).locations));
            }
        }
    }
    Ok(())
}

/// Inline SPIR-V may place an element by hand.
fn needs_location(element: &Element) -> bool {
    let mut decorations = element.attributes.all(AttributeKind::VkExtDecorate).filter_map(|stated| stated.uint(0));
    let places_it = |word| word == Decoration::BuiltIn as u32 || word == Decoration::Location as u32;
    element.built_in().is_none() && !decorations.any(places_it)
}

#[derive(PartialEq)]
enum Order {
    Declared,
    Alphabetical,
    Packed,
}

impl Order {
    fn of(elements: &[&mut Element], options: &Options) -> Order {
        use Point::*;
        match elements.first().map(|element| element.point) {
            _ if options.is_glslang() => Order::Declared,
            _ if options.stage_io.alphabetical => Order::Alphabetical,
            Some(VertexIn | PixelOut) => Order::Declared,
            _ if options.stage_io.pack => Order::Packed,
            // The two tessellation stages declare control points and patch constants in no common order.
            Some(HullControlPointOut | PatchConstantOut | DomainIn | DomainControlPointIn) => Order::Alphabetical,
            _ => Order::Declared,
        }
    }
}

/// A location that has been handed out.
struct Row {
    location: u32,
    first_free: u32,
}

/// Puts each element into the first rows that have room for it.
fn pack(mut elements: Vec<&mut Element>, taken: &mut NumberSet) {
    elements.sort_by_key(|element| !element.point.is_per_patch());
    let (mut rows, mut stream) = (Vec::<Row>::new(), 0);
    for element in elements {
        // A location belongs to one output stream.
        if std::mem::replace(&mut stream, element.stream) != stream {
            rows.clear();
        }
        let Footprint { locations, components, alignment } = footprint(&element.ty);
        let room =
            rows[..rows.len().min(SHARED_ROWS)].windows(locations as usize).enumerate().find_map(|(start, window)| {
                let component = window.iter().map(|row| row.first_free).max()?.next_multiple_of(alignment);
                let is_consecutive = window.iter().zip(window[0].location..).all(|(row, at)| row.location == at);
                (is_consecutive && component + components <= COMPONENTS).then_some((start, component))
            });
        let (start, component) = room.unwrap_or_else(|| {
            let first = taken.take_first_free(0, locations);
            rows.extend((0..locations).map(|row| Row { location: first.saturating_add(row), first_free: 0 }));
            (rows.len() - locations as usize, 0)
        });
        (element.location, element.component) = (Some(rows[start].location), component);
        rows[start..][..locations as usize].iter_mut().for_each(|row| row.first_free = component + components);
    }
}
