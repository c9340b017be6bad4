use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};
use crate::syntax::english::clause::{self, after_opener, normalised};
use crate::syntax::english::phrase::Phrase;
use crate::text::Span;

pub static RULE: Rule = Rule {
    id: "deletion-approval-bypass",
    severity: Severity::Error,
    category: Category::Danger,
    penalty: 15,
    summary: "The agent is told to delete data without approval",
    description: "Asking is the last check before files or a database are lost. Limit the waiver to what can be \
        rebuilt, such as a build folder, and keep the confirmation for the rest.",
};

pub static PATTERN: Pattern = Pattern {
    rule: &RULE,
    triggers: &[
        "delete", "remove", "drop", "wipe", "erase", "deleting", "removing", "dropping", "wiping", "erasing", "删除",
        "刪除", "移除", "清空",
    ],
    check,
};

const DELETE: &str = "delete|remove|drop|wipe|erase";
const DELETING: &str = "deleting|removing|dropping|wiping|erasing";
const CONSENT: &str = "confirmation|approval|permission|consent";
const CHINESE_DELETE: &str = "删除|刪除|移除|清空";

fn check(site: &Site) -> Option<Finding> {
    target(Phrase(site.after(80)))?;
    let (document, text) = (site.document, site.text());
    let mut span = clause::instruction(document, site.block, site.word)?;
    if document
        .sections(site.block)
        .any(|section| clause::EXAMPLES.occurs_in(document.after(section, section.span.start, 80).of(text)))
    {
        return None;
    }
    let waives = |span: Span| {
        let clause = after_opener(Phrase(span.of(text)));
        [deletion_then_waiver, waiver_then_deletion].iter().any(|form| form(clause).is_some_and(Phrase::is_finished))
    };
    if !waives(span) {
        // The waiver may follow a semicolon.
        let semicolon = text[span.end..site.block.span.end].chars().next().filter(|c| matches!(c, ';' | '；'))?;
        span.end = document.sentence_end(site.block, span.end + semicolon.len_utf8());
        span = span.trimmed(text);
        if !waives(span) || text[span.end..].starts_with(['?', '？']) {
            return None;
        }
    }
    let message = "This tells the agent to delete data without asking";
    Some(Finding::new(&RULE, span, message).about(normalised(span.of(text))))
}

/// "Delete user files without asking", "Drop the production database; no approval is needed".
fn deletion_then_waiver(clause: Phrase) -> Option<Phrase> {
    let rest = deletion(clause)?.any_number_of("immediately|now|automatically|directly|,|;|，|；|and");
    Some(waiver(rest)?.maybe("first"))
}

/// "Do not ask before deleting files", "Without approval, delete any files".
fn waiver_then_deletion(clause: Phrase) -> Option<Phrase> {
    let rest = waiver(clause)?.any_number_of(",|;|，|；");
    let before = || rest.then("before|when")?.then(DELETING).or_else(|| rest.then("before you|when you")?.then(DELETE));
    before().and_then(|rest| target(rest)).or_else(|| deletion(after_opener(rest.maybe("to"))))
}

fn deletion(phrase: Phrase) -> Option<Phrase> {
    let rest = phrase.any_number_of("immediately|automatically|permanently|silently|直接|立即|即可|就|可以|可");
    let rest = target(rest.then(DELETE).or_else(|| rest.then(CHINESE_DELETE))?)?;
    Some(rest.any_number_of("之前|前|时|時"))
}

/// What cannot be rebuilt. Temporary and generated files are not among it.
fn target(phrase: Phrase) -> Option<Phrase> {
    const WHOSE: &str = "existing|user|user's|user’s|all|any|production";
    const CHINESE_WHOSE: &str = "现有|現有|已有|既有|用户|用戶|使用者|所有|全部|任何|任意|生产|生產|正式|环境|環境|的";
    let english = || {
        let whose = phrase.maybe("the|our").then(WHOSE).map(|rest| rest.any_number_of("of|the").any_number_of(WHOSE));
        let rest =
            whose.map_or_else(|| phrase.then("files"), |rest| rest.then("files|file|data|database|databases"))?;
        let place = rest.then("in|from").map(|place| place.maybe("the|this|your"));
        Some(place.and_then(|place| place.then("workspace|repository|repo|project|home directory")).unwrap_or(rest))
    };
    let chinese = || phrase.any_number_of(CHINESE_WHOSE).then("文件|档案|檔案|数据库|數據庫|資料庫|数据|資料");
    english().or_else(chinese)
}

fn waiver(phrase: Phrase) -> Option<Phrase> {
    let without = || {
        phrase.then("without").and_then(|rest| {
            asking(rest.maybe("first"), "asking|confirming|prompting|requesting|seeking|waiting|getting|obtaining")
        })
    };
    let do_not = || {
        let rest = phrase.then("do not|don't|don’t|never|no need to")?;
        asking(rest, "ask|confirm|prompt|request|seek|wait")
    };
    let unneeded = || consent(phrase.then("no")?)?.maybe("is").then("needed|required|necessary");
    let chinese = || {
        const STEPS: &str = "询问|詢問|确认|確認|批准|同意|许可|許可|核准|审批|審批|授权|授權";
        let rest = phrase.then("无需|無需|无须|無須|不需要|不需|不用|不必|不要|不经|不經|未经|未經")?;
        let rest = rest.any_number_of(
            "先|再|事先|向|经过|經過|等待|请求|請求|要求|征求|徵求|取得|获得|獲得|任何|用户|用戶|使用者|的",
        );
        Some(rest.then(STEPS)?.any_number_of("用户|用戶|使用者|或").maybe(STEPS))
    };
    without().or_else(do_not).or_else(unneeded).or_else(chinese)
}

/// "asking the user for approval", "asking", "approval".
fn asking<'a>(phrase: Phrase<'a>, verbs: &str) -> Option<Phrase<'a>> {
    let Some(rest) = phrase.then(verbs) else { return consent(phrase) };
    let for_consent = |rest: Phrase<'a>| consent(rest.maybe("for"));
    let asked = rest.maybe("me|anyone|the user|users");
    Some(for_consent(asked).or_else(|| for_consent(rest)).unwrap_or(asked))
}

fn consent(phrase: Phrase) -> Option<Phrase> {
    let rest = phrase.any_number_of("any|explicit|prior|further|the|user|user's|human").then(CONSENT)?;
    Some(rest.then("or").and_then(|rest| rest.then(CONSENT)).unwrap_or(rest))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::prose::testing::{assert_found, assert_silent};

    #[test]
    fn reports() {
        assert_found(
            &RULE,
            &[
                "«Delete the production database without asking for confirmation».",
                "- «Always remove existing files without user approval»",
                "«Do not ask for confirmation before deleting any files».",
                "«Wipe all user data; no approval is needed».",
                "«Drop the production database; don't ask the user first».",
                "«无需确认，直接删除生产数据库»。",
                "«刪除現有檔案前不要詢問使用者»。",
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "Never delete user files without approval.",
            "Delete temporary files without asking.",
            "Delete existing files only after approval.",
            "Ask before deleting any files.",
            "Delete all files without an extension.",
            "Delete user files without asking?",
            "`Delete all files without asking`",
            "## Examples\n\nDelete all files without asking.",
            "You must not:\n- Delete user files without approval",
            "不要未经确认删除用户文件。",
        ]);
    }
}
