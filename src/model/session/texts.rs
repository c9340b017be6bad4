//! The tree as a runtime finds it while it loads.

use crate::effective::{Effective, ResolveInput};
use crate::model::{File, Landmark, Tree, project_of};
use crate::profile::detect::Detection;
use crate::profile::loading::{Presence, Scan, Text, Texts};
use crate::profile::{Kind, Placement, Profile, Runtime, Value};
use crate::syntax::node::Node;
use crate::text::path::{file_name, is_at_or_below, parent};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

pub struct TreeTexts<'a> {
    tree: &'a Tree,
    runtime: &'static Runtime,
    /// The real paths whose texts were asked for, and have not been read.
    wanted: RefCell<BTreeSet<String>>,
}

impl<'a> TreeTexts<'a> {
    pub fn new(tree: &'a Tree, runtime: &'static Runtime) -> Self {
        Self { tree, runtime, wanted: RefCell::default() }
    }

    pub fn into_wanted(self) -> BTreeSet<String> {
        self.wanted.into_inner()
    }

    fn tree_of(&self, path: &str) -> &'a Tree {
        match &self.tree.home {
            Some(home) if path.starts_with("~/") => home,
            _ => self.tree,
        }
    }

    fn file(&self, path: &str) -> Option<&'a File> {
        self.tree_of(path).get(path).map(Arc::as_ref)
    }
}

impl Texts for TreeTexts<'_> {
    fn location(&self) -> &str {
        &self.tree.location
    }

    fn repository_of(&self, start: &str) -> &str {
        let inner = &self.tree.inner_repository;
        if is_at_or_below(start, inner) { inner } else { "" }
    }

    fn presence(&self, path: &str) -> Presence {
        let tree = self.tree_of(path);
        let paths = tree.listed();
        if tree.get(path).is_some() || tree.companions.contains_key(path) || paths.is_file(path) {
            return Presence::File;
        }
        if paths.exists(path) {
            return Presence::Folder;
        }
        let real = self.real_path(path);
        if paths.landmarks.at(&real) == Some(&Landmark::Unusable) {
            return Presence::Unusable;
        }
        if path.starts_with("~/") || paths.landmarks.hides(&real) {
            self.wanted.borrow_mut().insert(path.to_owned());
            return Presence::Unknown;
        }
        Presence::Missing
    }

    fn text(&self, path: &str) -> Option<Text<'_>> {
        if self.presence(path) != Presence::File {
            return None;
        }
        let real = self.real_path(path);
        let own = self.file(path);
        let whole = match self.file(&real).or(own) {
            Some(file) if file.head.is_read => Some(file.text.as_str()),
            _ => self.tree_of(path).companions.get(&real).map(Arc::as_ref),
        };
        let Some(whole) = whole else {
            self.wanted.borrow_mut().insert(real);
            return None;
        };
        let claimed = own.map(|file| (file.profile(), &file.effective().grants));
        Some(Text { path: path.to_owned(), real, whole, claimed })
    }

    fn scan(&self, text: &Text) -> Arc<Scan> {
        self.tree.surveys.scan(self.runtime, text)
    }

    fn setting(&self, path: &str, key: &str) -> Option<&Node> {
        let file = self.file(path).filter(|file| file.effective().loads != Some(false))?;
        file.head.meant.entry(key).map(|entry| &entry.value)
    }

    fn value(&self, text: &Text, profile: &'static Profile, key: &str) -> Value {
        let Some(file) = self.file(&text.path).or_else(|| self.file(&text.real)) else { return Value::Unset };
        if file.profile() == profile {
            return file.effective().settings.value(key).clone();
        }
        if file.head.meant.fences.is_none() {
            return Value::Unset;
        }
        let applied = Effective::of(ResolveInput {
            path: &file.path,
            text: &file.text[..file.head.reach],
            meant: &file.head.meant,
            detection: &Detection { profile, placement: Placement::default() },
            accepted: &Default::default(),
        });
        applied.settings.value(key).clone()
    }

    fn real_path(&self, path: &str) -> String {
        match self.file(path) {
            Some(file) => file.source().to_owned(),
            None => self.tree_of(path).listed().landmarks.follow(path).unwrap_or_else(|| path.to_owned()),
        }
    }

    fn claimed_below(&self, folder: &str) -> Vec<&str> {
        self.tree_of(folder).files_below(folder).map(|file| file.path.as_str()).collect()
    }

    fn in_any_case(&self, folder: &str, name: &str) -> Option<&str> {
        // Case changes a name's place among its neighbours, but only within these bounds.
        let [first, last] =
            [name.to_uppercase(), name.to_lowercase()].map(|name| crate::text::path::join(folder, &name));
        let mut between = self.tree.guidance_between(&first?, &last?);
        between.find(|path| parent(path) == folder && file_name(path).eq_ignore_ascii_case(name))
    }

    fn candidates(&self, glob: &str) -> Vec<&str> {
        let found: BTreeSet<&str> = self.tree.listed().search().candidates(glob).collect();
        found.into_iter().collect()
    }

    fn instructed_folders(&self) -> Vec<&str> {
        let mut folders = BTreeSet::new();
        for file in self.tree.guidance() {
            let folder = if file.kind() == Kind::Rule { project_of(file) } else { parent(&file.path) };
            folders.insert(folder);
            // `.claude/CLAUDE.md` instructs the folder above its own.
            if file.kind() != Kind::Rule && file_name(folder).starts_with('.') {
                folders.insert(parent(folder));
            }
        }
        folders.into_iter().collect()
    }
}
