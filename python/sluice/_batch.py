"""Solves many puzzles in one call."""

from collections.abc import Iterable, Mapping
from typing import Any

from sluice._calls import solve
from sluice._errors import InputError
from sluice._native import option_tables
from sluice._results import Result

_EXCLUDES = {row["keyword"]: row["excludes"] for row in option_tables["solve"]}
_EXCLUDES["equals"] = _EXCLUDES["bit_mask"]


def solve_batch(puzzles: Iterable[Mapping[str, Any]], **common: Any) -> list[Result | InputError]:
    """Solves each puzzle as `solve` does, and returns the results in the same order.

    A bad puzzle does not stop the others. In place of its result, the list has an `InputError`
    that gives the puzzle's number, counting from 1.

    Args:
        puzzles: The keywords of `solve` for each puzzle.
        **common: Keywords for every puzzle. A puzzle's own prefix, suffix, rule or other keyword
            takes the place of the one given here.
    """
    if common.get("checkpoint") is not None:
        raise InputError("checkpoint: cannot be shared by several puzzles")
    results: list[Result | InputError] = []
    for number, puzzle in enumerate(puzzles, 1):
        try:
            results.append(solve(**_combined(common, puzzle)))
        except (InputError, TypeError, UnicodeError) as error:
            results.append(InputError(f"puzzle {number}: {error}"))
    return results


def _combined(common: dict[str, Any], puzzle: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(puzzle, Mapping):
        raise TypeError(f"a puzzle must be a dict of keywords, not {type(puzzle).__name__}")
    own = {name: value for name, value in puzzle.items() if value is not None}
    given = {name for name, value in own.items() if value is not False}
    kept = {name: common[name] for name in common if given.isdisjoint(_EXCLUDES.get(name, ()))}
    return kept | own
