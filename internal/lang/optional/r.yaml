r:
  name: R
  extensions: [.r]
  imports: '\bsource\(.*'
  allowance_of: python
  tools:
    r:
      find: [Rscript]
      install: r-base-core
      locate:
        args: [--vanilla, -e, 'writeLines(R.home())']
        pattern: '(?m)^(?P<base>/.*)$'
      paths: [/etc/R]
  compile: "{r} --vanilla --default-packages=NULL {lib}/check.r {sources}"
  # Rscript would start a shell script, and that several other programs.
  run: "{r.base}/bin/exec/R --no-echo --no-save --no-restore --no-site-file --file={main} --args"
  env:
    R_HOME: "{r.base}"
    LD_LIBRARY_PATH: "{r.base}/lib"
    R_MAX_VSIZE: "{memory_mb+64}M"
    OPENBLAS_NUM_THREADS: "1"
    R_DEFAULT_PACKAGES: "NULL"
    R_PROFILE_USER: "{lib}/start.r"
  overhead: 128MB
  out_of_memory: [cannot allocate, memory exhausted, vector memory limit, C stack usage, node stack overflow, protection stack overflow, nested too deeply]
  crash: '(?m)^Execution halted$'
  errors:
    "Error in ": uncaught_error
    "Error: ": uncaught_error
    "argument is of length zero": value_undefined
    "cannot open file": no_such_file
    "could not find function": name_not_defined
    "missing value where TRUE/FALSE needed": value_undefined
    "non-numeric argument": value_wrong_type
    "' not found": name_not_defined
    "subscript out of bounds": index_out_of_range
    "there is no package called": no_such_module
  files:
    check.r: |
      for (file in commandArgs(trailingOnly = TRUE)) {
        tryCatch(parse(file, encoding = "UTF-8"), error = function(e) {
          message(conditionMessage(e))
          quit(status = 1)
        })
      }
    start.r: |
      options(expressions = 500000)
      local({
        # As utils loads, it would start a process to look for uname.
        which <- Sys.which
        unlockBinding("Sys.which", baseenv())
        assign("Sys.which", function(names) "", baseenv())
        for (package in c("methods", "datasets", "utils", "grDevices", "graphics", "stats")) library(package, character.only = TRUE)
        assign("Sys.which", which, baseenv())

        # A program's other files lie beside it, and not in the working folder. gavel names them all .r.
        folder <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1]))
        beside <- function(file) {
          own <- if (is.character(file)) file.path(folder, sub("[.]R$", ".r", file))
          if (length(own) == 1 && file.exists(own)) own else file
        }
        attach(name = "gavel", warn.conflicts = FALSE, list(
          source = function(file, local = FALSE, ...) base::source(beside(file), if (isTRUE(local)) parent.frame() else local, ...)
        ))
      })
  starter: |
    lines <- readLines("stdin")
