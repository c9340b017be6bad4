//! An edit that names only the parts it changes, made or undone in memory.
//!
//! Runtimes forgive a model that misquotes the file a little. An edit that fits there and not here would go unchecked.

use serde_json::Value as Json;
use std::ops::Range;

pub enum Parts {
    /// Each works on the result of the one before.
    Replacements(Vec<Replacement>),
    /// Each lies below the one before.
    Hunks(Vec<Hunk>),
}

pub struct Replacement {
    pub old: String,
    pub new: String,
    pub is_everywhere: bool,
}

/// Whole lines of a patch.
#[derive(Default)]
pub struct Hunk {
    /// A line somewhere above the hunk, or nothing.
    pub anchor: String,
    pub old: String,
    pub new: String,
}

impl Parts {
    pub fn single(replacement: Replacement) -> Self {
        Self::Replacements(vec![replacement])
    }

    /// `None` if a part is not found.
    pub fn made_in(&self, text: &str) -> Option<String> {
        match self {
            Self::Replacements(all) => all.iter().try_fold(unix(text), |text, one| one.made_in(&text)),
            Self::Hunks(all) => patched(text, all),
        }
    }

    /// `None` if the text does not tell where a part was, as after a bare deletion.
    pub fn undone_in(&self, text: &str) -> Option<String> {
        match self {
            Self::Replacements(all) => all.iter().rev().try_fold(unix(text), |text, one| one.undone_in(&text)),
            Self::Hunks(all) if all.iter().any(|hunk| hunk.new.is_empty()) => None,
            Self::Hunks(all) => patched(text, &all.iter().map(Hunk::inverse).collect::<Vec<_>>()),
        }
    }
}

impl Replacement {
    pub fn new(old: &Json, new: &Json) -> Option<Self> {
        Some(Self { old: unix(old.as_str()?), new: unix(new.as_str()?), is_everywhere: false })
    }

    fn undone_in(&self, text: &str) -> Option<String> {
        let is_ambiguous = !self.is_everywhere && text.matches(&self.new).nth(1).is_some();
        if self.new.is_empty() || is_ambiguous {
            return None;
        }
        Self { old: self.new.clone(), new: self.old.clone(), is_everywhere: self.is_everywhere }.made_in(text)
    }

    fn made_in(&self, text: &str) -> Option<String> {
        if self.old.is_empty() {
            return Some(format!("{text}{}", self.new));
        }
        if let Some(old) = as_written_in(text, &self.old) {
            let count = if self.is_everywhere { usize::MAX } else { 1 };
            return Some(text.replacen(&old, &self.new, count));
        }
        let found = find_lines(text, &self.old, 0)?;
        let new = indented_like(&text[found.clone()], &self.new);
        Some([&text[..found.start], &new, &text[found.end..]].concat())
    }
}

impl Hunk {
    fn inverse(&self) -> Self {
        Self { anchor: self.anchor.clone(), old: self.new.clone(), new: self.old.clone() }
    }
}

/// `wanted` with the punctuation that it has in `text`, since a model often cannot type curly quotes.
fn as_written_in(text: &str, wanted: &str) -> Option<String> {
    if text.contains(wanted) {
        return Some(wanted.to_owned());
    }
    let plain_text = plain(text);
    let start = plain_text.find(&plain(wanted))?;
    Some(text.chars().skip(plain_text[..start].chars().count()).take(wanted.chars().count()).collect())
}

fn patched(text: &str, hunks: &[Hunk]) -> Option<String> {
    let mut text = unix(text);
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    let mut position = 0;
    for hunk in hunks {
        if !hunk.anchor.is_empty() {
            position = find_lines(&text, &hunk.anchor, position)?.end;
        }
        if hunk.old.is_empty() {
            text += &hunk.new;
            continue;
        }
        let (found, new) = match find_lines(&text, &hunk.old, position) {
            Some(found) => (found, hunk.new.as_str()),
            // A blank line at a hunk's end may only set it apart from what follows in the patch.
            None => (find_lines(&text, without_blank_end(&hunk.old), position)?, without_blank_end(&hunk.new)),
        };
        position = found.start + new.len();
        text.replace_range(found, new);
    }
    Some(text)
}

fn without_blank_end(lines: &str) -> &str {
    if lines == "\n" || lines.ends_with("\n\n") { &lines[..lines.len() - 1] } else { lines }
}

/// Where the `wanted` lines are, from the offset `start` on: as they are or, failing that, trimmed and made plain.
fn find_lines(text: &str, wanted: &str, start: usize) -> Option<Range<usize>> {
    let lines: Vec<&str> = text[start..].split_inclusive('\n').collect();
    let length_of = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    let find_by = |form: fn(&str) -> String| {
        let wanted: Vec<String> = wanted.lines().map(form).collect();
        let present: Vec<String> = lines.iter().copied().map(form).collect();
        let first = present.windows(wanted.len().max(1)).position(|window| window == wanted)?;
        Some(start + length_of(&lines[..first])..start + length_of(&lines[..first + wanted.len()]))
    };
    find_by(|line| line.trim_end_matches('\n').to_owned())
        .or_else(|| find_by(|line| plain(line.trim_start_matches('\u{feff}').trim())))
}

fn indented_like(model: &str, text: &str) -> String {
    let (wanted, own) = (indentation(model), indentation(text));
    text.lines().flat_map(|line| [wanted, line.strip_prefix(own).unwrap_or(line), "\n"]).collect()
}

fn indentation(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
}

/// Typographic quotes, dashes and spaces as a keyboard has them, one character for one.
fn plain(text: &str) -> String {
    let typed = |c: char| match c {
        '‘'..='‛' => '\'',
        '“'..='‟' => '"',
        '‐'..='―' | '−' => '-',
        _ if c.is_whitespace() && !c.is_ascii() => ' ',
        _ => c,
    };
    text.chars().map(typed).collect()
}

/// Runtimes match across line ends, and these make no difference to what is applied.
fn unix(text: &str) -> String {
    text.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(old: &str, new: &str) -> Parts {
        Parts::single(Replacement { old: old.into(), new: new.into(), is_everywhere: false })
    }

    fn hunk(anchor: &str, old: &str, new: &str) -> Hunk {
        Hunk { anchor: anchor.into(), old: old.into(), new: new.into() }
    }

    #[test]
    fn a_replacement_fits_despite_line_ends_spaces_and_quotes() {
        assert_eq!(replace("a\nb", "c").made_in("a\r\nb\r\n").unwrap(), "c\n");
        assert_eq!(replace("it's", "ours").made_in("a: it’s\n").unwrap(), "a: ours\n");
        assert_eq!(
            replace("b: 1\nc: 2", "b: 3\nc: 4").made_in("a:\n  b: 1 \n  c: 2\n").unwrap(),
            "a:\n  b: 3\n  c: 4\n"
        );
        assert_eq!(replace("z", "y").made_in("a\n"), None);
    }

    #[test]
    fn punctuation_outside_a_replacement_stays() {
        let text = "a: \"Say “hé”\"\nb: it’s\n";
        assert_eq!(replace("it's", "ours").made_in(text).unwrap(), "a: \"Say “hé”\"\nb: ours\n");
    }

    #[test]
    fn a_hunk_fits_despite_dashes_and_a_blank_line_at_its_end() {
        let parts = Parts::Hunks(vec![hunk("", "a - b\nc\n\n", "a - b\nd\n\n")]);
        assert_eq!(parts.made_in("a\u{a0}— b\nc\ne\n").unwrap(), "a - b\nd\ne\n");
    }

    #[test]
    fn an_edit_is_not_undone_at_a_guessed_place() {
        assert_eq!(replace("name: a\n", "").undone_in("b: 1\n"), None);
        assert_eq!(replace("sonnet", "son").undone_in("name: mason\nmodel: son\n"), None);
        assert_eq!(Parts::Hunks(vec![hunk("", "name: a\n", "")]).undone_in("b: 1\n"), None);
    }

    #[test]
    fn a_hunk_is_whole_lines_below_its_anchor_and_the_hunk_before() {
        let parts = Parts::Hunks(vec![hunk("[b]", "x\n", "y\n"), hunk("", "x\n", "z\n")]);
        assert_eq!(parts.made_in("[a]\nx\n[b]\n# x\nx\nx").unwrap(), "[a]\nx\n[b]\n# x\ny\nz\n");
        assert_eq!(parts.undone_in("y\n[b]\ny\nz\n").unwrap(), "y\n[b]\nx\nx\n");
    }

    #[test]
    fn a_hunk_fits_the_first_line_after_a_byte_order_mark() {
        let parts = Parts::Hunks(vec![hunk("", "a\n", "b\n")]);
        assert_eq!(parts.made_in("\u{feff}a\r\n").unwrap(), "b\n");
    }
}
