// Counts in 16 bits, which a winding path outgrows.
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

struct Step { int row, column, broken; unsigned short length; };
const int down[] = {1, 0, -1, 0}, across[] = {0, 1, 0, -1};

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> board(n);
    for (string& row : board) cin >> row;
    vector seen(2, vector(n, vector<bool>(m)));
    queue<Step> waiting;
    waiting.push({0, 0, 0, 1});
    seen[0][0][0] = true;
    for (; !waiting.empty(); waiting.pop()) {
        Step at = waiting.front();
        if (at.row == n - 1 && at.column == m - 1) return !(cout << at.length << '\n');
        for (int d = 0; d < 4; d++) {
            int r = at.row + down[d], c = at.column + across[d];
            if (r < 0 || r >= n || c < 0 || c >= m) continue;
            int broken = at.broken + (board[r][c] == '1');
            if (broken > 1 || seen[broken][r][c]) continue;
            seen[broken][r][c] = true;
            waiting.push({r, c, broken, static_cast<unsigned short>(at.length + 1)});
        }
    }
    cout << "-1\n";
}
