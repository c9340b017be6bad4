use super::prelude::*;
use crate::model::Import;
use crate::profile::plain::Imports;
use crate::text::path::{file_name, join, parent, relative_to};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::unscored(
    "broken-import",
    Severity::Warning,
    "An `@` import does not resolve, or lies too deep to be loaded.",
    "Paths count from the importing file. Claude Code skips a missing file without a word and follows four hops. \
     Gemini CLI takes every `@word` outside code for an import and reports an error at start-up: put such a word \
     in backticks.",
);

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let (Some((runtime, rules)), Some(paths)) = (file.import_rules(), tree.paths()) else { return Vec::new() };
    let mut findings = Vec::new();
    for import in &file.body.imports {
        let Some(target) = import.resolve(&file.path) else { continue };
        let (span, written) = (import.span.shifted(file.body_start), code(&format!("@{}", import.target)));
        let found = |problem: &str| Finding::new(&RULE, span, format!("{runtime} {problem}")).about(&import.target);
        if paths.is_file(&target) {
            if rules.skips.iter().any(|ending| target.ends_with(ending)) {
                findings.push(
                    found(&format!("does not import files of this type, so {written} loads nothing"))
                        .severity(Severity::Info),
                );
            }
        } else if paths.exists(&target) {
            findings
                .extend(rules.complains.then(|| found(&format!("reads {written} as an import, but it is a folder"))));
        } else if is_path(&import.target) {
            let from_root = join("", &import.target).filter(|path| paths.is_file(path) && !path.contains(' '));
            let fix = from_root.map(|path| format!("@{}", relative_to(parent(&file.path), &path)));
            let fix = fix.map(|meant| Fix::guess(format!("Change to {}", code(&meant)), Edit::replace(span, meant)));
            findings.push(found(&format!("loads nothing for {written}: there is no {}", code(&target))).fixes(fix));
        } else if rules.complains {
            let fix =
                Fix::certain("Put it in backticks", Edit::insert(span.start, "`")).and([Edit::insert(span.end, "`")]);
            findings.push(found(&format!("reads {written} as an import of a file that does not exist")).fixes([fix]));
        }
    }
    findings.extend(too_deep(file, tree, runtime, rules));
    findings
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

/// Walks the imports breadth first, so that a file counts by its shortest chain.
fn too_deep(file: &File, tree: &Tree, runtime: &str, rules: &Imports) -> Option<Finding> {
    let mut seen = FxHashSet::from_iter([file.path.clone()]);
    let mut level: Vec<(String, Option<&Import>)> = vec![(file.path.clone(), None)];
    for _ in 0..=rules.max_hops {
        let mut next = Vec::new();
        for (path, first) in &level {
            for import in if *path == file.path { &file.body.imports } else { tree.imports_of(path) } {
                let target =
                    import.resolve(path).filter(|target| tree.paths().is_some_and(|paths| paths.is_file(target)));
                next.extend(
                    target.filter(|target| seen.insert(target.clone())).map(|target| (target, first.or(Some(import)))),
                );
            }
        }
        level = next;
    }
    let (lost, first) = level.first()?;
    let message =
        format!("{runtime} follows {} hops of imports, so this chain never reaches {}", rules.max_hops, code(lost));
    Some(Finding::new(&RULE, (*first)?.span.shifted(file.body_start), message).about(lost))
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
    fn a_word_is_an_import_only_to_gemini() {
        let text = "Mark it @deprecated, use @types/node and `@fixture`.\n";
        Case::new("CLAUDE.md", text).lacks(&RULE);
        Case::new("GEMINI.md", "Mark it @deprecated.\n")
            .finds(&RULE)
            .warning("@deprecated", "does not exist")
            .fixed_safely("`@deprecated`.");
    }
}
