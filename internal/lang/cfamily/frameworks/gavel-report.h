// What the drivers for C++ share: the request, which is read before any of the submission's code runs, and the report.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <sstream>
#include <string>

namespace {

struct Request {
    // The test is empty if the tests are to be listed.
    std::string token, test, file;

    Request() {
        std::string all;
        char buffer[4096];
        for (ssize_t n; (n = read(0, buffer, sizeof buffer)) > 0;) all.append(buffer, n);
        std::istringstream line(all);
        std::getline(line, token, '\t');
        std::getline(line, test, '\t');
        std::getline(line, file);
    }
};

Request request __attribute__((init_priority(101)));

void report(const std::string& kind, const std::string& test, std::string text) {
    text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
    std::string record = kind + '\0' + test + '\0' + text.substr(0, 8000) + '\0';
    if (write(3, record.data(), record.size()) < 0) std::perror("gavel");
}

std::string oneLine(std::string name) {
    std::replace(name.begin(), name.end(), '\t', ' ');
    std::replace(name.begin(), name.end(), '\n', ' ');
    return name;
}

// A file's path in the program's folder, from the path that the compiler was given.
std::string ownPath(const std::string& compiled) {
    const std::string root = "/program/src/";
    std::size_t at = compiled.find(root);
    return at == std::string::npos ? compiled : compiled.substr(at + root.size());
}

}  // namespace
