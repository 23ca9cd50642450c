package gavel_suite;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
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

    static List<String> list(Class<?> tests) {
        List<String> names = new ArrayList<>();
        TestPlan plan = LAUNCHER.discover(request(DiscoverySelectors.selectClass(tests)));
        for (TestIdentifier root : plan.getRoots()) {
            addTests(plan, root, names);
        }
        return names;
    }

    private static void addTests(TestPlan plan, TestIdentifier node, List<String> names) {
        TestSource source = node.getSource().orElse(null);
        if (source instanceof ClassSource && ((ClassSource) source).getJavaClass().isAnnotationPresent(Disabled.class)) {
            return;
        }
        if (source instanceof MethodSource) {
            MethodSource method = (MethodSource) source;
            String parameters = method.getMethodParameterTypes();
            String signature = method.getMethodName() + (parameters.isEmpty() ? "" : "(" + parameters + ")");
            if (!method.getJavaMethod().isAnnotationPresent(Disabled.class)) {
                names.add(Driver.nameOf(method.getClassName(), signature));
            }
        }
        for (TestIdentifier child : plan.getChildren(node)) {
            addTests(plan, child, names);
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
