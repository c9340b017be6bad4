//! Decides which fixes are safe.

use super::file::effective_of;
use super::intent::keeps_working;
use super::policy::Policy;
use crate::effective::{Alone, Effective, ResolveInput};
use crate::finding::{Finding, Fix};
use crate::model::File;
use crate::profile::memo::Memo;
use crate::profile::{Kind, Role};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::apply_edits;
use std::cell::OnceCell;
use std::sync::LazyLock;

/// Grading a fix parses the head again. Past this many bytes, a file's remaining fixes count as unsafe.
const GRADING_BYTES: usize = 256 * 1024;
/// So they do once this many pairs of a settings file's patterns have met, which takes a few tenths of a second.
const GRADING_PAIRS: usize = 1_000_000;
/// Enough for the file that is being typed in. Each holds a copy of its keys, for as long as the server runs.
const REMEMBERED_GRADES: usize = 16;

/// Withdraws `safe` from each fix after which the file would permit more, or work less often.
pub fn grade(findings: &mut [Finding], file: &File, policy: &Policy) {
    // After a fault such as an unescaped quote, the recovered values are only pieces of what was written.
    if file.is_data() && file.head.meant.errors.iter().any(|error| error.mend.is_none()) {
        return findings.iter_mut().for_each(Finding::withdraw_safe_fixes);
    }
    let grader = Grader { file, policy, unfixed: OnceCell::new() };
    let mut budget = GRADING_BYTES.max(2 * file.head.reach);
    let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
    for (graded, fix) in fixes.filter(|fix| fix.safe && is_in_head(fix, file)).enumerate() {
        let end = fix.edits.iter().map(|edit| edit.span.end).fold(file.head.reach, usize::max);
        // A file that starts to load also starts the commands in its body.
        let end = if file.effective().loads == Some(true) { end } else { file.text.len() };
        if end > budget || (graded > 0 && graded * grader.pairs_per_fix() > GRADING_PAIRS) {
            fix.safe = false;
            continue;
        }
        budget -= end;
        let effect = grader.effect_of(&apply_edits(&file.text[..end], &fix.edits));
        fix.safe = effect == Effect::Within;
        if effect == Effect::Widens {
            fix.title += " (widens permissions)";
        }
    }
}

pub fn is_in_head(fix: &Fix, file: &File) -> bool {
    fix.edits.iter().any(|edit| edit.span.start <= file.head.reach) && !file.profile().keys.is_empty()
}

/// Whether `fixed`, in the place of `file`, permits no more than it does.
pub fn keeps_within(file: &File, fixed: &str, policy: &Policy) -> bool {
    Grader { file, policy, unfixed: OnceCell::new() }.effect_of(fixed) == Effect::Within
}

#[derive(PartialEq)]
enum Effect {
    Within,
    Widens,
    StopsLoading,
    WorksLessOften,
}

struct Grader<'a> {
    file: &'a File,
    policy: &'a Policy,
    unfixed: OnceCell<Alone>,
}

impl Grader<'_> {
    fn unfixed(&self) -> &Alone {
        let file = self.file;
        self.unfixed.get_or_init(|| Alone::new(file.effective(), &file.path, &file.text, &file.head.meant))
    }

    fn pairs_per_fix(&self) -> usize {
        if self.file.kind() == Kind::Settings { self.unfixed().count_patterns().pow(2) } else { 0 }
    }

    fn effect_of(&self, fixed: &str) -> Effect {
        let Some((meant, after)) = effective_of(self.file, fixed, self.policy) else { return Effect::StopsLoading };
        let before = self.file.effective();
        if after.loads != Some(true) {
            return if before.loads == Some(true) { Effect::StopsLoading } else { Effect::Within };
        }
        // An agent that did nothing before may be brought to life only if it can do no harm.
        if before.loads != Some(true)
            && let Some(can) = after.grants.capabilities
            && (can.mutates() != Some(false) || can.mcp != Some(false))
        {
            return Effect::Widens;
        }
        if self.widens(&after, fixed, &meant) || self.widens_for_a_joint_reader(fixed, &meant) {
            return Effect::Widens;
        }
        if keeps_working(before, &after) { Effect::Within } else { Effect::WorksLessOften }
    }

    /// A name that one owner of a folder ignores may be a tool to the other.
    fn widens_for_a_joint_reader(&self, fixed: &str, meant: &Frontmatter) -> bool {
        let (file, path, accepted) = (self.file, self.file.path.as_str(), &self.policy.accepted);
        let detections = file.claim.readers.iter().filter(|reader| reader.placement.is_joint);
        let mut readers = detections.zip(file.joint_readers()).filter(|(_, before)| before.loads == Some(true));
        readers.any(|(detection, before)| {
            let after = Effective::of(ResolveInput { path, text: fixed, meant, detection, accepted });
            let unfixed = Alone::new(before, path, &file.text, &file.head.meant);
            !unfixed.widenings(&Alone::new(&after, path, fixed, meant)).is_empty()
        })
    }

    /// The answer for an agent is remembered, since each keystroke in its description or body asks the same again.
    fn widens(&self, after: &Effective, fixed: &str, meant: &Frontmatter) -> bool {
        static KNOWN: LazyLock<Memo<String, bool, REMEMBERED_GRADES>> = LazyLock::new(Memo::default);
        let file = self.file;
        let compare = || !self.unfixed().widenings(&Alone::new(after, &file.path, fixed, meant)).is_empty();
        if file.kind() != Kind::Agent || file.is_data() || file.effective().loads != Some(true) {
            return compare();
        }
        let (was, is) = (terms(file.effective(), &file.head.meant, &file.text), terms(after, meant, fixed));
        KNOWN.get_or([file.path.as_str(), &was, &is].join("\0"), compare)
    }
}

/// All that an agent's permissions follow from: each key but the description, as it is written and as it applies.
fn terms(agent: &Effective, meant: &Frontmatter, text: &str) -> String {
    let mut terms = format!("{} {}", agent.profile.id, agent.settings.placement.in_plugin);
    let is_description = |name: &str| agent.profile.key(name).is_some_and(|key| key.role == Role::Description);
    for entry in meant.entries.iter().filter(|entry| !is_description(&entry.key)) {
        terms.extend(["\0", entry.span().of(text)]);
    }
    for setting in
        agent.settings.all().filter(|setting| setting.span.is_some() && setting.key.role != Role::Description)
    {
        terms += &format!("\0{:?} {}", setting.origin, setting.value);
    }
    terms
}

#[cfg(test)]
mod tests {
    use crate::analysis::fix::{Fixes, fixed_text};
    use crate::rules::settings::invalid_syntax;
    use crate::testing::Case;

    #[test]
    fn a_remembered_grade_holds_only_for_the_same_keys() {
        let rule = crate::rules::all().find(|rule| rule.id == "invalid-value").unwrap();
        let is_safe_with = |tools: &str| {
            let text = format!("---\nname: a\ndescription: d\ntools: {tools}\nmemory: projekt\n---\nText\n");
            Case::new(".claude/agents/a.md", &text).findings(rule)[0].fixes[0].safe
        };
        // A memory brings the tools for reading and writing it.
        assert!(is_safe_with("Read, Write, Edit"));
        assert!(!is_safe_with("Read"));
    }

    #[test]
    fn no_safe_fix_gives_a_tool_to_the_other_owner_of_a_folder() {
        let case = crate::testing::COPILOT.with("tools: [grep_search, read]");
        let (project, policy) = case.load();
        let fixed = |allowed| fixed_text(project.tree.get(&case.path).unwrap(), &project.tree, &policy, allowed);
        assert_eq!(fixed(Fixes::Safe), None);
        assert!(fixed(Fixes::All).unwrap().0.contains("[grep, read]"));
    }

    #[test]
    fn no_safe_fix_starts_the_hooks_or_servers_of_a_plugin() {
        let hooks =
            |event| format!(r#"{{"hooks": {{"{event}": [{{"hooks": [{{"type": "command", "command": "a"}}]}}]}},}}"#);
        let claude = ("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#);
        let gemini = ("p/gemini-extension.json", r#"{"name": "p", "version": "1.0.0"}"#);
        for ((manifest, its_text), path, text) in [
            (claude, "p/hooks/hooks.json", hooks("Stop")),
            (claude, "p/.mcp.json", r#"{"db": {"command": "db"},}"#.to_owned()),
            (gemini, "p/hooks/hooks.json", hooks("SessionStart")),
        ] {
            Case::new(path, &text).and(manifest, its_text).finds(&invalid_syntax::RULE).fixed_unsafely("\"command\"");
        }
    }

    #[test]
    fn no_safe_fix_edits_the_pieces_of_a_string_with_unescaped_quotes() {
        let case = Case::new(".claude/settings.json", r#"{"permissions": {"deny": ["Bash(echo "hi")"]}}"#);
        let (project, policy) = case.load();
        let file = project.tree.get(&case.path).unwrap();
        assert_eq!(fixed_text(file, &project.tree, &policy, Fixes::Safe), None);
    }
}
