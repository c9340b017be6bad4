//! Edits to the list of suppressions, made against the configuration's present text.

use crate::analysis::config::{ConfigFault, parse};
use crate::syntax::node::{Entry, Node, Style};
use crate::syntax::{amend, yaml};
use crate::text::{Edit, Span, apply_edits, line_around, newline_of};

pub const PLACEHOLDER_REASON: &str = "Accepted in the editor. Say why here.";
const KEY: &str = "suppressions";
/// Expiry plays no part in whether a text is valid.
pub const ANY_DAY: &str = "";

/// A suppression to add.
pub struct Wanted<'a> {
    pub rule: &'a str,
    /// `None` for the whole tree.
    pub path: Option<&'a str>,
}

impl Wanted<'_> {
    fn glob(&self) -> Option<String> {
        let mut glob = String::new();
        for c in self.path?.chars() {
            if "*?[]{}!\\".contains(c) {
                glob.push('\\');
            }
            glob.push(c);
        }
        Some(glob)
    }

    fn fields(&self) -> Vec<String> {
        let mut fields = vec![format!("rule: {}", self.rule)];
        fields.extend(self.glob().map(|glob| format!("paths: [{}]", yaml::quote(&glob))));
        fields.push(format!("reason: {PLACEHOLDER_REASON}"));
        fields
    }

    /// Without a line ending after it.
    fn as_block_item(&self, indent: &str, newline: &str) -> String {
        format!("{indent}- {}", self.fields().join(&format!("{newline}{indent}  ")))
    }

    fn as_flow_item(&self) -> String {
        format!("{{{}}}", self.fields().join(", "))
    }

    pub fn as_new_file(&self) -> String {
        format!("version: 1\n{KEY}:\n{}\n", self.as_block_item("  ", "\n"))
    }

    /// `Ok(None)` if the text has it already. An error is what has to be mended first.
    pub fn added_to(&self, text: &str) -> Result<Option<Edit>, ConfigFault> {
        let before = parse(text, ANY_DAY).map_err(|mut faults| faults.remove(0))?;
        let covers = |paths: &[_]| self.path.map_or(paths.is_empty(), |path| covers_path(paths, path));
        if before.suppressions.iter().any(|it| it.rule == self.rule && it.expires.is_none() && covers(&it.paths)) {
            return Ok(None);
        }
        // Anchors and other rare styles can give an edit another meaning, so the result is read back.
        let is_sound = |edit: &Edit| {
            let Ok(mut after) = parse(&apply_edits(text, [edit]), ANY_DAY) else { return false };
            let is_one_more = after.suppressions.len() == before.suppressions.len() + 1;
            after.suppressions.clone_from(&before.suppressions);
            after.limits.clone_from(&before.limits);
            is_one_more && after == before
        };
        if let Ok(root) = yaml::parse(text, &|at| at) {
            let edit = self.edit(text, &root);
            if is_sound(&edit) {
                return Ok(Some(edit));
            }
        }
        Err(ConfigFault::new(Span::default(), "its layout needs the entry written by hand".into()))
    }

    fn edit(&self, text: &str, root: &Node) -> Edit {
        let newline = newline_of(text);
        if let Some(listed) = root.entry(KEY) {
            return self.edit_list(text, root, listed);
        }
        if root.style == Style::Flow {
            let comma = if root.entries().is_empty() { "" } else { ", " };
            return Edit::insert(root.span.start + 1, format!("{KEY}: [{}]{comma}", self.as_flow_item()));
        }
        let indent = root.entries().first().map_or("", |first| indent_of(text, first.key_span));
        let block = format!("{indent}{KEY}:{newline}{}", self.as_block_item(&format!("{indent}  "), newline));
        match root.entries().iter().map(|entry| entry.span().end).max() {
            Some(end) => Edit::insert(line_around(text, end).end, format!("{newline}{block}")),
            None if text.is_empty() || text.ends_with('\n') => Edit::insert(text.len(), format!("{block}{newline}")),
            None => Edit::insert(text.len(), format!("{newline}{block}{newline}")),
        }
    }

    fn edit_list(&self, text: &str, root: &Node, listed: &Entry) -> Edit {
        let (list, newline) = (&listed.value, newline_of(text));
        match list.items() {
            [] if root.style == Style::Flow => {
                Edit::replace(listed.span(), format!("{KEY}: [{}]", self.as_flow_item()))
            }
            [] => {
                let item = self.as_block_item(&format!("{}  ", indent_of(text, listed.key_span)), newline);
                let rest_of_line = line_around(text, listed.span().end).end;
                let comment = text[listed.span().end..rest_of_line].trim_start_matches(':');
                Edit::replace(Span::new(listed.key_span.end, rest_of_line), format!(":{comment}{newline}{item}"))
            }
            [first, ..] if list.style == Style::Flow => {
                Edit::insert(first.span.start, format!("{}, ", self.as_flow_item()))
            }
            [..] => {
                let last_line = line_around(text, list.span.end);
                let dash = crate::text::lines(&text[listed.key_span.end..])
                    .find(|(_, line)| line.trim_start().starts_with('-'))
                    .map_or("", |(_, line)| &line[..line.len() - line.trim_start().len()]);
                Edit::insert(last_line.end, format!("{newline}{}", self.as_block_item(dash, newline)))
            }
        }
    }
}

fn covers_path(patterns: &[crate::analysis::policy::PathPattern], path: &str) -> bool {
    patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(path))
}

fn indent_of(text: &str, span: Span) -> &str {
    let line = line_around(text, span.start).of(text);
    &line[..line.len() - line.trim_start_matches(' ').len()]
}

/// Takes out the suppression that holds `span`.
pub fn removal(text: &str, span: Span) -> Option<Edit> {
    let root = yaml::parse(text, &|at| at).ok()?;
    let listed = root.entry(KEY)?;
    let index = listed.value.items().iter().position(|item| item.span.meets(span))?;
    let edit = match listed.value.items() {
        [_] => amend::remove_entry(text, listed)?,
        _ => amend::remove_item(text, &listed.value, index)?,
    };
    parse(&apply_edits(text, [&edit]), ANY_DAY).ok()?;
    Some(edit)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WANTED: Wanted = Wanted { rule: "rm-rf", path: Some("[a].md") };

    #[test]
    fn an_entry_is_added_in_the_style_of_the_text() {
        let block = "- rule: rm-rf\n  paths: [\"\\\\[a\\\\].md\"]\n  reason: Accepted in the editor. Say why here.";
        let indented = format!("  {}", block.replace('\n', "\n  "));
        let flow = "{rule: rm-rf, paths: [\"\\\\[a\\\\].md\"], reason: Accepted in the editor. Say why here.}";
        for (text, expected) in [
            ("", format!("suppressions:\n{indented}\n")),
            ("# Mine", format!("# Mine\nsuppressions:\n{indented}\n")),
            ("version: 1 # One\n...\n", format!("version: 1 # One\nsuppressions:\n{indented}\n...\n")),
            ("suppressions: [] # None\nversion: 1", format!("suppressions: # None\n{indented}\nversion: 1")),
            ("suppressions:\n", format!("suppressions:\n{indented}\n")),
            (
                "suppressions:\r\n- {rule: sudo, reason: r}\r\n",
                format!("suppressions:\n- {{rule: sudo, reason: r}}\n{block}\n").replace('\n', "\r\n"),
            ),
            ("suppressions: [{rule: sudo, reason: r}]", format!("suppressions: [{flow}, {{rule: sudo, reason: r}}]")),
            ("{version: 1}", format!("{{suppressions: [{flow}], version: 1}}")),
        ] {
            let added = apply_edits(text, &WANTED.added_to(text).unwrap());
            assert_eq!(added, expected);
            assert_eq!(WANTED.added_to(&added).unwrap(), None, "{added}");
        }
    }

    #[test]
    fn a_broken_text_is_left_alone() {
        let text = "version: 1\nexlude: []\n";
        assert_eq!(WANTED.added_to(text).unwrap_err().span.of(text), "exlude");
    }
}
