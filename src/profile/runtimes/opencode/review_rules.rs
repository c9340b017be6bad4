//! Permission rules that OpenCode loads, and that do not decide the calls that they name.

use super::calls;
use super::describe::{Step, path_to};
use super::rules::{Rule, below_home, expand_home};
use super::ruleset::Ruleset;
use crate::finding::{Fix, Related, Severity};
use crate::permission::Decision;
use crate::profile::{Applied, Mistake, MistakeKind};
use crate::syntax::amend;
use crate::text::{Edit, Span, code};

/// Programs whose subcommands have no colon in them, unlike the scripts of `npm run` or `rake`.
const PLAIN_PROGRAMS: [&str; 12] =
    ["git", "gh", "docker", "kubectl", "cargo", "go", "npm", "npx", "pip", "uv", "terraform", "rm"];
/// These do nothing without arguments.
const NEED_ARGUMENTS: [&str; 15] =
    ["rm", "sudo", "su", "curl", "wget", "chmod", "chown", "mv", "cp", "dd", "ssh", "scp", "kill", "pkill", "rmdir"];

/// `written` are the rules of one map, merged over all files. They are the last of `all`.
pub fn review(file: &Applied, written: &[Rule], all: &Ruleset, servers: &[&str]) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for rule in written {
        let Some(place) = rule.place.as_ref().filter(|place| place.path == file.path) else { continue };
        let review = Review { file, rule, span: place.span, all };
        let mistake = review.dead_name(servers).or_else(|| review.dead_pattern()).or_else(|| review.cancelled());
        mistakes.extend(mistake);
    }
    // The patterns under one wrong name are one mistake.
    mistakes.dedup_by_key(|mistake| mistake.span);
    mistakes.dedup_by(|later, first| {
        let is_the_same = is_cancelled_by_the_same_denial(later, first);
        if is_the_same {
            first.related.push(Related { path: None, span: later.span, message: "this one is cancelled too".into() });
        }
        is_the_same
    });
    mistakes
}

/// A list of exceptions above its catch-all is one mistake. Each lost restriction is still an error of its own.
fn is_cancelled_by_the_same_denial(one: &Mistake, other: &Mistake) -> bool {
    let winner = |mistake: &Mistake| {
        let is_harmless = mistake.kind == MistakeKind::CancelledRule && mistake.severity == Severity::Warning;
        if is_harmless { mistake.related.first().map(|winner| winner.span) } else { None }
    };
    winner(one).is_some() && winner(one) == winner(other)
}

struct Review<'a> {
    file: &'a Applied<'a>,
    rule: &'a Rule,
    span: Span,
    all: &'a Ruleset,
}

impl Review<'_> {
    fn cancelled(&self) -> Option<Mistake> {
        let (rule, winner) = (self.rule, self.all.covering(self.rule)?);
        let winning = winner.place.as_ref()?;
        if winner.decision == rule.decision {
            return None;
        }
        let message = format!(
            "This `{}` for {} never applies: {} comes later and says `{}`, and the last match wins",
            rule.decision.name(),
            code(&rule.subject()),
            code(&winner.subject()),
            winner.decision.name()
        );
        let severity = if winner.decision > rule.decision { Severity::Error } else { Severity::Warning };
        let mistake = MistakeKind::CancelledRule.at(self.span, message).severity(severity);
        let fix = if winning.path == self.file.path { move_up(self.file, winning.span, self.span) } else { None };
        Some(mistake.replacing(Span::default()).related(winning, "this rule wins").fixes(fix))
    }

    fn dead_name(&self, servers: &[&str]) -> Option<Mistake> {
        let name = self.rule.name.as_ref();
        let meant = match name.strip_prefix("mcp__") {
            Some(rest) if rest.contains("__") => Some(rest.replacen("__", "_", 1)),
            Some("*") => None,
            Some(server) => Some(format!("{}_*", server.trim_end_matches('*'))),
            None if servers.contains(&name) && !calls::is_built_in(name) => Some(format!("{name}_*")),
            None if name.contains('(') || matches!(name, "allow" | "ask" | "deny") => None,
            None => return None,
        };
        let key =
            path_to(self.file.entries, self.span).into_iter().rfind(|step| step.entry.key == name)?.entry.key_span;
        let advice = match &meant {
            Some(meant) => format!("OpenCode spells it {}", code(meant)),
            None if name.starts_with("mcp__") => "A server's tools are named `server_tool`".to_owned(),
            None => "Write the tool's name, and under it each pattern with its action".to_owned(),
        };
        let message = format!(
            "No tool is called {}, so this `{}` matches nothing. {advice}",
            code(name),
            self.rule.decision.name()
        );
        let now = meant.as_ref().map(|meant| self.all.deciding(meant, "*").decision);
        let fix = meant.and_then(|meant| self.respell(key, name, &meant));
        Some(MistakeKind::DeadRule.at(key, message).severity(self.severity(now)).fixes(fix))
    }

    fn dead_pattern(&self) -> Option<Mistake> {
        let pattern = self.rule.pattern.as_ref();
        let dead = match self.rule.name.as_ref() {
            "bash" => dead_command(pattern, self.rule.decision),
            "read" | "edit" => dead_path(pattern, self.rule.decision),
            "external_directory" => dead_folder(pattern),
            _ => None,
        }?;
        let now = dead.sample.as_ref().map(|sample| self.all.deciding(&self.rule.name, sample).decision);
        if dead.matches_some && now.is_some_and(|now| now <= self.rule.decision) {
            return None;
        }
        let mut message = format!("{} {}", code(pattern), dead.why);
        if let (Some(sample), Some(now)) = (&dead.sample, now.filter(|now| *now != self.rule.decision)) {
            message += &format!(", so {} gets `{}`", code(sample), now.name());
        }
        let is_on_files = matches!(self.rule.name.as_ref(), "read" | "edit");
        let severity = match dead.matches_some {
            true if is_for_compiled_files(pattern) => Severity::Info,
            false if is_on_files && self.is_shut_out(pattern) => Severity::Info,
            true => self.severity(now).max(Severity::Warning),
            false => self.severity(now),
        };
        let key = path_to(self.file.entries, self.span).last()?.entry.key_span;
        let fix = dead.meant.and_then(|meant| self.respell(key, pattern, &meant));
        Some(MistakeKind::DeadRule.at(key, message).severity(severity).fixes(fix))
    }

    /// Whether it is a path in the home folder, which `external_directory` denies anyway.
    fn is_shut_out(&self, pattern: &str) -> bool {
        let outside = || self.all.deciding("external_directory", &expand_home(pattern)).decision;
        self.rule.decision == Decision::Deny && below_home(pattern).is_some() && outside() == Decision::Deny
    }

    /// `now` is what the calls that were meant get instead, if that is known.
    fn severity(&self, now: Option<Decision>) -> Severity {
        match (self.rule.decision, now) {
            (meant, Some(now)) if meant == now => Severity::Info,
            (Decision::Allow, None) => Severity::Info,
            (meant, Some(Decision::Allow)) if meant != Decision::Allow => Severity::Error,
            _ => Severity::Warning,
        }
    }

    fn respell(&self, key: Span, written: &str, meant: &str) -> Option<Fix> {
        let at = key.of(self.file.text).find(written)?;
        let edit = Edit::replace(Span::at(key.start + at, written.len()), meant);
        Some(Fix::guess(format!("Change to {}", code(meant)), edit))
    }
}

/// A pattern that misses what it was meant to match.
struct Dead {
    why: &'static str,
    /// Something that it was meant to match.
    sample: Option<String>,
    meant: Option<String>,
    /// Whether it does match a part of what was meant.
    matches_some: bool,
}

impl Dead {
    fn because(why: &'static str) -> Self {
        Self { why, sample: None, meant: None, matches_some: false }
    }

    fn meant_as(self, meant: String) -> Self {
        Self { sample: Some(meant.replace("**", "*").replace('*', "x")), meant: Some(meant), ..self }
    }
}

fn dead_command(pattern: &str, decision: Decision) -> Option<Dead> {
    let words: Vec<&str> = pattern.split(' ').collect();
    if let Some(command) = pattern.strip_suffix(":*") {
        let names_a_script = words.len() > 1 && !PLAIN_PROGRAMS.contains(&words[0]) || words[1..].contains(&"run");
        let is_address = command.contains(['/', '*']) && words.len() > 1;
        if !names_a_script && !is_address && !command.ends_with('*') {
            return Some(Dead::because("has a literal colon in it").meant_as(format!("{command} *")));
        }
    }
    let is_quoted = pattern.contains(['"', '\'', '\\', '(']);
    if !is_quoted && (pattern.contains('|') || pattern.contains("&&")) {
        return Some(Dead::because("never matches, since each command of a line is matched alone"));
    }
    let only_options = words[1..].iter().all(|word| word.starts_with('-'));
    let is_bare = (NEED_ARGUMENTS.contains(&words[0]) && only_options) || pattern.starts_with("git push");
    if decision != Decision::Allow && is_bare && !pattern.contains(['*', '?']) && words.len() <= 3 {
        let dead = Dead::because("matches only the command with no further arguments");
        return Some(Dead { matches_some: true, ..dead.meant_as(format!("{pattern} *")) });
    }
    None
}

fn dead_path(pattern: &str, decision: Decision) -> Option<Dead> {
    const FROM_THE_ROOT: &str = "never matches, since paths are matched from the repository's root, as in `src/a`";
    if let Some(rest) = pattern.strip_prefix("./") {
        return Some(Dead::because(FROM_THE_ROOT).meant_as(rest.to_owned()));
    }
    if pattern.starts_with('/') || below_home(pattern).is_some() {
        return Some(Dead::because(
            "never matches, since paths are matched from the repository's root. A folder outside it belongs under \
             `external_directory`",
        ));
    }
    if let Some((before, rest)) = pattern.split_once('{')
        && let Some((choices, after)) = rest.split_once('}')
        && let Some((first, _)) = choices.split_once(',')
    {
        let dead = Dead::because("has braces, which are literal here").meant_as(format!("{before}{first}{after}"));
        return Some(Dead { meant: None, ..dead });
    }
    let name = pattern.strip_prefix("**/").filter(|name| !name.contains('/') && !name.trim_matches('*').is_empty())?;
    let dead = Dead::because("needs a slash and misses the top folder").meant_as(name.to_owned());
    let meant = if name.starts_with('*') { dead.meant.clone() } else { None };
    if decision == Decision::Allow { None } else { Some(Dead { matches_some: true, meant, ..dead }) }
}

/// These hold no secret, and compilers do not put them into the top folder.
fn is_for_compiled_files(pattern: &str) -> bool {
    matches!(pattern, "**/*.pyc" | "**/*.pyo" | "**/*.class")
}

fn dead_folder(pattern: &str) -> Option<Dead> {
    let is_absolute = pattern.starts_with(['/', '*', '?', '{', '$', '~', '%', '\\']) || pattern.contains(':');
    if is_absolute {
        return None;
    }
    let dead = Dead::because("never matches, since a folder outside the project is matched by its absolute path");
    Some(Dead { sample: Some("/x/*".into()), ..dead })
}

/// Puts the general rule before the exception, or first of all if it matches everything.
fn move_up(file: &Applied, general: Span, exception: Span) -> Option<Fix> {
    let Step { entry, siblings } = path_to(file.entries, general).pop()?;
    let last = siblings.iter().position(|sibling| sibling.span() == general)?;
    let holder = siblings[..last].iter().position(|sibling| sibling.span().meets(exception))?;
    let first = if entry.key == "*" { 0 } else { holder };
    let sources: Vec<Span> = siblings[first..=last].iter().map(|it| amend::source_of(file.text, it)).collect();
    let mut texts: Vec<&str> = sources.iter().map(|source| source.of(file.text)).collect();
    texts.rotate_right(1);
    let mut edits = sources.iter().zip(texts).map(|(source, text)| Edit::replace(*source, text));
    Some(Fix::guess(format!("Move {} up", code(&entry.key)), edits.next()?).and(edits))
}
