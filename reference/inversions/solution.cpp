// A merge sort that counts the pairs across each split.
#include <algorithm>
#include <iostream>
#include <vector>

using Place = std::vector<int>::iterator;

long long count(Place first, Place last) {
    if (last - first < 2) return 0;
    Place middle = first + (last - first) / 2;
    long long pairs = count(first, middle) + count(middle, last);
    for (Place right = middle; right != last; ++right) pairs += middle - std::upper_bound(first, middle, *right);
    std::inplace_merge(first, middle, last);
    return pairs;
}

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;
    std::cout << count(a.begin(), a.end()) << '\n';
}
