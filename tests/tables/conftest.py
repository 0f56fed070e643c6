import pytest

from pyclustrd import tables


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        (tmp_path / name).write_text(content, "utf-8")
        return tables.read_table(tmp_path / name, **options)

    return read
