"""The runtimes that the recorder can start, at the versions that were recorded."""

import claude_code
import claude_code_decisions
import codex_decisions
import context_visitors
import copilot_cli
import gemini_cli
import gemini_cli_decisions
import opencode
import opencode_decisions
from runtime import Runtime

RUNTIMES = {
    runtime.name: runtime
    for runtime in [
        Runtime(
            name="claude-code",
            id="claude",
            npm_package="@anthropic-ai/claude-code",
            default_version="2.1.358",
            observer=claude_code.observer,
            decider=claude_code_decisions.decider,
            visitor=context_visitors.claude,
        ),
        Runtime(
            name="opencode",
            id="opencode",
            npm_package="opencode-ai",
            default_version="1.19.5",
            observer=opencode.observer,
            decider=opencode_decisions.decider,
            visitor=context_visitors.open_code,
        ),
        Runtime(
            name="gemini-cli",
            id="gemini",
            npm_package="@google/gemini-cli",
            default_version="0.61.0",
            observer=gemini_cli.observer,
            decider=gemini_cli_decisions.decider,
            visitor=context_visitors.gemini,
        ),
        Runtime(
            name="codex",
            id="codex",
            npm_package="@openai/codex",
            default_version="0.177.3",
            observer=None,
            decider=codex_decisions.decider,
            visitor=context_visitors.codex,
        ),
        Runtime(
            name="copilot-cli",
            id="copilot",
            npm_package="@github/copilot",
            default_version="1.0.102",
            observer=copilot_cli.observer,
            decider=None,
            visitor=context_visitors.copilot,
        ),
    ]
}
