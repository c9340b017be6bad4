//! Fences, recovery, the runtimes' rewrites and shell words.

use super::assert_in;
use crate::profile::{PROFILES, Repair};
use crate::syntax::fence::Fences;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::{Entry, Node};
use crate::syntax::{amend, credentials, rewrite, shell};

pub fn frontmatter(text: &str) {
    let Some(fences) = Fences::find(text) else { return };
    let parts: Vec<_> = [fences.preamble, fences.open, fences.yaml].into_iter().chain(fences.close).collect();
    parts.iter().for_each(|&part| assert_in(text, part));
    assert!(parts.windows(2).all(|pair| pair[0].end <= pair[1].start), "{fences:?}");
    assert!(fences.yaml.end <= fences.body_start && text.is_char_boundary(fences.body_start), "{fences:?}");

    let meant = Frontmatter::parse(text, Some(fences));
    meant.entries.iter().for_each(|entry| check_entry(text, entry));
    meant.other.iter().for_each(|node| check_node(text, node));
    meant.errors.iter().for_each(|error| assert_in(text, error.span));

    // One profile for each input keeps a run short, and any change of length picks another.
    let dialects = PROFILES.iter().map(|profile| &profile.dialect).map(|dialect| {
        let repair = if let Repair::Rewrite(rewrite, _) = dialect.repair { Some(rewrite) } else { None };
        dialect.bare_values.into_iter().chain(repair).collect::<Vec<_>>()
    });
    let rewrites: Vec<_> = dialects.filter(|rewrites| !rewrites.is_empty()).collect();
    match rewrite::parse(&rewrites[text.len() % rewrites.len()], text, fences.yaml) {
        Ok(node) => check_node(text, &node),
        Err(error) => assert_in(text, error.span),
    }
}

/// JSON, TOML and every other format whose keys fill the file.
pub fn data(text: &str) {
    let mut formats: Vec<_> = PROFILES.iter().map(|profile| profile.format).collect();
    formats.retain(|format| !format.is_frontmatter());
    formats.sort_by_key(|format| format!("{format:?}"));
    formats.dedup_by_key(|format| format!("{format:?}"));
    for format in formats {
        let meant = Frontmatter::read(text, format);
        for entry in &meant.entries {
            check_entry(text, entry);
            amend::remove_entry(text, entry).inspect(|edit| assert_in(text, edit.span));
        }
        for error in &meant.errors {
            assert_in(text, error.span);
            error.mend.iter().for_each(|(_, edit)| assert_in(text, edit.span));
        }
    }
    assert_eq!(credentials::mask_text(text).len(), text.len());
}

fn check_entry(text: &str, entry: &Entry) {
    assert_in(text, entry.key_span);
    assert_in(text, entry.span());
    check_node(text, &entry.value);
}

fn check_node(text: &str, node: &Node) {
    assert_in(text, node.span);
    assert_in(text, node.inner_span(text));
    node.list().into_iter().flatten().for_each(|item| check_node(text, item));
    node.map().into_iter().flatten().for_each(|entry| check_entry(text, entry));
}

pub fn shell(text: &str) {
    let mut end = 0;
    for word in shell::words(text) {
        assert_in(text, word.span);
        assert!(end <= word.span.start && !word.span.is_empty() && word.text.len() <= word.span.len());
        end = word.span.end;
        let alone = shell::words(word.span.of(text)).map(|word| word.text);
        assert_eq!(alone.collect::<Vec<_>>(), [word.text], "a word reads differently alone");
    }
}
