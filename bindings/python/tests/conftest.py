import header_use
import pytest
from support import FONT_FILE

import touchup
from touchup._svg import Document

header_use.start([Document, *(value for value in vars(touchup).values() if isinstance(value, type))])


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.name == "test_the_classes_use_every_function_and_field")


@pytest.fixture(scope="session", params=["cpu", "gpu"])
def renderer(request):
    with touchup.Renderer(request.param) as opened:
        yield opened


@pytest.fixture(scope="session")
def font():
    return touchup.Font(FONT_FILE)


@pytest.fixture
def scene():
    return touchup.Scene()
