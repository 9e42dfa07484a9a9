import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None,
                          max_examples=40, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true",
                     help="run one case of each test that is not marked builds or slow")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        first = {}
        for item in items:
            if not (item.get_closest_marker("builds") or item.get_closest_marker("slow")):
                first.setdefault((item.path, item.originalname), item)
        items[:] = first.values()
