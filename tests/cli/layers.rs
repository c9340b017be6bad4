//! Imports run one way: down the layers, and with no cycle between the modules of a folder.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const LAYERS: [&str; 14] = [
    "text",
    "syntax",
    "permission",
    "finding",
    "profile",
    "effective",
    "model",
    "rules",
    "analysis",
    "ide",
    "workspace",
    "report",
    "lsp",
    "cli",
];

/// Each module's path and its source, without tests and comments.
fn modules() -> Vec<(Vec<String>, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = Vec::new();
    for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&source).unwrap().with_extension("");
        let mut names: Vec<String> = path.iter().map(|name| name.to_str().unwrap().to_owned()).collect();
        let is_for_tests = names.iter().any(|name| matches!(name.as_str(), "tests" | "testing" | "properties"));
        if entry.path().extension().is_none_or(|ending| ending != "rs") || is_for_tests {
            continue;
        }
        names.retain(|name| name != "mod");
        let text = std::fs::read_to_string(entry.path()).unwrap().replace("\r\n", "\n");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        modules.push((names, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")));
    }
    modules
}

#[test]
fn a_layer_imports_only_from_those_below_it() {
    let import = Regex::new(r"\bcrate::(\w+)").unwrap();
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut checked = 0;
    for (module, code) in modules() {
        let Some(own) = rank(&module[0]) else { continue };
        for used in import.captures_iter(&code) {
            assert!(rank(&used[1]).is_none_or(|other| other <= own), "{} imports {}", module.join("::"), &used[1]);
            checked += 1;
        }
    }
    assert!(checked > 500, "only {checked} imports were found");
}

/// The sibling modules that each module of a folder uses, by name or through what the folder exports.
fn siblings_used(folder: &[&str]) -> BTreeMap<String, BTreeSet<String>> {
    let all = modules();
    let is_inside = |module: &[String]| module.len() >= folder.len() && module.iter().zip(folder).all(|(a, b)| a == b);
    let (_, index) = all.iter().find(|(module, _)| module.len() == folder.len() && is_inside(module)).unwrap();
    let (export, word) = (Regex::new(r"pub use (\w+)::([^;]+);").unwrap(), Regex::new(r"\w+").unwrap());
    let mut homes: BTreeMap<&str, &str> = BTreeMap::new();
    for found in export.captures_iter(index) {
        let (home, items) = (found.get(1).unwrap().as_str(), found.get(2).unwrap().as_str());
        homes.extend(word.find_iter(items).map(|item| (item.as_str(), home)));
    }
    let mut used: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, code) in all.iter().filter(|(module, _)| module.len() > folder.len() && is_inside(module)) {
        let relative = "super::".repeat(module.len() - folder.len());
        let import =
            Regex::new(&format!(r"[^:](?:{relative}|crate::{}::)(\w+|\{{[^}}]*\}})", folder.join("::"))).unwrap();
        let names = import.captures_iter(code).flat_map(|found| word.find_iter(found.get(1).unwrap().as_str()));
        let own = &module[folder.len()];
        let siblings = names.map(|name| homes.get(name.as_str()).copied().unwrap_or(name.as_str()));
        used.entry(own.clone()).or_default().extend(siblings.filter(|name| name != own).map(str::to_owned));
    }
    used
}

#[test]
fn no_folder_has_an_import_cycle() {
    let folders = [
        "text",
        "syntax",
        "permission",
        "effective",
        "model/body",
        "rules/change",
        "rules/prose",
        "analysis",
        "analysis/compare",
        "ide",
        "workspace",
        "workspace/git",
        "report",
        "lsp",
        "cli",
    ];
    let mut cycles = Vec::new();
    for folder in folders {
        let mut left = siblings_used(&Vec::from_iter(folder.split('/')));
        // Whatever uses nothing that is left, or is used by nothing that is, lies on no cycle.
        while let Some(free) = left.keys().find(|name| is_off_every_cycle(name, &left)).cloned() {
            left.remove(&free);
        }
        if !left.is_empty() {
            let edges = left.iter().map(|(name, used)| {
                format!("{name} → {:?}", Vec::from_iter(used.iter().filter(|other| left.contains_key(*other))))
            });
            cycles.push(format!("{folder}: {}", Vec::from_iter(edges).join("; ")));
        }
    }
    assert!(cycles.is_empty(), "{}", cycles.join("\n"));
}

fn is_off_every_cycle(name: &str, uses: &BTreeMap<String, BTreeSet<String>>) -> bool {
    uses[name].iter().all(|other| !uses.contains_key(other)) || uses.values().all(|others| !others.contains(name))
}
