// `interactor INPUT RESULT ANSWER` talks to the solver on stdin and stdout.
// It exits with 0 for AC, or with 1 and a reason on stderr for WA. A checker, if any, reads RESULT.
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
    ifstream input(argv[1]);
    long long n;
    input >> n;

    cout << n << endl;  // endl flushes, or the solver would wait for ever.
    long long got = read_int(cin);
    if (got != n) wrong("expected " + to_string(n) + ", got " + to_string(got));
    string extra;
    if (cin >> extra) wrong("there is more output after the answer");
    ofstream(argv[2]) << got << '\n';
}
