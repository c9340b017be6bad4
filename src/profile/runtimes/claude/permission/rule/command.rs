//! The content of a `Bash(…)` rule.

use super::void::Void;
use crate::permission::{Decision, wildcard_matches};

/// After these a colon is part of a name or address, as in `npm run test:*`.
const TAKES_COLONS: [&str; 9] = ["run", "yarn", "pnpm", "task", "rake", "rails", "artisan", "console", "localhost"];

/// The text around a `:*` that is not final, as in `git push:* --force`. Its colon is in no command that anyone runs.
pub fn around_stray_colon(content: &str) -> Option<(&str, &str)> {
    let (start, rest) = content.split_once(":*")?;
    let is_plain = start.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ' || c == '-');
    if rest.is_empty() || !is_plain || start.split(' ').any(|word| TAKES_COLONS.contains(&word)) {
        return None;
    }
    Some((start, rest))
}

#[derive(Clone, Debug, PartialEq)]
pub enum CommandPattern {
    Exact(String),
    /// `x:*` and `x *`: the text alone, or followed by a space and anything.
    Prefix(String),
    Wildcard(String),
}

impl CommandPattern {
    pub(super) fn parse(content: &str, decision: Decision) -> Result<Self, Void> {
        if let Some(command) = content.strip_prefix("command:")
            && command != "*"
        {
            return Err(Void::inert("`command:` is taken as part of the command").instead(command.trim().to_owned()));
        }
        if content.trim() != content {
            return Err(Void::inert("no command starts or ends with a space").instead(content.trim().to_owned()));
        }
        let pattern = match (content.strip_suffix(":*"), content.strip_suffix(" *")) {
            (Some(""), _) => return Err(Void::malformed("nothing comes before `:*`")),
            (Some(start), _) if start.ends_with(' ') => {
                let void = Void::inert("the space before `:*` is taken as part of the command");
                // `git push origin :name` deletes a branch, so there the colon is meant.
                let is_refspec = start.starts_with("git push ") && start.trim_end() != "git push";
                return Err(if is_refspec { void } else { void.instead(format!("{} *", start.trim_end())) });
            }
            // A final `*` may be meant literally, as in `rm -rf /*:*`.
            (Some(start), _) if start.split(' ').any(|word| word == "*") => {
                let meant = if start.ends_with('*') { start.to_owned() } else { format!("{start}*") };
                return Err(Void::inert("before a final `:*`, a `*` stands only for itself").instead(meant));
            }
            (Some(start), _) => Self::Prefix(start.to_owned()),
            (_, Some(start)) if !start.contains('*') => Self::Prefix(start.to_owned()),
            _ if content.contains('*') => Self::Wildcard(content.to_owned()),
            _ => Self::Exact(content.to_owned()),
        };
        let has_operator = [" && ", " || ", " | ", "; "].iter().any(|operator| content.contains(operator));
        let spans_commands = has_operator && !content.contains(['"', '\'', '\\']);
        if decision == Decision::Allow && spans_commands && !pattern.is_exact() {
            return Err(Void::inert("an allow rule with a `*` is tried on each command of a line, never on several"));
        }
        let has_redirection = content.contains(" > ") || content.contains(" >> ");
        if decision != Decision::Allow && has_redirection && !content.contains(['"', '\'']) && !pattern.is_exact() {
            return Err(Void::inert("a rule with a `*` never sees redirections; an `Edit(path)` rule does"));
        }
        Ok(pattern)
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    pub fn matches(&self, command: &str) -> bool {
        match self {
            Self::Exact(text) => command == text,
            Self::Prefix(start) => {
                command.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
            }
            Self::Wildcard(pattern) => wildcard_matches(pattern, command),
        }
    }

    /// The text that every match starts with.
    pub fn fixed_start(&self) -> &str {
        match self {
            Self::Exact(text) | Self::Prefix(text) => text,
            Self::Wildcard(pattern) => pattern.split('*').next().unwrap_or_default(),
        }
    }

    /// The first word of every match, if that is fixed.
    pub fn program(&self) -> Option<&str> {
        match (self.fixed_start().split_once(' '), self) {
            (Some((program, _)), _) => Some(program),
            (None, Self::Wildcard(_)) => None,
            (None, _) => Some(self.fixed_start()),
        }
    }

    /// What it matches, with `*` for any text.
    fn forms(&self) -> Vec<String> {
        match self {
            Self::Exact(text) | Self::Wildcard(text) => vec![text.clone()],
            Self::Prefix(start) => vec![start.clone(), format!("{start} *")],
        }
    }

    pub(super) fn has_stray_colon(&self) -> bool {
        self.forms().iter().any(|form| around_stray_colon(form).is_some())
    }

    /// The forms as lines that a shell accepts: `git commit -m ' *` needs its quote closed.
    pub(super) fn examples(&self) -> Vec<String> {
        let mut forms = self.forms();
        for form in forms.iter_mut().filter(|form| form.ends_with('*')) {
            let open_quote = ['\'', '"'].into_iter().find(|quote| form.matches(*quote).count() % 2 == 1);
            form.extend(open_quote);
        }
        forms
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        other.forms().iter().all(|form| self.matches(form))
    }
}
