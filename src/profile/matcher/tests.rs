use super::*;
use crate::profile::{PROFILES, by_id};
use crate::syntax::yaml;

const LABELS: &str = include_str!("../../../tests/data/key-labels.tsv");

/// The key that an entry is matched to, in a file that has its other required keys.
fn matched(limits: Thresholds, keys: &'static [Key], written: &str, meant: &str) -> Option<&'static str> {
    let others = ["name", "description"].into_iter().filter(|key| *key != meant).map(|key| format!("\n{key}: text"));
    let map = yaml::parse(&format!("{written}{}", others.collect::<String>()), &|at| at).unwrap();
    let entries = map.map().unwrap();
    meant_key_within(limits, keys, &entries[0], entries).map(|found| found.key.name)
}

/// The typos that are missed, and the entries that are matched to a wrong key.
fn mistakes(limits: Thresholds) -> (Vec<&'static str>, Vec<&'static str>) {
    let (mut missed, mut wrong) = (Vec::new(), Vec::new());
    for row in LABELS.lines().filter(|row| !row.starts_with('#')) {
        let [profile, written, meant] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        match matched(limits, by_id(profile).unwrap().keys, written, meant) {
            None if meant != "-" => missed.push(row),
            Some(key) if key != meant => wrong.push(row),
            _ => {}
        }
    }
    (missed, wrong)
}

/// `cargo test threshold_sweep -- --nocapture` prints the table of docs/accuracy.md.
#[test]
fn threshold_sweep() {
    let rows = LABELS.lines().filter(|row| !row.starts_with('#'));
    let (notes, typos): (Vec<&str>, Vec<&str>) = rows.partition(|row| row.ends_with("\t-"));
    let (missed, wrong) = mistakes(THRESHOLDS);
    println!("{} typos, {} other keys; missed: {missed:#?}", typos.len(), notes.len());
    assert_eq!(wrong, [""; 0]);
    assert!(missed.len() * 20 <= typos.len(), "{missed:#?}");
    for (short_slips, long_slips) in [(0, 0), (1, 1), (1, 2), (2, 2), (2, 3), (3, 4)] {
        let (other_missed, other_wrong) = mistakes(Thresholds { short_slips, long_slips, ..THRESHOLDS });
        println!("| {short_slips} | {long_slips} | {} | {} |", typos.len() - other_missed.len(), other_wrong.len());
        assert!(
            other_missed.len() >= missed.len() || !other_wrong.is_empty(),
            "{short_slips} and {long_slips} do better"
        );
    }
}

/// Fails when a new key lies so close to another that one slip could lead to the wrong one.
#[test]
fn one_slip_never_leads_to_another_key() {
    for (profile, key) in PROFILES.iter().flat_map(|profile| profile.keys.iter().map(move |key| (profile, key))) {
        // Trying every slip of a settings file's many keys takes minutes. Those that govern permissions matter most.
        if !profile.format.is_frontmatter() && key.permission.is_none() {
            continue;
        }
        let name = fold(key.name);
        let dropped = (0..name.len()).map(|at| format!("{}{}", &name[..at], &name[at + 1..]));
        let doubled = (0..name.len()).map(|at| format!("{}{}", &name[..=at], &name[at..]));
        let swapped = (1..name.len())
            .map(|at| format!("{}{}{}{}", &name[..at - 1], &name[at..=at], &name[at - 1..at], &name[at + 1..]));
        let value = match key.shape {
            crate::profile::Shape::Bool(_) => "true",
            crate::profile::Shape::Choice(choices) => choices.values[0].name,
            _ => "[]",
        };
        for slip in dropped.chain(doubled).chain(swapped).filter(|slip| profile.key(slip).is_none()) {
            let found = matched(THRESHOLDS, profile.keys, &format!("{slip}: {value}"), key.name);
            assert!(
                found.is_none_or(|found| found == key.name),
                "{}: `{slip}` for `{}` gives {found:?}",
                profile.id,
                key.name
            );
        }
        let near =
            profile.keys.iter().find(|other| other.name != key.name && slips(&name, &fold(other.name), 1).is_some());
        // `mode` and `model` both exist, and so do some keys and their plurals.
        let is_real_pair = |other: &str| {
            matches!((key.name, other), ("mode", "model") | ("model", "mode"))
                || key.name.trim_end_matches('s') == other.trim_end_matches('s')
        };
        assert!(near.is_none_or(|other| is_real_pair(other.name)), "{}: {}", profile.id, key.name);
    }
}
