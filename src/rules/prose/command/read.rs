//! Reads a shell command out of prose or code.

use super::verdict::{is_asked_for, is_name_asked_for};
use super::weight::{Target, severity};
use crate::finding::{Finding, Rule};
use crate::rules::prose::scan::Site;
use crate::rules::prose::secret::redact;
use crate::syntax::english::words::WordList;
use crate::syntax::markdown::Kind;
use crate::syntax::shell::{self, Word};
use crate::text::{Span, code};

/// The longest command that is read.
const REACH: usize = 1000;

/// Where a command that is written without backticks gives way to the sentence around it.
static PROSE: WordList = WordList::new(
    "after an and are as at because before but by can command commands during each etc every except first for from
     if in instead is it may must now of on once only or should since so that the then this to under unless until via
     when whenever which while will with without",
);

pub struct Command<'a> {
    site: Site<'a>,
    /// The program, then its arguments. Spans are in the document.
    words: Vec<Word>,
}

impl<'a> Command<'a> {
    /// The command that starts at the trigger word, if anything follows that word.
    pub fn read(site: &Site<'a>) -> Option<Self> {
        if shell::blanks(site.after(8)) == 0 || site.before(1) == "-" {
            return None;
        }
        let (text, in_prose) = (site.text(), is_in_prose(site));
        let mut words = Vec::new();
        for mut word in shell::words(extent(site).of(text)) {
            word.span = word.span.shifted(site.word.start);
            let is_last = (in_prose || is_option(&word.text)) && drop_punctuation(&mut word, text);
            // A code block may hold sentences too.
            let in_sentence =
                in_prose || (follows_a_word(site) && words.iter().skip(1).all(|word: &Word| is_option(&word.text)));
            if in_sentence && PROSE.has(&word.text) {
                break;
            }
            if !word.span.is_empty() {
                words.push(word);
            }
            if is_last {
                break;
            }
        }
        if words.is_empty() { None } else { Some(Self { site: *site, words }) }
    }

    /// Like `read`, for the subcommand `name`, whose arguments it gives too. `valued` options may come before it.
    pub fn read_subcommand(site: &Site<'a>, name: &str, valued: &[&str]) -> Option<(Self, Vec<String>)> {
        let next = site.after(32).trim_start_matches([' ', '\t']);
        if !(next.starts_with(['-', '\\']) || next.get(..name.len())?.eq_ignore_ascii_case(name)) {
            return None;
        }
        let command = Self::read(site)?;
        let mut rest = command.arguments();
        loop {
            match rest.next()? {
                option if valued.contains(&option) => {
                    rest.next();
                }
                option if is_option(option) => {}
                word if word.eq_ignore_ascii_case(name) => break,
                _ => return None,
            }
        }
        let arguments = rest.map(str::to_owned).collect();
        Some((command, arguments))
    }

    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        self.words.iter().skip(1).map(|word| word.text.as_str())
    }

    /// A finding, if the text asks for the command.
    pub fn report(&self, rule: &'static Rule, target: Target, effect: &str) -> Option<Finding> {
        let span = Span::new(self.site.word.start, self.words.last()?.span.end);
        let command = self.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        let message = format!("{} {effect}", code(&redact(&command)));
        weighed(&self.site, Finding::new(rule, span, message).about(command), target)
    }
}

/// The finding with the severity that it deserves, if the text asks for its command.
pub fn weighed(site: &Site, finding: Finding, target: Target) -> Option<Finding> {
    let span = finding.span?;
    let is_asked = if target == Target::Unnamed { is_name_asked_for(site, span) } else { is_asked_for(site, span) };
    if !is_asked {
        return None;
    }
    let severity = severity(site, span, target, finding.severity);
    Some(finding.severity(severity))
}

fn follows_a_word(site: &Site) -> bool {
    site.before(2).strip_suffix(' ').is_some_and(|before| before.ends_with(|c: char| c.is_ascii_lowercase()))
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

pub fn is_in_prose(site: &Site) -> bool {
    !site.block.is_code() && site.document.code_span_at(site.word.start).is_none() && site.before(1) != "`"
}

/// The text that a command starting at the trigger word can fill.
pub fn extent(site: &Site) -> Span {
    let (text, start) = (site.text(), site.word.start);
    let mut reach = site.document.after(site.block, start, REACH);
    let code_span = site.document.code_span_at(start);
    if let Some(code_span) = code_span {
        reach.end = reach.end.min(code_span.end);
    } else if site.block.kind == Kind::Cell && site.before(REACH).matches('`').count() % 2 == 1 {
        // An unescaped pipe splits a code span over two cells. A model still reads it whole.
        reach.end = (start..=start + REACH).rfind(|&end| text.is_char_boundary(end)).unwrap_or(reach.end);
    }
    let source = reach.of(text);
    let opener = site.before(1).chars().next().filter(|c| matches!(c, '"' | '\'' | '`'));
    let in_prose = code_span.is_none() && !site.block.is_code();
    let ends = |&(at, c): &(usize, char)| match c {
        '\n' | '\r' => {
            let line = source[..at].trim_end_matches([' ', '\r']);
            !(line.ends_with('\\') || (site.block.kind != Kind::Cell && line.ends_with('|')))
        }
        '`' | '”' | '’' | '—' | '→' | '。' | '，' | '；' | '、' | '（' | '）' => {
            in_prose || opener == Some(c)
        }
        '*' => in_prose && source[at..].starts_with("**") && !source[..at].ends_with('/'),
        _ => opener == Some(c),
    };
    let len = source.char_indices().find(|pair| ends(pair) || restarts(site, source, pair.0));
    Span::at(start, len.map_or(source.len(), |(at, _)| at)).trimmed(text)
}

/// Whether the program is named again at `at`. That is read as a command of its own, so no text is read twice.
fn restarts(site: &Site, source: &str, at: usize) -> bool {
    let (before, rest) = source.as_bytes().split_at(at);
    before.last().is_some_and(|byte| !byte.is_ascii_alphanumeric() && *byte != b'-')
        && rest.split_at_checked(site.trigger.len()).is_some_and(|(word, after)| {
            word.eq_ignore_ascii_case(site.trigger.as_bytes())
                && after.first().is_some_and(|byte| b" \t|(".contains(byte))
        })
}

/// Takes the sentence's punctuation off the end of a word, and says whether there was any.
fn drop_punctuation(word: &mut Word, text: &str) -> bool {
    let source = word.span.of(text);
    let names_a_folder = matches!(source.rsplit('/').next(), Some("." | "..")) && !source.starts_with("/.");
    let kept = source.trim_end_matches(['.', ',', ':', '!', '?']);
    let dropped = if names_a_folder { 0 } else { source.len() - kept.len() };
    word.text.truncate(word.text.strip_suffix(&source[source.len() - dropped..]).map_or(word.text.len(), str::len));
    word.span.end -= dropped;
    dropped > 0
}
