//! Builds again whenever a source file or the manifest changes.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use hlslc::{Disk, FileSystem, Session};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxHashSet;

use crate::manifest::folder_of;
use crate::run::build_with;
use crate::{Manifest, ManifestError, Observer, Settings};

/// How long the disk must be quiet before a build: an editor saves in several steps.
const SETTLE_TIME: Duration = Duration::from_millis(15);

/// Builds the manifest at `path`, and again after every change that matters. Returns only if watching fails.
pub fn watch(path: &Path, settings: Settings, observer: &mut dyn Observer) -> notify::Result<Infallible> {
    let manifest_path = Disk::default().identity(path);
    let session = Arc::new(Session::with_file_system(Disk::at(&folder_of(path))));
    let mut changes = Changes::new()?;
    let mut previous: Option<Result<Manifest, ManifestError>> = None;
    let mut response_files = Vec::new();
    loop {
        let manifest = Manifest::load(path);
        if session.reload() || previous.as_ref() != Some(&manifest) {
            match &manifest {
                Ok(manifest) => {
                    response_files.clone_from(&manifest.response_files);
                    let jobs: FxHashSet<_> = manifest.targets.iter().map(|target| &target.task.job).collect();
                    session.jobs().iter().filter(|job| !jobs.contains(&***job)).for_each(|job| session.forget(job));
                    build_with(&|| session.clone(), manifest, settings, observer);
                }
                Err(error) => observer.manifest_error(error),
            }
        }
        previous = Some(manifest);
        changes.wait_for(session.paths().iter().chain(&response_files).chain([&manifest_path]).cloned())?;
    }
}

/// Watches folders rather than files, since a file may be missing, or be replaced by a rename.
struct Changes {
    watcher: RecommendedWatcher,
    events: mpsc::Receiver<notify::Result<Event>>,
    folders: BTreeSet<PathBuf>,
}

impl Changes {
    fn new() -> notify::Result<Changes> {
        let (sender, events) = mpsc::channel();
        Ok(Changes { watcher: notify::recommended_watcher(sender)?, events, folders: BTreeSet::new() })
    }

    /// Returns when one of `paths` may have changed.
    fn wait_for(&mut self, paths: impl Iterator<Item = PathBuf>) -> notify::Result<()> {
        // A link is watched at both ends.
        let paths: Vec<_> = paths.flat_map(|path| [path.canonicalize().ok(), Some(path)]).flatten().collect();
        if self.watch_folders_of(&paths)? {
            // A change may have come before the watch did.
            return Ok(());
        }
        // A file in another letter case is the same one on Windows, and elsewhere changes an error's hint.
        let folded = |path: &Path| path.as_os_str().to_ascii_lowercase();
        let relevant: FxHashSet<_> = paths.iter().flat_map(|path| path.ancestors()).map(folded).collect();
        let matters = |event: &Event| {
            event.need_rescan()
                || !event.kind.is_access() && event.paths.iter().any(|path| relevant.contains(&folded(path)))
        };
        let mut changed = false;
        loop {
            let event = if changed { self.events.recv_timeout(SETTLE_TIME).ok() } else { self.events.recv().ok() };
            let Some(event) = event.transpose()? else { return Ok(()) };
            if matters(&event) {
                changed = true;
                // A folder that was deleted and made again needs a new watch.
                self.folders.retain(|folder| !event.paths.contains(folder));
            }
        }
    }

    /// Watches the nearest existing folder above each path, and returns whether any is new.
    fn watch_folders_of(&mut self, paths: &[PathBuf]) -> notify::Result<bool> {
        let parents: BTreeSet<_> = paths.iter().filter_map(|path| path.parent()).collect();
        let existing = parents.into_iter().filter_map(|parent| parent.ancestors().find(|folder| folder.is_dir()));
        let mut any_new = false;
        for folder in existing {
            if self.folders.insert(folder.to_owned()) {
                match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                    // It has just been deleted; the next round watches the folder above it.
                    Err(_) if !folder.is_dir() => _ = self.folders.remove(folder),
                    watched => watched?,
                }
                any_new = true;
            }
        }
        Ok(any_new)
    }
}
