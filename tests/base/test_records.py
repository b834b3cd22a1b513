from tui_regress.base.records import KeyedRecord, replace


class Town(KeyedRecord, frozen=True):
    name: str
    streets: list

    @property
    def key(self):
        return self.name


def test_a_keyed_record_is_compared_and_hashed_by_its_key_alone():
    town = Town("Ely", ["High Street"])
    same = replace(town, streets=[])
    other = replace(town, name="Rye")
    assert (town == same, town != same) == (True, False)
    assert (town == other, town != other) == (False, True)
    assert town != "Ely"
    assert len({town, same, other}) == 2
