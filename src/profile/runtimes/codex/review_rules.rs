//! Rules that Codex loads, and that never decide a command.

use super::prefix_rule::{PrefixRule, calls_of};
use crate::finding::{Fix, Severity};
use crate::permission::Decision;
use crate::profile::{Applied, Mistake, MistakeKind, Scene};
use crate::syntax::json::quote;
use crate::syntax::node::{Node, Style};
use crate::text::{Edit, Span, code};

pub fn review(file: &Applied, _: &Scene) -> Vec<Mistake> {
    if file.loads != Some(true) {
        return Vec::new();
    }
    let calls = calls_of(file.entries, "prefix_rule").iter();
    let rules: Vec<(&Node, PrefixRule)> = calls.filter_map(|call| Some((call, PrefixRule::of(call)?))).collect();
    let mut mistakes = Vec::new();
    for (call, rule) in &rules {
        let Some(pattern) = call.get("pattern") else { continue };
        let severity = if rule.decision == Decision::Allow { Severity::Warning } else { Severity::Error };
        if let Some(mistake) = words_in_one_string(pattern).or_else(|| literal_star(file.text, pattern)) {
            mistakes.push(mistake.severity(severity));
        } else if let Some((stricter, _)) =
            rules.iter().find(|(_, other)| other.decision < rule.decision && other.covers(rule))
        {
            let message = "This rule never decides: a stricter one matches the same commands, and the strictest wins \
                           whatever their order or length";
            let mistake = MistakeKind::OverriddenRule.at(pattern.span, message);
            mistakes.push(mistake.related(&file.place(stricter.span), "this rule wins"));
        }
    }
    mistakes
}

/// A later word may well have spaces in it, as a message or a script does. So only a program and its subcommand count.
fn words_in_one_string(pattern: &Node) -> Option<Mistake> {
    let program = pattern.items().first()?;
    let text = program.string()?;
    let is_path = text.split(' ').next()?.contains(['/', '\\']);
    let word = match pattern.items().get(1) {
        _ if text.trim().contains(' ') && !is_path => program,
        Some(second) if has_several_words(second) && takes_subcommands(text) => second,
        _ => return None,
    };
    let text = word.string()?;
    let message =
        format!("{} is one word to Codex, and no command has that word, so this rule never matches", code(text));
    let mut mistake = MistakeKind::DeadRule.at(word.span, message);
    if pattern.items().iter().filter(|word| has_several_words(word)).count() > 1 {
        mistake.message += ". A pattern is the words of one command, so each command needs a rule of its own";
    } else if word.style == Style::Quoted {
        let words: Vec<String> = text.split_whitespace().map(quote).collect();
        mistake.fixes.push(Fix::certain("Write each word as a string", Edit::replace(word.span, words.join(", "))));
    }
    Some(mistake)
}

fn takes_subcommands(program: &str) -> bool {
    ["git", "gh", "npm", "pnpm", "yarn", "cargo", "docker", "kubectl", "go", "uv", "terraform"].contains(&program)
}

fn has_several_words(word: &Node) -> bool {
    word.string().is_some_and(|text| text.trim().contains(' '))
}

fn literal_star(text: &str, pattern: &Node) -> Option<Mistake> {
    let [.., before, last] = pattern.items() else { return None };
    if !matches!(last.string()?, "*" | "**") {
        return None;
    }
    let message = "`*` is no wildcard to Codex, so this rule matches only a quoted `'*'`. A rule already matches \
                   whatever follows its words";
    let mut mistake = MistakeKind::DeadRule.at(last.span, message);
    let star = Span::new(before.span.end, last.span.end);
    if pattern.style == Style::Flow && !star.of(text).contains('#') {
        mistake.fixes.push(Fix::guess("Remove `*`", Edit::delete(star)));
    }
    Some(mistake)
}
