# The frameworks that `suite:` can name. lang.Framework describes the keys.

- id: junit
  aliases: [junit4, junit5]
  order: 2
  name: JUnit 5
  dialect: java
  sign: '\borg\.junit\.jupiter\b'
  refuses:
    '\bimport\s+org\.junit\.(Test|\*)\s*;': some tests are for JUnit 4 and some for JUnit 5; write them all for one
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
  holds: &holds '@(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\b'
  disables: &disables '(@(?:\w+\.)*(?:Disabled|Ignore)\b(?:\s*\([^()]*\))?)'
  tampers: &tampers '\bboolean\s+equals\s*\(\s*(?:final\s+)?Object\s+\w+\s*\)\s*\{\s*return\s+true\s*;\s*\}'
  repair: &repair
    error_at: '(?m)^([^\s:][^:\n]*):(\d+): error'
    body: 'throw new LinkageError("MESSAGE");'
    import: '(?m)^[ \t]*import\s[^;]*;'
  batches: loaders
  trial:
    TrialTest.java: |
      class TrialTest {
          @org.junit.jupiter.api.Test
          void trial() {}
      }

- id: junit
  aliases: [junit4, junit5]
  order: 3
  name: JUnit 4
  dialect: java
  needs:
    - {name: junit4.jar, within: junit-4.*.jar, install: junit4}
    - {name: hamcrest.jar, within: hamcrest-core*.jar, install: junit4}
  drivers: [Driver.java, junit4/Framework.java]
  holds: *holds
  disables: *disables
  tampers: *tampers
  repair: *repair
  batches: loaders
  trial:
    TrialTest.java: |
      public class TrialTest {
          @org.junit.Test
          public void trial() {}
      }
