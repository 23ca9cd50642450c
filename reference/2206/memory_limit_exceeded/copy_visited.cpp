// Each entry of the queue carries its own copy of the visited grid.
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

struct Step { int row, column, broken, length; vector<char> seen; };
const int down[] = {1, 0, -1, 0}, across[] = {0, 1, 0, -1};

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> board(n);
    for (string& row : board) cin >> row;
    queue<Step> waiting;
    for (waiting.push({0, 0, 0, 1, vector<char>(n * m)}); !waiting.empty(); waiting.pop()) {
        Step& at = waiting.front();
        if (at.row == n - 1 && at.column == m - 1) return !(cout << at.length << '\n');
        at.seen[at.row * m + at.column] = true;
        for (int d = 0; d < 4; d++) {
            int r = at.row + down[d], c = at.column + across[d];
            if (r < 0 || r >= n || c < 0 || c >= m || at.seen[r * m + c]) continue;
            int broken = at.broken + (board[r][c] == '1');
            if (broken < 2) waiting.push({r, c, broken, at.length + 1, at.seen});
        }
    }
    cout << "-1\n";
}
