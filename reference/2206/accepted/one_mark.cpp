// One mark for each cell: 2 if unseen, 1 if seen after a break, 0 if seen before one.
// A path with no break may enter a cell that was seen only after one.
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

struct Step { int row, column, broken; int length; };
const int down[] = {1, 0, -1, 0}, across[] = {0, 1, 0, -1};

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> board(n);
    for (string& row : board) cin >> row;
    vector mark(n, vector<char>(m, 2));
    queue<Step> waiting;
    waiting.push({0, 0, 0, 1});
    mark[0][0] = 0;
    for (; !waiting.empty(); waiting.pop()) {
        Step at = waiting.front();
        if (at.row == n - 1 && at.column == m - 1) return !(cout << at.length << '\n');
        for (int d = 0; d < 4; d++) {
            int r = at.row + down[d], c = at.column + across[d];
            if (r < 0 || r >= n || c < 0 || c >= m) continue;
            int broken = at.broken + (board[r][c] == '1');
            if (broken > 1 || mark[r][c] <= broken) continue;
            mark[r][c] = static_cast<char>(broken);
            waiting.push({r, c, broken, at.length + 1});
        }
    }
    cout << "-1\n";
}
