import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.debias.rows import audit_inputs

PEOPLE = pd.DataFrame({"sex": list("FFFFMMMM"), "y": [1, 1, 1, 0] * 2, "called": [0, 0, 0, 0, 1, 1, 1, 0]})


@pytest.mark.parametrize(
    "index",
    [
        range(8),
        list("abcdefgh"),
        [0, 0, 1, 1, 2, 2, 3, 3],
        pd.MultiIndex.from_product([[1, 2], list("abcd")]),
    ],
    ids=["numbers", "words", "repeats", "two levels"],
)
@pytest.mark.parametrize("form", [lambda t: t[["sex"]], lambda t: t.sex, lambda t: {"sex": t.sex}])
def test_the_same_index_in_another_order_is_refused_and_the_mend_works(index, form):
    table = PEOPLE.set_axis(index)
    turned = table.iloc[::-1]
    with pytest.raises(InputError, match=r"y_true and sensitive_features .* another order"):
        audit_inputs(turned.y, turned.called, form(table), None)
    with pytest.raises(InputError, match="y_true and y_pred"):
        audit_inputs(table.y, turned.called, form(table), None)
    _, called, Z = audit_inputs(turned.y.sort_index(), turned.called.sort_index(), form(table), None)
    assert not called[Z.sex == "F"].any()


def test_rows_without_an_index_or_with_other_labels_are_matched_by_position():
    split, turned = PEOPLE.iloc[[6, 0, 4, 2]], PEOPLE.iloc[::-1]
    _, called, Z = audit_inputs(split.y, pd.Series(split.called.to_numpy()), split.sex, None)
    assert called.tolist() == (Z.sex == "M").tolist()
    _, called, Z = audit_inputs(turned.y, turned.called, {"sex": turned.sex.to_numpy()}, None)
    assert not called[Z.sex == "F"].any()


AGES = np.arange(300) % 73 + 18


@pytest.mark.parametrize(
    "values",
    [
        AGES,
        AGES.astype(object),
        pd.array([None, *AGES], dtype="Int64"),
        np.linspace(0, 1, 300),
        np.linspace(0, 1, 8),
        [f"person {i}" for i in range(300)],
        pd.to_datetime(AGES, unit="D"),
    ],
    ids=["ages", "objects", "nullable", "floats", "few floats", "IDs", "dates"],
)
def test_a_measurement_or_id_is_no_attribute_unless_it_is_categorical(values):
    y, column = np.arange(len(values)) % 2, pd.Series(values, name="z")
    with pytest.raises(InputError, match=r"'z' has .* values.*qcut"):
        audit_inputs(y, y, column, None)
    assert audit_inputs(y, y, column.astype("category"), None)[2].z.nunique() == column.nunique()


@pytest.mark.parametrize("values", [AGES % 16, AGES % 3 / 2, [f"country {age}" for age in AGES], [1, 2, 3]])
def test_codes_and_names_are_groups(values):
    y = np.arange(len(values)) % 2
    assert audit_inputs(y, y, values, None)[2]["0"].tolist() == list(values)
