"""Fields that are stored together."""
from harness import BUILD, execute


def test_one_pass_gives_the_same_results_as_one_for_each_field():
    done = execute(BUILD / "tests/records")
    assert (done.returncode, done.stdout) == (0, "")
