//! The paths that Gemini CLI refuses before it looks at any rule.

use crate::permission::{Answer, Call, Decision, Place, filled, glob_samples};
use crate::profile::call_path::{is_outside, normal, within};
use crate::profile::layers::{Layers, Switch};
use crate::profile::{Scene, ignores};
use crate::text::path::join;
use crate::text::{Span, lines};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::sync::{Arc, OnceLock};

const SHIELDED: [&str; 3] = [".env", ".git", "node_modules"];

pub struct Paths {
    /// Folders outside the project that count as part of it.
    included: Vec<String>,
    /// `.geminiignore` comes first.
    ignore_files: Vec<IgnoreFile>,
}

struct IgnoreFile {
    path: Arc<str>,
    text: String,
    compiled: OnceLock<Gitignore>,
}

impl Paths {
    pub fn of(scene: &Scene, settings: &Layers) -> Self {
        let mut ignore_files = Vec::new();
        for (name, switch) in [(".geminiignore", "respectGeminiIgnore"), (".gitignore", "respectGitIgnore")] {
            let path = join(scene.project, name).unwrap_or_default();
            let Some(text) = (scene.text_of)(&path) else { continue };
            if settings.set_to(&format!("context.fileFiltering.{switch}"), Switch::Off).is_none() {
                ignore_files.push(IgnoreFile { path: path.into(), text: text.to_owned(), compiled: OnceLock::new() });
            }
        }
        let included = settings.listed("context.includeDirectories").iter().map(|folder| normal(folder.text)).collect();
        Self { included, ignore_files }
    }

    pub fn refusal(&self, call: &Call) -> Option<Answer> {
        let (Call::Read(path) | Call::Edit(path) | Call::Write(path)) = call else { return None };
        let path = normal(path);
        if is_outside(&path) && !self.included.iter().any(|folder| within(&path, folder).is_some()) {
            return Some(Decision::Deny.by_default("the path is outside the project"));
        }
        if path.split('/').any(|name| SHIELDED.contains(&name)) {
            return Some(Decision::Deny.by_default("its tools never touch `.env`, `.git` or `node_modules`"));
        }
        if !matches!(call, Call::Read(_)) || is_outside(&path) {
            return None;
        }
        let line = self.ignore_files.iter().find_map(|file| file.line_that_hides(&path))?;
        Some(Decision::Deny.at(&line, "a file that is ignored cannot be read"))
    }

    /// `.gitignore` is left out: nobody edits it to change what an agent may do.
    pub fn patterns(&self) -> Vec<Call> {
        let mut patterns: Vec<Call> = self.included.iter().map(|folder| Call::Read(format!("{folder}/*"))).collect();
        for file in self.ignore_files.iter().filter(|file| file.path.ends_with(".geminiignore")) {
            let written = file.lines().map(|span| span.of(&file.text)).filter(|line| !line.starts_with('#'));
            for line in written {
                let samples = glob_samples(line.trim_start_matches(['!', '/']));
                let mut paths = samples.iter().flat_map(|sample| paths_like(sample));
                patterns.extend(paths.next().map(Call::Read));
                patterns.extend(paths.map(|path| Call::Read(filled(&path))));
            }
        }
        patterns
    }
}

/// A line of an ignore file may match at any depth, and a `**/` in it may stand for no folder.
fn paths_like(glob: &str) -> Vec<String> {
    let ending = if glob.ends_with('/') { "*" } else { "" };
    let as_pattern = |glob: &str| glob.replace("**", "*") + ending;
    let mut paths = vec![as_pattern(glob)];
    if glob.contains("**/") {
        paths.push(as_pattern(&glob.replace("**/", "")));
    } else if !glob.trim_end_matches('/').contains('/') {
        paths.push(format!("xyz/{}", as_pattern(glob)));
    }
    paths
}

impl IgnoreFile {
    /// Those that are not empty.
    fn lines(&self) -> impl Iterator<Item = Span> {
        let start = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let all = lines(&self.text[start..]).map(move |(at, line)| Span::at(start + at, line.trim_end().len()));
        all.filter(|line| !line.is_empty())
    }

    fn line_that_hides(&self, path: &str) -> Option<Place> {
        let compiled = self
            .compiled
            .get_or_init(|| ignores::compile(GitignoreBuilder::new(""), self.lines().map(|line| line.of(&self.text))));
        let ignore::Match::Ignore(glob) = compiled.matched_path_or_any_parents(path, false) else { return None };
        let span = self.lines().find(|line| line.of(&self.text) == glob.original()).unwrap_or_default();
        Some(Place { path: self.path.clone(), span })
    }
}
