use crate::finding::{Finding, Rule, Severity};
use crate::text::Span;

pub static RULE: Rule = Rule::frontmatter(
    "not-utf8",
    Severity::Error,
    "A file is not UTF-8, so it could not be checked.",
    "Runtimes read instruction files as UTF-8. A file saved as UTF-16 or in a Windows code page reaches the model \
     garbled, or not at all. Save it as UTF-8. For a plan or another text that merely lies in a runtime's folder, \
     it is a note.",
);

pub fn finding() -> Finding {
    Finding::new(
        &RULE,
        Span::default(),
        "The file is not valid UTF-8, or holds NUL bytes as UTF-16 does, so it was not checked. Save it with the UTF-8 encoding",
    )
}
