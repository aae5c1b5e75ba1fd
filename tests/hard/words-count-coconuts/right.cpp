#include <iostream>
#include <string>
using namespace std;

int main() {
    string s;
    cin >> s;
    int total = 0;
    for (size_t i = 0; i < s.size(); i++) total += s.compare(i, 7, "coconut") == 0;
    cout << total << "\n";
}
