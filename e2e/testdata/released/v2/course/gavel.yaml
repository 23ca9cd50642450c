name: Sample course
seed: sample-seed
defaults: {time_limit: 5s, memory_limit: 128MB}
