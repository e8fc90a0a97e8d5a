// `gen SEED SIZE` prints one legal input, always the same for the same arguments.

package main

import (
	"fmt"
	"math/rand"
	"os"
	"strconv"
)

func main() {
	seed, _ := strconv.ParseUint(os.Args[1], 10, 64)
	size, _ := strconv.ParseInt(os.Args[2], 10, 64)
	random := rand.New(rand.NewSource(int64(seed)))

	fmt.Println(1 + random.Int63n(size))
}
