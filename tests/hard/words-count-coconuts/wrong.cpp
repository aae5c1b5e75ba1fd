#include <iostream>
#include <string>
using namespace std;

int main() {
    const string WORD = "coconut";
    string s;
    cin >> s;
    int matched = 0, total = 0;
    for (char c : s) {
        if (c == WORD[matched]) matched++;
        else matched = c == WORD[0];
        if (matched == 7) {
            total++;
            matched = 0;
        }
    }
    cout << total << "\n";
}
