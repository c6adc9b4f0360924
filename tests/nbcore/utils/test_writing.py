import os

import pytest

from nbcore.utils.writing import whole_file


def test_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.txt", "earlier")]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions, and its links need a privilege")
def test_replaced_file_stays_private_and_stays_linked(tmp_path):
    path, link = tmp_path / "own.txt", tmp_path / "link.txt"
    path.touch(0o600)
    link.symlink_to(path)
    with whole_file(link) as stream:
        stream.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


def test_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError) as error, whole_file(tmp_path / "none" / "out.csv"):
        pass
    assert error.value.filename == str(tmp_path / "none" / "out.csv")
