import pytest

from ring import Ring


def filled(capacity, items):
    ring = Ring(capacity)
    for item in items:
        ring.push(item)
    return ring


def drained(ring):
    return [ring.pop() for _ in range(len(ring))]


class TestOrder:
    @pytest.mark.parametrize("capacity", [1, 2, 5])
    def test_keeps_the_latest(self, capacity):
        assert drained(filled(capacity, range(7))) == list(range(7 - capacity, 7))

    def test_wraps_around(self):
        ring = filled(3, "abc")
        ring.pop()
        ring.push("d")
        assert drained(ring) == ["b", "c", "d"]

    def test_holds_none(self):
        assert drained(filled(2, [None, 0])) == [None, 0]

    def test_length_stops_at_the_capacity(self):
        ring = filled(4, range(9))
        assert (len(ring), ring.pop()) == (4, 5)


class TestErrors:
    def test_pop_when_empty(self):
        with pytest.raises(IndexError):
            Ring(2).pop()

    def test_no_capacity(self):
        with pytest.raises(ValueError):
            Ring(0)


def test_large_buffer():
    size = 150_000
    assert drained(filled(size, range(size))) == list(range(size))
