// Lists the staff's tests, or runs one of them with GoogleTest.
#include <gtest/gtest.h>

#include "gavel-report.h"

namespace {

std::string nameOf(const testing::TestInfo& test) { return std::string(test.test_suite_name()) + "." + test.name(); }

class Listener : public testing::EmptyTestEventListener {
public:
    bool passed = false;

private:
    void OnTestPartResult(const testing::TestPartResult& part) override {
        if (part.skipped()) report("skip", request.test, "");
        if (!part.failed()) return;
        // An exception that the test did not expect has no place.
        if (part.file_name() == nullptr) return report("error", request.test, part.message());
        std::string place = ownPath(part.file_name()) + ":" + std::to_string(part.line_number());
        report("fail", request.test, place + ": " + part.message());
    }

    void OnTestEnd(const testing::TestInfo& test) override {
        if (nameOf(test) == request.test && ownPath(test.file()) == request.file) passed = test.result()->Passed();
    }
};

void listTests(const testing::UnitTest& all) {
    for (int i = 0; i < all.total_test_suite_count(); i++) {
        const testing::TestSuite& suite = *all.GetTestSuite(i);
        for (int j = 0; j < suite.total_test_count(); j++) {
            const testing::TestInfo& test = *suite.GetTestInfo(j);
            bool isOff = nameOf(test).find("DISABLED_") != std::string::npos;
            report(isOff ? "skip" : "test", nameOf(test), ownPath(test.file()));
        }
    }
}

}  // namespace

int main(int, char** argv) {
    std::string filter = "--gtest_filter=" + request.test;
    char* arguments[] = {argv[0], &filter[0], nullptr};
    int count = 2;
    testing::InitGoogleTest(&count, arguments);
    testing::UnitTest& all = *testing::UnitTest::GetInstance();
    if (request.test.empty()) {
        listTests(all);
        return 0;
    }
    Listener* listener = new Listener;
    delete all.listeners().Release(all.listeners().default_result_printer());
    all.listeners().Append(listener);
    report("start", request.test, "");
    if (RUN_ALL_TESTS() == 0 && listener->passed) report("pass", request.test, request.token);
    return 0;
}
