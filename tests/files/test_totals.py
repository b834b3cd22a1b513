import pytest

ROWS = "firm,x,y\na,1,20\nb,2,35\nc,4,41\nd,6,64\n"


@pytest.mark.parametrize(
    "text",
    [
        ROWS + "Total,13,160\n",
        ROWS + "\nGRAND TOTAL:,,160\nSource: ledger\n",
        ROWS + "Sum,13,160\nAverage,3.25,40\nMax,6,64\n",
        ROWS.replace("a,", "Total,13,160\na,"),
        ROWS.replace("c,", "Subtotal,3,55\nc,") + "Subtotal,10,105\nTotal,13,160\n",
    ],
)
def test_rows_that_sum_up_the_others_are_skipped(read, cells, text):
    table = read(text)
    assert cells(table) == cells(read(ROWS))
    assert any("total" in note for note in table.notes)


def test_a_label_in_a_column_of_numbers_is_no_typo(read, cells):
    assert cells(read("year,y\n2030,4\n2031,5\nTotal,9\n")) == {"year": [2030, 2031], "y": [4, 5]}


@pytest.mark.parametrize("row", ["Total,5,50", "Average,3,40", "Max,6,64", "e,3.25,40"])
def test_a_label_or_a_coincidence_alone_drops_nothing(read, row):
    assert len(read(ROWS + row)) == 5


@pytest.mark.parametrize("row", ["Total,13,50", "Total,15,170", ",13,160", "Yhteensä,13,160"])
def test_a_doubtful_total_is_the_users_choice(read, refusal, row):
    error = refusal(ROWS + row)
    assert "line 6" in str(error)
    assert [len(read(ROWS + row, **remedy.options)) for remedy in error.remedies] == [4, 5]
