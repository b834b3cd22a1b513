"""What the user sees does not depend on which results are still cached."""

import pytest

from tests.driving import Player
from tests.states import from_sample


def exported_report(player, folder):
    player.press("e enter").enter("report.txt")
    report = folder / "report.txt"
    text = report.read_text(encoding="utf-8")
    report.unlink()
    return text


def test_fragility_stays_in_the_report_after_a_drag_that_was_put_back(tmp_path, result_cache):
    player = Player(from_sample("duncan")).press("K escape")
    report = exported_report(player, tmp_path)
    assert "not a reason to delete" in report
    assert exported_report(player.press("space up*6 escape"), tmp_path) == report
    result_cache.clear()
    assert exported_report(player, tmp_path) == report
    assert "not a reason to delete" not in exported_report(player.press("x"), tmp_path)


@pytest.mark.parametrize(("start", "key"), [("", "i"), ("t K escape", "K")])
def test_stepping_goes_on_after_the_cache_is_cleared(start, key, result_cache):
    def rows_visited(between_keys):
        player = Player(from_sample("duncan", "prestige ~ income + education")).press(start)
        rows = []
        for _ in range(4):
            between_keys()
            rows.append(player.key(key).state.view.selected)
        return rows

    rows = rows_visited(lambda: None)
    assert len(set(rows)) == 4
    assert rows_visited(result_cache.clear) == rows


def test_the_kind_of_errors_does_not_restart_the_influence_ranking():
    assert Player(from_sample("duncan")).press("i H down*2 enter i").state.message.startswith("#2")
