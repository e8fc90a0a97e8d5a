// `gen SEED SIZE` prints one legal input, always the same for the same arguments.
import java.util.*;

public class Gen {
    public static void main(String[] args) {
        SplittableRandom random = new SplittableRandom(Long.parseUnsignedLong(args[0]));
        long size = Long.parseLong(args[1]);

        System.out.println(random.nextLong(1, size + 1));
    }
}
