import pytest

from tests.cluster_upgrade.clusters import Upgrade


@pytest.fixture
def upgrade(tmp_path):
    return Upgrade(tmp_path)
