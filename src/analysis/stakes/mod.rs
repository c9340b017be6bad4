//! Lowers findings where less is at stake than their rule supposes, or where less is certain.

mod generated;
mod guess;
mod intent;
mod pages;
mod readers;
#[cfg(test)]
mod tests;

use super::policy::Policy;
use crate::finding::{Category, Finding, Severity};
use crate::model::{File, Tree};
use crate::profile::Sample;
use crate::rules::frontmatter::{
    byte_order_mark, duplicate_key, ignored_restriction, implied_tools, invalid_yaml, misplaced_fence,
    missing_frontmatter, missing_key,
};
use crate::rules::{
    input::not_utf8,
    installed,
    workspace::{read_only_claim, unread_file},
};
use crate::syntax::node::Entry;
use crate::text::Span;
use std::cell::LazyCell;

pub fn weigh(findings: &mut [Finding], file: &File, tree: &Tree, policy: &Policy) {
    if findings.is_empty() {
        return;
    }
    if file.effective().settings.placement.is_guess {
        findings.iter_mut().for_each(|finding| guess::weigh_as_guess(finding, file));
    }
    if guess::may_be_for_any_runtime(file) {
        guess::weigh_by_use(findings, file, tree);
    }
    lower(findings, is_for_the_original, || installed::why_not_edited(file, tree));
    lower(findings, |finding| is_warning_or_unread(finding, file), || installed::why_set_aside(file, tree));
    lower(findings, is_warning_on_no_restriction, || installed::why_collected(file, tree));
    lower(findings, is_small_fault, || installed::why_likely_kept_elsewhere(file, tree));
    lower(findings, |finding| readers::is_about_attaching(finding, file), || readers::why_read_on_demand(file, tree));
    lower(findings, readers::may_suit_another_reader, || readers::why_shared(file, tree));
    lower(
        findings,
        |finding| readers::is_about_the_specification(finding, file),
        || readers::why_loaded_anyway(file, tree),
    );
    lower(findings, is_warning_for_the_original, || readers::why_for_its_own_loader(file));
    lower(findings, is_warning_for_the_original, || guess::why_likely_wrong(file));
    lower(findings, is_about_frontmatter, || guess::why_in_another_vendors_plugin(file, tree));
    lower(findings, is_about_frontmatter, || readers::why_left_out_of_its_plugin(file));
    lower(findings, intent::is_about_own_servers, || intent::why_inherited_anyway(file, tree));
    lower(findings, |finding| intent::is_about_a_skills_agent(finding, file), || intent::why_started_by_hand(file));
    lower_in_generated_parts(findings, file);
    lower(findings, is_dangerous, || readers::why_only_a_record(file, tree));
    lower(findings, is_about_frontmatter, || readers::why_a_placeholder(file));
    lower(
        findings,
        |finding| readers::is_about_a_slot(finding, file),
        || Some("the line has a template's slot to fill"),
    );
    lower(
        findings,
        |finding| [missing_frontmatter::RULE.id, missing_key::RULE.id].contains(&finding.rule.id),
        || pages::why_not_meant_to_load(file, tree),
    );
    lower(findings, |finding| finding.rule.id == implied_tools::RULE.id, || intent::why_meant_to_write(file, tree));
    for entry in &file.head.meant.entries {
        let Some(why) = (file.profile().why_for_later_version)(entry) else { continue };
        lower(findings, |finding| is_about_entry(finding, entry), || Some(why));
    }
    // A plan or a record that cannot be decoded is no part of any prompt.
    if file.claim.is_material {
        for finding in findings.iter_mut().filter(|finding| finding.rule.id == not_utf8::RULE.id) {
            finding.severity = Severity::Info;
        }
    }
    if let Some(why) = why_only_notes(file, policy) {
        for finding in findings.iter_mut() {
            if finding.severity != Severity::Info {
                finding.make_note(why);
            }
            finding.withdraw_safe_fixes();
        }
    }
}

/// Makes notes of the errors and warnings at stake, if there is a reason. That is looked for only when there are any.
fn lower(findings: &mut [Finding], is_at_stake: impl Fn(&Finding) -> bool, why: impl FnOnce() -> Option<&'static str>) {
    let is_loud_and_at_stake = |finding: &Finding| finding.severity != Severity::Info && is_at_stake(finding);
    if !findings.iter().any(is_loud_and_at_stake) {
        return;
    }
    let Some(why) = why() else { return };
    for finding in findings.iter_mut().filter(|finding| is_loud_and_at_stake(finding)) {
        finding.make_note(why);
        finding.withdraw_safe_fixes();
    }
}

fn lower_in_generated_parts(findings: &mut [Finding], file: &File) {
    let parts = LazyCell::new(|| generated::parts(&file.text));
    let is_generated = |span: Span| {
        let next = parts.partition_point(|part| part.end <= span.start);
        parts.get(next).is_some_and(|part| part.start <= span.start)
    };
    let is_dead_there = |it: &Finding| it.rule.category == Category::Dead && it.span.is_some_and(is_generated);
    lower(findings, is_dead_there, || Some("a program writes this part of the file"));
}

/// A secret or a dangerous command does harm in a copy too.
fn is_for_the_original(finding: &Finding) -> bool {
    !matches!(finding.rule.category, Category::Secret | Category::Danger)
}

fn is_warning_for_the_original(finding: &Finding) -> bool {
    finding.severity == Severity::Warning && is_for_the_original(finding)
}

fn is_warning_on_no_restriction(finding: &Finding) -> bool {
    let on_restrictions = [ignored_restriction::RULE.id, read_only_claim::RULE.id];
    is_warning_for_the_original(finding) && !on_restrictions.contains(&finding.rule.id)
}

/// Other errors may say that a file which loads has lost a restriction.
fn is_warning_or_unread(finding: &Finding, file: &File) -> bool {
    let is_unread = finding.rule.id == unread_file::RULE.id && !file.is_data();
    is_warning_for_the_original(finding) || (is_unread && finding.severity == Severity::Error)
}

fn is_about_entry(finding: &Finding, entry: &Entry) -> bool {
    let is_on_its_key = finding.span.is_some_and(|span| span.meets(entry.key_span));
    is_on_its_key && is_about_frontmatter(finding) && finding.rule.id != duplicate_key::RULE.id
}

fn is_about_frontmatter(finding: &Finding) -> bool {
    finding.rule.category == Category::Frontmatter
}

fn is_dangerous(finding: &Finding) -> bool {
    finding.rule.category == Category::Danger
}

/// Whether the file still does its work, with the frontmatter that it was given.
fn is_small_fault(finding: &Finding) -> bool {
    let on_loading =
        [&byte_order_mark::RULE, &duplicate_key::RULE, &invalid_yaml::RULE, &misplaced_fence::RULE, &unread_file::RULE];
    let is_on_loading = on_loading.iter().any(|rule| rule.id == finding.rule.id);
    is_warning_for_the_original(finding) && !is_on_loading
}

fn why_only_notes(file: &File, policy: &Policy) -> Option<&'static str> {
    match file.effective().settings.placement.sample {
        Some(Sample::Exhibit) => Some("the file lies among fixtures or samples"),
        Some(Sample::Form) => Some("the file is named as a template, or is archived"),
        None if readers::is_for_another_runtime(file, policy) => Some("`runtimes` lists none of the file's readers"),
        None => None,
    }
}
