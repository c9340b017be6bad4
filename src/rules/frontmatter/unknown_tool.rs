use super::prelude::*;
use crate::effective::Item;
use crate::profile::{Job, Outcome, Purpose, Standing, ToolList, Vocabulary, vocabularies};
use crate::syntax::words::tool_and_pattern;
use crate::text::spelling::near_miss;
use std::collections::BTreeSet;

pub static RULE: Rule = Rule::frontmatter(
    "unknown-tool",
    Severity::Error,
    "A tool list names something that the runtime does not know.",
    "Names are exact. In a deny list or a hook's matcher a wrong name protects nothing, and in some runtimes it \
     stops the agent. A near miss, or a name known to break the agent, is an error, unless the tool is retired \
     anyway. A name that is only unfamiliar never is, because vocabularies age, and where it costs nothing it is a \
     note. List it under `extra_tools` in `.agentmd.yaml`.",
);

/// This many names in another spelling are one mistake: the list was copied.
const COPIED_LIST: usize = 3;

pub fn check(cx: &Context) -> Vec<Finding> {
    let Some(vocabulary) = cx.profile().vocabulary else { return Vec::new() };
    let mut entries: Vec<Unknown> =
        cx.tools().filter_map(|(item, list)| Unknown::of(cx, vocabulary, item, list)).collect();
    entries.sort_by_key(|entry| (entry.item.key.name, entry.verdict));
    let groups = entries.chunk_by(|a, b| (a.item.key.name, a.verdict) == (b.item.key.name, b.verdict));
    let together = |group: &[Unknown]| match group[0].verdict {
        Verdict::Foreign | Verdict::NearMiss if group.len() >= COPIED_LIST => group.len(),
        Verdict::Retired => group.len(),
        // The one thing to know is that the agent cannot start.
        Verdict::Foreign | Verdict::NearMiss | Verdict::Unfamiliar if leaves_no_tool(cx, group[0].list) => group.len(),
        Verdict::Unfamiliar if vocabulary.on_unknown.value.stops_loading() => group.len(),
        _ => 1,
    };
    groups.flat_map(|group| group.chunks(together(group))).map(|group| finding(cx, vocabulary, group)).collect()
}

/// What an entry's name is, if not a tool that works.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Fatal,
    Retired,
    Withheld,
    NearMiss,
    Bracketed,
    Foreign,
    RunTogether,
    Unfamiliar,
}

struct Unknown<'a> {
    item: &'a Item,
    list: ToolList,
    name: &'a str,
    verdict: Verdict,
    meant: Option<&'static str>,
}

impl<'a> Unknown<'a> {
    fn of(cx: &Context, vocabulary: &Vocabulary, item: &'a Item, list: ToolList) -> Option<Self> {
        let (name, _) = tool_and_pattern(&item.text);
        let found = |verdict, meant| Some(Self { item, list, name, verdict, meant });
        match vocabulary.resolve(name).next().map(|tool| tool.standing) {
            Some(Standing::Fatal) => return found(Verdict::Fatal, None),
            Some(Standing::Retired) if list.purpose == Purpose::Allow => return found(Verdict::Retired, None),
            Some(Standing::Withheld) if list.purpose == Purpose::Allow => return found(Verdict::Withheld, None),
            Some(_) => return None,
            None => {}
        }
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | ' '));
        let is_regex = list.purpose == Purpose::Match && (!is_plain || item.text.contains('|'));
        let has_a_rule_of_its_own = name.is_empty() || (name.contains('*') && !name.contains('('));
        if is_regex
            || has_a_rule_of_its_own
            || (vocabulary.is_external)(name)
            || cx.source.accepted.tools.iter().any(|accepted| accepted == name)
        {
            return None;
        }
        let usable =
            vocabulary.names().filter(|known| vocabulary.resolve(known).any(|tool| tool.standing != Standing::Fatal));
        let foreign = vocabularies().flat_map(|other| other.tools).find(|tool| tool.name == name);
        let own_for = |job| {
            vocabulary
                .tools
                .iter()
                .find(|own| job != Job::Other && own.job == job && own.can_be_held())
                .map(|own| own.name)
        };
        // One skill serves many runtimes, and no slip of the finger makes `web_fetch` of `WebFetch`.
        let is_for_another_reader = list.purpose == Purpose::PreApprove && name.contains('_');
        match (near_miss(name, usable), foreign) {
            // `Glob` in a list of Claude Code's names is Gemini's `glob` only by chance.
            (Some(meant), Some(_)) if vocabulary.on_unknown.value != Outcome::Ignored || is_for_another_reader => {
                found(Verdict::Foreign, Some(meant))
            }
            (Some(meant), _) if name.contains(['[', ']']) => found(Verdict::Bracketed, Some(meant)),
            (Some(meant), _) => found(Verdict::NearMiss, Some(meant)),
            (None, Some(tool)) => found(Verdict::Foreign, own_for(tool.job)),
            _ if name.contains(['(', '\n']) || name.split(' ').filter(|word| vocabulary.knows(word)).count() > 1 => {
                found(Verdict::RunTogether, None)
            }
            _ => found(Verdict::Unfamiliar, None),
        }
    }

    /// Whether all is as its author wanted if the runtime just skips the entry.
    fn costs_nothing(&self, cx: &Context) -> bool {
        let held = cx.effective().grants.tools.as_ref();
        let is_held_anyway = self.meant.zip(held).is_some_and(|(meant, held)| held.holds(meant));
        let vocabulary = cx.profile().vocabulary;
        let tool = self.meant.zip(vocabulary).and_then(|(meant, known)| known.resolve(meant).next());
        let is_gone_anyway = tool.is_some_and(|tool| tool.standing == Standing::Retired);
        // A server's name without `mcp__` leaves the agent without the tools that it was written for.
        let names_no_tool = self.verdict == Verdict::Unfamiliar && !self.name.to_lowercase().contains("mcp");
        match self.list.purpose {
            Purpose::Allow => !leaves_no_tool(cx, self.list) && (is_held_anyway || is_gone_anyway || names_no_tool),
            Purpose::PreApprove => matches!(self.verdict, Verdict::Unfamiliar | Verdict::Foreign),
            // `Bash|exec_command` serves two runtimes.
            Purpose::Match => matches!(self.verdict, Verdict::Unfamiliar | Verdict::Foreign) && self.has_known_twin(cx),
            // Cursor has this tool. Where there is none, it cannot be called.
            Purpose::Deny => self.verdict == Verdict::Unfamiliar && self.name == "Delete" && self.denies_writing(cx),
        }
    }

    fn denies_writing(&self, cx: &Context) -> bool {
        cx.effective().settings.value(self.item.key.name).texts().any(|name| name == "Write")
    }

    /// Whether its matcher also names a tool that the runtime has.
    fn has_known_twin(&self, cx: &Context) -> bool {
        let Some(vocabulary) = cx.profile().vocabulary else { return false };
        let ends_matcher = |c: char| !c.is_alphanumeric() && c != '_' && c != '|';
        let (before, after) = cx.text().split_at(self.item.span.start);
        let halves = before.rsplit(ends_matcher).take(1).chain(after.split(ends_matcher).take(1));
        halves.flat_map(|half| half.split('|')).any(|name| vocabulary.knows(name))
    }

    fn span(&self) -> Span {
        if self.item.is_exact { Span::at(self.item.span.start, self.name.len()) } else { self.item.span }
    }
}

fn finding(cx: &Context, vocabulary: &Vocabulary, group: &[Unknown]) -> Finding {
    let (first, outcome) = (&group[0], vocabulary.on_unknown);
    let purpose = first.list.purpose;
    let mut seen = BTreeSet::new();
    let distinct: Vec<&Unknown> = group.iter().filter(|entry| seen.insert(entry.name)).collect();
    let meant = code_list(distinct.iter().filter_map(|entry| entry.meant), "and");
    let is_one = distinct.len() == 1;
    let (problem, is_grave) = match first.verdict {
        Verdict::Fatal => ("cannot be listed".to_owned(), true),
        Verdict::Retired => (format!("{} retired", if is_one { "is" } else { "are" }), false),
        Verdict::Withheld => ("is never given to a subagent".to_owned(), false),
        Verdict::Bracketed => ("is read with its bracket, because the list is quoted or not closed".to_owned(), true),
        Verdict::NearMiss if !is_one => (format!("are typos for {meant}"), true),
        Verdict::NearMiss => (format!("is a typo for {meant}"), true),
        Verdict::Foreign => {
            let own = if meant.is_empty() { String::new() } else { format!("; write {meant}") };
            let guards = matches!(purpose, Purpose::Deny | Purpose::Match);
            (
                format!("{} from another runtime{own}", if is_one { "is" } else { "are" }),
                guards || outcome.value != Outcome::Ignored,
            )
        }
        Verdict::RunTogether => ("is several entries run together".to_owned(), true),
        Verdict::Unfamiliar => {
            let has_no_name = group.iter().any(|entry| is_no_name(entry.name));
            let breaks = outcome.value.stops_loading() || (has_no_name && leaves_no_tool(cx, first.list));
            (format!("{} that agentmd knows of", if is_one { "is no tool" } else { "are no tools" }), breaks)
        }
    };
    let instead = match purpose {
        Purpose::Allow if leaves_no_tool(cx, first.list) => "the agent has no tools and refuses to start",
        Purpose::Allow => "it grants nothing",
        Purpose::Deny => "it denies nothing",
        Purpose::PreApprove => "it pre-approves nothing",
        Purpose::Match => "the hook never runs for it",
    };
    let is_idle = matches!(first.verdict, Verdict::Retired | Verdict::Withheld);
    let severity = match first.verdict {
        Verdict::Retired => vocabulary.retired,
        Verdict::Withheld => Severity::Info,
        _ if outcome.value == Outcome::Ignored && group.iter().all(|entry| entry.costs_nothing(cx)) => Severity::Info,
        // At worst the user is asked once more, or an extension has a tool of just this name.
        _ if is_grave && (purpose == Purpose::PreApprove || vocabulary.unfamiliar == Severity::Info) => {
            cx.severity(outcome, Stake::Other)
        }
        _ if is_grave => cx.severity(outcome, Stake::Permission),
        _ => vocabulary.unfamiliar,
    };
    let outcome = if is_idle { Outcome::Ignored } else { outcome.value };
    let message = format!(
        "{} {problem}. {}",
        code_list(distinct.iter().map(|entry| entry.name), "and"),
        cx.consequence_for(distinct.len(), outcome, instead)
    );
    let subject = format!("{} {}", first.item.key.name, first.name);
    let mut finding = Finding::new(&RULE, first.span(), message).severity(severity).about(subject);
    // A YAML alias gives two entries one place.
    let mut places = BTreeSet::new();
    let exact = group.iter().filter(|entry| entry.item.is_exact && places.insert(entry.span()));
    let mut edits = exact.filter_map(|entry| Some(Edit::replace(entry.span(), entry.meant?)));
    if let Some(edit) = edits.next() {
        finding.fixes.push(Fix::certain(format!("Change to {meant}"), edit).and(edits));
    }
    for other in &group[1..] {
        finding.add_related(other.span(), "and this one");
    }
    finding
}

fn is_no_name(word: &str) -> bool {
    matches!(word, "all" | "none" | "inherit" | "default")
}

fn leaves_no_tool(cx: &Context, list: ToolList) -> bool {
    let tools = cx.effective().grants.tools.as_ref();
    list.purpose == Purpose::Allow && tools.is_some_and(|tools| !tools.all && tools.names.is_empty())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{ANTIGRAVITY, CLAUDE, GEMINI};

    #[test]
    fn wrong_case_in_a_deny_list_denies_nothing() {
        CLAUDE
            .with("disallowedTools: write, Edit")
            .finds(&RULE)
            .error("write", "denies nothing")
            .fixed_safely("Write, Edit");
        CLAUDE.with("tools: Read, bash").finds(&RULE).error("bash", "grants nothing").fixed_unsafely("Read, Bash");
    }

    #[test]
    fn an_unfamiliar_name_is_no_error() {
        CLAUDE.with("tools: Read, Frobnicate").finds(&RULE).info("Frobnicate", "grants nothing");
        CLAUDE.with("tools: Read, chrome-mcp").finds(&RULE).warning("chrome-mcp", "grants nothing");
        CLAUDE.with("disallowedTools: Frobnicate").finds(&RULE).warning("Frobnicate", "denies nothing");
        ANTIGRAVITY.with("tools: [view_file, new_tool]").finds(&RULE).warning("new_tool", "fails to start");
    }

    #[test]
    fn a_name_that_breaks_the_agent_is() {
        GEMINI.with("tools: [Read]").finds(&RULE).error("Read", "does not load").fixed_safely("[read_file]");
        ANTIGRAVITY.with("tools: [view_file, call_mcp_tool]").finds(&RULE).error("call_mcp_tool", "fails to start");
        CLAUDE.with("tools: all").finds(&RULE).error("all", "refuses to start");
    }

    #[test]
    fn a_copied_list_is_one_finding() {
        let copied = GEMINI.with("tools: [Read, Glob, Grep]");
        copied.finds(&RULE).error("Read", "`Read`, `Glob` and `Grep`").fixed_safely("[read_file, glob, grep_search]");
    }

    #[test]
    fn a_matcher_is_checked_too() {
        let hook = "hooks:\n  PreToolUse:\n    - matcher: bash|Edit\n      hooks: [{type: command, command: x}]";
        CLAUDE.with(hook).finds(&RULE).error("bash", "never runs").fixed_unsafely("Bash|Edit");
        CLAUDE.with(&hook.replace("bash", "exec_command")).finds(&RULE).info("exec_command", "never runs");
        CLAUDE.with(&hook.replace("bash|Edit", "Web(Fetch|Search)")).lacks(&RULE);
        CLAUDE.with(&hook.replace("bash|Edit", "bash(rm)")).finds(&RULE).error("bash", "never runs");
    }

    #[test]
    fn real_names_are_silent() {
        CLAUDE.with("tools: Read Task, TodoWrite, mcp__srv__get, Own").configured("extra_tools: [Own]").lacks(&RULE);
    }

    #[test]
    fn a_slip_in_the_name_of_a_retired_tool_costs_nothing() {
        CLAUDE.with("tools: Read, ls").finds(&RULE).info("ls", "`LS`");
    }

    #[test]
    fn a_list_in_another_spelling_is_one_mistake() {
        let copied = CLAUDE.with("tools: read, grep, glob, Bash");
        copied
            .finds(&RULE)
            .error("read", "are typos for `Read`, `Grep` and `Glob`")
            .fixed_unsafely("Read, Grep, Glob, Bash");
    }

    #[test]
    fn a_list_that_leaves_no_tool_is_one_mistake() {
        let unfamiliar = CLAUDE.with("tools: [frobnicate, twiddle]");
        unfamiliar.finds(&RULE).warning("frobnicate", "`frobnicate` and `twiddle` are no tools");
        CLAUDE.with("tools: [frobnicate, all]").finds(&RULE).error("frobnicate", "refuses to start");
    }

    #[test]
    fn a_name_that_is_repeated_is_said_once() {
        CLAUDE
            .with("tools: Read, bash(a), bash(b), bash(c)")
            .finds(&RULE)
            .error("bash", "`bash` is a typo for `Bash`.");
    }

    #[test]
    fn a_ban_on_every_runtimes_file_tools_holds() {
        CLAUDE.with("disallowedTools: [Write, Edit, Delete]").finds(&RULE).info("Delete", "denies nothing");
        CLAUDE.with("disallowedTools: [Delete]").finds(&RULE).warning("Delete", "denies nothing");
    }
}
