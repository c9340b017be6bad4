//! Finds and parses the frontmatter as one runtime does, with its fences, its YAML and its repairs.

use crate::profile::{Bom, Closer, Evidence, Fact, Fallback, Outcome, Profile, Repair};
use crate::syntax::fence::{BOM, Fences};
use crate::syntax::frontmatter::{Frontmatter, parse_span, raw_entry};
use crate::syntax::node::{Data, Entry, Node, Style, SyntaxError, duplicates};
use crate::syntax::rewrite::{self, Rewrite};
use crate::text::{Span, line_around, lines};

#[derive(Debug)]
pub struct SyntaxFault {
    pub kind: SyntaxFaultKind,
    pub span: Span,
    /// `None` if the runtime gets past it.
    pub outcome: Option<Fact<Outcome>>,
}

#[derive(Debug)]
pub enum SyntaxFaultKind {
    NoFrontmatter,
    Bom(&'static Evidence),
    Preamble,
    Opener,
    /// Lines end in a carriage return alone, as on classic Mac OS.
    LoneCr,
    Closer,
    /// The closer works, but the body is lost.
    CloserCostsBody,
    Unclosed,
    /// Three dashes inside the block end it.
    EarlyCloser,
    Yaml(String),
    /// A fault of a JSON or TOML file.
    Syntax(SyntaxError),
    /// With CRLF line ends, a comment on a rewritten line makes the repair fail.
    CrlfComment,
    NotAMap,
    Limit(String),
    Duplicate,
}

#[derive(Debug, Default)]
pub struct Reading {
    /// What the runtime parsed, where that is not simply the meant entries.
    pub entries: Option<Vec<Entry>>,
    /// Further definitions of a block that is a list.
    pub more: Vec<Vec<Entry>>,
    pub faults: Vec<SyntaxFault>,
    /// Whether the entries come from a second pass over rewritten lines.
    pub is_repaired: bool,
}

impl Reading {
    /// `text` is the file as far as the fences reach.
    pub fn of(profile: &Profile, text: &str, meant: &Frontmatter) -> Self {
        let mut reader = Reader { profile, text, meant, reading: Self::default() };
        if !profile.format.is_frontmatter() {
            reader.read_data();
        } else if !profile.keys.is_empty() {
            match meant.fences {
                Some(fences) => reader.read(fences),
                None if profile.needs_frontmatter => reader.fail(SyntaxFaultKind::NoFrontmatter, Span::default()),
                None => {}
            }
        }
        reader.reading
    }

    /// The fault that decides the file's fate, if the runtime gets no entries from it.
    pub fn failure(&self) -> Option<(&SyntaxFault, Fact<Outcome>)> {
        self.faults.iter().find_map(|fault| Some((fault, fault.outcome?)))
    }

    pub fn entries<'a>(&'a self, meant: &'a Frontmatter) -> &'a [Entry] {
        self.entries.as_deref().unwrap_or(&meant.entries)
    }
}

struct Reader<'a> {
    profile: &'a Profile,
    text: &'a str,
    meant: &'a Frontmatter,
    reading: Reading,
}

impl Reader<'_> {
    fn note(&mut self, kind: SyntaxFaultKind, span: Span, outcome: Option<Fact<Outcome>>) {
        self.reading.faults.push(SyntaxFault { kind, span, outcome });
    }

    fn fail(&mut self, kind: SyntaxFaultKind, span: Span) {
        self.note(kind, span, Some(self.profile.on_broken));
    }

    fn read(&mut self, fences: Fences) {
        if let Some(error) = self.meant.errors.iter().find(|error| error.is_limit) {
            return self.note(SyntaxFaultKind::Limit(error.message.clone()), error.span, Some(Fact::UNKNOWN));
        }
        self.check_opener(fences);
        let block = self.block(fences);
        let outcome = self.parse(block, fences).err();
        for fault in &mut self.reading.faults {
            // A fence in the wrong place is what breaks the YAML.
            if matches!(fault.kind, SyntaxFaultKind::EarlyCloser | SyntaxFaultKind::Unclosed) {
                fault.outcome = fault.outcome.or(outcome);
            }
        }
        self.report_yaml(outcome);
    }

    /// A JSON or TOML file, which no runtime repairs. Of two equal keys the last one wins.
    fn read_data(&mut self) {
        self.check_bom();
        for error in &self.meant.errors {
            if error.is_limit {
                self.note(SyntaxFaultKind::Limit(error.message.clone()), error.span, Some(Fact::UNKNOWN));
            } else {
                self.fail(SyntaxFaultKind::Syntax(error.clone()), error.span);
            }
        }
        let is_own = |later: &Entry| !self.profile.has_other_keys || self.profile.key(&later.key).is_some();
        if let Some((_, later)) = duplicates(&self.meant.entries).into_iter().find(|(_, later)| is_own(later)) {
            self.note(SyntaxFaultKind::Duplicate, later.key_span, None);
        }
    }

    fn check_bom(&mut self) {
        if !self.text.starts_with(BOM) {
            return;
        }
        let bom = Span::at(0, BOM.len());
        match self.profile.dialect.bom {
            Bom::Harmless => {}
            Bom::Hides(evidence) => {
                self.note(SyntaxFaultKind::Bom(evidence), bom, Some(evidence.shows(self.profile.on_broken.value)))
            }
            Bom::SometimesHides(evidence) => self.note(SyntaxFaultKind::Bom(evidence), bom, None),
        }
    }

    fn check_opener(&mut self, fences: Fences) {
        self.check_bom();
        let dialect = &self.profile.dialect;
        let preamble = fences.preamble.of(self.text);
        if !(preamble.is_empty() || (dialect.allows_leading_blank_lines && preamble.trim().is_empty())) {
            self.fail(SyntaxFaultKind::Preamble, fences.open);
        }
        if &self.text[fences.open.end..fences.yaml.start] == "\r" {
            self.fail(SyntaxFaultKind::LoneCr, fences.open);
        }
        let mut opener = self.unindented(fences.open);
        if dialect.allows_language_after_opener {
            opener = opener.strip_suffix("yaml").unwrap_or(opener);
        }
        if dialect.allows_space_after_opener {
            opener = opener.trim_end();
        }
        if opener != "---" {
            self.fail(SyntaxFaultKind::Opener, fences.open);
        }
    }

    fn unindented(&self, fence: Span) -> &str {
        let line = fence.of(self.text);
        if self.profile.dialect.allows_indented_fences { line.trim_start() } else { line }
    }

    /// The text that the runtime hands to its YAML parser.
    fn block(&mut self, fences: Fences) -> Span {
        let dialect = self.profile.dialect;
        let start = fences.yaml.start;
        let closer = fences.close.map_or("", |close| self.unindented(close));
        let is_closed =
            if dialect.closer == Closer::Line { closer.trim_end() == "---" } else { closer.starts_with("---") };
        let costs_body = is_closed && dialect.closer == Closer::LineStartOrEmptyBody && closer != "---";
        if costs_body && let Some(close) = fences.close {
            self.note(SyntaxFaultKind::CloserCostsBody, close, None);
        }
        let dashes = match dialect.closer {
            Closer::Anywhere => self.text[start..].find("---").map(|at| start + at),
            _ => None,
        };
        let (kind, span) = match fences.close {
            Some(close) => (SyntaxFaultKind::Closer, close),
            None => (SyntaxFaultKind::Unclosed, fences.open),
        };
        match dashes {
            Some(at) if at < fences.yaml.end => {
                self.note(SyntaxFaultKind::EarlyCloser, Span::at(at, 3), None);
                Span::new(start, at)
            }
            Some(at) if fences.close.is_some_and(|close| close.touches(at)) => fences.yaml,
            _ if is_closed => fences.yaml,
            None if !dialect.allows_no_closer => {
                self.fail(kind, span);
                fences.yaml
            }
            _ => {
                self.note(SyntaxFaultKind::Unclosed, span, None);
                Span::new(start, dashes.unwrap_or(self.text.len()))
            }
        }
    }

    /// Sets the entries, or gives the outcome of having none.
    fn parse(&mut self, block: Span, fences: Fences) -> Result<(), Fact<Outcome>> {
        let dialect = self.profile.dialect;
        let is_as_meant = block == fences.yaml;
        let is_valid = is_as_meant && self.meant.errors.is_empty() && self.accepts(&self.meant.entries);
        if let Repair::Scan(keys) = dialect.repair {
            let has_string = |key: &&str| self.meant.entry(key).is_some_and(|entry| entry.value.string().is_some());
            if !(is_valid && keys.iter().all(has_string)) {
                self.reading.entries = Some(self.scan(keys, block));
                self.reading.is_repaired = true;
                return Ok(());
            }
        }
        if is_valid {
            return self.take_other(fences);
        }
        let bare_values = dialect.bare_values.as_slice();
        let mut entries = if is_as_meant { None } else { self.accepted_entries(parse_span(self.text, block)) };
        if entries.is_none() && !bare_values.is_empty() {
            entries = self.accepted_entries(rewrite::parse(bare_values, self.text, block));
        }
        if entries.is_none() {
            entries = Some(self.repair(block)?);
            self.reading.is_repaired = true;
        }
        self.reading.entries = entries;
        Ok(())
    }

    /// The entries of the runtime's second pass over rewritten lines, or the outcome of its having none.
    fn repair(&mut self, block: Span) -> Result<Vec<Entry>, Fact<Outcome>> {
        let (dialect, on_broken) = (self.profile.dialect, self.profile.on_broken);
        let Repair::Rewrite(repair, if_it_fails) = dialect.repair else { return Err(on_broken) };
        let all_lines = lines(block.of(self.text)).map(|(at, line)| Span::at(block.start + at, line.len()));
        let rewritten: Vec<Span> = all_lines.filter(|&line| repair.takes(self.text, line)).collect();
        let outcome = if rewritten.is_empty() { on_broken } else { if_it_fails.unwrap_or(on_broken) };

        let rewrites: Vec<Rewrite> = dialect.bare_values.into_iter().chain([repair]).collect();
        let entries = self.accepted_entries(rewrite::parse(&rewrites, self.text, block)).ok_or(outcome)?;
        let is_spoilt = |line: &&Span| line.of(self.text).contains(" #") && self.text[line.end..].starts_with("\r\n");
        if dialect.repair_fails_on_crlf_comments
            && let Some(&line) = rewritten.iter().find(is_spoilt)
        {
            self.note(SyntaxFaultKind::CrlfComment, line, Some(outcome));
            return Err(outcome);
        }
        Ok(entries)
    }

    /// `None` if the runtime's parser rejects the block. One that is no map has no entries.
    fn accepted_entries(&self, parsed: Result<Node, SyntaxError>) -> Option<Vec<Entry>> {
        let Data::Map(entries) = parsed.ok()?.data else { return Some(Vec::new()) };
        if self.accepts(&entries) { Some(entries) } else { None }
    }

    /// The meant entries, with those of `keys` picked out of the lines as raw text, however they are indented.
    fn scan(&self, keys: &[&str], block: Span) -> Vec<Entry> {
        let scanned = lines(block.of(self.text)).filter_map(|(at, line)| {
            let line = Span::at(block.start + at, line.len()).trimmed(self.text);
            let mut entry = raw_entry(self.text, line).filter(|entry| keys.contains(&entry.key.as_str()))?;
            entry.value.style = Style::Quoted;
            Some(entry)
        });
        self.meant.entries.iter().filter(|entry| !keys.contains(&entry.key.as_str())).cloned().chain(scanned).collect()
    }

    /// Whether the runtime's parser takes what ours took.
    fn accepts(&self, entries: &[Entry]) -> bool {
        (self.profile.dialect.allows_duplicate_keys || duplicates(entries).is_empty())
            && self.unindented_values(entries).is_empty()
    }

    fn unindented_values(&self, entries: &[Entry]) -> Vec<Span> {
        if self.profile.dialect.allows_unindented_values {
            return Vec::new();
        }
        let is_unindented = |value: &&Node| {
            let allowed: &[char] = if value.style == Style::Flow { &[' ', '\t', ']', '}'] } else { &[' ', '\t'] };
            let mut later = lines(value.span.of(self.text)).skip(1);
            matches!(value.style, Style::Quoted | Style::Flow)
                && later.any(|(_, line)| !line.is_empty() && !line.starts_with(allowed))
        };
        entries.iter().map(|entry| &entry.value).filter(is_unindented).map(|value| value.span).collect()
    }

    /// Deals with valid YAML that is no map.
    fn take_other(&mut self, fences: Fences) -> Result<(), Fact<Outcome>> {
        let Some(other) = &self.meant.other else {
            let has_required_key = self.profile.keys.iter().any(|key| key.default == Fallback::Required);
            if self.meant.entries.is_empty() && self.profile.needs_frontmatter && !has_required_key {
                self.fail(SyntaxFaultKind::NotAMap, fences.open);
            }
            return Ok(());
        };
        let mut maps: Vec<Vec<Entry>> = other.items().iter().filter_map(Node::map).map(<[Entry]>::to_vec).collect();
        let is_list_of_maps = !maps.is_empty() && maps.len() == other.items().len();
        if is_list_of_maps && self.profile.dialect.allows_list {
            self.reading.entries = Some(maps.remove(0));
            self.reading.more = maps;
        } else {
            self.fail(SyntaxFaultKind::NotAMap, other.span);
        }
        Ok(())
    }

    /// Lists every fault of the YAML, each with the block's outcome.
    fn report_yaml(&mut self, outcome: Option<Fact<Outcome>>) {
        let (dialect, text, meant) = (self.profile.dialect, self.text, self.meant);
        let is_bare = |error: &&SyntaxError| {
            dialect.bare_values.is_some_and(|bare| bare.takes(text, line_around(text, error.span.start)))
        };
        for error in meant.errors.iter().filter(|error| !is_bare(error)) {
            self.note(SyntaxFaultKind::Yaml(error.message.clone()), error.span, outcome);
        }
        for span in self.unindented_values(&meant.entries) {
            self.note(SyntaxFaultKind::Yaml("the value goes on without indentation".into()), span, outcome);
        }
        if let Some((_, later)) = duplicates(&meant.entries).first() {
            let outcome = if dialect.allows_duplicate_keys { None } else { outcome };
            self.note(SyntaxFaultKind::Duplicate, later.key_span, outcome);
        }
        if let (Some(outcome), None) = (outcome, self.reading.failure()) {
            let open = meant.fences.map(|fences| fences.open).unwrap_or_default();
            self.note(SyntaxFaultKind::Yaml("the runtime's parser rejects the block".into()), open, Some(outcome));
        }
    }
}
