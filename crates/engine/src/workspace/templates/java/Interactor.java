// `interactor INPUT RESULT ANSWER` talks to the solver on stdin and stdout.
// It exits with 0 for AC, or with 1 and a reason on stderr for WA. A checker, if any, reads RESULT.
import java.io.*;
import java.util.*;

public class Interactor {
    static void wrong(String reason) {
        System.err.println(reason);
        System.exit(1);
    }

    // The solver may print anything, so its numbers are read with this.
    static long readInt(Scanner solver) {
        if (!solver.hasNext()) wrong("expected an integer, but the output ended");
        String token = solver.next();
        if (!token.matches("-?[0-9]{1,18}")) wrong(String.format("expected an integer, got %.40s", token));
        return Long.parseLong(token);
    }

    public static void main(String[] args) throws IOException {
        Scanner input = new Scanner(new FileInputStream(args[0]));
        Scanner solver = new Scanner(System.in);
        long n = input.nextLong();

        System.out.println(n);
        System.out.flush(); // Or the solver would wait for ever.
        long got = readInt(solver);
        if (got != n) wrong("expected " + n + ", got " + got);
        if (solver.hasNext()) wrong("there is more output after the answer");
        try (PrintWriter result = new PrintWriter(args[1])) {
            result.println(got);
        }
    }
}
