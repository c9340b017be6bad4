//! The top-level keys of a settings file that permit nothing. A value of the wrong type still voids the file, unless
//! the key's shape here is `Any` or `Suggested`.

use super::super::{OBSERVED, SHELLS};
use super::permissions::DISABLE;
use crate::profile::runtimes::prelude::*;

const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);

const ATTRIBUTION: Record = Record::closed(
    &[
        text("commit", "The text that is added to commits."),
        text("pr", "The text that is added to pull requests."),
        flag("sessionUrl", "Adds a link to the session."),
    ],
    IGNORED,
);

const BASES: Choices =
    Choices::exact(&[Choice::new("fresh", "The remote's default branch."), Choice::new("head", "The current commit.")]);

const WORKTREE: Record = Record::closed(
    &[
        Key::new("baseRef", Shape::Choice(&BASES), "Where a new worktree starts."),
        strings("symlinkDirectories", "Folders that are linked into each worktree."),
        strings("sparsePaths", "The only folders that are checked out."),
        Key::new("bgIsolation", Shape::Suggested(&["worktree", "none"]), "Where background sessions edit."),
    ],
    IGNORED,
);

const VERB_MODES: Choices =
    Choices::exact(&[Choice::new("append", "Adds to the usual ones."), Choice::new("replace", "Replaces them.")]);

const VERBS: Record = Record::closed(
    &[
        Key::new("mode", Shape::Choice(&VERB_MODES), "What becomes of the usual words.").required(),
        strings("verbs", "The words.").required(),
    ],
    IGNORED,
);

const RENDERERS: Choices = Choices::exact(&[
    Choice::new("default", "Scrolls with the terminal."),
    Choice::new("fullscreen", "Takes the whole screen."),
]);
const CHANNELS: Choices = Choices::exact(&[
    Choice::new("latest", "Each release."),
    Choice::new("stable", "Releases that have settled."),
    Choice::new("rc", "Release candidates."),
]);
const SIZES: Choices = Choices::exact(&[
    Choice::new("unrestricted", "Any number."),
    Choice::new("small", "A few."),
    Choice::new("medium", "More."),
    Choice::new("large", "Many."),
]);

pub const PREFERENCES: &[Key] = &[
    text("$schema", "A JSON Schema for editors.").advisory(),
    text("model", "The model that sessions start with."),
    strings("fallbackModel", "Models to try when that one is unavailable."),
    strings("availableModels", "The only models that can be chosen."),
    flag("enforceAvailableModels", "Holds the default model to that list too."),
    Key::new("modelOverrides", ANY_MAP, "A provider's own id for each model."),
    text("advisorModel", "The model behind the advisor tool."),
    Key::new("effortLevel", Shape::Suggested(&["low", "medium", "high", "xhigh"]), "How hard the model thinks."),
    flag("alwaysThinkingEnabled", "Lets the model think before it answers."),
    flag("showThinkingSummaries", "Shows what it thought."),
    flag("fastMode", "Pays for faster answers."),
    flag("fastModePerSessionOptIn", "Starts each session with that off."),
    flag("switchModelsOnFlag", "Changes model when a request is flagged."),
    note("ultracode", "Starts sessions with workflows at full effort."),
    flag("workflowKeywordTriggerEnabled", "Starts a workflow on its keyword."),
    Key::new("workflowSizeGuideline", Shape::Choice(&SIZES), "How many agents a workflow aims for."),
    text("language", "The language of answers."),
    text("outputStyle", "The style of answers, by name."),
    strings("claudeMdExcludes", "Instruction files that are not loaded."),
    flag("autoCompactEnabled", "Summarises the conversation when the context is full."),
    note("autoCompactWindow", "The number of tokens at which it does so."),
    flag("autoMemoryEnabled", "Lets the model keep notes between sessions."),
    text("autoMemoryDirectory", "Where it keeps them."),
    text("plansDirectory", "Where plans are written."),
    flag("fileCheckpointingEnabled", "Keeps a copy of each file before an edit."),
    number("skillListingBudgetFraction", "The share of the context that the list of skills may take."),
    number("skillListingMaxDescChars", "How much of each description that list shows."),
    Key::new("cleanupPeriodDays", Shape::Count, "How many days transcripts are kept."),
    Key::new("attribution", Shape::Either(&BOOL, &Shape::Record(&ATTRIBUTION)), "How commits credit the model."),
    flag("includeCoAuthoredBy", "The older form of `attribution`."),
    flag("includeGitInstructions", "Tells the model how to commit, and the repository's status."),
    text("prUrlTemplate", "Where links to pull requests lead."),
    Key::new("worktree", Shape::Record(&WORKTREE), "How Git worktrees are made."),
    Key::new("teammateMode", Shape::Suggested(&["in-process", "auto", "tmux", "iterm2"]), "Where teammates are shown."),
    Key::new("defaultShell", Shape::Choice(&SHELLS), "The shell for commands that the user types."),
    flag("respondToBashCommands", "Lets the model answer after such a command."),
    flag("respectGitignore", "Leaves ignored files out of the `@` picker."),
    note("forceLoginMethod", "The only kind of account that may log in."),
    Key::new("forceLoginOrgUUID", Shape::Either(&Shape::Text, &STRINGS), "The only organisations that may log in."),
    Key::new("autoUpdatesChannel", Shape::Choice(&CHANNELS), "Which releases are installed."),
    text("minimumVersion", "The oldest version that an update may install."),
    Key::new("disableDeepLinkRegistration", DISABLE, "Registers no handler for links."),
    flag("disableAgentView", "Switches background agents off."),
    flag("disableArtifact", "Takes the Artifact tool away."),
    Key::new("remote", ANY_MAP, "Defaults for cloud sessions."),
    number("feedbackSurveyRate", "How often the survey appears."),
    strings("companyAnnouncements", "Messages that are shown at start."),
    note("theme", "The colours of the interface."),
    Key::new("tui", Shape::Choice(&RENDERERS), "How the interface is drawn."),
    Key::new("viewMode", Shape::Suggested(&["default", "verbose", "focus"]), "How much of the transcript is shown."),
    flag("verbose", "Shows each tool's whole output."),
    Key::new("editorMode", Shape::Suggested(&["normal", "vim"]), "The keys for editing the prompt."),
    Key::new("keybindingFlavor", Shape::Suggested(&["classic", "readline"]), "How words are deleted in it."),
    flag("promptSuggestionEnabled", "Suggests the next prompt."),
    flag("emojiCompletionEnabled", "Completes emoji."),
    flag("spinnerTipsEnabled", "Shows tips while the model works."),
    note("spinnerTipsOverride", "Your own tips."),
    Key::new("spinnerVerbs", Shape::Record(&VERBS), "The words that are shown while the model works."),
    flag("showTurnDuration", "Shows how long each turn took."),
    flag("showClearContextOnPlanAccept", "Offers to clear the context when a plan is accepted."),
    flag("awaySummaryEnabled", "Sums the session up after a break."),
    flag("syntaxHighlightingDisabled", "Shows code without colours."),
    flag("prefersReducedMotion", "Shows fewer animations."),
    flag("axScreenReader", "Writes for screen readers."),
    flag("autoScrollEnabled", "Follows new output."),
    flag("wheelScrollAccelerationEnabled", "Scrolls faster as the wheel turns faster."),
    flag("terminalProgressBarEnabled", "Reports progress to the terminal."),
    flag("terminalTitleFromRename", "Names the terminal's tab after the session."),
    Key::new("voice", ANY_MAP, "Dictation."),
    flag("voiceEnabled", "The older form of `voice`."),
    note("preferredNotifChannel", "How the terminal notifies the user."),
    flag("agentPushNotifEnabled", "Lets the model notify the user's phone."),
    flag("inputNeededNotifEnabled", "Notifies the user's phone when a question waits."),
];
