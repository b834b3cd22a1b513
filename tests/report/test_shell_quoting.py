import shlex

import pytest

from tui_regress.report.shell_quoting import can_be_quoted, command_text


@pytest.mark.parametrize(
    ("argument", "written"),
    [
        (r"C:\data\cars.csv", r"C:\data\cars.csv"),
        (r"C:\My Data\it's.csv", '"C:\\My Data\\it\'s.csv"'),
        ("y ~ I(x^2) + a*b", '"y ~ I(x^2) + a*b"'),
        ("a&b.csv", '"a&b.csv"'),
        ("6,16", '"6,16"'),
        ("--separator=;", '"--separator=;"'),
        ("--separator=|", '"--separator=|"'),
        ("--robust", "--robust"),
    ],
)
def test_windows_gets_double_quotes(argument, written):
    assert can_be_quoted(argument, "win32")
    assert command_text(["tui-regress", argument], "win32") == f"tui-regress {written}"


@pytest.mark.parametrize("argument", ["y ~ `a b`", "%PATH%.csv", "$(calc).csv", 'a"b', "a”b", "!a!", "a b\\"])
def test_what_cmd_or_powershell_would_act_on_is_not_offered_on_windows(argument):
    assert not can_be_quoted(argument, "win32")
    assert can_be_quoted(argument, "linux")
    assert shlex.split(command_text(["tui-regress", argument], "linux")) == ["tui-regress", argument]


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_control_characters_are_never_offered(platform):
    assert not can_be_quoted("a\nb", platform)
