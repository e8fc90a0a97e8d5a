// `checker INPUT OUTPUT ANSWER` exits with 0 for AC, or with 1 and a reason on stderr for WA.
// ANSWER is the case's .out file, and is empty if the case has none.
#include <bits/stdc++.h>
using namespace std;

[[noreturn]] void wrong(const string& reason) {
    cerr << reason << '\n';
    exit(1);
}

// The solver may print anything, so its numbers are read with this.
long long read_int(istream& solver) {
    string token;
    if (!(solver >> token)) wrong("expected an integer, but the output ended");
    long long value = 0;
    auto [end, error] = from_chars(token.data(), token.data() + token.size(), value);
    if (error != errc() || end != token.data() + token.size()) wrong("expected an integer, got " + token.substr(0, 40));
    return value;
}

int main(int, char** argv) {
    ifstream input(argv[1]), output(argv[2]);
    long long n;
    input >> n;

    long long got = read_int(output);
    if (got != n) wrong("expected " + to_string(n) + ", got " + to_string(got));
    string extra;
    if (output >> extra) wrong("there is more output after the answer");
}
