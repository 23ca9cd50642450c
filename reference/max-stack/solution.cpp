#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

// An entry keeps the largest number at or below it, so that a pop brings the old one back.
struct Entry {
    int value;
    int largest;
};

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int n;
    std::cin >> n;
    std::vector<Entry> stack;
    while (n-- > 0) {
        std::string word;
        std::cin >> word;
        if (word == "push") {
            int x;
            std::cin >> x;
            int largest = stack.empty() ? x : std::max(x, stack.back().largest);
            stack.push_back({x, largest});
        } else if (word == "pop") {
            std::cout << stack.back().value << '\n';
            stack.pop_back();
        } else {
            std::cout << stack.back().largest << '\n';
        }
    }
}
