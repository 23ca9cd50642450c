from twice import twice


def test_one():
    assert twice(1) == 2
