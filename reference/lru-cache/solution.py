class Cache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        # A dict keeps its keys in the order of their insertion, so the first was used longest ago.
        self.values: dict[int, int] = {}

    def get(self, key: int) -> int:
        if key not in self.values:
            return -1
        self.values[key] = self.values.pop(key)
        return self.values[key]

    def put(self, key: int, value: int) -> None:
        self.values.pop(key, None)
        self.values[key] = value
        if len(self.values) > self.capacity:
            del self.values[next(iter(self.values))]
