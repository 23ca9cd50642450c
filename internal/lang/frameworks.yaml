# The frameworks that `suite:` can name. Where one has several versions, the first whose `sign` the tests show is taken.
#
#   needs     what must be installed, spelt as under `libraries:` in a manifest
#   drivers   files in frameworks/, which list the tests and run them; internal/judging/program/suite.go says how they report
#   includes  the header that takes the place of a copy which the tests bring along
#   batches   how the driver keeps tests apart in one run. Without it, each test is a run of its own.
#   trial     a suite of one test that passes

- id: pytest
  name: pytest
  dialect: python
  needs: [{name: pytest, install: python3-pytest}]
  drivers: [gavel-suite.py]
  batches: forks
  trial:
    test_trial.py: |
      def test_trial():
          assert 1 + 1 == 2

- id: junit
  name: JUnit 5
  dialect: java
  sign: '\borg\.junit\.jupiter\b'
  needs:
    - {name: junit-jupiter-api.jar, within: &standalone junit-platform-console-standalone-*.jar, install: junit5}
    - {name: junit-jupiter-engine.jar, within: *standalone, install: junit5}
    - {name: junit-jupiter-params.jar, within: *standalone, install: junit5}
    - {name: junit-platform-commons.jar, within: *standalone, install: junit5}
    - {name: junit-platform-engine.jar, within: *standalone, install: junit5}
    - {name: junit-platform-launcher.jar, within: *standalone, install: junit5}
    - {name: opentest4j.jar, within: *standalone, install: junit5}
    - {name: apiguardian-api.jar, within: *standalone, install: junit5}
  drivers: [Driver.java, junit5/Framework.java]
  batches: loaders
  trial:
    TrialTest.java: |
      class TrialTest {
          @org.junit.jupiter.api.Test
          void trial() {}
      }

- id: junit
  name: JUnit 4
  dialect: java
  needs:
    - {name: junit4.jar, within: junit-4.*.jar, install: junit4}
    - {name: hamcrest.jar, within: hamcrest-core*.jar, install: junit4}
  drivers: [Driver.java, junit4/Framework.java]
  batches: loaders
  trial:
    TrialTest.java: |
      public class TrialTest {
          @org.junit.Test
          public void trial() {}
      }

- id: googletest
  name: GoogleTest
  dialect: cpp
  needs:
    - {name: -lgtest, install: libgtest-dev}
  drivers: [gavel-googletest.cpp, gavel-report.h]
  trial:
    trial.cpp: |
      #include <gtest/gtest.h>
      TEST(Trial, Passes) { EXPECT_EQ(1 + 1, 2); }

- id: catch2
  name: Catch2 3
  dialect: cpp
  sign: 'catch2/catch_\w+\.hpp|catch_amalgamated\.hpp'
  needs:
    - {name: -lCatch2, install: libcatch2-dev}
  includes: {catch_amalgamated.hpp: catch2/catch_all.hpp}
  drivers: [gavel-catch2.cpp, gavel-report.h]
  flags: -DGAVEL_CATCH_VERSION=3
  trial:
    trial.cpp: |
      #include <catch2/catch_test_macros.hpp>
      TEST_CASE("trial") { REQUIRE(1 + 1 == 2); }

- id: catch2
  name: Catch2 2
  dialect: cpp
  needs:
    - {name: catch2/catch.hpp, install: catch2}
  includes: {catch.hpp: catch2/catch.hpp}
  drivers: [gavel-catch2.cpp, gavel-report.h]
  flags: -DGAVEL_CATCH_VERSION=2
  trial:
    trial.cpp: |
      #include <catch2/catch.hpp>
      TEST_CASE("trial") { REQUIRE(1 + 1 == 2); }

- id: gotest
  name: Go's testing
  dialect: go
  drivers: [gavel-main.go.txt, gavel-request.go.txt]
  trial:
    trial_test.go: |
      package main

      import "testing"

      func TestTrial(t *testing.T) {}
