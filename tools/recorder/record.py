"""Run one runtime's probes and calls, and report what differs."""

from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TypeVar

from compare import Agentmd, changes
from context import Layout, arrived, differences, laid_out, predicted, read_layouts, write_layouts
from install import installed_version
from probes import Probe, read_recording, write_recording
from runtime import Decide, Observer, Runtime
from sandbox import RecorderError
from trees import Call, Tree, read_trees, write_trees

AGREES, DIFFERS, FAILED = 0, 1, 2
# Below the others, so that it never becomes the exit status.
SKIPPED = -1
Line = TypeVar("Line", Probe, Tree, Layout)


@dataclass(frozen=True)
class Recorder:
    agentmd: Agentmd
    recordings: Path
    only: str
    write: bool

    def probe_file(self, runtime: Runtime) -> Path:
        return self.recordings / f"{runtime.name}.jsonl"

    def tree_file(self, runtime: Runtime) -> Path:
        return self.recordings / f"decisions/{runtime.name}.jsonl"

    def layout_file(self, runtime: Runtime) -> Path:
        return self.recordings / f"context/{runtime.name}.jsonl"

    def chosen(self, lines: list[Line]) -> list[Line]:
        return [line for line in lines if fnmatchcase(line.id, self.only)]

    def probes(self, runtime: Runtime) -> list[Probe]:
        return read_recording(self.probe_file(runtime)) if runtime.observer else []

    def has_work(self, runtime: Runtime) -> bool:
        trees = read_trees(self.tree_file(runtime))
        layouts = read_layouts(self.layout_file(runtime))
        return bool(self.chosen(self.probes(runtime)) or self.chosen(trees) or self.chosen(layouts))

    def record(self, runtime: Runtime, node_modules: Path) -> int:
        """Return the exit status for this runtime."""
        label = f"{runtime.name} {installed_version(runtime, node_modules)}"
        return max(
            self.record_probes(runtime, node_modules, label),
            self.record_decisions(runtime, node_modules, label),
            self.record_context(runtime, node_modules, label),
        )

    def record_probes(self, runtime: Runtime, node_modules: Path, label: str) -> int:
        probes = self.probes(runtime)
        if not runtime.observer or not self.chosen(probes):
            return AGREES
        with runtime.observer(node_modules) as observer:
            outcomes = Counter(self.run_probe(observer, p, label) for p in self.chosen(probes))
            if self.write:
                write_recording(self.probe_file(runtime), probes)
            vocabulary = observer.vocabulary()
        stale = list(self.agentmd.stale_names(vocabulary))
        report(vocabulary.profile, stale)
        report(label, [f"{summary(outcomes, 'probes')}; {len(stale)} stale names"])
        return max(*outcomes, DIFFERS if stale else AGREES)

    def record_decisions(self, runtime: Runtime, node_modules: Path, label: str) -> int:
        trees = read_trees(self.tree_file(runtime))
        if not runtime.decider or not self.chosen(trees):
            return AGREES
        outcomes: Counter[int] = Counter()
        for tree in self.chosen(trees):
            try:
                with runtime.decider(node_modules, tree) as decide:
                    statuses = [self.run_call(runtime, tree, call, decide) for call in tree.calls]
            except (RecorderError, OSError) as error:
                report(tree.id, [f"not observed: {error}"])
                statuses = [FAILED] * len(tree.calls)
            outcomes.update(statuses)
            if self.write and {FAILED, SKIPPED}.isdisjoint(statuses):
                tree.runtime = label
        if self.write:
            write_trees(self.tree_file(runtime), trees)
        report(label, [summary(outcomes, "decisions")])
        return max([AGREES, *outcomes])

    def record_context(self, runtime: Runtime, node_modules: Path, label: str) -> int:
        layouts = read_layouts(self.layout_file(runtime))
        if not self.chosen(layouts):
            return AGREES
        outcomes: Counter[int] = Counter()
        for layout in self.chosen(layouts):
            status = self.run_layout(runtime, node_modules, layout)
            outcomes[status] += 1
            if self.write and status != FAILED:
                layout.runtime = label
        if self.write:
            write_layouts(self.layout_file(runtime), layouts)
        report(label, [summary(outcomes, "layouts")])
        return max(outcomes)

    def run_layout(self, runtime: Runtime, node_modules: Path, layout: Layout) -> int:
        question = ["context", "--runtime", runtime.id, "--cwd", layout.cwd]
        if layout.file:
            question.append(layout.file)
        try:
            with laid_out(layout) as visit:
                answer = self.agentmd.run(visit.root, *question, "--home", str(visit.box.home))
                expected = predicted(layout, visit, answer)
                observed = arrived(layout, runtime.visitor(node_modules, visit))
        except (RecorderError, OSError) as error:
            report(layout.id, [f"not observed: {error}"])
            return FAILED
        wrong = differences(observed, expected, "agentmd")
        is_recorded = bool(layout.loaded or layout.not_loaded)
        changed = differences(observed, set(layout.loaded), "the recording") if is_recorded else []
        report(layout.id, wrong + changed)
        if self.write:
            layout.loaded = sorted(observed)
            layout.not_loaded = sorted(layout.markers().keys() - observed)
        return DIFFERS if wrong or (changed and not self.write) else AGREES

    def run_call(self, runtime: Runtime, tree: Tree, call: Call, decide: Decide) -> int:
        subject = f"{tree.id}: {call}"
        try:
            observed = decide(call)
        except (RecorderError, OSError) as error:
            report(subject, [f"not observed: {error}"])
            return FAILED
        if observed is None:
            return SKIPPED
        predicted = self.agentmd.decision(runtime, tree, call)
        differs, has_changed = predicted != observed, call.decision != observed
        if differs:
            report(subject, [f"runtime {observed}, agentmd {predicted}"])
        if has_changed and call.decision:
            report(subject, [f"runtime {observed}, recording {call.decision}"])
        if self.write:
            call.decision = observed
        return DIFFERS if differs or (has_changed and not self.write) else AGREES

    def run_probe(self, observer: Observer, probe: Probe, label: str) -> int:
        try:
            observed = observer.observe(probe)
        except (RecorderError, OSError) as error:
            report(probe.id, [f"not observed: {error}"])
            return FAILED
        differences = list(self.agentmd.differences(probe, observed))
        changed = list(changes(probe.expect, observed))
        report(probe.id, differences + changed)
        if self.write:
            probe.runtime, probe.expect = label, observed
        return DIFFERS if differences or (changed and not self.write) else AGREES


def summary(outcomes: Counter[int], noun: str) -> str:
    return (
        f"{outcomes[AGREES]} of {outcomes.total()} {noun} agree,"
        f" {outcomes[DIFFERS]} differ, {outcomes[FAILED]} not observed, {outcomes[SKIPPED]} skipped"
    )


def report(subject: str, lines: list[str]) -> None:
    for line in lines:
        print(f"{subject}: {line}", flush=True)
