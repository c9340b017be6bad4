//! The top-level keys of a settings file that decide what runs. A value of the wrong type voids the file, unless the
//! key's shape here is `Any`.

use super::super::{OBSERVED, hooks};
use super::permissions::{DISABLE_AUTO_MODE, PERMISSIONS};
use super::preferences::PREFERENCES;
use super::sandbox::SANDBOX;
use crate::profile::runtimes::prelude::*;

const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);
const SERVERS: Shape = Shape::Words(&Words::list(Refers::Servers));
const MAPS: Shape = Shape::ListOf(&ANY_MAP);

const COMMAND: Record = Record::open(
    &[
        Key::new("type", Shape::Choice(&Choices::exact(&[Choice::new("command", "Runs a command.")])), "Its kind.")
            .required(),
        text("command", "The command to run.").required(),
        number("padding", "Spaces to leave beside its output."),
    ],
    IGNORED,
    Shape::Any,
);

pub const AGENT: Key = Key::new(
    "agent",
    Shape::Words(&Words::string(
        Split::Never,
        Refers::Named {
            kind: Kind::Agent,
            built_in: &["general-purpose", "Explore", "Plan", "claude"],
            if_missing: "the main session keeps every tool",
        },
    )),
    "The agent whose prompt and tools the main session takes. Its subagents keep their own tools.",
)
.permission(Breadth::Granted);

pub const SUBAGENT_STATUS_LINE: Key =
    Key::new("subagentStatusLine", Shape::Any, "A command that draws subagents' rows.");

const VISIBILITIES: Choices = Choices::exact(&[
    Choice::new("on", "The model sees its name and description."),
    Choice::new("name-only", "The model sees only its name."),
    Choice::new("user-invocable-only", "Only the user can start it."),
    Choice::new("off", "Nobody can start it."),
]);

const ANY_FILE: &[Key] = &[
    PERMISSIONS,
    hooks::IN_SETTINGS,
    SANDBOX,
    AGENT,
    DISABLE_AUTO_MODE,
    Key::new("env", ANY_MAP, "Variables for the session and every process that it starts.")
        .mistaken_as(&["environment"]),
    flag("disableAllHooks", "Switches every hook off, the user's guards too.").permission(Breadth::Granted),
    strings("allowedHttpHookUrls", "The only addresses that HTTP hooks may call."),
    strings("httpHookAllowedEnvVars", "The only variables that HTTP hooks may put in headers."),
    flag("enableAllProjectMcpServers", "Starts every server of `.mcp.json` without asking."),
    Key::new("enabledMcpjsonServers", SERVERS, "Servers of `.mcp.json` that start without asking.")
        .mistaken_as(&["enabled-mcp-servers"]),
    Key::new("disabledMcpjsonServers", SERVERS, "Servers of `.mcp.json` that never start, whatever enables them.")
        .permission(Breadth::Granted)
        .mistaken_as(&["disabled-mcp-servers"]),
    Key::new("allowedMcpServers", Shape::Any, "The only servers that may start, each as `{\"serverName\": …}`."),
    Key::new("deniedMcpServers", Shape::Any, "Servers that never start, each as `{\"serverName\": …}`.")
        .permission(Breadth::Granted),
    flag("disableClaudeAiConnectors", "Leaves out the servers of the claude.ai account."),
    Key::new(
        "enabledPlugins",
        Shape::MapOf(&Shape::Custom("`true` or `false`", |node| match node.list() {
            Some(_) => Some(Value::of(node)),
            None => node.boolean().map(Value::Bool),
        })),
        "Switches plugins on or off, by `plugin@marketplace`.",
    ),
    Key::new("extraKnownMarketplaces", Shape::Any, "Marketplaces from which plugins are installed, by name."),
    Key::new("skillOverrides", Shape::MapOf(&Shape::Choice(&VISIBILITIES)), "Who sees and starts each skill."),
    flag("disableBundledSkills", "Leaves out the skills that come with Claude Code."),
    flag("disableSkillShellExecution", "Keeps the commands in a skill's text from running."),
    flag("disableWorkflows", "Switches workflows off."),
    flag("enableWorkflows", "Switches workflows on."),
    flag("skipWebFetchPreflight", "Fetches without asking Anthropic whether the host is safe."),
    flag("isolatePeerMachines", "Asks before a message goes to a session on another machine."),
    Key::new("crossSessionInbound", Shape::Suggested(&["accept", "hold", "refuse"]), "Meets other sessions' messages."),
    flag("disableRemoteControl", "Keeps sessions from being driven from another device."),
    flag("remoteControlAtStartup", "Lets each session be driven from another device."),
    text("apiKeyHelper", "A command that is run at start, and prints the API key."),
    text("awsAuthRefresh", "A command that renews AWS credentials."),
    text("awsCredentialExport", "A command that prints AWS credentials."),
    text("gcpAuthRefresh", "A command that renews Google Cloud credentials."),
    text("otelHeadersHelper", "A command that prints headers for telemetry."),
    Key::new("statusLine", Shape::Record(&COMMAND), "A command that draws the line below the prompt."),
    Key::new("fileSuggestion", Shape::Record(&COMMAND), "A command that suggests files after `@`."),
    SUBAGENT_STATUS_LINE,
];

/// These do nothing in `.claude/settings.json`.
pub const NOT_SHARED: &[Key] = &[
    flag("skipDangerousModePermissionPrompt", "Enters `bypassPermissions` mode without a confirmation."),
    flag("useAutoModeDuringPlan", "Lets a model judge commands in `plan` mode."),
    flag("syncClaudeAiSkills", "Downloads the skills of the claude.ai account."),
];

/// These do nothing in either of a project's files.
pub const USER_ONLY: &[Key] = &[
    Key::new("autoMode", ANY_MAP, "Rules for the model that judges calls in `auto` mode."),
    flag("skipAutoPermissionPrompt", "Enters `auto` mode without its notice."),
    Key::new("pluginConfigs", ANY_MAP, "The options of each plugin."),
    text("processWrapper", "A command through which Claude Code starts its own processes."),
    Key::new("sshConfigs", MAPS, "SSH connections for the desktop application."),
    flag("enableArtifact", "Offers the Artifact tool."),
    note("askUserQuestionTimeout", "How long a question waits for an answer."),
    note("dialogExpiry", "How long a forwarded dialog waits for an answer."),
    note("footerLinksRegexes", "Patterns in output that become links in the footer."),
    note("spellcheck", "Marks misspelt words in the prompt."),
    note("vimInsertModeRemaps", "Key sequences that leave insert mode."),
];

/// These count only in an organisation's managed settings.
pub const MANAGED_ONLY: &[Key] = &[
    flag("allowManagedPermissionRulesOnly", "Takes permission rules only from managed settings."),
    flag("allowManagedHooksOnly", "Takes hooks only from managed settings."),
    flag("allowManagedMcpServersOnly", "Takes `allowedMcpServers` only from managed settings."),
    flag("allowAllClaudeAiMcps", "Loads claude.ai's servers beside managed ones."),
    Key::new("strictKnownMarketplaces", MAPS, "The only marketplaces that may be added."),
    Key::new("blockedMarketplaces", MAPS, "Marketplaces that may not be added."),
    note("strictPluginOnlyCustomization", "Takes skills, agents, hooks or servers only from plugins."),
    flag("disableCommandPluginSources", "Refuses plugins that are installed by a command."),
    flag("disableSideloadFlags", "Refuses the flags that load plugins, agents and servers."),
    strings("pluginSuggestionMarketplaces", "Marketplaces whose plugins are suggested."),
    text("pluginTrustMessage", "Text that is added to the warning about plugins."),
    flag("channelsEnabled", "Lets plugins push messages into sessions."),
    Key::new("allowedChannelPlugins", MAPS, "The plugins that may do so."),
    text("claudeMd", "Instructions for every session of the organisation."),
    text("requiredMinimumVersion", "The oldest version that may run."),
    text("requiredMaximumVersion", "The newest version that may run."),
    flag("forceRemoteSettingsRefresh", "Starts only once managed settings are fetched."),
    Key::new("parentSettingsBehavior", Shape::Text, "Whether a host program's settings are merged in."),
    flag("wslInheritsWindowsSettings", "Reads Windows' managed settings under WSL."),
    note("policyHelper", "A program that computes managed settings."),
    note("forceLoginGatewayUrl", "The gateway to log in to."),
    note("sshHostAllowlist", "The only hosts that the desktop application may connect to."),
    note("browserExternalPageTools", "Keeps tools away from external pages in the desktop browser."),
    note("disableBrowserExternalNavigation", "Keeps the desktop browser from external pages."),
    note("disableMobileSimulatorTools", "Keeps tools away from the mobile simulator."),
];

const GROUPS: &[&[Key]] = &[ANY_FILE, PREFERENCES, NOT_SHARED, USER_ONLY, MANAGED_ONLY];
pub static ALL: [Key; Key::count(GROUPS)] = Key::joined(GROUPS);
