//! What the command lines of glslang and glslc share: stage names, and flags that apply to one stage.

use std::path::Path;

use hlsl_lower::options::{BindingShift, Conventions, NamedBinding, ResourceClass, SetBinding, Stage, Target};

use super::ArgumentError;
use super::common::{self, Draft, Input};
use super::table::{Outcome, Values, lookup};
use crate::options::Options;
use crate::product::Product;

/// File extensions first, then glslc's long names.
const STAGES: &[(&str, Stage)] = &[
    ("vert", Stage::Vertex),
    ("tesc", Stage::Hull),
    ("tese", Stage::Domain),
    ("geom", Stage::Geometry),
    ("frag", Stage::Pixel),
    ("comp", Stage::Compute),
    ("task", Stage::Amplification),
    ("mesh", Stage::Mesh),
    ("rgen", Stage::RayGeneration),
    ("rint", Stage::Intersection),
    ("rahit", Stage::AnyHit),
    ("rchit", Stage::ClosestHit),
    ("rmiss", Stage::Miss),
    ("rcall", Stage::Callable),
    ("vertex", Stage::Vertex),
    ("tesscontrol", Stage::Hull),
    ("tesseval", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Pixel),
    ("compute", Stage::Compute),
];

/// What only these two dialects have to remember.
#[derive(Default)]
pub(super) struct State {
    pub(super) next_file: FileSettings,
    /// glslang's `-V`; without it, the source is only checked.
    pub(super) generate: bool,
    /// glslc's `-c`.
    pub(super) separate_outputs: bool,
    /// The form of the main output, if it is not binary.
    pub(super) format: Option<Product>,
    /// glslang's `--source-entrypoint`.
    pub(super) source_entry_point: Option<String>,
    /// A SPIR-V version that replaces the target environment's.
    pub(super) spirv_version: Option<(u8, u8)>,
    binding_rules: Vec<(Option<Stage>, BindingRule)>,
}

impl State {
    /// For callers of the library, which compiles nothing else.
    pub(super) fn assume_hlsl_to_spirv(&mut self) {
        self.next_file.is_hlsl.get_or_insert(true);
        self.generate = true;
    }
}

/// The flags that describe an input file.
#[derive(Clone, Default)]
pub(super) struct FileSettings {
    pub(super) is_hlsl: Option<bool>,
    pub(super) stage: Option<Stage>,
    pub(super) entry_point: Option<String>,
}

enum BindingRule {
    Shift(BindingShift),
    Named(NamedBinding),
    DefaultSet(u32),
}

/// The stage in a name such as `sky.frag` or `sky.frag.hlsl`.
pub(super) fn stage_of(path: &Path) -> Option<Stage> {
    let mut extensions = path.file_name()?.to_str()?.rsplit('.').skip_while(|&part| part == "hlsl");
    extensions.next().filter(|_| extensions.next().is_some()).and_then(|extension| lookup(STAGES, extension))
}

pub(super) fn stage_extension(stage: Stage) -> &'static str {
    STAGES.iter().find(|&&(_, named)| named == stage).map_or("unknown", |(name, _)| name)
}

pub(super) fn stage(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    values.choice(STAGES).map(|stage| draft.khronos.next_file.stage = Some(stage))
}

pub(super) fn define(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    common::define(draft, values, "")
}

fn optional_stage(values: &mut Values<'_>) -> Option<Stage> {
    lookup(STAGES, values.peek(0)?).inspect(|_| _ = values.word())
}

/// `[stage] amount`, or `[stage] amount set [amount set]...`.
pub(super) fn shift(draft: &mut Draft, values: &mut Values<'_>, class: ResourceClass) -> Outcome {
    let stage = optional_stage(values);
    loop {
        let amount = values.number()?;
        let space = if values.is_number(0) { Some(values.number()?) } else { None };
        draft.khronos.binding_rules.push((stage, BindingRule::Shift(BindingShift { class, space, amount })));
        if !values.is_number(0) {
            return Ok(());
        }
    }
}

/// `[stage] set`, or `[stage] register set binding [register set binding]...`.
pub(super) fn resource_set_binding(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    let stage = optional_stage(values);
    let rules = &mut draft.khronos.binding_rules;
    if values.is_number(0) {
        return values.number().map(|set| rules.push((stage, BindingRule::DefaultSet(set))));
    }
    loop {
        let (name, to) = (values.owned()?, SetBinding { set: values.number()?, binding: values.number()? });
        rules.push((stage, BindingRule::Named(NamedBinding { name, to })));
        if values.peek(0).is_none_or(|word| word.starts_with('-')) || !values.is_number(1) {
            return Ok(());
        }
    }
}

/// `vulkan1.2`, `spirv1.4` and the like.
pub(super) fn target_environment(draft: &mut Draft, values: &mut Values<'_>) -> Outcome {
    match values.peek(0) {
        Some(word) if word.starts_with("opengl") => values.refuse("hlslc writes SPIR-V for Vulkan, not for OpenGL"),
        Some(word) if word.starts_with("sp") => {
            let version = values.decode("a SPIR-V version from 1.0 to 1.6", |word| {
                let minor = word.strip_prefix("spirv1.").or(word.strip_prefix("spv1."))?;
                minor.parse().ok().filter(|&minor| minor <= 6).map(|minor| (1, minor))
            });
            version.map(|version| draft.khronos.spirv_version = Some(version))
        }
        _ => {
            let target = values.decode("vulkan1.0 to vulkan1.4", |word| match word {
                "vulkan" | "vulkan100" => Some(Target::vulkan(0)),
                name => Target::from_name(name),
            });
            target.map(|target| draft.options.lowering.target = target)
        }
    }
}

/// The options for one input. `hints` are the dialect's flags for the language and for the stage.
pub(super) fn options_for(draft: &Draft, input: &Input, hints: [&str; 2]) -> Result<Options, ArgumentError> {
    let Input { path, settings } = input;
    let ([language_flag, stage_flag], name) = (hints, path.display());
    if !settings.is_hlsl.unwrap_or_else(|| path.extension().is_some_and(|extension| extension == "hlsl")) {
        let advice = format!("if it is HLSL, pass {language_flag} or end its name in .hlsl");
        return Err(ArgumentError(format!("'{name}' would be read as GLSL, and hlslc only compiles HLSL; {advice}")));
    }
    let stage = settings.stage.or_else(|| stage_of(path));
    if stage.is_none() && !draft.preprocess_only && !draft.dependencies.only {
        return Err(ArgumentError(format!("the name '{name}' does not tell its stage; give one with {stage_flag}")));
    }

    let mut options = draft.options.clone();
    let lowering = &mut options.lowering;
    lowering.conventions = Conventions::Glslang;
    lowering.stage = stage;
    lowering.target.spirv = draft.khronos.spirv_version.unwrap_or(lowering.target.spirv);
    lowering.entry_point.clone_from(&settings.entry_point);
    if let Some(function) = &draft.khronos.source_entry_point {
        lowering.entry_point_name = lowering.entry_point.replace(function.clone());
    }
    for (_, rule) in draft.khronos.binding_rules.iter().filter(|(only, _)| only.is_none() || *only == stage) {
        match rule {
            BindingRule::Shift(shift) => lowering.bindings.shifts.push(*shift),
            BindingRule::Named(binding) => lowering.bindings.named.push(binding.clone()),
            BindingRule::DefaultSet(set) => lowering.bindings.default_set = *set,
        }
    }
    // The last shift that matches counts, and one for a single set beats one for all, in whatever order they came.
    lowering.bindings.shifts.sort_by_key(|shift| shift.space.is_some());
    Ok(options)
}
