// Takes 10^12 for infinity, which a long route costs more than.
#include <algorithm>
#include <array>
#include <iostream>
#include <vector>

int main() {
    int n, m;
    std::cin >> n >> m;
    std::vector<std::array<int, 3>> roads(m);
    for (auto& road : roads) std::cin >> road[0] >> road[1] >> road[2];
    std::vector<long long> paid(n + 1, 1000000000000LL), before;
    for (paid[1] = 0; paid != before;) {
        before = paid;
        for (auto [a, b, toll] : roads) {
            paid[a] = std::min(paid[a], paid[b] + toll);
            paid[b] = std::min(paid[b], paid[a] + toll);
        }
    }
    std::cout << paid[n] << '\n';
}
