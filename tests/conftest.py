import pytest

from tests.support.stack import serve


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Two gateways and two workers on a private Redis, with the rate limits off."""
    with serve(tmp_path_factory.mktemp("server"), gateways=2, workers=2) as running:
        yield running
        assert "Traceback" not in running.log.read_text()
