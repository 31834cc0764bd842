/// \file
/// The entry of the test programs in the copy with faults. It forks for each test, which costs a
/// small part of a program's start.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "switch.hpp"

namespace faults {

/// Only processor time is short, so that a busy machine fails no test. The alarm ends a deadlock.
inline void limit_time(long milliseconds) {
  const itimerval limit{
      .it_value = {.tv_sec = milliseconds / 1000, .tv_usec = milliseconds % 1000 * 1000}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  alarm(static_cast<unsigned>(300 + milliseconds / 10));
}

/// Reads lines of a fault's number, a limit in milliseconds and a filter. After the output of each
/// test it prints the test's wait status and its processor time in microseconds.
inline int serve() {
  ::testing::InitGoogleTest();
  GTEST_FLAG_SET(break_on_failure, true);
  std::uint64_t fault = 0;
  long milliseconds = 0;
  for (std::string filter; std::cin >> fault >> milliseconds >> filter;) {
    const pid_t child = fork();
    if (child == 0) {
      chosen = fault;
      limit_time(milliseconds);
      GTEST_FLAG_SET(filter, filter);
      const int result = RUN_ALL_TESTS();
      std::cout.flush();
      std::_Exit(result);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) != child) return EXIT_FAILURE;
    const long time = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 +
                      usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    std::cout << "\nthe test ended: " << status << ' ' << time << '\n' << std::flush;
  }
  return EXIT_SUCCESS;
}

}  // namespace faults
