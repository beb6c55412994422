"""Draws docs/peers.png from the measured rates in docs/performance.md.

Run it with `build/venv/bin/python benchmarks/draw_peers.py` whenever one of those rates changes.
"""

from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
PREFIXES = {"M": 1e6, "G": 1e9}


@dataclass(frozen=True)
class Comparison:
    work: str
    peer: str
    own_rate: float
    peer_rate: float

    @property
    def ratio(self) -> float:
        return self.own_rate / self.peer_rate


def rows_under(heading: str, page: str) -> list[list[str]]:
    """Returns the cells of the table in the section with this heading, without the table's head."""
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines[2:]]


def rate_in(text: str) -> float:
    """Reads a rate such as "376.2 MH/s" or "9.60 G keys/s"."""
    number, unit = text.split(maxsplit=1)
    return float(number) * PREFIXES[unit[0]]


def comparisons_in(page: str) -> list[Comparison]:
    """Pairs each peer with sluice's rate under CUDA for the work of the same name."""
    own = {
        row[0]: row[2] for row in rows_under("Rates", page) + rows_under("Contract addresses", page)
    }
    return [
        Comparison(work, peer.split()[0].rstrip(","), rate_in(own[work]), rate_in(rate))
        for work, peer, rate in rows_under("Peers", page)
    ]


def label_of(comparison: Comparison) -> str:
    return f"{comparison.ratio:.2f} \u00d7 {comparison.peer}"


def draw(comparisons: list[Comparison], path: Path) -> None:
    rising = sorted(comparisons, key=lambda comparison: comparison.ratio)
    labels = [label_of(comparison) for comparison in rising]
    figure = Figure(figsize=(8, 0.3 * len(rising) + 0.8), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [comparison.work for comparison in rising],
        [comparison.ratio for comparison in rising],
        color=["#2a6fb0" if comparison.ratio >= 1 else "#d9822b" for comparison in rising],
    )
    axes.bar_label(bars, labels, padding=6)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.margins(x=0.3, y=0.01)
    axes.set_xlabel("sluice's rate as a multiple of the peer's, on one H100")
    axes.spines[["top", "right"]].set_visible(False)
    # With the labels in the file, a test can tell whether the chart is up to date.
    figure.savefig(
        path, dpi=100, metadata={"Description": ", ".join(sorted(labels)), "Software": None}
    )


if __name__ == "__main__":
    draw(comparisons_in((DOCS / "performance.md").read_text(encoding="utf-8")), DOCS / "peers.png")
