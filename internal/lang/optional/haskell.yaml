haskell:
  name: Haskell
  extensions: [.hs]
  entry: '(?m)^main\b'
  allowance_of: java
  tools:
    ghc:
      find: [ghc]
      install: ghc
      # Debian keeps the list of packages here.
      paths: [/var/lib/ghc]
  flags: -O2
  compile: >-
    {ghc} -v0 -w {flags} -rtsopts=ignore -outputdir objects -main-is GavelStart -o main
    {lib}/GavelStart.hs {sources}
  keep: [main]
  run: "{bin}/main"
  # As the heap nears its bound, the collector compacts it and no longer copies it.
  env: {GHCRTS: "-V0 -A8m -M{memory_mb+32}m"}
  overhead: 64MB
  out_of_memory: [Heap exhausted, heap overflow, stack overflow, Stack space overflow, out of memory]
  crash: '(?m)^Uncaught exception: '
  errors:
    "Uncaught exception: ": uncaught_exception
    "<<loop>>": deadlock
    "Assertion failed": assertion_failed
    "divide by zero": division_by_zero
    "does not exist (No such file": no_such_file
    "empty list": empty_container
    "end of file": input_ended
    "Error in array index": index_out_of_range
    "given key is not an element": no_such_key
    "index too large": index_out_of_range
    "Index (": index_out_of_range
    "no parse": text_cannot_be_parsed
    "Non-exhaustive ": no_pattern_matches
  files:
    GavelStart.hs: |
      -- Shows prompts at a terminal as GHCi does, and marks an uncaught exception, which looks like a call of die.
      module GavelStart (main) where

      import Control.Exception (displayException)
      import Control.Monad (void, when)
      import GHC.Conc (setUncaughtExceptionHandler)
      import qualified Main
      import System.IO

      main :: IO ()
      main = do
        atTerminal <- hIsTerminalDevice stdout
        when atTerminal (hSetBuffering stdout NoBuffering)
        setUncaughtExceptionHandler (\e -> hPutStrLn stderr ("\nUncaught exception: " ++ displayException e))
        void Main.main
  starter: |
    main :: IO ()
    main = do
      input <- getContents
      return ()
