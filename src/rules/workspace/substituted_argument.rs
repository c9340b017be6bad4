use super::prelude::*;
use crate::syntax::markdown::Document;
use crate::text::line_around;

pub static RULE: Rule = Rule::frontmatter(
    "substituted-argument",
    Severity::Warning,
    "A `$1` that belongs to a piece of code is replaced by an argument.",
    "Claude Code puts the arguments of a skill or command in place of `$0`, `$1` and so on, in code too, so another \
     program runs than the one that is written. It spares only an awk program that just prints fields. Write `\\$1`. \
     It is a warning if the file asks for arguments, or if a quoted program with `$0` to `$3` is one of its few steps. In a shell \
     function, in another language and in a long list of recipes it is otherwise a note.",
);

const SHELLS: [&str; 7] = ["", "sh", "bash", "zsh", "shell", "console", "fish"];
const NOT_PROGRAMS: [&str; 6] = ["text", "txt", "md", "markdown", "plaintext", "yaml"];
/// Commands whose quoted argument is a program with a `$1` of its own.
const INTERPRETERS: [&str; 5] = ["awk", "gawk", "mawk", "perl", "ruby"];
/// A text with more blocks of code is a reference to look things up in, which nobody calls with arguments.
const MOST_STEPS: usize = 5;
/// Nobody gives more arguments to a file that asks for none.
const CASUAL_SLOTS: [&str; 4] = ["$0", "$1", "$2", "$3"];
const MAX_SLOTS: usize = 200;
/// How far before a slot its program or function may start.
const REACH_BYTES: usize = 2000;

/// The code that has a `$1` of its own, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    QuotedProgram,
    Script,
}

pub fn check(file: &File, _: &Tree) -> Vec<Finding> {
    if !file.profile().expands_text || file.effective().loads != Some(true) {
        return Vec::new();
    }
    let body = file.body_text();
    let slots: Vec<Span> = body.match_indices('$').filter_map(|(at, _)| slot_at(body, at)).take(MAX_SLOTS).collect();
    if slots.is_empty() {
        return Vec::new();
    }
    let document = Document::parse(body);
    let in_prose: Vec<&str> =
        slots.iter().filter(|slot| !document.block_at(slot.start).is_code()).map(|slot| slot.of(body)).collect();
    let mut owned: Vec<(Owner, Span)> =
        slots.into_iter().filter_map(|slot| Some((owner(&document, slot)?, slot.shifted(file.body_start)))).collect();
    // An author who uses a slot in the text knows what it does, and fills a script with it on purpose.
    owned.retain(|(owner, slot)| *owner == Owner::QuotedProgram || !in_prose.contains(&slot.of(&file.text)));
    owned.sort();
    let Some(&(_, first)) = owned.first() else { return Vec::new() };

    let settings = &file.effective().settings;
    let takes_arguments =
        body.contains("$ARGUMENTS") || !settings.is_absent("argument-hint") || !settings.is_absent("arguments");
    let is_step = document.blocks.iter().filter(|block| block.is_code()).count() <= MOST_STEPS;
    let is_within_reach =
        |&(owner, slot): &(Owner, Span)| owner == Owner::QuotedProgram && CASUAL_SLOTS.contains(&slot.of(&file.text));
    let severity = if takes_arguments || (is_step && owned.iter().any(is_within_reach)) {
        Severity::Warning
    } else {
        Severity::Info
    };
    let message = format!(
        "{} replaces this {} when the {} is given arguments, which changes the code",
        file.profile().runtime.name,
        code(first.of(&file.text)),
        file.kind().noun()
    );
    let escape = |slot: Span| Edit::insert(slot.start, "\\");
    let fix =
        Fix::guess("Escape it with a backslash", escape(first)).and(owned[1..].iter().map(|&(_, slot)| escape(slot)));
    let mut finding = Finding::new(&RULE, first, message).severity(severity).fixes([fix]);
    for &(_, slot) in owned[1..].iter().take(20) {
        finding = finding.related(None, slot, "and this one");
    }
    vec![finding]
}

/// The `$1` at `at`, unless it is escaped or the start of a word or a price.
fn slot_at(text: &str, at: usize) -> Option<Span> {
    let after = text[at + 1..].strip_prefix(|c: char| c.is_ascii_digit())?;
    let is_word = after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_price = after.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_word || is_price || text[..at].ends_with('\\') {
        return None;
    }
    Some(Span::at(at, 2))
}

/// `None` for a slot that may be meant as an argument, or that the runtime spares.
fn owner(document: &Document, slot: Span) -> Option<Owner> {
    let block = document.block_at(slot.start);
    let code = if block.is_code() { block.span } else { document.code_span_at(slot.start)? };
    let text = document.text;
    let skipped = crate::text::prefix(code.of(text), (slot.start - code.start).saturating_sub(REACH_BYTES)).len();
    let before = &text[code.start + skipped..slot.start];
    if let Some(program_start) = quoted_program(before) {
        let rest = text[slot.start..code.end].split('\'').next().unwrap_or_default();
        let is_spared = only_prints_fields(&format!("{program_start}{rest}"));
        return if is_spared { None } else { Some(Owner::QuotedProgram) };
    }
    if !block.is_code() {
        return None;
    }
    let language = language_of(text, code);
    let is_script = if SHELLS.contains(&language) {
        code.of(text).starts_with("#!") || is_in_function(before)
    } else {
        !NOT_PROGRAMS.contains(&language)
    };
    if is_script { Some(Owner::Script) } else { None }
}

/// The start of the single-quoted program that `before` ends in.
fn quoted_program(before: &str) -> Option<&str> {
    let (outside, program) = before.rsplit_once('\'')?;
    let command = outside.rsplit(['\n', '(', ';', '&']).next()?.rsplit("| ").next()?;
    let is_interpreter = command.split_whitespace().any(|word| INTERPRETERS.contains(&word));
    let is_open = command.matches('\'').count() % 2 == 0;
    if is_interpreter && is_open { Some(program) } else { None }
}

/// `{print $1}` and `{ print $1, $2 }`.
fn only_prints_fields(program: &str) -> bool {
    let inside = program.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or_default();
    let Some(fields) = inside.trim_start_matches(' ').strip_prefix("print") else { return false };
    fields.chars().all(|c| c.is_ascii_digit() || matches!(c, '$' | ',' | ' '))
}

/// Whether the last `name() {` has not been closed.
fn is_in_function(before: &str) -> bool {
    let Some((_, function)) = before.rsplit_once("() {") else { return false };
    function.matches('{').count() >= function.matches('}').count()
}

/// The word after the fence that opens a block of code.
fn language_of(text: &str, code: Span) -> &str {
    let above = text[..code.start].trim_end();
    let opener = line_around(above, above.len()).of(above).trim_start();
    if !opener.starts_with(['`', '~']) {
        return "";
    }
    opener.trim_start_matches(['`', '~', '!']).split_whitespace().next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    fn skill(keys: &str, code: &str) -> Case {
        Case::new(".claude/skills/a/SKILL.md", &format!("---\ndescription: d\n{keys}\n---\nRun:\n\n```{code}\n```\n"))
    }

    #[test]
    fn a_field_in_an_awk_program_is_replaced() {
        let total = skill("", "sh\ndu -k | awk -F'\\t' '{ s += $1 } END { print $2 }'");
        total.finds(&RULE).warning("$1", "changes the code").fixed_unsafely("s += \\$1 } END { print \\$2 }");
    }

    #[test]
    fn a_function_matters_once_the_skill_asks_for_arguments() {
        let function = "bash\nlog() {\n  echo \"${RED}$1\"\n}";
        skill("", function).finds(&RULE).info("$1", "");
        skill("argument-hint: <file>", function).finds(&RULE).warning("$1", "");
        skill("argument-hint: <id>", "sql\nSELECT * FROM t WHERE id = $1").finds(&RULE).warning("$1", "");
    }

    #[test]
    fn a_slot_that_is_meant_or_spared_is_silent() {
        for code in
            ["sh\ngh issue view $1", "sh\nf() { ls; }\nf $1", "sh\nawk '{print $1}' $2", "js\nconst price = '$1.50'"]
        {
            skill("argument-hint: <n>", code).lacks(&RULE);
        }
        Case::new(".gemini/skills/a/SKILL.md", "---\nname: a\ndescription: d\n---\n`awk '$1 > 3'`\n").lacks(&RULE);
    }

    #[test]
    fn a_recipe_among_many_gets_a_note() {
        let recipes = format!("{}sh\nawk '$1 > 3'", "sh\nls\n```\n\n```".repeat(5));
        skill("", &recipes).finds(&RULE).info("$1", "changes the code");
    }

    #[test]
    fn a_slot_that_the_text_uses_is_meant_in_a_script_too() {
        skill("argument-hint: <id>", "py\nload(\"$1\")\n```\n\nThen report on $1.\n\n```").lacks(&RULE);
    }

    #[test]
    fn a_late_field_matters_once_the_skill_asks_for_arguments() {
        let sizes = "sh\nls -l | awk '{ s += $5 }'";
        skill("", sizes).finds(&RULE).info("$5", "");
        skill("argument-hint: <files>", sizes).finds(&RULE).warning("$5", "");
    }
}
