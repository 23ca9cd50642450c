from twice import twice


def test_zero():
    assert twice(0) == 0


def test_negative():
    assert twice(-2) == -4
