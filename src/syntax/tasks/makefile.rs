//! The targets of a Makefile.

use super::manifest::Manifest;
use crate::text::{Span, lines};
use rustc_hash::FxHashMap;

/// Each target with a variable stands for as many as that has words, which can be far more than the file holds.
const MAX_PATTERNS: usize = 10_000;

pub fn read(text: &str) -> Manifest {
    let mut manifest = Manifest::default();
    // The value of each variable that is set once, and `None` for the others.
    let mut variables: FxHashMap<&str, Option<&str>> = FxHashMap::default();
    let mut computed = Vec::new();
    for (start, line) in statements(text) {
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        if is_include(keyword) {
            include(&mut manifest, rest);
        } else if line.contains("$(eval") || split_rule(line).is_some_and(|(target, _)| target.trim() == ".DEFAULT") {
            manifest.allow_any();
        } else if let Some((name, value)) = assignment(line) {
            variables.entry(name).and_modify(|known| *known = None).or_insert(Some(value));
        } else if let Some((targets, prerequisites)) = split_rule(line) {
            // Make takes a phony target without a rule for one that has nothing to do.
            let (names, offset) = match targets.trim_end() {
                ".PHONY" => (prerequisites, targets.len() + 1),
                _ => (targets, 0),
            };
            let mut at = start + offset;
            for word in names.split([' ', '\t', '\r', '\n']) {
                let name = word.trim_end_matches(['\\', '&']);
                if name.contains(['$', '%']) {
                    computed.push(name);
                } else if !name.is_empty() && !name.starts_with('.') {
                    manifest.tasks.push(Span::at(at, name.len()));
                }
                at += word.len() + 1;
            }
        }
    }
    manifest.patterns.extend(computed.into_iter().flat_map(|name| patterns(name, &variables)).take(MAX_PATTERNS));
    if manifest.patterns.len() >= MAX_PATTERNS {
        manifest.patterns.clear();
        manifest.allow_any();
    }
    manifest
}

/// The lines that are no recipes, joined where they are continued, and without comments.
fn statements(text: &str) -> Vec<(usize, &str)> {
    let mut statements = Vec::new();
    let mut opening = None;
    for (at, line) in lines(text) {
        let start = opening.take().unwrap_or(at);
        if line.ends_with('\\') && at + line.len() < text.len() {
            opening = Some(start);
            continue;
        }
        let whole = &text[start..at + line.len()];
        let statement = whole.trim_start_matches([' ', '\t', '\u{feff}']);
        // Inside a conditional, people indent with tabs too.
        let is_recipe = whole.starts_with('\t') && !statement.split(' ').next().is_some_and(is_include);
        if !is_recipe {
            statements.push((start + whole.len() - statement.len(), statement.split('#').next().unwrap_or_default()));
        }
    }
    statements
}

/// At the first colon that is no part of a name, as that of `db\:seed` is.
fn split_rule(line: &str) -> Option<(&str, &str)> {
    let (colon, _) = line.match_indices(':').find(|&(at, _)| !line[..at].ends_with('\\'))?;
    Some((&line[..colon], &line[colon + 1..]))
}

fn is_include(keyword: &str) -> bool {
    matches!(keyword, "include" | "-include" | "sinclude")
}

fn include(manifest: &mut Manifest, files: &str) {
    // Files of settings define no targets, and are seldom committed.
    let holds_settings = |file: &str| file.contains(".env") && !file.ends_with(".mk");
    for file in files.split_ascii_whitespace().filter(|file| *file != "\\" && !holds_settings(file)) {
        if file.contains(['$', '*', '?']) {
            manifest.allow_any();
        } else {
            manifest.includes.push(file.to_owned());
        }
    }
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (left, value) = line.split_once('=')?;
    let name = left.trim_end_matches([':', '?', '+', '!']).trim();
    if name.contains(':') {
        return None;
    }
    // `export` and `override` may stand before it.
    Some((name.rsplit(' ').next()?, value.trim()))
}

/// What a target with `%` or a variable in it can stand for.
fn patterns(name: &str, variables: &FxHashMap<&str, Option<&str>>) -> Vec<String> {
    let Some((before, reference)) = name.split_once('$') else { return vec![name.replace('%', "*")] };
    let before = before.replace('%', "*");
    let Some((variable, after)) = reference.trim_start_matches(['(', '{']).split_once([')', '}']) else {
        return vec![format!("{before}*")];
    };
    let after = if after.contains(['$', ')']) { after.replace(|c| c != '/', "*") } else { after.replace('%', "*") };
    match variables.get(variable) {
        Some(Some(value)) if !value.contains('$') => {
            value.split_ascii_whitespace().map(|word| format!("{before}{}{after}", word.replace('%', "*"))).collect()
        }
        // One file in a folder, such as a tool that is downloaded.
        Some(Some(value)) if value.contains('/') && !value.contains(' ') => Vec::new(),
        _ => vec![format!("{before}*{after}")],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_patterns_and_includes_are_told_apart() {
        let text = "\u{feff}include a.mk .env\r\nAPPS := web api\nURL = a:b\n.PHONY: one \\\n  two\nthree four: x # y: z\n\tfive: 5\n\
                    image-%:\nrun-$(APPS):\n$(OTHER)-up: V=1\n";
        let manifest = read(text);
        let names: Vec<&str> = manifest.tasks.iter().map(|span| span.of(text)).collect();
        assert_eq!(names, ["one", "two", "three", "four"]);
        assert_eq!(manifest.patterns, ["image-*", "run-web", "run-api", "*-up"]);
        assert_eq!(manifest.includes, ["a.mk"]);
    }

    #[test]
    fn too_many_computed_targets_stand_for_any() {
        let text = format!("X = {}\n{}", "a ".repeat(200), "b-$(X):\n".repeat(200));
        assert_eq!(read(&text).patterns, ["*"]);
    }

    #[test]
    fn grouped_targets_exports_and_indented_includes_are_read() {
        let text = "ifdef CI\n\tinclude ci.env.mk\nendif\nS = web\nexport S += api\n$(S)-up:\none two&: x\n";
        let manifest = read(text);
        assert_eq!(manifest.tasks.iter().map(|span| span.of(text)).collect::<Vec<_>>(), ["one", "two"]);
        assert_eq!((manifest.includes, manifest.patterns), (vec!["ci.env.mk".to_owned()], vec!["*-up".to_owned()]));
        assert_eq!(read(".DEFAULT :\n").patterns, ["*"]);
    }
}
