import errno

import pytest

from faultcast.core.errors import InputError, describe
from faultcast.core.files import atomic_write


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure):
    path = tmp_path / "model"
    path.write_bytes(b"old")

    def write_half():
        with atomic_write(path) as file:
            file.write(b"ne")
            raise failure

    with pytest.raises(failure):
        write_half()
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent"), atomic_write(tmp_path / "absent" / "model"):
        pass


def test_a_full_disk_names_the_file(tmp_path):
    with pytest.raises(OSError, match=r"No space left.*model"), atomic_write(tmp_path / "model"):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_so_does_one_that_polars_reports_with_only_a_message(tmp_path):
    with pytest.raises(OSError, match="table") as caught, atomic_write(tmp_path / "table"):
        raise OSError("No space left on device (os error 28)")
    assert describe(caught.value) == f"{tmp_path / 'table'}: No space left on device."
