//! Names that by their spelling alone stand for no one path or task.

use crate::syntax::english::words::WordList;
use crate::text::path::file_name;

/// Whether a path or a task has a name that stands for any.
pub fn is_placeholder(path: &str) -> bool {
    static NAMES: WordList =
        WordList::new("foo bar baz example sample name filename file path script subdir xyz something x y");
    static PARTS: WordList = WordList::new("your my foo xx xxx xxxx nn nnn nnnn");
    let lower = path.to_ascii_lowercase();
    ["yyyy", "path/to", "placeholder", "namehere", "-name/", "-name.", "_name", "feature_x", "...", "…"]
        .iter()
        .any(|mark| lower.contains(mark))
        || lower.split('/').any(|name| NAMES.has(name.split('.').next().unwrap_or(name)))
        || path.split('/').any(stands_for_any)
        || lower.ends_with("-name")
        || lower == "target"
        || is_any_test(file_name(&lower))
        || ["-X.", "-Y.", "-N."].iter().any(|ending| path.contains(ending))
        || lower.split(['/', '-', '_', '.', ':']).any(|part| PARTS.has(part))
}

/// `test_x.py`, `specific_test.rb`, `feature.spec.ts`.
fn is_any_test(name: &str) -> bool {
    static SUBJECTS: WordList = WordList::new("x y example something specific feature");
    let Some((stem, _)) = name.rsplit_once('.') else { return false };
    let subject = stem
        .strip_prefix("test_")
        .or_else(|| ["_test", ".test", ".spec"].iter().find_map(|mark| stem.strip_suffix(mark)));
    subject.is_some_and(|subject| SUBJECTS.has(subject))
}

/// "TypeScript/Vue.js" is no path.
pub fn names_a_product(path: &str) -> bool {
    let name = path.rsplit('/').next().and_then(|name| name.strip_suffix(".js"));
    let is_in_sources = path.starts_with("src/");
    (path.ends_with("/llama.cpp") && !is_in_sources)
        || path == "llama.cpp"
        || matches!(name, Some("Vue" | "Node" | "Next" | "Nuxt" | "React" | "Three" | "Express"))
}

/// `MyWidget`, `XxxView.tsx`, `WidgetName.spec.ts`.
fn stands_for_any(name: &str) -> bool {
    let mut rests = ["My", "Your", "Xxx", "Foo"].iter().filter_map(|start| name.strip_prefix(start));
    rests.any(|rest| rest.starts_with(char::is_uppercase)) || name.split('.').any(|part| part.ends_with("Name"))
}
