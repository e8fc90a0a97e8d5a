// The plain queue BFS that the grid solvers are measured against: static arrays, and input through fread.
// Compiled with -DSIDE=n for the largest side, and with -DLABYRINTH for that problem in place of the maze.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <string>
#include <utility>

static char buffer[1 << 16];
static size_t at, filled;

static inline int next_byte() {
    if (at == filled) {
        filled = fread(buffer, 1, sizeof buffer, stdin);
        at = 0;
        if (filled == 0) return EOF;
    }
    return buffer[at++];
}

static inline int next_visible() {
    int byte = next_byte();
    while (byte != EOF && byte <= ' ') byte = next_byte();
    return byte;
}

static int next_number() {
    int value = 0;
    for (int byte = next_visible(); byte >= '0'; byte = next_byte()) value = value * 10 + byte - '0';
    return value;
}

static const int dr[] = {0, 0, -1, 1}, dc[] = {-1, 1, 0, 0};
static bool blocked[SIDE][SIDE];
#ifdef LABYRINTH
static char entered_by[SIDE][SIDE];
#else
static int moves[SIDE][SIDE];
#endif

int main() {
    const int n = next_number(), m = next_number();
    std::pair<int, int> start{0, 0}, goal{n - 1, m - 1};
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            const int cell = next_visible();
#ifdef LABYRINTH
            blocked[r][c] = cell == '#';
            if (cell == 'A') start = {r, c};
            if (cell == 'B') goal = {r, c};
#else
            blocked[r][c] = cell == '1';
#endif
        }

    std::queue<std::pair<int, int>> queue;
    if (!blocked[start.first][start.second]) queue.push(start);
    blocked[start.first][start.second] = true;
    while (!queue.empty() && queue.front() != goal) {
        const auto [r, c] = queue.front();
        queue.pop();
        for (int way = 0; way < 4; way++) {
            const int y = r + dr[way], x = c + dc[way];
            if (y < 0 || y >= n || x < 0 || x >= m || blocked[y][x]) continue;
            blocked[y][x] = true;
#ifdef LABYRINTH
            entered_by[y][x] = way;
#else
            moves[y][x] = moves[r][c] + 1;
#endif
            queue.push({y, x});
        }
    }

#ifdef LABYRINTH
    if (queue.empty()) return puts("NO") < 0;
    std::string path;
    while (goal != start) {
        const int way = entered_by[goal.first][goal.second];
        path += "LRUD"[way];
        goal = {goal.first - dr[way], goal.second - dc[way]};
    }
    std::reverse(path.begin(), path.end());
    printf("YES\n%zu\n%s\n", path.size(), path.c_str());
#else
    printf("%d\n", queue.empty() ? -1 : moves[n - 1][m - 1]);
#endif
}
