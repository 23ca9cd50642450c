class Queue:
    def __init__(self, capacity):
        self.capacity = capacity
        self.values = []

    def offer(self, value):
        if len(self.values) == self.capacity:
            return False
        self.values.append(value)
        return True

    def take(self):
        return self.values.pop(0)
