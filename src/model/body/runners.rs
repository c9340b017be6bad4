//! Which task a command of npm, pnpm, Yarn, Bun, Make or just runs.

use super::reference::{Expectation, Invocation, Runner, RunsIn};
use crate::syntax::shell::{self, Word};

impl Runner {
    pub fn of(program: &str) -> Option<Self> {
        match program {
            "npm" | "pnpm" | "yarn" | "bun" => Some(Self::Package),
            "make" => Some(Self::Make),
            "just" => Some(Self::Just),
            _ => None,
        }
    }

    /// The runner whose task would be named next, after `code` and a space: `npm run`, `cd web && make`.
    pub fn awaiting_name(code: &str) -> Option<Self> {
        let command = code.rsplit(['`', '&', ';', '|', '\n']).next()?.trim_start_matches([' ', '\t', '$']);
        let words: Vec<Word> = shell::words(&format!("{command} task")).collect();
        let (program, arguments) = words.split_first()?;
        let invocation = invocations(&program.text, arguments, &RunsIn::Unsaid).pop()?;
        if invocation.span == arguments.last()?.span { Some(invocation.runner) } else { None }
    }
}

/// `place` is where the command runs unless its options say otherwise. Expectations are still to be read.
pub fn invocations(program: &str, arguments: &[Word], place: &RunsIn) -> Vec<Invocation> {
    let Some(runner) = Runner::of(program) else { return Vec::new() };
    let Some(Arguments { operands, place: chosen }) = Arguments::read(program, arguments) else { return Vec::new() };
    let place = match (place, chosen) {
        (RunsIn::Folder(outer), Some(RunsIn::Folder(inner))) => RunsIn::Folder(format!("{outer}/{inner}")),
        (_, Some(chosen)) => chosen,
        (_, None) => place.clone(),
    };
    let invocation = |word: &Word| Invocation {
        span: word.span,
        name: word.text.clone(),
        runner,
        may_be_program: false,
        place: place.clone(),
        expectation: Expectation::Doubtful,
        is_narrated: false,
    };
    let texts: Vec<&str> = operands.iter().map(|word| word.text.as_str()).collect();
    let mut found = match (program, &texts[..]) {
        ("make", _) => targets(&operands, arguments).map(invocation).collect(),
        ("just", [_, ..]) | ("npm", ["test", ..]) | ("pnpm" | "yarn", ["test", ..]) => vec![invocation(operands[0])],
        ("npm" | "pnpm", ["run" | "run-script", _, ..]) => vec![invocation(operands[1])],
        ("yarn" | "bun", ["run", _, ..]) => vec![Invocation { may_be_program: true, ..invocation(operands[1]) }],
        ("bun", ["test" | "build", ..]) | (_, ["run"]) => Vec::new(),
        ("pnpm" | "yarn" | "bun", [_, ..]) => vec![Invocation { may_be_program: true, ..invocation(operands[0]) }],
        _ => Vec::new(),
    };
    found.retain(|invocation| is_name(&invocation.name) && invocation.name.len() == invocation.span.len());
    found
}

/// Up to where the line goes on in words: "make test or make check", or a remark behind a wide gap.
fn targets<'a>(operands: &[&'a Word], arguments: &[Word]) -> impl Iterator<Item = &'a Word> {
    let first = operands.first().map_or(0, |target| target.span.end);
    let gap = arguments.windows(2).find(|pair| pair[0].span.end >= first && pair[1].span.start > pair[0].span.end + 1);
    let end = gap.map_or(usize::MAX, |pair| pair[0].span.end);
    let is_target = move |word: &&Word| {
        word.span.end <= end && is_name(&word.text) && !matches!(word.text.as_str(), "or" | "and" | "then")
    };
    operands.iter().copied().take_while(is_target)
}

/// Not a file, a pattern, a variable or a placeholder.
fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.ends_with(|c: char| c.is_ascii_alphanumeric())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":-_".contains(&byte))
}

struct Arguments<'a> {
    operands: Vec<&'a Word>,
    place: Option<RunsIn>,
}

impl<'a> Arguments<'a> {
    /// `None` if an option makes it unclear which task is run, or whether it has to exist.
    fn read(program: &str, arguments: &'a [Word]) -> Option<Self> {
        let mut read = Self { operands: Vec::new(), place: None };
        let mut words = arguments.iter().take_while(|word| word.text != "--");
        while let Some(word) = words.next() {
            let (name, value) = match word.text.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None => (word.text.as_str(), None),
            };
            let mut take_value = || value.or_else(|| Some(words.next()?.text.as_str()));
            // Only npm and Make read options after the task's name.
            let has_name = read.operands.iter().any(|word| !matches!(word.text.as_str(), "run" | "run-script"));
            let takes_any_option = has_name && program != "make";
            match (program, name) {
                (_, "--if-present") => return None,
                // The script gets it, and may hand it on to a runner for the whole workspace.
                ("pnpm" | "bun", "-F" | "--filter") | ("pnpm", "-C" | "--dir") | ("yarn", "--cwd") if has_name => break,
                ("npm", "--prefix") | ("pnpm", "-C" | "--dir") | ("yarn" | "bun", "--cwd") | ("make", "-C") => {
                    read.place = Some(RunsIn::folder(take_value()?));
                }
                ("npm", "-w" | "--workspace") | ("pnpm" | "bun", "-F" | "--filter") | ("yarn", "workspace") => {
                    let package = RunsIn::Package(take_value()?.to_owned());
                    // Of several packages, one that has the script is enough.
                    read.place = Some(if read.place.is_some() { RunsIn::Unsaid } else { package });
                }
                ("pnpm", "-w") if !has_name => read.place = Some(RunsIn::Unsaid),
                ("pnpm", "-r" | "--recursive" | "--parallel") | (_, "-s" | "--silent") => {}
                ("make", jobs) if jobs.starts_with("-j") => {}
                (_, option) if option.starts_with('-') && !takes_any_option => return None,
                (_, option) if option.starts_with('-') || value.is_some() => {}
                _ => read.operands.push(word),
            }
        }
        Some(read)
    }
}

impl RunsIn {
    /// Where `cd` leads.
    pub fn folder(written: &str) -> Self {
        let is_plain = written.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-/@".contains(&byte));
        if !is_plain || written.starts_with('/') {
            return Self::Elsewhere;
        }
        let folder = written.trim_start_matches("./").trim_end_matches('/');
        if folder == "-" || folder.split('/').all(|name| matches!(name, "" | "." | "..")) {
            return Self::Unsaid;
        }
        Self::Folder(folder.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(command: &str) -> Vec<(String, RunsIn)> {
        let words: Vec<Word> = shell::words(command).collect();
        let found = invocations(&words[0].text, &words[1..], &RunsIn::Unsaid);
        found.into_iter().map(|invocation| (invocation.name, invocation.place)).collect()
    }

    #[test]
    fn options_say_where_a_task_runs() {
        assert_eq!(read("npm run seed -w api -- x"), [("seed".into(), RunsIn::Package("api".into()))]);
        assert_eq!(read("pnpm --filter=web run a:b --watch"), [("a:b".into(), RunsIn::Package("web".into()))]);
        assert_eq!(read("yarn workspace web build"), [("build".into(), RunsIn::Package("web".into()))]);
        assert_eq!(read("make -C ./api -j4 V=1 up"), [("up".into(), RunsIn::Folder("api".into()))]);
        assert_eq!(read("pnpm a:b --filter web"), [("a:b".into(), RunsIn::Unsaid)]);
        assert_eq!(read("just deploy prod"), [("deploy".into(), RunsIn::Unsaid)]);
    }

    #[test]
    fn doubtful_commands_name_no_task() {
        for command in
            ["npm install", "npm run a --if-present", "npm run <name>", "make -f b.mk a", "just --list", "bun run a.ts"]
        {
            assert_eq!(read(command), [], "{command}");
        }
    }

    #[test]
    fn a_name_is_awaited_only_where_one_belongs() {
        assert_eq!(Runner::awaiting_name("Run `cd web && npm run"), Some(Runner::Package));
        assert_eq!(Runner::awaiting_name("$ make clean"), Some(Runner::Make));
        assert_eq!([Runner::awaiting_name("npm"), Runner::awaiting_name("just test")], [None, None]);
    }
}
