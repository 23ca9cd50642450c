// Lists the staff's tests, or runs one of them with Catch2.
#if GAVEL_CATCH_VERSION == 2
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
using ListenerBase = Catch::TestEventListenerBase;
#else
#include <catch2/catch_all.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
using ListenerBase = Catch::EventListenerBase;
#endif

#include "gavel-report.h"

namespace {

bool passed = false;

bool isRequested(const Catch::TestCaseInfo& test) {
    return oneLine(test.name) == request.test && ownPath(test.lineInfo.file) == request.file;
}

void reportFailure(const Catch::AssertionStats& stats) {
    const Catch::AssertionResult& result = stats.assertionResult;
    if (result.isOk()) return;
    std::ostringstream text;
    text << ownPath(result.getSourceInfo().file) << ":" << result.getSourceInfo().line << ": FAILED:";
    if (result.hasExpression()) text << " " << result.getExpressionInMacro();
    if (result.hasExpandedExpression()) text << "\nwith expansion: " << result.getExpandedExpression();
    for (const Catch::MessageInfo& info : stats.infoMessages) text << "\n" << info.message;
    report(result.getResultType() == Catch::ResultWas::ThrewException ? "error" : "fail", request.test, text.str());
}

struct Listener : ListenerBase {
    using ListenerBase::ListenerBase;
    bool isInRequested = false;

    void testCaseStarting(const Catch::TestCaseInfo& test) override {
        ListenerBase::testCaseStarting(test);
        isInRequested = isRequested(test);
    }

#if GAVEL_CATCH_VERSION == 2
    bool assertionEnded(const Catch::AssertionStats& stats) override {
        reportFailure(stats);
        return true;
    }
#else
    void assertionEnded(const Catch::AssertionStats& stats) override { reportFailure(stats); }
#endif

    void testCaseEnded(const Catch::TestCaseStats& stats) override {
        ListenerBase::testCaseEnded(stats);
        if (!isInRequested) return;
        passed = stats.totals.testCases.passed == 1;
        if (!passed && stats.totals.testCases.failed == 0) report("skip", request.test, "");
    }
};

void listTests() {
    for (const auto& each : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
        const Catch::TestCaseInfo& test = each.getTestCaseInfo();
        if (!test.isHidden() && !test.okToFail()) report("test", oneLine(test.name), ownPath(test.lineInfo.file));
    }
}

// A pattern that matches only this name.
std::string escaped(const std::string& name) {
    std::string pattern;
    for (char c : name) {
        if (std::string("\\,[]*~\"").find(c) != std::string::npos) pattern += '\\';
        pattern += c;
    }
    return pattern;
}

}  // namespace

CATCH_REGISTER_LISTENER(Listener)

int main() {
    if (request.test.empty()) {
        listTests();
        return 0;
    }
    Catch::Session session;
    // Catch2 3 would draw a new seed for each run.
    const char* arguments[] = {"tests", "--out", "/dev/null", "--rng-seed", "1"};
    if (session.applyCommandLine(5, arguments) != 0) return 1;
    session.configData().testsOrTags.push_back(escaped(request.test));
    report("start", request.test, "");
    if (session.run() == 0 && passed) report("pass", request.test, request.token);
    return 0;
}
