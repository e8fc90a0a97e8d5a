// Reads an input, and exits with 0 only if it is legal.
import java.util.Scanner
import kotlin.system.exitProcess

private fun demand(holds: Boolean, rule: String) {
    if (holds) return
    System.err.println(rule)
    exitProcess(1)
}

fun main() {
    val input = Scanner(System.`in`)
    demand(input.hasNextLong() && input.nextLong() in 1..1_000_000_000, "n must be from 1 to 10^9")
    demand(!input.hasNext(), "nothing may follow n")
}
