#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<int> stack;
    while (n-- > 0) {
        std::string word;
        std::cin >> word;
        if (word == "push") {
            int x;
            std::cin >> x;
            stack.push_back(x);
        } else if (word == "pop") {
            std::cout << stack.back() << '\n';
            stack.pop_back();
        } else {
            std::vector<int> sorted = stack;
            std::sort(sorted.begin(), sorted.end());
            std::cout << sorted.back() << '\n';
        }
    }
}
