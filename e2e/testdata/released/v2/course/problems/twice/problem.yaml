title: A suite of unit tests
scoring: cases
suite: {framework: pytest, samples: [test_samples]}
