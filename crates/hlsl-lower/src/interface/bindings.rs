//! Gives each descriptor its set and binding, by DXC's rules or by glslang's.

use std::collections::BTreeMap;

use hlsl_sema::{
    attribute::{AttributeKind as Kind, Attributes},
    types::{Access, ObjectKind},
};

use spirv::BuiltIn;

use super::number_set::NumberSet;
use crate::options::{BindingOptions, Options, ResourceClass, SetBinding};

/// What the source says about the binding of one descriptor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub role: Role,
    /// The class of its register, had it one; `None` for descriptors that never shift.
    pub class: Option<ResourceClass>,
    /// From `vk::binding` or `vk::counter_binding`.
    pub binding: Option<u32>,
    /// From `vk::binding` or the register's space.
    pub set: Option<u32>,
    /// The register's letter and number.
    pub register: Option<(char, u32)>,
    /// How many consecutive bindings it takes.
    pub count: u32,
    pub is_used: bool,
}

impl Request {
    /// What the annotations of a resource of this `kind` ask for.
    pub fn new(attributes: &Attributes, role: Role, kind: Option<ObjectKind>, options: &Options) -> Request {
        let class = kind.and_then(|kind| resource_class(kind, options));
        let mut request = Request { role, class, binding: None, set: None, register: None, count: 1, is_used: false };
        if let Some(register) = attributes.get(Kind::Register) {
            let letter = register.string(0).and_then(|letter| letter.chars().next());
            request.register =
                letter.filter(|&letter| !options.is_glslang() || "btsu".contains(letter)).zip(register.uint(1));
            request.set = register.int(2).and_then(|space| space.try_into().ok());
        }
        if let Some(stated) = attributes.get(Kind::VkBinding) {
            (request.binding, request.set) = (stated.uint(0), stated.uint(1));
        }
        for qualifier in attributes.all(Kind::Layout) {
            match qualifier.string(0) {
                Some("binding") => request.binding = qualifier.uint(1),
                Some("set") => request.set = qualifier.uint(1),
                _ => {}
            }
        }
        request
    }
}

/// The group with which a resource shifts.
fn resource_class(kind: ObjectKind, options: &Options) -> Option<ResourceClass> {
    use ObjectKind::*;
    let by_descriptor_type = options.is_glslang() && !options.bindings.hlsl_iomap;
    Some(match kind {
        AccelerationStructure => return None,
        SubpassInput { .. } | TextureBuffer if !options.is_glslang() => return None,
        ConstantBuffer => ResourceClass::ConstantBuffer,
        Sampler | ComparisonSampler => ResourceClass::Sampler,
        Texture(_, Access::Read) | SampledTexture(_) | SubpassInput { .. } => ResourceClass::Texture,
        Texture(..) if by_descriptor_type => ResourceClass::Image,
        _ if by_descriptor_type => ResourceClass::StorageBuffer,
        _ if kind.is_writable() => ResourceClass::Uav,
        _ => ResourceClass::Texture,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Resource,
    /// A sampler that is one descriptor with a texture, and so shifts as that does.
    CombinedSampler,
    Counter,
    Globals,
    Heap(Heap),
}

/// The arrays that stand in for descriptor heaps, in the order in which they take free bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heap {
    Resources,
    Samplers,
    Counters,
}

impl Role {
    /// The built-in through which such a descriptor is reached, if it is not through a binding.
    pub fn built_in(self, options: &BindingOptions) -> Option<BuiltIn> {
        match self {
            Role::Heap(Heap::Resources) if options.native_heaps => Some(BuiltIn::ResourceHeapEXT),
            Role::Heap(Heap::Samplers) if options.native_heaps => Some(BuiltIn::SamplerHeapEXT),
            _ => None,
        }
    }
}

/// A request, by its index, that the options cannot satisfy.
pub(super) struct Unbindable(pub usize, pub &'static str);

/// The binding of each request that needs one. They must be in the order in which the reference compiler meets them.
pub(super) fn assign(requests: &[Request], options: &Options) -> Result<Vec<Option<SetBinding>>, Unbindable> {
    let mut table = Table { options: &options.bindings, sets: BTreeMap::new(), places: vec![None; requests.len()] };
    if options.is_glslang() {
        table.assign_as_glslang(requests);
    } else if options.bindings.registers.is_empty() {
        table.assign_as_dxc(requests);
    } else {
        table.assign_from_register_map(requests)?;
    }
    table.assign_heaps(requests);
    Ok(table.places)
}

struct Table<'a> {
    options: &'a BindingOptions,
    sets: BTreeMap<u32, NumberSet>,
    places: Vec<Option<SetBinding>>,
}

impl Table<'_> {
    /// Stated bindings come first; the rest fill the gaps in order, whether they are used or not.
    fn assign_as_dxc(&mut self, requests: &[Request]) {
        let options = self.options;
        for heap in [options.resource_heap, options.sampler_heap, options.counter_heap].into_iter().flatten() {
            self.take(heap, 1);
        }
        for (index, request) in requests.iter().enumerate() {
            let set = request.set.unwrap_or(options.default_set);
            if let Some(binding) = request.binding.or_else(|| self.shifted_register(request, set)) {
                self.places[index] = Some(self.take(SetBinding { set, binding }, request.count));
            }
        }
        for (index, request) in requests.iter().enumerate() {
            if self.places[index].is_some() || matches!(request.role, Role::Heap(_)) {
                continue;
            }
            let stated = options.globals.filter(|_| request.role == Role::Globals);
            let set = stated.map(|place| place.set).or(request.set).unwrap_or(options.default_set);
            let shift = self.shift(request.class.filter(|_| options.shift_automatic), set);
            self.places[index] = Some(match stated {
                Some(place) => SetBinding { set, binding: place.binding.saturating_add(shift) },
                None => self.take_first_free(set, shift, request.count),
            });
        }
    }

    fn shifted_register(&self, request: &Request, set: u32) -> Option<u32> {
        let (letter, number) = request.register.filter(|_| request.role != Role::Counter)?;
        let class = match letter {
            'b' => Some(ResourceClass::ConstantBuffer),
            's' if request.role != Role::CombinedSampler => Some(ResourceClass::Sampler),
            's' | 't' => Some(ResourceClass::Texture),
            'u' => Some(ResourceClass::Uav),
            _ => None,
        };
        Some(number.saturating_add(self.shift(class, set)))
    }

    fn assign_from_register_map(&mut self, requests: &[Request]) -> Result<(), Unbindable> {
        let options = self.options;
        for (index, request) in requests.iter().enumerate() {
            let space = request.set.unwrap_or(options.default_set);
            let place = match (request.role, request.register) {
                (role, _) if role.built_in(options).is_some() => continue,
                (Role::Globals, _) => {
                    options.globals.ok_or("with -fvk-bind-register, $Globals needs -fvk-bind-globals")
                }
                (Role::Heap(heap), _) => {
                    self.stated_heap(heap).ok_or("with -fvk-bind-register, a heap needs its -fvk-bind-*-heap flag")
                }
                (Role::Counter, _) => (request.binding.map(|binding| SetBinding { set: space, binding }))
                    .ok_or("with -fvk-bind-register, a buffer's counter needs vk::counter_binding"),
                (_, None) => Err("with -fvk-bind-register, every resource needs a register"),
                (_, Some(register)) => (options.registers.iter().rev())
                    .find(|entry| (entry.class, entry.number) == register && entry.space == space)
                    .map(|entry| entry.to)
                    .ok_or("no -fvk-bind-register names this resource's register"),
            };
            self.places[index] = Some(place.map_err(|reason| Unbindable(index, reason))?);
        }
        Ok(())
    }

    /// Stated bindings shift by the kind of resource; of the rest, only those in use are numbered, and only if asked.
    fn assign_as_glslang(&mut self, requests: &[Request]) {
        let mut unbound = Vec::new();
        for (index, request) in requests.iter().enumerate() {
            let named = request.register.and_then(|register| self.named_register(register));
            let set = named.map(|place| place.set).or(request.set);
            let stated = named.map(|place| place.binding).or(request.binding).or(request.register.map(|(_, n)| n));
            let shift = self.shift(request.class, set.unwrap_or(0));
            let mut place = SetBinding { set: set.unwrap_or(self.options.default_set), binding: 0 };
            if let Some(binding) = stated {
                place.binding = binding.saturating_add(shift);
                self.take(place, request.count);
            } else if request.is_used && self.options.auto_map {
                unbound.push((index, place.set, shift));
            }
            self.places[index] = Some(place);
        }
        unbound.sort_by_key(|&(index, ..)| requests[index].set.is_none());
        for (index, set, shift) in unbound {
            self.places[index] = Some(self.take_first_free(set, shift, requests[index].count));
        }
    }

    fn named_register(&self, (letter, number): (char, u32)) -> Option<SetBinding> {
        let names_it = |name: &str| name.strip_prefix(letter).is_some_and(|digits| digits.parse() == Ok(number));
        self.options.named.iter().find(|entry| names_it(&entry.name)).map(|entry| entry.to)
    }

    /// All the arrays of one heap alias one binding.
    fn assign_heaps(&mut self, requests: &[Request]) {
        for heap in [Heap::Resources, Heap::Samplers, Heap::Counters] {
            if Role::Heap(heap).built_in(self.options).is_some() {
                continue;
            }
            let mut place = self.stated_heap(heap);
            for (index, _) in requests.iter().enumerate().filter(|(_, request)| request.role == Role::Heap(heap)) {
                self.places[index] = Some(*place.get_or_insert_with(|| self.take_first_free(0, 0, 1)));
            }
        }
    }

    fn stated_heap(&self, heap: Heap) -> Option<SetBinding> {
        match heap {
            Heap::Resources => self.options.resource_heap,
            Heap::Samplers => self.options.sampler_heap,
            Heap::Counters => self.options.counter_heap,
        }
    }

    /// A shift for this very set wins over one for all sets.
    fn shift(&self, class: Option<ResourceClass>, set: u32) -> u32 {
        let find = |space| self.options.shifts.iter().rev().find(|s| Some(s.class) == class && s.space == space);
        find(Some(set)).or_else(|| find(None)).map_or(0, |shift| shift.amount)
    }

    fn take(&mut self, place: SetBinding, count: u32) -> SetBinding {
        self.sets.entry(place.set).or_default().take(place.binding, count);
        place
    }

    fn take_first_free(&mut self, set: u32, lowest: u32, count: u32) -> SetBinding {
        SetBinding { set, binding: self.sets.entry(set).or_default().take_first_free(lowest, count) }
    }
}
