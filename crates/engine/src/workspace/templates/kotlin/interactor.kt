// `interactor INPUT RESULT ANSWER` talks to the solver on stdin and stdout.
// It exits with 0 for AC, or with 1 and a reason on stderr for WA. A checker, if any, reads RESULT.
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
    val input = Scanner(File(args[0]).inputStream())
    val solver = Scanner(System.`in`)
    val n = input.nextLong()

    println(n)
    System.out.flush() // Or the solver would wait for ever.
    val got = readInt(solver)
    if (got != n) wrong("expected $n, got $got")
    if (solver.hasNext()) wrong("there is more output after the answer")
    File(args[1]).writeText("$got\n")
}
