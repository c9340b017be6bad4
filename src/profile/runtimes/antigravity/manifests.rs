//! The files that tell Antigravity about plugins, and about further folders of rules, skills and agents.

use super::super::prelude::*;
use crate::text::path::parent;
use serde_json::Value as Json;
use std::path::Path;

const PLUGIN_FOLDERS: [&str; 5] =
    [".agents/plugins", ".agent/plugins", "_agents/plugins", "_agent/plugins", ".gemini/config/plugins"];

pub const ALL: &[Manifest] = &[
    Manifest { path: "plugin.json", declares: plugin },
    Manifest { path: ".agents/rules.json", declares: |_, manifest| folders(Kind::Rule, manifest) },
    Manifest { path: ".agents/skills.json", declares: |_, manifest| folders(Kind::Skill, manifest) },
    Manifest { path: ".agents/agents.json", declares: |_, manifest| folders(Kind::Agent, manifest) },
];

fn plugin(folder: &str, manifest: &Json) -> Vec<Declared> {
    let names_vendor = manifest["$schema"].as_str().is_some_and(|url| url.contains("antigravity.google"));
    let is_installed = PLUGIN_FOLDERS.iter().any(|plugins| Path::new(parent(folder)).ends_with(plugins));
    if names_vendor || is_installed { vec![Declared::Plugin(".".into())] } else { Vec::new() }
}

fn folders(kind: Kind, manifest: &Json) -> Vec<Declared> {
    let mut declared = Vec::new();
    for entry in manifest["entries"].as_array().into_iter().flatten() {
        let Some(path) = entry["path"].as_str().filter(|path| !path.starts_with(['~', '/'])) else { continue };
        let names = |key: &str| {
            entry[key].as_array().into_iter().flatten().filter_map(Json::as_str).map(str::to_owned).collect()
        };
        let folder = FurtherFolder { kind, only: names("include_only"), except: names("exclude") };
        declared.push(Declared::Further(path.to_owned(), folder));
    }
    // An inherited manifest, or one that cannot be read, may list any subfolder.
    if manifest.is_null() || manifest["inherits"].as_array().is_some_and(|others| !others.is_empty()) {
        declared.push(Declared::MoreElsewhere(kind));
    }
    declared
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    const RULE: &str = "---\ntrigger: always_on\n---\nText\n";

    fn loaded(manifest: &str) -> Vec<String> {
        let mut case = Case::new(".agents/rules.json", manifest);
        for path in [
            ".agents/rules/web/css.md",
            ".agents/rules/api/rest.md",
            "policy/draft.md",
            "policy/sec.md",
            "policy/a/b.md",
        ] {
            case = case.and(path, RULE);
        }
        let tree = case.load().0.tree;
        let rules = tree.files().filter(|file| file.profile().id == "antigravity-rule");
        rules.filter(|file| file.effective().loads == Some(true)).map(|file| file.path.clone()).collect()
    }

    #[test]
    fn a_listed_folder_is_read_one_level_deep() {
        let manifest = r#"{"entries": [{"path": ".agents/rules/web"}, {"path": "policy", "exclude": ["draft"]}]}"#;
        assert_eq!(loaded(manifest), [".agents/rules/web/css.md", "policy/sec.md"]);
        assert_eq!(loaded(r#"{"entries": [{"path": "policy", "include_only": ["draft.md"]}]}"#), ["policy/draft.md"]);
    }

    #[test]
    fn an_inherited_manifest_may_list_a_subfolder() {
        let unread = crate::rules::all().find(|rule| rule.id == "unread-file").unwrap();
        let rule = Case::new(".agents/rules/web/css.md", RULE);
        rule.finds(unread).error("---", "subfolders");
        rule.and(".agents/rules.json", r#"{"inherits": [{"path": "../team/rules.json"}]}"#)
            .finds(unread)
            .info("---", "inherits");
    }

    #[test]
    fn only_a_whole_folder_name_makes_an_installed_plugin() {
        let manifest = serde_json::json!({ "name": "p" });
        assert_eq!(super::plugin("web/_agents/plugins/p", &manifest).len(), 1);
        assert!(super::plugin("my_agents/plugins/p", &manifest).is_empty());
    }
}
