//! What people, and other runtimes, call the same setting. Case and separators do not matter.

use crate::text::spelling::{fold, folds_to};

type Names = &'static [&'static str];

pub const NAME: Names = &["agent-name", "agent-type", "skill-name"];
pub const DESCRIPTION: Names = &["summary", "about", "purpose", "when-to-use"];
pub const MODEL: Names = &["model-name", "model-id", "llm", "default-model"];
pub const EFFORT: Names = &["effort", "reasoning-effort", "effort-level", "thinking-effort", "thinking-level"];

pub const ALLOWED_TOOLS: Names = &[
    "tools",
    "allowed-tools",
    "allow-tools",
    "tools-allowed",
    "enabled-tools",
    "available-tools",
    "permitted-tools",
    "include-tools",
    "only-tools",
    "tool-list",
    "tool-access",
    "tool-allowlist",
    "tool-whitelist",
    "allowlist",
    "whitelist",
    "allowed",
    "allow",
];

pub const DENIED_TOOLS: Names = &[
    "disallowed-tools",
    "disallow-tools",
    "denied-tools",
    "deny-tools",
    "tools-denied",
    "blocked-tools",
    "block-tools",
    "exclude-tools",
    "excluded-tools",
    "forbidden-tools",
    "prohibited-tools",
    "disabled-tools",
    "disable-tools",
    "banned-tools",
    "not-allowed-tools",
    "unallowed-tools",
    "tool-denylist",
    "tool-blacklist",
    "denylist",
    "blacklist",
    "blocklist",
    "deny",
];

pub const APPROVAL: Names = &[
    "permission-mode",
    "command-execution-policy",
    "approval-mode",
    "approval-policy",
    "permission-level",
    "permission-policy",
    "default-mode",
    "shell-policy",
];

pub const MCP_SERVERS: Names = &["mcp-servers", "mcp", "mcp-config"];
pub const INHERIT_MCP: Names = &[
    "inherit-mcp-servers",
    "inherit-mcp-tools",
    "mcp-inherit",
    "use-mcp",
    "allow-mcp",
    "enable-mcp",
    "enable-mcp-tools",
];
pub const TURNS: Names = &["max-turns", "max-steps", "max-iterations", "turn-limit", "steps"];
pub const HIDDEN: Names = &["hide", "is-hidden", "invisible"];
pub const MAIN_AGENT: Names = &["is-main-agent", "primary", "primary-agent"];
pub const SUBAGENT: Names = &["is-subagent"];
pub const BACKGROUND: Names = &["background", "is-background", "run-in-background"];
pub const MANUAL_ONLY: Names = &["disable-auto-invocation", "no-model-invocation", "manual-only", "user-only"];
pub const USER_INVOCABLE: Names = &["user-callable", "user-invokable"];
pub const GLOBS: Names =
    &["paths", "globs", "apply-to", "applies-to", "file-match-pattern", "file-patterns", "patterns", "files"];
pub const TRIGGER: Names = &["trigger", "inclusion", "activation"];

/// Keys that authors add for themselves. They are never typos, whatever they resemble.
pub const NOTES: Names = &[
    "memo", "owner", "version", "note", "notes", "author", "authors", "tags", "category", "hint", "id", "title",
    "type", "role", "scope", "priority", "team", "status", "origin", "license", "metadata", "comment",
];

/// Whether a key only says something about its map, so that nothing is lost if it is ignored.
pub fn is_annotation(name: &str) -> bool {
    let name = fold(name);
    matches!(name.as_str(), "name" | "description") || NOTES.contains(&name.as_str())
}

/// Whether a key's name says that it limits what an agent may do.
pub fn restricts(name: &str) -> bool {
    const OTHERS: Names =
        &["read-only", "permission", "permissions", "sandbox-mode", "inherit-mcp", "enable-write-tools"];
    let name = fold(name);
    let is_plain_word = |known: &str| matches!(known, "allow" | "allowed" | "default-mode");
    [ALLOWED_TOOLS, DENIED_TOOLS, APPROVAL, OTHERS]
        .into_iter()
        .flatten()
        .any(|known| folds_to(known, &name) && !is_plain_word(known))
}

/// Whether `name: value` is some runtime's way of saying that a rule does not always apply.
pub fn limits_scope(name: &str, value: &str) -> bool {
    match fold(name).as_str() {
        "alwaysapply" => value == "false",
        "trigger" => matches!(value, "glob" | "model_decision" | "manual"),
        "inclusion" => matches!(value, "fileMatch" | "manual" | "auto"),
        _ => false,
    }
}
