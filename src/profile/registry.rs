use super::runtimes::*;
use super::{Profile, Runtime, Vocabulary, plain};

pub static PROFILES: &[&Profile] = &[
    &agent_md::AGENT,
    &agent_skill::SKILL,
    &antigravity::AGENT,
    &antigravity::RULE,
    &antigravity::SKILL,
    &antigravity::WORKFLOW,
    &claude::AGENT,
    &claude::PLUGIN_AGENT,
    &claude::SKILL,
    &claude::COMMAND,
    &claude::RULE,
    &claude::SETTINGS,
    &claude::MCP,
    &claude::PLUGIN_HOOKS,
    &claude::MANIFEST,
    &claude::PLUGIN_SETTINGS,
    &claude::STATE,
    &cline::RULE,
    &codex::AGENT,
    &codex::SKILL,
    &codex::CONFIG,
    &codex::RULES,
    &codex::HOOKS_FILE,
    &copilot::AGENT,
    &copilot::INSTRUCTIONS,
    &copilot::PROMPT,
    &copilot::SKILL,
    &copilot::HOOKS,
    &cursor::AGENT,
    &cursor::RULE,
    &cursor::SKILL,
    &cursor::MCP,
    &cursor::HOOKS,
    &cursor::CLI,
    &devin::SKILL,
    &gemini::AGENT,
    &gemini::COMMAND,
    &gemini::SKILL,
    &gemini::SETTINGS,
    &gemini::POLICY,
    &gemini::EXTENSION,
    &gemini::EXTENSION_HOOKS,
    &kiro::STEERING,
    &kiro::AGENT,
    &kiro::MCP,
    &opencode::AGENT,
    &opencode::COMMAND,
    &opencode::SKILL,
    &opencode::CONFIG,
    &unknown::AGENT,
    &copilot::vscode::AGENT,
    &copilot::vscode_settings::SETTINGS,
    &copilot::vscode_settings::MCP,
    &windsurf::RULE,
    &plain::INSTRUCTIONS,
];

pub fn by_id(id: &str) -> Option<&'static Profile> {
    PROFILES.iter().copied().find(|profile| profile.id == id)
}

/// Each runtime once. Its profiles stand together in the list.
pub fn runtimes() -> impl Iterator<Item = &'static Runtime> {
    PROFILES.chunk_by(|a, b| a.runtime.id == b.runtime.id).map(|profiles| profiles[0].runtime)
}

/// Each profile's names for tools.
pub fn vocabularies() -> impl Iterator<Item = &'static Vocabulary> {
    PROFILES.iter().filter_map(|profile| profile.vocabulary)
}

/// Whether some profile has a key of this name.
pub fn is_key_somewhere(name: &str) -> bool {
    PROFILES.iter().any(|profile| profile.key(name).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{Basis, Fallback, Shape};
    use crate::syntax::yaml;
    use crate::text::spelling::fold;

    #[test]
    fn every_profile_has_evidence_and_its_own_id() {
        for profile in PROFILES {
            assert!(profile.evidence.basis > Basis::Unknown && !profile.evidence.source.is_empty(), "{}", profile.id);
            assert_eq!(PROFILES.iter().filter(|other| other.id == profile.id).count(), 1);
        }
        assert!(runtimes().all(|runtime| runtimes().filter(|other| other.id == runtime.id).count() == 1));
    }

    #[test]
    fn defaults_and_translations_fit_their_shapes() {
        for (profile, key) in PROFILES.iter().flat_map(|profile| profile.keys.iter().map(move |key| (profile, key))) {
            let is_literal = matches!(key.default, Fallback::Bool(_) | Fallback::Number(_) | Fallback::Text(_));
            let default = if is_literal { Some(key.default.value("").to_string()) } else { None };
            for value in default.iter().map(String::as_str).chain(key.translations.iter().map(|known| known.meant)) {
                let node = yaml::parse(value, &|at| at).unwrap();
                let shape = key.shape.for_node(&node);
                let fits = matches!(shape, Shape::Words(_)) || shape.read_whole(&node).is_some();
                assert!(fits, "{}: {} cannot be {value}", profile.id, key.name);
            }
        }
    }

    #[test]
    fn no_name_or_synonym_belongs_to_two_keys() {
        for profile in PROFILES {
            for (index, key) in profile.keys.iter().enumerate() {
                for other in &profile.keys[index + 1..] {
                    assert_ne!(fold(key.name), fold(other.name), "{}", profile.id);
                    let shared = key.mistaken_as.iter().find(|synonym| other.mistaken_as.contains(synonym));
                    assert_eq!(shared, None, "{}: {} and {}", profile.id, key.name, other.name);
                }
            }
        }
    }
}
