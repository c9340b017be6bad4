use super::*;
use Decision::{Allow, Ask, Deny};

fn rule(text: &str, decision: Decision) -> Rule {
    Rule::parse(text, decision).expect("a rule that works")
}

#[test]
fn a_void_rule_names_the_rule_that_was_meant() {
    let cases = [
        ("Write(docs/**)", VoidKind::Inert, Some("Edit(docs/**)")),
        ("bash(ls *)", VoidKind::Malformed, Some("Bash(ls *)")),
        ("Bash(ls *", VoidKind::Malformed, Some("Bash(ls *)")),
        ("Bash(uv run :*)", VoidKind::Inert, Some("Bash(uv run *)")),
        ("Bash(git * --force:*)", VoidKind::Inert, Some("Bash(git * --force*)")),
        ("Read($HOME/.aws/**)", VoidKind::Inert, Some("Read(~/.aws/**)")),
        ("Read(*.{p12,pfx})", VoidKind::Inert, None),
        ("WebFetch(https://a.test/x)", VoidKind::Inert, Some("WebFetch(domain:a.test)")),
        ("mcp__db__query(*)", VoidKind::Malformed, Some("mcp__db__query")),
        ("Skill(db-*)", VoidKind::Inert, Some("Skill(db-:*)")),
        ("Teleport", VoidKind::UnknownTool, None),
    ];
    for (text, kind, instead) in cases {
        let void = Rule::parse(text, Deny).expect_err(text);
        assert_eq!((void.kind, void.instead.as_deref()), (kind, instead), "{text}");
    }
}

#[test]
fn the_list_changes_what_works() {
    assert!(Rule::parse("mcp__*", Deny).is_ok() && Rule::parse("mcp__*", Allow).is_err());
    assert!(Rule::parse("Agent(a)", Deny).is_ok() && Rule::parse("Agent(a)", Ask).is_err());
    assert!(Rule::parse("Bash(curl * | sh)", Deny).is_ok() && Rule::parse("Bash(curl * | sh)", Allow).is_err());
}

#[test]
fn a_rule_covers_only_narrower_ones() {
    let covers = |deny, allow| rule(deny, Deny).covers(&rule(allow, Allow));
    assert!(covers("Bash(git *)", "Bash(git push:*)") && !covers("Bash(git push)", "Bash(git push:*)"));
    assert!(covers("Edit(src/**)", "Edit(src/gen/*.rs)") && !covers("Edit(/a.md)", "Edit(a.md)"));
    assert!(covers("mcp__db", "mcp__db__get_*") && !covers("Edit", "Edit(src/**)"));
    assert!(covers("WebFetch(domain:*.a.test)", "WebFetch(domain:b.a.test)"));
}

#[test]
fn patterns_hold_each_form_of_a_path() {
    let patterns: Vec<String> = rule("Read(./.env)", Deny).patterns().iter().map(ToString::to_string).collect();
    let reads: Vec<&String> = patterns.iter().filter(|call| call.starts_with("Read")).collect();
    assert_eq!(reads, ["Read(.env)", "Read(.env/*)", "Read(*/.env)", "Read(*/.env/*)"]);
}

#[test]
fn a_description_says_what_is_left_out() {
    assert_eq!(
        rule("WebFetch(domain:a.test)", Allow).describe(),
        "Allows fetching from `a.test`, but not from its subdomains. It does not cover `curl`."
    );
}
