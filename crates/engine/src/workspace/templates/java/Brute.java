// A slow solution that is surely right. `judge stress` takes its output as the answer.
import java.util.*;

public class Brute {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long n = in.nextLong(), count = 0;
        while (count < n) count++;
        System.out.println(count);
    }
}
