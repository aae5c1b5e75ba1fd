#include <iostream>
using namespace std;

int main() {
    long long a, b, c;
    cin >> a >> b >> c;
    cout << (a * a + b * b == c * c ? "YES" : "NO") << "\n";
}
