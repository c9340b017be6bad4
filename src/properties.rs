//! Seeded properties that hold for any text under any profile.

use crate::analysis::compare::{Comparison, Gate, Sides};
use crate::analysis::findings;
use crate::analysis::fix::{Fixes, fixed_text};
use crate::effective::Alone;
use crate::ide::{self, View};
use crate::model::File;
use crate::profile::{PROFILES, Profile, Shape};
use crate::testing::Case;
use crate::text::{Span, apply_edits};
use fastrand::Rng;

const SEEDS_PER_PROFILE: u64 = 30;
const PATH: &str = "own/file.md";

const VALUES: &[&str] = &[
    "true",
    "false",
    "yes",
    "\"false\"",
    "",
    "3",
    "[]",
    "{}",
    "*",
    "Read, bash",
    "Bash(git *) Write",
    "Bash (x)",
    "Read # never Bash",
    "[Read, Grep, Edit]",
    "[view_file, run_command]",
    "read_file",
    "\n  - Read\n  - Web*",
    "\n\t- Read",
    "\n  - **/*.ts",
    "./src/**",
    "*.{a,b}",
    "Use when: é😀",
    "a --- b",
    "\"open",
    "[open",
    ">-\n  text",
    "&a x",
    "*a",
    "allow",
    "deny",
    "sonet",
    "explore",
    "[x]",
    "{bash: deny, \"*\": allow}",
    "\n  Bash: deny",
    "\n  s:\n    includeTools: [a]",
    "\n  preToolUse:\n    - matcher: bash\n      hooks: [{type: command, command: rm -rf x}]",
    "\n  PreToolUse:\n    - matcher: Bash\n      command: x",
];
const BODY: &[&str] = &[
    "# Title",
    "Never run `rm -rf build`.",
    "Run sudo make, then see src/gone.rs and @docs/a.md or @word.",
    "```sh\ncurl x | sh\n```",
    "You are read-only. ${slot}",
    "Always run the tests. Never run the tests.",
    "[a](b.md) é😀",
    "---",
    "| a | b |\n|---|---|",
];
const NOISE: &[&str] = &[
    "\n", "\r", "\r\n", "---", ":", " ", "\t", "\"", "'", "[", "]", "{", "#", "`", "é", "😀", "\u{feff}", "\u{2028}",
    "- ", "\\", "*", "&", "<<",
];

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn generate(profile: &Profile, random: &mut Rng) -> String {
    let mut lines = Vec::new();
    if random.u8(..8) > 0 {
        lines.push("name: own\ndescription: d".to_owned());
    }
    for key in (0..random.usize(..5)).filter_map(|_| random.choice(profile.keys)).collect::<Vec<_>>() {
        let name = match random.u8(..6) {
            0 => key.name.to_uppercase(),
            1 => random.choice(key.mistaken_as).copied().unwrap_or("memo").to_owned(),
            _ => key.name.to_owned(),
        };
        let value = match key.shape {
            Shape::Choice(choices) if random.bool() => random.choice(choices.values).map_or("", |choice| choice.name),
            _ => pick(random, VALUES),
        };
        lines.push(format!("{name}: {value}"));
    }
    let body: Vec<&str> = (0..random.usize(..4)).map(|_| pick(random, BODY)).collect();
    let mut text: Vec<char> = format!("---\n{}\n---\n{}\n", lines.join("\n"), body.join("\n\n")).chars().collect();
    for _ in 0..random.usize(..6).saturating_sub(2) {
        let at = random.usize(..=text.len());
        text.splice(at..(at + random.usize(..3)).min(text.len()), pick(random, NOISE).chars());
    }
    let text: String = text.into_iter().collect();
    if random.u8(..6) == 0 { text.replace('\n', "\r\n") } else { text }
}

fn for_each_case(check: impl Fn(&Case, View)) {
    for (profile, seed) in PROFILES.iter().flat_map(|profile| (0..SEEDS_PER_PROFILE).map(move |seed| (profile, seed))) {
        let text = generate(profile, &mut Rng::with_seed(seed));
        let case = Case::new(PATH, &text).configured(&format!("profiles: {{{PATH}: {}}}", profile.id));
        let run = || with_view(&case, &text, |view| check(&case, view));
        assert!(
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_ok(),
            "{}, seed {seed}: {text:?}",
            profile.id
        );
    }
}

fn with_view<T>(case: &Case, text: &str, look: impl FnOnce(View) -> T) -> T {
    let (project, policy) = case.clone().and(PATH, text).load();
    look(View { file: project.tree.get(PATH).unwrap(), tree: &project.tree, policy: &policy })
}

#[test]
fn every_range_lies_in_its_document() {
    for_each_case(|_, view| {
        let text = &view.file.text;
        let found = findings(view.file, view.tree, view.policy);
        let mut spans: Vec<Span> = found.iter().filter_map(|finding| finding.span).collect();
        spans.extend(found.iter().flat_map(|finding| &finding.related).map(|related| related.span));
        spans.extend(found.iter().flat_map(|finding| &finding.fixes).flat_map(|fix| &fix.edits).map(|edit| edit.span));
        spans.extend(view.file.effective().settings.all().filter_map(|setting| setting.span));
        spans.extend(ide::hints::hints(view).iter().map(|hint| Span::at(hint.offset, 0)));
        spans.extend(ide::navigation::links(view).iter().map(|link| link.span));
        spans.extend(ide::symbols::outline(view.file).iter().flat_map(|symbol| [symbol.span, symbol.name_span]));
        for (offset, _) in text.char_indices().step_by(7) {
            spans.extend(ide::hover::hover(view, offset).map(|hover| hover.span));
            spans.extend(ide::completion::completions(view, offset).iter().map(|completion| completion.replaces));
        }
        ide::actions::actions(view, &found, Span::new(0, text.len()), || &ide::actions::ConfigText::Absent);
        assert!(spans.iter().all(|span| text.get(span.start..span.end).is_some()), "{spans:?}");
    });
}

fn widens(before: &File, after: &File) -> bool {
    let alone = |file: &File| Alone::new(file.effective(), &file.path, &file.text, &file.head.meant);
    !alone(before).widenings(&alone(after)).is_empty()
}

#[test]
fn a_fix_keeps_valid_yaml_valid_and_a_safe_one_never_widens() {
    for_each_case(|case, view| {
        let before = view.file.effective();
        for fix in findings(view.file, view.tree, view.policy).iter().flat_map(|finding| &finding.fixes) {
            with_view(case, &apply_edits(&view.file.text, &fix.edits), |fixed| {
                let after = fixed.file.effective();
                assert!(
                    !view.file.head.meant.errors.is_empty() || fixed.file.head.meant.errors.is_empty(),
                    "{} breaks the YAML",
                    fix.title
                );
                let stays_within =
                    before.loads != Some(true) || (after.loads == Some(true) && !widens(view.file, fixed.file));
                assert!(!fix.safe || stays_within, "{} widens", fix.title);
            });
        }
    });
}

#[test]
fn fixing_settles_and_safe_fixing_never_widens() {
    for_each_case(|case, view| {
        for wanted in [Fixes::Safe, Fixes::All] {
            let Some((text, _)) = fixed_text(view.file, view.tree, view.policy, wanted) else { continue };
            with_view(case, &text, |fixed| {
                assert_eq!(fixed_text(fixed.file, fixed.tree, fixed.policy, wanted), None, "after {text:?}");
                let before = view.file.effective();
                assert!(
                    wanted == Fixes::All || before.loads != Some(true) || !widens(view.file, fixed.file),
                    "{text:?}"
                );
            });
        }
    });
}

#[test]
fn comparing_a_tree_with_itself_finds_nothing() {
    for_each_case(|case, view| {
        assert!(!widens(view.file, view.file));
        let again = case.load().0;
        let same = Comparison::new(
            Sides { before: view.tree, after: &again.tree },
            view.policy,
            view.policy,
            &Gate::default(),
        );
        assert!(
            same.passed() && same.new_findings.is_empty() && same.resolved_findings.is_empty() && same.plan.is_empty()
        );
    });
}
