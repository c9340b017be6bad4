//! Findings on a file that may have been written for another runtime than its profile's.

use crate::finding::{Category, Finding, Severity};
use crate::model::{File, Tree};
use crate::profile::{Fallback, is_annotation, runtimes};
use crate::rules::frontmatter::unknown_key;
use crate::text::path::{file_name, parent};

/// What rests on a guessed profile falls by a step, or to a note if the guess looks wrong.
pub fn weigh_as_guess(finding: &mut Finding, file: &File) {
    finding.withdraw_safe_fixes();
    // Where no runtime is known to look, the file may be a copy whose links count from elsewhere.
    if holds_in_any_runtime(finding) && finding.rule.category != Category::Dead {
        return;
    }
    let is_worth_a_warning = finding.severity == Severity::Error && is_plausible_guess(file);
    finding.severity = if is_worth_a_warning { Severity::Warning } else { Severity::Info };
    let id = file.profile().id;
    finding
        .add_sentence(&format!("The profile `{id}` is a guess: set the right one under `profiles` in `.agentmd.yaml`"));
}

/// A file that the guessed runtime would refuse was most likely written for another.
fn is_plausible_guess(file: &File) -> bool {
    // GitHub's agentic workflows are named like agents, and have keys of their own.
    let is_workflow = file.path.starts_with(".github/workflows/");
    let is_described = file.head.meant.entry("description").is_some();
    !is_workflow && is_described && file.effective().loads == Some(true)
}

/// Another program's own agents look much like a runtime's, but for a key or two.
pub fn why_likely_wrong(file: &File) -> Option<&'static str> {
    let is_foreign = |finding: &Finding| finding.rule.id == unknown_key::RULE.id && !is_annotation(&finding.subject);
    let is_wrong = file.effective().settings.placement.is_guess && file.head.findings.iter().any(is_foreign);
    is_wrong.then_some("the guessed runtime does not know one of the file's keys")
}

/// Other vendors' plugins have an `.mcp.json` too, in a form of their own. The root's is also the project's.
pub fn why_in_another_vendors_plugin(file: &File, tree: &Tree) -> Option<&'static str> {
    let folder = parent(&file.path);
    let is_servers_file = file_name(&file.path) == ".mcp.json" && file.head.meant.errors.is_empty();
    if !is_servers_file || folder.is_empty() || file.claim.plugin.is_some() {
        return None;
    }
    let mut names = tree.listed().children(folder).map(file_name);
    let is_plugin = names.any(|name| name.starts_with('.') && name.ends_with("-plugin") && name != ".claude-plugin");
    is_plugin.then_some("the folder is a plugin for another runtime")
}

/// Whether neither the file's place nor its keys say which runtime it was written for.
pub fn may_be_for_any_runtime(file: &File) -> bool {
    let (placement, meant) = (&file.effective().settings.placement, &file.head.meant);
    if !file.profile().runtime.is_product || placement.in_plugin || !file.head.is_read {
        return false;
    }
    let mut telling_keys =
        file.profile().keys.iter().filter(|key| matches!(key.default, Fallback::Required) || key.permission.is_some());
    let has_telling_key = telling_keys.any(|key| meant.entry(key.name).is_some());
    // No tool can read broken JSON, while each has its own idea of frontmatter.
    let is_broken_for_all = file.is_data() && !meant.errors.is_empty();
    placement.is_guess || (placement.is_common && !is_broken_for_all && !has_telling_key)
}

/// What only a runtime minds of which there is no other sign is no error, and is a note where another is in use
/// or the file is not even in its form.
pub fn weigh_by_use(findings: &mut [Finding], file: &File, tree: &Tree) {
    let home = file.profile().runtime;
    let is_at_stake = |finding: &Finding| finding.severity != Severity::Info && !holds_in_any_runtime(finding);
    if !findings.iter().any(is_at_stake) || tree.shows_use_of(home, file) {
        return;
    }
    let uses_another = runtimes().any(|runtime| runtime.is_product && tree.shows_use_of(runtime, file));
    let is_never_read = file.effective().settings.placement.unread.is_some();
    let most = if uses_another || is_never_read { Severity::Info } else { Severity::Warning };
    for finding in findings.iter_mut().filter(|finding| is_at_stake(finding) && finding.severity < most) {
        finding.severity = most;
        finding.add_sentence(&format!("Nothing else shows that {} is in use here", home.name));
        finding.withdraw_safe_fixes();
    }
}

fn holds_in_any_runtime(finding: &Finding) -> bool {
    matches!(finding.rule.category, Category::Secret | Category::Danger | Category::Dead | Category::Quality)
}
