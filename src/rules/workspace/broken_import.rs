use super::dead_path::untracked;
use super::prelude::*;
use super::unvisited;
use crate::model::{Paths, is_disowned};
use crate::profile::Runtime;
use crate::profile::loading::{Skipped, Via, Why};
use crate::syntax::english::words::WordList;
use crate::syntax::fence::BOM;
use crate::text::line_around;
use crate::text::path::{ancestors, file_name, join, parent, relative_to};
use std::collections::BTreeMap;

pub static RULE: Rule = Rule::unscored(
    "broken-import",
    Severity::Warning,
    "An `@` import does not resolve, or lies too deep to be loaded.",
    "Paths count from the importing file. Claude Code skips a missing file without a word and follows four hops. \
     Gemini CLI takes every `@word` outside code for an import and reports an error at start-up: put such a word \
     in backticks. The first such word of a file is a warning, and the others are notes. So is a package such as \
     `@scope/library.js`, a picture, a file that the text calls optional, a pointer to a file that loads anyway, \
     a path from the root whose line says when to read it, and an `@` inside a longer path, a one-line comment or a quoted prompt. The brief of \
     one feature, such as `specs/012-cart/CLAUDE.md`, gets notes, and so does `.claude/global/CLAUDE.md`.",
);

/// The `.gitignore` files that can excuse a missing import.
pub fn companions(tree: &Tree, _: &Paths) -> Vec<String> {
    let skipped = tree.surveys().iter().flat_map(|survey| &survey.loaded.skipped);
    let missing = skipped.filter(|skipped| skipped.why == Why::Missing);
    missing.flat_map(|missing| untracked::ignore_files(parent(&missing.path))).collect()
}

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    if tree.paths().is_none() {
        return Vec::new();
    }
    // Each place is reported for the first runtime that has a problem there.
    let mut findings: BTreeMap<Span, Finding> = BTreeMap::new();
    for fate in tree.fates(file) {
        for (via, skipped) in fate.names_skipped().filter(|(via, _)| via.is_import) {
            let finding = match skipped.why {
                _ if is_borrowed_elsewhere(via, fate.runtime(), tree) => None,
                Why::TooDeep(hops) if via.first().real == file.source() => {
                    Some(too_deep(via, skipped, fate.runtime(), hops))
                }
                _ if via.real == file.source() => failed(via, skipped, fate.runtime(), tree),
                _ => None,
            };
            if let Some((span, finding)) = finding.and_then(|finding| Some((finding.span?, finding))) {
                findings.entry(span).or_insert(finding);
            }
        }
    }
    let mut findings: Vec<Finding> = findings.into_values().collect();
    let is_kept_apart = !findings.is_empty() && unvisited::is_kept_apart(file, tree);
    for finding in &mut findings {
        if finding.span.is_some_and(|span| is_by_accident(&file.text, span)) {
            finding.severity = Severity::Info;
        } else if finding.severity != Severity::Info && is_kept_apart {
            finding.make_note(unvisited::WHY);
        }
    }
    // Words that are taken for imports lose no file, and one warning tells their author of the habit.
    for word in findings.iter_mut().filter(|it| it.severity != Severity::Info && is_word(&it.subject)).skip(1) {
        word.severity = Severity::Info;
    }
    findings
}

/// Nobody means to import from inside a longer path, as in `node_modules/@scope/a.md`, a tool's marker or a quoted prompt.
fn is_by_accident(text: &str, import: Span) -> bool {
    let lead = &text[line_around(text, import.start).start..import.start];
    let is_in_a_marker = lead.trim_start_matches(BOM).trim_start().starts_with("<!--") && !lead.contains("-->");
    let is_in_a_prompt = lead.strip_prefix("> \"").is_some_and(|prompt| !prompt.contains('"'));
    lead.ends_with(['/', '\\']) || is_in_a_marker || is_in_a_prompt
}

/// An import is judged by the runtime that its file was written for, if that one has imports.
fn is_borrowed_elsewhere(via: &Via, runtime: &Runtime, tree: &Tree) -> bool {
    let owner = crate::profile::plain::owner(&via.first().path);
    !tree.lists(runtime) && owner.is_some_and(|owner| owner.id != runtime.id && owner.loading.max_hops > 0)
}

fn too_deep(via: &Via, lost: &Skipped, runtime: &Runtime, hops: usize) -> Finding {
    let message =
        format!("{} follows {hops} hops of imports, so this chain never reaches {}", runtime.name, code(&lost.path));
    Finding::new(&RULE, via.first().span, message).about(&lost.path)
}

fn failed(via: &Via, skipped: &Skipped, runtime: &Runtime, tree: &Tree) -> Option<Finding> {
    let written = code(&format!("@{}", via.written));
    let found =
        |problem: &str| Finding::new(&RULE, via.span, format!("{} {problem}", runtime.name)).about(&via.written);
    let complains = runtime.loading.reports_failed_imports;
    match skipped.why {
        Why::Ending => Some(
            found(&format!("does not import files of this type, so {written} loads nothing")).severity(Severity::Info),
        ),
        Why::Folder if complains => Some(found(&format!("reads {written} as an import, but it is a folder"))),
        Why::Missing if complains && ends_a_sentence(&skipped.path, tree) => {
            let fix = Fix::guess("Put a space after the path", Edit::insert(end_without_punctuation(via), " "));
            Some(
                found(&format!("loads nothing for {written}: the punctuation counts as part of the path")).fixes([fix]),
            )
        }
        Why::Missing if tree.listed().with_other_accents(&skipped.path).is_some() => Some(found(&format!(
            "loads nothing for {written} outside macOS: the file's name stores its accents in another Unicode form"
        ))),
        Why::Missing if is_path(&via.written) => {
            let finding = found(&format!("loads nothing for {written}: there is no {}", code(&skipped.path)));
            if is_picture(&via.written) {
                return Some(finding.severity(Severity::Info));
            }
            if let Some(fix) = from_the_root(via, tree) {
                let loses_nothing = tree.get(&via.written).is_some_and(|meant| loads_by_itself(meant, runtime, tree));
                let loses_nothing = loses_nothing || is_pointer(via, tree);
                return Some(if loses_nothing { finding.severity(Severity::Info) } else { finding.fixes([fix]) });
            }
            // A personal or generated file, or one in a submodule, is there in other checkouts.
            let may_be_elsewhere = untracked::is_ignored(&skipped.path, tree)
                || tree.listed().is_unlisted(&skipped.path)
                || file_name(&skipped.path).contains(".local.")
                || is_optional(via, tree);
            Some(if may_be_elsewhere || may_be_package(via, tree) { finding.severity(Severity::Info) } else { finding })
        }
        Why::Missing if complains => {
            let fix = Fix::certain("Put it in backticks", Edit::insert(via.span.start, "`"));
            let fix = fix.and([Edit::insert(end_without_punctuation(via), "`")]);
            Some(found(&format!("reads {written} as an import of a file that does not exist")).fixes([fix]))
        }
        _ => None,
    }
}

/// No import would load it, so it is only pointed to.
fn is_picture(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    [".png", ".jpg", ".jpeg", ".gif", ".webp"].iter().any(|ending| path.ends_with(ending))
}

/// Whether the text says when to read the file. An agent then finds it from the root, and it need not always load.
fn is_pointer(via: &Via, tree: &Tree) -> bool {
    static OCCASIONS: WordList = WordList::new("when whenever if");
    let Some(file) = tree.get(&via.real) else { return false };
    let line = line_around(&file.text, via.span.start).of(&file.text);
    OCCASIONS.occurs_in(line)
}

/// Whether its line, or the one above its run of imports, says that the file need not exist.
fn is_optional(via: &Via, tree: &Tree) -> bool {
    const LINES_TRIED: usize = 12;
    const LONGEST_LINE: usize = 400;
    let Some(file) = tree.get(&via.real) else { return false };
    let is_bare_import = |line: &str| line.trim_start_matches(['-', '*', ' ']).starts_with('@');
    // `存在` is "exists" in Chinese and Japanese.
    let says_so = |line: &str| line.len() <= LONGEST_LINE && (is_disowned(line) || line.contains("存在"));
    let line = line_around(&file.text, via.span.start);
    let mut above = file.text[..line.start].lines().rev().take(LINES_TRIED).map(str::trim);
    let label = above.find(|line| !line.is_empty() && !is_bare_import(line)).filter(|line| line.ends_with([':', '：']));
    let own = line.of(&file.text);
    says_so(own) || (is_bare_import(own) && label.is_some_and(says_so))
}

fn loads_by_itself(file: &File, runtime: &Runtime, tree: &Tree) -> bool {
    let mut fates = tree.fates(file).filter(|fate| fate.runtime().id == runtime.id);
    file.kind() == Kind::Rule || fates.any(|fate| fate.sent().next().is_some())
}

/// `@scope/library.js` is the name of a package, unless the tree has a folder called `scope`.
fn may_be_package(via: &Via, tree: &Tree) -> bool {
    let Some((scope, _)) = via.written.split_once('/') else { return false };
    let has_folder = ancestors(&via.path).filter_map(|base| join(base, scope)).any(|path| tree.listed().exists(&path));
    [".js", ".json", ".css"].iter().any(|ending| via.written.ends_with(ending)) && !has_folder
}

const PUNCTUATION: [char; 7] = ['.', ',', ';', ':', '!', '?', ')'];

fn end_without_punctuation(via: &Via) -> usize {
    via.span.start + "@".len() + via.written.trim_end_matches(PUNCTUATION).len()
}

fn ends_a_sentence(path: &str, tree: &Tree) -> bool {
    tree.listed().is_file(path.trim_end_matches(PUNCTUATION))
}

/// For a path that was written as if it counted from the root.
fn from_the_root(via: &Via, tree: &Tree) -> Option<Fix> {
    let path = join("", &via.written).filter(|path| tree.listed().is_file(path) && !path.contains(' '))?;
    // A link's imports count from another folder for some runtimes than for others.
    if parent(&via.path) != parent(&via.real) {
        return None;
    }
    let meant = format!("@{}", relative_to(parent(&via.path), &path));
    Some(Fix::guess(format!("Change to {}", code(&meant)), Edit::replace(via.span, meant)))
}

fn is_word(target: &str) -> bool {
    !is_path(target.trim_end_matches(PUNCTUATION))
}

/// Tells `@docs/style.md` from `@scope/package`, `@example.com` and `@deprecated`.
fn is_path(target: &str) -> bool {
    const ENDINGS: [&str; 9] = ["md", "mdx", "markdown", "txt", "json", "yaml", "yml", "toml", "rst"];
    let ending = file_name(target).rsplit_once('.').map(|(_, ending)| ending);
    let is_nested_file = target.contains('/') && ending.is_some_and(|ending| ending.chars().all(char::is_alphabetic));
    !target.contains(['*', '{', '<', '$', '@'])
        && (target.starts_with("./")
            || target.starts_with("../")
            || is_nested_file
            || ending.is_some_and(|e| ENDINGS.contains(&e)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn paths_count_from_the_file() {
        let memory = Case::new(".claude/CLAUDE.md", "See @docs/a.md\n").and("docs/a.md", "Text");
        memory.finds(&RULE).warning("@docs/a.md", ".claude/docs/a.md").fixed_unsafely("@../docs/a.md");
    }

    #[test]
    fn the_fifth_hop_is_not_loaded() {
        let chain = |hops: usize| {
            (1..=hops).fold(Case::new("CLAUDE.md", "@1.md\n"), |case, n| {
                case.and(&format!("{n}.md"), &format!("@{}.md @CLAUDE.md", n + 1))
            })
        };
        chain(5).finds(&RULE).warning("@1.md", "`5.md`");
        chain(4).lacks(&RULE);
    }

    #[test]
    fn an_imported_text_has_its_imports_checked() {
        Case::new("docs/a.md", "@gone.md\n")
            .and("CLAUDE.md", "@docs/a.md\n")
            .finds(&RULE)
            .warning("@gone.md", "docs/gone.md");
    }

    #[test]
    fn a_full_stop_spoils_an_import_only_for_gemini() {
        let sentence = |path| Case::new(path, "See @a.md.\n").and("a.md", "Text");
        sentence("CLAUDE.md").lacks(&RULE);
        sentence("GEMINI.md").finds(&RULE).warning("@a.md.", "punctuation").fixed_unsafely("@a.md .");
    }

    #[test]
    fn a_file_that_git_ignores_may_be_missing() {
        Case::new("CLAUDE.md", "@mine.md\n")
            .and(".gitignore", "mine.md\n")
            .finds(&RULE)
            .info("@mine.md", "there is no");
    }

    #[test]
    fn a_word_is_an_import_only_to_gemini() {
        let text = "Mark it @deprecated, use @types/node and `@fixture`.\n";
        Case::new("CLAUDE.md", text).lacks(&RULE);
        Case::new("GEMINI.md", "Mark it @deprecated.\n")
            .finds(&RULE)
            .warning("@deprecated.", "does not exist")
            .fixed_safely("`@deprecated`.");
    }

    #[test]
    fn only_the_first_such_word_is_a_warning() {
        let findings = Case::new("GEMINI.md", "Use @Valid and @Size here.\n\n@gone.md\n").findings(&RULE);
        let severities: Vec<&str> = findings.iter().map(|finding| finding.severity.name()).collect();
        assert_eq!(severities, ["warning", "info", "warning"]);
    }

    #[test]
    fn a_pointer_to_a_file_that_loads_anyway_is_a_note() {
        let pointer = |path| Case::new(path, "@AGENTS.md\n").and("AGENTS.md", "Use tabs.");
        pointer(".github/copilot-instructions.md").finds(&RULE).info("@AGENTS.md", "there is no");
        pointer(".claude/CLAUDE.md").finds(&RULE).warning("@AGENTS.md", "there is no");
    }

    #[test]
    fn a_package_named_like_a_file_is_a_note() {
        let text = Case::new("CLAUDE.md", "We use @charts/plot.js here.\n");
        text.finds(&RULE).info("@charts/plot.js", "there is no");
        Case::new("CLAUDE.md", "Extend @shop/config/base.json here.\n").finds(&RULE).info("@shop/config/base.json", "");
        text.and("charts/axis.js", "").finds(&RULE).warning("@charts/plot.js", "there is no");
    }

    #[test]
    fn a_path_from_the_root_that_is_to_be_read_on_occasion_loses_nothing() {
        let nested = |text| Case::new("web/CLAUDE.md", text).and("web/forms.md", "x");
        nested("@web/forms.md").finds(&RULE).warning("@web/forms.md", "loads nothing");
        nested("When you add a form, see @web/forms.md").finds(&RULE).info("@web/forms.md", "loads nothing");
    }

    #[test]
    fn a_file_that_the_text_calls_optional_may_be_missing() {
        let told = |label| Case::new("CLAUDE.md", &format!("{label}\r\n@web.md\r\n@api.md\r\n")).and("web.md", "Text");
        told("Follow these:").finds(&RULE).warning("@api.md", "loads nothing");
        told("Follow these if they exist:").finds(&RULE).info("@api.md", "loads nothing");
    }

    #[test]
    fn a_picture_is_only_pointed_to() {
        let memory = Case::new(".claude/CLAUDE.md", "Match @docs/home.PNG\n").and("docs/home.PNG", "");
        memory.finds(&RULE).info("@docs/home.PNG", "loads nothing");
    }

    #[test]
    fn an_at_sign_inside_a_path_or_a_comment_was_not_meant_as_an_import() {
        let copilot = |text| Case::new(".github/copilot-instructions.md", text).finds(&RULE);
        copilot("See node_modules/@kit/guide.md\n").info("@kit/guide.md", "loads nothing");
        copilot("See node_modules\\@kit\\guide.md\n").info("@kit\\guide.md", "loads nothing");
        copilot("> \"Write @kit/guide.md now.\"\n").info("@kit/guide.md", "loads nothing");
        copilot("<!-- a --> See @kit/guide.md\n").warning("@kit/guide.md", "loads nothing");
        Case::new("GEMINI.md", "<!-- kit:start @kit/notes -->\n").finds(&RULE).info("@kit/notes", "does not exist");
    }

    #[test]
    fn a_file_that_waits_to_be_installed_gets_notes() {
        let import = |path| Case::new(path, "@./rules/git.md\n").finds(&RULE);
        import(".claude/config/global/CLAUDE.md").info("@./rules/git.md", "loads nothing");
        let in_use =
            Case::new(".claude/global/CLAUDE.md", "@./rules/git.md\n").and("CLAUDE.md", "@.claude/global/CLAUDE.md");
        in_use.finds(&RULE).warning("@./rules/git.md", "loads nothing");
        import(".claude/CLAUDE.md").warning("@./rules/git.md", "loads nothing");
    }

    #[test]
    fn an_accent_in_the_other_form_is_named_as_the_cause() {
        let import = Case::new("CLAUDE.md", "@docs/caf\u{e9}.md\n").and("docs/cafe\u{301}.md", "Text");
        import.finds(&RULE).warning("@docs/caf\u{e9}.md", "another Unicode form");
    }
}
