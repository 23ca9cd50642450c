title: Sum
