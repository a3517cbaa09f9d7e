# SPDX-License-Identifier: GPL-2.0-only
"""Judge benchmark rows by tests/bench/targets.tsv, which explains its own columns."""

from collections.abc import Sequence
from typing import NamedTuple

from . import host

TABLE = host.ROOT / "tests/bench/targets.tsv"
COUNTED = "counted"


class Row(NamedTuple):
    case: str
    setting: str                    # a kernel, or a setting of the native benchmark
    unit: str
    value: float
    baseline: str = "-"
    baseline_value: float | None = None
    spread: str = "-"               # of the ratio; only native times have one

    @property
    def is_native(self) -> bool:
        return self.spread != "-"

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline_value if self.baseline_value else None


class Target(NamedTuple):
    case: str
    setting: str
    measure: str
    limit: float

    def applies_to(self, row: Row) -> bool:
        return self.case == row.case and self.setting in (
            row.setting, "" if row.is_native else COUNTED)

    def get_figure(self, row: Row, rows: Sequence[Row]) -> float | None:
        """Return what the limit is for, or None if the rows do not have it."""
        if self.measure == "value":
            return row.value
        if self.measure == "ratio":
            return row.ratio
        other = (self.measure.removeprefix("over "), row.setting)
        return next((row.value - r.value for r in rows if (r.case, r.setting) == other), None)

    def is_met(self, row: Row, rows: Sequence[Row]) -> bool:
        figure = self.get_figure(row, rows)
        return figure is not None and round(figure, 3) <= self.limit

    def __str__(self) -> str:
        return f"{self.limit:g}" + ("" if self.measure == "value" else f" {self.measure}")


def parse(text: str) -> list[Target]:
    targets = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                case, setting, measure, limit = filter(None, line.split("\t"))
                targets.append(Target(case, setting, measure, float(limit)))
            except ValueError as error:
                raise host.Error(f"{TABLE}:{number}: {error}") from None
    return targets


def find_misses(targets: Sequence[Target], rows: Sequence[Row]) -> list[str]:
    """Describe each counted target that is missed or has no row. Native times gate nothing."""
    misses = []
    for kernel in dict.fromkeys(row.setting for row in rows if not row.is_native):
        for target in (target for target in targets if target.setting in (COUNTED, kernel)):
            row = next((r for r in rows if r.setting == kernel and target.applies_to(r)), None)
            if not row or (figure := target.get_figure(row, rows)) is None:
                misses.append(f"{target.case} on {kernel}: no figure for the target {target}")
            elif not target.is_met(row, rows):
                misses.append(f"{target.case} on {kernel}: {figure:.3f}, target {target}")
    return misses
