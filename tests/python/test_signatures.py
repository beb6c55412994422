"""Holds each call's signature and documentation to its table in src/api/options/."""

import inspect
import types
import typing
from collections.abc import Sequence
from os import PathLike

import pytest

import sluice
from sluice._options import Buffer

TABLES = sluice._native.option_tables
IN_NO_TABLE = {"should_stop", "progress", "on_progress", "on_hit", "on_record", "arrays_only"}

each_call = pytest.mark.parametrize("name", TABLES)


def parameters_of(name):
    """Returns the call's own parameters, and the annotations of the shared ones in **options."""
    own = dict(inspect.signature(getattr(sluice, name)).parameters)
    if "options" not in own:
        return own, {}
    (shared,) = typing.get_args(own.pop("options").annotation)
    return own, shared.__annotations__


def alternatives_in(annotation):
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return set(typing.get_args(annotation) if is_union else [annotation]) - {types.NoneType}


def test_every_call_that_takes_keywords_has_a_table():
    calls = {name for name in sluice.__all__ if inspect.isfunction(getattr(sluice, name))}
    assert calls - {"devices", "solve_batch"} == set(TABLES)


@each_call
def test_the_keywords_and_their_types_are_the_tables(name):
    own, shared = parameters_of(name)
    declared = {keyword: parameter.annotation for keyword, parameter in own.items()} | shared
    expected = {}
    for row in TABLES[name]:
        one_value = eval(row["annotation"], {"PathLike": PathLike, "Buffer": Buffer})
        expected[row["keyword"]] = alternatives_in(
            Sequence[one_value] if row["repeats"] else one_value
        )
    assert expected == {
        keyword: alternatives_in(annotation)
        for keyword, annotation in declared.items()
        if keyword not in IN_NO_TABLE
    }


@each_call
def test_the_defaults_are_the_tables(name):
    rows = {row["keyword"]: row for row in TABLES[name]}
    for keyword, parameter in parameters_of(name)[0].items():
        default, row = parameter.default, rows[keyword]
        if default is inspect.Parameter.empty:
            assert row["required"], keyword
        elif default not in (None, b"", ()) and default is not False:
            assert row["default"] == (f"{default:08x}" if keyword == "bits" else str(default))


@each_call
def test_the_docstring_describes_each_keyword(name):
    text = getattr(sluice, name).__doc__
    assert [keyword for keyword in parameters_of(name)[0] if f" {keyword}: " not in text] == []
