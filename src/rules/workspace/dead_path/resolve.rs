//! Which existing path a reference names.

use crate::model::{Diagram, File, Paths, Reference, ReferenceKind};
use crate::text::Span;
use crate::text::path::{ancestors, below, file_name, join};

/// How many folders of a diagram's name are tried as its top.
const TOPS_TRIED: usize = 8;
const NAMESAKES_TRIED: usize = 32;

/// Each path of the file's body that exists, with where it is written in the file.
pub fn targets(file: &File, paths: &Paths) -> Vec<(Span, String)> {
    let references = file.body.references.iter();
    let mut targets: Vec<(Span, String)> =
        references.filter_map(|reference| Some((reference.span, resolve(reference, file.source(), paths)?))).collect();
    for diagram in &file.body.diagrams {
        let Some(top) = top_of(diagram, file.source(), paths) else { continue };
        let entries = diagram.entries.iter().filter_map(|entry| Some((entry.span, join(&top, &entry.path)?)));
        targets.extend(entries.filter(|(_, path)| paths.exists(path)));
    }
    targets.into_iter().map(|(span, path)| (span.shifted(file.body_start), path)).collect()
}

/// The existing path that a reference in the file at `from` names.
fn resolve(reference: &Reference, from: &str, paths: &Paths) -> Option<String> {
    if let Some(found) = candidates(reference, from).find(|path| paths.exists(path)) {
        return Some(found);
    }
    if !reference.path.is_ascii()
        && let Some(stored) = candidates(reference, from).find_map(|path| paths.with_other_accents(&path))
    {
        return Some(stored.to_owned());
    }
    if reference.kind.is_link() {
        return None;
    }
    if let Some(source) = imported(reference, from, paths) {
        return Some(source);
    }
    if reference.path.starts_with("../") {
        return None;
    }
    // Prose leaves out the folders that the reader is taken to know.
    let written = reference.path.trim_start_matches("./").trim_end_matches('/');
    paths
        .ending_with(written)
        .next()
        .or_else(|| in_sources(written, paths))
        .or_else(|| abridged(written, paths))
        .map(str::to_owned)
}

/// TypeScript imports its modules by the names that they get when compiled, and never by their whole paths.
fn imported(reference: &Reference, from: &str, paths: &Paths) -> Option<String> {
    let module = reference.path.strip_suffix(".js")?;
    let is_relative = module.starts_with("./") || module.starts_with("../");
    ["ts", "tsx"].iter().find_map(|ending| {
        let source = format!("{module}.{ending}");
        let nearest = ancestors(from).filter_map(|base| join(base, &source)).find(|path| paths.exists(path));
        if nearest.is_some() && !is_relative {
            return None;
        }
        nearest.or_else(|| paths.ending_with(source.trim_start_matches(['.', '/'])).next().map(str::to_owned))
    })
}

/// In a workspace, `cart/total.ts` stands for `packages/cart/src/total.ts`.
fn in_sources<'a>(written: &str, paths: &'a Paths) -> Option<&'a str> {
    let (package, inside) = written.split_once('/').filter(|(package, _)| !paths.exists(package))?;
    paths.ending_with(&format!("{package}/src/{inside}")).next()
}

/// On the JVM it also leaves out those between a module and its packages, such as `src/main/java/org/shop`.
fn abridged<'a>(written: &str, paths: &'a Paths) -> Option<&'a str> {
    if ![".java", ".kt", ".scala"].iter().any(|ending| written.ends_with(ending)) {
        return None;
    }
    paths.ending_with(file_name(written)).take(NAMESAKES_TRIED).find(|path| {
        let Some((module, _)) = path.split_once("/src/") else { return false };
        below(written, module).is_some_and(|inside| !inside.starts_with("src/") && path.ends_with(inside))
    })
}

pub fn exists(reference: &Reference, from: &str, paths: &Paths) -> bool {
    // Most paths in prose count from the root.
    (reference.kind != ReferenceKind::Link && paths.exists(&reference.path))
        || resolve(reference, from, paths).is_some()
}

/// What the reference could mean, nearest first.
pub fn candidates(reference: &Reference, from: &str) -> impl Iterator<Item = String> {
    let bases = if reference.kind == ReferenceKind::Link { 1 } else { usize::MAX };
    ancestors(from).take(bases).filter_map(|base| join(base, &reference.path))
}

/// The folder that a diagram shows, if at least two in three of its entries are there.
pub fn top_of(diagram: &Diagram, from: &str, paths: &Paths) -> Option<String> {
    let named = ancestors(from).filter_map(|base| join(base, &diagram.top));
    let elsewhere = paths.ending_with(&diagram.top).take(TOPS_TRIED).map(str::to_owned);
    let tops = named.chain(ancestors(from).map(str::to_owned)).chain(elsewhere).filter(|top| paths.exists(top));
    let mut best = None;
    let mut most = 0;
    for top in tops {
        let entries = diagram.entries.iter().filter_map(|entry| join(&top, &entry.path));
        let present = entries.filter(|path| paths.exists(path)).count();
        if present > most {
            (best, most) = (Some(top), present);
        }
    }
    if most >= 2 && 3 * most >= 2 * diagram.entries.len() { best } else { None }
}
