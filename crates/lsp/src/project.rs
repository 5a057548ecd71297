//! Decides which job a file is read in.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use hlslc::{Analysis, Disk, FileSystem, Job, Session, files::decode};
use hlslc_build::{Manifest, ManifestError};
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

pub(crate) const MANIFEST: &str = "shaders.toml";

/// The files that are searched for `#include` lines.
pub(crate) const EXTENSIONS: [&str; 21] = [
    "hlsl", "hlsli", "h", "fx", "fxh", "inc", "shader", "usf", "ush", "vert", "frag", "comp", "geom", "tesc", "tese",
    "mesh", "task", "rgen", "rchit", "rmiss", "rint",
];
/// How many entries of the workspace are looked at, so that opening a home folder costs little.
const MAX_WORKSPACE_ENTRIES: usize = 50_000;
/// How many possible includers of a header are preprocessed to find one that does include it.
const MAX_INCLUDERS_TRIED: usize = 16;

/// A job that reads some file.
#[derive(Clone, PartialEq)]
pub(crate) struct Context {
    pub(crate) job: Job,
    /// Whether a manifest gave the job, so that its stage and entry point are the real ones.
    pub(crate) is_listed: bool,
}

/// The workspace, its manifests and the session that reads its files.
pub(crate) struct Project {
    pub(crate) session: Session,
    root: Option<PathBuf>,
    /// The settings for files that no manifest lists.
    default_job: Job,
    /// Each manifest that was looked for, with the first job for each of its shaders.
    manifests: FxHashMap<PathBuf, Option<Result<Vec<Job>, ManifestError>>>,
    /// Each source file that was scanned, with the file names in its `#include` lines.
    includes: FxHashMap<PathBuf, Vec<String>>,
    workspace_files: Option<Vec<PathBuf>>,
}

impl Project {
    pub(crate) fn new(root: Option<PathBuf>, mut default_job: Job) -> Self {
        if let Some(root) = &root {
            default_job = default_job.relative_to(root);
            default_job.options.include_dirs.push(root.clone());
        }
        let (manifests, includes) = Default::default();
        Self { session: Session::new(), root, default_job, manifests, includes, workspace_files: None }
    }

    pub(crate) fn analyze(&self, job: &Job) -> Option<Arc<Analysis>> {
        self.session.analyze(job).ok()
    }

    /// Takes note that files on the disk may have changed.
    pub(crate) fn reload(&mut self) {
        self.session.reload();
        self.manifests.clear();
        self.includes.clear();
        self.workspace_files = None;
    }

    /// The manifests that were found but could not be read, and why.
    pub(crate) fn broken_manifests(&self) -> impl Iterator<Item = &ManifestError> {
        self.manifests.values().filter_map(|jobs| jobs.as_ref()?.as_ref().err())
    }

    /// The job that lists `file`, or else one that includes it, or else the file by itself. Among includers, those
    /// that are `open` come first.
    pub(crate) fn context(&mut self, file: &Path, open: &[PathBuf]) -> Context {
        let own = self.own_context(file);
        if own.is_listed {
            return own;
        }
        let mut includers = self.possible_includers(file);
        includers.sort_by_key(|context| !open.contains(&context.job.file));
        for context in includers.into_iter().take(MAX_INCLUDERS_TRIED) {
            if self.analyze(&context.job).is_some_and(|analysis| reads(&analysis, file)) {
                return context;
            }
        }
        own
    }

    fn own_context(&mut self, file: &Path) -> Context {
        let jobs = self.listed_jobs(file);
        if let Some(job) = jobs.iter().find(|job| job.file == file) {
            return Context { job: job.clone(), is_listed: true };
        }
        // A new shader is most likely to be built like its neighbours.
        let neighbour = jobs.iter().find(|job| job.file.parent() == file.parent()).or(jobs.first()).cloned();
        let mut job = Job { file: file.into(), ..neighbour.unwrap_or_else(|| self.default_job.clone()) };
        (job.options.lowering.stage, job.options.lowering.entry_point) = (None, None);
        Context { job, is_listed: false }
    }

    /// The jobs of the nearest manifest in a folder above `file`, or else of the workspace's.
    fn listed_jobs(&mut self, file: &Path) -> &[Job] {
        let mut candidates = file.ancestors().skip(1).chain(self.root.as_deref()).map(|folder| folder.join(MANIFEST));
        let manifests = &mut self.manifests;
        let found =
            candidates.find(|path| manifests.entry(path.clone()).or_insert_with(|| load_manifest(path)).is_some());
        found.and_then(|path| self.manifests[&path].as_ref()?.as_deref().ok()).unwrap_or_default()
    }

    /// The shaders whose `#include` lines may lead to `file`, going by file names alone; listed ones first.
    pub(crate) fn possible_includers(&mut self, file: &Path) -> Vec<Context> {
        let listed: BTreeSet<_> = self.listed_jobs(file).iter().map(|job| job.file.clone()).collect();
        let root = self.root.as_deref();
        let workspace = self.workspace_files.get_or_insert_with(|| root.map(source_files).unwrap_or_default());
        let sources: BTreeSet<_> = workspace.iter().chain(&listed).collect();
        for &source in &sources {
            self.includes.entry(source.clone()).or_insert_with(|| included_names(source));
        }
        let mut includers_of = FxHashMap::<&str, Vec<&Path>>::default();
        for &source in &sources {
            self.includes[source].iter().for_each(|name| includers_of.entry(name).or_default().push(source));
        }

        let (mut reached, mut pending, mut shaders) = (FxHashSet::default(), vec![file], Vec::new());
        while let Some(path) = pending.pop() {
            let includers = path.file_name().and_then(|name| includers_of.get(name.to_str()?));
            if path != file && (includers.is_none() || listed.contains(path)) {
                shaders.push(path.to_owned());
            }
            pending.extend(includers.into_iter().flatten().filter(|&&includer| reached.insert(includer)));
        }
        // A header that nothing includes is not a shader, and a `.h` file may well be C++.
        shaders.retain(|path| path.extension().is_none_or(|extension| extension != "h"));
        shaders.sort_by_key(|path| (!listed.contains(path), path.clone()));
        shaders.iter().map(|path| self.own_context(path)).collect()
    }
}

/// The one name for a file that the compiler has spelled `path`.
pub(crate) fn identity(path: impl AsRef<Path>) -> PathBuf {
    Disk::default().identity(path.as_ref())
}

pub(crate) fn reads(analysis: &Analysis, file: &Path) -> bool {
    analysis.unit.source().files().iter().any(|source| identity(&*source.path) == file)
}

fn load_manifest(path: &Path) -> Option<Result<Vec<Job>, ManifestError>> {
    let first_jobs = |Manifest { folder, targets, .. }| {
        let mut seen = FxHashSet::default();
        let jobs = targets.into_iter().map(|target| target.task.job).filter(|job| seen.insert(job.file.clone()));
        jobs.map(|job| Job { file: identity(folder.join(&job.file)), ..job.relative_to(&folder) }).collect()
    };
    path.is_file().then(|| Manifest::load(path).map(first_jobs))
}

fn source_files(root: &Path) -> Vec<PathBuf> {
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_visible).flatten();
    let paths = entries.take(MAX_WORKSPACE_ENTRIES).map(walkdir::DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension == *known)))
        .collect()
}

fn included_names(path: &Path) -> Vec<String> {
    let text = std::fs::read(path).map(decode).unwrap_or_default();
    let included = |line: &str| {
        let operand = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        Some(operand.split(['"', '<', '>']).nth(1)?.rsplit(['/', '\\']).next()?.to_owned())
    };
    text.lines().filter_map(included).collect()
}
