"""Battles and results are as they were stored. After a change that is meant, run `python -m tests.golden`."""

import pytest

from tests.golden.cases import CASES, file_of, text_of


@pytest.mark.parametrize("case", CASES)
def test_it_is_as_stored(case):
    assert text_of(case) == file_of(case).read_text(encoding="utf-8")
