package gavel_suite;

import java.io.*;
import java.net.*;
import java.util.*;

/** Lists the staff's tests, or runs some of them. Each test gets its own copy of every class but JUnit's. */
public final class Driver {
    /** The classes of the suite, each followed by its file. */
    private static final String[] CLASSES = {/*CLASSES*/};
    private static final String FOLDER = "/*FOLDER*/";
    private static final String[] SHARED = {"java.", "org.junit.", "junit.", "org.hamcrest.", "org.opentest4j."};

    private static OutputStream reports;

    public static void main(String[] args) throws Exception {
        long started = System.nanoTime();
        reports = new FileOutputStream("/dev/fd/3");
        List<String[]> requests = new ArrayList<>();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            requests.add(line.split("\t"));
        }
        if (requests.isEmpty()) {
            listTests();
        }
        long startUp = -1;
        for (String[] request : requests) {
            Surroundings before = new Surroundings();
            mark(requests, "test ".concat(request[1]));
            long testStarted = System.nanoTime();
            Outcome outcome = run(request[1]);
            long now = System.nanoTime();
            // The first test pays for loading JUnit, as each would alone.
            long nanos = startUp < 0 ? now - started : startUp + now - testStarted;
            startUp = startUp < 0 ? nanos : startUp;
            if (outcome.kind.equals("pass")) {
                outcome.text = request[0].concat(" ").concat(Long.toString(nanos / 1000000));
            } else {
                report("time", request[1], Long.toString(nanos / 1000000));
            }
            report(outcome.kind, request[1], outcome.text);
            if (!before.restore()) {
                break;
            }
            mark(requests, "end");
        }
        System.out.flush();
        // No thread or shutdown hook of the submission's has a say.
        Runtime.getRuntime().halt(0);
    }

    /** Divides what a batch prints. */
    private static void mark(List<String[]> requests, String heading) {
        if (requests.size() > 1) {
            for (PrintStream stream : new PrintStream[] {System.out, System.err}) {
                stream.print("#gavel# ".concat(heading).concat("\n"));
                stream.flush();
            }
        }
    }

    /** Has JUnit run every class that the suite's files declare, at any depth. */
    private static void listTests() throws Exception {
        ClassLoader loader = new FreshLoader();
        Thread.currentThread().setContextClassLoader(loader);
        Set<String> listed = new HashSet<>();
        for (int i = 0; i < CLASSES.length; i += 2) {
            Map<String, Boolean> runs = new LinkedHashMap<>();
            try {
                Deque<Class<?>> classes = new ArrayDeque<>(Arrays.<Class<?>>asList(Class.forName(CLASSES[i], false, loader)));
                while (!classes.isEmpty()) {
                    Class<?> tests = classes.remove();
                    Framework.list(tests, runs);
                    Arrays.stream(tests.getDeclaredClasses()).sorted(Comparator.comparing(Class::getName)).forEach(classes::add);
                }
            } catch (Throwable thrown) {
                report("error", "", describe(thrown));
            }
            for (Map.Entry<String, Boolean> test : runs.entrySet()) {
                // A class that gathers others runs their tests too.
                if (listed.add(test.getKey())) {
                    report(test.getValue() ? "test" : "skip", test.getKey(), fileOf(test.getKey(), CLASSES[i + 1]));
                }
            }
        }
    }

    private static String fileOf(String test, String otherwise) {
        int at = Arrays.asList(CLASSES).indexOf(test.split("[$#]")[0]);
        return at < 0 ? otherwise : CLASSES[at + 1];
    }

    private static Outcome run(String test) throws Exception {
        report("start", test, "");
        Outcome outcome = new Outcome();
        try (FreshLoader loader = new FreshLoader()) {
            Thread.currentThread().setContextClassLoader(loader);
            Framework.run(Class.forName(test.substring(0, test.indexOf('#')), false, loader), test, outcome);
        } catch (Throwable thrown) {
            outcome.fail(thrown);
        }
        return outcome;
    }

    private static void report(String kind, String test, String text) throws IOException {
        String kept = text.substring(0, Math.min(text.length(), 8000)).replace("\0", "");
        reports.write(String.join("\0", kind, test, kept, "").getBytes("UTF-8"));
    }

    static String nameOf(String className, String test) {
        return String.join("#", className, test).replace('\t', ' ').replace('\n', ' ').replace('\r', ' ');
    }

    /** A stack trace without the frames of JUnit and of Java itself. */
    private static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder();
        for (int depth = 0; thrown != null && depth < 3; thrown = thrown.getCause(), depth++) {
            text.append(depth == 0 ? "" : "Caused by: ").append(thrown).append('\n');
            int shown = 0;
            for (StackTraceElement frame : thrown.getStackTrace()) {
                String name = frame.getClassName();
                boolean isForeign = isShared(name) || name.startsWith("jdk.") || name.startsWith("sun.");
                if (!isForeign && !name.startsWith("gavel_suite.") && shown++ < 8) {
                    text.append("    at ").append(frame).append('\n');
                }
            }
        }
        return text.toString();
    }

    private static boolean isShared(String className) {
        for (String prefix : SHARED) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** How one test went. It has passed only if some part of it did, and no part did anything else. */
    static final class Outcome {
        String kind = "skip";
        String text = "";
        private boolean isSettled;

        void pass() {
            if (!isSettled) {
                kind = "pass";
            }
        }

        void skip() {
            if (!isSettled) {
                kind = "skip";
                isSettled = true;
            }
        }

        void fail(Throwable thrown) {
            if (!isSettled || kind.equals("skip")) {
                kind = thrown instanceof AssertionError ? "fail" : "error";
                isSettled = true;
                text = describe(thrown);
            }
        }
    }

    private static final class FreshLoader extends URLClassLoader {
        FreshLoader() throws IOException {
            super(classPath(), Driver.class.getClassLoader());
        }

        private static URL[] classPath() throws IOException {
            String[] entries = System.getProperty("java.class.path").split(File.pathSeparator);
            List<URL> urls = new ArrayList<>();
            for (String entry : entries) {
                urls.add(new File(entry).toURI().toURL());
            }
            // The suite's data files are its resources.
            for (String folder : new String[] {FOLDER, FOLDER + "/resources"}) {
                urls.add(new File(folder).getAbsoluteFile().toURI().toURL());
            }
            return urls.toArray(new URL[0]);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                if (loaded != null) {
                    return loaded;
                }
                try {
                    return isShared(name) ? super.loadClass(name, resolve) : findClass(name);
                } catch (ClassNotFoundException notOnTheClassPath) {
                    return super.loadClass(name, resolve);
                }
            }
        }
    }

    /** What a test could leave for the next, outside its own classes. */
    private static final class Surroundings {
        private final InputStream in = System.in;
        private final PrintStream out = System.out;
        private final PrintStream err = System.err;
        private final Locale locale = Locale.getDefault();
        private final TimeZone zone = TimeZone.getDefault();
        private final Properties properties = (Properties) System.getProperties().clone();
        private final int threads = Thread.activeCount();
        private final Map<File, List<Long>> files = filesBelow(new File("."), new TreeMap<>());

        /** Puts back what it can, and reports whether that is all. */
        boolean restore() {
            System.setIn(in);
            System.setOut(out);
            System.setErr(err);
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
            System.setProperties(properties);
            Thread.interrupted();
            for (File file : filesBelow(new File("."), new TreeMap<>()).descendingKeySet()) {
                if (!files.containsKey(file)) {
                    file.delete();
                }
            }
            return Thread.activeCount() <= threads && files.equals(filesBelow(new File("."), new TreeMap<>()));
        }

        private static TreeMap<File, List<Long>> filesBelow(File folder, TreeMap<File, List<Long>> found) {
            File[] files = folder.listFiles();
            for (File file : files == null ? new File[0] : files) {
                found.put(file, file.isFile() ? Arrays.asList(file.length(), file.lastModified()) : null);
                filesBelow(file, found);
            }
            return found;
        }
    }
}
