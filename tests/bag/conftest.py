import pytest

from countersign.bag.page import PAGE
from tests.support.visit import visit


@pytest.fixture
async def trip():
    return await visit(PAGE, "new")


@pytest.fixture
async def weekend():
    return await visit(PAGE, "sample=ryanair-weekend")


@pytest.fixture
async def family():
    return await visit(PAGE, "sample=family-cabin")


@pytest.fixture
async def go_bag():
    return await visit(PAGE, "sample=wildfire-go-bag")
