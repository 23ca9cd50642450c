// Stands in for libstdc++'s <bits/stdc++.h> where a toolchain lacks it.
#pragma once
#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfenv>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <clocale>
#include <cmath>
#include <complex>
#include <condition_variable>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cwchar>
#include <cwctype>
#include <deque>
#include <exception>
#include <forward_list>
#include <fstream>
#include <functional>
#include <future>
#include <initializer_list>
#include <iomanip>
#include <ios>
#include <iosfwd>
#include <iostream>
#include <istream>
#include <iterator>
#include <limits>
#include <list>
#include <locale>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <numeric>
#include <ostream>
#include <queue>
#include <random>
#include <ratio>
#include <regex>
#include <set>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <streambuf>
#include <string>
#include <system_error>
#include <thread>
#include <tuple>
#include <type_traits>
#include <typeindex>
#include <typeinfo>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <vector>

#if __cplusplus >= 201703L
#if __has_include(<any>)
#include <any>
#endif
#if __has_include(<charconv>)
#include <charconv>
#endif
#if __has_include(<optional>)
#include <optional>
#endif
#if __has_include(<string_view>)
#include <string_view>
#endif
#if __has_include(<variant>)
#include <variant>
#endif
#endif

#if __cplusplus >= 202002L
#if __has_include(<bit>)
#include <bit>
#endif
#if __has_include(<compare>)
#include <compare>
#endif
#if __has_include(<concepts>)
#include <concepts>
#endif
#if __has_include(<format>)
#include <format>
#endif
#if __has_include(<numbers>)
#include <numbers>
#endif
#if __has_include(<ranges>)
#include <ranges>
#endif
#if __has_include(<span>)
#include <span>
#endif
#endif

#if __cplusplus >= 202302L
#if __has_include(<expected>)
#include <expected>
#endif
#if __has_include(<print>)
#include <print>
#endif
#endif

// libstdc++'s own helpers, which solutions that include this header often use.
#if defined(_LIBCPP_VERSION) && __cplusplus >= 201703L
namespace std {
inline constexpr int __lg(unsigned long long n) { return 63 - __builtin_clzll(n); }
inline constexpr int gavel_gcd_(int a, int b) { return std::gcd(a, b); }
inline constexpr long gavel_gcd_(long a, long b) { return std::gcd(a, b); }
inline constexpr long long gavel_gcd_(long long a, long long b) { return std::gcd(a, b); }
inline constexpr unsigned gavel_gcd_(unsigned a, unsigned b) { return std::gcd(a, b); }
inline constexpr unsigned long gavel_gcd_(unsigned long a, unsigned long b) { return std::gcd(a, b); }
inline constexpr unsigned long long gavel_gcd_(unsigned long long a, unsigned long long b) { return std::gcd(a, b); }
}
#define __gcd gavel_gcd_
#endif
