import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** Runs a main class once for each request. Its classes are loaded afresh each time, so their static fields are new. */
public class GavelWarm_ extends ClassLoader {
    /** A collection closes the files that earlier runs left open. */
    private static final int RUNS_PER_COLLECTION = 200;
    private static final byte[] NOT_ITS_OWN = {};
    private static final Map<String, byte[]> classes = new HashMap<>();
    /** The first entry of the class path holds the program's own classes. */
    private static final File folder = new File(System.getProperty("java.class.path").split(":")[0]);

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] code = codeOf(name);
        if (code == NOT_ITS_OWN) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }

    private static synchronized byte[] codeOf(String name) throws ClassNotFoundException {
        if (!classes.containsKey(name)) {
            File file = new File(folder, name.replace('.', '/').concat(".class"));
            try {
                classes.put(name, file.isFile() ? read(file) : NOT_ITS_OWN);
            } catch (IOException unread) {
                throw new ClassNotFoundException(name, unread);
            }
        }
        return classes.get(name);
    }

    /** java.nio would try to make a socket as it loads, and the sandbox would note that. */
    private static byte[] read(File file) throws IOException {
        try (RandomAccessFile opened = new RandomAccessFile(file, "r")) {
            byte[] bytes = new byte[(int) opened.length()];
            opened.readFully(bytes);
            return bytes;
        }
    }

    private static int run(String mainClass, String[] args) throws Exception {
        Method main = new GavelWarm_().loadClass(mainClass).getMethod("main", String[].class);
        main.setAccessible(true);
        int status = 0;
        try {
            main.invoke(null, (Object) args);
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            System.err.print("Exception in thread \"main\" ");
            thrown.getCause().printStackTrace();
            status = 1;
        }
        Thread[] threads = new Thread[Thread.activeCount()];
        for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
            if (thread != Thread.currentThread() && !thread.isDaemon()) thread.join();
        }
        // A thread that lives on would meet the next run.
        if (Thread.activeCount() > 1) Runtime.getRuntime().halt(1);
        return status;
    }

    public static void main(String[] args) throws Exception {
        int descriptor = Integer.parseInt(args[0]);
        InputStream requests = new FileInputStream("/dev/fd/".concat(args[0]));
        OutputStream replies = new FileOutputStream("/dev/fd/".concat(Integer.toString(descriptor + 1)));
        // A program may close its standard streams, which the next run needs.
        InputStream in = new FileInputStream(FileDescriptor.in) {
            @Override
            public void close() {}
        };
        OutputStream out = new FileOutputStream(FileDescriptor.out) {
            @Override
            public void close() {}
        };
        PrintStream err = System.err;
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        replies.write(new byte[2]);
        for (int runs = 1; requests.read() >= 0; runs++) {
            System.setIn(new BufferedInputStream(in));
            // As in an ordinary run, nothing flushes this at the end.
            System.setOut(new PrintStream(new BufferedOutputStream(out), true, "UTF-8"));
            System.setErr(err);
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            TimeZone.setDefault(null);
            Thread.setDefaultUncaughtExceptionHandler(null);
            Thread.interrupted();
            long usedBefore = clock.getCurrentThreadCpuTime();
            int status = run(args[1], Arrays.copyOfRange(args, 2, args.length));
            long milliseconds = (clock.getCurrentThreadCpuTime() - usedBefore) / 1_000_000;
            replies.write(new byte[] {(byte) status, (byte) Math.min(milliseconds, 255)});
            if (runs % RUNS_PER_COLLECTION == 0) System.gc();
        }
    }
}
