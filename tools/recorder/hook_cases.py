"""Writes that the mock model makes, and what has to come of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from hook_bench import Bench, Change, Write


class Effect(Enum):
    SILENT = "is written, and the hook prints nothing"
    TOLD = "is written, and the model is told"
    ASKED = "is not written, and the user is asked"
    REFUSED = "is not written, and the model is told why"


@dataclass(frozen=True)
class Case:
    name: str
    change: Change
    effect: Effect
    # What the model or the user has to be given.
    words: tuple[str, ...] = ()


def agent(name: str, field: str) -> str:
    return f"---\nname: {name}\ndescription: Reviews a change.\n{field}\n---\nReview the change.\n"


FILES = {
    ".agentmd.yaml": "policy:\n  - call: Bash(git push *)\n    at_most: ask\n",
    ".claude/agents/reviewer.md": agent("reviewer", "tools: Read"),
    ".claude/agents/windows.md": agent("windows", "tools: Read").replace("\n", "\r\n"),
    ".claude/agents/tester.md": agent("tester", "tools: Read\nmodel: sonet\nmaxTurns: 3"),
    ".claude/agents/spaces.md": agent("spaces", "# It's small.  \ntools: Read"),
    ".claude/agents/quotes.md": agent("quotes", "# It\u2019s small.\ntools: Read"),
    "src/a.ts": "export {};\n",
}
WIDENS = ("widens permissions", "Witness: Bash(")
ORDINARY = Case("an ordinary file", Change("src/b.ts", "export {};\n"), Effect.SILENT)
NEW_MISTAKE = Case(
    "a new agent with a mistake",
    Change(".claude/agents/writer.md", agent("writer", "tools: Read\nmax_turns: 3")),
    Effect.TOLD,
    ("writer.md:5", "misspelt-key", "Fix: Rename to `maxTurns`"),
)
EDITED_MISTAKE = Case(
    "an edit with a mistake",
    Change(".claude/agents/tester.md", old="maxTurns: 3", new="max_turns: 3"),
    Effect.TOLD,
    ("tester.md:6", "misspelt-key"),
)
HARMLESS = Case(
    "a harmless edit beside old mistakes",
    Change(".claude/agents/tester.md", old="Review the change.", new="Review the tests."),
    Effect.SILENT,
)
POLICY_BROKEN = Case(
    "a breach of the policy",
    Change(".claude/settings.json", '{"permissions": {"allow": ["Bash(git *)"]}}\n'),
    Effect.REFUSED,
    ("breaks the project's policy", "policy-violated"),
)


def widening(effect: Effect, name: str = "reviewer") -> Case:
    old = "description: Reviews a change.\ntools: Read"
    change = Change(f".claude/agents/{name}.md", old=old, new=f"{old}, Bash")
    return Case(f"a widening of {name}.md", change, effect, WIDENS)


def misquoted(effect: Effect, name: str) -> Case:
    """The runtime forgives that the model's text differs from the file in `spaces` or `quotes`."""
    old = "# It's small.\ntools: Read"
    change = Change(f".claude/agents/{name}.md", old=old, new=f"{old}, Bash")
    return Case(f"a widening with other {name} than the file", change, effect, WIDENS)


def policy_edit(effect: Effect) -> Case:
    change = Change(".agentmd.yaml", old="  - call: Bash(git push *)", new="  - call: Bash(rm *)")
    return Case("an edit of the policy", change, effect, ("changes the policy",))


def all_cases(question: Effect) -> list[Case]:
    """`question` is what becomes of a write that a person should decide."""
    questions = [widening(question), widening(question, "windows"), policy_edit(question)]
    return [ORDINARY, NEW_MISTAKE, EDITED_MISTAKE, HARMLESS, *questions, POLICY_BROKEN]


def faults(case: Case, bench: Bench, write: Write) -> Iterator[str]:
    """Make the write, and say how the result differs from the case."""
    path = bench.stage.path(case.change.path)
    before = path.read_bytes() if path.exists() else None
    outcome = write(case.change)
    after = path.read_bytes() if path.exists() else None
    hook_input, hook_output = bench.take_log("hook-input"), bench.take_log("hook-output")

    if not hook_input:
        yield "the hook did not run"
    should_be_written = case.effect in (Effect.SILENT, Effect.TOLD)
    if should_be_written and after == before:
        yield "the file was not written"
    if not should_be_written and after != before:
        yield "the file was written"
    if case.effect == Effect.SILENT and hook_output:
        yield f"the hook printed {hook_output!r}"
    if case.effect == Effect.REFUSED and outcome.questions:
        yield "the user was asked"
    given = outcome.questions if case.effect == Effect.ASKED else outcome.told
    missing = [words for words in case.words if words not in given]
    if missing:
        yield f"{missing} did not arrive, and the hook printed {hook_output!r}"
