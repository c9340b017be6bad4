"""Rows of figures, their verdicts, and how they are printed."""

from dataclasses import dataclass

HEADINGS = ("Work", "agentmd", "agnix", "Ratio", "Target", "Result")
NOT_MEASURED = "not measured"


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    is_met: bool | None = None

    def cells(self) -> tuple[str, ...]:
        result = {True: "met", False: "MISSED", None: ""}[self.is_met]
        return (self.work, self.ours, self.peer, self.ratio, self.target, result)


def figure(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:#.3g} {unit}"


def against_peer(work: str, unit: str, ours: float, peer: float | None, target: float = 0) -> Row:
    """With a target, the peer must take at least that many times as much."""
    wanted = {0.0: "", 1.0: "no more"}.get(target, f"{target:g}x less")
    if peer is None:
        return Row(work, figure(ours, unit), NOT_MEASURED, target=wanted)
    ratio = peer / ours
    is_met = ratio >= target if target else None
    comparison = f"{ratio:.2f}x less" if ratio >= 1 else f"{1 / ratio:.2f}x more"
    return Row(work, figure(ours, unit), figure(peer, unit), comparison, wanted, is_met)


def against_itself(work: str, unit: str, ours: float, usual: float, limit: float = 0) -> Row:
    """With a limit, agentmd may take at most that many times its `usual` figure."""
    ratio = ours / usual
    comparison = f"{ratio:.2f}x {figure(usual, unit)}"
    if not limit:
        return Row(work, figure(ours, unit), ratio=comparison)
    return Row(work, figure(ours, unit), "", comparison, f"at most {limit:g}x", ratio <= limit)


def against_limit(work: str, unit: str, ours: float, limit: float) -> Row:
    return Row(work, figure(ours, unit), target=f"at most {limit:g} {unit}", is_met=ours <= limit)


def as_text(rows: list[Row]) -> str:
    lines = [HEADINGS, *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def as_markdown(rows: list[Row]) -> str:
    lines = [HEADINGS, ("---",) * len(HEADINGS), *(row.cells() for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
