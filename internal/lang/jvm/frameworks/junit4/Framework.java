package gavel_suite;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** JUnit 4, which runs the tests of JUnit 3 too. */
final class Framework {
    /** Runs a class, and notes of each test whether it runs or is skipped. */
    static void list(Class<?> tests, Map<String, Boolean> runs) throws Throwable {
        if (!hasTests(tests)) {
            return;
        }
        List<Throwable> mistakes = new ArrayList<>();
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            @Override
            public void testStarted(Description description) {
                runs.put(nameOf(description), true);
            }

            @Override
            public void testIgnored(Description description) {
                runs.put(nameOf(description), false);
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                testIgnored(failure.getDescription());
            }

            @Override
            public void testFailure(Failure failure) {
                String method = failure.getDescription().getMethodName();
                if (method == null || method.equals("initializationError")) {
                    mistakes.add(failure.getException());
                }
            }
        });
        Request.aClass(tests).getRunner().run(notifier);
        if (!mistakes.isEmpty()) {
            throw mistakes.get(0);
        }
    }

    private static boolean hasTests(Class<?> tests) {
        if (Modifier.isAbstract(tests.getModifiers())) {
            return false;
        }
        for (Class<?> each = tests; each != null; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) {
                    return true;
                }
            }
        }
        return tests.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(tests);
    }

    private static String nameOf(Description test) {
        return Driver.nameOf(test.getClassName(), test.getMethodName() == null ? "*" : test.getMethodName());
    }

    static void run(Class<?> tests, String name, Driver.Outcome outcome) {
        Filter only = new Filter() {
            @Override
            public boolean shouldRun(Description description) {
                return nameOf(description).equals(name) || description.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return name;
            }
        };
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new RunListener() {
            @Override
            public void testFailure(Failure failure) {
                outcome.fail(failure.getException());
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                outcome.skip();
            }

            @Override
            public void testFinished(Description description) {
                outcome.pass();
            }
        });
        Request.aClass(tests).filterWith(only).getRunner().run(notifier);
    }
}
