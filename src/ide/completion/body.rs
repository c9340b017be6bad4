//! Paths and commands in a file's text. Ordinary prose gets nothing.

use super::item::{Completion, CompletionKind};
use super::names::MAX_NAMES;
use crate::ide::View;
use crate::model::{Runner, project_of, tasks};
use crate::rules::workspace::dead_path;
use crate::text::path::{ancestors, file_name, join, parent};
use crate::text::{Span, line_around, lines};

pub fn completions(view: View, offset: usize) -> Vec<Completion> {
    let file = view.file;
    if file.is_data() || offset < file.body_start {
        return Vec::new();
    }
    let line = &file.text[line_around(&file.text, offset).start..offset];
    let ends_word = |c: char| c.is_whitespace() || "`()[]<>\"'*,;=".contains(c);
    let word = line.rsplit(ends_word).next().unwrap_or_default();
    let before = &line[..line.len() - word.len()];
    let is_in_backticks = !before.matches('`').count().is_multiple_of(2);

    if let Some(runner) = Runner::awaiting_name(before)
        && before.ends_with(' ')
        && (is_in_backticks || is_in_fence(&file.text[file.body_start..offset]))
    {
        return tasks_of(view, runner, Span::new(offset - word.len(), offset));
    }
    if let Some(offered) = in_diagram(view, offset) {
        return offered;
    }
    let own_folder = [parent(file.source())];
    if let Some(import) = word.strip_prefix('@') {
        return with_spaces_as("\\ ", children(view, import, own_folder, offset));
    }
    if before.ends_with("](") {
        if let Some(path) = word.strip_prefix("mdc:") {
            return with_spaces_as("%20", children(view, path, [project_of(file)], offset));
        }
        return with_spaces_as("%20", children(view, word, own_folder, offset));
    }
    if word.contains('/') || (is_in_backticks && before.ends_with('`')) {
        // Prose counts from the root more often than from its own folder.
        return children(view, word, std::iter::once("").chain(ancestors(file.source())), offset);
    }
    Vec::new()
}

/// What lies in the folder under which the entry at `offset` is drawn.
fn in_diagram(view: View, offset: usize) -> Option<Vec<Completion>> {
    let (file, in_body) = (view.file, offset - view.file.body_start);
    file.body.diagrams.iter().find_map(|diagram| {
        let entry = diagram.entries.iter().find(|entry| entry.span.touches(in_body))?;
        // A drawing that is only begun has too few entries to show where it lies.
        let top = dead_path::top_of(diagram, file.source(), view.tree.listed()).unwrap_or_else(|| diagram.top.clone());
        let typed = &entry.path[..entry.path.len() - (entry.span.end - in_body)];
        Some(children(view, typed, [top.as_str()], offset))
    })
}

/// A bare space would end an import or a link.
fn with_spaces_as(escaped: &str, paths: Vec<Completion>) -> Vec<Completion> {
    paths.into_iter().map(|path| Completion { text: path.text.replace(' ', escaped), ..path }).collect()
}

fn is_in_fence(body_so_far: &str) -> bool {
    let is_fence = |line: &str| line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
    !lines(body_so_far).filter(|(_, line)| is_fence(line)).count().is_multiple_of(2)
}

fn tasks_of(view: View, runner: Runner, word: Span) -> Vec<Completion> {
    let offer = |task: tasks::Task| Completion::new(CompletionKind::Tool, &task.name, word).detail(&task.path);
    tasks::available(view.tree, view.file, runner).into_iter().map(offer).collect()
}

/// What lies in the folder that `typed` has reached, counted from the first of `bases` where that exists.
fn children<'a>(view: View, typed: &str, bases: impl IntoIterator<Item = &'a str>, offset: usize) -> Vec<Completion> {
    let (paths, begun) = (view.tree.listed(), file_name(typed));
    if typed.starts_with(['/', '~']) {
        return Vec::new();
    }
    let reached = parent(typed).replace("%20", " ");
    let mut folders = bases.into_iter().filter_map(|base| join(base, &reached));
    let Some(folder) = folders.find(|folder| paths.exists(folder)) else { return Vec::new() };
    let is_many = paths.children(&folder).nth(MAX_NAMES).is_some();
    let is_offered = |path: &&str| file_name(path) != ".git" && (!is_many || file_name(path).starts_with(begun));
    let replaces = Span::new(offset - begun.len(), offset);
    let offer = |path: &str| {
        if paths.is_file(path) {
            return Completion::new(CompletionKind::File, file_name(path), replaces);
        }
        let label = format!("{}/", file_name(path));
        Completion { goes_on: true, ..Completion::new(CompletionKind::Folder, &label, replaces) }
    };
    paths.children(&folder).filter(is_offered).take(MAX_NAMES).map(offer).collect()
}

#[cfg(test)]
mod tests {
    use crate::ide::at_cursor;
    use crate::testing::Case;

    fn labels(text: &str) -> Vec<String> {
        let case = Case::new("web/CLAUDE.md", &format!("Run `npm run build`.\n\n{text}"))
            .and("package.json", r#"{"scripts": {"build": "b", "lint": "l"}}"#)
            .and("src/a.rs", "")
            .and("src/ui/b.rs", "");
        at_cursor(case, super::completions).into_iter().map(|completion| completion.label).collect()
    }

    #[test]
    fn paths_are_offered_from_where_they_count() {
        for text in ["See `src/$0`", "See src/u$0", "See [it](../src/$0)", "@../src/$0"] {
            assert_eq!(labels(text), ["a.rs", "ui/"], "{text}");
        }
        assert_eq!(labels("[it]($0)"), ["CLAUDE.md"]);
    }

    #[test]
    fn a_space_is_escaped_where_it_would_end_the_path() {
        for (text, written) in [("[a](my%20docs/$0)", "a%20b.md"), ("@notes/$0", "c\\ d.md"), ("`notes/$0`", "c d.md")]
        {
            let case = Case::new("CLAUDE.md", text).and("my docs/a b.md", "").and("notes/c d.md", "");
            assert_eq!(at_cursor(case, super::completions)[0].text, written);
        }
    }

    #[test]
    fn tasks_are_offered_in_code() {
        for text in ["Then `npm run $0`", "```sh\nnpm run l$0\n```"] {
            assert_eq!(labels(text), ["build", "lint"], "{text}");
        }
    }

    #[test]
    fn prose_gets_nothing() {
        for text in ["npm run $0", "Read and/or$0", "See https://example.com/$0", "The `src` folder $0"] {
            assert!(labels(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn an_mdc_link_counts_from_the_project() {
        let offered = |link: &str| {
            let rule = Case::new(".cursor/rules/a.mdc", &format!("[it](mdc:{link}$0)")).and("src/a.rs", "");
            at_cursor(rule, super::completions).into_iter().map(|it| it.label).collect::<Vec<_>>()
        };
        assert_eq!(offered(""), [".cursor/", "src/"]);
        assert_eq!(offered("src/"), ["a.rs"]);
    }

    #[test]
    fn an_entry_of_a_diagram_counts_from_the_folder_above_it() {
        assert_eq!(labels("```\nsrc/\n├── a.rs\n└── ui/\n    └── b$0\n```\n"), ["b.rs"]);
        assert_eq!(labels("```\nsrc/\n├── u$0\n```\n"), ["a.rs", "ui/"]);
    }
}
