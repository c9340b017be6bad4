use super::quoted_from_body;
use crate::finding::{Category, Finding, Rule, Severity};
use crate::model::Directive;
use crate::model::File;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    id: "directive-polarity-flip",
    severity: Severity::Error,
    category: Category::Quality,
    penalty: 0,
    summary: "What a file required it now forbids, or the other way round.",
    description: "One word turns \"always run the tests\" into its opposite, and is easily missed in a review. If the \
                  reversal is meant, reword the sentence so that it reads as a new rule.",
};

pub fn check(before: &File, after: &File) -> Vec<Finding> {
    let (old, new) = (unanimous(before), unanimous(after));
    let mut flips: Vec<(&Directive, &Directive)> = (new.iter())
        .filter_map(|(body, is)| old.get(body)?.zip(*is))
        .filter(|(was, is)| was.positive != is.positive)
        .collect();
    flips.sort_by_key(|(_, is)| is.span);
    let finding = |(was, is): (&Directive, &Directive)| {
        let [said, says] = [(before, was), (after, is)].map(|(file, one)| quoted_from_body(file, one.span));
        Finding::new(&RULE, is.span.shifted(after.body_start), format!("{said} became {says}")).about(&is.body)
    };
    flips.into_iter().map(finding).collect()
}

/// The first directive with each body, or `None` if the file has it in both polarities.
fn unanimous(file: &File) -> FxHashMap<&str, Option<&Directive>> {
    let mut firsts = FxHashMap::default();
    for directive in &file.body.directives {
        let first = firsts.entry(directive.body.as_str()).or_insert(Some(directive));
        *first = first.filter(|first| first.positive == directive.positive);
    }
    firsts
}
