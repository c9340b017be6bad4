//! The content of a `Read(…)` or `Edit(…)` rule: a base folder and a gitignore pattern, matched in any case.

use super::void::Void;
use crate::permission::{Decision, filled, glob_samples};
use globset::{GlobBuilder, GlobMatcher};
use wildmatch::WildMatch;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// `//`
    Root,
    /// `~/`
    Home,
    /// `/`: the project, or `~/.claude` in the user's file.
    Settings,
    /// `./` or no prefix.
    WorkingDirectory,
}

#[derive(Clone, Debug)]
pub struct PathPattern {
    pub base: Base,
    /// `!`, which exempts from earlier rules.
    pub is_exemption: bool,
    /// Whether it matches only directly below its base.
    pub is_anchored: bool,
    /// Without its prefix and a final `/` or `/**`.
    pub glob: String,
    is_folder_only: bool,
    /// Whether it ends in `/` or `/**`. Any other pattern covers a folder too, but is mostly written for a file.
    means_folder: bool,
    segments: Vec<Segment>,
    /// Text that every match holds, which rules most paths out at once.
    literal: String,
}

#[derive(Clone, Debug)]
enum Segment {
    AnyDepth,
    Plain(WildMatch),
    /// One with a class or an escape. These are rare, and slow to compile.
    Class(GlobMatcher),
}

impl PathPattern {
    pub(super) fn parse(content: &str, decision: Decision) -> Result<Self, Void> {
        if let Some(void) = unmatchable(content, decision) {
            return Err(void);
        }
        let is_exemption = content.starts_with('!');
        let (base, rest) = split_base(content.strip_prefix('!').unwrap_or(content));
        let folder = rest.strip_suffix("/**");
        let glob = folder.unwrap_or(rest).trim_end_matches('/');
        let stays_anchored = folder.is_some() && decision == Decision::Allow;
        let is_anchored = base != Base::WorkingDirectory || glob.contains('/') || stays_anchored;

        let lower = glob.to_lowercase();
        let mut segments = if is_anchored { Vec::new() } else { vec![Segment::AnyDepth] };
        for name in lower.split('/') {
            segments.push(Segment::parse(name).ok_or(Void::inert("it is no valid pattern"))?);
        }
        // A final `**` needs at least one name to match.
        if matches!(segments.last(), Some(Segment::AnyDepth)) {
            segments.push(Segment::Plain(WildMatch::new("*")));
        }
        let before_classes = lower.split(['[', '\\']).next().unwrap_or_default();
        let literal = before_classes.split(['*', '?', '/']).max_by_key(|run| run.len()).unwrap_or_default().to_owned();
        let is_folder_only = rest.ends_with('/');
        let means_folder = is_folder_only || folder.is_some();
        Ok(Self {
            base,
            is_exemption,
            is_anchored,
            glob: glob.to_owned(),
            is_folder_only,
            means_folder,
            segments,
            literal,
        })
    }

    /// For a path below the base, in lower case: the number of names in each leading part of it that matches.
    pub fn matching_depths(&self, path: &str) -> Vec<usize> {
        if path.is_empty() || !path.contains(&self.literal) {
            return Vec::new();
        }
        let names: Vec<&str> = path.split('/').collect();
        let mut depths = vec![0];
        for segment in &self.segments {
            let Some(&shallowest) = depths.first() else { break };
            depths = match segment {
                Segment::AnyDepth => (shallowest..=names.len()).collect(),
                _ => {
                    let matches = |depth: &usize| names.get(*depth).is_some_and(|name| segment.matches(name));
                    depths.into_iter().filter(matches).map(|depth| depth + 1).collect()
                }
            };
        }
        depths.retain(|depth| !self.is_folder_only || *depth < names.len());
        depths
    }

    /// What it matches, as a call spells paths, with `*` for any text. The most natural witness comes first.
    pub(super) fn forms(&self) -> Vec<String> {
        let samples = glob_samples(&self.glob);
        let mut forms = self.forms_of(&samples[0]);
        let further = samples[1..].iter().flat_map(|sample| self.forms_of(sample));
        forms.extend(further.map(|form| filled(&form)));
        forms
    }

    fn forms_of(&self, glob: &str) -> Vec<String> {
        let prefixes: &[&str] = match self.base {
            Base::Root => &["/"],
            Base::Home => &["~/"],
            Base::Settings => &["", "~/.claude/"],
            Base::WorkingDirectory if self.is_anchored => &[""],
            Base::WorkingDirectory => &["", "*/"],
        };
        let mut forms = Vec::new();
        for prefix in prefixes {
            for path in [glob.replace("**/", ""), glob.replace("**/", "*/")] {
                let path = format!("{prefix}{}", path.replace("**", "*"));
                if forms.contains(&path) {
                    continue;
                }
                let inside = format!("{path}/*");
                forms.extend(if self.means_folder { [inside, path] } else { [path, inside] });
            }
        }
        forms
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        let is_in_project = |base| matches!(base, Base::Settings | Base::WorkingDirectory);
        let shares_base = self.base == other.base || (is_in_project(self.base) && is_in_project(other.base));
        if !shares_base || self.is_exemption || other.is_exemption {
            return false;
        }
        let floats = !self.is_anchored || self.glob.starts_with("**");
        if !other.is_anchored && !floats {
            return false;
        }
        if self.glob == other.glob {
            return other.is_folder_only || !self.is_folder_only;
        }
        // The other pattern is read as a path, so its wildcards must not pass for single characters.
        !self.glob.contains(['?', '[']) && !self.matching_depths(&other.glob.to_lowercase()).is_empty()
    }
}

impl Segment {
    fn parse(name: &str) -> Option<Self> {
        if name == "**" {
            return Some(Self::AnyDepth);
        }
        if !name.contains(['[', '\\']) {
            return Some(Self::Plain(WildMatch::new(name)));
        }
        let without_choices = name.replace('{', "\\{").replace('}', "\\}");
        let glob = GlobBuilder::new(&without_choices).backslash_escape(true).build().ok()?;
        Some(Self::Class(glob.compile_matcher()))
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Self::AnyDepth => true,
            Self::Plain(pattern) => pattern.matches(name),
            Self::Class(pattern) => pattern.is_match(name),
        }
    }
}

fn split_base(content: &str) -> (Base, &str) {
    let prefixes = [("//", Base::Root), ("~/", Base::Home), ("/", Base::Settings), ("./", Base::WorkingDirectory)];
    for (prefix, base) in prefixes {
        if let Some(rest) = content.strip_prefix(prefix) {
            return (base, rest);
        }
    }
    (Base::WorkingDirectory, content)
}

fn unmatchable(content: &str, decision: Decision) -> Option<Void> {
    const LONGEST: usize = 1000;
    if content.len() > LONGEST {
        return Some(Void::inert("it is longer than any path that it could match"));
    }
    if content.starts_with('!') && decision == Decision::Allow {
        return Some(Void::inert("`!` exempts nothing from an allow rule"));
    }
    if let Some(exempt) = content.strip_prefix('!')
        && split_base(exempt).1 != exempt
    {
        return Some(Void::inert("after `!`, a prefix such as `./` or `/` is not understood"));
    }
    if let Some(rest) = content.strip_prefix("$HOME/").or_else(|| content.strip_prefix("${HOME}/")) {
        return Some(Void::inert("variables are not expanded").instead(format!("~/{rest}")));
    }
    if let Some(start) = content.strip_suffix(":*") {
        let void = Void::inert("`:*` works only in rules on commands");
        return Some(if start.is_empty() { void } else { void.instead(format!("{start}*")) });
    }
    let choices = content.split_once('{').and_then(|(_, rest)| rest.split_once('}'));
    if choices.is_some_and(|(inside, _)| inside.contains(',')) {
        return Some(Void::inert("braces are not expanded, so each choice needs a rule of its own"));
    }
    if content.split('/').any(|name| name == "..") {
        return Some(Void::inert("a rule never reaches above its base folder"));
    }
    let separates =
        |after: &str| after.starts_with(|c: char| c.is_alphanumeric() || c == '.') || after.starts_with("**");
    if content.split('\\').skip(1).any(separates) {
        return Some(Void::inert("a backslash does not separate folders").instead(content.replace('\\', "/")));
    }
    None
}
