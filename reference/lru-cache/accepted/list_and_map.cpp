#include <list>
#include <unordered_map>
#include <utility>

class Cache {
public:
    explicit Cache(int capacity) : capacity(capacity) {}

    int get(int key) {
        auto found = places.find(key);
        if (found == places.end()) return -1;
        entries.splice(entries.begin(), entries, found->second);
        return found->second->second;
    }

    void put(int key, int value) {
        auto found = places.find(key);
        if (found != places.end()) entries.erase(found->second);
        entries.emplace_front(key, value);
        places[key] = entries.begin();
        if (static_cast<int>(entries.size()) > capacity) {
            places.erase(entries.back().first);
            entries.pop_back();
        }
    }

private:
    using Entries = std::list<std::pair<int, int>>;
    int capacity;
    Entries entries;  // The last was used longest ago.
    std::unordered_map<int, Entries::iterator> places;
};
