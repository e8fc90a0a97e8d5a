// A slow solution that is surely right. `judge stress` takes its output as the answer.

package main

import "fmt"

func main() {
	var n, count int64
	fmt.Scan(&n)
	for count < n {
		count++
	}
	fmt.Println(count)
}
