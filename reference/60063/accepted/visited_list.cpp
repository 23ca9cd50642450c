// The visited poses are strings in a list, which is searched from its start each time.
#include <algorithm>
#include <array>
#include <queue>
#include <string>
#include <vector>
using namespace std;

// A pose is the row and column of the upper or left cell, and then of the other.
using Pose = array<int, 4>;

vector<Pose> moves(const vector<vector<int>>& board, Pose at) {
    int n = static_cast<int>(board.size());
    auto open = [&](int r, int c) { return 0 <= r && r < n && 0 <= c && c < n && !board[r][c]; };
    auto join = [](int r, int c, int s, int d) { return Pose{min(r, s), min(c, d), max(r, s), max(c, d)}; };
    vector<Pose> next;
    for (auto [down, across] : {pair{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
        Pose to{at[0] + down, at[1] + across, at[2] + down, at[3] + across};
        if (!open(to[0], to[1]) || !open(to[2], to[3])) continue;
        next.push_back(to);
        if ((at[0] == at[2]) != (down != 0)) continue;
        next.push_back(join(at[0], at[1], to[0], to[1]));
        next.push_back(join(at[2], at[3], to[2], to[3]));
    }
    return next;
}

int solution(vector<vector<int>> board) {
    int last = static_cast<int>(board.size()) - 1;
    vector<string> seen;
    queue<pair<Pose, int>> waiting;
    for (waiting.push({{0, 0, 0, 1}, 0}); !waiting.empty(); waiting.pop()) {
        auto [at, seconds] = waiting.front();
        if (at[2] == last && at[3] == last) return seconds;
        for (Pose next : moves(board, at)) {
            string name(next.begin(), next.end());
            auto same = [&](const string& other) { return other[0] == name[0] && other == name; };
            if (any_of(seen.begin(), seen.end(), same)) continue;
            seen.push_back(name);
            waiting.push({next, seconds + 1});
        }
    }
    return -1;
}
