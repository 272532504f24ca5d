"""Every example in the manual runs, or is excused for a stated reason."""

import pytest

from tests.docs.pages import PAGES, blocks, name_of


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=name_of)
def test_the_examples_work(page, reader):
    reader.follow(page)
