// A slow solution that is surely right. `judge stress` takes its output as the answer.
#include <bits/stdc++.h>
using namespace std;

int main() {
    long long n, count = 0;
    cin >> n;
    while (count < n) count++;
    cout << count << '\n';
}
