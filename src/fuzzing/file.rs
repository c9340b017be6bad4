//! One file in a small tree, through the analysis, the fixes and the editor features.

use super::assert_in;
use crate::analysis::findings;
use crate::analysis::fix::{Fixes, fixed_text};
use crate::finding::Finding;
use crate::ide::actions::{ActionResult, ConfigText, actions};
use crate::ide::names::{Symbol, mentions};
use crate::ide::symbols::{Outline, outline};
use crate::ide::{View, completion, hints, hover, inventory, lenses, navigation, rename, starter};
use crate::testing::Case;
use crate::text::{Span, apply_edits, path};

const NEIGHBOURS: [(&str, &str); 4] = [
    ("plugin/.claude-plugin/plugin.json", "{}"),
    (".claude/agents/helper.md", "---\nname: helper\ndescription: d\n---\n# Helper\n"),
    (".claude/skills/notes/SKILL.md", "---\nname: notes\ndescription: d\n---\n# Notes\n"),
    ("docs/guide.md", "# Guide\n"),
];

/// The first line is the file's path, which decides its profile. A `$0` in the rest is the cursor.
pub fn file(input: &str) {
    let Some((path, text)) = input.split_once('\n') else { return };
    let Some(path) = path::join("", path).filter(|path| crate::profile::detect::may_be_claimed(path)) else {
        return;
    };
    let (cursor, text) = (text.find("$0").unwrap_or(0), text.replacen("$0", "", 1));
    let case = NEIGHBOURS.iter().fold(Case::new(&path, ""), |case, (path, text)| case.and(path, text));
    let (project, policy) = case.and(&path, &text).load();
    let Some(file) = project.tree.get(&path) else { return };
    let view = View { file, tree: &project.tree, policy: &policy };

    let found = findings(file, view.tree, &policy);
    found.iter().for_each(|finding| check_finding(view, finding));
    fixed_text(file, view.tree, &policy, Fixes::All);
    check_whole_file_features(view);
    check_features_at(view, &found, cursor);
}

fn check_finding(view: View, finding: &Finding) {
    let text = &view.file.text;
    finding.span.into_iter().for_each(|span| assert_in(text, span));
    for related in &finding.related {
        let file = related.path.as_ref().map_or(Some(view.file), |path| view.tree.get(path).map(AsRef::as_ref));
        file.into_iter().for_each(|file| assert_in(&file.text, related.span));
    }
    // Applying edits panics if they overlap or cut a character.
    finding.fixes.iter().for_each(|fix| drop(apply_edits(text, &fix.edits)));
}

fn check_whole_file_features(view: View) {
    let file = view.file;
    let summary = crate::analysis::summary::Summary::of(file, view.tree);
    let causes = inventory::capabilities(view, &summary).into_iter().map(|capability| capability.cause);
    let spans = (hints::hints(view).into_iter().map(|hint| Span::at(hint.offset, 0)))
        .chain(lenses::lenses(view).into_iter().map(|lens| lens.span))
        .chain(causes.filter(|cause| *cause.path == file.path).map(|cause| cause.span))
        .chain(mentions(file).into_iter().map(|mention| mention.span))
        .chain(navigation::links(view).into_iter().map(|link| link.span));
    spans.for_each(|span| assert_in(&file.text, span));
    outline(file).iter().for_each(|symbol| check_outline(&file.text, symbol));
    starter::starter(file, starter::Syntax::Snippet);
}

fn check_outline(text: &str, symbol: &Outline) {
    assert_in(text, symbol.span);
    assert_in(text, symbol.name_span);
    // VS Code throws away an outline that breaks either of these.
    assert!(!symbol.name.is_empty());
    assert!(symbol.span.start <= symbol.name_span.start && symbol.name_span.end <= symbol.span.end);
    symbol.children.iter().for_each(|child| check_outline(text, child));
}

fn check_features_at(view: View, found: &[Finding], cursor: usize) {
    let text = &view.file.text;
    hover::hover(view, cursor).into_iter().for_each(|hover| assert_in(text, hover.span));
    completion::completions(view, cursor).iter().for_each(|completion| assert_in(text, completion.replaces));
    for action in actions(view, found, Span::at(cursor, 0), || &ConfigText::Absent) {
        if let ActionResult::Here(edits) = action.change {
            apply_edits(text, &edits);
        }
    }
    if let Some(symbol) = Symbol::at(view, cursor) {
        assert_in(text, symbol.span);
        symbol.references(view.tree).into_iter().for_each(|(file, span)| assert_in(&file.text, span));
        for (path, edits) in rename::rename(view.tree, &symbol, "renamed").into_iter().flat_map(|rename| rename.edits) {
            view.tree.get(&path).into_iter().for_each(|file| drop(apply_edits(&file.text, &edits)));
        }
    }
}
