"""Draws the README's chart from the tables of docs/benchmarks.md, so that the two cannot differ.

Run it as `python crates/bench/chart.py >docs/speed.svg`.
"""

from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

PAGE = Path(__file__).parents[2] / "docs/benchmarks.md"
WIDTH, LEFT, RIGHT, ROW = 760, 300, 50, 20
GOOD, WEAK = "#2b6cb0", "#c05621"

WORKLOADS = {
    "bls-g1-one-signer": "BLS in G1, one signer",
    "bls-g2-one-signer": "BLS in G2, one signer",
    "bls-g2-committees": "BLS in G2, many keys on 64 messages",
    "bls-g2-distinct": "BLS in G2, all keys and messages differ",
    "p256-one-signer": "P-256, one signer",
    "p256-fleet": "P-256, 100 signers",
    "p256-distinct": "P-256, all keys differ",
    "p384-one-signer": "P-384, one signer",
    "k1-one-signer": "secp256k1, one signer",
    "k1-distinct-hinted": "secp256k1, all keys differ, with hints",
    "k1-distinct": "secp256k1, all keys differ",
}

Row = dict[str, str]


@dataclass
class Panel:
    title: str
    colour: str
    bars: list[tuple[str, float]]


def rows(page: str, section: str) -> list[Row]:
    """The rows of a section's tables. Of columns with one name, the first counts."""
    text = page.split(f"\n## {section}\n")[1].split("\n## ")[0]
    found = []
    for table in (block for block in text.split("\n\n") if block.startswith("|")):
        header, _, *lines = (line.strip("| ").split(" | ") for line in table.strip().splitlines())
        found += [dict(reversed(list(zip(header, line, strict=True)))) for line in lines]
    return found


def panels(page: str) -> list[Panel]:
    ratios = {row["workload"]: float(row["ratio"]) for row in rows(page, "Workloads")}

    def least(section: str, column: str, value: str) -> float:
        chosen = (row for row in rows(page, section) if row[column] == value)
        return min(float(row[name]) for row in chosen for name in WORKLOADS if name in row)

    dearest = max(float(row["time over the peer's"]) for row in rows(page, "Hostile inputs"))
    weak = [
        ("A batch of one", least("Small batches", "batch", "1")),
        ("15% of the records are bad", least("Bad records", "bad", "15%")),
        ("All records are bad", least("Bad records", "bad", "100%")),
        ("Crafted to defeat the fast paths", 1 / dearest),
    ]
    return [
        Panel("Large files", GOOD, [(label, ratios[name]) for name, label in WORKLOADS.items()]),
        Panel("Weak cases, each on its worst workload", WEAK, weak),
    ]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def chart(page: str) -> str:
    drawn = panels(page)
    unit = (WIDTH - LEFT - RIGHT) / max(ratio for panel in drawn for _, ratio in panel.bars)
    shapes, y = [], 24
    for panel in drawn:
        y += ROW + 6
        shapes.append(text(10, y, panel.title, ' font-weight="bold"'))
        for label, ratio in panel.bars:
            y += ROW
            box = f'x="{LEFT}" y="{y - 12}" width="{ratio * unit:.1f}" height="15"'
            shapes += [
                text(LEFT - 8, y, label, ' text-anchor="end"'),
                f'<rect {box} fill="{panel.colour}"/>',
                text(LEFT + max(ratio, 1) * unit + 6, y, f"{ratio:.1f}"),
            ]
    title = "Times faster than blst, aws-lc or libsecp256k1, on one thread"
    height, peer = y + 40, LEFT + unit
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="13" role="img">',
        f"<title>{title}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        text(10, 22, title, ' font-size="16"'),
        *shapes,
        f'<path d="M{peer:.1f} 54V{y + 12}" stroke="black" stroke-dasharray="3 3"/>',
        text(peer, y + 28, "the library", ' text-anchor="middle"'),
        "</svg>",
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    print(chart(PAGE.read_text(encoding="utf-8")))
