from ring import Ring


def test_empty():
    assert len(Ring(3)) == 0


def test_first_in_first_out():
    ring = Ring(3)
    ring.push("a")
    ring.push("b")
    assert ring.pop() == "a"
