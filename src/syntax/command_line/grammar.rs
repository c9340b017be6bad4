//! Flattens the shell's syntax tree into simple commands. The only user of `brush_parser`.

use super::types::{Assignment, CommandLine, Construct, Constructs, Flow, Redirection, SimpleCommand, Word};
use super::word::{self, Scanned};
use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::{ParserOptions, SourceSpan, Token};

const DEEPEST_SUBSTITUTION: usize = 8;
/// The tokenizer recurses at each of these, at worst.
const MOST_EXPANSIONS: usize = 48;
/// The grammar backtracks, so each of these can double its time.
const MOST_OPENERS: usize = 12;
const OPENERS: &[&str] = &["(", "{", "if", "for", "while", "until", "case", "coproc", "function", "!"];

pub fn parse(text: &str) -> Option<CommandLine> {
    let expansions: usize = ["$(", "${", "$["].iter().map(|opener| text.matches(opener).count()).sum();
    if expansions > MOST_EXPANSIONS || has_nameless_here_document(text) {
        return None;
    }
    let mut line = CommandLine::default();
    line.spaced = Script { text, depth: 0, line: &mut line }.read(Constructs::default())?;
    Some(line)
}

/// The line itself, or the inside of a substitution.
struct Script<'a> {
    text: &'a str,
    depth: usize,
    line: &'a mut CommandLine,
}

impl Script<'_> {
    /// Adds its commands to the line, and gives its tokens with a space between them.
    fn read(&mut self, within: Constructs) -> Option<String> {
        if self.depth > DEEPEST_SUBSTITUTION {
            return None;
        }
        let options = ParserOptions::default();
        let tokens = brush_parser::uncached_tokenize_str(self.text, &options.tokenizer_options()).ok()?;
        if !is_tractable(&tokens) {
            return None;
        }
        if tokens.iter().any(|token| matches!(token, Token::Operator(operator, _) if operator == "|&")) {
            self.line.uses.add(Construct::ErrorPipe);
        }
        for list in brush_parser::parse_tokens(&tokens, &options).ok()?.complete_commands {
            self.list(&list, within)?;
        }
        Some(spaced(&tokens))
    }

    fn list(&mut self, list: &ast::CompoundList, within: Constructs) -> Option<()> {
        for ast::CompoundListItem(chain, separator) in &list.0 {
            if matches!(separator, ast::SeparatorOperator::Async) {
                self.line.uses.add(Construct::Background);
            }
            self.pipeline(&chain.first, within, None)?;
            for link in &chain.additional {
                match link {
                    ast::AndOr::And(pipeline) => self.pipeline(pipeline, within, Some(Construct::And))?,
                    ast::AndOr::Or(pipeline) => self.pipeline(pipeline, within, Some(Construct::Or))?,
                }
            }
        }
        Some(())
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline, within: Constructs, mut after: Option<Construct>) -> Option<()> {
        if pipeline.bang {
            self.line.uses.add(Construct::Negation);
        }
        let mut time = pipeline.timed.as_ref();
        for command in &pipeline.seq {
            if let Some(operator) = after {
                self.line.uses.add(operator);
            }
            if let ast::Command::Simple(simple) = command {
                let mut flat = self.simple(simple, within)?;
                if let Some(time) = time {
                    restore_time(&mut flat, time);
                }
                self.line.commands.push(SimpleCommand { after, ..flat });
            } else {
                self.command(command, within)?;
            }
            after = Some(Construct::Pipe);
            time = None;
        }
        Some(())
    }

    fn command(&mut self, command: &ast::Command, within: Constructs) -> Option<()> {
        let redirects = match command {
            ast::Command::Simple(simple) => {
                let flat = self.simple(simple, within)?;
                self.line.commands.push(flat);
                return Some(());
            }
            ast::Command::Compound(compound, redirects) => {
                self.compound(compound, within)?;
                redirects
            }
            ast::Command::Function(function) => {
                let inside = self.enter(Construct::Function, within);
                self.compound(&function.body.0, inside)?;
                &function.body.1
            }
            ast::Command::ExtendedTest(test, redirects) => {
                let inside = self.enter(Construct::Condition, within);
                let written = self.source(&test.loc, &test.loc);
                let words = written.split_whitespace().map(Word::plain).collect();
                self.absorb(word::scan(&written), inside)?;
                let command = SimpleCommand { words, within: inside, ..SimpleCommand::default() };
                self.line.commands.push(SimpleCommand { unredirected: written.clone(), written, ..command });
                redirects
            }
        };
        if let Some(redirects) = redirects {
            let redirections = redirects.0.iter().map(|one| self.redirection(one, within)).collect::<Option<_>>()?;
            self.line.commands.push(SimpleCommand { redirections, within, ..SimpleCommand::default() });
        }
        Some(())
    }

    fn enter(&mut self, construct: Construct, within: Constructs) -> Constructs {
        self.line.uses.add(construct);
        within.with(construct)
    }

    fn compound(&mut self, compound: &Compound, within: Constructs) -> Option<()> {
        let construct = match compound {
            Compound::Arithmetic(_) => Construct::Arithmetic,
            Compound::BraceGroup(_) => Construct::Group,
            Compound::Subshell(_) => Construct::Subshell,
            Compound::Coprocess(_) => Construct::Background,
            Compound::IfClause(_) | Compound::CaseClause(_) => Construct::Condition,
            Compound::ForClause(_) | Compound::ArithmeticForClause(_) => Construct::Loop,
            Compound::WhileClause(_) | Compound::UntilClause(_) => Construct::Loop,
        };
        let inside = self.enter(construct, within);
        let mut lists = Vec::new();
        match compound {
            Compound::Arithmetic(arithmetic) => _ = self.absorb(word::scan(&arithmetic.expr.value), inside)?,
            Compound::BraceGroup(group) => lists.push(&group.list),
            Compound::Subshell(subshell) => lists.push(&subshell.list),
            Compound::Coprocess(coprocess) => self.command(&coprocess.body, inside)?,
            Compound::IfClause(clause) => {
                lists.extend([&clause.condition, &clause.then]);
                for branch in clause.elses.iter().flatten() {
                    lists.extend(branch.condition.iter().chain([&branch.body]));
                }
            }
            Compound::CaseClause(clause) => {
                self.line.uses.add(Construct::Case);
                self.word(&clause.value, inside)?;
                lists.extend(clause.cases.iter().filter_map(|case| case.cmd.as_ref()));
            }
            Compound::ForClause(clause) => {
                for value in clause.values.iter().flatten() {
                    self.word(value, inside)?;
                }
                lists.push(&clause.body.list);
            }
            Compound::ArithmeticForClause(clause) => lists.push(&clause.body.list),
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => lists.extend([&clause.0, &clause.1.list]),
        }
        lists.into_iter().try_for_each(|list| self.list(list, inside))
    }

    fn simple(&mut self, simple: &ast::SimpleCommand, within: Constructs) -> Option<SimpleCommand> {
        let mut command = SimpleCommand { within, ..SimpleCommand::default() };
        let name = simple.word_or_name.clone().map(Item::Word);
        let prefix = simple.prefix.iter().flat_map(|prefix| &prefix.0);
        let suffix = simple.suffix.iter().flat_map(|suffix| &suffix.0);
        let mut word_spans: Vec<&SourceSpan> = Vec::new();
        let mut last_span = None;
        let mut redirections_passed = 0;
        for item in prefix.chain(&name).chain(suffix) {
            let span = span_of(item);
            match item {
                Item::IoRedirect(redirect) => command.redirections.push(self.redirection(redirect, within)?),
                Item::AssignmentWord(_, whole) if command.words.is_empty() => {
                    let (name, value) = whole.value.split_once('=')?;
                    let value = self.absorb(word::scan(value), within)?;
                    self.line.uses.add(Construct::Assignment);
                    command.assignments.push(Assignment { name: name.to_owned(), value });
                }
                Item::AssignmentWord(_, word) | Item::Word(word) => command.words.push(self.word(word, within)?),
                Item::ProcessSubstitution(kind, subshell) => command.words.push(self.process(kind, subshell, within)?),
            }
            if !matches!(item, Item::IoRedirect(_)) {
                word_spans.extend(span);
                redirections_passed = command.redirections.len();
            }
            last_span = span.or(last_span);
        }
        if redirections_passed > 0 || (command.words.is_empty() && !command.redirections.is_empty()) {
            self.line.uses.add(Construct::EarlyRedirection);
        }
        if let (Some(first), Some(last_word)) = (word_spans.first(), word_spans.last()) {
            command.unredirected = self.source(first, last_word);
            command.written = self.source(first, last_span.unwrap_or(last_word));
        }
        Some(command)
    }

    fn redirection(&mut self, redirect: &ast::IoRedirect, within: Constructs) -> Option<Redirection> {
        use ast::{IoFileRedirectKind as Kind, IoFileRedirectTarget as Target, IoRedirect};
        self.line.uses.add(Construct::Redirection);
        let (direction, target) = match redirect {
            IoRedirect::File(_, kind, target) => {
                let target = match target {
                    Target::Filename(word) | Target::Duplicate(word) => self.word(word, within)?,
                    Target::Fd(number) => Word::plain(&number.to_string()),
                    Target::ProcessSubstitution(kind, subshell) => self.process(kind, subshell, within)?,
                };
                let is_descriptor = target.text.chars().all(|c| c.is_ascii_digit() || c == '-');
                match kind {
                    Kind::DuplicateInput | Kind::DuplicateOutput if is_descriptor => (Flow::Duplicate, target),
                    Kind::Read | Kind::DuplicateInput => (Flow::Read, target),
                    _ => (Flow::Write, target),
                }
            }
            IoRedirect::OutputAndError(word, _) => (Flow::Write, self.word(word, within)?),
            IoRedirect::HereString(_, word) => (Flow::Text, self.word(word, within)?),
            IoRedirect::HereDocument(_, document) => {
                self.line.uses.add(Construct::HereDocument);
                if document.requires_expansion {
                    self.absorb(word::scan_here_document(&document.doc.value), within)?;
                }
                (Flow::Text, Word::plain(&document.doc.value))
            }
        };
        Some(Redirection { direction, target })
    }

    fn process(
        &mut self,
        kind: &ast::ProcessSubstitutionKind,
        subshell: &ast::SubshellCommand,
        within: Constructs,
    ) -> Option<Word> {
        let inside = self.enter(Construct::Substitution, within);
        self.list(&subshell.list, inside)?;
        let mut word = Word::plain(&format!("{kind}{}", self.source(&subshell.loc, &subshell.loc)));
        word.uses.add(Construct::Substitution);
        Some(word)
    }

    fn word(&mut self, word: &ast::Word, within: Constructs) -> Option<Word> {
        self.absorb(word::scan(&word.value), within)
    }

    /// Adds to the line what a word uses and the commands that it holds.
    fn absorb(&mut self, scanned: Scanned, within: Constructs) -> Option<Word> {
        self.line.uses.add_all(scanned.word.uses);
        for text in scanned.scripts {
            Script { text, depth: self.depth + 1, line: self.line }.read(within.with(Construct::Substitution))?;
        }
        Some(scanned.word)
    }

    /// The library's positions count characters.
    fn source(&self, first: &SourceSpan, last: &SourceSpan) -> String {
        let text: String = self.text.chars().take(last.end.index).skip(first.start.index).collect();
        text.trim().to_owned()
    }
}

fn spaced(tokens: &[Token]) -> String {
    let mut kept: Vec<&Token> = Vec::new();
    let mut rest = tokens.iter().peekable();
    while let Some(token) = rest.next() {
        let redirects = matches!(token, Token::Operator(operator, _) if operator.contains(['<', '>']));
        if !redirects || rest.next_if(|target| matches!(target, Token::Word(..))).is_none() {
            kept.push(token);
            continue;
        }
        let touches = |last: &Token| last.location().end.index == token.location().start.index;
        kept.pop_if(|last| last.to_str().parse::<u8>().is_ok() && touches(last));
    }
    kept.into_iter().map(Token::to_str).collect::<Vec<_>>().join(" ")
}

/// For a redirection, the span of its target.
fn span_of(item: &Item) -> Option<&SourceSpan> {
    use ast::{IoFileRedirectTarget as Target, IoRedirect};
    match item {
        Item::Word(word) | Item::AssignmentWord(_, word) => word.loc.as_ref(),
        Item::ProcessSubstitution(_, subshell) => Some(&subshell.loc),
        Item::IoRedirect(redirect) => match redirect {
            IoRedirect::File(_, _, Target::Filename(word) | Target::Duplicate(word)) => word.loc.as_ref(),
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, subshell)) => Some(&subshell.loc),
            IoRedirect::File(_, _, Target::Fd(_)) => None,
            IoRedirect::OutputAndError(word, _) | IoRedirect::HereString(_, word) => word.loc.as_ref(),
            IoRedirect::HereDocument(_, document) => document.here_end.loc.as_ref(),
        },
    }
}

/// To the shell `time` is grammar, but the runtimes take it for the command's first word.
fn restore_time(command: &mut SimpleCommand, time: &ast::PipelineTimed) {
    let prefix = if matches!(time, ast::PipelineTimed::Timed(_)) { "time " } else { "time -p " };
    command.words.splice(0..0, prefix.split_whitespace().map(Word::plain));
    command.written.insert_str(0, prefix);
    command.unredirected.insert_str(0, prefix);
}

/// Whether the grammar reads these tokens quickly and without a panic.
fn is_tractable(tokens: &[Token]) -> bool {
    let openers = tokens.iter().filter(|token| OPENERS.contains(&token.to_str())).count();
    let has_huge_descriptor = tokens.windows(2).any(|pair| {
        let number = pair[0].to_str();
        let is_huge = number.bytes().all(|byte| byte.is_ascii_digit()) && number.parse::<i32>().is_err();
        is_huge && pair[1].to_str().starts_with(['<', '>'])
    });
    openers <= MOST_OPENERS && !has_huge_descriptor && !tokens.iter().any(|token| has_nested_subscript(token.to_str()))
}

/// Such as `a[b[${c[…`, which the grammar tries as an assignment.
fn has_nested_subscript(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    rest.len() < word.len() && rest.starts_with('[') && rest.matches(['[', '(', '{']).count() > 3
}

/// The tokenizer never ends on a here-document whose tag is empty.
fn has_nameless_here_document(text: &str) -> bool {
    let joined = text.replace("\\\n", "");
    let without_here_strings = joined.replace("\\<", "").replace("<<<", " ");
    without_here_strings.split("<<").skip(1).any(|after| {
        let after = after.strip_prefix('-').unwrap_or(after);
        let after = after.strip_prefix(' ').unwrap_or(after);
        let tag = after.strip_prefix(['\'', '"', '\\']).unwrap_or(after);
        !tag.starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}
