//! Findings that matter less because of who really reads the file.

use crate::analysis::policy::Policy;
use crate::finding::{Category, Finding, Rule, Severity};
use crate::model::{File, Tree};
use crate::profile::{Kind, Runtime, is_annotation, is_key_somewhere, plain};
use crate::rules::frontmatter::{
    always_applies, ignored_restriction, ineffective_key, invalid_value, invalid_yaml, missing_frontmatter,
    missing_key, misspelt_key, portability, tool_wildcard, unknown_key, unknown_tool, unsupported_key,
};
use crate::rules::settings::invalid_syntax;
use crate::text::line_around;
use crate::text::path::file_name;

/// Whether it says that a rule, or a text without frontmatter, does not load by itself.
pub fn is_about_attaching(finding: &Finding, file: &File) -> bool {
    let is_dropped_rule = file.kind() == Kind::Rule && file.effective().loads == Some(false);
    if is_dropped_rule && finding.rule.id == missing_key::RULE.id {
        return true;
    }
    let is_left_out = file.kind() == Kind::Rule || file.effective().loads == Some(false);
    let is_bare = file.head.meant.fences.is_none() && !file.first_line().of(&file.text).contains("+++");
    let is_on_scope = [missing_frontmatter::RULE.id, always_applies::RULE.id].contains(&finding.rule.id);
    is_left_out && is_bare && is_on_scope
}

pub fn why_read_on_demand(file: &File, tree: &Tree) -> Option<&'static str> {
    if tree.is_named_by_another(file) { Some("another file sends the agent to this one") } else { None }
}

/// It may be a draft, or an agent for another runtime.
pub fn why_left_out_of_its_plugin(file: &File) -> Option<&'static str> {
    let is_left_out = file.effective().settings.placement.is_left_out_of_plugin();
    is_left_out.then_some("the plugin's manifest does not list the file")
}

/// An empty agent that loads has every tool, so that one is no mere placeholder.
pub fn why_a_placeholder(file: &File) -> Option<&'static str> {
    let is_live_agent = file.kind() == Kind::Agent && file.effective().loads == Some(true);
    let is_empty = !file.is_data() && file.body.blank && file.body_start == 0;
    (is_empty && !is_live_agent).then_some("the file is empty")
}

/// Whether `{{SERVER}}` breaks its line, as it does until a setup script has filled it in.
pub fn is_about_a_slot(finding: &Finding, file: &File) -> bool {
    let is_of = |rules: [&Rule; 2]| rules.iter().any(|rule| rule.id == finding.rule.id);
    let is_on_syntax = is_of([&invalid_syntax::RULE, &invalid_yaml::RULE]);
    let is_on_list = is_of([&tool_wildcard::RULE, &unknown_tool::RULE]);
    let is_on_value = is_of([&ineffective_key::RULE, &invalid_value::RULE]);
    let Some(span) = finding.span.filter(|_| is_on_syntax || is_on_list || is_on_value) else { return false };
    let line = line_around(&file.text, span.start).of(&file.text);
    // Between quotes a slot breaks nothing, so the fault there is another.
    let breaks_syntax = is_on_syntax && !line.contains(['"', '\'']);
    let breaks_list = is_on_list && span.of(&file.text).contains(['[', '{']);
    let value = line.split_once(':').map_or("", |(_, value)| value.trim_matches([' ', '"', '\'', ',']));
    let is_the_value = is_on_value && value.starts_with("{{") && value.ends_with("}}");
    if !breaks_syntax && !breaks_list && !is_the_value {
        return false;
    }
    let mut names = line.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
    names.any(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}

pub fn may_suit_another_reader(finding: &Finding) -> bool {
    let rules = [
        &ignored_restriction::RULE,
        &ineffective_key::RULE,
        &missing_frontmatter::RULE,
        &unknown_key::RULE,
        &unsupported_key::RULE,
    ];
    finding.severity == Severity::Warning && rules.iter().any(|rule| rule.id == finding.rule.id)
}

/// A link's or a copy's text may have its keys, or lack them, for another runtime that loads it too.
pub fn why_shared(file: &File, tree: &Tree) -> Option<&'static str> {
    const COPIES_TRIED: usize = 8;
    let is_other = |alias: &File| alias.profile().runtime.id != file.profile().runtime.id;
    let links = file.link.iter().flat_map(|target| tree.aliases(target));
    let kinds = [Kind::Skill, Kind::Command];
    let named = |name| kinds.into_iter().flat_map(move |kind| tree.named(kind, name).take(COPIES_TRIED));
    let namesakes = file.name().into_iter().flat_map(named);
    let mut readers = links.chain(namesakes.filter(|copy| copy.text == file.text));
    if readers.any(|reader| is_other(reader) && reader.effective().loads == Some(true)) {
        Some("another runtime reads the same text")
    } else {
        None
    }
}

/// Whether it says that a skill in the folder that runtimes share departs from what all of them accept.
pub fn is_about_the_specification(finding: &Finding, file: &File) -> bool {
    let is_shared_skill = file.kind() == Kind::Skill && !file.profile().runtime.is_product;
    let is_refused = file.effective().loads == Some(false)
        && finding.rule.category == Category::Frontmatter
        && finding.rule.id != misspelt_key::RULE.id;
    is_shared_skill && (is_refused || finding.rule.id == portability::RULE.id)
}

/// Runtimes are more lenient than the specification, each in its own way.
pub fn why_loaded_anyway(file: &File, tree: &Tree) -> Option<&'static str> {
    let readers = file.claim.readers.iter().zip(file.readers());
    let in_use = readers.filter(|(reader, _)| tree.hints_at_use_of(reader.profile.runtime, file));
    let mut outcomes: Vec<Option<bool>> = in_use.map(|(_, reading)| reading.loads).collect();
    let links = tree.aliases(file.source()).filter(|alias| alias.profile().runtime.is_product);
    outcomes.extend(links.map(|link| link.effective().loads));
    let all_load_it = !outcomes.is_empty() && outcomes.iter().all(|loads| *loads == Some(true));
    if all_load_it { Some("every runtime that is in use here loads it") } else { None }
}

pub fn is_for_another_runtime(file: &File, policy: &Policy) -> bool {
    if policy.runtimes.is_empty() {
        return false;
    }
    let is_listed = |runtime: &Runtime| policy.runtimes.contains(&runtime.id);
    // Nearly every runtime reads `AGENTS.md`, also those that are not known to.
    if file.kind() == Kind::Instructions && file_name(&file.path) != "AGENTS.md" {
        let readers: Vec<&Runtime> = plain::readers(&file.path).collect();
        return !readers.is_empty() && !readers.into_iter().any(is_listed);
    }
    let home = file.profile().runtime;
    let has_listed_reader = file.claim.readers.iter().any(|reader| is_listed(reader.profile.runtime));
    // A specification stands for no one product, so `runtimes` cannot leave it out.
    let is_a_vendors = home.is_product || file.profile().has_unknown_keys();
    is_a_vendors && !is_listed(home) && !has_listed_reader
}

/// A file outside every runtime's folder, with several keys that none of them has.
pub fn why_for_its_own_loader(file: &File) -> Option<&'static str> {
    const OWN_KEYS: usize = 2;
    let placement = &file.effective().settings.placement;
    let is_loose_skill =
        file.kind() == Kind::Skill && !file.profile().runtime.is_product && placement.folder.is_empty();
    if !(is_loose_skill || placement.is_guess) || !file.head.meant.errors.is_empty() {
        return None;
    }
    let is_unheard_of = |key: &str| !is_annotation(key) && !is_key_somewhere(key);
    let unknown = file.head.findings.iter().filter(|finding| finding.rule.id == unknown_key::RULE.id);
    let mut own = unknown.filter(|finding| is_unheard_of(&finding.subject));
    own.nth(OWN_KEYS - 1).map(|_| "its keys are those of a loader of the project's own")
}

/// A plan or a record beside the instructions orders nothing.
pub fn why_only_a_record(file: &File, tree: &Tree) -> Option<&'static str> {
    let is_record = matches!(file.path.split('/').nth(1), Some("plans" | "specs" | "reports"));
    let is_unloaded =
        file.claim.is_material && is_record && tree.loadings(file).is_empty() && !tree.is_named_by_another(file);
    if is_unloaded { Some("no runtime loads the file") } else { None }
}
