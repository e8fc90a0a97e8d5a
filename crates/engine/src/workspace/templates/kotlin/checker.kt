// `checker INPUT OUTPUT ANSWER` exits with 0 for AC, or with 1 and a reason on stderr for WA.
// ANSWER is the case's .out file, and is empty if the case has none.
import java.io.File
import java.util.Scanner
import kotlin.system.exitProcess

private fun wrong(reason: String): Nothing {
    System.err.println(reason)
    exitProcess(1)
}

// The solver may print anything, so its numbers are read with this.
private fun readInt(solver: Scanner): Long {
    if (!solver.hasNext()) wrong("expected an integer, but the output ended")
    val token = solver.next()
    if (!token.matches(Regex("-?[0-9]{1,18}"))) wrong("expected an integer, got ${token.take(40)}")
    return token.toLong()
}

fun main(args: Array<String>) {
    val (input, output) = args.take(2).map { Scanner(File(it).inputStream()) }
    val n = input.nextLong()

    val got = readInt(output)
    if (got != n) wrong("expected $n, got $got")
    if (output.hasNext()) wrong("there is more output after the answer")
}
