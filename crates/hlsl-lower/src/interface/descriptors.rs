//! Finds what the host must supply: resources, buffers, loose uniforms, push constants and shader records.

use std::{rc::Rc, sync::Arc};

use hlsl_sema::{
    GlobalItem,
    attribute::{AttributeKind as Kind, Attributes},
    decl::{BufferBlock, Global, Modifiers, Storage, Variable},
    hir::ExprKind,
    types::{Access, ObjectKind, TextureShape, Type},
};
use hlsl_syntax::Loc;
use hlslc_ir::Value;
use smol_str::{SmolStr, format_smolstr};
use spirv::StorageClass;

use super::{
    Interface,
    bindings::{Heap, Request, Role},
    global_checks,
    places::Node,
};
use crate::{
    bit_fields::stored_fields,
    context::{Context, Lowered, Reported},
    options::Stage,
    types::has_counter,
};

/// The most descriptors that one array or struct is taken apart into.
const MAX_FLATTENED: u64 = 1 << 16;

/// One variable of the module that the host binds or fills.
pub(super) struct Descriptor {
    /// Its name, type and annotations. The type of a block is `Void`.
    pub var: Variable,
    pub contents: Contents,
    /// The request that gives its binding, and how far past that it lies. Push constants and shader records have none.
    pub binding: Option<(usize, u32)>,
    /// The descriptor of its counter.
    pub counter: Option<usize>,
    /// The descriptor of its view as 64-bit words.
    pub wide_alias: Option<usize>,
    /// Present once something uses it.
    pub variable: Option<Value>,
}

pub(super) enum Contents {
    /// An object or an array of them; a struct too, for a push constant.
    Typed,
    /// A texture that is one descriptor with its sampler.
    CombinedTexture,
    /// The other half of that, which has no variable.
    CombinedSampler,
    Block(Arc<BufferBlock>),
    /// A block without the resources that were declared inside its structs.
    Remainder {
        members: Vec<Variable>,
        is_texture_buffer: bool,
    },
    Globals(Vec<Variable>),
    Counter,
    /// A second view of a byte-address buffer.
    WideAlias,
}

impl Descriptor {
    /// The members of its block, unless it is a handle or a buffer object with a binding.
    pub fn members(&self) -> Option<Vec<&Variable>> {
        match &self.contents {
            Contents::Block(block) => Some(block.members.iter().map(|member| &member.var).collect()),
            Contents::Remainder { members, .. } | Contents::Globals(members) => Some(members.iter().collect()),
            _ if self.binding.is_none() => {
                let contents = self.var.ty.as_object().map_or(&self.var.ty, |buffer| &buffer.element);
                Some(stored_fields(contents.as_struct()?).map(|field| &field.var).collect())
            }
            _ => None,
        }
    }

    pub fn is_rasteriser_ordered(&self) -> bool {
        use {Access::RasterizerOrdered as Ordered, ObjectKind::*};
        let kind = self.var.ty.innermost().object_kind();
        matches!(kind, Some(Texture(_, Ordered) | StructuredBuffer(Ordered) | ByteAddressBuffer(Ordered)))
    }

    pub fn is_texture_buffer(&self) -> bool {
        match &self.contents {
            Contents::Block(block) => block.is_texture_buffer,
            Contents::Remainder { is_texture_buffer, .. } => *is_texture_buffer,
            _ => self.var.ty.innermost().object_kind() == Some(ObjectKind::TextureBuffer),
        }
    }
}

impl Interface {
    pub(super) fn add_descriptor(&mut self, var: Variable, contents: Contents, binding: Option<(usize, u32)>) -> usize {
        self.descriptors.push(Descriptor { var, contents, binding, counter: None, wide_alias: None, variable: None });
        self.descriptors.len() - 1
    }

    /// Adds a descriptor that has a binding to itself.
    pub(super) fn add_bound(&mut self, var: Variable, contents: Contents, request: Request) -> usize {
        let request = self.add_request(request);
        self.add_descriptor(var, contents, Some((request, 0)))
    }

    fn add_request(&mut self, request: Request) -> usize {
        self.requests.push(request);
        self.requests.len() - 1
    }
}

/// The storage class of a block that has no binding.
pub(super) fn unbound_class(attributes: &Attributes) -> Option<StorageClass> {
    attributes.iter().find_map(|attribute| match attribute.kind {
        Kind::VkPushConstant => Some(StorageClass::PushConstant),
        Kind::VkShaderRecordExt | Kind::VkShaderRecordNv => Some(StorageClass::ShaderRecordBufferKHR),
        _ => None,
    })
}

/// Records every declaration, used or not, since all of them take bindings.
pub(crate) fn collect(cx: &mut Context) -> Lowered<()> {
    let items = &cx.program.globals;
    let is_resource_struct = |item: &GlobalItem| {
        matches!(item, GlobalItem::Variable(global) if global.storage == Storage::Uniform
            && global.var.ty.innermost().as_struct().is_some() && global.var.ty.contains_resource())
    };
    cx.interface.arrays_take_many =
        !cx.options.is_glslang() && (cx.options.bindings.flatten_arrays || items.iter().any(is_resource_struct));
    global_checks::check(items, cx.options).map_err(|error| cx.report(error))?;
    let mut open_block: Option<&Arc<BufferBlock>> = None;
    for item in items {
        let loc = match item {
            GlobalItem::Variable(global) => global.var.loc,
            GlobalItem::Block(block) => block.var.loc,
        };
        // The resources between a buffer's braces are numbered before the buffer.
        let is_inside =
            |block: &Arc<BufferBlock>| block.var.loc.chunk == loc.chunk && matches!(item, GlobalItem::Variable(_));
        if let Some(block) = open_block.take_if(|block| !is_inside(block)) {
            add_block(cx, block)?;
        }
        match item {
            GlobalItem::Variable(global) => add_global(cx, global)?,
            GlobalItem::Block(block) => open_block = Some(block),
        }
    }
    open_block.map_or(Ok(()), |block| add_block(cx, block))?;
    add_counters_of_statics(cx);
    Ok(())
}

/// A buffer that initialises a static gives it its counter too, and DXC numbers those before all that functions need.
fn add_counters_of_statics(cx: &mut Context) {
    let program = cx.program;
    let initialisers = program.globals.iter().filter_map(|item| match item {
        GlobalItem::Variable(global) if global.var.ty.contains_resource() => program.initializer(global.id),
        _ => None,
    });
    for expr in initialisers.flat_map(|initialiser| initialiser.body.exprs.values()) {
        if let ExprKind::Global(buffer) = &expr.kind
            && buffer.var.ty.innermost().object_kind().is_some_and(has_counter)
            && let Some(&Node::Descriptor(descriptor)) = cx.interface.roots.get(&buffer.id)
        {
            counter_of(cx, descriptor);
        }
    }
}

fn add_global(cx: &mut Context, global: &Global) -> Lowered<()> {
    let var = &global.var;
    let is_elsewhere = var.attributes.has(Kind::VkConstantId) || var.attributes.has(Kind::VkExtStorageClass);
    let is_foreign_input = matches!(var.ty.innermost().object_kind(), Some(ObjectKind::SubpassInput { .. }))
        && cx.options.stage.is_some_and(|stage| stage != Stage::Pixel);
    if global.storage == Storage::Uniform && var.ty != Type::String && !is_elsewhere && !is_foreign_input {
        if global.value.is_some() && !cx.options.is_glslang() {
            let message =
                format!("the initialiser of '{}' is ignored: the host sets it, unless it is 'static'", var.name);
            super::warn(cx, var.loc, message);
        }
        let node = add_uniform(cx, var)?;
        cx.interface.roots.insert(global.id, node);
    }
    Ok(())
}

/// Records a global variable or, under glslang's conventions, a `uniform` parameter of the entry point.
pub(super) fn add_uniform(cx: &mut Context, var: &Variable) -> Lowered<Node> {
    if unbound_class(&var.attributes).is_some() && cx.options.is_glslang() && var.ty.as_object().is_none() {
        let message =
            format!("'{}' goes into $Global: only a cbuffer or a ConstantBuffer can hold push constants", var.name);
        super::warn(cx, var.loc, message);
    } else if unbound_class(&var.attributes).is_some() {
        return Ok(Node::Descriptor(cx.interface.add_descriptor(var.clone(), Contents::Typed, None)));
    }
    Splitter { cx, block: None, shared: None, taken: 0 }.part(var.clone(), true)
}

fn add_block(cx: &mut Context, block: &Arc<BufferBlock>) -> Lowered<()> {
    if block.members.is_empty() {
        return Ok(());
    }
    let is_texture_buffer = block.is_texture_buffer;
    let kind = if is_texture_buffer { ObjectKind::StructuredBuffer(Access::Read) } else { ObjectKind::ConstantBuffer };
    let request = Request::new(&block.var.attributes, Role::Resource, Some(kind), cx.options);
    let binding = unbound_class(&block.var.attributes).is_none().then(|| (cx.interface.add_request(request), 0));
    if !block.members.iter().any(|member| member.var.ty.contains_resource()) {
        let index = cx.interface.add_descriptor(block.var.clone(), Contents::Block(block.clone()), binding);
        cx.interface.roots.insert(block.id, Node::Descriptor(index));
        return Ok(());
    }
    let index = cx.interface.add_descriptor(
        block.var.clone(),
        Contents::Remainder { members: Vec::new(), is_texture_buffer },
        binding,
    );
    for member in &block.members {
        let node = Splitter { cx, block: Some(index), shared: None, taken: 0 }.part(member.var.clone(), true)?;
        cx.interface.roots.insert(member.id, node);
    }
    Ok(())
}

/// Takes one variable apart into descriptors and members of a block.
struct Splitter<'a, 'p> {
    cx: &'a mut Context<'p>,
    /// The block for what is no resource; `None` for the one of loose uniforms.
    block: Option<usize>,
    /// Under DXC's conventions, the one request that all the parts share.
    shared: Option<usize>,
    /// How many bindings the parts so far have taken.
    taken: u32,
}

impl Splitter<'_, '_> {
    fn part(&mut self, var: Variable, is_root: bool) -> Lowered<Node> {
        let is_inline_handle =
            matches!(var.ty.innermost().object_kind(), Some(ObjectKind::ExtType | ObjectKind::SpirvOpaqueType));
        if !var.ty.contains_resource() && !is_inline_handle {
            return Ok(self.member(var));
        }
        let options = self.cx.options;
        if var.ty.innermost().as_struct().is_some() && is_root && super::has_more_parts(&var.ty, MAX_FLATTENED) {
            return Err(self.too_many(&var));
        }
        let flattens_arrays = options.bindings.flatten_arrays && (is_root || !options.is_glslang());
        let parts: Vec<(SmolStr, &Type, Modifiers)> = match &var.ty {
            Type::Struct(def) => {
                let name = |field: &Variable| format_smolstr!("{}.{}", var.name, field.name);
                def.fields.iter().map(|field| (name(&field.var), &field.var.ty, field.var.modifiers)).collect()
            }
            Type::Array(array)
                if var.ty.innermost().as_struct().is_some() || (flattens_arrays && array.length.is_some()) =>
            {
                let length =
                    array.length.filter(|_| var.ty.flat_len() <= MAX_FLATTENED).ok_or_else(|| self.too_many(&var))?;
                (0..length)
                    .map(|index| (format_smolstr!("{}[{index}]", var.name), &array.element, var.modifiers))
                    .collect()
            }
            _ => return Ok(self.resource(var)),
        };
        let coherence = var.modifiers & Modifiers::GLOBALLY_COHERENT;
        let nodes = parts.into_iter().map(|(name, ty, modifiers)| {
            self.part(Variable { name, ty: ty.clone(), modifiers: modifiers | coherence, ..var.clone() }, false)
        });
        nodes.collect::<Lowered<Rc<[Node]>>>().map(Node::Parts)
    }

    fn too_many(&mut self, var: &Variable) -> Reported {
        let message =
            format!("'{}' needs a binding for each resource in it, so at most {MAX_FLATTENED} parts", var.name);
        self.cx.error_at(var.loc, message)
    }

    fn member(&mut self, var: Variable) -> Node {
        let descriptor = self.block.unwrap_or_else(|| globals_block(self.cx, &var));
        let (Contents::Remainder { members, .. } | Contents::Globals(members)) =
            &mut self.cx.interface.descriptors[descriptor].contents
        else {
            unreachable!("only these blocks are gathered member by member");
        };
        members.push(var);
        Node::Member { descriptor, index: members.len() as u32 - 1 }
    }

    fn resource(&mut self, var: Variable) -> Node {
        let (cx, kind) = (&mut *self.cx, var.ty.innermost().object_kind());
        let combines_all = cx.options.bindings.combine_samplers;
        let is_combined = combines_all || var.attributes.has(Kind::VkCombinedImageSampler);
        let (contents, role) = match kind {
            Some(ObjectKind::Sampler | ObjectKind::ComparisonSampler) if is_combined => {
                (Contents::CombinedSampler, Role::CombinedSampler)
            }
            Some(ObjectKind::Texture(shape, Access::Read)) if is_combined && shape != TextureShape::Buffer => {
                (Contents::CombinedTexture, Role::Resource)
            }
            _ => (Contents::Typed, Role::Resource),
        };
        let mut wanted = Request::new(&var.attributes, role, kind, cx.options);
        let count = if cx.interface.arrays_take_many { var.ty.flat_len().clamp(1, u32::MAX.into()) as u32 } else { 1 };
        let offset = self.taken;
        self.taken = offset.saturating_add(count);
        let binding = if combines_all && role == Role::CombinedSampler {
            None
        } else if cx.options.is_glslang() {
            wanted.binding = wanted.binding.map(|first| first.saturating_add(offset));
            wanted.register = wanted.register.map(|(letter, first)| (letter, first.saturating_add(offset)));
            Some((cx.interface.add_request(wanted), 0))
        } else {
            let shared = *self.shared.get_or_insert_with(|| cx.interface.add_request(wanted));
            cx.interface.requests[shared].count = self.taken;
            Some((shared, offset))
        };
        let index = cx.interface.add_descriptor(var, contents, binding);
        let implies_counter = matches!(kind, Some(ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer));
        if implies_counter || (cx.options.is_glslang() && kind.is_some_and(has_counter)) {
            counter_of(cx, index);
        }
        Node::Descriptor(index)
    }
}

/// The block of loose uniforms, which takes its turn for a binding where the first of them stands.
fn globals_block(cx: &mut Context, member: &Variable) -> usize {
    let index = cx.interface.globals_block.unwrap_or_else(|| {
        let (name, none) = (if cx.options.is_glslang() { "$Global" } else { "$Globals" }, Attributes::default());
        let request = Request::new(&none, Role::Globals, Some(ObjectKind::ConstantBuffer), cx.options);
        cx.interface.add_bound(synthetic(name.into(), Type::Void, member.loc), Contents::Globals(Vec::new()), request)
    });
    cx.interface.globals_block = Some(index);
    if let (Some(stated), Some((request, _))) =
        (member.attributes.get(Kind::VkGlobalCbufferBinding), cx.interface.descriptors[index].binding)
    {
        let request = &mut cx.interface.requests[request];
        (request.binding, request.set) = (stated.uint(0), stated.uint(1));
    }
    index
}

/// The counter of a buffer. One that `Append` and `Consume` do not imply takes its turn when it is first needed.
pub(super) fn counter_of(cx: &mut Context, buffer: usize) -> usize {
    let descriptor = &cx.interface.descriptors[buffer];
    if let Some(counter) = descriptor.counter {
        return counter;
    }
    let var = &descriptor.var;
    let own = descriptor.binding.map(|(request, _)| cx.interface.requests[request]);
    let mut wanted = Request::new(&var.attributes, Role::Counter, None, cx.options);
    wanted.binding = var.attributes.get(Kind::VkCounterBinding).and_then(|stated| stated.uint(0));
    wanted.register = None;
    let name = if cx.options.is_glslang() {
        (wanted.class, wanted.set) = (own.and_then(|own| own.class), None);
        format_smolstr!("{}@count", var.name)
    } else {
        format_smolstr!("counter.var.{}", var.name)
    };
    if own.is_some_and(|own| matches!(own.role, Role::Heap(_))) {
        wanted.role = Role::Heap(Heap::Counters);
    }
    let counter = synthetic(name, var.ty.clone(), var.loc);
    let index = cx.interface.add_bound(counter, Contents::Counter, wanted);
    cx.interface.descriptors[buffer].counter = Some(index);
    index
}

/// A variable that the source does not declare, reported at `loc`.
pub(super) fn synthetic(name: SmolStr, ty: Type, loc: Loc) -> Variable {
    Variable { name, ty, modifiers: Modifiers::empty(), attributes: Attributes::default(), semantic: None, loc }
}
