//! The tasks, scripts and tests that the commands of a body run, and the folders that they work in.

use super::mentions::{PendingReference, has_known_extension, is_folder_path, is_path_byte};
use super::placeholder::is_placeholder;
use super::reference::{Invocation, ReferenceKind, Runner, RunsIn};
use super::runners::invocations;
use super::{expectation, narration};
use crate::syntax::english::label::last_sentence;
use crate::syntax::english::words::WordList;
use crate::syntax::markdown::{Block, Document, Kind};
use crate::syntax::shell::{self, Word};
use crate::text::path::{file_name, join};
use crate::text::{Span, line_around, lines};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

const LONGEST_LINE: usize = 400;
/// They run the command that follows them.
static WRAPPERS: WordList = WordList::new("npx bunx uv poetry pipenv pdm bundle run exec");
static INTERPRETERS: WordList = WordList::new("bash sh zsh source python python3 node tsx ts-node deno ruby php pwsh");
static TEST_RUNNERS: WordList = WordList::new("pytest jest vitest mocha rspec phpunit playwright");
/// A command that shows how to run one test names any test.
static SINGLING_OUT: WordList = WordList::new("single specific one individual particular");
const CJK_SINGLING_OUT: [&str; 5] = ["特定", "指定", "单个", "単一", "특정"];

#[derive(Default)]
pub struct Commands {
    pub invocations: Vec<Invocation>,
    pub paths: Vec<PendingReference>,
}

pub fn read(document: &Document) -> Commands {
    let mut reader = Reader { document, place: RunsIn::Unsaid, found: Commands::default() };
    for &span in &document.code_spans {
        if span.of(document.text).contains(' ') {
            reader.place = RunsIn::Unsaid;
            reader.read_line(span);
        }
    }
    for block in document.blocks.iter().filter(|block| block.is_code() && document.may_be_shell(block)) {
        reader.read_block(block);
    }
    let mut found = reader.found;
    found.invocations.sort_by_key(|invocation| invocation.span);
    let to_add = LazyCell::new(|| keys_to_add(document));
    for invocation in found.invocations.iter_mut().filter(|invocation| invocation.runner == Runner::Package) {
        invocation.is_narrated |= to_add.contains(invocation.name.as_str());
    }
    found
}

/// The keys of JSON in each block of code that the reader is told to add.
fn keys_to_add<'a>(document: &Document<'a>) -> FxHashSet<&'a str> {
    let is_to_be_added = |block: &&Block| {
        let intro = document.intros(block).next().map(|intro| document.before(intro, intro.span.end, LONGEST_LINE));
        intro.is_some_and(|intro| intro.of(document.text).contains("Add "))
    };
    let blocks = document.blocks.iter().filter(|block| block.is_code()).filter(is_to_be_added);
    let lines = blocks.flat_map(|block| block.span.of(document.text).lines());
    lines.filter_map(|line| Some(line.trim().strip_prefix('"')?.split_once("\":")?.0)).collect()
}

struct Reader<'a> {
    document: &'a Document<'a>,
    place: RunsIn,
    found: Commands,
}

impl Reader<'_> {
    fn read_block(&mut self, block: &Block) {
        self.place = RunsIn::Unsaid;
        let is_labelled = !matches!(self.document.language(block), "" | "text" | "plaintext");
        let mut previous = "";
        for (start, line) in lines(block.span.of(self.document.text)) {
            if holds_only_arguments(line, std::mem::replace(&mut previous, line)) {
                continue;
            }
            // Without a language, a block may hold sentences: "make sure that …".
            let opening = line.trim_start();
            let may_be_sentence = opening.starts_with("make ") || opening.starts_with("just ");
            if !is_labelled && may_be_sentence && shell::words(opening).count() > 2 {
                continue;
            }
            self.read_line(Span::at(block.span.start + start, line.len()));
            // What follows is the text of a file.
            if line.contains("<<") {
                return;
            }
            if let RunsIn::Folder(folder) = &mut self.place {
                self.place = RunsIn::After(std::mem::take(folder));
            }
        }
    }

    fn read_line(&mut self, line: Span) {
        let source = line.of(self.document.text);
        // A command with a fallback is allowed to fail.
        if source.len() > LONGEST_LINE || source.contains("||") {
            return;
        }
        let mut rest = source.trim_start_matches([' ', '\t', '$']);
        let mut outside_subshell = None;
        loop {
            if rest.starts_with('(') {
                outside_subshell = Some(self.place.clone());
                rest = rest.trim_start_matches(['(', ' ']);
            }
            let end = rest.as_bytes().windows(2).position(|pair| pair == b"&&").unwrap_or(rest.len());
            self.read_command(Span::at(line.end - rest.len(), end));
            if let Some(place) = outside_subshell.take_if(|_| rest[..end].contains(')')) {
                self.place = place;
            } else if self.place != RunsIn::Elsewhere && changes_folder_later(&rest[..end]) {
                self.place = RunsIn::Unsaid;
            }
            if end == rest.len() || rest[..end].contains(['#', '"', '\'']) {
                return;
            }
            rest = rest[end + 2..].trim_start();
        }
    }

    fn read_command(&mut self, command: Span) {
        let source = command.of(self.document.text);
        if source.starts_with("git clone") {
            self.place = RunsIn::Elsewhere;
        }
        if !source.split_ascii_whitespace().find(|word| !word.contains('=')).is_some_and(is_of_interest) {
            return;
        }
        let words = shell::words(source).skip_while(|word| word.text.contains('='));
        let words: Vec<Word> = words.map(|word| Word { span: word.span.shifted(command.start), ..word }).collect();
        let Some((program, arguments)) = words.split_first() else { return };
        if program.text == "popd" {
            self.place = RunsIn::Unsaid;
            return;
        }
        if changes_folder(&program.text) {
            if self.place != RunsIn::Elsewhere {
                if let [folder] = arguments {
                    self.read_folder(folder, ReferenceKind::Workplace, Span::new(program.span.start, folder.span.end));
                }
                self.place = RunsIn::folder(arguments.first().map_or("~", |word| &word.text));
            }
            return;
        }
        if self.place == RunsIn::Elsewhere {
            return;
        }
        let written = Span::new(program.span.start, arguments.last().unwrap_or(program).span.end);
        for mut invocation in invocations(&program.text, arguments, &self.place) {
            if invocation.place == RunsIn::Unsaid {
                invocation.place = self.place_in_intro(written).unwrap_or(RunsIn::Unsaid);
            }
            if !is_placeholder(&invocation.name) {
                invocation.expectation = expectation::of_command(self.document, written);
                invocation.is_narrated =
                    invocation.expectation.should_exist() && narration::is_narrated(self.document, written);
            }
            self.found.invocations.push(invocation);
        }
        self.read_scripts(&words, written);
    }

    /// "Run these from the `deploy/` folder:".
    fn place_in_intro(&self, command: Span) -> Option<RunsIn> {
        let block = &self.document.block_at(command.start);
        let intro = self.document.intros(block).find(|intro| intro.kind != Kind::Cell)?;
        let sentence = last_sentence(self.document, intro);
        let (before, named) = sentence.split_once("rom `").or_else(|| sentence.split_once("rom the `"))?;
        let (folder, _) = named.split_once("/`")?;
        let before = before.strip_suffix(['f', 'F'])?.to_ascii_lowercase();
        let is_about_running = ["(", "run ", "run these ", "commands "].iter().any(|lead| before.ends_with(lead));
        if !(before.is_empty() || is_about_running) || before.starts_with("never") {
            return None;
        }
        match RunsIn::folder(folder) {
            RunsIn::Folder(folder) => Some(RunsIn::After(folder)),
            _ => None,
        }
    }

    fn read_scripts(&mut self, words: &[Word], written: Span) {
        let is_wrapper = |word: &&Word| {
            WRAPPERS.has(&word.text) || Runner::of(&word.text) == Some(Runner::Package) || word.text.starts_with('-')
        };
        let mut rest = words.iter().skip_while(is_wrapper).peekable();
        let is_interpreted = rest.next_if(|word| INTERPRETERS.has(&word.text)).is_some() || is_wrapper(&&words[0]);
        let mut operands = rest.filter(|word| !word.text.starts_with('-'));
        let Some(first) = operands.next() else { return };
        let runs_tests = TEST_RUNNERS.has(&first.text) || first.text == "test";
        let script =
            if runs_tests { operands.find(|word| word.text != "run" && word.text != "test") } else { Some(first) };
        let Some(script) = script else { return };
        if runs_tests && is_folder_of_tests(script, words) && !self.singles_out(written) {
            self.read_folder(script, ReferenceKind::TestFolder, written);
        }
        if !is_script(script) {
            return;
        }
        if !is_interpreted && !runs_tests && !is_program(&script.text, words.len()) {
            return;
        }
        let path = match &self.place {
            RunsIn::Folder(folder) => join(folder, &script.text),
            RunsIn::After(_) => join("", &script.text),
            _ => Some(script.text.clone()),
        };
        let Some(path) = path else { return };
        let mut mention = PendingReference::new(script.span, path, ReferenceKind::Script, written);
        if runs_tests && self.singles_out(written) {
            mention.written = None;
        }
        self.found.paths.push(mention);
    }

    fn read_folder(&mut self, folder: &Word, kind: ReferenceKind, written: Span) {
        // After another `cd`, readers differ on where the path counts from.
        let is_from_the_start = self.place == RunsIn::Unsaid;
        if !is_from_the_start || !is_plain_path(folder) || !is_folder_path(folder.text.trim_start_matches("./")) {
            return;
        }
        // A command just before it that has the name may have made the folder.
        let before = self.document.before(&self.document.block_at(written.start), written.start, LONGEST_LINE);
        if before.of(self.document.text).contains(file_name(folder.text.trim_end_matches('/'))) {
            return;
        }
        let path = folder.text.clone();
        self.found.paths.push(PendingReference::new(folder.span, path, kind, written));
    }

    fn singles_out(&self, command: Span) -> bool {
        let (document, block) = (self.document, &self.document.block_at(command.start));
        let reach = Span::new(
            document.before(block, command.start, LONGEST_LINE).start,
            document.after(block, command.end, LONGEST_LINE).end,
        );
        let line = line_around(reach.of(document.text), command.start - reach.start).of(reach.of(document.text));
        let intro = document.intros(block).next().map(|intro| document.before(intro, intro.span.end, LONGEST_LINE));
        let label = document.comment_above(block, command.start).or(intro.map(|intro| intro.of(document.text)));
        let says_so =
            |text: &str| SINGLING_OUT.occurs_in(text) || CJK_SINGLING_OUT.iter().any(|word| text.contains(word));
        says_so(line) || label.is_some_and(says_so)
    }
}

/// Whether it goes on with the command of the line above.
fn holds_only_arguments(line: &str, above: &str) -> bool {
    let Some(command) = above.trim().strip_suffix('\\').map(str::trim_end) else { return false };
    let only_assigns = command.split_ascii_whitespace().all(|word| word.contains('='));
    let is_over = command.ends_with(['&', ';']) || command.starts_with('#') || line.trim_start().starts_with("&&");
    !is_over && !only_assigns
}

fn changes_folder(program: &str) -> bool {
    matches!(program, "cd" | "pushd" | "popd")
}

/// After a `;` or a `&`, which are not read.
fn changes_folder_later(command: &str) -> bool {
    command.split([';', '&']).skip(1).any(|later| later.split_ascii_whitespace().next().is_some_and(changes_folder))
}

/// A quick test of a command's first word, which spares most lines the splitting into words.
fn is_of_interest(program: &str) -> bool {
    changes_folder(program)
        || Runner::of(program).is_some()
        || (program.contains('/') && program.bytes().all(is_path_byte))
        || [&WRAPPERS, &INTERPRETERS, &TEST_RUNNERS].iter().any(|programs| programs.has(program))
}

fn is_script(word: &Word) -> bool {
    is_plain_path(word) && has_known_extension(&word.text)
}

/// After a long option, it may be where the results go, or what is left out.
fn is_folder_of_tests(word: &Word, command: &[Word]) -> bool {
    let previous = command.iter().take_while(|other| other.span != word.span).last();
    let is_options_value = previous.is_some_and(|option| option.text.starts_with("--") && !option.text.contains('='));
    word.text.ends_with('/') && !is_options_value
}

fn is_plain_path(word: &Word) -> bool {
    let path = word.text.as_str();
    path.len() == word.span.len()
        && path.contains('/')
        && !path.starts_with(['/', '@'])
        && path.bytes().all(is_path_byte)
}

/// A line that starts with a path is more often an entry of a list than a command.
fn is_program(path: &str, words: usize) -> bool {
    path.ends_with(".sh") || path.ends_with(".ps1") || (words > 1 && path.starts_with("./"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scripts(text: &str) -> Vec<String> {
        let found = read(&Document::parse(text)).paths.into_iter();
        found.filter(|script| script.written.is_some()).map(|script| script.reference.path).collect()
    }

    #[test]
    fn scripts_and_tests_are_found_behind_their_runners() {
        let text = "`pytest -q t/a.py`\n```sh\n$ ./s/b.sh x\nA=1 uv run --script s/c.py --out d/e.json\ncd web && node s/f.js\n```";
        assert_eq!(scripts(text), ["t/a.py", "./s/b.sh", "s/c.py", "web/s/f.js"]);
    }

    #[test]
    fn examples_other_checkouts_and_other_languages_are_passed_over() {
        for text in [
            "```sh\n# Run a single test\npytest t/a.py\n```",
            "```sh\ngit clone a.test/b\ncd b\n./s/b.sh\n```",
            "```sh\ncat <<EOF\n./s/b.sh\nEOF\n```",
            "```yaml\n./s/b.sh\n```",
            "```\nsrc/a.ts  the entry point\n```",
        ] {
            assert_eq!(scripts(text), [""; 0], "{text}");
        }
    }
}
