import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;

/** As the system class loader, this starts before a traced solver. It writes stacks as mod.rs describes. */
public final class JudgeSampler extends ClassLoader {
    private static final int MILLISECONDS_PER_SAMPLE = 10;
    private static final int DEEPEST = 48;

    public JudgeSampler(ClassLoader parent) {
        super(parent);
        Thread sampler = new Thread() {
            @Override
            public void run() {
                try (PrintStream trace = new PrintStream(new FileOutputStream(System.getenv("JUDGE_TRACE"), true))) {
                    while (true) {
                        Thread.sleep(MILLISECONDS_PER_SAMPLE);
                        trace.print(stacks());
                    }
                } catch (IOException | InterruptedException ignored) {
                    // The judge then names no line.
                }
            }
        };
        sampler.setDaemon(true);
        sampler.start();
    }

    private static String stacks() {
        StringBuilder text = new StringBuilder("Sample\n");
        for (var thread : Thread.getAllStackTraces().entrySet()) {
            if (thread.getKey().getState() != Thread.State.RUNNABLE || thread.getKey().isDaemon()) continue;
            StackTraceElement[] frames = thread.getValue();
            for (int frame = 0; frame < Math.min(frames.length, DEEPEST); frame++) {
                text.append(frames[frame]).append('\n');
            }
        }
        return text.toString();
    }
}
