//! Cline. Not run.

use super::prelude::*;

const SOURCE: &Evidence = &Evidence::new(Basis::Source, "cline/cline user-instruction-config-loader.ts at 21cb8d2");
const DOCUMENTED: &Evidence = &Evidence::new(Basis::Documented, "cline/cline cline-rules.mdx");

static RUNTIME: Runtime = Runtime {
    plain_files: &[PlainFile::own(".clinerules"), PlainFile::borrowed("AGENTS.md")],
    ..Runtime::new("cline", "Cline")
};

/// These subfolders hold no rules.
const OTHER_KINDS: [&str; 3] = ["workflows/", "skills/", "hooks/"];

fn rule_files(below: &str) -> Option<Result<(), Unread>> {
    if OTHER_KINDS.iter().any(|folder| below.starts_with(folder)) {
        return None;
    }
    Files::Nested(&[".md", ".txt"]).read(below)
}

pub static RULE: Profile = Profile {
    locations: &[Location::home(&[".clinerules", ".cline/rules"], Files::Custom(rule_files))],
    dialect: Dialect::UNKNOWN,
    keys: &[
        Key::new(
            "paths",
            Shape::Words(&Words::list(Refers::Globs(GlobStyle::Rooted))),
            "The files that it applies to.",
        )
        .default(Fallback::Unset("it is always on"))
        .evidence(DOCUMENTED)
        .role(Role::Scope)
        .mistaken_as(synonyms::GLOBS),
        Key::new("disabled", BOOL, "Turns the rule off.").default(Fallback::Bool(false)),
        Key::new("enabled", BOOL, "Turns the rule off if it is false.").default(Fallback::Bool(true)),
    ],
    grants,
    ..Profile::new("cline-rule", &RUNTIME, Kind::Rule, SOURCE)
};

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    if settings.value("disabled").is_true() || !settings.value("enabled").is_true() {
        return Grants { disabled: true, ..Grants::default() };
    }
    match settings.value("paths") {
        Value::Unset => Grants::activated(Activation::Always),
        paths => Grants::on_match(GlobStyle::Rooted, paths.texts()),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    fn read(path: &str, text: &str) -> (&'static str, Option<bool>) {
        let tree = Case::new(path, text).load().0.tree;
        let file = tree.get(path).unwrap();
        (file.profile().id, file.effective().loads)
    }

    #[test]
    fn a_switch_or_a_fault_turns_a_rule_off() {
        for keys in ["disabled: true", "enabled: false", "paths: [a"] {
            assert_eq!(read(".cline/rules/a.md", &format!("---\n{keys}\n---\nText\n")), ("cline-rule", Some(false)));
        }
        assert_eq!(read(".clinerules/a.md", "\u{feff}---\npaths: [a]\n---\nText\n"), ("cline-rule", Some(true)));
    }

    #[test]
    fn a_skill_is_no_rule() {
        let skill = "---\nname: a\ndescription: d\n---\nText\n";
        assert_eq!(read(".clinerules/skills/a/SKILL.md", skill), ("agent-skill", Some(true)));
    }
}
