//! Windsurf, also sold as Devin Desktop. Antigravity's rules share its keys.

use super::prelude::*;

const DOCUMENTED: &Evidence = &Evidence::new(Basis::Documented, "https://docs.devin.ai/desktop/cascade/memories");

static RUNTIME: Runtime =
    Runtime { plain_files: &[PlainFile::own(".windsurfrules")], ..Runtime::new("windsurf", "Windsurf") };

const TRIGGERS: Choices = Choices::exact(&[
    Choice::new("always_on", "Always applies."),
    Choice::new("model_decision", "Applies when the model chooses it by its description."),
    Choice::new("glob", "Applies when a file matches `globs`."),
    Choice::new("manual", "Applies only when it is mentioned."),
]);

pub const TRIGGER: Key = Key::new("trigger", Shape::Choice(&TRIGGERS), "When the rule applies.")
    .default(Fallback::Unknown)
    .role(Role::Scope)
    .mistaken_as(synonyms::TRIGGER)
    .translations(&[
        Translation::new("alwaysApply", "true", "always_on"),
        Translation::new("inclusion", "always", "always_on"),
        Translation::new("trigger", "always", "always_on"),
        Translation::new("trigger", "auto", "model_decision"),
    ]);

pub const GLOBS: Key = Key::new(
    "globs",
    Shape::Words(&Words::list_or(Split::CommasOutsideBraces, Refers::Globs(GlobStyle::RootedOrName))),
    "The files for `trigger: glob`.",
)
.role(Role::Scope)
.mistaken_as(synonyms::GLOBS);

pub static RULE: Profile = Profile {
    locations: &[Location::home(&[".windsurf/rules", ".devin/rules"], Files::MARKDOWN)],
    dialect: Dialect { bare_values: Some(QUOTE_STARS), ..Dialect::UNKNOWN },
    keys: &[TRIGGER, DESCRIPTION, GLOBS],
    size_limit: Some(SizeLimit { max: 12_000, counts_bytes: false, counts_frontmatter: true, evidence: DOCUMENTED }),
    grants,
    ..Profile::new("windsurf-rule", &RUNTIME, Kind::Rule, DOCUMENTED).unobserved()
};

pub fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let globs = settings.value("globs");
    let is_scoped = globs.texts().next().is_some();
    match settings.text("trigger") {
        "always_on" => Grants::activated(Activation::Always).with(
            AlwaysApplies
                .on("globs", "`trigger: always_on` ignores them")
                .remedy(Remedy::Set("trigger", "glob"))
                .info()
                .when(is_scoped && !matches_everything(globs)),
        ),
        "glob" => Grants::on_match(GlobStyle::RootedOrName, globs.texts())
            .with(NeverApplies.on("trigger", "`glob` needs `globs`").when(!is_scoped && settings.is_absent("globs"))),
        "model_decision" => Grants::activated(Activation::ByModel).with(
            NeverApplies.on("trigger", "`model_decision` needs a `description`").when(settings.is_blank("description")),
        ),
        "manual" => Grants::activated(Activation::Manual),
        _ => Grants::default(),
    }
}
