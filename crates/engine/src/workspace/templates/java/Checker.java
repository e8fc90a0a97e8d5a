// `checker INPUT OUTPUT ANSWER` exits with 0 for AC, or with 1 and a reason on stderr for WA.
// ANSWER is the case's .out file, and is empty if the case has none.
import java.io.*;
import java.util.*;

public class Checker {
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
        Scanner output = new Scanner(new FileInputStream(args[1]));
        long n = input.nextLong();

        long got = readInt(output);
        if (got != n) wrong("expected " + n + ", got " + got);
        if (output.hasNext()) wrong("there is more output after the answer");
    }
}
