ruby:
  name: Ruby
  extensions: [.rb]
  imports: '\b(require|require_relative|load)\b.*'
  allowance_of: python
  tools:
    ruby:
      find: [ruby]
      install: ruby
      locate: {args: [-e, puts RbConfig.ruby], pattern: '(?m)^(?P<path>/.*)$'}
  compile: "{ruby} --disable-gems -W0 {lib}/check.rb {sources}"
  run: "{ruby} -I {src} -r {lib}/start.rb {flags} {main}"
  env:
    RUBY_THREAD_VM_STACK_SIZE: "{memory_mb}000000"
    # These bound the garbage between two collections.
    RUBY_GC_MALLOC_LIMIT_MAX: "16777216"
    RUBY_GC_OLDMALLOC_LIMIT_MAX: "33554432"
  overhead: 96MB
  out_of_memory: [NoMemoryError, failed to allocate memory, SystemStackError]
  crash: '(?m)^Uncaught exception$'
  thread_crash: '#<Thread:.* terminated with exception'
  errors:
    "Uncaught exception": uncaught_exception
    (ArgumentError): "ArgumentError: invalid_argument"
    (EOFError): "EOFError: input_ended"
    (Errno::ENOENT): "ENOENT: no_such_file"
    (IndexError): "IndexError: index_out_of_range"
    (KeyError): "KeyError: no_such_key"
    (LoadError): "LoadError: no_such_module"
    (NameError): "NameError: name_not_defined"
    (NoMethodError): "NoMethodError: value_undefined"
    (TypeError): "TypeError: value_wrong_type"
    (ZeroDivisionError): "ZeroDivisionError: division_by_zero"
  files:
    check.rb: |
      begin
        ARGV.each { |file| RubyVM::InstructionSequence.compile_file(file) }
      rescue SyntaxError => e
        abort e.message
      end
    start.rb: |
      # Marks an uncaught exception, which a program can otherwise imitate with full_message.
      at_exit { STDERR.puts "\nUncaught exception" if $! && !$!.is_a?(SystemExit) }
      STDOUT.sync = true if STDOUT.tty?
  starter: |
    tokens = STDIN.read.split
