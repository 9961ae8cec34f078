import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_chart_shows_the_figures_of_the_benchmarks() -> None:
    drawn = subprocess.check_output([sys.executable, ROOT / "crates/bench/chart.py"])
    assert drawn == (ROOT / "docs/speed.svg").read_bytes(), "draw it again, as chart.py says"
