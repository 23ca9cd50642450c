title: A suite of unit tests
suite: {framework: pytest, samples: [test_samples]}
