//! Renaming, with what only the disk can tell: links in ordinary Markdown, and files that have just changed.

use super::edits::{Target, workspace_edit};
use super::open::Open;
use crate::analysis::policy::CONFIG_FILE;
use crate::ide::names::Symbol;
use crate::ide::rename::{Move, Rename, rename};
use crate::lsp::drafts::real_path;
use crate::lsp::uri;
use crate::profile::detect::manifest_at;
use crate::text::path::{below, is_at_or_below, parent};
use std::collections::BTreeMap;
use tower_lsp::lsp_types::*;

impl Open<'_> {
    pub fn prepare_rename(&self, at: Position) -> Option<PrepareRenameResponse> {
        let symbol = Symbol::at(self.view, self.positions.offset(at))?;
        Some(PrepareRenameResponse::Range(self.positions.range(symbol.span)))
    }

    /// An error is one sentence for the user.
    pub fn rename(&self, at: Position, new: &str) -> Option<Result<WorkspaceEdit, String>> {
        let symbol = Symbol::at(self.view, self.positions.offset(at))?;
        Some(self.rename_symbol(&symbol, new))
    }

    fn rename_symbol(&self, symbol: &Symbol, new: &str) -> Result<WorkspaceEdit, String> {
        if !self.root.is_indexed {
            return Err("The workspace is still being read, so try again in a moment.".into());
        }
        let mut rename = rename(self.view.tree, symbol, new)?;
        let mut targets = self.targets_in_tree(&rename)?;
        if let Some(moves) = &rename.moves {
            self.check_move(moves, symbol)?;
            targets.extend(self.follow_paths_outside_tree(&mut rename));
        }
        if new != symbol.name
            && let Ok(config) = Target::of(self.root, CONFIG_FILE)
        {
            rename.follow_in_config(&config.text, symbol, new, self.view.tree);
            targets.insert(CONFIG_FILE.to_owned(), config);
        }
        let edits = rename.edits.iter().filter_map(|(path, edits)| Some(targets.get(path)?.edit(edits)));
        let mut steps: Vec<DocumentChangeOperation> = edits.collect();
        if let Some(moves) = &rename.moves {
            steps.extend(self.steps_of(moves));
        }
        Ok(workspace_edit(steps, self.support))
    }

    /// Fails if an edit would meet another text than the one that it was made for.
    fn targets_in_tree(&self, rename: &Rename) -> Result<BTreeMap<String, Target>, String> {
        let mut targets = BTreeMap::new();
        for path in rename.edits.keys() {
            let analysed = self.view.tree.aliases(path).next().map(|file| &file.text);
            match Target::of(self.root, path) {
                Ok(target) if Some(&target.text) == analysed => targets.insert(path.clone(), target),
                _ => return Err(format!("{path} has just changed, so try again in a moment.")),
            };
        }
        Ok(targets)
    }

    fn check_move(&self, Move { from, to }: &Move, symbol: &Symbol) -> Result<(), String> {
        if !self.support.renames_files {
            return Err(format!("{from} has to move to {to}, which this editor cannot do for a server."));
        }
        if self.root.disk.root.join(to).symlink_metadata().is_ok() {
            return Err(format!("{to} exists already."));
        }
        for alias in self.view.tree.aliases(symbol.definition.file.source()) {
            for link in [alias.path.as_str(), parent(&alias.path)] {
                let is_link = self.root.disk.root.join(link).is_symlink();
                if is_link && self.leads_into(link, from) {
                    return Err(format!("{link} is a link to {from}, which moving that would break."));
                }
            }
        }
        Ok(())
    }

    fn leads_into(&self, link: &str, moved: &str) -> bool {
        real_path(&self.root.disk, link).is_some_and(|target| is_at_or_below(&target, moved))
    }

    /// A README or a manifest is no instruction file, but its paths should keep working.
    fn follow_paths_outside_tree(&self, rename: &mut Rename) -> BTreeMap<String, Target> {
        let (tree, disk) = (self.view.tree, &self.root.disk);
        let may_have_paths = |path: &&str| path.ends_with(".md") || manifest_at(path).is_some();
        let mut targets = BTreeMap::new();
        for path in tree.paths().into_iter().flat_map(|paths| paths.files()).filter(may_have_paths) {
            let is_stored_here = tree.listed().landmarks.follow(path).is_none();
            if tree.aliases(path).next().is_some() || !is_stored_here || !disk.checks(path, self.view.policy) {
                continue;
            }
            let Ok(target) = Target::of(self.root, path) else { continue };
            rename.follow_paths_in(path, &target.text, tree);
            if rename.edits.contains_key(path) {
                targets.insert(path.to_owned(), target);
            }
        }
        targets
    }

    fn steps_of(&self, Move { from, to }: &Move) -> Vec<DocumentChangeOperation> {
        let step = |from: &str, to: &str| {
            let (old_uri, new_uri) = (uri::below(&self.root.uri, from), uri::below(&self.root.uri, to));
            let operation = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
            DocumentChangeOperation::Op(ResourceOp::Rename(operation))
        };
        let mut steps = vec![step(from, to)];
        if self.support.is_helix {
            // Helix takes the move of a file that has moved already as a new path for its buffer.
            let paths = self.view.tree.paths().into_iter().flat_map(|paths| paths.files());
            for inside in paths.filter_map(|path| below(path, from)) {
                steps.push(step(&format!("{from}/{inside}"), &format!("{to}/{inside}")));
            }
        }
        steps
    }
}
