//! Whether the words around a path or a command say that it exists.

mod command;

pub use command::of_command;

use super::mentions::has_known_extension;
use super::placeholder::{is_placeholder, names_a_product};
use super::reference::{Expectation, Reference, ReferenceKind};
use crate::syntax::english::clause::is_quoted;
use crate::syntax::english::label::last_sentence;
use crate::syntax::english::language::COMMONEST;
use crate::syntax::english::words::{WordList, fold, words};
use crate::syntax::markdown::{Block, Document, Kind};
use crate::text::{Span, line_around, prefix};

/// How much of a line or a title is read.
const REACH: usize = 400;
const LABEL_WORDS: usize = 6;

static POINTING: WordList = WordList::new(
    "see read load follow consult inspect edit open run refer reference references guide defined documented described",
);
static CREATING: WordList = WordList::new(
    "add added adds append appends auto-generated bundled capture compiled copy crear créer criar create created creates
     creating create/update emit emits generate generated generates generating maintain make new output outputs
     overwrite overwrites produce produced produces put record regenerated rename save saved saves scaffold store stored
     write writes writing written",
);
static ILLUSTRATING: WordList = WordList::new(
    "e.g eg ex es ej z.b example examples sample samples such like hypothetical imagine suppose ejemplo exemplo exemple
     beispiel например 예 예시 悪 悪い pascalcase camelcase kebab-case snake_case",
);
/// These cast doubt on a path that is near them.
static DOUBTING: WordList = WordList::new(
    "absent missing present exists exist available ignored uncommitted legacy old cloned upstream external default
     defaults typically usually equivalent future would might was were had fallback replaces supersedes",
);
/// These cast doubt on every name of their sentence.
static DISOWNING: WordList = WordList::new(
    "optional optionally gitignored git-ignored untracked former formerly previously removed deleted deprecated
     retired renamed removido removidos eliminado eliminados borrado borrados sibling pending pendiente planned
     proposed todo tbd wip nonexistent non-existent",
);
/// These cast doubt only on a name later in their own clause.
static SUPPOSING: WordList =
    WordList::new("if whether unless no not never don't avoid instead than delete remove may any ❌ ✗");
static RELOCATING: WordList = WordList::new("moved extracted ported migrated split copied adapted");
static SAMPLE_SECTIONS: WordList =
    WordList::new("example examples sample samples template naming output outputs 示例 範例");
const CJK_CREATING: [&str; 15] = [
    "生成", "作成", "创建", "建立", "写入", "寫入", "保存", "出力", "输出", "新增", "新建", "新規", "追加", "생성",
    "작성",
];
const CJK_DOUBTING: [&str; 11] =
    ["향후", "例", "存在", "あれば", "可选", "可選", "任意", "待添加", "待实现", "予定", "예정"];

/// `written` is the whole link, code span or command that holds the reference.
pub fn of_path(document: &Document, written: Span, reference: &Reference) -> Expectation {
    if is_placeholder(&reference.path) || names_a_product(&reference.path) {
        return Expectation::Doubtful;
    }
    if reference.kind == ReferenceKind::Script || reference.kind.is_commands_folder() {
        return of_command(document, written);
    }
    let block = &document.block_at(written.start);
    if written.end > block.span.end || is_in_sample(document, block) {
        return Expectation::Doubtful;
    }
    let sentence = Sentence::around(document, block, written);
    if sentence.is_set_aside() {
        return Expectation::Doubtful;
    }
    let by_lead = of_lead(sentence.lead);
    if reference.kind.is_link() {
        if written.of(document.text).starts_with("[{") {
            return Expectation::Doubtful;
        }
        // Nobody links to a file in order to have it written.
        return if by_lead == Expectation::Doubtful { by_lead } else { Expectation::Pointed };
    }
    let expectation = of_tail(sentence.tail).unwrap_or(by_lead).max(by_lead);
    if !expectation.should_exist() {
        return expectation;
    }
    if block.in_quote
        || is_open_task(document, block)
        || is_disowned(sentence.row)
        || sentence.row.split('|').any(marks_as_new)
        || leads_to_a_sample(document, block)
    {
        return Expectation::Doubtful;
    }
    if expectation == Expectation::Pointed {
        return expectation;
    }
    if is_in_a_mapping(&sentence, reference.kind) || offers_a_choice(&sentence) {
        return Expectation::Doubtful;
    }
    if titles_code(document, block) {
        return Expectation::Doubtful;
    }
    match of_labels(document, block) {
        Expectation::Plain if is_entry(block, sentence.lead) && !sentence.goes_on_abroad() => Expectation::Listed,
        Expectation::Plain if sentence.is_foreign() => Expectation::Unread,
        by_label => by_label,
    }
}

/// For the remark beside an entry of a diagram.
pub fn of_remark(remark: &str) -> Expectation {
    if is_disowned(remark) || remark.contains("(conditional)") || ILLUSTRATING.occurs_in(remark) {
        return Expectation::Doubtful;
    }
    of_tail(remark).unwrap_or(Expectation::Listed)
}

/// Whether the labels above a diagram present it as the way things are.
pub fn is_presented_as_fact(document: &Document, block: &Block) -> bool {
    static WISHING: WordList = WordList::new("recommended suggested target ideal expected should typical pattern");
    let mut labels = document.intros(block).take(1).chain(document.sections(block).take(1));
    !is_in_sample(document, block)
        && of_labels(document, block).should_exist()
        && !labels.any(|label| WISHING.occurs_in(last_sentence(document, label)))
}

/// The text on either side of a name.
struct Sentence<'a> {
    lead: &'a str,
    /// Up to the next name, since what follows that is about it.
    tail: &'a str,
    /// To the end of the sentence.
    rest: &'a str,
    /// In a table, the other cells speak of the name too.
    row: &'a str,
}

impl<'a> Sentence<'a> {
    fn around(document: &Document<'a>, block: &Block, span: Span) -> Self {
        let text = document.text;
        let sentence = document.sentence(block, span);
        let rest = text[span.end..sentence.end].trim_start_matches('`');
        let mut row = "";
        if block.kind == Kind::Cell {
            let start = (span.start.saturating_sub(REACH)..span.start)
                .find(|&at| text.is_char_boundary(at))
                .unwrap_or(span.start);
            let near = prefix(&text[start..], 2 * REACH);
            row = line_around(near, span.start - start).of(near);
        }
        Self { lead: &text[sentence.start..span.start], tail: rest.split(['`', '[']).next().unwrap_or(rest), rest, row }
    }

    /// Whether it is long enough to say something of the name, in words that are not English.
    fn is_foreign(&self) -> bool {
        let count_letters = |text: &str| text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).count();
        // Each side may start or end inside the name's own backticks.
        let (lead, rest) = (self.lead.trim_end_matches('`').rsplit('`'), self.rest.split('`'));
        let prose_words: usize = lead.step_by(2).chain(rest.step_by(2)).map(|text| words(text).count()).sum();
        let is_long = prose_words >= 8 || count_letters(self.lead) + count_letters(self.rest) >= 2;
        is_long && !COMMONEST.occurs_in(self.lead) && !COMMONEST.occurs_in(self.rest)
    }

    /// Whether the name opens a sentence in another language, and is no entry with a description.
    fn goes_on_abroad(&self) -> bool {
        self.tail.trim_start().starts_with(char::is_alphabetic) && self.is_foreign()
    }

    /// Whether it disowns the name, only quotes it, or strikes it out.
    fn is_set_aside(&self) -> bool {
        let is_struck_out = self.lead.matches("~~").count() % 2 == 1;
        self.is_disowned() || is_quoted(self.lead) || is_struck_out
    }

    fn is_disowned(&self) -> bool {
        // After another name, a remark in brackets is about that one.
        let follows_a_name = self.lead.trim_end_matches('`').contains(['`', '/']);
        let own_lead = if follows_a_name { outside_brackets(self.lead) } else { self.lead.to_owned() };
        let about_the_next = self.rest[self.tail.len()..].split(['(', ',']).next().unwrap_or_default();
        let is_past = own_lead.contains(" used to be ");
        is_past || is_disowned(self.tail) || is_disowned(about_the_next) || is_disowned(&own_lead)
    }
}

/// "… (optional)", "… if it exists", "… no longer exists", "… in that repository".
pub fn is_disowned(text: &str) -> bool {
    static OTHERS: WordList =
        WordList::new("that their other another target user's separate backend frontend server infra parent private");
    let text = fold(text);
    if ["(future)", "not started)", "not implemented)", "coming soon", "(coming in", "🚧"]
        .iter()
        .any(|remark| text.contains(remark))
    {
        return true;
    }
    let (mut previous, mut is_conditional) = ("", false);
    for word in words(&text).map(|word| word.text) {
        is_conditional |= matches!(word, "if" | "when" | "where" | "once");
        let disowns = match (previous, word) {
            ("no", "longer")
            | ("not", "yet")
            | ("when" | "once", "created")
            | ("if", "any" | "there" | "needed")
            | ("or", "similar" | "equivalent") => true,
            ("not" | "doesn't" | "don't", "exist" | "committed" | "tracked") => true,
            (_, "repo" | "repository") => OTHERS.has(previous),
            (_, "exists" | "exist" | "present" | "available" | "configured" | "implemented" | "applicable") => {
                is_conditional
            }
            _ => DISOWNING.has(word),
        };
        if disowns {
            return true;
        }
        previous = word;
    }
    false
}

/// An arrow shows where things go: "Tests → `spec/unit/`", "`src/a.ts` → `test/a.ts`".
fn is_in_a_mapping(sentence: &Sentence, kind: ReferenceKind) -> bool {
    let mut code_spans = sentence.rest.split('`').skip(1).step_by(2);
    let leads_to_a_path = sentence.rest.contains(" /") || code_spans.any(|code| code.contains('/'));
    if sentence.tail.trim_start_matches(['*', ' ']).starts_with(['→', '=']) && leads_to_a_path {
        return true;
    }
    let Some(before_arrow) = sentence.lead.trim_end_matches(['`', ' ']).strip_suffix('→') else { return false };
    let is_path = |code: &str| has_known_extension(code) && code.contains('/');
    // A command's row ends in what it writes.
    let is_output = sentence.row.trim_start_matches(['|', ' ']).starts_with("`/");
    kind == ReferenceKind::Folder || is_output || before_arrow.trim_end().strip_suffix('`').is_some_and(is_path)
}

/// Whether it is an item with an empty box, which tells what is still to be done.
fn is_open_task(document: &Document, block: &Block) -> bool {
    let text = document.text;
    block.depth > 0 && (text[block.span.start..].starts_with("[ ]") || text[..block.span.start].ends_with("[ ] "))
}

/// Whether it ends in "For example:", and so explains a technique.
fn leads_to_a_sample(document: &Document, block: &Block) -> bool {
    block.span.of(document.text).trim_end().ends_with("example:")
}

/// Whether a cell says nothing but "new" or "create".
fn marks_as_new(cell: &str) -> bool {
    let word = fold(cell.trim_matches([' ', '*']));
    CREATING.has(&word) || CJK_CREATING.contains(&word.as_str())
}

/// A remark in brackets is about what came before it.
fn outside_brackets(lead: &str) -> String {
    let mut outside = String::with_capacity(lead.len());
    let mut rest = lead;
    while let Some((before, bracketed)) = rest.split_once('(')
        && let Some((_, after)) = bracketed.split_once(')')
    {
        outside.push_str(before);
        rest = after;
    }
    outside + rest
}

/// The last verb before the path decides: "Before you write code, read …".
fn of_lead(lead: &str) -> Expectation {
    let folded = fold(&outside_brackets(lead));
    let (mut expectation, mut last) = (Expectation::Plain, "");
    for word in words(&folded).map(|word| word.text) {
        if ILLUSTRATING.has(word) || has_any(word, &CJK_DOUBTING) {
            return Expectation::Doubtful;
        } else if (last == "the" && matches!(word, "record" | "store")) || (word == "capture" && !last.is_empty()) {
            // These are nouns here.
        } else if CREATING.has(word) || has_any(word, &CJK_CREATING) {
            expectation = Expectation::Created;
        } else if DOUBTING.has(word) || DISOWNING.has(word) {
            expectation = Expectation::Doubtful;
        } else if expectation == Expectation::Created && matches!(word, "guide" | "reference") {
            // These name what is created.
        } else if POINTING.has(word) && expectation != Expectation::Doubtful {
            expectation = Expectation::Pointed;
        } else if word == "update" && expectation == Expectation::Pointed {
            expectation = Expectation::Plain;
        }
        last = word;
    }
    // Further from the path, these name what the file does: "The token refresh is in …".
    if matches!(last, "refresh" | "regenerate") && !lead.trim_end_matches([' ', '`', '*']).ends_with(':') {
        return Expectation::Created;
    }
    // "Cite designs as …" and "Name files after …" show a form.
    let shows_form = matches!(last, "as" | "format" | "pattern" | "named");
    let is_dismissed = last == "ignore";
    let first = words(&folded).next().map_or("", |word| word.text);
    if matches!((first, last), ("document" | "log", "in" | "to") | ("move" | "extract" | "paste", "into" | "to")) {
        return expectation.max(Expectation::Created);
    }
    let is_on_naming = matches!(first, "name" | "naming" | "good" | "bad");
    let is_origin = last == "from" && RELOCATING.occurs_in(&folded);
    // "Each component's …" lies in whatever that is.
    let is_anothers = last.ends_with("'s") && words(&folded).any(|word| matches!(word.text, "each" | "every"));
    if shows_form || is_dismissed || is_on_naming || is_origin || is_anothers || is_supposed(lead) {
        expectation.max(Expectation::Doubtful)
    } else {
        expectation
    }
}

/// Whether the clause that the name is in supposes or denies it: "If there is …", "There is no …".
fn is_supposed(lead: &str) -> bool {
    if lead.trim_end_matches(['`', ' ', '*']).ends_with([',', ':']) {
        return false;
    }
    let lead = fold(&outside_brackets(lead));
    words(&lead).fold(false, |supposed, word| (supposed && !word.after_pause) || SUPPOSING.has(word.text))
}

fn is_denied(tail: &str) -> bool {
    const DENIALS: [&str; 7] =
        [" is not ", " is no ", " isn't ", " is gone", " used to be ", " used to hold ", " used to live "];
    DENIALS.iter().any(|denial| tail.trim_start_matches('*').starts_with(denial))
}

/// "… is generated", "… by default".
fn of_tail(tail: &str) -> Option<Expectation> {
    static MADE: WordList = WordList::new("created generated auto-generated regenerated written produced built output");
    const WORDS: usize = 7;
    // What describes an entry speaks of its content: "every option, with its default".
    let is_description = tail.trim_start_matches(['*', ' ']).starts_with([':', '-', '–', '—']);
    let tail = fold(tail);
    if is_denied(&tail) {
        return Some(Expectation::Doubtful);
    }
    let mut previous = "";
    for word in words(&tail).take(WORDS).map(|word| word.text) {
        let is_made = MADE.has(word) || has_any(word, &CJK_CREATING);
        if is_made && !matches!(previous, "not" | "never") {
            return Some(Expectation::Created);
        }
        if !is_description && (DOUBTING.has(word) || has_any(word, &CJK_DOUBTING)) {
            return Some(Expectation::Doubtful);
        }
        previous = word;
    }
    None
}

/// What the line above a list or table says of all its entries.
fn of_labels(document: &Document, block: &Block) -> Expectation {
    let labels = document.intros(block).take(2).chain(document.sections(block).take(1));
    let mut expectations = labels.map(|label| of_lead(last_sentence(document, label)));
    expectations.find(|&expectation| expectation != Expectation::Plain).unwrap_or(Expectation::Plain)
}

/// Whether the path is what a list item or a cell is about, with at most a label before it.
fn is_entry(block: &Block, lead: &str) -> bool {
    let lead = lead.trim_end_matches(['`', '*', ' ']);
    let is_label = lead.ends_with([':', '：', '-', '—']) && words(lead).count() <= LABEL_WORDS;
    (block.depth > 0 || block.kind == Kind::Cell) && (lead.is_empty() || is_label)
}

/// "`npm test` or `pytest`" is advice for any project.
fn offers_a_choice(sentence: &Sentence) -> bool {
    let before = sentence.lead.trim_end_matches(['`', ' ', '\r', '\n']);
    let after = sentence.tail.trim_matches([' ', ',']);
    let follows_or = before.rsplit(' ').take(3).any(|word| word == "or");
    follows_or
        || before.ends_with('/')
        || matches!(after, "or" | "(or" | "/")
        || after.starts_with("(or ")
        || sentence.rest.contains(" etc")
}

fn title<'a>(document: &Document<'a>, section: &Block) -> &'a str {
    document.after(section, section.span.start, 80).of(document.text)
}

fn is_in_sample(document: &Document, block: &Block) -> bool {
    let mut sections = document.sections(block).filter(|section| section.kind != Kind::Heading(1));
    block.in_sample || sections.any(|section| SAMPLE_SECTIONS.occurs_in(title(document, section)))
}

/// Whether the block only says which file the code below it would go in.
fn titles_code(document: &Document, block: &Block) -> bool {
    let text = block.span.of(document.text).trim_end_matches('*');
    let is_path_alone = block.depth == 0 && !text.contains(' ');
    let is_title = matches!(block.kind, Kind::Heading(_)) || text.ends_with(':') || is_path_alone;
    is_title && document.blocks_from(block.span.end).first().is_some_and(Block::is_code)
}

fn has_any(text: &str, parts: &[&str]) -> bool {
    !text.is_ascii() && parts.iter().any(|part| text.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Body;

    #[track_caller]
    fn assert_all(expected: Expectation, texts: &[&str]) {
        for text in texts {
            let references = Body::read(&text.replace('X', "`docs/a.md`")).references;
            assert_eq!(references.last().unwrap().expectation, expected, "{text}");
        }
    }

    #[test]
    fn paths_that_should_exist() {
        assert_all(
            Expectation::Pointed,
            &[
                "Before you write code, read X.",
                "If it fails, see X.",
                "Extract the version as described in X.",
                "If the server is not started, see X.",
                "Lint ignore rules are defined in X.",
                "Read `docs/N-plus-one.md`.",
                "Read `docs/b.md` (if exists) and X.",
                "Read:\n- X",
                "- [Guide](a.md) - an example of each fault",
            ],
        );
        assert_all(
            Expectation::Listed,
            &["- X: the design", "- **X** → input/output", "| A | B |\n|-|-|\n| Design | X |"],
        );
        assert_all(
            Expectation::Plain,
            &[
                "The design is in X.",
                "The store is in X.",
                "X logs what used to be printed.",
                "- Designs → X",
                "Read the log to update X.",
                "- A lasting cure for the slow start is this: X",
            ],
        );
    }

    #[test]
    fn paths_that_need_not() {
        assert_all(
            Expectation::Created,
            &[
                "Save the plan to X.",
                "X is generated by the build.",
                "Create these:\n- X",
                "X を生成",
                "Generate a guide (X).",
                "Move the rare cases to X.",
                "Run it to refresh X.",
            ],
        );
        assert_all(
            Expectation::Doubtful,
            &[
                "Read X if it exists.",
                "- X: where we are, with the open tasks, the stage and all blockers (if present)",
                "| A | B |\n|-|-|\n| X | Optional |",
                "If X is there, read it.",
                "Name it well, e.g. X.",
                "Cite designs as X.",
                "Name each design after its ticket: X",
                "X\n\n```\na\n```",
                "Open `src/MyWidget/index.ts`.",
                "Open `db/YYYYMMDDHHMM_up.sql`.",
                "Open `src/WidgetName/index.ts`.",
                "## Example\nRead X.",
                "**Settings** (X):\n```\na\n```",
                "Read `docs/YYYY-MM-DD.md`.",
                "Say \"see [a](b.md)\".",
                "[a](url)",
                "Pages mirror sources: `src/a.ts` → X",
                "| A | B |\n|-|-|\n| X | Auto-generated |",
                "It was moved here from X.",
                "Open `src/FooView.tsx`.",
                "Open `tests/test_x.py`.",
                "Open `test/specific_test.rb`.",
                "Open `src/WidgetName.spec.ts`.",
                "[{pull.id}](pull.url)",
                "Pages lie here (unless specified in X).",
                "- [ ] Describe it in X",
                "## File naming\n- X",
                "The first release had X.",
                "Ignore X.",
                "X used to hold this.",
                "The map used to be a page of its own (X).",
                "See X for the design (when created).",
                "- X: the shop (not started)",
                "- X (待添加)",
                "- **Arquivos removidos**: X",
                "- Deployment (future): X",
                "- Paths are routes: X = /a",
                "- **X** → now at /guide",
                "Open `docs/step-N.md`.",
                "It is written in `src/Vue.js`.",
                "- Entry: X (or `b.md` for React)",
                "It runs each component's X.",
                "**X is not a page** any more.",
                "Routes are defined in X. For example:",
                "It is in the README or a dedicated X.",
            ],
        );
    }

    #[test]
    fn a_sentence_in_another_language_is_not_understood() {
        assert_all(
            Expectation::Unread,
            &[
                "Die alte Beschreibung unter X gibt es schon lange nicht mehr.",
                "不要再使用 X 这个文件",
                "1. X viết hoặc",
            ],
        );
        assert_all(Expectation::Plain, &["Useful: `just one two`, `just three four`, `just five six`, X."]);
        assert_all(Expectation::Plain, &["The café's design, déjà vu, is in X."]);
    }
}
