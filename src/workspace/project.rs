//! Discovers and reads the instruction files of a source.

use super::source::Stamp;
use super::{Content, Entry, EntryKind, Error, Source, Unsafe};
use crate::analysis::policy::Policy;
use crate::analysis::{Input, analyze_among, parallel, unchecked};
use crate::model::Paths;
use crate::model::{File, Tree};
use crate::profile::Profile;
use crate::profile::detect::{Claim, Layout, manifest_at, may_be_claimed, may_hold_instructions};
use crate::rules::prose::read_body;
use crate::text::path::{ancestors, below, file_name, is_within, join, parent};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// One more than any runtime follows, so that a chain that is too long can be seen.
const IMPORT_HOPS: usize = 6;
/// How many paths links to folders may add to the index.
const MAX_LINKED_PATHS: usize = 100_000;

#[derive(Default)]
pub struct Options<'a> {
    /// From `--profile`. It goes to the named files if there are any.
    pub profile: Option<&'static Profile>,
    /// Files that are reported on even if they are excluded, or no profile claims them.
    pub named: &'a [String],
    /// Told how many files of how many are done.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

/// What an earlier scan under the same policy read, so that unchanged files are not read again.
#[derive(Default)]
pub struct Cache(FxHashMap<String, (Stamp, Arc<File>)>);

#[derive(Default)]
pub struct Project {
    pub layout: Layout,
    pub tree: Tree,
    /// Sources that could not be read, by path.
    pub errors: Vec<Error>,
}

impl Project {
    /// Fails on the first source at or below the paths of `only` that could not be read. No paths mean all.
    pub fn readable_within(self, only: &[String]) -> Result<Self, Error> {
        let matters = |error: &&Error| !matches!(error, Error::Source { path, .. } if !is_within(path, only));
        match self.errors.iter().find(matters) {
            Some(error) => Err(error.clone()),
            None => Ok(self),
        }
    }

    pub fn scan(source: &dyn Source, policy: &Policy, options: &Options, cache: Option<&mut Cache>) -> Self {
        let listing = source.list(policy);
        let mut project = Self { layout: Layout::new(&source.location()), errors: listing.errors, ..Self::default() };
        project.tree.runtimes.clone_from(&policy.runtimes);
        let checked = || listing.entries.iter().filter(|entry| entry.is_checked && entry.kind != EntryKind::Folder);
        project.read_manifests(source, checked(), policy);

        let named: FxHashSet<&str> = options.named.iter().map(String::as_str).collect();
        let is_candidate = |path: &&str| may_be_claimed(file_name(path)) || !policy.profiles.is_empty();
        let found =
            checked().map(|entry| entry.path.as_str()).filter(is_candidate).filter(|path| !named.contains(path));
        let mut candidates: Vec<String> = found.chain(named.iter().copied()).map(str::to_owned).collect();
        candidates.sort_unstable();

        let paths = Arc::new(index(listing.entries));
        project.tree.set_paths((!listing.is_partial).then(|| paths.clone()));
        project.read_files(source, &candidates, policy, options, &named, cache);
        project.read_imports(source, &paths);
        project.read_companions(source, &paths);
        project.errors.sort_by_cached_key(Error::to_string);
        project
    }

    /// What a file's path says about it, under the configuration.
    pub fn claim(&self, path: &str, policy: &Policy) -> Option<Claim> {
        // The editor's folder is entered only for its settings.
        if file_name(parent(path)) == ".vscode" && may_hold_instructions(path) {
            return None;
        }
        // A glob such as `bots/**` is not meant to make agents of images and scripts.
        let is_by_folder = |(pattern, _): &(crate::analysis::policy::PathPattern, _)| {
            let extension = file_name(path).rsplit('.').next().unwrap_or_default();
            pattern.matches(path) && !pattern.as_str().ends_with(extension)
        };
        let is_text = may_hold_instructions(file_name(path)) || !policy.profiles.iter().any(is_by_folder);
        Claim::of(&self.layout, path, policy.profile_for(path).filter(|_| is_text))
    }

    /// Reads just the manifests that could bear on one file, for an editor that cannot wait for a scan.
    pub fn read_manifests_around(&mut self, source: &dyn Source, path: &str) {
        source.manifests_above().iter().for_each(|path| self.layout.add_manifest(path, ""));
        let manifests = || crate::profile::runtimes().flat_map(|runtime| runtime.manifests);
        for path in
            ancestors(path).flat_map(|folder| manifests().filter_map(move |manifest| join(folder, manifest.path)))
        {
            if let Ok(content) = source.read(&path) {
                self.layout.add_manifest(&path, &content.text.unwrap_or_default());
            }
        }
    }

    fn read_manifests<'a>(&mut self, source: &dyn Source, entries: impl Iterator<Item = &'a Entry>, policy: &Policy) {
        for path in source.manifests_above() {
            self.layout.add_manifest(&path, "");
        }
        let mut paths: Vec<&str> =
            entries.map(|entry| entry.path.as_str()).filter(|path| manifest_at(path).is_some()).collect();
        paths.sort_unstable();
        for path in paths {
            match source.read(path) {
                Ok(content) => self.layout.add_manifest(path, &content.text.unwrap_or_default()),
                Err(why) => self.errors.extend((!policy.excludes(path)).then(|| why.at(path))),
            }
        }
    }

    fn read_files(
        &mut self,
        source: &dyn Source,
        paths: &[String],
        policy: &Policy,
        options: &Options,
        named: &FxHashSet<&str>,
        mut cache: Option<&mut Cache>,
    ) {
        let done = AtomicUsize::new(0);
        let earlier = cache.as_deref_mut().map(std::mem::take);
        // A cached file outlives this listing.
        let lasting_paths = self.tree.paths().filter(|_| earlier.is_none());
        let read = |path: &str| -> Result<Option<Arc<File>>, Unsafe> {
            let is_named = named.contains(path);
            let claim = match options.profile {
                Some(profile) if is_named => Claim::of(&self.layout, path, Some(profile)),
                _ if !is_named && policy.excludes(path) => None,
                Some(profile) if named.is_empty() => Claim::in_folder_of(&self.layout, path, profile),
                _ => self.claim(path, policy),
            };
            if claim.is_none() && !is_named {
                return Ok(None);
            }
            let content = source.read(path)?;
            let input =
                claim.map(|claim| Input { path: path.to_owned(), text: content.text, link: content.link, claim });
            // A file whose stamp changed may still have the same head or body.
            let previous = earlier.as_ref().and_then(|earlier| earlier.0.get(path)).map(|(_, file)| file.as_ref());
            let file = input.and_then(|input| analyze_among(input, policy, previous, lasting_paths));
            Ok(file.or_else(|| is_named.then(|| unchecked(path.to_owned(), String::new(), true))).map(Arc::new))
        };
        let results = parallel::map(paths, |path| {
            let path = path.as_str();
            options.progress.inspect(|progress| progress(done.fetch_add(1, Ordering::Relaxed), paths.len()));
            let stamp = earlier.as_ref().and_then(|_| source.stamp(path));
            let kept = earlier.as_ref().and_then(|earlier| earlier.0.get(path));
            let kept = kept.filter(|(old, file)| {
                Some(old) == stamp.as_ref() && self.claim(path, policy).as_ref() == Some(&file.claim)
            });
            (stamp, kept.map_or_else(|| read(path), |(_, file)| Ok(Some(file.clone()))))
        });
        for (path, (stamp, result)) in paths.iter().zip(results) {
            match result {
                Ok(Some(file)) => {
                    if let (Some(cache), Some(stamp)) = (&mut cache, stamp) {
                        cache.0.insert(file.path.clone(), (stamp, file.clone()));
                    }
                    self.tree.insert(file);
                }
                Ok(None) => {}
                Err(why) => self.errors.push(why.at(path)),
            }
        }
    }

    fn read_companions(&mut self, source: &dyn Source, paths: &Paths) {
        // What one of them says can make another one needed.
        let mut tried = FxHashSet::default();
        loop {
            let mut wanted = crate::rules::companions::wanted(&self.tree, paths);
            wanted.retain(|path| tried.insert(path.clone()));
            if wanted.is_empty() {
                return;
            }
            for path in wanted {
                if let Ok(Content { text: Ok(text), .. }) = source.read(&path) {
                    self.tree.companions.insert(path, text.into());
                }
            }
        }
    }

    fn read_imports(&mut self, source: &dyn Source, paths: &Paths) {
        let importers = self.tree.files().filter(|file| !file.body.imports.is_empty() && file.import_rules().is_some());
        let mut level: Vec<String> = importers.map(|file| file.path.clone()).collect();
        let mut seen = FxHashSet::default();
        for _ in 0..IMPORT_HOPS {
            let targets = level
                .iter()
                .flat_map(|from| self.tree.imports_of(from).iter().filter_map(|import| import.resolve(from)));
            level = targets.filter(|target| paths.is_file(target) && seen.insert(target.clone())).collect();
            for path in &level {
                let text = self.tree.get(path).is_none().then(|| source.read(path).ok()?.text.ok()).flatten();
                self.tree.imported.extend(text.map(|text| (path.clone(), read_body(&text).imports)));
            }
        }
    }
}

/// A path through a link to a folder exists too, although discovery does not go that way.
fn index(entries: Vec<Entry>) -> Paths {
    let mut linked = Vec::new();
    for link in entries.iter().filter(|entry| matches!(entry.kind, EntryKind::FolderLink(_))).take(256) {
        let EntryKind::FolderLink(target) = &link.kind else { continue };
        let usable = entries.iter().filter(|entry| entry.kind != EntryKind::Unusable);
        let through = usable.filter_map(|entry| {
            Some((format!("{}/{}", link.path, below(&entry.path, target)?), entry.kind != EntryKind::File))
        });
        let room = MAX_LINKED_PATHS - linked.len();
        linked.extend(through.take(room));
    }
    let usable = entries.into_iter().filter(|entry| entry.kind != EntryKind::Unusable);
    Paths::new(usable.map(|entry| (entry.path, entry.kind != EntryKind::File)).chain(linked).collect())
}
