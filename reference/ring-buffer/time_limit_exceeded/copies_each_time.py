class Ring:
    def __init__(self, capacity):
        if capacity < 1:
            raise ValueError("the capacity must be at least 1")
        self.capacity = capacity
        self.items = []

    def __len__(self):
        return len(self.items)

    def push(self, item):
        self.items = (self.items + [item])[-self.capacity:]

    def pop(self):
        return self.items.pop(0)
