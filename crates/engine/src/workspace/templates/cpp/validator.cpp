// Reads an input, and exits with 0 only if it is legal.
#include <bits/stdc++.h>
using namespace std;

void require(bool holds, const string& rule) {
    if (holds) return;
    cerr << rule << '\n';
    exit(1);
}

int main() {
    long long n;
    require(cin >> n && 1 <= n && n <= 1000000000, "n must be from 1 to 10^9");
    string extra;
    require(!(cin >> extra), "nothing may follow n");
}
