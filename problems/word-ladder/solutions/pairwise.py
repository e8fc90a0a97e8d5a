"""The classic mistake: build the graph by comparing every pair of words.

It is right, but 5,000 words make 12.5 million pairs, so problem.toml expects TLE.
"""

import re
import sys
from collections import deque


def ladder_length(first: str, last: str, listed: list[str]) -> int:
    if last not in listed:
        return 0
    words = [first, *listed]
    graph: list[list[int]] = [[] for _ in words]
    for i, word in enumerate(words):
        for j in range(i):
            if sum(a != b for a, b in zip(word, words[j])) == 1:
                graph[i].append(j)
                graph[j].append(i)

    length = {0: 1}
    queue = deque([0])
    while queue:
        i = queue.popleft()
        if words[i] == last:
            return length[i]
        for j in graph[i]:
            if j not in length:
                length[j] = length[i] + 1
                queue.append(j)
    return 0


def main() -> None:
    text = sys.stdin.read()
    first, last, *listed = re.findall(r'"([a-z]+)"', text) or text.split()
    print(ladder_length(first, last, listed))


if __name__ == "__main__":
    main()
