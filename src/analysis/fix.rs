//! Applies fixes until none is left.

pub use super::safety::keeps_within;

use super::policy::Policy;
use super::safety::is_in_head;
use super::{Input, analyze, findings};
use crate::finding::Fix;
use crate::model::{File, Tree};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::duplicates;
use crate::text::{Span, apply_edits};
use std::collections::BTreeSet;

const MAX_ROUNDS: usize = 32;

/// Which fixes may be applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fixes {
    Safe,
    All,
}

/// The text with every fix applied that needs no choice, and their number. `None` if there is none.
pub fn fixed_text(file: &File, tree: &Tree, policy: &Policy, allowed: Fixes) -> Option<(String, usize)> {
    let (mut latest, mut applied): (Option<File>, usize) = (None, 0);
    for _ in 0..MAX_ROUNDS {
        let current = latest.as_ref().unwrap_or(file);
        let found = findings(current, tree, policy);
        let active = found.iter().filter(|finding| policy.suppression_of(finding.rule, Some(&file.path)).is_none());
        let wanted = active
            .filter_map(|finding| finding.fixes.first())
            .filter(|fix| !fix.is_option && (fix.safe || allowed == Fixes::All));
        let mut batch = compatible(wanted, current);
        let apply = |batch: &[&Fix]| apply_edits(&current.text, batch.iter().flat_map(|fix| &fix.edits));
        let mut text = apply(&batch);
        // Fixes that are safe one by one can widen together.
        let widens = || allowed == Fixes::Safe && !keeps_within(current, &text, policy);
        if batch.len() > 1 && (repeats_a_key(current, &text) || widens()) {
            batch.truncate(1);
            text = apply(&batch);
        }
        let input =
            Input { path: file.path.clone(), text: Ok(text), link: file.link.clone(), claim: file.claim.clone() };
        let next = analyze(input, policy, Some(current)).filter(|next| next.head.is_read && next.text != current.text);
        let Some(next) = next else { break };
        applied += batch.len();
        latest = Some(next);
    }
    latest.map(|file| (file.text, applied))
}

/// Two fixes may each add the map that their keys belong in, and then only the last one would count.
fn repeats_a_key(file: &File, fixed: &str) -> bool {
    if !file.is_data() {
        return false;
    }
    let (before, after) = (&file.head.meant, Frontmatter::read(fixed, file.claim.format()));
    // In TOML a repeated key is a syntax error.
    after.errors.len() > before.errors.len() || duplicates(&after.entries).len() > duplicates(&before.entries).len()
}

/// As many fixes as can be applied together.
fn compatible<'a>(fixes: impl Iterator<Item = &'a Fix>, file: &File) -> Vec<&'a Fix> {
    let mut taken: BTreeSet<Span> = BTreeSet::new();
    let mut written = BTreeSet::new();
    let mut batch = Vec::new();
    for fix in fixes {
        let meets_taken = |span: Span| {
            taken.range(..=Span::new(span.end, usize::MAX)).next_back().is_some_and(|other| other.meets(span))
        };
        // Two misspellings of one key must not both be renamed.
        let renames = is_in_head(fix, file) && fix.edits.iter().any(|edit| file.profile().key(&edit.text).is_some());
        if !fix.edits.iter().any(|edit| meets_taken(edit.span)) && (!renames || written.insert(&fix.edits[0].text)) {
            taken.extend(fix.edits.iter().map(|edit| edit.span));
            batch.push(fix);
        }
    }
    batch
}

#[cfg(test)]
mod tests {
    use super::{Fixes, fixed_text};
    use crate::testing::Case;
    use serde_json::{Value, json};

    #[test]
    fn a_key_is_not_both_renamed_and_moved_into_one_place() {
        let path = ".codex/config.toml";
        let text = "sandbox-mode = 'read-only'\n[mcp_servers.a]\ncommand = 'x'\nsandbox_mode = 'read-only'\n";
        let (project, policy) = Case::new(path, text).load();
        let (fixed, _) = fixed_text(project.tree.get(path).unwrap(), &project.tree, &policy, Fixes::All).unwrap();
        assert!(fixed.starts_with("sandbox_mode = 'read-only'\n[mcp_servers.a]"), "{fixed}");
    }

    #[test]
    fn keys_that_move_into_a_new_map_share_it() {
        for (path, text, expected) in [
            (
                ".claude/settings.json",
                r#"{"deny": ["Read(.env)"], "ask": ["Bash"]}"#,
                json!({"permissions": {"deny": ["Read(.env)"], "ask": ["Bash"]}}),
            ),
            (
                ".gemini/settings.json",
                r#"{"excludeTools": ["web_fetch"], "sandbox": true}"#,
                json!({"tools": {"exclude": ["web_fetch"], "sandbox": true}}),
            ),
        ] {
            let (project, policy) = Case::new(path, text).load();
            let (fixed, _) = fixed_text(project.tree.get(path).unwrap(), &project.tree, &policy, Fixes::All).unwrap();
            assert_eq!(serde_json::from_str::<Value>(&fixed).unwrap(), expected, "{fixed}");
        }
    }
}
