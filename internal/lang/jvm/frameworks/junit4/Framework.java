package gavel_suite;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** JUnit 4, which runs the tests of JUnit 3 too. */
final class Framework {
    static List<String> list(Class<?> tests) throws Throwable {
        List<String> names = new ArrayList<>();
        if (hasTests(tests)) {
            addTests(tests, Request.aClass(tests).getRunner().getDescription(), names);
        }
        return names;
    }

    private static boolean hasTests(Class<?> tests) {
        if (Modifier.isAbstract(tests.getModifiers()) || tests.isAnnotationPresent(org.junit.Ignore.class)) {
            return false;
        }
        for (Class<?> each = tests; each != null; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) {
                    return true;
                }
            }
        }
        return junit.framework.TestCase.class.isAssignableFrom(tests);
    }

    private static void addTests(Class<?> tests, Description description, List<String> names) {
        if (description.getMethodName() != null && description.getAnnotation(org.junit.Ignore.class) == null) {
            names.add(Driver.nameOf(tests.getName(), description.getMethodName()));
        }
        for (Description child : description.getChildren()) {
            addTests(tests, child, names);
        }
    }

    static void run(Class<?> tests, String name, Driver.Outcome outcome) {
        Filter only = new Filter() {
            @Override
            public boolean shouldRun(Description description) {
                List<String> names = new ArrayList<>();
                addTests(tests, description, names);
                return names.contains(name);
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
