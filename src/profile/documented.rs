//! The actors of a runtime whose steps were never observed. They decide from its documented facts, or answer unknown.

use super::{Actor, ActorKind, Applied, Approval, Breadth, Job, Kind, Scene, ToolSet, Vocabulary};
use crate::permission::{Answer, Because, Call, Decision, Permissions, Place, Steps, covers};
use crate::syntax::words::tool_and_pattern;
use crate::text::Span;
use crate::text::path::name_by_place;

const UNOBSERVED: &str = "how this runtime decides was not observed";
const OFFERED: &str = "it holds the tool; whether anyone is asked was not observed";

pub fn actors(scene: &Scene) -> Vec<Actor> {
    let permissions = Permissions::new(Skill { pre_approved: Vec::new() });
    let main = Actor { kind: ActorKind::Main, name: String::new(), place: None, tools: None, permissions };
    let others = scene.files.iter().filter(|file| file.loads == Some(true)).filter_map(|file| actor(file, scene));
    std::iter::once(main).chain(others).collect()
}

fn actor(file: &Applied, scene: &Scene) -> Option<Actor> {
    let (kind, permissions) = match file.profile.kind {
        Kind::Agent => (ActorKind::Agent, Permissions::new(Agent::of(file))),
        Kind::Command if file.grants.tools.is_some() => {
            (ActorKind::Skill, Permissions::new(Agent::of(runner(file, scene))))
        }
        Kind::Skill | Kind::Command => (ActorKind::Skill, Permissions::new(Skill::of(file))),
        Kind::Rule | Kind::Instructions | Kind::Settings => return None,
    };
    let tools = runner(file, scene).grants.tools.clone();
    Some(Actor { kind, name: name_of(file).to_owned(), place: Some(file.place(Span::default())), tools, permissions })
}

fn name_of<'a>(file: &'a Applied) -> &'a str {
    file.settings.value("name").text().unwrap_or_else(|| name_by_place(&file.path))
}

/// A prompt with no tools of its own has those of the agent that runs it.
fn runner<'a>(file: &'a Applied<'a>, scene: &'a Scene) -> &'a Applied<'a> {
    let wanted = file.settings.value("agent").texts().next();
    if file.profile.kind != Kind::Command || wanted.is_none() || file.settings.value("tools").is_set() {
        return file;
    }
    scene.loading(Kind::Agent).find(|agent| Some(name_of(agent)) == wanted).unwrap_or(file)
}

/// An agent is refused the tools that it lacks, and runs commands as its own approval key says.
struct Agent {
    tools: Option<ToolSet>,
    vocabulary: Option<&'static Vocabulary>,
    capabilities: super::Capabilities,
    approval: Option<Approval>,
    /// The key that gives it its tools, and the one that governs approval.
    tools_key: Option<Place>,
    approval_key: Option<Place>,
}

impl Agent {
    fn of(file: &Applied) -> Self {
        let written = |breadth: Option<Breadth>| {
            let governing = file.settings.all().filter(|setting| setting.key.permission.is_some());
            let mut wanted = governing.filter(|setting| breadth.is_none() || setting.key.permission == breadth);
            wanted.find_map(|setting| setting.span).map(|span| file.place(span))
        };
        let known = file.grants.tools.as_ref().zip(file.profile.vocabulary);
        let by_tools = known.map(|(tools, vocabulary)| super::Capabilities::of(tools, vocabulary));
        let approval_key = written(Some(Breadth::Ranked));
        Self {
            tools: file.grants.tools.clone(),
            vocabulary: file.profile.vocabulary,
            capabilities: file.grants.capabilities.or(by_tools).unwrap_or_default(),
            approval: file.grants.approval,
            tools_key: written(Some(Breadth::Granted)).or_else(|| written(None)),
            approval_key,
        }
    }

    /// `None` if that is not known.
    fn holds(&self, call: &Call) -> Option<bool> {
        let can = &self.capabilities;
        match call {
            Call::Shell(_) => can.shell,
            Call::Read(_) => can.read,
            Call::Edit(_) | Call::Write(_) => can.write,
            Call::Fetch(_) => can.network,
            Call::Mcp { .. } => can.mcp,
            Call::Agent(_) => can.delegate,
            Call::Skill(_) => None,
            Call::Tool(name) => {
                let tools = self.tools.as_ref()?;
                let mut meant = self.vocabulary.into_iter().flat_map(|vocabulary| vocabulary.resolve(name));
                let is_search = |tool: &&super::Tool| name == "WebSearch" && tool.job == Job::WebSearch;
                let mut searches = self.vocabulary.into_iter().flat_map(|known| known.tools).filter(is_search);
                Some(
                    tools.holds(name)
                        || meant.any(|tool| tools.holds(tool.name))
                        || searches.any(|tool| tools.holds(tool.name)),
                )
            }
        }
    }

    fn command(&self) -> Answer {
        let (decision, why) = match self.approval {
            Some(Approval::Refused) => (Some(Decision::Deny), "its commands are refused"),
            Some(Approval::Required) => (Some(Decision::Ask), "each of its commands needs approval"),
            Some(Approval::None) => (Some(Decision::Allow), "its commands need no approval"),
            Some(Approval::Partial) => (None, "the runtime judges which of its commands need approval"),
            Some(Approval::Inherited) | None => (None, OFFERED),
        };
        let place = self.approval_key.clone().or_else(|| self.tools_key.clone());
        Answer { decision, because: Because { place, why } }
    }
}

impl Steps for Agent {
    fn decide(&self, call: &Call) -> Answer {
        let holds = self.holds(call);
        if matches!(call, Call::Shell(_)) && (holds != Some(false) || self.tools.is_none()) {
            return self.command();
        }
        let (decision, why) = match holds {
            Some(false) => (Some(Decision::Deny), "it holds no such tool"),
            Some(true) => (None, OFFERED),
            None => return Answer::unknown(UNOBSERVED),
        };
        Answer { decision, because: Because { place: self.tools_key.clone(), why } }
    }

    fn shared_patterns(&self) -> Vec<Call> {
        Vec::new()
    }

    fn own_patterns(&self) -> Vec<Call> {
        let named = self.tools.iter().flat_map(|tools| tools.names.iter().chain(&tools.except));
        named.map(|name| Call::Tool(name.clone())).collect()
    }
}

/// A skill lets through what it pre-approves.
struct Skill {
    pre_approved: Vec<(Call, Place)>,
}

impl Skill {
    fn of(file: &Applied) -> Self {
        let mut pre_approved = Vec::new();
        for setting in file.settings.all().filter(|setting| setting.key.pre_approves()) {
            let place = file.place(setting.span.unwrap_or_default());
            let entries = setting.value.texts().filter(|entry| *entry != "*");
            pre_approved.extend(entries.flat_map(patterns_of).map(|pattern| (pattern, place.clone())));
        }
        Self { pre_approved }
    }
}

/// The calls that an entry such as `Bash(git:*)` stands for.
fn patterns_of(entry: &str) -> Vec<Call> {
    let (tool, input) = tool_and_pattern(entry);
    let input = input.unwrap_or("*");
    let inputs = match input.strip_suffix(":*").or_else(|| input.strip_suffix(" *")) {
        Some(command) => vec![command.to_owned(), format!("{command} *")],
        None => vec![input.trim_start_matches("./").to_owned()],
    };
    let tool = if tool == "shell" { "Bash" } else { tool };
    let pattern = |input: String| match Call::parse(tool) {
        Call::Shell(_) if tool != "Bash" => Call::Tool(tool.to_owned()),
        call @ (Call::Mcp { .. } | Call::Tool(_)) => call,
        call => call.with_input(input),
    };
    inputs.into_iter().map(pattern).collect()
}

impl Steps for Skill {
    fn decide(&self, call: &Call) -> Answer {
        match self.pre_approved.iter().find(|(pattern, _)| covers(pattern, call)) {
            Some((_, place)) => Decision::Allow.at(place, "the skill pre-approves it"),
            None => Answer::unknown(UNOBSERVED),
        }
    }

    fn shared_patterns(&self) -> Vec<Call> {
        Vec::new()
    }

    fn own_patterns(&self) -> Vec<Call> {
        self.pre_approved.iter().map(|(pattern, _)| pattern.clone()).collect()
    }
}
