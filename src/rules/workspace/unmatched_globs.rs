use super::dead_path::{is_third_party, untracked::has_untracked_name};
use super::prelude::*;
use crate::effective::Item;
use crate::model::{Paths, project_of};
use crate::profile::detect::is_beside_the_sources;
use crate::profile::{GlobStyle, Refers};
use crate::text::code_list;
use crate::text::path::{below, join};

pub static RULE: Rule = Rule::unscored(
    "unmatched-globs",
    Severity::Warning,
    "A rule's globs match no file in the tree.",
    "The rule does not apply until such a file exists, which by itself is a note. It is a warning where the files \
     are there and a slip hides them: a stray quote, patterns with only a space between them, an ending without its \
     star, or a folder that lies one level deeper. So it is where a sentence stands in place of a pattern. Hover \
     shows how many files the patterns match under this runtime's own matching.",
);

const NAMESAKES_TRIED: usize = 16;
const PATTERNS_TRIED: usize = 12;
const WORDS_TRIED: usize = 6;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let (Some((style, _)), Some(paths)) = (&file.effective().grants.globs, tree.paths()) else { return Vec::new() };
    let items = file.effective().items.iter();
    let globs: Vec<&Item> = items.filter(|item| matches!(item.words.refers, Refers::Globs(_))).collect();
    let (Some(first), Some(last)) = (globs.first(), globs.last()) else { return Vec::new() };
    let has_dead_glob = globs.iter().any(|item| style.why_dead(&item.text).is_some());
    if has_dead_glob || tree.matches_any(file) != Some(false) {
        return Vec::new();
    }
    let span = Span::new(first.span.start, last.span.end.max(first.span.end));
    let problem = format!("No file matches, so this {} does not apply to anything", file.kind().noun());

    let project = Project { style: *style, folder: project_of(file), paths };
    let tried = globs.iter().take(PATTERNS_TRIED);
    let slips: Vec<Slip> = tried.filter_map(|item| Some(Slip { item, meant: project.meant_by(&item.text)? })).collect();
    if !slips.is_empty() {
        let meant = code_list(slips.iter().flat_map(|slip| &slip.meant), "and");
        let is_run_together = slips.iter().any(|slip| slip.meant.len() > 1);
        let advice = if is_run_together { ", each as a pattern of its own" } else { "" };
        return vec![Finding::new(&RULE, span, format!("{problem}; did you mean {meant}{advice}?")).fixes(fix(&slips))];
    }
    if globs.iter().all(|item| is_a_sentence(&item.text)) {
        return vec![Finding::new(&RULE, span, format!("{problem}: these are words, and no patterns of paths"))];
    }
    vec![Finding::new(&RULE, span, format!("{problem} yet")).severity(Severity::Info)]
}

struct Slip<'a> {
    item: &'a Item,
    meant: Vec<String>,
}

/// The files that a rule's patterns are matched against.
struct Project<'a> {
    style: GlobStyle,
    folder: &'a str,
    paths: &'a Paths,
}

impl Project<'_> {
    /// The patterns that were likely meant, if they match a file.
    fn meant_by(&self, glob: &str) -> Option<Vec<String>> {
        let respelt = respelt(glob);
        if respelt != [glob] && self.matches_any(&respelt) {
            return Some(respelt);
        }
        self.one_level_deeper(glob.trim_start_matches("./").trim_start_matches('/')).map(|moved| vec![moved])
    }

    /// `src/api/**` for `api/**`, if `api` is gone and lies in just one folder now.
    fn one_level_deeper(&self, glob: &str) -> Option<String> {
        let literal_start = glob.split(['*', '?', '[', '{']).next()?;
        let (named, _) = literal_start.rsplit_once('/')?;
        if self.paths.exists(&join(self.folder, named)?) {
            return None;
        }
        let namesakes = self.paths.ending_with(named).take(NAMESAKES_TRIED);
        let holders = namesakes.filter_map(|path| below(path, self.folder)?.strip_suffix(named)?.strip_suffix('/'));
        let holders: Vec<&str> = holders.collect();
        let [holder] = holders[..] else { return None };
        let moved = format!("{holder}/{glob}");
        let is_elsewhere = is_beside_the_sources(holder) || is_third_party(&moved);
        if !is_plain_name(holder) || is_elsewhere || has_untracked_name(&format!("{holder}/{named}"), self.paths) {
            return None;
        }
        self.matches_any(std::slice::from_ref(&moved)).then_some(moved)
    }

    fn matches_any(&self, globs: &[String]) -> bool {
        self.paths.search().matches_any(self.style, self.folder, globs) == Some(true)
    }
}

/// One folder that is not hidden, and that needs no quotes or escapes in a pattern.
fn is_plain_name(folder: &str) -> bool {
    folder.starts_with(char::is_alphanumeric) && folder.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}

/// Without stray quotes, split at spaces between patterns, and with a star before an ending.
fn respelt(glob: &str) -> Vec<String> {
    let unquoted = glob.trim_matches(['"', '\'']);
    let words: Vec<&str> = unquoted.split_whitespace().collect();
    // Where a comma is left in a pattern, it is not known to be a slip.
    let is_spaced_list = !unquoted.contains(',')
        && words.len() <= WORDS_TRIED
        && words.iter().all(|word| word.contains(['*', '.']))
        && words.iter().filter(|word| word.contains('*')).count() > 1;
    let patterns = if is_spaced_list { words } else { vec![unquoted] };
    let with_star = |pattern: &str| if is_an_ending(pattern) { format!("**/*{pattern}") } else { pattern.to_owned() };
    patterns.into_iter().map(with_star).collect()
}

/// `.tsx`. A longer one is as often a whole name, and `.env` is one that Git ignores.
fn is_an_ending(pattern: &str) -> bool {
    const LONGEST: usize = 4;
    let Some(ending) = pattern.strip_prefix('.').filter(|ending| *ending != "env") else { return false };
    (1..=LONGEST).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// A name such as `Design Notes` has capitals throughout.
fn is_a_sentence(glob: &str) -> bool {
    let goes_on_in_lower_case = glob.split(' ').skip(1).any(|word| word.starts_with(char::is_lowercase));
    goes_on_in_lower_case && !glob.contains(['*', '/', '.', '{', '<'])
}

/// Only where a folder mends every slip. Other changes may need quotes or more items, as the list is written.
fn fix(slips: &[Slip]) -> Option<Fix> {
    let edits: Option<Vec<Edit>> = slips.iter().map(with_its_folder).collect();
    let mut edits = edits?.into_iter();
    Some(Fix::guess("Add the folder", edits.next()?).and(edits))
}

fn with_its_folder(Slip { item, meant }: &Slip) -> Option<Edit> {
    let [meant] = &meant[..] else { return None };
    let adds_a_folder = meant.starts_with(char::is_alphanumeric) && meant.ends_with(item.text.trim_start_matches('.'));
    (item.is_exact && adds_a_folder).then(|| Edit::replace(item.span, meant))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::finding::Severity::{Info, Warning};
    use crate::testing::Case;

    fn cursor_rule(globs: &str, existing: &[&str]) -> Case {
        let rule = Case::new(".cursor/rules/a.mdc", &format!("---\nglobs: {globs}\n---\nText\n"));
        existing.iter().fold(rule, |case, path| case.and(path, ""))
    }

    #[test]
    fn globs_count_from_the_project() {
        let rule = Case::new("app/.claude/rules/a.md", "---\npaths: /src/*.ts\n---\nText\n");
        rule.clone().and("src/a.ts", "").finds(&RULE).info("/src/*.ts", "No file matches");
        rule.and("app/src/a.ts", "").lacks(&RULE);
    }

    #[test]
    fn a_slip_is_a_warning_once_it_hides_a_file() {
        let slips = [
            (r#"web/**","cli/**"#, "`web/**`"),
            ("web/**/*.ts cli/**/*.ts", "`web/**/*.ts` and `cli/**/*.ts`, each as a pattern of its own"),
            (".tsx, .ts", "`**/*.ts`"),
        ];
        for (globs, meant) in slips {
            let found = cursor_rule(globs, &["web/a.ts"]).findings(&RULE);
            assert_eq!(found[0].severity, Warning, "{globs}");
            assert!(found[0].message.ends_with(&format!("did you mean {meant}?")), "{}", found[0].message);
            assert_eq!(cursor_rule(globs, &["lib/a.py"]).severities(&RULE), [Info], "{globs}");
        }
        assert_eq!(cursor_rule(".env", &["ci/test.env"]).severities(&RULE), [Info]);
    }

    #[test]
    fn a_folder_that_moved_down_is_found() {
        let moved = cursor_rule("api/**/*.ts", &["src/api/a.ts"]);
        moved.finds(&RULE).warning("api/**/*.ts", "`src/api/**/*.ts`").fixed_unsafely("globs: src/api/**/*.ts");
        let both = cursor_rule("api/*.ts, ./lib/*.ts", &["src/api/a.ts", "src/lib/a.ts"]);
        both.finds(&RULE).fixed_unsafely("globs: src/api/*.ts, src/lib/*.ts");
        let unclear: [&[&str]; 7] = [
            &["docs/api/a.ts"],
            &["dist/api/a.ts"],
            &["bob's/api/a.ts"],
            &["src/api/a.ts", "web/api/a.ts"],
            &["src/api/a.ts", "api/a.py"],
            &["vendor/kit/api/a.ts"],
            &[".kit/api/a.ts"],
        ];
        for existing in unclear {
            assert_eq!(cursor_rule("api/**/*.ts", existing).severities(&RULE), [Info], "{existing:?}");
        }
    }

    #[test]
    fn words_are_no_pattern() {
        cursor_rule("commit messages", &[]).finds(&RULE).warning("commit messages", "words");
        for name in ["Design Notes", "Design Notes/**", "**/* copy.md"] {
            assert_eq!(cursor_rule(name, &["Notes/a.md"]).severities(&RULE), [Info], "{name}");
        }
    }
}
