//! Which tools a hook's matcher selects.

use super::super::tools::{MCP, VOCABULARY};
use crate::profile::Standing;
use regex::Regex;

/// Names as calls spell them, with `*` for any text. Empty if the hook never fires.
pub fn matcher_tools(matcher: &str) -> Vec<String> {
    if matches!(matcher, "" | "*" | ".*") {
        return vec!["*".to_owned()];
    }
    if is_list_of_names(matcher) {
        return matcher.split([',', '|']).filter_map(|name| exact_tool(name.trim())).collect();
    }
    let Ok(expression) = Regex::new(matcher) else {
        // JavaScript can look around and this library cannot, so such a matcher may select any tool.
        return if matcher.contains("(?") { vec!["*".to_owned()] } else { Vec::new() };
    };
    let built_in = VOCABULARY.names().filter(|name| expression.is_match(name)).filter_map(exact_tool);
    let mut tools: Vec<String> = built_in.chain(alternatives(matcher).iter().filter_map(|one| mcp_glob(one))).collect();
    if tools.is_empty() {
        tools.extend(alternatives(matcher).iter().filter_map(|one| part_of_an_mcp_name(one)));
    }
    tools.sort();
    tools.dedup();
    tools
}

/// Any other matcher is a regular expression.
pub fn is_list_of_names(matcher: &str) -> bool {
    matcher.chars().all(|c| c.is_ascii_alphanumeric() || "_- ,|".contains(c))
}

fn exact_tool(name: &str) -> Option<String> {
    if name.strip_prefix(MCP).is_some_and(|rest| rest.contains("__")) {
        return Some(name.to_owned());
    }
    let tool = VOCABULARY.resolve(name).find(|tool| tool.standing != Standing::Retired)?;
    Some(tool.name.to_owned())
}

/// `a(b|c)|d` as `ab`, `ac` and `d`. Only the first group is opened.
fn alternatives(matcher: &str) -> Vec<String> {
    let group = matcher.split_once('(').and_then(|(before, rest)| Some((before, rest.split_once(')')?)));
    let Some((before, (inside, after))) = group else {
        return matcher.split('|').map(str::to_owned).collect();
    };
    let opened = inside.trim_start_matches("?:").split('|').take(64).map(|choice| format!("{before}{choice}{after}"));
    opened.flat_map(|text| text.split('|').map(str::to_owned).collect::<Vec<_>>()).collect()
}

/// `.*browser.*` selects the tools of a server that is called so.
fn part_of_an_mcp_name(alternative: &str) -> Option<String> {
    let part = alternative.strip_prefix(".*")?.trim_end_matches('$').trim_end_matches(".*");
    let is_name = !part.is_empty() && part.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '_' | '-'));
    let is_a_built_in_tools = VOCABULARY.names().any(|tool| tool.eq_ignore_ascii_case(part));
    (is_name && !is_a_built_in_tools).then(|| format!("{MCP}*{part}*"))
}

/// The MCP tools that one alternative selects, with `*` in place of whatever is not plain text.
fn mcp_glob(alternative: &str) -> Option<String> {
    let body = alternative.trim_start_matches('^').trim_end_matches('$');
    if !body.contains("mcp") && !body.contains("__") {
        return None;
    }
    let mut glob = String::new();
    let mut chars = body.chars();
    if !body.starts_with("mcp") {
        glob.push('*');
    }
    while let Some(c) = chars.next() {
        match c {
            _ if c.is_ascii_alphanumeric() || c == '_' || c == '-' => {
                glob.push(c);
                continue;
            }
            '\\' => _ = chars.next(),
            '[' => _ = chars.find(|c| *c == ']'),
            _ => {}
        }
        if !glob.ends_with('*') {
            glob.push('*');
        }
    }
    if !alternative.ends_with('$') && !glob.ends_with('*') {
        glob.push('*');
    }
    Some(glob)
}

#[cfg(test)]
mod tests {
    use super::matcher_tools;

    #[test]
    fn a_matcher_is_a_list_of_names_or_an_expression() {
        assert_eq!(matcher_tools("Edit, Task|MultiEdit"), ["Edit", "Agent"]);
        assert_eq!(matcher_tools("^(Edit|Write)$"), ["Edit", "Write"]);
        assert_eq!(matcher_tools("Web.*"), ["WebFetch", "WebSearch"]);
        assert_eq!(matcher_tools("mcp__db__(get|put)$|mcp__git__.*"), ["mcp__db__get", "mcp__db__put", "mcp__git__*"]);
        for dead in ["bash", "Bash(npm *)", "mcp__github", "*.ts"] {
            assert_eq!(matcher_tools(dead), [""; 0], "{dead}");
        }
    }
}
