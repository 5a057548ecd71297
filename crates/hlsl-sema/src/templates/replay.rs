//! Spares a check the work of making an instance that another check of the same unit has made.
//!
//! Each check needs its own copy of an instance's members and variables, so that its result stands alone. The first to
//! make the instance records what that does to its checker, and later ones replay the record. That is sound only once
//! the unit's declarations are complete, when every check would find the same specialisations.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hlsl_syntax::Loc;
use rustc_hash::FxHashMap;

use super::MAX_TEMPLATE_DEPTH;
use crate::{
    GlobalItem,
    checker::Checker,
    decl::{DeclId, Function, Global, StructDef},
    fingerprint::{USING, fingerprint},
    hir::Fragment,
    scope::Entity,
    types::{TemplateArg, Type},
};

/// A change to the checker that outlasts the frame that makes it.
#[derive(Clone, Debug)]
pub(crate) enum Effect {
    Declare {
        member_key: u64,
        name_key: u64,
        entity: Entity,
        loc: Loc,
    },
    Define(DeclId, Entity),
    Variable(Arc<Global>),
    Initializer(DeclId, Arc<Fragment>),
    /// A call of an instance, whose body is still to be checked.
    Call(Arc<Function>, Loc),
    StructInstance(Arc<StructDef>),
}

#[derive(Debug)]
enum Step {
    Effect(Effect),
    Instance(Arc<Record>),
}

/// How one instance was made, without any diagnostic.
#[derive(Debug)]
struct Record {
    id: DeclId,
    steps: Vec<Step>,
    /// How deeply the records inside it nest.
    height: u32,
}

/// The records of one unit, by instance and by the content of its arguments.
#[derive(Debug, Default)]
pub(crate) struct Records(Mutex<FxHashMap<u64, Arc<Record>>>);

impl Records {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<u64, Arc<Record>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One check's part in the records.
#[derive(Default)]
pub(crate) struct Recorder {
    /// None where nothing is recorded or replayed.
    shared: Option<Arc<Records>>,
    /// The instances that are being made, outermost first. One that cannot be replayed has no steps.
    open: Vec<(DeclId, Option<Vec<Step>>)>,
    finished: FxHashMap<DeclId, Arc<Record>>,
}

impl Recorder {
    pub(crate) fn new(shared: Option<Arc<Records>>) -> Recorder {
        Recorder { shared, ..Recorder::default() }
    }

    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        self.open.last_mut()?.1.as_mut()
    }

    /// Notes that the instance `id` is mentioned, and tells whether a replay would bring it along.
    pub(super) fn mention(&mut self, id: DeclId) -> bool {
        let Some((current, Some(steps))) = self.open.last_mut() else { return true };
        let record = self.finished.get(&id);
        if let Some(record) = record
            && !matches!(steps.last(), Some(Step::Instance(last)) if last.id == id)
        {
            steps.push(Step::Instance(record.clone()));
        }
        record.is_some() || id == *current
    }

    /// Notes that the members of the instance `id` are used. If it has faults, or is only half made because the two
    /// need each other, the result depends on which check asks.
    pub(super) fn depend_on(&mut self, id: DeclId) {
        if !self.mention(id) {
            self.spoil();
        }
    }

    fn spoil(&mut self) {
        self.open.last_mut().into_iter().for_each(|(_, steps)| *steps = None);
    }
}

impl Checker<'_> {
    #[inline]
    pub(crate) fn apply(&mut self, effect: Effect) {
        if let Some(steps) = self.recorder.steps() {
            steps.push(Step::Effect(effect.clone()));
        }
        self.carry_out(effect);
    }

    #[inline]
    fn carry_out(&mut self, effect: Effect) {
        match effect {
            Effect::Declare { member_key, name_key, entity, loc } => {
                self.symbol_keys.insert(name_key);
                self.has_using |= name_key == USING;
                self.declared.entry(member_key).or_default().push((entity, loc));
            }
            Effect::Define(id, entity) => _ = self.defined.insert(id, entity),
            Effect::Variable(global) => self.out.globals.push(GlobalItem::Variable(global)),
            Effect::Initializer(id, fragment) => self.out.initializers.push((id, fragment)),
            Effect::Call(function, loc) => self.out.instances.push((function, loc)),
            Effect::StructInstance(def) => self.out.struct_instances.push(def),
        }
    }

    /// The instance `id`, from a record or else from `make`.
    pub(super) fn replay_or_make(
        &mut self,
        id: DeclId,
        args: &[TemplateArg],
        make: impl FnOnce(&mut Self) -> Option<Entity>,
    ) -> Option<Entity> {
        let make = |checker: &mut Self| {
            checker.out.made.push(id);
            make(checker)
        };
        let Some(shared) = self.recorder.shared.clone() else { return make(self) };
        let contents = args.iter().filter_map(TemplateArg::as_type).map(Type::content_hash);
        let key = contents.fold(id.0, |key, content| fingerprint([key, content]));
        let record = shared.lock().get(&key).cloned();
        if let Some(record) = record.filter(|record| self.template_depth + record.height < MAX_TEMPLATE_DEPTH) {
            self.replay(&record);
            self.recorder.depend_on(id);
            return self.defined.get(&id).cloned();
        }
        let faults = self.instance_diagnostics.len();
        self.recorder.open.push((id, Some(Vec::new())));
        let entity = make(self);
        let steps = self.recorder.open.pop().and_then(|(_, steps)| steps);
        match steps.filter(|_| self.instance_diagnostics.len() == faults && !self.is_exhausted) {
            Some(steps) if self.defined.contains_key(&id) => {
                let inner = |step: &Step| if let Step::Instance(record) = step { record.height } else { 0 };
                let record = Arc::new(Record { id, height: steps.iter().map(inner).max().unwrap_or(0) + 1, steps });
                if record.height < MAX_TEMPLATE_DEPTH {
                    shared.lock().insert(key, record.clone());
                    self.recorder.finished.insert(id, record);
                }
                self.recorder.depend_on(id);
            }
            // An alias that fails is not kept, but the instances that it asked for are.
            Some(steps) => {
                self.recorder.steps().into_iter().zip([steps]).for_each(|(outer, inner)| outer.extend(inner))
            }
            None => self.recorder.spoil(),
        }
        entity
    }

    fn replay(&mut self, record: &Arc<Record>) {
        self.out.made.push(record.id);
        self.recorder.finished.insert(record.id, record.clone());
        for step in &record.steps {
            match step {
                Step::Effect(effect) => self.carry_out(effect.clone()),
                Step::Instance(inner) if self.defined.contains_key(&inner.id) => {}
                Step::Instance(inner) => self.replay(inner),
            }
        }
    }
}
