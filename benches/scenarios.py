"""The work that is measured, and its targets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import sides
from checking import (
    TIME_LIMIT_SECONDS,
    Unfinished,
    check,
    megabytes_to_check,
    run,
    seconds_to_check,
    seconds_to_print,
)
from editing import Session, edit, edit_settings
from sandbox import BenchmarkError, Command
from sides import Checker
from table import Row, against_itself, against_limit, against_peer, figure
from trees import Tree, Trees

T = TypeVar("T")

# Ten times the work, and the 10% by which two runs of the same work differ.
LINEAR = 11
# Ten times this stays within the 2,000 permission entries that a file may hold.
RULES = 199
SMALL_FILE, LARGE_FILE = 5_000, 1_000_000


@dataclass(frozen=True)
class Setup:
    binary: Path
    peer_roots: list[Path]
    trees: Trees
    corpus: Path | None
    rounds: int

    @property
    def ours(self) -> Checker:
        return sides.agentmd_checker(self.binary)

    @property
    def peers(self) -> list[Checker]:
        if checkers := sides.agnix_checkers(self.peer_roots):
            return checkers
        raise BenchmarkError("no build of agnix has the checker")

    def in_turn(self, *measures: Callable[[], T]) -> list[list[T]]:
        """Each measure's results. Taking turns spreads a busy spell of the machine over all."""
        rounds = [[measure() for measure in measures] for _ in range(self.rounds)]
        return [list(results) for results in zip(*rounds, strict=True)]

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        return [median(results) for results in self.in_turn(*measures)]

    def timing(self, arguments: Command, tree: Tree, expected: str) -> Callable[[], float]:
        return partial(seconds_to_print, [self.binary, *arguments], tree.root, expected)


def corpus(setup: Setup) -> Iterator[Row]:
    if setup.corpus is None:
        yield Row("Check each repository of a corpus", "skipped: no --corpus")
        return
    repositories = sorted(path for path in setup.corpus.iterdir() if path.is_dir())

    def seconds(command: Command) -> float:
        return sum(run(command, root).cpu_seconds for root in repositories)

    def files(checker: Checker) -> int:
        return sum(check(checker, root).files for root in repositories)

    commands = [sides.GREP, setup.ours.command, *(peer.command for peer in setup.peers)]
    floor, ours, *peers = setup.medians(*(partial(seconds, command) for command in commands))
    our_files, peer_files = files(setup.ours), files(setup.peers[peers.index(min(peers))])
    if not our_files or not peer_files:
        raise BenchmarkError(f"a side checked no file in the folders of {setup.corpus}")
    work = f"Check {len(repositories)} real repositories"
    yield against_peer(f"{work}, CPU", "s", ours, min(peers), target=10)
    yield against_itself(f"{work}, CPU against `grep -r`", "s", ours, floor)
    yield Row(f"{work}, files checked", f"{our_files:,}", f"{peer_files:,}")


def seconds_if_finished(checker: Checker, tree: Tree) -> float:
    try:
        return seconds_to_check(checker, tree)
    except Unfinished:
        return float("inf")


def many_agents(setup: Setup) -> Iterator[Row]:
    spread, together = setup.trees.in_plugins(10_000), setup.trees.in_one_folder(10_000)
    ours = [partial(seconds_to_check, setup.ours, tree) for tree in (spread, together)]
    peers = [partial(seconds_to_check, peer, spread) for peer in setup.peers]
    ours_spread, ours_together, *peers_spread = setup.medians(*ours, *peers)
    # One round is enough of a run that takes the whole time limit.
    peers_together = [seconds_if_finished(peer, together) for peer in setup.peers]
    best = min(peers_spread + peers_together)
    for layout, tree, seconds in (
        ("in 500 plugins", spread, ours_spread),
        ("in one folder", together, ours_together),
    ):
        work = f"Check 10,000 agents {layout}"
        yield against_peer(f"{work}, CPU", "s", seconds, best, target=2)
        yield against_limit(f"{work}, peak memory", "MB", megabytes_to_check(setup.ours, tree), 50)
    worse = max(min(peers_spread), min(peers_together))
    shown = figure(worse, "s") if worse < float("inf") else f"unfinished in {TIME_LIMIT_SECONDS} s"
    yield Row("The same in agnix's worse layout, CPU", "", shown)


@dataclass(frozen=True)
class Editing:
    """The sessions of both servers with one file. The peer has none if it is not installed."""

    ours: list[Session]
    peer: list[Session]

    @staticmethod
    def measure(setup: Setup, size: int, siblings: int) -> "Editing":
        tree, path = setup.trees.for_editing(size, siblings)
        ours = partial(edit, sides.agentmd_server(setup.binary), tree, path)
        if peer := sides.agnix_server(setup.peer_roots):
            return Editing(*setup.in_turn(ours, partial(edit, peer, tree, path)))
        return Editing(setup.in_turn(ours)[0], [])

    def row(
        self, work: str, unit: str, samples: Callable[[Session], list[float]], target: float = 0
    ) -> Row:
        ours = [sample for session in self.ours for sample in samples(session)]
        peer = [sample for session in self.peer for sample in samples(session)]
        return against_peer(work, unit, median(ours), median(peer) if peer else None, target)


def small_file(setup: Setup) -> Iterator[Row]:
    editing = Editing.measure(setup, SMALL_FILE, siblings=0)
    yield editing.row("Keystroke in frontmatter, 5 kB", "ms", lambda it: it.in_description, 3)
    yield editing.row("Keystroke in the body, 5 kB", "ms", lambda it: it.in_body)
    yield editing.row("First diagnostics, 5 kB", "ms", lambda it: [it.first_diagnostics])


def siblings(setup: Setup) -> Iterator[Row]:
    editing = Editing.measure(setup, SMALL_FILE, siblings=1_000)
    work = "Keystroke in frontmatter, 1,000 siblings"
    yield editing.row(work, "ms", lambda it: it.in_description, 30)
    yield editing.row("Server's peak memory, 1,000 siblings", "MB", lambda it: [it.megabytes], 2)


def large_file(setup: Setup) -> Iterator[Row]:
    editing = Editing.measure(setup, LARGE_FILE, siblings=0)
    yield editing.row("Keystroke in frontmatter, 1 MB", "ms", lambda it: it.in_description, 8)
    yield editing.row("Keystroke in the body, 1 MB", "ms", lambda it: it.in_body, 1)
    yield editing.row("First diagnostics, 1 MB", "ms", lambda it: [it.first_diagnostics], 1)


def settings(setup: Setup) -> Iterator[Row]:
    server = sides.agentmd_server(setup.binary)
    alone, path = setup.trees.for_editing(SMALL_FILE, siblings=0)
    inherited = setup.trees.with_settings(1_000, rules=50)
    in_agent, in_settings = setup.medians(
        lambda: median(edit(server, alone, path).in_description),
        lambda: median(edit_settings(server, inherited)),
    )
    work = "Keystroke in settings that 1,000 agents inherit, against one in 5 kB"
    yield against_itself(work, "ms", in_settings, in_agent, limit=3)


def diff(setup: Setup) -> Iterator[Row]:
    tree = setup.trees.with_one_change(10_000)
    for name in ("text", "json"):
        checking, comparing = setup.medians(
            setup.timing(["check", "--format", name], tree, "team-0"),
            setup.timing(["diff", "HEAD", "--format", name], tree, "WebSearch"),
        )
        work = f"`diff` of one file among 10,000 agents as {name}, CPU against `check`"
        yield against_itself(work, "s", comparing, checking, limit=1.3)


def growth(setup: Setup) -> Iterator[Row]:
    def can(agents: int, rules: int) -> Callable[[], float]:
        tree = setup.trees.with_settings(agents, rules)
        return setup.timing(["can", "Bash(npm run billing-0)"], tree, "settings.json")

    def compare(agents: int, rules: int) -> Callable[[], float]:
        base, head = setup.trees.with_settings(agents, rules), setup.trees.widened(agents, rules)
        return setup.timing(["compare", base.root, head.root], head, "git push")

    def policy(agents: int, rules: int) -> Callable[[], float]:
        return setup.timing(["check"], setup.trees.widened(agents, rules), "policy-violated")

    for name, timing in (("`can`", can), ("`compare`", compare), ("`check` with a policy", policy)):
        usual, more_rules, more_agents = setup.medians(
            timing(1_000, RULES), timing(1_000, 10 * RULES), timing(10_000, RULES)
        )
        yield against_itself(f"{name}, ten times the rules, CPU", "s", more_rules, usual)
        work = f"{name}, 10,000 agents against 1,000, CPU"
        yield against_itself(work, "s", more_agents, usual, LINEAR)


def awkward(setup: Setup) -> Iterator[Row]:
    trees = setup.trees
    plain, unmatched, dead_links = setup.medians(
        partial(seconds_to_check, setup.ours, trees.among_other_files(20, 200_000)),
        setup.timing(["check", "--verbose"], trees.with_unmatched_rules(20, 200_000), "area-19"),
        setup.timing(["check", "--format", "json"], trees.with_dead_links(10_000), "hnadbook"),
    )
    yield Row("Check 20 agents among 200,000 other files, CPU", figure(plain, "s"))
    work = "Check 20 rules whose globs match none of those files, CPU"
    yield against_itself(work, "s", unmatched, plain)
    yield Row("Check 10,000 dead links with near misses, CPU", figure(dead_links, "s"))
    megabytes = megabytes_to_check(setup.ours, trees.with_brackets(8_000_000))
    yield against_limit("Check 8 MB of `[`, peak memory", "MB", megabytes, 500)


SCENARIOS: dict[str, Callable[[Setup], Iterator[Row]]] = {
    "corpus": corpus,
    "agents": many_agents,
    "small-file": small_file,
    "siblings": siblings,
    "large-file": large_file,
    "settings": settings,
    "diff": diff,
    "growth": growth,
    "awkward": awkward,
}
