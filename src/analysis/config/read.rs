//! Turns the text of a configuration into plain data.

use super::check::{ConfigFault, faults, whole_number};
use super::keys::SETTINGS;
use super::names::Names;
use crate::analysis::policy::{CONFIG_FILE, FailOn, Limit, PathPattern, Policy, Suppression};
use crate::effective::Accepted;
use crate::finding::Severity;
use crate::permission::Decision;
use crate::profile::{self, Profile};
use crate::syntax::node::{Entry, Node};
use crate::syntax::yaml;
use crate::text::Span;
use clap::ValueEnum;

/// `today` is in UTC, as `YYYY-MM-DD`. An error holds at least one fault.
pub fn parse(text: &str, today: &str) -> Result<Policy, Vec<ConfigFault>> {
    let root = yaml::parse(text, &|at| at).map_err(|error| vec![ConfigFault::new(error.span, error.message)])?;
    if root.is_null() {
        return Ok(Policy::default());
    }
    let found = faults(&root, &SETTINGS);
    if !found.is_empty() {
        return Err(found);
    }
    let settings = Checked(&root);
    Ok(Policy {
        exclude: settings.globs("exclude"),
        profiles: settings.entries("profiles").iter().filter_map(profile_by_glob).collect(),
        severities: settings.entries("rules").iter().filter_map(severity_by_rule).collect(),
        accepted: Accepted { keys: settings.texts("extra_keys"), tools: settings.texts("extra_tools") }.into(),
        runtimes: settings.texts("runtimes").iter().filter_map(|name| Names::Runtime.find(name)).collect(),
        suppressions: settings.items("suppressions").iter().filter_map(|item| suppression(item, today)).collect(),
        limits: settings.items("policy").iter().filter_map(limit).collect(),
        fail_under: settings.number("fail_under"),
        fail_on: settings.value("fail_on").map(reasons_to_fail),
        max_drop: settings.number("max_drop"),
        fail_on_new_errors: settings.value("fail_on_new_errors").and_then(Node::boolean),
        sources: Vec::new(),
    })
}

/// A map without faults, so that each value has its key's shape.
struct Checked<'a>(&'a Node);

impl<'a> Checked<'a> {
    fn entry(&self, key: &str) -> Option<&'a Entry> {
        self.0.map()?.iter().find(|entry| entry.key == key)
    }

    /// A key without a value counts as left out.
    fn value(&self, key: &str) -> Option<&'a Node> {
        self.entry(key).map(|entry| &entry.value).filter(|value| !value.is_null())
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.value(key)?.scalar()
    }

    fn number(&self, key: &str) -> Option<u32> {
        whole_number(self.text(key)?)
    }

    fn items(&self, key: &str) -> &'a [Node] {
        self.value(key).and_then(Node::list).unwrap_or_default()
    }

    fn entries(&self, key: &str) -> &'a [Entry] {
        self.value(key).and_then(Node::map).unwrap_or_default()
    }

    fn texts(&self, key: &str) -> Vec<String> {
        self.items(key).iter().filter_map(Node::scalar).map(str::to_owned).collect()
    }

    fn globs(&self, key: &str) -> Vec<PathPattern> {
        self.texts(key).into_iter().map(PathPattern::Glob).collect()
    }

    /// Where a finding about the map is shown.
    fn first_entry(&self) -> Span {
        self.0.map().and_then(<[Entry]>::first).map_or(self.0.span, Entry::span)
    }
}

fn profile_by_glob(entry: &Entry) -> Option<(PathPattern, &'static Profile)> {
    Some((PathPattern::Glob(entry.key.clone()), profile::by_id(entry.value.scalar()?)?))
}

fn severity_by_rule(entry: &Entry) -> Option<(&'static str, Option<Severity>)> {
    let written = entry.value.scalar()?;
    let severity = [Severity::Error, Severity::Warning, Severity::Info].into_iter().find(|it| it.name() == written);
    Some((Names::Rule.find(&entry.key)?, severity))
}

fn reasons_to_fail(list: &Node) -> Vec<FailOn> {
    let named = |name: &str| FailOn::value_variants().iter().copied().find(|reason| reason.name() == name);
    list.list().unwrap_or_default().iter().filter_map(Node::scalar).filter_map(named).collect()
}

fn suppression(item: &Node, today: &str) -> Option<Suppression> {
    let written = Checked(item);
    let expires = written.text("expires");
    Some(Suppression {
        rule: Names::Rule.find(written.text("rule")?)?,
        reason: written.entry("reason")?.value.scalar()?.trim().to_owned(),
        expires: expires.map(str::to_owned),
        is_expired: expires.is_some_and(|date| date < today),
        paths: written.globs("paths"),
        source: (CONFIG_FILE, written.first_entry()),
    })
}

fn limit(item: &Node) -> Option<Limit> {
    let written = Checked(item);
    let call = written.entry("call")?;
    Some(Limit {
        call: call.value.scalar()?.trim().to_owned(),
        at_most: if written.text("at_most")? == Decision::Ask.name() { Decision::Ask } else { Decision::Deny },
        agents: written.texts("agents"),
        except: written.texts("except"),
        reason: written.text("reason").map(|reason| reason.trim().to_owned()),
        span: call.span(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_policy_and_the_reasons_to_fail_are_read() {
        let text =
            "fail_on: [score, widening]\npolicy:\n- call: Bash(git push *)\n  at_most: ask\n  except: [release]\n";
        let read = parse(text, "2030-01-01").unwrap();
        assert_eq!(read.fail_on, Some(vec![FailOn::Score, FailOn::Widening]));
        let expected = Limit {
            call: "Bash(git push *)".into(),
            at_most: Decision::Ask,
            agents: Vec::new(),
            except: vec!["release".into()],
            reason: None,
            span: Span::new(37, 59),
        };
        assert_eq!(read.limits, [expected]);
    }
}
