#include <iostream>
#include <stack>
#include <string>
using namespace std;

bool matches(char a, char b)
{
    return (a == '(' && b == ')') || (a == '[' && b == ']') || (a == '{' && b == '}');
}

int main()
{
    string s;
    cin >> s;
    stack<char> st;
    bool ok = true;
    for (size_t i = 0; i < s.length(); i++)
    {
        if (s[i] == '(' || s[i] == '[' || s[i] == '{')
        {
            st.push(s[i]);
        }
        else
        {
            if (st.empty() || !matches(st.top(), s[i]))
            {
                ok = false;
                break;
            }
            st.pop();
        }
    }
    if (ok)
        cout << "YES" << endl;
    else
        cout << "NO" << endl;
    return 0;
}
