//! Variables that outlive a call: statics, `groupshared` memory and tables of constants.
//!
//! Each gets its IR variable at its first use. An initialiser that is not constant becomes a function, which every
//! entry point calls before the user's code, in source order.

use std::sync::Arc;

use hlsl_sema::{
    GlobalItem,
    attribute::AttributeKind,
    decl::{DeclId, Global, Storage},
    hir::{ExprId, ExprKind, Fragment},
    types::Type,
};
use hlslc_ir::{self as ir, Flags, Func, Value};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use spirv::StorageClass;

use crate::{
    context::{Context, Lowered, Typed},
    interface,
    place::Place,
    types::variable_flags,
};

#[derive(Default)]
pub(crate) struct Statics<'a> {
    places: FxHashMap<DeclId, Place>,
    /// The variable that holds each constant that is indexed by a variable.
    tables: FxHashMap<Value, Value>,
    /// The flag that tells whether a `static` local has been initialised.
    guards: FxHashMap<DeclId, Value>,
    /// The position of each variable among the program's globals, found when first needed.
    positions: FxHashMap<DeclId, usize>,
    pending: Vec<(&'a Arc<Global>, &'a Fragment)>,
    /// Initialisers, each with the position of its variable.
    initialisers: Vec<(usize, Func)>,
    /// An empty block that marks where the entry point is to call them.
    call_site: Option<Value>,
}

impl<'a> Context<'a> {
    pub fn global(&mut self, global: &'a Arc<Global>) -> Lowered<Place> {
        let attributes = &global.var.attributes;
        self.require_declared(attributes);
        let is_built_in =
            attributes.has(AttributeKind::VkExtBuiltInInput) || attributes.has(AttributeKind::VkExtBuiltInOutput);
        if is_built_in || !matches!(global.storage, Storage::Static | Storage::GroupShared) {
            return interface::global_place(self, global);
        }
        if let Some(place) = self.statics.places.get(&global.id) {
            return Ok(place.clone());
        }
        let place = self.create_static(global)?;
        self.statics.places.insert(global.id, place.clone());
        Ok(place)
    }

    fn create_static(&mut self, mut global: &'a Arc<Global>) -> Lowered<Place> {
        // A static member may get its value from a definition that comes after this use.
        if global.value.is_none() && !global.prefix.is_empty() {
            let defined = self.position(global.id).map(|position| &self.program.globals[position]);
            if let Some(GlobalItem::Variable(defined)) = defined {
                global = defined;
            }
        }
        let var = &global.var;
        if let Some(scalars) = global.constant() {
            return Ok(Typed::new(self.constant(&var.ty, scalars)?, &var.ty).into());
        }
        if var.ty == Type::String {
            let text = self.program.initializer(global.id);
            let text = text.ok_or_else(|| self.error(format!("the string '{}' has no value", var.name)))?;
            return Ok(self.fragment(text)?.into());
        }
        let pointee = self.ir_type(&var.ty)?;
        let is_shared = global.storage == Storage::GroupShared;
        let default_class = match is_shared {
            true if interface::is_task_payload(self, global) => StorageClass::TaskPayloadWorkgroupEXT,
            true => StorageClass::Workgroup,
            false => StorageClass::Private,
        };
        let class = self.requested_storage_class(&var.attributes)?.unwrap_or(default_class);
        let initialiser = self.program.initializer(global.id).filter(|_| !is_shared);
        let initial = match &global.value {
            _ if class != StorageClass::Private || var.ty.contains_object() => None,
            Some(scalars) => Some(self.constant(&var.ty, scalars)?),
            None => initialiser.is_none().then(|| self.b.zero(pointee)),
        };
        let pointer = self.b.add_global(class, pointee, initial);
        let location = self.location(var.loc);
        self.b.set_location(pointer, location);
        self.b.set_name(pointer, var.name.clone());
        self.b.add_flags(pointer, variable_flags(var));
        self.decorate_as_declared(pointer, &var.attributes)?;
        self.statics.pending.extend(initialiser.map(|fragment| (global, &**fragment)));
        Ok(Place::memory(&self.b, pointer, &var.ty))
    }

    fn position(&mut self, id: DeclId) -> Option<usize> {
        if self.statics.positions.is_empty() {
            let variables = self.program.globals.iter().enumerate().filter_map(|(position, item)| match item {
                GlobalItem::Variable(global) => Some((global.id, position)),
                GlobalItem::Block(_) => None,
            });
            self.statics.positions.extend(variables);
        }
        self.statics.positions.get(&id).copied()
    }

    /// A variable that holds a constant, and is never written.
    pub fn constant_table(&mut self, constant: &Typed) -> Place {
        let table = *self.statics.tables.entry(constant.value).or_insert_with(|| {
            let ty = self.b.ty(constant.value);
            let table = self.b.add_global(StorageClass::Private, ty, Some(constant.value));
            self.b.add_flags(table, Flags::READ_ONLY);
            table
        });
        Place::memory(&self.b, table, &constant.ty)
    }

    /// Initialises a `static` local if control has not passed here before.
    pub fn initialise_once(&mut self, global: &'a Arc<Global>, init: ExprId) -> Lowered<()> {
        let (place, no, yes) = (self.global(global)?, self.b.const_bool(false), self.b.const_bool(true));
        let guards = self.statics.guards.entry(global.id);
        let guard = *guards.or_insert_with(|| self.b.add_global(StorageClass::Private, ir::Type::BOOL, Some(no)));
        let is_done = self.b.load(guard);
        let initialise = |cx: &mut Self| {
            let value = cx.value(init)?;
            cx.b.store(guard, yes);
            cx.store(&place, value).map(|()| None)
        };
        self.if_else(is_done, |_| Ok(None), initialise).map(drop)
    }

    /// Marks the point in an entry point at which statics get their initial values.
    pub fn initialise_statics(&mut self) -> Lowered<()> {
        for item in &self.program.globals {
            let GlobalItem::Variable(global) = item else { continue };
            let is_computed = global.storage == Storage::Static && global.value.is_none();
            if is_computed && self.program.initializer(global.id).is_some_and(|fragment| may_have_effects(fragment)) {
                self.global(global)?;
            }
        }
        let block = self.b.begin_block();
        self.b.end(block);
        self.statics.call_site = Some(block);
        Ok(())
    }

    /// Lowers one of the initialisers that are still to do, unless there is none.
    pub fn lower_next_initialiser(&mut self) -> bool {
        let Some((global, fragment)) = self.statics.pending.pop() else { return false };
        self.locate(global.var.loc);
        let function = self.build_function(format_smolstr!("init.{}", global.var.name), |cx| {
            let (place, value) = (cx.global(global)?, cx.fragment(fragment)?);
            cx.store(&place, value)
        });
        let position = self.position(global.id).unwrap_or(usize::MAX);
        self.statics.initialisers.extend(function.map(|function| (position, function)));
        true
    }

    /// Adds the calls of the initialisers to the entry point, once all are known, and forgets its statics.
    pub fn call_initialisers(&mut self) {
        let Statics { mut initialisers, call_site, positions, .. } = std::mem::take(&mut self.statics);
        self.statics.positions = positions;
        let Some(block) = call_site else { return };
        initialisers.sort_by_key(|&(position, _)| position);
        for (_, function) in initialisers {
            let call = self.b.create(ir::Op::Call, ir::Type::VOID, &[Value::literal(function.into_raw().into_u32())]);
            self.b.insert_before(block, call);
        }
        self.b.remove(block);
    }
}

/// Whether an initialiser has to run even if its variable is never used.
fn may_have_effects(fragment: &Fragment) -> bool {
    fragment.body.exprs.values().any(|expr| match &expr.kind {
        ExprKind::Assign { .. } | ExprKind::CompoundAssign { .. } | ExprKind::Step { .. } | ExprKind::Call { .. } => {
            true
        }
        ExprKind::Intrinsic(call) => call
            .receiver
            .is_some_and(|object| fragment.body[object].ty.object_kind().is_some_and(|kind| kind.is_writable())),
        _ => false,
    })
}
