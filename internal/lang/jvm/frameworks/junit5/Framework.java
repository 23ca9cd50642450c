package gavel_suite;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5. A test is a method, with all the runs that it makes, since those are not known before it starts. */
final class Framework {
    private static final Launcher LAUNCHER = LauncherFactory.create(LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine())
            .build());

    private static LauncherDiscoveryRequest request(DiscoverySelector selector) {
        return LauncherDiscoveryRequestBuilder.request().selectors(selector).build();
    }

    /** Runs a class, and notes of each test whether it runs or is skipped. */
    static void list(Class<?> tests, Map<String, Boolean> runs) throws Throwable {
        // Its outer class has run it.
        if (tests.isMemberClass() && !Modifier.isStatic(tests.getModifiers())) {
            return;
        }
        List<Throwable> mistakes = new ArrayList<>();
        LAUNCHER.execute(request(DiscoverySelectors.selectClass(tests)), new TestExecutionListener() {
            private TestPlan plan;

            @Override
            public void testPlanExecutionStarted(TestPlan started) {
                plan = started;
            }

            private void note(TestIdentifier node, boolean ran) {
                TestSource source = node.getSource().orElse(null);
                TestSource above = plan.getParent(node).flatMap(TestIdentifier::getSource).orElse(null);
                if (source instanceof MethodSource && !(above instanceof MethodSource)) {
                    MethodSource method = (MethodSource) source;
                    String parameters = method.getMethodParameterTypes();
                    String signature = method.getMethodName() + (parameters.isEmpty() ? "" : "(" + parameters + ")");
                    runs.merge(Driver.nameOf(method.getClassName(), signature), ran, Boolean::logicalAnd);
                }
            }

            @Override
            public void executionSkipped(TestIdentifier node, String reason) {
                note(node, false);
                plan.getDescendants(node).forEach(each -> note(each, false));
            }

            @Override
            public void executionFinished(TestIdentifier node, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    executionSkipped(node, "");
                }
                note(node, true);
                if (!(node.getSource().orElse(null) instanceof MethodSource) && result.getStatus() == TestExecutionResult.Status.FAILED) {
                    result.getThrowable().ifPresent(mistakes::add);
                }
            }
        });
        if (!mistakes.isEmpty()) {
            throw mistakes.get(0);
        }
    }

    static void run(Class<?> tests, String name, Driver.Outcome outcome) {
        String[] signature = name.substring(name.indexOf('#') + 1).split("[()]");
        String parameters = signature.length > 1 ? signature[1] : "";
        DiscoverySelector method = DiscoverySelectors.selectMethod(tests, signature[0], parameters);
        LAUNCHER.execute(request(method), new TestExecutionListener() {
            @Override
            public void executionSkipped(TestIdentifier node, String reason) {
                outcome.skip();
            }

            @Override
            public void executionFinished(TestIdentifier node, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    outcome.fail(result.getThrowable().orElse(new AssertionError()));
                } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    outcome.skip();
                } else if (node.isTest()) {
                    outcome.pass();
                }
            }
        });
    }
}
