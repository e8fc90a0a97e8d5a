// Reads an input, and exits with 0 only if it is legal.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func require(holds bool, rule string) {
	if !holds {
		fmt.Fprintln(os.Stderr, rule)
		os.Exit(1)
	}
}

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int64
	_, err := fmt.Fscan(in, &n)
	require(err == nil && 1 <= n && n <= 1000000000, "n must be from 1 to 10^9")
	_, err = fmt.Fscan(in, new(string))
	require(err != nil, "nothing may follow n")
}
