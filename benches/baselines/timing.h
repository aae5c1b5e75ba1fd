// The `main` of every baseline.
//
//   PROGRAM                reads cases from stdin and prints their answers
//   PROGRAM --time PASSES  then solves them all PASSES more times, and prints the nanoseconds taken
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

inline bool read_numbers(std::vector<int> &numbers, int count) {
    numbers.resize(count);
    for (int &number : numbers)
        if (scanf("%d", &number) != 1) return false;
    return true;
}

template <class Input, class Answer, class Print>
int run(int argc, char **argv, bool read(Input &), Answer solve(const Input &), Print print) {
    std::vector<Input> inputs;
    for (Input input; read(input);) inputs.push_back(input);
    for (const Input &input : inputs) print(solve(input));
    if (argc == 3 && strcmp(argv[1], "--time") == 0) {
        auto start = std::chrono::steady_clock::now();
        for (long passes = atol(argv[2]); passes > 0; passes--) {
            for (const Input &input : inputs) {
                Answer answer = solve(input);
                // This keeps the compiler from dropping the unused answer.
                asm volatile("" : : "r"(&answer) : "memory");
            }
        }
        std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - start;
        printf("%lld\n", static_cast<long long>(taken.count()));
    }
    return inputs.empty();
}
