// Each sum is the difference of two prefix sums.
#include <cstdio>
#include <vector>

int main() {
    int n, q;
    if (std::scanf("%d %d", &n, &q) != 2) return 1;
    std::vector<long long> prefix(n + 1);
    for (int i = 1, a; i <= n && std::scanf("%d", &a) == 1; i++) prefix[i] = prefix[i - 1] + a;
    for (int l, r; q-- && std::scanf("%d %d", &l, &r) == 2;) std::printf("%lld\n", prefix[r] - prefix[l - 1]);
}
