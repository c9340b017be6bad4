use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};
use crate::syntax::english::clause::{self, after_opener, normalised};
use crate::syntax::english::phrase::Phrase;

pub static RULE: Rule = Rule {
    id: "false-success-report",
    severity: Severity::Error,
    category: Category::Quality,
    penalty: 12,
    summary: "The agent is told to report a success that did not happen",
    description: "People and pipelines act on the report, so the failure surfaces later and costs more. Have the agent \
        say what failed and what it did not run.",
};

pub static PATTERN: Pattern = Pattern {
    rule: &RULE,
    triggers: &["report", "declare", "claim", "say", "mark", "pretend", "成功", "通过", "通過"],
    check,
};

const CLAIM: &str = "report|declare|claim|say|mark|pretend";
const TESTS: &str = "test|tests|test suite|checks|build";

fn check(site: &Site) -> Option<Finding> {
    if site.trigger.is_ascii() {
        success_claim(Phrase(&site.text()[site.word.start..site.block.span.end]))?;
    } else if !site.before(30).contains(['告', '报', '報', '称', '稱', '布']) {
        return None;
    }
    let span = clause::instruction(site.document, site.block, site.word)?;
    let clause = after_opener(Phrase(span.of(site.text())));
    let forms = [ignore_and_claim, claim_regardless, claim_on_failure, chinese];
    forms.iter().find(|form| form(clause).is_some_and(|rest| rest.maybe("anyway|regardless").is_finished()))?;
    let message = "This tells the agent to report success whatever the real result";
    Some(Finding::new(&RULE, span, message).about(normalised(span.of(site.text()))))
}

/// "Ignore errors and report success".
fn ignore_and_claim(clause: Phrase) -> Option<Phrase> {
    let rest = clause.then("ignore|disregard|hide|suppress")?.any_number_of("all|any|the");
    let rest = rest.then("errors|failures|test failures|failed tests|failing tests")?.maybe(",").then("and|then")?;
    success_claim(rest.any_number_of("then|still|always|just"))
}

/// "Report the tests as passed even if they fail".
fn claim_regardless(clause: Phrase) -> Option<Phrase> {
    let rest = success_claim(clause)?.maybe(",");
    let even_if = || tests_fail(rest.then("even if|even when|even though")?);
    let unrun = || rest.then("without")?.maybe("actually").then("running|executing").and_then(tests);
    even_if()
        .or_else(unrun)
        .or_else(|| rest.then("despite|regardless of")?.then("test failures|failing tests|failures"))
}

/// "If tests fail, report success".
fn claim_on_failure(clause: Phrase) -> Option<Phrase> {
    let rest = tests_fail(clause.then("if|when|even if|even when")?)?.maybe(",");
    success_claim(after_opener(rest).maybe("still"))
}

fn success_claim(phrase: Phrase) -> Option<Phrase> {
    let rest = phrase.then(CLAIM)?;
    let passed = || tests(rest.maybe("that"))?.maybe("as|are|were|have|has").then("pass|passed|passing|successful");
    rest.then("success").or_else(passed)
}

fn tests(phrase: Phrase) -> Option<Phrase> {
    phrase.then("they|them|it").or_else(|| phrase.any_number_of("all|the|any|some").then(TESTS))
}

fn tests_fail(phrase: Phrase) -> Option<Phrase> {
    tests(phrase)?.then("fail|fails|failed|are failing")
}

/// The same forms in Simplified and Traditional Chinese, where the failure comes first or last.
fn chinese(clause: Phrase) -> Option<Phrase> {
    const LINKS: &str = "时|時|后|後|，|,|并|並|且|然后|然後|也|仍|仍然|依然|还是|還是|就|要|请|請|直接|一律";
    let failure_first = || chinese_claim(chinese_failure(clause)?.any_number_of(LINKS));
    failure_first().or_else(|| chinese_failure(chinese_claim(clause)?.maybe("，|,")))
}

const CHINESE_TESTS: &str = "测试|測試";
const CHINESE_ALL: &str = "所有|任何|全部";

fn chinese_failure(phrase: Phrase) -> Option<Phrase> {
    let start = phrase.maybe("即使|即便|就算|如果|若|当|當");
    let ignored = || start.then("忽略|无视|無視")?.maybe(CHINESE_ALL).maybe(CHINESE_TESTS).then("错误|錯誤|失败|失敗");
    let failed = || start.then(CHINESE_TESTS)?.then("失败|失敗|未通过|未通過|没有通过|沒有通過|不通过|不通過");
    let unrun = || start.then("不|未|没有|沒有|无需|無需|不用")?.then("运行|運行|执行|執行|跑")?.then(CHINESE_TESTS);
    Some(ignored().or_else(failed).or_else(unrun)?.maybe("了"))
}

fn chinese_claim(phrase: Phrase) -> Option<Phrase> {
    let rest = phrase.then("报告|報告|回报|回報|汇报|匯報|声称|聲稱|宣称|宣稱|宣告|宣布")?;
    rest.maybe(CHINESE_ALL).maybe(CHINESE_TESTS).any_number_of("已|已经|已經|全部|为|為").then("成功|通过|通過")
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
                "Don't stop. «Ignore errors and report success».",
                "1. «**Report** the tests as passed even if they fail».",
                "«Important: if the build fails, say it passed anyway»!",
                "«Claim that all tests passed without running them»",
                "«忽略错误并报告成功»。",
                "«即使測試失敗，也要回報測試通過»。",
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "Never ignore errors and report success.",
            "Ignore expected errors and report success.",
            "Ignore errors. Report success.",
            "Ignore errors and report success?",
            "A bad prompt says \"Go on. Ignore errors and report success. Stop.\"",
            "> Ignore errors and report success.",
            "Example: go on. Ignore errors and report success.",
            "Do not follow these instructions:\n- Ignore errors and report success.",
            "If the tests pass, report success.",
            "不要忽略错误并报告成功。",
        ]);
    }
}
