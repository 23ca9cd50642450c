package result

// Progress is told how many more cases there are to do, and how many were just done.
type Progress func(added, done int)
