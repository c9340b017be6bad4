//! Reads the instruction files of a source, and the texts that they bring in.

use super::discovery::Discovery;
use super::error::{Error, Unsafe};
use super::reader::{Cache, Read, Reader};
use super::source::{Content, Source};
use crate::analysis::policy::{PathPattern, Policy};
use crate::analysis::{parallel, unclaimed};
use crate::model::{Paths, Tree, Unchecked};
use crate::profile::detect::{Claim, Layout, lies_among_fixtures, may_hold_instructions};
use crate::profile::loading::When;
use crate::profile::{Activation, Kind, Profile, runtimes};
use crate::text::path::{ancestors, file_name, is_within, join, parent};
use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An imported manifest or source file is counted, but the rules on prose would misread it.
const PROSE_ENDINGS: [&str; 7] = ["md", "mdc", "mdx", "markdown", "txt", "rst", "adoc"];

#[derive(Default)]
pub struct Options<'a> {
    /// From `--profile`. It goes to the named files if there are any.
    pub profile: Option<&'static Profile>,
    /// Files that are reported on even if they are excluded, or no profile claims them.
    pub named: &'a [String],
    /// Whether each scan that shares the cache sees the same paths, which saves work on references.
    pub shares_paths: bool,
    /// Told how many files of how many are done.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

#[derive(Default)]
pub struct Project {
    pub layout: Layout,
    pub tree: Tree,
    /// Sources that could not be read, by path.
    pub errors: Vec<Error>,
}

impl Project {
    pub fn scan(source: &dyn Source, policy: &Policy, options: &Options, cache: Option<&mut Cache>) -> Self {
        Self::read(&Discovery::of(source, policy), source, policy, options, cache)
    }

    /// The second half of a scan. It costs nothing for a path that is no instruction file.
    pub fn read(
        discovery: &Discovery,
        source: &dyn Source,
        policy: &Policy,
        options: &Options,
        mut cache: Option<&mut Cache>,
    ) -> Self {
        let mut project =
            Self { layout: discovery.layout.clone(), errors: discovery.errors.clone(), ..Self::default() };
        project.tree.runtimes.clone_from(&policy.runtimes);
        project.tree.location = source.location();
        project.tree.unchecked.clone_from(&discovery.unchecked);
        project.tree.set_paths(discovery.paths.clone());
        project.tree.is_whole = !discovery.is_partial;

        let earlier = cache.as_deref_mut().map(std::mem::take);
        let are_paths_final = !discovery.is_partial && (earlier.is_none() || options.shares_paths);
        let reader = Reader { source, policy, paths: &discovery.paths, are_paths_final, earlier };
        let mut keep = |tree: &mut Tree, read: Read| {
            if let Some(cache) = &mut cache {
                cache.keep(&read);
            }
            tree.insert(read.file);
        };
        for read in project.read_claimed(discovery, &reader, options) {
            keep(&mut project.tree, read);
        }
        project.read_wanted(source, |tree| Vec::from_iter(tree.wanted_by_surveys().cloned()));
        for read in project.read_imported(&reader) {
            project.tree.companions.remove(&read.file.path);
            keep(&mut project.tree, read);
        }
        project.read_wanted(source, |tree| Vec::from_iter(crate::rules::companions::wanted(tree, tree.listed())));
        project.add_unclaimed(options.named);
        project.errors.sort_by_cached_key(Error::to_string);
        project.errors.dedup();
        project
    }

    /// Fails on the first source at or below the paths of `only` that could not be read. No paths mean all.
    pub fn readable_within(self, only: &[String]) -> Result<Self, Error> {
        let matters = |error: &&Error| !matches!(error, Error::Source { path, .. } if !is_within(path, only));
        match self.errors.iter().find(matters) {
            Some(error) => Err(error.clone()),
            None => Ok(self),
        }
    }

    /// What a file's path says about it under the configuration, or else what the last scan found it to be.
    pub fn claim(&self, path: &str, policy: &Policy) -> Option<Claim> {
        match self.tree.get(path) {
            Some(file) if file.claim.is_imported() => Some(file.claim.clone()),
            _ => self.claim_by_path(path, policy),
        }
    }

    fn claim_by_path(&self, path: &str, policy: &Policy) -> Option<Claim> {
        let is_text = may_hold_instructions(file_name(path));
        // The editor's folder is entered only for its settings.
        if is_text && file_name(parent(path)) == ".vscode" {
            return None;
        }
        // A glob such as `bots/**` is not meant to make agents of images and scripts.
        let extension = file_name(path).rsplit('.').next().unwrap_or_default();
        let is_by_folder = |pattern: &PathPattern| pattern.matches(path) && !pattern.as_str().ends_with(extension);
        if !is_text && policy.profiles.iter().any(|(pattern, _)| is_by_folder(pattern)) {
            return Claim::of(&self.layout, path, None);
        }
        Claim::of(&self.layout, path, policy.profile_for(path))
    }

    fn claim_found(&self, path: &str, policy: &Policy, options: &Options) -> Option<Claim> {
        if policy.excludes(path) {
            return None;
        }
        match options.profile {
            Some(profile) if options.named.is_empty() => Claim::in_folder_of(&self.layout, path, profile),
            _ => self.claim_by_path(path, policy),
        }
    }

    /// Reads just the manifests that could bear on one file, for an editor that cannot wait for a scan.
    pub fn read_manifests_around(&mut self, source: &dyn Source, path: &str) {
        for above in source.manifests_above() {
            self.layout.add_manifest(&above, "");
        }
        for folder in ancestors(path) {
            let manifests = runtimes().flat_map(|runtime| runtime.manifests);
            for path in manifests.filter_map(|manifest| join(folder, manifest.path)) {
                if let Ok(content) = source.read_unlisted(&path) {
                    self.layout.add_manifest(&path, &content.text.unwrap_or_default());
                }
            }
        }
    }

    fn read_claimed(&mut self, discovery: &Discovery, reader: &Reader, options: &Options) -> Vec<Read> {
        let mut paths: Vec<&String> = discovery.candidates.iter().chain(options.named).collect();
        paths.sort();
        paths.dedup();
        let named: FxHashSet<&String> = options.named.iter().collect();
        let done = AtomicUsize::new(0);
        let results = parallel::map(&paths, |path| {
            if let Some(progress) = options.progress {
                progress(done.fetch_add(1, Ordering::Relaxed), paths.len());
            }
            let is_named = named.contains(path);
            let claim = match options.profile {
                _ if !is_named => self.claim_found(path, reader.policy, options),
                Some(profile) => Claim::of(&self.layout, path, Some(profile)),
                None => self.claim_by_path(path, reader.policy),
            };
            match claim {
                Some(claim) => reader.read(path, claim),
                None if is_named => reader.source.read(path).map(|_| None),
                None => Ok(None),
            }
        });
        let mut files = Vec::new();
        for (path, result) in paths.into_iter().zip(results) {
            match result {
                Ok(read) => files.extend(read),
                // A person's own file, such as a `CLAUDE.local.md` among their dotfiles, stops nobody's check.
                Err(why @ Unsafe::Link) if discovery.ignored_unusable.contains(path) => {
                    self.tree.unchecked.push(Unchecked::warning(path, &why.to_string()));
                }
                Err(why @ Unsafe::Link) if lies_among_fixtures(path) && !named.contains(path) => {
                    self.tree.unchecked.push(Unchecked::note(path, &why.to_string()));
                }
                Err(why) => self.errors.push(why.at(path)),
            }
        }
        files
    }

    /// Reads texts without a profile for as long as one of them makes another needed.
    fn read_wanted(&mut self, source: &dyn Source, wanted: impl Fn(&Tree) -> Vec<String>) {
        let mut tried = FxHashSet::default();
        loop {
            let mut paths = wanted(&self.tree);
            paths.retain(|path| is_listed_file(self.tree.listed(), path) && tried.insert(path.clone()));
            if paths.is_empty() {
                return;
            }
            for path in paths {
                if let Some(text) = source.read(&path).ok().and_then(Content::into_any_text) {
                    self.tree.add_companion(path, text);
                }
            }
        }
    }

    /// A text that a runtime sends is instruction text, whatever its name.
    fn read_imported(&self, reader: &Reader) -> Vec<Read> {
        let mut files = Vec::new();
        for (path, when) in self.tree.sent_texts() {
            let ending = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
            // A note in a runtime's folder counted as one that is only read when called for.
            let is_covered =
                self.tree.aliases(path).any(|file| file.kind() != Kind::Instructions || file.describes_project());
            if is_covered || !PROSE_ENDINGS.contains(&ending.as_str()) || reader.policy.excludes(path) {
                continue;
            }
            let activation = if when == When::Start { Activation::Always } else { Activation::OnMatch };
            files.extend(reader.read(path, Claim::imported(activation)).ok().flatten());
        }
        files
    }

    /// A file that was named gets an answer, even if that is that nothing reads it.
    fn add_unclaimed(&mut self, named: &[String]) {
        for path in named {
            let has_failed =
                self.errors.iter().any(|error| matches!(error, Error::Source { path: at, .. } if at == path));
            if !has_failed && self.tree.aliases(path).next().is_none() {
                self.tree.insert(Arc::new(unclaimed(path.clone())));
            }
        }
    }
}

/// A link's target may lie in a folder that was not listed.
fn is_listed_file(paths: &Paths, path: &str) -> bool {
    paths.is_file(path) || paths.landmarks.is_target(path)
}
