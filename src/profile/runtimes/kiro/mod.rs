//! Kiro. Not run.

mod settings;

pub use settings::{AGENT, MCP};

use super::prelude::*;

static RUNTIME: Runtime = Runtime::new("kiro", "Kiro");
const REPORTED: &Evidence = &Evidence::new(Basis::Reported, "kiro-docs.pages.dev/docs/steering");

const INCLUSIONS: Choices = Choices::exact(&[
    Choice::new("always", "Always applies."),
    Choice::new("fileMatch", "Applies when a file matches `fileMatchPattern`."),
    Choice::new("manual", "Applies only when it is mentioned."),
    Choice::new("auto", "Applies when the model chooses it by its name and description."),
]);

pub static STEERING: Profile = Profile {
    locations: &[Location::home(&[".kiro/steering"], Files::MARKDOWN)],
    keys: &[
        Key::new("inclusion", Shape::Choice(&INCLUSIONS), "When the file applies.")
            .default(Fallback::Text("always"))
            .role(Role::Scope)
            .mistaken_as(synonyms::TRIGGER)
            .translations(&[
                Translation::new("trigger", "always_on", "always"),
                Translation::new("trigger", "glob", "fileMatch"),
                Translation::new("trigger", "model_decision", "auto"),
                Translation::new("inclusion", "glob", "fileMatch"),
            ]),
        Key::new(
            "fileMatchPattern",
            Shape::Words(&Words::list_or(Split::Never, Refers::Globs(GlobStyle::RootedOrName))),
            "The files for `inclusion: fileMatch`.",
        )
        .role(Role::Scope)
        .mistaken_as(synonyms::GLOBS),
        NAME,
        DESCRIPTION,
    ],
    grants,
    ..Profile::new("kiro-steering", &RUNTIME, Kind::Rule, REPORTED).unobserved()
};

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let pattern = settings.value("fileMatchPattern");
    let inclusion_is = |origin| settings.get("inclusion").is_some_and(|inclusion| inclusion.origin == origin);
    match settings.text("inclusion") {
        _ if inclusion_is(Origin::Invalid) => Grants::default(),
        "fileMatch" => Grants::on_match(GlobStyle::RootedOrName, pattern.texts()).with(
            NeverApplies
                .on("inclusion", "`fileMatch` needs a `fileMatchPattern`")
                .when(settings.is_absent("fileMatchPattern")),
        ),
        "auto" => Grants::activated(Activation::ByModel).with(
            NeverApplies
                .on("inclusion", "`auto` needs a `name` and a `description`")
                .when(settings.is_blank("name") || settings.is_blank("description")),
        ),
        "manual" => Grants::activated(Activation::Manual),
        _ => Grants::activated(Activation::Always).with(
            AlwaysApplies
                .on("fileMatchPattern", "it counts only with `inclusion: fileMatch`")
                .remedy(Remedy::Set("inclusion", "fileMatch"))
                .when(pattern.is_set() && !inclusion_is(Origin::Misspelt)),
        ),
    }
}
