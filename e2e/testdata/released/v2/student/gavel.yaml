name: Sample course
defaults:
  time_limit: 5s
  memory_limit: 128MB
student: true
