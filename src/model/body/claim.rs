//! Whether the words around a path say that it exists.

use super::references::ReferenceKind;
use crate::syntax::english::clause::is_quoted;
use crate::syntax::english::label::last_sentence;
use crate::syntax::english::words::{Vocabulary, fold, words};
use crate::syntax::markdown::{Block, Document, Kind};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// "Read …", "See …".
    Pointed,
    Plain,
    /// An example, a pattern, or a file that is optional, gone or elsewhere.
    Doubtful,
    /// Something writes it later.
    Created,
}

static POINTING: Vocabulary = Vocabulary::new(
    "see read load follow consult inspect edit open run refer reference references guide defined documented described",
);
static CREATING: Vocabulary = Vocabulary::new(
    "add adds append appends build builds built copy create created creates creating create/update emit emits generate
     generated generates generating maintain make new output outputs overwrite overwrites produce produced produces put
     record regenerated rename save saved saves scaffold store write writes writing written",
);
static ILLUSTRATING: Vocabulary =
    Vocabulary::new("e.g eg example examples sample samples such like hypothetical imagine suppose 示例 範例 例如");
static DOUBTING: Vocabulary = Vocabulary::new(
    "optional optionally absent missing present exists exist available gitignored git-ignored ignored untracked
     uncommitted legacy former formerly old previously removed deleted deprecated cloned upstream external default
     defaults typically usually equivalent planned future would might",
);
/// These cast doubt only on a path later in their own clause.
static SUPPOSING: Vocabulary = Vocabulary::new("if whether no not never don't delete remove may any");
static SAMPLE_SECTIONS: Vocabulary =
    Vocabulary::new("example examples sample samples template output outputs 示例 範例");
const CJK_CREATING: [&str; 9] = ["生成", "作成", "创建", "建立", "写入", "寫入", "保存", "出力", "输出"];
const CJK_DOUBTING: [&str; 6] = ["例", "存在", "あれば", "可选", "可選", "任意"];

pub fn claim(document: &Document, span: Span, path: &str, kind: ReferenceKind) -> Claim {
    let (text, block) = (document.text, &document.block_at(span.start));
    if is_placeholder(path) || span.end > block.span.end || is_in_sample(document, block) {
        return Claim::Doubtful;
    }
    let sentence = document.sentence(block, span);
    let (lead, tail) = (&text[sentence.start..span.start], text[span.end..sentence.end].trim_start_matches('`'));
    // What follows another path is about that one.
    let tail = tail.split(['`', '[']).next().unwrap_or(tail);
    let claim = match claim_of_lead(lead) {
        _ if is_quoted(lead) => Claim::Doubtful,
        claim => claim.max(claim_of_tail(tail).unwrap_or(claim)),
    };
    match (kind, claim) {
        // Nobody links to a file in order to have it written.
        (ReferenceKind::Link, Claim::Created | Claim::Plain) => Claim::Pointed,
        (ReferenceKind::Link, _) | (_, Claim::Created | Claim::Doubtful) => claim,
        _ if block.in_quote || titles_code(document, block, claim) => Claim::Doubtful,
        (_, Claim::Pointed) => claim,
        _ => claim_of_label(document, block),
    }
}

/// The last verb before the path decides: "Before you write code, read …".
fn claim_of_lead(lead: &str) -> Claim {
    let lead = fold(lead);
    let (mut claim, mut supposed, mut in_brackets) = (Claim::Plain, false, false);
    // A remark in brackets is about what came before it.
    let outside = |part: &&str| !std::mem::replace(&mut in_brackets, part.ends_with('(')) || !part.ends_with(')');
    for word in lead.split_inclusive(['(', ')']).filter(outside).flat_map(words) {
        supposed &= !word.after_pause;
        supposed |= SUPPOSING.has(word.text);
        claim = match word.text {
            word if ILLUSTRATING.has(word) || has_any(word, &CJK_DOUBTING) => return Claim::Doubtful,
            word if CREATING.has(word) || has_any(word, &CJK_CREATING) => Claim::Created,
            word if DOUBTING.has(word) => Claim::Doubtful,
            word if POINTING.has(word) && claim != Claim::Doubtful => Claim::Pointed,
            _ => claim,
        };
    }
    if supposed && !lead.trim_end_matches(['`', ' ', '*']).ends_with([',', ':']) {
        claim.max(Claim::Doubtful)
    } else {
        claim
    }
}

/// "… is generated", "… (if it exists)".
fn claim_of_tail(tail: &str) -> Option<Claim> {
    static MADE: Vocabulary =
        Vocabulary::new("created generated auto-generated regenerated written produced built output");
    const WORDS: usize = 7;
    let tail = fold(tail);
    let mut previous = "";
    words(&tail).take(WORDS).find_map(|word| match (std::mem::replace(&mut previous, word.text), word.text) {
        ("not" | "never", word) if MADE.has(word) => None,
        (_, word) if MADE.has(word) || has_any(word, &CJK_CREATING) => Some(Claim::Created),
        ("that" | "their" | "other" | "target" | "user's", "repo" | "repository" | "project") => Some(Claim::Doubtful),
        ("if", "any" | "there" | "needed") | (_, "existiert") => Some(Claim::Doubtful),
        (_, word) => (DOUBTING.has(word) || has_any(word, &CJK_DOUBTING)).then_some(Claim::Doubtful),
    })
}

/// What the line above a list or table says of all its entries.
fn claim_of_label(document: &Document, block: &Block) -> Claim {
    let labels = document.intros(block).take(2).chain(document.sections(block).take(1));
    labels
        .map(|label| claim_of_lead(last_sentence(document, label)))
        .find(|&claim| claim != Claim::Plain)
        .unwrap_or(Claim::Plain)
}

fn is_in_sample(document: &Document, block: &Block) -> bool {
    let title = |section: &Block| document.after(section, section.span.start, 80).of(document.text);
    block.in_sample
        || document
            .sections(block)
            .any(|section| section.kind != Kind::Heading(1) && SAMPLE_SECTIONS.occurs_in(title(section)))
}

/// Whether the block only says which file the code below it would go in.
fn titles_code(document: &Document, block: &Block, claim: Claim) -> bool {
    let is_title =
        matches!(block.kind, Kind::Heading(_)) || block.span.of(document.text).trim_end_matches('*').ends_with(':');
    claim != Claim::Pointed && is_title && document.blocks_from(block.span.end).first().is_some_and(Block::is_code)
}

fn has_any(word: &str, parts: &[&str]) -> bool {
    !word.is_ascii() && parts.iter().any(|part| word.contains(part))
}

fn is_placeholder(path: &str) -> bool {
    static NAMES: Vocabulary = Vocabulary::new("foo bar baz example sample name filename file xyz something");
    static PARTS: Vocabulary = Vocabulary::new("your my foo xxx xxxx nn nnn nnnn yyyy yyyymmdd");
    let lower = path.to_ascii_lowercase();
    ["path/to/", "placeholder", "namehere", "-name/", "-name.", "...", "…"].iter().any(|mark| lower.contains(mark))
        || lower.split('/').any(|name| NAMES.has(name.split('.').next().unwrap_or(name)))
        || lower.split(['/', '-', '_', '.']).any(|part| PARTS.has(part))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Body;

    #[track_caller]
    fn assert_all(expected: Claim, texts: &[&str]) {
        for text in texts {
            let references = Body::read(&text.replace('X', "`docs/a.md`")).references;
            assert_eq!(references.last().unwrap().claim, expected, "{text}");
        }
    }

    #[test]
    fn paths_that_should_exist() {
        assert_all(
            Claim::Pointed,
            &[
                "Before you write code, read X.",
                "If it fails, see X.",
                "Read `docs/b.md` (if exists) and X.",
                "Read:\n- X",
            ],
        );
        assert_all(Claim::Plain, &["The design is in X.", "If the design changes, update X."]);
    }

    #[test]
    fn paths_that_need_not() {
        assert_all(
            Claim::Created,
            &["Save the plan to X.", "X is generated by the build.", "Create these:\n- X", "X を生成"],
        );
        assert_all(
            Claim::Doubtful,
            &[
                "Read X if it exists.",
                "If X is there, read it.",
                "Name it well, e.g. X.",
                "## Example\nRead X.",
                "**Settings** (X):\n```\na\n```",
                "Read `docs/YYYY-MM-DD.md`.",
                "Say \"see [a](b.md)\".",
                "[a](url)",
            ],
        );
    }
}
