/** Runs the class that its first argument names, and samples the threads that are at work. */
public class GavelProfiler {
    public static void main(String[] args) throws Exception {
        java.lang.reflect.Method main = Class.forName(args[0], false, GavelProfiler.class.getClassLoader())
            .getDeclaredMethod("main", String[].class);
        main.setAccessible(true);
        Thread sampler = new Thread(GavelProfiler::sample);
        sampler.setDaemon(true);
        sampler.start();
        main.invoke(null, (Object) java.util.Arrays.copyOfRange(args, 1, args.length));
    }

    static void sample() {
        while (true) {
            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
            Thread.getAllStackTraces().forEach((thread, frames) -> {
                if (!thread.isDaemon() && thread.getState() == Thread.State.RUNNABLE) report(frames);
            });
        }
    }

    static void report(StackTraceElement[] frames) {
        String callee = "";
        for (StackTraceElement frame : frames) {
            if (!frame.getClassName().matches("(java|jdk|sun)\\..*") && frame.getLineNumber() > 0) {
                System.err.print("\ngavel-sample\t" + callee + "\t(" + frame.getFileName() + ":" + frame.getLineNumber() + ")\n");
                return;
            }
            callee = frame.getClassName() + "." + frame.getMethodName();
        }
    }
}
