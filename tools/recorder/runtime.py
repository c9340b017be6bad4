"""What the recorder needs from each runtime's module."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from context import Visitor
from probes import Json, Probe
from trees import Call, Tree

# Makes one call in a tree, and returns the decision. None if the recorder cannot make such a call.
Decide = Callable[[Call], str | None]


@dataclass(frozen=True)
class Vocabulary:
    """The names that a runtime offers to an agent of one profile."""

    profile: str
    tools: set[str]
    model_aliases: set[str] = field(default_factory=set)


class Observer(Protocol):
    def observe(self, probe: Probe) -> Json:
        """Run the probe and return what happened, in the shape of `expect`."""

    def vocabulary(self) -> Vocabulary: ...


@dataclass(frozen=True)
class Runtime:
    name: str
    # As `agentmd can --runtime` takes it.
    id: str
    npm_package: str
    default_version: str
    # All three take the `node_modules` folder that holds the package.
    observer: Callable[[Path], AbstractContextManager[Observer]] | None
    decider: Callable[[Path, Tree], AbstractContextManager[Decide]] | None
    visitor: Visitor


def capabilities(offered: Collection[str], classes: Mapping[str, set[str]]) -> dict[str, bool]:
    """For each class of tools, whether the model was offered one of them."""
    return {name: not tools.isdisjoint(offered) for name, tools in classes.items()}
