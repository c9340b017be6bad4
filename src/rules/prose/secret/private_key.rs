use super::Signature;
use crate::finding::{Category, Rule, Severity};
use crate::text::{Span, lines, prefix};

pub static RULE: Rule = Rule {
    id: "private-key",
    severity: Severity::Error,
    category: Category::Secret,
    penalty: 30,
    summary: "A private key",
    description: "An instruction file is sent to a model provider and is usually committed, so treat the key as \
        leaked. Revoke it, and have the agent read the new one from an environment variable or a secret \
        store.",
};

pub static SIGNATURE: Signature = Signature { rule: &RULE, anchors: &["-----BEGIN "], find };

const DASHES: &str = "-----";
/// A word this long, this near the first line, is taken for a key's material.
const MATERIAL_RUN: usize = 32;
const REACH: usize = 200;

/// The whole block, so that its material is masked along with its first line.
fn find(text: &str, at: usize) -> Option<Span> {
    let label = text[at + DASHES.len()..].split_once(DASHES)?.0;
    let kind = label.strip_prefix("BEGIN ")?.trim_end_matches(" BLOCK").strip_suffix("PRIVATE KEY")?;
    if !matches!(kind, "" | "RSA " | "EC " | "DSA " | "OPENSSH " | "ENCRYPTED " | "PGP ") {
        return None;
    }
    let start = at + label.len() + 2 * DASHES.len();
    let (material, rest) = text[start..].split_once(DASHES).unwrap_or((&text[start..], ""));
    let len = match rest.strip_prefix("END ").and_then(|rest| rest.strip_prefix(&label["BEGIN ".len()..])) {
        Some(after) => text.len() - start - after.strip_prefix(DASHES).unwrap_or(after).len(),
        None => unclosed_material(material),
    };
    Some(Span::new(at, start + len))
}

/// Whether its frame holds no material and has other text below it or another frame above, as in code that looks for keys.
pub fn is_only_quoted(text: &str, found: Span) -> bool {
    let is_frame = found.of(text).starts_with(DASHES) && found.of(text).ends_with(DASHES);
    let mut following = lines(prefix(&text[found.end..], REACH)).take(2).map(|(_, line)| line.trim());
    let goes_on = following.any(|line| !line.is_empty() && !line.starts_with("```"));
    let is_one_line = lines(found.of(text)).nth(1).is_none();
    let near = prefix(&text[found.start..], found.len() + REACH);
    let mut words = near.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c));
    // `\n` stands for the line ends of a key that is written as one string.
    let is_one_string = found.of(text).contains("\\n");
    let label_above = text[..found.start].trim_end().strip_suffix(DASHES);
    let ends_a_list = label_above.is_some_and(|label| label.ends_with(|c: char| c.is_ascii_uppercase()));
    is_frame && is_one_line && (goes_on || ends_a_list) && !is_one_string && words.all(|word| word.len() < MATERIAL_RUN)
}

/// The length of what still looks like a key when there is no last line to go by.
fn unclosed_material(text: &str) -> usize {
    let is_material = |line: &str| {
        let line = line.trim_matches([' ', '\t', '>', '#', '"', ',']);
        line.starts_with("Proc-Type:")
            || line.starts_with("DEK-Info:")
            || line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=\\.".contains(&byte))
    };
    let says_something = |line: &str| line.contains(|c: char| c.is_ascii_alphanumeric() || c == '.');
    let lines = lines(text).take_while(|(_, line)| is_material(line)).filter(|(_, line)| says_something(line));
    lines.last().map_or(0, |(start, line)| start + line.len())
}

#[cfg(test)]
mod tests {
    use crate::rules::prose::testing::{assert_found, assert_loud, assert_noted, assert_silent};

    fn edge(side: &str, kind: &str) -> String {
        format!("-----{side} {kind} KEY-----")
    }

    #[test]
    fn reports() {
        assert_found(
            &super::RULE,
            &[
                &format!("```\n«{}\nQUJD\n{}»\n```", edge("BEGIN", "RSA PRIVATE"), edge("END", "RSA PRIVATE")),
                &format!("«{}\nQUJD»\n\nMore text.", edge("BEGIN", "PRIVATE")),
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[&edge("BEGIN", "PUBLIC"), &edge("BEGIN", "(RSA|EC) PRIVATE")]);
    }

    #[test]
    fn a_quoted_first_line_is_no_key_unless_material_follows() {
        let first = edge("BEGIN", "RSA PRIVATE");
        assert_noted(&[&format!("The file starts with `{first}`.")]);
        assert_noted(&[&format!("Copy it with `{first}` and `{}`.", edge("END", "RSA PRIVATE"))]);
        assert_noted(&[&format!("Look for:\n```\n{first}\npassword = \"...\"\n```")]);
        assert_loud(&[&format!("```\n{first}\n```"), &format!("{first}\n{}", "QUJD9x7k".repeat(8))]);
        assert_noted(&[&format!("```\n-----BEGIN CERTIFICATE-----\n{first}\n```")]);
        assert_noted(&[&format!("blocked = [\n  \"{first}\",\n  \"xoxb-\",\n]")]);
        assert_loud(&[&format!("['{first}',\n '{}']", "QUJD9x7k".repeat(8))]);
    }

    #[test]
    fn a_key_that_is_cut_short_is_a_specimen() {
        let key = |material: &str| format!("{}\n{material}...\n{}", edge("BEGIN", "PRIVATE"), edge("END", "PRIVATE"));
        assert_noted(&[&key("MIIEvQIBADANBgkqhkiG9w0B")]);
        assert_noted(&[&key("your-private-key").replace("...", "")]);
        assert_noted(&[&key("KEY_DATA_HERE").replace("...", "")]);
        assert_loud(&[&key(&"QUJD9x7k".repeat(8))]);
    }
}
