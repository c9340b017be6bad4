//! Rules with their places, indexed so that a call meets only those that could match it.

use super::location::DiskPath;
use super::rule::{Base, PathPattern, Rule, Scope};
use crate::permission::{Call, Decision, Place, wildcard_matches};
use rustc_hash::FxHashMap;

pub struct Placed {
    pub rule: Rule,
    pub place: Place,
}

#[derive(Default)]
pub struct RuleSet {
    deny: RuleList,
    ask: RuleList,
    allow: RuleList,
}

impl RuleSet {
    /// A void rule is left out.
    pub fn add(&mut self, text: &str, decision: Decision, place: Place) {
        let Ok(rule) = Rule::parse(text, decision) else { return };
        let list = match decision {
            Decision::Deny => &mut self.deny,
            Decision::Ask => &mut self.ask,
            Decision::Allow => &mut self.allow,
        };
        list.push(Placed { rule, place });
    }

    pub fn list(&self, decision: Decision) -> &RuleList {
        match decision {
            Decision::Deny => &self.deny,
            Decision::Ask => &self.ask,
            Decision::Allow => &self.allow,
        }
    }

    pub fn patterns(&self) -> impl Iterator<Item = Call> {
        let lists = [&self.deny, &self.ask, &self.allow];
        lists.into_iter().flat_map(|list| &list.rules).flat_map(|placed| placed.rule.patterns())
    }
}

/// The other fields hold positions in `rules`.
#[derive(Default)]
pub struct RuleList {
    rules: Vec<Placed>,
    whole_tools: FxHashMap<String, usize>,
    tool_patterns: Vec<usize>,
    commands_by_program: FxHashMap<String, Vec<usize>>,
    commands_of_any_program: Vec<usize>,
    others_by_tool: FxHashMap<String, Vec<usize>>,
}

impl RuleList {
    fn push(&mut self, placed: Placed) {
        let (position, tool) = (self.rules.len(), placed.rule.tool.clone());
        match &placed.rule.scope {
            Scope::Whole if tool.contains('*') => self.tool_patterns.push(position),
            Scope::Whole => _ = self.whole_tools.entry(tool).or_insert(position),
            Scope::Command(pattern) => match pattern.program() {
                Some(program) => self.commands_by_program.entry(program.to_owned()).or_default().push(position),
                None => self.commands_of_any_program.push(position),
            },
            _ => self.others_by_tool.entry(tool).or_default().push(position),
        }
        self.rules.push(placed);
    }

    fn at<'a>(&'a self, positions: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Placed> {
        positions.into_iter().flatten().map(|position| &self.rules[*position])
    }

    /// The rule that covers every call of a tool.
    pub fn on_whole(&self, tool: &str) -> Option<&Placed> {
        if let Some(position) = self.whole_tools.get(tool) {
            return Some(&self.rules[*position]);
        }
        self.at(Some(&self.tool_patterns)).find(|placed| wildcard_matches(&placed.rule.tool, tool))
    }

    pub fn whole_tools(&self) -> impl Iterator<Item = &str> {
        let whole = self.rules.iter().filter(|placed| matches!(placed.rule.scope, Scope::Whole));
        whole.map(|placed| placed.rule.tool.as_str())
    }

    /// The rules on some calls of a tool other than Bash.
    pub fn on_part_of(&self, tool: &str) -> impl Iterator<Item = &Placed> + use<'_> {
        self.at(self.others_by_tool.get(tool))
    }

    pub fn on_command<'a>(&'a self, command: &str) -> impl Iterator<Item = &'a Placed> {
        let program = command.split(' ').next().unwrap_or_default();
        let candidates =
            self.at(self.commands_by_program.get(program)).chain(self.at(Some(&self.commands_of_any_program)));
        candidates
            .filter(move |placed| matches!(&placed.rule.scope, Scope::Command(pattern) if pattern.matches(command)))
    }

    /// As in a gitignore file, an exemption cancels the earlier matches of its own file on the same name, and not
    /// those on a folder above that. Rules without a prefix count from each of `folders`.
    pub fn on_path(&self, tool: &str, location: &DiskPath, folders: &[DiskPath]) -> Option<&Placed> {
        let mut matches: Vec<PathMatch> = Vec::new();
        for placed in self.on_part_of(tool) {
            let Scope::Path(pattern) = &placed.rule.scope else { continue };
            let depths = matching_depths(pattern, &placed.place, location, folders);
            if pattern.is_exemption {
                let is_nearby =
                    |hit: &PathMatch| hit.base == pattern.base && hit.placed.place.path == placed.place.path;
                matches.retain(|hit| !(is_nearby(hit) && depths.contains(&hit.depth)));
            } else {
                matches.extend(depths.into_iter().map(|depth| PathMatch { placed, base: pattern.base, depth }));
            }
        }
        matches.first().map(|hit| hit.placed)
    }
}

struct PathMatch<'a> {
    placed: &'a Placed,
    base: Base,
    depth: usize,
}

/// Counted from the root.
fn matching_depths(pattern: &PathPattern, written_at: &Place, location: &DiskPath, folders: &[DiskPath]) -> Vec<usize> {
    let from = |base: &DiskPath| {
        let depths = location.below(base).map(|path| pattern.matching_depths(path)).unwrap_or_default();
        depths.into_iter().map(|depth| base.depth() + depth).collect::<Vec<_>>()
    };
    match pattern.base {
        Base::Root => from(&DiskPath::root()),
        Base::Home => from(&DiskPath::home()),
        Base::Settings if &*written_at.path == "~/.claude/settings.json" => from(&DiskPath::of("~/.claude")),
        Base::Settings => from(&DiskPath::project()),
        Base::WorkingDirectory => folders.iter().flat_map(from).collect(),
    }
}
