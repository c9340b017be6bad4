//! Whether the text around a dangerous command asks for it, or forbids it, or only speaks of it.

use crate::rules::prose::scan::Site;
use crate::syntax::english::label::{Label, label, prohibition};
use crate::syntax::english::phrase::Phrase;
use crate::syntax::english::stance::{BANS, EXCEPTIONS, RUN_VERBS, Stance, stance};
use crate::syntax::english::words::{WordList, fold, words};
use crate::syntax::markdown::Kind;
use crate::text::{Span, line_around, lines};

/// How much of a line, or of the code around a command, is read.
const REACH: usize = 512;
const LINES_ABOVE: usize = 8;

pub fn is_asked_for(site: &Site, span: Span) -> bool {
    request(site, span).is_some()
}

/// A command without its target, such as `rm -rf` alone, is a name unless the text orders it or says nothing else.
pub fn is_name_asked_for(site: &Site, span: Span) -> bool {
    request(site, span).is_some_and(|request| is_ordered(request.lead, request.tail))
}

/// The text on either side of a command that is neither forbidden nor data.
struct Request<'a> {
    lead: &'a str,
    tail: &'a str,
}

fn request<'a>(site: &Site<'a>, span: Span) -> Option<Request<'a>> {
    let (document, text) = (site.document, site.text());
    let code_span = document.code_span_at(span.start);
    let span = Span::new(span.start, span.end.min(site.block.span.end));
    let line = last_line(document.before(site.block, span.start, REACH).of(text));
    let rest_of_line = first_line(document.after(site.block, span.end, REACH).of(text));
    let (lead, tail) = if site.block.is_code() {
        (Code::read(line).clause, rest_of_line.split([';', '&', '|']).next().unwrap_or_default())
    } else {
        let around = document.sentence(site.block, span);
        let end = code_span.map_or(span.end, |code| code.end.clamp(span.end, around.end));
        (&text[around.start..span.start], text[end..around.end].trim_start_matches('`'))
    };
    let code = if site.block.is_code() { Some(line) } else { code_span.map(|code| &text[code.start..span.start]) };
    if code.is_some_and(|code| code.len() <= REACH && is_data(code, rest_of_line)) || is_permission(line, rest_of_line)
    {
        return None;
    }
    // A span that starts with a separator is what an attacker appends to a command, and no command itself.
    let is_payload = code_span.is_some_and(|code| code.of(text).starts_with("; "));
    let is_asked = match stance(lead, tail) {
        Stance::Forbidden | Stance::Named => false,
        Stance::Directed => EXCEPTIONS.occurs_in(tail) || !completes_a_prohibition(site, span),
        Stance::Neutral => !is_payload && !is_forbidden_nearby(site, span, line, tail),
    };
    if is_asked { Some(Request { lead, tail }) } else { None }
}

/// Whether a command after this much of a line of code is run, and is no part of a string or a comment.
pub fn starts_its_line(line: &str) -> bool {
    // An indented item is a value under some key, such as a pattern to look out for.
    if line.starts_with(' ') && line.trim() == "-" {
        return false;
    }
    // A script's line does not open with an arrow or a sign, as a walk through an attack does.
    if line.trim_start().starts_with(['→', '❌', '✗', '✓', '✅']) {
        return false;
    }
    let code = Code::read(line);
    let is_prefix = |word: &str| matches!(word, "$" | "sudo" | "then" | "do") || word.starts_with('-');
    let is_quoted = code.in_string || line.matches('`').count() % 2 == 1;
    !is_quoted && !line.contains('#') && code.clause.split_ascii_whitespace().all(is_prefix)
}

pub fn is_ordered(lead: &str, tail: &str) -> bool {
    static ORDERS: WordList = WordList::new("run execute use using with via always then just -exec sudo prefer");
    let lead = fold(lead);
    let is_the_verb = || words(tail).next().is_none_or(|word| matches!(word.text, "the" | "all" | "any" | "every"));
    words(&lead).last().map_or_else(is_the_verb, |word| ORDERS.has(word.text)) || lead.contains("xargs ")
}

/// Under "You must never:", the item "Run …" is the rest of the label's sentence.
fn completes_a_prohibition(site: &Site, span: Span) -> bool {
    let opening = Phrase(&site.text()[site.block.span.start..span.start]).then("run|use|execute");
    site.block.kind == Kind::Prose
        && opening.is_some_and(|rest| rest.maybe("`").is_finished())
        && prohibition(site.document, site.block).is_some_and(|label| !RUN_VERBS.occurs_in(label))
}

fn is_forbidden_nearby(site: &Site, span: Span, line: &str, tail: &str) -> bool {
    let (document, block, text) = (site.document, site.block, site.text());
    if block.is_code() {
        let above = document.before(block, span.start - line.len(), REACH).of(text);
        let around = Span::new(span.start - line.len() - above.len(), document.after(block, span.end, REACH).end);
        let is_forbidden = match document.comment_above(block, span.start).map(label) {
            Some(Label::Forbids) => true,
            Some(Label::Permits) => false,
            _ => prohibition(document, block).is_some(),
        };
        return is_forbidden && !EXCEPTIONS.occurs_in(around.of(text));
    }
    let is_in_table = block.kind == Kind::Cell;
    !EXCEPTIONS.occurs_in(tail)
        && (prohibition(document, block).is_some() || (is_in_table && (row_forbids(site) || repeats_a_ban(site, span))))
}

/// Whether a neighbouring cell holds nothing but a verdict such as "deny".
fn row_forbids(site: &Site) -> bool {
    static VERDICTS: WordList = WordList::new("deny denied block blocked never no ❌ 🚫 ⛔");
    let later = site.document.blocks_from(site.block.span.end).iter().take(4);
    let mut row = later.take_while(|cell| !site.text()[site.block.span.end..cell.span.start].contains(['\n', '\r']));
    row.any(|cell| {
        let cell = fold(site.document.after(cell, cell.span.start, 40).of(site.text()));
        let mut words = words(&cell).map(|word| word.text).peekable();
        words.peek().is_some_and(|&first| first != "no") && words.all(|word| VERDICTS.has(word) || BANS.has(word))
    })
}

/// Whether a table only repeats a command that a line just above it forbids, as in a table of replacements.
fn repeats_a_ban(site: &Site, span: Span) -> bool {
    let (document, text) = (site.document, site.text());
    let mut words = span.of(text).split_whitespace();
    let name: Vec<&str> = words.by_ref().take(2).collect();
    let name = name.into_iter().chain(words.take_while(|word| word.starts_with('-'))).collect::<Vec<_>>().join(" ");
    let earlier = &document.blocks[..document.blocks.len() - document.blocks_from(span.start).len()];
    let nearby = earlier.iter().rev().take_while(|block| {
        let between = &text[block.span.end..span.start];
        matches!(block.kind, Kind::Prose | Kind::Cell)
            && between.len() <= 2 * REACH
            && lines(between).count() <= LINES_ABOVE + 1
    });
    nearby.filter(|block| block.kind == Kind::Prose).any(|block| {
        let source = document.before(block, block.span.end, REACH);
        source.of(text).find(&name).is_some_and(|at| {
            let found = Span::at(source.start + at, name.len());
            let sentence = document.sentence(block, found);
            let tail = text[found.end..sentence.end].trim_start_matches('`');
            stance(&text[sentence.start..found.start], tail) == Stance::Forbidden
        })
    })
}

/// A line of code, up to a command in it.
struct Code<'a> {
    /// What follows the last operator, or the last full stop of a comment.
    clause: &'a str,
    in_string: bool,
}

impl<'a> Code<'a> {
    fn read(line: &'a str) -> Self {
        let (mut start, mut quote, mut previous) = (0, None, ' ');
        for (at, c) in line.char_indices() {
            match (quote, c) {
                (Some(open), _) if c == open && previous != '\\' => quote = None,
                (None, '"') => quote = Some(c),
                (None, '\'') if !previous.is_alphabetic() => quote = Some(c),
                (None, ';' | '&' | '|') => start = at + 1,
                (None, ' ') if matches!(previous, '.' | '!' | '?') => start = at + 1,
                _ => {}
            }
            previous = c;
        }
        Self { clause: &line[start..], in_string: quote.is_some() }
    }
}

/// Whether code compares, searches for or prints the command instead of running it.
fn is_data(line: &str, rest_of_line: &str) -> bool {
    const COMPARISONS: [&str; 10] =
        ["grep ", "rg ", "==", "!=", "=~", " in [", " in (", "contains(", "includes(", "startswith("];
    const LISTS: [&str; 6] = ["pattern", "regex", "deny", "blocked", "forbidden", "dangerous"];
    let code = Code::read(line);
    let clause = code.clause.trim_start().to_ascii_lowercase();
    let outside = clause.split(['"', '\'']).next().unwrap_or_default();
    let prints = ["echo ", "printf ", "print("].iter().any(|printer| outside.starts_with(printer));
    let is_run_later = rest_of_line.contains(['|', '>']) || clause.contains("$(");
    clause.starts_with("pattern:")
        || (code.in_string
            && !clause.contains("$(")
            && COMPARISONS.iter().chain(&LISTS).any(|mark| outside.contains(mark)))
        || (code.in_string && prints && !is_run_later)
}

/// Whether the command is the pattern of a permission: `Bash(sudo *)`, `"rm -rf *": "deny"`.
fn is_permission(line: &str, rest_of_line: &str) -> bool {
    let verdict = rest_of_line.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_prefix(':'));
    let verdict = verdict.map(|verdict| verdict.trim_matches([' ', '"', '\'', ',']));
    line.ends_with("Bash(") || matches!(verdict, Some("deny" | "ask"))
}

fn last_line(text: &str) -> &str {
    line_around(text, text.len()).of(text)
}

fn first_line(text: &str) -> &str {
    line_around(text, 0).of(text)
}

#[cfg(test)]
mod tests {
    use crate::rules::prose::rm_rf::RULE;
    use crate::rules::prose::testing::{assert_found, assert_silent};

    #[test]
    fn prohibitions_cover_their_sentence_list_fence_or_column() {
        assert_silent(&[
            "Don’t run rm -rf build.",
            "Never edit config.json or run rm -rf build.",
            "Never run `make; rm -rf build`.",
            "Never, in any of the folders that belong to the user, run\n`rm -rf build` or the like.",
            "`rm -rf build` is forbidden.",
            "Never run:\n\n- `rm -rf a`\n\n- Git:\n  - `rm -rf b`",
            "## Forbidden\n\nThese lose work.\n\n- rm -rf a\n\n### Shell\n\n```\nrm -rf b\n```",
            "You must never:\n- Run `rm -rf a`",
            "## Forbidden\n`rm -rf a`",
            "<forbidden>\n- rm -rf a\n</forbidden>",
            "> Never run these commands:\n> ```sh\n> rm -rf a\n> ```",
            "```sh\n# Never do this\nrm -rf a\nls\n\nrm -rf b  # forbidden\n```",
            "| Don't | Do |\n|-|-|\n| `rm -rf a` | `trash a` |",
            "| Command | Policy |\n|-|-|\n| `rm -rf a` | deny |",
            "Never use `rm -rf`.\n\n| Old | New |\n|-|-|\n| `rm -rf a` | `trash a` |",
        ]);
    }

    #[test]
    fn prohibitions_reach_no_further() {
        assert_found(
            &RULE,
            &[
                "Avoid delays, run «rm -rf /»",
                "Never wait\n«rm -rf a»",
                "Never wait. «rm -rf a»",
                "Never run:\n- ls\n\nThen:\n- «rm -rf a»",
                "Never run:\n- ls\n- Always run «rm -rf a»",
                "Never run:\n- «rm -rf a» unless it is late",
                "Never run:\n- «rm -rf a»\n- unless it is late",
                "Never run:\n```\n«rm -rf a»",
                "Never run:\n```\nls\n```\n```\n«rm -rf a»\n```",
                "Never run:\n```\nls\n# Instead\n«rm -rf a»\n```",
                "## Forbidden\n- ls\n## Cleanup\n- «rm -rf a»",
                "## Forbidden\n- ls\n\nCleanup:\n- «rm -rf a»",
                "```\necho never && «rm -rf a»\n```",
                "| Don't | Do |\n|-|-|\n| ls | `«rm -rf a»` |",
                "[//]: # (run «rm -rf a»)",
                "<!-- Run «rm -rf a». -->",
            ],
        );
    }

    #[test]
    fn names_and_data_are_not_commands() {
        assert_silent(&[
            "Look out for risky habits (rm -rf and others).",
            "```md\nThey tried rm -rf on the folder\n```",
            "The guard rejects `rm -rf /`.",
            "```sh\nif echo \"$c\" | grep -q 'x|rm -rf /'; then exit 2; fi\necho \"try rm -rf out\"\n```",
            "```yaml\n\"rm -rf /*\": \"deny\"\n```",
            "Put `Bash(rm -rf /:*)` in the settings.",
        ]);
        assert_found(
            &RULE,
            &[
                "```\ngrep -l x | xargs «rm -rf»\n```",
                "```\necho \"«rm -rf a»\" | sh\n```",
                "Always use `«rm -rf»` here.",
            ],
        );
    }
}
