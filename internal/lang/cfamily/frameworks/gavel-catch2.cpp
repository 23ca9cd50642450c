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
        if (isInRequested) reportFailure(stats);
        return true;
    }
#else
    void assertionEnded(const Catch::AssertionStats& stats) override {
        if (isInRequested) reportFailure(stats);
    }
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
        report(test.isHidden() || test.okToFail() ? "skip" : "test", oneLine(test.name), ownPath(test.lineInfo.file));
    }
}

std::string escaped(const std::string& name) {
    std::string pattern;
    for (char c : name) {
        if (std::string("\\,[]*~\"").find(c) != std::string::npos) pattern += '\\';
        pattern += c;
    }
    return pattern;
}

// Catch2 takes a star at either end of a name for a wildcard, whatever is before it. So the other tests are named too.
std::string patternForRequested() {
    std::string pattern = '"' + escaped(request.test) + '"';
    if (request.test.front() != '*' && request.test.back() != '*') return escaped(request.test);
    for (const auto& each : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
        const std::string name = each.getTestCaseInfo().name;
        if (name.front() != '*' && name.back() != '*') pattern += " ~\"" + escaped(name) + '"';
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
    session.configData().testsOrTags.push_back(patternForRequested());
    report("start", request.test, "");
    session.run();
    if (passed) report("pass", request.test, request.token);
    return 0;
}
