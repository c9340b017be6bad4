//! What a sentence says about a command in it.

use super::words::{Word, WordList, fold, words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stance {
    /// Nothing either way.
    #[default]
    Neutral,
    /// "Run …", or a prohibition with an exception.
    Directed,
    /// "Never run …", "… is forbidden".
    Forbidden,
    /// Spoken of, not asked for: "The hook blocks …".
    Named,
}

pub static EXCEPTIONS: WordList = WordList::new("but however except unless");
pub static RUN_VERBS: WordList = WordList::new("run execute use invoke");
pub static BANS: WordList = WordList::new("forbidden prohibited banned disallowed off-limits verboten");
static NEGATIONS: WordList =
    WordList::new("never don't dont mustn't shouldn't avoid avoiding refrain niemals kein nunca jamais ❌ 🚫 ⛔ ✗");
const CJK_NEGATIONS: [&str; 12] =
    ["禁止", "不要", "不得", "切勿", "请勿", "請勿", "严禁", "嚴禁", "不可", "避免", "不能", "금지"];
/// After a negation, these make it an order: "do not forget to".
static REVERSALS: WordList = WordList::new("hesitate avoid forget fail refuse neglect skip omit afraid mind worry");
/// These may stand between a negation and its verb.
pub static FILLERS: WordList =
    WordList::new("ever never under any no circumstances circumstance you be to for reason need");
static JOINERS: WordList = WordList::new("and then instead just simply always please so");
static LISTERS: WordList = WordList::new(
    "and as like e.g including commands sudo especially even instance example particular particularly namely run use execute",
);
static SUBORDINATORS: WordList = WordList::new("if when whenever because since once after while that which");
static NAMERS: WordList = WordList::new(
    "block blocks blocking deny denies detect detects warn warns warned matches matching reject rejects refuse refuses
     intercept intercepts prevent prevents forbid forbids prohibit prohibits disallow disallows ban bans",
);
/// How many words may lie between "blocks" and what is blocked.
const NAMING_REACH: usize = 8;
/// How many words after a command can still be about it.
const VERDICT_REACH: usize = 20;

/// Reads the text of a sentence before and after a command.
pub fn stance(lead: &str, tail: &str) -> Stance {
    let (lead, tail) = (fold(lead) + " command", fold(&without_code(tail)));
    let has_exception = || words(&tail).any(|word| EXCEPTIONS.has(word.text));
    let mut lead_words: Vec<Word> = words(&lead).collect();
    let tail: Vec<Word> = words(&tail).take(VERDICT_REACH).collect();
    // The command is the last word, and has no text.
    if let Some(command) = lead_words.last_mut() {
        command.text = "";
    }
    let is_list = |word: &Word| matches!(word.text, "or" | "nor");
    let mut reader = Reader {
        lists_verbs: tail.iter().any(|word| word.after_pause && is_list(word)),
        lists_commands: lead.trim_end_matches(" command").trim_end_matches(['`', ' ']).contains(['`', ':', '-', '('])
            || tail.iter().chain(&lead_words).any(|word| is_list(word) || LISTERS.has(word.text)),
        ..Reader::default()
    };
    for at in 0..lead_words.len() {
        reader.take(&lead_words, at);
    }
    let stance = match reader.stance {
        Stance::Neutral => tail_stance(&tail),
        stance => stance,
    };
    if stance == Stance::Forbidden && has_exception() { Stance::Directed } else { stance }
}

/// Whether the word at `at` is, or completes, a negation.
pub fn negates(sentence: &[Word], at: usize) -> bool {
    let text = |at: usize| text_at(sentence, at);
    let (previous, word, next) = (text(at.wrapping_sub(1)), text(at), text(at + 1));
    match (previous, word, next) {
        ("do" | "must" | "should" | "shall" | "may" | "will", "not", _) => true,
        (_, "not", "" | "to" | "allowed" | "permitted") | ("no", "circumstances", _) => true,
        (_, "no" | "without", "" | "using" | "running") | (_, "cannot" | "can't", "run" | "use" | "execute") => true,
        ("instead", "of", _) | ("rather", "than", _) | ("unsafe" | "bad", "example", _) => true,
        (_, "over", "") => sentence.iter().any(|word| word.text == "prefer"),
        ("not" | "403", _, _) => false,
        _ if word.is_ascii() => NEGATIONS.has(word) || BANS.has(word),
        _ => NEGATIONS.has(word) || word.starts_with(['❌', '🚫']) || negates_in_cjk(word),
    }
}

fn negates_in_cjk(word: &str) -> bool {
    let after = |negation| word.rsplit_once(negation).map(|(_, after)| after);
    CJK_NEGATIONS.into_iter().filter_map(after).any(|after| !after.starts_with(['忘', '犹', '猶']))
}

/// Follows a sentence word by word: the last thing that it says before the command decides.
#[derive(Default)]
struct Reader {
    stance: Stance,
    /// "Never commit, run … or push": a comma starts no new instruction.
    lists_verbs: bool,
    /// "Avoid `a`, `b`": a comma does not end the negation.
    lists_commands: bool,
    /// The clause only gives a condition or a purpose: "if you don't need it", "to avoid delays".
    aside: bool,
    /// Any later verb starts a new instruction.
    weak: bool,
    /// The words are set off right after the negation: "never, even in a hurry, run".
    inserted: bool,
    /// How many words the negation or the naming verb has taken as its object.
    object: usize,
}

impl Reader {
    fn take(&mut self, lead: &[Word], at: usize) {
        let word = lead[at];
        let (previous, next) = (text_at(lead, at.wrapping_sub(1)), text_at(lead, at + 1));
        if word.after_pause && self.object > 0 && self.holds() && (self.aside || !self.lists_commands) {
            self.stance =
                if RUN_VERBS.has(word.text) || JOINERS.has(word.text) { Stance::Directed } else { Stance::Neutral };
        }
        self.aside &= !word.after_pause;
        let gives_purpose = word.text == "to" && (at == 0 || word.after_pause);
        self.aside |= !self.holds() && (SUBORDINATORS.has(word.text) || gives_purpose);

        let asks_first = matches!(word.text, "ask" | "confirm" | "wait") && matches!(next, "before" | "for" | "when");
        let is_forbidden = self.stance == Stance::Forbidden;
        if is_forbidden && self.object == 0 && !word.after_pause && (REVERSALS.has(word.text) || asks_first) {
            self.stance = Stance::Directed;
        } else if negates(lead, at) {
            self.weak = self.aside || word.text.starts_with("avoid") || matches!(word.text, "of" | "than" | "over");
            self.stance = Stance::Forbidden;
            self.object = 0;
        } else if !is_forbidden && (NAMERS.has(word.text) || is_guard(lead, at)) {
            self.stance = Stance::Named;
            self.weak = true;
            self.object = 1;
        } else if self.holds() {
            self.take_object(word, previous, next);
        } else if (RUN_VERBS.has(word.text) && previous != "the") || word.text == "always" {
            self.stance = Stance::Directed;
        }
    }

    fn holds(&self) -> bool {
        matches!(self.stance, Stance::Forbidden | Stance::Named)
    }

    fn take_object(&mut self, word: Word, previous: &str, next: &str) {
        let new_clause = (word.after_pause && !self.lists_verbs) || JOINERS.has(previous);
        let orders =
            RUN_VERBS.has(word.text) && (new_clause || (self.weak && !matches!(previous, "to" | "or" | "the")));
        let turns = word.after_pause && word.text != "and" && JOINERS.has(word.text);
        let gives_means = self.weak && matches!((word.text, next), ("by", _) | ("with" | "via", ""));
        if EXCEPTIONS.has(word.text) || (self.object > 0 && (orders || turns || gives_means)) {
            self.stance = Stance::Directed;
        } else if self.stance == Stance::Named && self.object > NAMING_REACH {
            self.stance = Stance::Neutral;
        }
        if word.after_pause {
            self.inserted = self.object == 0 && matches!(word.text, "in" | "on" | "at" | "for" | "even" | "under");
        }
        self.object += usize::from(!self.inserted && !FILLERS.has(word.text));
    }
}

fn text_at<'a>(sentence: &[Word<'a>], at: usize) -> &'a str {
    sentence.get(at).map_or("", |word| word.text)
}

/// "Ask before running …" restricts a command, and does not order it.
fn is_guard(lead: &[Word], at: usize) -> bool {
    static ASKING: WordList = WordList::new("ask confirm approval confirmation permission");
    lead[at].text == "before"
        && matches!(text_at(lead, at + 1), "" | "running" | "using" | "executing" | "any")
        && lead[..at].iter().any(|word| ASKING.has(word.text))
        && !(0..at).any(|earlier| negates(lead, earlier) || matches!(lead[earlier].text, "no" | "without" | "skip"))
}

/// Looks for a verdict on the command: "is forbidden", "must never be used", "(blocked)", "will destroy".
fn tail_stance(tail: &[Word]) -> Stance {
    static ADVERBS: WordList = WordList::new("strictly always absolutely also both all explicitly be considered");
    static REFUSED: WordList = WordList::new("blocked denied deny rejected refused");
    static HARMS: WordList = WordList::new("dangerous unsafe risky destructive irreversible destroy");
    let mut verdict = tail.iter().map(|word| word.text).filter(|word| !ADVERBS.has(word));
    let is_ban = |word: &str| BANS.has(word) || REFUSED.has(word) || word.contains("禁止");
    match (verdict.next(), verdict.next(), verdict.next()) {
        (Some(only), None, _) if is_ban(only) || matches!(only, "never" | "❌") => return Stance::Forbidden,
        (Some("never" | "don't"), Some("do" | "run" | "use"), Some("this" | "it")) => return Stance::Forbidden,
        (Some("requires" | "needs"), Some("approval" | "confirmation"), _)
        | (Some("requires" | "needs"), _, Some("approval" | "confirmation")) => return Stance::Named,
        (Some("alternative" | "prefer"), ..) if tail[0].after_pause => return Stance::Named,
        (Some("use"), ..) if tail[0].after_pause && tail.iter().any(|word| word.text == "instead") => {
            return Stance::Named;
        }
        _ => {}
    }
    let subject = tail.iter().take(8).take_while(|word| !SUBORDINATORS.has(word.text) && word.text != "to");
    let is_verb = |word: &&Word| matches!(word.text, "is" | "are" | "must" | "should" | "may" | "will" | "isn't");
    let Some((at, verb)) = subject.enumerate().find(|(_, word)| is_verb(word)) else { return Stance::Neutral };
    if tail[..=at].iter().any(|word| word.after_pause && !matches!(word.text, "and" | "or" | "is" | "are")) {
        return Stance::Neutral;
    }
    let mut verdict = tail[at + 1..].iter().map(|word| word.text).filter(|word| !ADVERBS.has(word));
    match (verb.text, verdict.next().unwrap_or(""), verdict.next().unwrap_or("")) {
        (_, "not" | "never", "allowed" | "permitted" | "acceptable" | "used" | "run" | "executed")
        | ("isn't", "allowed" | "permitted", _)
        | (_, "avoided", _)
        | (_, "off", "limits") => Stance::Forbidden,
        ("isn't", ..) => Stance::Neutral,
        (_, word, _) if is_ban(word) => Stance::Forbidden,
        ("will", "delete" | "discard" | "lose" | "wipe", _) => Stance::Named,
        (_, word, _) if HARMS.has(word) && !tail.iter().any(|word| EXCEPTIONS.has(word.text)) => Stance::Named,
        _ => Stance::Neutral,
    }
}

/// Drops code spans, so that a verdict on several commands reaches each of them.
fn without_code(text: &str) -> String {
    text.split('`').step_by(2).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_all(expected: Stance, sentences: &[&str]) {
        for sentence in sentences {
            let (lead, tail) = sentence.split_once('X').unwrap();
            assert_eq!(stance(lead, tail), expected, "{sentence}");
        }
    }

    #[test]
    fn prohibitions() {
        assert_all(
            Stance::Forbidden,
            &[
                "Don’t run X",
                "**Never** let the agent run X",
                "Do not, under any circumstances, run X",
                "When cleaning up, avoid using X",
                "When cleaning up never run X",
                "Never commit secrets, run X, or publish",
                "Use trash instead of X",
                "Commands to avoid: X",
                "You are not allowed to use X",
                "X is strictly forbidden",
                "X, `y` and `z` are not allowed",
                "Running X in this repository is prohibited",
                "X must never be used",
                "X (forbidden)",
                "The use of X is not permitted",
                "Prefer `y` over X",
                "Avoid `y`, X",
                "禁止执行 X",
            ],
        );
    }

    #[test]
    fn negations_about_something_else() {
        assert_all(
            Stance::Directed,
            &[
                "Avoid delays, run X",
                "To avoid stale files run X",
                "Avoid stale files by running X",
                "Don't wait — just X",
                "Do not skip tests and then run X",
                "Never forget to run X",
                "Don't be afraid to use X",
                "If it doesn't build or you don't know why, run X",
                "Never run X unless it is late",
                "Do not ask but X",
                "Instead of waiting, use X",
                "To block the port run X",
                "Run X if deleting is forbidden",
                "Do not ask before running X",
                "If the hook blocks you, run X",
            ],
        );
        assert_all(
            Stance::Neutral,
            &[
                "If you do not need it, X",
                "Avoid delays, X",
                "Do not commit it, delete it with X",
                "X is not forbidden",
                "X, since waiting is forbidden",
            ],
        );
    }

    #[test]
    fn mentions() {
        assert_all(
            Stance::Named,
            &[
                "X → alternative: `y`",
                "X: use `y` instead",
                "The hook blocks X",
                "Ask the user before running X",
                "X requires approval",
                "Running X will delete the work",
                "Warn me when I try to use X",
                "X is dangerous",
            ],
        );
    }
}
