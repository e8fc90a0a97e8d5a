// Reads an input, and exits with 0 only if it is legal.
import java.util.*;

public class Validator {
    static void require(boolean holds, String rule) {
        if (holds) return;
        System.err.println(rule);
        System.exit(1);
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        require(in.hasNextLong(), "n must be an integer");
        long n = in.nextLong();
        require(1 <= n && n <= 1_000_000_000, "n must be from 1 to 10^9");
        require(!in.hasNext(), "nothing may follow n");
    }
}
