#include <iostream>
using namespace std;

int main() {
    long long n, a = 1, b = 1;
    cin >> n;
    for (long long p = 2; p <= 100000; p++) {
        for (; n % (p * p) == 0; n /= p * p) a *= p;
        if (n % p == 0) {
            n /= p;
            b *= p;
        }
    }
    b *= n;
    cout << a << " " << b << "\n";
}
