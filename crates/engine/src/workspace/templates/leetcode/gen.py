# Prints one case: a JSON value for each parameter. The same SEED and SIZE give the same case.
import json
import random
import sys

seed, size = map(int, sys.argv[1:])
random.seed(seed)
nums = [random.randint(1, size) for _ in range(size)]
print(json.dumps(nums))
