// Removes each wall in turn, and searches the whole map again.
#include <algorithm>
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

const int none = 1 << 30, down[] = {1, 0, -1, 0}, across[] = {0, 1, 0, -1};

int search(const vector<string>& board, int n, int m) {
    vector<int> length(n * m, none);
    queue<int> waiting;
    length[0] = 1;
    for (waiting.push(0); !waiting.empty(); waiting.pop()) {
        int at = waiting.front();
        for (int d = 0; d < 4; d++) {
            int r = at / m + down[d], c = at % m + across[d];
            if (r < 0 || r >= n || c < 0 || c >= m || board[r][c] == '1' || length[r * m + c] != none) continue;
            length[r * m + c] = length[at] + 1;
            waiting.push(r * m + c);
        }
    }
    return length.back();
}

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> board(n);
    for (string& row : board) cin >> row;
    int best = search(board, n, m);
    for (string& row : board) {
        for (char& cell : row) {
            if (cell == '0') continue;
            cell = '0';
            best = min(best, search(board, n, m));
            cell = '1';
        }
    }
    cout << (best == none ? -1 : best) << '\n';
}
