#include <cmath>
#include <iostream>
using namespace std;

int main() {
    long long a, b, c;
    cin >> a >> b >> c;
    cout << (pow(a, 2) + pow(b, 2) == pow(c, 2) ? "YES" : "NO") << "\n";
}
