// `gen SEED SIZE` prints one legal input, always the same for the same arguments.
#include <bits/stdc++.h>
using namespace std;

int main(int, char** argv) {
    mt19937_64 random(stoull(argv[1]));
    long long size = stoll(argv[2]);
    auto between = [&](long long low, long long high) { return uniform_int_distribution<long long>(low, high)(random); };

    cout << between(1, size) << '\n';
}
