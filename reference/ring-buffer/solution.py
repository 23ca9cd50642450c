class Ring:
    def __init__(self, capacity):
        if capacity < 1:
            raise ValueError("the capacity must be at least 1")
        self.slots = [None] * capacity
        self.first = 0
        self.count = 0

    def __len__(self):
        return self.count

    def push(self, item):
        if self.count == len(self.slots):
            self.pop()
        self.slots[(self.first + self.count) % len(self.slots)] = item
        self.count += 1

    def pop(self):
        if self.count == 0:
            raise IndexError("the buffer is empty")
        item = self.slots[self.first]
        self.first = (self.first + 1) % len(self.slots)
        self.count -= 1
        return item
