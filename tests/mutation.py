"""Damage to JSON-like data, as a Hypothesis strategy."""

import copy

from hypothesis import strategies as st

JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.integers()
    | st.floats()
    | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=3,
)


def _places(data, path=()):
    """Every place in the data, though only the first few of a long list."""
    keys = (
        data if isinstance(data, dict) else range(len(data))[:3] if isinstance(data, list) else ()
    )
    for key in keys:
        yield (*path, key)
        yield from _places(data[key], (*path, key))


def _at(data, path):
    for key in path:
        data = data[key]
    return data


@st.composite
def mutated(draw, sound):
    """The data with one value deleted, or replaced by junk or by a value from elsewhere in it."""
    data, places = copy.deepcopy(sound), st.sampled_from(list(_places(sound)))
    *path, key = draw(places)
    how = draw(st.sampled_from(["junk", "misplace", "delete"]))
    if how == "delete":
        del _at(data, path)[key]
    else:
        _at(data, path)[key] = draw(JUNK) if how == "junk" else _at(sound, draw(places))
    return data
