# The frameworks that `suite:` can name. lang.Framework describes the keys.

- id: googletest
  aliases: [gtest]
  order: 4
  name: GoogleTest
  dialect: cpp
  needs:
    - {name: -lgtest, install: libgtest-dev}
  drivers: [gavel-googletest.cpp, gavel-report.h]
  holds: '\b(TYPED_)?TEST(_[FP])?\s*\('
  disables: '\b(DISABLED_)'
  tampers: '#\s*(?:define|undef)\s+GTEST_\w+|\boperator\s*==\s*\([^)]*\)[^{;]*\{\s*return\s+(?:true|1)\s*;\s*\}|#\s*(?:define|undef)\s+((?:EXPECT|ASSERT)_\w+|TEST\w*|FAIL|ADD_FAILURE|assert)\b'
  repair: &repair
    error_at: '(?m)^([^\s:][^:\n]*):(\d+):\d+:\s+(?:(?:fatal )?error|required from here|note: in instantiation)'
    body: '__builtin_puts("MESSAGE"); __builtin_exit(1);'
    link_flags: -Wl,--unresolved-symbols=ignore-all -no-pie
  trial:
    trial.cpp: |
      #include <gtest/gtest.h>
      TEST(Trial, Passes) { EXPECT_EQ(1 + 1, 2); }

- id: catch2
  aliases: [catch]
  order: 5
  name: Catch2 3
  dialect: cpp
  sign: 'catch2/catch_\w+\.hpp|catch_amalgamated\.hpp'
  needs:
    # Ubuntu 24.04 has version 3 under the old name.
    - {name: -lCatch2, install: "libcatch2-dev | catch2 (>= 3)"}
  includes: {catch_amalgamated.hpp: catch2/catch_all.hpp}
  drivers: [gavel-catch2.cpp, gavel-report.h]
  holds: '\b(TEST_CASE\w*|SCENARIO)\s*\('
  tampers: '#\s*(?:define|undef)\s+INTERNAL_CATCH_\w+|\boperator\s*==\s*\([^)]*\)[^{;]*\{\s*return\s+(?:true|1)\s*;\s*\}|#\s*(?:define|undef)\s+((?:REQUIRE|CHECK)\w*|TEST_CASE|SECTION|FAIL|assert)\b'
  repair: *repair
  flags: -DGAVEL_CATCH_VERSION=3
  trial:
    trial.cpp: |
      #include <catch2/catch_test_macros.hpp>
      TEST_CASE("trial") { REQUIRE(1 + 1 == 2); }

- id: catch2
  aliases: [catch]
  order: 6
  name: Catch2 2
  dialect: cpp
  needs:
    - {name: catch2/catch.hpp, install: catch2}
  includes: {catch.hpp: catch2/catch.hpp}
  drivers: [gavel-catch2.cpp, gavel-report.h]
  holds: '\b(TEST_CASE\w*|SCENARIO)\s*\('
  tampers: '#\s*(?:define|undef)\s+INTERNAL_CATCH_\w+|\boperator\s*==\s*\([^)]*\)[^{;]*\{\s*return\s+(?:true|1)\s*;\s*\}|#\s*(?:define|undef)\s+((?:REQUIRE|CHECK)\w*|TEST_CASE|SECTION|FAIL|assert)\b'
  repair: *repair
  flags: -DGAVEL_CATCH_VERSION=2
  trial:
    trial.cpp: |
      #include <catch2/catch.hpp>
      TEST_CASE("trial") { REQUIRE(1 + 1 == 2); }
