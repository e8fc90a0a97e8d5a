// `checker INPUT OUTPUT ANSWER` exits with 0 for AC, or with 1 and a reason on stderr for WA.
// ANSWER is the case's .out file, and is empty if the case has none.

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
)

func wrong(format string, values ...interface{}) {
	fmt.Fprintf(os.Stderr, format+"\n", values...)
	os.Exit(1)
}

// For a failure that is not the solver's. A panic would exit with 2, which means WA.
func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}

// The solver may print anything, so its numbers are read with this.
func readInt(solver io.Reader) int64 {
	var token string
	if _, err := fmt.Fscan(solver, &token); err != nil {
		wrong("expected an integer, but the output ended")
	}
	value, err := strconv.ParseInt(token, 10, 64)
	if err != nil {
		wrong("expected an integer, got %.40s", token)
	}
	return value
}

func open(path string) io.Reader {
	file, err := os.Open(path)
	check(err)
	return bufio.NewReader(file)
}

func main() {
	input, output := open(os.Args[1]), open(os.Args[2])
	var n int64
	_, err := fmt.Fscan(input, &n)
	check(err)

	if got := readInt(output); got != n {
		wrong("expected %d, got %d", n, got)
	}
	if _, err := fmt.Fscan(output, new(string)); err == nil {
		wrong("there is more output after the answer")
	}
}
