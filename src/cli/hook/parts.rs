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

    pub fn undone_in(&self, text: &str) -> Option<String> {
        let inverse = match self {
            Self::Replacements(all) => Self::Replacements(all.iter().rev().map(Replacement::inverse).collect()),
            Self::Hunks(all) => Self::Hunks(all.iter().map(Hunk::inverse).collect()),
        };
        inverse.made_in(text)
    }
}

impl Replacement {
    pub fn new(old: &Json, new: &Json) -> Option<Self> {
        Some(Self { old: unix(old.as_str()?), new: unix(new.as_str()?), is_everywhere: false })
    }

    fn inverse(&self) -> Self {
        Self { old: self.new.clone(), new: self.old.clone(), is_everywhere: self.is_everywhere }
    }

    fn made_in(&self, text: &str) -> Option<String> {
        if self.old.is_empty() {
            return Some(format!("{text}{}", self.new));
        }
        // Quotes are straightened in a copy, since a model often cannot type the curly ones.
        for (text, old) in [(text.to_owned(), self.old.clone()), (straight(text), straight(&self.old))] {
            if text.contains(&old) {
                let count = if self.is_everywhere { usize::MAX } else { 1 };
                return Some(text.replacen(&old, &self.new, count));
            }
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
        let found = find_lines(&text, &hunk.old, position)?;
        position = found.start + hunk.new.len();
        text.replace_range(found, &hunk.new);
    }
    Some(text)
}

/// Where the `wanted` lines are, from the offset `start` on: as they are or, failing that, apart from spaces and quotes.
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
        .or_else(|| find_by(|line| straight(line.trim_start_matches('\u{feff}').trim())))
}

fn indented_like(model: &str, text: &str) -> String {
    let (wanted, own) = (indentation(model), indentation(text));
    text.lines().flat_map(|line| [wanted, line.strip_prefix(own).unwrap_or(line), "\n"]).collect()
}

fn indentation(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
}

fn straight(text: &str) -> String {
    text.replace(['‘', '’'], "'").replace(['“', '”'], "\"")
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
