/** Runs the class that its first argument names, and samples the threads that are at work. */
object GavelProfiler {
    private val library = Regex("(java|jdk|sun|kotlin)\\..*")

    @JvmStatic
    fun main(args: Array<String>) {
        val main = Class.forName(args[0], false, javaClass.classLoader).getDeclaredMethod("main", Array<String>::class.java)
        main.isAccessible = true
        kotlin.concurrent.thread(isDaemon = true) { sample() }
        main.invoke(null, args.copyOfRange(1, args.size))
    }

    private fun sample() {
        while (true) {
            Thread.sleep(10)
            for ((thread, frames) in Thread.getAllStackTraces()) {
                if (!thread.isDaemon && thread.state == Thread.State.RUNNABLE) report(frames)
            }
        }
    }

    private fun report(frames: Array<StackTraceElement>) {
        var callee = ""
        for (frame in frames) {
            if (!library.matches(frame.className) && frame.lineNumber > 0) {
                System.err.print("\ngavel-sample\t$callee\t(${frame.fileName}:${frame.lineNumber})\n")
                return
            }
            callee = frame.className + "." + frame.methodName
        }
    }
}
