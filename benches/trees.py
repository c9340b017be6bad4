"""The generated projects, each written once and then reused."""

import json
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import agents

AGENT_BYTES = 2_000
AGENTS_PER_PLUGIN = 20
AGENTS_PER_FAULT = 20
AGENTS_FOLDER = ".claude/agents"
SETTINGS = ".claude/settings.json"
# No other rule covers it, and the policy rules it out.
WIDENING = "Bash(git push *)"
POLICY = f"version: 1\npolicy:\n  - call: {WIDENING}\n    at_most: ask\n"

Files = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Tree:
    root: Path
    agents: int

    @property
    def faults(self) -> int:
        return len(range(0, self.agents, AGENTS_PER_FAULT))


def agent_files(folder: str, numbers: range, size: int = AGENT_BYTES) -> Files:
    for number in numbers:
        text = agents.agent(number, size, is_faulty=number % AGENTS_PER_FAULT == 0)
        yield f"{folder}/{agents.name(number)}.md", text


def plugin_files(count: int) -> Files:
    for first in range(0, count, AGENTS_PER_PLUGIN):
        name = f"team-{first // AGENTS_PER_PLUGIN}"
        manifest = {"name": name, "version": "1.0.0", "description": f"The agents of {name}"}
        yield f"plugins/{name}/.claude-plugin/plugin.json", json.dumps(manifest)
        yield from agent_files(f"plugins/{name}/agents", range(first, first + AGENTS_PER_PLUGIN))


def other_files(count: int) -> Files:
    """Sources, twenty to a folder, in folders that neither tool prunes by name."""
    extensions = ["ts", "tsx", "py", "rs", "go", "css", "html", "sql", "png", "txt"]
    for number in range(count):
        folder = f"packages/package-{number // 1000}/src/module-{number // 20 % 50}"
        yield f"{folder}/file-{number % 20}.{extensions[number % len(extensions)]}", ""


def settings_file(rules: int, also_allowed: list[str]) -> tuple[str, str]:
    """Of every ten rules, seven allow a command, one asks about one, and two deny something."""
    lists: dict[str, list[str]] = {"allow": list(also_allowed), "ask": [], "deny": []}
    for number in range(rules):
        area = agents.AREAS[number % len(agents.AREAS)]
        match number % 10:
            case 7:
                lists["ask"].append(f"Bash(deploy-{area} stage-{number} *)")
            case 8:
                lists["deny"].append(f"Bash(drop-{area} table-{number} *)")
            case 9:
                lists["deny"].append(f"Read(./secrets/{area}-{number}/**)")
            case _:
                lists["allow"].append(f"Bash(npm run {area}-{number} *)")
    return SETTINGS, json.dumps({"permissions": lists}, indent=2)


def unmatched_rules(count: int) -> Files:
    for number in range(count):
        text = f'---\npaths: ["**/area-{number}/**/*.kt"]\n---\n\n# Area {number}\n\nBe brief.\n'
        yield f".claude/rules/area-{number}.md", text


def near_misses(count: int) -> Files:
    """Guides, and a link to each with a slip in its name."""
    paths = [f"docs/part-{number // 100}/handbook-{number}" for number in range(count)]
    yield from ((f"{path}.md", "Notes.\n") for path in paths)
    links = [f"- See [the guide]({path.replace('handbook', 'hnadbook')}.md).\n" for path in paths]
    yield "CLAUDE.md", "# Guides\n\n" + "".join(links)


def git(root: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    command = ["git", *identity, "-c", "gc.auto=0", *arguments]
    subprocess.run(command, cwd=root, env={"PATH": "/usr/bin:/bin"}, check=True)


@dataclass(frozen=True)
class Trees:
    folder: Path

    def in_plugins(self, count: int) -> Tree:
        return self._written(f"plugins-{count}", count, plugin_files(count))

    def in_one_folder(self, count: int) -> Tree:
        return self._written(f"folder-{count}", count, agent_files(AGENTS_FOLDER, range(count)))

    def among_other_files(self, count: int, others: int) -> Tree:
        files = chain(agent_files(AGENTS_FOLDER, range(count)), other_files(others))
        return self._written(f"others-{count}-{others}", count, files)

    def with_unmatched_rules(self, rules: int, others: int) -> Tree:
        files = chain(unmatched_rules(rules), other_files(others))
        return self._written(f"unmatched-{rules}-{others}", 0, files)

    def with_dead_links(self, count: int) -> Tree:
        return self._written(f"dead-links-{count}", 0, near_misses(count))

    def with_brackets(self, size: int) -> Tree:
        """The agents make the report long enough to measure memory by."""
        files = chain([("CLAUDE.md", "[" * size)], agent_files(AGENTS_FOLDER, range(200)))
        return self._written(f"brackets-{size}", 200, files)

    def with_settings(self, count: int, rules: int) -> Tree:
        files = chain([settings_file(rules, [])], agent_files(AGENTS_FOLDER, range(count)))
        return self._written(f"settings-{count}-{rules}", count, files)

    def widened(self, count: int, rules: int) -> Tree:
        """Like `with_settings`, but one more rule violates a policy."""
        settings = [settings_file(rules, [WIDENING]), (".agentmd.yaml", POLICY)]
        files = chain(settings, agent_files(AGENTS_FOLDER, range(count)))
        return self._written(f"widened-{count}-{rules}", count, files)

    def with_one_change(self, count: int) -> Tree:
        """A repository in which one agent has gained a tool since the last commit."""
        tree = self._written(f"repository-{count}", count, plugin_files(count))
        if not (tree.root / ".git").exists():
            git(tree.root, "init", "--quiet")
            git(tree.root, "add", ".")
            git(tree.root, "commit", "--quiet", "--message", "Add the agents")
            changed = tree.root / f"plugins/team-0/agents/{agents.name(1)}.md"
            changed.write_text(changed.read_text().replace("tools: ", "tools: WebSearch, ", 1))
        return tree

    def for_editing(self, size: int, siblings: int) -> tuple[Tree, Path]:
        """Also gives the agent to edit, which has the planted fault."""
        [edited] = agent_files(AGENTS_FOLDER, range(1), size)
        files = chain([edited], agent_files(AGENTS_FOLDER, range(1, siblings + 1)))
        tree = self._written(f"edit-{size}-{siblings}", siblings + 1, files)
        return tree, tree.root / edited[0]

    def _written(self, name: str, count: int, files: Files) -> Tree:
        root, unfinished = self.folder / name, self.folder / f"{name}.unfinished"
        if not root.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            for path, text in chain(((path, "Notes.\n") for path in agents.PATHS), files):
                (unfinished / path).parent.mkdir(parents=True, exist_ok=True)
                (unfinished / path).write_text(text)
            unfinished.rename(root)
        return Tree(root, count)
